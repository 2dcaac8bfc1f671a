"""The messages between the server and `frontend/src/host`. `scripts/generate_protocol.py` translates them."""

from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from ui.classroom.messages import LecturerState, StudentResponse, StudentUpdate
from ui.framework.actions import Download, SharedLink
from ui.scene.serialization import PagePayload


class Route(Struct, frozen=True):
    """A browser history entry. Every request carries one, so a restart of the server loses no setting."""

    page: str
    query: str = ""
    typed_keys: list[str] | None = None
    """See `UrlState.typed_keys`. None for a URL that came from outside the app."""
    data_digest: str = ""
    """The digest of the user's data when the entry was created."""


class Command(Struct, frozen=True, tag_field="kind"):
    """What a request asks for."""


class OpenPage(Command, frozen=True, tag="open"):
    """Render the route, after a load, Back or Forward."""


class SeekTick(Command, frozen=True, tag="seek"):
    """Render the route with a timeline that includes `tick`."""

    tick: int


class Navigate(Command, frozen=True, tag="navigate"):
    page: str
    view: str = ""


class SetSettings(Command, frozen=True, tag="set"):
    values: dict[str, int | float | str | None]
    is_final: bool = True


class RunAction(Command, frozen=True, tag="action"):
    action: str
    value: int | float | str | tuple[float, float] | None = None
    is_final: bool = True


class SendChunk(Command, frozen=True, tag="chunk"):
    """A part of a file. The complete file becomes the value of `action`."""

    action: str
    name: str
    size: int
    offset: int
    content: str
    """In base64."""


class RenewClass(Command, frozen=True, tag="renew"):
    """Keep the lecturer's room open, or restore it, and subscribe to its counts. The page stays as it is."""


class FollowClass(Command, frozen=True, tag="follow"):
    """Join a room or stay in it, and subscribe to its updates. Repeating it changes nothing."""

    code: Annotated[str, Meta(max_length=100)]
    token: Annotated[str, Meta(min_length=16, max_length=32, pattern="^[0-9a-f]+$")]
    """A random id of the student's tab."""
    page_id: str = ""
    """The page that the tab already has."""
    response: StudentResponse | None = None


type AnyCommand = OpenPage | SeekTick | Navigate | SetSettings | RunAction | SendChunk | RenewClass | FollowClass


class StorageState(Struct, frozen=True):
    """The entries in the browser's session storage, by key."""

    digests: dict[str, str] = {}
    texts: dict[str, str] = {}
    """Only those that a `MissingEntries` result asked for."""
    unsaved_keys: list[str] = []
    """The entries that the browser failed to write, and that a reload would lose."""


class Request(Struct, frozen=True):
    id: str
    """The same for each retransmission of a request."""
    command: AnyCommand
    route: Route
    tick: int = 0
    """The playhead's position."""
    storage: StorageState = StorageState()
    join_url: Annotated[str, Meta(max_length=500)] = ""
    """The absolute URL of /join, which only the browser knows."""


class Result(Struct, frozen=True, tag_field="kind"):
    """The outcome of a request."""


type HistoryMode = Literal["keep", "replace", "push", "force_push"]
"""How a route enters the history. "push" adds an entry if the URL changes, and "force_push" adds one in any case."""


class PageResult(Result, frozen=True, tag="page"):
    payload: PagePayload
    route: Route
    links: list[Route]
    """The target of a link to each page."""
    history: HistoryMode = "replace"
    restarts_playback: bool = False
    status_message: str = ""
    error: str = ""
    rejected_action: str = ""
    """The action whose value caused `error`."""
    live: LecturerState | None = None
    """Set while this tab leads a live class."""


class RenewResult(Result, frozen=True, tag="renew"):
    live: LecturerState | None


class FollowResult(Result, frozen=True, tag="follow"):
    update: Annotated[Raw, StudentUpdate | None]
    """Null if the tab is not in the room."""
    error: str = ""
    """Why it is not in the room, or else why its response was not counted."""


class FileResult(Result, frozen=True, tag="file"):
    file: Download


class LinkResult(Result, frozen=True, tag="link"):
    link: SharedLink


class PlayerState(Struct, frozen=True):
    """The value of the action "open-plotly", which is sent as JSON text."""

    is_answered: bool = False
    theme: Literal["light", "dark"] = "light"
    is_narrow: bool = False


class PlotlyResult(Result, frozen=True, tag="plotly"):
    """The page script opens the Plotly dialog. The client has nothing to do."""

    route: Route
    tick: int
    player_state: PlayerState


class ChunkAccepted(Result, frozen=True, tag="chunk_accepted"):
    """The file is not complete yet."""

    http_token: str = ""
    """If it is not empty, all but the file's last byte may be sent to the route in `upload_route.py`."""


class UploadDeferred(Result, frozen=True, tag="upload_deferred"):
    """The server has no capacity for the file, or has lost its earlier chunks. The client starts it again later."""


class MissingEntries(Result, frozen=True, tag="missing_entries"):
    """The request was not applied. The client repeats it with the texts of `keys`."""

    keys: list[str]


class Failure(Result, frozen=True, tag="failure"):
    error: str


class Message(Struct, frozen=True, tag_field="kind"):
    """The component's data. Each run of a page script sends one."""


class Response(Message, frozen=True, tag="response"):
    request_id: str
    result: Result
    storage_updates: dict[str, tuple[str, str]] = {}
    """The digest and the text of each entry that the browser has yet to store."""


class RunNotice(Message, frozen=True, tag="notice"):
    """The script ran without a request: after a load, a page link, Back, Forward, a reconnection or a ping."""

    id: str
    """Unique, because Streamlit does not call a component again for identical data."""
    page: str
    """The page whose script ran."""
    result: PageResult | None
    """The page at Streamlit's URL, unless it is the one that was rendered last. It saves the client a request."""
    storage_digests: dict[str, str]
    """The entries that `result` was rendered with."""
