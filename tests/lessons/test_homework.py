"""The Homework page, as a student uses it."""

import gc
import json
import weakref
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset
from core.homework import TINY_TEST
from core.practice import problem
from tests.core.reference import compute_reference_cost, run_reference_loop
from tests.support import HeadlessClient, collect_strings
from ui.lessons.homework.answers import check_answer

TWO_POINTS_LINK = "homework?data=two-points&alpha=0.01&steps=1"
DATA = Dataset([1, 2, 4, 5], [2, 3, 7, 8])


def read_text(client, tick=10**6):
    scene = client.evaluate_scene(tick)
    return "\n".join(collect_strings([scene[part] for part in ("panels", "readouts", "article", "verdicts", "notes")]))


def get_verdict(client, card=1):
    status = next(item for item in client.scene["panels"][card]["children"] if item.get("style") == "status")
    first = status["children"][0]
    summary = first["children"][1] if first["kind"] == "group" else first
    return summary["tone"], summary["text"]


def has_solution(client):
    charts = [panel for panel in client.scene["panels"] if panel["kind"] == "chart"]
    assert bool(charts) == bool(client.scene["runs"]) == bool(client.scene["nodes"])
    return bool(charts)


def format_log(path):
    return "\n".join(f"step {k}: theta0 = {a:.8f}, theta1 = {b:.8f}" for k, (a, b) in enumerate(path))


def test_the_solution_is_hidden_until_it_is_revealed():
    client = HeadlessClient(TWO_POINTS_LINK)
    assert not has_solution(client)
    assert "6.5" not in read_text(client)
    assert "nothing to check" in client.send("check").error
    assert has_solution(client.send("reveal", "1"))
    assert "After step 1, θ₀ = 4, θ₁ = 6.5 and J = 79274.8125." in read_text(client)


@pytest.mark.parametrize(
    ("printed", "tone", "phrase", "offers_tiny_test"),
    [
        ("[4. 6.5]", "good", "Right", False),
        ("4 6", "ask", "too few digits", True),
        ("[nan nan]", "ask", "NaN or inf", True),
        ("4 6.44", "bad", "Sequential update", False),
        ("17.123 -3.456", "bad", "None of the known mistakes", True),
        ("hello", "plain", "There is no θ₀", False),
    ],
)
def test_only_a_right_answer_is_green(printed, tone, phrase, offers_tiny_test):
    client = HeadlessClient(TWO_POINTS_LINK).send("paste", printed)
    assert get_verdict(client)[0] == tone
    assert phrase in get_verdict(client)[1]
    assert (client.scene["panels"][2]["title"] == "Next, the tiny test") == offers_tiny_test
    assert has_solution(client) == (tone != "plain")
    assert not has_solution(client.send("clear"))


def test_an_overflow_is_not_green_where_the_correct_run_overflows_too():
    assert get_verdict(HeadlessClient("homework?alpha=9&steps=5000&my_cost=nan"))[0] == "ask"


def test_a_mistake_has_its_code_in_both_languages():
    client = HeadlessClient(TWO_POINTS_LINK + "&my_theta0=4&my_theta1=6.44")
    assert "np.sum(errors * x)" in read_text(client)
    assert "sum(errors .* x)" in read_text(client.send("language", "octave"))


def test_the_lines_for_nan_print_a_log_that_names_the_mistake(capsys):
    client = HeadlessClient("homework?data=upload&alpha=0.1&steps=1500", DATA)
    code = next(item["text"] for item in client.scene["panels"][2]["children"] if item["kind"] == "code")
    for step, theta in enumerate(run_reference_loop(DATA, 0.1 * DATA.m, (0, 0), steps=5)[1:]):
        exec(code, {"step": step, "theta0": theta[0], "theta1": theta[1], "J": compute_reference_cost(DATA, theta)})
    assert "No 1/m" in get_verdict(client.send("paste", capsys.readouterr().out))[1]


def test_the_tiny_test_names_what_nan_cannot():
    theta = run_reference_loop(TINY_TEST.data, 6 * TINY_TEST.alpha, TINY_TEST.start, steps=TINY_TEST.steps)[-1]
    client = HeadlessClient("homework?my_cost=nan").send(
        "paste-test", f"{theta} {compute_reference_cost(TINY_TEST.data, theta)}"
    )
    assert "No 1/m" in get_verdict(client, card=2)[1]


