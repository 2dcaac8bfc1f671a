"""The scene of both views: runs from several starts, on the synthetic cost and on regression's."""

from collections.abc import Sequence
from copy import replace

import numpy as np

from core.chapter import Pair
from core.landscape import Landscape
from core.text.formatting import format_message
from ui.framework import controls
from ui.lessons.local_minima import regression
from ui.lessons.local_minima.landscape_charts import BASIN_STYLES, NEUTRAL_STYLE, build_landscape_chart
from ui.lessons.local_minima.landscape_runs import (
    build_tracks,
    compute_paths,
    describe_final_minima,
    describe_traced_minima,
    trace_final_minima,
)
from ui.lessons.local_minima.settings import LocalMinimaContext
from ui.lessons.local_minima.starts import build_start_gestures, create_start_variables
from ui.scene.expression import IS_ANSWERED, Expression, Value
from ui.scene.marks import Dot, Mark
from ui.scene.scene import Layout, Scene
from ui.scene.timeline import MAX_DENSE_STEP_COUNT, Timeline
from ui.scene.tracks import Track
from ui.scene.widgets import Button, Paragraph, Slider, Widget

_EARLY_STEP_COUNT = 150


def build_scene(context: LocalMinimaContext) -> Scene:
    landscape, paths = compute_paths(context)
    timeline, intercept_fixed = _build_timeline(context, len(paths) - 1), landscape.intercept_fixed
    landscape_chart = build_landscape_chart(landscape)
    hint = format_message("Drag a start" if context.is_export else "Drag a start, or click to add one")
    landscape_chart.click_action, landscape_chart.hint = "drop", hint
    regression_cost = regression.get_displayed_cost(context, intercept_fixed)
    regression_chart = regression.build_chart(context, intercept_fixed)
    regression_alpha, starts = regression.choose_alpha(regression_cost), create_start_variables(context)
    tracks = build_tracks(context, landscape, paths, starts, timeline)
    final_minima = [trace_final_minima(landscape, track) for track in tracks]
    for index, (start, track, is_at_minimum) in enumerate(zip(starts, tracks, final_minima, strict=True)):
        visibilities = _trace_style_visibilities(is_at_minimum)
        landscape_chart.marks += _build_path_marks(track, visibilities, intercept_fixed)
        landscape_chart.marks.append(_build_start_handle(landscape, start, index))
        regression_track = regression.build_track(
            regression_cost, regression_chart, regression_alpha, start, timeline.current_tick
        )
        regression_chart.marks += _build_path_marks(regression_track, visibilities, intercept_fixed)

    template = "Regression has the same starts, stretched to fit its chart, and α = {alpha:exact}."
    notes = [format_message(template, alpha=regression_alpha)]
    if context.settings.steps > MAX_DENSE_STEP_COUNT:
        notes.append(format_message("This page shows the first {steps} steps.", steps=MAX_DENSE_STEP_COUNT))
    verdicts = describe_final_minima(landscape, paths), regression.describe_optimum(context, intercept_fixed)
    return Scene(
        [landscape_chart, regression_chart],
        Layout("ab", "a b") if intercept_fixed else Layout("aaabbbb", phone="a a a b b", projector="ab"),
        timeline,
        runs=[track.run_values for track in tracks],
        controls=_build_alpha_controls(context, landscape),
        extra_controls=[
            controls.build_steps_field(context),
            # An export has no server to write the dragged starts into this field.
            *([] if context.is_export else [controls.build_text_field(context, "starts", "starts", 38)]),
            Button("clear", format_message("Keep only the last start"), is_enabled=len(starts) > 1),
        ],
        verdicts=[Paragraph(verdict, "plain") for verdict in verdicts],
        preview_text=describe_traced_minima(landscape, final_minima, len(paths) - 1),
        notes=notes,
        gestures=build_start_gestures(context),
    )


def _build_timeline(context: LocalMinimaContext, step_count: int) -> Timeline:
    """Sample the steps after the early ones, to keep a response small. An export has Python's value for every step."""
    if context.is_export:
        return context.build_timeline(step_count)
    focus_tick = context.focus_tick
    sampled = np.arange(_EARLY_STEP_COUNT, step_count, 12)
    parts = [np.arange(_EARLY_STEP_COUNT), sampled, sampled + 1, focus_tick + np.arange(-8, 16), np.array([step_count])]
    return Timeline(np.unique(np.concatenate(parts).clip(0, step_count)))


def _trace_style_visibilities(is_at_minimum: Sequence[Expression]) -> list[Value]:
    """Return whether a run has each basin's style, and last the neutral one, as it does during a question."""
    visibilities = [IS_ANSWERED * each for each in is_at_minimum]
    return [*visibilities, 1 - sum(visibilities)]


def _build_path_marks(track: Track, visibilities: Sequence[Value], intercept_fixed: bool) -> list[Mark]:
    """Return the path in each style, since a drag can change its basin. One of them is visible."""
    path = track.build_path(track.theta1, track.cost) if intercept_fixed else track.build_path(*track.theta)
    styles = zip((*BASIN_STYLES, NEUTRAL_STYLE), visibilities, strict=True)
    return [replace(path, visibility=visibility, **style) for style, visibility in styles]


def _build_start_handle(landscape: Landscape, start: Pair, index: int) -> Dot:
    x, y = (start[1], landscape.compute_cost(*start)) if landscape.intercept_fixed else start
    return Dot(
        x,
        y,
        9,
        label="" if index else format_message("start"),
        shape="ring",
        action=f"start{index}",
        drag_axes="x" if landscape.intercept_fixed else "xy",
        accessible_name=format_message("Start {n}", n=index + 1),
    )


def _build_alpha_controls(context: LocalMinimaContext, landscape: Landscape) -> list[Widget]:
    """The slider marks the range of α in which every minimum is stable."""
    field = controls.build_text_field(context, "rate", "α")
    field.prefix, field.requires_positive = format_message("On the made-up cost"), True
    max_eigenvalue = max(np.linalg.eigvalsh(landscape.hessian(minimum))[-1] for minimum in landscape.minima)
    label, stable_range = format_message("α on the made-up cost"), (0.0, float(2 / max_eigenvalue))
    return [field, Slider("rate", label, context.settings.rate, 0.01, 10, stable_ranges=[stable_range])]
