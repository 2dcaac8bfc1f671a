"""The initial ranges of a chart's axes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.quadratic_cost import Array, Mask
from ui.scene.scene import Chart

from .frame import Frame

_MIN_COUNT = 0.9
"""Plotly has no axis like "count", which is logarithmic and includes 0. A log axis starts just below 1 instead."""


@dataclass(frozen=True)
class Viewport:
    """Each field has an entry for x and one for y."""

    low: Array
    high: Array
    is_log: Mask
    size: Array
    """The nominal size in pixels. The browser decides the actual one."""

    @classmethod
    def from_chart(cls, chart: Chart, frame: Frame, size: tuple[float, float]) -> Viewport:
        axes = chart.x, chart.y
        low = frame.evaluate_coordinates([axis.low for axis in axes])
        high = frame.evaluate_coordinates([axis.high for axis in axes])
        low = np.where([axis.scale == "count" for axis in axes], np.maximum(low, _MIN_COUNT), low)
        if chart.has_equal_scale:
            padding = (((high - low) / size).max() * np.array(size) - (high - low)) / 2
            low, high = low - padding, high + padding
        return cls(low, high, np.array([axis.scale != "linear" for axis in axes]), np.array(size))

    @cached_property
    def ranges(self) -> Array:
        """The `range` of each Plotly axis, which is in decades on a log axis."""
        return self._apply_scale(np.array([self.low, self.high])).T

    @cached_property
    def pixels_per_unit(self) -> Array:
        return np.asarray(self.size / np.ptp(self.ranges, axis=1))

    def contains_points(self, points: Array) -> Mask:
        return np.asarray(((points >= self.low) & (points <= self.high)).all(axis=-1))

    def convert_to_pixels(self, points: Array) -> Array:
        return np.asarray((self._apply_scale(points) - self.ranges[:, 0]) * self.pixels_per_unit)

    def sample_polyline(self, points: Array, count: int = 60) -> Array:
        """Return about `count` points along the polyline through `points`, and keep those that are in view."""
        fractions = np.linspace(0, 1, max(count // max(len(points) - 1, 1), 1), endpoint=False)[:, None]
        scaled = self._apply_scale(np.where(self.is_log, np.maximum(points, self.low), points))
        samples = (scaled[:-1, None] + fractions * np.diff(scaled, axis=0)[:, None]).reshape(-1, 2)
        samples = np.concatenate([np.where(self.is_log, 10**samples, samples), points[-1:]])
        samples = samples[self.contains_points(samples)]
        return samples[:: len(samples) // (2 * count) + 1]

    def _apply_scale(self, points: Array) -> Array:
        return np.where(self.is_log, np.log10(points), points) if self.is_log.any() else points
