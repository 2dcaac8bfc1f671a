"""A number as a student typed it, and the exact values that it can represent."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from ..errors import InputError
from .formatting import format_message

_MAX_LENGTH = 500  # The largest float, printed in full, has 309 digits and 102 separators.
_ASCII_TRANSLATION = str.maketrans("−–’\u00a0\u2009\u202f", "--'   ")
_ARRAY_WRAPPER = re.compile(r"(?:np\.|numpy\.)?(?:float[0-9]*|int[0-9]*|array|matrix|tensor)\(|, *dtype=[\w.]+")
_OVERFLOW = re.compile(r"[+-]?(nan|inf|infinity|∞|overflow)")
_NUMBER = re.compile(r"([+-]?) ?([0-9.,' ]*?)(?:(?:e| ?[×x*·] ?10\^)([+-]?[0-9]{1,3}))?")
_FRACTION = re.compile(r"([+-]?[0-9]{1,20}) ?/ ?([1-9][0-9]{0,19})")
_NOT_A_NUMBER = "{field} is not a number. Type one number, such as −3.63, 1.2e3 or nan."
_TOO_LARGE = "{field} is too large for a 64-bit float. If your program overflowed, type inf."


@dataclass(frozen=True)
class TypedNumber:
    """Each reading is one parse, with its trailing zeros. "1,234" has two readings; NaN and inf have none."""

    readings: tuple[Decimal, ...]

    @property
    def is_finite(self) -> bool:
        return bool(self.readings)

    @property
    def significant_digit_count(self) -> int:
        """The number of digits typed, excluding leading zeros."""
        return len(self.readings[0].as_tuple().digits) if self.readings else 0

    @property
    def last_digit_value(self) -> float:
        """The positional value of the last digit."""
        return _get_last_digit_value(self.readings[0])

    def get_nearest_reading(self, value: float) -> float:
        """Return the reading that is closest to `value`, or NaN if there is none."""
        return min(map(float, self.readings), key=lambda reading: abs(reading - value), default=math.nan)

    def compute_error(self, value: float) -> float:
        return abs(self.get_nearest_reading(value) - value)

    def matches_value(self, value: float, tolerance: float = 0.0) -> bool:
        """Whether `value` ± `tolerance` gives these digits when rounded or truncated."""
        return math.isfinite(value) and any(_matches_reading(reading, value, tolerance) for reading in self.readings)


def parse_typed_number(text: str, field: str = "") -> TypedNumber:
    """Parse a decimal, or a fraction of integers. An error names `field`, and never repeats `text`."""
    normalised = _ARRAY_WRAPPER.sub("", text.translate(_ASCII_TRANSLATION).lower()).strip().strip("[]() ")
    if _OVERFLOW.fullmatch(normalised):
        return TypedNumber(())
    if fraction := _FRACTION.fullmatch(normalised):
        normalised = f"{int(fraction[1]) / int(fraction[2]):.16e}"  # It is exact, so it counts as every digit.
    readings: tuple[Decimal, ...] = ()
    if len(normalised) <= _MAX_LENGTH and (match := _NUMBER.fullmatch(normalised)):
        sign, body, exponent = match.groups()
        forms = dict.fromkeys(filter(None, (_remove_grouping(body, ".", ",' "), _remove_grouping(body, ",", ".' "))))
        # One point is always a decimal point. One comma before three digits can be either.
        if re.fullmatch(r"[0-9]*\.[0-9]+", body):
            forms = {body: None}
        readings = tuple(Decimal(f"{sign}{form}e{exponent or 0}") for form in forms)
    if not readings:
        raise InputError(format_message(_NOT_A_NUMBER, field=field or format_message("The value")))
    if not all(math.isfinite(float(reading) + _get_last_digit_value(reading)) for reading in readings):
        raise InputError(format_message(_TOO_LARGE, field=field or format_message("The value")))
    return TypedNumber(readings)


def _remove_grouping(body: str, decimal_mark: str, separators: str) -> str | None:
    """Return `body` without thousands separators, or None if it is invalid with this mark and these separators."""
    integer_part, _, fraction = body.partition(decimal_mark)
    if grouped := re.fullmatch(rf"[1-9][0-9]{{0,2}}([{separators}])[0-9]{{3}}(\1[0-9]{{3}})*", integer_part):
        integer_part = integer_part.replace(grouped[1], "")
    return f"{integer_part}.{fraction}" if (integer_part + fraction).isdigit() else None


def _get_last_digit_value(reading: Decimal) -> float:
    """Return the positional value of the last digit."""
    return float(f"1e{reading.as_tuple().exponent}")


def _matches_reading(reading: Decimal, value: float, tolerance: float) -> bool:
    unit = _get_last_digit_value(reading)
    excess = (-value if reading.is_signed() else value) - abs(float(reading))
    tolerance += 2 * math.ulp(value)
    # 0.4 is not 0.5 truncated. But 0.4999 can be, since a loop may print 0.5 as 0.49999999999999994.
    upper_tolerance = tolerance if reading.as_tuple().digits[-3:] == (9, 9, 9) else -tolerance
    lower_bound = -unit if reading.is_zero() and not reading.is_signed() else 0.0
    return abs(excess) <= unit / 2 + tolerance or lower_bound + tolerance < excess < unit + upper_tolerance
