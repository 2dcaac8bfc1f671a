"""Simulate programs: the chapter's update rules, with each program's own derivatives.

Most programs apply the same affine map at every step, to the state (θ₀, θ₁, two carried derivatives, 1). One step on
the basis vectors gives its matrix I + D, and repeated squaring reaches any step. Only the increment D is stored, so a
tiny α loses no precision.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import attrgetter

import numpy as np

from ...chapter import Number, Pair
from ...quadratic_cost import Array, Theta
from ...rules import get_update_rule
from ..program import Program
from .exercise import ONE, Exercise

MAX_LOOP_STEP_COUNT = 10_000
"""A program that is not affine is run step by step, for at most this many steps."""
_TRIAL_STEP_COUNT = 1_500
_STATE = np.eye(5)
_DATA_FIELDS = ("drops_header", "x_scaling", "y_scaling", "columns", "error")
_get_derivative_key = attrgetter(*_DATA_FIELDS, "multipliers", "broadcast_term", "rows", "timing")
_get_update_key = attrgetter("drops_header", "start", "order", "timing", "carried_state", "base_matrix")
get_cost_key = attrgetter(*_DATA_FIELDS, "cost_form", "cost_rows", "cost_step")
"""Programs with equal keys give the same J for the same θ, unless J is accumulated during the updates."""


class Simulator:
    """Simulates programs on one exercise, with a cache. An overflow gives inf, and a step beyond the limit NaN."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self._increments: dict[Program, Array] = {}
        self._mean_terms: dict[Hashable, Array] = {}
        self._paths: dict[Program, tuple[Array, bool]] = {}

    def compute_theta(self, programs: Sequence[Program], steps: Array, starts: Array | None = None) -> Array:
        """Return the θ of each of `programs` at each of `steps`, with shape (programs, steps, 2).

        `starts` has a row for each program, and replaces the start of an affine one.
        """
        exercise = self.exercise
        update_counts = np.array([each.steps(steps, exercise.count_examples(each)) for each in programs]).clip(0)
        theta = np.empty((*update_counts.shape, 2))
        with np.errstate(all="ignore"):
            if affine_indices := [i for i, program in enumerate(programs) if program.is_affine]:
                increments = self._get_increments([programs[i] for i in affine_indices])
                rows = [each.start(*exercise.start) for each in programs] if starts is None else starts.tolist()
                states = np.array([(*rows[i], 0, 0, 1) for i in affine_indices], dtype=float)
                theta[affine_indices] = _apply_increments(increments, states, update_counts[affine_indices])
            for i, program in enumerate(programs):
                if not program.is_affine:
                    theta[i] = self._iterate_theta(program, update_counts[i])
                elif program.output_form == "minimum":
                    theta[i] = exercise.run.bowl.optimum
        return theta

    def to_output(self, program: Program, theta: Array) -> Array:
        """Return what `program` prints for `theta`."""
        if program.output_form == "unscaled":
            return self.exercise.data.unscale(theta)
        return theta[..., ::-1] if program.output_form == "swapped" else theta

    def get_increment(self, program: Program) -> Array:
        """Return D for an affine `program`."""
        return np.asarray(self._get_increments([program])[0])

    def _get_increments(self, programs: Sequence[Program]) -> Array:
        """Programs that differ only in their derivatives are computed in one batch."""
        increments = [self._increments.get(program) for program in programs]
        batches: dict[Hashable, list[int]] = {}
        for index, program in enumerate(programs):
            if increments[index] is None:
                batches.setdefault(_get_update_key(program), []).append(index)
        for indices in batches.values():
            terms = np.array([self._compute_derivative_terms(programs[index]) for index in indices])
            for index, increment in zip(indices, self._compute_increments(programs[indices[0]], terms), strict=True):
                increments[index] = self._increments[programs[index]] = increment
        return np.array(increments)

    def _compute_increments(self, program: Program, terms: Array) -> Array:
        """Return D for each of `terms`, with the update of `program`."""
        m = self.exercise.count_examples(program)
        if program.carried_state == "errors":
            terms[..., 2] += terms[..., :2] @ program.start(*self.exercise.start)
            terms[..., :2] = 0
        carried_fraction = (
            1.0 if program.timing == "running" else {"sums": 1.0, "means": 1 / m}.get(program.carried_state, 0.0)
        )
        # Each row maps the state to one derivative.
        rows = np.zeros((*terms.shape[:-1], 5))
        rows[..., [0, 1, 4]] = terms
        rows[..., 2:4] = carried_fraction * _STATE[:2, :2]
        first, second = rows[..., 0, :], rows[..., 1, :]

        def compute_derivatives(delta0: Number, delta1: Number) -> Pair:
            return (
                first + first[..., :1] * delta0 + first[..., 1:2] * delta1,
                second + second[..., :1] * delta0 + second[..., 1:2] * delta1,
            )

        increment = np.zeros((*terms.shape[:-2], 5, 5))
        increment[..., 0, :], increment[..., 1, :] = get_update_rule(program.order)(
            compute_derivatives, self.exercise.alpha, (0.0, 0.0)
        )
        if carried_fraction:
            increment[..., 2:4, :] = -increment[..., :2, :] / self.exercise.alpha - _STATE[2:4]
        if program.base_matrix:
            increment[..., :2, :2] += program.base_matrix(m, self.exercise.alpha) - _STATE[:2, :2]
        if program.updates_per_example:
            increment = _compose_increments(increment.swapaxes(0, 1))
            if not program.carried_state:
                increment[..., 2:4] = -_STATE[:, 2:4]
        return increment

    def _compute_derivative_terms(self, program: Program) -> Array:
        """Return the 2 × 3 matrix that maps (θ₀, θ₁, 1) to the derivatives, or one such matrix for each example."""
        key = _get_derivative_key(program)
        if key not in self._mean_terms:
            self._mean_terms[key] = self._compute_mean_terms(program)
        return np.asarray(self._mean_terms[key] * np.array(compute_gains(self.exercise, program))[:, None])

    def _compute_mean_terms(self, program: Program) -> Array:
        x, y = self.exercise.get_columns(program)
        a, b, c = program.error(ONE, x, y)
        error, multipliers = np.array([a, b, -c]).T, np.array(program.multipliers(ONE, x, y))
        if program.timing == "batch":
            gram = self.exercise.compute_gram(program, program.rows)
            terms = multipliers @ gram @ error
            if program.broadcast_term == "brackets":
                terms[1, :2] = gram[0] @ error[:, :2]
            elif program.broadcast_term == "last x":
                terms[1] = terms[0] * (self.exercise.basis[-1] @ x)
            elif program.broadcast_term == "columns":
                terms[0, 1] = terms[1, 0] = 0
            elif program.broadcast_term:
                broadcast_columns = {"h": [0, 1], "y": [2], "x": [0, 1, 2]}[program.broadcast_term]
                terms[:, broadcast_columns] = np.outer(multipliers @ gram[0], gram[0] @ error[:, broadcast_columns])
        else:
            examples = self.exercise.get_examples(program)
            terms = (examples @ multipliers.T)[:, :, None] * (examples @ error)[:, None, :] / len(examples)
        return np.asarray(terms)

    def _iterate_theta(self, program: Program, update_counts: Array) -> Array:
        path, is_stationary = self._paths.get(program, (np.empty((0, 2)), False))
        # A run beyond the limit gets a short trial, in case it reaches a fixed point.
        max_count = int(update_counts.max(initial=0))
        required_count = (
            max_count
            if max_count <= MAX_LOOP_STEP_COUNT
            else max(_TRIAL_STEP_COUNT, int(update_counts[update_counts <= MAX_LOOP_STEP_COUNT].max(initial=0)))
        )
        if len(path) <= required_count and not is_stationary:
            path, is_stationary = self._paths[program] = self._compute_path(program, required_count)
        theta = path[np.minimum(update_counts, len(path) - 1).astype(int)]
        return theta if is_stationary else np.asarray(np.where((update_counts < len(path))[:, None], theta, np.nan))

    def _compute_path(self, program: Program, steps: int) -> tuple[Array, bool]:
        """Return θ up to step `steps`, and whether θ has stopped changing."""
        update, quantize, alpha = get_update_rule(program.order), program.quantize or float, self.exercise.alpha
        derivative_functions = self._create_derivative_functions(program)
        path = [program.start(*self.exercise.start)]
        for step in range(steps):
            theta0, theta1 = update(derivative_functions[step % len(derivative_functions)], alpha, path[-1])
            if not (math.isfinite(theta0) and math.isfinite(theta1)):
                return np.array([*path, (math.inf, math.inf)], dtype=float), True
            path.append((quantize(theta0), quantize(theta1)))
            if path[-1] == path[-2] and len(derivative_functions) == 1:
                return np.array(path, dtype=float), True
        return np.array(path, dtype=float), False

    def _create_derivative_functions(self, program: Program) -> list[Callable[[float, float], Theta]]:
        """Return the derivatives as functions of θ. Successive steps cycle through the list."""
        if not program.nonlinear_terms:
            return [
                _create_affine_function(*terms)
                for terms in self._compute_derivative_terms(program).reshape(-1, 6)[:MAX_LOOP_STEP_COUNT].tolist()
            ]
        nonlinear_terms, examples = program.nonlinear_terms, self.exercise.get_examples(program)
        x, y = self.exercise.get_columns(program)
        xs, a, b, c = (examples @ column for column in (x, *program.error(ONE, x, y)))
        weights0, weights1 = (np.full(len(xs), gain / len(xs)) for gain in compute_gains(self.exercise, program))

        @lru_cache(1)  # An update rule calls this once for each parameter.
        def compute_derivatives(theta0: float, theta1: float) -> Theta:
            terms0, terms1 = nonlinear_terms(theta0 * a + theta1 * b - c, xs, theta1)
            return float(terms0.dot(weights0)), float(terms1.dot(weights1))

        return [compute_derivatives]


