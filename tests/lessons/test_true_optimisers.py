"""The labels, verdicts and answers of Beyond and Local minima agree with independent plain loops."""

import math
import random
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pytest

from core.landscape import CURVE, SURFACE
from tests.lessons.beyond import find_marks, get_verdict, open_beyond
from tests.lessons.reference_optimisers import (
    compute_gradient,
    compute_hessian,
    create_landscape_cost,
    create_regression_cost,
    run_optimiser,
)
from tests.support import HeadlessClient, evaluate_scenes, extract_numbers
from ui.lessons.beyond.optimisers import HYPERPARAMETER_KEYS, OPTIMISER_SPECS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # The reference loops overflow when a run diverges.

LOOKAHEAD_STEP_COUNT = 25
DATASET_IDS = "houses", "lecture", "two-points", "iris", "tips"
SYNTHETIC_COSTS = {
    "valleys": create_landscape_cost(SURFACE),
    "curved": lambda x, y: (1 - x) ** 2 + 10 * (y - x**2) ** 2,
    "saddle": lambda x, y: x**2 / 2 + (y**2 - 1) ** 2 / 4,
    "typed": lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
}
MIN_COSTS = {"valleys": SYNTHETIC_COSTS["valleys"](0.5, -2), "curved": 0, "saddle": 0, "typed": 0}


@cache
def get_opening_width(view):
    axis = open_beyond(view=view).scene["panels"][0]["x"]
    return axis["high"] - axis["low"]


@dataclass
class ReferenceRun:
    """One optimiser's plain loop, with the settings of `client`."""

    client: HeadlessClient
    name: str

    def __post_init__(self):
        context = self.client.context
        self.settings, self.data, self.step_count = context.settings, context.data, context.settings.steps
        self.is_regression = self.settings.view not in SYNTHETIC_COSTS
        self.cost = SYNTHETIC_COSTS.get(self.settings.view) or create_regression_cost(self.data)
        self.start = np.array(
            self.settings.start if self.is_regression else (self.settings.start0, self.settings.start1)
        )
        self.path = self.compute_path(self.start, self.step_count + LOOKAHEAD_STEP_COUNT)
        self.costs = np.array([self.cost(*theta) for theta in self.path])

    def compute_path(self, start, step_count):
        keys = {key.removeprefix(f"{self.name}_"): key for key in HYPERPARAMETER_KEYS if key.startswith(self.name)}
        hyperparameters = {name: getattr(self.settings, key) for name, key in keys.items()}
        return run_optimiser(self.cost, self.name, start, step_count, **hyperparameters)

    @property
    def is_chaotic(self):
        """Whether rounding errors decide the path, so that two correct loops can disagree."""
        perturbed = self.compute_path(self.start * (1 + 1e-9) + 1e-9, len(self.path) - 1)
        is_moderate = np.abs(self.path).max(axis=1) < 1e6
        return not np.allclose(perturbed[is_moderate], self.path[is_moderate], rtol=1e-4, atol=1e-5)

    def find_stationary_point(self):
        """Return the stationary point near the end of the path, and the eigenvalues of the Hessian there."""
        point = run_optimiser(self.cost, "newton", self.path[-1], 8, alpha=1)[-1]
        hessian = np.nan_to_num(compute_hessian(self.cost, point))
        is_stationary = np.abs(compute_gradient(self.cost, point)).max() < 1e-8
        return point if is_stationary else np.full(2, np.nan), np.linalg.eigvalsh(hessian)

    def compute_nearness(self):
        if self.is_regression:
            slope, intercept = np.polyfit(self.data.x, self.data.y, 1)
            gaps = self.path[:, :1] - intercept + (self.path[:, 1:] - slope) * self.data.x
            return np.sqrt((gaps**2).mean(axis=1)) <= 1e-3 * self.data.y.std()
        distances = np.hypot(*(self.path - self.find_stationary_point()[0]).T)
        return distances <= get_opening_width(self.settings.view) / 500

    def find_convergence_step(self):
        """Return the step from which the run stays near a stationary point, or inf."""
        step = np.flatnonzero(~self.compute_nearness()).max(initial=-1) + 1
        return step if step <= self.step_count else math.inf


