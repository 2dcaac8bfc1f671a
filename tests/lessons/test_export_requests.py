"""A file is built once for each request, one at a time, within the memory budget, and is sent in parts."""

import base64
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import HeadlessClient
from ui.exports import downloads
from ui.host import exports
from ui.session.memory_budget import MemoryBudget
from ui.session.session import Session
from ui.session.uploads import UploadQueue

LINK = "?steps=2000"


@pytest.fixture
def build_events(monkeypatch):
    """The start and the end of each build of a run's CSV."""
    events, export_run = [], downloads.export_run

    def record_and_export(*arguments):
        events.append("start")
        time.sleep(0.01)  # Another thread can start its build now, unless a lock prevents it.
        events.append("end")
        return export_run(*arguments)

    monkeypatch.setattr(downloads, "export_run", record_and_export)
    return events


def get_content(client):
    return base64.b64decode(client.result["file"]["content"])


def test_a_large_file_comes_in_parts_even_between_other_requests(monkeypatch, build_events):
    expected = get_content(HeadlessClient(LINK).send("save-run"))
    monkeypatch.setattr(exports, "MAX_PART_BYTES", 30_000)
    client = HeadlessClient(LINK).send("save-run")
    parts = [get_content(client)]
    while continuation := client.result["file"]["continuation"]:
        parts.append(get_content(client.send("alpha", "0.01").send("save-more", continuation)))
    assert b"".join(parts) == expected
    assert (max(map(len, parts)), build_events.count("start")) == (30_000, 2)


def test_a_file_is_counted_and_its_eviction_is_reported(monkeypatch):
    size = len(get_content(HeadlessClient(LINK).send("save-run")))
    monkeypatch.setattr(exports, "MAX_PART_BYTES", 1000)
    client = HeadlessClient(LINK).send("save-run")
    session, continuation = client.handler.session, client.result["file"]["continuation"]
    assert session.byte_count > size
    client.evict_session()
    assert session.byte_count < size
    assert "Save it again" in client.send("save-more", continuation).error


def test_files_are_built_one_at_a_time(build_events):
    budget, switch_interval = MemoryBudget(), sys.getswitchinterval()
    clients = [HeadlessClient(session=Session(budget, UploadQueue())) for _ in range(4)]
    with ThreadPoolExecutor(len(clients)) as executor:
        list(executor.map(lambda client: client.send("save-run"), clients))
    assert build_events == ["start", "end"] * len(clients)
    assert sys.getswitchinterval() == pytest.approx(switch_interval)


def test_a_retransmitted_request_does_not_build_its_file_again(build_events):
    client = HeadlessClient(LINK)
    request = client.build_request("save-run")
    assert get_content(client.send_request(request)) == get_content(client.send_request(request))
    assert build_events.count("start") == 1
    client.send("save-run")
    assert build_events.count("start") == 2
