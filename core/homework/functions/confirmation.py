"""Decide from a routine's behaviour whether it was called, and its result read, as its author meant."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...quadratic_cost import Array
from .probes import Probe
from .roles import THETA_ROLES, list_roles
from .routines import Candidate, Observation, Routine

_MAX_SCALED_RESPONSE = 0.21
"""The response of θ₁ to the mean squared error, with x or y in units of 10 or more, is below this."""


def select_confirmed(candidates: list[Candidate]) -> list[Candidate]:
    """Return the `candidates` whose difference from the chapter is the function's own, and not from a guess."""
    responses = {each: _classify_response(*each) for each in candidates if each.routine.kind == "descent"}
    can_be_sound = "scaled" in responses.values()

    def is_confirmed(candidate: Candidate) -> bool:
        routine, call = candidate.routine, candidate.routine.call
        if routine.kind != "descent":
            is_cost = routine.kind == "cost" and "cost" in call.target.name.lower()
            return is_cost and not call.binding.guesses and call.layout.x == "flat"
        response, observation = responses[candidate], candidate.observation
        if routine.start == "zeros":  # A random start would be reported as a wrong first step.
            measured = replace(routine, start="measured").observe_probe(observation.probe, observation.steps[-1:])
            response = "" if measured and any(measured.start) else response
        return response == "gradient" or (response == "other" and not can_be_sound and _has_own_parameters(candidate))

    return list(filter(is_confirmed, candidates))


def has_tested_guesses(routine: Routine, observation: Observation) -> bool:
    """Return whether no parameter with an unknown name got a number that could be the cause of a difference."""
    guesses, roles = set(routine.call.binding.guesses), routine.call.binding.roles
    if guesses & {"m", "feature_count"} or any(roles.count(role) > 1 for role in guesses - {"zero"}):
        return False
    if routine.kind != "descent" or routine.fixed_alpha or not guesses & set(THETA_ROLES):
        return True
    measured = replace(routine, start="measured").observe_probe(observation.probe, observation.steps[-1:])
    return bool(measured and len(observation.quantities) == 2 and np.allclose(measured.start, observation.probe.start))


def is_scale_invariant(routine: Routine, observation: Observation) -> bool:
    """Return whether the function appears to scale or centre x: a change of x leaves θ₀ or θ₁ as it was."""
    probes = _list_rescaled_probes(observation.probe)[:2] if routine.kind == "descent" else []
    return any(_find_unchanged(routine, observation, probe).any() for probe in probes)


@lru_cache(maxsize=1)  # A call caches its executions by the identity of the probe.
def _list_rescaled_probes(probe: Probe) -> list[Probe]:
    features = probe.features
    return [replace(probe, features=features * 2), replace(probe, features=features + 1), replace(probe, y=probe.y * 2)]


def _find_unchanged(routine: Routine, observation: Observation, probe: Probe) -> NDArray[np.bool_]:
    """Return, for each parameter, whether it has moved in `observation` and has the same value on `probe`."""
    values = observation.values[-1]
    distances = np.minimum(abs(values), abs(values - observation.start[-len(values) :]))
    other = routine.observe_probe(probe, observation.steps[-1:]) if distances.any() else None
    return np.asarray(abs(other.values[-1] - values) < 1e-4 * distances) if other else np.zeros(len(values), dtype=bool)


def _has_own_parameters(candidate: Candidate) -> bool:
    """Return whether the arguments have known names, and the two values are θ₀ and θ₁.

    Either it gives them under such names; or they are the start for any y, unlike J, and a step moves both.
    """
    routine, observation = candidate
    names = [str(path[-1]) for path in routine.reader.paths if path[0] == "variables"]
    if routine.call.binding.guesses or not all(set(list_roles(name, names)) & {*THETA_ROLES} for name in names):
        return False
    if not names and candidate.has_named_values:
        return True
    other = replace(routine, start="measured").observe_probe(
        _list_rescaled_probes(observation.probe)[2], observation.steps[-1:]
    )
    return bool(other and np.allclose(other.start, observation.start) and (observation.values[-1] != other.start).all())


