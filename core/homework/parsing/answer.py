"""A student's answer: values of θ₀, θ₁ and J at given steps."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...quadratic_cost import Array
from ...text.typed_number import TypedNumber, parse_typed_number
from ..simulation.predictions import QUANTITIES, Prediction, Quantity


@dataclass(frozen=True)
class SubmittedValue:
    step: int
    quantity: Quantity
    number: TypedNumber
    factor: float = 1.0
    """The ratio of `number` to `quantity`: 2 for a mean squared error."""
    tolerance: float = 0.0
    """An absolute error that is allowed in addition to 64-bit rounding."""

    @classmethod
    def from_float(cls, step: int, quantity: Quantity, value: float, tolerance: float = 0.0) -> SubmittedValue:
        text = f"{value:.16e}" if abs(value) < 1e300 else "nan"
        return cls(step, quantity, parse_typed_number(text), tolerance=tolerance)

    @property
    def value(self) -> float:
        """The value of `quantity`, or NaN after an overflow."""
        return self.number.get_nearest_reading(0) / self.factor

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """An interval that contains every value that `number`, which must be finite, can stand for."""
        readings, margin = list(map(float, self.number.readings)), 1.5 * self.number.last_digit_value
        return min(readings) - margin, max(readings) + margin

    def adjust_prediction(self, prediction: Prediction) -> Prediction:
        """Return the prediction for `number`, given that for `quantity`."""
        if self.factor == 1 and not self.tolerance:
            return prediction
        tolerance = prediction.tolerance * self.factor + self.tolerance
        return replace(prediction, value=prediction.value * self.factor, tolerance=tolerance)


type Answer = list[SubmittedValue]
"""In order of step."""


@dataclass(frozen=True, eq=False)
class Log:
    """What a program printed, step by step. A value that it did not print, or that overflowed, is NaN."""

    steps: Array
    theta: Array
    cost: Array

    @classmethod
    def from_answer(cls, answer: Answer) -> Log:
        rows: dict[int, list[float]] = {}
        for submitted in answer:
            rows.setdefault(submitted.step, [math.nan] * 3)[QUANTITIES.index(submitted.quantity)] = submitted.value
        values = np.array(list(rows.values()))
        return cls(np.array(list(rows), dtype=float), values[:, :2], values[:, 2])


def list_steps(answer: Answer) -> list[int]:
    return list(dict.fromkeys(submitted.step for submitted in answer))


def list_steps_after_start(answer: Answer) -> list[int]:
    """Return the steps of `answer` without step 0, unless that is the only one."""
    return [step for step in list_steps(answer) if step] or [0]


def is_log(answer: Answer) -> bool:
    """Return whether `answer` has more steps than the start and the end."""
    return len(list_steps_after_start(answer)) > 1
