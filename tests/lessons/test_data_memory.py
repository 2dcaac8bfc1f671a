"""The memory bounds that sessions share, at a small scale. benchmarks/memory.py measures the real ones."""

import base64
import gc
import random
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pytest

from core import read_table
from core.table import MAX_BYTES, open_table
from tests.lessons.uploading import (
    ADS_CSV,
    build_chunk,
    encode_csv,
    get_control,
    get_page_text,
    get_points,
    replace_with_file,
    upload_file,
)
from tests.support import HeadlessClient, find_widgets
from ui.lessons.registry import REGISTRY
from ui.session import persistence, source_file
from ui.session.dataset_store import BYTES_PER_ROW
from ui.session.memory_budget import MemoryBudget
from ui.session.session import Session
from ui.session.uploads import UploadQueue

ROW_COUNT = 5000
COLUMNS = np.random.default_rng(0).normal(size=(3, ROW_COUNT))
LARGE_CSV = encode_csv(COLUMNS)
DATA_BYTES = BYTES_PER_ROW * ROW_COUNT


@dataclass
class SmallServer:
    """It has capacity for two `LARGE_CSV` in transit, and for the data of three."""

    budget: MemoryBudget = field(
        default_factory=lambda: MemoryBudget(3 * DATA_BYTES + 2000, reserve_bytes=60_000, large_bytes=30_000)
    )
    queue: UploadQueue = field(default_factory=lambda: UploadQueue(2 * len(LARGE_CSV)))

    def connect(self, link=""):
        return HeadlessClient(link, session=Session(self.budget, self.queue))

    def is_within_budget(self):
        return self.budget.byte_count <= self.budget.limit_bytes + self.budget.reserve_bytes


@pytest.fixture
def server(monkeypatch):
    """Browser storage can hold neither `LARGE_CSV` nor its points."""
    monkeypatch.setattr(persistence, "MAX_PERSISTED_ROW_COUNT", 1000)
    monkeypatch.setattr(source_file, "_MAX_COMPRESSIBLE_BYTES", 100_000)
    return SmallServer()


@pytest.fixture
def parsed_names(monkeypatch):
    """The name of each file that is parsed. Parsing two at once fails."""
    names, lock = [], threading.Lock()

    def record_and_open(content, name, *choices):
        assert lock.acquire(blocking=False)
        names.append(name)
        try:
            return open_table(content, name, *choices)
        finally:
            lock.release()

    monkeypatch.setattr(source_file, "open_table", record_and_open)
    return names


def send_first_chunk(client):
    return client.send("chunk", build_chunk("large.csv", LARGE_CSV, 0, 1000)).result["kind"] != "upload_deferred"


def send_last_chunk(client):
    return client.send("chunk", build_chunk("large.csv", LARGE_CSV, 1000)).result["kind"] != "upload_deferred"


def test_a_third_file_waits_for_a_slot_and_a_small_one_does_not(server):
    first, second, third = server.connect(), server.connect(), server.connect()
    assert [send_first_chunk(client) for client in (first, second, third)] == [True, True, False]
    assert upload_file(server.connect(), "ads.csv", ADS_CSV).context.unscaled_data.m == 6
    assert [send_last_chunk(first), send_first_chunk(third), send_last_chunk(third)] == [True] * 3
    assert np.array_equal(third.context.unscaled_data.x, COLUMNS[0])


def test_an_abandoned_file_releases_its_slot(server):
    stalled, closed, *waiting = (server.connect() for _ in range(4))
    assert [send_first_chunk(stalled), send_first_chunk(closed)] == [True, True]
    closed.handler.session.expire(closed.handler.session.mark_disconnected())
    assert [send_first_chunk(client) for client in waiting] == [True, False]
    server.queue.chunk_timeout_seconds = 0
    assert send_first_chunk(waiting[1])
    assert not send_last_chunk(stalled)
    assert [send_first_chunk(stalled), send_last_chunk(stalled)] == [True, True]
    assert stalled.context.unscaled_data.m == ROW_COUNT


