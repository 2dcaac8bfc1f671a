"""Gradient descent on one parameter: from the tangent to the learning rate."""

from itertools import pairwise

import numpy as np

from core import descend
from core.stability import get_alpha_limit
from core.text.formatting import format_message, format_number
from ui.lessons.learn.answers import create_number_task
from ui.lessons.learn.content import Figure, ScreenContent, build_equation, build_label, build_paragraph
from ui.lessons.learn.cost_figures import PARABOLA, CurvePoint, add_step_highlight, build_curve_figure
from ui.lessons.learn.gestures import DRAG, PLACE, DraggedValue, build_answer_marker, build_handle, is_near
from ui.lessons.learn.questions import ask_update
from ui.scene.course import IS_SOLVED, TYPED_ANSWER, MoveTask
from ui.scene.expression import Value, create_variable, evaluate_value
from ui.scene.marks import Arrow, Dot
from ui.scene.scene import RunValues
from ui.scene.text import NumberSlot, Text, format_text, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph, Slider, Widget

_ALPHA = 0.1


def build_tangent_screen() -> ScreenContent:
    theta1, width = 3.0, 0.5
    point, slope = CurvePoint(theta1), _compute_derivative(theta1)
    height, right = slope * width, point.theta1 + width
    text = (
        "A computer cannot see the whole curve. It only measures how steep the curve is at one point. The tangent is "
        "the straight line that just touches the curve there. Its slope is its rise, divided by the distance to the "
        "right. This slope is not θ₁."
    )
    template = "The tangent at θ₁ = {theta1} rises by {height} when θ₁ grows by {width}."
    figure = build_curve_figure(point, format_message(template, theta1=point.theta1, height=height, width=width))
    figure.chart.x.low, figure.chart.y.high = 1.4, 12
    figure.chart.marks += [
        point.build_tangent(),
        Arrow(point.theta1, point.cost, right, point.cost),
        Arrow(right, point.cost, right, point.cost + height),
        build_label(2.9, -0.3, format_message("tangent"), "s1"),
        build_label(3.4, point.cost - 1.4, format_message("right by {width}", width=width)),
        build_label(3.85, point.cost + 1.2, format_message("rise {height}", height=height)),
        point.build_dot(),
    ]
    mistakes = {
        "That is the rise. Divide it by the distance to the right.": height,
        "You divided the other way round. The rise goes on top.": width / height,
        "You multiplied. Divide the rise by the distance instead.": width * height,
        "That is θ₁. The tangent has its own slope.": theta1,
        "This tangent rises to the right, so its slope is positive.": -slope,
    }
    task = create_number_task(
        "What is the slope of this tangent?",
        "slope =",
        slope,
        mistakes,
        "Divide {height} by {width}.",
        ["The slope is {height} / {width} {result}."],
        height=height,
        width=width,
    )
    return ScreenContent([build_paragraph(text)], task, [figure])


def build_derivative_screen() -> ScreenContent:
    slope, target = DraggedValue("theta1", 3, 0, 4, 0.1), 1.0
    point, expected = CurvePoint(slope.value), _compute_derivative(target)
    text = (
        "The slope of the tangent is called the derivative. We write it dJ/dθ₁. Here d means “a tiny change in”, and "
        "/ means “divided by”. The derivative is positive where the curve rises to the right, negative where it falls, "
        "and 0 at the minimum."
    )
    # Rounding leaves a derivative of about 1e-15 at the minimum.
    derivative = point.derivative * (1 - is_near(point.derivative, 0))
    title = format_text(
        "At θ₁ = {theta1}, the derivative is {derivative:3}", theta1=point.theta1, derivative=derivative
    )
    figure = build_curve_figure(point, format_message("A tangent follows the point that you move."), title)
    figure.chart.marks.append(point.build_tangent(format_message("tangent")))
    task = MoveTask(
        format_message("Drag the blue dot to where the derivative is {expected}.", expected=expected),
        format_message("The derivative is negative on the left of the minimum, where the curve falls."),
        is_near(slope.value, target),
        select_text(
            slope.value > target,
            format_text("Here it is {derivative:3}, which is too steep. Move right.", derivative=derivative),
            format_text("Here it is {derivative:3}. Move further left.", derivative=derivative),
        ),
        format_message("The curve falls here, so the derivative is negative."),
        {slope.name: target},
    )
    return _build_drag_screen(text, task, figure, slope)


