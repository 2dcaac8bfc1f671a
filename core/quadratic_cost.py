"""The cost J as a quadratic form: six numbers that make every later cost and gradient O(1)."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .chapter import Number, Pair
from .errors import create_argument_error

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Theta = tuple[float, float]

EPSILON = float(np.finfo(float).eps)
RELATIVE_ARRIVAL_TOLERANCE = 1e-3


@dataclass(frozen=True)
class QuadraticCost:
    """J(θ₀, θ₁) = Jmin + ½·[(θ₀ + θ₁x̄ − ȳ)² + var(x)·(θ₁ − best slope)²]."""

    mean_x: float
    var_x: float
    mean_y: float
    best_slope: float
    min_cost: float
    scale_y: float
    """std(y); where all y are equal |y|; else 1."""
    intercept_fixed: bool = False
    """Whether θ₀ is held at 0, so that only θ₁ determines stability."""

    @classmethod
    def from_data(cls, x: Array, y: Array) -> QuadraticCost:
        """Summarise the data from centred moments, which avoid cancellation far from the origin."""
        (mean_x, dx), (mean_y, dy) = subtract_mean(x), subtract_mean(y)
        var_x, std_y = _compute_mean_product(dx, dx), math.sqrt(_compute_mean_product(dy, dy))
        slope = _compute_mean_product(dx, dy) / var_x if var_x else 0.0
        dy -= slope * dx
        quadratic = cls(
            # A mean no larger than the rounding error of x is zero, so that both update rules agree on centred x.
            mean_x=0.0 if abs(mean_x) <= EPSILON * math.sqrt(var_x) else mean_x,
            var_x=var_x,
            mean_y=mean_y,
            best_slope=slope,
            min_cost=0.0,
            scale_y=std_y or abs(mean_y) or 1.0,
        )
        return replace(quadratic, min_cost=quadratic._discard_rounding_error(_compute_mean_product(dy, dy) / 2))

    @property
    def std_x(self) -> float:
        return math.sqrt(self.var_x)

    @property
    def mean_square_x(self) -> float:
        """q = mean(x²)."""
        return self.var_x + self.mean_x**2

    @property
    def optimum(self) -> Theta:
        """The least-squares θ. With constant x it is not unique, and this is the horizontal line, (ȳ, 0)."""
        return self.mean_y - self.best_slope * self.mean_x, self.best_slope

    @property
    def arrival_tolerance(self) -> float:
        """The RMS gap to the best line, √(2(J − Jmin)), within which a run has arrived."""
        return RELATIVE_ARRIVAL_TOLERANCE * self.scale_y

    @property
    def arrival_excess(self) -> float:
        """J − Jmin at a gap of `arrival_tolerance`."""
        return self.arrival_tolerance**2 / 2

    def compute_excess_at_offset(self, e0: Number, e1: Number) -> Number:
        """J − Jmin at the offset e = θ − θ*, in plain arithmetic."""
        return self._compute_excess(e0 + e1 * self.mean_x, e1)

    def compute_gradient_at_offset(self, e0: Number, e1: Number) -> Pair:
        """∇J at the offset e = θ − θ*, in plain arithmetic."""
        return self._compute_gradient(e0 + e1 * self.mean_x, e1)

    def compute_excess(self, theta0: Number, theta1: Number) -> Number:
        """J − Jmin at θ, in plain arithmetic."""
        return self._compute_excess(*self._compute_centred_offset(theta0, theta1))

    def slopes(self, theta0: Number, theta1: Number) -> Pair:
        """∇J at θ, in plain arithmetic and in the form that an update rule takes."""
        return self._compute_gradient(*self._compute_centred_offset(theta0, theta1))

    def excess(self, theta: ArrayLike) -> Array:
        """J − Jmin at one θ, or at each row of an (n, 2) array."""
        with np.errstate(over="ignore", invalid="ignore"):
            excess: Array = self.compute_excess(*_split_theta(theta))
        return excess

    def cost(self, theta: ArrayLike) -> Array:
        return self.min_cost + self.excess(theta)

    def gradient(self, theta: ArrayLike) -> Array:
        """(∂J/∂θ₀, ∂J/∂θ₁)."""
        theta0, theta1 = _split_theta(theta)
        gradient = np.empty((*theta0.shape, 2))
        with np.errstate(over="ignore", invalid="ignore"):
            gradient[..., 0], gradient[..., 1] = self.slopes(theta0, theta1)
        return gradient

    def hessian(self, theta: ArrayLike = (0.0, 0.0)) -> Array:
        """H, the second derivatives of J. They are the same at every θ."""
        return np.array([[1.0, self.mean_x], [self.mean_x, self.mean_square_x]])

    def compute_contour(self, gap: float, point_count: int = 97) -> Array:
        """Return the ellipse at RMS distance `gap` from the best line. Requires var(x) > 0."""
        angle = np.linspace(0, 2 * np.pi, point_count)
        theta1 = self.best_slope + gap * np.sin(angle) / self.std_x
        return np.column_stack([self.mean_y + gap * np.cos(angle) - theta1 * self.mean_x, theta1])

    def fix_intercept(self) -> QuadraticCost:
        """Return the one-parameter cost, with θ₀ fixed at 0.

        This is the cost of the data joined with its reflection (−x, −y). Along θ₀ = 0 its J is the same, and ∂J/∂θ₀ is
        zero, so a run that starts on that line stays on it.
        """
        q = self.mean_square_x
        slope = (self.var_x * self.best_slope + self.mean_x * self.mean_y) / q if q else 0.0
        intercept = self.optimum[0]
        added_cost = self._discard_rounding_error(intercept**2 * (self.var_x / q if q else 1.0) / 2)
        return QuadraticCost(0.0, q, 0.0, slope, self.min_cost + added_cost, self.scale_y, intercept_fixed=True)

    def _discard_rounding_error(self, cost: float) -> float:
        """Return 0 if rounding alone explains `cost`, and otherwise `cost`.

        The rounding error of a residual scales with the magnitudes of y and of slope·x, not with their spread.
        A residual above the arrival tolerance is visible on a chart, so it is never discarded.
        """
        magnitude = abs(self.mean_y) + abs(self.best_slope * self.mean_x) + 2 * self.scale_y
        return 0.0 if math.sqrt(2 * cost) <= min(2 * EPSILON * magnitude, self.arrival_tolerance) else cost

    def _compute_centred_offset(self, theta0: Number, theta1: Number) -> Pair:
        """Return the line's mean error, and θ₁ − best slope."""
        return theta0 + theta1 * self.mean_x - self.mean_y, theta1 - self.best_slope

    def _compute_excess(self, mean_error: Number, slope_error: Number) -> Number:
        scaled_slope_error = self.std_x * slope_error
        return 0.5 * (mean_error * mean_error + scaled_slope_error * scaled_slope_error)

    def _compute_gradient(self, mean_error: Number, slope_error: Number) -> Pair:
        return mean_error, self.mean_x * mean_error + self.var_x * slope_error


def _split_theta(theta: ArrayLike) -> tuple[Array, Array]:
    values = to_theta_array(theta)
    return values[..., 0], values[..., 1]


def to_theta_array(theta: ArrayLike) -> Array:
    """Convert `theta` to a float array with (θ₀, θ₁) on the last axis."""
    values = np.asarray(theta, dtype=float)
    if values.shape[-1:] != (2,):
        raise create_argument_error("theta", "a pair (θ₀, θ₁) or an array with one pair in each row", theta)
    return values


def subtract_mean(values: Array) -> tuple[float, Array]:
    """Return the mean, and `values` minus the mean. Equal values give exact zeros."""
    first = values[0]
    centred = values - first
    shift = centred.sum() / len(values)
    centred -= shift
    # If the first value is an outlier the shift is inexact, so a second pass removes the rounding error.
    correction = centred.sum() / len(values)
    centred -= correction
    return float(first + shift + correction), centred


def _compute_mean_product(a: Array, b: Array) -> float:
    return float((a * b).sum()) / len(a)
