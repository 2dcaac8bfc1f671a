"""`check_function` on synthetic routines in the forms that public programs have. Each form is tried with each rule."""

import contextlib
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from core import Dataset
from core.homework import TINY_TEST, check_function
from core.homework.functions import isolation


def update_correctly(x, y, b, w, alpha):
    errors = b + w * x - y
    return b - alpha * errors.mean(), w - alpha * (errors * x).mean()


def update_with_mse(x, y, b, w, alpha):
    return update_correctly(x, y, b, w, 2 * alpha)


def update_sequentially(x, y, b, w, alpha):
    b = update_correctly(x, y, b, w, alpha)[0]
    return b, update_correctly(x, y, b, w, alpha)[1]


def update_without_mean(x, y, b, w, alpha):
    return update_correctly(x, y, b, w, len(y) * alpha)


FORMS = {
    "no start": """
def train(xs, ys, lr=0.01, epochs=1000):
    b = w = 0
    for _ in range(epochs):
        b, w = update(xs, ys, b, w, lr)
    return {"slope": w, "intercept": b, "epochs": epochs}
""",
    "unknown names": """
def train(p, q, r, s):
    b = w = 0
    for _ in range(s):
        b, w = update(p, q, b, w, r)
    return w, b
""",
    "points, one update": """
def train(b_current, m_current, points, learningRate):
    return list(update(points[:, 0], points[:, 1], b_current, m_current, learningRate))
""",
    "frame with its own column names": """
def train(m_now, b_now, data, L):
    return update(data.hours.to_numpy(), data.score.to_numpy(), b_now, m_now, L)[::-1]
""",
    "constants and no result": """
def train(x, y):
    m_curr = b_curr = 0
    iterations, learning_rate = 60, 0.02
    for i in range(iterations):
        b_curr, m_curr = update(x, y, b_curr, m_curr, learning_rate)
""",
    "global settings": """
ALPHA, EPOCHS, m = 0.05, 300, 97
def train(x, y):
    b = w = 0
    for _ in range(EPOCHS):
        b, w = update(x[:m], y[:m], b, w, ALPHA * len(y) / m)
    return b, w
""",
    "loop until convergence": """
def train(m, p, alpha, tolerance=1e-15):
    b = w = 0
    while True:
        previous = b, w
        b, w = update(m, p, b, w, alpha)
        if abs(b - previous[0]) + abs(w - previous[1]) < tolerance:
            break
    return {"slope": w, "intercept": b}
""",
    "return inside an endless loop, with a random start": """
def train(x, y):
    b, w = np.random.rand(2)
    while True:
        if abs(np.mean(b + w * x - y)) < 1e-300: return b, w
        b, w = update(x, y, b, w, 0.003)
""",
    "long loop in a helper": """
def descend(x, y, rate):
    p = q = 0
    for _ in range(10**9):
        p, q = update(x, y, p, q, rate)
    return p, q
def train(x, y, lr):
    return descend(np.array([value for value in x]), y, lr)
""",
    "generator with a validation set": """
def train(x_train, y_train, x_val, y_val, w, b, lr, epochs):
    for _ in range(epochs):
        b, w = update(x_train, y_train, b, w, lr)
        yield w, b
""",
    "five steps": """
def train(x, y, lr):
    b = w = 0
    for _ in range(5):
        b, w = update(x, y, b, w, lr)
    return b, w
""",
    "learning rate from the data": """
def train(x, y, epochs):
    b, w, lr = 0, 0, 0.1 / (1 + x @ x)
    for _ in range(epochs):
        b, w = update(x, y, b, w, lr)
    return b, w
""",
    "global start beside the arguments": """
theta0, theta1 = 31.0, -7.0
def train(t0, t1, x, y, lr):
    b, w = update(x, y, t0, t1, lr)
    return theta0 + b - t0, theta1 + w - t1
""",
    "class that requires the name of a method": """
class train:
    def __init__(self, method):
        self.is_exact = method == "normal"
        assert self.is_exact or method == "gd"
    def fit(self, x, y, lr, epochs):
        self.b = self.w = 0
        for _ in range(0 if self.is_exact else epochs):
            self.b, self.w = update(x, y, self.b, self.w, lr)
""",
    "a degree, and a learning rate for each parameter": """
def train(x, y, degree, epochs, lr_w=0.01, lr_b=0.3):
    b = w = 0
    for _ in range(epochs):
        b, w = update(x**degree, y, b, w, lr_b)[0], update(x**degree, y, b, w, lr_w)[1]
    return b, w
""",
    "parameters in an inner object": """
class Line:
    def __init__(self):
        self.b = self.w = 0
class train:
    def fit(self, x, y, lr, epochs):
        self.line = Line()
        for _ in range(epochs):
            self.line.b, self.line.w = update(x, y, self.line.b, self.line.w, lr)
""",
    "class that prepares its data in another method": """
class train:
    def __init__(self, data):
        self.data = data
    def prepare(self):
        self.first, self.second = self.data[:, 0], self.data[:, 1]
    def fit(self, lr, epochs):
        self.b = self.w = 0
        for _ in range(epochs):
            self.b, self.w = update(self.first, self.second, self.b, self.w, lr)
""",
    "frames for the data and for theta": """
def train(X, y, theta, lr):
    return theta * 0 + update(X.iloc[:, 1].to_numpy(), y.to_numpy(), *theta.iloc[:], lr)
""",
    "frame that gets its own column of ones": """
def train(X, y, lr, epochs):
    X.insert(0, "ones", 1.0)
    b = w = 0
    for _ in range(epochs):
        b, w = update(X.to_numpy()[:, 1], np.ravel(y), b, w, lr)
    return b, w
""",
    "class attributes": """
class train:
    ALPHA, THETA = 0.1, np.zeros(2)
    def fit(self, x, y):
        theta = self.THETA
        while True:
            if abs(theta).max() > 1e300: return theta
            theta = np.array(update(x, y, *theta, self.ALPHA))
""",
    "dictionaries": """
def train(data, iterations):
    b = w = 0
    for _ in range(iterations):
        b, w = update(data["hours"], data["marks"], b, w, data["learning_rate"])
    return b, w
""",
    "dictionary of parameters": """
def train(x, y, params, lr):
    params["b"], params["w"] = update(x, y, params["b"], params["w"], lr)
    return params
""",
    "points with a vector of weights, and a penalty": """
def train(points, lr, m, c, beta=1.0):
    b, w = update(points[:, 0], points[:, 1] + 1e-11, c, m[0], lr)
    return b, w - beta * lr * m
""",
    "batches": """
def train(loader, lr=0.1, epochs=3):
    b = w = 0
    for _ in range(epochs):
        for x, y in loader:
            b, w = update(x, y, b, w, lr)
    return b, w
""",
    "misleading names and an unknown flag": """
def train(x, y, trace, n=30, epsilon=0.005):
    assert not trace
    b = w = 0
    for _ in range(n):
        b, w = update(x, y, b, w, epsilon)
    return b, w
""",
    "progress line": """
def train(x, y, w, b, alpha, iterations):
    for i in range(iterations):
        b, w = update(x, y, b, w, alpha)
        if i % (iterations // 10) == 0:
            print(i)
    return w, b
""",
    "settings object with defaults": """
class Config:
    lr, steps, lr_decay = 0.03, 2000, 1.0
def train(x, y, cfg: Config):
    b = w = 0
    for step in range(cfg.steps):
        b, w = update(x, y, b, w, cfg.lr * cfg.lr_decay**step)
    return b, w
""",
    "settings under a misleading name": """
def train(x, y, params):
    b = w = 0
    for _ in range(params.epochs):
        b, w = update(x, y, b, w, params.learning_rate)
    return b, w
""",
    "list of records": """
def train(data, lr, epochs, lr_decay=1.0):
    x, y = np.array([(row["km"], row["price"]) for row in data]).T
    b = w = 0
    for step in range(epochs):
        b, w = update(x, y, b, w, lr * lr_decay**step)
    return b, w
""",
    "list of objects": """
def train(students, lr, epochs):
    x, y = np.array([(student.hours, student.mark) for student in students]).T
    b = w = 0
    for _ in range(epochs):
        b, w = update(x, y, b, w, lr)
    return b, w
""",
    "unknown variables and no result": """
def train(x, y, lr, epochs):
    pente = ordonnee = 0
    for _ in range(epochs):
        ordonnee, pente = update(x, y, ordonnee, pente, lr)
""",
    "class with a random start": """
class Model:
    def __init__(self, eta=0.1, n_iter=50, verbose=True, beta=1.0):
        self.eta, self.n_iter, self.beta = eta, n_iter, beta
    def fit(self, X, y):
        y = y + self.beta
        self.coef_, self.intercept_ = np.random.rand(1), np.random.default_rng().normal()
        for _ in range(self.n_iter):
            self.intercept_, self.coef_[0] = update(X[:, 0], y, self.intercept_, self.coef_[0], self.eta)
        return self
train = Model
""",
    "class with a count m and an unknown name for the intercept": """
class train:
    def fit(self, X, y, lr, epochs):
        self.m, self.n = X.shape
        self.slope, self.shift = np.zeros(self.n), 0
        for _ in range(epochs):
            self.shift, self.slope[0] = update(X.reshape(self.m), y, self.shift, self.slope[0], lr)
        return self
""",
    "class whose default solver is the normal equation": """
class train:
    def fit(self, x, y, solver="exact", lr=0.01, epochs=100):
        if solver == "exact":
            self.w, self.b = np.polyfit(x, y, 1)
        else:
            self.fit_by_descent(x, y, lr, epochs)
    def fit_by_descent(self, x, y, lr, epochs):
        self.b = self.w = 0
        for _ in range(epochs):
            self.b, self.w = update(x, y, self.b, self.w, lr)
""",
    "bound method of an instance with data": """
class Model:
    def __init__(self, x, y):
        self.x, self.y, self.lr, self.w, self.b = x, y, 0.5, 0.0, 0.0
    def run(self, epochs):
        for _ in range(epochs):
            self.b, self.w = update(self.x, self.y, self.b, self.w, self.lr)
train = Model(np.arange(9.0), np.ones(9)).run
""",
}


