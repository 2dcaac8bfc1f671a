"""A square region of the parameter plane."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.quadratic_cost import Array, Theta


@dataclass(frozen=True)
class Window:
    centre: Theta
    half_width: float

    def build_axes(self, point_count: int) -> tuple[Array, Array]:
        offsets = self.half_width * np.linspace(-1, 1, point_count)
        return self.centre[0] + offsets, self.centre[1] + offsets

    def build_grid(self, point_count: int) -> Array:
        """Return points indexed by [θ₀, θ₁, coordinate]."""
        return np.stack(np.meshgrid(*self.build_axes(point_count), indexing="ij"), axis=-1)

    def compute_distance(self, theta: Any) -> Any:
        """Return the Chebyshev distance from the centre in half-widths, which exceeds 1 outside the window."""
        return np.abs(np.subtract(theta, self.centre)).max(axis=-1) / self.half_width

    def enclose_point(self, theta: Theta) -> Window:
        """Return this window, enlarged only if `theta` lies outside it."""
        distance = float(self.compute_distance(theta))
        return Window(self.centre, self.half_width * distance * 1.15) if distance > 1.02 else self

    @property
    def tolerance(self) -> float:
        """The distance below which two points count as equal."""
        return self.half_width / 250
