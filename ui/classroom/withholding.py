"""A scene reduced to what the player shows while its question is open, so that the rest need not be sent."""

from copy import replace
from typing import Any

import numpy as np
from msgspec import Struct

from core.text.formatting import format_message
from ui.scene.expression import IS_ANSWERED, OPERATIONS, Expression, Value
from ui.scene.marks import Mark
from ui.scene.scene import Chart, Scene, Surface
from ui.scene.text import TextBranch
from ui.scene.widgets import Button, Slider, Table


def withhold_answer(scene: Scene, tick: int = 0) -> Scene:
    """Return the frame of `scene` at `tick`, without its verdicts or anything that shows only once it is answered.

    Dragging still works. `scene` is not changed.
    """
    frame_index = max(int(np.searchsorted(scene.timeline.ticks, tick, "right")) - 1, 0) if scene.timeline else 0
    still = replace(scene, timeline=None, verdicts=[], preview_text="", readouts=[], article=[])
    result: Scene = _Specialiser(frame_index).convert_part(still)
    return result


class _Specialiser:
    """Partial evaluation of a scene for one frame and for `IS_ANSWERED` = 0."""

    def __init__(self, frame_index: int) -> None:
        self._frame_index = frame_index
        self._values: dict[Expression, Value] = {}

    def convert_part(self, part: Any) -> Any:
        match part:
            case Expression():
                if part not in self._values:
                    self._values[part] = self._convert_expression(part)
                return self._values[part]
            case Struct():
                fields = {name: self.convert_part(getattr(part, name)) for name in part.__struct_fields__}
                return _remove_hints(replace(part, **fields))
            case list():
                return [kept for element in part for kept in _list_shown_parts(self.convert_part(element))]
            case tuple():
                return tuple(map(self.convert_part, part))
            case dict():
                return {key: self.convert_part(value) for key, value in part.items()}
        return part

    def _convert_expression(self, expression: Expression) -> Value:
        op, values = expression.op, expression.precomputed
        if np.ndim(values):
            values = values[self._frame_index]
        if expression.name == IS_ANSWERED.name:
            return 0.0
        if op == "constant" or expression.name == "tick":
            return float(values)
        if op == "take":  # Its first argument is a table, and not one value for each frame.
            table, index = expression.args[0], self.convert_part(expression.args[1])
            element = Expression(op, table, index)
            return element if isinstance(index, Expression) else float(element.values)
        converted = Expression(op, *self.convert_part(expression.args), precomputed=values, name=expression.name)
        is_foldable = op in OPERATIONS or op == "precomputed"
        if is_foldable and not any(isinstance(argument, Expression) for argument in converted.args):
            return float(converted.values)
        return converted


def _list_shown_parts(part: object) -> list[object]:
    """Return what replaces `part` in its list."""
    if isinstance(part, TextBranch) and not isinstance(part.index, Expression):
        text = part.options[int(part.index)]
        return [text] if isinstance(text, str) else list(text)
    is_hidden = isinstance(part, Mark) and not isinstance(part.visibility, Expression) and not part.visibility
    is_step_table = isinstance(part, Table) and part.style == "steps"
    return [] if is_hidden or is_step_table or (isinstance(part, Button) and part.action == "reveal") else [part]


def _remove_hints(part: Struct) -> Struct:
    """A chart's description states its minimum, and a slider's track shows which α converges."""
    match part:
        case Chart():
            description = format_message("A chart of {y} against {x}.", x=part.x.label, y=part.y.label)
            return replace(part, description=description, hover_text="")
        case Surface():
            return replace(part, description=format_message("The cost J as a surface in three dimensions."))
        case Slider():
            return replace(part, stable_ranges=(), note="")
    return part
