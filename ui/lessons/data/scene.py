"""The Data page's scene and article."""

from core import Dataset
from core.text.formatting import format_message, format_plural
from ui.framework.context import AppContext, LessonContext
from ui.importing.descriptions import describe_data_source, describe_missing_data, describe_persistence
from ui.lessons.data.controller import DataPageController
from ui.lessons.data.drawing import build_chart
from ui.lessons.data.file_options import build_file_cards
from ui.lessons.data.generator import build_generator_form
from ui.lessons.data.paste import build_paste_form
from ui.lessons.data.table_editor import build_table_editor
from ui.scene import charts
from ui.scene.cost_charts import build_contour_plot
from ui.scene.scene import Card, Layout, Panel, RunValues, Scene
from ui.scene.widgets import Button, FileInput, Group, Heading, Paragraph, SegmentedControl, Widget
from ui.session.persistence import DATA_KEY, MAX_PERSISTED_ROW_COUNT, can_persist

_INPUT_METHOD_LABELS = {"file": "File", "paste": "Paste", "table": "Table", "generate": "Generate"}
_FORM_BUILDERS = {"paste": build_paste_form, "table": build_table_editor, "generate": build_generator_form}


def build_scene(context: LessonContext) -> Scene:
    data, bowl = context.unscaled_data, context.unscaled_data.bowl
    contour_plot = build_contour_plot(bowl, [], format_message("Contour plot of J for this data"), False, bowl.optimum)
    if context.is_export:
        chart = charts.build_data_chart(data, format_message("The data"))
        chart.marks.append(charts.build_best_line(bowl))
        scene = Scene([chart, contour_plot], Layout("ab", phone="a b"))
    else:
        scene = _build_editor_scene(DataPageController(context), contour_plot)
    scene.runs = [RunValues("best", *bowl.optimum, bowl.min_cost)]
    scene.verdicts = [Paragraph(_describe_best_line(data), "plain")]
    scene.notes += charts.describe_sampling(data)
    return scene


def build_scene_without_data(app: AppContext) -> Scene:
    scene = _build_editor_scene(DataPageController(app))
    scene.verdicts = [Paragraph(format_message("There are no training examples yet."), "plain")]
    return scene


def build_article(context: LessonContext) -> list[Widget]:
    privacy = format_message("No other visitor sees your data, and the server forgets it soon after you leave.")
    message = (
        "This browser tab keeps up to {limit} rows until you close it, so a reload loses nothing. "
        "With more rows, you are asked for the file again."
    )
    is_saved = context.session.storage.is_saved(DATA_KEY)
    persistence = (
        format_message(message, limit=MAX_PERSISTED_ROW_COUNT) if is_saved else describe_persistence(context.session)
    )
    return [Heading(format_message("Where your data goes")), Paragraph(f"{privacy} {persistence}")]


def _describe_best_line(data: Dataset) -> str:
    bowl = data.bowl
    if not bowl.var_x:
        singular = "One example: many lines pass through it, and each has J = 0."
        plural = "{n} examples, all with one x: many lines tie at J = {cost}."
        return format_plural(data.m, singular, plural, cost=bowl.min_cost)
    message = "{m} examples: the best line has (θ₀, θ₁) = {theta} and J = {cost}."
    return format_message(message, m=data.m, theta=tuple(bowl.optimum), cost=bowl.min_cost)


def _build_editor_scene(controller: DataPageController, *contour_plots: Panel) -> Scene:
    """Panel a is the form, b the chart, c a file's preview, and d the contour plot."""
    store = controller.store
    method = "file" if store.unresolved_file else controller.form_state.input_method
    form, preview = build_file_cards(controller) if method == "file" else (_FORM_BUILDERS[method](controller), [])
    is_cleared = store.version.axes and not store.version.source
    if not (controller.data or store.unresolved_file or is_cleared):
        form.insert(0, Paragraph(describe_missing_data(controller.session), "ask"))
    labels = {name: format_message(label) for name, label in _INPUT_METHOD_LABELS.items()}
    method_selector = SegmentedControl("way", format_message("Ways to add data"), method, labels)
    toolbar = Group([FileInput("upload", format_message("Upload a file")), method_selector])

    if preview:
        wide = "aaaabbb ccccbbb ccccddd" if contour_plots else "aaaabbb ccccbbb ccccbbb"
    elif method == "table":
        wide = "ab ab ad" if contour_plots else "ab"
    else:
        wide = "aaabbbb dddbbbb" if contour_plots else "aaabbbb"
    has_data = controller.data is not None
    controls: list[Widget] = [
        Button("descend", format_message("Run descent on this data"), is_enabled=has_data, is_primary=True),
        Button("undo", format_message("Undo"), is_enabled=store.can_undo, is_repeatable=True),
    ]
    chart, notes = build_chart(controller)
    return Scene(
        [Card([toolbar, *form]), chart, Card(preview), *contour_plots],
        Layout(wide, "a c b" if store.unresolved_file else "a b", "b"),
        controls=controls,
        notes=[*notes, *_build_notes(controller)],
        allows_preview=False,
    )


def _build_notes(controller: DataPageController) -> list[str]:
    if not controller.shows_user_data:
        if controller.store.data:
            return [format_message("An edit makes a copy. You are asked before it takes the place of “Your data”.")]
        return [format_message("An edit makes a copy, called “Your data”.")]
    is_stored = can_persist(controller.version.row_count) and controller.session.storage.is_saved(DATA_KEY)
    return [describe_data_source(controller.context)] if controller.context and not is_stored else []
