"""The chapter against worked numbers, and everything that derives from it against a changed chapter."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from core import Dataset, InputError, chapter, descend, stable_ranges
from core.interfaces import StoredTrajectory
from core.landscape import SURFACE
from core.rules import (
    UPDATES,
    compute_step_terms,
    get_assigned_names,
    get_gradient_points,
    get_rule_source,
    get_update_rule,
)
from core.stochastic import descend_in_batches
from tests.core.changed_rule import update_with_half_alpha
from tests.core.reference import run_reference_loop

X, Y = [1, 2], [300, 500]
TWO_POINTS = Dataset(X, Y)
GRADIENT = partial(chapter.slopes, X, Y)


def test_the_sums_and_the_rules_in_exact_fractions():
    alpha, zero = Fraction(1, 100), Fraction(0)
    assert chapter.cost(X, Y, 100, 150) == 3125
    assert GRADIENT(zero, zero) == (-400, -650)
    assert chapter.simultaneous(GRADIENT, alpha, (zero, zero)) == (4, Fraction("6.5"))
    assert chapter.sequential(GRADIENT, alpha, (zero, zero)) == (4, Fraction("6.44"))
    assert get_update_rule("theta1_first")(GRADIENT, alpha, (zero, zero)) == (Fraction("3.9025"), Fraction("6.5"))


def test_quadratic_cost_matches_the_chapters_sums():
    rng = np.random.default_rng(0)
    for x, y in rng.normal(2, 3, (20, 2, 7)):
        data, theta = Dataset(x, y), rng.normal(size=2)
        offset = theta - data.optimum
        assert data.bowl.compute_gradient_at_offset(*offset) == pytest.approx(chapter.slopes(x, y, *theta))
        cost = data.bowl.min_cost + data.bowl.compute_excess_at_offset(*offset)
        assert cost == pytest.approx(chapter.cost(x, y, *theta))


@pytest.mark.parametrize("name", UPDATES)
def test_loop_source_and_step_terms_match_the_reference(name):
    path = run_reference_loop(TWO_POINTS, 0.1, (3, -2), name, 5)
    assert np.array(chapter.gradient_descent(get_update_rule(name), GRADIENT, 0.1, (3, -2), 5)) == pytest.approx(path)

    namespace = {"slopes": GRADIENT, "alpha": 0.1, "theta0": 3, "theta1": -2}
    exec("\n".join(get_rule_source(name)), namespace)
    assert [namespace["theta0"], namespace["theta1"]] == pytest.approx(path[1])

    first, second = compute_step_terms(TWO_POINTS.bowl, name)
    assert path[0] - (0.1 * first + 0.01 * second) @ (path[0] - TWO_POINTS.optimum) == pytest.approx(path[1])


def test_step_terms_keep_their_precision_at_any_scale():
    bowl = Dataset([1e-60, 3e-60], [1, 2]).bowl
    first, second = compute_step_terms(bowl, "sequential")
    assert first == pytest.approx(np.array([[1, 2e-60], [2e-60, 5e-120]]), rel=1e-14, abs=0)
    assert second == pytest.approx(np.array([[0, 0], [-2e-60, -4e-120]]), rel=1e-14, abs=0)


def test_assigned_names_and_gradient_points():
    assert [get_assigned_names(name) for name in UPDATES] == [
        ("temp0", "temp1", "theta0", "theta1"),
        ("temp0", "theta0", "temp1", "theta1"),
        ("temp1", "theta1", "temp0", "theta0"),
    ]
    assert [get_gradient_points(name, GRADIENT, 0.01, (0, 0)) for name in UPDATES] == [
        ((0, 0), (0, 0)),
        ((0, 0), (4, 0)),
        ((0, 6.5), (0, 0)),
    ]


DERIVED_FEATURES = {
    "closed form": lambda alpha, name: descend(TWO_POINTS, alpha, (1, 2), name).theta([1, 7, 100]),
    "slopes": lambda alpha, name: alpha * descend(TWO_POINTS, alpha, (1, 2), name).slopes(3),
    "stability": lambda alpha, name: np.array(stable_ranges(TWO_POINTS.bowl, name)) / alpha,
    "step terms": lambda alpha, name: alpha * compute_step_terms(TWO_POINTS.bowl, name)[0],
    "mini-batch": lambda alpha, name: descend_in_batches(TWO_POINTS, alpha, (1, 2), np.array([[0], [1], [0]]), name),
    "landscape": lambda alpha, name: SURFACE.run_descent([(1, 2), (-3, 0)], alpha, 5, name),
}


@pytest.mark.parametrize("feature", DERIVED_FEATURES)
def test_derived_features_follow_a_changed_rule(feature, monkeypatch):
    compute_result = DERIVED_FEATURES[feature]
    before, at_half = compute_result(0.1, "simultaneous"), compute_result(0.05, "simultaneous")
    monkeypatch.setattr(chapter, "simultaneous", update_with_half_alpha)
    assert compute_result(0.1, "simultaneous") == pytest.approx(at_half)
    assert compute_result(0.1, "simultaneous") != pytest.approx(before)


def test_swapped_rule_and_source_follow_a_changed_rule(monkeypatch):
    monkeypatch.setattr(chapter, "sequential", update_with_half_alpha)
    assert descend(TWO_POINTS, 0.02, update="theta1_first").theta(1) == pytest.approx([4, 6.5])
    assert get_rule_source("theta1_first")[0] == "temp0 = theta0 - 0.5 * alpha * slopes(theta0, theta1)[0]"
    assert get_assigned_names("sequential") == ("temp1", "temp0", "theta0", "theta1")


def test_rule_without_a_closed_form_raises(monkeypatch):
    def update_with_decay(slopes, alpha, theta):
        return update_with_half_alpha(slopes, alpha, (0.9 * theta[0], theta[1]))

    monkeypatch.setattr(chapter, "simultaneous", update_with_decay)
    with pytest.raises(TypeError, match="no closed form"):
        descend(TWO_POINTS, 0.1)


@pytest.mark.parametrize("feature", DERIVED_FEATURES)
@pytest.mark.parametrize("name", ["momentum", "cost", None])
def test_unknown_rule_is_rejected(feature, name):
    with pytest.raises(InputError, match=f"update must be one of .*, got {name!r}"):
        DERIVED_FEATURES[feature](0.1, name)


def test_stored_trajectory_repeats_its_last_row():
    trajectory = StoredTrajectory(np.array([[0.0, 1.0], [2.0, 3.0]]))
    assert trajectory.theta(0).tolist() == [0, 1]
    assert trajectory.theta([1, 10**30]).tolist() == [[2, 3], [2, 3]]
    with pytest.raises(InputError, match="step must be a non-negative integer, got -1"):
        trajectory.theta(-1)
