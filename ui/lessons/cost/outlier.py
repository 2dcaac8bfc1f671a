"""Why square the errors? An outlier moves the least-squares line far more than the least-absolute-deviations line."""

import math
from dataclasses import dataclass

import numpy as np

from core import Dataset, chapter
from core.dataset import MAX_MAGNITUDE
from core.quadratic_cost import Array, Theta
from core.stochastic import sample_dataset
from core.text.formatting import format_message, round_down
from core.why import fit_least_absolute_lines, least_absolute_line
from ui.framework.lesson import View
from ui.lessons.cost.settings import CostContext
from ui.scene import charts
from ui.scene.expression import (
    POINTER_POSITION,
    Expression,
    Value,
    clamp_value,
    create_constant,
    round_significant,
    select_where,
    take_element,
)
from ui.scene.marks import Curve, Dot, Line, MarkStyle
from ui.scene.scene import Axis, Card, Chart, Layout, Scene
from ui.scene.text import format_text
from ui.scene.widgets import Heading, Paragraph, Widget

_MAX_ROW_COUNT, _POSITION_COUNT = 250, 150
_LEAST_SQUARES_STYLE: MarkStyle = {"color": "correct", "width": 3.5}
_LEAST_ABSOLUTE_STYLE: MarkStyle = {"color": "s3", "dash": "dash", "shape": "diamond", "width": 3.5}


@dataclass(frozen=True)
class OutlierGrid:
    """The outlier's possible positions: one x, and evenly spaced values of y."""

    x: float
    y_values: Array
    spacing: float

    @classmethod
    def from_data(cls, data: Dataset) -> OutlierGrid:
        low, high = float(data.y.min()), float(data.y.max())
        span = max(high - low, 1e-9 * abs(high)) if high > low else data.bowl.scale_y
        spacing = round_down(3 * span / _POSITION_COUNT)
        indices = np.arange(math.floor((low - span) / spacing), math.ceil((high + span) / spacing) + 1)
        return cls(float(data.x.min() + 0.9 * np.ptp(data.x)), spacing * indices.astype(float), spacing)

    def get_nearest_index(self, outlier_y: Value) -> Expression:
        """Return the index of the element of `y_values` that is nearest to `outlier_y`."""
        index = Expression("floor", (outlier_y - self.y_values[0]) / self.spacing + 0.5)
        return clamp_value(index, 0, len(self.y_values) - 1)

    def snap_to_grid(self, outlier_y: Value) -> Expression:
        """Return the nearest of `y_values`, rounded for the URL."""
        nearest = (round(self.y_values[0] / self.spacing) + self.get_nearest_index(outlier_y)) * self.spacing
        return clamp_value(round_significant(nearest, 15), -MAX_MAGNITUDE, MAX_MAGNITUDE)


def build_outlier_scene(context: CostContext) -> Scene:
    data = sample_dataset(context.data, _MAX_ROW_COUNT)
    grid = OutlierGrid.from_data(data)
    key = (build_outlier_scene, data.x.tobytes(), data.y.tobytes())
    (baseline_absolute_line, *end_lines), absolute_lines = context.session.get_or_compute(
        key, lambda: _fit_lines(data, grid)
    )
    index = grid.get_nearest_index(context.get_variable("outlier"))
    outlier_y = take_element(create_constant(grid.y_values), index)
    # The least-squares line is linear in each y, so interpolation between the grid's ends is exact.
    fraction = index / (len(grid.y_values) - 1)
    squares_line = [low + fraction * (high - low) for low, high in zip(*end_lines, strict=True)]
    absolute_line = [take_element(create_constant(column), index) for column in absolute_lines.T]

    fit_chart = charts.build_data_chart(data, format_message("Two ways to choose a line"))
    fit_chart.y = Axis.enclose_values(fit_chart.y.label, grid.y_values, 0.03)
    fit_chart.click_action, fit_chart.hint = "outlier", format_message("Drag the outlier up or down")
    handle = Dot(grid.x, outlier_y, 10, label=format_message("outlier"), color="error", shape="ring")
    handle.action, handle.drag_axes = "outlier", "y"
    handle.accessible_name = format_message("The outlier")
    fit_chart.marks += [
        Curve([grid.x] * 2, grid.y_values[[0, -1]], color="muted", width=1, dash="dot"),
        Line(squares_line[0], squares_line[1], label=format_message("least squares"), **_LEAST_SQUARES_STYLE),
        Line(absolute_line[0], absolute_line[1], label=format_message("least absolute"), **_LEAST_ABSOLUTE_STYLE),
        Dot(grid.x, outlier_y, 4, color="error"),
        handle,
    ]

    def compute_shift(theta: chapter.Pair, baseline: Theta) -> Value:
        """Return the change in the prediction at the outlier's x, or 0 if it is only rounding error."""
        shift = chapter.h(theta[0] - baseline[0], theta[1] - baseline[1], grid.x)
        return select_where(abs(shift) < 1e-6 * grid.spacing, 0.0, shift)

    shifts = (
        compute_shift((squares_line[0], squares_line[1]), data.optimum),
        compute_shift((absolute_line[0], absolute_line[1]), baseline_absolute_line),
    )
    shift_curves = [
        (grid.y_values[[0, -1]], (np.array(end_lines) - data.optimum) @ (1, grid.x)),
        (grid.y_values, (absolute_lines - baseline_absolute_line) @ (1, grid.x)),
    ]
    template = (
        "At its own x, the outlier moves the least-squares line by {squares:3}, and the least-absolute line by "
        "{absolute:3}."
    )
    report = format_text(template, squares=abs(shifts[0]), absolute=abs(shifts[1]))
    notes = [format_message("The outlier is one extra example, in this picture only. The data is not changed.")]
    if data.m < context.data.m:
        template = "Both lines use one fixed random sample: {sample_size} of the {m} examples."
        notes.append(format_message(template, sample_size=data.m, m=context.data.m))
    return Scene(
        [fit_chart, _build_shift_chart(grid, shift_curves, outlier_y, shifts), Card([Paragraph(report, "plain")])],
        Layout("aaabb ccccc", phone="a c"),
        notes=notes,
        article=_build_article(),
        gestures={"outlier": {"outlier": grid.snap_to_grid(POINTER_POSITION[1])}},
    )


