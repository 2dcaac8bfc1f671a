"""The plausible readings of a whole output, ranked by their agreement with the correct run."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product, takewhile

import numpy as np
from numpy.typing import NDArray

from ...quadratic_cost import Array
from ...run import Run
from ...text.formatting import format_message
from ...text.typed_number import parse_typed_number
from ..simulation.predictions import QUANTITIES, Prediction, Quantity, compute_min_drift
from .annotations import Annotations
from .answer import Answer, Log, SubmittedValue
from .blocks import Block, group_blocks
from .columns import group_columns
from .interpretations import Doubt, Integers, Interpretation, Segment, list_interpretations
from .tokens import ROLES, Role, find_numbers

_SAMPLE_STEP_COUNT, _SCORED_ROW_COUNT = 20, 4
_MAX_BLOCK_COUNT, _MAX_READING_COUNT, _MAX_INFERRED_STEP = 40, 24, 20_000
_MSE, _STEP, _IGNORED = (ROLES.index(role) for role in ("MSE", "step", "ignored"))


class ParsedOutput:
    """A program's output, with the values that the student typed for step `step_count`, which replace printed ones."""

    def __init__(
        self,
        printed: str,
        typed: Answer,
        step_count: int,
        run: Run,
        predict_correct: Callable[[Answer], list[Prediction]],
        number_roles: Mapping[int, Role],
        column_roles: Mapping[int, Role],
    ) -> None:
        self.typed, self.step_count, self.run, self.predict_correct = typed, step_count, run, predict_correct
        self.numbers = find_numbers(printed)
        self.number_roles = {index: role for index, role in number_roles.items() if 0 <= index < len(self.numbers)}
        self.columns = group_columns(self.numbers, column_roles)
        self.blocks = group_blocks(self.columns, self.number_roles, run.start)
        self.series = [series for block in self.blocks for series in block.series]
        self._matches: dict[tuple[int, Role, int], bool] = {}

    @property
    def has_too_many_blocks(self) -> bool:
        return len(self.blocks) > _MAX_BLOCK_COUNT

    def list_agreeing_readings(self) -> list[Reading]:
        """Return the readings in which every sampled value is correct. Those with no doubt come first."""
        options = [
            sorted((each for each in ranked if self._count_matches(each)[0]), key=_get_doubt_rank)[:3]
            for ranked in self._ranked_interpretations
        ]
        readings = [Reading(self, parts) for parts in islice(product(*options), _MAX_READING_COUNT)]
        return sorted(readings, key=_get_doubt_rank)

    def list_likely_readings(self) -> list[Reading]:
        """Return the best reading, and those that differ from it in one block. They skip numbers only if they must."""
        options = [
            [each for each in ranked if each.doubt in ("", "order")] or ranked
            for ranked in self._ranked_interpretations
        ]
        best = [ranked[0] for ranked in options]
        variants = [
            (rank, [*best[:position], alternative, *best[position + 1 :]])
            for position, ranked in enumerate(options)
            if not self._count_matches(ranked[0])[0]
            for rank, alternative in enumerate(ranked[1:_MAX_READING_COUNT])
        ]
        variants.sort(key=lambda variant: variant[0])
        return [Reading(self, parts) for parts in [best, *(parts for _, parts in variants[:_MAX_READING_COUNT])]]

    def create_value(self, index: int, role: Role, step: int) -> SubmittedValue:
        quantity: Quantity = "θ₀" if role == "θ₀" else "θ₁" if role == "θ₁" else "J"
        number = parse_typed_number(self.numbers[index].text, format_message(quantity))
        return SubmittedValue(step, quantity, number, 2.0 if role == "MSE" else 1.0)

    @cached_property
    def values(self) -> Array:
        """The value of each number, with NaN for an overflow."""
        values = np.array([number.text.replace("∞", "inf") for number in self.numbers], dtype=float)
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def last_digit_values(self) -> Array:
        parts = (number.text.lower().partition("e") for number in self.numbers)
        with np.errstate(over="ignore"):
            return 10.0 ** np.array([float(power or 0) - len(digits.partition(".")[2]) for digits, _, power in parts])

    @cached_property
    def _ranked_interpretations(self) -> list[list[Interpretation]]:
        """For each block: first those whose sample is correct, then by the number of correct values at the top."""
        all_ranked = []
        for block in () if self.has_too_many_blocks else self.blocks:
            candidates = list_interpretations(block, self.blocks, self.step_count)
            if all(each.doubt or not self._count_matches(each)[0] for each in candidates):
                candidates += self._infer_steps(block, candidates)
            all_ranked.append(sorted(candidates, key=self._rank_interpretation))
        return all_ranked

    def _rank_interpretation(self, interpretation: Interpretation) -> tuple[bool, float]:
        is_correct, match_count = self._count_matches(interpretation)
        return not is_correct, interpretation.penalty - 5 * match_count

    def _count_matches(self, interpretation: Interpretation) -> tuple[bool, int]:
        """Return whether a sample of rows is correct, and how many values in it precede an error in their series."""
        is_correct, match_count = True, 0
        for indices, role, steps in interpretation.segments:
            rows = [*range(min(len(indices) - 1, _SCORED_ROW_COUNT)), -1]
            keys = [(int(indices[row]), role, int(steps[row])) for row in rows]
            if missing := [key for key in keys if key not in self._matches]:
                values = [
                    self.create_value(index, self.number_roles.get(index, role), step) for index, _, step in missing
                ]
                for key, value, expected in zip(missing, values, self.predict_correct(values), strict=True):
                    is_skipped = self.number_roles.get(key[0]) in ("step", "ignored")
                    self._matches[key] = is_skipped or expected.matches_rounded(value.number)
            leading_count = len(list(takewhile(self._matches.__getitem__, keys)))
            is_correct, match_count = is_correct and leading_count == len(keys), match_count + leading_count
        return is_correct, match_count

    def _infer_steps(self, block: Block, candidates: list[Interpretation]) -> Iterator[Interpretation]:
        """Yield evenly spaced steps that start where the correct run is nearest to the first two rows."""
        if block.counters or block.row_count < 3:
            return
        steps = np.arange(min(self.step_count, _MAX_INFERRED_STEP) + 1)
        correct = np.column_stack([self.run.theta(steps), self.run.cost(steps)])
        tables = (each for each in candidates if each.segments and len(each.segments[0].indices) == block.row_count)
        assignments = {tuple(segment.role for segment in each.segments): each for each in tables if not each.doubt}
        for interpretation in islice(assignments.values(), 6):
            indices, role, _ = interpretation.segments[0]
            expected = 2 * correct[:, 2] if role == "MSE" else correct[:, ROLES.index(role)]
            with np.errstate(invalid="ignore"):
                distances = np.nan_to_num(abs(expected - self.values[indices[:2], None]), nan=np.inf)
            first, second = distances.argmin(axis=1)
            inferred = first + (second - first) * np.arange(block.row_count)
            if first < second and inferred[-1] <= self.step_count + 1:
                segments = [Segment(each.indices, each.role, inferred) for each in interpretation.segments]
                yield Interpretation(segments, interpretation.penalty, "steps")


