"""Any page's scene in a notebook's cell, or in a file, with no Streamlit, server or network."""

import html
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

lazy import plotly.graph_objects as go

from core.errors import InputError, create_argument_error
from core.homework import Diagnosis, check_path
from core.homework.user_data import to_dataset
from core.text.formatting import format_message, use_notation
from ui.exports.html import export_scene
from ui.exports.html_document import build_html_document
from ui.exports.plotly_figures import FigureSource, Theme, build_figures
from ui.framework.context import AppContext, InvalidSettingError
from ui.framework.lesson import HOME_PAGE, LessonRegistry
from ui.lessons.homework.path_scene import create_path_lesson
from ui.lessons.learn.export import export_course
from ui.lessons.registry import REGISTRY
from ui.rendering.scene_builder import render_scene, resolve_page
from ui.session.session import Session
from ui.session.settings import USER_DATA
from ui.session.url_state import StateUpdate, UrlState

_IFRAME_HEIGHT = 600
_PATH_PAGE = "homework"


@dataclass(frozen=True)
class SavedScene:
    """A notebook renders it in its own iframe, so several can share a page."""

    title: str
    page: str = field(repr=False)
    """A complete HTML document."""
    _url_state: UrlState = field(repr=False, compare=False)
    _app: AppContext = field(repr=False, compare=False)
    diagnosis: Diagnosis | None = field(default=None, repr=False, compare=False)
    """The result for `path`, if one was given."""

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.page, "utf-8")

    def to_plotly(self, theme: Theme = "light") -> list[go.Figure]:
        """Return the scene's charts at its `step`. The default is the last step, or step 0 for a question."""
        if theme not in get_args(Theme.__value__):
            raise create_argument_error("theme", "'light' or 'dark'", theme)
        with use_notation(self._url_state.notation):
            page = render_scene(resolve_page(self._url_state, self._app))
        tick, timeline = page.chrome.initial_tick, page.scene.timeline
        if tick is None:
            tick = int(timeline.ticks[-1]) if timeline and not page.chrome.quiz else 0
        return [named.figure for named in build_figures(FigureSource.from_page(page, tick, False, theme))]

    def _repr_html_(self) -> str:
        # An untrusted notebook's sanitiser removes the iframe, and so the CSS rule no longer hides the hint.
        hint = "This scene is hidden because the notebook is not trusted. Run this cell again, or trust the notebook."
        return (
            f'<iframe class="descent-lab" title="{html.escape(self.title)}" '
            f'style="width: 100%; height: {_IFRAME_HEIGHT}px; border: 0" srcdoc="{html.escape(self.page)}"></iframe>'
            f"<p>{html.escape(format_message(hint))}</p>"
            "<style>iframe.descent-lab + p { display: none !important }</style>"
        )


def show(data: Any = None, y: Any = None, *, page: str = "", path: Any = None, **settings: Any) -> SavedScene:
    """Return the scene of `page`. Each other keyword is a link key, such as alpha or view.

    `data` is x followed by `y`, a `Dataset`, a table of two columns, or an example's id. `path` is the user's own
    (θ₀, θ₁) at each step, to play over the correct run.
    """
    if isinstance(y, str):  # show(data, "compare")
        page, y = y, None
    page = page.strip("/") or (HOME_PAGE if path is None else _PATH_PAGE)
    if path is not None and page != _PATH_PAGE:
        raise create_argument_error("page", "omitted when path is given", page)
    if path is not None and "alpha" not in settings:
        raise create_argument_error("alpha", "the learning rate that produced path", None)
    if page not in REGISTRY.lessons:
        raise create_argument_error("page", f"one of {', '.join(REGISTRY.lessons)}", page)
    if unknown_keys := [key for key in settings if key not in REGISTRY.schema.specs]:
        raise create_argument_error("each keyword", f"one of {', '.join(REGISTRY.schema.specs)}", unknown_keys[0])
    if isinstance(data, str):
        settings, data = {"data": data, **settings}, None
    data = None if data is None and y is None else to_dataset(data, y)
    update = StateUpdate({"data": USER_DATA, **settings} if data else settings)
    url_state = UrlState(REGISTRY.schema, page).apply_update(update)
    app = AppContext(Session.create_standalone(data), REGISTRY)
    diagnosis = None
    try:
        if path is not None:
            diagnosis, url_state, app = _attach_path(path, url_state, app)
        title = format_message(app.registry.lessons[page].title)
        if page == "learn":
            document = export_course(app, url_state.notation, url_state.params.get("screen", ""))
        else:
            document = build_html_document(title, [export_scene(url_state, app)])
    except InvalidSettingError as error:
        message, value = "{key}={value} is invalid. {cause}", repr(url_state.params.get(error.key))
        raise InputError(format_message(message, key=error.key, value=value, cause=error)) from None
    return SavedScene(title, document, url_state, app, diagnosis)


def _attach_path(path: Any, url_state: UrlState, app: AppContext) -> tuple[Diagnosis, UrlState, AppContext]:
    """Check `path`, and return the result with the state and the lessons that show it."""
    context = resolve_page(url_state, app).context
    if context is None:
        raise create_argument_error("data", "given with path", None)
    start = context.settings.start if url_state.params.keys() & {"theta0", "theta1"} else None
    with use_notation(url_state.notation):
        diagnosis = check_path(context.unscaled_data, context.settings.alpha, path, start, context.is_scaled)
    assert diagnosis.run is not None
    theta0, theta1 = diagnosis.run.start
    lessons = {**REGISTRY.lessons, _PATH_PAGE: create_path_lesson(REGISTRY.lessons[_PATH_PAGE], diagnosis)}
    url_state = replace(url_state, params={**url_state.params, "theta0": theta0, "theta1": theta1})
    return diagnosis, url_state, AppContext(app.session, LessonRegistry(lessons))