def build_direction_screen() -> ScreenContent:
    slope = DraggedValue("theta1", 0.8, 0, 3, 0.1)
    start, point = CurvePoint(slope.initial), CurvePoint(slope.value)
    text = (
        "Now the curve is hidden, as it is for a computer. The sign of the derivative is enough to find the way down. "
        "If it is positive, J falls to the left. If it is negative, J falls to the right."
    )
    figure = build_curve_figure(
        start,
        format_message("Only its tangent at θ₁ = {theta1} is drawn. It falls to the right.", theta1=start.theta1),
        format_text("θ₁ = {theta1} gives J = {cost:3}", theta1=point.theta1, cost=point.cost),
        (IS_SOLVED, IS_SOLVED),
    )
    ends = [
        value for offset in (-0.5, 0.5) for value in (start.theta1 + offset, start.cost + offset * start.derivative)
    ]
    tangent = Arrow(ends[0], ends[1], ends[2], ends[3], False, label=format_message("tangent"), color="s1")
    figure.chart.marks += [tangent, Dot(start.theta1, start.cost, 4, color="s1")]
    task = MoveTask(
        format_message("The derivative is {d}. Drag the blue dot a little, so that J falls.", d=start.derivative),
        format_message("A negative derivative means that J falls when θ₁ grows."),
        slope.value > slope.initial + slope.unit / 2,
        format_message("J has not gone down. Move the other way: the tangent falls to the right."),
        format_message("If the derivative is negative, increase θ₁. If it is positive, decrease θ₁."),
        {slope.name: 1.4},
    )
    return _build_drag_screen(text, task, figure, slope)


def build_update_screen() -> ScreenContent:
    text = (
        "Gradient descent means using the derivative to go down the curve. It moves in steps, called updates. First we "
        "choose a positive number α (“alpha”), called the learning rate. Each step subtracts α times the derivative "
        "from θ₁. A larger α makes larger steps."
    )
    body = [build_paragraph(text), build_equation("new θ₁ = θ₁ − α × dJ/dθ₁")]
    return _build_update_screen(
        body, "Here θ₁ = {theta1}, α = {alpha}, and the derivative is {derivative}. What is the new value of θ₁?", 3.0
    )


def build_assignment_screen() -> ScreenContent:
    text = (
        "The symbol := means “is replaced by”. Calculate its right side, and the result becomes the new value of its "
        "left side. Programmers call this assignment. A plain = only states that two sides are equal, and changes "
        "nothing."
    )
    prompt = "Here θ₁ = {theta1}, α = {alpha}, and the derivative is {derivative}. What is θ₁ after this update?"
    return _build_update_screen([build_paragraph(text), build_equation("θ₁ := θ₁ − α × dJ/dθ₁")], prompt, 1.0)


def build_convergence_screen() -> ScreenContent:
    text = (
        "Gradient descent repeats the update. Each time it uses the derivative at the new point. When more steps no "
        "longer change θ₁ noticeably, we say that it has converged. So the rule is: repeat until convergence."
    )
    timeline = Timeline.sample_steps(8)
    track, tick = _build_track(0.0, _ALPHA, timeline), timeline.current_tick
    step_lengths = abs(np.diff(evaluate_value(track.theta1)))
    converged_tick = 1 + int((step_lengths < 0.005).argmax())
    title = format_text("Step {step}: θ₁ = {theta1:3}", step=NumberSlot(tick, 0), theta1=track.theta1)
    description = "From θ₁ = 0, the steps get shorter, and reach the minimum at θ₁ = {best}."
    figure = _build_run_figure(track, format_message(description, best=PARABOLA.best_slope), title)
    points = list(zip(evaluate_value(track.theta1).tolist(), evaluate_value(track.cost).tolist(), strict=True))
    for step, (start, end) in enumerate(pairwise(points[:converged_tick])):
        figure.chart.marks += [
            Arrow(*start, *end, False, color="correct", visibility=tick > step),
            Dot(*end, 3.5, color="correct", visibility=tick > step),
        ]
    figure.chart.marks.append(CurvePoint(track.theta1).build_dot())
    task = MoveTask(
        format_message("Here α = {alpha}. Take steps until the θ₁ above the chart stays the same.", alpha=_ALPHA),
        format_message("Press “Take one step” several times, and watch θ₁ above the chart."),
        tick > converged_tick - 0.5,
        format_text("θ₁ is now {theta1:3}. Take another step.", theta1=track.theta1),
        format_message("It has converged. At the minimum the derivative is 0, so an update changes nothing."),
        {},
    )
    return ScreenContent([build_paragraph(text)], task, [figure], timeline=timeline, runs=[track.run_values])


