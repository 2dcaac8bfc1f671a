"""Charts of J: its contour plot, and its parabola in one parameter."""

import math
from collections.abc import Sequence

import numpy as np

from core.quadratic_cost import QuadraticCost, Theta
from core.stability import get_max_eigenvalue
from core.text.formatting import format_message, format_number
from ui.scene.expression import HOVER_POSITION
from ui.scene.marks import Contours, Curve, Dot, Line, Mark
from ui.scene.scene import Axis, Chart
from ui.scene.text import Text, format_text
from ui.scene.tracks import Track

_CONTOUR_COUNT, _CONTOUR_RADIUS_RATIO = 12, 1.42


def build_contour_axes(bowl: QuadraticCost, start: Theta) -> tuple[Axis, Axis]:
    """Return axes that contain the minimum and the path to it from (0, 0). They grow only if `start` is outside."""
    optimum = np.array(bowl.optimum)
    # The eigenvector of λmax, from the row of H − λI that has less cancellation.
    max_eigenvalue, mean_square_x = get_max_eigenvalue(bowl), bowl.mean_square_x
    eigenvector = np.array(
        [bowl.mean_x, max_eigenvalue - 1] if mean_square_x > 1 else [max_eigenvalue - mean_square_x, bowl.mean_x]
    )
    eigenvector /= math.hypot(*eigenvector) or 1.0

    def enclose_starts(*starts: Theta) -> tuple[Axis, Axis]:
        corners = [optimum]
        for point in np.array(starts):
            corners += [point - fraction * ((point - optimum) @ eigenvector) * eigenvector for fraction in (0, 1, 1.5)]
        rms_distance = max(bowl.scale_y, *np.sqrt(2 * bowl.excess(starts)))
        margin = (
            0.2
            * rms_distance
            * (
                np.array([math.sqrt(mean_square_x), 1]) / bowl.std_x
                if bowl.var_x
                else 1 / np.sqrt([1, mean_square_x or 1])
            )
        )
        theta0, theta1 = np.array([*corners, optimum - margin, optimum + margin]).T
        x = Axis.enclose_values(format_message("θ₀, the intercept"), theta0, 0.12)
        return x, Axis.enclose_values(format_message("θ₁, the slope"), theta1, 0.12)

    default_axes = enclose_starts((0.0, 0.0))
    contains_start = all(
        axis.bounds[0] <= value <= axis.bounds[1] for axis, value in zip(default_axes, start, strict=True)
    )
    return default_axes if contains_start else enclose_starts((0.0, 0.0), start)


def build_contour_plot(
    bowl: QuadraticCost,
    tracks: Sequence[Track] = (),
    title: Text = "",
    has_equal_scale: bool = False,
    start: Theta = (0.0, 0.0),
) -> Chart:
    """Return the contours of J with its minimum and each track's path. The axes contain `start`."""
    x, y = build_contour_axes(bowl, start)
    marks: list[Mark] = [_build_contours(bowl, x, y)]
    if bowl.var_x:
        marks.append(Dot(*bowl.optimum, 7, label=format_message("minimum"), color="best", shape="star"))
        description = format_message(
            "A contour plot of the cost function J, which is lowest at {best}.", best=bowl.optimum
        )
    else:
        label = format_message("all these lines tie")
        marks.append(Curve(*compute_minima_line(bowl, y, 20).T, label=label, color="best"))
        description = format_message(
            "A contour plot of the cost function J. Its contours are parallel lines, and many points tie for lowest."
        )
    marks += [track.build_path(*track.theta) for track in tracks]
    for path in marks[2:]:
        path.width = max(path.width, 3.2)
    return Chart(x, y, marks, description, has_equal_scale, bowl.optimum, title=title)


def compute_minima_line(bowl: QuadraticCost, theta1_axis: Axis, extension: float) -> np.ndarray:
    """For constant x, return two points on the line of minima, `extension` axis lengths beyond `theta1_axis`."""
    low, high = theta1_axis.bounds
    theta1 = np.array([low, high]) + extension * (high - low) * np.array([-1, 1])
    return np.column_stack([bowl.mean_y - theta1 * bowl.mean_x, theta1])


def _build_contours(bowl: QuadraticCost, x: Axis, y: Axis) -> Contours:
    """Return contours at round values of J. A radius is the RMS distance between a line and the best line."""
    corners = [(theta0, theta1) for theta0 in x.bounds for theta1 in y.bounds]
    max_excess = min(max(1.5 * float(bowl.excess(corners).max()), 1e-290), 1e300)
    radii, labels = [], []
    for index, excess in enumerate(max_excess / _CONTOUR_RADIUS_RATIO ** (2 * np.arange(_CONTOUR_COUNT))):
        digits = 2 + int(math.log10(1 + bowl.min_cost / excess))
        is_readable = digits < 8
        level = float(f"{bowl.min_cost + excess:.{digits}g}") if is_readable else math.nan
        radii.append(math.sqrt(2 * (level - bowl.min_cost if is_readable else excess)))
        has_label = is_readable and index in (1, 3, 5)
        labels.append(format_message("J = {level}", level=format_number(level, digits)) if has_label else "")
    # With constant x, the ellipses are long enough to look like parallel lines.
    length = 1 / bowl.std_x if bowl.var_x else 100 * float(np.ptp(y.bounds) + abs(y.bounds[0])) / radii[-1]
    return Contours(bowl.optimum, (1.0, 0.0), (-bowl.mean_x * length, length), radii, labels)


def link_hover(bowl: QuadraticCost, source: Chart, fit_chart: Chart) -> None:
    """Make a hover on the contour plot `source` show that point's J, and draw its line on `fit_chart`."""
    hovered = Track.from_theta(bowl, HOVER_POSITION, "", {})
    source.hover_text = format_text("J = {cost:4}", cost=hovered.cost)
    fit_chart.marks.append(Line(*HOVER_POSITION, label=format_message("this point's line"), width=2, dash="long"))


def build_parabola_chart(bowl: QuadraticCost, start: float, tracks: Sequence[Track] = (), title: Text = "") -> Chart:
    """Return J against θ₁ for a `bowl` with θ₀ fixed at 0, with each track's path. The x axis contains `start`."""
    default_distance = max(abs(bowl.best_slope), bowl.scale_y / (bowl.std_x or 1.0))
    half_width = 1.8 * (
        default_distance if abs(start - bowl.best_slope) <= 1.8 * default_distance else abs(start - bowl.best_slope)
    )
    theta1 = bowl.best_slope + half_width * np.linspace(-1, 1, 61)
    cost = bowl.cost(np.column_stack([0 * theta1, theta1])).clip(max=1e300)
    x = Axis.enclose_values(format_message("θ₁, the slope"), theta1, 0)
    y = Axis.enclose_values(format_message("cost J"), [0, cost.max()], 0.12)
    marks: list[Mark] = [
        Curve(x.round_for_drawing(theta1), y.round_for_drawing(cost), color="ring", width=2.5),
        Dot(bowl.best_slope, bowl.min_cost, 7, label=format_message("minimum"), color="best", shape="star"),
        *(track.build_path(track.theta1, track.cost) for track in tracks),
    ]
    template = "The cost function J against θ₁, lowest at θ₁ = {slope}, where J = {min_cost}."
    description = format_message(template, slope=bowl.best_slope, min_cost=bowl.min_cost)
    return Chart(x, y, marks, description, title=title)
