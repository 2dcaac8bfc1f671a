"""Mini-batch and stochastic gradient descent."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from . import chapter
from .dataset import Dataset
from .quadratic_cost import Array, Theta
from .rules import Update, get_update_rule


def sample_dataset(data: Dataset, max_row_count: int) -> Dataset:
    """Return `data` or, if it has more than `max_row_count` examples, a fixed random sample of that many."""
    if data.m <= max_row_count:
        return data
    rows = np.random.default_rng(0).choice(data.m, max_row_count, replace=False)
    return Dataset(data.x[rows], data.y[rows], data.x_label, data.y_label)


def shuffle_row_indices(m: int, count: int, seed: int) -> NDArray[np.intp]:
    """Return `count` row indices: successive epochs over the m rows, each in a new seeded order."""
    # Links store the seed, and NumPy keeps only a bit generator's raw stream the same across releases.
    draws = np.random.PCG64(seed).random_raw((-(-count // m), m))
    if count < m:
        first = np.argpartition(draws[0], count)[:count]
        return np.asarray(first[np.argsort(draws[0, first])])
    return np.argsort(draws, axis=1).ravel()[:count]


def descend_in_batches(
    data: Dataset, alpha: float, start: Theta, batches: NDArray[np.intp], update: Update = "simultaneous"
) -> Array:
    """Return θ at the start and after each step. Each row of `batches` has the row indices of one step."""
    update_rule, x, y = get_update_rule(update), data.x[batches], data.y[batches]
    # The gradient is linear in θ₀, θ₁ and y, so three vectorised evaluations give every step's coefficients.
    basis = (y, 0, 0), (0, 1, 0), (0, 0, 1)
    terms = np.column_stack([term for arguments in basis for term in _compute_batch_gradients(x, *arguments)])
    theta, coordinates = start, list(start)
    for batch in terms.tolist():
        theta = update_rule(partial(_evaluate_gradient, batch), alpha, theta)
        coordinates += theta  # NumPy converts a flat list faster than a list of pairs.
    path = np.array(coordinates, dtype=float).reshape(-1, 2)
    return np.where(np.isnan(path), np.inf, path)


def _compute_batch_gradients(x: Array, y: Array | float, theta0: float, theta1: float) -> list[Array]:
    """Return the chapter's gradient for each example, averaged over each batch."""
    return [derivative.mean(axis=1) for derivative in chapter.slopes([x], [y], theta0, theta1)]


def _evaluate_gradient(coefficients: list[float], theta0: float, theta1: float) -> Theta:
    base0, base1, h00, h10, h01, h11 = coefficients
    return base0 + h00 * theta0 + h01 * theta1, base1 + h10 * theta0 + h11 * theta1
