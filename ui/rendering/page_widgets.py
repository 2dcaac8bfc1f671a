"""The widgets that surround every scene: links, shared controls, and the article below."""

from typing import Any

from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.examples import EXAMPLES
from ui.framework.lesson import HOME_PAGE, Lesson
from ui.importing.descriptions import describe_data_source
from ui.rendering.glossary import build_glossary
from ui.rendering.scene_builder import ResolvedPage
from ui.rendering.step_table import build_step_table
from ui.scene.mathml import format_math
from ui.scene.scene import Chart, Scene
from ui.scene.widgets import Button, Control, Equation, Group, Heading, Link, Paragraph, Select, Toggle, Widget
from ui.session.settings import USER_DATA

ADD_DATA_OPTION = "add"
LINKED_POINTS_OPTION = "points"
LECTURE_DATA_OPTION = "lecture-data"


def build_view_links(page: str, lesson: Lesson[Any], current_view: str) -> list[Widget]:
    if lesson.views[current_view].listing == "why":
        return [Link(format_message("← Back to {page}", page=format_message(lesson.navigation_label)), page)]
    tabs = {name: view for name, view in lesson.views.items() if view.listing == "tab"}
    links: list[Widget] = [
        Link(format_message(view.label), page, name, name == current_view) for name, view in tabs.items()
    ]
    return links if len(links) > 1 else []


def build_dataset_select(page: ResolvedPage) -> Select:
    settings = page.context.settings if page.context else None
    selected = USER_DATA if settings is None else LINKED_POINTS_OPTION if settings.points else settings.data
    if page.shows_lecture_data:
        selected = LECTURE_DATA_OPTION
    options = [(key, format_message(example.name)) for key, example in EXAMPLES.items()]
    if page.lecture and page.lecture.slides[page.url_state.params["lecture"] - 1].data:
        options.append((LECTURE_DATA_OPTION, format_message("The lecture's data")))
    if page.app.session.datasets.data or selected == USER_DATA:
        options.append((USER_DATA, format_message("Your data")))
    if settings and settings.points:
        label = format_message("Practice problem {n}" if settings.problem else "Points in the link", n=settings.problem)
        options.append((LINKED_POINTS_OPTION, label))
    options.append((ADD_DATA_OPTION, format_message("Add your own data…")))
    return Select("data-set", format_message("Data"), selected, options, is_label_hidden=True)


def build_player_controls(scene: Scene) -> list[Widget]:
    """Return the controls whose actions the player handles without a server."""
    controls: list[Widget] = []
    if scene.timeline:
        speeds = [(speed, f"{speed}×") for speed in ("0.25", "0.5", "1", "2", "4")]
        controls.append(Select("speed", format_message("Speed"), "1", speeds))
    if any(isinstance(panel, Chart) and panel.zoom_centre for panel in scene.panels):
        factors = {format_message("Zoom in"): 2, format_message("Zoom out"): 0.5}
        zoom_buttons = [Button("zoom", label, factor, is_repeatable=True) for label, factor in factors.items()]
        controls.append(Group(zoom_buttons))
    if step_table := build_step_table(scene):
        controls.append(step_table)
    themes = [(label.lower(), format_message(label)) for label in ("System", "Light", "Dark")]
    return [*controls, Select("theme", format_message("Theme"), "system", themes)]


def build_shared_controls(context: LessonContext, uses_data: bool) -> list[Control]:
    notations = [("theta", "θ₀, θ₁"), ("wb", "b, w")]
    scale_toggle = Toggle("scale", format_message("Scale x"), context.is_scaled, ("none", "standard"))
    return [
        Select("notation", format_message("Notation"), context.settings.notation, notations),
        *([scale_toggle] if uses_data else []),
        Button("reset", format_message("Reset")),
    ]


def build_page_article(page: str, lesson: Lesson, context: LessonContext) -> list[Widget]:
    """Return the lesson's formula and prose, its questions, links to its "why" views, and the data's source."""
    settings = context.settings
    formula = lesson.views[settings.view].formula or lesson.formula
    prose: list[Widget] = [Heading(format_message("The formula")), Equation(format_math(formula))] if formula else []
    prose += [*lesson.build_article(context), build_glossary()]
    questions: list[Widget] = [Heading(format_message("Predict, then see"))] if lesson.questions else []
    for name, question in lesson.questions.items():
        button = Button("ask", format_message("Try it"), name)
        questions.append(Group([button, Paragraph(format_message(question.prompt))], "line"))
    why_links = [
        Link(format_message(view.label), other_page, name)
        for other_page, other_lesson in context.registry.lessons.items()
        for name, view in other_lesson.views.items()
        if view.listing == "why" and page in (HOME_PAGE, other_page)
    ]
    questions += [Heading(format_message("Why?")), *why_links] if why_links else []
    example = None if settings.points else EXAMPLES.get(settings.data)
    source = Paragraph(format_message(example.credit) if example else describe_data_source(context), "quiet")
    columns = Group([Group(prose, "stack"), Group(questions, "stack")], "columns")
    return [columns] if settings.problem or not lesson.views[settings.view].uses_data else [columns, source]
