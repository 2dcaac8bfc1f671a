"""The lecturer's side of a live class: its actions, and the publication of each scene to the room."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import msgspec

from core import InputError
from core.text.formatting import format_message, use_notation
from ui.classroom.counts_file import write_counts_csv
from ui.classroom.directory import RoomDirectory
from ui.classroom.invitation import build_invitation
from ui.classroom.messages import ClassCounts, LecturerState
from ui.classroom.poll_pages import apply_poll
from ui.classroom.polls import Poll, count_open_rounds, find_poll, format_round_id
from ui.classroom.room import Room
from ui.classroom.student_pages import encode_message_page, render_student_page
from ui.framework.actions import Download, Handlers
from ui.framework.context import AppContext
from ui.importing.data_context import DATA_PAGE
from ui.lectures.built_in import create_built_in_lecture
from ui.lectures.class_data import compute_data_id, get_own_data, list_own_datasets
from ui.lectures.class_limits import MAX_CLASS_SECONDS, MAX_POLL_COUNT, MAX_ROUND_COUNT
from ui.lectures.class_record import ClassRecord, PollRecord, load_class_record, save_class_record
from ui.lectures.history import load_draft
from ui.lectures.navigation import open_draft_slide
from ui.lectures.validation import TEACH_PAGE
from ui.rendering.scene_builder import RenderedPage, ResolvedPage, render_scene
from ui.scene.widgets import Button, Group, Paragraph
from ui.session.session import Session
from ui.session.settings import DRAFT_DECK, ResetTrigger
from ui.session.url_state import StateUpdate

_WAIT_SECONDS = 0.04
"""The longest that one of the lecturer's requests waits for the session's thread."""
_COUNTS_INTERVAL_SECONDS = 0.4


@dataclass
class _Subscription:
    room: Room
    has_choices: bool
    counts: ClassCounts
    """The last that were sent."""
    checked_at: float = 0.0


class Lecturer:
    """The class's state is in the tab's `ClassRecord`, so any request can restore its room."""

    def __init__(self, directory: RoomDirectory, session: Session, network: str) -> None:
        self._directory, self._session, self._network = directory, session, network
        self._subscription: _Subscription | None = None
        self.join_url = ""

    @property
    def handlers(self) -> Handlers:
        """They receive the `ResolvedPage`. The value of a poll's action is the id of the round that was on screen."""
        return {
            "start-class": self._start_class,
            "resume-class": self._resume_class,
            "end-class": self._end_class,
            "save-counts": self._save_counts,
            "share-data": self._share_data,
            "show-results": self._show_results,
            "vote-again": self._vote_again,
            "reveal-answer": self._reveal_answer,
            "run-class": self._run_class,
        }

    @property
    def is_subscribed(self) -> bool:
        return self._subscription is not None

    def wait_for_message(self) -> bytes | None:
        """Return the `ClassCounts` if they have changed, or None, after a short wait."""
        time.sleep(_WAIT_SECONDS)
        subscription, now = self._subscription, self._directory.clock()
        if subscription is None or now - subscription.checked_at < _COUNTS_INTERVAL_SECONDS:
            return None
        previous = subscription.counts
        counts = subscription.room.get_counts(previous.round_id, now, subscription.has_choices)
        subscription.counts, subscription.checked_at = counts, now
        return None if counts == previous else msgspec.json.encode(counts)

    def present_page(self, page: RenderedPage, is_final: bool) -> tuple[RenderedPage, LecturerState | None]:
        """Return the page for the projector. Unless a drag is in progress, send the room its version of the page."""
        self._subscription, record = None, load_class_record(self._session)
        if record is None or not record.secret:
            return page, None
        if time.time() - record.started_at > MAX_CLASS_SECONDS:
            self._close_room(record)
            return page, None
        with use_notation(page.source.url_state.notation):
            try:
                room = self._directory.open_room(record.secret, self._network)
            except InputError as error:
                message = format_message("Your live class is paused. {cause}", cause=error)
                page.chrome.notices = [Paragraph(message, "bad"), *page.chrome.notices]
                return page, None
            return self._present_in_room(page, record, room, is_final)

    def _present_in_room(
        self, page: RenderedPage, record: ClassRecord, room: Room, is_final: bool
    ) -> tuple[RenderedPage, LecturerState]:
        source, now = page.source, self._directory.clock()
        invitation = self._session.get_or_compute(
            ("invitation", room.code, self.join_url), partial(build_invitation, room.code, self.join_url)
        )
        if not _is_class_slide(source, record):
            if room.publication is None:
                room.publish_page(encode_message_page("You have joined", "The next scene will appear here."))
            return page, LecturerState(invitation, False, room.get_counts("", now))

        poll, record.slide_number = find_poll(source), source.url_state.params["lecture"]
        if poll and poll.id not in record.polls:
            kept_polls = list(record.polls.items())[1 - MAX_POLL_COUNT :]
            record.polls = dict(kept_polls) | {poll.id: poll.create_record(page.chrome.title)}
        save_class_record(self._session, record)
        is_data_shared = _get_own_data_id(source) in ("", *record.shared_data_ids)
        if is_final:
            _publish_slide(room, source, poll, record, is_data_shared)
        if not is_data_shared:
            message = format_message("This scene uses your own data, so it has not been sent to the class.")
            button = Button("share-data", format_message("Send my data to the class"))
            page.chrome.notices = [Group([Paragraph(message, "ask"), button]), *page.chrome.notices]

        has_choices = bool(poll and poll.open_quiz.choices)
        counts = room.get_counts(format_round_id(poll.id, record.polls[poll.id]) if poll else "", now, has_choices)
        self._subscription = _Subscription(room, has_choices, counts)
        if poll is None:
            return page, LecturerState(invitation, True, counts)
        poll_record = record.polls[poll.id]
        runs_label = poll.activity.runs_label if poll.activity and _can_run_class(poll_record) else ""
        poll_state, can_vote_again = poll.build_state(poll_record, shows_causes=True), _can_vote_again(poll_record)
        state = LecturerState(invitation, True, counts, poll_state, can_vote_again, format_message(runs_label))
        return apply_poll(page, poll, poll_record, is_student=False), state

    def _start_class(self, page: ResolvedPage, value: str | None) -> StateUpdate:
        """`value` is the lecture's `deck`. The Teach page has said which of the lecturer's data this shares."""
        previous, deck = load_class_record(self._session), DRAFT_DECK if value else ""
        if previous and previous.secret:
            return self._resume_class(page)
        shared_ids = list(map(compute_data_id, list_own_datasets(page.context, deck))) if page.context else []
        update, secret = _open_class_slide(page.app, deck, 1), secrets.token_urlsafe(24)
        room = self._directory.open_room(secret, self._network)
        save_class_record(self._session, ClassRecord(secret, room.code, time.time(), deck, shared_ids))
        return update

    def _resume_class(self, page: ResolvedPage) -> StateUpdate:
        record = self._require_record()
        return _open_class_slide(page.app, record.deck, record.slide_number)

    def _end_class(self, _page: ResolvedPage) -> StateUpdate:
        self._close_room(self._require_record())
        return StateUpdate({"present": None}, ResetTrigger.NEW_RUN | ResetTrigger.NEW_VIEW, TEACH_PAGE)

    def _close_room(self, record: ClassRecord) -> None:
        """The record keeps the counts, including those of rounds that were open."""
        if room := self._directory.find_controlled_room(record.secret):
            room.close_round()
            count_open_rounds(record, room)
            self._directory.close_room(room)
        record.secret = ""
        save_class_record(self._session, record)

    def _save_counts(self, _page: ResolvedPage) -> Download:
        record = self._require_record()
        if room := self._directory.find_controlled_room(record.secret):
            count_open_rounds(record, room)
        return Download("class-counts.csv", "text/csv", write_counts_csv(record))

    def _share_data(self, page: ResolvedPage) -> None:
        record = self._require_record()
        record.shared_data_ids = [*record.shared_data_ids[-MAX_POLL_COUNT:], _get_own_data_id(page)]
        save_class_record(self._session, record)

    def _show_results(self, page: ResolvedPage, value: str) -> None:
        with self._edit_poll(page, value) as (poll, record, room):
            self._close_open_round(poll, record, room)

    def _vote_again(self, page: ResolvedPage, value: str) -> None:
        with self._edit_poll(page, value) as (_, record, _):
            if _can_vote_again(record):
                record.phase = "asking"

    def _reveal_answer(self, page: ResolvedPage, value: str) -> StateUpdate | None:
        with self._edit_poll(page, value) as (poll, record, room):
            if record.is_revealed:
                return None
            self._close_open_round(poll, record, room)
            slide_page = render_scene(page)
            # A question's own runs are its answer, so they play before the class's runs.
            is_slide_first = poll.quiz and slide_page.scene.timeline
            record.phase = "class_runs" if record.values and not is_slide_first else "revealed"
            # If the lecturer has changed the run, the answer is about the original one.
            return StateUpdate(triggers=ResetTrigger.NEW_RUN) if poll.quiz and not slide_page.chrome.quiz else None

    def _run_class(self, page: ResolvedPage, value: str) -> None:
        with self._edit_poll(page, value) as (_, record, _):
            if _can_run_class(record):
                record.phase = "class_runs"

    def _close_open_round(self, poll: Poll, record: PollRecord, room: Room) -> None:
        if record.phase == "asking":
            room.drain_requests(self._directory.sleep)
            room.close_round()
            poll.close_round(record, room.get_responses(format_round_id(poll.id, record)))

    @contextmanager
    def _edit_poll(self, page: ResolvedPage, round_id: str) -> Iterator[tuple[Poll, PollRecord, Room]]:
        """Raises `InputError` unless `round_id` is the current round of the page's poll."""
        record = self._require_record()
        poll = find_poll(page) if record.secret and _is_class_slide(page, record) else None
        if not poll or poll.id not in record.polls or format_round_id(poll.id, record.polls[poll.id]) != round_id:
            raise InputError(format_message("That question is no longer on screen, so nothing has changed."))
        yield poll, record.polls[poll.id], self._directory.open_room(record.secret, self._network)
        save_class_record(self._session, record)

    def _require_record(self) -> ClassRecord:
        if record := load_class_record(self._session):
            return record
        raise InputError(format_message("This tab has no live class. Start one on the Teach page."))


