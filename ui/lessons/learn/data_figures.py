"""The course's synthetic houses, and charts of them with a line."""

import math
from typing import Literal

from core import Dataset, chapter
from core.chapter import Pair
from core.text.formatting import format_message
from ui.lessons.learn.content import HIGHLIGHT_COLOR, Figure, build_label, format_prose
from ui.scene.marks import Arrow, Curve, Dot, Line, Points
from ui.scene.scene import Axis, Chart
from ui.scene.text import Text, format_text

HOUSES = Dataset([0.5, 1, 1.5, 2, 2.5, 3.5, 4], [2.5, 2, 4, 6, 5, 7.5, 7])
THREE_HOUSES = Dataset([1, 2, 4], [2, 6, 7])
"""Three of `HOUSES`. With θ₀ = 0 the derivative is 7·(θ₁ − 2), so that updates can be made by hand."""
_SUPERSCRIPTS = "¹²³⁴⁵⁶⁷"


def list_points(data: Dataset) -> list[tuple[float, float]]:
    return list(zip(data.x.tolist(), data.y.tolist(), strict=True))


def build_house_figure(
    data: Dataset, title: Text = "", has_labels: bool = False, axis_labels: tuple[str, str] = ("size x", "price y")
) -> Figure:
    points = list_points(data)
    description = format_message(
        "A scatter plot of price against size, with these pairs of a size and a price: {points}.",
        points=", ".join(format_message("{point}", point=point) for point in points),
    )
    axes = Axis(format_message(axis_labels[0]), -0.3, 4.6), Axis(format_message(axis_labels[1]), -0.6, 10.4)
    figure = Figure(Chart(*axes, [Points(data.x, data.y, 6, color="data")], description, title=title))
    if has_labels:
        figure.chart.marks += [
            Dot(*point, 6, label=format_message("{point}", point=point), color="data") for point in points
        ]

    def build_ring(index: int, label: str) -> Dot:
        return Dot(*points[index], 11, label=label, color=HIGHLIGHT_COLOR, shape="ring")

    def build_arrow(index: int, axis: int, label: str) -> Arrow:
        x, y = points[index]
        return Arrow(x * axis, y * (1 - axis), x, y, label=label, color=HIGHLIGHT_COLOR, width=3.5)

    middle, indices = data.m // 2, range(data.m)
    figure.add_highlight("training_set m batch", Points(data.x, data.y, 11, color=HIGHLIGHT_COLOR, shape="ring"))
    figure.add_highlight("example", build_ring(middle, format_message("one training example")))
    figure.add_highlight("i", *(build_ring(i, format_message("i = {i}", i=i + 1)) for i in indices))
    for axis, name in enumerate("xy"):
        figure.add_highlight(name, build_arrow(middle, axis, name))
        figure.add_highlight(f"{name}_i", *(build_arrow(i, axis, f"{name}⁽{_SUPERSCRIPTS[i]}⁾") for i in indices))
    return figure


def build_line_figure(
    data: Dataset,
    theta: Pair,
    title: Text = "",
    errors: Literal["", "segments", "squares"] = "",
    has_labels: bool = False,
) -> Figure:
    """Return the houses with the hypothesis `theta`."""
    figure = build_house_figure(data, title, has_labels)
    line = Line(*theta, color="correct", width=3.5, error_count=data.m)
    figure.chart.marks.insert(1, line)
    if errors == "squares":
        line.error_style, figure.chart.has_equal_scale = "squares", True
        figure.chart.x.low, figure.chart.x.high, figure.chart.y.low, figure.chart.y.high = 0, 6, 1, 8
    elif errors:
        figure.chart.marks.insert(1, build_error_segments(data, theta, "error", 2.5))
        x, y = list_points(data)[data.m // 2]
        midpoint = (y + chapter.h(*theta, x)) / 2
        figure.chart.marks.append(build_label(x - 0.3, midpoint - 0.5, format_message("error"), "error"))

    intercept = Dot(0, theta[0], 12, label=format_message("θ₀"), color=HIGHLIGHT_COLOR, shape="ring")
    left, right = theta[0], chapter.h(*theta, 1)
    slope = (
        Arrow(0, left, 1, left, has_arrowhead=False, label="1", color=HIGHLIGHT_COLOR, dash="dash"),
        Arrow(1, left, 1, right, label=format_message("θ₁"), color=HIGHLIGHT_COLOR, width=3.5),
    )
    figure.add_highlight("hypothesis", Line(*theta, label=format_prose("h(x)"), color=HIGHLIGHT_COLOR, width=6))
    figure.add_highlight("theta0", intercept)
    figure.add_highlight("theta1 slope", *slope)
    figure.add_highlight("parameter", intercept, *slope)
    segments = build_error_segments(data, theta, HIGHLIGHT_COLOR, 6)
    figure.add_highlight("error sum partial derivative gradient", segments)
    squares = Line(*theta, error_style="squares", error_count=data.m, color="correct")
    figure.add_highlight("squared_error cost", squares, segments)
    return figure


def build_error_segments(data: Dataset, theta: Pair, color: str, width: float) -> Curve:
    points = list_points(data)
    return Curve(
        [value for x, _ in points for value in (x, x, math.nan)],
        [value for x, y in points for value in (y, chapter.h(*theta, x), math.nan)],
        color=color,
        width=width,
    )


def format_hypothesis(theta: Pair) -> Text:
    return format_text("h(x) = {intercept} + {slope}x", intercept=theta[0], slope=theta[1])
