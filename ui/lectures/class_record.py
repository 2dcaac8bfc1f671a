"""The lecturer's record of a live class, as one entry of the browser's storage.

It has all that a restarted server needs to restore the room, and the counts of every closed round.
"""

from typing import Literal

import msgspec
from msgspec import Struct

from ui.session.session import Session

STORAGE_KEY = "class"

type PollPhase = Literal["asking", "results", "revealed", "class_runs"]
"""Responses are accepted only while "asking". In "class_runs", descent runs on the students' values."""


class RoundRecord(Struct, frozen=True):
    response_count: int
    choice_counts: list[int]
    value_count: int
    """The number of students who sent a line, a start, an α or a typed answer."""
    cause_counts: dict[str, int] = {}
    """For a typed problem, the number of answers by their cause."""


class PollRecord(Struct):
    slide_number: int
    title: str
    prompt: str
    choices: list[str]
    correct_index: int | None
    phase: PollPhase = "asking"
    rounds: list[RoundRecord] = []
    """The closed rounds."""
    values: dict[str, list[float]] = {}
    """Each student's latest line, start or α, by an id that differs from poll to poll."""
    answer_causes: dict[str, str] = {}
    """The cause of each typed answer of the last closed round, by its values joined with a space."""

    @property
    def round_number(self) -> int:
        """The open round, or else the last one. Counted from 1."""
        return len(self.rounds) + (self.phase == "asking")

    @property
    def is_revealed(self) -> bool:
        return self.phase in ("revealed", "class_runs")


class ClassRecord(Struct):
    secret: str
    """It controls the room. Empty once the class has ended."""
    code: str
    started_at: float
    """A Unix time."""
    deck: str
    """The lecture, as a value of the setting `deck`."""
    shared_data_ids: list[str]
    """The lecturer's own data sets that may be sent to students."""
    slide_number: int = 1
    polls: dict[str, PollRecord] = {}


def load_class_record(session: Session) -> ClassRecord | None:
    """Return None if the tab has no record, or an invalid one."""
    try:
        return msgspec.json.decode(session.storage.get_text(STORAGE_KEY), type=ClassRecord)
    except msgspec.DecodeError:
        return None


def save_class_record(session: Session, record: ClassRecord) -> None:
    session.storage.set_text(STORAGE_KEY, msgspec.json.encode(record).decode())
