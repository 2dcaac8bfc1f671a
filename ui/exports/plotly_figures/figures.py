"""A scene's panels as whole figures, with their axes, titles and notes."""

import math
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import plotly.graph_objects as go

from core.text.formatting import use_notation
from ui.scene.marks import Line
from ui.scene.scene import Chart, Surface

from .chart import ChartConverter
from .frame import Frame, escape_text
from .hover import Trace
from .labels import CHARACTER_WIDTH
from .source import FigureSource
from .surface import build_surface_layout, build_surface_traces
from .theme import FONT_FAMILY, FONT_SIZE
from .titles import PanelGroup, get_chart_title, get_figure_name, label_paths, list_notes
from .viewport import Viewport

PLOTLY_CONFIG = {
    "displaylogo": False,
    "displayModeBar": True,
    "showSendToCloud": False,
    "doubleClick": "reset",
    "modeBarButtonsToRemove": ["autoScale2d", "select2d", "lasso2d", "resetCameraLastSave3d"],
}
_MAX_COLUMN_COUNT = 3
_MODE_BAR_HEIGHT, _LINE_HEIGHT, _AXIS_HEIGHT = 30, 20, 50
_LEFT_MARGIN, _RIGHT_MARGIN = 60, 16


@dataclass(frozen=True)
class NamedFigure:
    name: str
    description: str
    """The text alternative for screen readers."""
    figure: go.Figure


def build_figures(source: FigureSource) -> list[NamedFigure]:
    """Return the scene's charts at `source.tick`. Charts with identical axes are linked subplots of one figure."""
    frame, figures = Frame(source, source.frame_index), []
    for group in group_panels(frame):
        specification = build_figure_specification(group, frame)
        # Plotly draws no axes for a subplot without traces, so its labels stay even if they are empty.
        specification["data"] = [trace for trace in specification["data"] if len(trace["x"]) or "text" in trace]
        description = (group if isinstance(group, Surface) else group[0]).description
        figures.append(NamedFigure(get_figure_name(group, frame), description, go.Figure(specification)))
    return figures


def group_panels(frame: Frame) -> list[PanelGroup]:
    groups: dict[object, PanelGroup] = {}
    for index, panel in enumerate(frame.source.scene.panels):
        if isinstance(panel, Surface):
            groups[index] = panel
        elif isinstance(panel, Chart):
            axes = tuple((axis.label, axis.low, axis.high, axis.scale) for axis in (panel.x, panel.y))
            charts = groups.setdefault(axes, [])
            assert isinstance(charts, list)
            charts.append(panel)
    return list(groups.values())


def build_figure_specification(group: PanelGroup, frame: Frame) -> dict[str, Any]:
    """Return the `data` and `layout` of one figure. Its traces correspond by index at every frame."""
    palette, is_narrow = frame.palette, frame.source.is_narrow
    width = 310 if is_narrow else 700 if isinstance(group, Surface) or len(group) == 1 else 900
    with use_notation(frame.source.notation), np.errstate(all="ignore"):
        title = _wrap_text(get_figure_name(group, frame), width / 1.15)
        subtitle = _wrap_text(" ".join(list_notes(group, frame)), width / 0.85)
        if isinstance(group, Surface):
            traces, layout = build_surface_traces(group, frame), build_surface_layout(group, frame)
            plot_height, margin = 400, {"l": 0, "r": 0, "b": 0}
        else:
            traces, layout, plot_height = _build_subplots(group, frame, width - _LEFT_MARGIN - _RIGHT_MARGIN)
            margin = {"l": _LEFT_MARGIN, "r": _RIGHT_MARGIN, "b": _AXIS_HEIGHT}
    margin["t"] = _MODE_BAR_HEIGHT + _LINE_HEIGHT * (len(title) + len(subtitle)) + 20
    height = plot_height + margin["t"] + margin["b"]
    layout |= {
        "template": {},
        "height": height,
        "margin": margin,
        "title": {
            "text": "<br>".join(title),
            "subtitle": {"text": "<br>".join(subtitle), "font": {"color": palette["muted"], "size": 13}},
            "font": {"size": FONT_SIZE + 2, "weight": 600},
            "x": 0.01,
            "y": 1 - (_MODE_BAR_HEIGHT + (0 if len(title) == 1 else FONT_SIZE)) / height,
            "yanchor": "top",
        },
        "font": {"family": FONT_FAMILY, "size": FONT_SIZE, "color": palette["ink"]},
        "paper_bgcolor": palette["paper"],
        "plot_bgcolor": palette["paper"],
        "hoverlabel": {"bgcolor": palette["paper"], "bordercolor": palette["edge"], "font": {"color": palette["ink"]}},
        "modebar": {"bgcolor": palette["paper"], "color": palette["muted"], "activecolor": palette["correct"]},
        "hovermode": "closest",
        "showlegend": False,
    }
    return {"data": traces, "layout": layout}


