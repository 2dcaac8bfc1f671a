"""No false verdict: correct and wrong runs on synthetic data, printed in seeded compositions of formats."""

import random
from collections import Counter

import pytest

from core import Dataset
from core.homework import check
from tests.core.reference import compute_reference_cost, run_reference_loop

DATA = Dataset([1, 2, 4, 7, 8], [3, 4, 9, 13, 17])
ALPHA = 0.004
NOISE = [
    "C:\\ml\\week2> python ex1.py",
    "(base) kim@lab-3:~/ml$ python3 gd_2.py --epochs 50",
    "/usr/bin/python3.12 /home/kim/ex1.py",
    "In [12]: %run ex1.py",
    "Process finished with exit code 0",
    "[Done] exited with code=0 in 0.412 seconds",
    "Loaded 5 training examples from data_2.csv",
    "Training took 0.52 seconds",
    "The cost went down in 3 of the plots",
    "alpha = 0.004, iterations = 20",
    "X shape: (5, 2)",
    "R2 score: 0.9871",
    "Time: 0.0312",
    "Running gradient descent ...",
    "For x = 3.5, we predict 7.31",
    "Expected theta: [0.4 2.0]",
    "True values: w = 2.0, b = 0.5",
    "2027-01-05 12:30:01,123 INFO started",
    "ex1.py:14: DeprecationWarning: np.float is deprecated since 1.20\n  theta = np.float(0)",
    "Enter the population: 3.5",
    "Please enter theta0: 0.25",
    "The profit of this city is 4519.77",
    "Time to compute theta: 0.125",
    "Change in cost: 0.001",
    "Exercise 2",
    "[Process exited 0]",
    "----------",
    "",
]
NUMBER_FORMATS = ["{!r}", "{:.6f}", "{:.5e}", "np.float64({!r})", "{:12.8f}"]
THETA_FORMATS = [
    "theta = [{b} {w}]",
    "Theta found by gradient descent: {b} {w}",
    "theta =\n\n   {b}\n   {w}\n",
    "Final theta: [[{b}]\n [{w}]]",
    "w: {w}, b: {b}",
    "(w,b) found by gradient descent: ({w},{b})",
    "Theta 0 is {b} and Theta 1 is {w}",
    "The slope is {w} and the intercept is {b}.",
    "theta_0 = {b}\ntheta_1 = {w}",
    "theta1 = {b}, theta2 = {w}",
    "m = {w}\nc = {b}",
    "Weights: [{w}]\nBias: {b}",
    "{{'intercept': {b}, 'slope': {w}}}",
    "[{b} {w}]",
    "array([{b}, {w}])",
    "{w} {b}",
    "Ergebnis: [{b} {w}]",
    "This time theta = [{b} {w}]",
    "theta at exit: [{b} {w}]",
    "Theta from the gradient method: {b} {w}",
    "theta_val = [{b} {w}]",
    "Actual w: {w}\nActual b: {b}",
    "Steigung: {w}\nAchsenabschnitt: {b}",
]
COST_FORMATS = ["Final cost: {J}", "J = {J}", "The loss is {J}", "J(theta) = {J}", "cost {J}", "MSE: {mse}"]
COST_FORMATS += ["Kosten: {J}", "coût {J}", "Cost over time: {J}"]
START_FORMATS = ["Initial cost: {J}", "Initial theta: [{b} {w}]", "Starting at b = {b}, w = {w}, cost = {J}"]
ROW_FORMATS = [
    ("", "Iteration {k}: Cost {J}"),
    ("", "Epoch [{k}/20], Loss: {J}"),
    ("", "Cost after iteration {k}: {J}"),
    ("", "iter={k} | w={w} | b={b} | loss={J}"),
    ("", "step {k}\ntheta = [{b} {w}]\nJ = {J}"),
    ("", "{k} loss: {J} time: 0.01s"),
    ("", "Epoch {k}/20\n1/1 [======] - 0s 12ms/step - loss: {J}"),
    ("", "cost = {J} at epoch {k}"),
    ("", "w = {w}, b = {b}"),
    ("step,theta0,theta1,cost", "{k},{b},{w},{J}"),
    ("| epoch | loss | grad | w | b |", "| {k} | {J} | 0.125 | {w} | {b} |"),
    ("", "{k} {J} {w} {b}"),
    ("", "{k} [{b} {w}] {J}"),
    ("", "{k} {J}"),
]


