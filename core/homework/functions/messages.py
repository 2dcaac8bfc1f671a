"""The sentences of a function's diagnosis."""

import math
import traceback
from types import FunctionType

import numpy as np

from ...text.formatting import format_message, format_number, format_plural
from ..diagnosis.advice import join_sentences
from ..diagnosis.result import Slip
from ..user_data import to_array
from . import arguments
from .binding import is_library_file
from .calls import Call, Execution
from .conventions import Agreement
from .isolation import TIMEOUT_SECONDS, CallTimeout
from .routines import Observation, Routine

_MAX_LISTED_ROW_COUNT = 10


def describe_difference(routine: Routine, agreement: Agreement) -> str:
    observation, index = agreement.observation, agreement.quantity_index
    actual, expected = float(observation.values[observation.steps.index(agreement.step), index]), agreement.expected
    quantity = observation.quantities[index]
    template = "{name} first differs at step {step}: your function gives {actual}, and the chapter gives {expected}."
    if routine.kind == "gradient":
        template = "The derivative for {name} differs: your function gives {actual}, and the chapter gives {expected}."
        actual, expected = (
            (observation.start[quantity == "θ₁"] - value) / observation.alpha for value in (actual, expected)
        )
    elif routine.kind == "cost":
        template = "J differs: your function gives {actual}, and the chapter gives {expected}."
    digit_count = 12 if math.isclose(actual, expected, rel_tol=1e-4) else 6
    difference = format_message(
        template,
        name=format_message(quantity),
        step=agreement.step,
        actual=format_number(actual, digit_count) if math.isfinite(actual) else format_message("NaN or inf"),
        expected=format_number(expected, digit_count),
    )
    return join_sentences(difference, _describe_probe(routine, observation))


def describe_slips(slips: tuple[Slip, ...]) -> str:
    if not slips:
        return format_message("None of the known mistakes reproduces this.")
    one, many = "“{title}” reproduces this.", "{n} mistakes reproduce this. The likeliest is “{title}”."
    return format_plural(len(slips), one, many, title=slips[0].title)


def describe_reading(routine: Routine) -> str:
    """Return what the checker inferred about the routine and its result."""
    reader, sentences = routine.reader, []
    if routine.call.loop:
        sentences.append(format_message("Its loop was stopped at each tested step, so its own end was not checked."))
    elif routine.kind == "descent" and not routine.is_iterative:
        sentences.append(format_message("It makes one update."))
    if routine.fixed_alpha:
        sentences.append(format_message("It sets α = {alpha:exact} itself.", alpha=routine.fixed_alpha))
    if reader.quantities in (("θ₀",), ("θ₁",)):
        sentences.append(format_message("Its result is for {name} only.", name=format_message(reader.quantities[0])))
    if reader.source != "result":
        names = ", ".join(".".join(map(str, path[1:])) for path in reader.paths[:: -1 if reader.is_reversed else 1])
        template = "θ₀ and θ₁ were read from its attributes: {names}."
        if reader.source == "variables":
            template = "It does not return θ₀ and θ₁, so they were read from its variables: {names}."
        sentences.append(format_message(template, names=names))
    elif reader.is_reversed:
        sentences.append(format_message("Its result has θ₁ first and θ₀ second."))
    return join_sentences(*sentences)


def measure_progress(outcome: Execution | BaseException) -> float:
    """Return the line that a call reached. The call that ran furthest is the likeliest to be the intended one."""
    if not isinstance(outcome, BaseException):
        return math.inf
    if "__missing__" in _list_stub_names(outcome):  # A record is a less likely argument than an array.
        return 0
    lines = _list_own_lines(outcome)
    return lines[0] + 1 / len(lines)  # The calls in a line run before its own operations.


def _list_stub_names(error: BaseException) -> list[str]:
    """Return the functions of the checker's own arguments that raised `error`, or that lack the attribute it names."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, AttributeError) and isinstance(error.obj, FunctionType):
        codes.append(error.obj.__code__)
    return [code.co_name for code in codes if code.co_filename == arguments.__file__]


def _list_own_lines(error: BaseException) -> list[int]:
    frames = traceback.walk_tb(error.__traceback__)
    return [line for frame, line in frames if not is_library_file(frame.f_code.co_filename)] or [0]


def _describe_error(error: BaseException) -> str:
    if isinstance(error, CallTimeout):
        return format_message("Your function did not return within {seconds} seconds.", seconds=TIMEOUT_SECONDS)
    line = _list_own_lines(error)[-1]
    if _list_stub_names(error):
        return format_message(
            "Your function needs an argument that the checker cannot supply, such as a model object. Create that "
            "argument in a wrapper function."
        )
    message = "Your function raised {kind} on line {line}: “{text}”." if line else "The call raised {kind}: “{text}”."
    return format_message(message, kind=type(error).__name__, line=str(line), text=str(error).strip()[:300])


def describe_failure(outcome: Execution | BaseException) -> str:
    """Return why a call gave no values to compare."""
    if isinstance(outcome, BaseException):
        return _describe_error(outcome)
    result = outcome.result
    if result is None:
        return format_message("Your function returned None. It needs a return line.")
    if (array := to_array(result[0] if isinstance(result, tuple) and result else result)) is None:
        return format_message(
            "Your function returned a {kind} that does not hold plain numbers.", kind=type(result).__name__
        )
    if array.size <= 2:
        return format_message("Your function returned numbers, but the checker could not identify θ₀, θ₁ and α.")
    return format_message(
        "Your function returned the shape {shape}, where one number was expected for J, or two for θ₀ and θ₁. Check "
        "that each sum covers the examples, and that no column meets a flat array.",
        shape=str(np.shape(array)),
    )


def describe_attempts(call: Call | None, attempt_count: int) -> str:
    """Return how the function was called, and how to name its arguments."""
    others = format_plural(attempt_count - 1, "One other way was tried too.", "{n} other ways were tried too.")
    return join_sentences(
        call.description if call else "",
        others if attempt_count > 1 else "",
        format_message(
            "To say what each argument is, name them {names}, or wrap your function: {example}. If it needs your own "
            "data, pass that too: check_function(yours, x, y).",
            names="x, y, theta0, theta1 (or theta), alpha, steps",
            example="check_function(lambda x, y, theta0, theta1, alpha, steps: yours(…))",
        ),
    )


def _describe_probe(routine: Routine, observation: Observation) -> str:
    probe = observation.probe
    if len(probe.y) > _MAX_LISTED_ROW_COUNT:
        template = "The test has {m} examples, starts at (θ₀, θ₁) = {start:exact}, and uses α = {alpha}."
    elif routine.kind == "descent":
        template = (
            "The test has x = {x:exact} and y = {y:exact}, starts at (θ₀, θ₁) = {start:exact}, and uses α = {alpha}."
        )
    else:
        template = "The test has x = {x:exact} and y = {y:exact}, at (θ₀, θ₁) = {start:exact}."
    x, y = (tuple(column[:_MAX_LISTED_ROW_COUNT].tolist()) for column in (probe.features[:, 0], probe.y))
    description = format_message(template, m=len(probe.y), x=x, y=y, start=observation.start, alpha=observation.alpha)
    return join_sentences(
        description, format_message("These numbers were passed as integers.") if probe.is_integer else ""
    )
