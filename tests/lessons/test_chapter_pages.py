"""The text of Cost, Descent and Compare, compared with the reference loop."""

import re

import numpy as np
import pytest

from core import Dataset
from tests.core.reference import compute_reference_cost, find_reference_arrival, run_reference_loop
from tests.edge_cases import DATA, REALISTIC_DATA
from tests.support import VIEWS, HeadlessClient, collect_strings, evaluate_scenes, extract_numbers, find_widgets
from ui.exports.html import export_scene
from ui.framework.examples import EXAMPLES

TWO_POINTS, HOUSES = EXAMPLES["two-points"].data, EXAMPLES["houses"].data


def approximate(values):
    return pytest.approx(values, rel=2e-3, abs=1e-12)


def read_verdict(link, tick=0, data=None):
    return HeadlessClient(link, data).evaluate_scene(tick)["verdicts"][0]


def read_answer(link, question):
    client = HeadlessClient(link).send("ask", question)
    return client.correct_choice, extract_numbers(client.scene["quiz"]["explanation"])


@pytest.mark.parametrize(
    ("query", "expected_text"),
    [
        ("alpha=0.1&steps=5000", "This run converges to the best line at step"),
        ("alpha=0.1&steps=5", "stops at step 5, short of"),
        ("alpha=0.1&theta0=100&theta1=200", "starts at the best line"),
        ("alpha=0.7&theta0=100&theta1=200", "That is luck"),
        ("alpha=0.5835921350012618", "never settles"),
        ("alpha=0.7", "diverges: J grows without end. Any α up to 0.5835 converges. Try 0.2."),
        ("points=2,1;2,3", "many lines tie"),
        ("points=1990,3;1995,9;2020,30", "Try Scale x"),
    ],
)
def test_verdicts(query, expected_text):
    assert expected_text in read_verdict(f"?data=two-points&{query}")["text"]


def test_only_the_correct_rule_turns_green_and_only_once_it_has_arrived():
    step, link = (
        find_reference_arrival(TWO_POINTS, run_reference_loop(TWO_POINTS, 0.2, (0, 0), steps=2000)),
        "?data=two-points&alpha=0.2&steps=500",
    )
    assert read_verdict(link, step - 1)["tone"] == "plain"
    assert read_verdict(link, step) == {
        "kind": "paragraph",
        "text": f"Converged to the best line at step {step}.",
        "tone": "good",
    }
    assert read_verdict(f"{link}&update=sequential", 500)["tone"] == "plain"


@pytest.mark.parametrize("example", EXAMPLES)
def test_printed_arithmetic_checks_by_hand_and_is_the_next_step(example):
    for update in "simultaneous", "sequential":
        client = HeadlessClient(f"?data={example}&update={update}&steps=41")
        path = run_reference_loop(client.context.data, client.context.settings.alpha, (0, 0), update, 41)
        for step, scene in enumerate(evaluate_scenes([(client.scene, step, {}) for step in range(41)])):
            for j, line in enumerate(scene["readouts"]):
                before, alpha, slope, after = extract_numbers(line["text"])
                printed = re.sub(r"e.*|\D", "", line["text"].rpartition("= ")[2]).lstrip("0")
                tolerance = 0.5001 * 10.0 ** (np.floor(np.log10(abs(after) or 1)) + 1 - len(printed))
                assert abs(before - alpha * slope - after) <= tolerance
                assert abs(path[step + 1, j] - after) <= max(tolerance, 1e-4 * abs(before))


def test_scaling_gives_theta_and_predictions_in_the_original_units():
    original, prediction, optimum = HeadlessClient("?data=two-points&scale=standard&alpha=1&predict=3").evaluate_scene(
        1
    )["readouts"][2:]
    assert [extract_numbers(line["text"]) for line in (original, prediction, optimum)] == [[100, 200], [3, 700], [700]]


def test_contours_and_surface_lie_on_j():
    _, surface, contour_plot = HeadlessClient("?view=bowl").evaluate_scene()["panels"]
    for theta0, theta1, height in np.reshape(surface["mesh"], (-1, 3))[::17]:
        assert compute_reference_cost(HOUSES, (theta0, theta1)) == pytest.approx(height, abs=2e-3)
    assert surface["axes"][2]["low"] == 0
    contours = contour_plot["marks"][0]
    for radius, label in zip(contours["radii"], contours["labels"], strict=True):
        point = contours["centre"] + radius * (
            0.6 * np.array(contours["first_axis"]) + 0.8 * np.array(contours["second_axis"])
        )
        assert not label or [compute_reference_cost(HOUSES, point)] == pytest.approx(extract_numbers(label))


