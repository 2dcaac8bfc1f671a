"""The optimisers against recorded PyTorch runs, linear algebra and brute force."""

import json
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core import Dataset, InputError, chapter, descend, optimisers
from core.formula import Formula
from core.landscape import CURVE, SURFACE
from core.momentum import best_momentum, momentum_limit, momentum_rate
from core.optimisers import Adam, Descent, LineSearch, Momentum, Nesterov, Newton, RMSProp, State, follow, record
from core.tuning import tuned
from tests.core.changed_rule import update_with_half_alpha
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS

TORCH = json.loads(Path(__file__).with_name("pytorch_paths.json").read_text())
ROSENBROCK = Formula(TORCH["cost"])
KINDS = [Descent, Momentum, Nesterov, RMSProp, Adam, LineSearch, Newton]
each_optimiser = pytest.mark.parametrize("kind", KINDS)


@pytest.mark.parametrize("run", TORCH["runs"], ids=lambda run: run["torch"])
def test_path_matches_pytorch(run):
    path = follow(ROSENBROCK, getattr(optimisers, run["optimiser"])(**run["settings"]), TORCH["start"], 40)
    assert path.shape == (41, 2)
    assert path[TORCH["steps"]] == pytest.approx(np.array(run["theta"]), rel=1e-10)


def test_descent_is_the_chapters_rule(monkeypatch):
    assert follow(TWO_POINTS, Descent(0.1), (0, 0), 9) == pytest.approx(
        run_reference_loop(TWO_POINTS, 0.1, (0, 0), steps=9)
    )
    monkeypatch.setattr(chapter, "simultaneous", update_with_half_alpha)
    assert follow(TWO_POINTS, Descent(0.1), (0, 0), 9) == pytest.approx(
        run_reference_loop(TWO_POINTS, 0.05, (0, 0), steps=9)
    )


@pytest.mark.parametrize(("kind", "second"), [(Momentum, Fraction("0.76")), (Nesterov, Fraction("0.6975"))])
def test_momentum_is_plain_arithmetic(kind, second):
    step = partial(kind(Fraction(1, 10), Fraction(1, 2)).step, lambda a, b: (a, b))
    theta, _ = step(*step((1, 0), State(velocity=(0, 0))))
    assert theta == (second, 0)


@each_optimiser
def test_record_holds_the_state_of_each_step(kind):
    history = record(ROSENBROCK, kind(), (-1, 2), 6)
    assert history.get_state_series("slopes")[1:] == pytest.approx(ROSENBROCK.gradient(history.path[:-1]))
    updates = history.get_state_series("alpha")[:, None] * history.get_state_series("direction")
    assert history.path[:-1] - updates[1:] == pytest.approx(history.path[1:])


@pytest.mark.parametrize(("cost", "start"), [(TWO_POINTS, (0, 0)), (ROSENBROCK, (-1, 2)), (SURFACE, (3.2, -1.2))])
def test_line_search_reaches_the_first_minimum_on_its_line(cost, start):
    path = follow(cost, LineSearch(), start, 3)
    for theta_before, theta_after in pairwise(path):
        before, after = cost.gradient([theta_before, theta_after])
        assert abs(before @ after) <= 1e-5 * (before @ before)
        assert (np.diff(cost.cost(np.linspace(theta_before, theta_after, 200))) < 0).all()


def test_line_search_overflows_on_an_unbounded_cost():
    assert follow(Formula("x^2 - y^2"), LineSearch(), (0.1, 1), 1)[1, 1] == np.inf


def test_newton_solves_the_linear_system():
    hessian, gradient = [[402, 400], [400, 200]], [396, 200]
    assert follow(ROSENBROCK, Newton(), (-1, 2), 1)[1] == pytest.approx((-1, 2) - np.linalg.solve(hessian, gradient))
    assert follow(ROSENBROCK, Newton(), (-1, 2), 9)[-1] == pytest.approx([1, 1])
    assert follow(Formula("x^2 - y^2"), Newton(), (3, 1), 1)[1] == pytest.approx([0, 0])
    timestamps = Dataset([1.7e9, 1.7e9 + 5, 1.7e9 + 10], [1, 2, 3])
    assert follow(timestamps, Newton(), (0, 0), 1)[1] == pytest.approx([1 - 3.4e8, 0.2])


def test_newton_takes_the_minimum_norm_step_on_a_singular_hessian():
    assert follow(Dataset([2], [5]), Newton(), (0, 0), 1)[1] == pytest.approx([1, 2])
    assert follow(CURVE, Newton(), (7, 2.4), 9)[-1] == pytest.approx([7, 2.5])


@each_optimiser
@pytest.mark.parametrize("cost", [TWO_POINTS, SURFACE, *map(Formula, ["log(x) + y", "1/(xy)", "e^(x^2)", "3", "-x^4"])])
def test_divergence_and_undefined_points_raise_nothing(kind, cost):
    for start in (0, 0), (0.5, 9), (1e75, -1e75):
        for optimiser in tuned(kind, cost, start, 20), kind() if kind is LineSearch else kind(1e200):
            assert follow(cost, optimiser, start, 12).shape == (13, 2)


