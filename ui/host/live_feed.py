"""Messages from a live class to a tab, without a request and without a script run for each.

Streamlit has no public way to wake another session. So the run that answers a request goes on, waits on the room,
and mounts a component for each message. The tab's next request interrupts it.
"""

import time
from pathlib import Path
from typing import Protocol

import streamlit as st

_SCRIPT = Path(__file__).with_name("live_feed.js").read_text("utf-8")
_LEASE_SECONDS = 120.0
"""The client renews it well before then. A tab that has gone without closing its connection holds no thread after."""


class Subscriber(Protocol):
    @property
    def is_subscribed(self) -> bool: ...

    def wait_for_message(self) -> bytes | None:
        """Return an encoded `FeedMessage`, or None after at most a second."""


def stream_messages(subscriber: Subscriber) -> None:
    """Call this last in a run. It returns when the subscription or its lease ends."""
    slot, component = st.empty(), st.components.v2.component("live_feed", js=_SCRIPT, isolate_styles=False)
    deadline, message_count = time.monotonic() + _LEASE_SECONDS, 0
    while subscriber.is_subscribed and time.monotonic() < deadline:
        if message := subscriber.wait_for_message():
            message_count += 1
            with slot:
                component(key=f"live-feed-{message_count}", data=message, height=0)
        else:
            _ = "layout" in st.session_state  # Streamlit interrupts the run here if a request has arrived.
