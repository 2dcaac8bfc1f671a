"""Applies one request to a session and builds its response. It does not depend on Streamlit."""

import logging
import threading
import uuid
from collections.abc import Callable, Container, Mapping
from copy import replace
from dataclasses import dataclass

import msgspec

from core import InputError
from core.run import MAX_STEP_COUNT
from core.text.formatting import format_message, use_notation
from ui.classroom.directory import RoomDirectory
from ui.classroom.lecturer import Lecturer
from ui.classroom.student import Student
from ui.exports.plotly_figures import FigureSource
from ui.framework.actions import Action, ActionResult, Download, SharedLink, bind_handler
from ui.framework.context import AppContext, InvalidSettingError
from ui.framework.lesson import HOME_PAGE
from ui.host.actions import dispatch_action
from ui.host.page_builder import build_page
from ui.host.protocol import (
    ChunkAccepted,
    Failure,
    FileResult,
    FollowClass,
    FollowResult,
    HistoryMode,
    LinkResult,
    MissingEntries,
    Navigate,
    OpenPage,
    PageResult,
    PlayerState,
    PlotlyResult,
    RenewClass,
    RenewResult,
    Request,
    Response,
    Result,
    Route,
    RunAction,
    RunNotice,
    SeekTick,
    SendChunk,
    SetSettings,
    StorageState,
    UploadDeferred,
)
from ui.lessons.registry import REGISTRY
from ui.rendering.scene_builder import RenderedPage, ResolvedPage, resolve_page
from ui.session.parsers import serialize_value
from ui.session.persistence import DATA_KEY
from ui.session.session import Session
from ui.session.settings import USER_DATA, ResetTrigger
from ui.session.uploads import UploadChunk, UploadQueueFullError
from ui.session.url_state import StateUpdate, UrlState

type _Change = Navigate | SetSettings | RunAction | SendChunk
_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Outcome:
    """What a change did. It suffices to respond to a retransmission without applying the change again."""

    request_id: str
    route: Route
    changed_keys: frozenset[str] = frozenset()
    history: HistoryMode = "replace"
    restarts_playback: bool = False
    status_message: str = ""
    error: str = ""


