"""Detect the orientation, the table regions and the headers of a grid."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from .cells import CURRENCY, TEXT, UNIT, VALUE, classify_cells, parse_plain_numbers
from .choices import Diagnostics
from .grid import CELL_DELIMITER, Grid
from .headings import COMMENT, DERIVED, STATISTIC, VARIABLE

NO_TABLE, REPORT, DERIVED_TABLE, DATA_TABLE = range(4)
"""The ranks of a region. `REPORT` is the ANOVA table or the coefficient table of a regression report."""
_UNITS = re.compile(rf"[(\[].*[)\]]|{UNIT}|{CURRENCY}|(?i:units?|-?)")
_PROSE = re.compile(r"[#%/]+ *(?:[A-Z][a-z]+(?: [a-z]+){2,})?|[#%/]+ .*|.*[a-z]{3}[.:](?: .*)?")
"""A line that is a sentence, by its capitalization or punctuation, or whose comment prefix is a cell of its own."""


@dataclass
class TableRegion:
    """Grid row indices: the header, if any, and the half-open range of the body."""

    header: int | None
    start: int
    stop: int
    rank: int = NO_TABLE


def orient_grid(grid: Grid, diagnostics: Diagnostics) -> Grid:
    """Transpose `grid` if it consists of a few long rows, such as `x 1 2 3` above `y 2 4 6`."""
    rows = [row for row in map(grid.get_row, range(len(grid) if len(grid) < 7 else 0)) if row[1:]]
    signatures = [classify_cells(row) for row in rows]
    if len(rows) < 2 or any(signature.count(VALUE) < 2 for signature in signatures):
        return grid
    label_widths = [signature.rfind(TEXT) + 1 for signature in signatures]
    rows = [[" ".join(row[:n]).strip(" :="), *row[n:]] for row, n in zip(rows, label_widths, strict=True)]
    is_labelled = all(re.fullmatch(" *t+[vg ]+", signature) for signature in signatures)
    length, is_pair, direction = max(signature.count(VALUE) for signature in signatures), len(rows) == 2, "down"
    if is_labelled and is_pair and (length > 2 or {row[0][:1].lower() for row in rows} == {"x", "y"}):
        direction = diagnostics.answers.get("direction", "across")
    elif (is_labelled and (is_pair or length > len(rows))) or (is_pair and length > 3 and not any(label_widths)):
        choices = {"across": "Across: each row is a variable", "down": "Down: each row is an example"}
        direction = diagnostics.resolve_ambiguity("direction", "Which way do the examples run in this table?", choices)
    if direction == "down":
        return grid
    diagnostics.add_note("The examples run across the page, so each row was read as a column.")
    if grid.separator == " " and len(set(map(len, rows))) > 1:
        diagnostics.add_error("The rows hold different numbers of values. Give one y for each x.")
    return Grid(["\n".join(map(CELL_DELIMITER.join, zip_longest(*rows, fillvalue="")))], grid.separator)


def find_regions(grid: Grid) -> list[TableRegion]:
    """Return the regions that start near either end of `grid` or after a blank line, at a row with two values."""
    blanks = np.flatnonzero(grid.follows_blank)
    near_blanks = {i for blank in (*blanks[:20], *blanks[-20:]) for i in range(blank, blank + 5)}
    scanned = sorted({*range(min(len(grid), 300)), *near_blanks, *range(len(grid))[-30:]})
    numeric_rows = [i for i in scanned if grid.get_signature(i).count(VALUE) >= 2]
    numeric_rows = [i for i in numeric_rows if not re.match(COMMENT, grid.get_row(i)[0])] or numeric_rows
    if not numeric_rows:
        has_header = len(grid) > 1 and VALUE not in grid.get_signature(0)
        return [TableRegion(0 if has_header else None, int(has_header), len(grid))]
    header = numeric_rows[0] if _is_numeric_header(grid, numeric_rows) else _find_header_above(grid, numeric_rows[0], 0)
    start = numeric_rows[0] if header is None else read_header(grid, header)[1]
    while header is None and start and not grid.follows_blank[start] and VALUE in grid.get_signature(start - 1):
        start -= 1
    regions = [TableRegion(header, start, len(grid))]
    for previous, i in pairwise(numeric_rows):
        min_index, current = max(previous + 1, i - 5), regions[-1]
        if (header := _find_header_above(grid, i, min_index)) is None or VALUE in grid.get_signature(header):
            continue
        heading_rows, names = range(min_index, header + 1), grid.get_row(header)
        after_blanks = [j for j in heading_rows if grid.follows_blank[j] and has_distinct_cells(names)]
        before, after = (re.sub("[g ]", VALUE, grid.get_signature(j).rstrip("t ")) for j in (previous, i))
        is_known = previous == current.start and current.header is not None and any(map(VARIABLE.fullmatch, names))
        is_new = after_blanks or is_known or (before != after and previous - current.start < 10)
        is_repeat = names == grid.get_row(current.header or 0)
        if (is_new and not is_repeat) or any(_is_derived_heading(grid, j) for j in heading_rows):
            current.stop = min(after_blanks, default=header)
            regions.append(TableRegion(header, read_header(grid, header)[1], len(grid)))
    _assign_ranks(grid, regions)
    return regions


def _assign_ranks(grid: Grid, regions: list[TableRegion]) -> None:
    """Recognize the sections of a regression report by their shape and by the first four numbers of each row."""
    follows_anova = False
    for region in regions:
        rows = [grid.get_row(i)[:30] for i in range(region.start, region.stop)[:300]]
        numbers = [[value for value in parse_plain_numbers(row) if np.isfinite(value)] for row in rows]
        a, b, c, d = np.reshape([(row + [np.nan] * 2)[:4] for row in numbers if row[1:]], (-1, 4)).T
        shape = "|".join(map(classify_cells, rows[:3]))
        # Three labelled rows that get shorter, and whose degrees of freedom add up.
        is_anova = re.fullmatch(r"( *t)vvv[^|]*\|\1vvv[ g]*\|\1vv[ g]*", shape) and a[:2].sum() == a[2:3].sum()
        # An estimate, its standard error, their ratio, and a p-value that some degrees of freedom allow.
        is_coefficient = np.isclose(a, b * c, 0.05, 1e-3) & (d >= (0.99 - 0.8 * abs(c)).clip(0)) & (d <= 1)
        has_coefficients = (is_coefficient & (abs(c) * (d - 1e-3) < 0.7)).sum() >= max(np.isfinite(d).sum() / 2, 2)
        has_residuals = len(a) > 2 and (np.diff(a) == 1).all() and abs(c.sum()) <= 0.2 * abs(c).sum()
        has_percentiles = (a[:3] * (region.stop - region.start)).round().tolist() == [50, 150, 250]
        is_diagnostic = (has_residuals or has_percentiles) and any(other.rank == REPORT for other in regions)
        names = [] if region.header is None else [name for name in grid.get_row(region.header) if name]
        is_derived = is_diagnostic or sum(not DERIVED.fullmatch(name) for name in names) < min(len(names), 2)
        is_report = is_anova or (len(rows) < 30 and shape.lstrip()[:1] == TEXT and (follows_anova or has_coefficients))
        region.rank = REPORT if is_report else DERIVED_TABLE if is_derived else DATA_TABLE
        follows_anova = bool(is_anova)


def select_region(regions: list[TableRegion]) -> TableRegion:
    """Return the first region of the highest rank, unless a later one is much longer."""
    rank, longest = max((region.rank, region.stop - region.start) for region in regions)
    return next(r for r in regions if r.rank == rank and (1 if r.header is None else 2) * (r.stop - r.start) >= longest)


def is_default_header(grid: Grid, start: int, diagnostics: Diagnostics) -> bool:
    """Whether a first row of 0, 1, 2 is pandas' default header. It is data if the following rows continue from it."""
    row = grid.get_row(start)
    if row != list(map(str, range(max(len(row), 2)))) or len(grid) < start + 4:
        return False
    steps = np.diff([parse_plain_numbers(grid.get_row(i, 2)[:2]) for i in range(start, len(grid))[:50]], axis=0)
    if (steps[:, 0] > 0).all() and (abs(steps[0]) <= abs(steps[1:]).max(0) + 1e-9).all():
        return False
    question, choices = "What is the first row, “{row}”?", {"names": "Column names", "example": "An example"}
    return diagnostics.resolve_ambiguity("header", question, choices, row=", ".join(row[:5])) == "names"


