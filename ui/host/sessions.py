"""The lifetime of each browser tab's session, and the resources that all sessions share."""

import threading

import streamlit as st

from ui.classroom.codes import get_network_key
from ui.classroom.directory import RoomDirectory
from ui.host.admission import get_connected_sessions, stop_if_server_is_full
from ui.host.allocator import configure_allocators
from ui.host.request_handler import RequestHandler
from ui.session.memory_budget import MemoryBudget
from ui.session.session import Session
from ui.session.uploads import UploadQueue


def get_request_handler() -> RequestHandler:
    """Return the current Streamlit session's handler, creating it on first use."""
    if "request_handler" not in st.session_state:
        stop_if_server_is_full()
        session, network = Session(*_get_shared_resources()), get_network_key(st.context.ip_address)
        st.session_state["request_handler"] = RequestHandler(session, _get_room_directory(), network)
    handler: RequestHandler = st.session_state["request_handler"]
    _track_connection(handler.session)
    return handler


def get_upload_queue() -> UploadQueue:
    return _get_shared_resources()[1]


@st.cache_resource(show_spinner=False)
def _get_shared_resources() -> tuple[MemoryBudget, UploadQueue]:
    configure_allocators()
    return MemoryBudget(), UploadQueue()


@st.cache_resource(show_spinner=False)
def _get_room_directory() -> RoomDirectory:
    return RoomDirectory(_get_shared_resources()[0])


def _start_grace_period(session: Session) -> None:
    """Empty `session` once it can no longer reconnect. Streamlit itself frees it only when a later session closes."""
    get_connected_sessions().discard(session)
    grace_seconds = st.get_option("server.disconnectedSessionTTL")
    timer = threading.Timer(grace_seconds, session.expire, [session.mark_disconnected()])
    timer.daemon = True
    timer.start()


@st.cache_resource(scope="session", on_release=_start_grace_period, show_spinner=False)
def _track_connection(_session: Session) -> Session:
    """Runs once for each connection, because Streamlit releases the result at every disconnection."""
    _session.mark_connected()
    get_connected_sessions().add(_session)
    return _session
