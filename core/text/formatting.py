"""Formatting of numbers and messages.

Each message is one template with named slots, written with θ₀ and θ₁. The active notation changes the template and
never a slot, so a user's own text is unchanged.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from numbers import Integral, Real
from string import Formatter

NOTATIONS: dict[str, dict[str, str]] = {
    "theta": {},
    "wb": {"θ₀": "b", "θ₁": "w", "theta0": "b", "theta1": "w", "temp0": "tmp_b", "temp1": "tmp_w", "h(x": "f(x"},
}
_notation = ContextVar("notation", default="theta")
_BIDI_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


@contextmanager
def use_notation(name: str) -> Iterator[None]:
    """Format every message inside the block in the notation `name`, a key of `NOTATIONS`."""
    token = _notation.set(name)
    try:
        yield
    finally:
        _notation.reset(token)


def format_message(template: str, /, **slots: object) -> str:
    """Fill the slots of `template`. A float has 4 significant digits, `{x:6}` has 6, and `{x:exact}` has all."""
    return "".join(
        literal + (format_value(slots[name], spec) if name else "") for literal, name, spec in parse_template(template)
    )


def format_plural(n: int, singular: str, plural: str, /, **slots: object) -> str:
    """Format the template that agrees with the count `n`, which fills the slot `{n}`."""
    return format_message(singular if n == 1 else plural, n=n, **slots)


def get_hypothesis_name() -> str:
    """Return "h" or its replacement in the active notation, which a template applies only before "(x"."""
    return format_message("h(x)").removesuffix("(x)")


def parse_template(template: str) -> tuple[tuple[str, str, str], ...]:
    """Split `template` into (literal, slot name, format spec), with the literals in the active notation."""
    return _parse_template(template, _notation.get())


@lru_cache(4096)
def _parse_template(template: str, notation: str) -> tuple[tuple[str, str, str], ...]:
    parts = []
    for literal, slot, spec, _ in Formatter().parse(template):
        for symbol, replacement in NOTATIONS[notation].items():
            literal = literal.replace(symbol, replacement)
        parts.append((literal, slot or "", spec or ""))
    return tuple(parts)


def format_value(value: object, spec: str = "") -> str:
    """Format one slot: an integer, a float, a tuple of them in parentheses, or text."""
    if isinstance(value, tuple):
        return "(" + ", ".join(format_value(item, spec) for item in value) + ")"
    if isinstance(value, Integral):
        return format_count(int(value))
    if isinstance(value, Real) and spec == "exact":
        return format_exact(float(value)).replace("-", "−", bool(value < 0))
    if isinstance(value, Real):
        return format_number(float(value), int(spec or 4))
    return _BIDI_CONTROLS.sub("", str(value))


def format_number(value: float, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, with a Unicode minus sign: 0.25, −3.63, 4e-7, 71270.

    Ties round away from zero. The player formats numbers identically.
    """
    if not math.isfinite(value):
        return "overflow"
    magnitude = Decimal(abs(float(value)))
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).normalize(magnitude)
    if rounded and not -4 <= rounded.adjusted() < max(7, digits):
        text = f"{rounded:e}".replace("e+", "e")
    elif magnitude >= 10**digits:
        text = f"{magnitude.to_integral_value(ROUND_HALF_UP):f}"
    else:
        text = f"{rounded:f}"
    return "−" + text if value < 0 else text


def format_exact(value: float) -> str:
    """Return the shortest text that parses to exactly `value`: 0.1, 3, 4e-7."""
    mantissa, _, exponent = repr(float(value) + 0.0).partition("e")
    return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")


def format_count(n: int) -> str:
    """Format a step or row count: exact up to 10¹², and to two digits beyond."""
    return f"{n:,}".replace("-", "−") if n <= 10**12 else f"≈{Decimal(n):.1e}".replace("e+", "e")


def round_down(value: float, digits: int = 1) -> float:
    """Return the largest number with `digits` significant digits that is not above `value`."""
    return float(Context(prec=digits, rounding=ROUND_FLOOR).create_decimal(repr(float(value))))