def test_hover_on_the_contour_plot_gives_that_line_and_its_cost():
    fit_chart, contour_plot, _ = HeadlessClient().evaluate_scene(hover_x=1.0, hover_y=2.0)["panels"]
    assert extract_numbers(contour_plot["hover_text"]) == approximate([compute_reference_cost(HOUSES, (1, 2))])
    assert (1, 2) in [(mark.get("intercept"), mark.get("slope")) for mark in fit_chart["marks"]]


def test_descent_page_answers():
    gradient_step, optimum = run_reference_loop(HOUSES, 1, (0, 0))[1], np.polyfit(HOUSES.x, HOUSES.y, 1)[::-1]
    angle = np.degrees(np.arccos(gradient_step @ optimum / np.hypot(*gradient_step) / np.hypot(*optimum)))
    assert read_answer("", "straight") == ("No, it will bend", [round(angle)])
    assert read_answer("?scale=standard", "straight")[0] == "Yes, in a straight line"
    assert read_answer("", "elsewhere") == ("At the same line", approximate(optimum.tolist()))
    choice, (alpha, limit) = read_answer("", "larger")
    costs = [
        [compute_reference_cost(HOUSES, theta) for theta in run_reference_loop(HOUSES, a, (0, 0), steps=20)]
        for a in (alpha, limit)
    ]
    assert (choice, np.argmax(costs[0]), np.argmax(costs[1])) == ("No, J rises", 20, 0)


def test_cost_is_built_from_the_squared_errors():
    rows = HeadlessClient("cost?data=two-points&theta0=100&theta1=150").evaluate_scene()["panels"][2]["children"][0][
        "rows"
    ]
    assert [row["cells"][-1] for row in rows] == ["2500", "10000", "12500", "3125"]


def test_cost_gives_both_costs_and_is_green_only_near_the_best():
    far, near = read_verdict("cost?view=eye&reveal=1"), read_verdict("cost?view=eye&reveal=1&theta0=2.17&theta1=0.65")
    assert extract_numbers(far["text"])[:2] == approximate(
        [compute_reference_cost(HOUSES, (3.09, 0.16)), compute_reference_cost(HOUSES, HOUSES.optimum)]
    )
    assert (far["tone"], near["tone"]) == ("plain", "good")
    assert "best line" not in collect_strings(
        {key: HeadlessClient("cost?view=eye").evaluate_scene()[key] for key in ("panels", "verdicts")}
    )


def test_cost_page_answers():
    min_cost = compute_reference_cost(HOUSES, np.polyfit(HOUSES.x, HOUSES.y, 1)[::-1])
    slope = HOUSES.x @ HOUSES.y / (HOUSES.x @ HOUSES.x)
    assert read_answer("cost", "zero") == ("No", approximate([min_cost]))
    assert read_answer("cost?data=lecture", "zero")[0] == "Yes"
    assert read_answer("cost?data=houses", "shape") == (
        "A smooth U",
        approximate([slope, compute_reference_cost(HOUSES, (0, slope))]),
    )
    assert read_answer("cost?data=houses", "origin")[1][:2] == approximate(
        [min_cost, compute_reference_cost(HOUSES, (0, slope))]
    )
    heights = [
        compute_reference_cost(HOUSES, theta) - min_cost
        for theta in ((3.09, 0.16), np.subtract((6.18, 0.32), HOUSES.optimum))
    ]
    assert read_answer("cost", "twice") == ("Four times as high", pytest.approx(heights, rel=5e-3))


@pytest.mark.parametrize(
    ("case", "expected_text"),
    [
        ("differ", "Both head for the same line"),
        ("identical", "identical"),
        ("by-hand", "θ₁ is 6.5 by the correct rule, and 6.44 by the other"),
        ("only-sequential", "The correct rule diverges. The incorrect rule converges"),
    ],
)
def test_each_case_is_what_it_claims_and_none_is_green(case, expected_text):
    verdict = HeadlessClient("compare").send("try-case", case).evaluate_scene(10**6)["verdicts"][0]
    assert expected_text in verdict["text"]
    assert verdict["tone"] == "plain"


