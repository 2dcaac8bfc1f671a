"""The tokeniser: a formula's text as numbers, names and symbols, each with its position."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..errors import InputError
from ..text.formatting import format_message
from .expression_graph import FUNCTIONS

PARAMETERS = (("theta0", "theta1"), ("x", "y"), ("b", "w"))
CONSTANTS = ("e", "pi")
_NAME_ALIASES = {
    **{name: name for name in (*FUNCTIONS, *CONSTANTS, "x", "y", "b", "w") if name != "negate"},
    **{f"{theta}{separator}{j}": f"theta{j}" for theta in ("theta", "θ") for separator in ("", "_") for j in (0, 1)},
    **{f"{theta}[{j}]": f"theta{j}" for theta in ("theta", "θ") for j in (0, 1)},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    "ln": "log",
    "π": "pi",
}
_SYMBOL_ALIASES = {"**": "^", **dict.fromkeys("−–", "-"), **dict.fromkeys("×·⋅∗", "*"), "÷": "/"}
_NORMALISATION = str.maketrans("₀₁₂₃₄₅₆₇₈₉Θϑ", "0123456789θθ")
_NAME = re.compile("|".join(map(re.escape, sorted(_NAME_ALIASES, key=len, reverse=True))))
_HEADING = re.compile(r"\s*(?:(?:[a-zA-Z]|cost|loss)\s*(?:\([\w\s,]*\))?\s*=|lambda [\w\s,]*:)", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?P<space>\s+|(?:np|numpy|[Mm]ath|torch)\.(?=[a-z])|\.(?=[*/^])|;\s*$|\\(?=theta))"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<superscript>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<fraction>[½⅓⅔¼¾])"
    r"|(?P<word>(?:theta|θ)\[[01]\]|[a-zA-Zθπ_][a-zA-Zθπ_0-9]*)"
    r"|(?P<symbol>\*\*|[-+*/^()\[\]{}|√−–×·⋅∗÷])"
)


class FormulaError(InputError):
    """An invalid formula. `position` is a 0-based character index, and the message counts from 1."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class Token(NamedTuple):
    kind: Literal["number", "name", "symbol", "end"]
    value: str
    position: int
    typed: str
    """The source text, of which `value` is the canonical form."""


def create_syntax_error(template: str, position: int, typed: str = "") -> FormulaError:
    """Return an error whose `template` can use the slots {at} and {typed}."""
    return FormulaError(format_message(template, at=position + 1, typed=typed), position)


def tokenise_formula(text: str) -> Iterator[Token]:
    """Yield the tokens of `text`, skipping a heading such as "J(x, y) ="."""
    normalised = text.translate(_NORMALISATION)
    heading = _HEADING.match(normalised)
    position = heading.end() if heading else 0
    while position < len(text):
        match = _TOKEN.match(normalised, position)
        if not match and text[position] == ",":
            message = "There is a comma at character {at}. Write a decimal with a point, as in 1.5."
            raise create_syntax_error(message, position)
        if not match:
            message = "“{typed}” at character {at} is not part of arithmetic. Remove it."
            raise create_syntax_error(message, position, text[position])
        typed = text[position : match.end()]
        if match["number"]:
            yield Token("number", match[0].replace("−", "-"), position, typed)
        elif match["fraction"]:
            yield Token("number", repr(unicodedata.numeric(typed)), position, typed)
        elif match["superscript"]:
            yield Token("symbol", "^", position, typed)
            yield Token("number", unicodedata.normalize("NFKC", typed).replace("−", "-"), position, typed)
        elif match["word"]:
            yield from _split_names(match[0].lower(), position, typed)
        elif match["symbol"]:
            yield Token("symbol", _SYMBOL_ALIASES.get(typed, typed), position, typed)
        position = match.end()
    yield Token("end", "", len(text), "")


def _split_names(word: str, position: int, typed: str) -> Iterator[Token]:
    """Split a word such as "xy" or "xsin" into names that are multiplied."""
    names = list(_NAME.finditer(word))
    if sum(len(name[0]) for name in names) != len(word):
        message = (
            "“{typed}” at character {at} is not a known name. Use θ₀ and θ₁, or x and y, "
            "with functions such as sin, exp, log and sqrt. Write a power with ^."
        )
        raise create_syntax_error(message, position, typed)
    for name in names:
        yield Token("name", _NAME_ALIASES[name[0]], position + name.start(), typed[name.start() : name.end()])
