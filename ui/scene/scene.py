"""A scene: everything that a view shows, as plain data."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from core.quadratic_cost import Array
from ui.scene.course import CourseScreen
from ui.scene.expression import Expression, Value, create_constant, round_significant
from ui.scene.marks import Mark
from ui.scene.text import Text
from ui.scene.timeline import Timeline
from ui.scene.widgets import Widget

type Gestures = dict[str, dict[str, Value]]
"""For each gesture, the variables that it sets, as expressions of the pointer and of their values before the drag."""


class Axis(Struct):
    label: str
    low: Value
    high: Value
    scale: Literal["linear", "log", "count"] = "linear"

    @classmethod
    def enclose_values(cls, label: str, values: ArrayLike, pad: float = 0.08) -> Axis:
        """Return a linear axis over the range of `values`, extended at each end by `pad` times that range."""
        array = np.asarray(values, dtype=float)
        low, high = float(array.min()), float(array.max())
        margin = max(pad * (high - low), 1e-13 * abs(high)) if high > low else abs(high) / 2
        margin = margin if margin > 1e-300 else 1.0
        return cls(label, low - margin, high + margin)

    @property
    def bounds(self) -> tuple[float, float]:
        if isinstance(self.low, Expression) or isinstance(self.high, Expression):
            raise TypeError(f"The axis {self.label!r} has no fixed bounds: low or high is an Expression.")
        return self.low, self.high

    @property
    def _pixel_decimals(self) -> int:
        """The number of decimals whose last digit is about one pixel wide."""
        low, high = self.bounds
        return 2 - math.floor(math.log10((high - low) / 3))

    def round_for_drawing(self, values: Array) -> Array:
        """Drop the digits of `values` that no zoom level would show."""
        return values.round(min(self._pixel_decimals + 2, 300))

    def snap_to_pixel(self, value: Value) -> Expression:
        """Drop the digits of a dragged value that are finer than a pixel."""
        unit = create_constant(10.0**-self._pixel_decimals)
        return round_significant(Expression("floor", value / unit + 0.5) * unit, 15)


class Panel(Struct, tag_field="kind", kw_only=True):
    """The base of every panel. Each subclass sets its own `kind` tag."""

    title: Text = ""
    color: str = "ink"
    controls: list[Widget] = []


class Chart(Panel, tag="chart"):
    x: Axis
    y: Axis
    marks: list[Mark]
    description: str
    """What the chart is, for screen readers. The player appends what its paths, lines and labelled marks show."""
    has_equal_scale: bool = False
    zoom_centre: tuple[float, float] | None = None
    """None disables zooming."""
    click_action: str = ""
    """The gesture or action that a click starts."""
    hint: str = ""
    """A prompt to drag or click, shown only if that works in this player."""
    hover_text: Text = ""
    """The tooltip for the point under the pointer, which is `HOVER_POSITION`."""


class Surface(Panel, tag="surface"):
    """A surface in three dimensions, with a path across it."""

    axes: tuple[Axis, Axis, Axis]
    mesh: Annotated[Array, list[list[tuple[float, float, float]]]]
    """Its level curves, of shape (curves, points, 3)."""
    yaw: float
    path: tuple[Value, Value, Value]
    path_color: str
    description: str
    hint: str


class Card(Panel, tag="card"):
    children: Sequence[Widget]


class Layout(Struct):
    """Grid areas as rows of letters, with spaces between rows: "aab ccb" puts panel b beside panels a and c.

    Rows with charts share the viewport's height, and a row of cards takes the height of its content.
    """

    wide: str
    phone: str
    """Panels that it omits go below the controls."""
    projector: str = ""
    """Panels that it omits are hidden. The default is `wide`."""


class RunValues(Struct):
    """One run's values at full precision, for programs that read the page."""

    name: str
    theta0: Value
    theta1: Value
    cost: Value


class Scene(Struct):
    panels: Sequence[Panel]
    layout: Layout
    timeline: Timeline | None = None
    runs: list[RunValues] = []
    controls: list[Widget] = []
    """The controls that are always visible."""
    extra_controls: list[Widget] = []
    """The controls under More."""
    verdicts: list[Widget] = []
    """Sentences about the run that only Python can confirm. Hidden during a preview and while a question is open."""
    preview_text: Text = ""
    """Replaces `verdicts` during a preview. It must be true for any settings."""
    readouts: list[Widget] = []
    notes: list[str] = []
    article: list[Widget] = []
    """The content below the charts and controls."""
    gestures: Gestures = {}
    allows_preview: bool = True
    """Whether everything that depends on a dragged setting is an expression, so the player can evaluate a drag."""
    course: CourseScreen | None = None
    """If set, the player shows this around the panels, and never sends a drag to the server."""
