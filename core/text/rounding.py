"""Rounding to the shortest decimal that preserves a property, so that a printed value works when typed back."""

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal


def round_shortest(value: float, predicate: Callable[[float], bool], min_digits: int = 1) -> float:
    """Round `value` up or down to the fewest digits for which `predicate` holds. Format it with `{slot:exact}`."""
    for digits in range(min_digits, 17):
        contexts = (Context(prec=digits, rounding=mode) for mode in (ROUND_FLOOR, ROUND_CEILING))
        neighbours = {float(context.plus(Decimal(value))) for context in contexts}
        for rounded in sorted(neighbours, key=lambda rounded: abs(rounded - value)):
            if predicate(rounded):
                return rounded
    return value


def round_within(value: float, margin: float) -> float:
    """Return the shortest decimal within `margin` of `value`."""
    return round_shortest(value, lambda rounded: abs(rounded - value) <= margin)
