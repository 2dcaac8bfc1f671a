"""The pairs (α, β) that converge on a quadratic cost under `Momentum` or `Nesterov`, and the fastest pair."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .quadratic_cost import Array, QuadraticCost
from .stability import get_condition_number, get_max_eigenvalue
from .text.formatting import round_down
from .text.rounding import round_shortest

_MAX_BETA = 1 - 1e-12


def momentum_limit(bowl: QuadraticCost, beta: ArrayLike, nesterov: bool = False) -> Array:
    """The stability boundary: for 0 ≤ β < 1, exactly the α below this converge from every start."""
    betas = np.asarray(beta, dtype=float)
    return np.asarray(2 * (1 + betas) / (1 + 2 * betas * nesterov) / get_max_eigenvalue(bowl))[()]


def momentum_rate(bowl: QuadraticCost, alpha: ArrayLike, beta: ArrayLike, nesterov: bool = False) -> Array:
    """The spectral radius: the asymptotic factor on the error per step. It is above 1 where the run diverges."""
    alphas, betas = np.asarray(alpha, dtype=float), np.asarray(beta, dtype=float)
    rates = []
    with np.errstate(all="ignore"):
        for curvature in get_max_eigenvalue(bowl), get_max_eigenvalue(bowl) / get_condition_number(bowl):
            # Along an eigenvector the error is a sum of powers of the roots of z² − trace·z + determinant.
            scaled_alpha = alphas * curvature
            determinant = betas * (1 - scaled_alpha * nesterov)
            trace = 1 - scaled_alpha + determinant
            # This form of trace² − 4·determinant avoids cancellation.
            discriminant = (1 - determinant) ** 2 - scaled_alpha * (2 + 2 * determinant - scaled_alpha)
            rates.append(np.where(discriminant < 0, np.sqrt(determinant), (np.abs(trace) + np.sqrt(discriminant)) / 2))
    return np.asarray(np.maximum(*rates))[()]


def best_momentum(bowl: QuadraticCost, nesterov: bool = False) -> tuple[float, float]:
    """The (α, β) with the lowest `momentum_rate`, as short decimals rounded to the stable side."""
    max_eigenvalue, eigenvalue_ratio = get_max_eigenvalue(bowl), 1 / get_condition_number(bowl)
    optimal_scaled_alpha = 4 / (3 + eigenvalue_ratio) if nesterov else 4 / (1 + math.sqrt(eigenvalue_ratio)) ** 2
    alpha = round_down(optimal_scaled_alpha / max_eigenvalue * (1 - 1e-9 * (eigenvalue_ratio < 1)), 3)
    # This β critically damps the error along the eigenvector of λmin.
    root = min(math.sqrt(alpha * max_eigenvalue * eigenvalue_ratio), 1.0)
    beta = min((1 - root) / (1 + root) if nesterov else (1 - root) ** 2, _MAX_BETA)
    margin = 0.02 * (1 - beta)
    return alpha, round_shortest(beta, lambda rounded: 0 <= rounded - beta <= margin) if beta > 1e-4 else 0.0
