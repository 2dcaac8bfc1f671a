"""Every answer of the course and of its quizzes, against plain loops."""

import hashlib
import json
import math
import random
import re
import subprocess
from functools import cache

import numpy as np
import pytest

from core import InputError
from core.homework import parse_typed_number
from core.landscape import CURVE
from scripts.harness import ROOT
from tests.lessons.course import (
    HOUSES,
    THREE_HOUSES,
    assert_accepts,
    compute_cost,
    compute_derivatives,
    convert_to_json,
    find_response,
    list_table_rows,
    open_screen,
    run_one_parameter,
)
from tests.support import evaluate_scenes, extract_numbers, find_widgets
from ui.lessons.learn import quiz
from ui.lessons.learn.outline import SCREENS

SEEDS = range(1, quiz.SEED_COUNT + 1)
_SEQUENTIAL_THETA0 = 3 - 0.15 * compute_derivatives(THREE_HOUSES, 3, 0)[0]
NUMBER_ANSWERS = {
    "training-set": (len(HOUSES), {14: "x and y separately"}),
    "examples": (THREE_HOUSES[2][0], {7: "the price", 64: "not a power"}),
    "hypothesis": (1 + 2 * 3, {9: "added first", 6: "Now add 1", 5: "swapped"}),
    "error": (2 + 1 * 2 - 6, {2: "sign", 4: "the prediction. Now"}),
    "squared-error": ((-2) ** 2, {-4: "is positive"}),
    "cost": (compute_cost(THREE_HOUSES, 2, 1), {2: "½", 3: "by 2 only", 6: "total", -0.33: "did not square"}),
    "sum": (compute_cost(THREE_HOUSES, 0, 1), {26 / 3: "½", 64 / 6: "then squared", 4.3: "close"}),
    "tangent": ((compute_cost(THREE_HOUSES, 0, 3.5) - compute_cost(THREE_HOUSES, 0, 2.5)), {0.14: "other way"}),
    "update": (run_one_parameter(3, 0.1, 1)[1], {3.7: "sign", -4: "left out α", 0.7: "Now subtract"}),
    "assignment": (run_one_parameter(1, 0.1, 1)[1], {0.3: "sign", 1: "old value"}),
    "shrinking-steps": (np.diff(run_one_parameter(0, 0.1, 2))[1], {1.82: "new θ₁", -0.42: "no sign"}),
    "derivative-intercept": (compute_derivatives(THREE_HOUSES, 3, 0)[0], {2: "sign", -6: "total", -7: "by x"}),
    "derivative-slope": (compute_derivatives(THREE_HOUSES, 3, 0)[1], {-2: "by its x", -3.5: "m only", -21: "total"}),
    "simultaneous": (
        -0.15 * compute_derivatives(THREE_HOUSES, 3, 0)[1],
        {-0.15 * compute_derivatives(THREE_HOUSES, _SEQUENTIAL_THETA0, 0)[1]: "the new θ₀"},
    ),
    "batch": (sum(len(HOUSES) for _ in range(20)), {20: "each step", 7: "one step"}),
    "code": (sum(error * error for error in (2, -1, 3)), {16: "then squared", 4: "not square", 8: "by 2"}),
}
"""By screen: the right answer, and a part of the cause of each of some wrong answers."""
MOVE_IDS = [key for key in SCREENS if key not in (*NUMBER_ANSWERS, "recap")]


def evaluate_moves(screen_id, moves, tick=10**6):
    """Return the scene after each of `moves`, which are values of its variables."""
    return evaluate_scenes([(open_screen(screen_id), tick, move) for move in moves])


@pytest.mark.parametrize("screen_id", NUMBER_ANSWERS)
def test_a_screen_accepts_the_right_number_and_names_the_cause_of_wrong_ones(screen_id):
    task, (expected, causes) = open_screen(screen_id)["course"]["task"], NUMBER_ANSWERS[screen_id]
    assert_accepts(task, expected)
    assert round(expected, 2) in extract_numbers(task["working"][-1])
    assert task["hint"]
    for value, cause in causes.items():
        assert cause in find_response(task, value)


@pytest.mark.parametrize("screen_id", MOVE_IDS)
def test_a_move_starts_unsolved_and_its_solution_solves_it(screen_id):
    scene = open_screen(screen_id)
    first_tick = 10**6 if (scene["timeline"] or {}).get("opens_at_end") else 0
    before, after = evaluate_scenes([(scene, first_tick, {}), (scene, 10**6, scene["course"]["task"]["solution"])])
    assert (before["course"]["task"]["is_goal_met"], after["course"]["task"]["is_goal_met"]) == (0, 1)
    assert scene["can_preview"]
    variable_names = {node.get("name") for node in scene["nodes"]}
    assert {key for gesture in scene["gestures"].values() for key in gesture} <= variable_names


