"""Formulas as trees of MathML elements, for the player and for printing.

`format_math` parses a template in the notation of the app's prose:

| Template | Result |
|---|---|
| `θ₀`, `x⁽ⁱ⁾`, `(…)²`, `h_θ`, `x̄` | Subscripts, superscripts and a bar |
| `[1/2m]`, `∂J/∂θ₀`, `dJ/dθ₁` | Fractions |
| `Σ` | A sum, from i = 1 to m if its formula contains `⁽ⁱ⁾` |
| Two or more ASCII letters | An upright word |
| `{name}` | A slot, as in `format_text`, shown upright. Its value is never parsed |
| Two or more spaces; a line break | The next formula on the same line; the next line |
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Literal

from msgspec import Struct

from core.text.formatting import format_message, get_hypothesis_name
from ui.scene.text import Text, format_text

type MathTag = Literal["math", "mrow", "mi", "mn", "mo", "mtext", "mfrac", "msub", "msup", "mover", "munderover"]
type MathAttribute = Literal["class", "data-symbol", "mathvariant", "lspace", "rspace", "stretchy", "largeop", "accent"]


class MathNode(Struct, omit_defaults=True):
    tag: MathTag
    children: Sequence[MathNode] = ()
    text: Text = ""
    attributes: Mapping[MathAttribute, str] = {}
    """Only this module sets them. `data-symbol` identifies a symbol: it is `format_message` of its template."""


class MathText(Struct):
    lines: Sequence[Sequence[MathNode]]
    """The `math` elements of each line."""


_SUBSCRIPT = "[₀-₉ᵢⱼₖ]+|_θ"
_SUPERSCRIPT = "⁽[ⁱᵐ⁰¹²³⁴-⁹]+⁾|[ᵀ⁻⁰¹²³⁴-⁹]+"
_LETTER = "[A-Za-zα-ω]\u0304?"
_TOKEN = re.compile(
    rf"""(?P<slot>\{{[^{{}}]+\}})
    |(?P<derivative>[∂d]J?/[∂d]{_LETTER}(?:{_SUBSCRIPT})?)
    |(?P<word>[A-Za-z]{{2,}}[0-9]?)
    |(?P<identifier>{_LETTER}(?:{_SUBSCRIPT})?(?:⁽[^⁾]+⁾)?)
    |(?P<number>[0-9]+(?:\.[0-9]+)?)
    |(?P<exponent>{_SUPERSCRIPT})
    |(?P<space>\ )
    |(?P<operator>:=|.)""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(f"({_LETTER})({_SUBSCRIPT})?({_SUPERSCRIPT})?")
_RELATIONS = {"=", ":=", "<", ">", "≤", "≥", "≈", "≠", "→"}
_SIGNS = {"+", "−"}
_OPERATOR_SPACING = {
    **dict.fromkeys(_RELATIONS, (0.28, 0.28)),
    **dict.fromkeys((*_SIGNS, "×", "÷"), (0.22, 0.22)),
    "·": (0.14, 0.14),
    ",": (0.0, 0.25),
    ":": (0.0, 0.4),
}
"""The space before and after an operator, in em. It is explicit because a formula is split into rows that wrap."""
_NO_BREAK_SPACE = "\u00a0"


def format_math(template: str, /, **slots: object) -> MathText:
    """Parse `template` in the active notation. Raises `ValueError` if its brackets are unbalanced."""
    lines = [re.split(" {2,}", line.strip()) for line in template.splitlines()]
    return MathText([[_Parser(source, slots).parse_formula() for source in line] for line in lines])


def render_mathml(node: MathNode) -> str:
    """Serialize `node`, which must contain no expression, as markup."""
    if not isinstance(node.text, str):
        raise TypeError(f"The text of a <{node.tag}> depends on the frame, so it cannot be serialized.")
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    return f"<{node.tag}{attributes}>{escape(node.text)}{''.join(map(render_mathml, node.children))}</{node.tag}>"


