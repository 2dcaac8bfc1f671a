"""Plain loops for every optimiser and synthetic cost. They share no code with `core`.

A cost is a function of θ₀ and θ₁ that accepts complex numbers, which gives its gradient by a complex step.
"""

from functools import cache

import numpy as np

_COMPLEX_STEP = 1e-30


def compute_gradient(cost, theta):
    return np.array([cost(*(theta + 1j * _COMPLEX_STEP * unit)).imag for unit in np.eye(2)]) / _COMPLEX_STEP


def compute_hessian(cost, theta):
    steps = 1e-5 * (1 + np.abs(theta))
    rows = [compute_gradient(cost, theta + step) - compute_gradient(cost, theta - step) for step in np.diag(steps)]
    return np.array(rows) / (2 * steps[:, None])


def create_regression_cost(data):
    return lambda theta0, theta1: ((theta0 + theta1 * data.x - data.y) ** 2).mean() / 2


@cache
def create_landscape_cost(landscape):
    """Return the cost in the docstring of `Landscape`, with the centres that make its `minima` stationary."""
    centres = landscape.minima.copy()

    def compute_cost(theta0, theta1):
        theta0 = 0 if landscape.intercept_fixed else theta0
        squared_distances = (theta0 - centres[:, 0]) ** 2 + (theta1 - centres[:, 1]) ** 2
        wells = landscape.depths * np.exp(-squared_distances / (2 * landscape.widths**2))
        return landscape.base + 0.06 * (theta0**2 + theta1**2) - wells.sum()

    for _ in range(150):
        centres += 0.2 * np.array([compute_gradient(compute_cost, minimum) for minimum in landscape.minima])
    return compute_cost


def run_optimiser(cost, name, start, step_count, alpha=None, beta=None, beta1=None, beta2=None):
    """Return θ at each step."""
    path, v, s = [np.array(start, dtype=float)], 0, 0
    for k in range(1, step_count + 1):
        theta = path[-1]
        d = g = compute_gradient(cost, theta)
        if name in ("momentum", "nesterov"):
            v = beta * v + g
            d = v if name == "momentum" else g + beta * v
        elif name == "rmsprop":
            s = beta * s + (1 - beta) * g**2
            d = g / (np.sqrt(s) + 1e-8)
        elif name == "adam":
            v, s = beta1 * v + (1 - beta1) * g, beta2 * s + (1 - beta2) * g**2
            d = v / (1 - beta1**k) / (np.sqrt(s / (1 - beta2**k)) + 1e-8)
        elif name == "newton":
            d = np.linalg.solve(compute_hessian(cost, theta), g)
        elif name == "line_search":
            alpha = _search_line(cost, theta, g)
        path.append(theta - alpha * d)
    return np.array(path)


def _search_line(cost, theta, gradient):
    """Return the first α at which J stops falling along −gradient, by bisection on the directional derivative."""

    def is_falling(alpha):
        return cost(*(theta - (alpha + 1j * _COMPLEX_STEP) * gradient)).imag < 0

    if np.abs(gradient).max() < 1e-9:
        return 0
    low, high = 0, 1e-3
    while is_falling(high):
        low, high = high, 1.25 * high
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if is_falling(middle) else (low, middle)
    return low
