"""Classify the words that precede a number."""

import re
from dataclasses import dataclass
from typing import Literal

from .tokens import STEP_WORD, Role

type Certainty = Literal["labelled", "uncertain", "bare", "named", "mentioned", "prose"]
"""How far a number's role is known.

"labelled": it has a known label. "uncertain": its label has other words too. "bare": it has no label. "named": its
label is unknown. "mentioned": it follows one unknown word, which is a label unless the number is a count. "prose": it
ends a sentence that has no label.
"""
type Timing = Literal["", "initial", "final", "test"]
"""A "test" value follows "with" or "at": a θ at which a program evaluates J, which need not be part of the run."""
type Label = tuple[Role, ...]
"""The roles that a number can have, likeliest first."""

THETA: Label = ("θ₀", "θ₁")
ANY_QUANTITY: Label = ("θ₀", "θ₁", "J")
IGNORED: Label = ("ignored",)

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])[0-9]*|[^\W\d_][^\W\dA-Z_]*[0-9]*")
_INDEXED = re.compile(r"(theta|θ|t|w|weight|b|beta|β|a|temp)([0-9])")
_SYNONYMS = {
    r"(theta|θ|\bw|\bbeta|\bb|\bweight)(?: ?\[|[_ ])([0-9])\]?": r"\1\2",
    r"(theta|θ) ?\(([0-9])\)": r"\1\2 onebased",
    r"theta[_ ]?zero": "theta0",
    r"theta[_ ]?one": "theta1",
    r"(?<=\w)[_ ]val\b(?![_ ]?[a-z])": " value",
    r"\b(?:number|num|time(?: taken)?)[_ ](?:of|to|for)\b": "size",
    r"gradient[_ ]?descent|(?<=cost) function|(?<=loss) function|\by[-_ ](?=intercept)": " ",
    r"mean[_ ]?squared?[_ ]?error|\bmse[_ ](?:loss|cost|error)": "mse",
    r"(?:total|sum(?:[_ ]of)?)[_ ]squared?[_ ]errors?": "sse",
}
_LABELS: dict[str, Label] = {
    r"b|c|bias|intercept|const(ant)?|offset": ("θ₀",),
    r"w|slope|weight|coef(f|ficient)?": ("θ₁",),
    r"thetas?|θ|betas?|params|parameters|weights|coef(f|ficient)?s": THETA,
    r"j|costs?|loss(es)?|objective": ("J",),
    r"errors?": ("J", "MSE"),
    r"mse": ("MSE", "J"),
}
_INITIAL = re.compile(r"init(ial)?|start(ing)?|before")
_FINAL = re.compile(r"final|last|end|after")
_NEUTRAL = re.compile(
    r"the|an?|of|is|are|was|were|and|by|at|with|for|from|to|in|on|my|our|your|using|values?|vector|list|hist(ory)?|self"
    r"|found|computed|calculated|obtained|learn(ed|t)|estimated?|fitted|fit|train(ed|ing)?|optim(al|um|i[sz]ed)|opt|best"
    r"|min(imum|imal)?|new|updated|curr(ent)?|cur|now|results?|model|line(ar)?|regression|batch|gd|total|hat|term|done"
    r"|converged|finished|info|debug|equals?|equal|about|approximately|around|roughly|zeros?|onebased|parameter|"
    + STEP_WORD
)
_REFERENCE = re.compile(
    r"expected|true|target|should|exact|normal|closed|analytic(al)?|sklearn|scikit|polyfit|lstsq|ols|enter|please"
)
"""Words for a value that comes from elsewhere than the run, such as the reply to a prompt."""
_CONDITIONS = {"at", "for", "with", "if", "when"}
_OTHER_DATA = re.compile(r"test|valid(ation)?")
_OTHER_QUANTITY = re.compile(
    r"val|change|diff(erence)?|delta|decrease|improvement|grad\w*|deriv\w*|d|d(j|w|b|m|c|theta|θ)[0-9]?"
    r"|shape|size|len(gth)?|norm|tol(erance)?|threshold|eps(ilon)?|root|rmse|mae|sse|absolute|standard|std"
)
"""Words that turn a label into another quantity, as in "change in cost" and "theta shape"."""
_UNRELATED = re.compile(
    r"time|elapsed|code|r2?|score|accuracy|seed|version|number|num|count|lambda|actual|input"
    rf"|predict\w*|[xy][0-9]?|m|n|data|alpha|α|lr|rate|mean|mu|sigma|examples|samples|rows|{STEP_WORD}"
)
"""Words that rule a number out unless it also has a label."""
_CONNECTOR = re.compile(
    r"(?:[:=≈→]|->|=>|\b(?:is|are|was|were|equals?)"
    r"(?: about| approximately| around| roughly| now| equal to)?)[\s\[({'\"$*]*$"
)


