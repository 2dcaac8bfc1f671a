"""Synthetic data around a known line."""

import numpy as np

from .dataset import Dataset
from .errors import InputError
from .text.formatting import format_message


def generate_dataset(slope: float, intercept: float, noise: float, outliers: int, m: int, seed: int) -> Dataset:
    """Return m points with x from 0 to 3 and normal noise, of which `outliers` are far from the line."""
    if not 0 <= outliers <= m:
        message = "The number of outliers is {outliers}. It must be from 0 to the number of points, {m}."
        raise InputError(format_message(message, outliers=outliers, m=m))
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 3, m).round(3)
    with np.errstate(all="ignore"):
        y = intercept + slope * x + noise * rng.standard_normal(m)
        outlier_offset = (6 * noise + 1.5 * abs(slope)) or 1.0
        y[:outliers] += outlier_offset * rng.uniform(1, 2, outliers) * rng.choice([-1, 1], outliers)
    return Dataset(x, y, format_message("x (synthetic)"), format_message("y (synthetic)"))
