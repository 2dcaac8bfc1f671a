"""Find every number in a program's output, with its position and the text that precedes it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ...errors import InputError
from ...text.formatting import format_message

MAX_OUTPUT_LENGTH = 1_000_000

type Role = Literal["θ₀", "θ₁", "J", "MSE", "step", "ignored"]
"""What a number is read as. "MSE" is the mean squared error, 2J."""
ROLES: tuple[Role, ...] = ("θ₀", "θ₁", "J", "MSE", "step", "ignored")


@dataclass(slots=True, eq=False)
class Number:
    start: int
    end: int
    line: int
    text: str
    """The number in Python's syntax."""
    role: Role | None = None
    """Set if the syntax alone decides it, as in "epoch 3", "0.5 s" or "2x + 1"."""
    prefix: str = ""
    """The text since the previous number that can be a value, without steps, units and other ignored text."""
    index: int = 0


_TO_ASCII = str.maketrans("−–₀₁₂\u00a0：，\r", "--012 :,\n")
STEP_WORD = r"(?:iterations?|iters?|itr|epochs?|steps?)"
_UNSIGNED = r"(?:[0-9]++(?:\.(?!\.)[0-9]*+)?+|\.[0-9]++)(?:e[-+]?[0-9]{1,3}+(?![0-9]))?+"
_NUMBER = rf"(?<![a-z0-9_θ])(?<![\w.]\.)(?:[-+]|(?<![\w.]))(?:{_UNSIGNED}|(?:nan|inf(?:inity)?)\b|∞)"
_COUNT = r"[0-9]{1,3}(?:,[0-9]{3})++|[0-9]++"

_ERROR_MESSAGE = re.compile(
    r"^(?:\w* *Traceback \(most recent(?s:.*?)(?:^\w+(?:Error|Exception|Interrupt)\b.*|\Z)"
    r"|Error (?:using|in) .*(?:\n.+)*"
    r"|(?:[A-Z]\w+Error|error): (?!(?i:nan|inf)\b)[A-Za-z'(].*(?:\n[ \t]+\S.*)*)",
    re.M,
)
"""An error message of Python, Octave or MATLAB."""
_IGNORED_LINE = re.compile(
    r"^[ \t]*+(?:\([\w.-]+\) )?(?:>>>? |[$%❯➜] |in ?\[[0-9 ]*\]:|octave[:0-9]*>|(?:ps )?[a-z]:\\|[\w.-]+@[\w.-]+"
    r"|[~.]?/[\w.-]+[/ ]|python[0-9.]* |\[(?:running|done)\]|columns? [0-9]).*"
    r"|(?:\bexit(?:ed|ing)?(?: with)?[ _]?(?:code|status|value|\(?[0-9])|\bprocess (?:finished|returned|exited)).*"
    r"|^.{0,200}?warning: .*(?:\n  +[a-z_].*)?",
    re.M | re.I,
)
"""A prompt, a command, an exit line or a warning."""
_IGNORED_SPAN = re.compile(
    r"^ *(?:\[[0-9]+\](?= +-?[0-9]*\.[0-9]+)(?<=\[1\])|out ?\[[0-9]+\]:|[0-9]+/[0-9]+ (?=\[[=>.]|━))"
    r"|\b(?:(?:dtype|grad_fn|requires_grad|device|shape)=(?:\([^)\n]{0,40}\)|[^,)\s]+)"
    r"|(?:np\.|numpy\.|tf\.)?(?:float[0-9]*|int[0-9]*|array|matrix|tensor)(?=\()|parameter containing:"
    r"|[0-9]{1,4}[-/][0-9]{2}[-/][0-9]{2,4}\b|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?|(?=[<,\]]))"
    r"|[0-9]++\.[0-9]++\.[0-9]++)|(?<=\bj)\([^)\n]{0,30}\)|\[[0-9]+,\]|\[,[0-9]+\]",
    re.M | re.I,
)
"""A cell or progress prefix, a type wrapper, a date, a time, a version, the arguments of J, or an index of R."""
_TOKEN = re.compile(
    r"(?P<step>(?<=\| )(?P<progress>[0-9]+)/[0-9]+(?= \[)"
    rf"|\b(?:(?:iteration|iter|itr|epoch|step|at time)(?: number| no\.?)?[ :=#\[]{{0,12}}"
    r"|(?:epochs|steps) +|i ?[:=] ?)"
    rf"(?P<counter>{_COUNT})(?!\.[0-9])(?:\.0\b)?(?: ?(?:/|of) ?[0-9]+)?\]?"
    rf"|\b(?:after|converged in) (?P<total>{_COUNT}) {STEP_WORD}\b"
    r"|(?:(?<=\bj)|(?<=cost)|(?<=loss))\[(?P<subscript>[0-9]+)\]"
    r"|^[ \[#]*+(?P<leading>[0-9]++)(?:/[0-9]+)?\]?(?=[ \t:,|-]++(?:j|cost|loss|mse|error|theta|θ|[wbm])(?![a-z])))"
    r"|(?P<label>(?:theta|θ|\bw|\bbeta) ?(?:\[[012]\]|\([012]\))|(?:theta|θ) [012](?= ?[:=]| is )"
    r"|(?<=[a-z])\[-?[0-9]+\])"
    rf"|(?P<setting>(?:\balpha|α|\blr|\b(?:learning)?[ _]?rate)(?: ?[:=] ?| of | is | ){_UNSIGNED})"
    r"|(?=[-+.0-9ni∞])(?:(?P<scale>\b1\.0+e[-+][0-9]{1,3}) \*$"
    rf"|(?P<slope>{_NUMBER}) ?[*·×]? ?x1?\b(?: ?(?P<sign>[-+]) ?\(?(?P<intercept>-?{_UNSIGNED}))"
    rf"|(?P<intercept2>{_NUMBER}) ?(?P<sign2>[-+]) ?\(?(?P<slope2>-?{_UNSIGNED})\)? ?[*·×]? ?x1?\b"
    rf"|(?P<measure>(?:(?<![\w.])(?:{_COUNT})|{_NUMBER})(?:/[0-9]+| ?%|(?:[mµun]?s|it|st|nd|rd|th)\b(?:/\w+)?"
    rf"| (?:[mµ]?s|sec(?:ond)?s?|min(?:ute)?s?|times|(?:training |data )?(?:examples|samples|rows|points)"
    r"|iterations|epochs|steps)\b(?! ?[:=] ?[0-9]+\b(?!\.))))"
    rf"|(?P<grouped>(?<=[:=] )-?[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+\.[0-9]+)|(?P<number>{_NUMBER}))",
    re.M | re.I,
)
_ANY_NUMBER = re.compile(_NUMBER, re.I)


