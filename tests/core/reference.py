"""The reference implementation for all tests: literal sums over the examples, independent of `core`."""

import numpy as np


def run_reference_loop(data, alpha, start, update="simultaneous", steps=1):
    """Return θ at steps 0 to `steps`. `data` has arrays `x` and `y`; arrays of `Fraction` give exact arithmetic."""
    (theta0, theta1), path = start, [start]
    for _ in range(steps):
        next0 = theta0 - alpha * np.mean(theta0 + theta1 * data.x - data.y)
        next1 = theta1 - alpha * np.mean((theta0 + theta1 * data.x - data.y) * data.x)
        if update == "sequential":
            next1 = theta1 - alpha * np.mean((next0 + theta1 * data.x - data.y) * data.x)
        if update == "theta1_first":
            next0 = theta0 - alpha * np.mean(theta0 + next1 * data.x - data.y)
        theta0, theta1 = next0, next1
        path.append((theta0, theta1))
    return np.array(path, dtype=np.result_type(data.x, float))


def compute_reference_cost(data, theta):
    """Return J at `theta`."""
    return np.mean((theta[0] + theta[1] * data.x - data.y) ** 2) / 2


def find_reference_arrival(data, path):
    """Return the index from which every θ of `path` is within the arrival tolerance of the least-squares line."""
    min_cost = compute_reference_cost(data, np.polyfit(data.x, data.y, 1)[::-1])
    tolerance = 1e-3 * data.y.std()
    steps_outside = [
        step for step, theta in enumerate(path) if 2 * (compute_reference_cost(data, theta) - min_cost) > tolerance**2
    ]
    assert steps_outside[-1] < len(path) - 1, "path ends before it arrives"
    return steps_outside[-1] + 1
