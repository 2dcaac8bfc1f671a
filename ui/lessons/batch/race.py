"""Batch, mini-batch and stochastic descent on one timeline, whose tick is the number of examples read."""

import math
from copy import replace
from dataclasses import dataclass
from functools import partial

import numpy as np

from core import Dataset, chapter, descend
from core.stochastic import descend_in_batches, sample_dataset, shuffle_row_indices
from core.text.formatting import format_message, format_number, round_down
from ui.lessons.batch.settings import MAX_PASS_COUNT, BatchContext
from ui.rendering.scene_builder import is_preview_accurate
from ui.scene.expression import (
    Expression,
    Value,
    create_constant,
    evaluate_value,
    omit_precomputed_values,
    take_element,
    trace_loop,
    with_precomputed_value,
)
from ui.scene.marks import SERIES_STYLES, UPDATE_STYLES, MarkStyle
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack, Track

MAX_ROW_COUNT = 500
MAX_READ_COUNT = 20_000
"""A race ends with the pass in which this many examples have been read."""
_STOCHASTIC_STYLE: MarkStyle = {"color": "s1", "shape": "square", "width": 1.8}
_OUTCOME_TEMPLATES = (
    "α is too large: batch descent diverges, so no method wins.",
    "The winner is {first} descent.",
    "It is a tie between {first} and {second} descent.",
    "All three methods tie.",
)
"""Indexed by the number of winners."""

type BatchColumns = tuple[list[Expression], list[Expression]]
"""The x and y values of one step's examples."""


@dataclass
class MethodRun:
    label: str
    batch_size: int
    step_count: Expression
    """The number of completed steps at each tick."""
    track: Track
    next_batch: BatchColumns | None = None
    """None for batch descent, which reads every example."""

    @property
    def final_cost(self) -> float:
        cost = float(evaluate_value(self.track.cost)[-1])
        return math.inf if math.isnan(cost) else cost


@dataclass
class Race:
    data: Dataset
    pass_count: int
    timeline: Timeline
    methods: list[MethodRun]
    """Batch, mini-batch and stochastic, in that order."""
    batch_diverges: bool

    @property
    def winners(self) -> list[MethodRun]:
        """The methods with the lowest final J, to the displayed precision.

        There are none if batch descent diverges. Otherwise its J never increases, so no winner ends above its start.
        """
        if self.batch_diverges:
            return []
        lowest = format_number(min(method.final_cost for method in self.methods))
        return [method for method in self.methods if format_number(method.final_cost) == lowest]


def sample_race_data(data: Dataset) -> Dataset:
    """Return a sample if `data` is large, since one batch step on it could exceed `MAX_READ_COUNT`."""
    return sample_dataset(data, MAX_ROW_COUNT)


def suggest_stochastic_alpha(data: Dataset, max_fraction: float = 0.5) -> float:
    """Return an α with which no stochastic step removes more than `max_fraction` of its example's error."""
    return round_down(max_fraction / (1 + np.abs(sample_race_data(data).x).max() ** 2))


def get_max_pass_count(data: Dataset) -> int:
    return min(math.ceil(MAX_READ_COUNT / data.m), MAX_PASS_COUNT)


def run_race(context: BatchContext) -> Race:
    data, settings, alpha = sample_race_data(context.data), context.settings, context.get_variable("alpha")
    pass_count = min(settings.passes, get_max_pass_count(data))
    timeline = replace(context.build_timeline(pass_count * data.m), unit="example", playback_rate=(6, 0.35))
    index_count = pass_count * data.m + settings.size  # The last frame shows one more batch.
    row_indices = context.session.get_or_compute(
        ("row order", data.m, index_count, settings.seed),
        lambda: shuffle_row_indices(data.m, index_count, settings.seed),
    )
    rows, x, y = create_constant(row_indices), create_constant(data.x), create_constant(data.y)

    def select_batch(step: Value, batch_size: int) -> BatchColumns:
        batch_rows = [take_element(rows, step * batch_size + offset) for offset in range(batch_size)]
        return [take_element(x, row) for row in batch_rows], [take_element(y, row) for row in batch_rows]

    def run_in_batches(name: str, batch_size: int, style: MarkStyle) -> MethodRun:
        def update_theta(step: Expression, theta: list[Expression]) -> chapter.Pair:
            compute_gradient = partial(chapter.slopes, *select_batch(step, batch_size))
            return chapter.simultaneous(compute_gradient, alpha, (theta[0], theta[1]))

        step_count = Expression("floor", timeline.current_tick / batch_size)
        batches = row_indices[: index_count // batch_size * batch_size].reshape(-1, batch_size)
        path = descend_in_batches(data, settings.alpha, settings.start, batches)[timeline.ticks // batch_size]
        traced = trace_loop(update_theta, context.start, step_count)
        theta0, theta1 = map(with_precomputed_value, traced, path.T, strict=False)
        track = Track.from_theta(data.bowl, (theta0, theta1), name, style)
        return MethodRun(format_message(name), batch_size, step_count, track, select_batch(step_count, batch_size))

    batch_run = descend(data, settings.alpha, settings.start)
    batch_step_count = Expression("floor", timeline.current_tick / data.m)
    batch_track = RunTrack(batch_run, batch_step_count, alpha, context.start, "batch", UPDATE_STYLES["simultaneous"])
    methods = [
        MethodRun(format_message("batch"), data.m, batch_step_count, batch_track),
        run_in_batches("mini-batch", min(settings.size, data.m), SERIES_STYLES[2]),
        run_in_batches("stochastic", 1, _STOCHASTIC_STYLE),
    ]
    if is_preview_accurate(data.bowl):
        omit_precomputed_values(*(value for method in methods for value in (*method.track.theta, method.track.excess)))
    return Race(data, pass_count, timeline, methods, batch_run.fate == "diverges")


def describe_result(race: Race) -> str:
    labels, costs = [winner.label for winner in race.winners], [method.final_cost for method in race.methods]
    if math.isinf(min(costs)):
        return format_message("α is too large: J overflows for all three methods.")
    template = _OUTCOME_TEMPLATES[len(labels)]
    outcome = format_message(template, **dict(zip(("first", "second"), labels, strict=False)))
    template = "The last J is {batch} for batch, {mini} for mini-batch and {one} for stochastic. The minimum is {low}."
    values = format_message(template, batch=costs[0], mini=costs[1], one=costs[2], low=race.data.bowl.min_cost)
    return f"{outcome} {values}"
