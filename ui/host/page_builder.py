"""A whole page of the app: its scene, with the links and controls that need a server."""

from core.text.formatting import format_message, use_notation
from ui.exports.links import build_share_link
from ui.exports.menu import build_share_menu
from ui.framework.context import AppContext, LessonContext
from ui.importing.file_import import build_file_input
from ui.importing.notices import build_import_notices
from ui.rendering import page_widgets
from ui.rendering.scene_builder import RenderedPage, render_scene, resolve_page
from ui.scene.scene import Chart, Surface
from ui.scene.widgets import Button, Group, Link, Paragraph, Widget
from ui.session.url_state import UrlState


def build_page(
    url_state: UrlState, app: AppContext, focus_tick: int = 0, state_before_drag: UrlState | None = None
) -> RenderedPage:
    with use_notation(url_state.notation):
        page = render_scene(resolve_page(url_state, app, focus_tick, state_before_drag))
        chrome, context, page_name = page.chrome, page.source.context, page.source.url_state.page
        warnings = [Paragraph(warning, "bad") for warning in url_state.warnings]
        chrome.notices = [*warnings, *build_import_notices(app.session, page_name), *chrome.notices]
        if context:
            chrome.share_link = build_share_link(page.source, context)
            _add_controls(page, context)
        else:
            chrome.tools = [page_widgets.build_dataset_select(page.source)]
            lesson = page.source.lesson
            if not all(view.uses_data for view in lesson.views.values()):
                chrome.view_links = page_widgets.build_view_links(page_name, lesson, page.source.view_name)
    return page


def _add_controls(page: RenderedPage, context: LessonContext) -> None:
    """In a lecture or a presentation, the header's controls move under More and the article is omitted."""
    scene, chrome, settings = page.scene, page.chrome, context.settings
    page_name, lesson, lecture = page.source.url_state.page, page.source.lesson, page.source.lecture
    view_links = page_widgets.build_view_links(page_name, lesson, settings.view)
    uses_data = page.source.view.uses_data
    data_controls: list[Widget] = [page_widgets.build_dataset_select(page.source)] if uses_data else []
    share_menu = build_share_menu(context, scene, lesson.exports_run, uses_data)
    shared_controls = page_widgets.build_shared_controls(context, uses_data)
    if not (lecture or chrome.is_presenting):
        shared_controls += [Button("present", format_message("Present"), "1"), build_file_input()]
    if any(isinstance(panel, Chart | Surface) for panel in scene.panels):
        scene.extra_controls.append(Button("open-plotly", format_message("Open in Plotly")))
    scene.extra_controls += page_widgets.build_player_controls(scene)
    scene.extra_controls += [control for control in shared_controls if control.action not in lesson.omitted_controls]
    if lecture:
        scene.article = []
        offers_data = settings.lecture == 1 and not chrome.is_presenting and not lecture.url_params
        chrome.tools = data_controls if offers_data else []
        scene.extra_controls += [share_menu] if offers_data else [*data_controls, share_menu]
    elif chrome.is_presenting:
        scene.article = []
        chrome.tools = [Button("present", format_message("Stop presenting"), "")]
        scene.extra_controls += [Group(view_links), *data_controls, share_menu]
    elif lesson.shows_data:
        learn_link = Link(format_message("Learn the chapter"), "learn")
        chrome.view_links, chrome.tools = view_links, [*data_controls, share_menu, learn_link]
        scene.extra_controls.append(Button("turn", format_message("Start the lesson"), 1))
        scene.article += page_widgets.build_page_article(page_name, lesson, context)
    else:
        chrome.view_links = view_links
        scene.article += lesson.build_article(context)
