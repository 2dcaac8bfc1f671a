"""Parse numeric columns."""

import re
from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np
import pyarrow.compute as pc

from ..quadratic_cost import Array
from .cells import AFFIX_PADDING, DIGIT_PATTERNS, GROUP_SEPARATORS, build_number_pattern
from .choices import Diagnostics, is_conclusive
from .columns import Column
from .grid import StringArray, match_cells

_OTHER_MARKS = {".": ",", ",": "."}


def infer_decimal_marks(columns: list[Column], row_count: int) -> set[str]:
    """Return the decimal marks that enough rows prove: 1,5 proves a comma, and 1,500 proves nothing."""
    cells = product((cell for column in columns for cell in column.digits.items()), DIGIT_PATTERNS.items())
    proofs = {(i, _OTHER_MARKS[mark]) for (i, digits), (mark, pattern) in cells if not re.fullmatch(pattern, digits)}
    votes = Counter(mark for _, mark in proofs)
    return {mark for mark, count in votes.items() if is_conclusive(count, row_count) and 5 * count > len(proofs)}


def _resolve_decimal_mark(cells: StringArray, column: Column, diagnostics: Diagnostics) -> str:
    """Return the decimal mark for 1.234 and 1,234."""
    if (answer := diagnostics.answers.get("decimal")) in _OTHER_MARKS:
        return answer
    ambiguous = cells.filter(match_cells(cells, build_number_pattern("[1-9][0-9]{0,2}[.,][0-9]{3}")))
    if not len(ambiguous) or (column.currency in ("$", "£") and "," in ambiguous[0].as_py()):
        return "."
    cell, low, mark, decimals = re.findall(r"((\d+)([.,])(\d+))", ambiguous[0].as_py())[0]
    question = "What does {cell} mean in the column “{name}”? Your answer is used for the whole file."
    fraction = "A number between {low} and {high}" if int(decimals) else "The number {low}"
    choices = {mark: fraction, _OTHER_MARKS[mark]: "The whole number {low}{decimals}"}
    slots = {"cell": cell, "name": column.name, "low": low, "high": str(int(low) + 1), "decimals": decimals}
    return diagnostics.resolve_ambiguity("decimal", question, choices, **slots)


def parse_numbers(cells: StringArray, column: Column, diagnostics: Diagnostics) -> Array:
    """Return NaN for a cell in another unit. The currency is optional, and the suffix is not: 900 is not 900k."""
    if unit := column.currency + column.suffix:
        diagnostics.add_note("“{name}” is read without its “{unit}”.", name=column.name, unit=unit)
    mark = _resolve_decimal_mark(cells, column, diagnostics)
    if mark == "." and not column.suffix:
        with suppress(ValueError):  # A cast is several times faster than a pattern, but fails on any other cell.
            return _cast_to_float(cells, mark)
    values, is_plain = np.full(len(cells), np.nan), match_cells(cells, f"-?[0-9]+(?:[{mark}][0-9]+)?")
    values[is_plain] = np.nan if column.suffix else _cast_to_float(cells.filter(is_plain), mark)
    currency, stem = re.escape(column.currency or "$"), re.sub("(?<=[a-z]{2})s$", "", column.suffix)
    suffix = re.escape(stem) + "s?" * (len(stem) > 1) if stem else currency
    for decimal, thousands in (mark, _OTHER_MARKS[mark]), (_OTHER_MARKS[mark], mark):
        pattern = build_number_pattern(DIGIT_PATTERNS[decimal], currency, suffix if stem else f"(?:{currency})?")
        mask = np.isnan(values)
        mask[mask] = match_cells(cells.filter(mask), pattern)
        matched = cells.filter(mask)
        digits = pc.replace_substring_regex(matched, f"{currency}|{suffix}|[{thousands}{GROUP_SEPARATORS}]", "")
        signs = np.where(match_cells(matched, "[^0-9]*[-−–(].*|.*-"), -1, 1)
        values[mask] = signs * _cast_to_float(pc.utf8_trim(digits, AFFIX_PADDING), decimal)
        if match_cells(matched, f".*[0-9][{thousands}][0-9].*").sum() > 1:
            break  # The column's thousands separator is not also a decimal mark.
    return values


def _cast_to_float(digits: StringArray, decimal_mark: str) -> Array:
    return np.asarray((digits if decimal_mark == "." else pc.replace_substring(digits, ",", ".")).cast("double"))
