"""The scenes in which the class is the data, against plain loops."""

import json
import random

import numpy as np
import pytest

from core import Dataset
from core.landscape import CURVE, SURFACE
from core.practice import problem
from tests.edge_cases import DATA
from tests.lessons.live_class import LiveServer, Phone, Projector, start_own_class
from tests.support import evaluate_scenes, extract_numbers, find_widgets
from ui.classroom.codes import AttemptLog
from ui.framework.examples import EXAMPLES

HOUSES = EXAMPLES["houses"].data


@pytest.fixture
def server():
    return LiveServer()


def send_values(server, projector, rows):
    phones = [Phone(server, projector.code).respond(values=row) for row in rows]
    assert not any(phone.error for phone in phones)
    return phones


def read_thetas(scene, tick):
    (evaluated,) = evaluate_scenes([(scene, tick, {})])
    return np.array([(run["theta0"], run["theta1"]) for run in evaluated["runs"]])


def take_step(x, y, alpha, theta0, theta1, divisor=None, is_sequential=False):
    x, y, divisor = np.array(x), np.array(y), divisor or len(x)
    new_theta0 = theta0 - alpha * (theta0 + theta1 * x - y).sum() / divisor
    errors = (new_theta0 if is_sequential else theta0) + theta1 * x - y
    return float(new_theta0), float(theta1 - alpha * (errors * x).sum() / divisor)


@pytest.mark.parametrize("is_own_lecture", [False, True])
def test_descent_starts_from_every_students_line_and_the_runs_meet(server, is_own_lecture):
    projector = start_own_class(server, "cost?view=eye") if is_own_lecture else Projector(server).start_class()
    rng = random.Random(2)
    lines = [(round(rng.uniform(0, 4), 2), round(rng.uniform(-1, 2), 2)) for _ in range(40)]
    phone, *_ = send_values(server, projector, lines)
    assert len(projector.send("open").scene["runs"]) == 1

    fit_chart, contour_plot = projector.advance_poll("show-results").scene["panels"]
    assert [(line["intercept"], line["slope"]) for line in find_widgets(fit_chart, kind="line")] == lines
    assert [(dot["x"], dot["y"]) for dot in find_widgets(contour_plot, kind="dot")] == lines

    scene = projector.advance_poll("reveal-answer").scene
    verdict = scene["verdicts"][0]["text"]
    alpha, run_count, *optimum, _ = extract_numbers(verdict.replace("θ₀, θ₁", ""))
    assert run_count == len(lines)
    expected = np.array([take_step(HOUSES.x, HOUSES.y, alpha, *line) for line in lines])
    assert read_thetas(scene, 1) == pytest.approx(expected)
    least_squares = np.polyfit(HOUSES.x, HOUSES.y, 1)[::-1]
    assert optimum == pytest.approx(least_squares, rel=1e-3)
    assert read_thetas(scene, scene["timeline"]["ticks"][-1]) == pytest.approx(
        np.tile(least_squares, (40, 1)), abs=1e-3
    )
    assert phone.follow_class().scene["verdicts"] == scene["verdicts"]
    assert "25 of the 40" in phone.scene["notes"][0]


def test_a_line_from_the_first_round_stays_unless_its_student_replaces_it(server):
    projector = Projector(server).start_class()
    first, _ = send_values(server, projector, [(1, 1), (2, 2)])
    projector.advance_poll("show-results", "vote-again")
    first.respond(values=(3, 3))
    assert read_thetas(projector.advance_poll("show-results").scene, 0).tolist() == [[3, 3], [2, 2]]


@pytest.mark.parametrize(
    ("link", "landscape", "starts"),
    [
        ("", SURFACE, [(-3, 2), (-2.5, 1), (2.5, 2.5), (1, -3)]),
        ("local_minima?view=curve", CURVE, [(-3,), (-2,), (0.2,), (3,)]),
    ],
)
def test_on_the_three_valleys_the_runs_do_not_meet(server, link, landscape, starts):
    projector = start_own_class(server, link) if link else Projector(server).start_class().send("turn", 9)
    phone, *_ = send_values(server, projector, starts)
    assert phone.scene["can_preview"]
    projector.advance_poll("show-results", "reveal-answer")
    if not link:
        assert len(projector.scene["runs"]) == 6
        projector.advance_poll("run-class")
    assert read_thetas(projector.scene, 500) == pytest.approx(landscape.minima[[0, 0, 1, 2]], abs=0.01)
    a, b, c = landscape.cost(landscape.minima)
    assert projector.scene["verdicts"][0]["text"] == (
        f"2 runs end at A (J = {a:.3g}). 1 run ends at B (J = {b:.3g}). 1 run ends at C (J = {c:.3g}). "
        "On this cost, the start decides which minimum a run reaches."
    )


