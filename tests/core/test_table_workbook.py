"""Excel workbooks."""

import io
import zipfile
from contextlib import suppress
from datetime import date, time, timedelta
from struct import calcsize, pack

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, read_table
from core.table import open_table
from core.table.limits import MAX_UNCOMPRESSED_BYTES

SHEET_PATH = "xl/worksheets/sheet1.xml"


def build_workbook(modify=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if modify:
        modify(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def patch_archive(content, changes):
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in parts | changes:
            target.writestr(name, changes.get(name, bytes)(parts.get(name, b"")))
    return stream.getvalue()


SMALL_WORKBOOK = build_workbook(Data=[["a", "b"], [1, 2], [3, 5]])


def test_the_first_sheet_with_a_table_is_read():
    content = build_workbook(Empty=[], Notes=[["Read me"]], Data=[["a", "b"], [1, 2]], More=[["c", "d"], [3, 4]])
    table = read_table(content, "misnamed.csv")
    assert (table.sheets, table.sheet) == (("Empty", "Notes", "Data", "More"), "Data")
    assert read_table(content, "a.xlsx", sheet="More").columns == ("c", "d")
    for sheet in "Notes", "Absent":
        with pytest.raises(InputError, match=sheet):
            read_table(content, "a.xlsx", sheet=sheet)


def test_cells_keep_their_types_and_rows_their_numbers():
    rows = [["day", "v"], [date(2020, 1, 2), 1.234], [date(2020, 1, 3), "#DIV/0!"], [date(2020, 2, 1), "2,5"]]
    table = read_table(build_workbook(Data=[[], [], *([None, *row] for row in rows)]), "a.xlsx")
    data = table.dataset()
    assert (data.x.tolist(), data.y.tolist()) == ([0, 30], [1.234, 2.5])
    assert table.left_out().rows == ((5, "“v” is missing: “#DIV/0!”."),)


def test_full_width_digits_are_numbers():
    data = read_table(build_workbook(Data=[["a", "b"], ["１．５", 2], [3, "－５"]]), "a.xlsx").dataset()
    assert (data.x.tolist(), data.y.tolist()) == ([1.5, 3], [2, -5])


def test_another_sheet_can_be_chosen_when_one_is_empty_or_too_wide():
    content = build_workbook(Empty=[], Wide=[[1] * 501], Data=[["a", "b"], [1, 2]])
    table = open_table(content, "a.xlsx").rename(0, "size").choose(sheet="Empty")
    assert (table.window(), table.columns, table.x) == ([], (), None)
    assert "nothing to read" in str(table.problem)
    assert "500 columns" in str(table.choose(sheet="Wide").problem)
    assert table.choose(sheet="Data").dataset().x_label == "a"


def test_excels_regression_report_is_skipped():
    report = [["SUMMARY OUTPUT"], [], [None, "df", "SS", "MS"], ["Regression", 1, 294, 294], ["Residual", 4, 8, 2]]
    report += [["Total", 5, 302], [], ["Observation", "Predicted b", "Residuals"], *([i, 2 * i, 1] for i in range(9))]
    data = [["a", "b"], [1, 2], [3, 5], [4, 9]]
    for content in build_workbook(Report=report, Data=data), build_workbook(Both=[*report, [], *data]):
        assert read_table(content, "a.xlsx").dataset().y.tolist() == [2, 5, 9]
    with pytest.raises(InputError, match="regression report"):
        read_table(build_workbook(Report=report), "a.xlsx").dataset()


def test_a_hidden_column_is_skipped_and_has_a_note():
    def hide_column(book):
        book["Data"].column_dimensions["C"].hidden = True

    table = read_table(build_workbook(hide_column, Data=[["a", "b", "c"], [1, 2, 7], [3, 5, 4], [4, 9, 6]]), "a.xlsx")
    assert table.y == 1
    assert "hidden" in table.choose(y=2).notes[-1]


def test_percentages_and_times_are_read_as_excel_shows_them():
    def set_formats(book):
        for time_cell, percent_cell in book["Data"].iter_rows(min_row=2):
            time_cell.number_format, percent_cell.number_format = "h:mm", "0%"

    rows = [["time", "share"], [time(6), 0.07], [time(18), 0.01234], [timedelta(days=1), 1]]
    data = read_table(build_workbook(set_formats, Data=rows), "a.xlsx").dataset()
    assert (data.x.tolist(), data.y.tolist()) == ([6, 18, 24], [7, 1.234, 100])


def test_a_format_counts_cell_by_cell_in_any_sheet():
    def set_formats(book):
        book["Data"]["B2001"].number_format = "0.0%"

    content = build_workbook(set_formats, Notes=[["Read me"]], Data=[["a", "b"], *([i, 0.5] for i in range(2000))])
    assert [row.cells[1] for row in open_table(content, "a.xlsx").window(top=1999)] == ["0.5", "50%"]


def test_a_long_text_that_many_cells_share_is_rejected():
    strings = b"<sst><si><t>" + b"a" * 30_000 + b"</t></si></sst>"
    row = b"<row>" + b'<c t="s"><v>0</v></c>' * 100 + b"</row>"
    changes = {
        SHEET_PATH: lambda xml: xml.replace(b"</sheetData>", row * 100 + b"</sheetData>"),
        "xl/sharedStrings.xml": lambda _: strings,
    }
    with pytest.raises(InputError, match="too large"):
        read_table(patch_archive(SMALL_WORKBOOK, changes), "a.xlsx")


def test_formulas_with_no_saved_value_are_named_as_the_cause():
    with pytest.raises(InputError, match="formulas have no saved value"):
        read_table(build_workbook(Data=[["a", "b"], [1, "=A2*2"], [3, "=A3*2"]]), "a.xlsx")


def test_an_archive_is_no_workbook():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", "1,2")
    with pytest.raises(InputError, match="archive"):
        read_table(stream.getvalue(), "a.zip")


def test_a_file_from_excel_2_is_read():
    numbers = (
        pack("<4H3xd", 3, 15, i, j, value) for i, row in enumerate([(1, 3), (2, 5)]) for j, value in enumerate(row)
    )
    content = pack("<4H", 9, 4, 0, 16) + b"".join(numbers) + pack("<2H", 10, 0)
    assert read_table(content, "a.xls").dataset().y.tolist() == [3, 5]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({SHEET_PATH: lambda xml: xml.replace(b'"B3"', b'"XFD3"')}, "500 columns"),
        ({SHEET_PATH: lambda xml: xml.replace(b'"B3"', b'"CV90000"')}, "stray cells"),
        ({SHEET_PATH: lambda xml: xml.replace(b'r="B3"', b"r='cv90000'")}, "stray cells"),
        (
            {SHEET_PATH: lambda xml: xml.replace(b' r="B3"', b"").replace(b'r="3"', b'r="9999999"')},
            "stray cells",
        ),
        ({SHEET_PATH: lambda xml: xml + b" " * MAX_UNCOMPRESSED_BYTES}, "too large"),
        ({SHEET_PATH: lambda xml: xml.replace(b"</row>", b"<c/>" * 2 * 10**6 + b"</row>", 1)}, "too large"),
        ({"xl/styles.xml": lambda xml: xml.replace(b"</cellXfs>", b"<xf/>" * 10**6 + b"</cellXfs>")}, "too large"),
        ({SHEET_PATH: lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml}, "too large"),
        ({"xl/workbook.xml": lambda xml: xml[:200]}, "damaged"),
    ],
)
def test_workbooks_that_cannot_be_read_safely(changes, cause):
    with pytest.raises(InputError, match=cause):
        read_table(patch_archive(SMALL_WORKBOOK, changes), "a.xlsx")


