"""Gradient descent on both parameters: the contour plot, the partial derivatives and the order of an update."""

import math
from copy import replace

from core import descend
from core.chapter import Pair
from core.text.formatting import format_message
from ui.lessons.learn.content import (
    HIGHLIGHT_COLOR,
    Figure,
    ScreenContent,
    build_equation,
    build_paragraph,
    build_value_table,
)
from ui.lessons.learn.cost_figures import (
    BOWL,
    THETA0_BOUNDS,
    THETA1_BOUNDS,
    add_step_highlight,
    build_contour_curve,
    build_minimum_star,
    build_plane_figure,
    compute_cost,
    compute_radius,
)
from ui.lessons.learn.data_figures import THREE_HOUSES, build_line_figure
from ui.lessons.learn.gestures import DRAG, PLACE, DraggedValue, build_answer_marker, build_handle, is_near, is_number
from ui.lessons.learn.questions import ask_partial_derivative, ask_simultaneous_update, compute_errors
from ui.scene.course import IS_SOLVED, TYPED_ANSWER, MoveTask
from ui.scene.expression import Expression, Value, create_variable, select_where
from ui.scene.marks import Arrow, Curve, Dot, Line
from ui.scene.scene import Gestures, RunValues
from ui.scene.text import NumberSlot, Text, format_text, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack, compute_offset

DERIVATIVE_FORMULAS = "∂J/∂θ₀ = [1/m] Σ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾)", "∂J/∂θ₁ = [1/m] Σ ((h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾) × x⁽ⁱ⁾)"
UPDATE_FORMULAS = "temp0 := θ₀ − α × ∂J/∂θ₀\ntemp1 := θ₁ − α × ∂J/∂θ₁\nθ₀ := temp0  θ₁ := temp1"
_THETA = 3, 0
_CONTOUR_LEVEL, _SECTOR_COUNT, _REQUIRED_SECTOR_COUNT = 3, 8, 4
_SNAP_DISTANCE = 0.5
"""A point snaps to the contour if its RMS distance from the best line differs from the contour's by less than this."""


def build_two_parameters_screen() -> ScreenContent:
    text = (
        "Now θ₀ can change too. The lower chart is new: θ₀ goes across it, and θ₁ goes up it. So its one blue dot "
        "stands for the whole blue line."
    )
    intercept, slope = _create_point(0, 0.5)
    theta, target = (intercept.value, slope.value), 2
    cost = compute_cost(BOWL, theta)
    mean_error = theta[0] + theta[1] * BOWL.mean_x - BOWL.mean_y
    task = MoveTask(
        format_message("Drag the blue dot until the cost J is below {target}.", target=target),
        format_message("Moving the dot right lifts the line. Moving it up makes the line steeper."),
        Expression("less", cost, target),
        select_text(
            select_where(is_near(mean_error, 0, 1), 2 + (theta[1] > BOWL.best_slope), mean_error > 0),
            format_message("The line is too low. Move the dot right, or up."),
            format_message("The line is too high. Move the dot left, or down."),
            format_message("The line is not steep enough. Move the dot up and left."),
            format_message("The line is too steep. Move the dot down and right."),
        ),
        format_message("Each position of the dot is one line, with one cost."),
        {intercept.name: 1, slope.name: 1.5},
    )
    plane = _build_drag_figure(theta, "The plane of θ₀ and θ₁, with one point that you can move.", has_contours=False)
    figures = [build_line_figure(THREE_HOUSES, theta, errors="segments"), plane]
    runs = [RunValues("line", *theta, cost)]
    return ScreenContent([build_paragraph(text)], task, figures, _create_gestures(intercept, slope), runs=runs)


