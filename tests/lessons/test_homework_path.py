"""`show` with a user's own history of θ."""

import numpy as np
import pandas as pd
import pytest

import descent_lab
from core import Dataset, InputError
from core.homework import check_function, check_path
from descent_lab import show
from tests.core.reference import run_reference_loop

X, Y = [1, 2, 4, 7], [3, 4, 9, 13]
DATA = Dataset(X, Y)
PATH = run_reference_loop(DATA, 0.01, (0, 0), steps=50)


def test_three_names_import_from_the_top_level():
    assert (descent_lab.Dataset, descent_lab.check_function) == (Dataset, check_function)


def test_show_takes_arrays_or_a_frame():
    expected = show(Dataset(X, Y, "size", "price"), alpha=0.01).page
    frame = pd.DataFrame({"size": X, "price": Y})
    assert show(frame, alpha=0.01).page == show(frame["size"], frame["price"], alpha=0.01).page == expected
    assert show(X, np.array(Y), alpha=0.01).page == show(DATA, alpha=0.01).page


@pytest.mark.parametrize(
    "path",
    [
        PATH,
        PATH[1:],
        list(map(tuple, PATH)),
        [row[:, None] for row in PATH],
        [(b, np.array([w])) for b, w in PATH],
        PATH.astype(np.float32),
        PATH.round(4),
        pd.DataFrame(PATH),
        pd.DataFrame({"epoch": range(51), "w": PATH[:, 1], "b": PATH[:, 0]}),
        run_reference_loop(DATA, 0.01, (0.3141, -2.5), steps=50),
    ],
)
def test_a_correct_path_is_right_in_any_container(path):
    diagnosis = check_path(DATA, 0.01, path)
    assert (diagnosis.verdict, diagnosis.log.steps[-1]) == ("right", 50), diagnosis.summary


@pytest.mark.parametrize(
    ("path", "verdict", "phrase"),
    [
        (run_reference_loop(DATA, 0.01, (1, -1), "sequential", 50), "mistake", "Sequential update"),
        (run_reference_loop(DATA, 0.04, (0, 0), steps=50)[1:], "mistake", "No 1/m"),
        (run_reference_loop(DATA, 0.02, (0, 0), steps=50).astype(np.float32), "mistake", "A factor of 2"),
        (np.vstack([PATH[:20], PATH[20:] + 0.01]), "unknown", "at step 20"),
        (np.vstack([PATH[:20], PATH[20:] * np.nan]), "overflow", "at step 20"),
        (PATH[:, ::-1], "undetermined", "θ₁ first"),
        ([PATH[-1]] * 50, "undetermined", "theta.copy()"),
    ],
)
def test_a_wrong_path_gets_its_cause(path, verdict, phrase):
    diagnosis = check_path(DATA, 0.01, path)
    assert (diagnosis.verdict, phrase in diagnosis.summary) == (verdict, True), diagnosis.summary


def test_the_scene_plays_a_long_path_and_marks_its_first_difference():
    step_matrix = np.eye(2) - 1e-5 * DATA.hessian()
    eigenvalues, vectors = np.linalg.eigh(step_matrix)
    best = np.polyfit(X, Y, 1)[::-1]
    path = best - (eigenvalues ** np.arange(100_001)[:, None] * (best @ vectors)) @ vectors.T
    path[0], path[70_123:] = 0, path[70_123:] + 0.05
    scene = show(X, Y, alpha=1e-5, path=path)
    assert scene.diagnosis.first_difference == 70_123
    assert "first difference: step 70,123" in scene.page
    assert len(scene.page.encode()) < 300_000
    ends = [(trace.x[-1], trace.y[-1]) for trace in scene.to_plotly()[1].data if trace.type == "scatter"]
    assert any(end == pytest.approx(tuple(path[-1])) for end in ends)


@pytest.mark.parametrize(
    ("keywords", "phrase"),
    [
        ({"path": PATH}, "alpha must be"),
        ({"path": PATH[:, 0], "alpha": 0.01}, "path must be"),
        ({"path": np.zeros((100_002, 2)), "alpha": 0.01}, "100,001"),
        ({"path": PATH, "alpha": 0.01, "page": "compare"}, "page must be"),
    ],
)
def test_a_bad_argument_is_named(keywords, phrase):
    with pytest.raises(InputError, match=phrase):
        show(X, Y, **keywords)