class _Parser:
    def __init__(self, source: str, slots: Mapping[str, object]) -> None:
        self._source, self._slots = source, slots
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(source)

    def parse_formula(self) -> MathNode:
        """Return a `math` element. A line can break between its rows, which start at a relation or a sign."""
        rows: list[list[MathNode]] = [[]]
        for node in self._parse_sequence(""):
            if rows[-1] and node.tag == "mo" and node.text in _RELATIONS | _SIGNS and rows[-1][-1].tag != "mo":
                rows.append([])
            rows[-1].append(node)
        return MathNode("math", [MathNode("mrow", row) for row in rows])

    def _parse_sequence(self, terminator: str) -> list[MathNode]:
        """Consume the tokens up to and including `terminator`, or all of them if it is empty."""
        nodes: list[MathNode] = []
        follows_space = False
        for token in self._tokens:
            if token[0] == terminator:
                return nodes
            if token.lastgroup == "exponent" and nodes:
                nodes[-1] = MathNode("msup", [nodes[-1], _build_script(token[0])])
            elif token.lastgroup != "space":
                node = self._parse_atom(token, is_prefix=not nodes or nodes[-1].tag == "mo")
                if follows_space and nodes and _needs_space(nodes[-1], node):
                    nodes.append(MathNode("mtext", text=_NO_BREAK_SPACE))
                nodes.append(node)
            follows_space = token.lastgroup == "space"
        if terminator:
            raise ValueError(f"The formula {self._source!r} has no closing {terminator!r}.")
        return nodes

    def _parse_atom(self, token: re.Match[str], is_prefix: bool) -> MathNode:
        source = token[0]
        match token.lastgroup, source:
            case "slot", _:
                return self._build_slot(source)
            case "derivative", _:
                return _build_derivative(source)
            case "word", _:
                return _set_symbol(MathNode("mi", text=format_message(source)), source)
            case "identifier", _:
                return _build_identifier(source)
            case "number", _:
                return MathNode("mn", text=source)
            case _, "[":
                return MathNode("mfrac", [MathNode("mrow", self._parse_sequence(end)) for end in "/]"])
            case _, "(" | "|":
                return self._parse_group(source, ")" if source == "(" else "|")
            case _, ")" | "]":
                raise ValueError(f"The formula {self._source!r} has an unmatched {source!r}.")
            case _, "Σ":
                return _build_sum(has_limits="⁽ⁱ⁾" in self._source)
        spacing = (0, 0) if is_prefix and source in _SIGNS else _OPERATOR_SPACING.get(source, (0, 0))
        operator = _build_operator(source, *spacing)
        return _set_symbol(operator, source) if source in _RELATIONS | {"∂"} else operator

    def _parse_group(self, opening: str, closing: str) -> MathNode:
        """A delimiter stretches only in a maths font, so one around a fraction is scaled by its class instead."""
        content = self._parse_sequence(closing)
        is_tall = any(map(_contains_fraction, content))
        return MathNode("mrow", [_build_fence(opening, is_tall), *content, _build_fence(closing, is_tall)])

    def _build_slot(self, source: str) -> MathNode:
        text = format_text(source, **self._slots)
        if all(isinstance(part, str) for part in text):
            text = "".join(map(str, text))
        return MathNode("mn", text=text)


def _needs_space(*neighbours: MathNode) -> bool:
    """Whether a space between `neighbours` is kept: only beside a word, and never beside an operator."""
    has_word = any(node.tag == "mi" and "mathvariant" not in node.attributes for node in neighbours)
    return has_word and all(node.tag != "mo" for node in neighbours)


def _contains_fraction(node: MathNode) -> bool:
    return node.tag == "mfrac" or any(map(_contains_fraction, node.children))


def _set_symbol(node: MathNode, symbol: str) -> MathNode:
    return MathNode(node.tag, node.children, node.text, {**node.attributes, "data-symbol": format_message(symbol)})


def _build_operator(text: str, left_space: float = 0, right_space: float = 0) -> MathNode:
    return MathNode("mo", text=text, attributes={"lspace": f"{left_space}em", "rspace": f"{right_space}em"})


def _build_letter(letter: str) -> MathNode:
    """The style sheet makes it italic. MathML's own italics are code points that only a maths font has."""
    return MathNode("mi", text=letter, attributes={"mathvariant": "normal"})


def _build_script(source: str) -> MathNode:
    """Convert Unicode subscript or superscript characters to elements of the normal characters."""
    text = unicodedata.normalize("NFKC", source.removeprefix("_"))
    nodes = [
        MathNode("mn", text=part) if part.isdigit() else _build_letter(part) if part.isalpha() else _build_fence(part)
        for part in re.findall("[0-9]+|.", text)
    ]
    return nodes[0] if len(nodes) == 1 else MathNode("mrow", nodes)


def _build_fence(text: str, is_tall: bool = False) -> MathNode:
    attributes: dict[MathAttribute, str] = {"stretchy": "false", "lspace": "0", "rspace": "0"}
    return MathNode("mo", text=text, attributes={**attributes, "class": "tall"} if is_tall else attributes)


def _build_identifier(source: str) -> MathNode:
    name = symbol = source
    if source in ("h", "h_θ"):
        function = get_hypothesis_name()
        name, symbol = source if function == "h" else function, "h"
    if not (match := _IDENTIFIER.fullmatch(format_message(name))):
        raise ValueError(f"{source!r} is not a letter with an optional subscript and superscript.")
    letter, subscript, superscript = match.groups()
    node = _build_letter(letter[0])
    if letter[1:]:
        node = MathNode("mover", [node, _build_fence("¯")], attributes={"accent": "true"})
    if subscript:
        node = MathNode("msub", [node, _build_script(subscript)])
    if superscript:
        node = MathNode("msup", [node, _build_script(superscript)])
    return _set_symbol(node, symbol)


def _build_derivative(source: str) -> MathNode:
    rows = []
    for part in source.split("/"):
        differential = _set_symbol(_build_operator("∂") if part[0] == "∂" else _build_letter("d"), part[0])
        rows.append(MathNode("mrow", [differential, *([_build_identifier(part[1:])] if part[1:] else [])]))
    return _set_symbol(MathNode("mfrac", rows), source)


def _build_sum(has_limits: bool) -> MathNode:
    """The sign is enlarged by its class, as `largeop` needs a maths font."""
    attributes: dict[MathAttribute, str] = {"class": "sum", "largeop": "false", "lspace": "0.1em", "rspace": "0.1em"}
    node = MathNode("mo", text="∑", attributes=attributes)
    if has_limits:
        lower = MathNode("mrow", [_build_letter("i"), _build_operator("=", 0.1, 0.1), MathNode("mn", text="1")])
        node = MathNode("munderover", [node, lower, _build_letter("m")])
    return _set_symbol(node, "Σ")
