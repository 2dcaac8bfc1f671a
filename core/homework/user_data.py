"""Arrays from a user's own program: their conversion, and their precision."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..dataset import Dataset
from ..errors import create_argument_error
from ..quadratic_cost import Array

_MAX_ROUNDED_DECIMAL_COUNT = 8


def to_dataset(data: Any, y: ArrayLike | None = None) -> Dataset:
    """Return the data set of x and `y`; or, without `y`, of a `Dataset` or a table with two columns."""
    if y is not None:
        return Dataset(data, y)
    if isinstance(data, Dataset):
        return data
    if hasattr(data, "iloc") and data.ndim == data.shape[-1] == 2:
        return Dataset(data.iloc[:, 0], data.iloc[:, 1])
    table = to_array(data)
    if table is None or table.shape[1:] != (2,):
        raise create_argument_error("data", "a Dataset, a table of two columns, or x followed by y", data)
    return Dataset(table[:, 0], table[:, 1])


def to_array(value: Any) -> Array | None:
    """Return a copy of `value` as floats, or None if it is not a number or a regular array of numbers."""
    try:
        array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
        return array.astype(float) if array.size and array.dtype.kind in "iuf" else None
    except Exception:  # A user's object can raise anything when it is converted.
        return None


def is_float32(values: Array) -> bool:
    """Return whether `values` come from 32-bit floats. Short binary fractions fit any float, so they do not count."""
    finite = values[np.isfinite(values)]
    with np.errstate(over="ignore"):
        return bool((finite.astype(np.float32) == finite).all() and (finite * 256 % 1).any())


def estimate_rounding_error(values: Array) -> float:
    """Return half of the last decimal if `values` appear to be rounded to a few decimals, and otherwise 0."""
    counts = range(2, _MAX_ROUNDED_DECIMAL_COUNT + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        return next((0.51 * 10.0**-count for count in counts if (values.round(count) == values).all()), 0.0)
