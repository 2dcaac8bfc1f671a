"""Public reports of a descent that went wrong. Each fault is rewritten here as a one-variable loop, on synthetic data.

The causes are model-labelled. A step function takes (b, w) and a dict that lasts from step to step.
"""

import numpy as np
import pytest

from core import Dataset
from core.homework import check

RNG = np.random.default_rng(7)
X = RNG.uniform(0, 4, 13)
Y = 1.5 + 2.5 * X + RNG.normal(0, 1, 13)
M, ALPHA, START, STEPS = len(X), 0.01, (0.5, 0.25), 40


def compute_errors(b, w):
    return b + w * X - Y


def sum_squares(b, w):
    return np.sum(compute_errors(b, w) ** 2)


def create_scaled_step(gain):
    return lambda b, w, _: (
        b - ALPHA * gain * compute_errors(b, w).mean(),
        w - ALPHA * gain * (compute_errors(b, w) * X).mean(),
    )


def create_per_example_step(gain):
    def step(b, w, _):
        for x, y in zip(X, Y, strict=True):
            e = b + w * x - y
            b, w = b - ALPHA * gain * e, w - ALPHA * gain * e * x
        return b, w

    return step


def update_with_features_for_examples(b, w, _):
    e = compute_errors(b, w)[:2]
    return b - ALPHA * e.sum() / 2, w - ALPHA * (e @ X[:2]) / 2


def update_with_carried_delta(b, w, state):
    state["delta"] = state.get("delta", 0) + np.array([compute_errors(b, w).sum(), compute_errors(b, w) @ X])
    return (b, w) - ALPHA / M * state["delta"]


def update_with_initial_theta(b, w, _):
    return b - ALPHA * compute_errors(*START).mean(), w - ALPHA * (compute_errors(*START) * X).mean()


def update_with_copied_line(b, w, _):
    return b - ALPHA * compute_errors(b, w).mean(), b - ALPHA * (compute_errors(b, w) * X).mean()


def update_with_one_cell_for_x(b, w, _):
    return b - ALPHA * compute_errors(b, w).mean(), w - ALPHA * (compute_errors(b, w) * 1).mean()


def update_with_equals_minus(b, w, _):
    return -ALPHA * compute_errors(b, w).mean(), -ALPHA * (compute_errors(b, w) * X).mean()


def update_with_carried_squares(b, w, state):
    for x, y in zip(X, Y, strict=True):
        state["error"] = state.get("error", 0) + (b + w * x - y) ** 2 / 1e5
        b, w = b - ALPHA * state["error"], w - ALPHA * state["error"] * x
    return b, w


def update_with_scaling_in_loop(b, w, state):
    for x, e in zip(X, compute_errors(b, w), strict=True):
        state["b"], state["w"] = (state.get("b", 0) + e) / M, (state.get("w", 0) + e) / M * x
    return b - ALPHA * state["b"], w - ALPHA * state["w"]


def update_with_two_intercepts(b, w, _):
    return b - 2 * ALPHA * compute_errors(b, w).mean(), w - ALPHA * (compute_errors(b, w) * X).mean()


def update_with_alias(b, w, _):
    b -= ALPHA * compute_errors(b, w).mean()
    return b, w - ALPHA * (compute_errors(b, w) * X).mean()


def update_with_counter_for_intercept(b, w, _):
    return b - 2 * ALPHA * compute_errors(np.arange(M), w).sum(), w - 2 * ALPHA * compute_errors(b, w) @ X


def update_with_summed_table(b, w, _):
    table = (b + w * X)[:, None] - Y
    return b - 2 * ALPHA * table.sum(), w - 2 * ALPHA * (table * X[:, None]).sum()


def update_with_no_zero_grad(b, w, state):
    state["grad"] = state.get("grad", 0) + 2 * np.array(
        [compute_errors(b, w).mean(), (compute_errors(b, w) * X).mean()]
    )
    return (b, w) - ALPHA * state["grad"]


def create_case(source, step, expected, steps=STEPS, cost=lambda b, w: np.mean(compute_errors(b, w) ** 2) / 2):
    return pytest.param(step, expected, steps, cost, id=source)


