"""Column profiles computed from a sample of rows, and selection of the default x and y."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise, product
from statistics import mode

import numpy as np

from .cells import AFFIX_PADDING, COMPACT_DATE, CURRENCY, DATE, EMPTY, TEXT, VALUE, classify_cells, parse_plain_numbers
from .headings import CALENDAR, DERIVED, ID, TARGET, is_axis_name

_DIGITS = re.compile(r"((?:(?<![a-z])[.,])?[0-9](?:[0-9.,'’\s]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?)")
_YEAR = "(?:19|20)[0-9]{2}"


class Column:
    """A column profile. `cells` starts with the first 50 rows. Columns of different blocks are different tables.

    If the file `may_be_export`, 20240131 is a date only under a heading that says so, since an export holds numbers.
    """

    def __init__(self, index: int, heading: str, name: str, cells: list[str], may_be_export: bool) -> None:
        self.index, self.heading, self.name, self.block = index, heading, name, 0
        signature = classify_cells(cells)
        self.values = {i: cell for i, cell in enumerate(cells) if signature[i] == VALUE}
        self.distinct_count, self.leading_values = len(set(self.values.values())), parse_plain_numbers(cells[:50])
        self.text_count, self.modal_type = signature.count(TEXT), mode(signature or EMPTY)
        self.is_gap = bool(re.fullmatch(r"|Unnamed: \d+", heading)) and 4 * signature.count(EMPTY) >= 3 * len(cells)
        self.is_usable = bool(self.values) and 2 * len(self.values) >= self.text_count
        self.is_calendar = bool(CALENDAR.fullmatch(heading)) or _is_mostly(_YEAR, self.leading_values)
        is_compact = self.is_calendar or (not may_be_export and _is_mostly(COMPACT_DATE, self.leading_values))
        date = re.compile(f"{DATE}|{COMPACT_DATE}" if is_compact else DATE)
        numbers = {i: _DIGITS.split(cell, 1) for i, cell in self.values.items() if not date.fullmatch(cell)}
        self.is_date = 2 * len(numbers) < len(self.values)
        self.digits = {i: digits for i, (_, digits, _) in numbers.items() if not self.is_date}
        prefixes, suffixes = ([numbers[i][k].strip(AFFIX_PADDING) for i in self.digits] for k in (0, 2))
        self.currency = mode([affix for affix in prefixes + suffixes if re.fullmatch(CURRENCY, affix)] or [""])
        self.suffix = mode([suffix.removesuffix(self.currency) for suffix in suffixes] or [""])


def _is_mostly(pattern: str, values: list[float]) -> bool:
    """Whether over 80% of the `values` that are not NaN are written as `pattern`."""
    matches = [bool(re.fullmatch(pattern, f"{value:.17g}")) for value in values if np.isfinite(value)]
    return sum(matches) > 0.8 * len(matches)


def assign_blocks(columns: list[Column], upper_signature: str) -> None:
    """Start a block at a gap, at a repeated heading, and under each of several evenly spaced titles."""
    titles = upper_signature.ljust(len(columns))
    has_titles = re.fullmatch(r" *(t +)\1+", titles)
    for previous, column in pairwise(columns):
        is_repeat = column.heading and column.heading in [c.heading for c in columns[previous.block : column.index]]
        starts_block = column.is_gap or is_repeat or (has_titles and titles[column.index] == TEXT)
        column.block = column.index if starts_block else previous.block


def is_row_counter(values: list[float]) -> bool:
    """Whether `values` mostly counts up by 1, from 0, 1 or over 100 but not from a year. The last may be a total."""
    numbers = np.compress(np.isfinite(values), values)[: max(len(values) - 1, 2)]
    is_counting = (np.diff(numbers) == 1).sum() > 0.85 * max(len(numbers) - 1, 1)
    return bool(is_counting and not (1 < numbers.min() <= 100 or 1500 < numbers.min() < 2100 or numbers.min() < 0))


def _is_rank(column: Column, row_count: int) -> bool:
    """Whether `column` holds the row numbers in another order: distinct integers up to about `row_count`."""
    integers = {int(cell) for cell in column.values.values() if cell.isdecimal()}
    return len(integers) > max(20, 0.95 * len(column.values)) and 0.9 < max(integers) / row_count < 1.3


def _find_derived_columns(columns: list[Column]) -> list[Column]:
    """If the third column is linear in x, x² or xy, return it and the derived columns after it."""
    later = [c for c in columns[2:] if c.heading and (DERIVED.fullmatch(c.heading) or not TARGET.fullmatch(c.heading))]
    if not later or later[0] is not columns[2]:
        return []
    values = np.array([column.leading_values for column in columns[:3]])
    x, y, third = values[:, np.isfinite(values).all(0)]
    is_collinear = abs(np.corrcoef([third, x, x * x, x * y, y]) if len(x) > 4 else np.eye(5)) > 0.99999
    return later if is_collinear[0, 1:4].any() and not is_collinear[1, 4] else []


def _rank_block(columns: list[Column]) -> tuple[int, int]:
    variables = [c for c in columns if c.heading and c.distinct_count > 1 and not DERIVED.fullmatch(c.heading)]
    return min(len(columns), 2), min(len(variables), 2)


def select_default_pair(all_columns: list[Column], hidden_columns: set[int], row_count: int) -> tuple[int, int]:
    """Return the columns named x and y, or else apply each filter in order if it leaves at least two columns."""
    candidates = [column for column in all_columns if column.is_usable]
    blocks = {block: list(group) for block, group in groupby(candidates, lambda column: column.block)}
    visible = [column for column in candidates if column.index not in hidden_columns]
    for x, y in product(*([column for column in visible if is_axis_name(column.heading, axis)] for axis in "xy")):
        if x is not y and (x.block == y.block or len(blocks[y.block]) == 1):
            return x.index, y.index
    predicates: list[Callable[[Column], object]] = [
        max(blocks.values(), key=_rank_block).__contains__,
        lambda column: column in visible,
        lambda column: column.heading,
        lambda column: not ID.fullmatch(column.heading),
        lambda column: column not in _find_derived_columns(candidates),
        lambda column: not DERIVED.fullmatch(column.heading),
        lambda column: column.distinct_count > 1,
        lambda column: len(column.values) > 0.6 * sorted(len(other.values) for other in candidates)[-2],
        lambda column: not is_row_counter(column.leading_values) and not _is_rank(column, row_count),
        lambda column: column not in _find_derived_columns(candidates),  # Again, now that x is not a row counter.
        lambda column: column.distinct_count > 2 or len(column.values) < 8,
        lambda column: not column.is_date,
        lambda column: len(candidates) > 3 or not column.is_calendar,
    ]
    for predicate in predicates:
        if len(matching := list(filter(predicate, candidates))) >= 2:
            candidates = matching
    measured = [column for column in candidates if not column.is_date and not column.is_calendar]
    targets = [column for column in measured if len(all_columns) > 2 and TARGET.fullmatch(column.heading)]
    if len(candidates) < 5 and candidates[0] not in targets:
        targets = []  # With few columns, the last one is more likely to be the target.
    y = (targets or (measured if candidates[-1].is_date or len(candidates) > 2 else []) or candidates)[-1]
    others = [column for column in candidates if column is not y]
    return next((column for column in others if column.values.keys() & y.values), others[0]).index, y.index