def read_header(grid: Grid, header: int) -> tuple[list[str], int]:
    """Return the headings, joined with a row of units, and the index after them and a row that numbers the columns."""
    units = [cell.strip("()[]-") for cell in grid.get_row(header + 1)] if _is_units(grid.get_row(header + 1)) else []
    pairs, start = zip_longest(grid.get_row(header), units, fillvalue=""), header + 1 + bool(units)
    row = grid.get_row(start)
    is_numbering = row == list(map(str, range(1, max(len(row), 3) + 1))) and grid.get_signature(start + 1)[:1] == TEXT
    return [f"{name} ({unit})" if name and unit else name or unit for name, unit in pairs], start + is_numbering


def _find_header_above(grid: Grid, first_index: int, min_index: int) -> int | None:
    """Return the nearest row with text over the values of row `first_index`. Unit rows and duplicates rank last."""
    candidates: list[int] = []
    for i in range(first_index - 1, min_index - 1, -1):
        row, signature, data_signature = grid.get_row(i), grid.get_signature(i), grid.get_signature(first_index)
        is_comment = re.match(COMMENT, row[0]) and row[0] != "#"
        width_matches = 0 <= len(data_signature) - len(signature) <= (0 if is_comment else 1)
        if (is_comment or grid.separator == " ") and (not width_matches or _PROSE.fullmatch(" ".join(row))):
            continue
        if min_index and not candidates and _is_derived_heading(grid, i):
            return i
        over_values = [upper for upper, lower in zip(signature, data_signature, strict=False) if lower == VALUE]
        is_title = signature.count(TEXT) < 2 and signature[0] in (TEXT, VALUE)
        if over_values.count(TEXT) > over_values.count(VALUE) and not is_title:
            candidates.append(i)
        if candidates and grid.follows_blank[i]:
            break
    names = (i for i in candidates[:3] if has_distinct_cells(grid.get_row(i)) and not _is_units(grid.get_row(i)))
    return next(names, max(candidates, default=None))


