"""The scene that compares batch, mini-batch and stochastic descent."""

from copy import replace

from core.stability import safe_limit
from core.text.formatting import format_count, format_message
from ui.framework import controls
from ui.lessons.batch.race import MethodRun, Race, describe_result, run_race
from ui.lessons.batch.settings import BatchContext
from ui.rendering.scene_builder import is_preview_accurate
from ui.scene import charts
from ui.scene.cost_charts import build_contour_plot
from ui.scene.marks import Path, Points
from ui.scene.scene import Card, Chart, Layout, Scene
from ui.scene.text import format_expression, select_text
from ui.scene.widgets import Paragraph, Row, Slider, Table, Widget


def build_scene(context: BatchContext) -> Scene:
    race, settings = run_race(context), context.settings
    bowl, tracks = race.data.bowl, [method.track for method in race.methods]
    title = format_message("Three paths down J")
    contour_plot = build_contour_plot(bowl, (), title, settings.equal, context.settings_before_drag.start)
    contour_plot.marks += [track.build_path(*track.theta) for track in tracks]
    cost_chart = charts.build_cost_chart(race.timeline, bowl, tracks, settings.log)
    cost_chart.title, cost_chart.x.label = format_message("J after the same work"), format_message("examples read")
    for chart in contour_plot, cost_chart:
        paths = [mark for mark in chart.marks if isinstance(mark, Path)]
        for path, method in zip(paths, race.methods, strict=True):
            path.label = select_text(method.step_count > 0, "", method.label)  # The labels would overlap at the start.
    return Scene(
        [_build_fit_chart(race), contour_plot, cost_chart, _build_progress_card(race)],
        Layout("aaaabbbbcccc ...dddddd...", phone="b c" if settings.log else "b d", projector="bc"),
        race.timeline,
        runs=[track.run_values for track in tracks],
        controls=[controls.build_text_field(context, "size", "mini-batch", 2), *_build_alpha_controls(context, race)],
        extra_controls=[
            controls.build_text_field(context, "passes", "passes", 3),
            controls.build_text_field(context, "seed", "seed", 3),
            *controls.build_start_fields(context),
            *controls.build_display_toggles(context, log=True),
        ],
        verdicts=[Paragraph(describe_result(race), "plain" if race.winners else "bad")],
        preview_text=format_message("All three methods share this start and this α."),
        notes=_build_notes(context, race),
        gestures=controls.add_start_handle(context, contour_plot),
        allows_preview=is_preview_accurate(bowl),
    )


def _build_fit_chart(race: Race) -> Chart:
    chart = charts.build_data_chart(race.data, format_message("The lines, and what each reads next"))
    for method in race.methods:
        chart.marks.append(method.track.build_line(method.label))
        if method.next_batch:
            chart.marks.append(Points(*method.next_batch, 7, **method.track.style))
    return chart


def _build_progress_card(race: Race) -> Card:
    header = [format_message(name) for name in ("method", "examples per step", "steps", "J")]
    rows = [_build_progress_row(method) for method in race.methods]
    return Card([Table(header, rows, format_message("The three methods so far"))])


def _build_progress_row(method: MethodRun) -> Row:
    step_count, cost = format_expression(method.step_count, 0), format_expression(method.track.cost, 4)
    return Row([method.label, format_count(method.batch_size), step_count, cost])


def _build_alpha_controls(context: BatchContext, race: Race) -> list[Widget]:
    """The slider shows batch descent's stable range. The other two methods can diverge inside it."""
    template = "batch converges up to {limit:exact}"
    if race.data.m < context.data.m:
        template = "on the sample, batch converges up to {limit:exact}"
    note = format_message(template, limit=safe_limit(race.data.bowl))
    widgets = controls.build_alpha_controls(context, race.data.bowl)
    return [replace(widget, note=note) if isinstance(widget, Slider) else widget for widget in widgets]


def _build_notes(context: BatchContext, race: Race) -> list[str]:
    notes, row_count = [], race.data.m
    if row_count < context.data.m:
        template = (
            "All three methods, and J, use one fixed random sample: {sample_size} of the {m} examples. "
            "On the whole data, batch descent converges for any α up to {limit:exact}."
        )
        notes.append(format_message(template, sample_size=row_count, m=context.data.m, limit=safe_limit(context.bowl)))
    if row_count < context.settings.size:
        notes.append(format_message("A mini-batch cannot be larger than the data, so its size is {m}.", m=row_count))
    if race.pass_count < context.settings.passes:
        notes.append(format_message("On this data, the page stops after {n} passes.", n=race.pass_count))
    return notes
