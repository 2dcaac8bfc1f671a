"""The three valleys: every student's start on the synthetic cost, and the minimum at which each run ends."""

from copy import replace

import numpy as np

from core.landscape import HALF_WIDTH, Landscape
from core.text.formatting import format_message, format_plural
from ui.classroom.activities.activity import Activity, ClassValues, format_run_name
from ui.classroom.activities.own_run import OWN_STYLE, build_own_dot, build_own_path, create_own_variables
from ui.classroom.messages import ValueField
from ui.framework import controls
from ui.lessons.local_minima.landscape_charts import BASIN_STYLES, NEUTRAL_STYLE, build_landscape_chart
from ui.lessons.local_minima.landscape_runs import build_tracks, describe_final_minima, find_final_minima, get_landscape
from ui.lessons.local_minima.settings import LocalMinimaContext
from ui.scene.expression import Value, create_opaque, create_variable
from ui.scene.scene import Layout, Scene
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track
from ui.scene.widgets import Paragraph, TextField

_STEP_COUNT = 500


def _list_fields(context: LocalMinimaContext) -> list[ValueField]:
    fields = [ValueField("theta0", format_message("θ₀"), 0.0), ValueField("theta1", format_message("θ₁"), 1.0)]
    return fields[get_landscape(context).intercept_fixed :]


def _build_student_scene(context: LocalMinimaContext) -> Scene:
    landscape, fields = get_landscape(context), _list_fields(context)
    chart, start = build_landscape_chart(landscape), [create_variable(field.key, field.default) for field in fields]
    if landscape.intercept_fixed:
        chart.marks.append(controls.build_start_handle(start[0], landscape.compute_cost(0.0, start[0]), "x"))
    else:
        chart.marks.append(controls.build_start_handle(start[0], start[1]))
    chart.click_action, chart.hint = "start", format_message("Drag the start")
    build_gesture = controls.build_slope_gesture if landscape.intercept_fixed else controls.build_start_gesture
    text_fields = [TextField(field.key, field.label, f"{field.default:g}") for field in fields]
    return Scene([chart], Layout("a", "a"), controls=[*text_fields], gestures=build_gesture(chart))


def _list_starts(landscape: Landscape, values: ClassValues) -> np.ndarray:
    return np.insert(values.rows, 0, 0.0, axis=1) if landscape.intercept_fixed else values.rows


def _get_position(landscape: Landscape, track: Track) -> tuple[Value, Value]:
    return (track.theta1, track.cost) if landscape.intercept_fixed else track.theta


def _build_results_scene(context: LocalMinimaContext, values: ClassValues) -> Scene:
    landscape = get_landscape(context)
    starts = _list_starts(landscape, values)[values.drawn_indices].tolist()
    tracks = [
        Track(format_run_name(index), start[0], start[1], float(landscape.cost(start)), NEUTRAL_STYLE)
        for index, start in enumerate(starts)
    ]
    chart = build_landscape_chart(landscape)
    chart.title = format_plural(len(values.rows), "The class's start", "The class's {n} starts")
    chart.marks += [values.build_dot(track, *_get_position(landscape, track)) for track in tracks]
    return Scene([chart], Layout("a", "a"), runs=[track.run_values for track in tracks])


def _build_runs_scene(context: LocalMinimaContext, values: ClassValues) -> Scene:
    landscape, timeline = get_landscape(context), values.build_timeline(_STEP_COUNT)
    paths = landscape.run_descent(_list_starts(landscape, values), context.settings.rate, _STEP_COUNT)
    minimum_indices = find_final_minima(landscape, paths)
    styles = [NEUTRAL_STYLE if index is None else BASIN_STYLES[index] for index in minimum_indices]
    tracks = []
    for index in values.drawn_indices:
        theta = paths[timeline.ticks, index]
        theta0, theta1, cost = map(create_opaque, (*theta.T, landscape.cost(theta)))
        tracks.append(Track(format_run_name(index), theta0, theta1, cost, styles[index]))
    chart = build_landscape_chart(landscape)
    chart.title = format_plural(len(values.rows), "The class's run", "The class's {n} runs")
    chart.marks += values.build_moving_marks([(track, *_get_position(landscape, track)) for track in tracks])
    if values.is_for_phone:
        own_track = _trace_own_run(context, timeline)
        position = _get_position(landscape, own_track)
        chart.marks += [build_own_path(own_track, *position), build_own_dot(*position)]
    verdict = describe_final_minima(landscape, paths)
    if len(set(minimum_indices) - {None}) > 1:
        verdict += " " + format_message("On this cost, the start decides which minimum a run reaches.")
    return Scene(
        [chart],
        Layout("a", "a"),
        timeline,
        runs=[track.run_values for track in tracks],
        verdicts=[Paragraph(verdict, "plain")],
        notes=values.describe_sampling(),
    )


def _trace_own_run(context: LocalMinimaContext, timeline: Timeline) -> Track:
    landscape, (first, second) = get_landscape(context), create_own_variables(0.0, 0.0)
    start = (0.0, first) if landscape.intercept_fixed else (first, second)
    paths = landscape.run_descent([(0.0, 0.0)], context.settings.rate, _STEP_COUNT)
    return replace(build_tracks(context, landscape, paths, [start], timeline)[0], style=OWN_STYLE)


ACTIVITY = Activity(
    "Choose a start of your own, and send it.",
    "Send my start",
    "Starts sent",
    "Descend from our starts",
    (-HALF_WIDTH * 10, HALF_WIDTH * 10),
    _list_fields,
    _build_student_scene,
    _build_results_scene,
    _build_runs_scene,
)
