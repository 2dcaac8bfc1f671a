"""An exercise, and the sums over its data that any program needs.

Every column that a program can hold is a linear combination of three: ones, x − x̄, and the residuals of the best
line. So a column is three coefficients, and a sum over the examples is a product with one 3 × 3 matrix for any m.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...dataset import Dataset
from ...quadratic_cost import Array, QuadraticCost, Theta, subtract_mean
from ...run import Run, descend
from ..program import Program, Rows, Scaling

ONE = np.array([1.0, 0.0, 0.0])
_ROW_SLICES: dict[Rows, slice] = {"skip_first": np.s_[1:], "skip_last": np.s_[:-1], "last": np.s_[-1:]}
_ROW_SLICES |= {"first": np.s_[:1], "first_two": np.s_[:2], "divided": np.s_[-60:], "divided_2m": np.s_[-60:]}
"""The examples in a sum. Where it is divided inside the loop, earlier examples have a negligible weight."""
_WEIGHTS: dict[Rows, Callable[[Array, int], Array]] = {
    "running": lambda positions, m: positions,
    "divided": lambda positions, m: m ** (1 - positions),
    "divided_2m": lambda positions, m: (2 * m) ** (1 - positions),
}
"""The weight of each example, from its position. The last example has position 1."""


@dataclass(frozen=True, eq=False)
class Exercise:
    """`data` is in its original units, and `scaled` says that the task standardises x."""

    data: Dataset
    alpha: float
    start: Theta
    scaled: bool = False
    _grams: dict[tuple[Rows, bool], Array] = field(default_factory=dict, repr=False)
    _scales: dict[tuple[str, Scaling], tuple[float, float]] = field(default_factory=dict, repr=False)

    @cached_property
    def run(self) -> Run:
        """The correct run."""
        return descend(self.standardised if self.scaled else self.data, self.alpha, self.start)

    @cached_property
    def standardised(self) -> QuadraticCost:
        """The cost function of `Dataset.scaled()`, without a pass over the data."""
        bowl = self.data.bowl
        return replace(bowl, mean_x=0.0, var_x=float(bowl.var_x > 0), best_slope=bowl.best_slope * bowl.std_x)

    @cached_property
    def basis(self) -> Array:
        """The three columns: shape (m, 3)."""
        dx, dy = subtract_mean(self.data.x)[1], subtract_mean(self.data.y)[1]
        return np.array([np.ones(self.data.m), dx, dy - self.data.bowl.best_slope * dx]).T

    def count_examples(self, program: Program) -> int:
        return max(self.data.m - program.drops_header, 1)

    def get_examples(self, program: Program) -> Array:
        """Return the rows of `basis` that `program` reads."""
        return self.basis[-self.count_examples(program) :]

    def compute_gram(self, program: Program, rows: Rows) -> Array:
        """Return the matrix G for which a·G·b is 1/m · Σ a⁽ⁱ⁾b⁽ⁱ⁾ over `rows`."""
        key = rows, program.drops_header
        if key not in self._grams:
            examples = self.get_examples(program)
            summed = weighted = examples[_ROW_SLICES.get(rows, np.s_[:])]
            if rows in _WEIGHTS:
                weighted = summed * _WEIGHTS[rows](np.arange(len(summed), 0.0, -1), len(examples))[:, None]
            self._grams[key] = weighted.T @ summed / len(examples)
        return self._grams[key]

    def get_columns(self, program: Program) -> tuple[Array, Array]:
        """Return the x and y of `program`, as coefficients of `basis`."""
        bowl = self.data.bowl
        x_origin, x_unit = self.get_scaling("x", program.x_scaling)
        y_origin, y_unit = self.get_scaling("y", program.y_scaling)
        x = np.array([bowl.mean_x - x_origin, 1.0, 0.0]) / x_unit
        y = np.array([bowl.mean_y - y_origin, bowl.best_slope, 1.0]) / y_unit
        if program.columns == "x, first y":
            return x, ONE * (self.get_examples(program)[0] @ y)
        return (y, x) if program.columns == "y, x" else (x, y)

    def get_scaling(self, name: str, scaling: Scaling) -> tuple[float, float]:
        """Return (origin, unit) such that the scaled column `name` is (value − origin)/unit."""
        if (name, scaling) not in self._scales:
            rule = scaling if scaling != "asked" else "std" if self.scaled else "none"
            origin, unit = self._compute_scaling(name, rule)
            self._scales[name, scaling] = origin, unit or 1.0
        return self._scales[name, scaling]

    def _compute_scaling(self, name: str, scaling: Scaling) -> tuple[float, float]:
        if not isinstance(scaling, str):
            return 0.0, scaling
        bowl, m = self.data.bowl, self.data.m
        values, mean = (self.data.x, bowl.mean_x) if name == "x" else (self.data.y, bowl.mean_y)
        variance = bowl.var_x if name == "x" else bowl.best_slope**2 * bowl.var_x + 2 * bowl.min_cost
        low, high = float(values.min()), float(values.max())
        return {
            "none": (0.0, 1.0),
            "std": (mean, math.sqrt(variance)),
            "sample_std": (mean, math.sqrt(variance * m / max(m - 1, 1))),
            "range": (mean, high - low),
            "min_max": (low, high - low),
            "max": (0.0, high),
            "centre": (mean, 1.0),
            "variance": (mean, variance),
        }[scaling]