def build_small_alpha_screen() -> ScreenContent:
    text = (
        "If α is too small, each step is tiny, and gradient descent is slow. The chart shows its first {count} steps."
    )
    timeline, slider = _create_slider_timeline(10), Slider("alpha", format_message("α"), 0.01, 0.005, 0.14, False)
    track = _build_track(0.0, create_variable(slider.action, slider.value), timeline)
    task = MoveTask(
        format_message("Raise α with the slider, until the last step lands on the star."),
        format_message("Move the slider to the right, and watch the last blue dot."),
        is_near(track.theta1, PARABOLA.best_slope, 0.08),
        format_text("The steps end at θ₁ = {theta1:3}, before the minimum. Raise α more.", theta1=track.theta1),
        format_message("With a larger α, the same number of steps is enough."),
        {slider.action: _ALPHA},
    )
    description = format_message("The steps start at θ₁ = 0. A larger α takes them closer to the minimum.")
    return _build_slider_screen(
        build_paragraph(text, count=int(timeline.ticks[-1])), task, track, description, slider, timeline
    )


def build_large_alpha_screen() -> ScreenContent:
    text = (
        "If α is too large, a step can overshoot: it jumps over the minimum. If each jump lands higher than the one "
        "before, J grows without end. We then say that gradient descent diverges."
    )
    timeline, slider = _create_slider_timeline(6), Slider("alpha", format_message("α"), _ALPHA, 0.05, 0.35, False)
    alpha, limit = create_variable(slider.action, slider.value), get_alpha_limit(PARABOLA)
    track = _build_track(1.0, alpha, timeline)
    task = MoveTask(
        format_message("α = {alpha} is still good. Raise it until gradient descent diverges.", alpha=_ALPHA),
        format_message("Move the slider to the right, until the steps climb up the curve."),
        alpha > limit,
        select_text(
            alpha > limit / 2,
            format_message("No step overshoots yet. Raise α more."),
            format_message("The steps overshoot, but each lands lower, so they still converge. Raise α more."),
        ),
        format_message("Now J grows at every step. If you see this in your own program, choose a smaller α."),
        {slider.action: 0.31},
    )
    template = "The steps start at θ₁ = 1. They overshoot if α is above {half:3}, and diverge if it is above {limit:3}."
    description = format_message(template, half=limit / 2, limit=limit)
    return _build_slider_screen(build_paragraph(text), task, track, description, slider, timeline)


def build_shrinking_steps_screen() -> ScreenContent:
    text = (
        "α stays the same at every step, but the steps do not. The length of a step is α times the derivative, "
        "without its sign. Near the minimum the curve is flatter, so the steps shrink by themselves."
    )
    thetas = descend(PARABOLA, _ALPHA).theta(np.arange(3))[:, 1].round(9).tolist()
    first, point = thetas[1] - thetas[0], CurvePoint(thetas[1])
    derivative = _compute_derivative(thetas[1])
    figure = build_curve_figure(
        point, format_message("The first step goes from θ₁ = {a} to {b}.", a=thetas[0], b=thetas[1])
    )
    figure.chart.x.high = 3
    for index in range(2):
        start, end = CurvePoint(thetas[index]), CurvePoint(thetas[index + 1])
        visibility = IS_SOLVED if index else 1
        label = format_message("{length:2}" if index else "length {length:2}", length=thetas[index + 1] - thetas[index])
        figure.chart.marks += [
            Arrow(start.theta1, start.cost, end.theta1, start.cost, visibility=visibility),
            build_label((start.theta1 + end.theta1) / 2, start.cost + 0.3, label, visibility=visibility),
            Arrow(end.theta1, start.cost, end.theta1, end.cost, False, width=1, dash="dash", visibility=visibility),
            Dot(end.theta1, end.cost, 6, color="correct", visibility=visibility),
        ]
    figure.chart.marks.append(CurvePoint(thetas[0]).build_dot())
    add_step_highlight(figure, (point.theta1, point.cost), (thetas[2], point.cost))
    mistakes = {
        "A length has no sign. Leave out the minus.": _ALPHA * derivative,
        "That was the first step. The derivative has changed since then.": first,
        "You left out α. Multiply by it.": abs(derivative),
        "That is the new θ₁. How far did θ₁ move?": thetas[2],
    }
    task = create_number_task(
        "With α = {alpha}, the first step had length {first}. Now the derivative is {derivative}. How long is the next "
        "step?",
        "length =",
        _ALPHA * abs(derivative),
        mistakes,
        "Multiply {alpha} by {size}.",
        ["{alpha} × {size} {result}. The step is shorter, and α has not changed."],
        alpha=_ALPHA,
        first=first,
        derivative=derivative,
        size=abs(derivative),
    )
    return ScreenContent([build_paragraph(text)], task, [figure])