@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=3), st.booleans())
def test_a_damaged_workbook_gives_a_table_or_an_input_error(offset, replacement, corrupts_sheet):
    def corrupt_bytes(content):
        index = offset % len(content)
        return content[:index] + replacement + content[index + len(replacement) :]

    with suppress(InputError):
        read_table(
            patch_archive(SMALL_WORKBOOK, {SHEET_PATH: corrupt_bytes})
            if corrupts_sheet
            else corrupt_bytes(SMALL_WORKBOOK),
            "a.xlsx",
        ).dataset()


def build_xls(cells, hidden_columns=()):
    """Return a minimal .xls file: one sheet of numbers in a compound file of ten sectors."""

    def pack_record(type_code, struct_format="", *values):
        return pack(f"<HH{struct_format}", type_code, calcsize(f"<{struct_format}"), *values)

    def pack_entry(name, type_code, child, first, size):
        fields = 2 * len(name) + 2, type_code, 1, -1, -1, child, first, size
        return pack("<64sHBB3i36xII4x", name.encode("utf-16-le"), *fields)

    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    records = pack_record(0x809, "HH12x", 0x600, 5) + pack_record(0x85, "I2xBx4s", 40, 4, b"Data") + pack_record(0xA)
    records += pack_record(0x809, "HH12x", 0x600, 16)
    records += b"".join(pack_record(0x7D, "5H2x", j, j, 2000, 0, 1) for j in hidden_columns)
    records += b"".join(pack_record(0x203, "HH2xd", *cell) for cell in cells) + pack_record(0xA)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += pack("<9I", 1, 1, 0, 4096, end, 0, end, 0, 0)
    links = pack("<10I", free - 2, end, *range(3, 10), end)
    directory = (
        pack_entry("Root Entry", 5, 1, end, 0)
        + pack_entry("Workbook", 2, -1, 2, 4096)
        + 2 * pack_entry("", 0, -1, 0, 0)
    )
    sectors = header.ljust(512, b"\xff") + links.ljust(512, b"\xff") + directory
    return sectors + records.ljust(4096, b"\0")


def test_an_old_workbook_is_read_unless_it_is_damaged():
    cells = [(0, 0, 1), (0, 1, 2.5), (1, 0, 3), (1, 1, 5)]
    table = read_table(build_xls(cells), "a.xls")
    assert (table.sheet, table.dataset().y.tolist()) == ("Data", [2.5, 5])
    with pytest.raises(InputError, match="damaged"):
        read_table(build_xls([*cells, (65535, 65535, 1)]), "a.xls")
    with pytest.raises(InputError, match="damaged"):
        read_table(build_xls(cells)[:700], "a.xls")


def test_an_xls_with_column_formats_is_read_and_its_hidden_column_is_skipped():
    cells = [(i, j, value) for i, row in enumerate([(7, 2, 4), (3, 5, 8), (4, 9, 1)]) for j, value in enumerate(row)]
    assert read_table(build_xls(cells, hidden_columns=[2]), "a.xls").dataset().y.tolist() == [2, 5, 9]


def test_a_sheet_called_data_is_preferred_to_an_earlier_table():
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("Data"):
        for row in ("a", "b"), (1, 2), (3, 5), (4, 9):
            sheet.append(row)
    book.save(content := io.BytesIO())
    assert open_table(content.getvalue(), "a.xlsx").sheet == "Data"
