"""Descent on the synthetic cost from each start, and the minimum at which each run ends."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from core import chapter
from core.chapter import Pair
from core.landscape import CURVE, SURFACE, Landscape
from core.quadratic_cost import Array
from core.text.formatting import format_message, format_plural
from ui.lessons.local_minima.landscape_charts import MINIMUM_LABELS, NEUTRAL_STYLE
from ui.lessons.local_minima.settings import LocalMinimaContext
from ui.scene.expression import Expression, Value, clamp_value, take_last_frame, trace_loops, with_precomputed_value
from ui.scene.text import NumberSlot, Text, TextBranch, format_text, select_text
from ui.scene.timeline import MAX_DENSE_STEP_COUNT, Timeline
from ui.scene.tracks import Track


def get_landscape(context: LocalMinimaContext) -> Landscape:
    return CURVE if context.settings.view == "curve" else SURFACE


def compute_paths(context: LocalMinimaContext) -> tuple[Landscape, Array]:
    """Return the view's cost, and θ indexed by [step, start, parameter]."""
    settings, landscape = context.settings, get_landscape(context)
    starts = [(0.0, *start) if landscape.intercept_fixed else start for start in settings.starts]
    return landscape, landscape.run_descent(starts, settings.rate, min(settings.steps, MAX_DENSE_STEP_COUNT))


def build_tracks(
    context: LocalMinimaContext, landscape: Landscape, paths: Array, starts: Sequence[Pair], timeline: Timeline
) -> list[Track]:
    """Return the tracks of `paths`, as expressions of α and of `starts`."""
    alpha = context.get_variable("rate")

    def update_theta(_: Expression, theta: list[Expression]) -> Pair:
        return chapter.simultaneous(cache(landscape.slopes), alpha, (theta[0], theta[1]))

    tracks = []
    for index, traced in enumerate(trace_loops(update_theta, starts, timeline.current_tick)):
        theta0, theta1 = map(with_precomputed_value, traced, paths[timeline.ticks, index].T, strict=True)
        theta = 0.0 if landscape.intercept_fixed else theta0, theta1
        tracks.append(Track(f"start {index + 1}", *theta, landscape.compute_cost(*theta), NEUTRAL_STYLE))
    return tracks


def trace_final_minima(landscape: Landscape, track: Track) -> list[Expression]:
    """Return, for each minimum, whether `track` ends there."""
    final_theta = tuple(map(take_last_frame, track.theta))
    return [landscape.is_at_minimum(index, *final_theta) for index in range(len(MINIMUM_LABELS))]


def describe_traced_minima(landscape: Landscape, final_minima: Sequence[Sequence[Value]], step_count: int) -> Text:
    """Return the counts of `describe_final_minima` for a preview, from the `trace_final_minima` of each run."""
    counts = [sum(each) for each in zip(*final_minima, strict=True)]
    counts.append(len(final_minima) - sum(counts))
    sentences: list[TextBranch | str | NumberSlot] = []
    for count, (singular, plural, slots) in zip(counts, _list_count_templates(landscape, step_count), strict=True):
        options = (format_text(f"{template} ", n=count, **slots) for template in (singular, plural))
        sentences += select_text(clamp_value(count, 0, 2), "", *options)
    return sentences


def _list_count_templates(landscape: Landscape, step_count: int) -> list[tuple[str, str, dict[str, object]]]:
    """Return the singular and plural templates with their slots: for each minimum, and last for no minimum."""
    at_minimum = "1 run ends at {label} (J = {cost:3}).", "{n} runs end at {label} (J = {cost:3})."
    elsewhere = "At step {step}, 1 run is not at a minimum.", "At step {step}, {n} runs are not at a minimum."
    minima = zip(MINIMUM_LABELS, landscape.cost(landscape.minima), strict=True)
    return [
        *((*at_minimum, {"label": label, "cost": cost}) for label, cost in minima),
        (*elsewhere, {"step": step_count}),
    ]


def find_final_minima(landscape: Landscape, paths: Array) -> list[int | None]:
    """Return, for each run, the index of the minimum at which it ends, or None."""
    return [landscape.find_minimum_index(theta) for theta in paths[-1]]


def describe_final_minima(landscape: Landscape, paths: Array) -> str:
    indices, templates = find_final_minima(landscape, paths), _list_count_templates(landscape, len(paths) - 1)
    messages = [
        format_plural(indices.count(index), singular, plural, **slots)
        for index, (singular, plural, slots) in zip((*range(len(MINIMUM_LABELS)), None), templates, strict=True)
        if index in indices
    ]
    # A large α amplifies rounding errors, so a run that starts at a minimum can still leave it.
    is_constant = np.abs(paths - paths[0]).max(axis=(0, 2)) < 1e-12
    if len(paths) > 1 and any(indices[run_index] is not None for run_index in np.flatnonzero(is_constant)):
        messages.append(format_message("A run that starts at a minimum stays there."))
    return " ".join(messages)
