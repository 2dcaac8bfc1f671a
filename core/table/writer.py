"""Serialize a dataset as CSV."""

import io
import re

import numpy as np
lazy import pyarrow as pa
lazy from pyarrow import csv

from ..dataset import Dataset
from ..quadratic_cost import Array
from .anomalies import find_sentinels, find_summaries
from .cells import TEXT, classify_cell
from .headings import CALENDAR, is_axis_name


def write_table(data: Dataset, start: int = 0, stop: int | None = None) -> bytes:
    """Return CSV with the shortest round-trip digits. `start` and `stop` select a chunk of the file's rows."""
    stream, stop = io.BytesIO(), data.m if stop is None else min(stop, data.m)
    table = pa.table({"x": data.x[start:stop], "y": data.y[start:stop]})
    csv.write_csv(table, stream, csv.WriteOptions(include_header=False))
    pa.default_memory_pool().release_unused()
    rows = stream.getvalue()
    if start < stop == data.m and _has_anomalies(data):
        last_row = ",".join(np.format_float_scientific(values[-1], trim="-") for values in (data.x, data.y))
        rows = rows[: rows.rfind(b"\n", 0, -1) + 1] + f"{last_row}\n".encode()
    if start:
        return rows
    header = f"{_escape_label(data.x_label, data.x, 'y')},{_escape_label(data.y_label, data.y, 'x')}\n"
    return header.encode("utf-8" if header.isascii() else "utf-8-sig", "replace") + rows


def _has_anomalies(data: Dataset) -> bool:
    """Whether the reader would ask about a row of `data`, unless the file ends with `EXPORT_MARK`."""
    points = np.column_stack([data.x, data.y])
    return any(find_sentinels(values).any() for values in points.T) or bool(find_summaries(points)[1])


def _escape_label(label: str, values: Array, other_axis: str) -> str:
    """Prefix an apostrophe to a label that could be parsed as a formula, a value or the other axis."""
    label = " ".join(label[:200].split())
    is_misleading = is_axis_name(label, other_axis) or (CALENDAR.fullmatch(label) and values.max() > 1e7)
    if is_misleading or not label[:1].isalpha() or classify_cell(label) != TEXT:
        label = f"'{label}" if classify_cell(f"'{label}") == TEXT else f"'{label}'"
    return label if re.fullmatch(r"\w+", label) else '"' + label.replace('"', '""') + '"'