def load_form(name, update):
    namespace = {"np": np, "update": update}
    exec(FORMS[name], namespace)
    return namespace


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("update", "slip_ids", "phrase"),
    [
        (update_correctly, [], "Right"),
        (update_with_mse, [], "sound convention: its α = "),
        (update_sequentially, ["sequential"], "It was called as"),
        (update_without_mean, ["no_mean"], "It was called as"),
    ],
)
def test_a_routine_is_judged_as_it_is_written(name, update, slip_ids, phrase):
    diagnosis = check_function(load_form(name, update)["train"])
    assert (diagnosis.right, [slip.id for slip in diagnosis.slips[:1]]) == (not slip_ids, slip_ids), diagnosis.summary
    assert phrase in diagnosis.summary


def test_a_check_leaves_globals_instances_and_random_state_unchanged():
    namespace = load_form("global settings", update_correctly)
    model = load_form("bound method of an instance with data", update_correctly)["train"].__self__
    random_state = np.random.get_state()[1].copy()  # noqa: NPY002
    assert check_function(namespace["train"]).right
    assert check_function(model).right
    assert (namespace["ALPHA"], namespace["EPOCHS"], namespace["m"]) == (0.05, 300, 97)
    assert (model.lr, model.w, len(model.x)) == (0.5, 0, 9)
    np.testing.assert_array_equal(np.random.get_state()[1], random_state)  # noqa: NPY002


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_chapter_s_cost_and_gradient_are_passed_as_arguments(order, sign):
    def descend(x, y, w_in, b_in, cost_function, gradient_function, alpha, num_iters):
        w, b, costs = w_in, b_in, []
        for _ in range(num_iters):
            dw, db = gradient_function(x, y, w, b)[::order]
            w, b = w - sign * alpha * dw, b - sign * alpha * db
            costs.append(cost_function(x, y, w, b))
        return w, b, costs

    assert [slip.id for slip in check_function(descend).slips] == ["wrong_sign"] * (sign < 0)


