"""The Batch page, compared with literal sums."""

import random
import re

import numpy as np
import pytest

from core import Dataset
from core.stochastic import shuffle_row_indices
from tests.core.reference import compute_reference_cost, run_reference_loop
from tests.support import HeadlessClient, collect_strings, extract_numbers, find_widgets
from ui.framework.examples import EXAMPLES
from ui.lessons.batch.race import sample_race_data

HOUSES = EXAMPLES["houses"].data


def create_noisy_data(m):
    rng = np.random.default_rng(m)
    x = rng.uniform(0, 3, m)
    return Dataset(x, 1 + 2 * x + rng.normal(size=m))


def run_plain_loop(data, alpha, start, batch_size, read_count, seed):
    """Return θ after each number of examples read, from 0 to `read_count`, in Python floats alone."""
    theta0, theta1 = start
    path, errors = [start], []
    for row in shuffle_row_indices(data.m, read_count, seed).tolist():
        x, y = float(data.x[row]), float(data.y[row])
        errors.append((theta0 + theta1 * x - y, x))
        if len(errors) == batch_size:
            theta0 -= alpha * sum(error for error, _ in errors) / batch_size
            theta1 -= alpha * sum(error * x for error, x in errors) / batch_size
            errors = []
        path.append((theta0, theta1))
    return path


def run_in_batches(data, alpha, start, size, read_count, seed=1):
    return run_plain_loop(data, alpha, start, size, read_count, seed)[-1]


def get_table_cells(scene):
    return [row["cells"] for row in scene["panels"][1]["children"][0]["rows"]]


def test_table_sums_give_the_next_gradient():
    *example_rows, remainder_row, sum_row, gradient_row = get_table_cells(
        HeadlessClient("batch?row=7").evaluate_scene(3)
    )
    theta = run_reference_loop(HOUSES, 0.2, (0, 0), steps=3)[-1]
    error = theta[0] + theta[1] * HOUSES.x - HOUSES.y
    terms = np.column_stack([error, error * HOUSES.x])
    assert [row[0] for row in example_rows] == ["6", "7", "8", "9", "10"]
    expected = [*terms[5:10], terms.sum(axis=0) - terms[5:10].sum(axis=0), terms.sum(axis=0), terms.mean(axis=0)]
    for row, pair in zip([*example_rows, remainder_row, sum_row, gradient_row], expected, strict=True):
        assert extract_numbers(" ".join(row[-2:])) == pytest.approx(pair, rel=1e-3)


def test_row_is_selected_by_click_and_validated():
    client = HeadlessClient("batch").send("pick-point", [3.0, 4.1])
    assert client.context.settings.row == 28
    assert client.send("row", "500").error == "This data has only 28 examples."
    assert client.context.settings.row == 28
    assert client.send("data-set", "lecture").context.settings.row == 1
    assert "only 28 examples" in " ".join(collect_strings(HeadlessClient("batch?row=500").scene["notices"]))


def test_table_hides_the_answer_while_a_question_is_open():
    client = HeadlessClient("batch?question=reads")
    unanswered = client.evaluate_scene(0, answered=0)
    assert get_table_cells(unanswered)[-2:] == [["sum", "?", "?"], ["derivatives", "?", "?"]]
    assert not [mark for mark in unanswered["panels"][0]["marks"] if mark.get("errors") and mark["visibility"]]
    assert get_table_cells(client.evaluate_scene(1, answered=0))[-2][0] == "sum, m = 28"
    assert unanswered["quiz"]["choices"][unanswered["quiz"]["correct_index"]] == "All of them"


@pytest.mark.parametrize(("data", "size"), [(HOUSES, 4), (HOUSES, 32), (create_noisy_data(20_640), 7)])
def test_previewed_race_matches_the_reference_loops(data, size):
    client = HeadlessClient(f"batch?view=stochastic&data=upload&size={size}&passes=3&seed=5", data)
    sample = sample_race_data(data)
    runs = client.evaluate_scene(3 * sample.m, alpha=0.03, theta0=1.0, theta1=-2.0)["runs"]
    for run, batch_size in zip(runs, (sample.m, min(size, sample.m), 1), strict=True):
        theta = run_in_batches(sample, 0.03, (1, -2), batch_size, 3 * sample.m, seed=5)
        assert [run["theta0"], run["theta1"], run["cost"]] == pytest.approx(
            [*theta, compute_reference_cost(sample, theta)], rel=1e-9
        )


def test_large_data_is_sampled_with_a_note():
    scene = HeadlessClient("batch?question=furthest&data=upload", create_noisy_data(20_640)).evaluate_scene(10**6)
    assert [row["cells"][2] for row in scene["panels"][3]["children"][0]["rows"]] == ["1", "125", "500"]
    assert "500 of the 20,640 examples" in scene["notes"][0]


@pytest.mark.parametrize("name", ["houses", "iris", "tips"])
def test_winner_has_the_lowest_final_cost(name):
    client, data = HeadlessClient(f"batch?question=furthest&data={name}"), EXAMPLES[name].data
    costs = [
        compute_reference_cost(data, run_in_batches(data, client.context.settings.alpha, (0, 0), size, data.m))
        for size in (data.m, 4, 1)
    ]
    quiz = client.scene["quiz"]
    assert quiz["correct_index"] == np.argmin(costs)
    assert quiz["explanation"].startswith(f"The winner is {quiz['choices'][quiz['correct_index']].lower()} descent.")
    assert extract_numbers(quiz["explanation"])[:3] == pytest.approx(costs, rel=1e-3)


def test_single_example_gives_a_tie():
    assert HeadlessClient("batch?question=furthest&points=2,3").correct_choice == "It is a tie"


