"""The least absolute line, the stopping tests and the normal equation, against brute force."""

from itertools import combinations

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Dataset, InputError, descend
from core.stability import get_alpha_limit
from core.why import fit_least_absolute_lines, least_absolute_line, normal_equation, stop_step
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS

values = st.integers(-6, 6).map(lambda n: n / 10)
rows = st.lists(st.tuples(values, values), min_size=1, max_size=12)


@settings(max_examples=400)
@given(rows)
def test_no_line_through_two_points_has_less_absolute_error(points):
    data = Dataset(*zip(*points, strict=True))

    def compute_error(theta0, theta1):
        return np.abs(theta0 + theta1 * data.x - data.y).sum()

    slopes = [(a, b, (d - b) / (c - a)) for (a, b), (c, d) in combinations(points, 2) if a != c]
    min_error = min(compute_error(y - slope * x, slope) for x, y, slope in [*slopes, *((x, y, 0) for x, y in points)])
    assert compute_error(*least_absolute_line(data)) == pytest.approx(min_error, abs=1e-12)


@pytest.mark.parametrize("outlier", [50, 1e70])
def test_an_outlier_does_not_move_the_least_absolute_line(outlier):
    assert least_absolute_line(Dataset([1, 2, 3, 4, 5], [3, 5, outlier, 9, 11])) == pytest.approx((1, 2))


@settings(max_examples=40)
@given(rows, st.sampled_from([0.002, 0.3, 0.99, 1.001]), st.sampled_from([1.1e-2, 1.1e-4, 1.1e-7]))
def test_stop_step_matches_the_reference_loop(points, fraction, tolerance):
    data = Dataset(*zip(*points, strict=True))
    alpha = fraction * get_alpha_limit(data.bowl)
    errors = run_reference_loop(data, alpha, (1, 2), steps=4000) @ [np.ones(data.m), data.x] - data.y
    changes = np.append(np.inf, np.abs(np.diff((errors**2).mean(axis=1) / 2)))
    slopes = np.hypot(errors.mean(axis=1), (errors * data.x).mean(axis=1))
    for test, measured in ("change", changes), ("slope", slopes):
        step = stop_step(descend(data, alpha, (1, 2)), test, tolerance)
        if (measured < tolerance).any():
            assert step == (measured < tolerance).argmax()
        else:
            assert step is None or step > 4000


def test_stop_step_of_a_very_slow_run():
    run = descend(Dataset([-1, 1], [1, 1]), 1e-11)  # The slope is (1 − α)ᵏ, and J is half its square.
    with mpmath.workdps(40):
        decay = 1 - mpmath.mpf(1e-11)
        assert stop_step(run, "slope", 0.01) == int(mpmath.ceil(mpmath.log(0.01, decay)))
        assert stop_step(run, "change", 1e-14) == int(mpmath.ceil(mpmath.log(2e-14 / (1 - decay**2), decay**2))) + 1
    assert stop_step(run, "slope", 1e-9) is None
    assert stop_step(descend(TWO_POINTS, 5), "change", 1e-3) is None


@pytest.mark.parametrize(("test", "tolerance"), [("slope", 0), ("slope", np.nan), ("cost", 1)])
def test_invalid_stopping_arguments_are_rejected(test, tolerance):
    with pytest.raises(InputError):
        stop_step(descend(TWO_POINTS, 0.1), test, tolerance)


def test_the_normal_equation_is_that_of_the_design_matrix():
    x, y = np.random.default_rng(0).normal(3, 2, (2, 9))
    design, equation = np.column_stack([np.ones(9), x]), normal_equation(Dataset(x, y))
    assert equation.matrix == pytest.approx(design.T @ design)
    assert equation.right == pytest.approx(design.T @ y)
    assert equation.determinant == pytest.approx(np.linalg.det(design.T @ design))
    assert equation.inverse @ equation.right == pytest.approx(equation.theta)
    assert normal_equation(Dataset([2, 2], [1, 3])).inverse is None


@pytest.mark.parametrize("seed", range(20))
def test_reused_line_stays_optimal_as_an_outlier_moves(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 5, (2, rng.integers(1, 9))).astype(float)
    y_values, xs = np.arange(-6, 11, 0.5), np.append(x, 3)
    for extra_y, line in zip(y_values, fit_least_absolute_lines(Dataset(x, y), 3, y_values), strict=True):
        ys = np.append(y, extra_y)
        refitted_line = least_absolute_line(Dataset(xs, ys))
        reused_error, refitted_error = (np.abs(a + b * xs - ys).sum() for a, b in (line, refitted_line))
        assert reused_error == pytest.approx(refitted_error, abs=1e-9)