@pytest.mark.parametrize("case", ["differ", "agree", "identical", "by-hand", "only-sequential"])
def test_case_runs_on_user_data_and_ends_with_its_page(case):
    for data in DATA.values():
        client = HeadlessClient("compare?data=upload", data).send("try-case", case)
        assert client.context.unscaled_data is data
        assert client.navigate("descent").route["query"] == "data=upload"
    outcomes = [
        HeadlessClient("compare?data=upload", DATA["falling"]).send("try-case", case).context.compute_run(update).fate
        for update in ("simultaneous", "sequential")
    ]
    assert outcomes == ["diverges" if case == "only-sequential" else "converges", "converges"]


def test_line_by_line_flags_the_line_that_reads_the_new_theta0():
    client = HeadlessClient("compare?view=lines&data=two-points&alpha=0.01")
    correct, incorrect = (card["children"] for card in client.evaluate_scene(3)["panels"][:2])
    assert [[row["tone"] for row in widgets[0]["rows"]] for widgets in (correct, incorrect)] == [
        ["", "", "active", ""],
        ["", "", "alert", ""],
    ]
    assert incorrect[1]["text"] == "0 − 0.01 × (−644) = 6.44"
    assert [run["theta1"] for run in client.evaluate_scene(4)["runs"]] == approximate([6.5, 6.44])


def test_first_steps_that_print_alike_are_not_offered_as_a_difference():
    assert "θ₁ is about 0.00187 by both rules" in read_verdict("compare?data=houses-sqft")["text"]


def test_the_two_orders_of_the_incorrect_rule():
    theta1 = -0.01 * np.mean(-TWO_POINTS.y * TWO_POINTS.x)
    other = [-0.01 * np.mean(theta1 * TWO_POINTS.x - TWO_POINTS.y), theta1]
    assert extract_numbers(read_verdict("compare?view=order&data=two-points&alpha=0.01")["text"]) == approximate(
        [4, 6.44, *other]
    )


def test_other_numbers_gives_the_courses_published_answer():
    assert (
        "(−3.6303, 1.1664). The incorrect rule gives (−3.6361, 1.167)" in read_verdict("compare?view=numbers")["text"]
    )
    rows = HeadlessClient("compare?view=numbers&alpha=0.3").evaluate_scene()["panels"][0]["children"][0]["rows"]
    for step, *pairs in (row["cells"] for row in rows):
        expected = [
            run_reference_loop(HOUSES, 0.3, (0, 0), update, int(step))[-1].tolist()
            for update in ("simultaneous", "sequential")
        ]
        assert list(map(extract_numbers, pairs)) == list(map(approximate, expected))


