"""The view of one step: the sums over all examples that give its two partial derivatives."""

from core import Dataset
from core.text.formatting import format_count, format_message, format_plural
from ui.framework import controls
from ui.framework.actions import Handlers
from ui.framework.context import InvalidSettingError
from ui.framework.error_table import SumColumn, build_error_table
from ui.framework.verdicts import build_update_readouts, build_verdict, describe_stability
from ui.lessons.batch.settings import BatchContext
from ui.scene import charts
from ui.scene.expression import IS_ANSWERED, Value, select_where
from ui.scene.marks import Dot, Points
from ui.scene.scene import Card, Chart, Layout, Scene
from ui.scene.text import select_text
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Button, Table
from ui.session.settings import SettingValues

_PAGE_SIZE = 5


def validate_row(context: BatchContext) -> SettingValues:
    """Raise while the settings are resolved if `row` exceeds the number of examples. It adds no defaults."""
    if context.settings.row > context.data.m:
        message = format_plural(context.data.m, "This data has only one example.", "This data has only {n} examples.")
        raise InvalidSettingError("row", message)
    return {}


def build_scene(context: BatchContext) -> Scene:
    data, timeline, selected_index = context.data, context.build_timeline(), context.settings.row - 1
    first_index = selected_index // _PAGE_SIZE * _PAGE_SIZE
    indices = range(first_index, min(first_index + _PAGE_SIZE, data.m))
    track = context.build_track(timeline.current_tick)
    is_revealed = select_where(timeline.current_tick > 0, 1, IS_ANSWERED) if context.settings.question else 1

    table = _build_gradient_table(data, track, indices, selected_index)
    if context.settings.question:
        _hide_results(table, is_revealed)
    card = Card([table], title=format_message("The next step's derivatives"))
    if data.m > _PAGE_SIZE:
        first_rows = {"Previous rows": first_index - _PAGE_SIZE + 1, "Next rows": indices.stop + 1}
        card.controls = [
            Button("pick-row", format_message(label), row, is_enabled=1 <= row <= data.m, is_repeatable=True)
            for label, row in first_rows.items()
        ]
    contour_plot = controls.build_context_contour_plot(
        context, [track], format_message("The path on the contour plot of J")
    )
    return Scene(
        [_build_fit_chart(data, track, indices, selected_index, is_revealed), card, contour_plot],
        Layout("ab ac", phone="a b", projector="aabbb"),
        timeline,
        runs=[track.run_values],
        controls=controls.build_alpha_controls(context, context.bowl),
        extra_controls=[
            controls.build_steps_field(context),
            controls.build_text_field(context, "row", "example"),
            *controls.build_start_fields(context),
            *controls.build_display_toggles(context),
        ],
        verdicts=[build_verdict(track.run, timeline, can_scale=not context.is_export)],
        preview_text=describe_stability(track.alpha, context.bowl),
        readouts=build_update_readouts(track),
        notes=charts.describe_sampling(data),
        gestures=controls.add_start_handle(context, contour_plot),
    )


def _build_fit_chart(data: Dataset, track: RunTrack, indices: range, selected_index: int, is_revealed: Value) -> Chart:
    chart = charts.build_data_chart(data, format_message("The hypothesis and its errors"))
    line_label, point_label = format_message("hypothesis"), format_message("example {n}", n=selected_index + 1)
    line, line_with_errors = track.build_line(line_label), charts.build_hypothesis_line(track, line_label)
    line.visibility, line_with_errors.visibility = 1 - is_revealed, is_revealed
    chart.marks += [
        line,
        line_with_errors,
        Points(data.x[indices], data.y[indices], 4.5, color="s1", shape="square"),
        Dot(data.x[selected_index], data.y[selected_index], 9, label=point_label, color="s1", shape="ring"),
    ]
    chart.click_action, chart.hint = "pick-point", format_message("Click an example")
    return chart


def _build_gradient_table(data: Dataset, track: RunTrack, indices: range, selected_index: int) -> Table:
    derivative0, derivative1 = track.gradient
    columns = [
        SumColumn(format_message("error"), lambda error, _: error, data.m * derivative0, derivative0),
        SumColumn(format_message("error·x"), lambda error, x: error * x, data.m * derivative1, derivative1),
    ]
    table = build_error_table(data, track.theta, indices, columns, format_message("derivatives = sum ÷ m"))
    table.header = [format_message("no."), *table.header]
    for index, row in zip(indices, table.rows, strict=False):
        row.cells, row.action, row.value = [format_count(index + 1), *row.cells], "pick-row", index + 1
        row.tone = "active" if index == selected_index else ""
    for row in table.rows[len(indices) :]:
        row.first_cell_span += 1
    return table


def _hide_results(table: Table, is_revealed: Value) -> None:
    """Until `is_revealed`, hide the errors and the number of terms in each sum."""
    *_, sum_row, gradient_row = table.rows
    for row in table.rows:
        placeholder = "" if row.tone == "quiet" else "?"
        row.cells = [
            select_text(is_revealed, placeholder, cell) if isinstance(cell, list) else cell for cell in row.cells
        ]
    for row, label in (sum_row, format_message("sum")), (gradient_row, format_message("derivatives")):
        row.cells = [select_text(is_revealed, label, str(row.cells[0])), *row.cells[1:]]


def _select_row(_context: BatchContext, value: int) -> SettingValues:
    return {"row": value}


def _select_nearest_row(context: BatchContext, value: tuple[float, float]) -> SettingValues:
    return {"row": charts.find_nearest_row(context.data, charts.build_data_chart(context.data, ""), value) + 1}


HANDLERS: Handlers = {"pick-row": _select_row, "pick-point": _select_nearest_row}
