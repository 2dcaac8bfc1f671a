"""A live class from the lecturer's and the students' side, without a browser."""

import base64
import csv
import io
import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import Dataset
from tests.lessons.live_class import LiveServer, Phone, Projector, start_own_class
from tests.support import QUESTIONS, HeadlessClient, collect_strings, evaluate_scenes, find_widgets
from ui.lectures.built_in import SLIDE_TEMPLATES

OWN_DATA = Dataset([1.25, 2.5, 4.75, 6.0], [3.125, 4.5, 8.875, 9.25], "secret hours", "secret mark")


@pytest.fixture
def server():
    return LiveServer()


@pytest.fixture
def projector(server):
    return Projector(server).start_class()


def read_counts(projector):
    content = base64.b64decode(projector.send("save-counts").result["file"]["content"])
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def list_sent_strings(phone):
    return " ".join(text for message in phone.received for text in collect_strings(json.loads(message)))


def test_phones_follow_the_scene_and_a_late_one_catches_up(server, projector):
    phone = Phone(server, projector.code)
    assert phone.scene["title"] == projector.scene["title"] == SLIDE_TEMPLATES[0][1]
    projector.send("turn", 4).advance_poll("reveal-answer")
    assert phone.receive_feed()
    late_phone = Phone(server, f" {projector.code[:3].lower()} {projector.code[3:]} ")
    assert phone.scene == late_phone.scene
    assert phone.scene["quiz"] == projector.scene["quiz"]
    assert projector.get_counts()["student_count"] == 2


def test_a_scene_is_encoded_once_and_a_vote_sends_none_and_wakes_nobody(server, projector):
    first, second = Phone(server, projector.code), Phone(server, projector.code)
    projector.send("turn", 2)
    assert first.receive_feed()
    assert second.receive_feed()
    assert first.received[-1] is second.received[-1]
    first.respond(1)
    projector.send("open").send("renew")
    assert first.update["page"] is None
    assert len(first.received[-1]) < 500
    assert not second.receive_feed()


def test_each_tab_has_one_vote_which_it_can_change_and_a_reload_keeps(server, projector):
    phone = Phone(server, projector.send("turn", 2).code).respond(0).respond(1)
    Phone(server, projector.code, token=phone.token)
    phone.token = "f" * 24
    phone.respond(2)
    Phone(server, projector.code).respond(2)
    assert projector.get_counts() | {"round_id": ""} == {
        "kind": "class_counts", "round_id": "", "student_count": 2, "response_count": 2, "value_count": 0
    }  # fmt: skip
    assert projector.live["poll"]["choice_counts"] == []
    assert projector.advance_poll("show-results").live["poll"]["choice_counts"] == [[0], [0], [2]]


def test_every_acknowledged_vote_is_counted_once_even_as_the_round_closes(server, projector):
    round_id, rng = projector.send("turn", 2).live["poll"]["round_id"], random.Random(1)
    votes = [(Phone(server, projector.code), rng.randrange(3)) for _ in range(300)]

    def cast_vote(phone, choice):
        errors = [phone.follow_class({"round_id": round_id, "choice": choice}).error for _ in range(2)]
        assert errors[0] == errors[1]
        return None if errors[0] else choice

    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(cast_vote, *vote) for vote in votes[:150]]
        futures[100].result()
        futures += [pool.submit(cast_vote, *vote) for vote in votes[150:299]]
        projector.advance_poll("show-results")
    counted = [future.result() for future in futures]
    assert projector.live["poll"]["choice_counts"] == [[counted.count(choice)] for choice in range(3)]
    assert "had closed" in votes[-1][0].follow_class({"round_id": round_id, "choice": 0}).error


