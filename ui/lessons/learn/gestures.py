"""Values that the learner drags. They stay in the player, and are not settings of the page."""

from dataclasses import dataclass
from functools import cached_property

from core.text.formatting import format_message
from ui.scene.course import TYPED_ANSWER
from ui.scene.expression import (
    POINTER_POSITION,
    PRESS_POSITION,
    Expression,
    Value,
    clamp_value,
    create_variable,
    round_significant,
)
from ui.scene.marks import Dot, DragAxes

DRAG, PLACE = "drag", "place"
"""The gestures of a chart with one handle: a drag of the handle, and a click elsewhere."""


@dataclass(frozen=True)
class DraggedValue:
    """A variable that is shown as a multiple of `unit`. It keeps its other digits, so that small moves add up."""

    name: str
    initial: float
    low: float
    high: float
    unit: float

    @cached_property
    def variable(self) -> Expression:
        return create_variable(self.name, self.initial)

    @cached_property
    def value(self) -> Expression:
        return round_significant(Expression("floor", self.variable / self.unit + 0.5) * self.unit, 9)

    def follow_drag(self, axis: int) -> dict[str, Value]:
        """Return the gesture that adds the pointer's movement along `axis`, which is 0 for x."""
        movement = POINTER_POSITION[axis] - PRESS_POSITION[axis]
        return {self.name: clamp_value(self.variable + movement, self.low, self.high)}

    def follow_click(self, axis: int) -> dict[str, Value]:
        return {self.name: clamp_value(POINTER_POSITION[axis], self.low, self.high)}


def build_handle(x: Value, y: Value, axes: DragAxes, accessible_name: str, action: str = DRAG) -> Dot:
    return Dot(x, y, 9, action=action, drag_axes=axes, accessible_name=accessible_name, color="correct")


def build_answer_marker(x: Value, y: Value) -> Dot:
    """Return a ring at a position that depends on `TYPED_ANSWER`."""
    label = format_message("your answer")
    return Dot(x, y, 7, label=label, color="alarm", shape="ring", visibility=is_number(TYPED_ANSWER))


def is_number(value: Value) -> Expression:
    """Return 0 for NaN, and otherwise 1."""
    return is_near(value - value, 0)


def is_near(value: Value, target: float, tolerance: float = 1e-6) -> Expression:
    return Expression("abs", value - target) < tolerance