def compute_gains(exercise: Exercise, program: Program) -> Theta:
    """Return the ratio of each of the program's two updates to α times a mean."""
    m = exercise.count_examples(program)
    common_gain = program.factor * m / (program.divisor(m) or 1)

    def compute_gain(j: int) -> float:
        extra_alpha = (1 / exercise.alpha, 1, exercise.alpha)[program.alpha_power[j]]
        return common_gain * extra_alpha * program.sign[j] * program.alpha_factor[j] * float(m) ** program.m_power[j]

    return compute_gain(0), compute_gain(1)


def compute_running_errors(exercise: Exercise, program: Program) -> Array:
    """Return, for each example, the row that maps (θ₀, θ₁, 1) before a step to its error just before its own update."""
    examples = exercise.get_examples(program)
    x, y = exercise.get_columns(program)
    a, b, c = program.error(ONE, x, y)
    errors = examples @ np.array([a, b, -c]).T
    directions = examples @ np.array(program.multipliers(ONE, x, y)).T
    directions *= exercise.alpha / len(examples) * np.array(compute_gains(exercise, program))
    # θ₀ = a0·θ₀ + a1·θ₁ + a2 and θ₁ = b0·θ₀ + b1·θ₁ + b2, in terms of θ before the step. Floats are faster here.
    a0, a1, a2, b0, b1, b2 = 1.0, 0.0, 0.0, 0.0, 1.0, 0.0
    rows = []
    for (u, v, offset), (p, q) in zip(errors.tolist(), directions.tolist(), strict=True):
        e0, e1, e2 = row = u * a0 + v * b0, u * a1 + v * b1, u * a2 + v * b2 + offset
        a0, a1, a2, b0, b1, b2 = a0 - p * e0, a1 - p * e1, a2 - p * e2, b0 - q * e0, b1 - q * e1, b2 - q * e2
        rows.append(row)
    return np.array(rows)


def _create_affine_function(
    a: float, b: float, c: float, d: float, e: float, f: float
) -> Callable[[float, float], Theta]:
    return lambda theta0, theta1: (a * theta0 + b * theta1 + c, d * theta0 + e * theta1 + f)


def _compose_increments(increments: Array) -> Array:
    """Return D for the composition of the maps I + `increments[i]`, in order."""
    while len(increments) > 1:
        earlier, weighted_count = increments[:-1:2], increments[1::2]
        increments = np.concatenate(
            [earlier + weighted_count + weighted_count @ earlier, increments[2 * len(weighted_count) :]]
        )
    return np.asarray(increments[0])


def _apply_increments(increments: Array, starts: Array, update_counts: Array) -> Array:
    state = np.repeat(starts[:, :, None], update_counts.shape[1], axis=2)
    remaining_counts = update_counts[:, None, :]
    while remaining_counts.any():
        state = np.where(remaining_counts % 2 == 1, state + increments @ state, state)
        increments = 2 * increments + increments @ increments
        remaining_counts = remaining_counts // 2
    theta = state[:, :2].transpose(0, 2, 1)
    return np.where(np.isnan(theta), np.inf, theta)
