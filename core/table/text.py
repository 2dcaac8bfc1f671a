"""Parse a text file into a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched, chain, islice

from bs4 import UnicodeDammit

from .cells import FULL_WIDTH_TO_ASCII, TEXT, VALUE, classify_cell, classify_cells
from .choices import create_error
from .grid import CELL_DELIMITER, Grid

_WHITESPACE_SEPARATORS = {
    "  ": re.compile(r"[ \t]{2,}|\t"),
    " ": re.compile(r"[ \t]+"),
    " \t": re.compile(r"(?<!-\d\d)[ \t]+|[ \t]++(?!\d\d?:\d\d)"),
}
"""The first keeps single spaces inside a cell, and the last keeps a date and its time in one cell."""
_END_SENTINEL = "\x1a"
"""A line appended to the input. It ends up inside a cell only if a quotation mark is unclosed."""
_POINT = r"[\[(][-+.\deE ]++,[-+.,\deE ]++[\])]"
_PAIR = r" *+[-+.\de]++[, ]++[-+.\de]++ *+"
_LIST = re.compile(
    r"""\b(\w++)["']? *+(?:=|:|<-) *+[\w.]*+[\[({]++((?:[-+.,;\deE\s\[\]]|(?i:(?:np\.)?nan|none|na)\b)*)[\])}]"""
)


