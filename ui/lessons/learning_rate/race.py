"""Runs with several values of α from one start, each on its own chart."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

from core import Dataset, Run, descend
from core.chapter import Pair
from core.learning_rates import classify_regime, suggest_example_alphas
from core.stability import ON_BOUNDARY, get_alpha_limit
from core.text.formatting import format_message, round_down
from ui.framework import controls
from ui.framework.defaults import suggest_step_count
from ui.framework.verdicts import describe_outcome, describe_stable_alphas
from ui.lessons.learning_rate import parabola
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene import charts
from ui.scene.expression import IS_ANSWERED, IS_PREVIEWING
from ui.scene.marks import SERIES_STYLES, Contours, Dot, Path
from ui.scene.scene import Chart, Layout, Scene
from ui.scene.text import select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph
from ui.session.settings import SettingValues

_REGIME_LABELS = {
    "there": "already there",
    "slow": "slow",
    "good": "fast",
    "overshoots": "overshoots",
    "cycles": "never settles",
    "diverges": "diverges",
}


def suggest_parabola_settings(data: Dataset) -> SettingValues:
    bowl = data.bowl.fix_intercept()
    theta1 = parabola.suggest_start_slope(bowl)
    return {"alphas": suggest_example_alphas(bowl, (0.0, theta1)), "steps": 30, "theta1": theta1}


def suggest_contour_settings(data: Dataset) -> SettingValues:
    alphas = suggest_example_alphas(data.bowl)
    return {"alphas": alphas, "steps": suggest_step_count(descend(data, alphas[1]))}


def build_parabola_race_scene(context: LearningRateContext) -> Scene:
    timeline = context.build_timeline()
    tracks = _build_tracks(compute_parabola_runs(context), timeline, (0.0, context.start[1]))
    run_charts = [parabola.build_chart(context, [track]) for track in tracks]
    for run_chart in run_charts:
        run_chart.y.label = format_message("J")
    scene = _build_race_scene(context, timeline, tracks, run_charts)
    scene.gestures, scene.notes = controls.build_slope_gesture(run_charts[0]), [parabola.describe_fixed_intercept()]
    scene.extra_controls += [
        controls.build_text_field(context, "theta1", "start θ₁"),
        controls.build_toggle(context, "log", "Log scale for J"),
    ]
    return scene


def build_contour_race_scene(context: LearningRateContext) -> Scene:
    timeline = context.build_timeline()
    runs = [descend(context.bowl, alpha, context.settings.start) for alpha in context.settings.alphas]
    tracks = _build_tracks(runs, timeline, context.start)
    run_charts = [controls.build_context_contour_plot(context, [track]) for track in tracks]
    for run_chart in run_charts:
        run_chart.x.label, run_chart.y.label = format_message("θ₀"), format_message("θ₁")
    gestures = controls.add_start_handle(context, *run_charts)
    scene = _build_race_scene(context, timeline, tracks, run_charts)
    scene.layout.wide = _format_grid(len(scene.panels), 3)
    scene.gestures = gestures
    scene.extra_controls += [*controls.build_start_fields(context), *controls.build_display_toggles(context, log=True)]
    return scene


def compute_parabola_runs(context: LearningRateContext) -> list[Run]:
    return [parabola.compute_run(context, alpha) for alpha in context.settings.alphas]


def _build_tracks(runs: Sequence[Run], timeline: Timeline, start: Pair) -> list[RunTrack]:
    tracks = []
    for run, style in zip(runs, SERIES_STYLES, strict=False):
        # `descend` treats an α within rounding error of the limit as the limit, so the preview must too.
        alpha = get_alpha_limit(run.bowl) if _is_at_limit(run) else run.alpha
        name = format_message("α = {alpha:13}", alpha=run.alpha)
        tracks.append(RunTrack(run, timeline.current_tick, alpha, start, name, style))
    return tracks


def _build_race_scene(
    context: LearningRateContext, timeline: Timeline, tracks: Sequence[RunTrack], run_charts: Sequence[Chart]
) -> Scene:
    runs = [track.run for track in tracks]
    for run_chart, track in zip(run_charts, tracks, strict=True):
        _annotate_run_chart(run_chart, track, context, is_first=run_chart is run_charts[0])
        # The regime depends on the start, so it is hidden during a preview.
        label = select_text(IS_PREVIEWING, _describe_regime(track.run, runs), "")
        # A zigzag crosses the top of a contour plot near its middle, where a parabola is empty.
        (left, right), y = run_chart.x.bounds, run_chart.y.bounds[1]
        x = (left + right) / 2 if track.run.bowl.intercept_fixed else left
        run_chart.marks.insert(0, Dot(x, y, 0, label=label, visibility=IS_ANSWERED))
    cost_chart = charts.build_cost_chart(timeline, runs[0].bowl, tracks, context.settings.log)
    letters = ascii_lowercase[: len(run_charts) + 1]
    row = letters[:-1]
    scene = Scene(
        [*run_charts, cost_chart],
        Layout(
            f"{row} {letters[-1] * len(row)}",
            phone=_format_grid(len(letters), 2),
            projector=_format_grid(len(letters), 3),
        ),
        timeline,
        runs=[track.run_values for track in tracks],
        extra_controls=[controls.build_steps_field(context)],
        verdicts=[Paragraph(_describe_results(runs, context), "plain")],
        preview_text=describe_stable_alphas(runs[0].bowl),
    )
    controls.add_preset_control(scene, context, controls.build_text_field(context, "alphas", "values of α", 36))
    return scene


def _format_grid(panel_count: int, column_count: int) -> str:
    """Return a layout of `panel_count` panels in rows. The last panel fills the rest of its row."""
    column_count = min(column_count, panel_count)
    letters = ascii_lowercase[:panel_count]
    return " ".join(
        letters[i : i + column_count].ljust(column_count, letters[-1]) for i in range(0, panel_count, column_count)
    )


def _annotate_run_chart(run_chart: Chart, track: RunTrack, context: LearningRateContext, is_first: bool) -> None:
    """Show only the run's α, because the chart is small. The first chart keeps its labels."""
    run = track.run
    run_chart.color, run_chart.hint = track.style["color"], run_chart.hint if is_first else ""
    run_chart.title = _format_run_name(run, context)
    if _is_at_limit(run):
        run_chart.title = select_text(IS_ANSWERED, format_message("α ≈ {alpha}", alpha=run.alpha), run_chart.title)
    for mark in list(run_chart.marks):
        if isinstance(mark, Contours):
            mark.labels = [""] * len(mark.labels)
        elif isinstance(mark, Path):
            mark.dash, mark.width = "solid", 1.8
            if not run.stable:  # Step markers come with an out-of-range label, for which there is no space.
                mark.has_step_markers = False
                run_chart.marks.append(Dot(mark.x, mark.y, 6.5, color=mark.color, shape=mark.shape))
        elif not is_first:
            mark.label = ""


