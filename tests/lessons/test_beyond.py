"""The Beyond page's values and messages, compared with reference loops."""

import math
import random
import re
from itertools import pairwise
from urllib.parse import parse_qsl

import numpy as np
import pytest

from tests.core.reference import find_reference_arrival, run_reference_loop
from tests.edge_cases import DATA
from tests.lessons.beyond import find_marks, get_verdict, open_beyond
from tests.lessons.reference_optimisers import create_regression_cost, run_optimiser
from tests.support import HeadlessClient, collect_strings, evaluate_scenes, extract_numbers, find_widgets
from ui.lessons.beyond.optimisers import OPTIMISER_SPECS
from ui.lessons.beyond.settings import OPTIMISERS
from ui.lessons.registry import REGISTRY

OPTIMISER_GROUPS = "descent;momentum;nesterov;rmsprop", "adam;line_search;newton"
VIEWS = list(REGISTRY.lessons["beyond"].views)


def open_formula(formula, **params):
    return open_beyond(view="typed", formula=formula, **params)


def test_each_optimiser_has_a_key_and_a_distinct_style():
    assert tuple(OPTIMISER_SPECS) == OPTIMISERS
    assert len({spec.style["color"] for spec in OPTIMISER_SPECS.values()}) == len(OPTIMISER_SPECS)
    assert len({(spec.style.get("dash"), spec.style.get("shape")) for spec in OPTIMISER_SPECS.values()}) == len(
        OPTIMISER_SPECS
    )


@pytest.mark.parametrize("name", ["houses", "lecture", "two-points"])
def test_verdict_states_the_arrival_steps_of_the_reference_loops(name):
    client = open_beyond(data=name, racers="descent,momentum,newton")
    data, settings = client.context.data, client.context.settings
    descent_step = find_reference_arrival(data, run_reference_loop(data, settings.descent_alpha, (0, 0), steps=400))
    alpha, beta = settings.momentum_alpha, settings.momentum_beta
    momentum_path = run_optimiser(create_regression_cost(data), "momentum", (0, 0), 400, alpha, beta)
    momentum_step = find_reference_arrival(data, momentum_path)
    expected = f"Momentum converges at step {momentum_step}. Plain descent converges at step {descent_step}."
    assert get_verdict(client) == f"Newton converges at step 1. {expected}"


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"racers": "descent", "descent_alpha": 5}, "Plain descent diverges"),
        ({"racers": "descent", "steps": 10}, "Plain descent has not converged by step 10."),
        ({"racers": "rmsprop", "steps": 2000}, "but leaves it again at step"),
        ({"racers": "newton", "newton_alpha": 3}, "Newton is higher at step 200 than at its start."),
        ({"view": "saddle"}, "Newton comes to the saddle at (0, 0)"),
        (
            {"view": "valleys", "racers": "descent", "start0": 2.5, "start1": 2.5},
            "converges to the local minimum (2, 2)",
        ),
        ({"view": "typed", "formula": "-x^2-y^2", "racers": "newton"}, "the peak at (0, 0)"),
        ({"view": "typed", "formula": "x+y", "racers": "line_search"}, "finds no end to the way down at step 1"),
        ({"view": "typed", "formula": "x^4+y^2", "racers": "descent", "descent_alpha": 9}, "diverges"),
        ({"view": "typed", "formula": "log(x)", "start0": -1}, "cannot start"),
        ({"view": "typed", "formula": "log(x)", "start0": 0.5, "descent_alpha": 1}, "no finite value at step 1."),
    ],
)
def test_each_outcome_has_its_message(params, expected):
    assert expected in get_verdict(open_beyond(**params))


def test_crossing_the_minimum_is_not_an_arrival():
    """With α = 1/2 the first step lands exactly on the minimum, and the velocity carries the run on."""
    client = open_formula("x^2+y^2", racers="momentum", momentum_alpha=0.5, momentum_beta=0.9, steps=1)
    assert client.evaluate_scene(1)["runs"][0]["cost"] == 0
    assert get_verdict(client) == "Momentum has not converged by step 1."