def _classify_response(routine: Routine, observation: Observation) -> Literal["gradient", "scaled", "other", ""]:
    """Say how small steps respond to a change in y, or return "" if that cannot be measured.

    "gradient": as in any variant of gradient descent, which confirms x, y, α and θ whatever their names are.
    "scaled": as in the chapter's method on data in other units. "other": as in neither.
    """
    has_hidden_loop = not routine.is_iterative and routine.start != "given"
    if has_hidden_loop or len(observation.quantities) < 2:
        return ""
    is_unchanged = np.array(
        [_find_unchanged(routine, observation, each) for each in _list_rescaled_probes(observation.probe)]
    )
    # Scaling leaves a value unchanged, as does a y from elsewhere. Neither makes just one value ignore all the data.
    if (is_unchanged[:2].any() or is_unchanged[2].all()) and sorted(is_unchanged.sum(axis=0)) != [0, 3]:
        return ""
    first = routine.observe_probe(observation.probe, (1,)) if routine.fixed_alpha else None
    actual, expected = np.empty((2, 4, 2))
    for index, probe in enumerate(_list_response_probes(observation.probe, observation.start)):
        other = routine.observe_probe(probe, (first or observation).steps[-1:])
        if not (other and np.allclose(other.start, observation.start)):  # A "start" that depends on y can be J.
            return ""
        actual[index] = other.values[-1] - other.start
        expected[index] = other.exercise.run.theta(other.steps[-1]) - np.array(other.start)
    actual, expected = actual[1:] - actual[0], expected[1:] - expected[0]
    if not (np.isfinite(actual).all() and np.isfinite(expected).all()):
        return ""
    actual_norms, expected_norms = np.linalg.norm([actual[:2], expected[:2]], axis=2)
    is_parallel = np.vecdot(actual[:2], expected[:2]) > 0.9 * actual_norms * expected_norms
    if (is_parallel & (0.4 * expected_norms < actual_norms) & (actual_norms < 50 * expected_norms)).all():
        # A run that is the chapter's for some α can come from a wrong guess at the function's own α.
        return "scaled" if first and _is_rescaled_step(first) else "gradient"
    # In any fixed units, the chapter's steps depend on y only through the gradient.
    ignores_residuals = abs(actual[2] - actual[0]).max() <= 1e-3 * actual_norms.max() + 2 * observation.rounding_error
    response = np.linalg.lstsq(expected[:2], actual[:2])[0].T
    can_be_scaled = any(_is_change_of_units(each, bool(routine.fixed_alpha)) for each in (response, response[::-1]))
    return "scaled" if ignores_residuals and can_be_scaled else "other"


def _is_change_of_units(response: Array, is_alpha_guessed: bool) -> bool:
    """Return whether `response`, which maps the chapter's step to the function's, can come from scaling or centring."""
    (first, upper), (lower, second) = response
    is_descent = min(first, second) > 0 and upper * lower < 0.999 * first * second and lower < 0.2 * second
    return bool(is_descent and (is_alpha_guessed or second < _MAX_SCALED_RESPONSE or lower < -0.5 * second))


def _is_rescaled_step(observation: Observation) -> bool:
    start = np.array(observation.start)
    ratios = (observation.values[0] - start) / (observation.exercise.run.theta(1) - start)
    return bool(np.isclose(ratios[0], ratios[1], rtol=1e-6) and not np.isclose(ratios[0], (1, 2)).any())


@lru_cache(maxsize=4)
def _list_response_probes(probe: Probe, start: tuple[float, ...]) -> list[Probe]:
    """Return `probe` with a small α, and with the y that give J the gradients 0, (1, 1), (1, −1) and (1, 1) at `start`.

    The last y has other residuals than the rest.
    """
    design = np.column_stack([np.ones(len(probe.y)), probe.features])
    errors = np.linalg.lstsq(design.T / len(probe.y), np.array([[0.0, 1, 1, 1], [0, 1, -1, 1]]))[0].T
    residuals = np.cos(np.arange(len(probe.y)) * 2.0)
    residuals -= design @ np.linalg.lstsq(design, residuals)[0]
    errors += np.outer((1, 1, 1, -2), residuals)
    return [replace(probe, y=design @ start - each, alpha=probe.alpha / 100) for each in errors]