def _open_class_slide(app: AppContext, deck: str, number: int) -> StateUpdate:
    slides = load_draft(app).slides if deck else create_built_in_lecture().slides
    if not slides:
        raise InputError(format_message("Your lecture has no scenes yet."))
    number = min(max(number, 1), len(slides))
    if deck:
        return open_draft_slide(app.registry.schema, number, slides[number - 1].page, present=True)
    changes = {"lecture": number, "deck": None, "problem": None, "present": True}
    return StateUpdate(changes, ResetTrigger.NEW_RUN, slides[number - 1].page)


def _is_class_slide(page: ResolvedPage, record: ClassRecord) -> bool:
    return page.slide is not None and page.url_state.params.get("deck", "") == record.deck


def _get_own_data_id(page: ResolvedPage) -> str:
    """Return the id of the page's data, or "" if it is one of the app's examples or practice problems."""
    data = get_own_data(page.context) if page.context and page.view.uses_data else None
    return compute_data_id(data) if data else ""


def _can_vote_again(record: PollRecord) -> bool:
    return record.phase == "results" and len(record.rounds) < MAX_ROUND_COUNT


def _can_run_class(record: PollRecord) -> bool:
    return record.phase == "revealed" and bool(record.values)


def _publish_slide(
    room: Room, source: ResolvedPage, poll: Poll | None, record: ClassRecord, is_data_shared: bool
) -> None:
    """Build and encode the students' page, unless the room already has it."""
    url_state, poll_record = source.url_state, record.polls[poll.id] if poll else None
    source_key = (
        source.lecture and source.lecture.id,
        {key: value for key, value in url_state.params.items() if key != "present"},
        source.context and compute_data_id(source.context.unscaled_data),
        poll_record and (poll_record.phase, poll_record.round_number),
        is_data_shared,
    )
    if source_key == room.source_key:
        return
    # The Data page shows parts of the lecturer's file that no scene uses.
    if source.context is None or url_state.page == DATA_PAGE or not is_data_shared:
        room.publish_page(encode_message_page("Look at the projector", "This scene is not sent to phones."))
    elif poll and poll_record:
        page = apply_poll(render_student_page(source), poll, poll_record, is_student=True)
        state = poll.build_state(poll_record, shows_causes=poll_record.is_revealed)
        room.publish_page(msgspec.json.encode(page.to_payload()), state, poll.build_ballot(poll_record))
    else:
        room.publish_page(msgspec.json.encode(render_student_page(source).to_payload()))
    room.source_key = source_key
