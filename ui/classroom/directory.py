"""All the rooms of a server: opening, finding, admitting to and expiring them."""

import hmac
import threading
import time
from collections.abc import Callable

from core import InputError
from core.text.formatting import format_message
from ui.classroom.codes import MAX_ADDRESS_ATTEMPT_COUNT, AttemptLog, derive_code
from ui.classroom.room import ROOM_BYTES, Connection, Room
from ui.classroom.student_pages import encode_message_page
from ui.lectures.class_limits import MAX_CONNECTION_COUNT, MAX_ROOM_COUNT, MAX_STUDENT_COUNT, ROOM_TIMEOUT_SECONDS
from ui.session.memory_budget import MemoryBudget

_MAX_CLOSED_ROOM_COUNT = 100
_MAX_NETWORK_COUNT = 1000
"""The networks whose wrong codes are remembered, and the networks that one room remembers."""


class RoomDirectory:
    def __init__(
        self,
        budget: MemoryBudget,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.clock, self.sleep = clock, sleep
        self._budget = budget
        self._lock = threading.RLock()
        self._rooms: dict[str, Room] = {}
        self._closed_rooms: dict[str, Room] = {}
        self._attempts: dict[str, AttemptLog] = {}
        self._expiry_timer: threading.Timer | None = None

    def open_room(self, secret: str, network: str) -> Room:
        """Return the room that `secret` controls, and create it if there is none. Raises `InputError` at a limit."""
        with self._lock:
            room = self.find_controlled_room(secret) or self._create_room(secret)
            room.lecturer_seen_at = self.clock()
            _remember_network(room, network)
            return room

    def find_controlled_room(self, secret: str) -> Room | None:
        with self._lock:
            self._expire_rooms()
            rooms = self._rooms.values()
            return next((room for room in rooms if hmac.compare_digest(room.secret.encode(), secret.encode())), None)

    def close_room(self, room: Room) -> None:
        """Empty `room`. Its code still finds its last page, for a phone that was asleep or between two requests."""
        with self._lock:
            room.publish_end(encode_message_page("The class has ended", "Thank you for taking part."))
            self._rooms.pop(room.code, None)
            self._closed_rooms[room.code] = room
            if len(self._closed_rooms) > _MAX_CLOSED_ROOM_COUNT:
                del self._closed_rooms[next(iter(self._closed_rooms))]

    def find_room(self, code: str, network: str, tab_attempts: AttemptLog) -> Room:
        """Raises `InputError` if no room has `code`, or if the tab or its network has tried too many wrong codes.

        A network's limit does not apply to a room that it has reached before. A lecture hall often has one address,
        and this keeps one student's wrong codes from locking out the rest.
        """
        with self._lock:
            self._expire_rooms()
            room, now = self._rooms.get(code) or self._closed_rooms.get(code), self.clock()
            network_attempts = self._attempts.pop(network, None) or AttemptLog(MAX_ADDRESS_ATTEMPT_COUNT)
            self._attempts[network] = network_attempts
            if len(self._attempts) > _MAX_NETWORK_COUNT:
                del self._attempts[next(iter(self._attempts))]
            logs = [tab_attempts] if room and network in room.networks else [tab_attempts, network_attempts]
            if not all(log.allows_attempt(code, now) for log in logs):
                raise InputError(format_message("Too many wrong codes were tried. Wait one minute, and try again."))
            if room is None or room.publication is None:
                for log in logs:
                    log.record_failure(code, now)
                raise InputError(format_message("No live class has this code now. Check it on the projector."))
            if code in self._rooms:
                _remember_network(room, network)
            return room

    def admit_student(self, room: Room, connection: Connection) -> None:
        """Raises `InputError` if the room or the server is full. A student who is reconnecting counts once."""
        with self._lock:
            now = self.clock()
            tokens = {each.token for each in room.list_connections(now)}
            if connection.token not in tokens and len(tokens) >= MAX_STUDENT_COUNT:
                raise InputError(
                    format_message("This class is full: it has {limit} students.", limit=MAX_STUDENT_COUNT)
                )
            if sum(len(each.list_connections(now)) for each in self._rooms.values()) >= MAX_CONNECTION_COUNT:
                template = "This server is full: its live classes have {limit} students."
                raise InputError(format_message(template, limit=MAX_CONNECTION_COUNT))
            room.add_connection(connection)

    def _create_room(self, secret: str) -> Room:
        if len(self._rooms) >= MAX_ROOM_COUNT:
            template = "This server already has {limit} live classes, which is its limit. Try again later."
            raise InputError(format_message(template, limit=MAX_ROOM_COUNT))
        if not self._budget.can_allocate(ROOM_BYTES):
            raise InputError(format_message("The server is busy, and has no memory for a live class. Try again later."))
        code = derive_code(secret)
        if code in self._rooms:
            raise InputError(format_message("Another class has this code. Start a new live class."))
        room = self._rooms[code] = Room(secret, code, self.clock())
        self._budget.register_consumer(room)
        if self._expiry_timer is None:
            self._schedule_expiry()
        return room

    def _expire_rooms(self) -> None:
        deadline = self.clock() - ROOM_TIMEOUT_SECONDS
        for room in [room for room in self._rooms.values() if room.lecturer_seen_at <= deadline]:
            self.close_room(room)

    def _schedule_expiry(self) -> None:
        """While there are rooms, expire them once a minute, even if no request arrives."""
        with self._lock:
            self._expire_rooms()
            self._expiry_timer = threading.Timer(60, self._schedule_expiry) if self._rooms else None
            if self._expiry_timer:
                self._expiry_timer.daemon = True
                self._expiry_timer.start()


def _remember_network(room: Room, network: str) -> None:
    if len(room.networks) < _MAX_NETWORK_COUNT:
        room.networks.add(network)
