"""The first step from which a run stays close to the best line."""

import math
from decimal import Decimal

import numpy as np

from ..quadratic_cost import Array
from .trajectory import GAP, ClosedFormTrajectory, Mode

_SAMPLE_COUNT = 256
_SPIRAL_TAIL_STEP_COUNT = 16_384


def find_arrival_step(trajectory: ClosedFormTrajectory, tolerance: float) -> int | None:
    """Return one more than the last step whose gap exceeds `tolerance`, or None if there is no last one.

    The gap need not be monotonic, so this searches for the last such step below a proven bound.
    """
    if any(mode.growth > 0 or (mode.is_defective and not mode.growth) for mode in trajectory.modes):
        return None
    margin = tolerance - sum(_compute_amplitude(mode) for mode in trajectory.modes if not mode.growth)
    if margin <= 0:
        return None
    decaying_modes = [mode for mode in trajectory.modes if mode.growth]
    bound = max((_count_decay_steps(mode, margin / len(decaying_modes)) for mode in decaying_modes), default=0)
    if bound > 1e300:
        return bound

    # A complex mode crosses the tolerance many times, but its bound is tight, so the last crossing is near it.
    has_complex_mode = any(mode.rate.imag for mode in trajectory.modes)
    low, high = 0.0, float(bound)
    tail = high - np.arange(min(bound, _SPIRAL_TAIL_STEP_COUNT) if has_complex_mode else 0)[::-1]
    steps: Array = np.union1d(_sample_step_pairs(low, high), tail).astype(float)
    while True:
        outside = np.flatnonzero(trajectory.compute_gap(steps) > tolerance)
        if not len(outside):
            return 0
        low = steps[outside[-1]]
        # Odd and even steps can follow different curves, so extend the interval past the next pair.
        high = steps[min(int(outside[-1]) + 3, len(steps) - 1)]
        if high - low <= max(3, 1e-14 * high):
            return int(low) + 1
        steps = _sample_step_pairs(low, high)


def _sample_step_pairs(low: float, high: float) -> Array:
    """Return evenly spaced pairs of adjacent steps."""
    if high - low <= 4 * _SAMPLE_COUNT and high < 2**53:
        return np.arange(low, high + 2)
    steps = np.floor(np.linspace(low, high, _SAMPLE_COUNT))
    return np.column_stack([steps, steps + 1]).ravel()


def _compute_amplitude(mode: Mode) -> float:
    """Return the largest gap that `mode` gives at any phase, before it decays."""
    coefficients = mode.coefficients[GAP]
    if not mode.rate.imag:
        return math.hypot(*coefficients.real)
    return float(np.linalg.norm([coefficients.real, coefficients.imag], 2))


def _count_decay_steps(mode: Mode, margin: float) -> int:
    if _compute_amplitude(mode) <= margin:
        return 0
    rate = Decimal(mode.rate.real) if mode.rate.real < -1e-300 else mode.growth
    return int(Decimal(math.log(margin) - math.log(_compute_amplitude(mode))) / rate) + 2