class Printer:
    """Prints a run as rows of (θ₀, θ₁, J). `corrupted_index` selects one printed value to change."""

    def __init__(self, seed, rows, corrupted_index=None):
        self.rng, self.rows, self.corrupted_index = random.Random(seed), rows, corrupted_index
        self.number_format = self.rng.choice(NUMBER_FORMATS)
        self.value_count = 0

    def format_row(self, template, step, counter=0, cost_step=None):
        b, w = self.rows[step][:2]
        cost_value = self.rows[step if cost_step is None else cost_step][2]
        texts = {}
        for name, value in {"b": b, "w": w, "J": cost_value, "mse": 2 * cost_value}.items():
            if f"{{{name}}}" in template:
                texts[name] = self.number_format.format(value + 0.37 * (self.value_count == self.corrupted_index))
                self.value_count += 1
        return template.format(k=counter, **texts)

    def print_output(self):
        rng, last_step = self.rng, len(self.rows) - 1
        sections = [self.format_row(rng.choice(START_FORMATS), 0)] if rng.random() < 0.4 else []
        if has_log := rng.random() < 0.6:
            header, template = rng.choice(ROW_FORMATS)
            stride, shift, lag = rng.choice([1, 1, 5]), rng.choice([0, 1]), rng.choice([0, 1])
            steps = range(1, last_step + 1, stride)
            sections.append("\n".join([header, *(self.format_row(template, k, k - shift, k - lag) for k in steps)]))
        results = [self.format_row(rng.choice(THETA_FORMATS), last_step)] if not has_log or rng.random() < 0.7 else []
        if rng.random() < 0.5:
            results.insert(rng.choice([0, 1]), self.format_row(rng.choice(COST_FORMATS), last_step))
        sections += results
        for _ in range(rng.choice([0, 1, 3])):
            sections.insert(rng.randrange(len(sections) + 1), rng.choice(NOISE))
        return "\n".join(sections)


def compute_rows(start, gain=1, update="simultaneous"):
    return [
        (*theta.tolist(), float(compute_reference_cost(DATA, theta)))
        for theta in run_reference_loop(DATA, gain * ALPHA, start, update, 20)
    ]


def check_output(start, printed):
    return check(DATA, ALPHA, start, 20, printed=printed)


@pytest.mark.parametrize("start", [(0, 0), (1.5, -0.25)])
def test_a_correct_run_is_never_called_wrong(start):
    rows, verdicts = compute_rows(start), Counter()
    for seed in range(120):
        printed = Printer(f"{start} {seed}", rows).print_output()
        diagnosis = check_output(start, printed)
        assert diagnosis.verdict in ("right", "undetermined"), f"{printed}\n{diagnosis.summary}"
        verdicts[diagnosis.verdict] += 1
    assert verdicts["right"] >= 114


@pytest.mark.parametrize("label", ["Kosten:", "coût =", "theta0 this time:", "Final cost score:", "w at exit ="])
def test_no_labelled_value_is_dropped(label):
    rows = compute_rows((0, 0))
    for seed in range(4):
        rng, printed = random.Random(f"{label} {seed}"), Printer(f"{label} {seed}", rows).print_output()
        line = f"{label} {rng.choice(['99', '99.5', '-1e3'])}"
        printed = "\n".join(rng.sample([printed, line], 2))
        assert not check_output((0, 0), printed).right, printed


def test_one_wrong_value_is_never_called_right():
    rows = compute_rows((0, 0))
    for seed in range(40):
        printer = Printer(seed, rows)
        printer.print_output()
        printed = Printer(seed, rows, random.Random(seed).randrange(printer.value_count)).print_output()
        diagnosis = check_output((0, 0), printed)
        assert not diagnosis.right, f"{printed}\n{diagnosis.summary}"


@pytest.mark.parametrize(
    ("mistake_id", "gain", "update"), [("half_gradient", 0.5, "simultaneous"), ("sequential", 1, "sequential")]
)
def test_a_wrong_run_gets_its_own_mistake_or_no_verdict(mistake_id, gain, update):
    rows, named_count = compute_rows((1.5, -0.25), gain, update), 0
    for seed in range(25):
        printed = Printer(f"{mistake_id} {seed}", rows).print_output()
        diagnosis = check_output((1.5, -0.25), printed)
        slip_ids = [slip.id for slip in diagnosis.slips]
        assert diagnosis.verdict == "undetermined" or slip_ids[:1] == [mistake_id], f"{printed}\n{diagnosis.summary}"
        named_count += bool(slip_ids)
    assert named_count >= 22
