"""The summaries of the verdict "undetermined" for pasted output. Each says what the checker needs."""

from itertools import pairwise

from ...text.formatting import format_message
from ..parsing.answer import Answer
from ..parsing.interpretations import Doubt
from ..parsing.readings import ParsedOutput, Reading
from ..parsing.tokens import has_error_message

_DOUBT_TEMPLATES = {
    "order": "Your numbers are right if θ₁ comes first and θ₀ second. If θ₀ comes first, they are swapped. Say which "
    "is which, or print each with its name, as in theta0 = 1.5.",
    "steps": "Your numbers lie on the correct run, but the output does not say at which steps they were printed. "
    "Print the step number on each line.",
    "start": "This output can be read as the values at the start, before any update. Print the values after the last "
    "step too, with their names.",
    "unread": "It is not clear what {number} on line {line} is. If it is θ₀, θ₁ or J, it does not agree with the "
    "correct run. Say what it is, or print each value with its name, as in theta0 = 1.5.",
}


def describe_doubt(reading: Reading, doubt: Doubt) -> str:
    return (
        _describe_unread(reading.output, reading.list_unread()[0])
        if doubt == "unread"
        else format_message(_DOUBT_TEMPLATES[doubt])
    )


def describe_missing_values(output: ParsedOutput, printed: str) -> str:
    if output.has_too_many_blocks:
        return format_message("This output has too many different kinds of line. Paste only those with θ₀, θ₁ or J.")
    if has_error_message(printed):
        return format_message(
            "This is an error message, so your program stopped before it had an answer. If the message is about "
            "shapes or sizes, print the shape of X, y and theta: a row in place of a column is the usual cause."
        )
    return format_message("There is no θ₀, θ₁ or J in this output. Paste numbers, such as [-3.636 1.167].")


def find_reason_to_withhold(best: Reading, partial: Reading | None, wrong_values: Answer) -> str:
    """Return why an answer that no mistake explains cannot be called wrong, or an empty string if it can.

    `best` is its likeliest reading, and `partial` one that is correct because it skips some numbers.
    """
    output = best.output
    if any(submitted in output.typed for submitted in wrong_values):
        return ""
    if any(later < earlier for block in output.blocks for earlier, later in pairwise(block.counters or ())):
        return format_message("The step numbers start again, so this output has several runs. Paste one run only.")
    right_keys = {(each.step, each.quantity) for each in best.answer if each not in wrong_values}
    if wrong_values and all((each.step, each.quantity) in right_keys for each in wrong_values):
        template = (
            "This output gives {name} twice, and only one of the two agrees with the correct run. Ignore the values "
            "that do not come from your gradient descent."
        )
        return format_message(template, name=format_message(wrong_values[0].quantity))
    has_labels = bool(output.typed) or any(
        series.certainty == "labelled" and series.label != ("θ₀", "θ₁") for series in output.series
    )
    if partial and partial.list_unread():
        quantities = {submitted.quantity for submitted in partial.answer}
        skips_vector = any(
            series.is_vector and series.numbers[0].index in partial.list_unread() for series in output.series
        )
        if (has_labels or quantities >= {"θ₀", "θ₁"} or "J" in quantities) and not (
            skips_vector and len(output.series) == 2
        ):
            return describe_doubt(partial, "unread")
    if output.typed or any(series.certainty == "labelled" for series in output.series):
        return ""
    # With no label, only a pair or a triple has a conventional meaning, unless the first rows confirm one.
    is_conventional = {submitted.quantity for submitted in best.answer} >= {"θ₀", "θ₁"} and not best.doubt
    is_bare = all(series.certainty == "bare" for series in output.series)
    if (is_bare and is_conventional) or best.answer[0].step < wrong_values[0].step:
        return ""
    return _describe_unread(output, output.series[0].numbers[0].index)


def _describe_unread(output: ParsedOutput, index: int) -> str:
    number = output.numbers[index]
    return format_message(_DOUBT_TEMPLATES["unread"], number=number.text[:30], line=number.line + 1)
