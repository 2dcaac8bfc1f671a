"""The chart on which points are added, dragged and removed."""

from dataclasses import dataclass, replace

import numpy as np

from core import Dataset
from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.importing.replacement import submit_change
from ui.lessons.data.controller import DataPageController
from ui.scene import charts
from ui.scene.expression import evaluate_value
from ui.scene.marks import Dot, Points
from ui.scene.scene import Axis, Chart
from ui.scene.widgets import Button, SegmentedControl
from ui.session.dataset_store import DataChange
from ui.session.dataset_version import DatasetVersion, Interval
from ui.session.persistence import DATA_KEY
from ui.session.source_file import compute_digest
from ui.session.url_state import StateUpdate

MAX_EDITABLE_ROW_COUNT = charts.MAX_DRAWN_ERROR_COUNT
_EMPTY_AXES = (-0.25, 5.25), (-0.25, 5.25)

type _Point = tuple[float, float]


@dataclass(frozen=True)
class ChartLock:
    """Prevents an accidental tap from editing a file's points, or from replacing the user's data with a copy.

    A drag cannot wait for an answer, so releasing the lock confirms that replacement in advance.
    """

    digest: str
    label: str


def get_chart_lock(controller: DataPageController) -> ChartLock | None:
    """Return the lock that applies to the displayed data, whether or not the user has released it."""
    if controller.store.data and not controller.shows_user_data:
        both_datasets = repr((controller.session.storage.get_digest(DATA_KEY), controller.displayed_settings))
        return ChartLock(compute_digest(both_datasets.encode()), "Edit a copy, in place of my data")
    return ChartLock(controller.version.source_digest, "Edit points") if controller.version.source else None


def _is_unlocked(controller: DataPageController) -> bool:
    lock = get_chart_lock(controller)
    return lock is None or lock.digest == controller.form_state.unlocked_digest


def is_chart_editable(controller: DataPageController) -> bool:
    if controller.data is None:
        return True
    if controller.data.m > MAX_EDITABLE_ROW_COUNT:
        return False
    # The first move of a drag on a copy changes the lock's digest.
    is_dragging = controller.store.is_dragging(controller.displayed_settings)
    return _is_unlocked(controller) or is_dragging or get_tool(controller) == "remove"


def build_chart(controller: DataPageController) -> tuple[Chart, list[str]]:
    """Return the chart, and the notes about it."""
    data, chart = controller.data, _build_scatter_plot(controller)
    if data is None:
        chart.click_action, chart.hint = "add", format_message("Click to add a point")
        return chart, []

    chart.marks.append(charts.build_best_line(data.bowl, visibility=int(data.m > 1)))
    chart.controls = [Button("clear", format_message("Clear"))]
    if data.m > MAX_EDITABLE_ROW_COUNT:
        note = "Points can be edited on the chart in data of up to {limit} rows."
        return chart, [format_message(note, limit=MAX_EDITABLE_ROW_COUNT)]
    if not is_chart_editable(controller) and (lock := get_chart_lock(controller)):
        chart.controls.insert(0, Button("unlock", format_message(lock.label)))
        return chart, []

    tool, tools = get_tool(controller), {"edit": format_message("Add and move"), "remove": format_message("Remove")}
    chart.controls.insert(0, SegmentedControl("view", format_message("What a click does"), tool, tools))
    if tool == "remove":
        chart.click_action, chart.hint = "remove", format_message("Click a point to remove it")
        return chart, []

    chart.click_action, chart.hint = "add", format_message("Click to add a point, or drag one")
    del chart.marks[0]  # The handles replace the scatter plot, so a dragged point leaves no copy behind.
    for row, (x, y) in enumerate(zip(data.x.tolist(), data.y.tolist(), strict=True)):
        name, radius = format_message("Example {number}", number=row + 1), 5 if data.m <= 100 else 3
        chart.marks.append(Dot(x, y, radius, color="data", action=f"point{row}", accessible_name=name))
    return chart, []