@pytest.mark.parametrize("racers", OPTIMISER_GROUPS)
@pytest.mark.parametrize("view", ["race", "valleys", "curved"])
def test_printed_arithmetic_is_correct_and_gives_the_next_step(view, racers):
    scene = open_beyond(view=view, racers=racers).scene
    frames = evaluate_scenes([(scene, tick, {}) for tick in range(30)])
    for frame, next_frame in pairwise(frames):
        for card, run in zip(frame["panels"][2:], next_frame["runs"], strict=True):
            lines = [row["cells"][0] for row in card["children"][0]["rows"] if "H⁻¹" not in row["cells"][0]]
            for line in lines:
                *_, expression, result = re.split(" :?= ", line)
                expression = re.sub(r"√([\d.e-]+)", r"√(\1)", expression).replace("√", "sqrt").replace("²", "**2")
                hand_calculated = eval(expression.translate(str.maketrans("−×÷", "-*/")), {"sqrt": math.sqrt})
                digits = len(re.sub(r"e.*|\D", "", result).lstrip("0")) or 1
                assert extract_numbers(result)[0] == pytest.approx(
                    hand_calculated, rel=0.51 * 10.0 ** (1 - digits), abs=1e-300
                ), line
            before = extract_numbers(re.split(" = ", lines[-1])[1])[0]
            assert hand_calculated == pytest.approx(run["theta1"], abs=2e-3 * (abs(before) + abs(hand_calculated)))


