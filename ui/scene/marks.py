"""The marks that a chart can draw. Colours are named in `frontend/src/styles/theme.css`, one for each concept."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from msgspec import Struct

from core.quadratic_cost import Array, Theta
from ui.scene.expression import Value
from ui.scene.text import Text

type Coordinates = Array | Sequence[Value]
type Dash = Literal["solid", "dash", "dot", "long", "mixed"]
type DragAxes = Literal["x", "y", "xy"]
type Shape = Literal["circle", "square", "diamond", "star", "ring"]


class MarkStyle(TypedDict, total=False):
    color: str
    dash: Dash
    shape: Shape
    width: float


class Mark(Struct, tag_field="kind", kw_only=True):
    """The base of every mark. Each subclass sets its own `kind` tag."""

    label: Text = ""
    """Drawn beside the mark, at a position that overlaps no other label."""
    color: str = "ink"
    width: float = 2.5
    dash: Dash = "solid"
    shape: Shape = "circle"
    visibility: Value = 1
    """The mark is hidden while this is 0."""


class Points(Mark, tag="points"):
    x: Coordinates
    y: Coordinates
    size: float = 3.5


class Curve(Mark, tag="curve"):
    """A polyline, with a gap at each NaN."""

    x: Coordinates
    y: Coordinates
    fill: float = 0.0
    """The opacity of its interior."""


class Contours(Mark, tag="contours"):
    """Nested ellipses, centre + radius·(cos t·first_axis + sin t·second_axis), shaded darker towards the centre."""

    centre: Theta
    first_axis: Theta
    second_axis: Theta
    radii: list[float]
    labels: list[str]
    """One for each radius. They are drawn on the side of the chart opposite the origin, where a run usually starts."""


class Line(Mark, tag="line"):
    """y = intercept + slope·x, with its errors on the first `error_count` points of its chart."""

    intercept: Value
    slope: Value
    error_style: Literal["", "segments", "squares"] = ""
    error_count: int = 0
    error_label: str = ""
    action: str = ""
    """The gesture that dragging the line starts."""


class Path(Mark, tag="path"):
    """A point's position at every frame: opaque up to the current frame, and faint after it."""

    x: Value
    y: Value
    has_step_markers: bool = True
    is_label_at_head: bool = True
    """If false, the label stays beside the first steps."""
    theta_and_cost: tuple[Value, Value, Value] | None = None
    """θ₀, θ₁ and J of the run that it draws, for tooltips."""


class Arrow(Mark, tag="arrow"):
    x0: Value
    y0: Value
    x: Value
    y: Value
    has_arrowhead: bool = True


class _Draggable(Mark, kw_only=True):
    action: str = ""
    """The gesture or action that dragging starts. A mark that has one is a handle."""
    drag_axes: DragAxes = "xy"
    accessible_name: str = ""


class Dot(_Draggable, tag="dot"):
    """One symbol."""

    x: Value
    y: Value
    size: float = 6


UPDATE_STYLES: dict[str, MarkStyle] = {
    "simultaneous": {"color": "correct"},
    "sequential": {"color": "incorrect", "dash": "dash", "shape": "square"},
    "theta1_first": {"color": "s1", "dash": "mixed", "shape": "diamond"},
}
SERIES_STYLES: list[MarkStyle] = [
    {"color": "s1", "shape": "circle"},
    {"color": "s2", "shape": "square"},
    {"color": "s3", "shape": "diamond", "dash": "dash"},
    {"color": "s4", "shape": "circle", "dash": "mixed"},
    {"color": "s5", "shape": "square", "dash": "long"},
]
"""For runs that are not told apart by their update rule."""