def read_text(content: bytes) -> Grid:
    text = UnicodeDammit(content or b" ", user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:2000])) > min(20, len(text) // 8):
        raise create_error("The file is neither text nor an Excel workbook. Save the table as CSV in UTF-8.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace(CELL_DELIMITER, " ")
    if is_small := len(text) < 300_000:
        text = _normalize_literals(text.translate(FULL_WIDTH_TO_ASCII))
    sample = text[:30_000].splitlines()[:300] + text[30_000:][-30_000:].splitlines()[1:][-100:]
    scores = {separator: _score_separator(sample, separator) for separator in (*"\t;|,", *_WHITESPACE_SEPARATORS)}
    separator, (_, width) = max(scores.items(), key=lambda item: item[1][0])
    if separator == "  " and is_small and "\t" not in text:
        text = _fill_aligned_blanks(text, width)
    lines: Iterator[str] = chain.from_iterable(map(io.StringIO, _split_blocks(text)))
    if separator in _WHITESPACE_SEPARATORS:
        lines = chain([_quote_header_names(line, separator, width) for line in islice(lines, 300)], lines)
    elif '"' not in text:
        return Grid((block.replace(separator, CELL_DELIMITER) for block in _split_blocks(text)), separator)
    return Grid(map("".join, batched(_parse_rows(lines, separator), 10_000, strict=False)), separator[0])


def _split_blocks(text: str) -> Iterator[str]:
    """Yield whole lines, about 100,000 characters at a time."""
    for match in re.finditer(r"(?s).{0,100000}([^\n]*)\n?", text):
        if len(match[1]) > 1_000_000:
            raise create_error("A line is over a million characters long. Give one example per line.")
        yield match[0]


def _create_reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if pattern := _WHITESPACE_SEPARATORS.get(separator):
        lines, separator = (pattern.sub("\t", line.strip(" \t\n")) + "\n" for line in lines), "\t"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split_line(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_create_reader([line[:50_000]], separator))]


def _score_separator(lines: list[str], separator: str) -> tuple[tuple[bool, int, bool], int]:
    """Return a sort key for how consistently `separator` splits `lines` into values, and the modal width."""
    rows = (_split_line(line, separator) for line in lines)
    signatures = [classify_cells(row) for row in rows if len(row) > 1 and not any(map(_has_several_numbers, row))]
    pairs = Counter(len(signature) for signature in signatures if signature.count(VALUE) >= 2)
    singles = Counter(len(signature) for signature in signatures if VALUE in signature)
    width = max(pairs or singles, key=(pairs or singles).__getitem__, default=0)
    has_header = any(len(types) == width and VALUE not in types and TEXT in types for types in signatures)
    return (10 * pairs[width] >= singles[width] > 0, singles[width], has_header), width


def _has_several_numbers(cell: str) -> bool:
    """Whether `cell` contains several numbers, which indicates a wrong separator."""
    signature = classify_cells(re.split(r"[\s;|]+", cell[:100]))
    return len(signature) > 1 and TEXT not in signature and VALUE in signature and classify_cell(cell) == TEXT


def _quote_header_names(line: str, separator: str, width: int) -> str:
    """Regroup a header line into `width` quoted names, where names contain spaces, units or a prefix."""
    stripped = re.sub(r"^\s*(?:[#%]+|//|\w+:\s)", "", line)
    for names in _split_line(stripped, "  "), re.findall(r"\S+(?: [(\[][^)\]]{1,40}[)\]])?", stripped):
        if len(names) == width and VALUE not in classify_cells(stripped.split() + names) and '"' not in line:
            names[0] = "#" * line.lstrip().startswith(("#", "%", "//")) + names[0]
            return separator.join(f'"{name}"' for name in names)
    return line


def _parse_rows(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Yield each row as one line. Blank lines follow a row that had several, which preserves the line numbers."""
    line_number = 1
    try:
        for row in map(CELL_DELIMITER.join, _create_reader(chain(lines, [_END_SENTINEL]), separator)):
            if (line_count := row.count("\n") + 1) > 1:
                parts = row.replace(CELL_DELIMITER, separator).split("\n")[:5]
                first, *later = (classify_cells(_split_line(part, separator)) for part in parts)
                if _END_SENTINEL in row[-2:] or any(len(t) == len(first) and t.count(VALUE) >= 2 for t in later):
                    raise csv.Error("A stray quotation mark has joined rows of data.")
            line_number += line_count
            yield row.replace("\n", " ") + "\n" * line_count
    except csv.Error:
        message = "A quotation mark on line {n} is not closed, or a cell there is very long. Correct that line."
        raise create_error(message, n=line_number) from None


def _normalize_literals(text: str) -> str:
    """Rewrite point, list and matrix literals as delimited rows."""
    if re.fullmatch(r'(?:"(?=[^,;\t\n]*+[,;\t].)(?:[^"\n]|"")*+";*(?:\n+|$)){2,}+', text):  # Lines quoted whole.
        return re.sub(r'(?m)^"|";*$', "", text).replace('""', '"')
    if columns := _parse_list_literals(re.sub("(?:#|%|//).*", "", text)):
        return "\n".join(map(",".join, zip(*columns, strict=True)))
    if matrix := re.fullmatch(rf"\s*+(?:(?:\w+ *= *)?\[([-+.,;\deE\s]++)\]|({_PAIR}(?:;{_PAIR})++));?\s*", text):
        return re.sub(r"; *\n?", "\n", matrix[1] or matrix[2])
    if re.fullmatch(rf"\D{{0,80}}(?>{_POINT}[\s,;]*)++[\s\])}}]*", text):
        rows = [point[1:-1] for point in re.findall(_POINT, text)]
        return f"x,{rows[0]}\ny,{rows[1]}" if len(rows) == 2 and rows[0].count(",") > 1 else "\n".join(rows)
    text = re.sub(r"(?m)^([-+.,;\deE \t]++)(?<=\d )(?:#|//) .*", r"\1", text)
    text = re.sub(r"(?im)^ *x *= *([-+.\de]+)[,; ]+y *= *([-+.\de]+) *$", r"\1,\2", text)
    return re.sub(r"(?m)^ *([xyXY]) *[=:] *+(?=[-+.\d]++, *[-+.\d])(?!.*\d \d)", r"\1,", text)


def _fill_aligned_blanks(text: str, width: int) -> str:
    """Insert explicit empty cells in short lines whose cells each overlap one of `width` aligned columns."""
    lines = text.split("\n")
    rows = [{cell.span(): cell[0] for cell in re.finditer(r"\S+(?: \S+)*", line)} for line in lines]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    spans = [(min(start for start, _ in column), max(end for _, end in column)) for column in columns]
    for i, row in enumerate(rows):
        if len(row) < width and VALUE in classify_cells(row.values()):
            cells = [next((row[a, b] for a, b in row if a < end and b > start), "") for start, end in spans]
            if [*filter(None, cells)] == [*row.values()]:
                lines[i] = "  ".join(cell or '""' for cell in cells)
    return "\n".join(lines)


def _parse_list_literals(code: str) -> list[list[str]]:
    """Return the longest list literals in `code`, each as [name, *values]. Shorter lists are ignored."""
    assignments = _LIST.findall(code)
    lists = {name: re.findall(r"[^\s,;\[\]]+", values) for name, values in assignments}
    list_digit_count = len(re.findall(r"\d", "".join(values for _, values in assignments)))
    if len(lists) < max(len(assignments), 2) or 4 * list_digit_count <= len(re.findall(r"\d", code)):
        return []
    longest, second = sorted(lists, key=lambda name: -len(lists[name]))[:2]
    size = len(lists[longest])
    if len(lists[second]) != size:
        message = "“{a}” has {m} values and “{b}” has {n}. Give one y for each x."
        raise create_error(message, a=longest, m=size, b=second, n=len(lists[second]))
    return [[name, *values] for name, values in lists.items() if len(values) == size]
