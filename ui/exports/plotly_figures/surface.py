"""A 3D surface and its path as Plotly traces."""

import math

import numpy as np

from core.quadratic_cost import Array
from ui.scene.scene import Surface

from .frame import Frame, escape_text
from .hover import NO_HOVER, Trace, build_hover, build_path_hover
from .theme import add_opacity

_CAMERA_DISTANCE, _CAMERA_HEIGHT = 2.0, 1.25


def build_surface_traces(surface: Surface, frame: Frame) -> list[Trace]:
    palette, labels = frame.palette, [axis.label for axis in surface.axes]
    mesh_trace = {
        "type": "surface",
        **_split_points(surface.mesh),
        "colorscale": [[0, palette["valley"]], [1, palette["valley"]]],
        "lighting": {"ambient": 1, "diffuse": 0.15, "specular": 0},
        "opacity": 0.3,
        "showscale": False,
        "contours": {name: {"highlight": False} for name in "xyz"},
        **build_hover("", list(zip(labels, "xyz", strict=True))),
    }
    level_curves = np.pad(surface.mesh[::2], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 3)

    points = np.column_stack([frame.evaluate_series(value) for value in surface.path])
    low, high = np.array([axis.bounds for axis in surface.axes]).T
    margin = 0.005 * (high - low)
    points[~((points >= low - margin) & (points <= high + margin)).all(axis=1)] = np.nan
    traversed, color = points[: frame.index + 1], palette[surface.path_color]
    hover = build_path_hover(frame, surface.path)
    vertices = surface.mesh.reshape(-1, 3)
    # A mesh of two-point curves is a trough, which has no single minimum.
    minimum = vertices[vertices[:, 2].argmin(), None] if surface.mesh.shape[1] > 2 else vertices[:0]
    return [
        mesh_trace,
        _build_markers(minimum, palette["best"], 5, "diamond"),
        _build_polyline(level_curves, palette["ring"], 2) | NO_HOVER,
        _build_polyline(points, add_opacity(color, 0.4), 3) | hover | {"name": "path"},
        _build_polyline(traversed * (1, 1, 0), add_opacity(color, 0.5), 3) | NO_HOVER,
        _build_polyline(traversed, color, 7) | NO_HOVER,
        _build_markers(traversed[:12], color, 3),
        _build_markers(traversed[-1:], color, 6) | {"name": "current step"},
    ]


def build_surface_layout(surface: Surface, frame: Frame) -> Trace:
    palette = frame.palette
    axis_style = {"gridcolor": palette["edge"], "showbackground": False, "zeroline": False, "showspikes": False}
    axis_style |= {"tickfont": {"color": palette["muted"], "size": 12}, "nticks": 6, "exponentformat": "e"}
    axes = {
        f"{name}axis": {"title": {"text": escape_text(axis.label)}, "range": axis.bounds, **axis_style}
        for name, axis in zip("xyz", surface.axes, strict=True)
    }
    eye = {"x": -math.sin(surface.yaw) * _CAMERA_DISTANCE, "y": -math.cos(surface.yaw) * _CAMERA_DISTANCE}
    camera = {"eye": eye | {"z": _CAMERA_HEIGHT}, "center": {"z": -0.22}}
    size = 0.8 if frame.source.is_narrow else 1.25
    return {"scene": {**axes, "camera": camera, "aspectratio": {"x": size, "y": size, "z": 0.75 * size}}}


def _split_points(points: Array) -> Trace:
    return {name: points[..., index] for index, name in enumerate("xyz")}


def _build_polyline(points: Array, color: str, width: float) -> Trace:
    return {"type": "scatter3d", **_split_points(points), "mode": "lines", "line": {"color": color, "width": width}}


def _build_markers(points: Array, color: str, size: float, symbol: str = "circle") -> Trace:
    marker = {"color": color, "size": size, "symbol": symbol}
    return {"type": "scatter3d", **_split_points(points), "mode": "markers", "marker": marker, **NO_HOVER}