def has_error_message(output: str) -> bool:
    return bool(_ERROR_MESSAGE.search(output))


def find_numbers(output: str) -> list[Number]:
    """Return the numbers of `output` in order. Digits in a name, as in "theta0" or "ex1.py", are not numbers."""
    if len(output) > MAX_OUTPUT_LENGTH:
        message = "The output has more than {limit} characters. Paste its first lines only."
        raise InputError(format_message(message, limit=MAX_OUTPUT_LENGTH))
    numbers: list[Number] = []

    def ignore_match(match: re.Match[str]) -> str:
        spans = _ANY_NUMBER.finditer(match.string, *match.span())
        numbers.extend(Number(*span.span(), 0, span[0], "ignored") for span in spans)
        return re.sub(".", " ", match[0])

    # Every replacement keeps the length, so that each span is valid in `output`.
    text = _replace_decimal_commas(output.replace("\r\n", " \n").translate(_TO_ASCII))
    masked = text
    for pattern in _ERROR_MESSAGE, _IGNORED_LINE, _IGNORED_SPAN:
        masked = pattern.sub(ignore_match, masked)

    prefix, position, exponent = "", 0, 0
    for token in _TOKEN.finditer(masked):
        if token["label"]:
            continue
        prefix += masked[position : token.start()]
        position = token.end()
        if token["step"]:
            name = next(name for name in ("progress", "counter", "total", "subscript", "leading") if token[name])
            numbers.append(Number(*token.span(name), 0, token[name].replace(",", ""), "step"))
        elif token["setting"] or token["measure"]:
            ignore_match(token)
        elif token["scale"]:
            ignore_match(token)
            exponent, prefix = int(token["scale"].lower().partition("e")[2]), prefix + "\0"
        else:
            exponent = exponent if "\0" in prefix or prefix.isspace() else 0
            values = _parse_values(token, exponent)
            values[0].prefix, prefix = prefix.replace("\0", ""), ""
            numbers += values

    numbers.sort(key=lambda number: number.start)
    line = position = 0
    for index, number in enumerate(numbers):
        line += text.count("\n", position, number.start)
        number.index, number.line, position = index, line, number.start
    return numbers


def _parse_values(token: re.Match[str], exponent: int) -> list[Number]:
    """Return a number times 10^`exponent`, or the two coefficients of an equation."""
    if text := token["number"] or token["grouped"]:
        text = text.lower().replace(",", "").replace("∞", "inf")
        if exponent and text[-1].isdigit() and "e" not in text:
            text = f"{Decimal(text[:400]).scaleb(exponent):e}"
        return [Number(*token.span(), 0, text)]
    first, sign, second = ("slope", "sign", "intercept") if token["slope"] else ("intercept2", "sign2", "slope2")
    roles: tuple[Role, Role] = ("θ₁", "θ₀") if token["slope"] else ("θ₀", "θ₁")
    signed = (token[sign] + token[second]).replace("--", "").removeprefix("+")
    return [
        Number(*token.span(first), 0, token[first].lower().replace("∞", "inf"), roles[0]),
        Number(*token.span(second), 0, signed.lower(), roles[1]),
    ]


def _replace_decimal_commas(text: str) -> str:
    """A comma is a decimal mark if no number has a point, and the commas cannot be the separators of a row."""
    if re.search(r"[0-9]\.[0-9]|,[0-9]+,[0-9]", text):
        return text
    has_several = len(re.findall(r"[0-9],[0-9]", text)) > 1
    is_labelled = re.search("[:=] ?-?[0-9]", text)
    return re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text) if has_several or is_labelled else text