def test_only_the_latest_upload_counts(server, parsed_names):
    client = server.connect()
    send_first_chunk(client)
    upload_file(client, "ads.csv", ADS_CSV)
    assert not send_last_chunk(client)
    assert (client.send("alpha", "0.00001").context.unscaled_data.m, parsed_names) == (6, ["ads.csv"])


def test_a_repeated_chunk_changes_nothing_and_the_file_is_parsed_once(parsed_names):
    client = HeadlessClient("data")
    send_first_chunk(client)
    for _ in range(2):
        client.send("chunk", build_chunk("large.csv", LARGE_CSV, 1000, 2000))
    last_request = client.build_request("chunk", build_chunk("large.csv", LARGE_CSV, 2000))
    for _ in range(3):
        assert "large.csv: 5,000 examples" in get_page_text(client.send_request(last_request))
    client.send("data-set", "upload").send("x-column", "1").send("undo").navigate("descent").navigate("data")
    assert np.array_equal(client.context.unscaled_data.x, COLUMNS[0])
    assert parsed_names == ["large.csv"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"size": MAX_BYTES + 1}, "larger than 25 MB"), ({"size": 3}, "damaged"), ({"content": "?"}, "damaged")],
)
def test_an_invalid_chunk_is_rejected_at_once(change, cause):
    assert cause in HeadlessClient().send("chunk", build_chunk("ads.csv", ADS_CSV) | change).error


def test_files_are_parsed_one_at_a_time(server, parsed_names):
    clients = [server.connect() for _ in range(8)]
    with ThreadPoolExecutor(len(clients)) as executor:
        list(executor.map(lambda client: upload_file(client, "ads.csv", ADS_CSV), clients))
    assert [client.send("open").context.unscaled_data.m for client in clients] == [6] * 8


def test_a_full_server_keeps_all_data_and_says_that_it_is_busy(server):
    clients = [upload_file(server.connect("data"), "large.csv", LARGE_CSV) for _ in range(4)]
    assert "The server is busy" in clients[3].error
    assert [client.send("open").context.unscaled_data.m for client in clients] == [ROW_COUNT] * 3 + [28]
    assert server.is_within_budget()
    assert upload_file(clients[3], "ads.csv", ADS_CSV).context.unscaled_data.m == 6

    clients[0].handler.session.mark_disconnected()
    assert replace_with_file(clients[3], "large.csv", LARGE_CSV).context.unscaled_data.m == ROW_COUNT
    assert server.is_within_budget()
    assert "large.csv has more" in get_page_text(clients[0].send("open"))


def test_data_that_browsers_can_resend_never_fills_the_server(server):
    files = [encode_csv(COLUMNS[:, start : start + 1000]) for start in range(12)]
    clients = []
    for content in files:
        clients.append(upload_file(server.connect("data"), "medium.csv", content).send("x-column", "1"))
        assert server.is_within_budget()
    assert clients[0].handler.session.datasets.data is None
    for start, client in enumerate(clients):
        assert np.array_equal(client.send("open").context.unscaled_data.x, COLUMNS[1, start : start + 1000])
        assert np.array_equal(client.send("undo").context.unscaled_data.x, COLUMNS[0, start : start + 1000])
        assert server.is_within_budget()


@pytest.mark.parametrize("limit_factor", [1, 2, 10])
@pytest.mark.parametrize("seed", range(3))
def test_undo_succeeds_whenever_it_is_enabled(server, limit_factor, seed):
    """The page is not rendered again between an eviction and the click."""
    server.budget.limit_bytes *= limit_factor
    rng, client, row_counts = random.Random(seed), upload_file(server.connect("data"), "ads.csv", ADS_CSV), [6]
    for _ in range(12):
        client.evict_session()
        if len(row_counts) > 1 and get_control(client, "undo")["is_enabled"] and rng.random() < 0.5:
            row_counts.pop()
            assert not client.send("undo").error
        else:
            row_counts.append(rng.choice([20, ROW_COUNT - 50]) + rng.randrange(50))
            replace_with_file(client, f"{rng.random()}.csv", encode_csv(COLUMNS[:, : row_counts[-1]]))
        assert client.context.unscaled_data.m == row_counts[-1]
        assert server.is_within_budget()


