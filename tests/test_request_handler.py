"""The protocol's guarantees: a response to every request, each change applied once, and nothing retained."""

import gc
import random

import pytest

from tests.lessons.uploading import build_chunk, upload_file
from tests.support import HeadlessClient
from ui.host import actions, request_handler
from ui.host.protocol import Failure, PageResult, Response, Route
from ui.rendering.scene_builder import RenderedPage
from ui.scene.scene import Scene
from ui.scene.serialization import PagePayload

CSV = b"1,2\n3,5"


@pytest.mark.parametrize(
    "change",
    [
        {"command": {"kind": "unknown"}},
        {"command": {"kind": "seek", "tick": "3"}},
        {"command": {"kind": "navigate"}},
        {"command": {"kind": "set", "values": [1]}},
        {"command": {"kind": "action", "action": "alpha", "value": {}}},
        {"command": {"kind": "action", "action": "open-plotly", "value": "{"}},
        {"route": None},
        {"tick": 0.5},
        {"storage": {"digests": {"data": 1}}},
    ],
)
def test_a_malformed_request_gets_a_failure_with_its_id(change):
    client = HeadlessClient()
    request = client.build_request("alpha", "0.1") | change
    response = client.handler.handle_request(request)
    assert response.request_id == request["id"]
    assert "could not read that request" in response.result.error
    assert client.send("alpha", "0.1").route["query"] == "alpha=0.1"


@pytest.mark.parametrize("event", [[], "text", 3, {}, {"id": 3}])
def test_an_event_that_is_no_request_gets_a_failure(event):
    assert isinstance(HeadlessClient().handler.handle_request(event).result, Failure)


def test_no_value_in_any_field_causes_an_exception(caplog):
    rng, client = random.Random(0), HeadlessClient()
    values = [None, True, -1, 10**30, 1.5, "", "x", "cost", [], [1, 2], ["x"], {}, {"x": "y"}]
    commands = [("open", None), ("seek", 3), ("alpha", "0.1"), ("set", {"alpha": 0.1}), ("navigate", {"page": "cost"})]
    for _ in range(150):
        request = client.build_request(*rng.choice(commands))
        target = rng.choice([request, request["command"], request["route"], request["storage"]])
        target[rng.choice(list(target))] = rng.choice(values)
        assert isinstance(client.handler.handle_request(request), Response)
    assert not caplog.records


@pytest.fixture
def dispatched_actions(monkeypatch):
    names = []

    def dispatch(page, action, request_id):
        names.append(action.name)
        return actions.dispatch_action(page, action, request_id)

    monkeypatch.setattr(request_handler, "dispatch_action", dispatch)
    return names


@pytest.mark.parametrize(
    ("action", "value"),
    [
        ("alpha", "0.05"),
        ("alpha", "not a number"),
        ("turn", 2),
        ("chunk", build_chunk("a.csv", CSV)),
        ("chunk", build_chunk("a.csv", b"\n\n")),
    ],
)
def test_a_retransmitted_request_is_applied_once_and_gets_the_same_response(dispatched_actions, action, value):
    client = HeadlessClient()
    request = client.build_request(action, value)
    first = client.send_request(request).response
    assert [client.send_request(request).response for _ in range(2)] == [first, first]
    assert len(dispatched_actions) == 1


def test_a_change_builds_one_scene(monkeypatch):
    client, scenes = HeadlessClient(), []
    original = RenderedPage.__init__
    monkeypatch.setattr(RenderedPage, "__init__", lambda *args: scenes.append(args[2]) or original(*args))
    client.send("set", {"alpha": 0.1}).navigate("cost")
    assert len(scenes) == 2


def test_the_handler_retains_no_scene_and_no_response():
    def count_objects():
        gc.collect()
        return sum(isinstance(each, Scene | RenderedPage | PagePayload | PageResult) for each in gc.get_objects())

    count_before = count_objects()
    client = HeadlessClient().send("alpha", "0.1")
    upload_file(client, "a.csv", CSV)
    assert count_objects() <= count_before


def test_a_rejected_value_adds_no_history_entry():
    client = HeadlessClient("?steps=5&utm_source=mail").send("alpha", "x")
    assert (client.result["history"], client.route["query"]) == ("replace", "steps=5&utm_source=mail")


def test_each_link_leads_where_navigation_would():
    client = HeadlessClient("compare?view=lines").send("alpha", "0.05").send("set", {"theta0": 1.0})
    route = client.route
    for link in client.result["links"]:
        client.route = route
        assert client.navigate(link["page"]).result["route"] == link


def test_a_notice_has_the_page_only_on_request_and_never_the_stored_texts():
    client = upload_file(HeadlessClient(), "a.csv", CSV)
    notice = client.handler.build_notice(Route("cost", "data=upload"), includes_page=True)
    assert notice.result.route.page == "cost"
    assert notice.storage_digests == {key: digest for key, (digest, _) in client.storage_entries.items()}
    assert client.handler.build_notice(Route("cost"), includes_page=False).result is None