def _is_numeric_header(grid: Grid, numeric_rows: list[int]) -> bool:
    """Whether the first row with two values is a header: years, pandas' 0, 1, 2, or mostly text."""
    if len(numeric_rows) < 2 or _find_header_above(grid, numeric_rows[0], max(numeric_rows[0] - 1, 0)) is not None:
        return False
    row, next_row = map(grid.get_row, numeric_rows[:2])
    signature, is_default = classify_cells(row), row == ["", *map(str, range(len(row) - 1))] and bool(next_row[0])
    name_count = list(zip(signature, classify_cells(next_row), strict=False)).count((TEXT, VALUE))
    years, next_years = (sum(bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in cells) for cells in (row, next_row))
    return is_default or name_count >= 2 or (TEXT in signature and 2 * (years - next_years) > signature.count(VALUE))


def _is_derived_heading(grid: Grid, i: int) -> bool:
    """Whether row i consists of headings of statistics or derived columns."""
    words = {cell for cell in grid.get_row(i) if cell}
    is_derived = (len(words) > 1 or grid.follows_blank[i]) and all(map(DERIVED.fullmatch, words))
    return bool(is_derived) or all(map(STATISTIC.fullmatch, words))


def has_distinct_cells(row: list[str]) -> bool:
    """Whether `row` has distinct cells, as a header does and `Bo, absent, absent` does not."""
    words = [cell for cell in row if cell]
    return len(set(words)) > 2 or all(left != right for left, right in pairwise(words))


def _is_units(row: list[str]) -> bool:
    units = [cell for cell in row if cell and _UNITS.fullmatch(cell)]
    is_majority = 2 * len(units) > len(row) - row.count("")
    return is_majority and VALUE not in classify_cells(row) and TEXT in classify_cells(units)