def _compute_derivative(theta1: float) -> float:
    return round(float(PARABOLA.gradient((0, theta1))[1]), 9)


def _build_drag_screen(text: str, task: MoveTask, figure: Figure, slope: DraggedValue) -> ScreenContent:
    point = CurvePoint(slope.value)
    figure.chart.click_action = PLACE
    figure.chart.marks.append(build_handle(point.theta1, point.cost, "x", format_message("θ₁")))
    gestures = {DRAG: slope.follow_drag(0), PLACE: slope.follow_click(0)}
    runs = [RunValues("line", 0, point.theta1, point.cost)]
    return ScreenContent([build_paragraph(text)], task, [figure], gestures, runs=runs)


def _build_update_screen(body: list[Widget], prompt: str, theta1: float) -> ScreenContent:
    start, typed = CurvePoint(theta1), CurvePoint(TYPED_ANSWER)
    end = CurvePoint(float(descend(PARABOLA, _ALPHA, (0, theta1)).theta(1)[1]))
    figure = build_curve_figure(start, format_message("The point at θ₁ = {theta1} has its tangent.", theta1=theta1))
    figure.chart.marks += [
        start.build_tangent(width=1.5),
        start.build_dot(format_message("old θ₁")),
        Arrow(theta1, start.cost, end.theta1, end.cost, color="correct", visibility=IS_SOLVED),
        Dot(end.theta1, end.cost, 5, label=format_message("new θ₁"), color="correct", visibility=IS_SOLVED),
        build_answer_marker(typed.theta1, typed.cost),
    ]
    add_step_highlight(figure, (theta1, start.cost), (end.theta1, start.cost))
    return ScreenContent(body, ask_update(prompt, theta1, _ALPHA, _compute_derivative(theta1)), [figure])


def _create_slider_timeline(step_count: int) -> Timeline:
    return Timeline(np.arange(step_count + 1), opens_at_end=True)


def _build_track(start: float, alpha: Value, timeline: Timeline) -> RunTrack:
    run = descend(PARABOLA, evaluate_value(alpha), (0, start))
    return RunTrack(run, timeline.current_tick, alpha, (0.0, start))


def _build_run_figure(track: RunTrack, description: str, title: Text) -> Figure:
    figure = build_curve_figure(CurvePoint(track.theta1), description, title)
    start = CurvePoint(track.run.start[1])
    figure.chart.marks += [
        start.build_dot(),
        build_label(start.theta1 + 0.4, start.cost, format_message("start"), "correct"),
    ]
    add_step_highlight(figure, (start.theta1, start.cost), (start.theta1 - track.alpha * start.derivative, start.cost))
    return figure


def _build_slider_screen(
    text: Paragraph, task: MoveTask, track: RunTrack, description: str, slider: Slider, timeline: Timeline
) -> ScreenContent:
    template = "α = {alpha:3}: after {count} steps, J = {cost:3}"
    title = format_text(template, alpha=track.alpha, count=int(timeline.ticks[-1]), cost=track.cost)
    low, high = (Paragraph(format_number(end), "quiet") for end in (slider.low, slider.high))
    controls: list[Widget] = [low, slider, high]
    figure = _build_run_figure(track, description, title)
    figure.chart.marks.append(track.build_path(track.theta1, track.cost))
    return ScreenContent([text], task, [figure], timeline=timeline, controls=controls, runs=[track.run_values])
