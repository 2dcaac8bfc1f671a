"""The Local minima page."""

import random

import numpy as np
import pytest

from core import Dataset
from core.landscape import SURFACE
from tests.edge_cases import DATA
from tests.support import HeadlessClient, evaluate_scenes, extract_numbers
from ui.exports.html import export_html

ILL_CONDITIONED_DATA = Dataset([5, 6, 8, 13, 22], [2, 4, 5, 12, 21])


def get_verdicts(client):
    return [verdict["text"] for verdict in client.evaluate_scene()["verdicts"]]


def list_visible_points(scene):
    marks = (mark for panel in scene["panels"] for mark in panel["marks"] if mark["kind"] in ("path", "dot"))
    return [(mark["color"], mark["x"], mark["y"]) for mark in marks if mark["visibility"]]


def test_path_follows_the_finite_difference_gradient():
    theta, offsets = np.array([-1.0, 2.0]), 1e-6 * np.eye(2)
    for _ in range(10):
        theta = theta - 0.3 * (SURFACE.cost(theta + offsets) - SURFACE.cost(theta - offsets)) / 2e-6
    (run,) = HeadlessClient("local_minima?starts=-1,2&rate=0.3").evaluate_scene(10)["runs"]
    assert [run["theta0"], run["theta1"]] == pytest.approx(theta)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_regression_ends_at_the_least_squares_line_in_the_selected_units(scale):
    client = HeadlessClient(f"local_minima?data=upload&scale={scale}", ILL_CONDITIONED_DATA)
    x = (
        (ILL_CONDITIONED_DATA.x - ILL_CONDITIONED_DATA.x.mean()) / ILL_CONDITIONED_DATA.x.std()
        if scale == "standard"
        else ILL_CONDITIONED_DATA.x
    )
    assert extract_numbers(get_verdicts(client)[1]) == pytest.approx(
        np.polyfit(x, ILL_CONDITIONED_DATA.y, 1)[::-1], rel=1e-3
    )
    assert "scaled" in client.evaluate_scene()["panels"][1]["title"]


@pytest.mark.parametrize("data", ["houses", "houses-sqft", "lecture", "iris", "tips"])
def test_regression_paths_converge_on_the_chart(data):
    chart = HeadlessClient(f"local_minima?data={data}").evaluate_scene(150)["panels"][1]
    end_points = np.array([(mark["x"], mark["y"]) for mark in chart["marks"] if mark["kind"] == "path"])
    assert (np.ptp(end_points, axis=0) < [0.01 * (chart[axis]["high"] - chart[axis]["low"]) for axis in "xy"]).all()


def test_verdict_counts_the_runs_at_each_minimum():
    assert get_verdicts(HeadlessClient("local_minima?view=curve&starts=-3;-2;2"))[0] == (
        "2 runs end at A (J = 1.29). 1 run ends at C (J = 0.485)."
    )
    assert get_verdicts(HeadlessClient("local_minima?steps=2"))[0].endswith(
        "At step 2, 5 runs are not at a minimum. A run that starts at a minimum stays there."
    )


def test_basins_are_hidden_while_a_question_is_open():
    for panel in HeadlessClient("?lecture=9").evaluate_scene(answered=0)["panels"]:
        visible_marks = [mark for mark in panel["marks"] if mark["visibility"]]
        assert len({(mark["color"], mark["shape"]) for mark in visible_marks if mark["kind"] == "path"}) == 1
        assert all(mark["dash"] == "solid" for mark in visible_marks)


@pytest.mark.parametrize(
    ("question", "default_answer", "constant_x_answer"),
    [
        ("together", "Regression's", "Neither"),
        ("ridge", "No", "No"),
        ("shallow", "No, it stays", "No, it stays"),
        ("corners", "No", "Yes"),
    ],
)
def test_answer_depends_on_the_data(question, default_answer, constant_x_answer):
    for data, expected in (ILL_CONDITIONED_DATA, default_answer), (Dataset([2, 2], [1, 3]), constant_x_answer):
        quiz = HeadlessClient(f"local_minima?data=upload&question={question}", data).scene["quiz"]
        assert quiz["choices"][quiz["correct_index"]] == expected


def test_starts_are_added_moved_and_cleared():
    client = HeadlessClient("local_minima?starts=1,1").send("drop", [0.123, 9]).send("start0", [-2, -3])
    assert client.context.settings.starts == ((-2, -3), (0.12, 4))
    for _ in range(7):
        client.send("drop", [1, 2])
    assert "room for 8" in client.error
    assert client.send("clear").context.settings.starts == ((1, 2),)
    client = HeadlessClient("local_minima?view=curve&starts=1").send("drop", [2, 3])
    assert client.context.settings.starts == ((1,), (2,))