@dataclass(frozen=True)
class Phrase:
    """The meaning of the text before a run of numbers."""

    key: tuple[str, ...] = ()
    """Its words. Numbers that follow the same words belong to one column."""
    labels: tuple[Label, ...] = ()
    """One for each number. A vector has `THETA` twice."""
    certainty: Certainty = "bare"
    timing: Timing = ""
    is_heading: bool = False
    """Whether it is on an earlier line than the numbers."""
    is_reference: bool = False
    cells: tuple[Label, ...] = ()
    """A label for each cell, if it is the header of a table."""


class PhraseParser:
    """Labels depend on each other: "m" is a slope only beside "b", and "theta1" is θ₀ beside "theta2"."""

    def __init__(self, prefixes: set[str]) -> None:
        prefixes = {prefix for prefix in prefixes if not _is_reference(_split_words(prefix.rpartition("\n")[2]))}
        words = {word for prefix in prefixes for word in _split_words(prefix)}
        indices = {match[2] for word in words if (match := _INDEXED.fullmatch(word))}
        self._first_index = int("0" not in indices and ("2" in indices or "onebased" in words))
        self._overrides: dict[str, Label] = {"i": ("step",), "k": ("step",)}
        assigned = {word for prefix in prefixes for word in _split_words(prefix)[-1:]}
        if words & {"b", "c", "intercept", "bias"} and not words & {"w", "weight", "weights"}:
            if slope_name := next((name for name in "mk" if name in words), None):
                self._overrides[slope_name] = ("θ₁",)
            elif "a" in assigned:
                self._overrides |= {"a": ("θ₁", "θ₀"), "b": THETA}
        self._cache: dict[tuple[str, bool], Phrase | None] = {}

    def parse_prefix(self, prefix: str, is_first: bool) -> Phrase | None:
        """Return None if `prefix` has no words. `is_first` says that no value precedes it."""
        if (prefix, is_first) not in self._cache:
            self._cache[prefix, is_first] = self._parse_lines(("\n" * is_first + prefix).split("\n"))
        return self._cache[prefix, is_first]

    def _parse_lines(self, lines: list[str]) -> Phrase | None:
        index = max((index for index, line in enumerate(lines) if _WORD.search(line)), default=None)
        if index is None:
            return None
        line, is_heading = lines[index][-300:], index < len(lines) - 1
        has_connector = bool(_CONNECTOR.search(line))
        if is_heading and not index and not has_connector:  # The words end the line of the previous number.
            return Phrase()
        sentence = [part for part in re.split(r"[.!?] ", line) if _WORD.search(part)][-1]
        clauses = re.split(r"[:=]", sentence)
        clause = next((part for part in reversed(clauses) if _split_words(part)), "")
        words = self._drop_earlier_remarks(clause)
        all_words = _split_words(sentence)
        labels = self._list_labels(words)
        if labels and labels[0][0] == "J" and _CONDITIONS & set(words) and "=" not in line:
            labels = labels[:1]  # "Cost at initial w:"
        cells = self._parse_header(line) if is_heading else ()
        is_reference = _is_reference(all_words)
        is_plain = all(self._get_label(word) or _is_neutral(word) for word in words)
        ends_with_label = bool(words and self._get_label(words[-1]))
        is_vector = line.rstrip().endswith(("[", "("))

        certainty: Certainty = "labelled"
        if is_heading and not has_connector and not (labels and (is_plain or is_reference)):
            return Phrase(is_heading=True, cells=cells)
        if is_reference or self._is_unrelated(words) or (not labels and _CONDITIONS & set(words[:1])):
            labels = (IGNORED,)
        elif labels and (has_connector or ends_with_label or is_plain or is_vector):
            certainty = "labelled" if is_plain else "uncertain"
        elif has_connector or is_vector:
            certainty = "prose" if has_connector and line.rstrip()[-1].isalpha() else "named"
        elif len(all_words) == 1 and not _is_neutral(all_words[0]):
            certainty = "mentioned"
        else:
            labels = (IGNORED,)
        timing = _get_timing(all_words, words if ends_with_label else [])
        if timing == "test" and labels[-1:] == (THETA,):  # "Cost at theta = [0, 0]" is followed by θ first.
            labels = labels[-2:]
        return Phrase(tuple(all_words), labels, certainty, timing, is_heading, is_reference, cells)

    def _is_unrelated(self, words: list[str]) -> bool:
        """Return whether `words` name something other than θ or J. A word far behind a label does not change it."""
        label_index = next((index for index, word in enumerate(words) if self._get_label(word)), None)
        if label_index is None:
            return any(each.fullmatch(word) for word in words for each in (_OTHER_DATA, _OTHER_QUANTITY, _UNRELATED))
        return any(map(_OTHER_DATA.fullmatch, words)) or any(map(_OTHER_QUANTITY.fullmatch, words[: label_index + 2]))

    def _drop_earlier_remarks(self, clause: str) -> list[str]:
        """Return the words of `clause`, without leading parts that have no label, as in "test passed, cost"."""
        parts = list(filter(None, map(_split_words, re.split(r"[,;|]", clause))))
        first = next((index for index, words in enumerate(parts) if any(map(self._get_label, words))), -1)
        return [word for words in parts[first:] for word in words]

    def _parse_header(self, line: str) -> tuple[Label, ...]:
        cells = re.split(r"[|,;\t]| {2,}" if re.search(r"\S *(?:[|,;\t]|  ) *\S", line) else " ", line)
        labels: list[Label] = []
        for words in filter(None, map(_split_words, cells)):
            if re.fullmatch(STEP_WORD, words[0]):
                labels.append(("step",))
            elif self._is_unrelated(words):
                labels.append(IGNORED)
            else:
                labels += self._list_labels(words) or [ANY_QUANTITY]
        return tuple(labels) if any(label not in (IGNORED, ANY_QUANTITY) for label in labels) else ()

    def _list_labels(self, words: list[str]) -> tuple[Label, ...]:
        labels: list[Label] = []
        for word in words:
            label = self._get_label(word)
            if label == THETA and word not in self._overrides:
                labels = [*(other for other in labels if other != THETA), THETA, THETA]
            elif label and label not in labels:  # "Cost J" and "slope (w)" name one number.
                labels.append(label)
        return tuple(labels)

    def _get_label(self, word: str) -> Label:
        if match := _INDEXED.fullmatch(word):
            index = int(match[2]) - self._first_index
            return THETA[index : index + 1] if index >= 0 else ()
        return self._overrides.get(word) or next(
            (label for pattern, label in _LABELS.items() if re.fullmatch(pattern, word)), ()
        )


def _split_words(text: str) -> list[str]:
    for pattern, replacement in _SYNONYMS.items():
        text = re.sub(pattern, replacement, text, flags=re.I)
    return [word.lower() for word in _WORD.findall(text.replace("∂", " d "))]


def _is_reference(words: list[str]) -> bool:
    return any(map(_REFERENCE.fullmatch, words))


def _is_neutral(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_NEUTRAL, _INITIAL, _FINAL))


def _get_timing(sentence_words: list[str], label_words: list[str]) -> Timing:
    if any(map(_INITIAL.fullmatch, sentence_words)):
        return "initial"
    if any(map(_FINAL.fullmatch, sentence_words)):
        return "final"
    return "test" if _CONDITIONS & set(label_words[-2:-1]) else ""
