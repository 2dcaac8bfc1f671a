"""The counts of a class's responses as CSV."""

import csv
import io
from collections.abc import Iterator

from core.text.formatting import format_message
from ui.classroom.typed_problem import UNDECIDED_LABEL
from ui.lectures.class_record import ClassRecord, PollRecord, RoundRecord

_HEADER = "scene", "title", "question", "round", "answer", "count", "right"


def write_counts_csv(record: ClassRecord) -> bytes:
    """Return one row for each answer of each round."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(_HEADER)
    for poll in sorted(record.polls.values(), key=lambda poll: poll.slide_number):
        for number, counts in enumerate(poll.rounds, 1):
            prefix = poll.slide_number, _escape_text(poll.title), _escape_text(poll.prompt), number
            writer.writerows((*prefix, _escape_text(label), *rest) for label, *rest in _list_answers(poll, counts))
    return stream.getvalue().encode("utf-8-sig")


def _list_answers(poll: PollRecord, counts: RoundRecord) -> Iterator[tuple[str, int, str]]:
    for index, (choice, count) in enumerate(zip(poll.choices, counts.choice_counts, strict=True)):
        yield choice, count, "" if poll.correct_index is None else "yes" if index == poll.correct_index else "no"
    for index, (cause, count) in enumerate(counts.cause_counts.items()):
        yield cause, count, "" if cause == format_message(UNDECIDED_LABEL) else "no" if index else "yes"
    if counts.value_count and not counts.cause_counts:
        yield "Sent their own values", counts.value_count, ""


def _escape_text(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
