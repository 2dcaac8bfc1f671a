"""Cell patterns and cell classification. Every pattern is valid in both Python's `re` and Arrow's RE2."""

import re
from collections.abc import Iterable

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
FULL_WIDTH_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF20)}
GROUP_SEPARATORS = " '’\u00a0\u2009\u202f"
AFFIX_PADDING = f"-+−–(){GROUP_SEPARATORS}"


def _build_digits_pattern(decimal: str, thousands: str) -> str:
    groups = rf"[0-9]{{0,2}}(?:(?:{thousands}[0-9]{{3}})+|(?:[{GROUP_SEPARATORS}][0-9]{{3}})+)"
    lakhs = rf"[0-9]?(?:{thousands}[0-9]{{2}})+{thousands}[0-9]{{3}}"
    integer_part = f"[0-9]+|[1-9]{groups}" + (f"|[1-9]{lakhs}" if thousands == "," else "")
    return rf"(?:(?:{integer_part})(?:{decimal}[0-9]+)?|{decimal}[0-9]+){_EXPONENT}"


DIGIT_PATTERNS = {
    ".": rf"(?:{_build_digits_pattern('[.]', ',')}|[0-9]+\.{_EXPONENT})",
    ",": _build_digits_pattern(",", "[.]"),
}
"""The pattern of an unsigned number for each decimal mark."""
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|Rs\.?|Rp|kr\.?|zł|Kč)"
UNIT = (
    r"(?:[%‰°℃℉]|[°º] ?[CF]|(?i:[kcmµμn]?(?:m[²³23]?|g|s|l|v|w|wh|hz|pa|j|n|mol)(?:/[a-z]{1,3}[²³23]?)?"
    r"|k|bn|mi|mph|mpg|hp|ft[²2]?|in|yd|oz|lbs?|sq\.? ?(?:ft|m)|[kmgt]b|k?cal|ppm|bpm|rpm|psi|db|h|pcs"
    r"|(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|mile|unit|point|pt|dollar|euro)s?)|m?A)"
)
_SIGN = "[-+−–]"
_PADDING = "[ \u00a0\u202f]*"


def build_number_pattern(digits: str, currency: str = CURRENCY, suffix: str = f"(?:{CURRENCY}|{UNIT})?") -> str:
    """Extend `digits` with a sign or accounting parentheses, an optional `currency` prefix and `suffix`."""
    signed = f"{_SIGN}?{_PADDING}(?:(?:{currency}){_PADDING}{_SIGN}?)?(?:{digits}){_PADDING}"
    bracketed = rf"(?:(?:{currency}){_PADDING})?\({signed}(?:{suffix}\)|\){_PADDING}{suffix})"
    return f"(?:'?{signed}{suffix}|(?:{digits})-|{bracketed})"


NUMBER = build_number_pattern("|".join(DIGIT_PATTERNS.values()))

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?i:{'|'.join(MONTHS)})[A-Za-z]{{0,6}}\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_ORDINAL = "[0-9]{1,2}(?:st|nd|rd|th)?"
_DAY = (
    rf"(?:[0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]{_YEAR}"
    rf"|{_ORDINAL}[-/ ]{_MONTH},?[-/ ]{_YEAR}|{_MONTH}[- ]{_ORDINAL},?[- ]{_YEAR}"
    rf"|{_MONTH}(?:[- ][0-9]{{4}}|-[0-9]{{2}})|[0-9]{{4}}[- ]{_MONTH}"
    r"|[12][0-9]{3}[-/][01][0-9]|[01]?[0-9]/[12][0-9]{3})"
)
_ZONE = "(?: ?(?:[AaPp][Mm]|Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?))?"
_TIME = r"[0-9]{1,4}:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?"
DATE = rf"(?:{_DAY}(?:(?:T|,? +){_TIME}{_ZONE})?|{_TIME}(?: ?[AaPp][Mm])?)"
COMPACT_DATE = "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
MISSING_MARKER = (
    r"(?:[-−–—*?._=:+ ]*|#[A-Z/0]{3,}[!?]?|#{2,}|\\N|(?i:n[./]?[ad]\.?|<na>|[-+]?nan|nat|null|none|nil"
    r"|missing|unknown|[-+]?inf(?:inity)?))"
)

EXPORT_MARK = r"-?(?:\d|\d\.\d*[1-9])e[-+]\d+\x1f-?(?:\d|\d\.\d*[1-9])e[-+]\d+"
"""A row in shortest scientific notation. `write_table` ends with one to declare that every row is an example."""

_CELL_TYPES = re.compile(rf"(?P<v>-?[0-9]+(?:\.[0-9]+)?|{NUMBER}|{DATE})|(?P<g>{MISSING_MARKER})")
VALUE, MISSING, TEXT, EMPTY = "v", "g", "t", " "


def classify_cell(cell: str) -> str:
    """Return the cell type: `VALUE` (a number or a date), `MISSING`, `TEXT` or `EMPTY`."""
    match = len(cell) <= 100 and _CELL_TYPES.fullmatch(cell)
    return ((match and match.lastgroup) or TEXT) if cell else EMPTY


def classify_cells(row: Iterable[str]) -> str:
    """Return the row's signature, one cell type per character: "tvv" is text followed by two values."""
    return "".join(map(classify_cell, row))


def parse_plain_numbers(cells: Iterable[str]) -> list[float]:
    """Parse numbers such as -1.5, 2,5, 3e-4 and the p-value <.001, for heuristics. Any other cell gives NaN."""
    matches = (re.fullmatch(r"(?:< ?)?(-?[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]{1,2})?)", cell[:50]) for cell in cells)
    return [float(match[1].replace(",", ".") if match else "nan") for match in matches]