def _describe_regime(run: Run, runs: Sequence[Run]) -> str:
    """`classify_regime` compares `run` with the best possible α. A run that beats the rest of `runs` is not "slow"."""
    regime, arrivals = classify_regime(run), [math.inf if other.arrival is None else other.arrival for other in runs]
    if regime == "slow" and run.arrival == min(arrivals) < max(arrivals):
        return format_message("converges first")
    return format_message(_REGIME_LABELS[regime])


def _is_at_limit(run: Run) -> bool:
    return abs(run.alpha / get_alpha_limit(run.bowl) - 1) <= float(ON_BOUNDARY)


def _format_run_name(run: Run, context: LearningRateContext) -> str:
    """Near the limit, rounding α changes its regime, so there it is printed in full or not at all."""
    if _is_at_limit(run):
        return format_message("α at the limit")
    if not context.settings.present or run.alpha == round_down(run.alpha, 6):
        return format_message("α = {alpha:exact}", alpha=run.alpha)
    if abs(run.alpha / get_alpha_limit(run.bowl) - 1) < 0.01:
        return format_message("α near the limit")
    return format_message("α ≈ {alpha}", alpha=run.alpha)


def sort_by_arrival(runs: Sequence[Run]) -> list[Run]:
    """Return the runs that converge, in order of arrival."""
    return sorted((run for run in runs if run.fate == "converges"), key=lambda run: run.arrival or 0)


def describe_winner(run: Run, context: LearningRateContext) -> str:
    template = "{name} converges first, at step {step}."
    return format_message(template, name=_format_run_name(run, context), step=run.arrival or 0)


def _describe_results(runs: Sequence[Run], context: LearningRateContext) -> str:
    arriving = sort_by_arrival(runs)
    failing = [run for run in runs if run.fate != "converges"]
    sentences = [describe_outcome(run, _format_run_name(run, context)) for run in [*arriving, *failing]]
    if len(arriving) > 1 and arriving[0].arrival != arriving[1].arrival:
        sentences[0] = describe_winner(arriving[0], context)
    if all(run.arrival == 0 for run in runs):
        sentences = [format_message("The start is at a minimum already. Move it to see a race.")]
    return " ".join([*sentences, describe_stable_alphas(runs[0].bowl)])
