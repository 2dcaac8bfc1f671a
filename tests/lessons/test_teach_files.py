"""A lecture's file and link are stored formats, and both are untrusted input."""

import base64
import json
import random
import re
import zlib
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

from core import Dataset, InputError
from scripts.harness import ROOT
from tests.core.reference import run_reference_loop
from tests.lessons.teaching import download_file, download_lecture, get_titles, open_file
from tests.support import HeadlessClient, collect_strings
from ui.lectures.files import MAX_FILE_BYTES, decode_deck, decode_file
from ui.lectures.validation import parse_draft
from ui.lessons.registry import REGISTRY

FILE_V1 = Path(__file__).with_name("lecture_v1.json").read_bytes()
LINK_V1 = (
    "eNplUUFKxEAQ_MrQ52xMVoMaRO8exIMgIov0Jr2bwclMnOm4u4SA-CNvvsJH-BI70bighyGp6u6arpoOVs7XyJBDSaEgyzODy5mhgltPEMEz-a"
    "CdhTyNwGJN0nhL9KjmUrOOkccibJaCh3kKkN930OCa9ppSY81mYG42TgWmJihthS6w-VH4eP98fVFoS9WhaSrsFXpSZ8tzDIp3DZVnB8vzWEZK"
    "ZByk5TOjMj1dZVlxmA3XE7O2a1mgg2dNG2kqnGXXeimOmsIkcTL0ckWMieB0AinkM_E47ib8UQL9N4J8HomfNlAJOfuWInhqKXyvLU69q5shv1"
    "ttjLpUKzTmYnBWOV2MacCVE3wn_4sIvF5XPErStjFopwA_3pQOKtQyHUPfR78RFiKP41NMEV7Ltibsk9Behz_29wsC2VLYvZnjCIy2opP2i0mi"
    "-5emUNuHn_euJMHhgt1E1OgfBW_FWxon0VzOUZyJ2k6YQ0GZnJN4ni36vv8CkbnB_g"
)


def modify_file(scene=None, **fields):
    lecture = json.loads(FILE_V1) | fields
    if scene:
        lecture["scenes"][0] |= scene
    return json.dumps(lecture).encode()


@pytest.mark.parametrize("source", ["file", "link"])
def test_version_1_keeps_its_meaning(source):
    if source == "file":
        client = open_file(HeadlessClient("teach"), FILE_V1).send("give")
    else:
        client = HeadlessClient(f"descent?lecture=1&deck={LINK_V1}&notation=wb")
    scene, context = client.scene, client.context
    assert scene["lecture_progress"] == {"id": ANY, "number": 1, "titles": ["Two steps in", "Petals"]}
    assert (scene["idea"], scene["initial_tick"]) == ("θ₀ and {alpha} are <b>as typed</b>.", 2)
    assert scene["quiz"] == {
        "prompt": "Will J fall?",
        "choices": ["No", "Yes"],
        "correct_index": 1,
        "explanation": "α is small.",
    }
    assert (context.unscaled_data.x_label, context.unscaled_data.y_label) == ("hours", "mark")
    assert (context.settings.notation, context.settings.steps) == ("wb", 40)
    [run] = client.evaluate_scene(2)["runs"]
    expected = run_reference_loop(Dataset([1, 2, 4.5], [3, 5, 8.25]), 0.05, (1, -1), steps=2)[-1]
    assert [run["theta0"], run["theta1"]] == pytest.approx(expected)
    client.send("turn", 2)
    assert (client.route["page"], client.context.unscaled_data.m) == ("compare", 150)
    assert client.scene["initial_tick"] is None
    assert client.scene["quiz"]["explanation"]