def build_contour_screen() -> ScreenContent:
    """The contour is divided into sectors, and each keeps the last point that the learner released in it."""
    text = (
        "Different lines can have the same cost. In the lower chart, their dots lie on a ring, called a contour. You "
        "will now uncover one."
    )
    intercept, slope = _create_point(1, 1.5)
    theta, _ = _snap_to_contour((intercept.variable, slope.variable))
    found = [
        (create_variable(f"found0_{k}", math.nan), create_variable(f"found1_{k}", math.nan))
        for k in range(_SECTOR_COUNT)
    ]
    gestures = _create_gestures(intercept, slope)
    for gesture in gestures.values():
        point, sector = _snap_to_contour((gesture[intercept.name], gesture[slope.name]))
        for k, variables in enumerate(found):
            gesture |= {each.name: select_where(is_near(sector, k), point[j], each) for j, each in enumerate(variables)}
    found_count = Expression("min", sum(is_number(theta0) for theta0, _ in found), _REQUIRED_SECTOR_COUNT)

    lines = build_line_figure(THREE_HOUSES, theta)
    lines.chart.marks += [Line(*point, color="s1", width=1.5) for point in found]
    plane = _build_drag_figure(theta, "The plane of θ₀ and θ₁. The points with the same cost form an oval.", False)
    contour = replace(build_contour_curve(_CONTOUR_LEVEL, "s1", 2), visibility=IS_SOLVED)
    plane.chart.marks[:0] = [contour, *(Dot(*point, 6, color="s1") for point in found)]
    plane.add_highlight("contour", build_contour_curve(_CONTOUR_LEVEL, HIGHLIGHT_COLOR, 5))

    points = BOWL.compute_contour(compute_radius(BOWL, _CONTOUR_LEVEL), 2 * _SECTOR_COUNT + 1)[1::2].tolist()
    solution = {
        variable.name: value for pair in zip(found, points, strict=True) for variable, value in zip(*pair, strict=True)
    }
    cost = compute_cost(BOWL, theta)
    slots = {"level": _CONTOUR_LEVEL, "required": _REQUIRED_SECTOR_COUNT, "count": found_count, "cost": cost}
    plane.chart.title = format_text("Found {count} of {required}. This line has J = {cost:3}", **slots)
    task = MoveTask(
        format_message(
            "Drag the blue dot outwards until J = {level}, and let go. Do this in {required} directions.", **slots
        ),
        format_message("Start in the middle each time. Move up, down, left or right until J is {level}.", **slots),
        Expression("less", _REQUIRED_SECTOR_COUNT - 0.5, found_count),
        select_text(
            is_near(cost, _CONTOUR_LEVEL),
            format_text("J is {cost:3} here, not {level}. J grows as you move away from the middle.", **slots),
            format_text("J is {level} here. Now try another direction.", **slots),
        ),
        format_message("This is the contour for J = {level}. All its points are lines with that cost.", **slots),
        solution | {intercept.name: points[0][0], slope.name: points[0][1]},
    )
    return ScreenContent(
        [build_paragraph(text)], task, [lines, plane], gestures, runs=[RunValues("line", *theta, cost)]
    )


def build_contour_plot_screen() -> ScreenContent:
    text = (
        "A contour plot shows several contours, each for one cost. If the cost were a height, the shape would be a "
        "bowl, and you would see it from above. A smaller ring and a stronger green mean a lower cost."
    )
    intercept, slope = _create_point(-2.5, 0.3)
    is_at_minimum = Expression("less", compute_cost(BOWL, (intercept.value, slope.value)), 0.7)
    theta = (
        select_where(is_at_minimum, BOWL.optimum[0], intercept.value),
        select_where(is_at_minimum, BOWL.optimum[1], slope.value),
    )
    cost = compute_cost(BOWL, theta)
    figure = _build_drag_figure(theta, "A contour plot of J. Its ovals get smaller towards one centre.")
    figure.add_highlight("contour_plot", *figure.highlights["contour"])
    figure.chart.marks.insert(1, build_minimum_star(*BOWL.optimum, visibility=IS_SOLVED))
    task = MoveTask(
        format_message("Drag the blue dot to the minimum."),
        format_message("Go to the centre of the smallest ring."),
        is_at_minimum,
        format_text("J is {cost:3} here. Move towards the smaller rings.", cost=cost),
        format_message("The best line has θ₀ = {a} and θ₁ = {b}.", a=BOWL.optimum[0], b=BOWL.optimum[1]),
        dict(zip((intercept.name, slope.name), BOWL.optimum, strict=True)),
    )
    runs = [RunValues("line", *theta, cost)]
    return ScreenContent([build_paragraph(text)], task, [figure], _create_gestures(intercept, slope), runs=runs)