def test_a_second_round_is_set_beside_the_first_and_the_csv_has_both(server, projector):
    phones = [Phone(server, projector.send("turn", 2).code) for _ in range(3)]
    for choices, actions in ([0, 0, 2], ["show-results", "vote-again"]), ([2, 2], ["show-results", "reveal-answer"]):
        assert (projector.live["poll"]["choice_counts"], projector.live["counts"]["response_count"]) == ([], 0)
        for phone, choice in zip(phones, choices, strict=False):
            phone.respond(choice)
        projector.advance_poll(*actions)
    assert projector.live["poll"]["choice_counts"] == [[2, 0], [0, 0], [1, 2]]
    assert phones[2].follow_class().scene["quiz"]["correct_index"] == 2

    projector.send("turn", 3)
    phones[0].respond(1)
    expected = [(2, 1, 2, "no"), (2, 1, 0, "no"), (2, 1, 1, "yes"), (2, 2, 0, "no"), (2, 2, 0, "no"), (2, 2, 2, "yes")]
    expected += [(3, 1, 0, "no"), (3, 1, 1, "no"), (3, 1, 0, "yes")]
    for _ in "while open", "once ended":
        rows = read_counts(projector)
        assert [(int(row["scene"]), int(row["round"]), int(row["count"]), row["right"]) for row in rows] == expected
        projector.send("end-class")
    assert phones[0].receive_feed()
    assert phones[0].update["is_ended"]
    assert phones[1].follow_class().scene["title"] == "The class has ended"


def test_an_action_from_an_earlier_round_or_scene_changes_nothing(projector):
    first_round_id = projector.live["poll"]["round_id"]
    projector.advance_poll("show-results", "show-results", "vote-again")
    assert "no longer on screen" in projector.send("reveal-answer", first_round_id).error
    assert (projector.live["poll"]["phase"], projector.live["poll"]["round_number"]) == ("asking", 2)
    projector.advance_poll("show-results", "vote-again", "show-results", "vote-again")
    assert (projector.live["poll"]["phase"], projector.live["can_vote_again"]) == ("results", False)


@pytest.mark.parametrize(
    ("choice", "values", "expected"),
    [
        (2, [], "not an answer"),
        (-1, [], "not an answer"),
        (None, [], "not an answer"),
        (0, ["1"], "not an answer"),
        (0, ["hello", "1"], "θ₀ is not a number"),
        (0, ["1", "nan"], "θ₁ must be a number"),
        (0, ["1", ""], "θ₁ must be a number"),
        (0, ["1e99", "1"], "θ₀ must be a number"),
        (0, ["1" * 31, "1"], "at most 30 characters"),
    ],
)
def test_an_invalid_response_is_refused_and_the_earlier_one_stays(server, projector, choice, values, expected):
    assert expected in Phone(server, projector.code).respond(1).respond(choice, values).error
    assert projector.advance_poll("show-results").live["poll"]["choice_counts"] == [[0], [1]]


def assert_answer_is_withheld_until_revealed(server, projector, solo_scene):
    """`solo_scene` is the same scene outside a class, where the player hides the answer."""
    phone = Phone(server, projector.code)
    form = phone.update["poll"]["form"]
    assert not phone.respond(0, [field["default"] for field in form["fields"]] if form else []).error
    for action in "show-results", "vote-again", "show-results":
        projector.advance_poll(action)
        assert phone.receive_feed()
    (evaluated,) = evaluate_scenes([(solo_scene, 10**9, {})])
    hidden_texts = [
        evaluated["quiz"]["explanation"],
        *(each["text"] for each in find_widgets(evaluated["verdicts"], kind="paragraph")),
    ]
    for scene in phone.scene, projector.scene:
        assert (scene["quiz"]["correct_index"], scene["quiz"]["explanation"]) == (None, "")
        assert (scene["timeline"], scene["verdicts"], scene["preview_text"]) == (None, [], "")
        assert not [node for node in scene["nodes"] if node.get("name") == "answered"]
        assert not [
            node
            for node in scene["nodes"]
            if node["op"] != "constant" and isinstance(node.get("precomputed"), str | list)
        ]
    sent_text = list_sent_strings(phone)
    assert not [text for text in hidden_texts if text in sent_text]
    # The player shows these before the answer too.
    for text in evaluated["quiz"]["prompt"], evaluated["idea"], *evaluated["quiz"]["choices"], *evaluated["notes"]:
        sent_text = sent_text.replace(text, "")
    assert not re.findall("global|diverges|overshoots|lowest at|up to", sent_text)

    projector.advance_poll("reveal-answer")
    assert phone.receive_feed()
    assert phone.scene["quiz"]["correct_index"] == solo_scene["quiz"]["correct_index"]
    assert solo_scene["quiz"]["explanation"] in phone.scene["quiz"]["explanation"]