def test_documented_example_opens():
    [example] = re.findall(r"```json\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)
    assert open_file(HeadlessClient("teach"), example.encode()).send("give").scene["title"] == "Two steps in"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_and_line_endings_give_the_same_draft(encoding):
    assert decode_file(FILE_V1.decode().replace("\n", "\r\n").encode(encoding), REGISTRY) == decode_file(
        FILE_V1, REGISTRY
    )


def test_file_and_link_have_full_precision_and_no_duplicate_data():
    data = Dataset(*np.random.default_rng(0).normal(size=(2, 40)) * [[1e-20], [1e20]], 'a\n  1, "b"', "y")
    client = HeadlessClient("descent?data=upload", data).send("add-scene")
    client.navigate("cost").send("add-scene").navigate("teach")
    content = download_file(client, "save-lecture")
    [columns] = json.loads(content)["data"].values()
    assert columns == {"x_name": data.x_label, "y_name": "y", "x": data.x.tolist(), "y": data.y.tolist()}
    assert content.count(b"\n") < 80
    assert download_file(open_file(HeadlessClient("teach"), content), "save-lecture") == content
    link = client.send("class-link").result["link"]
    student = HeadlessClient(f"{link['page']}?{link['query']}").send("turn", 2)
    assert (student.route["page"], student.context.unscaled_data.x.tolist()) == ("cost", data.x.tolist())


INVALID_FILES = {
    "line 10": FILE_V1[: FILE_V1.index(b"as typed")],
    "line 1,": b"",
    "not a lecture": b"\x89PNG\r\n\x1a\n\xff",
    "not a lecture that": b"[" * 100_000,
    "440 kB": FILE_V1 + b" " * MAX_FILE_BYTES,
    "newer": modify_file(version=2, scenes="anything"),
    "no format version": modify_file(version="1"),
    "titel": modify_file({"titel": "x"}),
    "damaged": modify_file({"title": "\ud800"}),
    "Scene 1: The page": modify_file({"page": "teach"}),
    "Scene 1: α must": modify_file({"settings": {"alpha": "-1"}}),
    "Scene 1: This page has these": modify_file({"settings": {"view": "nowhere"}}),
    "“deck” is not a setting": modify_file({"settings": {"deck": "mine"}}),
    "no data called": modify_file({"data": "upload"}),
    "400 characters": modify_file({"caption": "x" * 401}),
    "counted from 1": modify_file({"question": {"prompt": "?", "choices": ["a"], "right": 0}}),
    "60 scenes": modify_file(scenes=[{"page": "cost", "title": "t"}] * 61),
    "one y for each x": modify_file(data={"marks": {"x_name": "x", "y_name": "y", "x": [1, 2], "y": [1]}}),
    "finite": modify_file(data={"marks": {"x_name": "x", "y_name": "y", "x": [float("nan")], "y": [1]}}),
}


@pytest.mark.parametrize("cause", INVALID_FILES)
def test_invalid_file_is_rejected_with_its_cause_and_changes_nothing(cause):
    client = HeadlessClient("teach").send("start-built-in")
    stored = dict(client.storage_entries)
    assert cause in open_file(client, INVALID_FILES[cause]).error
    assert client.storage_entries == stored


def test_corrupted_file_is_parsed_or_rejected():
    rng, outcomes = random.Random(1), set()
    for _ in range(400):
        content = bytearray(FILE_V1)
        content[rng.randrange(len(content))] = rng.choice(b'0-9e"{}[],:x\xff ')
        try:
            outcomes.add(len(parse_draft(decode_file(bytes(content), REGISTRY), REGISTRY)))
        except InputError:
            outcomes.add("rejected")
    assert outcomes == {2, "rejected"}


@pytest.mark.parametrize("deck", [LINK_V1[:-9], LINK_V1[:100] + LINK_V1[104:], "é", "mine"])
def test_invalid_deck_shows_the_page_with_a_notice(deck):
    client = HeadlessClient(f"descent?lecture=1&deck={deck}")
    assert client.scene["lecture_progress"] is None
    assert "This lecture cannot be opened." in " ".join(collect_strings(client.scene["notices"]))


def test_decompressed_deck_is_limited_in_size():
    deck = base64.urlsafe_b64encode(zlib.compress(b" " * 4_000_000, 9)).decode()
    with pytest.raises(InputError, match="440 kB"):
        decode_deck(deck, REGISTRY)


def test_opening_a_file_over_a_draft_can_be_undone():
    client = HeadlessClient("teach").send("start-built-in")
    before = download_lecture(client)["scenes"]
    assert "Undo brings it back" in open_file(client, FILE_V1).result["status_message"]
    assert get_titles(client) == ["Two steps in", "Petals"]
    assert download_lecture(client.restart_server().send("undo-edit"))["scenes"] == before
