"""The app's client without a browser, on Streamlit's WebSocket protocol. That protocol is private, and may change."""

import gzip
import json
import uuid
from typing import Any, Self

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection

from ui.framework.lesson import HOME_PAGE
from ui.host.protocol import AnyCommand, OpenPage, Request, Route, StorageState

_MAX_RETAINED_BYTES = 10_000


async def run_script(socket: ClientConnection, state: ClientState) -> list[Element]:
    """Rerun the script, return its elements, and update the page and the query in `state`."""
    await socket.send(BackMsg(rerun_script=state).SerializeToString())
    state.ClearField("widget_states")
    elements = []
    while True:
        message = ForwardMsg.FromString(await socket.recv(decode=False))
        if message.HasField("navigation"):
            state.page_script_hash = message.navigation.page_script_hash
        elif message.HasField("page_info_changed"):
            state.query_string = message.page_info_changed.query_string
        elif message.delta.new_element.HasField("exception"):
            raise RuntimeError(message.delta.new_element.exception.message)
        elif message.delta.HasField("new_element"):
            elements.append(message.delta.new_element)
        elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            return elements


def add_request(state: ClientState, component_id: str, request: Request) -> str:
    """Make the next run of the script handle `request`, and return the message that carries it."""
    message = msgspec.json.encode([{"event": "request", "value": request}]).decode()
    state.widget_states.widgets.add(id=f"$$STREAMLIT_INTERNAL_KEY_{component_id}__events", json_trigger_value=message)
    return message


class StreamlitClient:
    def __init__(self, socket: ClientConnection, route: Route, entries: dict[str, tuple[str, str]]) -> None:
        self.route = route
        self.entries = entries
        """The digest and the text of each entry in the browser's storage."""
        self._socket = socket
        self._state = ClientState(page_name="" if route.page == HOME_PAGE else route.page, query_string=route.query)
        self._component_id = ""
        self._elements: list[Element] = []

    @classmethod
    async def open(
        cls,
        socket: ClientConnection,
        page: str = HOME_PAGE,
        query: str = "",
        entries: dict[str, tuple[str, str]] | None = None,
    ) -> Self:
        client = cls(socket, Route(page or HOME_PAGE, query), dict(entries or {}))
        await client._run_script()
        if entries:
            await client.send(OpenPage())
        return client

    async def send(self, command: AnyCommand) -> dict[str, Any]:
        """Return the `Result` as JSON."""
        request_id, texts = uuid.uuid4().hex, dict[str, str]()
        while True:
            storage = StorageState({key: digest for key, (digest, _) in self.entries.items()}, texts)
            request = Request(request_id, command, self.route, storage=storage)
            message = add_request(self._state, self._component_id, request)
            response = await self._run_script()
            result: dict[str, Any] = response["result"]
            if result["kind"] != "missing_entries":
                break
            texts = {key: self.entries[key][1] for key in result["keys"]}
        self.entries |= response["storage_updates"]
        if result["kind"] == "page":
            self.route = msgspec.convert(result["route"], Route)
            if len(message) > _MAX_RETAINED_BYTES:  # As `RpcClient.releaseLastRequest` does.
                await self._run_script()
        return result

    async def click_button(self, label: str) -> list[Element]:
        """Click the first of Streamlit's own buttons that has `label`, and return the elements of that run."""
        button = next(element.button for element in self._elements if element.button.label == label)
        self._state.widget_states.widgets.add(id=button.id, trigger_value=True)
        await self._run_script()
        return self._elements

    async def _run_script(self) -> Any:
        self._elements = elements = await run_script(self._socket, self._state)
        component, *_ = (element.bidi_component for element in elements if element.HasField("bidi_component"))
        self._component_id = component.id
        return json.loads(gzip.decompress(component.bytes))