def assert_sentence_is_true(sentence, run):
    """Return the kind of `sentence`, which omits the optimiser's name."""
    kind = re.sub(r" ?\(?−?\d[\d.,]*(e-?\d+)?\)?", "", sentence).rstrip(".")
    numbers, last_step, convergence_step = extract_numbers(sentence), run.step_count, run.find_convergence_step()
    if kind.startswith(("converges", "comes to")):
        assert numbers[-1] == convergence_step
        if not run.is_regression:
            point, eigenvalues = run.find_stationary_point()
            assert (eigenvalues > 0).sum() == (1 if "saddle" in kind else 0 if "peak" in kind else 2)
            assert numbers[:-1] == pytest.approx(point.tolist()[: len(numbers) - 1], abs=0.01)
            is_global = run.cost(*point) < MIN_COSTS[run.settings.view] + 1e-9
            assert is_global == (kind.startswith("converges") and "local" not in kind)
        return kind
    assert convergence_step == math.inf
    match kind:
        case "has not converged by step":
            assert numbers == [last_step]
        case "is higher at step than at its start":
            assert numbers == [last_step]
            assert not run.costs[last_step] <= run.costs[0]
        case "diverges: its α is too large":
            assert not run.cost(*run.compute_path(run.start, 4 * len(run.path))[-1]) <= run.costs[-1]
        case "reaches the best line at step but leaves it again at step":
            is_near, (entry_step, exit_step) = run.compute_nearness(), map(int, numbers)
            assert is_near[entry_step:exit_step].all()
            assert not is_near[[entry_step - 1, exit_step]].any()
        case "diverges, and has no finite J at step":
            assert numbers == [np.isfinite(run.costs).argmin()]
        case "is outside the contour plot at step at J =":
            chart = run.client.scene["panels"][0]
            assert not all(
                chart[axis]["low"] <= value <= chart[axis]["high"]
                for axis, value in zip("xy", run.path[last_step], strict=True)
            )
            assert numbers == pytest.approx([last_step, run.costs[last_step]], rel=0.01)
        case _:
            pytest.fail(f"No reference for {sentence!r}.")
    return kind


def open_random_race(rng, view, name):
    params = {"view": view, "racers": name, "steps": rng.choice([3, 40, 120])}
    if view == "race":
        params["data"] = rng.choice(DATASET_IDS)
    client = open_beyond(**params)
    chart, settings = client.scene["panels"][0], client.context.settings
    for key, axis in zip(client.scene["gestures"]["start"], (chart["x"], chart["y"]), strict=True):
        params[key] = axis["low"] + rng.uniform(-0.1, 1.1) * (axis["high"] - axis["low"])
    if name != "line_search":
        params[f"{name}_alpha"] = getattr(settings, f"{name}_alpha") * rng.choice([0.05, 0.6, 1, 1, 1.7, 30])
    return open_beyond(**params)


@pytest.mark.parametrize("view", ["race", *SYNTHETIC_COSTS])
def test_each_optimisers_path_and_verdict_agree_with_a_plain_loop(view):
    rng, kinds = random.Random(view), Counter()
    runs = [ReferenceRun(open_random_race(rng, view, name), name) for name in [*OPTIMISER_SPECS] * 4]
    runs = [run for run in runs if not run.is_chaotic]
    assert {run.name for run in runs} == set(OPTIMISER_SPECS)
    for run, scene in zip(runs, evaluate_scenes([(run.client.scene, 3, {}) for run in runs]), strict=True):
        label, (path,) = (
            OPTIMISER_SPECS[run.name].label,
            [mark for mark in scene["panels"][0]["marks"] if mark["kind"] == "path"],
        )
        assert path["label"] == label
        assert path["theta_and_cost"] == pytest.approx([*run.path[3], run.costs[3]], rel=1e-4, abs=1e-6)
        kinds[assert_sentence_is_true(get_verdict(run.client).removeprefix(f"{label} "), run)] += 1
    assert len(kinds) >= 3, kinds


