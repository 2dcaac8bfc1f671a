"""Charts of the three houses' cost: against θ₁ alone, and on the plane of both parameters."""

from copy import replace
from dataclasses import dataclass

from core.chapter import Pair
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message
from ui.lessons.learn.content import HIGHLIGHT_COLOR, Figure
from ui.lessons.learn.data_figures import THREE_HOUSES
from ui.scene.cost_charts import build_contour_plot, build_parabola_chart
from ui.scene.expression import Value
from ui.scene.marks import Arrow, Contours, Curve, Dot, Line
from ui.scene.scene import Axis, Chart
from ui.scene.text import Text
from ui.scene.tracks import compute_offset

BOWL = THREE_HOUSES.bowl
PARABOLA = BOWL.fix_intercept()
THETA0_BOUNDS, THETA1_BOUNDS = (-4.0, 7.0), (-0.7, 3.7)
_STAR_SIZE = 12
"""Large enough to show around a path's last dot."""


def compute_cost(bowl: QuadraticCost, theta: Pair) -> Value:
    cost: Value = bowl.min_cost + bowl.compute_excess(*theta)
    return cost


@dataclass(frozen=True)
class CurvePoint:
    """A point on the curve of J against θ₁."""

    theta1: Value

    @property
    def cost(self) -> Value:
        return compute_cost(PARABOLA, (0.0, self.theta1))

    @property
    def derivative(self) -> Value:
        derivative: Value = PARABOLA.compute_gradient_at_offset(*compute_offset(PARABOLA, (0.0, self.theta1)))[1]
        return derivative

    def build_dot(self, label: str = "") -> Dot:
        return Dot(self.theta1, self.cost, 7, label=label, color="correct")

    def build_tangent(self, label: str = "", color: str = "s1", width: float = 2.5) -> Line:
        return Line(self.cost - self.derivative * self.theta1, self.derivative, label=label, color=color, width=width)


def build_curve_figure(
    point: CurvePoint, description: str, title: Text = "", visibility: tuple[Value, Value] = (1, 1)
) -> Figure:
    """Return J against θ₁, with highlights at `point`. `visibility` is that of the curve and of its minimum."""
    curve = replace(build_parabola_chart(PARABOLA, PARABOLA.best_slope).marks[0], width=3, visibility=visibility[0])
    minimum = build_minimum_star(PARABOLA.best_slope, PARABOLA.min_cost, visibility=visibility[1])
    axes = Axis(format_message("θ₁"), -0.3, 4.3), Axis(format_message("cost J"), -1.5, 17)
    description = format_message("The cost J against θ₁ is a U-shaped curve. {description}", description=description)
    figure = Figure(Chart(*axes, [curve, minimum], description, title=title))
    _add_coordinate_highlight(figure, "theta1 parameter", "θ₁", point.theta1, point.cost, 0)
    _add_coordinate_highlight(figure, "cost", "J", point.theta1, point.cost, 1)
    figure.add_highlight("minimum convergence", build_ring(PARABOLA.best_slope, PARABOLA.min_cost))
    figure.add_highlight("tangent slope derivative", point.build_tangent("", HIGHLIGHT_COLOR, 6))
    return figure


def add_step_highlight(figure: Figure, start: tuple[Value, Value], end: tuple[Value, Value]) -> None:
    arrow = Arrow(*start, *end, label=format_message("one step"), color=HIGHLIGHT_COLOR, width=4)
    figure.add_highlight("alpha update assignment descent overshoot divergence", arrow)


def build_plane_figure(theta: Pair, description: str, title: Text = "", has_contours: bool = True) -> Figure:
    """Return the plane of θ₀ and θ₁, with highlights at `theta`."""
    axes = Axis(format_message("intercept θ₀"), *THETA0_BOUNDS), Axis(format_message("slope θ₁"), *THETA1_BOUNDS)
    figure = Figure(Chart(*axes, [], description, title=title))
    if has_contours:
        figure.chart.marks.append(build_contours(BOWL, (1, 3, 8, 20, 50)))
        figure.add_highlight("contour cost", build_contour_curve(3, HIGHLIGHT_COLOR, 5))
    else:
        figure.add_highlight("cost", build_ring(*theta))
    _add_coordinate_highlight(figure, "theta0", "θ₀", *theta, 0)
    _add_coordinate_highlight(figure, "theta1", "θ₁", *theta, 1)
    figure.add_highlight("parameter", *figure.highlights["theta0"], *figure.highlights["theta1"])
    figure.add_highlight("minimum", build_ring(*BOWL.optimum))
    return figure


def build_contours(bowl: QuadraticCost, levels: tuple[float, ...]) -> Contours:
    """Return the contours of `bowl` at `levels` of J, which increase."""
    contours = next(mark for mark in build_contour_plot(bowl).marks if isinstance(mark, Contours))
    contours.radii = [round(compute_radius(bowl, level), 4) for level in reversed(levels)]
    contours.labels = [format_message("J = {level}", level=level) for level in reversed(levels)]
    return contours


def compute_radius(bowl: QuadraticCost, level: float) -> float:
    """Return the RMS distance between the best line and the lines whose cost is `level`."""
    return float((2 * (level - bowl.min_cost)) ** 0.5)


def build_contour_curve(level: float, color: str, width: float) -> Curve:
    return Curve(*BOWL.compute_contour(compute_radius(BOWL, level), 61).round(2).T, color=color, width=width)


def build_minimum_star(x: float, y: float, label: str = "minimum", visibility: Value = 1) -> Dot:
    return Dot(x, y, _STAR_SIZE, label=format_message(label), color="best", shape="star", visibility=visibility)


def build_ring(x: Value, y: Value) -> Dot:
    return Dot(x, y, 15, color=HIGHLIGHT_COLOR, shape="ring")


def _add_coordinate_highlight(figure: Figure, entry_ids: str, label: str, x: Value, y: Value, axis: int) -> None:
    """Add an arrow from the point (x, y) to the x axis, if `axis` is 0, or else to the y axis."""
    tip = (figure.chart.x.low, y) if axis else (x, figure.chart.y.low)
    figure.add_highlight(entry_ids, Arrow(x, y, *tip, label=format_message(label), color=HIGHLIGHT_COLOR, width=3.5))
