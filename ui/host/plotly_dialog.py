"""The Open in Plotly dialog. Streamlit loads Plotly's bundle only when this first draws a chart."""

import re
import uuid
from pathlib import Path

import streamlit as st

from core.text.formatting import format_message
from ui.exports.plotly_figures import PLOTLY_CONFIG, FigureSource, build_figures, export_plotly_html
from ui.host.protocol import PlotlyResult
from ui.host.request_handler import RequestHandler
from ui.session.session import Session

_REQUEST_KEY = "plotly_request"
_DOWNLOAD_SCRIPT = Path(__file__).with_name("plotly_download.js").read_text("utf-8")
_IMAGE_BUTTON_LABELS = {"svg": "Download SVG", "png": "Download PNG"}


def open_plotly_dialog(request: PlotlyResult) -> None:
    """Only the route and the tick are stored, because the memory budget does not count `st.session_state`."""
    st.session_state[_REQUEST_KEY] = request


def close_plotly_dialog() -> None:
    st.session_state.pop(_REQUEST_KEY, None)


def draw_plotly_dialog(handler: RequestHandler) -> None:
    """Call this in every run: Streamlit removes a dialog that a run does not draw."""
    if request := st.session_state.get(_REQUEST_KEY):
        dialog = st.dialog(format_message("Figures in Plotly"), width=960, on_dismiss=close_plotly_dialog)
        dialog(_draw_figures)(handler, request)


def _draw_figures(handler: RequestHandler, request: PlotlyResult) -> None:
    """Streamlit retains a dialog's arguments, so they do not hold the scene."""
    source = handler.build_figure_source(request)
    figures = build_figures(source)
    if not figures:
        st.text(format_message("This scene has no charts."))
        return
    tabs, is_html_requested = st.tabs([_escape_markdown(named.name) for named in figures]), False
    for index, (tab, named) in enumerate(zip(tabs, figures, strict=True)):
        with tab, st.container(key=f"plotly-figure-{index}", gap="xsmall"):
            st.plotly_chart(
                named.figure, theme=None, key=f"plotly-{index}", config=PLOTLY_CONFIG, alt=named.description
            )
            is_html_requested |= _draw_download_buttons(index)
    # `st.download_button` would hold the file outside the memory budget, and any two runs of other sessions delete it.
    content = _build_html(handler.session, source) if is_html_requested else None
    component = st.components.v2.component("plotly_download", js=_DOWNLOAD_SCRIPT, isolate_styles=False)
    component(key="plotly-download", data=content, height=0)


def _draw_download_buttons(index: int) -> bool:
    """Return whether Download HTML was clicked."""
    row = st.container(horizontal=True, gap="xsmall")
    for image_format, label in _IMAGE_BUTTON_LABELS.items():
        # plotly_download.js handles the click, so the image has the reader's zoom and the server needs no browser.
        row.button(format_message(label), key=f"plotly-download-{image_format}-{index}")
    return row.button(format_message("Download HTML"), key=f"plotly-html-{index}")


def _build_html(session: Session, source: FigureSource) -> bytes:
    """A unique id precedes the file, because Streamlit does not call a component again for identical data."""
    with session.lock_for_request(), session.lock_for_export():
        return f"{uuid.uuid4().hex}{export_plotly_html(source)}".encode()


def _escape_markdown(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
