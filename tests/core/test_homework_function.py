"""`check_function` on functions written as students write them."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest

from core import InputError
from core.homework import check_function


def run_descent(x, y, theta0, theta1, alpha, steps):
    for _ in range(steps):
        error = theta0 + theta1 * x - y
        theta0, theta1 = theta0 - alpha * error.mean(), theta1 - alpha * (error * x).mean()
    return theta0, theta1


def descend_slope_first(x, y, w, b, alpha, num_iters, verbose=True):
    print("training")
    b, w = run_descent(x, y, b, w, alpha, num_iters)
    return w, b, [0.0] * num_iters


def descend_in_place(x, y, theta0, theta1, alpha, steps):
    theta, design = np.array([theta0, theta1]), np.column_stack([np.ones(len(x)), x])
    for _ in range(steps):
        theta -= alpha * design.T @ (design @ theta - y) / len(x)
    return theta


def computeCost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))


def gradientDescent(X, y, theta, alpha, num_iters):
    history = np.zeros(num_iters)
    for i in range(num_iters):
        theta -= alpha / len(y) * X.T @ (X @ theta - y)
        history[i] = computeCost(X, y, theta)
    return theta, history


def descend_with_columns(X, y, theta, alpha, num_iters):
    for _ in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y.reshape(-1, 1))
    return theta


def compute_matrix_cost(X, y, theta):
    return np.sum(np.power(X * theta.T - y, 2)) / (2 * len(X))


def compute_gradient(x, y, w, b):
    return np.mean((w * x + b - y) * x), np.mean(w * x + b - y)


def compute_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2) / 2


RIGHT = [
    run_descent,
    descend_slope_first,
    descend_in_place,
    computeCost,
    gradientDescent,
    descend_with_columns,
    compute_matrix_cost,
    compute_gradient,
    compute_cost,
    lambda x, y, w, b: compute_cost(x, y, w, b),
    lambda *args: run_descent(*args),
    lambda X, y, theta, alpha, iters: gradientDescent(X, y, theta, alpha, iters)[::-1],
]


@pytest.mark.parametrize("function", RIGHT)
def test_a_right_function_passes_in_silence(function, capsys):
    diagnosis = check_function(function)
    assert (diagnosis.right, diagnosis.verdict) == (True, "right"), diagnosis.summary
    assert not capsys.readouterr().out


def descend_with_alias(X, y, theta, alpha, num_iters):
    temp = theta
    for _ in range(num_iters):
        for j in range(2):
            temp[j] = theta[j] - alpha * np.mean((X @ theta - y) * X[:, j])
    return temp


def descend_with_integers(x, y, theta0, theta1, alpha, steps):
    theta = np.array([theta0, theta1])
    for _ in range(steps):
        theta[:] = run_descent(x, y, *theta, alpha, 1)
    return theta


@pytest.mark.parametrize(
    ("function", "name", "phrase"),
    [
        (
            descend_with_alias,
            "sequential",
            "θ₁ first differs at step 1: your function gives 1.68, and the chapter gives 1.65.",
        ),
        (descend_with_integers, "integer_theta", "passed as integers"),
        (lambda x, y, w, b: (compute_gradient(x, y, w, b)[1],) * 2, "missing_x", "The derivative for θ₁ differs"),
        (lambda x, y, w, b: len(y) * compute_cost(x, y, w, b), "cost_no_mean", "J differs"),
        (lambda X, y, theta: computeCost(X, y, theta) * len(y) ** 2, "cost_times_m", "x = (1, 3)"),
    ],
)
def test_the_courses_functions_get_their_mistake_named(function, name, phrase):
    diagnosis = check_function(function)
    assert [slip.id for slip in diagnosis.slips] == [name]
    assert phrase in diagnosis.summary


def create_descent_with_history(cost, before=False):
    def descend(X, y, theta, alpha, num_iters):
        history = []
        for _ in range(num_iters):
            old, theta = theta, theta - alpha / len(y) * X.T @ (X @ theta - y)
            history.append(cost(X, y, old if before else theta))
        return theta, history

    return descend


@pytest.mark.parametrize("before", [False, True])
def test_the_history_of_j_is_checked_whenever_it_was_recorded(before):
    assert check_function(create_descent_with_history(computeCost, before)).verdict == "right"
    assert check_function(create_descent_with_history(lambda X, y, theta: theta, before)).verdict == "right"
    diagnosis = check_function(
        create_descent_with_history(lambda X, y, theta: len(y) * computeCost(X, y, theta), before)
    )
    assert [slip.id for slip in diagnosis.slips] == ["cost_no_mean"]
    assert diagnosis.summary.startswith("θ₀ and θ₁ are right, but the history of J differs")
    for never_filled in 0.0, np.nan:
        assert not check_function(create_descent_with_history(lambda *_, value=never_filled: value, before)).right


def create_altered_descent(change):
    def program(x, y, theta0, theta1, alpha, steps):
        for step in range(steps):
            slopes = np.array(compute_gradient(x, y, theta1, theta0)[::-1])
            theta0, theta1 = (theta0, theta1) - alpha * change(slopes, step)
        return theta0, theta1

    return program


@pytest.mark.parametrize(
    ("function", "step"),
    [
        (create_altered_descent(lambda slopes, step: slopes / (1 + step / 1000)), 2),
        (create_altered_descent(lambda slopes, step: slopes.clip(-1000, 1000)), 1),
        (create_altered_descent(lambda slopes, step: slopes * (step < 1000)), 1001),
        (lambda x, y, *rest: run_descent(x[:32], y[:32], *rest), 1),
        (lambda x, y, *rest: run_descent(abs(x), y, *rest), 1),
    ],
)
def test_an_unknown_mistake_is_caught_at_its_first_step(function, step):
    diagnosis = check_function(function)
    assert (diagnosis.right, diagnosis.verdict, diagnosis.first_difference) == (False, "unknown", step)


@pytest.mark.parametrize(
    ("function", "phrase"),
    [
        (lambda x, y, *rest: x[len(x)], "raised IndexError on line"),
        (lambda x, y, *rest: None, "returned None"),
        (lambda x, y, *rest: np.ones((2, 5)), "shape (2, 5)"),
        (lambda x, y, *rest: "done", "returned a str"),
        (lambda X, y, theta: (X @ theta - y) ** 2, "where one number was expected"),
    ],
)
def test_an_exception_or_a_wrong_shape_is_reported_plainly(function, phrase):
    diagnosis = check_function(function)
    assert diagnosis.verdict == "undetermined"
    assert phrase in diagnosis.summary


def test_what_is_not_callable_is_refused():
    with pytest.raises(InputError, match="program must be a function"):
        check_function((1.0, 2.0))


@pytest.mark.parametrize("function", [lambda x: x, lambda x, y, *rest: (np.nan, 0.0), lambda p, q, r: p + q + r])
def test_an_unreadable_function_is_told_how_it_was_called_and_how_to_name_its_arguments(function):
    diagnosis = check_function(function)
    assert diagnosis.verdict == "undetermined"
    assert "It was called as" in diagnosis.summary
    assert "theta0, theta1, alpha, steps" in diagnosis.summary


def test_a_notebook_shows_both_paths_and_text_stays_text():
    diagnosis = check_function(descend_with_alias)
    assert len(ET.fromstring(diagnosis._repr_html_()).findall(".//{*}polyline")) == 2
    assert "Sequential update\n" in str(diagnosis)

    def raise_markup(*args):
        raise ValueError("<b>bold</b>")

    assert "<b>" not in check_function(raise_markup)._repr_html_()


def compute_vector_gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)


@pytest.mark.parametrize(
    "function",
    [
        compute_vector_gradient,
        lambda theta, X, y: np.mean((X @ theta - y) ** 2) / 2,
        lambda x, y, w_0, w_1: np.mean((w_0 + w_1 * x - y) ** 2) / 2,
        lambda x, y, theta1, theta2: np.mean((theta1 + theta2 * x - y) ** 2) / 2,
        lambda x, y, a, b: np.mean((a * x + b - y) ** 2) / 2,
        lambda x, y, a, b: np.mean((a + b * x - y) ** 2) / 2,
    ],
)
def test_a_right_function_with_other_names_is_not_accused(function):
    assert check_function(function).right


@pytest.mark.parametrize(
    ("rate", "phrase"),
    [
        (lambda alpha, step, m: 0.01, "the same numbers for another α"),
        (lambda alpha, step, m: alpha * m / 97, "divided by 97"),
        (lambda alpha, step, m: alpha * 0.999**step, "what changes as the loop goes on"),
    ],
)
def test_a_number_of_its_own_is_pointed_to(rate, phrase):
    def descend(X, y, theta, alpha, num_iters):
        for step in range(num_iters):
            theta = theta - rate(alpha, step, len(y)) * compute_vector_gradient(X, y, theta)
        return theta

    assert phrase in check_function(descend).summary
