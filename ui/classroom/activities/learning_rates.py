"""Choose α: a race between every student's learning rate, from one start."""

from collections import Counter

import numpy as np

from core import Run, descend
from core.quadratic_cost import QuadraticCost
from core.stability import get_alpha_limit
from core.text.formatting import format_exact, format_message, format_plural, round_down
from ui.classroom.activities.activity import Activity, ClassValues
from ui.classroom.activities.own_run import OWN_STYLE, build_own_dot, build_own_path, create_own_variables
from ui.classroom.messages import ValueField
from ui.framework.context import LessonContext
from ui.framework.verdicts import describe_stable_alphas
from ui.rendering.scene_builder import is_preview_accurate
from ui.scene import charts
from ui.scene.cost_charts import build_contour_plot, build_parabola_chart
from ui.scene.expression import Value, clamp_value, create_variable, select_where
from ui.scene.marks import Curve, Dot, MarkStyle, Path
from ui.scene.scene import Axis, Chart, Layout, Scene
from ui.scene.text import format_text
from ui.scene.tracks import RunTrack, Track
from ui.scene.widgets import Paragraph, Slider, TextField

_CONVERGING_STYLE: MarkStyle = {"color": "correct"}
_FAILING_STYLE: MarkStyle = {"color": "incorrect", "shape": "square"}
_MIN_STEP_COUNT, _MAX_STEP_COUNT = 30, 1000
_MAX_LABELLED_RUN_COUNT = 6


def _get_cost(context: LessonContext) -> QuadraticCost:
    return context.bowl.fix_intercept() if context.settings.view == "race" else context.bowl


def _compute_run(context: LessonContext, alpha: float) -> Run:
    cost, (theta0, theta1) = _get_cost(context), context.settings.start
    return descend(cost, alpha, (0.0 if cost.intercept_fixed else theta0, theta1))


def _get_slider_range(context: LessonContext) -> tuple[float, float]:
    """Powers of ten, which do not disclose the limit."""
    power = float(f"1e{np.ceil(np.log10(2 * min(get_alpha_limit(_get_cost(context)), 1e100))):.0f}")
    return power / 1000, power


def _list_fields(context: LessonContext) -> list[ValueField]:
    return [ValueField("alpha", format_message("α"), round_down(10.5 * _get_slider_range(context)[0]))]


def _build_student_scene(context: LessonContext) -> Scene:
    """It gives the derivative at the start, from which a student can reason, and shows no step."""
    (field,), cost = _list_fields(context), _get_cost(context)
    default = field.default or 0.0
    run = _compute_run(context, default)
    gradient, start = tuple(run.gradient(0).tolist()), Track.from_theta(cost, run.start, "", {})
    if cost.intercept_fixed:
        chart, position = build_parabola_chart(cost, run.start[1]), (start.theta1, start.cost)
        label = format_message("start: dJ/dθ₁ = {derivative:3}", derivative=gradient[1])
    else:
        chart, position = build_contour_plot(cost, start=run.start), start.theta
        label = format_message("start: gradient = {gradient:3}", gradient=gradient)
    chart.title = format_text("Your run will have α = {alpha}", alpha=create_variable(field.key, default))
    chart.marks.append(Dot(*position, label=label))
    text_field = TextField(field.key, field.label, format_exact(default), requires_positive=True)
    slider = Slider(field.key, format_message("Learning rate α"), default, *_get_slider_range(context))
    return Scene([chart], Layout("a", "a"), controls=[text_field, slider])


def _build_alpha_axis(context: LessonContext, values: ClassValues) -> Axis:
    """It extends to values within a factor of 1,000 of the slider's range. Others are drawn at its ends."""
    low, high = _get_slider_range(context)
    alphas = values.rows[:, 0].clip(low / 1000, high * 1000)
    return Axis(format_message("learning rate α"), min(low, alphas.min()) / 1.5, max(high, alphas.max()) * 1.5, "log")


def _get_alpha_bounds(axis: Axis) -> tuple[float, float]:
    """Return the range in which a dot is clear of the ends of `axis`."""
    return axis.bounds[0] * 1.1, axis.bounds[1] / 1.1


def _build_results_scene(context: LessonContext, values: ClassValues) -> Scene:
    """A dot plot: values that are close on the axis are stacked."""
    x, stack_heights, dots = _build_alpha_axis(context, values), Counter[int](), []
    for alpha in values.rows[:, 0].clip(*_get_alpha_bounds(x)).tolist():
        stack_heights[column := round(10 * np.log10(alpha))] += 1
        dots.append(Dot(alpha, stack_heights[column], 3 + 2 * values.line_width, color="correct"))
    y = Axis(format_message("students"), 0, max(5, max(stack_heights.values()) + 1))
    title = format_plural(len(dots), "The class's value of α", "The class's {n} values of α")
    return Scene([Chart(x, y, [*dots], title, title=title)], Layout("a", "a"))


