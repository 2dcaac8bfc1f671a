"""Parsers from text to a setting's value, and their inverse. Each error message is a whole sentence for the user."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from core import Dataset, InputError
from core.dataset import MAX_MAGNITUDE
from core.formula import Formula, FormulaError
from core.text.formatting import format_exact, format_message
from core.text.typed_number import parse_typed_number

type Points = tuple[tuple[float, ...], ...]
type Parser = Callable[[str, str], Any]
"""Takes the text and the setting's label, which is the subject of its error messages."""


def serialize_value(value: Any) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return format_exact(value)
    if isinstance(value, tuple | list):
        return ";".join(
            ",".join(map(serialize_value, item)) if isinstance(item, tuple | list) else serialize_value(item)
            for item in value
        )
    return str(value)


def create_float_parser(low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE) -> Parser:
    def parse_float(text: str, label: str) -> float:
        value = _parse_unambiguous_number(text, label)
        if not low <= value <= high:
            raise InputError(
                format_message("{label} must be between {low} and {high}.", label=label, low=low, high=high)
            )
        return value

    return parse_float


def parse_positive_float(text: str, label: str) -> float:
    value = _parse_unambiguous_number(text, label)
    if not 2.3e-308 <= value <= 1e300:
        raise InputError(format_message("{label} must be above 0, and at most 1e300.", label=label))
    return value


def create_integer_parser(low: int, high: int) -> Parser:
    def parse_integer(text: str, label: str) -> int:
        value = max(_parse_number_candidates(text), default=None)  # In a count, "1,500" can only be thousands.
        if value is None or not low <= value <= high or value % 1:
            template = "{label} must be a whole number from {low} to {high}."
            raise InputError(format_message(template, label=label, low=low, high=high))
        return int(value)

    return parse_integer


def create_choice_parser(*choices: str) -> Parser:
    def parse_choice(text: str, label: str) -> str:
        if text not in choices:
            raise InputError(
                format_message("{label} must be one of: {choices}.", label=label, choices=", ".join(choices))
            )
        return text

    return parse_choice


def parse_boolean(text: str, label: str) -> bool:
    return create_choice_parser("0", "1", "false", "true")(text.lower(), label) in ("1", "true")


def create_text_parser(max_length: int) -> Parser:
    def parse_text(text: str, label: str) -> str:
        if len(text) > max_length:
            raise InputError(
                format_message("{label} must be at most {max_length} characters.", label=label, max_length=max_length)
            )
        return text.strip()

    return parse_text


def create_list_parser(parse_item: Parser, max_count: int) -> Parser:
    """Items are separated by semicolons, spaces or commas. A comma that could be a decimal mark is an error."""

    def parse_list(text: str, label: str) -> tuple[Any, ...]:
        items = re.split(r";|,?\s+", text.strip())
        if len(items) == 1 and "," in text:
            if "." in text:
                items = text.split(",")
            elif not re.fullmatch(r"\s*0,\d+\s*", text):
                template = "{label} has a comma that could be a decimal mark. Put a semicolon between values."
                raise InputError(format_message(template, label=label))
        items = _validate_items(items, label, max_count)
        return tuple(parse_item(item, _format_item_label(label, item)) for item in items)

    return parse_list


def create_points_parser(parse_item: Parser, max_count: int) -> Parser:
    """Points are separated by semicolons or enclosed in parentheses. A comma separates a point's coordinates."""

    def parse_points(text: str, label: str) -> Points:
        if "(" in text:  # "(x, y) = (1, 300), (2, 500)", as a practice problem prints them.
            text = re.sub(r"\)[\s,;]*\(", ";", text.rpartition("=")[2]).strip(" []()")
        items = [item.split(",") for item in _validate_items(text.split(";"), label, max_count)]
        if any(len(item) > 2 for item in items):
            raise InputError(
                format_message("{label} must have a semicolon between one point and the next.", label=label)
            )
        return tuple(tuple(parse_item(number, _format_item_label(label, number)) for number in item) for item in items)

    return parse_points


def create_examples_parser(max_count: int) -> Parser:
    def parse_examples(text: str, label: str) -> Points:
        points: Points = create_points_parser(create_float_parser(), max_count)(text, label)
        if any(len(point) != 2 for point in points):
            template = "{label} must be x,y pairs with semicolons between them, such as 1,300;2,500."
            raise InputError(format_message(template, label=label))
        Dataset(*zip(*points, strict=True))  # type: ignore[arg-type]
        return points

    return parse_examples


def create_choice_list_parser(choices: tuple[str, ...], max_count: int) -> Parser:
    return lambda text, label: create_list_parser(create_choice_parser(*choices), max_count)(
        text.replace(",", ";"), label
    )


def parse_fraction(text: str, label: str) -> float:
    value = _parse_unambiguous_number(text, label)
    if not 0 <= value < 1:
        raise InputError(format_message("{label} must be at least 0 and below 1.", label=label))
    return value


def parse_formula(text: str, _label: str) -> str:
    try:
        Formula(text)
    except FormulaError as error:
        before, after = text[: error.position][-24:], text[error.position :][:24]
        template = "{cause} Look here: {before}▶{after}"
        raise InputError(format_message(template, cause=error, before=before, after=after)) from None
    return text.strip()


def _format_item_label(label: str, text: str) -> str:
    """Return the subject of an error message about `text`, which is one value of a list."""
    text = text.strip()
    return format_message("{label}: “{text}”", label=label, text=text if len(text) <= 24 else f"{text[:24]}…")


def _validate_items(items: list[str], label: str, max_count: int) -> list[str]:
    non_empty_items = [item for item in items if item.strip()]
    if not 1 <= len(non_empty_items) <= max_count:
        raise InputError(
            format_message("{label} must list from 1 to {max_count} values.", label=label, max_count=max_count)
        )
    return non_empty_items


def _parse_unambiguous_number(text: str, label: str) -> float:
    candidates = _parse_number_candidates(text)
    if not candidates:
        raise InputError(format_message("{label} must be a finite number, such as 0.01 or 4e-7.", label=label))
    if len(candidates) > 1:
        template = "{label} has a comma that could mark decimals or thousands. Write it without."
        raise InputError(format_message(template, label=label))
    return float(candidates[0])


def _parse_number_candidates(text: str) -> tuple[Decimal, ...]:
    try:
        return parse_typed_number(text).readings
    except InputError:
        return ()
