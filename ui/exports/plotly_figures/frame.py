"""A scene's expressions and texts, evaluated at one frame as the player evaluates them."""

import html
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.quadratic_cost import Array
from core.text.formatting import format_count, format_number
from ui.scene.expression import IS_ANSWERED, OPERATIONS, Expression, Value
from ui.scene.marks import Coordinates
from ui.scene.text import NumberSlot, Text, TextBranch

from .source import FigureSource
from .theme import Palette, load_palette


def escape_text(text: str) -> str:
    """Escape the tags, the hover template fields (%) and the TeX ($) that Plotly would interpret in `text`."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


@dataclass(frozen=True)
class Frame:
    source: FigureSource
    index: int
    _unanswered_values: dict[Expression, Any] = field(default_factory=dict)
    invariants: dict[Hashable, Any] = field(default_factory=dict)
    """Results that do not depend on `index`. The frames of an animation share them."""

    @property
    def palette(self) -> Palette:
        return load_palette(self.source.theme)

    def evaluate_series(self, value: Value) -> Array:
        """Return `value` at every visible frame."""
        values = np.asarray(self._evaluate_expression(value), dtype=float)
        return np.broadcast_to(values, self.source.timeline.ticks.shape)[: self.source.visible_frame_count]

    def evaluate_number(self, value: Value) -> float:
        values = self._evaluate_expression(value)
        return float(values[self.index] if np.ndim(values) else values)

    def evaluate_coordinates(self, coordinates: Coordinates | Sequence[Value]) -> Array:
        if isinstance(coordinates, np.ndarray):
            return coordinates.astype(float)
        return np.array([self.evaluate_number(value) for value in coordinates])

    def evaluate_text(self, text: Text) -> str:
        return text if isinstance(text, str) else "".join(map(self._evaluate_part, text))

    def _evaluate_part(self, part: str | NumberSlot | TextBranch) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, TextBranch):
            index = self.evaluate_number(part.index)
            return self.evaluate_text(part.options[int(index)]) if index in range(len(part.options)) else ""
        value = self.evaluate_number(part.value)
        text = format_number(value, part.digits) if part.digits else format_count(round(value))
        return f"({text})" if part.parenthesizes_negative and value < 0 else text

    def _evaluate_expression(self, value: Value) -> Any:
        if not isinstance(value, Expression):
            return value
        if value is IS_ANSWERED:
            return float(self.source.is_answered)
        # `Expression.values` assumes that the question is answered.
        if self.source.is_answered or value.precomputed is not None:
            return value.values
        if value not in self._unanswered_values:
            with np.errstate(all="ignore"):
                self._unanswered_values[value] = OPERATIONS[value.op](*map(self._evaluate_expression, value.args))
        return self._unanswered_values[value]
