"""Exact line search and Newton's direction: the two steps that need more than the gradient.

Both are plain arithmetic with no branch on a value, so they can be traced if the cost can.
"""

import math
from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from .arithmetic import select_value, to_numpy_float
from .chapter import Number, Pair
from .dataset import get_quadratic_cost
from .errors import create_argument_error
from .interfaces import Cost
from .quadratic_cost import EPSILON, Array

_SEARCH_DISTANCES = np.append(0, np.geomspace(1e-13, 1e7, 160))
_REFINEMENT_GRID = np.linspace(0, 1, 129)


def find_line_search_alpha(cost: Cost, theta: Pair, gradient: Pair) -> Number:
    """Return the α at the first local minimum of J(θ − α·∇J), or inf if there is none."""
    with np.errstate(all="ignore"):
        gradient_norm = np.hypot(*gradient)
        direction = -gradient[0] / gradient_norm, -gradient[1] / gradient_norm
        if quadratic := get_quadratic_cost(cost):
            curvature = 2 * quadratic.compute_excess_at_offset(*direction)
            alpha = select_value(curvature > 0, 1 / curvature, 0.0)
        else:
            alpha = _find_distance_to_minimum(cost, theta, direction) / gradient_norm
        return select_value(gradient_norm < math.inf, select_value(gradient_norm > 0, alpha, 0.0), math.nan)


def _find_distance_to_minimum(cost: Cost, theta: Pair, direction: Pair) -> Number:
    compute_cost = _get_cost_function(cost)

    def compute_cost_at(distance: Number) -> Number:
        return compute_cost(distance * direction[0] + theta[0], distance * direction[1] + theta[1])

    # An increase counts only if it exceeds rounding error.
    tolerance = 1e-13 * (1 + abs(compute_cost(*theta)))
    low, best, high = bracket_first_minimum(1 + np.hypot(*theta), 0.0, _SEARCH_DISTANCES, compute_cost_at, tolerance)
    is_unbounded = select_value(best < high, compute_cost_at(best) < -np.finfo(float).max, True)
    for _ in range(2):
        low, best, high = bracket_first_minimum(high - low, low, _REFINEMENT_GRID, compute_cost_at, tolerance)
    # The result is the vertex of the parabola through the three points, if they are distinct and it opens upwards.
    min_cost = compute_cost_at(best)
    before, after = compute_cost_at(low) - min_cost, compute_cost_at(high) - min_cost
    shift = np.minimum(best - low, high - best) * (before - after) / (before + after) / 2
    return select_value(is_unbounded, math.inf, best + select_value(abs(shift) < math.inf, shift, 0.0))


@singledispatch
def bracket_first_minimum(
    scale: Number, offset: Number, grid: Array, function: Callable[[Number], Number], tolerance: Number
) -> tuple[Number, ...]:
    """Return the lowest of the points `offset + scale·grid`, between its neighbours. An end is its own neighbour.

    The search stops where `function` exceeds its lowest value so far by more than `tolerance`. It treats nan as inf.
    """
    points = offset + scale * grid
    values = np.fmin(function(points), np.full(len(grid), np.inf))
    has_increased = values > np.minimum.accumulate(values) + tolerance
    index = int(values[: has_increased.argmax() or None].argmin())
    return points[max(index - 1, 0)], points[index], points[min(index + 1, len(grid) - 1)]


def compute_newton_direction(cost: Cost, theta: Pair, gradient: Pair) -> Pair:
    """Return H⁻¹·∇J or, where H is singular, the minimum-norm solution."""
    if (quadratic := get_quadratic_cost(cost)) and quadratic.var_x:
        # On a quadratic cost this is exactly θ − θ*, which stays accurate when H is ill-conditioned.
        return theta[0] - quadratic.optimum[0], theta[1] - quadratic.optimum[1]
    with np.errstate(all="ignore"):
        a, b, _, c = map(to_numpy_float, _compute_second_derivatives(quadratic or cost, theta))
        scale = np.maximum(np.maximum(abs(a), abs(b)), abs(c))
        a, b, c, g0, g1 = (value / scale for value in (a, b, c, *gradient))
        determinant, trace = a * c - b * b, a + c
        is_regular, is_zero = abs(determinant) > 8 * EPSILON * b * b, np.equal(scale, 0)
        d0 = select_value(is_regular, (c * g0 - b * g1) / determinant, (a * g0 + b * g1) / (trace * trace))
        d1 = select_value(is_regular, (a * g1 - b * g0) / determinant, (b * g0 + c * g1) / (trace * trace))
        return select_value(is_zero, 0.0, d0), select_value(is_zero, 0.0, d1)


def _get_cost_function(cost: Cost) -> Callable[[Number, Number], Number]:
    return getattr(cost, "compute_cost", lambda theta0, theta1: cost.cost(np.array([theta0, theta1]).T))


def _compute_second_derivatives(cost: Any, theta: Pair) -> Sequence[Number]:
    """Return the Hessian's entries in row-major order."""
    if hasattr(cost, "compute_second_derivatives"):
        return list(cost.compute_second_derivatives(*theta))
    if not hasattr(cost, "hessian"):
        raise create_argument_error("cost", "an object with hessian(theta) for Newton's method", cost)
    return list(np.asarray(cost.hessian(theta), dtype=float).flat)
