"""Charts of the synthetic costs, with their minima and the boundaries of their basins of attraction."""

from functools import cache
from typing import Any

import contourpy
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.landscape import CURVE, HALF_WIDTH, SURFACE, Landscape
from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.scene.expression import IS_ANSWERED
from ui.scene.marks import Curve, Dot, Mark, MarkStyle
from ui.scene.polylines import select_vertices
from ui.scene.scene import Axis, Chart
from ui.scene.text import select_text

MINIMUM_LABELS = "ABC"
BASIN_STYLES: list[MarkStyle] = [
    {"color": "s3", "shape": "square"},
    {"color": "s4", "shape": "diamond"},
    {"color": "correct", "shape": "circle"},
]
NEUTRAL_STYLE: MarkStyle = {"color": "data", "shape": "circle"}
_CONTOUR_LEVELS = np.arange(4.2, 0.5, -0.3)
_LABEL_ANCHORS = {3.0: (4.0, -4.0), 2.7: (-4.0, -1.0), 1.5: (0.5, -4.0)}
"""For each labelled level, a point. The label goes on the contour's nearest vertex."""
_COST_AXIS_MAX = 3.7
_GRID_AXIS = np.linspace(-1.5 * HALF_WIDTH, 1.5 * HALF_WIDTH, 91)
"""It extends beyond the chart, so that every contour is closed."""


def build_landscape_chart(landscape: Landscape) -> Chart:
    theta0_axis, theta1_axis = (Axis(format_message(name), -HALF_WIDTH, HALF_WIDTH) for name in ("θ₀", "θ₁"))
    minimum_costs = landscape.cost(landscape.minima)
    if landscape.intercept_fixed:
        axes = theta1_axis, Axis(format_message("cost J"), 0, _COST_AXIS_MAX)
        marks, positions = list(_build_curve_marks()), np.column_stack([landscape.minima[:, 1], minimum_costs])
    else:
        axes = theta0_axis, theta1_axis
        marks, positions = [*_build_surface_marks(), *map(_build_level_label, _LABEL_ANCHORS)], landscape.minima
    global_label = MINIMUM_LABELS[minimum_costs.argmin()]
    for label, (x, y) in zip(MINIMUM_LABELS, positions, strict=True):
        full_label = format_message("{label}: global" if label == global_label else "{label}: local", label=label)
        marks.append(Dot(x, y, 7, label=select_text(IS_ANSWERED, label, full_label), color="best", shape="star"))
    template = "A contour plot of a made-up cost function with three valleys: A, B and C."
    if landscape.intercept_fixed:
        template = "A made-up cost function against θ₁, with three valleys: A, B and C."
    description, title = format_message(template), format_message("A made-up cost")
    return Chart(*axes, marks, description, has_equal_scale=not landscape.intercept_fixed, title=title)


@cache
def _build_curve_marks() -> tuple[Mark, ...]:
    axis = np.linspace(-HALF_WIDTH, HALF_WIDTH, 401).round(3)
    costs = CURVE.cost(CURVE.build_grid(axis)).round(3)
    local_maxima = axis[np.flatnonzero(np.diff(CURVE.compute_basins(axis)))]
    boundaries = (_build_basin_boundary([x, x], [0, _COST_AXIS_MAX]) for x in local_maxima)
    return (*boundaries, Curve(axis[::2], costs[::2], color="ring"))


@cache
def _build_surface_marks() -> tuple[Mark, ...]:
    """Return the filled contours, whose opacities add up towards a minimum, and the basin boundaries."""
    opacity = 0.8 / len(_CONTOUR_LEVELS)
    marks: list[Mark] = [
        Curve(*_trace_cost_contours()[level], fill=opacity, color="valley", width=0.6) for level in _CONTOUR_LEVELS
    ]
    axis = np.linspace(_GRID_AXIS[0], _GRID_AXIS[-1], 161)
    basins = SURFACE.compute_basins(axis)
    is_outlined = np.zeros(basins.shape, dtype=bool)
    # Each boundary separates two basins, so the last basin needs no outline.
    for basin_index in range(len(MINIMUM_LABELS) - 1):
        smoothed = sliding_window_view(np.pad(basins == basin_index, 2, "edge"), (5, 5)).mean(axis=(2, 3))
        remainder = np.ma.masked_where(is_outlined, smoothed)
        marks.append(_build_basin_boundary(*_trace_contour(axis[::2], remainder[::2, ::2], 0.5)))
        is_outlined |= smoothed > 0.4
    return tuple(marks)


def _build_level_label(level: float) -> Dot:
    (x, y), (anchor_x, anchor_y) = _trace_cost_contours()[level], _LABEL_ANCHORS[level]
    index = np.nanargmin(np.hypot(x - anchor_x, y - anchor_y))
    return Dot(x[index], y[index], 1.5, label=format_message("J = {level}", level=level), color="muted")


@cache
def _trace_cost_contours() -> dict[float, tuple[Array, Array]]:
    costs = SURFACE.cost(SURFACE.build_grid(_GRID_AXIS))
    return {level: _trace_contour(_GRID_AXIS, costs, level) for level in (*_CONTOUR_LEVELS, *_LABEL_ANCHORS)}


def _trace_contour(axis: Array, values: Array, level: float) -> tuple[Array, Array]:
    """Return the contour's polylines, with a NaN between one and the next."""
    lines: Any = contourpy.contour_generator(axis, axis, values.T).lines(level)
    parts = [part for line in lines for part in (line[select_vertices(line / (axis[1] - axis[0]))], [[np.nan] * 2])]
    x, y = np.concatenate(parts[:-1]).T.round(3)
    return x, y


def _build_basin_boundary(x: Any, y: Any) -> Curve:
    return Curve(x, y, color="muted", width=1.2, dash="dash", visibility=IS_ANSWERED)
