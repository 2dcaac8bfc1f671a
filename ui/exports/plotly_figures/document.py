"""A scene's figures as one HTML file that needs no network, each with a step slider and Play."""

import base64
import functools
import gzip
import html
import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
lazy from plotly.offline import get_plotlyjs

from core.text.formatting import format_count, format_message

from .figures import PLOTLY_CONFIG, build_figure_specification, group_panels
from .frame import Frame, escape_text
from .source import FigureSource
from .theme import load_palette
from .titles import PanelGroup

MAX_FRAME_COUNT = 80
"""Each frame repeats the paths so far, so the size of a file grows with the square of this."""
_FRAME_MILLISECONDS = 150
_CONTROLS_HEIGHT = 90


def export_plotly_html(source: FigureSource) -> str:
    """The library and the figures are gzipped, which makes the file less than half the size."""
    frame = Frame(replace(source, is_narrow=False), source.frame_index)
    config = PLOTLY_CONFIG | {"toImageButtonOptions": {"format": "svg"}, "responsive": True}
    figures = [build_animation(group, frame) | {"config": config} for group in group_panels(frame)]
    content = msgspec.json.encode(figures, enc_hook=lambda array: array.tolist())
    licence_notice, library = _load_library()
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{html.escape(source.title)}</title>
<body style="max-width: 60em; margin: auto; background: {frame.palette["paper"]}">
<script type="module">
{licence_notice}
const decompress = (base64) => {{
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}};
const text = await decompress("{library}").text();
document.head.append(Object.assign(document.createElement("script"), {{ text }}));
for (const figure of await decompress("{_compress(content, level=1)}").json()) {{
  Plotly.newPlot(document.body.appendChild(document.createElement("div")), figure);
}}
</script>
</html>
"""


@functools.cache
def _load_library() -> tuple[str, str]:
    """Return the licence notice of plotly.js, and its compressed source."""
    script = get_plotlyjs()
    return script[: script.index("*/") + 2], _compress(script.encode(), level=6)


def _compress(content: bytes, level: int) -> str:
    return base64.b64encode(gzip.compress(content, level, mtime=0)).decode()


def build_animation(group: PanelGroup, current_frame: Frame) -> dict[str, Any]:
    """Return the figure at `current_frame`, with `frames` that hold only the attributes that change."""
    figure, timeline = build_figure_specification(group, current_frame), current_frame.source.timeline
    indices = _sample_frame_indices(current_frame)
    if len(indices) == 1:
        return figure
    states = [build_figure_specification(group, replace(current_frame, index=index)) for index in indices]
    trace_keys = [_list_varying_keys(traces) for traces in zip(*(state["data"] for state in states), strict=True)]
    trace_indices = [index for index, keys in enumerate(trace_keys) if keys]
    # An axis that no frame sets keeps the reader's zoom during playback.
    layout_keys = set(_list_varying_keys([state["layout"] for state in states])) - {"height", "margin"}
    figure["frames"] = [
        {
            "name": str(index),
            "traces": trace_indices,
            "data": [{key: state["data"][i].get(key) for key in ("type", *trace_keys[i])} for i in trace_indices],
            "layout": {key: state["layout"][key] for key in sorted(layout_keys)},
        }
        for index, state in zip(indices, states, strict=True)
    ]
    labels = [format_count(int(timeline.ticks[index]) // timeline.ticks_per_step) for index in indices]
    figure["layout"] |= _build_controls(current_frame, indices, labels)
    figure["layout"]["height"] += _CONTROLS_HEIGHT
    figure["layout"]["margin"]["b"] += _CONTROLS_HEIGHT
    return figure


def _sample_frame_indices(frame: Frame) -> list[int]:
    """Return every visible frame or else the early ones, geometrically spaced later ones, and `frame` itself."""
    count, half = frame.source.visible_frame_count, MAX_FRAME_COUNT // 2
    if count <= MAX_FRAME_COUNT:
        return list(range(count))
    return sorted({*range(half), *np.geomspace(half, count - 1, half - 1).round().astype(int).tolist(), frame.index})


def _list_varying_keys(states: Sequence[dict[str, Any]]) -> list[str]:
    keys = sorted({key for state in states for key in state})
    return [key for key in keys if _has_variation([state.get(key) for state in states])]


def _has_variation(values: Sequence[object]) -> bool:
    """Compare serialised values, because `==` fails on nested arrays and on NaN."""
    first = pickle.dumps(values[0])
    return any(value is not values[0] and pickle.dumps(value) != first for value in values)


def _build_controls(frame: Frame, indices: list[int], labels: list[str]) -> dict[str, Any]:
    def build_control(label: str, frame_names: list[str | None] | None, duration: int) -> dict[str, Any]:
        options = {"mode": "immediate", "fromcurrent": True, "transition": {"duration": 0}}
        arguments = [frame_names, options | {"frame": {"duration": duration, "redraw": True}}]
        return {"label": label, "method": "animate", "args": arguments}

    palette = frame.palette
    slider = {
        "active": indices.index(frame.index),
        "steps": [build_control(label, [str(index)], 0) for index, label in zip(indices, labels, strict=True)],
        "currentvalue": {"prefix": escape_text(frame.source.timeline.unit) + " ", "xanchor": "right"},
        "pad": {"t": 40, "l": 150},
        "bgcolor": palette["edge"],
        "tickcolor": palette["edge"],
        "minorticklen": 0,
    }
    buttons = [
        build_control(format_message("Play"), None, _FRAME_MILLISECONDS),
        build_control(format_message("Pause"), [None], 0),
    ]
    menu = {"type": "buttons", "direction": "right", "showactive": False, "buttons": buttons}
    # Plotly gives a hovered button a fixed light background, so these are light in both themes.
    menu |= {"bgcolor": load_palette("light")["paper"], "font": {"color": load_palette("light")["ink"]}}
    position = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    return {"sliders": [slider | position], "updatemenus": [menu | position | {"pad": {"t": 62}}]}