@pytest.mark.parametrize(
    ("link", "rows"),
    [
        ("cost?view=eye", [(1, 1), (3, -0.5)]),
        ("learning_rate?view=race", [(0.4,), (0.05,)]),
        ("learning_rate?view=contours", [(0.4,), (0.05,)]),
        ("local_minima?view=surface", [(-3, 2), (2.5, 2.5)]),
        ("local_minima?view=curve", [(-3,), (3,)]),
    ],
)
@pytest.mark.parametrize("tick", [0, 7])
def test_a_phone_marks_the_run_from_the_values_that_it_sent(server, link, rows, tick):
    projector = start_own_class(server, link)
    phone, _ = send_values(server, projector, rows)
    assert "your run" not in json.dumps(projector.advance_poll("reveal-answer").scene)
    scene = phone.follow_class().scene
    sent = [{f"sent_{i}": value for i, value in enumerate(row)} | {"sent_count": len(row)} for row in rows]
    hidden, *frames = evaluate_scenes([(scene, tick, variables) for variables in ({}, *sent)])
    assert [dot["visibility"] for dot in find_widgets(hidden["panels"], label="your run")] == [0]
    for index, frame in enumerate(frames):
        dots = find_widgets(frame["panels"], kind="dot")
        class_dot, own_dot = [dot for dot in dots if dot["shape"] != "star"][-3:][index], dots[-1]
        assert (own_dot["label"], bool(own_dot["visibility"])) == ("your run", True)
        assert (own_dot["x"], own_dot["y"]) == pytest.approx((class_dot["x"], class_dot["y"]))


def test_a_student_who_sends_only_values_is_not_counted_as_a_response_to_the_question(server):
    projector = Projector(server).start_class().send("turn", 6)
    send_values(server, projector, [[0.1], [0.2]])
    Phone(server, projector.code).respond(1)
    counts = projector.get_counts()
    assert (counts["response_count"], counts["value_count"]) == (1, 2)
    poll = projector.advance_poll("show-results").live["poll"]
    assert (poll["final_counts"], np.sum(poll["choice_counts"])) == ([1, 2], 1)


def test_without_a_question_the_values_are_the_responses(server):
    projector = start_own_class(server, "cost?view=eye")
    send_values(server, projector, [(1, 1), (2, 2)])
    assert projector.get_counts()["response_count"] == 2


def test_requests_that_wait_for_a_students_session_are_handled_before_the_vote_closes(server):
    projector = Projector(server).start_class().send("turn", 9)
    phone, requests = Phone(server, projector.code), [{"choice": 1}, {"choice": 1, "values": (-3, 2)}]

    def run_student_session(_seconds):
        assert not phone.receive_feed()
        assert not phone.respond(**requests.pop(0)).error

    first_wait = server.rooms.find_room(projector.code, "", AttemptLog(1)).publication.superseded
    server.rooms.sleep = lambda seconds: first_wait.is_set() and run_student_session(seconds)
    assert projector.advance_poll("show-results").live["poll"]["final_counts"] == [1, 1]
    assert read_thetas(projector.scene, 0).tolist() == [[-3, 2]]


@pytest.mark.parametrize("link", ["", "learning_rate?view=contours"])
def test_the_classes_values_of_alpha_race(server, link):
    projector = start_own_class(server, link) if link else Projector(server).start_class().send("turn", 6)
    alphas = [0.02, 0.4, 0.1, 3.0, 0.4]
    send_values(server, projector, [[alpha] for alpha in alphas])
    dots = find_widgets(projector.advance_poll("show-results").scene["panels"], kind="dot")
    assert [(dot["x"], dot["y"]) for dot in dots] == [(0.02, 1), (0.4, 1), (0.1, 1), (3, 1), (0.4, 2)]
    projector.advance_poll("reveal-answer", *([] if link else ["run-class"]))
    expected = np.array([take_step(HOUSES.x, HOUSES.y, alpha, 0, 0) for alpha in alphas])
    assert read_thetas(projector.scene, 1) == pytest.approx(expected * [bool(link), 1])
    verdict = projector.scene["verdicts"][0]["text"]
    assert verdict.startswith("α = 0.4 converges first")
    assert "One run does not converge." in verdict


