"""The correct run, with the student's numbers and the likeliest mistake drawn over it."""

from copy import replace

import numpy as np

from core.homework import Diagnosis, Log
from core.homework.simulation.exercise import Exercise
from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.framework import controls
from ui.lessons.homework.settings import HomeworkContext
from ui.scene import charts
from ui.scene.expression import Value, evaluate_value
from ui.scene.marks import UPDATE_STYLES, Curve, Dot, Line, Mark, MarkStyle, Path, Points
from ui.scene.scene import Axis, Chart, Scene
from ui.scene.text import format_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track
from ui.scene.widgets import Paragraph

_WRONG_STYLE: MarkStyle = {"color": "incorrect", "shape": "square"}
_MATCHING_STYLE: MarkStyle = {"color": "ink", "shape": "square"}
_MAX_DOTTED_ROW_COUNT = 40
_MAX_PLOTTED_VALUE = 1e300


def add_run_charts(scene: Scene, context: HomeworkContext, diagnosis: Diagnosis | None) -> None:
    """Add up to three charts, and a timeline that ends at the last submitted step."""
    log = diagnosis.log if diagnosis else None
    timeline = replace(context.build_timeline(int(log.steps[-1]) if log else None), opens_at_end=True)
    correct = context.build_track(timeline.current_tick)
    correct.name = "correct"
    tracks: list[Track] = [correct]
    if diagnosis and diagnosis.slips:
        exercise = Exercise(context.unscaled_data, context.settings.alpha, context.settings.start, context.is_scaled)
        slip = diagnosis.slips[0].with_exercise(exercise)
        tracks.append(Track.from_trajectory(slip, context.bowl, timeline, "slip", UPDATE_STYLES["sequential"]))

    data_chart = charts.build_data_chart(context.data, format_message("The hypothesis h(x) = θ₀ + θ₁x"))
    data_chart.marks += [
        track.build_line(format_message(name))
        for track, name in zip(tracks, ("correct", "with the mistake"), strict=False)
    ]
    run_charts = _build_log_charts(timeline, correct, log, diagnosis) if diagnosis and log else []
    if not run_charts:
        title = format_message("The path on the contour plot of J")
        contour_plot = controls.build_context_contour_plot(context, tracks, title)
        run_charts = [data_chart, contour_plot]
        scene.notes += charts.describe_sampling(context.data)
        for path in [mark for mark in contour_plot.marks if isinstance(mark, Path)][1:]:
            path.label = format_message("with the mistake")
        scene.extra_controls += controls.build_display_toggles(context)
        if diagnosis and log and diagnosis.verdict == "unknown" and np.isfinite(log.theta[-1]).all():
            (theta0, theta1), label = log.theta[-1].tolist(), format_message("yours")
            data_chart.marks.append(Line(theta0, theta1, label=label, color="incorrect", dash="dash"))
            contour_plot.marks.append(Dot(theta0, theta1, label=label, **_WRONG_STYLE))

    lines = ("Correct: θ₀ = {a}, θ₁ = {b}, J = {cost}", "With the mistake: θ₀ = {a}, θ₁ = {b}")
    scene.panels = [*scene.panels, *run_charts]
    scene.timeline, scene.runs = timeline, [track.run_values for track in tracks]
    scene.controls = [
        Paragraph(format_text(line, a=track.theta0, b=track.theta1, cost=track.cost))
        for line, track in zip(lines, tracks, strict=False)
    ]


def _build_log_charts(timeline: Timeline, correct: Track, log: Log, diagnosis: Diagnosis) -> list[Chart]:
    """One chart for each quantity that the log has at more than one step. A start and a result are not a log."""
    if np.count_nonzero(log.steps) < 2:
        return []
    run_charts: list[Chart] = []
    quantities = zip(("θ₀", "θ₁", "J"), (*correct.theta, correct.cost), (*log.theta.T, log.cost), strict=True)
    for name, expected, printed in quantities:
        is_plotted = abs(printed) < _MAX_PLOTTED_VALUE
        if is_plotted.sum() < 2:
            continue
        steps, values = log.steps[is_plotted], printed[is_plotted]
        title = format_message("{name} at each step", name=format_message(name))
        chart = charts.build_time_chart(
            timeline,
            [correct.build_path(timeline.current_tick, expected, format_message("correct"))],
            format_message(name),
            title,
        )
        chart.y = _build_axis(
            format_message(name), expected, values, values[steps <= (diagnosis.first_difference or 0)]
        )
        template = "Your log has {name} = {first} at step {start}, and {name} = {last} at step {end}."
        ends = {"first": values[0], "last": values[-1], "start": int(steps[0]), "end": int(steps[-1])}
        chart.description += " " + format_message(template, name=format_message(name), **ends)
        # The player draws marks that depend on the tick last, and the log must lie over the correct run.
        marks = _build_log_marks(steps, values, diagnosis, name, has_label=not run_charts)
        chart.marks += [replace(mark, visibility=timeline.current_tick > -1) for mark in marks]
        run_charts.append(chart)
    return run_charts


def _build_axis(label: str, expected: Value, printed: Array, early: Array) -> Axis:
    """Return an axis over the correct run and the log up to its first difference. A diverging log leaves it."""
    enclosed_values = np.concatenate([evaluate_value(expected), printed[:1], early])
    enclosed_values = enclosed_values[abs(enclosed_values) < _MAX_PLOTTED_VALUE]
    margin = 2 * np.ptp(enclosed_values)
    return Axis.enclose_values(
        label, [*enclosed_values, *printed.clip(enclosed_values.min() - margin, enclosed_values.max() + margin)]
    )


def _build_log_marks(steps: Array, values: Array, diagnosis: Diagnosis, name: str, has_label: bool) -> list[Mark]:
    """A line through a log's rows, with a ring if the log first goes wrong in this quantity."""
    style = _MATCHING_STYLE if diagnosis.first_difference is None else _WRONG_STYLE
    first_difference = diagnosis.first_difference if name in diagnosis.differing else None
    rows = Timeline.sample_steps(len(steps) - 1).ticks
    marks: list[Mark] = [
        Dot(
            steps[row],
            values[row],
            9,
            label=format_message("step {step}", step=first_difference),
            color="alarm",
            shape="ring",
        )
        for row in np.flatnonzero(steps == first_difference)
    ]
    marks.append(
        Curve(
            steps[rows], values[rows], label=format_message("your log") * has_label, color=style["color"], dash="dash"
        )
    )
    return [*marks, Points(steps, values, 3, **style)] if len(steps) <= _MAX_DOTTED_ROW_COUNT else marks
