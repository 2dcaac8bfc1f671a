"""The surface plot of J."""

import math

import numpy as np

from core.quadratic_cost import QuadraticCost, Theta
from core.text.formatting import format_message
from ui.scene.cost_charts import build_contour_axes, compute_minima_line
from ui.scene.scene import Axis, Surface
from ui.scene.tracks import Track


def build_cost_surface(bowl: QuadraticCost, track: Track, start: Theta, is_complete: bool = False) -> Surface:
    """Return J up to a level above `start`, with the track's path.

    Unless `is_complete` is set, the surface is clipped to the axes of the contour plot.
    """
    x, y = build_contour_axes(bowl, start)
    x.label, y.label = format_message("θ₀"), format_message("θ₁")
    max_radius = min(
        1.1 * max(bowl.scale_y, math.sqrt(2 * bowl.excess([start, start if is_complete else (0, 0)]).max())), 1e150
    )
    if bowl.var_x and is_complete:
        max_radius *= 1.4
        x, y = (
            Axis.enclose_values(axis.label, values, 0.02)
            for axis, values in zip((x, y), bowl.compute_contour(max_radius).T, strict=True)
        )
    if bowl.var_x:
        # Each contour is clipped along its rays, so every vertex still lies on J.
        optimum, rays = np.array(bowl.optimum), bowl.compute_contour(max_radius, 73) - bowl.optimum
        edges = np.where(rays > 0, [x.bounds[1], y.bounds[1]], [x.bounds[0], y.bounds[0]]) - optimum
        with np.errstate(all="ignore"):
            max_fractions = np.fmin(*np.abs(edges / rays).T)
        fractions = np.fmin(np.linspace(0, 1, 13)[:, None], max_fractions)
        contours, radii = optimum + fractions[..., None] * rays, fractions * max_radius
    else:  # With constant x, J is a parabolic cylinder.
        radii = np.linspace(-max_radius, max_radius, 25)[:, None] * np.ones(2)
        contours = compute_minima_line(bowl, y, 0) + radii[..., None] * np.array([1, 0])
        x = Axis.enclose_values(x.label, contours[..., 0], 0.02)
    heights = bowl.min_cost + radii**2 / 2
    z = Axis(format_message("J"), 0.0, 1.001 * max(float(heights.max()), 1e-290))
    coordinates = x.round_for_drawing(contours[..., 0]), y.round_for_drawing(contours[..., 1])
    return Surface(
        (x, y, z),
        np.stack([*coordinates, z.round_for_drawing(heights)], axis=-1),
        math.copysign(1, bowl.mean_x) * (0.35 if is_complete else -0.85),
        (track.theta0, track.theta1, track.cost),
        track.style["color"],
        format_message("The cost function J as a bowl in three dimensions, lowest at {best}.", best=bowl.optimum),
        format_message("Drag to turn it"),
        title=format_message("J as a bowl"),
    )
