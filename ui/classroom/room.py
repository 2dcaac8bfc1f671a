"""One class in the server's memory: what its students see, who is connected, and the responses of recent rounds."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from core import InputError
from core.text.formatting import format_message
from core.text.typed_number import parse_typed_number
from ui.classroom.messages import MAX_VALUE_LENGTH, ClassCounts, PollState, StudentResponse, StudentUpdate
from ui.lectures.class_limits import MAX_STUDENT_COUNT

ROOM_BYTES = 5_000_000
"""What a room reserves in the memory budget, so that no response is refused for lack of memory."""
MAX_STORED_ROUND_COUNT = 24
"""If the lecturer returns to an older round that is still open, the students' tabs send their responses again."""
PRESENCE_TIMEOUT_SECONDS = 10.0
_DRAIN_PASS_COUNT, _DRAIN_PASS_SECONDS = 2, 0.1
_NO_PAGE = msgspec.Raw(b"null")

type StoredResponse = tuple[int | None, *tuple[str, ...]]
"""The choice, and then the values."""


@dataclass(frozen=True)
class ValueRange:
    label: str
    low: float
    high: float


@dataclass(frozen=True)
class Ballot:
    """The responses that an open round accepts."""

    round_id: str
    choice_count: int
    ranges: Sequence[ValueRange]

    def validate_response(self, response: StudentResponse) -> None:
        is_choice_valid = response.choice is None or response.choice in range(self.choice_count)
        is_empty = response.choice is None and not response.values
        if is_empty or not is_choice_valid or len(response.values) not in (0, len(self.ranges)):
            raise InputError(format_message("That is not an answer to this question."))
        for text, limits in zip(response.values, self.ranges, strict=False):
            if (
                not 0 < len(text) <= MAX_VALUE_LENGTH
                or not limits.low <= parse_value(text, limits.label) <= limits.high
            ):
                template = "{label} must be a number from {low} to {high}, of at most {length} characters."
                raise InputError(format_message(template, **vars(limits), length=MAX_VALUE_LENGTH))


def parse_value(text: str, label: str = "") -> float:
    """Return the number that a student sent, or NaN if it is not finite."""
    return parse_typed_number(text, label).get_nearest_reading(0)


def count_responses(responses: Collection[StoredResponse], has_choices: bool) -> tuple[int, int]:
    """Return the number that answer the question, which takes a choice if it has any, and the number with values."""
    value_count = sum(len(response) > 1 for response in responses)
    return sum(response[0] is not None for response in responses) if has_choices else value_count, value_count


@dataclass(frozen=True)
class Publication:
    """A `StudentUpdate`, encoded once for the whole room."""

    version: int
    page_id: str
    poll: PollState | None
    with_page: bytes
    without_page: bytes
    ballot: Ballot | None
    is_ended: bool
    superseded: threading.Event = field(default_factory=threading.Event)

    def get_update(self, known_page_id: str) -> bytes:
        return self.without_page if known_page_id == self.page_id else self.with_page


@dataclass(eq=False)
class Connection:
    """A student's connection to a room. A reload gives a new connection with the same `token`."""

    token: str
    last_seen_at: float


