"""The contour plot of any cost: filled contours, with its minima, its poles and the regions where it is undefined."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.formula import Formula
from core.quadratic_cost import Array
from core.text.formatting import format_message
from core.text.rounding import round_within
from ui.lessons.beyond.objectives import Objective
from ui.lessons.beyond.window import Window
from ui.scene.marks import Curve, Dot, Mark, Points
from ui.scene.polylines import select_vertices
from ui.scene.scene import Axis, Chart

_GRID_SIZE = 97
_LEVEL_QUANTILES = 0.9 / 1.6 ** np.arange(11)
"""The fraction of the plot's area that lies below each level."""
_MAX_VERTEX_COUNT, _MAX_POLE_COUNT = 4000, 300
_GRID_MARGIN_FACTOR = 1.04  # The grid extends beyond the axes, so that the fill's outer edge is clipped.


def build_objective_plot(objective: Objective, window: Window) -> Chart:
    cost, names = objective.cost, objective.parameter_names
    x, y = (Axis.enclose_values(name, bounds, 0) for name, bounds in zip(names, window.build_axes(2), strict=True))
    extended = Window(window.centre, window.half_width * _GRID_MARGIN_FACTOR)
    grid_axes, grid = extended.build_axes(_GRID_SIZE), extended.build_grid(_GRID_SIZE)
    costs = cost.cost(grid)
    is_pole = cost.poles(*grid_axes) if isinstance(cost, Formula) else np.zeros(costs.shape, dtype=bool)
    is_undefined = ~np.isfinite(costs) & ~is_pole
    is_masked = is_undefined | is_pole

    contours = build_filled_contours(x, y, grid_axes, np.ma.array(costs, mask=is_masked), costs[~is_masked])
    marks: list[Mark] = [curve for _, curve in contours]
    marks += _build_level_labels(contours[1:6:2], window, objective)
    if is_undefined.any():
        (outline,) = _trace_sublevel_sets(x, y, grid_axes, ~is_undefined * 1.0, [0.5])
        marks.append(Curve(outline[:, 0], outline[:, 1], color="muted", width=0, fill=0.22))
        if len(points := grid[is_undefined & (window.compute_distance(grid) < 0.9)]):
            label_x, label_y = points[np.hypot(*(points - np.median(points, axis=0)).T).argmin()]
            marks.append(Dot(label_x, label_y, 0, label=format_message("J has no finite value here"), color="muted"))
    marks += _build_pole_marks(x, y, grid, is_pole)
    for minimum in objective.minima:
        label = format_message("local minimum" if objective.has_cost_below(minimum) else "minimum")
        marks.append(Dot(*minimum.theta, 7, label=label, color="best", shape="star"))
    if objective.saddle_point:
        marks.append(Dot(*objective.saddle_point, 5, label=format_message("saddle"), color="muted", shape="diamond"))
    description = format_message(
        "A contour plot of the cost function J against {first} and {second}.", first=names[0], second=names[1]
    )
    return Chart(x, y, marks, description, title=format_message(objective.title))


def build_filled_contours(
    x: Axis, y: Axis, grid_axes: Sequence[Array], values: Any, sample: Array, level_stride: int = 1
) -> list[tuple[float, Curve]]:
    """Return rounded quantiles of `sample` in decreasing order, each with the region where `values` are below it."""
    sample = sample.clip(-1e300, 1e300)
    if not len(sample) or sample.min() == sample.max():
        return []
    quantiles = np.quantile(sample, _LEVEL_QUANTILES[::level_stride])
    margins = -np.diff(quantiles, append=sample.min()) / 4
    levels = sorted(set(map(round_within, quantiles, margins, strict=True)), reverse=True)
    contours = list(zip(levels, _trace_sublevel_sets(x, y, grid_axes, values.clip(-1e300, 1e300), levels), strict=True))
    # An oscillating cost has very long outlines, so it gets fewer levels.
    while len(contours) > 1 and sum(len(outline) for _, outline in contours) > _MAX_VERTEX_COUNT:
        contours = contours[1::2]
    opacity = min(0.8 / len(contours), 0.2)
    return [(level, Curve(line[:, 0], line[:, 1], opacity, color="valley", width=0.7)) for level, line in contours]


def _trace_sublevel_sets(
    x: Axis, y: Axis, grid_axes: Sequence[Array], values: Any, levels: Sequence[float]
) -> list[Array]:
    """Return, for each level, the vertices of the polygons below it, with a row of NaN between polygons."""
    grid_x, grid_y = grid_axes
    generator: Any = contour_generator(grid_x, grid_y, values.T, fill_type="ChunkCombinedOffset")
    outlines = []
    for level in levels:
        (vertices,), (offsets,) = generator.filled(-np.inf, level)
        if vertices is None:
            outlines.append(np.empty((0, 2)))
            continue
        is_kept = select_vertices((vertices - (grid_x[0], grid_y[0])) / (np.ptp(grid_x), np.ptp(grid_y)) * _GRID_SIZE)
        is_kept[offsets[:-1]] = is_kept[offsets[1:] - 1] = True
        joined = np.insert(vertices[is_kept], np.cumsum(is_kept)[offsets[1:-1] - 1], np.nan, axis=0)
        outlines.append(np.column_stack([_round_to_pixels(x, joined[:, 0]), _round_to_pixels(y, joined[:, 1])]))
    return outlines


def _round_to_pixels(axis: Axis, values: Array) -> Array:
    return values.round(min(3 - int(np.log10(np.ptp(axis.bounds)) // 1), 300))


def _build_pole_marks(x: Axis, y: Axis, grid: Array, is_pole: NDArray[np.bool_]) -> list[Mark]:
    """An isolated pole gets a large marker, and a curve of poles gets small ones."""
    is_isolated = sliding_window_view(np.pad(is_pole, 3), (7, 7)).sum(axis=(2, 3)) <= 3
    marks: list[Mark] = []
    label = format_message("pole")
    for points, radius in (grid[is_pole & is_isolated], 5), (grid[is_pole & ~is_isolated], 2):
        if len(points):
            pole_x, pole_y = map(_round_to_pixels, (x, y), points[:: 1 + len(points) // _MAX_POLE_COUNT].T, strict=True)
            marks.append(Points(pole_x, pole_y, radius, label=label, color="alarm"))
    return marks


def _build_level_labels(contours: Sequence[tuple[float, Curve]], window: Window, objective: Objective) -> list[Mark]:
    """Put each label on its contour, as far as possible from the start, the minima and the other labels."""
    cost, occupied = objective.cost, [objective.default_start, *(minimum.theta for minimum in objective.minima)]
    labels: list[Mark] = []
    for level, curve in contours:
        points = np.array([curve.x, curve.y]).T
        points = points[window.compute_distance(points) < 0.88]
        # An outline also follows the edge of a masked region, where J differs from `level`.
        with np.errstate(all="ignore"):
            distances_to_level = np.abs(cost.cost(points) - level) / np.hypot(*cost.gradient(points).T)
        points = points[distances_to_level < 2 * window.tolerance]
        if len(points):
            x, y = points[np.linalg.norm(points[:, None] - np.array(occupied), axis=-1).min(axis=1).argmax()]
            occupied.append((x, y))
            labels.append(Dot(x, y, 1.5, label=format_message("J = {level:exact}", level=level), color="muted"))
    return labels