def test_a_run_that_steps_outside_the_domain_is_nan_from_there():
    path = follow(Formula("log(x) + y"), Descent(1), (0.5, 0), 3)
    assert path[1].tolist() == [-1.5, -1]
    assert np.isnan(path[2:]).all()


@pytest.mark.parametrize(
    ("optimiser", "steps"),
    [(Adam, 1), (Adam(0), 1), (Momentum(0.1, 1), 1), (RMSProp(epsilon=0), 1), (Adam(), -1), (Adam(), 10**9)],
)
def test_invalid_hyperparameters_are_rejected(optimiser, steps):
    with pytest.raises(InputError):
        follow(TWO_POINTS, optimiser, (0, 0), steps)


@given(st.floats(0.01, 1.3), st.floats(0, 0.99), st.sampled_from([Momentum, Nesterov]))
def test_the_stable_region_is_where_the_spectral_radius_is_below_one(alpha, beta, kind):
    gradient = TWO_POINTS.bowl.compute_gradient_at_offset
    steps = (kind(alpha, beta).step(gradient, e[:2], State(velocity=e[2:])) for e in np.eye(4))
    radius = np.abs(np.linalg.eigvals([[*theta, *state.velocity] for theta, state in steps])).max()
    assume(abs(radius - 1) > 1e-6)
    assert momentum_rate(TWO_POINTS.bowl, alpha, beta, kind is Nesterov) == pytest.approx(radius, abs=1e-6)
    assert (alpha < momentum_limit(TWO_POINTS.bowl, beta, kind is Nesterov)) == (radius < 1)


@pytest.mark.parametrize("nesterov", [False, True])
@pytest.mark.parametrize("x", [[1, 2], [-1, 1], [-2, 2], [5, 5], [300, 3000], [1990, 2020], [1.7e9, 1.7e9 + 5]])
def test_the_best_pair_is_stable_and_beats_a_grid(x, nesterov):
    bowl = Dataset(x, [1, 2]).bowl
    alpha, beta = best_momentum(bowl, nesterov)
    assert 0 <= beta < 1
    assert 0 < alpha < momentum_limit(bowl, beta, nesterov)
    betas = 1 - np.geomspace(1e-6, 1, 300)[:, None]
    rates = momentum_rate(bowl, np.linspace(0.01, 1, 200) * momentum_limit(bowl, betas, nesterov), betas, nesterov)
    assert 1 - momentum_rate(bowl, alpha, beta, nesterov) >= 0.94 * (1 - rates.min()) - 1e-12


@each_optimiser
@pytest.mark.parametrize(("cost", "start", "minimum"), [(TWO_POINTS, (0, 0), 0), (SURFACE, (3.2, -1.2), (0.5, -2))])
def test_tuned_settings_get_close_to_the_minimum(kind, cost, start, minimum):
    min_cost = cost.cost(minimum) if minimum else 0
    path = follow(cost, tuned(kind, cost, start), start, 150)
    end = np.abs(cost.gradient(path[-1])).max() if kind is Newton else cost.cost(path[-1]) - min_cost
    assert end < 1e-3 * (cost.cost(start) - min_cost)


@pytest.mark.parametrize("kind", [Descent, Momentum, Nesterov, RMSProp, Adam])
def test_tuning_does_not_count_leaving_the_region_as_convergence(kind):
    rosenbrock, start = Formula("(1-x)^2 + 100(y - x^2)^2"), (-0.46, -1.02)
    assert rosenbrock.cost(follow(rosenbrock, tuned(kind, rosenbrock, start, 200), start, 200)[-1]) < 1


@pytest.mark.parametrize("kind", [Descent, Momentum, Nesterov])
def test_tuning_prefers_a_local_minimum_to_an_unbounded_decrease(kind):
    cubic, start = Formula("x^3 - 3x + y^2"), (0.54, 1.7)
    assert follow(cubic, tuned(kind, cubic, start, 200), start, 200)[-1] == pytest.approx([1, 0], abs=1e-3)


@pytest.mark.parametrize("scale", ["1", "0.00001", "100000"])
def test_plain_descent_gets_a_fair_alpha_at_any_scale(scale):
    fastest = 2 / (2 + 20) / float(scale)
    assert tuned(Descent, Formula(f"{scale}(x^2 + 10y^2)"), (1.6, -0.9)).alpha == pytest.approx(fastest, rel=0.15)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: follow("x^2", Adam(), (0, 0), 2), r"cost must be .* has a gradient.*, got 'x\^2'"),
        (lambda: follow(Formula("x^2"), Adam("0.1"), (0, 0), 2), "alpha must be a number, got '0.1'"),
        (lambda: descend(Formula("x^2"), 0.1), "data must be a Dataset.*, got Formula"),
        (lambda: Dataset([1, 2], [3, 5]).cost((1, 2, 3)), r"theta must be a pair.*, got \(1, 2, 3\)"),
        (lambda: follow(TWO_POINTS, Adam(beta2=1.5), (0, 0), 2), "beta2 must be .* below 1, got 1.5"),
        (lambda: descend(TWO_POINTS, 0.1).theta([1, 2.5]), "step must be .*, got 2.5"),
    ],
)
def test_error_names_the_parameter_and_its_value(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