class Room:
    """A `MemoryConsumer` of fixed size."""

    byte_count = required_bytes = ROOM_BYTES
    eviction_rank = (True, 0.0)

    def __init__(self, secret: str, code: str, now: float) -> None:
        self.secret, self.code = secret, code
        self.lecturer_seen_at = now
        self.networks: set[str] = set()
        """The networks from which the lecturer or a student has reached the room."""
        self.source_key: object = None
        """What the current publication was built from."""
        self.publication: Publication | None = None
        self._epoch, self._version = secrets.token_hex(4), 0
        self._lock = threading.Lock()
        self._connections: set[Connection] = set()
        self._rounds: dict[str, dict[str, StoredResponse]] = {}

    def evict_next(self) -> bool:
        return False

    def publish_page(self, page: bytes, poll: PollState | None = None, ballot: Ballot | None = None) -> None:
        """Show students `page`, an encoded `PagePayload`. Responses are accepted only for `ballot`."""
        self._publish_update(page, poll, ballot, is_ended=False)

    def publish_end(self, page: bytes) -> None:
        """Release all else, since the session of a disconnected student may refer to the room for a long time."""
        self._publish_update(page, None, None, is_ended=True)
        with self._lock:
            self._rounds, self._connections, self.networks, self.source_key = {}, set(), set(), None
            self.byte_count = self.required_bytes = 0

    def _publish_update(self, page: bytes, poll: PollState | None, ballot: Ballot | None, is_ended: bool) -> None:
        page_id = hashlib.sha256(page).hexdigest()[:16]
        with self._lock:
            previous = self.publication
            if previous and (previous.page_id, previous.poll, previous.ballot) == (page_id, poll, ballot):
                return
            self._version += 1
            with_page, without_page = (
                msgspec.json.encode(StudentUpdate(self._epoch, self._version, page_id, content, poll, is_ended))
                for content in (msgspec.Raw(page), _NO_PAGE)
            )
            if ballot:
                self._rounds[ballot.round_id] = self._rounds.pop(ballot.round_id, {})
                if len(self._rounds) > MAX_STORED_ROUND_COUNT:
                    del self._rounds[next(iter(self._rounds))]
            self.publication = Publication(self._version, page_id, poll, with_page, without_page, ballot, is_ended)
        if previous:
            previous.superseded.set()

    def submit_response(self, token: str, response: StudentResponse) -> None:
        """Replace the response of `token`. Raises `InputError` if it is invalid, or its round is not open."""
        stored: StoredResponse = (response.choice, *tuple[str, ...](response.values))
        with self._lock:
            responses, ballot = self._rounds.get(response.round_id, {}), self.publication and self.publication.ballot
            if responses.get(token) == stored:
                return
            if not ballot or ballot.round_id != response.round_id:
                raise InputError(format_message("The vote had closed, so that answer was not counted."))
            ballot.validate_response(response)
            if token not in responses and len(responses) >= MAX_STUDENT_COUNT:
                template = "This question already has {limit} responses, which is the limit."
                raise InputError(format_message(template, limit=MAX_STUDENT_COUNT))
            responses[token] = stored

    def drain_requests(self, sleep: Callable[[float], None]) -> None:
        """Wake the students' sessions, and give them time to handle the responses that have reached the server.

        A session that waits on the room sees a request only when its wait ends. A phone sends one request at a time,
        so a choice and then values take two passes.
        """
        for _ in range(_DRAIN_PASS_COUNT):
            with self._lock:
                if not (previous := self.publication):
                    return
                self.publication = replace(previous, superseded=threading.Event())
            previous.superseded.set()
            sleep(_DRAIN_PASS_SECONDS)

    def close_round(self) -> None:
        """Refuse responses from now on, so that none is acknowledged after the round has been counted."""
        with self._lock:
            if self.publication:
                self.publication, self.source_key = replace(self.publication, ballot=None), None

    def get_responses(self, round_id: str) -> dict[str, StoredResponse]:
        with self._lock:
            return dict(self._rounds.get(round_id, {}))

    def get_counts(self, round_id: str, now: float, has_choices: bool = False) -> ClassCounts:
        counts = count_responses(self.get_responses(round_id).values(), has_choices)
        tokens = {connection.token for connection in self.list_connections(now)}
        return ClassCounts(round_id, len(tokens), *counts)

    def list_connections(self, now: float) -> set[Connection]:
        with self._lock:
            self._connections = {
                connection
                for connection in self._connections
                if now - connection.last_seen_at < PRESENCE_TIMEOUT_SECONDS
            }
            return set(self._connections)

    def add_connection(self, connection: Connection) -> None:
        with self._lock:
            self._connections.add(connection)

    def remove_connection(self, connection: Connection) -> None:
        with self._lock:
            self._connections.discard(connection)