def test_a_run_beyond_a_distant_start_is_still_inside_the_enlarged_contour_plot():
    client = open_beyond(view="saddle", racers="descent", start0=3, start1=0, descent_alpha=2.05, steps=1)
    assert_sentence_is_true(get_verdict(client).removeprefix("Plain descent "), ReferenceRun(client, "descent"))


@pytest.mark.parametrize("view", SYNTHETIC_COSTS)
def test_each_labelled_point_is_what_its_label_says(view):
    client, cost = open_beyond(view=view), SYNTHETIC_COSTS[view]
    assert find_marks(client, "minimum")
    for label, positive_count in ("minimum", 2), ("local minimum", 2), ("saddle", 1):
        for point in (np.array([mark["x"], mark["y"]]) for mark in find_marks(client, label)):
            assert compute_gradient(cost, point) == pytest.approx([0, 0], abs=1e-7)
            assert (np.linalg.eigvalsh(compute_hessian(cost, point)) > 0).sum() == positive_count
            assert (cost(*point) < MIN_COSTS[view] + 1e-9) == (label == "minimum")


@pytest.mark.parametrize("data", DATASET_IDS)
def test_the_momentum_views_claims_agree_with_a_plain_loop(data):
    rng, client = random.Random(data), open_beyond(view="momentum", data=data)
    points = client.context.data
    hessian = np.array([[1, points.x.mean()], [points.x.mean(), (points.x**2).mean()]])

    def measure_rate(alpha, beta):
        """Return the mean factor on the error per step, over the last half of 4,000 steps."""
        error, velocity, log_factors = np.array([0.6, -0.8]), np.zeros(2), []
        for _ in range(4000):
            velocity = beta * velocity + hessian @ error
            error = error - alpha * velocity
            norm = math.hypot(*error, *(alpha * velocity))
            error, velocity = error / norm, velocity / norm
            log_factors.append(math.log(norm))
        return math.exp(np.mean(log_factors[2000:]))

    (diverging,), (best,) = (find_marks(client, label) for label in ("diverges", "best pair"))
    best_rate, max_alpha = measure_rate(best["x"], best["y"]), client.scene["panels"][0]["x"]["high"]
    assert measure_rate(diverging["x"], diverging["y"]) > 1
    for fraction in 0.2, 0.4, 0.7, 0.95:
        alpha, beta = fraction * max_alpha, rng.uniform(0, 0.95)
        rate, changes = measure_rate(alpha, beta), {"momentum_alpha": alpha, "momentum_beta": beta}
        assert ("converges" in client.evaluate_scene(**changes)["preview_text"]) == (rate < 1)
        numbers = extract_numbers(client.send("set", changes).scene["verdicts"][1]["text"])
        if rate < 1:
            expected = [-1 / math.log10(each) for each in (rate, best_rate)]
            assert [numbers[0], numbers[-1]] == pytest.approx(expected, rel=0.02, abs=0.6)
            assert best_rate <= rate
        else:
            assert measure_rate(0.99 * numbers[-1], beta) < 1 < measure_rate(1.02 * numbers[-1], beta)


@pytest.mark.parametrize("data", DATASET_IDS)
def test_beyonds_answers_agree_with_plain_loops(data):
    """A question has a notice exactly if its race is too short to show the answer."""

    def ask_question(question, *names):
        client = HeadlessClient(f"beyond?data={data}&question={question}")
        quiz, has_notice = client.scene["quiz"], bool(client.scene["notices"])
        return quiz["choices"][quiz["correct_index"]], has_notice, *map(partial(ReferenceRun, client), names)

    answer, has_notice, *runs = ask_question("sooner", "descent", "momentum")
    descent_step, momentum_step = (run.find_convergence_step() for run in runs)
    assert (answer == "Momentum", answer == "Plain descent") == (
        momentum_step < descent_step,
        descent_step < momentum_step,
    )
    assert has_notice == (descent_step == momentum_step == math.inf)
    answer, has_notice, descent, momentum = ask_question("rescue", "descent", "momentum")
    assert answer == "It converges"
    assert not descent.costs[-1] <= descent.costs[0]
    assert has_notice == (momentum.find_convergence_step() == math.inf)
    answer, _, newton = ask_question("flat", "newton")
    assert answer == "At the saddle"
    assert np.sign(newton.find_stationary_point()[1]).tolist() == [-1, 1]