def build_intercept_derivative_screen() -> ScreenContent:
    text = (
        "Two parameters need two derivatives, called partial derivatives. We write ∂ (say “partial”) instead of d. "
        "∂J/∂θ₀ is the slope of the tangent when only θ₀ changes. You do not need to prove its formula: it is the "
        "average error."
    )
    return _build_derivative_screen(text, "The line has θ₀ = {theta0} and θ₁ = {theta1}. What is ∂J/∂θ₀?", 0)


def build_slope_derivative_screen() -> ScreenContent:
    text = (
        "A change in θ₁ moves a prediction more when x is large. So for θ₁, multiply each error by its own x before "
        "you take the average. The two partial derivatives together are called the gradient."
    )
    return _build_derivative_screen(text, "Calculate ∂J/∂θ₁ for the same line.", 1)


def build_simultaneous_screen() -> ScreenContent:
    text = (
        "Simultaneous means “at the same time”. Changing θ₀ would change ∂J/∂θ₁. So first calculate both new values, "
        "with the temporary names temp0 and temp1. Only then replace θ₀ and θ₁."
    )
    alpha = 0.15
    theta0, theta1 = descend(BOWL, alpha, _THETA).theta(1).tolist()
    description = format_message("A contour plot of J, with the old parameters at {start}.", start=_THETA)
    figure = build_plane_figure(_THETA, description)
    figure.chart.x.low, figure.chart.x.high, figure.chart.y.low, figure.chart.y.high = 0, 5, -0.4, 2
    figure.chart.marks += [
        Dot(*_THETA, 6, label=format_message("old"), color="correct"),
        Arrow(*_THETA, theta0, theta1, label=format_message("new"), color="correct", visibility=IS_SOLVED),
        build_answer_marker(theta0, TYPED_ANSWER),
    ]
    _add_update_highlights(figure, _THETA, (theta0, theta1))
    task = ask_simultaneous_update(THREE_HOUSES, _THETA, alpha)
    return ScreenContent([build_paragraph(text), build_equation(UPDATE_FORMULAS)], task, [figure])


def build_sequential_screen() -> ScreenContent:
    """A sequential step is drawn as its two assignments: across, and then up or down."""
    text = (
        "Sequential means “one after the other”. This common mistake replaces θ₀ first, and then calculates ∂J/∂θ₁ "
        "with the new θ₀. It can still find the minimum, even sooner. But it gives other numbers, and it is not "
        "gradient descent."
    )
    alpha, start, step_count = 0.21, (-1.0, 0.3), 2
    timeline = Timeline.sample_steps(step_count)
    tick = timeline.current_tick
    correct, mistaken = tracks = [
        RunTrack(descend(BOWL, alpha, start, rule), tick, alpha, start) for rule in ("simultaneous", "sequential")
    ]
    paths = [[(a, b) for a, b in track.run.theta(timeline.ticks).round(4).tolist()] for track in tracks]
    template = "From {start}, a simultaneous update goes to {correct:3}, and a sequential update to {mistaken:3}."
    figure = build_plane_figure(
        start,
        format_message(template, start=start, correct=paths[0][1], mistaken=paths[1][1]),
        format_text("Step {step}", step=NumberSlot(tick, 0)),
    )
    figure.chart.x.low, figure.chart.x.high, figure.chart.y.low = -1.6, 1.9, 0
    figure.chart.marks += [build_minimum_star(*BOWL.optimum), Dot(*start, 5, label=format_message("start"))]
    for step in range(step_count):
        (x0, y0), (x, y) = paths[1][step : step + 2]
        figure.chart.marks += [
            Arrow(*paths[0][step], *paths[0][step + 1], False, visibility=tick > step, **correct.style),
            Curve([x0, x, x], [y0, y0, y], visibility=tick > step, **mistaken.style),
        ]
    for track in tracks:
        figure.chart.marks.append(
            Dot(*track.theta, 7, label=format_message(track.name), visibility=tick, **track.style)
        )
    _add_update_highlights(figure, start, paths[0][1])
    figure.add_highlight("sequential", Arrow(*start, *paths[1][1], color=HIGHLIGHT_COLOR, width=5))
    slots = {"a": correct.theta1, "b": mistaken.theta1}
    task = MoveTask(
        format_message("Take {count} steps. Do the two updates land on the same point?", count=step_count),
        format_message("Press “Take one step”. The blue path is the correct one."),
        tick > step_count - 0.5,
        format_text("θ₁ is {a:3} after the simultaneous update, but {b:3} after the sequential one.", **slots),
        format_text("They differ. The sequential update has θ₁ = {b:3}, and it should be {a:3}.", **slots),
        {},
    )
    runs = [track.run_values for track in tracks]
    return ScreenContent([build_paragraph(text)], task, [figure], timeline=timeline, runs=runs)