def test_a_derivative_must_be_the_one_that_its_name_says():
    def derivative_b(x, y, w, b):
        return np.mean(w * x + b - y)

    assert check_function(derivative_b).right
    derivative_b.__name__ = "derivative_w"
    assert check_function(derivative_b).slips[0].id == "missing_x"


@pytest.mark.parametrize(("power", "slip_ids"), [(1, []), (0, ["missing_x"])])
def test_a_derivative_is_called_with_each_index(power, slip_ids):
    def derivative(X, y, theta, j):
        return np.mean((X @ theta - y) * X[:, j] ** power)

    diagnosis = check_function(derivative)
    assert (diagnosis.right, [slip.id for slip in diagnosis.slips[:1]]) == (not slip_ids, slip_ids)


def test_the_code_after_a_stopped_loop_still_runs():
    def descend(x, y, w, b, alpha):
        for _ in range(10**9):
            b, w = update_correctly(x, y, b, w, alpha)
        return b, 2 * w

    assert not check_function(descend).right


def test_a_line_through_the_origin_is_sound_and_so_is_a_finite_difference():
    def descend(x, y, lr, epochs):
        w = 0
        for _ in range(epochs):
            w = update_correctly(x, y, 0, w, lr)[1]
        return w

    def estimate_step(x, y, w, b, alpha):
        costs = [np.mean((w * x + b + change - y) ** 2) / 2 for change in (0, 1e-5, 1e-5 * x)]
        return b - alpha * (costs[1] - costs[0]) / 1e-5, w - alpha * (costs[2] - costs[0]) / 1e-5

    diagnosis = check_function(descend)
    assert (diagnosis.right, "h(x) = θ₁x" in diagnosis.summary) == (True, True)
    diagnosis = check_function(estimate_step)
    assert (diagnosis.right, "finite differences" in diagnosis.summary) == (True, True)