@dataclass(frozen=True)
class Reading:
    """One interpretation of each block of `output`."""

    output: ParsedOutput
    interpretations: Sequence[Interpretation]

    @property
    def doubt(self) -> Doubt:
        return max(self.interpretations, key=_get_doubt_rank, default=Interpretation([])).doubt

    @cached_property
    def answer(self) -> Answer:
        """The typed values, and the printed ones at the first steps, a sample of later ones, and the first errors."""
        roles, steps = self._assignment
        indices = np.flatnonzero(roles < _STEP)
        indices = indices[np.argsort(steps[indices], kind="stable")]
        all_steps = np.unique(steps[indices])
        if len(all_steps) > 2 * _SAMPLE_STEP_COUNT:
            spaced = all_steps[np.linspace(0, len(all_steps) - 1, _SAMPLE_STEP_COUNT).astype(int)]
            sampled = [*all_steps[:_SAMPLE_STEP_COUNT], *spaced, *self._find_first_errors(indices)]
            indices = indices[np.isin(steps[indices], sampled)]
        return sorted([*self._create_values(indices), *self.output.typed], key=lambda submitted: submitted.step)

    @property
    def log(self) -> Log:
        """Every value, with the typed ones."""
        (roles, steps), typed = self._assignment, self.output.typed
        indices = np.flatnonzero(roles < _STEP)
        all_steps = np.unique([*steps[indices], *(submitted.step for submitted in typed)])
        table = np.full((len(all_steps), 3), np.nan)
        table[np.searchsorted(all_steps, steps[indices]), np.minimum(roles[indices], 2)] = self._get_values(indices)
        for submitted in typed:
            table[np.searchsorted(all_steps, submitted.step), QUANTITIES.index(submitted.quantity)] = submitted.value
        return Log(all_steps.astype(float), table[:, :2], table[:, 2])

    def create_annotations(self, is_undetermined: bool) -> Annotations:
        table = np.zeros((len(self.output.numbers), 7), dtype=np.int64)
        for index, column in enumerate(self.output.columns):
            table[[number.index for number in column.numbers], :4] = [
                (number.start, number.end, number.line, index) for number in column.numbers
            ]
        table[:, 4], table[:, 5] = self._assignment
        unread = self.list_unread()
        for series in self.output.series if is_undetermined else ():
            is_guessed = len(set(series.label) - {"MSE"}) > 1
            if series.numbers[0].index in unread if unread else is_guessed and self.doubt in ("", "order"):
                table[[number.index for number in series.numbers], 6] = 1
        table[list(self.output.number_roles), 6] = 0
        return Annotations(table)

    def list_unread(self) -> list[int]:
        """Return the index of the first number of each series that it skips, and that could be θ or J."""
        indices = (series.numbers[0].index for series in self.output.series)
        return [index for index in indices if self._assignment[0][index] == _IGNORED]

    @cached_property
    def _assignment(self) -> tuple[Integers, Integers]:
        """The role of each number, as an index into `ROLES`, and its step."""
        output = self.output
        roles, steps = np.full(len(output.numbers), _IGNORED), np.full(len(output.numbers), -1)
        for column in output.columns:
            if column.label == ("step",):
                roles[[number.index for number in column.numbers]] = _STEP
        for indices, role, segment_steps in (segment for each in self.interpretations for segment in each.segments):
            roles[indices], steps[indices] = ROLES.index(role), segment_steps
        for index, role in output.number_roles.items():
            roles[index] = ROLES.index(role)
            if steps[index] < 0:
                steps[index] = output.step_count
        for submitted in output.typed:
            is_replaced = np.where(roles == _MSE, 2, roles) == QUANTITIES.index(submitted.quantity)
            roles[is_replaced & (steps == submitted.step)] = _IGNORED
        return roles, np.where(roles < _STEP, steps, -1)

    def _get_values(self, indices: NDArray[np.intp]) -> Array:
        return np.asarray(self.output.values[indices] / np.where(self._assignment[0][indices] == _MSE, 2, 1))

    def _create_values(self, indices: NDArray[np.intp]) -> Answer:
        roles, steps = self._assignment
        return [self.output.create_value(index, ROLES[roles[index]], int(steps[index])) for index in indices.tolist()]

    def _find_first_errors(self, indices: NDArray[np.intp]) -> list[int]:
        """Return the first step with an overflow, and the first with a wrong number. `indices` are in step order."""
        output, values = self.output, self._get_values(indices)
        roles, steps = (column[indices] for column in self._assignment)
        all_steps, rows = np.unique(steps, return_inverse=True)
        with np.errstate(all="ignore"):
            correct = np.column_stack([output.run.theta(all_steps), output.run.cost(all_steps)])
            expected = correct[rows, np.minimum(roles, 2)]
            rounding = output.last_digit_values[indices] / np.where(roles == _MSE, 4, 2)
            is_correct = abs(values - expected) <= rounding + compute_min_drift(steps.astype(float)) * abs(expected)
        error_steps: list[int] = steps[np.isnan(values)][:1].tolist()
        doubtful = indices[np.isfinite(values) & ~is_correct]
        for batch in np.array_split(doubtful, max(math.ceil(len(doubtful) / 100), 1)):
            answer = self._create_values(batch)
            for submitted, prediction in zip(answer, output.predict_correct(answer), strict=True):
                if not prediction.matches_rounded(submitted.number):
                    return [*error_steps, submitted.step]
        return error_steps


def _get_doubt_rank(candidate: Interpretation | Reading) -> int:
    return ("", "order", "steps", "start", "unread").index(candidate.doubt)