@pytest.mark.parametrize(
    "screen_id", ["cost-curve", "derivative", "direction", "two-parameters", "contour", "contour-plot"]
)
def test_a_dragged_point_has_its_true_cost(screen_id):
    rng = random.Random(screen_id)
    for scene in evaluate_moves(
        screen_id, [{"theta0": rng.uniform(-3, 6), "theta1": rng.uniform(0, 3)} for _ in range(20)]
    ):
        ((_, theta0, theta1, cost),) = (run.values() for run in scene["runs"])
        assert cost == pytest.approx(compute_cost(THREE_HOUSES, theta0, theta1))
        if screen_id == "derivative":
            expected = compute_derivatives(THREE_HOUSES, 0, theta1)[1]
            assert extract_numbers(scene["panels"][0]["title"])[-1] == pytest.approx(expected, abs=1e-9)
        if screen_id == "direction":
            assert scene["course"]["task"]["is_goal_met"] == (cost < compute_cost(THREE_HOUSES, 0, 0.8) - 1e-9)


def test_the_large_alpha_screen_tells_overshooting_from_diverging():
    alphas = np.linspace(0.05, 0.35, 41).round(3).tolist()
    for alpha, scene in zip(alphas, evaluate_moves("large-alpha", [{"alpha": alpha} for alpha in alphas]), strict=True):
        path, task = run_one_parameter(1, alpha, 6), scene["course"]["task"]
        assert scene["runs"][0]["theta1"] == pytest.approx(path[-1])
        assert task["is_goal_met"] == (np.diff([compute_cost(THREE_HOUSES, 0, theta1) for theta1 in path]) > 0).all()
        assert task["feedback"].startswith("The steps overshoot") == (path[1] > 2)


def test_convergence_is_reached_when_the_shown_value_stops_changing():
    scenes = evaluate_scenes([(open_screen("convergence"), tick, {}) for tick in range(9)])
    shown = [extract_numbers(scene["panels"][0]["title"])[-1] for scene in scenes]
    assert shown == pytest.approx(run_one_parameter(0, 0.1, 8), abs=0.005)
    assert [scene["course"]["task"]["is_goal_met"] for scene in scenes[1:]] == list(np.diff(shown) == 0)


def test_a_point_released_near_the_contour_is_kept_on_it():
    rng = random.Random(3)
    pointers = [{"pointer_x": rng.uniform(-3.8, 6.8), "pointer_y": rng.uniform(-0.6, 3.6)} for _ in range(60)]
    kept_count = 0
    for pointer, scene in zip(pointers, evaluate_moves("contour", pointers), strict=True):
        values = scene["gestures"]["place"]
        kept = [(values[f"found0_{k}"], values[f"found1_{k}"]) for k in range(8) if values[f"found0_{k}"] is not None]
        cost = compute_cost(THREE_HOUSES, *pointer.values())
        assert len(kept) == 1 if 2.1 < cost < 4.1 else len(kept) <= (2 < cost < 4.3)
        assert [compute_cost(THREE_HOUSES, *point) for point in kept] == pytest.approx([3] * len(kept))
        kept_count += len(kept)
    assert kept_count > 5


def test_both_update_rules_match_a_loop_and_reach_the_minimum():
    ends = {}
    for rule in "simultaneous", "sequential":
        theta0, theta1, path = -1, 0.3, []
        for _ in range(1000):
            new_theta0 = theta0 - 0.21 * compute_derivatives(THREE_HOUSES, theta0, theta1)[0]
            theta1 -= (
                0.21 * compute_derivatives(THREE_HOUSES, theta0 if rule == "simultaneous" else new_theta0, theta1)[1]
            )
            path.append((theta0 := new_theta0, theta1))
        assert path[-1] == pytest.approx((1.5, 1.5))
        ends[rule] = pytest.approx(path[1])
    (scene,) = evaluate_moves("sequential", [{}])
    assert {run["name"]: (run["theta0"], run["theta1"]) for run in scene["runs"]} == ends


def test_every_start_ends_at_the_minimum_that_a_loop_reaches():
    starts = np.arange(-3.5, 3.6, 0.25).tolist()
    for theta1, scene in zip(
        starts, evaluate_moves("local-minimum", [{"theta1": each} for each in starts]), strict=True
    ):
        for _ in range(300):
            theta1 -= 0.15 * (CURVE.cost((0, theta1 + 1e-6)) - CURVE.cost((0, theta1 - 1e-6))) / 2e-6
        assert scene["runs"][0]["theta1"] == pytest.approx(theta1, abs=0.01)
        assert scene["course"]["task"]["is_goal_met"] == (theta1 > 2)


@pytest.mark.parametrize(("notation", "names"), [("theta", ("theta0", "theta1")), ("wb", ("b", "w"))])
def test_the_numpy_lines_make_one_simultaneous_update(notation, names):
    x, y = np.array(THREE_HOUSES, dtype=float).T
    variables = {"np": np, "x": x, "y": y, "m": 3, "alpha": 0.1, names[0]: 3, names[1]: 1}
    (table,) = find_widgets(open_screen("code", notation)["course"], kind="table")
    exec("\n".join(code["text"] for code in find_widgets(table, kind="code")), variables)
    derivative0, derivative1 = compute_derivatives(THREE_HOUSES, 3, 1)
    expected = [3 - 0.1 * derivative0, 1 - 0.1 * derivative1, compute_cost(THREE_HOUSES, 3, 1)]
    assert [variables[name] for name in (*names, "J")] == pytest.approx(expected)