@pytest.mark.parametrize("view", ["surface", "curve"])
def test_drag_preview_matches_the_server(view):
    rng, client, cases = random.Random(view), HeadlessClient(f"local_minima?view={view}&steps=200"), []
    for index in range(6):
        before, rate = client.scene, round(10 ** rng.uniform(-2.2, -0.4), 3)
        pointer = {"pointer_x": rng.uniform(-4.5, 4.5), "pointer_y": rng.uniform(-4.5, 4.5)}
        changes = client.evaluate_scene(**pointer)["gestures"][f"start{index}"] | {"rate": rate}
        assert before["can_preview"]
        assert changes.keys() <= {node.get("name") for node in before["nodes"]}
        after = client.send(f"start{index}", list(pointer.values())).send("set", {"rate": rate}).scene
        cases += [(scene, tick, drag) for tick in (3, 200) for scene, drag in ((before, changes), (after, {}))]
    scenes = evaluate_scenes(cases)
    for preview, response in zip(scenes[::2], scenes[1::2], strict=True):
        assert list_visible_points(preview) == [pytest.approx(point) for point in list_visible_points(response)]
        expected = response["verdicts"][0]["text"].removesuffix(" A run that starts at a minimum stays there.")
        assert preview["preview_text"].strip() == expected


@pytest.mark.parametrize("view", ["surface", "curve"])
def test_the_player_computes_regressions_paths_accurately_on_any_data(view):
    clients = [HeadlessClient(f"local_minima?data=upload&view={view}&steps=500", data) for data in DATA.values()]
    for client, scene in zip(clients, evaluate_scenes([(client.scene, 500, {}) for client in clients]), strict=True):
        assert client.scene["can_preview"]
        chart = client.page.scene.panels[1]
        for mark, actual in zip(chart.marks, scene["panels"][1]["marks"], strict=True):
            if actual["kind"] == "path":
                for name in "xy":
                    tolerance = 1e-6 * np.ptp(getattr(chart, name).bounds)
                    assert actual[name] == pytest.approx(getattr(mark, name).values[-1], abs=tolerance)


def test_dragging_a_removed_start_changes_nothing():
    client = HeadlessClient("local_minima").send("clear").send("start3", [0, 0])
    assert client.error == "Start 4 has been removed."
    assert client.context.settings.starts == ((-2.8, -2.6),)


def test_click_adds_to_the_displayed_starts_if_those_in_the_link_are_invalid():
    client = HeadlessClient("local_minima?view=curve&starts=1,2").send("drop", [2, 3])
    assert len(client.context.settings.starts) == 7


@pytest.mark.parametrize(("view", "text"), [("curve", "-3, 1, 3"), ("curve", "-3, 1"), ("surface", "-3; 1")])
def test_start_with_the_wrong_parameter_count_is_rejected(view, text):
    client = HeadlessClient(f"local_minima?view={view}").send("starts", text)
    assert "semicolon" in client.error
    assert len(client.context.settings.starts) == 6


def test_link_opens_any_step_of_a_long_run():
    client = HeadlessClient("local_minima?starts=3,3&rate=0.001&steps=500&step=333")
    (run,) = client.evaluate_scene(333)["runs"]
    assert [run["theta0"], run["theta1"]] == pytest.approx(SURFACE.run_descent([(3, 3)], 0.001, 333)[-1, 0])


def test_largest_scene_exports_in_under_300_kb():
    starts = ";".join(f"{i - 3.7},{3.1 - i}" for i in range(8))
    client = HeadlessClient(f"local_minima?starts={starts}&rate=0.01&steps=500&step=300")
    assert len(export_html(client.page, 300).encode()) < 300_000


def test_huge_y_gives_a_scene():
    assert HeadlessClient("local_minima?points=1,1e75&view=curve").evaluate_scene()["runs"]


def test_slider_marks_the_range_in_which_every_minimum_is_stable():
    client = HeadlessClient("local_minima?view=curve&starts=-2.51;0.01;2.51&steps=500")
    ((_, limit),) = client.scene["controls"][-1]["stable_ranges"]
    assert "not at a minimum" not in get_verdicts(client.send("rate", 0.98 * limit))[0]
    assert "not at a minimum" in get_verdicts(client.send("rate", 1.02 * limit))[0]
