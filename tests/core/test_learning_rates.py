"""Each suggested α is formatted, parsed back and run."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import Dataset, descend
from core.learning_rates import Regime, classify_regime, compute_arrival_curve, suggest_example_alphas
from core.rules import UPDATES
from core.stability import get_alpha_limit, get_rounded_stable_ranges, safe_limit
from core.text.formatting import format_message
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS


def generate_data(seed, origin, spread):
    rng = np.random.default_rng(seed)
    standard_x = rng.normal(size=9)
    return Dataset(origin + spread * standard_x, 40 + 9 * standard_x + rng.normal(size=9))


def create_data_strategy(*distributions):
    return st.builds(
        lambda seed, distribution: generate_data(seed, *distribution),
        st.integers(0, 999),
        st.sampled_from(distributions),
    )


TYPICAL_DISTRIBUTIONS = [(0, 1), (1.5, 0.7), (8, 4), (1300, 700), (1990, 15), (0, 1e-3)]
typical_data = create_data_strategy(*TYPICAL_DISTRIBUTIONS)
any_data = create_data_strategy(*TYPICAL_DISTRIBUTIONS, (1.7e9, 5), (7, 0), (0, 0), (1e70, 1e69), (0, 1e-70))


def round_trip_alpha(alpha):
    return float(format_message("{alpha:exact}", alpha=float(alpha)))


@given(any_data, st.sampled_from(UPDATES), st.floats(1e-6, 1))
@example(TWO_POINTS, "sequential", 1)
@example(Dataset([3, 4], [0, 1]), "sequential", 1)
def test_every_alpha_in_a_safe_range_converges(data, update, fraction):
    for low, high in get_rounded_stable_ranges(data.bowl, update):
        for alpha in round_trip_alpha(high), round_trip_alpha(low) or fraction * high, low + fraction * (high - low):
            run = descend(data, alpha, (1, 1), update)
            assert (run.stable, run.fate) == (True, "converges")
    limit = safe_limit(data.bowl, update)
    assert 0.9989 * get_alpha_limit(data.bowl, update) < limit == float(f"{limit:.4g}")


def test_a_round_limit_is_not_itself_safe():
    assert safe_limit(TWO_POINTS.bowl, "sequential") == 1.399
    assert safe_limit(TWO_POINTS.bowl) == 0.5835


@given(typical_data, st.booleans())
def test_example_alphas_cover_the_five_regimes(data, is_intercept_fixed):
    bowl, start = (data.bowl.fix_intercept(), (0, 1e5)) if is_intercept_fixed else (data.bowl, (0, 0))
    alphas = map(round_trip_alpha, suggest_example_alphas(bowl, start))
    regimes = [classify_regime(descend(bowl, alpha, start)) for alpha in alphas]
    assert regimes == ["slow", "good", "overshoots", "cycles", "diverges"]


def test_example_alphas_are_short_decimals():
    assert suggest_example_alphas(Dataset([2], [6]).bowl.fix_intercept()) == (0.025, 0.25, 0.42, 0.5, 0.55)


@given(any_data)
def test_example_alphas_increase_on_any_data(data):
    alphas = suggest_example_alphas(data.bowl)
    assert list(alphas) == sorted(set(alphas))
    assert [descend(data, alpha).stable for alpha in alphas] == [True, True, True, False, False]


@settings(max_examples=15)
@given(any_data)
def test_best_alpha_has_the_reported_arrival_step(data):
    alphas, steps = compute_arrival_curve(data.bowl, (0, 0))
    best = descend(data, round_trip_alpha(alphas[steps.argmin()]))
    assert best.stable
    assert float(min(best.arrival, 10**300)) == steps.min()


def test_best_alpha_is_short_and_arrives_in_the_reference_loop():
    alphas, steps = compute_arrival_curve(TWO_POINTS.bowl, (0, 0))
    alpha, count = float(alphas[steps.argmin()]), int(steps.min())
    path = run_reference_loop(TWO_POINTS, alpha, (0, 0), steps=count)
    gaps = [np.sqrt(np.mean((theta0 + theta1 * TWO_POINTS.x - TWO_POINTS.y) ** 2)) for theta0, theta1 in path[-2:]]
    assert gaps[0] > 0.1 >= gaps[1]
    assert len(repr(alpha)) <= 6


@settings(max_examples=40)
@given(any_data, st.sampled_from([(0, 0), (3, -2), (40, 0), (0, 9)]))
def test_regime_is_monotonic_in_alpha(data, start):
    fractions = [*np.linspace(0.02, 0.98, 17), *(1 - np.geomspace(1e-2, 1e-10, 9)), 1, 1.01, 2, 50]
    runs = [descend(data, fraction * get_alpha_limit(data.bowl), start) for fraction in fractions]
    order = [get_args(Regime.__value__).index(classify_regime(run)) for run in runs]
    assert order == sorted(order)


@pytest.mark.parametrize(("x", "y"), [([1], [1e75]), ([0, 1e-75], [-1e75, 1e75]), ([1e-75], [1e75]), ([1e75], [1e-75])])
def test_data_at_the_limits_can_start_anywhere_near_its_minimum(x, y):
    data = Dataset(x, y)
    for bowl in data.bowl, data.bowl.fix_intercept():
        start = (3 * bowl.optimum[0], -3 * bowl.optimum[1])
        assert descend(bowl, suggest_example_alphas(bowl, start)[1], start).fate == "converges"
        assert len(compute_arrival_curve(bowl, start)[0])
