"""Fit it by eye: every student's line, and descent from all of them at once."""

from copy import replace

import numpy as np

from core import Run, descend
from core.dataset import MAX_MAGNITUDE
from core.run import MAX_STEP_COUNT
from core.text.formatting import format_message, format_plural
from ui.classroom.activities.activity import Activity, ClassValues, format_run_name
from ui.classroom.activities.own_run import (
    OWN_STYLE,
    build_own_dot,
    build_own_line,
    build_own_path,
    create_own_variables,
)
from ui.classroom.messages import ValueField
from ui.framework.context import LessonContext
from ui.framework.defaults import suggest_settings
from ui.rendering.scene_builder import is_preview_accurate
from ui.scene import charts
from ui.scene.cost_charts import build_contour_plot
from ui.scene.marks import Contours, MarkStyle
from ui.scene.scene import Axis, Chart, Layout, Scene
from ui.scene.tracks import RunTrack, Track
from ui.scene.widgets import Paragraph

_STYLE: MarkStyle = {"color": "correct"}
_MIN_STEP_COUNT = 20


def _list_fields(context: LessonContext) -> list[ValueField]:
    theta0, theta1 = context.settings.start
    return [ValueField("theta0", format_message("θ₀"), theta0), ValueField("theta1", format_message("θ₁"), theta1)]


def _build_student_scene(context: LessonContext) -> Scene:
    return context.registry.lessons["cost"].views["eye"].build_scene(context)


def _build_results_scene(context: LessonContext, values: ClassValues) -> Scene:
    starts = values.rows[values.drawn_indices].tolist()
    tracks = [Track.from_theta(context.bowl, (a, b), format_run_name(i), _STYLE) for i, (a, b) in enumerate(starts)]
    scene, _, contour_plot = _build_scene(context, values, tracks)
    # The minimum and the levels of J are the answer.
    contours = [replace(mark, labels=[""] * len(mark.labels)) for mark in contour_plot.marks if type(mark) is Contours]
    contour_plot.marks = [*contours, *(values.build_dot(track, *track.theta) for track in tracks)]
    return scene


def _build_runs_scene(context: LessonContext, values: ClassValues) -> Scene:
    bowl, alpha = context.bowl, suggest_settings(context.bowl)["alpha"]
    runs = [descend(bowl, alpha, (theta0, theta1)) for theta0, theta1 in values.rows.tolist()]
    last_arrival = max(run.arrival or 0 for run in runs)
    timeline = values.build_timeline(min(max(2 * last_arrival, _MIN_STEP_COUNT), MAX_STEP_COUNT))
    tracks = [Track.from_trajectory(runs[i], bowl, timeline, format_run_name(i), _STYLE) for i in values.drawn_indices]
    scene, fit_chart, contour_plot = _build_scene(context, values, tracks)
    fit_chart.marks.append(charts.build_best_line(bowl))
    contours, minimum = contour_plot.marks
    contour_plot.marks = [contours, *values.build_moving_marks([(track, *track.theta) for track in tracks]), minimum]
    if values.is_for_phone and is_preview_accurate(bowl):
        theta0, theta1 = create_own_variables(*runs[0].start)
        own_track = RunTrack(runs[0], timeline.current_tick, alpha, (theta0, theta1), style=OWN_STYLE)
        fit_chart.marks.append(build_own_line(own_track))
        contour_plot.marks += [build_own_path(own_track, *own_track.theta), build_own_dot(*own_track.theta)]
    scene.timeline, scene.verdicts = timeline, [Paragraph(_describe_runs(runs, last_arrival), "plain")]
    return scene


def _build_scene(context: LessonContext, values: ClassValues, tracks: list[Track]) -> tuple[Scene, Chart, Chart]:
    title = format_plural(len(values.rows), "The class's line", "The class's {n} lines")
    fit_chart = charts.build_data_chart(context.data, title, is_y_axis_tight=True)
    width = min(values.line_width, 50 / len(tracks))  # The lines overlap, and must not hide the examples.
    fit_chart.marks[:0] = [replace(track.build_line(), width=width) for track in tracks]
    contour_plot = build_contour_plot(context.bowl, title=format_message("Contour plot of J: each dot is a line"))
    contour_plot.x, contour_plot.y = map(_extend_axis, (contour_plot.x, contour_plot.y), values.rows.T, strict=True)
    notes = [*charts.describe_sampling(context.data), *values.describe_sampling()]
    runs = [track.run_values for track in tracks]
    return Scene([fit_chart, contour_plot], Layout("ab", "a b"), runs=runs, notes=notes), fit_chart, contour_plot


def _extend_axis(axis: Axis, values: np.ndarray) -> Axis:
    """Include the `values` that are within two axis lengths, so that one extreme line cannot hide the others."""
    low, high = axis.bounds
    nearby = values[(values > low - 2 * (high - low)) & (values < high + 2 * (high - low))]
    return Axis.enclose_values(axis.label, [low, high, *nearby], 0.04)


def _describe_runs(runs: list[Run], last_arrival: int) -> str:
    bowl = runs[0].bowl
    if not bowl.var_x:
        return format_message("Every x is the same, so many lines tie for best. Each run ends at one of them.")
    return format_plural(
        len(runs),
        "With α = {alpha:exact}, descent from this line converges to (θ₀, θ₁) = {optimum} by step {step}.",
        "With α = {alpha:exact}, the {n} runs converge to one minimum, (θ₀, θ₁) = {optimum}, by step {step}.",
        alpha=runs[0].alpha,
        optimum=bowl.optimum,
        step=last_arrival,
    )


ACTIVITY = Activity(
    "Drag the line to fit the points, and send it.",
    "Send my line",
    "Lines sent",
    "Descend from our lines",
    (-MAX_MAGNITUDE, MAX_MAGNITUDE),
    _list_fields,
    _build_student_scene,
    _build_results_scene,
    _build_runs_scene,
)
