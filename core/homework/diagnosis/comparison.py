"""The comparison of one answer with the correct run."""

import math
from dataclasses import dataclass
from functools import cached_property

from ...text.formatting import format_message, format_number, format_plural
from ..parsing.answer import Answer, SubmittedValue, is_log, list_steps_after_start
from ..simulation.predictions import Prediction
from .advice import format_list
from .search import Search

_MAX_HAND_STEP_COUNT, _MAX_HAND_ROW_COUNT, _MAX_HAND_DECIMAL_COUNT = 4, 6, 4
_MAX_RELATIVE_ERROR = 5e-3
"""A value with a larger relative error has too few digits."""


@dataclass(frozen=True)
class Comparison:
    search: Search
    answer: Answer
    is_practice: bool = False
    """Whether the summary must not reveal any correct value."""

    @cached_property
    def rows(self) -> list[tuple[SubmittedValue, Prediction]]:
        """Each submitted value, with what a correct program prints for it."""
        return list(zip(self.answer, self.search.predict_correct(self.answer), strict=True))

    @cached_property
    def wrong_values(self) -> list[SubmittedValue]:
        return [submitted for submitted, expected in self.rows if not expected.matches_rounded(submitted.number)]

    @property
    def has_wrong_number(self) -> bool:
        return any(submitted.number.is_finite for submitted in self.wrong_values)

    @property
    def last_step(self) -> int:
        return self.answer[-1].step

    @property
    def is_log(self) -> bool:
        return is_log(self.answer)

    @property
    def is_hand_problem(self) -> bool:
        """Whether the problem is small, and its answer is a short decimal."""
        exercise = self.search.exercise
        if self.last_step > _MAX_HAND_STEP_COUNT or exercise.data.m > _MAX_HAND_ROW_COUNT:
            return False
        theta = exercise.run.theta(self.last_step).tolist()
        return all(abs(value) < 1e5 and abs(value - round(value, _MAX_HAND_DECIMAL_COUNT)) < 1e-10 for value in theta)

    @property
    def has_too_few_digits(self) -> bool:
        """Whether every step has a quantity with too few digits. A value near 0 is judged beside the larger ones."""
        run = self.search.exercise.run
        min_magnitudes = {"J": 1e-3 * run.bowl.scale_y**2}
        largest = float(abs(run.theta(self.last_step)).max())
        precise = {
            (submitted.step, submitted.quantity)
            for submitted, expected in self.rows
            if submitted.number.compute_error(expected.value)
            <= _MAX_RELATIVE_ERROR * max(abs(expected.value), min_magnitudes.get(submitted.quantity, largest / 100))
            + expected.tolerance
        }
        imprecise_steps = {each.step for each in self.answer if (each.step, each.quantity) not in precise}
        return imprecise_steps.issuperset(list_steps_after_start(self.answer))

    @property
    def has_converged(self) -> bool:
        run = self.search.exercise.run
        return bool(run.excess(self.last_step) <= run.bowl.arrival_excess)

    @property
    def difference_message(self) -> str:
        wrong_values = self.wrong_values or [row[0] for row in self.rows if misses_exact_answer(row)]
        step = wrong_values[0].step
        wrong_values = [submitted for submitted in wrong_values if submitted.step == step]
        if self.is_practice:
            names = format_list([format_message(submitted.quantity) for submitted in wrong_values])
            return format_plural(len(wrong_values), "Your {names} is wrong.", "Your {names} are wrong.", names=names)
        if self.is_log:
            template = "The first difference in your log is at step {step}, where the correct run gives {values}."
            return format_message(template, step=step, values=self.format_expected(wrong_values))
        if step != self.last_step:
            template = "At step {step}, the correct run gives {values}."
            return format_message(template, step=step, values=self.format_expected(wrong_values))
        wrong_quantities = {submitted.quantity for submitted in wrong_values}
        final_quantities = dict.fromkeys(submitted.quantity for submitted in self.answer if submitted.step == step)
        correct_names = [format_message(quantity) for quantity in final_quantities if quantity not in wrong_quantities]
        if not correct_names:
            return format_message("The correct run gives {values}.", values=self.format_expected(wrong_values))
        return format_plural(
            len(correct_names),
            "Your {names} is right, but the correct run gives {values}.",
            "Your {names} are right, but the correct run gives {values}.",
            names=format_list(correct_names),
            values=self.format_expected(wrong_values),
        )

    def format_expected(self, submitted_values: Answer) -> str:
        return format_list(
            list(map(_format_expected, submitted_values, self.search.predict_correct(submitted_values), strict=True))
        )


def misses_exact_answer(row: tuple[SubmittedValue, Prediction]) -> bool:
    submitted, expected = row
    return submitted.quantity != "J" and submitted.number.compute_error(expected.value) > 1e-6


def _format_expected(submitted: SubmittedValue, expected: Prediction) -> str:
    if not math.isfinite(expected.value):
        return format_message("an overflow in {name}", name=format_message(submitted.quantity))
    digits = min(
        max(
            submitted.number.significant_digit_count + 1,
            6 if abs(expected.value - round(expected.value, 4)) < 1e-10 else 4,
        ),
        15,
    )
    if submitted.number.is_finite and not expected.matches_rounded(submitted.number):
        # Enough digits to include the first one that differs.
        shared_digit_count = math.log10(
            1 + abs(expected.value) / max(submitted.number.compute_error(expected.value), 1e-300)
        )
        digits = int(min(digits, max(shared_digit_count + 3, 7)))
    value = format_number(expected.value if abs(expected.value) > expected.tolerance else 0, digits)
    name = format_message(submitted.quantity if submitted.factor == 1 else "MSE")
    return format_message("{name} = {value}", name=name, value=value)
