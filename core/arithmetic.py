"""Helpers for functions in plain arithmetic, which accept numbers, arrays and traced expressions alike."""

import numpy as np

from .chapter import Number


def select_value(condition: Number, if_true: Number, if_false: Number) -> Number:
    """`np.where`, except that one Boolean selects a number and builds no array."""
    if isinstance(condition, bool | np.bool_):
        return if_true if condition else if_false
    return np.where(condition, if_true, if_false)


def to_numpy_float(value: Number) -> Number:
    """Convert a built-in number, so that division by zero and overflow give inf or nan and do not raise."""
    return np.float64(value) if isinstance(value, int | float) else value