def test_a_small_penalty_is_not_taken_for_a_finite_difference():
    def update_with_penalty(x, y, w, b, alpha):
        return update_correctly(x, y, b, w, alpha) - np.array([0, 1e-4 * alpha * w])

    assert check_function(update_with_penalty).verdict == "undetermined"


def test_a_cost_beside_the_only_parameter_is_not_read_as_theta():
    def descend(x, y, lr, epochs):
        w = 0
        for _ in range(epochs):
            w = update_correctly(x, y, 0, w, lr)[1]
        return w, np.mean((w * x - y) ** 2)

    assert "h(x) = θ₁x" in check_function(descend).summary


def test_y_can_be_the_first_column_and_the_ones_can_be_the_last():
    def update_from_table(points, b, w, alpha):
        return update_correctly(points[:, 1], points[:, 0], b, w, alpha)

    def update_from_design(X, y, theta, alpha):
        errors = X @ theta - y
        return theta - alpha * np.append(errors @ X[:, :-1], errors.sum()) / len(y)

    for function, phrase in (update_from_table, "after y"), (update_from_design, "ones, last"):
        diagnosis = check_function(function)
        assert (diagnosis.right, phrase in diagnosis.summary) == (True, True), diagnosis.summary


@pytest.mark.parametrize("name", ["no start", "unknown names", "constants and no result"])
@pytest.mark.parametrize("x_unit", [1, 1000])
def test_another_method_differs_from_the_chapter_unless_its_units_are_unknown(name, x_unit):
    def update_with_lookahead(x, y, b, w, alpha):
        ahead = np.array(update_correctly(x / x_unit, y, b, w, alpha))
        return np.add((b, w), update_correctly(x / x_unit, y, *ahead, alpha)) - ahead

    diagnosis = check_function(load_form(name, update_with_lookahead)["train"])
    assert diagnosis.verdict == ("unknown" if x_unit == 1 else "undetermined"), diagnosis.summary


@pytest.mark.parametrize("name", ["no start", "constants and no result"])
@pytest.mark.parametrize(
    "convert", [lambda x, y: (x / 12, y), lambda x, y: (x - 2, y), lambda x, y: (x, y / np.linalg.norm(y))]
)
def test_a_sound_routine_in_unknown_units_is_not_called_wrong(name, convert):
    def update_in_other_units(x, y, b, w, alpha):
        return update_correctly(*convert(x, y), b, w, alpha)

    diagnosis = check_function(load_form(name, update_in_other_units)["train"])
    assert diagnosis.verdict == "undetermined", diagnosis.summary


def test_a_unit_in_the_code_is_a_sound_convention():
    def update_in_thousands(x, y, b, w, alpha):
        return update_correctly(x / 1000, y / 100, b, w, alpha)

    diagnosis = check_function(load_form("no start", update_in_thousands)["train"])
    assert diagnosis.right, diagnosis.summary
    assert "scales x as x / 1000" in diagnosis.summary
    assert "scales y as y / 100." in diagnosis.summary


def test_small_steps_that_no_units_explain_are_wrong():
    def update_with_one_example(x, y, b, w, alpha):
        return update_correctly(x[1:2], y[1:2] / 777, b, w, alpha)

    assert check_function(load_form("no start", update_with_one_example)["train"]).verdict == "unknown"


