"""What a live class sends to the lecturer's tab and to students' tabs, and what a student sends back."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from ui.lectures.class_record import PollPhase
from ui.scene.serialization import PagePayload

MAX_VALUE_LENGTH = 30


class ValueField(Struct, frozen=True):
    key: str
    label: str
    default: float | None = None
    """The value of the scene's variable `key` before the student drags it. None for a number that is typed."""


class ValueForm(Struct, frozen=True):
    """The numbers that a poll asks of each student."""

    instruction: str
    button_label: str
    fields: list[ValueField]
    count_label: str = ""
    """It introduces the number of students who have sent values, if a response need not have any."""


class HistogramRow(Struct, frozen=True):
    label: str
    counts: list[int]
    """One for each round."""


class PollState(Struct, frozen=True):
    round_id: str
    round_number: int
    phase: PollPhase
    form: ValueForm | None
    choice_counts: list[list[int]]
    """By choice and then by round. Empty while a round is open."""
    causes: list[HistogramRow]
    final_counts: tuple[int, int] | None
    """The last round's `response_count` and `value_count`, as in `ClassCounts`, once it is closed."""
    answer_causes: dict[str, str]
    """`PollRecord.answer_causes` once the answer is revealed, from which each phone shows its own."""


class StudentResponse(Struct, frozen=True):
    round_id: Annotated[str, Meta(max_length=40)]
    choice: int | None = None
    values: Annotated[list[str], Meta(max_length=2)] = []
    """The texts of the form's fields, or none of them."""


class FeedMessage(Struct, frozen=True, tag_field="kind"):
    """What the server sends without a request."""


class StudentUpdate(FeedMessage, frozen=True, tag="student_update"):
    """What every student of a room sees."""

    epoch: str
    """It changes when the room is restored, which loses the responses of open rounds."""
    version: int
    page_id: str
    page: Annotated[Raw, PagePayload | None]
    """Null if the student already has the page `page_id`."""
    poll: PollState | None
    is_ended: bool


class ClassCounts(FeedMessage, frozen=True, tag="class_counts"):
    round_id: str
    student_count: int
    response_count: int
    """The students who have made a choice or, if the poll has no choices, have sent values."""
    value_count: int


class Invitation(Struct, frozen=True):
    code: str
    address: str
    """Where to type `code`."""
    qr_path: str
    """The dark modules of the QR code, as an SVG path in a square of side `qr_size`."""
    qr_size: int
    warning: str
    """Why phones cannot reach `address`, or ""."""
    command: str
    """The command that corrects `warning`."""


class LecturerState(Struct, frozen=True):
    invitation: Invitation
    is_presenting_class: bool
    """Whether the page is a scene of the class's lecture. On any other page, students keep their last scene."""
    counts: ClassCounts
    poll: PollState | None = None
    can_vote_again: bool = False
    class_runs_label: str = ""
    """The label of the button that runs descent on the students' values, if that is the next step."""
