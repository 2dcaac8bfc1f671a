"""The marks of a 2D chart as Plotly traces."""

import math
from collections.abc import Callable, Hashable
from functools import singledispatchmethod
from typing import cast

import numpy as np

from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.scene.marks import Arrow, Contours, Curve, Dot, Line, Mark, Path, Points
from ui.scene.scene import Chart

from .frame import Frame, escape_text
from .hover import NO_HOVER, Trace, build_hover, build_path_hover
from .labels import Label, build_label_trace
from .theme import DASHES, SYMBOLS, add_opacity
from .viewport import Viewport

_ANGLES = np.linspace(0, 2 * np.pi, 121)
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_INNER_CONTOUR_SCALES = 0.5 ** np.arange(1, 31)
"""Contours inside the scene's smallest one, so that a zoom by up to 10⁹ still shows some."""
_MAX_PATH_DISTANCE = 20
"""In chart sizes. A diverging path crosses the chart at each step, and would cover it."""
_MAX_LINE_DISTANCE = 1e6
"""In chart heights. An SVG renderer cannot draw a segment towards 1e300."""


class ChartConverter:
    """Converts one chart at one frame. A mark gives the same number of traces at every frame, as animation needs."""

    def __init__(self, chart: Chart, frame: Frame, viewport: Viewport) -> None:
        self._chart, self._frame, self._viewport, self._palette = chart, frame, viewport, frame.palette
        self._labels: list[Label] = []
        self._obstacles: list[Array] = [np.empty((0, 2))]
        self._examples = next((mark for mark in chart.marks if isinstance(mark, Points)), None)
        margin = _MAX_LINE_DISTANCE * (viewport.high[1] - viewport.low[1])
        self._y_limits = viewport.low[1] - margin, viewport.high[1] + margin

    def build_traces(self) -> list[Trace]:
        traces = []
        for mark in self._chart.marks:
            label_count, obstacle_count = len(self._labels), len(self._obstacles)
            mark_traces = self._convert_mark(mark)
            if not self._frame.evaluate_number(mark.visibility):
                del self._labels[label_count:], self._obstacles[obstacle_count:]
                mark_traces = [{"x": [], "y": []} for _ in mark_traces]
            traces += mark_traces
        obstacles = np.concatenate(self._obstacles)
        return [*traces, build_label_trace(self._labels, obstacles, self._viewport, self._palette)]

    @singledispatchmethod
    def _convert_mark(self, mark: Mark) -> list[Trace]:
        raise TypeError(f"mark has no Plotly converter, got {type(mark).__name__}.")

    @_convert_mark.register
    def _convert_points(self, mark: Points) -> list[Trace]:
        points = self._evaluate_points(mark)
        self._add_label(mark, points[:60], points[:150])
        trace = self._build_markers(mark, points, mark.size) | self._build_point_hover(mark)
        trace["marker"]["opacity"] = 0.55 if len(points) > 150 else 0.9
        line = next((line for line in self._chart.marks if isinstance(line, Line) and line.error_style), None)
        if line and self._frame.evaluate_number(line.visibility):
            fields = [(self._chart.x.label, "x"), (self._chart.y.label, "y")]
            trace |= build_hover("", [*fields, (format_message("error h(x) − y"), "customdata")])
            trace["customdata"] = self._predict_y(line, points[:, 0]) - points[:, 1]
        return [trace]

    @_convert_mark.register
    def _convert_curve(self, mark: Curve) -> list[Trace]:
        points = self._evaluate_points(mark)
        self._add_polyline_label(mark, points, is_obstacle=not mark.fill)
        trace = self._build_polyline(mark, points)
        if mark.fill:
            trace |= {"fill": "toself", "fillcolor": add_opacity(self._palette[mark.color], mark.fill)}
        return [trace | (self._build_point_hover(mark) if len(points) > 4 and not mark.fill else {})]

    @_convert_mark.register
    def _convert_contours(self, mark: Contours) -> list[Trace]:
        traces, labels = self._get_invariant(id(mark), lambda: self._build_contours(mark))
        self._labels += labels
        return traces

    def _build_contours(self, mark: Contours) -> tuple[list[Trace], list[Label]]:
        offsets = _UNIT_CIRCLE @ (mark.first_axis, mark.second_axis)
        line = {"color": add_opacity(self._palette["ring"], 0.7), "width": 0.8}
        style = {"mode": "lines", "line": line, **NO_HOVER}
        fill = {"fill": "toself", "fillcolor": add_opacity(self._palette["valley"], 0.8 / len(mark.radii))}
        traces, labels = [], []
        for radius, text in zip(mark.radii, mark.labels, strict=True):
            points = mark.centre + radius * offsets
            traces.append({**_split_points(points), **style, **fill, "name": "contour"})
            if text:
                anchors = self._viewport.sample_polyline(points, 600)
                distances = np.hypot(*(anchors * self._viewport.pixels_per_unit).T)
                order = np.argsort(-distances)
                labels.append(Label(text, "muted", anchors[order[len(order) // 5 :]], is_centred=True))
        inner_contours = mark.centre + min(mark.radii) * _INNER_CONTOUR_SCALES[:, None, None] * offsets
        # These lie on all the fills, where the colour of the other contours has too little contrast.
        style["line"] = line | {"color": add_opacity(self._palette["best"], 0.4)}
        return [*traces, {**_split_points(_join_polylines(inner_contours)), **style, "name": "inner contours"}], labels

    @_convert_mark.register
    def _convert_line(self, mark: Line) -> list[Trace]:
        intercept, slope = self._frame.evaluate_coordinates([mark.intercept, mark.slope])
        traces = [self._build_errors(mark)] if mark.error_style and self._examples else []
        low, high = self._viewport.low, self._viewport.high
        x = np.array([low[0], high[0]])
        y = self._predict_y(mark, x)
        clipped_y = y.clip(*self._y_limits)
        points = np.column_stack([np.where(clipped_y == y, x, (clipped_y - intercept) / slope), clipped_y])
        self._add_polyline_label(mark, points)
        if mark.error_style and not (y.min() <= high[1] and y.max() >= low[1]):
            anchor = x.mean(), low[1] if y[0] < low[1] else high[1]
            self._labels.append(Label(format_message("the line is off the chart"), mark.color, np.array([anchor])))
        return [*traces, self._build_polyline(mark, points)]

    @_convert_mark.register
    def _convert_path(self, mark: Path) -> list[Trace]:
        """The whole path is faint and has the tooltips. The part up to the current frame is drawn over it."""
        key = tuple(map(id, (self._chart.x, self._chart.y, mark.x, mark.y, mark.theta_and_cost)))
        points, whole_samples, hover = self._get_invariant(key, lambda: self._evaluate_path(mark))
        traversed, head = points[: self._frame.index + 1], points[self._frame.index, None]
        samples = self._viewport.sample_polyline(traversed[:12])
        # Several paths can share a start, so a label there would not say which path it names.
        anchors = np.concatenate([head, samples[::-1]]) if mark.is_label_at_head else np.roll(samples, -4, axis=0)
        self._add_label(mark, anchors, np.concatenate([samples, whole_samples]))

        whole = self._build_polyline(mark, points) | hover
        whole |= {"name": "path", "hoverinfo": "all", "opacity": 0.4}
        whole["line"]["width"] *= 0.6
        traces = [whole, self._build_polyline(mark, traversed)]
        if mark.has_step_markers:
            # Markers that overlap would hide the dash pattern.
            spacings = np.hypot(*np.diff(self._viewport.convert_to_pixels(traversed[:60]), axis=0).T)
            count = 1 + int(np.argmax(np.append(spacings, 0) < 6))
            traces.append(self._build_markers(mark, traversed[:count], min(3.5, mark.width + 0.8)))
            if mark.dash == "solid":  # These merge into the line until the reader zooms in.
                marker = {"color": self._palette[mark.color], "size": mark.width + 2}
                traces[1] |= {"mode": "lines+markers", "marker": marker}
            traces.append(self._build_markers(mark, head, 6.5) | {"name": "current step"})
        return traces

    def _evaluate_path(self, mark: Path) -> tuple[Array, Array, Trace]:
        """Return the points to draw, samples along them, and their tooltips."""
        points = np.column_stack([self._frame.evaluate_series(mark.x), self._frame.evaluate_series(mark.y)])
        distances = np.abs(self._viewport.convert_to_pixels(points)) / self._viewport.size
        is_far = ~(distances < _MAX_PATH_DISTANCE).all(axis=1)
        is_far &= ~(self._viewport.is_log & (points <= 0)).any(axis=1)
        # A far point beside a near one stays, because it gives the direction in which the path leaves or enters.
        padded = np.pad(is_far, 1, constant_values=True)
        points[padded[:-2] & is_far & padded[2:]] = np.nan
        coordinates = (self._chart.x.label, "x", mark.x), (self._chart.y.label, "y", mark.y)
        hover = build_path_hover(self._frame, mark.theta_and_cost or (), coordinates)
        return points, self._viewport.sample_polyline(points), hover

    @_convert_mark.register
    def _convert_arrow(self, mark: Arrow) -> list[Trace]:
        points = self._frame.evaluate_coordinates([mark.x0, mark.y0, mark.x, mark.y]).reshape(2, 2)
        self._add_polyline_label(mark, points, preferred_fraction=1)
        trace = self._build_polyline(mark, points)
        if mark.has_arrowhead:
            length = np.hypot(*np.diff(self._viewport.convert_to_pixels(points), axis=0)[0])
            sizes = [0, float(np.fmin(length, 14))]
            marker = {"symbol": "arrow", "angleref": "previous", "size": sizes, "opacity": 1, "line": {"width": 0}}
            trace |= {"mode": "lines+markers", "marker": marker | {"color": self._palette[mark.color]}}
        return [trace]

    @_convert_mark.register
    def _convert_dot(self, mark: Dot) -> list[Trace]:
        point = self._frame.evaluate_coordinates([mark.x, mark.y])[None]
        self._add_label(mark, point, point)
        return [self._build_markers(mark, point, mark.size) | self._build_point_hover(mark)] if mark.size else []

    def _get_invariant[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Call `compute` once for all the frames that have this viewport."""
        invariants, key = self._frame.invariants, (key, self._viewport.ranges.tobytes(), self._viewport.size.tobytes())
        if key not in invariants:
            invariants[key] = compute()
        return cast("T", invariants[key])

    def _build_errors(self, line: Line) -> Trace:
        assert self._examples
        x, y = self._evaluate_points(self._examples)[: line.error_count].T
        predicted = self._predict_y(line, x).clip(*self._y_limits)
        corners = [(x, y), (x, predicted)]
        color = self._palette["error"]
        style: Trace = {"mode": "lines", "line": {"color": add_opacity(color, 0.6), "width": 1.2}, "name": "errors"}
        if line.error_style == "squares":
            x_scale, y_scale = self._viewport.pixels_per_unit
            direction = np.where(x < (self._viewport.low[0] + self._viewport.high[0]) / 2, 1, -1)
            far_x = x + direction * np.abs(predicted - y) * y_scale / x_scale
            corners += [(far_x, predicted), (far_x, y), (x, y)]
            style |= {"fill": "toself", "fillcolor": add_opacity(color, max(0.03, 0.25 / math.sqrt(len(x))))}
        midpoints = np.column_stack([x, (y + predicted) / 2])
        self._labels.append(Label(line.error_label, "error", midpoints[np.argsort(-np.abs(predicted - y))[:3]]))
        return _split_points(_join_polylines(np.array(corners).transpose(2, 0, 1))) | style | NO_HOVER

    def _predict_y(self, line: Line, x: Array) -> Array:
        return self._frame.evaluate_number(line.intercept) + self._frame.evaluate_number(line.slope) * x

    def _evaluate_points(self, mark: Points | Curve) -> Array:
        return np.column_stack([self._frame.evaluate_coordinates(mark.x), self._frame.evaluate_coordinates(mark.y)])

    def _build_polyline(self, mark: Mark, points: Array) -> Trace:
        line = {"color": self._palette[mark.color], "width": mark.width, "dash": DASHES[mark.dash]}
        return {**_split_points(points), "mode": "lines", "line": line, "name": self._format_name(mark), **NO_HOVER}

    def _build_markers(self, mark: Mark, points: Array, radius: float) -> Trace:
        outline = {"color": self._palette["paper"], "width": 2 if mark.shape == "ring" else int(radius > 3.5)}
        size = 2 * radius * (0.9 if mark.shape == "square" else 1)
        marker = {"color": self._palette[mark.color], "symbol": SYMBOLS[mark.shape], "size": size, "line": outline}
        name = self._format_name(mark)
        return {**_split_points(points), "mode": "markers", "marker": marker, "name": name, **NO_HOVER}

    def _build_point_hover(self, mark: Mark) -> Trace:
        fields = [(self._chart.x.label, "x"), (self._chart.y.label, "y")]
        return {"hoverinfo": "all", **build_hover(self._format_name(mark), fields)}

    def _format_name(self, mark: Mark) -> str:
        return escape_text(self._frame.evaluate_text(mark.label))

    def _add_label(self, mark: Mark, anchors: Array, obstacles: Array) -> None:
        self._labels.append(Label(self._frame.evaluate_text(mark.label), mark.color, anchors))
        self._obstacles.append(obstacles)

    def _add_polyline_label(
        self, mark: Mark, points: Array, preferred_fraction: float = 0.7, is_obstacle: bool = True
    ) -> None:
        samples = self._viewport.sample_polyline(points)
        order = np.argsort(np.abs(np.linspace(0, 1, len(samples)) - preferred_fraction))
        self._add_label(mark, samples[order], samples if is_obstacle else samples[:0])


def _split_points(points: Array) -> Trace:
    return {"x": points[:, 0], "y": points[:, 1]}


def _join_polylines(polylines: Array) -> Array:
    """Join an array of shape (polylines, points, 2) into one polyline, with a NaN gap after each."""
    return np.pad(polylines, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
