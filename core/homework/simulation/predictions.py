"""The values that a program prints, with bounds on their rounding errors."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...quadratic_cost import EPSILON, Array
from ...text.typed_number import TypedNumber
from ..program import Program
from .exercise import ONE, Exercise
from .simulator import Simulator, compute_running_errors

type Quantity = Literal["θ₀", "θ₁", "J"]
QUANTITIES: tuple[Quantity, ...] = ("θ₀", "θ₁", "J")

_MAX_DRIFT = 1e-9
_FLOAT32_DRIFT = 1e-7
_MAX_FLOAT32_DRIFT = 3e-5
_NEAR_OVERFLOW = 1e308


@dataclass(frozen=True)
class Prediction:
    """The expected value of one printed number."""

    value: float
    tolerance: float
    """A bound on the rounding error of a loop."""
    can_overflow: bool
    """Whether a loop can print NaN or inf here. Its sums overflow a little before the value does."""

    def matches_rounded(self, number: TypedNumber) -> bool:
        return number.matches_value(self.value, self.tolerance) if number.is_finite else self.can_overflow

    def matches_exactly(self, number: TypedNumber) -> bool:
        """Return whether `number` is the value with no digit rounded or truncated."""
        return number.compute_error(self.value) <= self.tolerance + 2 * math.ulp(self.value) < math.inf


type PredictionRow = dict[Quantity, Prediction]


def predict_correct_rows(exercise: Exercise, steps: Array) -> list[PredictionRow]:
    """Return what a correct loop prints at each of `steps`."""
    run, bowl, original = exercise.run, exercise.run.bowl, exercise.data.bowl
    # Subtracting a mean that is far from the origin leaves x with fewer digits.
    cancellation_factor = 1 + abs(original.mean_x) / original.std_x if exercise.scaled and original.var_x else 1.0
    magnitudes = math.sqrt(bowl.mean_square_x), abs(bowl.mean_y) + bowl.scale_y
    columns = (
        steps,
        run.theta(steps),
        run.cost(steps),
        np.minimum(compute_min_drift(steps) * cancellation_factor, _MAX_DRIFT),
    )
    return [
        _create_row(exercise, step, theta, cost, magnitudes, drift)
        for step, theta, cost, drift in zip(*(column.tolist() for column in columns), strict=True)
    ]


def compute_min_drift(steps: Array) -> Array:
    """Return the relative rounding error that any correct loop may have at each of `steps`."""
    return np.asarray(np.minimum(8 * EPSILON * (steps + 4), _MAX_DRIFT))


def compute_float32_drift(step: float) -> float:
    """Return the relative rounding error that a 32-bit loop may have at `step`."""
    return min(_FLOAT32_DRIFT * (step + 4), _MAX_FLOAT32_DRIFT)


def predict_row(simulator: Simulator, program: Program, step: float, theta: Array, cost: float) -> PredictionRow:
    """Return what `program` prints at `step`, given its `theta` and `cost`."""
    exercise = simulator.exercise
    gram = exercise.compute_gram(program, "all")
    rms_x, magnitude_y = (math.sqrt(abs(column @ gram @ column)) for column in exercise.get_columns(program))
    drift = compute_float32_drift(step) if program.is_float32 else _MAX_DRIFT
    row = _create_row(exercise, step, theta.tolist(), cost, (rms_x, magnitude_y), drift)
    if program.output_form in ("swapped", "unscaled"):
        values = simulator.to_output(program, theta).tolist()
        tolerances = (
            abs(simulator.to_output(program, np.diag([row["θ₀"].tolerance, row["θ₁"].tolerance]))).sum(axis=0).tolist()
        )
        row |= {QUANTITIES[j]: _create_prediction(values[j], tolerances[j], row["θ₀"].can_overflow) for j in (0, 1)}
    return row


def compute_program_cost(exercise: Exercise, program: Program, theta: Array) -> Array:
    """Return the J that `program` computes at each row of `theta`."""
    m, gram = exercise.count_examples(program), exercise.compute_gram(program, program.cost_rows)
    a, b, c = program.error(ONE, *exercise.get_columns(program))
    h = theta @ np.array([a, b])
    error = h - c

    def compute_mean_product(u: Array, v: Array) -> Array:
        return np.asarray((u @ gram * v).sum(axis=-1))

    match program.cost_form:
        case "squares" | "root":
            mean = compute_mean_product(error, error)
        case "total":
            mean = compute_mean_product(error, ONE)
        case "total_squared":
            mean = m * compute_mean_product(error, ONE) ** 2
        case "pairs":
            mean = m * (
                compute_mean_product(h, h)
                + compute_mean_product(c, c)
                - 2 * compute_mean_product(h, ONE) * compute_mean_product(c, ONE)
            )
        case "pairs_mean":
            mean = compute_program_cost(
                exercise, replace(program, cost_form="pairs", cost_factor=lambda m: 2 / m), theta
            )
        case "running" | "running_last":
            error_maps = compute_running_errors(exercise, program)
            squares = (theta @ error_maps[:, :2].T + error_maps[:, 2]) ** 2
            mean = squares.mean(axis=-1) if program.cost_form == "running" else squares[..., -1]
        case "y_squared":
            mean = compute_mean_product(h, ONE) - compute_mean_product(c, c)
        case "both_squared":
            mean = compute_mean_product(h, h) - compute_mean_product(c, c)
        case "absolute":
            mean = np.array([abs(exercise.get_examples(program) @ row).mean() for row in error])
    return np.asarray((np.sqrt(mean) if program.cost_form == "root" else mean / 2) * program.cost_factor(m))


def _create_row(
    exercise: Exercise, step: float, theta: list[float], cost: float, magnitudes: tuple[float, float], drift: float
) -> PredictionRow:
    """Bound the rounding of θ itself, and of the terms of h(x) − y, which reach θ multiplied by α."""
    rms_x, magnitude_y = magnitudes
    magnitude0, magnitude1 = (
        max(abs(current), abs(first)) for current, first in zip(theta, exercise.run.start, strict=True)
    )
    term_magnitude = magnitude0 + magnitude1 * rms_x + magnitude_y
    total_alpha = step * exercise.run.alpha
    tolerance0 = drift * magnitude0 + drift * term_magnitude * min(total_alpha, 1)
    tolerance1 = drift * magnitude1 + (drift * term_magnitude * min(total_alpha * rms_x, 1 / rms_x) if rms_x else 0)
    error_tolerance = tolerance0 + tolerance1 * rms_x + drift * term_magnitude
    cost_tolerance = drift * abs(cost) + error_tolerance * (math.sqrt(2 * abs(cost)) + error_tolerance)

    m = exercise.data.m
    can_overflow = not m * max(rms_x, 1) * term_magnitude < _NEAR_OVERFLOW
    return {
        "θ₀": _create_prediction(theta[0], tolerance0, can_overflow),
        "θ₁": _create_prediction(theta[1], tolerance1, can_overflow),
        "J": _create_prediction(cost, cost_tolerance, can_overflow or 2 * m * cost > _NEAR_OVERFLOW),
    }


def _create_prediction(value: float, tolerance: float, can_overflow: bool) -> Prediction:
    if not math.isfinite(value):
        return Prediction(math.inf, 0.0, True)
    return Prediction(value, tolerance if math.isfinite(tolerance) else _MAX_DRIFT * abs(value), can_overflow)
