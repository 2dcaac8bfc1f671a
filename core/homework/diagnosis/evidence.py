"""Whether an answer has enough digits to support an explanation.

Evidence is counted in bits: each one halves the chance that an unrelated number would match as well.
"""

import math
from dataclasses import replace

import numpy as np

from ...text.typed_number import TypedNumber
from ..mistakes import COMMON
from ..parsing.answer import Answer
from ..simulation.predictions import Prediction, compute_float32_drift
from .explanations import Explanation

_MARGIN_BITS = 6
_BITS_PER_EXTRA_MISTAKE = 3
_NEIGHBOURHOOD_FACTOR = 32
"""Wrong answers cluster near the correct one. One at distance d from it is drawn from a range of this times d."""


def has_enough_evidence(
    explanation: Explanation,
    answer: Answer,
    predictions: list[Prediction],
    correct_predictions: list[Prediction],
    extra_bits: float,
) -> bool:
    """`predictions` are the output of `explanation`, and `correct_predictions` that of a correct program."""
    rows = [row for row in zip(answer, predictions, correct_predictions, strict=True) if row[0].number.is_finite]
    if explanation.rarity <= COMMON and matches_exactly(answer, predictions):
        return True
    is_float32 = explanation.program.is_float32
    if is_float32 and not is_float32_output(answer):
        return False
    bits_by_step: dict[int, float] = {}
    for submitted, predicted, expected in rows:
        bits = (
            _compute_match_bits(abs(predicted.value), submitted.number, predicted)
            if is_float32
            else _compute_evidence_bits(submitted.number, predicted, expected)
        )
        bits_by_step[submitted.step] = bits_by_step.get(submitted.step, 0) + bits
    # The rows of a log follow from each other, so only the best three count.
    required_bits = explanation.rarity + _MARGIN_BITS + _BITS_PER_EXTRA_MISTAKE * (len(explanation.mistakes) - 1)
    return sum(sorted(bits_by_step.values())[-3:]) >= required_bits + extra_bits


def matches_exactly(answer: Answer, predictions: list[Prediction]) -> bool:
    """Return whether `answer` has both parameters, and each equals its prediction with no rounding."""
    rows = [
        (submitted, predicted)
        for submitted, predicted in zip(answer, predictions, strict=True)
        if submitted.quantity != "J"
    ]
    return len({submitted.quantity for submitted, _ in rows}) == 2 and all(
        predicted.matches_exactly(submitted.number) for submitted, predicted in rows
    )


def _compute_evidence_bits(number: TypedNumber, predicted: Prediction, expected: Prediction) -> float:
    if expected.matches_rounded(number):
        return min(_compute_match_bits(abs(predicted.value), number, predicted), 3)
    bits = _compute_match_bits(
        min(abs(predicted.value), _NEIGHBOURHOOD_FACTOR * abs(predicted.value - expected.value)), number, predicted
    )
    if not predicted.value:
        return 9
    if predicted.matches_exactly(number) and predicted.tolerance < number.last_digit_value / 100:
        # The value ends where the digits do. A last digit of 0 shows that it was not merely rounded there.
        bits += 2 if number.readings[0].as_tuple().digits[-1] else 4
    return bits


def _compute_match_bits(span: float, number: TypedNumber, predicted: Prediction) -> float:
    """Return the bits of information needed to hit the digits of `number` within a range of `span`."""
    return math.log2(max(span / (1.5 * number.last_digit_value + 2 * predicted.tolerance or math.inf), 1))


def is_float32_output(answer: Answer) -> bool:
    """Return whether 32-bit floats can print every number of `answer`, with enough digits to show their rounding."""
    numbers = [submitted.number for submitted in answer if submitted.number.is_finite]
    with np.errstate(over="ignore"):
        return any(number.significant_digit_count >= 6 for number in numbers) and all(
            number.matches_value(float(np.float32(number.get_nearest_reading(0)))) for number in numbers
        )


def allow_float32_drift(answer: Answer) -> Answer:
    """Return `answer` with tolerances for the rounding of a 32-bit loop."""
    finite = [submitted for submitted in answer if submitted.number.is_finite]
    scales: dict[tuple[int, bool], float] = {}
    for submitted in finite:  # An error in either parameter spreads to the other.
        key = submitted.step, submitted.quantity == "J"
        scales[key] = max(scales.get(key, 0.0), abs(submitted.value) * submitted.factor)
    return [
        replace(each, tolerance=4 * compute_float32_drift(each.step) * scales.get((each.step, each.quantity == "J"), 0))
        for each in answer
    ]
