"""The public interface: a parsed file, its selection and the resulting dataset."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
lazy import pyarrow as pa

from ..dataset import Dataset
from ..text.formatting import format_message
from .choices import Choices, create_error
from .limits import MAX_BYTES
lazy from .extraction import ABOVE, NO_X, USED, Extraction  # These import Arrow, which startup does not need.
lazy from .grid import Grid
lazy from .selection import Selection, select_default_sheet
lazy from .text import read_text
lazy from .workbook import read_workbook

type Role = Literal["header", "used", "left out", "outside"]
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00")
_DOCUMENT = re.compile(rb'(?i)(?:\xef\xbb\xbf)?\s*(?:%PDF-|\{\\rtf|<(?:!doctype|html|table|\?xml)[\s>]|\[?\s*\{\s*")')


@dataclass(frozen=True)
class Row:
    """A row with its 1-based number in the file. `reason` is non-empty if the row is excluded."""

    number: int
    cells: tuple[str, ...]
    role: Role
    reason: str


@dataclass(frozen=True)
class ExcludedRows:
    """The number of excluded rows, and up to 100 of them as (row number, reason)."""

    count: int
    rows: tuple[tuple[int, str], ...]


class Table:
    """Immutable: each choice returns a new table that shares the grids. All strings are plain text.

    `problem` is the error that `dataset()` would raise. `notes` describes decisions that are not visible in the grid.
    """

    @np.errstate(all="ignore")
    def __init__(self, grids: dict[str, Grid], choices: Choices) -> None:
        self._grids, self.choices, self.sheets = grids, choices, tuple(filter(None, grids))
        name = choices.sheet if choices.sheet in self.sheets else select_default_sheet(grids)
        self._selection = selection = Selection(grids[name or ""], choices)
        diagnostics, row_numbers = selection.diagnostics, selection.grid.row_numbers
        if self.sheets and choices.sheet not in (None, name):
            diagnostics.add_error("The workbook has no sheet “{sheet}”.", sheet=choices.sheet)
        self._has_selection_error = bool(diagnostics.errors)
        self._extraction = Extraction(selection)
        pa.default_memory_pool().release_unused()

        rows = slice(selection.start, selection.stop)
        body = row_numbers[rows][self._extraction.states[rows] < ABOVE]
        self.first, self.last = (int(body[0]), int(body[-1])) if len(body) else (0, 0)
        self.sheet, self.header = name or None, 0 if selection.header is None else int(row_numbers[selection.header])
        self.x, self.y = (selection.pair[axis].index if selection.pair else None for axis in (0, 1))
        self.height, self.columns = len(row_numbers), tuple(column.name for column in selection.columns)
        self.usable, self.several_pairs = tuple(column.index for column in selection.usable), len(selection.usable) > 2
        self.nbytes = sum(grid.rows.nbytes + 9 * len(grid) for grid in grids.values()) + 18 * self.height
        self.problem = next(iter(diagnostics.errors), None)
        note = "The column names are in row {n}." if self.header else "There is no header, so the columns are numbered."
        self.notes = tuple(dict.fromkeys([format_message(note, n=self.header), *diagnostics.notes]))

    def with_choices(self, choices: Choices) -> Table:
        return self if choices == self.choices else Table(self._grids, choices)

    def choose(self, **changes: Any) -> Table:
        """Replace fields of `choices`. A new `sheet` resets the others, and a new `header` resets the range."""
        choices = self.choices
        if changes.get("sheet", self.sheet) != self.sheet:
            choices = Choices(answers=tuple(answer for answer in choices.answers if answer[0] == "decimal"))
        elif changes.get("header", self.header) != self.header:
            choices = replace(choices, first=None, last=None)
        return self.with_choices(replace(choices, **changes))

    def rename(self, column: int, name: str) -> Table:
        """Rename `column`. An empty `name` restores its heading."""
        names = dict(self.choices.names) | {column: name.strip()[:200]}
        return self.choose(names=tuple(sorted((j, text) for j, text in names.items() if text)))

    def answer(self, key: str, choice: str) -> Table:
        return self.choose(answers=tuple(sorted((dict(self.choices.answers) | {key: choice}).items())))

    def position(self, number: int) -> int:
        """Return the `top` argument at which `window` starts with file row `number`."""
        return self._selection.grid.find_index(number)

    def window(self, top: int = 0, rows: int = 20) -> list[Row]:
        """Return `rows` non-blank rows from index `top`, each with one cell per column."""
        selection, extraction, width, result = self._selection, self._extraction, len(self.columns), []
        for i in range(max(top, 0), min(top + rows, self.height)):
            offset = selection.header_offset if i == selection.header else 0
            cells = [""] * offset + selection.grid.get_row(i) + [""] * width
            cells[width - 1 :] = [" ".join(cells[width - 1 :]).rstrip()]
            state = extraction.states[i]
            role: Role = "used" if state == USED else "left out" if state >= NO_X else "outside"
            role = "header" if i == selection.header else role
            result.append(Row(int(selection.grid.row_numbers[i]), tuple(cells), role, extraction.get_reason(i)))
        return result

    def dataset(self, x: int | str | None = None, y: int | str | None = None) -> Dataset:
        """Return the used rows. `x` and `y` are column indices or names, and default to the selected pair."""
        extraction = self._extract_pair(x=x, y=y)
        if extraction.data is None:
            raise copy(extraction.diagnostics.errors[0])
        return extraction.data

    def left_out(self, x: int | str | None = None, y: int | str | None = None, *, skip: int = 0) -> ExcludedRows:
        """Return the unused rows inside the range, and the rows outside it that have both values."""
        extraction = self._extract_pair(x=x, y=y)
        excluded = np.flatnonzero(extraction.states >= NO_X)
        rows = ((int(extraction.grid.row_numbers[i]), extraction.get_reason(int(i))) for i in excluded[skip:][:100])
        return ExcludedRows(len(excluded), tuple(rows))

    def _extract_pair(self, **columns: int | str | None) -> Extraction:
        pair = {axis: self._resolve_column(column) for axis, column in columns.items() if column is not None}
        return (self if all(getattr(self, axis) == j for axis, j in pair.items()) else self.choose(**pair))._extraction

    def _resolve_column(self, key: int | str) -> int:
        columns = [column for column in self._selection.columns if column.is_usable or not column.text_count]
        matches = [column for column in columns if key in (column.index, column.name)]
        if matches := matches or [c for c in columns if c.name.casefold() == str(key).strip().casefold()]:
            return matches[0].index
        names = ", ".join(f"“{column.name}”" for column in self._selection.usable[:10])
        raise create_error("“{name}” is not a column of numbers. Choose from {names}.", name=str(key), names=names)


def open_table(content: bytes, name: str, choices: Choices | None = None) -> Table:
    """Parse a text file or a workbook. The format is detected from `content`, and `name` is for messages.

    Raises `InputError` only if there is no grid to display. Any other error is in `Table.problem`.
    """
    if len(content) > MAX_BYTES:
        message = "“{name}” is larger than {limit} MB. Keep fewer rows or columns."
        raise create_error(message, name=name, limit=MAX_BYTES >> 20)
    if _DOCUMENT.match(content[:300]):
        message = "“{name}” is a PDF, rich text, a web page or JSON. Paste the table, or save it as CSV or Excel."
        raise create_error(message, name=name)
    grids = read_workbook(content) if _WORKBOOK.match(content) else {"": read_text(content)}
    pa.default_memory_pool().release_unused()
    return Table(grids, choices or Choices())


def read_table(content: bytes, name: str, sheet: str | None = None, answers: Mapping[str, str] | None = None) -> Table:
    """Like `open_table`, but raise any error that prevents the selection of a table."""
    table = open_table(content, name, Choices(sheet, answers=tuple((answers or {}).items())))
    if table.problem and table._has_selection_error:
        if table.sheet and table.x is None:
            raise create_error("Sheet “{sheet}”: {problem}", sheet=table.sheet, problem=table.problem)
        raise copy(table.problem)
    return table
