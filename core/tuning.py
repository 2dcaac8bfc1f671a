"""Hyperparameter search for each optimiser, so that a comparison between them is fair."""

import math

import numpy as np

from .dataset import get_quadratic_cost
from .interfaces import Cost
from .momentum import momentum_limit
from .optimisers import Adam, Descent, LineSearch, Momentum, Nesterov, Newton, Optimiser, RMSProp, run_unchecked
from .quadratic_cost import Array, Theta
from .run import validate_start
from .stability import get_max_eigenvalue

_MANTISSAS = (1, 1.5, 2, 3, 4, 5, 6, 8)
_BETAS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)
_CONVERGED_FRACTION = 1e-8  # Of the initial excess cost.
_MAX_FRACTION = 2  # Of the initial excess cost. A run that exceeds it leaves the chart.


def tuned(kind: type[Optimiser], cost: Cost, start: Theta, steps: int = 150) -> Optimiser:
    """The optimiser of class `kind` that converges soonest from `start`, or else has the lowest J after `steps`.

    Every class gets the same grid search, over round values of α, and of β for `Momentum` and `Nesterov`.
    """
    if kind in (LineSearch, Newton):
        return kind()
    start = validate_start(start, cost)
    with np.errstate(all="ignore"):
        candidates = _list_candidates(kind, cost, start)
        count = len(candidates[0])
        starts = np.full(count, start[0]), np.full(count, start[1])
        paths, _ = run_unchecked(cost, kind(*candidates), starts, steps)
        best_index = _score_paths(cost, start, np.moveaxis(np.array(paths, dtype=float), 1, -1)).argmin()
    return kind(*(float(values[best_index]) for values in candidates))


def _estimate_distance(cost: Cost, start: Theta) -> float:
    """Estimate the distance from `start` to the minimum."""
    if quadratic := get_quadratic_cost(cost):
        return math.dist(start, quadratic.optimum) or 1.0
    return max(math.hypot(*start), 1.0)


def _list_candidates(kind: type[Optimiser], cost: Cost, start: Theta) -> tuple[Array, ...]:
    """Return the hyperparameters to try: one array for α, and one for β if `kind` is tuned over it."""
    quadratic = get_quadratic_cost(cost)
    # On a non-convex cost, a long first step could reach another basin by chance.
    step_length = _estimate_distance(cost, start) / (1 if quadratic else 4)
    if kind in (Adam, RMSProp):
        # Their first step has a fixed length: α for Adam, and 10α for RMSProp.
        return (_list_round_alphas(step_length if kind is Adam else step_length / 10, 6 if quadratic else 3),)
    if quadratic:
        alphas = _list_round_alphas(4 / get_max_eigenvalue(quadratic), 2)
    else:
        alphas = _list_round_alphas(_estimate_max_alpha(cost, start, step_length), 4)
    alphas, betas = (grid.ravel() for grid in np.meshgrid(alphas, [0.0] if kind is Descent else _BETAS))
    if quadratic:
        stable = alphas < 0.999 * momentum_limit(quadratic, betas, kind is Nesterov)
        alphas, betas = alphas[stable], betas[stable]
    return (alphas, betas) if kind in (Momentum, Nesterov) else (alphas,)


def _estimate_max_alpha(cost: Cost, start: Theta, step_length: float) -> float:
    """Return the α whose steps near `start` have `step_length`, or up to 8 times that if the curvature allows."""
    nearby = np.add(start, step_length * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]))
    gradient_norms = np.nan_to_num(np.hypot(*cost.gradient(nearby).T), posinf=0)
    alpha = step_length / (max(gradient_norms[0], np.median(gradient_norms)) or 1.0)
    if hasattr(cost, "hessian"):
        curvature = np.max([np.linalg.norm(cost.hessian(theta)) for theta in nearby])
        alpha = np.fmax(alpha, np.minimum(2 / curvature, 8 * alpha))
    return float(min(alpha, 1e290))


def _list_round_alphas(max_alpha: float, decades: int) -> Array:
    max_alpha = max(max_alpha, 1e-290)
    max_exponent = math.floor(math.log10(max_alpha))
    exponents = range(max_exponent - decades, max_exponent + 1)
    values = [float(f"{mantissa}e{exponent}") for exponent in exponents for mantissa in _MANTISSAS]
    return np.array([value for value in values if value <= max_alpha])


def _score_paths(cost: Cost, start: Theta, paths: Array) -> Array:
    """Score `paths`, of shape (steps, runs, 2), by their remaining excess cost. Lower is better."""
    if quadratic := get_quadratic_cost(cost):
        excesses = quadratic.excess(paths)
    else:
        costs, distance = cost.cost(paths), _estimate_distance(cost, start)
        is_outside = ~(np.abs(paths - start).max(axis=-1) <= 4 * distance)
        has_converged = ~is_outside.any(axis=0) & (np.ptp(paths[-2:], axis=0).max(axis=-1) < 1e-8 * distance)
        if has_converged.any():  # The region has a minimum, so a run that leaves the region has missed it.
            costs[1:, is_outside.any(axis=0)] = np.inf
        min_cost = np.min(costs, where=~is_outside & np.isfinite(costs), initial=np.inf)
        # On a cost that is unbounded below, a run has finished once it is outside the region and below `min_cost`.
        escaped = np.logical_or.accumulate(is_outside & (costs < min_cost))
        excesses = np.where(escaped, 0.0, costs - min_cost)
    fractions = np.nan_to_num(excesses / excesses[0], nan=np.inf)
    # Score each step by the maximum of all later steps, so that passing through the minimum is not rewarded.
    envelope = np.maximum.accumulate(fractions[::-1])[::-1].clip(_CONVERGED_FRACTION, 1e30)
    is_bounded = envelope[0] <= _MAX_FRACTION
    if is_bounded.any():
        envelope[:, ~is_bounded] = np.inf
    final_fractions = envelope[len(envelope) * 9 // 10]
    # If any run converges, prefer the earliest. Otherwise prefer the lowest final cost.
    any_converges = final_fractions.min() <= _CONVERGED_FRACTION
    return np.asarray(np.log(envelope).mean(axis=0) if any_converges else final_fractions)
