"""The verdict, and the mistakes with their lines of code."""

import numpy as np

from core.homework import Diagnosis, Log, Slip
from core.text.formatting import format_message, format_plural
from ui.lessons.homework.answers import CheckResult
from ui.lessons.homework.settings import HomeworkContext
from ui.scene.widgets import Code, Disclosure, Group, Heading, Paragraph, SegmentedControl, Widget

_TONES_AND_HEADINGS = {
    "right": ("good", "Correct"),
    "mistake": ("bad", "Not correct"),
    "unknown": ("bad", "Not correct"),
    "too_few_digits": ("ask", "More digits are needed"),
    "overflow": ("ask", "Your result is not a number"),
    "undetermined": ("plain", "No verdict yet"),
}


def build_verdict(diagnosis: CheckResult) -> list[Widget]:
    if not isinstance(diagnosis, Diagnosis):
        return [Paragraph(diagnosis, "plain")] if diagnosis else []
    skipped = [Paragraph(diagnosis.skipped, "quiet")] if diagnosis.skipped else []
    return [Paragraph(diagnosis.summary, _TONES_AND_HEADINGS[diagnosis.verdict][0]), *skipped]


def build_headed_verdict(diagnosis: CheckResult) -> list[Widget]:
    if not isinstance(diagnosis, Diagnosis):
        return build_verdict(diagnosis)
    heading = Heading(format_message(_TONES_AND_HEADINGS[diagnosis.verdict][1]))
    return [Group([heading, *build_verdict(diagnosis)], "stack")]


def build_status(widgets: list[Widget]) -> Group:
    """A verdict would refer to the last valid exercise, so the player withholds it while a field is rejected."""
    message = "No answer is checked while a field has an error. Correct that field, or press Escape in it."
    return Group(widgets, "status", rejected_field_text=format_message(message))


def build_reading_summary(log: Log) -> Paragraph:
    """A paste can be read in several ways, so the student sees which was used."""
    if np.count_nonzero(log.steps) > 1:
        first, last = int(log.steps[0]), int(log.steps[-1])
        template = "Read as a log of {n} rows, from step {first} to step {last}."
        return Paragraph(format_message(template, n=len(log.steps), first=first, last=last), "quiet")
    read = zip(("θ₀ = {value:6}", "θ₁ = {value:6}", "J = {value:6}"), (*log.theta[-1], log.cost[-1]), strict=True)
    values = ", ".join(format_message(template, value=value) for template, value in read if np.isfinite(value))
    template = "Read as {values} at step {step}." if values else "Read as an overflow at step {step}."
    return Paragraph(format_message(template, values=values, step=int(log.steps[-1])), "quiet")


def build_language_control(context: HomeworkContext) -> SegmentedControl:
    return SegmentedControl(
        "language", format_message("Language"), context.settings.language, {"numpy": "NumPy", "octave": "Octave"}
    )


def build_slip_widgets(context: HomeworkContext, slips: tuple[Slip, ...]) -> list[Widget]:
    """Return the likeliest slip in full, and the others in a disclosure."""
    if not slips:
        return []
    first, *others = (_build_slip(context, slip) for slip in slips)
    label = format_plural(len(others), "One more mistake fits", "{n} more mistakes fit")
    return [*first, Disclosure(label, [item for other in others for item in other])] if others else first


def _build_slip(context: HomeworkContext, slip: Slip) -> list[Widget]:
    is_octave = context.settings.language == "octave"
    wrong, right = (slip.wrong_octave, slip.right_octave) if is_octave else (slip.wrong, slip.right)
    sides = [
        Group([Paragraph(format_message(name), tone), Code(lines)], "stack")
        for name, tone, lines in (("Wrong", "wrong-lines", wrong), ("Right", "right-lines", right))
    ]
    return [Paragraph(slip.title, "strong"), Paragraph(slip.explanation), Group(sides, "columns")]
