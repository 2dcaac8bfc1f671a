"""Synthetic non-convex costs with several local minima."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import chapter
from .chapter import Number, Pair
from .quadratic_cost import Array, to_theta_array
from .rules import Update, get_update_rule

HALF_WIDTH = 4.0
"""A landscape is drawn from −HALF_WIDTH to HALF_WIDTH along each axis."""
_QUADRATIC_WEIGHT = 0.06
_BASIN_ALPHA = 0.08
_MAX_SCALAR_RUN_COUNT = 16
"""Up to this many starts, a loop over floats is faster than one over arrays."""

type _Well = Sequence[float]
"""A well's centre (two numbers), its depth, and its precision, 1/width²."""


@dataclass(frozen=True, eq=False)
class Landscape:
    """J(θ) = base + 0.06·|θ|² − Σ depth·exp(−|θ − centre|²/(2·width²)), with θ on the last axis."""

    minima: Array
    depths: Array
    widths: Array
    base: float
    intercept_fixed: bool = False
    """Whether J ignores θ₀, which makes it a curve over θ₁."""

    def cost(self, theta: ArrayLike) -> Array:
        return _evaluate_points(self.compute_cost, theta)

    def gradient(self, theta: ArrayLike) -> Array:
        return _evaluate_points(lambda *point: np.stack(np.broadcast_arrays(*self.slopes(*point)), axis=-1), theta)

    def hessian(self, theta: ArrayLike) -> Array:
        """The second derivatives at one θ."""
        return _evaluate_points(self.compute_second_derivatives, theta).reshape(2, 2)

    def compute_cost(self, theta0: Number, theta1: Number) -> Number:
        """J in plain arithmetic."""
        theta0 = 0.0 if self.intercept_fixed else theta0
        total = self.base + _QUADRATIC_WEIGHT * (theta0 * theta0 + theta1 * theta1)
        for _, _, height, _ in _evaluate_wells(self._wells, theta0, theta1):
            total = total - height
        return total

    def slopes(self, theta0: Number, theta1: Number) -> Pair:
        """∇J in plain arithmetic, and in the form that an update rule takes."""
        if self.intercept_fixed:
            return 0.0, _compute_gradient(self._wells, 0.0, theta1)[1]
        return _compute_gradient(self._wells, theta0, theta1)

    def compute_second_derivatives(self, theta0: Number, theta1: Number) -> list[Number]:
        """The Hessian's entries in row-major order, in plain arithmetic."""
        theta0 = 0.0 if self.intercept_fixed else theta0
        a, b, c = 2 * _QUADRATIC_WEIGHT, 0.0, 2 * _QUADRATIC_WEIGHT
        for offset0, offset1, height, precision in _evaluate_wells(self._wells, theta0, theta1):
            weight = height * precision
            weight0, weight1 = weight * precision * offset0, weight * precision * offset1
            a, b, c = a + weight - weight0 * offset0, b - weight0 * offset1, c + weight - weight1 * offset1
        return [0.0, 0.0, 0.0, c] if self.intercept_fixed else [a, b, b, c]

    def run_descent(self, starts: ArrayLike, alpha: float, steps: int, update: Update = "simultaneous") -> Array:
        """The chapter's descent from each start, with shape (steps + 1, starts, 2)."""
        points, rule = np.asarray(starts, dtype=float), get_update_rule(update)
        if 0 < len(points) <= _MAX_SCALAR_RUN_COUNT:
            slopes = lru_cache(1)(self.slopes)  # The simultaneous rule asks twice for the gradient at each θ.
            paths = [chapter.gradient_descent(rule, slopes, alpha, start, steps) for start in points.tolist()]
            return np.array(paths, dtype=float).swapaxes(0, 1)
        with np.errstate(all="ignore"):
            path = chapter.gradient_descent(rule, self.slopes, alpha, (points[:, 0], points[:, 1]), steps)
        return np.moveaxis(np.array(path, dtype=float), 1, -1)

    def is_at_minimum(self, index: int, theta0: Number, theta1: Number) -> Number:
        """Whether θ is within 0.01 of `minima[index]`, in plain arithmetic."""
        minimum0, minimum1 = self.minima[index].tolist()
        return np.hypot(0.0 if self.intercept_fixed else theta0 - minimum0, theta1 - minimum1) < 0.01

    def find_minimum_index(self, theta: ArrayLike) -> int | None:
        """Return the index of the minimum within 0.01 of `theta`, or None."""
        theta0, theta1 = to_theta_array(theta)
        return next((index for index in range(len(self.minima)) if self.is_at_minimum(index, theta0, theta1)), None)

    def compute_basins(self, axis: Array) -> NDArray[np.intp]:
        """For each point of the grid on the evenly spaced `axis`, return the index of the minimum it converges to."""
        grid = self.build_grid(axis)
        points = grid.reshape(-1, 2)
        # A few normalised steps map each cell to a lower cell, whose basin it shares. Pointer jumping follows the map.
        ends = points
        for _ in range(12):
            gradients = self.gradient(ends)
            ends = ends - _BASIN_ALPHA * gradients / (np.linalg.norm(gradients, axis=-1, keepdims=True) + 0.2)
        cells = np.rint((ends - axis[0]) / (axis[1] - axis[0])).astype(int).clip(0, len(axis) - 1)
        successors = np.ravel_multi_index(tuple(cells.T[self.intercept_fixed :]), grid.shape[:-1])
        for _ in range(6):
            successors = successors[successors]
        terminal_cells, index = np.unique(successors, return_inverse=True)
        limits = self.run_descent(points[terminal_cells], _BASIN_ALPHA, 600)[-1]
        nearest = np.linalg.norm(limits[:, None] - self.minima, axis=-1).argmin(axis=-1)
        return np.asarray(nearest[index].reshape(grid.shape[:-1]))

    def build_grid(self, axis: Array) -> Array:
        """Every θ whose coordinates come from `axis`, indexed [θ₀, θ₁]; on a curve, indexed [θ₁] with θ₀ = 0."""
        if self.intercept_fixed:
            return np.column_stack([np.zeros_like(axis), axis])
        return np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1)

    @cached_property
    def _wells(self) -> list[_Well]:
        """The wells, with their centres shifted until the gradient is zero at each of `minima`."""
        centres, precisions = self.minima, 1 / self.widths**2
        for _ in range(100):
            wells = np.column_stack([centres, self.depths, precisions]).tolist()
            gradients = np.column_stack(_compute_gradient(wells, *self.minima.T))
            centres = centres + gradients / (precisions * self.depths)[:, None]
        return list(wells)


