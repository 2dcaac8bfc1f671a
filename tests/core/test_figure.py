import numpy as np
import pytest

from core import Dataset, descend
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS


def test_the_figure_shows_j_the_path_and_the_minimum():
    figure = descend(TWO_POINTS, 0.1).figure(steps=12)
    contours, path, _, minimum = figure.data
    errors = contours.x[5] + contours.y[40] * TWO_POINTS.x - TWO_POINTS.y
    assert contours.z[40][5] == pytest.approx(np.mean(errors**2) / 2)
    assert np.column_stack([path.x, path.y]) == pytest.approx(run_reference_loop(TWO_POINTS, 0.1, (0, 0), steps=12))
    assert (*minimum.x, *minimum.y) == (100, 200)
    assert "θ₀" in figure.layout.xaxis.title.text


@pytest.mark.parametrize(
    ("data", "alpha"), [(TWO_POINTS, 1e-11), (TWO_POINTS, 0.7), (TWO_POINTS, 1e300), (Dataset([2], [5]), 0.1)]
)
def test_any_run_gives_a_small_finite_figure(data, alpha):
    contours, path, *_ = descend(data, alpha).figure().data
    assert np.isfinite(contours.z).all()
    assert len(path.x) <= 2001