class RequestHandler:
    def __init__(self, session: Session, rooms: RoomDirectory | None = None, network: str = "") -> None:
        """`rooms` has the server's live classes, and `network` is the key under which wrong codes are counted."""
        rooms = rooms or RoomDirectory(session.budget)
        self.session = session
        self.lecturer, self.student = Lecturer(rooms, session, network), Student(rooms, network)
        self._lock = threading.Lock()
        self._last_outcome: _Outcome | None = None

    @property
    def app(self) -> AppContext:
        return AppContext(self.session, REGISTRY)

    def handle_request(self, event: object) -> Response:
        """Respond to `event`, a `Request` as decoded JSON. Any failure becomes a result."""
        try:
            request = msgspec.convert(event, Request)
        except msgspec.ValidationError as error:
            request_id = event.get("id") if isinstance(event, Mapping) else None
            return Response(request_id if isinstance(request_id, str) else "", _build_failure(error))
        if isinstance(request.command, FollowClass):  # It uses nothing of the session.
            return Response(request.id, self._follow_class(request.command))
        self.student.leave_room()
        self.lecturer.join_url = request.join_url
        with self._lock, self.session.lock_for_request():
            result = self._execute_safely(request)
            if isinstance(result, MissingEntries):
                return Response(request.id, result)
            return Response(request.id, result, self.session.storage.get_unsynced_entries(request.storage.digests))

    def build_notice(self, route: Route, includes_page: bool) -> RunNotice:
        """Describe a run of the script at `route` that had no request."""
        with self._lock, self.session.lock_for_request():
            result = self._execute_safely(Request("", OpenPage(), route)) if includes_page else None
            digests = {key: digest for key, (digest, _) in self.session.storage.get_unsynced_entries({}).items()}
        page = result if isinstance(result, PageResult) else None
        return RunNotice(uuid.uuid4().hex, route.page, page, digests)

    def build_figure_source(self, result: PlotlyResult) -> FigureSource:
        with self._lock, self.session.lock_for_request():
            page = self.build_valid_page(_parse_route(result.route), result.tick)
        state = result.player_state
        return FigureSource.from_page(page, result.tick, state.is_answered, state.theme, state.is_narrow)

    def _follow_class(self, command: FollowClass) -> FollowResult:
        error = ""
        try:
            self.student.join_room(command.code, command.token)
            if command.response:
                self.student.submit_response(command.response)
        except InputError as cause:
            error = str(cause)
        return FollowResult(msgspec.Raw(self.student.take_update(command.page_id) or b"null"), error)

    def _execute_safely(self, request: Request) -> Result:
        try:
            url_state = _parse_route(request.route)
            with use_notation(url_state.notation):
                return self._execute_request(request, url_state)
        except UploadQueueFullError:
            return UploadDeferred()
        except Exception:
            _LOGGER.exception("%s failed on page %r", type(request.command).__name__, request.route.page)
        error = format_message("Something went wrong on the server, so nothing has changed.")
        if isinstance(request.command, OpenPage):  # The client may have no scene yet.
            return replace(self._render_page(UrlState(REGISTRY.schema, HOME_PAGE), 0), error=error)
        return Failure(error)

    def _execute_request(self, request: Request, url_state: UrlState) -> Result:
        command = request.command
        try:
            if missing_keys := self._restore_storage(request.storage):
                return MissingEntries(missing_keys)
            if isinstance(command, OpenPage | SeekTick):
                return self._open_route(request.route, url_state, command.tick if isinstance(command, SeekTick) else 0)
            if isinstance(command, RenewClass | FollowClass):
                return RenewResult(self._render_page(url_state, 0).live)
            if isinstance(command, RunAction) and command.action == "open-plotly":
                return _build_plotly_result(request, command)
            if self._last_outcome is None or self._last_outcome.request_id != request.id:
                outcome = self._apply_change(request, command, url_state)
                if isinstance(outcome, Result):
                    return outcome
                self._last_outcome = outcome
            return self._render_outcome(self._last_outcome, command, url_state, request.tick)
        except InputError as error:
            self._last_outcome = _Outcome(request.id, request.route, error=str(error))
            return self._render_outcome(self._last_outcome, command, url_state, request.tick)

    def _restore_storage(self, state: StorageState) -> list[str]:
        """Take the texts in `state`, and return the keys that are still missing."""
        storage = self.session.storage
        for key in storage.get_missing_keys(state.digests):
            if key in state.texts:
                storage.restore_entry(key, state.digests[key], state.texts[key])
                self._last_outcome = None  # Its change was evicted, so a retransmission must apply it again.
        missing_keys = storage.get_missing_keys(state.digests)
        if not missing_keys:
            storage.acknowledge(state.digests, state.unsaved_keys)
            self.session.datasets.load_from_storage()
        return missing_keys

    def _open_route(self, route: Route, url_state: UrlState, tick: int) -> PageResult:
        """Keep the query as it is, unless Back has reached settings that were derived from earlier data."""
        current_digest = self.session.storage.get_digest(DATA_KEY)
        is_outdated = url_state.params.get("data") == USER_DATA and route.data_digest not in ("", current_digest)
        if is_outdated and not self.session.datasets.restore_column_choices(route.data_digest):
            return self._render_page(url_state.apply_update(StateUpdate(triggers=ResetTrigger.NEW_DATA)), tick)
        return _with_query(self._render_page(url_state, tick), route.query)

    def _apply_change(self, request: Request, command: _Change, url_state: UrlState) -> _Outcome | Result:
        """Return a `Result` if the change leaves the page as it is."""
        page = _drop_invalid_params(url_state, lambda state: resolve_page(state, self.app))
        is_final = _is_final(command)
        match self._dispatch_change(request, command, page):
            case Result() as result:
                return result
            case Download() as file:
                return FileResult(file)
            case SharedLink() as link:
                return LinkResult(link)
            case changes:
                update = changes if isinstance(changes, StateUpdate) else StateUpdate(changes or {})
        return _Outcome(
            request.id,
            self._build_route(page.url_state.apply_update(update)),
            frozenset(update.changes),
            history="keep" if not is_final else "force_push" if update.forces_history_entry else "push",
            restarts_playback=ResetTrigger.NEW_RUN in update.triggers,
            status_message=update.status_message,
        )

    def _dispatch_change(self, request: Request, command: _Change, page: ResolvedPage) -> ActionResult | ChunkAccepted:
        match command:
            case SetSettings(values):
                return {key: values[key] for key in REGISTRY.schema.specs if values.get(key) is not None}
            case Navigate(name, view):
                return _build_link_update(name, view) if name in REGISTRY.lessons else None
            case RunAction(action, value, is_final):
                parsed = Action(action, value, request.tick, is_final)
                handler = bind_handler(self.lecturer.handlers, parsed)
                return handler(page) if handler else dispatch_action(page, parsed, request.id)
            case SendChunk(action, name, size, offset, content):
                uploads = self.session.uploads
                if file := uploads.receive_chunk(UploadChunk(action, name, size, offset, content)):
                    return dispatch_action(page, Action(action, file, request.tick), request.id)
                return ChunkAccepted(uploads.http_token)

    def _render_outcome(self, outcome: _Outcome, command: object, state_before: UrlState, tick: int) -> PageResult:
        if outcome.error:
            page = _with_query(self._render_page(state_before, tick), outcome.route.query)
            action = command.action if isinstance(command, RunAction | SendChunk) else "set"
            return replace(page, error=outcome.error, rejected_action=action)
        state_before_drag = None if _is_final(command) else state_before
        return replace(
            self._render_page(_parse_route(outcome.route), tick, state_before_drag, outcome.changed_keys),
            history=outcome.history,
            restarts_playback=outcome.restarts_playback,
            status_message=outcome.status_message,
        )

    def _render_page(
        self,
        url_state: UrlState,
        tick: int,
        state_before_drag: UrlState | None = None,
        changed_keys: Container[str] = (),
    ) -> PageResult:
        page = self.build_valid_page(url_state, tick, state_before_drag, changed_keys)
        page, live = self.lecturer.present_page(page, is_final=state_before_drag is None)
        state = page.source.url_state
        links = [self._build_route(state.apply_update(_build_link_update(name, ""))) for name in REGISTRY.lessons]
        return PageResult(page.to_payload(), self._build_route(state), links, live=live)

    def build_valid_page(
        self,
        url_state: UrlState,
        tick: int = 0,
        state_before_drag: UrlState | None = None,
        changed_keys: Container[str] = (),
    ) -> RenderedPage:
        """Build the page without its invalid parameters. Raises `InvalidSettingError` for one in `changed_keys`."""

        def build(state: UrlState) -> RenderedPage:
            before = state_before_drag
            if before and state is not url_state:
                before = replace(before, params=state.params)
            return build_page(state, self.app, min(max(tick, 0), MAX_STEP_COUNT), before)

        return _drop_invalid_params(url_state, build, changed_keys)

    def _build_route(self, url_state: UrlState) -> Route:
        data_digest = self.session.storage.get_digest(DATA_KEY)
        return Route(url_state.page, url_state.query, sorted(url_state.typed_keys), data_digest)


