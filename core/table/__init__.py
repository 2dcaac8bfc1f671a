"""Parse text files and Excel workbooks into datasets."""

from .choices import Ambiguous, Choices
from .limits import MAX_BYTES, MAX_ROWS
from .table import Row, Table, open_table, read_table
from .writer import write_table

__all__ = ["MAX_BYTES", "MAX_ROWS", "Ambiguous", "Choices", "Row", "Table", "open_table", "read_table", "write_table"]