def _build_runs_scene(context: LessonContext, values: ClassValues) -> Scene:
    cost, runs = _get_cost(context), [_compute_run(context, alpha) for alpha in values.rows[:, 0].tolist()]
    arrivals = [min(run.arrival, _MAX_STEP_COUNT) for run in runs if run.arrival is not None]
    median_arrival = int(np.median(arrivals)) if arrivals else 0
    timeline = values.build_timeline(min(max(2 * median_arrival, _MIN_STEP_COUNT), _MAX_STEP_COUNT))
    drawn_runs = [runs[index] for index in values.drawn_indices]
    tracks = [
        Track.from_trajectory(run, cost, timeline, format_message("α = {alpha:exact}", alpha=run.alpha), style)
        for run in drawn_runs
        for style in [_CONVERGING_STYLE if run.fate == "converges" else _FAILING_STYLE]
    ]
    floor = max(cost.arrival_excess, 1e-290)
    top = 100 * max(float(runs[0].excess(0)), floor)
    x, y = _build_alpha_axis(context, values), Axis(format_message("J − lowest J"), floor / 3, top * 3, "log")
    title = format_message("Each dot is one student's run")
    race_chart = Chart(x, y, [], format_message("A chart of J − lowest J against α."), title=title)
    race_chart.marks = [
        Curve(list(x.bounds), [floor] * 2, label=format_message("converged"), color="best", width=1.5, dash="dash"),
        # J never rises in a run that converges, so only a diverging run gets this high.
        Curve(list(x.bounds), [top] * 2, label=format_message("diverging"), color="incorrect", width=1.5, dash="dash"),
    ]

    def get_height(track: Track) -> Value:
        """NaN fails the comparison, so a run that has overflowed stays at the top."""
        return select_where(track.excess < top, clamp_value(track.excess, floor, top), top)

    for run, track in zip(drawn_runs, tracks, strict=True):
        dot = values.build_dot(track, float(np.clip(run.alpha, *_get_alpha_bounds(x))), get_height(track))
        dot.label = track.name if len(tracks) <= _MAX_LABELLED_RUN_COUNT else ""
        race_chart.marks.append(dot)
    cost_chart = charts.build_cost_chart(timeline, cost, tracks, log=False)
    for path in cost_chart.marks:
        if isinstance(path, Path):
            path.width, path.has_step_markers = values.line_width, False
    if values.is_for_phone and is_preview_accurate(cost):
        (alpha,), tick = create_own_variables(runs[0].alpha), timeline.current_tick
        own_track = RunTrack(runs[0], tick, alpha, runs[0].start, style=OWN_STYLE)
        race_chart.marks.append(build_own_dot(clamp_value(alpha, *_get_alpha_bounds(x)), get_height(own_track)))
        cost_chart.marks.append(build_own_path(own_track, tick, own_track.cost))
    return Scene(
        [race_chart, cost_chart],
        Layout("ab", "a b"),
        timeline,
        runs=[track.run_values for track in tracks],
        verdicts=[Paragraph(_describe_race(runs), "plain")],
        notes=values.describe_sampling(),
    )


def _describe_race(runs: list[Run]) -> str:
    converging = [run for run in runs if run.fate == "converges"]
    sentences = []
    if converging:
        first_step = min(run.arrival or 0 for run in converging)
        winners = sorted({run.alpha for run in converging if run.arrival == first_step})
        sentences.append(
            format_plural(
                len(winners),
                "α = {low:exact} converges first, at step {step}.",
                "{n} values of α, from {low:exact} to {high:exact}, converge first, at step {step}.",
                low=winners[0],
                high=winners[-1],
                step=first_step,
            )
        )
    if failure_count := len(runs) - len(converging):
        templates = "One run does not converge.", "Of the runs, {n} do not converge."
        sentences.append(format_plural(failure_count, *templates))
    return " ".join([*sentences, describe_stable_alphas(runs[0].bowl)])


ACTIVITY = Activity(
    "Choose an α of your own for the class's race.",
    "Send my α",
    "Values of α sent",
    "Race our values of α",
    (1e-300, 1e100),
    _list_fields,
    _build_student_scene,
    _build_results_scene,
    _build_runs_scene,
)
