"""Extract a dataset from a selection. Every grid row gets exactly one state, so none is dropped unreported."""

import re

import numpy as np

from ..dataset import Dataset
from ..errors import InputError
from ..quadratic_cost import Array, Mask
from . import headings
from .anomalies import ONLY_LABEL_PRIOR, find_sentinels, find_summaries, has_structural_break
from .cells import DATE, EMPTY, EXPORT_MARK, MISSING, NUMBER, TEXT, VALUE, classify_cell
from .choices import format_excerpts
from .dates import convert_to_elapsed_time, parse_timestamps
from .grid import check_row_count, match_cells
from .numbers import parse_numbers
from .regions import DATA_TABLE, has_distinct_cells
from .selection import Selection

USED, OUTSIDE, NO_X, NO_Y, SENTINEL_X, SENTINEL_Y, NAMES, COMMENT, MISALIGNED, ABOVE, BELOW, SUMMARY = range(12)
"""Row states. Those from `NO_X` on are reported by `Table.left_out`, and those from `ABOVE` on shorten the range."""
_REASONS: dict[int | str, str] = {
    NAMES: "It holds the column names.",
    ABOVE: "It is above the first row in use.",
    BELOW: "It is below the last row in use.",
    COMMENT: "It is a comment.",
    MISALIGNED: "It has more or fewer values than the table has columns, so they cannot be matched.",
    SUMMARY: "It is a total or a summary of other rows.",
    EMPTY: "“{name}” is empty.",
    MISSING: "“{name}” is missing: “{cell}”.",
    TEXT: "“{name}” is “{cell}”, which is not a number.",
    VALUE: "“{name}” is “{cell}”, which does not have the unit or the form of the other rows.",
    **dict.fromkeys([SENTINEL_X, SENTINEL_Y], "“{name}” is “{cell}”, which is a code for a missing value."),
}


