"""Sound variants of the chapter's method, and the comparison of a function's results with one of them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, product
from typing import Literal

import numpy as np

from ...quadratic_cost import Array
from ...text.formatting import format_message
from ..diagnosis.advice import join_sentences
from ..program import Program, Scaling
from ..simulation.exercise import Exercise
from ..simulation.predictions import compute_float32_drift
from ..simulation.simulator import Simulator
from .routines import Observation, Routine

_SCALING_TEMPLATES: dict[Scaling, str] = {
    "std": "({name} − mean) / std",
    "sample_std": "({name} − mean) / sample std",
    "min_max": "({name} − min) / (max − min)",
    "range": "({name} − mean) / (max − min)",
    "max": "{name} / max",
    "centre": "{name} − mean",
}


@dataclass(frozen=True)
class Convention:
    gain: int = 1
    """2 for the mean squared error, which is 2J."""
    x_scaling: Scaling = "none"
    y_scaling: Scaling = "none"
    is_converted_back: bool = False
    has_intercept: bool = True

    @cached_property
    def program(self) -> Program:
        gains = self.gain * self.has_intercept, self.gain
        return Program(x_scaling=self.x_scaling, y_scaling=self.y_scaling, alpha_factor=gains)

    def predict_values(self, observation: Observation, steps: Array, is_start_measured: bool) -> Array:
        """Return the quantities of `observation` at each of `steps`."""
        if observation.quantities == ("J",):
            return self.gain * observation.exercise.run.cost(steps)[:, None]
        theta = _predict_theta((self,), observation.exercise, tuple(steps), is_start_measured)[0]
        return np.asarray(theta[:, observation.indices])

    def measure_distance(self, observation: Observation) -> float:
        expected = self.predict_values(observation, np.array(observation.steps, dtype=float), False)
        return float(abs(observation.values - expected).max())

    def describe_variant(self, routine: Routine, alpha: float) -> str:
        scalings = {"x": self.x_scaling, "y": self.y_scaling}
        formulas = {
            name: format_message(
                _SCALING_TEMPLATES.get(scaling, "{name} / {unit:exact}"), name=format_message(name), unit=scaling
            )
            for name, scaling in scalings.items()
            if scaling != "none"
        }
        is_cost = routine.kind == "cost"
        templates = {
            "It has no θ₀, so its hypothesis is h(x) = θ₁x.": not self.has_intercept,
            "It gives the mean squared error, which is 2J. That is a sound convention, with the same minimum. With "
            "its gradient, halve the chapter's α.": self.gain == 2 and is_cost,
            "It follows the mean squared error, which is 2J, so its gradient is twice the chapter's. That is a sound "
            "convention: its α = {alpha:exact} matches the chapter's α = {matched:exact}.": self.gain == 2
            and not is_cost,
            "It first scales {name} as {formula}. That is a sound convention: it matches the chapter's "
            "α = {matched:exact} on the scaled data.": bool(formulas),
            "It also scales y as {y_formula}.": len(formulas) == 2,
            "It converts θ₀ and θ₁ back to the original units.": self.is_converted_back,
        }
        name = next(iter(formulas), "x")
        slots = {"alpha": alpha, "matched": self.gain * alpha, "name": format_message(name)}
        slots |= {"formula": formulas.get(name, ""), "y_formula": formulas.get("y", "")}
        return join_sentences(*(format_message(each, **slots) for each, applies in templates.items() if applies))


type Conventions = tuple[Convention, ...]


@lru_cache(maxsize=128)
def _predict_theta(
    options: Conventions, exercise: Exercise, steps: tuple[float, ...], is_start_measured: bool
) -> Array:
    """Return θ under each of `options`, with shape (options, steps, 2)."""
    # θ in the result's units is offset + matrix·θ in the scaled units.
    offsets, matrices = np.zeros((len(options), 2)), np.tile(np.eye(2), (len(options), 1, 1))
    for index, each in enumerate(options):
        if each.is_converted_back:
            x_origin, x_unit = exercise.get_scaling("x", each.x_scaling)
            offsets[index, 0], y_unit = exercise.get_scaling("y", each.y_scaling)
            matrices[index] = y_unit * np.array([[1, -x_origin / x_unit], [0, 1 / x_unit]])
    starts = np.tile(exercise.start, (len(options), 1))
    if is_start_measured:
        starts = np.linalg.solve(matrices, (starts - offsets)[..., None])[..., 0]
    theta = Simulator(exercise).compute_theta([each.program for each in options], np.array(steps), starts)
    return np.asarray(offsets[:, None] + theta @ matrices.mT)


def select_conventions(options: Conventions, routine: Routine, observation: Observation) -> list[Convention]:
    """Return the `options` whose run passes near the last values of `observation`, at that step or before it.

    A run that the rounding of those values cannot tell from its start is left out.
    """
    if routine.kind == "cost" or not options:
        return list(options)
    steps, values = tuple(map(float, range(observation.steps[-1] + 1))), observation.values[-1]
    paths = _predict_theta(options, observation.exercise, steps, routine.start == "measured")
    rounding_error = observation.rounding_error * (len(steps) > 4)
    tolerance = 1e-3 * max(*abs(values), *map(abs, observation.start)) + rounding_error
    distances = abs(paths[..., observation.indices] - values).max(axis=2)
    is_distinct = abs(paths[:, -1] - paths[:, 0]).max(axis=1) > 10 * rounding_error
    return list(compress(options, is_distinct & (distances <= tolerance).any(axis=1)))


PLAIN = Convention(), Convention(2)
_NO_INTERCEPT = tuple(replace(each, has_intercept=False) for each in PLAIN)
_Y_SCALED = tuple(
    Convention(gain, "none", y_scaling, is_converted_back)
    for y_scaling, is_converted_back, gain in product(_SCALING_TEMPLATES, (False, True), (1, 2))
)
X_SCALED = tuple(
    replace(each, x_scaling=x_scaling)
    for each in (*PLAIN, *(replace(each, is_converted_back=True) for each in PLAIN), *_Y_SCALED)
    for x_scaling in _SCALING_TEMPLATES
)


def list_rare_conventions(routine: Routine) -> Conventions:
    """Return those with no θ₀, with a scaled y, or with a unit that is a power of ten in the code, as in km / 1000."""
    is_slope_only = routine.reader.quantities == ("θ₁",) and "theta0" not in routine.call.binding.roles
    units = tuple(10.0**power for power in range(1, 7) if 10**power in routine.call.target.literals)[-3:]
    return _NO_INTERCEPT * is_slope_only + (_Y_SCALED + _list_unit_conventions(units)) * (routine.kind == "descent")


@lru_cache(maxsize=8)
def _list_unit_conventions(units: tuple[Scaling, ...]) -> Conventions:
    y_units: tuple[Scaling, ...] = ("none", *units)
    return tuple(
        Convention(gain, x_unit, y_unit, is_converted_back)
        for x_unit, y_unit, is_converted_back, gain in product(units, y_units, (False, True), (1, 2))
    )


@dataclass(frozen=True)
class Precision:
    relative: float
    absolute: float = 0.0
    is_float32: bool = False

    @classmethod
    def from_observation(cls, observation: Observation, routine: Routine, convention: Convention) -> Precision:
        # Programs often add 1e-8 to a std. A step on a short probe has few decimals without any rounding.
        rounding_error = observation.rounding_error if observation.steps[-1] > 3 or not routine.is_iterative else 0
        is_unscaled = convention.x_scaling == convention.y_scaling == "none"
        return cls(1e-9 if is_unscaled else 1e-6, rounding_error, observation.is_float32)

    def compute_tolerance(self, step: float, magnitude: float, distance: float) -> float:
        """`relative` applies to the `distance` from the start, so that a short step cannot agree with any other."""
        drift = 4 * compute_float32_drift(step) if self.is_float32 else min(self.relative, 1e-10)
        return self.absolute + self.relative * distance + drift * magnitude


@dataclass(frozen=True)
class Agreement:
    status: Literal["equal", "stopped_early", "different"]
    observation: Observation
    step: int = 0
    """The first step that differs."""
    quantity_index: int = 0
    expected: float = 0.0


def compare_observation(
    routine: Routine, observation: Observation, convention: Convention, precision: Precision
) -> Agreement:
    def predict_values(steps: object) -> Array:
        return convention.predict_values(observation, np.array(steps, dtype=float), routine.start == "measured")

    def find_errors(step: int, values: Array, expected: Array) -> list[int]:
        magnitude = max(abs(expected).max(), *map(abs, observation.start * (routine.kind != "cost")), 0)
        tolerance = precision.compute_tolerance(step, magnitude, abs(expected - start).max())
        return [int(index) for index in np.flatnonzero(~(abs(values - expected) <= tolerance))]

    start = predict_values([0])[0] * (routine.kind != "cost")
    status: Literal["equal", "stopped_early"] = "equal"
    for step, values, expected in zip(
        observation.steps, observation.values, predict_values(observation.steps), strict=True
    ):
        if not abs(expected).max() < 1e30 or not (errors := find_errors(step, values, expected)):
            continue
        if routine.is_iterative and not routine.call.loop and len(values) == 2:
            path = predict_values(range(step))
            stop = int(np.nan_to_num(abs(path - values).max(axis=1), nan=np.inf).argmin())
            if not find_errors(stop, values, path[stop]) and _has_stalled(observation, convention, stop):
                status = "stopped_early"
                continue
        return Agreement("different", observation, step, errors[0], float(expected[errors[0]]))
    return Agreement(status, observation)


def _has_stalled(observation: Observation, convention: Convention, step: int) -> bool:
    """Return whether a usual test for convergence or divergence would stop the loop near `step`."""
    converted = replace(convention, is_converted_back=True)
    theta = converted.predict_values(observation, np.array([step, step + 1.0]), False)
    before, after = observation.exercise.data.cost(theta)
    y_unit = observation.exercise.get_scaling("y", convention.y_scaling)[1]
    is_small = before <= y_unit**2 or abs(theta[1] - theta[0]).max() <= 0.1 * y_unit
    return bool(is_small or before - after <= max(1e-2 * y_unit**2, 1e-5 * before))