def create_row_removal(
    controller: DataPageController, data: Dataset, row: int, axes: tuple[Interval, Interval] | None = None
) -> DataChange:
    if data.m == 1:
        return _create_clearing(controller)
    return controller.create_point_edit(np.delete(data.x, row), np.delete(data.y, row), axes)


def get_tool(controller: DataPageController) -> str:
    return controller.context.settings.view if controller.context else "edit"


def _build_scatter_plot(controller: DataPageController) -> Chart:
    data, title = controller.data, format_message("The data")
    if data is None:
        x_axis, y_axis = Axis("x", *_EMPTY_AXES[0]), Axis("y", *_EMPTY_AXES[1])
        return Chart(x_axis, y_axis, [Points([], [])], format_message("An empty chart."), title=title)
    chart = charts.build_data_chart(data, title)
    if is_chart_editable(controller):
        x_bounds, y_bounds = controller.version.axes or (None, None)
        chart.x, chart.y = _pad_axis(chart.x, data.x, x_bounds), _pad_axis(chart.y, data.y, y_bounds)
    return chart


def _pad_axis(axis: Axis, values: Array, previous_bounds: Interval | None) -> Axis:
    """Keep the bounds of the previous edit, and extend them only if a value has reached one."""
    if previous_bounds is None:
        return Axis.enclose_values(axis.label, axis.bounds, 0.08)
    low, high = previous_bounds
    margin = 0.01 * (high - low)
    if low + margin < values.min() and values.max() < high - margin:
        return Axis(axis.label, low, high)
    enclosed = [low + 10 * margin, high - 10 * margin, values.min(), values.max()]
    padded_low, padded_high = Axis.enclose_values(axis.label, enclosed, 0.12).bounds
    return Axis(axis.label, min(low, padded_low), max(high, padded_high))


def _unlock_chart(controller: DataPageController) -> None:
    if lock := get_chart_lock(controller):
        controller.update_form_state(unlocked_digest=lock.digest)


def _create_clearing(controller: DataPageController) -> DataChange:
    change = controller.create_edit(DatasetVersion(axes=_EMPTY_AXES))
    changes = {**change.update.changes, "view": None}
    return replace(
        change, update=replace(change.update, changes=changes, status_message=format_message("The chart is empty."))
    )


def _clear_points(controller: DataPageController) -> StateUpdate | None:
    return submit_change(controller, _create_clearing(controller)) if controller.data else None


def _add_point(controller: DataPageController, value: _Point) -> StateUpdate | None:
    return _set_point(controller, controller.data.m if controller.data else 0, value)


def _move_point(controller: DataPageController, row: int, value: _Point, is_final: bool) -> StateUpdate | None:
    if controller.data is None or row >= controller.data.m:
        return None
    return _set_point(controller, row, value, f"point{row}", is_final)


def _set_point(
    controller: DataPageController, row: int, point: _Point, drag: str = "", is_final: bool = True
) -> StateUpdate | None:
    """Move the example at index `row`, or append one if `row` is the row count."""
    if not is_chart_editable(controller):
        return None
    data, chart = controller.data, _build_scatter_plot(controller)
    x, y = (data.x.tolist(), data.y.tolist()) if data else ([], [])
    x[row : row + 1] = [float(evaluate_value(chart.x.snap_to_pixel(point[0])))]
    y[row : row + 1] = [float(evaluate_value(chart.y.snap_to_pixel(point[1])))]
    change = controller.create_point_edit(x, y, (chart.x.bounds, chart.y.bounds))
    return submit_change(controller, change, _is_unlocked(controller), drag, is_final)


def _remove_nearest_point(controller: DataPageController, value: _Point) -> StateUpdate | None:
    if controller.data is None or not is_chart_editable(controller):
        return None
    chart = _build_scatter_plot(controller)
    row = charts.find_nearest_row(controller.data, chart, value)
    change = create_row_removal(controller, controller.data, row, (chart.x.bounds, chart.y.bounds))
    return submit_change(controller, change, is_confirmed=_is_unlocked(controller))


HANDLERS: Handlers = {
    "unlock": _unlock_chart,
    "clear": _clear_points,
    "add": _add_point,
    "point{row}": _move_point,
    "remove": _remove_nearest_point,
}