def test_a_large_undo_step_is_reserved_only_while_half_of_the_budget_stays_free(server):
    first, second = (upload_file(server.connect("data"), "large.csv", LARGE_CSV) for _ in range(2))
    assert not get_control(replace_with_file(first, "ads.csv", ADS_CSV), "undo")["is_enabled"]
    assert get_control(replace_with_file(second, "ads.csv", ADS_CSV), "undo")["is_enabled"]
    second.evict_session()
    assert second.send("undo").context.unscaled_data.m == ROW_COUNT


def test_evictable_memory_has_its_own_limit(server):
    server.budget.limit_bytes, server.budget.evictable_limit_bytes = 10**8, 50_000
    clients = [upload_file(server.connect("data"), "large.csv", LARGE_CSV) for _ in range(2)]
    assert server.budget.required_bytes == len(clients) * DATA_BYTES
    assert server.budget.byte_count <= server.budget.required_bytes + 50_000 + server.budget.reserve_bytes


def test_a_change_whose_response_was_lost_is_applied_again_after_eviction(server):
    client = server.connect("data?data=lecture").send("add", [1.5, 1])
    request = client.build_request("add", [2.5, 1])
    client.handler.handle_request(request)
    client.evict_session()
    assert get_points(client.send_request(request))[3:] == [(1.5, 1), (2.5, 1)]


def test_a_session_expires_only_if_it_has_not_reconnected(server):
    session = upload_file(server.connect("data"), "large.csv", LARGE_CSV).handler.session
    disconnected_at = session.mark_disconnected()
    session.mark_connected()
    session.expire(disconnected_at)
    assert session.datasets.data.m == ROW_COUNT
    session.expire(session.mark_disconnected())
    assert session.byte_count < 3000


def test_an_evicted_table_returns_with_the_file(server):
    server.budget.limit_bytes = 10**8
    idle = upload_file(server.connect("data"), "large.csv", LARGE_CSV).send("x-column", "1")
    server.budget.limit_bytes = server.budget.byte_count + DATA_BYTES
    table = weakref.ref(idle.handler.session.datasets.version.source.table)
    active = upload_file(server.connect("data"), "large.csv", LARGE_CSV)
    gc.collect()
    assert (table(), get_control(active, "x-column")["value"]) == (None, "0")
    assert not find_widgets(idle.send("open").scene, action="x-column")
    assert "upload it again" in get_page_text(idle)
    assert np.array_equal(idle.context.unscaled_data.x, COLUMNS[1])
    assert get_control(upload_file(idle, "large.csv", LARGE_CSV), "x-column")["value"] == "1"


def test_uploading_on_every_page_leaks_no_data(server):
    client, arrays = upload_file(server.connect("?scale=standard"), "ads.csv", ADS_CSV), []
    for index, page in enumerate(REGISTRY.lessons):
        data = replace_with_file(
            client.navigate(page), "large.csv", LARGE_CSV + b"\n" * index
        ).handler.session.datasets.data
        arrays += [weakref.ref(data.x), weakref.ref(data.scaled().x)]
    gc.collect()
    assert sum(array() is not None for array in arrays) <= 5


def test_data_as_csv_comes_in_small_parts():
    client = HeadlessClient("data").send("way", "generate").send("generate-m", "60000").send("generate")
    parts = [client.send("save-data").result["file"]]
    while parts[-1]["continuation"]:
        parts.append(client.send("save-more", parts[-1]["continuation"]).result["file"])
    assert max(len(part["content"]) for part in parts) < 2 * 10**6
    saved = read_table(b"".join(base64.b64decode(part["content"]) for part in parts), "data.csv").dataset()
    assert np.array_equal([saved.x, saved.y], [client.context.unscaled_data.x, client.context.unscaled_data.y])