def _create_point(theta0: float, theta1: float) -> tuple[DraggedValue, DraggedValue]:
    """Return the coordinates of a point that stays inside the plane's axes."""
    return (
        DraggedValue("theta0", theta0, THETA0_BOUNDS[0] + 0.2, THETA0_BOUNDS[1] - 0.2, 0.1),
        DraggedValue("theta1", theta1, THETA1_BOUNDS[0] + 0.1, THETA1_BOUNDS[1] - 0.1, 0.05),
    )


def _create_gestures(intercept: DraggedValue, slope: DraggedValue) -> Gestures:
    return {
        DRAG: intercept.follow_drag(0) | slope.follow_drag(1),
        PLACE: intercept.follow_click(0) | slope.follow_click(1),
    }


def _build_drag_figure(theta: Pair, description: str, has_contours: bool = True) -> Figure:
    cost = compute_cost(BOWL, theta)
    title: Text = format_text("θ₀ = {a:3} and θ₁ = {b:3} give J = {cost:3}", a=theta[0], b=theta[1], cost=cost)
    figure = build_plane_figure(theta, format_message(description), title, has_contours)
    figure.chart.click_action = PLACE
    figure.chart.marks.append(build_handle(*theta, "xy", format_message("The point (θ₀, θ₁)")))
    return figure


def _snap_to_contour(theta: Pair) -> tuple[Pair, Value]:
    """Return `theta`, moved onto the contour if it is near, and the index of its sector, or −1 if it is not near."""
    e0, e1 = compute_offset(BOWL, theta)
    u, v = e0 + e1 * BOWL.mean_x, e1 * BOWL.std_x  # In these coordinates a contour is a circle.
    radius, target = Expression("hypot", u, v), compute_radius(BOWL, _CONTOUR_LEVEL)
    is_close = is_near(radius, target, _SNAP_DISTANCE)
    scale = select_where(is_close, target / radius, 1)
    sector = Expression("floor", (Expression("atan2", v, u) + math.pi) * (0.999999 * _SECTOR_COUNT / math.tau))
    return (BOWL.optimum[0] + e0 * scale, BOWL.optimum[1] + e1 * scale), select_where(is_close, sector, -1)


def _build_derivative_screen(text: str, prompt: str, index: int) -> ScreenContent:
    rows = {"x": THREE_HOUSES.x.tolist(), "error": compute_errors(THREE_HOUSES, _THETA)}
    body = [build_paragraph(text), build_equation(DERIVATIVE_FORMULAS[index]), build_value_table("The errors", rows)]
    figure = build_line_figure(THREE_HOUSES, _THETA, errors="segments")
    return ScreenContent(body, ask_partial_derivative(prompt, THREE_HOUSES, _THETA, index), [figure])


def _add_update_highlights(figure: Figure, start: Pair, end: Pair) -> None:
    add_step_highlight(figure, start, end)
    figure.add_highlight("simultaneous temp partial derivative", *figure.highlights["update"])