@pytest.mark.parametrize(("name", "converges"), [("houses", False), ("lecture", True), ("two-points", True)])
def test_stochastic_descent_converges_only_on_an_exact_fit(name, converges):
    client, data = HeadlessClient(f"batch?question=settles&data={name}"), EXAMPLES[name].data
    theta, next_theta = (
        run_in_batches(data, client.context.settings.alpha, (0, 0), 1, read_count) for read_count in (6000, 6001)
    )
    assert np.allclose(theta, next_theta, rtol=1e-8, atol=1e-8) == converges
    for question in "settles", "stays", "cancel":
        assert client.send("ask", question).scene["quiz"]["correct_index"] == (0 if converges else 1)


def test_exact_fit_with_rounding_error_is_answered_as_exact():
    client = HeadlessClient("batch?points=1,2.1;2,2.2;3,2.3")
    assert [client.send("ask", name).scene["quiz"]["correct_index"] for name in ("cancel", "settles")] == [0, 0]


@pytest.mark.parametrize("alpha", [0.7, 1, 30])
@pytest.mark.parametrize("pass_count", [1, 8])
def test_race_has_no_winner_if_batch_descent_diverges(alpha, pass_count):
    assert compute_reference_cost(
        HOUSES, run_reference_loop(HOUSES, alpha, (0, 0), steps=50)[-1]
    ) > compute_reference_cost(HOUSES, (0, 0))
    [verdict] = HeadlessClient(f"batch?view=stochastic&alpha={alpha}&passes={pass_count}").scene["verdicts"]
    assert verdict["text"].startswith("α is too large")
    assert "The winner is" not in verdict["text"]


def test_sample_and_whole_data_have_separate_alpha_limits():
    x = np.append(400, np.random.default_rng(0).uniform(0, 3, 4999))
    data = Dataset(x, 2 * x)
    scene = HeadlessClient("batch?view=stochastic&data=upload", data).scene
    slider_note, note = scene["controls"][-1]["note"], scene["notes"][0]
    assert slider_note.startswith("on the sample")
    for text, values in (slider_note, sample_race_data(data).x), (note, x):
        limit = 2 / np.linalg.eigvalsh([[1, values.mean()], [values.mean(), (values**2).mean()]])[-1]
        assert 0.9 * limit < extract_numbers(text)[-1] < limit
    assert extract_numbers(slider_note)[-1] > 2 * extract_numbers(note)[-1]


def test_settles_question_runs_until_an_exact_fit_converges():
    client, data = HeadlessClient("batch?question=settles&data=two-points"), EXAMPLES["two-points"].data
    settings = client.context.settings
    theta = run_in_batches(data, settings.alpha, (0, 0), 1, settings.passes * data.m)
    assert theta == pytest.approx(np.polyfit(data.x, data.y, 1)[::-1], rel=0.01)
    assert not client.scene["notices"]


def test_settles_question_offers_other_data_if_the_run_cannot_converge():
    client = HeadlessClient("batch?question=settles&points=2001,1;2002,2;2003,3")
    [button] = find_widgets(client.scene["notices"], action="show-preset")
    assert client.send("show-preset", button["value"]).scene["quiz"]
    assert not client.scene["notices"]


def test_the_error_table_shows_no_rounding_on_an_exact_fit():
    scene = HeadlessClient("batch?question=cancel&points=1,2.1;2,2.2;3,2.3").evaluate_scene()
    (table,) = find_widgets(scene["panels"], accessible_name="Each example's error")
    assert {cell for row in table["rows"] for cell in row["cells"][-2:]} == {"0"}


@pytest.mark.parametrize("seed", range(12))
def test_race_labels_and_verdict_match_a_plain_loop(seed):
    rng = random.Random(seed)
    data, pass_count, size = create_noisy_data(rng.randint(5, 60)), rng.randint(1, 30), rng.randint(2, 5)
    alpha, start = round(rng.uniform(0.01, 0.3), 3), (rng.randint(-3, 3), rng.randint(-3, 3))
    query = f"alpha={alpha}&theta0={start[0]}&theta1={start[1]}&size={size}&passes={pass_count}&seed={seed}"
    client = HeadlessClient(f"batch?view=stochastic&data=upload&{query}", data)
    tick = rng.choice(client.scene["timeline"]["ticks"])
    scene, final_costs = client.evaluate_scene(tick), {}
    lines = {line["label"]: line for line in find_widgets(scene["panels"][0], kind="line")}
    rows = {row["cells"][0]: row["cells"][1:] for row in scene["panels"][3]["children"][0]["rows"]}
    for name, batch_size in ("batch", data.m), ("mini-batch", size), ("stochastic", 1):
        path = run_plain_loop(data, alpha, start, batch_size, pass_count * data.m, seed)
        final_costs[name] = compute_reference_cost(data, path[-1])
        assert (lines[name]["intercept"], lines[name]["slope"]) == pytest.approx(path[tick], rel=1e-9, abs=1e-12)
        expected_cells = [batch_size, tick // batch_size, compute_reference_cost(data, path[tick])]
        assert extract_numbers(" ".join(rows[name])) == pytest.approx(expected_cells, rel=1e-3)
    outcome, _, values = scene["verdicts"][0]["text"].partition(". ")
    assert extract_numbers(values)[:3] == pytest.approx(list(final_costs.values()), rel=1e-3)
    lowest = f"{min(final_costs.values()):.4g}"
    winners = [name for name, cost in final_costs.items() if f"{cost:.4g}" == lowest]
    assert re.findall("mini-batch|batch|stochastic", outcome) == winners or (len(winners), outcome) == (
        3,
        "All three methods tie",
    )
