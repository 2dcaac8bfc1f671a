"""The links to the app's pages, which Streamlit draws."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.text.formatting import format_message
from ui.framework.lesson import HOME_PAGE
from ui.host.protocol import Route
from ui.lessons.registry import REGISTRY

type _Width = Literal["content", "stretch"]

_PAGES_BEFORE_MENU = ("learn", "descent", "compare")
_MENU_PAGES = ("cost", "learning_rate", "local_minima", "batch", "beyond")
_PAGES_AFTER_MENU = ("homework", "data", "teach")


def draw_navigation(routes: Sequence[Route], current_page: str) -> None:
    """Draw a link to each of `routes` whose page is listed above. The player finds the containers by their keys."""
    # The container is there even if it is empty, because Streamlit remounts a component whose position changes.
    bar = st.container(key="navigation", horizontal=True, wrap=False, vertical_alignment="center", gap=None)
    if not routes:
        return
    _draw_links(bar, routes, _PAGES_BEFORE_MENU)
    menu_key = "current-menu" if current_page in _MENU_PAGES else "menu"
    menu = bar.popover(format_message("Topics"), type="tertiary", key=menu_key)
    _draw_links(menu.container(key="topics", gap=None), routes, _MENU_PAGES, "stretch")
    _draw_links(bar, routes, _PAGES_AFTER_MENU)


def _draw_links(
    container: DeltaGenerator, routes: Sequence[Route], pages: Sequence[str], width: _Width = "content"
) -> None:
    for route in sorted((route for route in routes if route.page in pages), key=lambda route: pages.index(route.page)):
        script = "streamlit_app.py" if route.page == HOME_PAGE else f"pages/{route.page}.py"
        label = format_message(REGISTRY.lessons[route.page].navigation_label)
        container.page_link(script, label=label, query_params=parse_qsl(route.query), width=width)
