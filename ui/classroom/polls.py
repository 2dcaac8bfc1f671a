"""What a slide asks of the class, and the counting of its rounds."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.dataset import MAX_MAGNITUDE
from core.text.formatting import format_message
from ui.classroom import typed_problem
from ui.classroom.activities import find_activity
from ui.classroom.activities.activity import Activity
from ui.classroom.messages import HistogramRow, PollState, ValueForm
from ui.classroom.room import Ballot, Room, StoredResponse, ValueRange, count_responses, parse_value
from ui.framework.context import LessonContext
from ui.framework.resolution import build_quiz, resolve_context
from ui.lectures.class_data import compute_data_id
from ui.lectures.class_limits import MAX_STUDENT_COUNT
from ui.lectures.class_record import ClassRecord, PollRecord, RoundRecord
from ui.rendering.scene_builder import ResolvedPage
from ui.scene.chrome import Quiz
from ui.session.settings import ResetTrigger

_MAX_CAUSE_ROW_COUNT = 6


@dataclass(frozen=True)
class Poll:
    """A slide's question, its activity or its typed problem, or a question together with one of those."""

    id: str
    context: LessonContext[Any]
    """The slide as it opens. The lecturer's later changes to the run do not change the poll."""
    quiz: Quiz | None
    activity: Activity | None
    has_problem: bool

    @property
    def form(self) -> ValueForm | None:
        if activity := self.activity:
            instruction, button_label = map(format_message, (activity.instruction, activity.button_label))
            count_label = format_message(activity.count_label) if self.open_quiz.choices else ""
            return ValueForm(instruction, button_label, activity.list_fields(self.context), count_label)
        return typed_problem.build_form() if self.has_problem else None

    @property
    def open_quiz(self) -> Quiz:
        """The question without its answer."""
        if self.quiz:
            return Quiz(self.quiz.prompt, self.quiz.choices, None, "")
        return Quiz(typed_problem.format_prompt(self.context) if self.has_problem else "", [], None, "")

    def create_record(self, title: str) -> PollRecord:
        quiz, form, correct_index = self.open_quiz, self.form, self.quiz.correct_index if self.quiz else None
        prompt = quiz.prompt or (form.instruction if form else "")
        return PollRecord(self.context.settings.lecture, title, prompt, list(quiz.choices), correct_index)

    def build_ballot(self, record: PollRecord) -> Ballot | None:
        if record.phase != "asking":
            return None
        limits, form = self.activity.value_range if self.activity else (-MAX_MAGNITUDE, MAX_MAGNITUDE), self.form
        ranges = [ValueRange(field.label, *limits) for field in form.fields] if form else []
        return Ballot(format_round_id(self.id, record), len(record.choices), ranges)

    def build_state(self, record: PollRecord, shows_causes: bool) -> PollState:
        rounds = [] if record.phase == "asking" else record.rounds
        choice_counts = [list(counts) for counts in zip(*(each.choice_counts for each in rounds), strict=True)]
        causes = _build_cause_rows(rounds) if shows_causes else []
        final_counts = (rounds[-1].response_count, rounds[-1].value_count) if rounds else None
        round_id, answer_causes = format_round_id(self.id, record), record.answer_causes if record.is_revealed else {}
        return PollState(
            round_id, record.round_number, record.phase, self.form, choice_counts, causes, final_counts, answer_causes
        )

    def close_round(self, record: PollRecord, responses: Mapping[str, StoredResponse]) -> None:
        """Add the open round's `responses`, by student token, to `record`."""
        texts = {token: response[1:] for token, response in responses.items() if response[1:]}
        cause_counts = Counter[str]()
        if self.has_problem:
            causes = typed_problem.find_causes(self.context, texts.values())
            record.answer_causes = {" ".join(answer): cause for answer, cause in causes.items()}
            cause_counts[format_message(typed_problem.RIGHT_LABEL)] = 0  # The right answers are always the first group.
            cause_counts.update(causes[answer] for answer in texts.values())
        record.rounds.append(_count_responses(record, responses, dict(cause_counts)))
        if self.activity:
            values = {_compute_digest(self.id, token): list(map(parse_value, texts[token])) for token in texts}
            record.values = dict(list((record.values | values).items())[-MAX_STUDENT_COUNT:])
        record.phase = "results"


def find_poll(page: ResolvedPage) -> Poll | None:
    slide, name = page.slide, page.url_state.page
    changed_keys = {"view", *page.app.registry.schema.get_keys_reset_by(ResetTrigger.NEW_RUN)}
    params = {key: value for key, value in page.params.items() if key not in changed_keys}
    context = resolve_context(page.lesson, params, page.app, slide)
    if context is None or slide is None:
        return None
    quiz, activity = build_quiz(page.lesson, context, params, slide), find_activity(name, context.settings.view)
    has_problem = typed_problem.is_typed_problem(name, context)
    if not (quiz or activity or has_problem):
        return None
    own_question = slide.quiz and (slide.quiz.prompt, slide.quiz.choices)
    identity = context.settings.lecture, name, slide.settings, own_question, compute_data_id(context.data)
    return Poll(_compute_digest(*identity), context, quiz, activity, has_problem)


def format_round_id(poll_id: str, record: PollRecord) -> str:
    return f"{poll_id}-{record.round_number}"


def count_open_rounds(record: ClassRecord, room: Room) -> None:
    """Add to `record` the rounds that were left open and have responses. Typed answers are not grouped by cause."""
    for poll_id, poll in record.polls.items():
        if poll.phase == "asking" and (responses := room.get_responses(format_round_id(poll_id, poll))):
            poll.rounds.append(_count_responses(poll, responses, {}))


def _count_responses(
    record: PollRecord, responses: Mapping[str, StoredResponse], causes: dict[str, int]
) -> RoundRecord:
    choices = Counter(response[0] for response in responses.values())
    response_count, value_count = count_responses(responses.values(), bool(record.choices))
    return RoundRecord(response_count, [choices[index] for index in range(len(record.choices))], value_count, causes)


def _build_cause_rows(rounds: list[RoundRecord]) -> list[HistogramRow]:
    """The right answers come first, and then the causes by frequency. The rarest share the last row."""
    totals = Counter[str]()
    for each in rounds:
        totals.update(each.cause_counts)
    labels = [*list(totals)[:1], *sorted(list(totals)[1:], key=lambda label: -totals[label])]
    groups = [(label, [label]) for label in labels]
    if len(groups) > _MAX_CAUSE_ROW_COUNT:
        groups[_MAX_CAUSE_ROW_COUNT - 1 :] = [(format_message("All other causes"), labels[_MAX_CAUSE_ROW_COUNT - 1 :])]
    return [
        HistogramRow(title, [sum(each.cause_counts.get(label, 0) for label in group) for each in rounds])
        for title, group in groups
    ]


def _compute_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
