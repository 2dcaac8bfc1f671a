"""Input size limits."""

from .choices import create_error

MAX_BYTES = 25 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMN_COUNT = 500
MAX_UNCOMPRESSED_BYTES = 20 * 2**20
MAX_CELL_COUNT = 1_000_000


def check_workbook_size(byte_count: int = 0, cell_count: int = 0) -> None:
    if byte_count > MAX_UNCOMPRESSED_BYTES:
        message = "The workbook is too large once unpacked: the limit is about {limit} MB. Save your sheet as CSV."
        raise create_error(message, limit=MAX_UNCOMPRESSED_BYTES >> 20)
    if cell_count > MAX_CELL_COUNT:
        message = "The workbook spans more than {limit} cells. Delete stray cells, or save the sheet as CSV."
        raise create_error(message, limit=MAX_CELL_COUNT)


def check_row_count(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise create_error("The table has more than {limit} rows. Keep a sample of them.", limit=MAX_ROWS)
