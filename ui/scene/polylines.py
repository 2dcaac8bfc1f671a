"""Simplification of the polylines that contouring produces."""

import numpy as np

from core.quadratic_cost import Array, Mask

_MAX_ERROR_IN_CELLS = 0.04


def select_vertices(vertices: Array) -> Mask:
    """Return which of `vertices`, in units of a grid cell, are enough to draw their polyline. Both ends are kept.

    The chord of an arc of length l that turns by the angle a misses it by l·a/8, so each chord gets an equal √(l·a).
    """
    dx, dy = np.diff(vertices, axis=0, append=vertices[:1]).T
    lengths, angles = np.hypot(dx, dy), np.abs(np.diff(np.unwrap(np.arctan2(dy, dx)), prepend=0))
    # The other two terms keep a corner between short segments, and some vertices of a straight line.
    weights = np.maximum(np.sqrt(lengths * angles), angles) + 0.02 * lengths
    is_kept: Mask = np.diff(np.cumsum(weights) // np.sqrt(8 * _MAX_ERROR_IN_CELLS), prepend=-1) > 0
    is_kept[-1] = True
    return is_kept