BROKEN_FORMS = {
    "no learning rate for one parameter": """
def train(x, y, lr, epochs):
    b = w = 0.0
    for _ in range(epochs):
        errors = b + w * x - y
        b, w = b - errors.mean(), w - lr * 1.0 * (errors * x).mean()
    return b, w
""",
    "an intercept that is never updated, beside a matrix": """
def train(X, y, lr, epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        w = w - lr * X.T @ (X @ w + b - y) / len(y)
    return w, b
""",
    "an intercept that is left out of the hypothesis": """
class train:
    def fit(self, X, y, lr, epochs):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(epochs):
            errors = X @ self.weights - y
            self.weights -= lr * X.T @ errors / len(y)
            self.bias -= lr * errors.mean()
""",
    "a hypothesis whose first step is right": """
def train(hours, marks, lr, epochs):
    b = w = 0
    for _ in range(epochs):
        b, w = b - lr * np.mean(b - marks), w - lr * np.mean((b - marks) * hours)
    return b, w
""",
    "a wrong loop around a right method": """
class train:
    b = w = 0.0
    def fit(self, x, y, lr, epochs):
        for _ in range(1, epochs):
            self.step(x, y, lr)
    def step(self, x, y, lr):
        self.b, self.w = update(x, y, self.b, self.w, lr)
""",
    "a tiny literal, and an offset that hides the steps": """
def train(x, y):
    b = w = 0
    for _ in range(100):
        b, w = b - 1e-7 * np.mean(w * x), w - 1e-7 * np.mean(x * y)
    return b + y.mean(), w
""",
    "a return inside its own loop": """
def train(x, y, w, b, lr):
    for _ in range(1000):
        b, w = update(x, y, b, w, lr)
        return w, b
""",
}


@pytest.mark.parametrize("name", BROKEN_FORMS)
def test_no_other_call_makes_a_wrong_routine_right(name):
    namespace = {"np": np, "update": update_correctly}
    exec(BROKEN_FORMS[name], namespace)
    diagnosis = check_function(namespace["train"])
    assert not diagnosis.right, diagnosis.summary


def test_a_start_that_is_left_from_an_earlier_call_gets_no_verdict():
    state = {"theta": (0, 0)}

    def descend(x, y, lr, epochs):
        for _ in range(epochs):
            state["theta"] = update_correctly(x, y, *state["theta"], lr)
        return state["theta"]

    diagnosis = check_function(descend)
    assert (diagnosis.verdict, "each time" in diagnosis.summary) == ("undetermined", True), diagnosis.summary


def test_a_number_for_an_unknown_parameter_is_not_the_cause_of_a_wrong_verdict():
    def descend(x, y, centre, spread, lr, epochs):
        b = w = 0
        for _ in range(epochs):
            b, w = update_correctly((x - centre) / spread, y, b, w, lr)
        return b, w

    assert check_function(descend).verdict == "undetermined"


@pytest.mark.parametrize("has_converged", [lambda errors, step: np.mean(errors**2) < 0.5, lambda _, step: step < 0.05])
def test_a_coarse_test_for_convergence_is_sound(has_converged):
    def descend(x, y, lr, epochs):
        theta = np.zeros(2)
        for _ in range(epochs):
            following = np.array(update_correctly(x, y, *theta, lr))
            if has_converged(theta[0] + theta[1] * x - y, abs(following - theta).max()):
                break
            theta = following
        return theta

    diagnosis = check_function(descend)
    assert (diagnosis.right, "stops early" in diagnosis.summary) == (True, True), diagnosis.summary


def test_a_parameter_that_ignores_the_data_is_not_taken_for_scaling():
    def update_with_decay(x, y, w, b, lr):
        return update_correctly(x, y, b, w, lr)[1], b - lr * b / len(y)

    assert check_function(update_with_decay).verdict == "unknown"


def test_a_result_of_zero_is_not_explained_by_a_chance_combination():
    def descend(x, y, w, b, lr, epochs):
        w = b = 0
        return w, b

    x = np.linspace(5, 22, 47)
    diagnosis = check_function(descend, x, 1.2 * x - 3 + 3 * np.cos(np.arange(47)))
    assert (diagnosis.verdict, diagnosis.slips) == ("unknown", ())


