"""Cell storage for a file or a sheet. Each row is one string, so memory use stays close to the file size."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..quadratic_cost import Mask
from .cells import classify_cells
from .choices import create_error
from .limits import MAX_COLUMN_COUNT, MAX_ROWS

type StringArray = Any
"""An Arrow array of strings without nulls. Arrow ships no types."""

CELL_DELIMITER = "\x1f"
_WHITESPACE = " \t\0\x1a\u00a0\u200b\u202f\u3000\ufeff"


class Grid:
    """The lines of `blocks` that are neither blank nor a rule such as `----`, with their 1-based `row_numbers`.

    `widths` is each row's cell count including trailing empty cells, and `width` is the maximum excluding them.
    `separator` is "" for a sheet and " " for any whitespace. `warning` explains why cells are missing.
    """

    def __init__(self, blocks: Iterable[str], separator: str = "", hidden_columns: Iterable[int] = ()) -> None:
        self.separator, self.hidden_columns, self.warning, self.width = separator, set(hidden_columns), "", 0
        chunks, metadata, line_number = [], [], 1
        for block in blocks:
            lines = pc.split_pattern(block, "\n").values
            rows, widths = pc.utf8_rtrim(lines, _WHITESPACE + CELL_DELIMITER), _count_cells(lines)
            is_kept = np.array(pc.binary_length(pc.utf8_rtrim(rows, f"-=:+_{_WHITESPACE}{CELL_DELIMITER}")), bool)
            chunks.append(rows.filter(is_kept))
            metadata.append(np.array([np.flatnonzero(is_kept) + line_number, widths[is_kept]], np.int32))
            self.width = int(_count_cells(rows.filter(is_kept & (widths > self.width))).max(initial=self.width))
            line_number += len(lines) - 1
            check_row_count(sum(map(len, chunks)) - 1000)  # Allow for title and summary rows.
        if self.width > MAX_COLUMN_COUNT:
            chunks, metadata, self.width = [], [metadata[0][:, :0]], 0
            self.warning = f"The table has more than {MAX_COLUMN_COUNT} columns. Keep only those that you need."
        self.rows = pa.chunked_array(chunks, pa.string()).combine_chunks()  # Small chunks would fragment the heap.
        self.row_numbers, self.widths = np.concatenate(metadata, axis=1)
        steps = np.diff(self.row_numbers, prepend=0)
        self.follows_blank = steps > (steps[2:].min() if len(steps) > 3 else 1)  # A file may be double-spaced.

    def __len__(self) -> int:
        return len(self.rows)

    def find_index(self, row_number: int) -> int:
        """Return the index of row `row_number`, or of the next row if that one is blank."""
        return int(np.searchsorted(self.row_numbers, min(max(row_number, 0), 2**31 - 1)))

    def get_row(self, i: int, min_width: int = 0) -> list[str]:
        """Return row i, padded with empty cells to `min_width`. Each cell is truncated to 200 characters."""
        cells = self.rows[i].as_py().split(CELL_DELIMITER) if i < len(self) else []
        return [cell.strip(_WHITESPACE)[:200] for cell in cells] + [""] * (min_width - len(cells))

    def get_signature(self, i: int) -> str:
        return classify_cells(self.get_row(i))

    def get_column(self, j: int) -> StringArray:
        """Return cell j of every row. Rows are split in batches to bound peak memory."""
        batches = (self.rows[start : start + 5000] for start in range(0, len(self), 5000))
        rows = (pc.split_pattern(batch, CELL_DELIMITER, max_splits=j + 1) for batch in batches)
        cells = (pc.list_slice(batch, j, j + 1, return_fixed_size_list=True).values for batch in rows)
        return pa.chunked_array((pc.utf8_trim(batch.fill_null(""), _WHITESPACE) for batch in cells), pa.string())


def match_cells(cells: StringArray, pattern: str) -> Mask:
    """Return the mask of the cells that fully match `pattern`."""
    return np.array(pc.match_substring_regex(cells, f"^(?:{pattern})$"), bool)


def check_row_count(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise create_error("The table has more than {limit} rows. Keep a sample of them.", limit=MAX_ROWS)


def _count_cells(rows: StringArray) -> Any:
    return pc.count_substring(rows, CELL_DELIMITER).to_numpy() + 1
