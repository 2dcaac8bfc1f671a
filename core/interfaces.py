"""The protocols that charts depend on: a cost of two parameters, and a run's θ at each step."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from .chapter import Number, Pair, Slopes
from .dataset import get_quadratic_cost
from .errors import create_argument_error
from .quadratic_cost import Array

_SAMPLED_PAIR_COUNT = 500


class Cost(Protocol):
    """J and ∇J, at one θ or at each row of an (n, 2) array."""

    def cost(self, theta: ArrayLike, /) -> Array: ...

    def gradient(self, theta: ArrayLike, /) -> Array: ...


class Trajectory(Protocol):
    """θ after k updates, for one step or for n steps."""

    def theta(self, k: ArrayLike, /) -> Array: ...


@dataclass(frozen=True, eq=False)
class StoredTrajectory:
    """A stored path of shape (n, 2). Steps past its end give its last row."""

    path: Array

    def theta(self, k: ArrayLike) -> Array:
        path = np.asarray(self.path, dtype=float)
        return evaluate_at_steps(k, lambda steps: path[np.minimum(steps, len(path) - 1).astype(int)])


def get_gradient_function(cost: Cost | Slopes) -> Slopes:
    """Return the gradient of `cost` in the form that update rules take. θ₀ and θ₁ may be arrays of one shape."""
    if callable(cost):
        return cost
    gradient_function: Slopes | None = getattr(get_quadratic_cost(cost) or cost, "slopes", None)
    if gradient_function:
        return gradient_function

    def compute_gradient(theta0: Number, theta1: Number) -> Pair:
        derivative0, derivative1 = cost.gradient(np.array([theta0, theta1]).T).T
        return derivative0, derivative1

    return compute_gradient


def sample_steps(last_step: int, dense_count: int) -> Array:
    """Return every step up to `dense_count`, then adjacent pairs up to `last_step`, so oscillations stay visible."""
    end = float(evaluate_at_steps(last_step, lambda steps: steps))
    steps = np.arange(min(end, dense_count) + 1)
    if end <= dense_count:
        return steps
    sampled = np.geomspace(dense_count + 1, end, _SAMPLED_PAIR_COUNT).round()
    return np.union1d(steps, [sampled - 1, sampled])


def evaluate_at_steps(k: ArrayLike, function: Callable[[Array], Array]) -> Array:
    """Validate the steps `k`, pass them to `function` as a flat array, and give the result the shape of `k`."""
    try:
        steps = np.asarray(k, dtype=float)
    except TypeError, ValueError, OverflowError:
        raise create_argument_error("step", "a non-negative integer", k) from None
    is_valid = (steps >= 0) & (steps < math.inf) & (steps == np.floor(steps))
    if not is_valid.all():
        raise create_argument_error("step", "a non-negative integer", np.asarray(k, dtype=object)[~is_valid][0])
    result = function(steps.ravel())
    return result.reshape(steps.shape + result.shape[1:])[()]
