"""A Streamlit page: its title, its links, its URL, and the player as one component.

Each request reruns the script. A fragment would save little, and a restarted server ignores requests for one.
"""

import gzip
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import msgspec
import streamlit as st

from ui.exports.html_document import SCRIPT, STYLES
from ui.host.live_feed import stream_messages
from ui.host.navigation import draw_navigation
from ui.host.plotly_dialog import close_plotly_dialog, draw_plotly_dialog, open_plotly_dialog
from ui.host.protocol import Message, PageResult, PlotlyResult, Response, Result, Route, RunNotice
from ui.host.sessions import get_request_handler
from ui.lectures.validation import JOIN_PAGE

_APP_NAME = "Descent Lab"
_ICON = Path(__file__).with_name("icon.svg").read_text("utf-8")
_BUNDLE_DIGEST = hashlib.sha256((SCRIPT + STYLES).encode()).hexdigest()[:12]
_LOADER = Path(__file__).with_name("loader.js").read_text("utf-8").replace("BUNDLE_DIGEST", _BUNDLE_DIGEST)
_PLAYER_KEY = "player"
_COMPRESSION_LEVEL = 4
"""For each message. `server.enableWebsocketCompression` would instead hold a compressor for every connection."""


@dataclass(frozen=True)
class _Layout:
    """What Streamlit draws around the scene that was rendered last. A run that renders none draws it again."""

    route: Route | None = None
    title: str = _APP_NAME
    links: Sequence[Route] = ()


def serve_page(page: str) -> None:
    """Run the script of `page`, a key of `REGISTRY.lessons`."""
    route = Route(page, urlencode(st.query_params.to_dict()))
    layout: _Layout = st.session_state.get("layout", _Layout())
    message = _build_message(route, layout)
    if isinstance(result := message.result, PageResult) and result.history != "keep":
        chrome = result.payload.chrome
        # Each of a student's votes is a run, and links are most of a run's cost.
        links = () if chrome.is_presenting or chrome.lecture_progress or page == JOIN_PAGE else result.links
        layout = st.session_state["layout"] = _Layout(result.route, f"{chrome.title} · {_APP_NAME}", links)
        # `st.query_params` can neither replace an entry nor change the page, so the client does those.
        if result.history != "replace" and result.route.page == page:
            st.query_params.from_dict(parse_qsl(result.route.query))
    st.set_page_config(layout.title, _ICON, "wide")
    with st.container(gap=None):
        draw_navigation(layout.links, page)
        _mount_player(message)
        if get_request_handler().session.datasets.has_server_only_undo:
            _rerun_on_reconnection()
    _draw_dialog(result)  # After the player, so that an exception in it leaves the player working.
    _follow_live_class(message)


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnection() -> None:
    """Streamlit reruns an idle page when it reconnects only if the page has a periodic fragment."""


def _follow_live_class(message: Response | RunNotice) -> None:
    """A run that opens a dialog must end, since the dialog's reruns wait for it. The client renews after a notice."""
    if isinstance(message, Response) and not isinstance(message.result, PlotlyResult):
        handler = get_request_handler()
        for subscriber in handler.student, handler.lecturer:
            if subscriber.is_subscribed:
                stream_messages(subscriber)


def _draw_dialog(result: Result | None) -> None:
    if isinstance(result, PlotlyResult):
        open_plotly_dialog(result)
    elif isinstance(result, PageResult):  # Back or Forward has changed the scene under the dialog.
        close_plotly_dialog()
    draw_plotly_dialog(get_request_handler())


def _build_message(route: Route, layout: _Layout) -> Response | RunNotice:
    handler = get_request_handler()
    if (request := st.session_state.get(_PLAYER_KEY, {}).get("request")) is not None:
        return handler.handle_request(request)
    # A link's route also has the typed keys, which its URL lacks.
    route = next((link for link in layout.links if _has_same_url(link, route)), route)
    return handler.build_notice(route, includes_page=not (layout.route and _has_same_url(layout.route, route)))


def _has_same_url(first: Route, second: Route) -> bool:
    return first.page == second.page and parse_qsl(first.query) == parse_qsl(second.query)


def _mount_player(message: Message) -> None:
    component = st.components.v2.component("player", js=_LOADER, isolate_styles=False)
    content = gzip.compress(msgspec.json.encode(message), _COMPRESSION_LEVEL)
    # Streamlit exposes only the triggers that have a callback.
    component(key=_PLAYER_KEY, data=content, on_request_change=lambda: None)