FIRST = [
    create_case("stackoverflow.com/questions/17784587", update_with_features_for_examples, "two_examples"),
    create_case("stackoverflow.com/questions/32274474", update_with_carried_delta, "sums_not_reset"),
    create_case("github.com/kaleko/CourseraML/issues/7", update_with_initial_theta, "stale_errors"),
    create_case(
        "github.com/girishkuniyal/Predict-housing-prices-in-Portland/issues/1",
        update_with_copied_line,
        "wrong_old_value",
    ),
    create_case(
        "github.com/joelgrus/data-science-from-scratch/issues/65",
        create_per_example_step(-2),
        "double_gradient+wrong_sign+inside_loop",
    ),
    create_case("github.com/42-AI/bootcamp_machine-learning/issues/20", create_scaled_step(1 / 2), "half_gradient"),
    create_case("github.com/ageron/handson-ml/issues/49", create_scaled_step(2 // M), "no_update"),
    create_case("stackoverflow.com/questions/43403064", update_with_one_cell_for_x, "missing_x"),
    create_case("branetheory.org/2015/10/06/gradient-descent", create_scaled_step(1), "step_short", steps=STEPS - 1),
    create_case(
        "gamwe6.github.io/obafuro, 2018/08/22/47721",
        create_scaled_step(M),
        "no_mean+cost_no_mean",
        cost=lambda b, w: sum_squares(b, w) / 2,
    ),
    create_case(
        "codehunter.cc/a/numpy/python-gradient-descent-cost-keeps-increasing",
        update_with_equals_minus,
        "old_value_lost",
    ),
    create_case("intellipaat.com/community/10711", create_scaled_step(2 * M), "double_sum+cost_sum", cost=sum_squares),
    create_case("stackoverflow.com/questions/56052457", update_with_carried_squares, None),
    create_case("stackguides.com/questions/38095192", update_with_scaling_in_loop, None),
    create_case("stackoverflow.com/questions/7783243", create_per_example_step(1), "inside_loop"),
    create_case("github.com/d2l-ai/d2l-en/pull/1000", create_scaled_step(1 / M), "mean_twice"),
    create_case("github.com/tsycnh/mlbasic/issues/2", create_scaled_step(M), "no_mean"),
    create_case("github.com/trekhleb/homemade-machine-learning/pull/63", update_with_two_intercepts, "theta0_twice"),
]
SECOND = [
    create_case("github.com/kaleko/CourseraML/issues/12", update_with_alias, "sequential"),
    create_case("stackguides.com/questions/51848436", update_with_carried_delta, "sums_not_reset"),
    create_case("stackguides.com/questions/58996556", create_scaled_step(2), "double_gradient"),
    create_case("github.com/datawhalechina/leedl-tutorial/issues/56", update_with_counter_for_intercept, None),
    create_case("github.com/ntumlta2019/hw1/issues/2", create_scaled_step(2 * M), "double_sum"),
    create_case("github.com/nndl/nndl-exercise-ans/issues/1", create_scaled_step(M), "no_mean"),
    create_case("github.com/eriklindernoren/ML-From-Scratch/issues/74", create_scaled_step(M), "no_mean"),
    create_case(
        "github.com/matroid/dlwithtf/issues/14",
        update_with_summed_table,
        "double_gradient+broadcast_total+cost_sum+cost_broadcast",
        cost=lambda b, w: np.sum(((b + w * X)[:, None] - Y) ** 2),
    ),
    create_case(
        "github.com/greebear/pytorch-learning/issues/1",
        update_with_no_zero_grad,
        "double_gradient+sums_not_reset+cost_no_half",
        cost=lambda b, w: sum_squares(b, w) / M,
    ),
    create_case(
        "github.com/alirezadir/AIMLInterviews/pull/25",
        create_scaled_step(1),
        "cost_norm",
        cost=lambda b, w: sum_squares(b, w) ** 0.5,
    ),
]


@pytest.mark.parametrize(("step", "expected", "steps", "cost"), FIRST + SECOND)
def test_the_cause_is_named_or_nothing_is(step, expected, steps, cost):
    theta, state = START, {}
    for _ in range(steps):
        theta = step(*theta, state)
    printed = " ".join(f"{value:#.8g}" for value in (*theta, cost(*theta)))
    diagnosis = check(Dataset(X, Y), ALPHA, START, STEPS, printed=printed)
    assert not diagnosis.right
    assert [slip.id for slip in diagnosis.slips[:1]] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("centre", "alpha", "phrase"),
    [
        pytest.param(88, 1e-3, "α is too large", id="stackguides.com/questions/42332058"),
        pytest.param(160, 4e-5, "Scale x", id="stackoverflow.com/questions/35249890"),
    ],
)
def test_a_sound_loop_hears_why_its_answer_looks_wrong(centre, alpha, phrase):
    x, b, w = centre + 5 * X, 0.0, 0.0
    for _ in range(STEPS):
        e = b + w * x - Y
        b, w = b - alpha * e.mean(), w - alpha * (e * x).mean()
    diagnosis = check(Dataset(x, Y), alpha, (0, 0), STEPS, printed=f"{b:#.8g} {w:#.8g}")
    assert diagnosis.right
    assert phrase in diagnosis.summary
