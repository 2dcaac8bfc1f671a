import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Dataset, InputError, descend, hypothesis


def generate_data(seed, origin=3.0):
    rng = np.random.default_rng(seed)
    x = origin + rng.normal(size=20)
    return Dataset(x, 2 - x + rng.normal(size=20))


seeds = st.integers(0, 10**6)


@given(seeds, st.floats(-9, 9), st.floats(-9, 9))
def test_cost_and_gradient_are_the_chapters_sums(seed, theta0, theta1):
    data = generate_data(seed)
    error = theta0 + theta1 * data.x - data.y
    assert data.cost((theta0, theta1)) == pytest.approx((error**2).sum() / (2 * data.m))
    assert data.gradient((theta0, theta1)) == pytest.approx([error.mean(), (error * data.x).mean()])


@given(seeds)
def test_optimum_is_least_squares(seed):
    data = generate_data(seed)
    assert data.optimum == pytest.approx(np.polyfit(data.x, data.y, 1)[::-1])


@given(seeds, st.sampled_from([0, 2000, 1.7e9]))
def test_scaling_preserves_the_line_and_makes_the_rules_agree(seed, origin):
    data = generate_data(seed, origin)
    scaled = data.scaled()
    assert (scaled.x.mean(), scaled.x.std()) == pytest.approx((0, 1))
    assert data.unscale(scaled.optimum) == pytest.approx(data.optimum)
    paths = [descend(scaled, 0.3, update=rule).theta(range(9)) for rule in ("simultaneous", "sequential")]
    assert np.array_equal(*paths)


@given(seeds, st.floats(0.1, 9))
def test_cost_is_constant_on_a_contour(seed, gap):
    data = generate_data(seed)
    errors = hypothesis(data.bowl.compute_contour(gap)[:, None], data.x) - data.y
    assert (errors**2).mean(axis=1) / 2 == pytest.approx(data.bowl.min_cost + gap**2 / 2)


@given(seeds, st.floats(-9, 9))
def test_cost_with_a_fixed_intercept(seed, theta1):
    data = generate_data(seed)
    bowl = data.bowl.fix_intercept()
    assert bowl.cost((0, theta1)) == pytest.approx(np.mean((theta1 * data.x - data.y) ** 2) / 2)
    first_step = descend(bowl, 1 / np.mean(data.x**2), (0, theta1)).theta(1)
    assert first_step == pytest.approx([0, data.x @ data.y / (data.x @ data.x)])


def test_perfect_fit_and_constant_y():
    assert Dataset([0.1, 0.2, 0.3], [0.3, 0.6, 0.9]).bowl.min_cost == 0
    assert Dataset([1, 2, 4], [0.1] * 3).optimum == (0.1, 0)


def generate_exact_lines(count):
    """Yield decimal (x, y) that lie exactly on a line, as a user would type them, and the line's intercept."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        slope = Fraction(int(rng.integers(1, 999) * rng.choice([-1, 1])), 10 ** int(rng.integers(4)))
        origin = int(rng.choice([0, 1, 2000, 10**6]))
        x = [origin + Fraction(int(tenths), 10) for tenths in rng.choice(200, rng.integers(2, 30), replace=False)]
        intercept = rng.choice([0, Fraction(int(rng.integers(-999, 999)), 10), 10**6, -slope * origin])
        yield np.array(x, dtype=float), np.array([intercept + slope * value for value in x], dtype=float), intercept


def test_min_cost_is_zero_on_exact_lines():
    assert Dataset([1, 2, 3], [2.1, 2.2, 2.3]).bowl.min_cost == 0
    for x, y, intercept in generate_exact_lines(1000):
        data = Dataset(x, y)
        assert data.bowl.min_cost == data.scaled().bowl.min_cost == 0
        assert (data.bowl.fix_intercept().min_cost == 0) == (intercept == 0)


def test_small_noise_is_not_rounded_to_zero():
    rng = np.random.default_rng(1)
    for x, y, _ in generate_exact_lines(300):
        if len(x) > 4:
            noise = 1e-13 * (np.abs(y).max() + np.ptp(y) / np.ptp(x) * x.max()) * rng.normal(size=len(x))
            residuals = noise - np.polynomial.Polynomial.fit(x, noise, 1)(x)
            assert Dataset(x, y + noise).bowl.min_cost == pytest.approx(np.mean(residuals**2) / 2, rel=0.02, abs=0)


def test_visible_residuals_are_kept_at_the_limit_of_float_precision():
    assert Dataset(1e16 + np.array([0, 2, 4]), [0, 3, 3]).bowl.min_cost == pytest.approx(0.25)


def test_the_data_is_copied_and_frozen():
    x = np.array([1.0, 2.0])
    data = Dataset(x, x)
    x[0] = 9
    assert data.x[0] == 1
    with pytest.raises(ValueError, match="read-only"):
        data.x[0] = 9


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([], [], "empty"),
        ([1, 2], [1], "one y for each x"),
        ([1, math.nan], [1, 2], "row 2"),
        ([1, 2], [math.inf, 2], "row 1"),
        ([1e200, 1], [1, 2], "units"),
        ([0, 1e-200], [1, 2], "units"),
        ([1, 2], [5e-324, 5e-324], "units"),
        (["a"], [1], "not a real number"),
        ([1j], [1], "not a real number"),
        ([[1, 2]], [[1, 2]], "flat list"),
    ],
)
def test_invalid_data_is_rejected(x, y, cause):
    with pytest.raises(InputError, match=cause):
        Dataset(x, y)


def test_pandas_columns_keep_their_names():
    frame = pd.DataFrame({"size": [1, 2, 4], "price": [3, 5, 9]}, index=[7, 3, 5])
    for x in frame["size"], frame[["size"]]:
        data = Dataset(x, frame.price)
        assert (data.x_label, data.y_label, data.x.tolist()) == ("size", "price", [1, 2, 4])
    assert Dataset(frame["size"], frame.price, "x").x_label == "x"
    assert Dataset(pd.DataFrame([1, 2]), np.array([[3], [5]])).x_label == "x"
    with pytest.raises(InputError, match="one column"):
        Dataset(frame, frame.price)
