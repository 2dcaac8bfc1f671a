"""Further checks of a function whose θ is right: its history of J, its loop, and a problem with two features."""

import numpy as np

from ...text.formatting import format_message
from ..diagnosis.advice import join_sentences
from ..diagnosis.explanations import Explanation
from ..diagnosis.result import Diagnosis, Slip
from ..diagnosis.search import Search
from ..mistakes import MISTAKES
from ..mistakes.mistake import KNOWN, Mistake
from ..mistakes.snippets import UPDATE, join_lines
from ..parsing.answer import Log, SubmittedValue
from ..simulation.exercise import Exercise
from ..simulation.simulator import Simulator
from .conventions import Convention, Precision
from .loops import has_unrepeated_loop
from .messages import describe_slips
from .probes import TWO_FEATURE_PROBE
from .routines import Observation, Routine

_THETA2_FIXED = Mistake(
    "theta2_fixed",
    KNOWN,
    "θ₂ is never updated",
    "The function takes a matrix of features, but it updates only θ₀ and θ₁. Update one parameter for each column.",
    join_lines(UPDATE, "theta2 = theta2 - alpha * grad2"),
    UPDATE,
)


def check_cost_history(routine: Routine, observation: Observation, convention: Convention) -> Diagnosis | None:
    """Return a diagnosis if the function has the course's form, (theta, J_history), and the history is wrong.

    In any other form, a list of numbers need not be J.
    """
    step_count, reader, exercise = observation.steps[-1], routine.reader, observation.exercise
    outputs = routine.call.execute_cached(observation.probe, observation.probe.alpha, step_count).outputs
    others = [array.ravel() for path, array in outputs.items() if path[0] == "result" and path not in reader.paths]
    has_course_form = {"theta", "steps"} <= set(routine.call.binding.roles) and reader.source == "result"
    if not has_course_form or len(others) != 1 or convention.x_scaling != "none" or observation.rounding_error:
        return None
    costs, exercise = others[0], Exercise(exercise.data, convention.gain * exercise.alpha, exercise.start)
    first_steps = {step_count: (1, 0), step_count + 1: (0,)}.get(len(costs), ())
    histories = (gain * exercise.run.cost(first + np.arange(len(costs))) for first in first_steps for gain in (1, 2))
    tolerance = 1e-4 if observation.is_float32 else 1e-8
    if not first_steps or any(np.allclose(costs, history, rtol=tolerance) for history in histories):
        return None
    search = Search(exercise, lambda mistake: mistake.affects_only_cost)
    answers = [
        [SubmittedValue.from_float(step, "J", cost) for step, cost in enumerate(costs.tolist(), first)]
        for first in first_steps
    ]
    answer, explanations = next(
        ((each, found) for each in answers if (found := search.find_explanations(each))), ([], [])
    )
    if not explanations:
        reason = "θ₀ and θ₁ are right, but the list beside them is not J at each step. If it should be, check your J."
        return Diagnosis(False, format_message(reason), verdict="undetermined")
    wrong = next(each for each in answer if not np.isclose(each.value, exercise.run.cost(each.step), 1e-8, 0))
    slips = tuple(Slip.from_explanation(explanation, search.simulator) for explanation in explanations)
    difference = format_message(
        "θ₀ and θ₁ are right, but the history of J differs at step {step}: your function gives {actual:6}, and the "
        "chapter gives {expected:6}.",
        step=wrong.step,
        actual=wrong.value,
        expected=float(exercise.run.cost(wrong.step)),
    )
    summary = join_sentences(difference, describe_slips(slips))
    return Diagnosis.from_slips(summary, slips, wrong.step, Log.from_answer(answer), exercise.run)


def check_early_return(routine: Routine, exercise: Exercise) -> Diagnosis | None:
    """Return a diagnosis if a function that makes one update has a loop that can never repeat."""
    if routine.kind != "descent" or not any(map(has_unrepeated_loop, routine.call.target.codes[:1])):
        return None
    mistake = next(each for each in MISTAKES if each.id == "one_step")
    message = "Your first update is right, but your function always leaves its loop after that update."
    return Diagnosis.from_slips(
        format_message(message), (Slip.from_explanation(Explanation((mistake,)), Simulator(exercise)),), 2
    )


def check_two_features(
    routine: Routine, exercise: Exercise, convention: Convention, precision: Precision
) -> Diagnosis | None:
    """Return the result of a probe with two features, for a function that takes a matrix.

    `exercise` has one feature. A slip simulates on it.
    """
    probe, is_matrix = TWO_FEATURE_PROBE, routine.call.layout.x != "flat" and "x" in routine.call.binding.roles
    is_one_parameter = routine.reader.quantities in (("θ₀",), ("θ₁",))
    if not is_matrix or is_one_parameter or convention.x_scaling != "none" or routine.reader.positions:
        return None
    if not (observation := routine.observe_probe(probe)):
        message = "It does not give θ₂ for two features, but this chapter needs only one feature."
        return Diagnosis(False, format_message(message), verdict="undetermined")

    design, expected = np.column_stack([np.ones(len(probe.y)), probe.features]), np.array(observation.start)
    step_count, actual, names = observation.steps[-1], observation.values[-1], ["θ₀", "θ₁", "θ₂"]
    for _ in range(step_count):
        expected -= convention.gain * observation.alpha * design.T @ (design @ expected - probe.y) / len(probe.y)
    if routine.kind == "cost":
        names, expected = ["J"], convention.gain * np.mean((design @ expected - probe.y) ** 2, keepdims=True) / 2
    magnitude = abs(expected).max()
    is_wrong = ~(abs(actual - expected) <= precision.compute_tolerance(step_count, magnitude, magnitude))
    if not is_wrong.any():
        return Diagnosis(True, format_message("It is right with two features too."), verdict="right")
    if routine.kind == "descent" and actual[-1] in (observation.start[-1], 0):
        slip = Slip.from_explanation(Explanation((_THETA2_FIXED,)), Simulator(exercise))
        message = "Your function is wrong with two features: it never updates θ₂."
        return Diagnosis.from_slips(format_message(message), (slip,))
    index = int(is_wrong.argmax())
    name, values = format_message(names[index]), np.array([actual[index], expected[index]])
    if routine.kind == "gradient":
        name, values = f"∂J/∂{name}", (observation.start[index] - values) / observation.alpha
    message = "Your function is wrong with two features: it gives {name} = {actual:6}, and not {expected:6}."
    return Diagnosis.from_slips(format_message(message, name=name, actual=values[0], expected=values[1]), ())
