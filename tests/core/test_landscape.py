import numpy as np
import pytest

from core.landscape import CURVE, HALF_WIDTH, SURFACE

each_landscape = pytest.mark.parametrize("landscape", [CURVE, SURFACE], ids=["curve", "surface"])


@each_landscape
def test_gradient_matches_finite_differences(landscape):
    points = np.random.default_rng(0).uniform(-HALF_WIDTH, HALF_WIDTH, (200, 2))
    differences = [(landscape.cost(points + 1e-6 * e) - landscape.cost(points - 1e-6 * e)) / 2e-6 for e in np.eye(2)]
    assert landscape.gradient(points) == pytest.approx(np.transpose(differences), abs=1e-7)


@each_landscape
def test_hessian_matches_finite_differences(landscape):
    for point in np.random.default_rng(0).uniform(-HALF_WIDTH, HALF_WIDTH, (20, 2)):
        rows = [(landscape.gradient(point + 1e-6 * e) - landscape.gradient(point - 1e-6 * e)) / 2e-6 for e in np.eye(2)]
        assert landscape.hessian(point) == pytest.approx(np.array(rows), abs=1e-7)


def test_the_curve_ignores_theta0():
    first_end, second_end = CURVE.run_descent([(0, 3.5), (7, 3.5)], 0.1, 200)[-1]
    assert second_end.tolist() == [7, first_end[1]]
    assert CURVE.find_minimum_index(second_end) == 2


@each_landscape
def test_each_listed_minimum_is_a_stationary_local_minimum(landscape):
    assert landscape.run_descent(landscape.minima, 0.3, 50)[-1] == pytest.approx(landscape.minima, abs=1e-15)
    for minimum in landscape.minima:
        neighbours = minimum + np.random.default_rng(1).normal(0, 0.05, (50, len(minimum)))
        assert (landscape.cost(neighbours) > landscape.cost(minimum)).all()


@each_landscape
def test_basins_match_descent_with_a_small_alpha(landscape):
    axis = np.linspace(-HALF_WIDTH, HALF_WIDTH, 161)
    points = landscape.build_grid(axis).reshape(-1, 2)
    indices = np.random.default_rng(2).choice(len(points), 160, replace=False)
    ends = [landscape.find_minimum_index(end) for end in landscape.run_descent(points[indices], 0.05, 3000)[-1]]
    assert ends == landscape.compute_basins(axis).ravel()[indices].tolist()
