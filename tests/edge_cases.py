"""Synthetic data sets: edge cases on which a formula or a message is likely to fail, and realistic ones."""

import numpy as np

from core import Dataset

TWO_POINTS = Dataset([1, 2], [300, 500])
_rng = np.random.default_rng(0)
DATA = {
    "one point": Dataset([2], [5]),
    "all zero": Dataset([0, 0], [0, 0]),
    "constant x": Dataset([3, 3, 3], [1, 2, 6]),
    "constant y": Dataset([1, 2, 4], [7, 7, 7]),
    "perfect fit": Dataset([1, 2], [300, 500]),
    "centred": Dataset([-1, 0, 1], [1, -2, 1]),
    "falling": Dataset([-9, -7, -4, -2.5], [12, 7, 6, -1]),
    "years": Dataset(np.arange(1970, 2020), 800.0 * np.arange(50) + _rng.normal(0, 900, 50)),
    "timestamps": Dataset(1.7e9 + np.arange(9), _rng.normal(size=9)),
    "huge": Dataset([1e70, -3e74, 9e74], [1e75, 2, -4e60]),
    "tiny": Dataset([1e-70, 3e-70, 4e-70], [1e-60, 2e-60, 7e-60]),
    "large": Dataset(_rng.normal(size=5000), _rng.normal(size=5000)),
}


def _generate_linear_data(x, intercept, slope, noise):
    return Dataset(x, intercept + slope * x + _rng.normal(0, noise, len(x)))


REALISTIC_DATA = {
    "two points": TWO_POINTS,
    "exact fit": Dataset([1, 2, 3], [2.1, 2.2, 2.3]),
    "exact fit, large y": Dataset([0.3, 1.1, 1.7, 2.9, 4.3], [1000.21, 1000.77, 1001.19, 1002.03, 1003.01]),
    "falling": DATA["falling"],
    "populations": _generate_linear_data(5 + _rng.exponential(3, 97), -4, 1.2, 3),
    "floor areas": _generate_linear_data(_rng.uniform(850, 4500, 47), 7e4, 130, 6e4),
    "near the origin": _generate_linear_data(_rng.uniform(0, 1000, 36), -0.3, 1, 0.9),
    "one far x": _generate_linear_data(np.array([8.0] * 10 + [19]), 3, 0.5, 1.1),
    "body sizes": _generate_linear_data(_rng.normal(200, 14, 150), -5800, 50, 400),
    "salaries": _generate_linear_data(_rng.uniform(1, 11, 30), 26000, 9500, 5500),
    "ages": _generate_linear_data(_rng.uniform(2, 8, 50), 0.75, 0.06, 0.04),
    "years, small y": _generate_linear_data(np.arange(1880.0, 2021), -15, 0.0076, 0.17),
    "years, large y": _generate_linear_data(np.arange(1970.0, 2017), -1.6e6, 830, 4000),
    "budgets": _generate_linear_data(_rng.exponential(3e7, 120), -7e6, 3, 1e8),
}
"""Synthetic data with the sizes, offsets and scales of the files that courses use."""
