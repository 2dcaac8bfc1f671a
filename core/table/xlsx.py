"""The .xlsx metadata that calamine does not expose: size before allocation, formats and hidden columns."""

import io
import re
from functools import lru_cache
from posixpath import basename
from xml.etree.ElementTree import fromstring
from xml.parsers import expat
from zipfile import ZipFile

from .choices import create_error
from .limits import MAX_BYTES, MAX_CELL_COUNT, MAX_COLUMN_COUNT, MAX_UNCOMPRESSED_BYTES

_BUILT_IN_FORMATS = {"9": "0%", "10": "0%"} | dict.fromkeys(("18", "19", "20", "21", "45", "47"), "h:mm")


class SheetLayout:
    """Worksheet metadata from one pass over its XML. Coordinates are 0-based (row, column)."""

    def __init__(self, xml: bytes, styles: dict[str, str]) -> None:
        self.formats: dict[tuple[int, int], str] = {}
        self.formulas: list[tuple[int, int]] = []
        self.hidden_columns: set[int] = set()
        texts: list[str] = []
        shared: list[int] = []
        cell: dict[str, str] = {}
        current_row = row = column = max_row = max_column = -1

        def handle_start_tag(tag: str, attributes: dict[str, str]) -> None:
            nonlocal cell, current_row, row, column, max_row, max_column
            match tag.rpartition(":")[2] if ":" in tag else tag:
                case "c":
                    cell, row, column = attributes, current_row, column + 1
                    if reference := cell.get("r"):
                        letters = reference.rstrip("0123456789")
                        row, column = int(reference[len(letters) :]) - 1, _parse_column_letters(letters)
                case "v" | "is":
                    max_row = row if row > max_row else max_row
                    max_column = column if column > max_column else max_column
                    if cell.get("s") in styles:
                        self.formats[row, column] = styles[cell["s"]]
                    if cell.get("t") == "s":
                        shared.append(len(texts))
                case "row":
                    current_row, column = int(attributes.get("r", current_row + 2)) - 1, -1
                case "f" if cell.get("t") != "str":
                    self.formulas.append((row, column))
                case "col" if attributes.get("hidden") in ("1", "true"):
                    start, stop = int(attributes["min"]) - 1, int(attributes["max"])
                    self.hidden_columns.update(range(MAX_COLUMN_COUNT)[start:stop])

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = handle_start_tag, texts.append
        parser.Parse(_check_xml(xml, 12), True)
        self.area = (max_row + 1) * (max_column + 1)
        self.shared_strings = [int(text) for i in shared for text in texts[i : i + 1] if text.strip().isdigit()]


def read_layouts(content: bytes) -> dict[str, SheetLayout]:
    """Check the limits first, as calamine allocates each bounding box and copies a shared string per use."""
    with ZipFile(io.BytesIO(content)) as archive:
        if "workbook.xml" not in (basename(name).lower() for name in archive.namelist()):
            message = "The file is an archive or a document, not an .xlsx workbook. Save the table as CSV or .xlsx."
            raise create_error(message)
        # Images barely expand, so count only their growth.
        entries = archive.infolist()
        sizes = (entry.file_size - entry.compress_size * (not entry.filename.endswith(".xml")) for entry in entries)
        check_workbook_size(byte_count=sum(max(size, 0) for size in sizes))
        parts = [(basename(part.filename).lower(), archive.read(part)) for part in entries]
    parts_by_name = dict(parts)
    names = "workbook.xml", "workbook.xml.rels", "styles.xml"
    metadata_parts = (parts_by_name.get(name, b"<none/>") for name in names)
    workbook, relationships, styles = (fromstring(_check_xml(xml, 60)) for xml in metadata_parts)
    codes = _BUILT_IN_FORMATS | {
        code.get("numFmtId"): code.get("formatCode", "") for code in styles.iterfind("*/{*}numFmt")
    }
    format_ids = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    formats = {
        str(i): codes[number] for i, number in enumerate(format_ids) if re.search("[%hHsS]", codes.get(number, ""))
    }
    worksheets = [(name, SheetLayout(xml, formats)) for name, xml in parts if b"sheetData" in xml]

    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", parts_by_name.get("sharedstrings.xml", b""))[1:]]
    expanded_size = sum(lengths[i] for _, layout in worksheets for i in layout.shared_strings)
    check_workbook_size(byte_count=expanded_size // 2, cell_count=sum(layout.area for _, layout in worksheets))
    files = {relationship.get("Id"): basename(relationship.get("Target", "")).lower() for relationship in relationships}
    elements = workbook.iterfind("*/{*}sheet")
    sheets = {
        files.get(relationship): element.attrib["name"]
        for element in elements
        for key, relationship in element.items()
        if key.endswith("}id")
    }
    return {sheets[name]: layout for name, layout in worksheets if name in sheets}


def check_workbook_size(byte_count: int = 0, cell_count: int = 0) -> None:
    if byte_count > MAX_UNCOMPRESSED_BYTES:
        message = "The workbook is too large once unpacked: the limit is about {limit} MB. Save your sheet as CSV."
        raise create_error(message, limit=MAX_UNCOMPRESSED_BYTES >> 20)
    if cell_count > MAX_CELL_COUNT:
        message = "The workbook spans more than {limit} cells. Delete stray cells, or save the sheet as CSV."
        raise create_error(message, limit=MAX_CELL_COUNT)


def _check_xml(xml: bytes, bytes_per_element: int) -> bytes:
    """Reject `xml` if its elements exceed the size limit, or if it declares entities, which expand without bound."""
    element_count = MAX_BYTES if b"<!ENTITY" in xml.replace(b"\0", b"") else xml.count(b"<") - xml.count(b"</")
    check_workbook_size(byte_count=bytes_per_element * element_count)
    return xml


@lru_cache(1024)
def _parse_column_letters(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**exponent for exponent, letter in enumerate(letters[:8][::-1])) - 1
