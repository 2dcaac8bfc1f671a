"""The least absolute deviations line, stopping tests, and the normal equation."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .chapter import h
from .closed_form.trajectory import GAP, GRADIENT
from .dataset import Dataset
from .errors import create_argument_error
from .quadratic_cost import EPSILON, Array, Theta
from .run import MAX_STEP_COUNT, Run

type StoppingTest = Literal["change", "slope"]
_DENSE_STEP_COUNT = 2048
_SAMPLE_COUNT = 512


def least_absolute_line(data: Dataset) -> Theta:
    """The θ that minimises Σ |h(x) − y|. If the minimiser is not unique, one of them.

    This is a cutting-plane method. For a given slope the best intercept is a median, and the sum is the upper half of
    the residuals minus the lower half. Any such partition gives a linear lower bound on the sum as a function of the
    slope. Each iteration evaluates the slope where the best decreasing bound meets the best increasing one, and the
    last one is the exact vertex.
    """
    if not data.bowl.var_x:
        return float(np.median(data.y)), 0.0
    x, y = data.x - np.median(data.x), data.y - np.median(data.y)
    x_magnitudes, decreasing_cut = np.abs(x), _compute_rank_signs(x)
    increasing_cut = -decreasing_cut
    while True:
        differing_rows = np.flatnonzero(decreasing_cut != increasing_cut)
        weights = decreasing_cut[differing_rows] - increasing_cut[differing_rows]
        slope = float((weights * y[differing_rows]).sum() / (weights * x[differing_rows]).sum())
        residuals = y - slope * x
        cut = _compute_rank_signs(residuals)
        negative_subgradient = (cut * x).sum()
        replaced = decreasing_cut if negative_subgradient > 0 else increasing_cut
        changed_rows = np.flatnonzero(cut != replaced)
        bound_gap = ((cut[changed_rows] - replaced[changed_rows]) * residuals[changed_rows]).sum()
        is_bound_tight = bound_gap <= 8 * EPSILON * (np.abs(y[changed_rows]) + np.abs(slope * x[changed_rows])).sum()
        is_stationary = abs(negative_subgradient) <= 4 * EPSILON * x_magnitudes.sum(where=cut != 0)
        if is_stationary or is_bound_tight:
            return float(np.median(data.y - slope * data.x)), slope
        decreasing_cut, increasing_cut = (cut, increasing_cut) if negative_subgradient > 0 else (decreasing_cut, cut)


def fit_least_absolute_lines(data: Dataset, x: float, y_values: Array) -> Array:
    """Return `least_absolute_line` with one more example (x, y), for each y of `y_values`, as an (n, 2) array.

    A line stays optimal while that example's residual keeps its sign, so few lines are refitted.
    """
    lines: list[Theta] = []
    residual_sign = 0.0
    for y in y_values:
        if lines and residual_sign * np.sign(y - h(*lines[-1], x)) > 0:
            lines.append(lines[-1])
            continue
        lines.append(least_absolute_line(Dataset(np.append(data.x, x), np.append(data.y, y))))
        residual = y - h(*lines[-1], x)
        residual_sign = np.sign(residual) if abs(residual) > 1e-9 * (abs(lines[-1][0]) + abs(y)) else 0.0
    return np.array(lines)


def _compute_rank_signs(values: Array) -> NDArray[np.int8]:
    """+1 for the upper half of the values, −1 for the lower half, and 0 for a middle one."""
    half = len(values) // 2
    median = np.partition(values, half)[half]
    signs: NDArray[np.int8] = 1 - 2 * (values < median).astype(np.int8)
    # Values that equal the median fill the remainder of the lower half.
    tied, remaining_count = np.flatnonzero(values == median), half - np.count_nonzero(signs < 0)
    signs[tied[:remaining_count]] = -1
    signs[tied[remaining_count]] = 1 - len(values) % 2
    return signs


def compute_stop_measure(run: Run, test: StoppingTest, k: ArrayLike) -> Array:
    """Return the quantity that `test` compares at step k: ‖∇J‖, or the absolute change in J since step k − 1."""
    if test not in get_args(StoppingTest.__value__):
        raise create_argument_error("test", "'change' or 'slope'", test)
    with np.errstate(all="ignore"):
        if test == "slope":
            return np.asarray(np.hypot(*run.gradient(k).T))
        # J is quadratic, so this is its exact decrease. Subtracting two costs would lose a small one to cancellation.
        previous = np.asarray(k, dtype=float) - 1
        update = run.alpha * run.slopes(previous)
        decrease = (update * run.gradient(previous)).sum(axis=-1) - run.bowl.compute_excess_at_offset(*update.T)
        return np.asarray(np.where(np.isnan(decrease), np.inf, np.abs(decrease)))[()]


def compute_stop_terms(run: Run, test: StoppingTest) -> list[tuple[float, float]]:
    """Return `compute_stop_measure` of a stable, simultaneous run as the (c, rate) terms of Σ c·exp(rate·k).

    The sum is ‖∇J‖² at step k, or the change in J from step k to step k + 1. It is decreasing.
    """
    terms = []
    for mode in run.trajectory.modes:
        rate = 2 * mode.rate.real
        gradient_norm, gap = (math.hypot(*mode.coefficients[quantity].real) for quantity in (GRADIENT, GAP))
        terms.append((gradient_norm * gradient_norm if test == "slope" else -math.expm1(rate) * gap * gap / 2, rate))
    return terms


def stop_step(run: Run, test: StoppingTest, tolerance: float) -> int | None:
    """The first step at which `compute_stop_measure` is below `tolerance`, or None if there is none up to 10¹²."""
    if not 0 < tolerance < math.inf:
        raise create_argument_error("tolerance", "a finite number above 0", tolerance)
    sampled_steps = np.geomspace(_DENSE_STEP_COUNT, MAX_STEP_COUNT, _SAMPLE_COUNT).round()
    steps = np.union1d(np.arange(1.0 if test == "change" else 0.0, _DENSE_STEP_COUNT), sampled_steps)
    while True:
        values = compute_stop_measure(run, test, steps)
        is_below = values < tolerance
        # If no sample is below the tolerance, only the interval around the lowest sample can reach it.
        index = int(is_below.argmax() if is_below.any() else values.argmin())
        low = steps[max(index - 1, 0)]
        high = steps[index if is_below.any() else min(index + 1, len(steps) - 1)]
        if high - low <= np.count_nonzero((steps > low) & (steps <= high)):
            return int(steps[index]) if is_below.any() else None
        steps = np.union1d(np.linspace(low, high, _SAMPLE_COUNT).round(), steps[index])


@dataclass(frozen=True, eq=False)
class NormalEquation:
    """XᵀX·θ = Xᵀy, where each row of X is (1, x)."""

    matrix: Array
    """XᵀX = [[m, Σx], [Σx, Σx²]]."""
    right: Array
    """Xᵀy = (Σy, Σxy)."""
    determinant: float
    inverse: Array | None
    """None where every x is the same, so that XᵀX is singular."""
    theta: Theta


def normal_equation(data: Dataset) -> NormalEquation:
    """The normal equation of `data`, from centred moments, which avoid cancellation when x is far from 0."""
    quadratic, m = data.bowl, data.m
    matrix = m * quadratic.hessian()
    determinant = m * m * quadratic.var_x
    (a, b), (_, c) = matrix
    inverse = np.array([[c, -b], [-b, a]]) / determinant + 0.0 if determinant else None
    return NormalEquation(matrix, 0.0 - m * quadratic.gradient((0, 0)), determinant, inverse, quadratic.optimum)
