"""The bound on the number of sessions. Each connection takes memory in Streamlit, which `MemoryBudget` cannot see."""

from weakref import WeakSet

import streamlit as st

from core.text.formatting import format_message
from ui.session.session import Session

MAX_SESSION_COUNT = 700
"""The 500 students of all live classes, and 200 other tabs."""


@st.cache_resource(show_spinner=False)
def get_connected_sessions() -> WeakSet[Session]:
    return WeakSet()


def stop_if_server_is_full() -> None:
    """Call this before creating a session. A session that exists is never turned away."""
    if len(get_connected_sessions()) >= MAX_SESSION_COUNT:
        st.text(format_message("The server has as many visitors as it can hold. Try again in a few minutes."))
        st.button(format_message("Try again"))
        st.stop()
