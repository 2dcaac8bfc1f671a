"""Seeded properties of every registered view: its charts, labels and verdicts are true of the run that it shows."""

import random

import numpy as np
import pytest

from core.stability import get_alpha_limit
from tests.edge_cases import REALISTIC_DATA
from tests.lessons.scene_inspection import InspectedPage, get_series, render_text
from tests.support import VIEWS
from ui.framework.examples import EXAMPLES
from ui.lessons.registry import REGISTRY
from ui.scene.expression import Expression
from ui.scene.marks import Dot

ALL_DATA = REALISTIC_DATA | {name: EXAMPLES[name].data for name in ("houses", "tips")}
ALPHA_KEYS = [key for key in REGISTRY.schema.specs if key.endswith("alpha")]


def build_alpha_params(alphas):
    """Return a value for every setting that is a learning rate. The first of `alphas` is the main one."""
    return {**dict.fromkeys(ALPHA_KEYS, alphas[0]), "alphas": alphas, "rate": min(max(alphas[0], 1e-6), 10)}


def assert_diverging_paths_leave_their_charts(page, stable_page):
    """`stable_page` is the same view with a stable α."""
    for chart, stable_chart in zip(page.charts, stable_page.charts, strict=True):
        if isinstance(chart.x.low, Expression) or not page.list_paths(chart):
            continue
        low, high = np.array([chart.x.bounds, chart.y.bounds]).T
        paths = [
            np.column_stack(np.broadcast_arrays(*map(get_series, (path.x, path.y)))) for path in page.list_paths(chart)
        ]
        is_time_chart = all(np.array_equal(points[:, 0], page.scene.timeline.ticks) for points in paths)
        if is_time_chart:
            scale = min(max(float(abs(points[(points[:, 1] != 0).argmax(), 1])) for points in paths), 1e300)
        else:
            scale = abs(np.array(stable_chart.y.bounds)).max()
        for points in paths:
            if not (abs(points[:, 1]) / 1e8 <= scale).all() and scale < 1e290:
                location = page.link, render_text(chart.title)
                assert high[1] <= (1e6 if chart.y.scale == "log" else 20) * scale, location
                drawable = points[~np.isnan(points).any(axis=1)]
                is_outside = ((drawable < low) | (drawable > high)).any(axis=1)
                has_returned = abs(points[-1, 1]) / 1e8 <= scale  # A stochastic run can recover from a spike.
                assert is_outside.any() if has_returned else is_outside[-1], location


def assert_regime_labels_are_true(page):
    for chart in page.charts:
        labels = {render_text(mark.label) for mark in chart.marks if isinstance(mark, Dot)}
        drawn_values = [id(path.y) for path in page.list_paths(chart)]
        for track, run in zip(page.tracks, page.references, strict=True):
            if drawn_values not in ([id(track.cost)], [id(track.theta1)]):
                continue
            if "diverges" in labels:
                assert run.growth_rate > 0, page.link
            if "overshoots" in labels:
                assert min(np.linalg.eigvals(run.matrix.astype(float)).real) < 0 > run.growth_rate, page.link
            if labels & {"slow", "fast", "converges first"}:
                arrivals = [other.arrival for other in page.references]
                is_winner = run.arrival == min(arrivals) < max(arrivals)
                assert run.growth_rate < 0, page.link
                assert "slow" not in labels or not is_winner, page.link
                assert "converges first" not in labels or is_winner or run.arrival == np.inf, page.link


def assert_page_is_true(page, stable_page):
    page.assert_runs_match_references()
    page.assert_sentences_are_true()
    assert_regime_labels_are_true(page)
    assert_diverging_paths_leave_their_charts(page, stable_page)


@pytest.mark.parametrize(("page_name", "view"), VIEWS)
def test_view_is_true_for_alpha_up_to_overflow(page_name, view):
    rng = random.Random(f"{page_name} {view}")
    for data in ALL_DATA.values():
        limit = get_alpha_limit(data.bowl)
        params = {"view": view, "reveal": True, "log": rng.random() < 0.5, "steps": rng.choice([40, 1500])}
        params["update"] = rng.choice(["simultaneous", "sequential"])
        stable_alphas = [float(f"{limit * rng.uniform(0.05, 0.95):.3g}") for _ in range(3)]
        stable_page = InspectedPage(page_name, data, **params, **build_alpha_params(stable_alphas))
        assert_page_is_true(stable_page, stable_page)
        for alpha in limit * rng.uniform(1.02, 1.5), limit * 10 ** rng.uniform(0.3, 3), 10 ** rng.uniform(50, 300):
            alphas = [float(f"{alpha:.3g}"), *stable_alphas[1:]]
            assert_page_is_true(InspectedPage(page_name, data, **params, **build_alpha_params(alphas)), stable_page)


@pytest.mark.parametrize(
    ("page_name", "data_name", "params"),
    [
        ("descent", "houses", {"alpha": 1, "steps": 1500}),
        ("descent", "populations", {"alpha": 0.05, "steps": 1500, "log": True}),
        ("learning_rate", "tips", {"view": "contours"}),
        ("learning_rate", "houses", {"alphas": (0.1, 0.2, 0.3, 0.4, 0.5)}),
        ("compare", "houses", {"view": "sooner", "alpha": 5}),
    ],
)
def test_known_cases_are_true_and_make_claims(page_name, data_name, params):
    page = InspectedPage(page_name, ALL_DATA[data_name], **params)
    assert_page_is_true(page, page)
    assert page.assert_sentences_are_true() >= 2