def _fit_lines(data: Dataset, grid: OutlierGrid) -> tuple[list[Theta], Array]:
    """Return three lines, and the least-absolute line for each of `grid.y_values`.

    The three are the least-absolute line without the outlier, and the least-squares lines with it at each end of the
    grid. The fits use y in grid units, because the grid can exceed `MAX_MAGNITUDE`.
    """
    low, unit = grid.y_values[0], grid.spacing
    normalized, indices = Dataset(data.x, (data.y - low) / unit), np.arange(len(grid.y_values), dtype=float)
    end_lines = [
        Dataset(np.append(normalized.x, grid.x), np.append(normalized.y, end)).optimum for end in indices[[0, -1]]
    ]
    absolute_lines = fit_least_absolute_lines(normalized, grid.x, indices)
    lines = np.vstack([least_absolute_line(normalized), *end_lines, absolute_lines]) * unit + (low, 0)
    return [(theta0, theta1) for theta0, theta1 in lines[:3].tolist()], lines[3:]


def _build_shift_chart(
    grid: OutlierGrid, shift_curves: list[tuple[Array, Array]], outlier_y: Expression, shifts: tuple[Value, Value]
) -> Chart:
    x = Axis.enclose_values(format_message("the outlier's y"), grid.y_values, 0.03)
    all_shifts = np.concatenate([curve_shifts for _, curve_shifts in shift_curves])
    y = Axis.enclose_values(format_message("move of the line"), all_shifts)
    description = format_message("How far each line moves at the outlier's x, against the outlier's y.")
    chart = Chart(x, y, [], description, title=format_message("How far each line follows"))
    names = format_message("least squares"), format_message("least absolute")
    styles = _LEAST_SQUARES_STYLE, _LEAST_ABSOLUTE_STYLE
    for (y_values, curve_shifts), shift, name, style in zip(shift_curves, shifts, names, styles, strict=True):
        chart.marks += [
            Curve(x.round_for_drawing(y_values), y.round_for_drawing(curve_shifts), **style),
            Dot(outlier_y, shift, 7, label=name, **style),
        ]
    return chart


def _suggest_outlier(data: Dataset) -> dict[str, float]:
    """Return a position near the end of the grid that is further from the best line."""
    data = sample_dataset(data, _MAX_ROW_COUNT)
    grid = OutlierGrid.from_data(data)
    expected, inset = chapter.h(*data.optimum, grid.x), len(grid.y_values) // 8
    outlier_y = max(grid.y_values[[inset, -inset]], key=lambda outlier_y: abs(outlier_y - expected))
    return {"outlier": float(np.clip(float(f"{outlier_y:.15g}"), -MAX_MAGNITUDE, MAX_MAGNITUDE))}


def _build_article() -> list[Widget]:
    influence = (
        "With squares, an example pulls on the line in proportion to its error, so a far example pulls hard. With "
        "absolute errors, only its side of the line counts. Several least-absolute lines can tie; one is drawn."
    )
    reasons = (
        "Squares make J smooth: its gradient shrinks to zero at the minimum, so a fixed α can converge. They give "
        "the best line a formula. And if the noise is normal, with one spread for all examples, that line is the most "
        "likely one. Absolute errors are the better choice when a few examples may be far wrong."
    )
    return [
        Heading(format_message("Why use squares, then?")),
        Paragraph(format_message(influence)),
        Paragraph(format_message(reasons)),
    ]


VIEW = View(
    "Why square the errors?",
    build_outlier_scene,
    _suggest_outlier,
    idea="We could add up the sizes of the errors instead. An outlier, a far point, shows the difference.",
    formula="least squares: Σ (h(x) − y)²      least absolute: Σ |h(x) − y|",
    link_keys=("outlier",),
    listing="why",
)
