"""The typed values that a question accepts, and those for which it can name a cause."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from core import Dataset
from core.homework.mistakes import MISTAKES
from core.homework.program import Program
from core.homework.simulation.exercise import Exercise
from core.homework.simulation.predictions import compute_program_cost
from core.homework.simulation.simulator import Simulator
from core.quadratic_cost import Theta
from core.text.formatting import format_message, format_number
from ui.lessons.learn.content import format_prose
from ui.scene.course import AnswerRange, NumberTask

_ROUNDING_ERROR = 1e-9
_LAST_DECIMAL, _MAX_RELATIVE_ERROR = 0.0099, 0.05
"""An answer that needs more than two decimals may be rounded or truncated to two, if that keeps it within 5%."""
_NEAR_MISS = 0.05
_PROGRAMS = {mistake.id: Program(**mistake.changes) for mistake in MISTAKES}


class AmbiguousQuestionError(ValueError):
    """Two answers of a question are too close to be told apart."""


def create_number_task(
    prompt: str,
    label: str,
    expected: float,
    mistakes: Mapping[str, float],
    hint: str,
    working: Sequence[str],
    **slots: object,
) -> NumberTask:
    """`mistakes` maps each cause to the value that it gives. The last line of `working` also confirms a right answer.

    Every text is a template for `slots`, and for `{result}`, which is "= 2" or "≈ 4.33".
    Raises `AmbiguousQuestionError` if one typed number could match two of the values.
    """
    slots["result"] = format_result(expected)
    lines = [format_prose(line, **slots) for line in working]
    correct = _create_range(expected, format_message("Right. {conclusion}", conclusion=lines[-1]))
    ranges = [_create_range(value, format_prose(cause, **slots)) for cause, value in mistakes.items()]
    for first, second in combinations([correct, *ranges], 2):
        if first.low <= second.high and second.low <= first.high:
            raise AmbiguousQuestionError(f"Two answers to {prompt!r} overlap: {first} and {second}.")
    if not _has_two_decimals(expected):
        response = format_message("That is close. Give two decimals, or a fraction.")
        ranges.append(AnswerRange(round(expected - _NEAR_MISS, 9), round(expected + _NEAR_MISS, 9), response))
    prompt, hint, label = (format_prose(template, **slots) for template in (prompt, hint, label))
    return NumberTask(prompt, hint, label, correct, ranges, lines)


def compute_mistaken_cost(mistake_id: str, data: Dataset, theta: Theta) -> float:
    """Return the J that the homework checker predicts for a program with the mistake `mistake_id`."""
    return float(compute_program_cost(Exercise(data, 1.0, theta), _PROGRAMS[mistake_id], np.array([theta], float))[0])


def compute_mistaken_update(mistake_id: str, data: Dataset, theta: Theta, alpha: float) -> Theta:
    """Return the θ after one update that the homework checker predicts for the mistake `mistake_id`."""
    theta0, theta1 = Simulator(Exercise(data, alpha, theta)).compute_theta([_PROGRAMS[mistake_id]], np.ones(1))[0, 0]
    return float(theta0), float(theta1)


def format_result(value: float) -> str:
    is_exact = abs(value - round(value, 4)) < _ROUNDING_ERROR
    return f"= {format_number(round(value, 4), 9)}" if is_exact else f"≈ {format_number(round(value, 2), 9)}"


def format_operand(value: float) -> str:
    """Format `value` for use after an operator, where a negative number needs brackets."""
    return f"({format_number(value)})" if value < 0 else format_number(value)


def _has_two_decimals(value: float) -> bool:
    return abs(value - round(value, 2)) < _ROUNDING_ERROR


def _create_range(value: float, response: str) -> AnswerRange:
    if _has_two_decimals(value):
        return AnswerRange(round(value, 2), round(value, 2), response)
    tolerance = min(_LAST_DECIMAL, _MAX_RELATIVE_ERROR * abs(value))
    return AnswerRange(round(value - tolerance, 6), round(value + tolerance, 6), response)