def test_a_mistake_that_fits_only_one_problem_is_not_named():
    def update_with_least_x(x, y, b, w, alpha):
        return update_correctly(x[[x.argmin()]], y[[x.argmin()]], b, w, alpha / len(y))

    assert TINY_TEST.x[0] == min(TINY_TEST.x)
    assert check_function(load_form("no start", update_with_least_x)["train"]).verdict == "unknown"


class Tensor:
    """A stand-in for `torch.Tensor`: it has 32 bits, and refuses conversion while it requires a gradient."""

    def __init__(self, values, requires_grad=False):
        self.storage, self.requires_grad = np.array(values, dtype=np.float32), requires_grad

    def requires_grad_(self):
        return Tensor(self.storage, requires_grad=True)

    def detach(self):
        return Tensor(self.storage)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad:
            raise RuntimeError("the tensor requires a gradient")
        return self.storage


@pytest.mark.parametrize("requires_grad", [False, True])
@pytest.mark.parametrize(("update", "slip_ids"), [(update_correctly, []), (update_sequentially, ["sequential"])])
def test_tensors_are_passed_and_read(monkeypatch, requires_grad, update, slip_ids):
    def descend(x, y, w, b, lr, epochs):
        assert getattr(w, "requires_grad", False) == requires_grad
        b, w = (b.storage, w.storage) if requires_grad else (np.float32(b), np.float32(w))
        for _ in range(epochs):
            b, w = update(x.storage, y.storage, b, w, lr)
        return Tensor(w, requires_grad), Tensor(b, requires_grad)

    torch = SimpleNamespace(
        tensor=Tensor,
        random=SimpleNamespace(fork_rng=lambda devices: contextlib.nullcontext()),
        default_generator=SimpleNamespace(manual_seed=lambda seed: None),
    )
    monkeypatch.setitem(sys.modules, "torch", torch)
    diagnosis = check_function(descend)
    assert (diagnosis.right, [slip.id for slip in diagnosis.slips[:1]]) == (not slip_ids, slip_ids), diagnosis.summary
    assert "PyTorch tensors" in diagnosis.summary


def test_scaling_inside_and_stopping_at_convergence_are_sound():
    def fit_scaled(x, y, alpha, epochs):
        b = w = 0
        for _ in range(epochs):
            b, w = update_correctly((x - x.min()) / np.ptp(x), y, b, w, alpha)
        return b - w * x.min() / np.ptp(x), w / np.ptp(x)

    def fit_until_flat(x, y, b, w, alpha, epochs):
        for _ in range(epochs):
            if abs(np.mean(b + w * x - y)) < 1e-5:
                break
            b, w = update_correctly(x, y, b, w, alpha)
        return b, w

    for function, phrase in (fit_scaled, "(x − min) / (max − min)"), (fit_until_flat, "stops early"):
        diagnosis = check_function(function)
        assert (diagnosis.verdict, phrase in diagnosis.summary) == ("right", True), diagnosis.summary


@pytest.mark.parametrize(
    ("update", "slip_ids"), [(update_correctly, []), (update_with_mse, []), (update_sequentially, ["sequential"])]
)
@pytest.mark.parametrize(
    ("scale_y", "formula"),
    [
        (lambda y: (y - y.mean()) / y.std(), "(y − mean) / std"),
        (lambda y: (y - y.min()) / np.ptp(y), "(y − min) / (max − min)"),
    ],
)
def test_scaling_only_y_inside_fit_is_sound(update, slip_ids, scale_y, formula):
    def update_with_scaled_y(x, y, b, w, alpha):
        return update(x, scale_y(y), b, w, alpha)

    diagnosis = check_function(load_form("no start", update_with_scaled_y)["train"])
    assert (diagnosis.right, [slip.id for slip in diagnosis.slips[:1]]) == (not slip_ids, slip_ids), diagnosis.summary
    assert f"first scales y as {formula}. That is a sound convention" in diagnosis.summary


@pytest.mark.parametrize("update", [update_correctly, update_sequentially])
def test_a_loop_on_differently_scaled_x_and_y_is_judged_on_all_its_steps(update):
    """With a centred y and a start of 0, the first sequential update equals the simultaneous one."""

    def update_with_scaled_data(x, y, b, w, alpha):
        return update((x - x.min()) / np.ptp(x), (y - y.mean()) / y.std(), b, w, alpha)

    diagnosis = check_function(load_form("no start", update_with_scaled_data)["train"])
    assert diagnosis.right == (update is update_correctly), diagnosis.summary
    assert not diagnosis.right or "also scales y as (y − mean) / std" in diagnosis.summary


