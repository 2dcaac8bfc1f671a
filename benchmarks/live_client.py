"""A tab in a live class, without a browser. Its script runs do not end, so it reads messages as they arrive."""

import asyncio
import gzip
import random
import secrets
import time
from collections.abc import Callable
from typing import Any, Self

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.client import add_request
from scripts.harness import Server
from ui.classroom.messages import StudentResponse
from ui.host.protocol import AnyCommand, FollowClass, Request, Route, StorageState

_TIMEOUT_SECONDS = 60
_RENEWAL_SECONDS = 37.5
"""The mean interval at which the player renews a subscription."""


class _FeedHeader(msgspec.Struct):
    """The fields of a `FeedMessage` that the benchmark reads. Decoding 300 scenes would take CPU from the server."""

    version: int = 0
    page_id: str = ""
    response_count: int = 0


class LiveTab:
    def __init__(self, socket: ClientConnection, page: str) -> None:
        self.latest = _FeedHeader()
        self.latest_at = 0.0
        """When `latest` arrived, by `time.monotonic`."""
        self.received_bytes = 0
        self._socket, self._state, self._route = socket, ClientState(page_name=page), Route(page)
        self._entries: dict[str, tuple[str, str]] = {}
        self._component_id, self._token = "", secrets.token_hex(12)
        self._player_messages: asyncio.Queue[Any] = asyncio.Queue()
        self._message_received = asyncio.Event()
        self._request_lock = asyncio.Lock()
        self._tasks = [asyncio.create_task(self._read_messages())]

    @classmethod
    async def open(cls, server: Server, page: str) -> Self:
        socket = await connect(
            server.stream_url, max_size=None, proxy=None, open_timeout=_TIMEOUT_SECONDS, ping_interval=None
        )
        tab = cls(socket, page)
        await tab._run_script()
        return tab

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self._socket.close()

    async def send(self, command: AnyCommand) -> dict[str, Any]:
        """Return the `Result` as JSON."""
        storage = StorageState({key: digest for key, (digest, _) in self._entries.items()})
        request = Request(secrets.token_hex(8), command, self._route, 0, storage, "http://127.0.0.1/join")
        async with self._request_lock:
            add_request(self._state, self._component_id, request)
            response = await self._run_script()
        self._entries |= response["storage_updates"]
        result: dict[str, Any] = response["result"]
        if result.get("error") or result["kind"] == "missing_entries":
            raise RuntimeError(f"{command} failed: {result.get('error') or result}")
        if result["kind"] == "page":
            self._route = msgspec.convert(result["route"], Route)
        return result

    async def join_class(self, code: str) -> None:
        """Follow the class, and renew the subscription for as long as the tab is open."""

        async def renew_subscription() -> None:
            await asyncio.sleep(random.uniform(0, _RENEWAL_SECONDS))
            while True:
                await self.follow_class(code)
                await asyncio.sleep(_RENEWAL_SECONDS)

        await self.follow_class(code)
        self._tasks.append(asyncio.create_task(renew_subscription()))

    async def follow_class(self, code: str, response: StudentResponse | None = None) -> None:
        result = await self.send(FollowClass(code, self._token, self.latest.page_id, response))
        self._record_message(msgspec.convert(result["update"], _FeedHeader))

    async def wait_until(self, condition: Callable[[Self], bool]) -> None:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            while not condition(self):
                self._message_received.clear()
                await self._message_received.wait()

    async def _run_script(self) -> Any:
        await self._socket.send(BackMsg(rerun_script=self._state).SerializeToString())
        self._state.ClearField("widget_states")
        return await asyncio.wait_for(self._player_messages.get(), _TIMEOUT_SECONDS)

    async def _read_messages(self) -> None:
        while True:
            content = await self._socket.recv(decode=False)
            self.received_bytes += len(content)
            message = ForwardMsg.FromString(content)
            component = message.delta.new_element.bidi_component
            if message.HasField("navigation"):
                self._state.page_script_hash = message.navigation.page_script_hash
            elif component.component_name.endswith("player"):
                self._component_id = component.id
                self._player_messages.put_nowait(msgspec.json.decode(gzip.decompress(component.bytes)))
            elif component.component_name.endswith("live_feed"):
                self._record_message(msgspec.json.decode(component.bytes, type=_FeedHeader))

    def _record_message(self, message: _FeedHeader) -> None:
        if message != self.latest:
            self.latest, self.latest_at = message, time.monotonic()
            self._message_received.set()