def test_a_long_log_stays_in_the_tab_and_is_drawn_with_its_first_difference():
    path = run_reference_loop(DATA, 0.01, (0, 0), steps=900)
    path[417:] += 0.01
    client = HeadlessClient("homework?data=upload&alpha=0.01&steps=900", DATA).send("paste", format_log(path))
    assert len(client.route["query"]) < 100
    assert "first difference in your log is at step 417" in get_verdict(client)[1]
    for column, chart in enumerate(client.evaluate_scene(900)["panels"][3:]):
        _, ring, line = chart["marks"]
        assert (ring["x"], ring["y"]) == pytest.approx((417, path[417, column]))
        assert line["y"] == pytest.approx(path[np.array(line["x"], dtype=int), column], abs=1e-8)
        assert f"= {path[900, column]:.4g} at step 900" in chart["description"]
    assert "100,000" in client.send("paste", "1.5 " * 30_000).error
    assert "step 417" in get_verdict(client)[1]


def test_a_long_log_survives_a_restart_and_a_link_says_that_it_lacks_it():
    client = HeadlessClient("homework?points=1,2;2,3;4,7;5,8&alpha=0.01&steps=50")
    client.send("paste", format_log(run_reference_loop(DATA, 0.01, (0, 0), steps=50)))
    assert get_verdict(client.restart_server())[0] == "good"
    assert "Paste it again" in get_verdict(HeadlessClient("homework?" + client.scene["share_link"]["query"]))[1]


@pytest.mark.parametrize("number", range(1, 9))
def test_a_practice_problem_hides_its_solution_until_it_is_solved_or_revealed(number):
    practice_problem = problem(number)
    data = Dataset(practice_problem.x, practice_problem.y)
    right, wrong = (
        run_reference_loop(data, practice_problem.alpha, practice_problem.start, rule, practice_problem.steps)[-1]
        for rule in ("simultaneous", "sequential")
    )
    for theta0, theta1 in wrong.round(8), (77.7, -55.5), ("nan", "nan"):
        client = HeadlessClient(f"homework?problem={number}&my_theta0={theta0}&my_theta1={theta1}")
        assert not has_solution(client)
        assert get_verdict(client)[0] != "good"
        assert not any(
            letter.isdigit() for letter in get_verdict(client)[1].partition(". ")[2].replace("₀", "").replace("₁", "")
        )
    assert has_solution(client.send("reveal", "1"))
    client = HeadlessClient(f"homework?problem={number}").send("my_theta0", f"{right[0]:.8g}")
    assert not has_solution(client)
    assert has_solution(client.send("my_theta1", f"{right[1]:.8g}"))
    assert get_verdict(client)[0] == "good"


def test_the_url_overrides_a_problem():
    client = HeadlessClient("homework?problem=2&alpha=0.05")
    assert (client.context.settings.alpha, client.scene["panels"][0]["title"]) == (0.05, "The exercise")


def test_the_students_exercise_is_restored_after_practice():
    client = (
        HeadlessClient("homework").send("points", "1,2; 2,3; 4,7; 5,8").send("alpha", "0.01").send("my_cost", "3.25")
    )
    client.send("paste", format_log(run_reference_loop(DATA, 0.01, (0, 0), steps=20)))
    route, before = client.route, get_verdict(client)
    assert client.send("practise").route["query"] == "problem=1"
    assert client.send("my_theta0", "1").send("reveal", "1").send("practise").route["query"] == "problem=2"
    client.restart_server().send("own-exercise")
    assert (client.route, get_verdict(client)) == (route, before)


def test_a_restored_exercise_has_no_default_marked_as_typed():
    client = HeadlessClient("homework").send("practise").send("own-exercise")
    assert (client.route["query"], client.route["typed_keys"]) == ("", [])
    assert HeadlessClient("homework?problem=5").send("own-exercise").route["query"] == ""