def _evaluate_points(function: Callable[[Number, Number], Any], theta: ArrayLike) -> Array:
    points = to_theta_array(theta)
    with np.errstate(all="ignore"):
        return np.asarray(function(points[..., 0], points[..., 1]))


def _evaluate_wells(wells: list[_Well], theta0: Number, theta1: Number) -> Iterator[tuple[Number, ...]]:
    """Yield, for each well, θ₀ and θ₁ relative to its centre, the amount by which it lowers J, and its precision."""
    exp: Callable[[Number], Number] = math.exp if type(theta0) is type(theta1) is float else np.exp
    for centre0, centre1, depth, precision in wells:
        offset0, offset1 = theta0 - centre0, theta1 - centre1
        yield offset0, offset1, depth * exp((offset0 * offset0 + offset1 * offset1) * (-0.5 * precision)), precision


def _compute_gradient(wells: list[_Well], theta0: Number, theta1: Number) -> Pair:
    derivative0, derivative1 = 2 * _QUADRATIC_WEIGHT * theta0, 2 * _QUADRATIC_WEIGHT * theta1
    for offset0, offset1, height, precision in _evaluate_wells(wells, theta0, theta1):
        weight = height * precision
        derivative0, derivative1 = derivative0 + weight * offset0, derivative1 + weight * offset1
    return derivative0, derivative1


CURVE = Landscape(
    np.array([[0.0, -2.5], [0.0, 0.0], [0.0, 2.5]]),
    np.array([1.5, 0.7, 2.3]),
    np.array([0.6, 0.5, 0.7]),
    2.4,
    intercept_fixed=True,
)
SURFACE = Landscape(
    np.array([[-2.0, 1.5], [2.0, 2.0], [0.5, -2.0]]),
    np.array([1.7, 1.3, 2.4]),
    np.array([1.0, 0.85, 1.15]),
    2.6,
)
