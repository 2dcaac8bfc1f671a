"""A validated, immutable training set."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .quadratic_cost import Array, QuadraticCost, Theta, subtract_mean
from .text.formatting import format_message

MAX_MAGNITUDE, MIN_MAGNITUDE = 1e75, 1e-75
"""The bounds on a column's magnitude and range: fourth powers must stay in float range."""


@dataclass(frozen=True, eq=False, init=False)
class Dataset:
    """m training examples (x, y). The labels are plain text."""

    x: Array = field(repr=False)
    y: Array = field(repr=False)
    x_label: str
    y_label: str
    bowl: QuadraticCost

    def __init__(self, x: ArrayLike, y: ArrayLike, x_label: str | None = None, y_label: str | None = None) -> None:
        x_values, y_values = _validate_column(x, "x"), _validate_column(y, "y")
        if len(x_values) != len(y_values):
            message = "The number of values is {x_count} in x and {y_count} in y. Give one y for each x."
            raise InputError(format_message(message, x_count=len(x_values), y_count=len(y_values)))
        x_label = _get_column_name(x, "x") if x_label is None else x_label
        y_label = _get_column_name(y, "y") if y_label is None else y_label
        bowl = QuadraticCost.from_data(x_values, y_values)
        vars(self).update(x=x_values, y=y_values, x_label=x_label, y_label=y_label, bowl=bowl)

    @property
    def m(self) -> int:
        return len(self.x)

    @property
    def optimum(self) -> Theta:
        """The θ that minimises J."""
        return self.bowl.optimum

    def cost(self, theta: ArrayLike) -> Array:
        """J(θ₀, θ₁) = 1/(2m) · Σ (h(x) − y)², at one θ or at each row of an (n, 2) array."""
        return self.bowl.cost(theta)

    def gradient(self, theta: ArrayLike) -> Array:
        """(1/m · Σ (h(x) − y), 1/m · Σ (h(x) − y)·x)."""
        return self.bowl.gradient(theta)

    def hessian(self, theta: ArrayLike = (0.0, 0.0)) -> Array:
        return self.bowl.hessian(theta)

    def scaled(self) -> Dataset:
        """Return the data with x standardised as (x − x̄)/std(x), by the population std. A constant x becomes 0."""
        return self._scaled

    def scale(self, x: float) -> float:
        """Convert an x in this data's units to the x of `scaled()`."""
        return (x - self.bowl.mean_x) / self.bowl.std_x if self.bowl.var_x else 0.0

    def unscale(self, theta: ArrayLike) -> Array:
        """Convert a θ of `scaled()` to the θ of the same line in this data's units."""
        values = np.asarray(theta, dtype=float)
        with np.errstate(over="ignore", invalid="ignore"):
            slope = values[..., 1] / self.bowl.std_x if self.bowl.var_x else np.zeros_like(values[..., 1])
            return np.stack([values[..., 0] - slope * self.bowl.mean_x, slope], axis=-1)

    @cached_property
    def _scaled(self) -> Dataset:
        x = subtract_mean(self.x)[1] / (self.bowl.std_x or 1.0)
        scaled = Dataset(x, self.y, format_message("{label}, scaled", label=self.x_label), self.y_label)
        vars(scaled)["y"] = self.y  # Both share one array.
        # The scaled x keeps the rounding error of x, but not the magnitude that explains it.
        if not self.bowl.min_cost:
            vars(scaled)["bowl"] = replace(scaled.bowl, min_cost=0.0)
        return scaled


def get_quadratic_cost(cost: object) -> QuadraticCost | None:
    """Return the `QuadraticCost` of a regression cost, or None for any other cost."""
    if isinstance(cost, Dataset):
        return cost.bowl
    return cost if isinstance(cost, QuadraticCost) else None


def _get_column_name(values: Any, default: str) -> str:
    """Return the name of a pandas Series or of a frame's only column, or `default` if it is not a string."""
    is_frame = getattr(values, "ndim", 1) == 2 and hasattr(values, "columns")
    name = values.columns[0] if is_frame else getattr(values, "name", None)
    return name if isinstance(name, str) and name else default


def _validate_column(values: ArrayLike, name: str) -> Array:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        column = np.array(values, dtype=float)
    except TypeError, ValueError, OverflowError:
        message = "{name} holds something that is not a real number. Give numbers only."
        raise InputError(format_message(message, name=name)) from None
    if column.ndim == 2 and column.shape[1] == 1:
        column = column.ravel()
    if column.ndim != 1:
        message = "{name} has the shape {shape}. Give a flat list of numbers, or one column."
        raise InputError(format_message(message, name=name, shape=str(column.shape)))
    if not len(column):
        raise InputError(format_message("{name} is empty. Give at least one example.", name=name))
    low, high = column.min(), column.max()
    if not -MAX_MAGNITUDE <= low <= high <= MAX_MAGNITUDE:
        row = int(np.argmin(np.abs(column) <= MAX_MAGNITUDE))
        message = (
            "{name} is {value} in row {row}. Each value must be a finite number within ±{limit}: "
            "remove the row or change the units."
        )
        raise InputError(format_message(message, name=name, value=str(column[row]), row=row + 1, limit=MAX_MAGNITUDE))
    if 0 < high - low < MIN_MAGNITUDE:
        message = "{name} varies by only {spread}, which is less than {limit}. Change its units."
        raise InputError(format_message(message, name=name, spread=high - low, limit=MIN_MAGNITUDE))
    if 0 < max(-low, high) < MIN_MAGNITUDE:
        message = "Every {name} is within {limit} of 0. Change its units."
        raise InputError(format_message(message, name=name, limit=MIN_MAGNITUDE))
    column.flags.writeable = False
    return column