@pytest.mark.parametrize(
    ("params", "key"),
    [
        ({"racers": "descent;momentum;nesterov;newton"}, "theta"),
        ({"racers": "momentum;rmsprop;adam", "data": "two-points", "steps": 2000}, "theta"),
        ({"racers": "momentum;rmsprop;adam", "view": "curved", "steps": 500}, "start"),
        ({"racers": "momentum;nesterov;adam", "view": "typed", "formula": "x^4/4 - x y + y^2"}, "start"),
        ({"view": "momentum"}, "theta"),
        ({"racers": "momentum;line_search", "steps": 20}, "theta"),
        ({"racers": "momentum;line_search;newton", "view": "valleys", "steps": 20}, "start"),
        ({"racers": "descent;nesterov;adam", "view": "valleys"}, "start"),
        ({"view": "saddle"}, "start"),
        ({"racers": "momentum;adam;newton", "view": "typed", "formula": "cosh(x) + sin(y) + sqrt(x + 0.5)"}, "start"),
    ],
)
def test_drag_preview_matches_the_server(params, key):
    client, rng, cases = open_beyond(**params), random.Random(1), []
    before = client.scene
    assert before["can_preview"]
    for _ in range(5):
        changes = {f"{key}0": rng.uniform(-1, 1), f"{key}1": rng.uniform(-1, 1), "momentum_beta": rng.uniform(0.3, 0.9)}
        after = client.send("set", changes).scene
        cases += [(scene, tick, drag) for tick in (7, 2000) for scene, drag in ((before, changes), (after, {}))]
    runs = [
        [run[part] for run in scene["runs"] for part in ("theta0", "theta1", "cost")]
        for scene in evaluate_scenes(cases)
    ]
    # Comparing values of J locates a minimum only to the square root of the rounding error in exp.
    tolerance = 1e-7 if params.get("view") == "valleys" and "line_search" in params["racers"] else 1e-9
    preview, confirmed = np.array(runs[::2], dtype=float), np.array(runs[1::2], dtype=float)
    assert preview == pytest.approx(confirmed, rel=tolerance, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("racers", OPTIMISER_GROUPS)
def test_drag_preview_matches_the_server_on_any_data(racers):
    """The player runs the same loop as Python, so ill-conditioned data does not separate them."""
    cases = []
    for data in DATA.values():
        client = open_beyond(data, racers=racers, steps=5)
        before, changes = client.scene, {"theta0": 0.3 * data.bowl.scale_y, "theta1": 0.7 * data.bowl.best_slope}
        assert before["can_preview"]
        cases += [(before, 5, changes), (client.send("set", changes).scene, 5, {})]
    runs = np.array([[(run["theta0"], run["theta1"]) for run in scene["runs"]] for scene in evaluate_scenes(cases)])
    np.testing.assert_allclose(runs[::2].astype(float), runs[1::2].astype(float), rtol=1e-9)


@pytest.mark.parametrize("view", VIEWS)
def test_link_states_tuned_hyperparameters_independent_of_the_start(view):
    client = open_beyond(view=view)
    link = dict(parse_qsl(client.scene["share_link"]["query"]))
    start = dict.fromkeys(client.scene["gestures"]["start"], "0.25")
    assert {"descent_alpha", *start} <= set(link)
    assert dict(parse_qsl(client.send("set", start).scene["share_link"]["query"])) == link | start
    assert get_verdict(open_beyond(**link | start)) == get_verdict(client)


def test_tuning_writes_hyperparameters_to_the_url():
    client = open_beyond(theta0=200, theta1=-90, racers="adam")
    before = client.evaluate_scene(200)["runs"][0]["cost"]
    assert client.send("tune").evaluate_scene(200)["runs"][0]["cost"] < before / 100
    assert "adam_alpha" in client.route["query"]


def test_optimiser_count_is_from_one_to_four():
    client = open_beyond().send("race-newton", "1")
    assert [run["name"] for run in client.scene["runs"]] == ["descent", "momentum", "adam", "newton"]
    assert "At most 4" in client.send("race-rmsprop", "1").error
    assert "at least one" in open_beyond(racers="adam").send("race-adam", "0").error


def test_best_pair_matches_polyak_and_the_printed_limit_converges():
    client = open_beyond(view="momentum").send("best-pair")
    x, settings = client.context.data.x, client.context.settings
    low, high = np.sqrt(np.linalg.eigvalsh([[1, x.mean()], [x.mean(), (x**2).mean()]]))
    best = 4 / (low + high) ** 2, ((high - low) / (high + low)) ** 2
    assert (settings.momentum_alpha, settings.momentum_beta) == pytest.approx(best, rel=0.03)
    assert "This is the best pair" in get_verdict(client)
    safe_alpha = extract_numbers(get_verdict(client.send("momentum_alpha", "9")))[-1]
    assert "Momentum diverges" in get_verdict(client)
    assert safe_alpha < 2 * (1 + settings.momentum_beta) / high**2 < 1.01 * safe_alpha
    assert "diverges" not in get_verdict(client.send("momentum_alpha", str(safe_alpha)))


def test_invalid_formula_is_rejected_at_its_position():
    client = open_formula("x^2+y^2").send("type-formula", "x^2 + 3z^2")
    assert client.error.endswith("x^2 + 3▶z^2")
    assert client.result["rejected_action"] == "type-formula"
    assert client.context.settings.formula == "x^2+y^2"
    assert "▶<b>" in client.send("type-formula", "x + <b>{y}").error


def test_new_formula_resets_start_hyperparameters_and_names():
    client = open_formula("x^2+y^2", start0=1, descent_alpha=0.4).send("type-formula", "1000(w-100)^2 + 1000(b+50)^2")
    chart = client.scene["panels"][0]
    assert (chart["x"]["label"], chart["y"]["label"]) == ("b", "w")
    assert chart["x"]["low"] < -50 < chart["x"]["high"]
    assert chart["y"]["low"] < 100 < chart["y"]["high"]
    assert get_verdict(client).count("converges at") == 3


def test_contour_plot_marks_minima_poles_and_undefined_regions():
    minima = sorted((mark["x"], mark["y"]) for mark in find_marks(open_formula("(x^2-1)^2 + (y-2)^2"), "minimum"))
    assert np.allclose(minima, [(-1, 2), (1, 2)])
    (poles,) = find_marks(open_formula("1/(x-1) + y"), "pole")
    assert np.allclose(poles["x"], 1, atol=0.1)
    (undefined_region,) = find_marks(open_formula("x^2 - sqrt(y)"), "J has no finite value here")
    assert undefined_region["y"] < 0
    assert "ripples" in open_formula("sin(40x)sin(40y)").scene["notes"][0]
    assert not open_beyond(view="typed").scene["notes"]


def test_level_label_lies_on_its_contour():
    marks = open_formula("x^2 + 3y^2").scene["panels"][0]["marks"]
    levels = [mark for mark in marks if mark["label"][:4] == "J = "]
    assert len(levels) == 3
    for mark in levels:
        assert mark["x"] ** 2 + 3 * mark["y"] ** 2 == pytest.approx(extract_numbers(mark["label"])[0], rel=0.02)


@pytest.mark.parametrize("racers", OPTIMISER_GROUPS)
def test_extreme_formulas_starts_and_data_give_valid_scenes(racers):
    formulas = "3", "x", "1/(xy)", "sqrt(-1-x^2)", "e^e^e^(x^2)", "1e308x^2 - 1e308y^2", "1e-300(x^2+y^2)", "tan(xy)"
    formulas += "(x-1e100)^2+y^2", "sqrt(-x^2-y^2)", "x^y", "1e308 + x", "-1e308(1+cos(x)cos(y)/2)", "sign(x)"
    starts = {}, {"start0": 0, "start1": 0}, {"start0": 1e75, "start1": -1e75, "steps": 0}
    clients = [
        open_formula(formula, racers=racers, **{"steps": 20} | start) for formula in formulas for start in starts
    ]
    clients += [open_beyond(data, racers=racers, steps=20).send("tune") for data in DATA.values()]
    clients += [open_beyond(data, view="momentum").send("best-pair") for data in DATA.values()]
    for client, scene in zip(clients, evaluate_scenes([(client.scene, 3, {}) for client in clients]), strict=True):
        assert not client.error, client.route
        assert not [text for text in collect_strings(scene["verdicts"]) if re.search(r"\b(nan|inf)\b|overflow", text)]
        for axis in (panel[name] for panel in scene["panels"][:2] for name in "xy"):
            assert 0 < axis["high"] - axis["low"] < math.inf, client.route


def test_question_answers_on_the_default_data():
    quizzes = {name: open_beyond().send("ask", name).scene["quiz"] for name in REGISTRY.lessons["beyond"].questions}
    answers = {name: quiz["choices"][quiz["correct_index"]] for name, quiz in quizzes.items()}
    assert answers == {"sooner": "Momentum", "rescue": "It converges", "flat": "At the saddle"}
    client = open_beyond().send("ask", "rescue")
    assert re.match(r"Momentum converges.* Plain descent diverges", get_verdict(client))


@pytest.mark.parametrize("formula", ["x^2 + 3z^2", "x^2+y^2"])
def test_rejected_or_unchanged_formula_keeps_the_start_and_hyperparameters(formula):
    settings = open_formula("x^2+y^2", start0=1, descent_alpha=0.4).send("type-formula", formula).context.settings
    assert (settings.start0, settings.descent_alpha) == (1, 0.4)


@pytest.mark.parametrize("detour", [("beyond", "curved"), ("beyond", "saddle"), ("cost", "")])
def test_links_keep_the_start_and_typed_hyperparameters(detour):
    client = open_beyond(view="curved").send("set", {"start0": 0.5, "start1": -0.25})
    client.send("descent_alpha", "0.003").send("momentum_beta", "0.61")
    settings = client.navigate(*detour).navigate("beyond", "curved").context.settings
    assert (settings.start0, settings.start1) == (0.5, -0.25)
    assert (settings.descent_alpha, settings.momentum_beta) == (0.003, 0.61)


def test_tuned_hyperparameters_do_not_reach_another_cost():
    client = open_beyond(view="curved").send("tune").navigate("beyond", "saddle")
    assert get_verdict(client) == get_verdict(open_beyond(view="saddle"))


@pytest.mark.parametrize("question", ["sooner", "rescue"])
def test_question_on_years_offers_data_on_which_momentum_converges(question):
    client = HeadlessClient(f"beyond?question={question}&data=upload", DATA["years"])
    assert "converges at" not in get_verdict(client)
    [button] = find_widgets(client.scene["notices"], action="show-preset")
    assert "Momentum converges at" in get_verdict(client.send("show-preset", button["value"]))
    assert client.scene["quiz"]
