"""Text whose slots the player formats at each frame."""

from msgspec import Struct

from core.text.formatting import format_value, parse_template
from ui.scene.expression import Expression, Value, round_significant

DIGITS = 5

type Text = str | list[str | NumberSlot | TextBranch]


class NumberSlot(Struct, tag_field="kind", tag="number"):
    """An expression's value inside a text."""

    value: Value
    digits: int = DIGITS
    """Significant digits. 0 formats a count, such as 1,500."""
    parenthesizes_negative: bool = False
    hand_calculated: Value | None = None
    """The result of the printed operands. Only the digits on which it agrees with `value` are shown."""


class TextBranch(Struct, tag_field="kind", tag="branch"):
    """The one of `options` that `index` selects."""

    index: Value
    options: list[Text]


def format_text(template: str, /, **slots: object) -> Text:
    """Like `format_message`, but a slot can also be an `Expression`, a `NumberSlot` or another `Text`."""
    parts: list[str | NumberSlot | TextBranch] = []
    for literal, name, spec in parse_template(template):
        slot = slots[name] if name else ""
        parts.append(literal)
        if isinstance(slot, Expression):
            parts.append(NumberSlot(slot, int(spec or DIGITS)))
        elif isinstance(slot, NumberSlot):
            parts.append(slot)
        elif isinstance(slot, list):
            parts += slot
        else:
            parts.append(format_value(slot, spec))
    return [part for part in parts if part != ""]


def format_expression(value: Value, digits: int = DIGITS) -> Text:
    return [NumberSlot(value, digits)]


def select_text(index: Value, *options: Text) -> Text:
    return [TextBranch(index, list(options))]


def format_update_arithmetic(before: Value, alpha: Value, derivative: Value, after: Value) -> Text:
    """Format `before − alpha × derivative = after` so that a reader with a calculator gets the printed result."""
    printed = [round_significant(operand, DIGITS) for operand in (before, alpha, derivative)]
    return format_text(
        "{before} − {alpha} × {derivative} = {after}",
        before=NumberSlot(before),
        alpha=NumberSlot(alpha),
        derivative=NumberSlot(derivative, parenthesizes_negative=True),
        after=NumberSlot(after, hand_calculated=printed[0] - printed[1] * printed[2]),
    )