@cache
def build_question(seed, number):
    content = quiz.build_question(seed, number)
    return convert_to_json(content.body), convert_to_json(content.task), content.figures


def solve_question(number, body, task, figures):
    """Return the answer from only what the learner sees, and the wrong answers whose cause must be named."""
    prompt = task["prompt"]
    numbers = extract_numbers(" ".join([*(widget["text"] for widget in find_widgets(body, kind="paragraph")), prompt]))
    points = list(zip(*list_table_rows(body)[-2:], strict=True)) if number in (1, 2, 3, 7) else []
    match number:
        case 1:
            return len(points), {2 * len(points): "separately"}
        case 2:
            x, _ = points["¹²³⁴".index(re.search("⁽(.)⁾", prompt)[1])]
            return numbers[0] + numbers[1] * x, {numbers[1] + numbers[0] * x: "swapped"}
        case 3:
            cost = compute_cost(points, *numbers[:2])
            unsquared = compute_derivatives(points, *numbers[:2])[0] / 2
            return cost, {2 * cost: "½", unsquared: "did not square"}
        case 4:
            slope, theta1, alpha = numbers
            return theta1 - alpha * slope, {theta1 + alpha * slope: "sign"}
        case 5:
            rows = list_table_rows(body)
            (large,) = (alpha for alpha, *costs in rows if costs[0] < costs[1] < costs[2])
            slow, fast = sorted((row for row in rows if row[1] > row[2] > row[3]), key=lambda row: -row[3])
            return large, {slow[0]: "slowly", fast[0]: "quickly"}
        case 6:
            centre, index = figures[0].chart.marks[0].centre, "θ₁" in prompt
            return centre[index], {centre[not index]: "across"}
        case 7:
            derivatives, index = compute_derivatives(points, *numbers), "∂θ₁" in prompt
            return derivatives[index], {-derivatives[index]: "sign", derivatives[not index]: " x"}
        case 8:
            theta1, alpha, before, after = numbers
            return theta1 - alpha * before, {theta1 - alpha * after: "the new θ₀"}
        case 9:
            return numbers[0], {numbers[1]: "another valley"}
    m, step_count = numbers
    return sum(m for _ in range(int(step_count))), {step_count: "each step"}


@pytest.mark.parametrize("number", range(1, 11))
def test_every_seed_has_the_right_answer_and_no_wrong_one_coincides_with_it(number):
    prompts = set()
    for seed in SEEDS:
        body, task, figures = build_question(seed, number)
        expected, causes = solve_question(number, body, task, figures)
        assert_accepts(task, expected)
        for value, cause in causes.items():
            assert cause in find_response(task, value), seed
        for mistake in task["mistakes"]:
            is_apart = mistake["high"] < task["correct"]["low"] or task["correct"]["high"] < mistake["low"]
            assert is_apart or mistake["response"].startswith("That is close"), seed
        prompts.add(json.dumps([body, task]))
    assert len(prompts) >= 20


def test_the_questions_of_a_seed_do_not_change():
    """Links and stored answers name a seed."""
    answers = [build_question(seed, number)[1]["correct"]["low"] for seed in SEEDS for number in range(1, 11)]
    assert (
        hashlib.sha256(json.dumps([f"{answer:.4f}" for answer in answers]).encode()).hexdigest()[:12] == "a00b83b78a32"
    )


def test_each_question_links_to_a_screen_and_new_quiz_has_the_next_seed():
    for seed, next_seed in (7, 8), (quiz.SEED_COUNT, 1):
        description = open_screen(f"quiz-{seed}-results")["course"]["quiz"]
        assert len({item["review_id"] for item in description["items"]} & SCREENS.keys()) == 10
        assert description["next_quiz_ids"] == [f"quiz-{next_seed}-{number}" for number in range(1, 11)]


def parse_in_python(text):
    try:
        parts = [[float(reading) for reading in parse_typed_number(part).readings] for part in text.split("/")]
    except InputError:
        return []
    numerators, denominators = [*parts, [1.0]][:2]
    return [top / bottom for top in numerators for bottom in denominators if bottom and len(parts) <= 2]


def test_the_players_number_parser_matches_pythons():
    rng = random.Random(0)
    pieces = [*"0123456789", "000", "234", *"..,,-−–+ '/e()", "\u00a0", "×10^", "nan"]
    texts = ["−13/3", "4,33", "1,234", "1.234,5", "1 000", "1e400", "1/0", "", "-", "2,5/0,5"]
    texts += ["".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(5000)]
    script = ROOT / "frontend/tests/parse_numbers.ts"
    output = subprocess.run(
        ["node", script], input=json.dumps(texts), capture_output=True, text=True, check=True
    ).stdout
    actual = {text: set(map(float, readings)) for text, readings in zip(texts, json.loads(output), strict=True)}
    assert actual == {text: set(filter(math.isfinite, parse_in_python(text))) for text in texts}
    assert sum(map(bool, actual.values())) > 500
