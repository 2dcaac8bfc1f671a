"""An exported scene has no server, so its text must not refer to a control that needs one."""

import re

import pytest

from tests.edge_cases import DATA
from tests.lessons.teaching import download_file, parse_exported_scenes
from tests.support import QUESTIONS, VIEWS, HeadlessClient, collect_strings, find_widgets

PLAYER_ACTIONS = {"picture", "clip", "zoom"}
"""The buttons that the player handles itself."""
SERVER_INSTRUCTIONS = re.compile(r"Let go|under More|Give every digit|\btype more|(^|\. )(Type|Paste|Upload|Press)\b")
EXPORTABLE_LINKS = [
    *(f"{page}?view={view}" for page, view in VIEWS if page not in ("teach", "learn", "join")),
    *(f"{page}?question={question}" for page, question in QUESTIONS),
    "homework?problem=7&my_theta0=-0.3&my_theta1=1.1",
]


def collect_prose(value):
    """Return the strings of a scene, without controls and chart hints, which the player omits if they cannot work."""
    if isinstance(value, list):
        return [text for element in value for text in collect_prose(element)]
    if not isinstance(value, dict):
        return collect_strings(value)
    if "action" in value and "label" in value:
        return []
    return collect_prose([field for key, field in value.items() if key not in ("hint", "nodes", "share_link")])


def list_server_control_labels(scene):
    """Return the labels of buttons and toggles. Single words and optimisers' names also occur in ordinary prose."""
    controls = [*find_widgets(scene, kind="button"), *find_widgets(scene, kind="toggle")]
    labels = {
        each["label"] for each in controls if each["action"] not in PLAYER_ACTIONS and "race-" not in each["action"]
    }
    return [label for label in labels if " " in label]


def assert_needs_no_server(exported_scene, served_scene):
    labels = list_server_control_labels(served_scene)
    assert "Copy link" in labels
    prose = collect_prose(exported_scene)
    assert not [text for text in prose if SERVER_INSTRUCTIONS.search(text)]
    assert not [(label, text) for label in labels for text in prose if label in text and label != text]
    for menu in find_widgets(exported_scene, kind="disclosure", is_menu=True):
        assert {widget.get("action") for widget in menu["children"]} <= PLAYER_ACTIONS, menu["label"]


@pytest.mark.parametrize("link", EXPORTABLE_LINKS)
@pytest.mark.parametrize("data", [None, DATA["years"]], ids=["default", "years"])
def test_export_names_no_control_that_it_lacks(link, data):
    client = HeadlessClient(link + ("&data=upload" if data else ""), data)
    [scene] = parse_exported_scenes(download_file(client, "save-scene").decode())
    assert_needs_no_server(scene, client.scene)


def test_exported_lecture_names_no_control_that_it_lacks():
    client = HeadlessClient("teach", DATA["years"]).send("start-built-in")
    client.send("dataset-1", "upload").send("data-for-all")
    scenes = parse_exported_scenes(download_file(client, "export-lecture").decode())
    client.send("give")
    assert len(scenes) == 12
    for number, scene in enumerate(scenes, 1):
        assert_needs_no_server(scene, client.send("turn", number).scene)