class Extraction:
    """`data` is None if the selection's diagnostics have an error. `states` has one entry per grid row."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self.grid, self.diagnostics = selection, selection.grid, selection.diagnostics
        self.states, self.data = np.full(len(self.grid), OUTSIDE, np.uint8), None
        try:
            self.data = self._build_dataset(self._parse_rows()) if selection.pair else None
        except InputError as error:
            self.diagnostics.errors.append(InputError(str(error)))

    def get_reason(self, i: int) -> str:
        """Return the reason that row i is excluded, or "" if it is not."""
        if (state := int(self.states[i])) < NO_X:
            return ""
        column = self.selection.pair[state % 2]
        cell = self.grid.get_row(i, self.grid.width)[column.index]
        template = _REASONS.get(state) or _REASONS[classify_cell(cell)]
        return format_excerpts(template, name=column.name, cell=cell)

    def _parse_rows(self) -> Array:
        """Set every row's state, and return x and y for every row."""
        selection, grid, states = self.selection, self.grid, self.states
        states[selection.start : selection.stop] = USED
        if selection.header is not None:
            states[selection.header] = OUTSIDE
        self._exclude_rows(match_cells(grid.rows, f" *{headings.COMMENT}(?s:.*)"), COMMENT, max_fraction=0.9)
        self._exclude_misaligned_rows(states == USED)
        for column in selection.label_columns:
            self._exclude_rows(match_cells(grid.get_column(column.index), headings.TOTAL), SUMMARY, max_fraction=0.5)

        points, used, outside = np.full((len(grid), 2), np.nan, order="F"), states == USED, states == OUTSIDE
        for axis, column in enumerate(selection.pair):
            cells = grid.get_column(column.index)
            if column.index in grid.hidden_columns:
                self.diagnostics.add_note("“{name}” is a hidden column in the workbook.", name=column.name)
            outside[outside] = match_cells(cells.filter(outside), f"{NUMBER}|{DATE}")
            parse_column = parse_timestamps if column.is_date else parse_numbers
            points[:, axis][used] = parse_column(cells.filter(used), column, self.diagnostics)
            states[(states == USED) & ~np.isfinite(points[:, axis])] = NO_X + axis
        rows = np.flatnonzero(outside)
        states[rows] = np.select([rows == selection.header, rows < selection.start], [NAMES, ABOVE], BELOW)
        return points

    def _exclude_rows(self, mask: Mask, state: int, max_fraction: float) -> None:
        """Set `state` on the used rows in `mask`, unless they exceed `max_fraction` of the used rows."""
        if (mask := mask & (self.states == USED)).sum() <= max_fraction * (self.states == USED).sum():
            self.states[mask] = state

    def _exclude_misaligned_rows(self, used: Mask) -> None:
        """Exclude the rows whose cell count does not match the columns."""
        selection, grid = self.selection, self.grid
        header_width, has_commas = selection.header_width + selection.header_offset, grid.separator == ","
        expected = header_width if has_commas and header_width else max(selection.modal_width, header_width)
        long, short = used & (grid.widths > expected), used & (grid.widths < selection.modal_width)
        if long.any():
            long &= match_cells(grid.get_column(expected), NUMBER)
        irregular = long if header_width else long | (short & (grid.widths > 1))
        if has_commas and irregular.sum() > 0.1 * used.sum() and (irregular.sum() > 1 or long.any()):
            text = ",".join(grid.get_row(i := int(irregular.argmax())))
            if re.search(r"(?:^|,)[^,.]*\d,\d", text) and (header_width or "." not in text):
                message = (
                    "Commas seem to be both between the columns and inside numbers, as in line {n}: “{text}”. "
                    "Separate the columns with semicolons, or write numbers like 1234.5."
                )
                self.diagnostics.add_error(message, n=grid.row_numbers[i], text=text)
        # A spreadsheet pads every row to one width, so there a long row is one with numbers in the gap columns.
        if gaps := [c.index for c in selection.columns if c.is_gap and all(c.index > p.index for p in selection.pair)]:
            first, second, third = (match_cells(grid.get_column(gaps[0] + k), NUMBER) for k in range(3))
            long |= used & first & second & (third | (np.arange(len(grid)) == selection.stop - 1))
        self.states[long | short if grid.separator == " " else long] = MISALIGNED

    def _exclude_sentinels(self, points: Array) -> None:
        question = "“{name}” is {cell} in row {n}, which is unlike its other values. What does {cell} mean?"
        choices = {"missing": "A missing value: leave such rows out", "number": "A real value: keep it"}
        for axis, column in enumerate(self.selection.pair):
            if len(rows := np.flatnonzero(find_sentinels(points[:, axis]) & (self.states == USED))):
                cell = self.grid.get_row(int(rows[0]))[column.index]
                slots = {"name": column.name, "cell": cell, "n": self.grid.row_numbers[rows[0]]}
                self.diagnostics.add_note("“{name}” has {cell}, which can be a code for a missing value.", **slots)
                key = f"sentinel:{column.index}"
                if self.diagnostics.resolve_ambiguity(key, question, choices, **slots) == "missing":
                    self.states[rows], points[rows, axis] = SENTINEL_X + axis, np.nan

    def _exclude_summaries(self, points: Array) -> None:
        """Exclude a row without a question only if its label or position supports a very small p-value."""

        def get_prior(k: int) -> float:
            return self._get_prior(int(rows[k]), is_last=k == len(rows) - 1)

        for _ in range(5):  # A grand total matches only after the subtotals are excluded.
            rows = np.flatnonzero((self.states < NAMES) & (self.states != OUTSIDE))
            p_value, indices = find_summaries(points.T.take(rows, 1).T, get_prior)  # Column-major is faster.
            # The rows at an end of a range that the user chose are examples.
            start = 0 if self.selection.choices.first is None else len(indices)
            stop = len(rows) - (0 if self.selection.choices.last is None else len(indices))
            if not (summaries := sorted(int(rows[k]) for k in indices if start <= k < stop)):
                return
            if p_value > 1e-4 or min(map(get_prior, indices)) == 1:
                question = "Row {n} looks like a total or an average of other rows. What is it?"
                choices = {"total": "A summary: leave it out", "example": "An example: keep it"}
                if len(summaries) > 1:
                    question = (
                        "{count} rows, from row {n} on, look like totals or averages of other rows. What are they?"
                    )
                    choices = {"total": "Summaries: leave them out", "example": "Examples: keep them"}
                slots = {"n": self.grid.row_numbers[summaries[0]], "count": len(summaries)}
                if self.diagnostics.resolve_ambiguity(f"total:{slots['n']}", question, choices, **slots) != "total":
                    return
            self.states[summaries] = SUMMARY

    def _get_prior(self, i: int, is_last: bool) -> float:
        """Return the `Prior` of grid row i: lower if it has a label or an unusual label, or is set apart."""
        prior = 0.01 if self.grid.follows_blank[i] and i > self.selection.start else 1
        if is_last and i > self.selection.start + 3 and not self.selection.label_columns and self._follows_words(i):
            return 4e-4  # Any match under a caption is conclusive.
        for column in self.selection.label_columns:
            cell = self.grid.get_row(i, self.grid.width)[column.index]
            if i > self.selection.start + 1 and headings.STATISTIC.fullmatch(cell):
                # A label that occurs more than once is a category.
                prior *= bool(match_cells(self.grid.get_column(column.index), re.escape(cell)).sum() > 1)
            if (cell_type := classify_cell(cell)) != column.modal_type:
                is_only_label = cell_type == TEXT and column.index < self.selection.pair[0].index
                prior = min(prior, ONLY_LABEL_PRIOR if is_only_label else 0.01)
            elif column.modal_type == TEXT:
                prior = min(prior, 0.1 if is_last else 0.3)
        return prior

    def _follows_words(self, i: int) -> bool:
        return bool(re.fullmatch(" *t[t ]*", self.grid.get_signature(i - 1)))

    def _exclude_second_table(self, points: Array) -> None:
        """Ask about rows on another line, if they are set apart or follow the only run of summaries."""
        selection, grid, states = self.selection, self.grid, self.states
        rows, summaries = np.flatnonzero(states == USED), np.flatnonzero(states == SUMMARY)
        gaps = np.flatnonzero((np.diff(rows) > 1) | grid.follows_blank[rows[1:]])[:20] + 1
        for k in gaps if selection.choices.last is None and len(rows) > 5 else ():
            i, is_preamble = int(rows[k]), k == 1 and rows[1] > rows[0] + 1 and selection.choices.first is None
            has_title = self._follows_words(i) and (2 < k < len(rows) - 2 or has_distinct_cells(grid.get_row(i - 1)))
            follows_summaries = len(summaries) and rows[k - 1] < summaries[0] <= summaries[-1] < i
            is_apart = grid.follows_blank[i] or has_title or follows_summaries
            if (k > 2 or is_preamble) and is_apart and has_structural_break(points[rows], int(k)):
                question = "The rows from row {n} on are set apart, and they follow a different line. What are they?"
                choices = {"other": "Another table: leave them out", "same": "The same table: keep them"}
                if k in (1, len(rows) - 1):
                    question = "Row {n} is set apart, and it is far from the line of the other rows. What is it?"
                    choices = {"other": "Not an example: leave it out", "same": "An example: keep it"}
                n = grid.row_numbers[rows[0] if is_preamble else i]
                if self.diagnostics.resolve_ambiguity(f"table:{n}", question, choices, n=n) == "other":
                    excluded = slice(selection.start, i) if is_preamble else slice(rows[k - 1] + 1, selection.stop)
                    states[excluded] = ABOVE if is_preamble else BELOW
                return

    def _build_dataset(self, points: Array) -> Dataset | None:
        if not match_cells(self.grid.rows[-2:], EXPORT_MARK).any():
            self._exclude_sentinels(points)
            self._exclude_summaries(points)
            self._exclude_second_table(points)
        selection, used, (x, y) = self.selection, self.states == USED, self.selection.pair
        check_row_count(int(used.sum()))
        if selection.has_report and (selection.default_region.rank < DATA_TABLE or used.sum() < 3):
            self.diagnostics.errors.clear()
            raise InputError(
                "This is a regression report. It holds the results of a fit, and not the examples. "
                "Give the table that was fitted, or choose the first row to use."
            )
        if not used.any():
            self.diagnostics.add_error(
                self.grid.warning or "No row has numbers in both “{x}” and “{y}”.", x=x.name, y=y.name
            )
        if self.diagnostics.errors:
            return None
        (xs, x_label), (ys, y_label) = (
            convert_to_elapsed_time(values[used], column.name) if column.is_date else (values[used], column.name)
            for values, column in zip(points.T, (x, y), strict=True)
        )
        return Dataset(xs, ys, x_label, y_label)
