"""The limits of live classes: wrong codes, rooms, students, time and memory."""

import json
import secrets

import pytest

from tests.lessons.live_class import LiveServer, Phone, Projector
from ui.classroom.codes import MAX_ADDRESS_ATTEMPT_COUNT, MAX_TAB_ATTEMPT_COUNT, get_network_key
from ui.classroom.messages import MAX_VALUE_LENGTH, StudentResponse
from ui.classroom.room import MAX_STORED_ROUND_COUNT, PRESENCE_TIMEOUT_SECONDS, ROOM_BYTES, Ballot, Room, ValueRange
from ui.lectures.class_limits import MAX_CONNECTION_COUNT, MAX_ROOM_COUNT, MAX_STUDENT_COUNT, ROOM_TIMEOUT_SECONDS
from ui.session.deep_size import measure_deep_size

WRONG_CODES = [f"{number:08}" for number in range(100)]


@pytest.fixture
def server():
    return LiveServer()


def test_a_tab_that_tries_many_wrong_codes_has_to_wait(server):
    code, phone = Projector(server).start_class().code, Phone(server, "123")
    assert "has 8 letters and digits, and this one has 3" in phone.error
    for phone.code in WRONG_CODES[:MAX_TAB_ATTEMPT_COUNT]:
        assert "No live class" in phone.follow_class().error
    phone.code = code
    assert "Too many wrong codes" in phone.follow_class().error
    server.now += 61
    assert not phone.follow_class().error


def test_a_new_connection_does_not_reset_the_limit_and_a_hall_is_not_locked_out(server):
    hall_code, other_code = (Projector(server).start_class().code for _ in range(2))
    assert not Phone(server, hall_code, "hall").error
    errors = [Phone(server, code, "hall").error for code in WRONG_CODES]
    assert sum("No live class" in error for error in errors) == MAX_ADDRESS_ATTEMPT_COUNT
    assert Phone(server, other_code, "hall").error == errors[-1]
    assert "Too many wrong codes" in errors[-1]
    assert not Phone(server, hall_code, "hall").error
    assert not Phone(server, other_code, "elsewhere").error


def test_a_class_that_retries_its_code_during_a_restart_stays_within_the_limit(server):
    projector, restarted = Projector(server).start_class(), LiveServer()
    phones = [Phone(restarted, projector.code, "hall") for _ in range(2 * MAX_ADDRESS_ATTEMPT_COUNT)]
    assert all("No live class" in phone.error for phone in phones)
    projector.connect_to(restarted)
    assert not any(phone.follow_class().error for phone in phones)


def test_the_addresses_of_one_ipv6_prefix_share_a_limit():
    assert get_network_key("2001:db8::1") == get_network_key("2001:db8::2:3") != get_network_key("2001:db8:1::1")
    assert get_network_key("::ffff:192.0.2.1") == get_network_key("192.0.2.1") != get_network_key("192.0.2.2")


def test_a_room_beyond_the_limit_is_refused_until_one_ends(server):
    projectors = [Projector(server).start_class() for _ in range(MAX_ROOM_COUNT)]
    refused = Projector(server).send("start-class", "")
    assert f"already has {MAX_ROOM_COUNT} live classes" in refused.error
    assert (refused.live, refused.storage_entries) == (None, {})
    projectors[0].send("end-class")
    refused.start_class()


def test_a_full_room_refuses_a_new_student_and_readmits_its_own(server):
    code, other_code = (Projector(server).start_class().code for _ in range(2))
    phones = [Phone(server, code) for _ in range(MAX_STUDENT_COUNT)]
    assert not any(phone.error for phone in phones)
    assert f"full: it has {MAX_STUDENT_COUNT} students" in Phone(server, code).error
    assert not Phone(server, code, token=phones[0].token).error
    errors = [Phone(server, other_code).error for _ in range(MAX_CONNECTION_COUNT - MAX_STUDENT_COUNT)]
    assert not any(errors[:-1])
    assert "This server is full" in errors[-1]
    server.now += PRESENCE_TIMEOUT_SECONDS
    assert not Phone(server, code).error


def test_a_room_expires_without_its_lecturer_and_leaves_the_budget(server):
    projector = Projector(server).start_class()
    server.now += ROOM_TIMEOUT_SECONDS - 1
    projector.send("renew")
    server.now += ROOM_TIMEOUT_SECONDS - 1
    phone = Phone(server, projector.code)
    assert (phone.error, server.budget.required_bytes) == ("", ROOM_BYTES)
    server.now += 1
    assert Phone(server, projector.code).update["is_ended"]
    assert phone.receive_feed()
    assert phone.update["is_ended"]
    assert server.budget.required_bytes == 0
    projector.send("renew")
    assert not Phone(server, projector.code).update["is_ended"]


def test_a_class_ends_after_twelve_hours(server):
    projector = Projector(server).start_class()
    record = json.loads(projector.storage_entries["class"][1])
    record["started_at"] -= 12 * 3600 + 1
    projector.storage_entries["class"] = ("older", json.dumps(record))
    assert projector.send("open").live is None
    assert Phone(server, projector.code).update["is_ended"]


def test_a_room_is_refused_when_the_budget_has_no_memory_for_it():
    server = LiveServer(limit_bytes=1.5 * ROOM_BYTES)
    projector = Projector(server).start_class()
    assert "has no memory for a live class" in Projector(server).send("start-class", "").error
    other = Projector(LiveServer()).start_class()
    assert "Your live class is paused" in json.dumps(other.connect_to(server).scene["notices"])
    projector.send("end-class")
    assert other.send("open").live["invitation"]["code"] == other.code


def test_the_fullest_room_fits_in_its_reservation():
    room, ranges = Room("secret", "code", 0), [ValueRange("θ", -1, 1)] * 2
    tokens = [secrets.token_hex(16) for _ in range(MAX_STUDENT_COUNT)]
    for number in range(MAX_STORED_ROUND_COUNT + 1):
        room.publish_page(b'"%s"' % (b"x" * 500_000), None, Ballot(str(number), 2, ranges))
        for token in tokens:
            values = [f"0.{number}".ljust(MAX_VALUE_LENGTH, "1") for _ in ranges]
            room.submit_response(token.upper(), StudentResponse(str(number), 1, values))
    assert not room.get_responses("0")
    assert ROOM_BYTES / 2 < measure_deep_size(room) < ROOM_BYTES
