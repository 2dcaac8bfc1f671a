"""A student's path over the correct one, as a small SVG for a notebook."""

from html import escape

import numpy as np

from ...quadratic_cost import Array
from ...run import Run
from ...text.formatting import format_message, format_number
from ..parsing.answer import Log

_CORRECT_COLOR, _SUBMITTED_COLOR = "#0072b2", "#d55e00"
_ORIGIN, _SIZE = np.array([70, 230]), np.array([330, -190])
_MAX_POINT_COUNT = 200


def render_paths_svg(run: Run, log: Log) -> str:
    """Plot θ₁ against θ₀, or else J by step. Returns an empty string if there is no path to draw."""
    rows = np.unique(np.linspace(0, len(log.steps) - 1, _MAX_POINT_COUNT).astype(int))
    steps = log.steps[rows]
    if np.isfinite(log.theta).all(axis=1).any():
        axes = format_message("θ₀"), format_message("θ₁")
        correct, submitted = np.vstack([run.start, run.theta(steps)]), np.vstack([run.start, log.theta[rows]])
    else:
        axes = format_message("step"), format_message("J")
        correct, submitted = np.column_stack([steps, run.cost(steps)]), np.column_stack([steps, log.cost[rows]])
    correct, submitted = (path[(abs(path) < 1e300).all(axis=1)] for path in (correct, submitted))
    if not steps[-1] or min(len(correct), len(submitted)) < 2:
        return ""
    points = np.vstack([correct, submitted])
    low, high = points.min(axis=0), points.max(axis=0)
    correct, submitted = (
        _ORIGIN + _SIZE * (path - low) / np.where(high > low, high - low, 1) for path in (correct, submitted)
    )
    parts = [
        '<path d="M60 30V240H410" fill="none" stroke="currentColor" opacity="0.4"/>',
        _render_path(correct, _CORRECT_COLOR, "none", 4),
        _render_path(submitted, _SUBMITTED_COLOR, "5 4", 2),
        _render_text(70, 18, format_message("The correct run (solid)"), "start", _CORRECT_COLOR),
        _render_text(400, 18, format_message("Your program (dashed)"), "end", _SUBMITTED_COLOR),
        _render_text(70, 256, format_number(low[0], 3)),
        _render_text(235, 256, axes[0]),
        _render_text(400, 256, format_number(high[0], 3)),
        _render_text(55, 234, format_number(low[1], 3), "end"),
        _render_text(55, 139, axes[1], "end"),
        _render_text(55, 44, format_number(high[1], 3), "end"),
    ]
    label = escape(format_message("The path of your program beside the correct one"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 430 265" width="430" role="img" aria-label="{label}" '
        f'font-family="sans-serif" font-size="12" style="max-width:100%">{"".join(parts)}</svg>'
    )


def _render_path(points: Array, color: str, dashes: str, width: int) -> str:
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    dots = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{width + 1}" fill="{color}"/>' for x, y in points[:30])
    style = f'fill="none" stroke="{color}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{line}" {style}/>{dots}'


def _render_text(x: int, y: int, text: str, anchor: str = "middle", color: str = "currentColor") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{escape(text)}</text>'
