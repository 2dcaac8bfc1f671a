"""Clients that upload and download files, and a monitor of the server's resident memory."""

import asyncio
import base64
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from websockets.asyncio.client import connect

from benchmarks.client import StreamlitClient
from benchmarks.common import format_target, get_memory_mb
from scripts.harness import Server
from ui.framework.lesson import HOME_PAGE
from ui.host.protocol import RunAction, SendChunk
from ui.session.uploads import SMALL_FILE_BYTES

_TARGET_MB = 600
_CHUNK_BYTES = 2**21


@asynccontextmanager
async def open_client(
    server: Server, page: str = HOME_PAGE, query: str = "", entries: dict[str, tuple[str, str]] | None = None
) -> AsyncIterator[StreamlitClient]:
    async with connect(
        server.stream_url, max_size=None, proxy=None, compression=None, ping_interval=None, open_timeout=None
    ) as socket:
        yield await StreamlitClient.open(socket, page, query, entries)


async def upload_file(client: StreamlitClient, name: str, content: bytes, action: str = "upload") -> str:
    """Send `content` as the app does, confirm any replacement, and return the status message."""
    size, start = len(content), 0
    end = first_end = size if size <= SMALL_FILE_BYTES else 0
    while True:
        result = await client.send(SendChunk(action, name, size, start, base64.b64encode(content[start:end]).decode()))
        if result["kind"] == "upload_deferred":
            await asyncio.sleep(0.5)
            start, end = 0, first_end
        elif result["kind"] == "chunk_accepted":
            start, end = end, min(size - 1, end + _CHUNK_BYTES) if end < size - 1 else size
        else:
            break
    if "confirm-replacement" in str(result["payload"]["chrome"]["notices"]):
        result = await client.send(RunAction("confirm-replacement"))
    return str(result["status_message"])


async def upload_data(client: StreamlitClient, content: bytes) -> bool:
    """Return whether the file became the user's data."""
    return (await upload_file(client, "data.csv", content)).startswith("data.csv: ")


async def download_parts(client: StreamlitClient, action: str) -> AsyncIterator[bytes]:
    """Run `action`, and yield each part of the file that it returns."""
    command = RunAction(action)
    while True:
        result = await client.send(command)
        if result["kind"] != "file":
            raise RuntimeError(f"{command} failed: {result.get('error', result['kind'])}")
        yield base64.b64decode(result["file"]["content"])
        if not result["file"]["continuation"]:
            return
        command = RunAction("save-more", result["file"]["continuation"])


@contextmanager
def monitor_memory(server: Server) -> Iterator[list[float]]:
    """Yield a list that receives the server's resident memory in MB, every 5 ms."""
    samples, stop_event = [get_memory_mb(server)], threading.Event()

    def collect_samples() -> None:
        while not stop_event.wait(0.005):
            samples.append(get_memory_mb(server))

    thread = threading.Thread(target=collect_samples)
    thread.start()
    try:
        yield samples
    finally:
        stop_event.set()
        thread.join()


def format_verdict(peak_mb: float) -> str:
    return format_target(f"{_TARGET_MB} MB", peak_mb < _TARGET_MB)