@pytest.mark.parametrize("number", range(1, len(SLIDE_TEMPLATES) + 1))
def test_no_message_has_a_built_in_answer_before_the_reveal(server, projector, number):
    solo_scene = HeadlessClient(f"?lecture={number}").scene
    assert_answer_is_withheld_until_revealed(server, projector.send("turn", number), solo_scene)


@pytest.mark.parametrize(("number", "fields"), [(1, {"kind": "line", "color": "best"}), (2, {"kind": "curve"})])
def test_a_mark_that_is_the_answer_is_not_sent(server, projector, number, fields):
    phone = Phone(server, projector.send("turn", number).code)
    assert not find_widgets(phone.scene["panels"], **fields)
    projector.advance_poll("reveal-answer")
    assert find_widgets(phone.follow_class().scene["panels"], **fields)


@pytest.mark.parametrize(("page", "name"), QUESTIONS)
def test_a_withheld_scene_shows_the_first_frame_and_previews_the_same_drag(server, page, name):
    solo_scene = HeadlessClient(f"{page}?question={name}").scene
    projector = start_own_class(server, f"{page}?question={name}")
    assert projector.scene["quiz"]["prompt"] == solo_scene["quiz"]["prompt"]
    assert solo_scene["quiz"]["explanation"] not in list_sent_strings(Phone(server, projector.code))
    drag = {"theta1": 0.37} if solo_scene["can_preview"] else {}
    cases = [(scene, 0, changes) for changes in ({}, drag) for scene in (solo_scene, projector.scene)]
    runs = [[(run["theta0"], run["theta1"], run["cost"]) for run in each["runs"]] for each in evaluate_scenes(cases)]
    for expected, actual in zip(runs[::2], runs[1::2], strict=True):
        assert actual == [pytest.approx(values, rel=1e-9, abs=1e-9) for values in expected]


def test_changing_the_run_does_not_release_the_answer_and_the_reveal_restores_the_run(server, projector):
    phone = Phone(server, projector.send("turn", 4).code).respond(1)
    projector.send("alpha", "0.01")
    assert phone.receive_feed()
    assert (phone.scene["verdicts"], phone.scene["timeline"], phone.update["poll"]["phase"]) == ([], None, "asking")
    projector.advance_poll("reveal-answer")
    assert projector.scene["quiz"] == HeadlessClient("?lecture=4").scene["quiz"]
    assert projector.live["poll"]["choice_counts"][1] == [1]


def test_the_lecturers_own_question_is_withheld_and_its_text_is_not_a_formula_in_the_csv(server):
    projector = start_own_class(server, "descent?steps=9").send("leave")
    fields = {"prompt-1": "=1+1", "choices-1": "-2\nTwo", "right-1": "2", "explanation-1": "It is a sum."}
    for action, text in fields.items():
        assert not projector.send(action, text).error
    solo_scene = HeadlessClient()
    solo_scene.storage_entries = {"lecture": projector.storage_entries["lecture"]}
    solo_scene.route = {"page": "descent", "query": "lecture=1&deck=mine"}
    assert_answer_is_withheld_until_revealed(server, projector.send("resume-class"), solo_scene.send("open").scene)
    assert [(row["question"], row["answer"]) for row in read_counts(projector)[:2]] == [
        ("'=1+1", "'-2"),
        ("'=1+1", "Two"),
    ]


