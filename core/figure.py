"""A run as a Plotly figure, for a report or a notebook."""

from typing import Any

import numpy as np
lazy import plotly.graph_objects as go

from .interfaces import Cost, Trajectory, sample_steps
from .quadratic_cost import Array, Theta
from .text.formatting import format_message, format_plural

_DENSE_STEP_COUNT = 1000
_MAX_DRAWN_MAGNITUDE = 1e100  # Steps with a larger |θ| are omitted, so that J does not overflow.


def build_contour_figure(cost: Cost, trajectory: Trajectory, steps: int, alpha: float, minimum: Theta) -> Any:
    """Return the contours of `cost` with `trajectory` up to step `steps`. `alpha` appears in the title."""
    drawn_steps = sample_steps(steps, _DENSE_STEP_COUNT)
    is_in_range = (np.abs(trajectory.theta(drawn_steps)) < _MAX_DRAWN_MAGNITUDE).all(axis=1)
    drawn_steps = drawn_steps[is_in_range | (drawn_steps == 0)]
    path = trajectory.theta(drawn_steps)
    axis0, axis1 = (_build_grid_axis(np.append(path[:, j], minimum[j])) for j in (0, 1))
    costs = cost.cost(np.stack(np.meshgrid(axis0, axis1), axis=-1))

    contours = go.Contour(x=axis0, y=axis1, z=costs, name="J", colorscale="Blues", reversescale=True, opacity=0.6)
    contours.update(colorbar_title_text=format_message("J, the cost"), line_width=0.5)
    path_trace = go.Scatter(x=path[:, 0], y=path[:, 1], name=format_message("path"), mode="lines+markers")
    path_trace.update(line_color="#c2410c")
    path_trace.update(text=[format_message("step {k}", k=int(k)) for k in drawn_steps], marker_size=5)
    figure = go.Figure([contours, path_trace])
    for label, (theta0, theta1), symbol in (
        (format_message("start"), path[0], "circle-open"),
        (format_message("minimum"), minimum, "star"),
    ):
        marker = {"symbol": symbol, "size": 13, "color": "#111827"}
        figure.add_scatter(x=[theta0], y=[theta1], name=label, text=[label], mode="markers+text", marker=marker)
    figure.update_traces(textposition="top center", selector={"mode": "markers+text"})
    templates = "{n} step with α = {alpha:exact}", "{n} steps with α = {alpha:exact}"
    return figure.update_layout(
        title_text=format_plural(int(drawn_steps[-1]), *templates, alpha=alpha),
        xaxis={"title_text": format_message("θ₀, the intercept"), "range": axis0[[0, -1]]},
        yaxis={"title_text": format_message("θ₁, the slope"), "range": axis1[[0, -1]]},
        template="simple_white",
        showlegend=False,
    )


def _build_grid_axis(values: Array) -> Array:
    low, high = values.min(), values.max()
    margin = 0.25 * ((high - low) or abs(high) or 1.0)
    return np.linspace(low - margin, high + margin, 121)
