"""Charts of the data, and of a quantity against the timeline."""

from collections.abc import Sequence
from copy import replace

import numpy as np
from numpy.typing import NDArray

from core import Dataset
from core.quadratic_cost import Array, QuadraticCost
from core.text.formatting import format_message, format_plural
from ui.scene.expression import Value, evaluate_value
from ui.scene.marks import Curve, Line, Path, Points
from ui.scene.scene import Axis, Chart
from ui.scene.text import Text
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track

MAX_DRAWN_POINT_COUNT, MAX_DRAWN_ERROR_COUNT = 1000, 250
_LINEAR_HEADROOM, _LOG_HEADROOM = 3, 1e4
_OVERFLOW = 1e300


def get_drawn_row_indices(data: Dataset) -> NDArray[np.int64]:
    """Return every row index, or a fixed random sample for large data. Any prefix of a sample is a sample too."""
    if data.m <= MAX_DRAWN_ERROR_COUNT:
        return np.arange(data.m)
    return np.random.default_rng(0).choice(data.m, min(data.m, MAX_DRAWN_POINT_COUNT), replace=False)


def describe_sampling(data: Dataset) -> list[str]:
    if data.m <= MAX_DRAWN_ERROR_COUNT:
        return []
    template = "The chart draws all {m} examples, and at most {errors} errors. The maths uses every one."
    if data.m > MAX_DRAWN_POINT_COUNT:
        template = "The chart draws {count} of the {m} examples, and at most {errors} errors. The maths uses every one."
    return [format_message(template, m=data.m, count=MAX_DRAWN_POINT_COUNT, errors=MAX_DRAWN_ERROR_COUNT)]


def build_data_chart(data: Dataset, title: Text = "", is_y_axis_tight: bool = False) -> Chart:
    """Return a scatter plot of `data`. Unless `is_y_axis_tight`, the y axis includes 0 if that is near the data."""
    rows = get_drawn_row_indices(data)
    x, y = data.x[rows], data.y[rows]
    point_size = 5.0 if data.m <= 10 else 3.5 if data.m <= 100 else 2.2
    description = format_plural(
        data.m,
        "A scatter plot of one training example: {y} against {x}.",
        "A scatter plot of {n} training examples: {y} against {x}.",
        x=data.x_label,
        y=data.y_label,
    )
    axes = _build_data_axis(data.x_label, x, 0.06), _build_data_axis(data.y_label, y, 0.16)
    if is_y_axis_tight:
        axes = axes[0], Axis.enclose_values(axes[1].label, y, 0.3)
    return Chart(*axes, [Points(x, y, point_size, color="data")], description, title=title)


def build_best_line(bowl: QuadraticCost, visibility: Value = 1, has_label: bool = True) -> Line:
    label = format_message("best line" if bowl.var_x else "one of the best lines") if has_label else ""
    return Line(*bowl.optimum, label=label, color="best", dash="dot", visibility=visibility)


def build_hypothesis_line(track: Track, label: str = "") -> Line:
    """Return the track's line with its errors. The errors are labelled only if `label` is not empty."""
    return replace(
        track.build_line(label),
        error_style="segments",
        error_count=MAX_DRAWN_ERROR_COUNT,
        error_label=format_message("error") if label else "",
    )


def build_fit_chart(data: Dataset, bowl: QuadraticCost, track: Track, title: Text = "", label: str = "") -> Chart:
    """Return a scatter plot of `data` with the best line of `bowl` and the track's line."""
    chart = build_data_chart(data, title)
    chart.marks += [build_best_line(bowl, has_label=bool(label)), build_hypothesis_line(track, label)]
    return chart


def find_nearest_row(data: Dataset, chart: Chart, point: Sequence[float]) -> int:
    """Return the index of the drawn example that is nearest to `point`, relative to the axes of `chart`."""
    rows = get_drawn_row_indices(data)
    width, height = np.ptp(chart.x.bounds), np.ptp(chart.y.bounds)
    return int(rows[np.hypot((data.x[rows] - point[0]) / width, (data.y[rows] - point[1]) / height).argmin()])


def _build_data_axis(label: str, values: Array, pad: float) -> Axis:
    """Return an axis over `values`. It includes 0 if that is near, because the initial line is y = 0."""
    low, high = float(values.min()), float(values.max())
    is_near_zero = min(abs(low), abs(high)) <= 3 * (high - low) or low == high
    return Axis.enclose_values(
        format_message("{label}", label=label), [low, high, 0.0] if is_near_zero else [low, high], pad
    )


def build_time_chart(
    timeline: Timeline, paths: Sequence[Path], label: str, title: Text, log: bool = False, baseline: float = 0.0
) -> Chart:
    """Return a chart of non-negative quantities against the timeline.

    The y axis ends at a fixed multiple of the largest initial value, or of `baseline` if that is larger. A path that
    diverges therefore leaves the chart, and cannot flatten itself or the other paths. `math.inf` removes the limit.
    """
    steps = int(timeline.ticks[-1])
    x = Axis(timeline.unit, 0, 1.03 * max(steps, 1), "count" if steps > 2000 and timeline.unit == "step" else "linear")
    series = [np.nan_to_num(np.atleast_1d(evaluate_value(path.y)), nan=_OVERFLOW).clip(max=_OVERFLOW) for path in paths]
    initial_values = [float(values[(values > 0).argmax()]) for values in series]
    limit = (_LOG_HEADROOM if log else _LINEAR_HEADROOM) * max(baseline, *initial_values)
    top = min(max(float(values.max()) for values in series), limit)
    top = top if top > 1e-290 else 1.0
    if log:
        bottom = min(float(values[values > 0].min(initial=top)) for values in series)
        y = Axis(label, max(min(bottom, top / 100), top * 1e-30, 1e-300) / 3, top * 3, "log")
    else:
        y = Axis(label, -0.06 * top, 1.06 * top)
    description = format_message("A line chart of {quantity} against {unit}.", quantity=label, unit=timeline.unit)
    return Chart(x, y, list(paths), description, title=title)


def build_cost_chart(
    timeline: Timeline, bowl: QuadraticCost, tracks: Sequence[Track], log: bool, labels: Sequence[str] = ()
) -> Chart:
    """Return a chart of J against the timeline with its minimum marked or, if `log`, a chart of J − Jmin."""
    paths = [track.build_path(timeline.current_tick, track.excess if log else track.cost) for track in tracks]
    for path, label in zip(paths, labels, strict=False):
        path.label = label
    # A stochastic run that starts at the minimum has an excess of about Jmin, which must stay on the chart.
    baseline = max(bowl.min_cost, bowl.arrival_excess)
    axis_label = format_message("J − lowest J" if log else "cost J")
    chart = build_time_chart(timeline, paths, axis_label, format_message("J at each step"), log, baseline)
    level, name = bowl.arrival_excess if log else bowl.min_cost, format_message("converged" if log else "lowest J")
    chart.marks.insert(0, Curve(list(chart.x.bounds), [level, level], label=name, color="best", width=1.5, dash="dash"))
    return chart