def run_local_minima(client):
    """Return the view's landscape, and the index of the minimum at which each plain loop ends, or None."""
    settings = client.context.settings
    landscape = CURVE if settings.view == "curve" else SURFACE
    cost, starts = create_landscape_cost(landscape), [(0, *start)[-2:] for start in settings.starts]
    ends = [run_optimiser(cost, "descent", start, settings.steps, settings.rate)[-1] for start in starts]
    distances = np.linalg.norm(np.array(ends)[:, None] - landscape.minima, axis=-1)
    return landscape, [row.argmin() if row.min() < 0.01 else None for row in distances]


@pytest.mark.parametrize("view", ["surface", "curve"])
def test_local_minimas_verdict_labels_and_colours_agree_with_plain_loops(view):
    rng, clients = random.Random(view), []
    for rate, steps in (0.02, 60), (0.1, 25), (0.2, 150), (0.3, 20), (0.37, 100):
        starts = ";".join(
            ",".join(f"{rng.uniform(-4, 4):.2f}" for _ in range(1 + (view == "surface"))) for _ in range(8)
        )
        clients.append(HeadlessClient(f"local_minima?view={view}&rate={rate}&steps={steps}&starts={starts}"))
    styles = set()
    for client, scene in zip(clients, evaluate_scenes([(client.scene, 0, {}) for client in clients]), strict=True):
        landscape, indices = run_local_minima(client)
        costs = dict(
            zip("ABC", (create_landscape_cost(landscape)(*minimum) for minimum in landscape.minima), strict=True)
        )
        claims = re.findall(r"(\d) runs? (?:ends? at (.) \(J = (.*?)\)|(?:is|are) not)", scene["verdicts"][0]["text"])
        assert {label: int(count) for count, label, _ in claims} == Counter(
            "" if index is None else "ABC"[index] for index in indices
        )
        assert all(float(cost) == pytest.approx(costs[label], rel=0.005) for _, label, cost in claims if label)
        labels = [mark["label"] for mark in scene["panels"][0]["marks"] if mark["shape"] == "star"]
        assert labels == [
            f"{label}: {'global' if cost == min(costs.values()) else 'local'}" for label, cost in costs.items()
        ]
        for panel in scene["panels"]:
            colours = [mark["color"] for mark in panel["marks"] if mark["kind"] == "path" and mark["visibility"]]
            styles |= set(zip(indices, colours, strict=True))
    assert len(styles) == len(dict(styles)) == len({colour for _, colour in styles}) == 4


def test_local_minimas_answers_agree_with_plain_loops():
    clients = {name: HeadlessClient(f"local_minima?question={name}") for name in ("together", "ridge", "shallow")}
    answers = {
        name: client.scene["quiz"]["choices"][client.scene["quiz"]["correct_index"]] for name, client in clients.items()
    }
    ends = {name: run_local_minima(client)[1] for name, client in clients.items()}
    assert answers == {"together": "Regression's", "ridge": "No", "shallow": "No, it stays"}
    assert (
        extract_numbers(clients["together"].scene["quiz"]["explanation"])[0] == len(set(ends["together"]) - {None}) > 1
    )
    assert re.findall(r"at ([ABC]),", clients["ridge"].scene["quiz"]["explanation"]) == [
        "ABC"[index] for index in ends["ridge"]
    ]
    assert len(set(ends["ridge"])) == 2
    assert ends["shallow"] == [1]