@pytest.mark.parametrize(("updated_count", "phrase"), [(3, "right with two features"), (2, "never updates θ₂")])
def test_two_features_are_reported_separately(updated_count, phrase):
    def descend(X, y, theta, alpha, num_iters):
        for _ in range(num_iters):
            theta[:updated_count] -= alpha * (X.T @ (X @ theta - y))[:updated_count] / len(y)
        return theta

    diagnosis = check_function(descend)
    assert diagnosis.right == diagnosis.two_features.right == (updated_count == 3)
    if updated_count == 2:
        assert (diagnosis.verdict, diagnosis.slips[0].id) == ("mistake", "theta2_fixed")
        assert "right" not in diagnosis.summary.lower()
    assert phrase in diagnosis.summary


def test_a_gradient_that_is_wrong_only_with_two_features_is_not_right():
    def compute_gradient(X, y, theta):
        errors = X @ theta - y
        return np.array([errors.mean(), *[np.mean(errors * X[:, 1])] * (len(theta) - 1)])

    diagnosis = check_function(compute_gradient)
    assert (diagnosis.right, diagnosis.verdict, "∂J/∂θ₂" in diagnosis.summary) == (False, "unknown", True)


def test_an_unknown_mistake_is_reported_for_a_routine_with_its_own_start():
    def update_with_offset(x, y, b, w, alpha):
        return update_correctly(x, y + 0.037, b, w, alpha)

    diagnosis = check_function(load_form("no start", update_with_offset)["train"])
    assert (diagnosis.verdict, diagnosis.first_difference) == ("unknown", 1)


def test_a_function_for_one_data_set_is_judged_on_that_data():
    def descend(x, y, theta0, theta1, alpha, steps):
        for _ in range(steps):
            theta0, theta1 = update_correctly(x.reshape(7), y, theta0, theta1, alpha)
        return theta0, theta1

    x, y = np.arange(7.0), np.arange(7.0) ** 2
    assert check_function(descend).verdict == "undetermined"
    for arguments in (x, y), (Dataset(x, y),), (pd.DataFrame({"size": x, "price": y}),):
        assert check_function(descend, *arguments).right


def test_a_loop_that_never_ends_is_interrupted(monkeypatch):
    def descend(x, y, alpha, steps):
        while steps:
            pass

    monkeypatch.setattr(isolation, "TIMEOUT_SECONDS", 0)
    diagnosis = check_function(descend)
    assert (diagnosis.verdict, "did not return" in diagnosis.summary) == ("undetermined", True)


def test_an_error_from_the_checker_s_own_argument_is_not_reported():
    def descend(x, y, theta, alpha, steps):
        if not isinstance(theta, dict):
            return x.missing_attribute
        return theta[0]

    assert "missing_attribute" in check_function(descend).summary


@pytest.mark.parametrize("expression", ["model(x)", "model.predict(x)", "model(x, 'train')"])
def test_a_model_argument_is_reported_as_unsupported(expression):
    namespace = {}
    exec(f"def train(model, x, y, lr, epochs):\n    return {expression} - y", namespace)
    diagnosis = check_function(namespace["train"])
    assert diagnosis.verdict == "undetermined"
    assert "such as a model object" in diagnosis.summary
    assert "raised" not in diagnosis.summary


def test_a_closed_form_solver_is_not_called_right():
    assert not check_function(lambda x, y, lr, epochs: np.polyfit(x, y, 1)).right


def test_a_valid_shape_is_not_reported_as_the_cause_of_no_verdict():
    def descend(x, y, epochs):
        b = w = 0
        for _ in range(epochs):
            b, w = update_correctly(x, y, b, w, 1 / (1 + x @ x))
        return np.array([b, w])

    diagnosis = check_function(descend)
    assert (diagnosis.verdict, "could not identify" in diagnosis.summary) == ("undetermined", True), diagnosis.summary


def test_a_function_that_exits_does_not_end_the_check():
    def descend(x, y, alpha, steps):
        raise SystemExit(2)

    assert "exit(2) was called" in check_function(descend).summary
