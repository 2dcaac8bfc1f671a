"""A student's side of a live class: joining a room, responding, and waiting for its next update."""

import threading
from typing import NamedTuple

from core import InputError
from ui.classroom.codes import MAX_TAB_ATTEMPT_COUNT, AttemptLog, normalise_code
from ui.classroom.directory import RoomDirectory
from ui.classroom.messages import StudentResponse
from ui.classroom.room import PRESENCE_TIMEOUT_SECONDS, Connection, Room

_VOTING_WAIT_SECONDS, _IDLE_WAIT_SECONDS = 0.5, 1.0
"""The longest that a student's own request waits for the session's thread. Each wake-up costs CPU time."""


class _SentUpdate(NamedTuple):
    """It has no page, so the session of a disconnected student keeps none alive."""

    version: int
    page_id: str
    superseded: threading.Event
    wait_seconds: float


class Student:
    def __init__(self, directory: RoomDirectory, network: str) -> None:
        self._directory, self._network = directory, network
        self._attempts = AttemptLog(MAX_TAB_ATTEMPT_COUNT)
        self._membership: tuple[Room, Connection] | None = None
        self._sent: _SentUpdate | None = None
        self._token = ""

    @property
    def is_subscribed(self) -> bool:
        return self._sent is not None

    def join_room(self, code: str, token: str) -> None:
        """Raises `InputError` if the tab cannot join. It does little if the tab is in that room already."""
        try:
            room = self._directory.find_room(normalise_code(code), self._network, self._attempts)
        except InputError:
            self.leave_room()
            raise
        # A tab never changes its token, and a connection that did could cast any number of votes.
        self._token, now = self._token or token, self._directory.clock()
        if self._membership:
            current_room, connection = self._membership
            if current_room is room and now - connection.last_seen_at < PRESENCE_TIMEOUT_SECONDS:
                connection.last_seen_at = now
                return
        self.leave_room()
        connection = Connection(self._token, now)
        self._directory.admit_student(room, connection)
        self._membership = room, connection

    def leave_room(self) -> None:
        if self._membership:
            self._membership[0].remove_connection(self._membership[1])
        self._membership = self._sent = None

    def submit_response(self, response: StudentResponse) -> None:
        if self._membership:
            room, connection = self._membership
            room.submit_response(connection.token, response)

    def take_update(self, known_page_id: str) -> bytes | None:
        """Return the room's current `StudentUpdate`. `wait_for_message` then returns only later ones."""
        publication = self._membership[0].publication if self._membership else None
        if publication is None:
            return None
        wait_seconds = _VOTING_WAIT_SECONDS if publication.ballot else _IDLE_WAIT_SECONDS
        self._sent = _SentUpdate(publication.version, publication.page_id, publication.superseded, wait_seconds)
        if publication.is_ended:
            self.leave_room()
        return publication.get_update(known_page_id)

    def wait_for_message(self) -> bytes | None:
        """Return the next `StudentUpdate`, or None after a short wait. Only the lecturer's changes end the wait."""
        if not (self._membership and (sent := self._sent)):
            return None
        self._membership[1].last_seen_at = self._directory.clock()
        update = self.take_update(sent.page_id) if sent.superseded.wait(sent.wait_seconds) else None
        # `Room.drain_requests` ends the wait with no new version.
        return None if self._sent and self._sent.version == sent.version else update