def _build_subplots(charts: list[Chart], frame: Frame, width: float) -> tuple[list[Trace], dict[str, Any], int]:
    """Return the traces and the layout of a grid of `charts` with linked axes, and its height in pixels."""
    column_count = 1 if frame.source.is_narrow else min(len(charts), _MAX_COLUMN_COUNT)
    row_count = math.ceil(len(charts) / column_count)
    cell_height = 190 if row_count > 1 else 300 if frame.source.is_narrow else 350
    column_gap = 24
    cell_width = (width + column_gap) / column_count - column_gap
    titles = [_wrap_text(get_chart_title(chart, frame), cell_width) for chart in charts] if len(charts) > 1 else [[]]
    title_height = _LINE_HEIGHT * max(map(len, titles))
    row_pitch = title_height + cell_height + 12
    height = row_count * row_pitch - 12

    traces: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    for index, (chart, title) in enumerate(zip(charts, titles, strict=True)):
        row, column = divmod(index, column_count)
        left, bottom = column * (cell_width + column_gap), (row_count - 1 - row) * row_pitch
        suffix = str(index + 1) if index else ""
        viewport = Viewport.from_chart(chart, frame, (cell_width, cell_height))
        axis_references = {"type": "scatter", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        converter = ChartConverter(label_paths(chart, frame), frame, viewport)
        traces += [trace | axis_references for trace in converter.build_traces()]

        x_axis = _build_axis(chart.x.label if index + column_count >= len(charts) else None, viewport, 0, frame)
        y_axis = _build_axis(None if column else chart.y.label, viewport, 1, frame)
        x_axis |= {"anchor": f"y{suffix}", "domain": [left / width, min((left + cell_width) / width, 1)]}
        y_axis |= {"anchor": f"x{suffix}", "domain": [bottom / height, (bottom + cell_height) / height]}
        if index:
            x_axis["matches"], y_axis["matches"] = "x", "y"
        elif chart.has_equal_scale or any(isinstance(m, Line) and m.error_style == "squares" for m in chart.marks):
            x_scale, y_scale = viewport.pixels_per_unit
            y_axis |= {"scaleanchor": "x", "scaleratio": y_scale / x_scale}
        layout |= {f"xaxis{suffix}": x_axis, f"yaxis{suffix}": y_axis}
        if title:
            position = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain", "x": 0, "y": 1}
            alignment = {"xanchor": "left", "yanchor": "bottom", "align": "left", "showarrow": False}
            font = {"color": frame.palette[chart.color]}
            layout["annotations"].append({"text": "<br>".join(title), "font": font, **position, **alignment})
    return traces, layout, height


def _build_axis(label: str | None, viewport: Viewport, dimension: int, frame: Frame) -> dict[str, Any]:
    """`label` is None for an inner axis of a grid, which has no title and no tick labels."""
    is_log = viewport.is_log[dimension]
    return {
        "title": {"text": escape_text(label or ""), "standoff": 8},
        "showticklabels": label is not None,
        "type": "log" if is_log else "linear",
        "range": viewport.ranges[dimension].tolist(),
        "gridcolor": frame.palette["grid"],
        "linecolor": frame.palette["edge"],
        "tickfont": {"color": frame.palette["muted"], "size": 13},
        "exponentformat": "power" if is_log else "e",
        "minexponent": 5,
        "minorloglabels": "none",
        "mirror": True,
        "zeroline": False,
        "automargin": True,
    }


def _wrap_text(text: str, width: float) -> list[str]:
    """Return `text` as escaped lines that fit `width` pixels. Plotly does not wrap a title."""
    length = int(width / CHARACTER_WIDTH)
    return [escape_text(line) for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, length)]
