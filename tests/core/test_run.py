"""The closed form against the literal loop, 120-digit matrix powers and published values."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core import Dataset, InputError, descend, stable_ranges
from core.interfaces import get_gradient_function
from core.rules import UPDATES, get_update_rule
from core.stability import get_alpha_limit
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS

values = st.integers(-50, 50).map(lambda n: n / 10)
datasets = st.lists(st.tuples(values, values), min_size=1, max_size=8).map(
    lambda rows: Dataset(*zip(*rows, strict=True))
)
starts = st.tuples(values, values)


def compute_exact_theta(data, alpha, start, update, k):
    with mpmath.workdps(120):
        x, y = [[mpmath.mpf(float(v)) for v in column] for column in (data.x, data.y)]
        a, m = mpmath.mpf(alpha), data.m
        mx, my, q, xy = sum(x) / m, sum(y) / m, mpmath.fdot(x, x) / m, mpmath.fdot(x, y) / m
        first, second = [1 - a, -a * mx, a * my], [-a * mx, 1 - a * q, a * xy]
        if update == "simultaneous":
            step = mpmath.matrix([first, second, [0, 0, 1]])
        else:
            moves = mpmath.matrix([first, [0, 1, 0], [0, 0, 1]]), mpmath.matrix([[1, 0, 0], second, [0, 0, 1]])
            step = moves[1] * moves[0] if update == "sequential" else moves[0] * moves[1]
        return np.array([float(v) for v in (step**k * mpmath.matrix([*start, 1]))[:2, 0]])


def test_one_step_on_the_two_points():
    assert descend(TWO_POINTS, 0.01).theta(1) == pytest.approx([4, 6.5])
    assert descend(TWO_POINTS, 0.01, update="sequential").theta(1) == pytest.approx([4, 6.44])


def test_the_value_that_the_specialization_lab_prints():
    assert descend(TWO_POINTS, 0.01).theta(10_000) == pytest.approx([100.0116, 199.9929], abs=5e-5)


def test_only_sequential_converges_at_0_7():
    assert descend(TWO_POINTS, 0.7).fate == "diverges"
    assert descend(TWO_POINTS, 0.7, update="sequential").theta(10**6) == pytest.approx([100, 200])


def test_shapes():
    run = descend(TWO_POINTS, 0.1)
    assert run.theta(3).shape == (2,)
    assert run.theta([0, 1, 2]).shape == (3, 2)
    assert run.cost(range(4)).shape == (4,)
    assert isinstance(run.cost(3), float)
    assert run.theta([]).shape == (0, 2)


@given(datasets, st.floats(0.01, 1.5), starts, st.sampled_from(UPDATES))
def test_closed_form_matches_the_reference_loop(data, fraction, start, update):
    alpha = fraction * get_alpha_limit(data.bowl, update)
    run, path = descend(data, alpha, start, update), run_reference_loop(data, alpha, start, update, 12)
    tolerance = 1e-8 * max(1, np.abs(path).max())
    assert np.abs(run.theta(range(13)) - path).max() <= tolerance
    assert get_update_rule(update)(get_gradient_function(data), alpha, start) == pytest.approx(path[1], abs=tolerance)
    costs = [np.mean((theta0 + theta1 * data.x - data.y) ** 2) / 2 for theta0, theta1 in path]
    assert run.cost(range(13)) == pytest.approx(costs, rel=1e-6, abs=1e-9)
    assert run.gradient(range(13)) == pytest.approx(data.gradient(path), abs=100 * tolerance)


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize(
    ("origin", "spread"), [(0, 1), (2000, 700), (1990, 15), (1.7e9, 3e7), (1.7e9, 5), (7, 0), (0, 1e-6)]
)
def test_documented_accuracy_up_to_a_trillion_steps(update, origin, spread):
    rng = np.random.default_rng(5)
    standard_x = rng.normal(size=12)
    data = Dataset(origin + spread * standard_x, 40 + 9 * standard_x + rng.normal(size=12))
    for fraction in 1e-7, 0.3, 0.999:
        for start in (0, 0), (3, -2):
            alpha = fraction * get_alpha_limit(data.bowl, update)
            run = descend(data, alpha, start, update)
            for k in 1, 2, 77, 10**4 + 1, 10**8, 10**12:
                expected = compute_exact_theta(data, alpha, start, update, k)
                assert np.abs(run.theta(k) - expected).max() <= 1e-9 * max(*np.abs(expected), *np.abs(start))


@pytest.mark.parametrize("perturbation", [0, 1e-15, -1e-15, 1e-12, -1e-12, 1e-9, -1e-9])
def test_a_repeated_eigenvalue(perturbation):
    alpha = (3.5 - 2 * 0.5) / 2.25 * (1 + perturbation)  # trace² = 4·det for the sequential rule
    run = descend(TWO_POINTS, alpha, update="sequential")
    for k in 1, 2, 5, 30:
        assert run.theta(k) == pytest.approx(compute_exact_theta(TWO_POINTS, alpha, (0, 0), "sequential", k), rel=1e-9)


def test_stable_ranges():
    assert stable_ranges(TWO_POINTS.bowl) == [(0, pytest.approx(0.5836, abs=1e-4))]
    assert stable_ranges(TWO_POINTS.bowl, "sequential") == [(0, 1.4)]
    bounds = np.ravel(stable_ranges(Dataset([3, 4], [1, 2]).bowl, "sequential"))
    assert bounds == pytest.approx([0, 0.177, 0.914, 1.08], abs=1e-3)


@given(datasets, st.floats(0.01, 3), st.sampled_from(UPDATES))
def test_stability_is_the_spectral_radius(data, alpha, update):
    assume(data.bowl.var_x)
    zero = run_reference_loop(data, alpha, (0, 0), update, 1)[1]
    matrix = np.array([run_reference_loop(data, alpha, e, update, 1)[1] - zero for e in [(1, 0), (0, 1)]])
    radius = np.abs(np.linalg.eigvals(matrix)).max()
    assume(abs(radius - 1) > 1e-6)
    run = descend(data, alpha, (math.e, math.pi), update)
    assert run.stable == (radius < 1)
    assert run.fate == ("converges" if radius < 1 else "diverges")


@given(datasets, st.floats(0.05, 0.9999), starts, st.sampled_from(UPDATES))
def test_arrival_is_the_last_exit(data, fraction, start, update):
    run = descend(data, fraction * get_alpha_limit(data.bowl, update), start, update)
    assume(run.arrival < 100_000)
    gaps = np.sqrt(2 * run.excess(np.arange(2 * run.arrival + 200)))
    outside = np.flatnonzero(gaps > data.bowl.arrival_tolerance)
    assert run.arrival == (outside[-1] + 1 if len(outside) else 0)


def test_arrival_of_a_spiral_that_enters_and_leaves():
    assert descend(TWO_POINTS, 1.399, update="sequential").arrival == 4749


def test_arrival_above_the_step_limit():
    run = descend(Dataset([1.7e9, 1.7e9 + 5, 1.7e9 + 9], [1, 2, 4]), 1e-19)
    assert run.arrival > 10**30
    assert descend(TWO_POINTS, 5e-324).arrival > 10**320


@pytest.mark.parametrize("update", UPDATES)
def test_alpha_at_the_limit_cycles(update):
    run = descend(TWO_POINTS, get_alpha_limit(TWO_POINTS.bowl, update) * (1 + 5e-13), update=update)
    assert (run.fate, run.arrival, run.stable) == ("cycles", None, False)
    assert np.abs(run.theta(10**12)).max() < 1e4


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize("alpha", [5, 1e30, 1e308])
def test_overflow_is_infinite_and_never_nan(update, alpha):
    run, steps = descend(TWO_POINTS, alpha, update=update), [0, 1, 2, 500, 501, 10**12]
    assert not np.isnan([run.theta(steps), run.gradient(steps)]).any()
    assert np.isinf(run.theta(10**12)).all()
    assert run.cost(10**12) == math.inf
    assert run.theta(0).tolist() == [0, 0]


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize(("origin", "spread"), [(0, 1), (1.3, 0.7), (1990, 15), (7, 0), (1e-9, 1e-9), (1e30, 1e30)])
def test_step_zero_is_accurate_at_any_alpha(update, origin, spread):
    rng = np.random.default_rng(3)
    data = Dataset(origin + spread * rng.normal(size=9), rng.normal(3, 1, 9))
    errors = -data.y
    for alpha in 10 ** rng.uniform(0, 308, 40):
        run = descend(data, alpha, update=update)
        assert run.cost(0) == pytest.approx(np.mean(errors**2) / 2, rel=1e-9)
        assert run.gradient(0) == pytest.approx([errors.mean(), (errors * data.x).mean()], rel=1e-9, abs=0)
        if alpha < 1e100:
            assert -alpha * run.slopes(0) == pytest.approx(run_reference_loop(data, alpha, (0, 0), update)[1], rel=1e-9)


def test_one_parameter_can_overflow_alone():
    theta = descend(Dataset([-3, 3], [1, 5]), 0.5).theta(10**6)
    assert theta[0] == pytest.approx(3)
    assert np.isinf(theta[1])


def test_a_start_at_the_minimum_stays_at_any_alpha():
    data = Dataset([0.1, 0.7, 2.3], [1.1, 0.3, 5.9])
    run = descend(data, 50, data.optimum)
    assert (run.fate, run.arrival, run.stable) == ("converges", 0, False)
    assert run.theta(10**9) == pytest.approx(data.optimum)


def test_start_without_an_unstable_component_converges():
    run = descend(Dataset([-3, 3], [1, 7]), 0.5, (0, 1))
    assert (run.fate, run.stable) == ("converges", False)
    assert run.theta(999) == pytest.approx([4, 1])


@pytest.mark.parametrize(("x", "y"), [([2], [5]), ([0.1] * 3, [1, 2, 6]), ([0, 0], [1, 3])])
def test_constant_x_converges_to_one_of_the_minima(x, y):
    data = Dataset(x, y)
    run = descend(data, 0.1, (1, 1))
    assert data.optimum == pytest.approx((np.mean(y), 0))
    assert run.fate == "converges"
    assert run.theta(10**12) == pytest.approx(run_reference_loop(data, 0.1, (1, 1), "simultaneous", 600)[-1])


def test_constant_x_can_diverge_along_the_null_space():
    assert descend(Dataset([1, 1], [1, 3]), 2, update="sequential").fate == "diverges"


@pytest.mark.parametrize(
    "arguments",
    [{"alpha": 0}, {"alpha": -1}, {"alpha": math.nan}, {"alpha": "a"}, {"update": "adam"}, {"start": (1,)}],
)
def test_invalid_arguments_are_rejected(arguments):
    with pytest.raises(InputError):
        descend(TWO_POINTS, **{"alpha": 0.1, **arguments})


@pytest.mark.parametrize("k", [-1, 0.5, math.inf, "a"])
def test_invalid_steps_are_rejected(k):
    with pytest.raises(InputError, match=f"step must be a non-negative integer, got {k!r}"):
        descend(TWO_POINTS, 0.1).theta(k)


@given(datasets, st.floats(0.01, 0.2), starts, st.sampled_from(UPDATES))
def test_slopes_are_those_that_the_update_uses(data, alpha, start, update):
    path = run_reference_loop(data, alpha, start, update, 3)
    slopes = descend(data, alpha, start, update).slopes(range(3))
    assert path[:-1] - alpha * slopes == pytest.approx(path[1:], rel=1e-7, abs=1e-7)


@given(st.floats(0.01, 50), st.floats(1.01, 3))
def test_the_one_parameter_limit_is_two_over_q(size, fraction):
    data = Dataset([0.3 * size, 0.7 * size], [1, 2])
    bowl, limit = data.bowl.fix_intercept(), 2 / np.mean(data.x**2)
    fates = [descend(bowl, alpha).fate for alpha in (limit / fraction, limit, limit * fraction)]
    assert fates == ["converges", "cycles", "diverges"]
    assert descend(bowl, limit * fraction).theta(10**9)[0] == 0


@pytest.mark.parametrize("alpha", [1e-21, 1e-300, 0.1, 1])
def test_equal_eigenvalues(alpha):
    assert descend(Dataset([-1, 1], [0, 0]), alpha, (0, 1)).theta(3) == pytest.approx([0, (1 - alpha) ** 3])
