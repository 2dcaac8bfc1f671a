"""A slow or broken network between a browser and a local server, for the tests and the benchmarks."""

import asyncio
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from scripts.harness import Server


class Relay:
    """A TCP proxy for `server` that delays each direction by half of `round_trip_ms`, with no bandwidth limit.

    It does not parse HTTP, so it carries WebSockets, and the Host and Origin headers pass Streamlit's check.
    """

    def __init__(self, server: Server, round_trip_ms: float = 0) -> None:
        self._port = server.port
        self._delay_seconds = round_trip_ms / 2000
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._writers: set[asyncio.StreamWriter] = set()
        self._is_cut = False
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run_event_loop, daemon=True)
        self.downloaded_byte_count = 0
        self.port: int = self._listener.getsockname()[1]
        self.url = server.url.replace(f":{server.port}", f":{self.port}", 1)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def cut(self) -> None:
        """Drop every connection, with the bytes in transit, and each new one until `restore`."""
        self._is_cut = True
        asyncio.run_coroutine_threadsafe(self._abort_connections(), self._loop).result()

    def restore(self) -> None:
        self._is_cut = False

    def _run_event_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve_connections())

    async def _serve_connections(self) -> None:
        async with await asyncio.start_server(self._handle_connection, sock=self._listener):
            await self._closing.wait()
            self._is_cut = True
            await self._abort_connections()

    async def _abort_connections(self) -> None:
        for writer in self._writers:
            writer.transport.abort()

    async def _handle_connection(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        # Without this, small messages wait up to 40 ms more. asyncio sets it only on sockets that it made.
        to_client.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        writers = {to_client}
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            writers.add(to_server)
            self._writers |= writers
            if not self._is_cut:
                upload, download = (
                    self._forward_bytes(from_client, to_server),
                    self._forward_bytes(from_server, to_client, is_download=True),
                )
                await asyncio.gather(upload, download)
        self._writers -= writers
        for writer in writers:
            writer.close()

    async def _forward_bytes(
        self, source: asyncio.StreamReader, target: asyncio.StreamWriter, is_download: bool = False
    ) -> None:
        """Reading never waits for writing, so the delay does not limit the rate."""
        in_transit: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def read_chunks() -> None:
            with suppress(OSError):
                while chunk := await source.read(1 << 20):
                    in_transit.put_nowait((time.monotonic() + self._delay_seconds, chunk))
            in_transit.put_nowait((time.monotonic() + self._delay_seconds, b""))

        async def write_chunks() -> None:
            while True:
                delivery_time, chunk = await in_transit.get()
                await asyncio.sleep(delivery_time - time.monotonic())
                if target.is_closing():
                    return
                if not chunk:
                    target.write_eof()
                    return
                target.write(chunk)
                if is_download:
                    self.downloaded_byte_count += len(chunk)

        await asyncio.gather(read_chunks(), write_chunks())


@contextmanager
def run_relay(server: Server, round_trip_ms: float = 150) -> Iterator[str]:
    """Yield the URL of `server` behind a relay. Use `Relay` itself to cut the connection too."""
    with Relay(server, round_trip_ms) as instance:
        yield instance.url
