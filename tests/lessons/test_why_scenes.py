"""The numbers in each "Why?" view, typed and dragged, compared with plain NumPy."""

import itertools

import numpy as np
import pytest

from core import Dataset
from tests.core.reference import compute_reference_cost, find_reference_arrival, run_reference_loop
from tests.support import HeadlessClient, collect_strings, extract_numbers
from ui.framework.examples import EXAMPLES

HOUSES = EXAMPLES["houses"].data
_RNG = np.random.default_rng(3)
FALLING = Dataset(x := _RNG.uniform(-3, 2, 15), 4 - 2 * x + _RNG.normal(size=15))
on_two_data_sets = pytest.mark.parametrize("data", [HOUSES, FALLING])


def open_view(page, view, data, query=""):
    return HeadlessClient(f"{page}?view={view}&data=upload&{query}", data)


def read_preview_and_response(client, **changes):
    """Return the player's preview of a drag, and the scene that Python then returns."""
    return client.evaluate_scene(**changes), client.send("set", changes).evaluate_scene()


def list_card_texts(scene):
    return [item["text"] for item in scene["panels"][-1]["children"]]


def fit_line(x, y):
    return np.polyfit(x, y, 1)[::-1]


def test_front_page_lists_every_why_view():
    listed = collect_strings(HeadlessClient().scene["article"])
    assert {"half", "squares", "times-x", "stop", "formula"} <= set(listed)


@pytest.mark.parametrize(("half", "mean", "copies"), list(itertools.product((0, 1), (0, 1), (1, 2))))
def test_a_scaled_cost_descends_as_its_own_sums_do(half, mean, copies):
    x, y = np.tile(HOUSES.x, copies), np.tile(HOUSES.y, copies)
    design, divisor = np.column_stack([x**0, x]), (2 if half else 1) * (len(x) if mean else 1)
    scene = HeadlessClient(f"cost?view=half&half={half}&mean={mean}&copies={copies}").evaluate_scene(5, alpha=0.004)
    theta = np.zeros(2)
    for _ in range(5):
        theta -= 0.004 * 2 * design.T @ (design @ theta - y) / divisor
    assert [scene["runs"][1][key] for key in ("theta0", "theta1")] == pytest.approx(theta)

    (row,) = [row for row in scene["panels"][2]["children"][1]["rows"] if row["tone"] == "active"]
    min_cost, limit = extract_numbers(" ".join(row["cells"][1:]))
    true_limit = 2 / np.linalg.eigvalsh(2 * design.T @ design / divisor).max()
    assert min_cost == pytest.approx(((design @ fit_line(x, y) - y) ** 2).sum() / divisor, rel=1e-3)
    assert 0.999 * true_limit < limit < true_limit
    if (factor := 2 * len(x) / divisor) > 1:
        assert extract_numbers(scene["preview_text"]) == pytest.approx([factor, 0.004, 0.004 * factor])


def test_a_library_with_the_mean_squared_error_takes_the_same_steps_at_the_alpha_given():
    standard_scene = HeadlessClient("cost?view=half&alpha=0.3").evaluate_scene(4)
    (alpha,) = extract_numbers(standard_scene["verdicts"][1]["text"])
    library_run = HeadlessClient(f"cost?view=half&half=0&mean=1&alpha={alpha}").evaluate_scene(4)["runs"][1]
    assert [library_run["theta0"], library_run["theta1"]] == pytest.approx(
        run_reference_loop(HOUSES, 0.3, (0, 0), steps=4)[-1]
    )


def fit_least_absolute(x, y):
    """Return the minimum sum of absolute errors, and its line. One optimal line passes through two points."""
    pairs = [[i, j] for i, j in itertools.combinations(range(len(x)), 2) if x[i] != x[j]]
    lines = [fit_line(x[pair], y[pair]) for pair in pairs]
    return min((np.abs(line[0] + line[1] * x - y).sum(), *line) for line in lines)


@on_two_data_sets
def test_outlier_shifts_each_line_as_reported_and_does_not_change_the_data(data):
    client = open_view("cost", "squares", data)
    for target_y in np.linspace(data.y.min() - 1, data.y.max() + 1, 5).tolist():
        for scene in read_preview_and_response(client, outlier=target_y):
            marks = {mark["label"]: mark for mark in scene["panels"][0]["marks"]}
            outlier_x, outlier_y = marks["outlier"]["x"], marks["outlier"]["y"]
            assert outlier_y == pytest.approx(target_y, abs=0.02 * np.ptp(data.y))
            x, y = np.append(data.x, outlier_x), np.append(data.y, outlier_y)
            squares, absolute = (
                np.array([marks[name]["intercept"], marks[name]["slope"]])
                for name in ("least squares", "least absolute")
            )
            assert squares == pytest.approx(fit_line(x, y))
            assert np.abs(absolute[0] + absolute[1] * x - y).sum() == pytest.approx(fit_least_absolute(x, y)[0])
            shifts = np.array([squares - fit_line(data.x, data.y), absolute - fit_least_absolute(data.x, data.y)[1:]])
            assert extract_numbers(list_card_texts(scene)[0]) == pytest.approx(
                abs(shifts @ (1, outlier_x)), rel=6e-3, abs=1e-9
            )
    assert client.context.unscaled_data is data
    assert client.handler.session.datasets.data is data


