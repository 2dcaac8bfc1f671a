"""Any step of a linear update in constant time.

An update moves the error e = θ − θ* by e ← e − N·e, for a 2×2 matrix N. So e decomposes into modes along the
eigenvectors of N, and each step multiplies a mode by μ = 1 − eigenvalue. The decomposition is computed once, in
100-digit decimals, because it suffers from cancellation. Each step then costs one exponential per mode.
"""

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext

import numpy as np
from numpy.typing import NDArray

from ..quadratic_cost import EPSILON, Array, QuadraticCost, Theta
from ..rules import Update, compute_gain_terms
from .eigen import EigenComponent, Matrix, Pair, decompose_error, get_absolute_matrix, multiply_vector

PRECISE_CONTEXT = Context(prec=100)
THETA, GAP, GRADIENT = slice(0, 2), slice(2, 4), slice(4, 6)
_MAX_NOISE_FACTOR = 1e4
_LOG_ZERO = -1e4  # Stands in for log 0, so that step 0 still gives μ⁰ = 1.


@dataclass(frozen=True, eq=False)
class Mode:
    """One component of the error, which after k steps is the real part of `coefficients`·μᵏ."""

    growth: Decimal
    """|μ| − 1, exact in sign."""
    rate: complex
    """log(μ), or log(−μ) if the mode alternates in sign."""
    alternates: bool
    coefficients: NDArray[np.float64 | np.complex128]
    """The mode's contribution to θ, to the gap to the best line, and to the gradient."""
    is_defective: bool = False
    """A repeated eigenvalue with one eigenvector: the mode gains a factor of k."""


@dataclass(frozen=True, eq=False)
class ClosedFormTrajectory:
    """Every step of one run. Its methods take a 1-D float array of integer steps."""

    start: Theta
    end: Theta
    """θ when every mode is zero."""
    modes: tuple[Mode, ...]

    def theta(self, steps: Array) -> Array:
        # Measure from the nearer end of the run: the other may be so far away that cancellation loses the result.
        theta = self._sum_modes(steps, THETA) + self.end
        is_early = steps * max((mode.rate.real for mode in self.modes), default=0.0) > -1
        from_start = self._sum_modes(steps[is_early], THETA, subtracts_one=True) + self.start
        theta[is_early] = np.where(np.isfinite(from_start), from_start, theta[is_early])
        return theta

    def compute_gap(self, steps: Array) -> Array:
        """The RMS gap to the best line, √(2(J − Jmin))."""
        mean_error, scaled_slope_error = self._sum_modes(steps, GAP).T
        with np.errstate(over="ignore"):
            return np.asarray(np.hypot(mean_error, scaled_slope_error))

    def gradient(self, steps: Array) -> Array:
        return self._sum_modes(steps, GRADIENT)

    def _sum_modes(self, steps: Array, quantity: slice, subtracts_one: bool = False) -> Array:
        """Return Σ coefficients·μᵏ, or Σ coefficients·(μᵏ − 1)."""
        total = np.zeros((2, len(steps)))
        with np.errstate(all="ignore"):
            for mode in self.modes:
                power = (np.expm1 if subtracts_one else np.exp)(steps * mode.rate)
                if mode.alternates:
                    power = np.where(steps % 2, -power - 2 * subtracts_one, power)
                total += (mode.coefficients[quantity, None] * power).real
            if not subtracts_one and not np.isfinite(total).all():
                is_overflowed = ~np.isfinite(total).all(axis=0)
                total[:, is_overflowed] = self._sum_modes_in_log_space(steps[is_overflowed], quantity)
        return total.T

    def _sum_modes_in_log_space(self, steps: Array, quantity: slice) -> Array:
        """The same sum with its largest term factored out, so that overflow gives ±inf and never NaN."""
        logs = np.array([np.log(m.coefficients[quantity, None] + 0j) + steps * m.rate for m in self.modes])
        signs = np.array([np.where(m.alternates * steps % 2, -1.0, 1.0) for m in self.modes])[:, None]
        max_log = np.nan_to_num(logs.real.max(axis=0), neginf=0.0)
        scaled_sum = (signs * np.exp(logs.real - max_log) * np.cos(logs.imag)).sum(axis=0)
        return np.asarray(np.sign(scaled_sum) * np.exp(max_log + np.log(np.abs(scaled_sum))))


