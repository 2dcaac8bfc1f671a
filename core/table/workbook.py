"""Parse Excel workbooks into grids: .xlsx with calamine, and .xls with xlrd."""

import io
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import lru_cache

import xlrd  # type: ignore[import-untyped]
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError
from .cells import FULL_WIDTH_TO_ASCII
from .choices import create_error
from .grid import CELL_DELIMITER, Grid
from .xlsx import check_workbook_size, read_layouts

_UNCACHED_FORMULA_WARNING = (
    "Some formulas have no saved value, so their cells are empty. Open the workbook in Excel and save it again."
)


def read_workbook(content: bytes) -> dict[str, Grid]:
    """Return a grid for each worksheet name, with hidden sheets last."""
    try:
        sheets = sorted((_read_xlsx if content.startswith(b"PK") else _read_xls)(content), key=lambda sheet: sheet[0])
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # A corrupt file can raise any exception, and a Rust panic is not an Exception.
        sheets = []
    if not sheets:
        raise create_error("The workbook is damaged, has a password or is not ordinary Excel. Save the table as CSV.")
    return {name: grid for _, name, grid in sheets}


def _read_xlsx(content: bytes) -> Iterator[tuple[bool, str, Grid]]:
    layouts = read_layouts(content)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for sheet in (sheet for sheet in workbook.sheets_metadata if sheet.name in layouts):
        layout, cells = layouts[sheet.name], workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
        for (i, j), number_format in layout.formats.items():
            if i < len(rows) and j < len(rows[i]):
                rows[i][j] = _format_value(rows[i][j], number_format)
        text = "\n".join(CELL_DELIMITER.join(map(_format_value, row)) for row in rows)
        grid = Grid([text], "", layout.hidden_columns)
        if any(i >= len(rows) or rows[i][j : j + 1] in ([], [""]) for i, j in layout.formulas):
            grid.warning = grid.warning or _UNCACHED_FORMULA_WARNING
        yield sheet.visible != SheetVisibleEnum.Visible, sheet.name, grid


def _read_xls(content: bytes) -> Iterator[tuple[bool, str, Grid]]:
    """Use xlrd, because calamine allocates every .xls sheet on opening, before limits can be checked."""
    options = {"logfile": io.StringIO(), "formatting_info": True, "on_demand": True, "ragged_rows": True}
    with xlrd.open_workbook(file_contents=content, **options) as workbook:
        formats = {
            xf.xf_index: getattr(workbook.format_map.get(xf.format_key), "format_str", "") for xf in workbook.xf_list
        }

        def format_cell(cell: xlrd.sheet.Cell) -> str:
            value, number_format = cell.value, formats.get(cell.xf_index) or ""
            if cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < 2_900_000:
                is_date = value >= 1 and re.search("[dy]|^$", _strip_literals(number_format))
                value = xlrd.xldate_as_datetime(value, workbook.datemode) if is_date else timedelta(value)
            elif cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN):
                value = xlrd.error_text_from_code[value] if cell.ctype == xlrd.XL_CELL_ERROR else bool(value)
            return _format_value(value, number_format)

        byte_count = cell_count = 0
        for index in range(workbook.nsheets):
            sheet, rows = workbook.sheet_by_index(index), []
            for row in sheet.get_rows():
                rows.append(CELL_DELIMITER.join(map(format_cell, row)))
                byte_count, cell_count = byte_count + len(rows[-1]), cell_count + max(len(row), 1)
                check_workbook_size(byte_count, cell_count)
            hidden = (j for j, column in sheet.colinfo_map.items() if column.hidden)
            yield bool(sheet.visibility), sheet.name, Grid(["\n".join(rows)], "", hidden)
            workbook.unload_sheet(index)


def _format_value(value: object, number_format: str = "") -> str:
    """Format a cell value as text that the cell patterns parse without ambiguity."""
    if type(value) is float or type(value) is int:
        if number_format and "%" in _strip_literals(number_format):
            return _format_value(float(f"{100 * value:.15g}")) + "%"
        text = repr(value).removesuffix(".0")
        # A fourth decimal prevents a stored 1.234 from being parsed as thousands.
        return text + "0" if text[-4:-3] == "." and 1 <= abs(value) < 1000 else text
    if isinstance(value, date) and value.year <= 1900 and not re.search("[dy]|^$", _strip_literals(number_format)):
        value = datetime.fromisoformat(str(value)) - datetime(1899, 12, 31)  # A time of day from 24:00 on.
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    text = str(getattr(value, "value", value))[:200].removesuffix(" 00:00:00")
    return text.translate(FULL_WIDTH_TO_ASCII).replace(CELL_DELIMITER, " ").replace("\n", " ")


@lru_cache(64)
def _strip_literals(number_format: str) -> str:
    """Remove the literal text from `number_format`."""
    return re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", number_format[:255]).lower()