@on_two_data_sets
@pytest.mark.parametrize("nudge", [0.4, -0.003])
def test_a_nudge_changes_each_error_by_its_x(data, nudge):
    for scene in read_preview_and_response(open_view("batch", "times-x", data, "theta0=1&theta1=0.5"), nudge=nudge):
        before, after = (1 + slope * data.x - data.y for slope in (0.5, 0.5 + nudge))
        assert scene["panels"][1]["marks"][1]["y"] == pytest.approx(after - before)
        change, gradient = (
            compute_reference_cost(data, (1, 0.5 + nudge)) - compute_reference_cost(data, (1, 0.5)),
            [before.mean(), (before * data.x).mean()],
        )
        assert extract_numbers(list_card_texts(scene)[0]) == pytest.approx(
            [change, change / nudge, gradient[1]], rel=1e-3
        )
        last_line = scene["panels"][2]["children"][0]["rows"][-1]["cells"]
        assert extract_numbers(" ".join(last_line[1:])) == pytest.approx(gradient, rel=1e-3)


@on_two_data_sets
@pytest.mark.parametrize("alpha", [0.02, 0.55])
def test_each_test_stops_where_the_literal_loop_does(data, alpha):
    path = run_reference_loop(data, alpha, (1, -1), steps=5000)
    costs = np.array([compute_reference_cost(data, theta) for theta in path])
    measures = np.append(np.inf, abs(np.diff(costs))), np.hypot(*np.diff(path, axis=0).T) / alpha
    client = open_view("descent", "stop", data, f"alpha={alpha}&theta0=1&theta1=-1")
    for tolerance in 1000.0, 0.3, 0.0021, 1e-5:
        for scene in read_preview_and_response(client, tolerance=tolerance):
            for report, measure in zip(list_card_texts(scene), measures, strict=True):
                step = np.flatnonzero(measure < tolerance)[0]
                errors = (path[step] - fit_line(data.x, data.y)) @ [data.x**0, data.x]
                assert extract_numbers(report) == [step, pytest.approx(np.sqrt(np.mean(errors**2)), rel=0.05)]


def test_a_very_long_run_is_previewed_too_and_a_diverging_one_never_stops():
    preview, response = read_preview_and_response(HeadlessClient("?view=stop&data=houses-sqft"), tolerance=1e-10)
    assert list_card_texts(preview) == list_card_texts(response)
    assert extract_numbers(list_card_texts(response)[1])[0] > 10**7
    diverging = HeadlessClient("?view=stop&alpha=0.7").evaluate_scene()
    assert all("does not stop" in report for report in list_card_texts(diverging))
    assert not diverging["can_preview"]


@pytest.mark.parametrize("data", [HOUSES, FALLING, Dataset(2000 + 3 * FALLING.x, FALLING.y)])
def test_solving_the_printed_equations_gives_the_printed_line(data):
    equations, answers = open_view("descent", "formula", data).evaluate_scene()["panels"][1]["children"]
    printed = np.array([extract_numbers(row["cells"][1]) for row in equations["rows"]])
    x, y = data.x, data.y
    assert printed == pytest.approx(np.array([[data.m, x.sum(), y.sum()], [x.sum(), x @ x, x @ y]]), rel=1e-6)
    line = extract_numbers(" ".join(answers["rows"][0]["cells"][1:3]))
    assert line == pytest.approx(fit_line(x, y), rel=1e-4)
    assert line == pytest.approx(np.linalg.solve(printed[:, :2], printed[:, 2]), rel=1e-4)


def test_the_formula_is_set_against_the_passes_that_descent_needs():
    verdict, _ = HeadlessClient("?view=formula").evaluate_scene()["verdicts"]
    assert extract_numbers(verdict["text"]) == [
        28,
        find_reference_arrival(HOUSES, run_reference_loop(HOUSES, 0.2, (0, 0), steps=400)),
    ]
    assert "no inverse" in " ".join(
        collect_strings(HeadlessClient("?view=formula&points=2,1;2,3").evaluate_scene()["panels"])
    )
