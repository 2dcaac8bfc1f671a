"""Resolve a sheet's header, row range and column pair from the user's choices and the inferred defaults."""

import re
from functools import cached_property
from statistics import mode

from .cells import VALUE, classify_cells, parse_plain_numbers
from .choices import Choices, Diagnostics
from .columns import Column, assign_blocks, is_row_counter, select_default_pair
from .grid import Grid
from .headings import make_unique_names
from .numbers import infer_decimal_marks
from .regions import REPORT, TableRegion, find_regions, is_default_header, orient_grid, read_header, select_region


def select_default_sheet(sheets: dict[str, Grid]) -> str:
    """Prefer a sheet with a table that is not a report and has three rows, then one named Data, then the first."""
    regions = {name: select_region(find_regions(sheet)) for name, sheet in sheets.items()}
    keys = {name: (r.rank, min(r.stop - r.start, 3), name.casefold() == "data") for name, r in regions.items()}
    return max(keys, key=keys.__getitem__)


class Selection:
    """`header`, `start` and `stop` are row indices in `grid`. `pair` is empty if there are no two usable columns.

    `has_report` is whether the sheet has a regression report and the user has not chosen where the table starts.
    """

    def __init__(self, sheet: Grid, choices: Choices) -> None:
        self.choices, self.diagnostics = choices, Diagnostics(dict(choices.answers))
        self.diagnostics.notes += filter(None, [sheet.warning])
        self.grid = grid = orient_grid(sheet, self.diagnostics)
        regions = find_regions(grid)
        self.default_region = select_region(regions)
        self.header, self.start, self.stop = self._resolve_rows(regions)
        self.has_report = choices.header is choices.first is None and any(region.rank == REPORT for region in regions)

        rows = range(self.start, self.stop)
        indices = [*rows[:50], *rows[50 :: 1 + len(rows) * max(grid.width, 30) // 30_000]]
        sample = [grid.get_row(i, grid.width) for i in indices]
        widths = [int(grid.widths[i]) for i in indices if grid.get_signature(i).count(VALUE) > 1]
        self.modal_width = mode(sorted(widths) or [0])
        self.header_width = 0 if self.header is None else int(grid.widths[self.header])
        self.header_offset = int(self.header_width == self.modal_width - 1 and self._has_row_names(sample[:50]))
        # Between spaces, the words of a title are not columns.
        width = min((grid.separator == " " and self.modal_width) or grid.width, grid.width)
        headings = [] if self.header is None else read_header(grid, self.header)[0]
        headings = ([""] * self.header_offset + headings + [""] * width)[:width]
        names = make_unique_names([dict(choices.names).get(j) or heading for j, heading in enumerate(headings)])
        may_be_export = grid.separator == "," and width == 2
        self.columns = [
            Column(j, headings[j], names[j], [row[j] for row in sample], may_be_export) for j in range(width)
        ]
        assign_blocks(self.columns, grid.get_signature(self.header - 1) if self.header else "")
        self.usable = [column for column in self.columns if column.is_usable]
        marks = infer_decimal_marks(self.usable, len(sample)) | ({"."} if grid.separator == "," else set())
        if len(marks) == 1:
            self.diagnostics.answers["decimal"] = min(marks)
        if marks == {","}:
            self.diagnostics.add_note("The comma is the decimal mark.")
        self.pair = self._resolve_pair(choices)

    @cached_property
    def label_columns(self) -> list[Column]:
        """The columns that can hold a row's label: those of the pair's block that precede it or hold text."""
        first = min(self.pair, key=lambda column: column.index)
        block = [column for column in self.columns if column.block == first.block and column not in self.pair]
        return [c for c in block if c.index < first.index or (c.heading and c.text_count and not c.is_usable)][:5]

    def _resolve_rows(self, regions: list[TableRegion]) -> tuple[int | None, int, int]:
        grid, choices, header, start = self.grid, self.choices, self.default_region.header, self.default_region.start
        if choices.header and choices.header in grid.row_numbers:
            header = grid.find_index(choices.header)
            start = read_header(grid, header)[1]
        elif choices.header:
            self.diagnostics.add_error("Row {n} is empty. Choose the row with the column names.", n=choices.header)
        elif choices.header == 0:
            header, start = None, start if header is None else header
        elif header is None and choices.first is None and is_default_header(grid, start, self.diagnostics):
            header, start = start, start + 1
        start = start if choices.first is None else grid.find_index(choices.first)
        anchor = start if choices.header else max(start, self.default_region.start)
        stop = next((region.stop for region in regions if region.stop > anchor), len(grid))
        return header, start, stop if choices.last is None else grid.find_index(choices.last + 1)

    def _has_row_names(self, leading_rows: list[list[str]]) -> bool:
        """Whether the header omits a leading column of row names, as in the output of R and pandas."""
        separator, first = self.grid.separator, [row[0] for row in leading_rows]
        has_decimal_commas = all(re.search(r",[^,.]*\d,\d+(,|$)", ",".join(row)) for row in leading_rows)
        has_extra_cell = any(any(row[self.header_width :][:1]) for row in leading_rows)
        is_index = separator == " " or is_row_counter(parse_plain_numbers(first)) or VALUE not in classify_cells(first)
        return is_index and has_extra_cell and not (separator == "," and has_decimal_commas)

    def _resolve_pair(self, choices: Choices) -> list[Column]:
        hidden_columns, row_count = self.grid.hidden_columns, self.stop - self.start
        default = select_default_pair(self.columns, hidden_columns, row_count) if len(self.usable) >= 2 else ()
        x = choices.x if choices.x is not None else next((j for j in default if j != choices.y), None)
        y = choices.y if choices.y is not None else next((j for j in default[::-1] if j != x), None)
        if x is not None and y is not None and 0 <= min(x, y) <= max(x, y) < len(self.columns):
            return [self.columns[x], self.columns[y]]
        add_error = self.diagnostics.add_error
        if self.grid.warning or not len(self.grid):
            add_error(self.grid.warning or "There is nothing to read. Give two columns of numbers.")
        elif x is not None and y is not None:
            add_error("The table has no column {n}.", n=(x if y in range(len(self.columns)) else y) + 1)
        elif self.start >= self.stop:
            add_error("The chosen range has no rows. Its first row must not come after its last.")
        elif self.usable:
            message = "Only “{name}” holds numbers, and each row needs two numbers. Give x and y as two columns."
            add_error(message, name=self.usable[0].name)
        else:
            add_error("No rows of numbers were found. Give two columns of numbers, one example per row.")
        return []