@pytest.mark.parametrize("alpha", [3.0, 1e100])
def test_a_diverging_run_keeps_its_dot_in_the_race(server, alpha):
    projector = Projector(server).start_class().send("turn", 6)
    send_values(server, projector, [[0.4], [alpha]])
    scene = projector.advance_poll("show-results", "reveal-answer", "run-class").scene
    chart = scene["panels"][0]
    (limit,) = [mark["y"][0] for mark in chart["marks"] if mark["label"] == "diverging"]
    assert limit < chart["y"]["high"]
    (last_frame,) = evaluate_scenes([(scene, 10**6, {})])
    assert last_frame["panels"][0]["marks"][-1]["y"] == limit


def test_a_tiny_alpha_on_tiny_x_does_not_break_the_race(server):
    projector = Projector(server, "teach?data=upload", Dataset([1e-5, 2e-5, 4e-5], [1, 2, 5])).start_class()
    send_values(server, projector.send("turn", 6), [[1e-300]])
    assert len(projector.advance_poll("show-results", "reveal-answer", "run-class").scene["runs"]) == 1


def test_a_fraction_is_accepted_and_its_cause_reaches_phones_only_after_the_reveal(server):
    projector = start_own_class(server, "homework?points=1,2;2,5;3,5&alpha=0.1&theta0=1&theta1=2&steps=1")
    phone, *_ = send_values(server, projector, [("9/10", "53/30"), ("0,7", "13 / 10")])
    projector.advance_poll("show-results")
    assert phone.follow_class().update["poll"]["answer_causes"] == {}
    projector.advance_poll("reveal-answer")
    causes = phone.follow_class().update["poll"]["answer_causes"]
    assert causes["9/10 53/30"] == "Right"
    assert "1/m" in causes["0,7 13 / 10"]


@pytest.mark.parametrize("name", DATA)
def test_each_activity_runs_on_edge_case_data_and_extreme_values(server, name):
    projector = Projector(server, "teach?data=upload", DATA[name]).start_class()
    for number, rows in (1, [(0, 0), (1e75, -1e75)]), (6, [[1e-300], [0.1], [1e100]]), (9, [(40, -40)]):
        phone, *_ = send_values(server, projector.send("turn", number), rows)
        projector.advance_poll("show-results", "reveal-answer", "run-class")
        assert phone.follow_class().update["poll"]["phase"] == "class_runs"
        assert len(phone.scene["runs"]) == len(rows)


@pytest.mark.parametrize("number", [1, 4, 7])
def test_typed_answers_are_grouped_by_cause(server, number):
    task = problem(number)
    assert task.steps == 1
    projector = start_own_class(server, f"homework?problem={number}")
    right, sequential, undivided = (
        [f"{value:.6f}" for value in take_step(task.x, task.y, task.alpha, *task.start, **options)]
        for options in ({}, {"is_sequential": True}, {"divisor": 1})
    )
    # The sequential answer is the rarest, so it is beyond the answers that get a full search.
    others = [(f"{71 + index}.37", "-52.91") for index in range(4)] * 2
    phone, *_ = send_values(server, projector, [right] * 4 + [undivided] * 3 + others + [sequential])
    causes = projector.advance_poll("show-results").live["poll"]["causes"]
    assert [cause["counts"] for cause in causes] == [[4], [8], [3], [1]]
    labels = [cause["label"] for cause in causes]
    assert labels[:2] == ["Right", "Another answer"]
    assert "1/m" in labels[2]
    assert "equential" in labels[3]
    assert phone.follow_class().update["poll"]["causes"] == []
    assert "answer is" not in json.dumps(phone.scene)
    assert "worked" not in json.dumps(phone.scene)

    projector.advance_poll("reveal-answer")
    explanation = phone.follow_class().scene["quiz"]["explanation"]
    assert extract_numbers(explanation) == pytest.approx(list(map(float, right)))


def test_a_large_exercise_is_shown_and_is_not_a_typed_problem(server):
    projector = start_own_class(server, "homework?data=upload&steps=1", data=Dataset(range(20), range(20)))
    assert projector.live["poll"] is None
    assert Phone(server, projector.code).scene["title"] == projector.scene["title"]