def test_the_working_of_a_larger_exercise_ends_where_the_loop_does():
    client = HeadlessClient("homework?data=iris&alpha=0.01&steps=9&reveal=1")
    for theta0, theta1 in run_reference_loop(client.context.data, 0.01, (0, 0), steps=2)[1:]:
        assert f"= {theta0:.3g}"[:-1] in read_text(client)
        assert f"= {theta1:.3g}"[:-1] in read_text(client)


def test_a_cached_diagnosis_does_not_keep_its_data_alive():
    client = HeadlessClient("homework?points=1,300;2,500&alpha=0.01&steps=1&my_theta0=4&my_theta1=6.44")
    context = client.context
    diagnosis = check_answer(replace(context, settings=replace(context.settings, my_theta1="6.440")))
    data_reference = weakref.ref(context.unscaled_data)
    del context
    client.send("points", "1,3;2,5")
    gc.collect()
    assert [slip.id for slip in diagnosis.slips] == ["sequential"]
    assert data_reference() is None


def test_points_can_be_typed_as_a_practice_problem_prints_them():
    client = HeadlessClient("homework").send("points", "(1,300), (2,500)").send("alpha", "0.01").send("steps", "1")
    assert get_verdict(client.send("my_theta0", "4").send("my_theta1", "6.5"))[0] == "good"
    (status,) = (item for item in client.scene["panels"][1]["children"] if item.get("style") == "status")
    assert "No answer is checked" in status["rejected_field_text"]


def read_number_rows(client):
    """Return each row of the table of numbers as (excerpt, role, step), and the action of its control."""
    table = client.scene["panels"][1]["children"][-1]["children"][-2]
    return {
        (excerpt, select["value"], step): select["action"]
        for excerpt, select, step in (row["cells"] for row in table["rows"])
    }


def test_each_pasted_number_is_marked_and_can_be_reassigned():
    client = HeadlessClient(TWO_POINTS_LINK).send("paste", "Loaded 2 rows\ntheta = [6.5 4.0]")
    assert (get_verdict(client)[0], has_solution(client)) == ("plain", False)
    rows = read_number_rows(client)
    assert list(rows) == [("Loaded 2", "ignored", ""), ("theta = [ 6.5", "", "1"), ("4.0", "", "1")]
    _, first, second = rows.values()
    assert "not a whole number" in client.send(first, "step").error
    assert "swapped" in get_verdict(client.send(first, "theta0").send(second, "theta1"))[1]
    assert get_verdict(client.send(first, "theta1").send(second, "theta0"))[0] == "good"
    assert get_verdict(HeadlessClient("homework?" + client.scene["share_link"]["query"]))[0] == "good"
    assert "my_roles" not in client.send("paste", "4 6.5").route["query"]


def test_a_column_can_be_ignored_and_any_line_reached():
    path = run_reference_loop(DATA, 0.01, (0, 0), steps=40)
    printed = "\n".join(f"{step} {b} {w} {0.37 + step / 7:.3f}" for step, (b, w) in enumerate(path))
    client = HeadlessClient("homework?data=upload&alpha=0.01&steps=40", DATA).send("paste", printed)
    assert "not clear what 0.370 on line 1 is" in get_verdict(client)[1]
    assert [row[1] for row in read_number_rows(client)][:4] == ["step", "theta0", "theta1", ""]
    assert get_verdict(client.send("read-column-3", "ignored"))[0] == "good"
    assert [row[1:] for row in read_number_rows(client.send("show-line", "31"))][:3] == [
        ("step", ""),
        ("theta0", "30"),
        ("theta1", "30"),
    ]
    assert "The line must be a whole number" in client.send("show-line", "3.5").error
    assert get_verdict(client.send("my_roles", ""))[0] == "plain"


def test_a_fraction_as_the_worked_answer_prints_it_is_right():
    link = "homework?points=1,2;2,5;3,5&alpha=1/10&theta0=1&theta1=2&steps=1&my_theta0=9/10&my_theta1="
    right, wrong = (json.dumps(HeadlessClient(link + value).scene) for value in ("53/30", "52/30"))
    assert "Not correct" in wrong
    assert "Not correct" not in right
    assert "Correct" in right