def test_the_secret_is_only_in_the_lecturers_storage(server, projector):
    secret = json.loads(projector.storage_entries["class"][1])["secret"]
    phone = Phone(server, projector.code).respond(0)
    results = [projector.result, projector.advance_poll("reveal-answer").result, projector.navigate("teach").result]
    phone.receive_feed()
    assert len(secret) >= 32
    assert secret not in json.dumps(results) + b"".join(phone.received).decode()


def test_another_tab_cannot_control_a_room_or_take_its_code_after_a_restart(server, projector):
    phone, round_id = Phone(server, projector.code), projector.live["poll"]["round_id"]
    other = Projector(server, "cost?lecture=1")
    assert "has no live class" in other.send("reveal-answer", round_id).error
    record = json.loads(projector.storage_entries["class"][1]) | {"secret": "a guess"}
    other.storage_entries["class"] = ("digest", json.dumps(record))
    other.send("open").advance_poll("reveal-answer").send("end-class")
    assert phone.follow_class().update["poll"]["phase"] == "asking"

    restarted = LiveServer()
    other.storage_entries["class"] = ("digest", json.dumps(record))
    assert other.connect_to(restarted).live["invitation"]["code"] != projector.code
    assert "No live class" in Phone(restarted, projector.code).error


def test_a_restart_keeps_the_code_the_phase_the_counts_and_the_classes_lines(server, projector):
    Phone(server, projector.code).respond(1, [1, 2])
    scene = projector.advance_poll("show-results").scene
    restarted = LiveServer()
    projector.handler = restarted.create_handler()
    assert projector.send("renew").live["invitation"]["code"] == projector.code
    assert Phone(restarted, projector.code).update["poll"]["choice_counts"] == [[0], [1]]
    assert projector.live["poll"]["final_counts"] == [1, 1]
    assert projector.send("open").scene == scene


def test_rooms_do_not_see_each_other(server, projector):
    other = Projector(server).start_class()
    phone, other_phone = Phone(server, projector.code), Phone(server, other.code).respond(0)
    other.advance_poll("reveal-answer")
    assert projector.code != other.code
    assert (projector.get_counts()["student_count"], projector.live["counts"]["response_count"]) == (1, 0)
    assert (
        phone.follow_class().scene["quiz"]["explanation"]
        == ""
        != other_phone.follow_class().scene["quiz"]["explanation"]
    )


def test_teach_says_that_the_class_will_receive_the_lecturers_data(server):
    assert "receive" not in json.dumps(Projector(server, data=OWN_DATA).scene)
    projector = Projector(server, "teach?data=upload", OWN_DATA)
    assert "Everyone who joins the class will receive it." in json.dumps(projector.scene)
    assert "secret hours" in list_sent_strings(Phone(server, projector.start_class().code))


def test_data_that_is_chosen_later_is_sent_only_once_the_lecturer_agrees(server):
    projector = Projector(server, data=OWN_DATA).start_class()
    phone = Phone(server, projector.code)
    assert find_widgets(projector.send("data-set", "upload").scene["notices"], action="share-data")
    assert phone.follow_class().scene["title"] == "Look at the projector"
    projector.navigate("data")
    assert "secret" not in list_sent_strings(phone.follow_class())
    projector.send("resume-class").send("share-data")
    assert "secret hours" in list_sent_strings(phone.follow_class())


def test_a_scene_of_the_data_page_is_not_sent(server):
    projector = start_own_class(server, "data?data=upload", data=OWN_DATA)
    assert Phone(server, projector.code).scene["title"] == "Look at the projector"


@pytest.mark.parametrize(
    ("host", "is_reachable"),
    [
        ("127.0.0.1", False),
        ("localhost", False),
        ("[::1]", False),
        ("0.0.0.0", False),
        ("192.0.2.7", True),
        ("lab.example", True),
    ],
)
def test_an_address_that_phones_cannot_reach_is_reported_with_its_fix(server, host, is_reachable):
    invitation = Projector(server, join_url=f"http://{host}:8501/join").start_class().live["invitation"]
    assert bool(invitation["warning"]) == invitation["command"].endswith("--server.address 0.0.0.0") != is_reachable