def get_decimal_moments(quadratic: QuadraticCost) -> tuple[Decimal, Decimal, Decimal]:
    """x̄, var(x) and q = mean(x²), in the current decimal context."""
    mean, var = +Decimal(quadratic.mean_x), +Decimal(quadratic.var_x)
    return mean, var, var + mean**2


def solve_trajectory(
    quadratic: QuadraticCost, alpha: Decimal | float, start: Theta, update: Update = "simultaneous"
) -> ClosedFormTrajectory:
    """Return the trajectory of `update` from `start`. A negative `alpha` gives gradient ascent."""
    with localcontext(PRECISE_CONTEXT):
        alpha = +Decimal(alpha)
        mean, var, q = get_decimal_moments(quadratic)
        slope, std = Decimal(quadratic.best_slope), var.sqrt()
        optimum = (Decimal(quadratic.mean_y) - slope * mean, slope)
        error = (Decimal(start[0]) - optimum[0], Decimal(start[1]) - optimum[1])

        # The step is −G·∇J and ∇J = H·e, so N = G·H.
        gain = _compute_gain(quadratic, update, alpha)
        (a, c), (b, d) = multiply_vector(gain, (Decimal(1), mean)), multiply_vector(gain, (mean, q))
        matrix = ((a, b), (c, d))
        determinant = (gain[0][0] * gain[1][1] - gain[0][1] * gain[1][0]) * var

        def compute_coefficients(e: Pair) -> list[float]:
            mean_error = e[0] + mean * e[1]
            gap, gradient = (mean_error, std * e[1]), (mean_error, mean * mean_error + var * e[1])
            return [float(value) for value in (*e, *gap, *gradient)]

        # How far rounding in the sums over the data can move the first step.
        rms_x = q.sqrt()
        start_magnitude = abs(Decimal(start[0])) + abs(Decimal(start[1])) * rms_x
        rounding = Decimal(8 * EPSILON) * (start_magnitude + Decimal(abs(quadratic.mean_y) + quadratic.scale_y))
        noise = multiply_vector(get_absolute_matrix(gain), (rounding, rounding * rms_x))

        modes, end = [], optimum
        for component in decompose_error(matrix, determinant, error, noise):
            if component.is_stationary:  # With constant x, the component in the null space of H is constant.
                end = (end[0] + component.real[0], end[1] + component.real[1])
                if not var:
                    continue
            coefficients: NDArray[np.float64 | np.complex128] = np.array(compute_coefficients(component.real))
            # With a very large α the first step's noise can exceed a component that is itself far from negligible.
            if component.is_unstable_noise and math.hypot(*coefficients[GAP]) <= _MAX_NOISE_FACTOR * float(rounding):
                continue
            if component.imaginary:
                imaginary = compute_coefficients(component.imaginary)
                coefficients = np.array(list(map(complex, coefficients, imaginary, strict=True)))
            if component.is_stationary:
                coefficients[THETA] = 0
            if coefficients.any():
                modes.append(_create_mode(component, coefficients))
        return ClosedFormTrajectory(start, (float(end[0]), float(end[1])) if modes else start, tuple(modes))


def _compute_gain(quadratic: QuadraticCost, update: Update, alpha: Decimal) -> Matrix:
    """G = αP + α²Q, where P and Q come from running the chapter's rule."""
    first, second = compute_gain_terms(quadratic, update)
    a, b, c, d = (alpha * (Decimal(first[i][j]) + alpha * Decimal(second[i][j])) for i in (0, 1) for j in (0, 1))
    return (a, b), (c, d)


def _create_mode(component: EigenComponent, coefficients: NDArray[np.float64 | np.complex128]) -> Mode:
    modulus = (component.re**2 + component.im**2).sqrt() if component.im else abs(component.re)
    if abs(component.growth) < 0.5:
        log_modulus = math.log1p(float(component.growth))
    else:
        exponent = modulus.adjusted()
        log_modulus = math.log(float(modulus.scaleb(-exponent))) + exponent * math.log(10) if modulus else _LOG_ZERO
    alternates = component.re < 0
    if not component.im:
        return Mode(component.growth, log_modulus, alternates, coefficients)
    angle = math.atan2(float(component.im / modulus), float(abs(component.re) / modulus))
    rate = complex(log_modulus, -angle if alternates else angle)
    return Mode(component.growth, rate, alternates, coefficients, component.is_defective)