def _parse_route(route: Route) -> UrlState:
    page = route.page if route.page in REGISTRY.lessons else HOME_PAGE
    return UrlState.from_query(REGISTRY.schema, page, route.query, route.typed_keys)


def _build_failure(error: msgspec.DecodeError) -> Failure:
    message = "The server could not read that request, so nothing has changed. Reload the page. ({cause})"
    return Failure(format_message(message, cause=error))


def _build_plotly_result(request: Request, command: RunAction) -> PlotlyResult | Failure:
    try:
        player_state = msgspec.json.decode(str(command.value or "{}"), type=PlayerState)
    except msgspec.DecodeError as error:
        return _build_failure(error)
    return PlotlyResult(request.route, min(max(request.tick, 0), MAX_STEP_COUNT), player_state)


def _build_link_update(page: str, view: str) -> StateUpdate:
    return StateUpdate({"view": view or None}, page=page)


def _is_final(command: object) -> bool:
    return command.is_final if isinstance(command, SetSettings | RunAction) else True


def _with_query(result: PageResult, query: str) -> PageResult:
    return replace(result, route=replace(result.route, query=query))


def _drop_invalid_params[T](
    url_state: UrlState, build: Callable[[UrlState], T], changed_keys: Container[str] = ()
) -> T:
    """Call `build`, again and again, without each parameter that it rejects."""
    while True:
        try:
            return build(url_state)
        except InvalidSettingError as error:
            if error.key in changed_keys or error.key not in url_state.params:
                raise
            with use_notation(url_state.notation):
                text = serialize_value(url_state.params[error.key])
                url_state = url_state.drop_invalid_param(error.key, text, str(error))