def test_first_arrival_matches_the_reference_loop():
    alpha = HeadlessClient("compare").context.settings.alpha
    steps = [
        find_reference_arrival(HOUSES, run_reference_loop(HOUSES, alpha, (0, 0), update, 500))
        for update in ("simultaneous", "sequential")
    ]
    assert read_answer("compare", "first") == ("The incorrect one", steps)
    assert read_answer("compare?scale=standard", "first")[0] == "They tie"


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_each_panel_takes_a_rectangle_of_each_layout(page, view):
    """A browser ignores any other grid, and draws all the panels in one cell."""
    for layout in filter(None, HeadlessClient(f"{page}?view={view}").scene["layout"].values()):
        column_count = np.lcm.reduce([len(row) for row in layout.split()])  # The player stretches shorter rows.
        grid = np.array([np.repeat(list(row), column_count // len(row)) for row in layout.split()])
        for letter in set(layout) - {" ", "."}:
            rows, columns = np.nonzero(grid == letter)
            assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1), layout


def test_question_is_withdrawn_once_its_run_is_changed():
    client = HeadlessClient().send("ask", "larger")
    assert client.send("log", "1").scene["quiz"]
    assert HeadlessClient(f"?{client.scene['share_link']['query']}").scene["quiz"] == client.scene["quiz"]
    assert not client.send("alpha", "0.1").scene["quiz"]


def test_link_with_user_points_keeps_their_names():
    link = HeadlessClient("?data=upload", Dataset([1, 2.5], [3, 4], "Größe & Co", "Preis")).scene["share_link"]
    assert "2.5" not in link["query"]
    other = HeadlessClient(f"?{link['query_with_points']}")
    assert (other.context.unscaled_data.x.tolist(), other.context.unscaled_data.x_label) == ([1, 2.5], "Größe & Co")
    assert HeadlessClient(f"?{other.scene['share_link']['query']}").context.unscaled_data.y_label == "Preis"
    assert other.send("data-set", "iris").route["query"].count("name") == 0


def test_front_page_states_theta_and_shows_no_update_after_the_last_step():
    client = HeadlessClient("?alpha=0.01&steps=1500")
    expected = pytest.approx(run_reference_loop(HOUSES, 0.01, (0, 0), steps=1500)[-1], rel=1e-4)
    scene = client.evaluate_scene(1500)
    assert extract_numbers(scene["panels"][0]["title"]) == expected
    assert scene["readouts"][0]["text"] == "Step 1,500 is the last step."
    assert extract_numbers(scene["readouts"][1]["text"]) == expected
    assert client.evaluate_scene(3)["readouts"][0]["text"].startswith("θ₀ := ")


@pytest.mark.parametrize("view", ["eye", "line", "parabola"])
@pytest.mark.parametrize("name", REALISTIC_DATA)
def test_handles_reach_the_best_line(view, name):
    data = REALISTIC_DATA[name]
    theta = (0, data.x @ data.y / (data.x @ data.x)) if view == "parabola" else np.polyfit(data.x, data.y, 1)[::-1]
    chart = HeadlessClient(f"cost?view={view}&data=upload", data).scene["panels"][0]
    handle_y = [theta[0] + theta[1] * mark["x"] for mark in chart["marks"] if mark.get("action") in ("left", "right")]
    assert chart["y"]["low"] < min(handle_y) <= max(handle_y) < chart["y"]["high"]


@pytest.mark.parametrize("theta0", [100, -300])
def test_small_drag_of_a_handle_changes_the_line_slightly(theta0):
    """With θ₀ = −300 the line is below the chart at the left handle, which is the pivot."""
    client = HeadlessClient(f"cost?view=eye&data=two-points&theta0={theta0}&theta1=300")
    handle = next(mark for mark in client.evaluate_scene()["panels"][0]["marks"] if mark.get("action") == "right")
    pointer_y = theta0 + 300 * handle["x"] - 1
    dragged = client.evaluate_scene(pointer_y=pointer_y)["gestures"]["right"]
    assert dragged == pytest.approx({"theta0": theta0, "theta1": 300}, abs=1.5)


def get_selected_case(client):
    [control] = find_widgets(client.scene["controls"], action="try-case")
    return control["value"]


def test_case_sets_its_own_scaling_and_is_selected_only_while_it_is_shown():
    client = HeadlessClient("compare?scale=standard").send("try-case", "differ")
    assert (client.context.is_scaled, get_selected_case(client)) == (False, "differ")
    assert get_selected_case(client.send("alpha", "0.001")) == ""
    assert client.send("try-case", "identical").context.is_scaled
    client.send("scale", "none")
    assert (client.context.is_scaled, get_selected_case(client)) == (False, "")
    assert client.context.compute_run().fate == "converges"
    assert "Turn on Scale x" in collect_strings(client.scene)


def test_unsuitable_data_is_explained_and_stays_available():
    data = REALISTIC_DATA["populations"]
    client = HeadlessClient("compare?data=upload", data).send("try-case", "by-hand")
    texts = collect_strings(client.scene)
    assert {"This data has 97 examples, which is too many to add up by hand.", "Use this data: Two houses"} <= {*texts}
    assert client.send("show-preset", "two-points").context.unscaled_data is TWO_POINTS
    assert get_selected_case(client) == "by-hand"
    assert client.send("data-set", "upload").context.unscaled_data is data


@pytest.mark.parametrize("number", [4, 7, 8])
def test_lecture_slide_offers_other_data_if_x_is_years(number):
    client = HeadlessClient("?data=upload", REALISTIC_DATA["years, large y"]).send("turn", number)
    assert "Use this data: House prices (synthetic)" in collect_strings(client.scene)
    assert "show-preset" not in collect_strings(client.send("show-preset", "houses").scene)
    assert client.scene["quiz"]
    assert client.scene["lecture_progress"]["number"] == number


@pytest.mark.parametrize(
    "link", ["?data=houses-sqft", "learning_rate?view=curve&data=houses-sqft", "?view=stop&alpha=9"]
)
def test_export_does_not_name_a_control_under_more(link):
    page = HeadlessClient(link).page
    assert "under More" in " ".join(collect_strings(HeadlessClient(link).scene))
    assert b"under More" not in export_scene(page.source.url_state, page.source.app)
