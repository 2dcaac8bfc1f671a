"""The tooltips of traces."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.text.formatting import format_message
from ui.scene.expression import Value

from .frame import Frame, escape_text

type Trace = dict[str, Any]
"""A Plotly trace, or some of its attributes. `plotly.graph_objects` would validate each one at every frame."""

NO_HOVER: Trace = {"hoverinfo": "skip"}
NUMBER_FORMAT = ".8~g"


def build_hover(heading: str, fields: list[tuple[str, str]]) -> Trace:
    """Return a tooltip with one line for each (label, field). A field is a Plotly variable, such as "x"."""
    lines = [f"{escape_text(label)} = %{{{field}:{NUMBER_FORMAT}}}" for label, field in fields]
    return {"hovertemplate": "<br>".join(filter(None, [heading, *lines])) + "<extra></extra>"}


def build_path_hover(
    frame: Frame, theta_and_cost: Sequence[Value], coordinates: Sequence[tuple[str, str, Value]] = ()
) -> Trace:
    """Return a tooltip with the step, θ₀, θ₁ and J, and any other of `coordinates`, each a (label, field, value)."""
    timeline = frame.source.timeline
    steps = frame.evaluate_series(timeline.current_tick) // timeline.ticks_per_step
    labels = ("θ₀", "θ₁", "J") if theta_and_cost else ()
    fields = [(format_message(label), f"customdata[{index}]") for index, label in enumerate(labels, 1)]
    for label, field, value in coordinates:
        if value not in theta_and_cost and label != timeline.unit:
            fields.append((label, field))
    heading = format_message("{unit} {step}", unit=escape_text(timeline.unit), step="%{customdata[0]:,d}")
    columns = [steps, *map(frame.evaluate_series, theta_and_cost)]
    return {"customdata": np.column_stack(columns), **build_hover(heading, fields)}
