"""The plausible ways to read one block: a role for each series, and a step for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .blocks import Block
from .columns import Column
from .labels import ANY_QUANTITY, IGNORED, THETA
from .tokens import Role

type Integers = NDArray[np.int64]
type Doubt = Literal["", "order", "steps", "start", "unread"]
"""Why an interpretation cannot support the verdict "right".

"order": it reverses a vector. "steps": its steps are inferred from the values. "start": it reads the only θ as the
start. "unread": it skips numbers that could be θ or J.
"""

_MAX_UNLABELLED_COUNT = 5


class Segment(NamedTuple):
    indices: Integers
    """The indices of its numbers in the output."""
    role: Role
    steps: Integers


@dataclass(frozen=True)
class Interpretation:
    segments: Sequence[Segment]
    penalty: float = 0.0
    """How unusual it is, in bits."""
    doubt: Doubt = ""


def list_interpretations(block: Block, blocks: list[Block], step_count: int) -> list[Interpretation]:
    """Return the interpretations of `block`, one of `blocks`, for a run of `step_count` steps."""
    interpretations = list(_interpret_table(block, blocks, step_count))
    for penalty, tables in _list_reshapes(block, step_count):
        for parts in product(*(_interpret_table(table, blocks, step_count) for table in tables)):
            if not any(part.doubt for part in parts):
                segments = [segment for part in parts for segment in part.segments]
                interpretations.append(Interpretation(segments, penalty + sum(part.penalty for part in parts)))
    return sorted(interpretations, key=lambda interpretation: interpretation.penalty)


def _list_reshapes(block: Block, step_count: int) -> Iterator[tuple[float, list[Block]]]:
    """Yield other table shapes that unlabelled numbers can have, each with its penalty."""
    first, row_count = block.series[0], block.row_count
    if block.counters or any(series.label != ANY_QUANTITY for series in block.series):
        return
    if row_count == 1 and len(block.series) > 1:
        numbers = [series.numbers[0] for series in block.series]
        yield 3, [Block([replace(first, label=("J",), numbers=numbers)])]
        if len(numbers) > 2 and first.numbers[0].text in (str(step_count), str(step_count - 1)):
            yield 1, [Block(block.series[1:], [int(first.numbers[0].text)])]
    elif len(block.series) == 1:
        for width in (width for width in (2, 3) if not row_count % width):
            series = [replace(first, numbers=first.numbers[position::width]) for position in range(width)]
            yield -1 if width == row_count else 2, [Block(series)]
        if row_count > 3:  # A history of J, with θ before or after it.
            for theta, costs in (first.numbers[-2:], first.numbers[:-2]), (first.numbers[:2], first.numbers[2:]):
                pair = [replace(first, label=THETA, timing="final", numbers=[number]) for number in theta]
                yield 3, [Block([replace(first, label=("J",), numbers=costs)]), Block(pair)]


def _interpret_table(block: Block, blocks: list[Block], step_count: int) -> Iterator[Interpretation]:
    indices = [np.array([number.index for number in series.numbers]) for series in block.series]
    numberings = _list_numberings(block, step_count) if block.row_count > 1 or block.counters else None
    for roles, role_penalty, role_doubt in _list_role_assignments(block.series):
        used_roles = set(roles) - {"ignored"}
        if not used_roles:
            yield Interpretation([], role_penalty, role_doubt)
            continue
        has_theta, has_cost = bool(used_roles & set(THETA)), bool(used_roles - set(THETA))
        can_lag = has_cost and (has_theta if block.row_count > 1 else bool(block.counters))
        single_steps = () if numberings else _list_single_steps(block, used_roles, blocks, step_count)
        for rank, (steps, doubt) in enumerate(numberings or single_steps):
            # A loop often prints the J that it computed before the update, beside θ or the step number after it.
            for lag in (0, 1) if can_lag and steps.min() else (0,):
                segments = [
                    Segment(series_indices, role, steps if role in THETA else steps - lag)
                    for series_indices, role in zip(indices, roles, strict=True)
                    if role != "ignored"
                ]
                yield Interpretation(segments, role_penalty + np.log2(1 + rank) + lag / 2, role_doubt or doubt)


def _list_role_assignments(all_series: list[Column]) -> Iterator[tuple[tuple[Role, ...], float, Doubt]]:
    options: list[tuple[Role, ...]] = []
    for series in all_series:
        if sum(len(roles) > 1 for roles in options) >= _MAX_UNLABELLED_COUNT and len(series.label) > 1:
            options.append(("ignored",))
        else:
            options.append(series.label if series.certainty == "labelled" else series.label + IGNORED)
    for roles in product(*options):
        pairs = list(zip(all_series, roles, strict=True))
        chosen = [role for series, role in pairs if len(series.label) > 1 and role != "ignored"]
        if any(roles.count(role) > 1 for role in chosen):
            continue
        penalty = 0.0
        doubt: Doubt = ""
        if "θ₀" in roles and "θ₁" in roles:
            first, second = roles.index("θ₀"), roles.index("θ₁")
            is_slope_first = all_series[min(first, second)].label[0] == "θ₁"
            if "θ₀" in chosen and (first > second) != is_slope_first:
                penalty += 1
                doubt = "order" if all_series[first].is_vector and all_series[second].is_vector else ""
            penalty += 0.5 * ("J" in chosen and roles.index("J") < first)
        else:
            penalty += 1.5 * ("θ₁" in chosen) + 2 * ("θ₀" in chosen)
        for series, role in pairs:
            if role == "ignored":
                penalty, doubt = penalty + 4, "unread"
            elif role == "J" and len(series.label) > 1:
                penalty += 4 * series.numbers[0].text.startswith("-") + (series.label[0] == "MSE")
            elif role == "MSE":
                penalty += series.label[0] == "J"
        yield roles, penalty, doubt


def _list_single_steps(
    block: Block, roles: set[Role], blocks: list[Block], step_count: int
) -> Iterator[tuple[Integers, Doubt]]:
    """Yield the steps at which a program can have printed the one row of `block`."""
    timing, has_theta = block.series[0].timing, bool(roles & set(THETA))
    later = [other for other in blocks if other.series[0].numbers[0].index > block.last_index]
    has_later_value = any(roles & set(series.label) for other in later for series in other.series)
    if timing == "initial":
        candidates = [0] if has_theta else [0, min(step_count, 1)]
    elif timing == "final" or not later:
        candidates = [step_count]
    else:
        candidates = [0, step_count] if has_later_value else [step_count, 0]
    has_log = any(other.row_count > 2 for other in blocks)
    if not has_theta and has_log and step_count and timing != "initial":  # The last J of that log.
        candidates.append(step_count - 1)
    for step in dict.fromkeys(candidates):
        is_doubtful = has_theta and not (step == step_count or timing or has_later_value or has_log)
        yield np.array([step]), "start" if is_doubtful else ""


def _list_numberings(block: Block, step_count: int) -> list[tuple[Integers, Doubt]]:
    """Return the steps that the rows can have. Programs count from 0 or 1, and print before or after the update."""
    candidates = _shift_counters(block.counters, step_count) if block.counters else _space_rows(block, step_count)
    return [(steps, "") for steps in {steps.tobytes(): steps for steps in candidates}.values()]


def _shift_counters(counters: list[int], step_count: int) -> Iterator[Integers]:
    steps = np.array(counters)
    for shift in (0,) if counters == [step_count] else (0, 1, -1) if steps.min() else (1, 0):
        yield steps + shift
        if counters[-1] == step_count:  # The last row may have been printed after the loop.
            yield np.append(steps[:-1] + shift, step_count)


def _space_rows(block: Block, step_count: int) -> Iterator[Integers]:
    row_count = block.row_count
    rows = np.arange(row_count)
    tail = [rows + step_count - row_count + shift for shift in (1, 0) if step_count > row_count]
    if block.series[0].follows_ellipsis:
        yield from tail
    if row_count == 2 and step_count != 2:
        yield np.array([0, step_count])
    yield from (rows + first for first in ((1, 0) if row_count > 2 or step_count == 2 else (1,)))
    # Evenly spaced rows that cover the run, perhaps followed by the final values.
    for gap_count in row_count, row_count - 1, row_count - 2:
        if gap_count and not step_count % gap_count and (stride := step_count // gap_count):
            for first in (0, 1, stride) if gap_count > row_count - 2 else (0,):
                yield np.minimum(first + stride * rows, step_count)
    yield from tail[:1] if row_count == 2 else tail
    if row_count == 2:  # The result, printed twice.
        yield np.array([step_count, step_count])
