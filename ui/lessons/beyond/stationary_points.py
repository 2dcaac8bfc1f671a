"""The search for points at which a cost's gradient is zero, and their classification."""

import math
from typing import Literal, NamedTuple

import numpy as np

from core.formula import Formula
from core.landscape import Landscape
from core.quadratic_cost import EPSILON, Array, Theta
from core.step_search import compute_newton_direction

type GeneralCost = Formula | Landscape
"""A cost whose minima have no closed form."""
type PointKind = Literal["minimum", "saddle", "maximum", "plateau"]
MAX_MINIMUM_COUNT = 8
_MAX_NEWTON_STEP_COUNT = 60


class StationaryPoint(NamedTuple):
    theta: Theta
    cost: float
    kind: PointKind


def find_stationary_point(cost: GeneralCost, theta: Theta, radius: float) -> StationaryPoint | None:
    """Run Newton's method from `theta`, and classify its limit by J on a circle of `radius`. None if it has none."""
    with np.errstate(all="ignore"):
        for _ in range(_MAX_NEWTON_STEP_COUNT):
            step = compute_newton_direction(cost, theta, cost.slopes(*theta))
            theta = float(theta[0] - step[0]), float(theta[1] - step[1])
            if not math.hypot(*step) > 1e-7 * radius:
                break
        else:
            return None
        value, hessian = float(cost.cost(theta)), cost.hessian(theta)
        if not (math.isfinite(value) and np.isfinite(hessian).all()):
            return None
        # The samples include the Hessian's eigenvectors, so they cannot miss a narrow direction of descent.
        angles = np.arctan2(2 * hessian[0, 1], hessian[0, 0] - hessian[1, 1]) / 2 + np.arange(16) * np.pi / 8
        changes = cost.cost(radius * np.column_stack([np.cos(angles), np.sin(angles)]) + theta) - value
        if not np.hypot(*cost.gradient(theta)) * radius <= 1e-6 * np.abs(changes).max():
            return None
    rounding_error = 16 * EPSILON * abs(value)
    if (changes < -rounding_error).any():
        return StationaryPoint(theta, value, "saddle" if (changes > rounding_error).any() else "maximum")
    return StationaryPoint(theta, value, "minimum" if (changes > rounding_error).any() else "plateau")


def find_minima(cost: GeneralCost, grid: Array, radius: float) -> list[StationaryPoint]:
    """Refine the lowest local minima of `grid`, and return them in increasing order of J.

    If there are more than `MAX_MINIMUM_COUNT`, return only the lowest, or none if it is not strictly the lowest.
    """
    costs = np.nan_to_num(cost.cost(grid), nan=np.inf, posinf=np.inf, neginf=np.inf)
    neighbourhoods = np.lib.stride_tricks.sliding_window_view(np.pad(costs, 1, constant_values=np.inf), (3, 3))
    is_candidate = (costs == neighbourhoods.min(axis=(2, 3))) & np.isfinite(costs)
    minima: list[StationaryPoint] = []
    for candidate in grid[is_candidate][costs[is_candidate].argsort()[: MAX_MINIMUM_COUNT + 1]]:
        point = find_stationary_point(cost, (candidate[0], candidate[1]), radius)
        if point and point.kind == "minimum" and all(math.dist(point.theta, each.theta) > radius for each in minima):
            minima.append(point)
    minima.sort(key=lambda minimum: minimum.cost)
    if len(minima) <= MAX_MINIMUM_COUNT:
        return minima
    return minima[:1] if minima[1].cost - minima[0].cost > 1e-6 * np.ptp(costs[np.isfinite(costs)]) else []
