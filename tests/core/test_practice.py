"""Practice problems, worked in exact fractions."""

import hashlib
from dataclasses import astuple
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from core import Dataset, InputError, descend
from core.homework import check, worked_steps, written
from core.practice import Problem, problem, sheet
from tests.core.reference import run_reference_loop


def solve_exactly(task, sequential=False):
    data = SimpleNamespace(x=np.array(task.x, dtype=object), y=np.array(task.y, dtype=object))
    start, update = tuple(map(Fraction, task.start)), "sequential" if sequential else "simultaneous"
    return tuple(run_reference_loop(data, Fraction(str(task.alpha)), start, update, task.steps)[-1])


def test_links_keep_their_problems():
    assert problem(0) == Problem((0, 1, 2, 4), (2, 4, 5, 6), 0.2, (1, 1), 1)
    assert problem(1) == Problem((0, 2, 3, 4), (0, 5, 6, 7), 0.1, (2, 0), 1)
    assert problem(2) == Problem((0, 1, 2, 3), (3, 2, 5, 6), 0.2, (1, 0), 2)
    assert problem(3) == Problem((1, 3), (6, 8), 0.1, (2, 0), 2)


@pytest.mark.parametrize("seed", [*range(40), -1, 10**30])
def test_problem_has_short_exact_numbers(seed):
    task = problem(seed)
    assert 2 <= len(set(task.x)) == len(task.y) <= 4
    assert task.steps in (1, 2)
    assert all(type(n) is int and 0 <= n <= 12 for n in task.x + task.y + task.start)

    data = Dataset(task.x, task.y)
    expected, sequential_theta = solve_exactly(task), solve_exactly(task, sequential=True)
    assert descend(data, task.alpha, task.start).stable
    assert all((1000 * value).denominator == 1 for value in expected)
    assert max(abs(a - b) for a, b in zip(expected, sequential_theta, strict=True)) >= Fraction(1, 20)

    def check_answer(b, w):
        return check(data, task.alpha, task.start, task.steps, theta0=f"{b:.3f}", theta1=f"{w:.3f}")

    assert check_answer(*map(float, expected)).right
    assert "sequential" in [slip.id for slip in check_answer(*map(float, sequential_theta)).slips]


def test_seeds_vary():
    assert len({problem(seed) for seed in range(30)}) >= 28


def compute_digest(tasks):
    return hashlib.sha256(repr([astuple(task) for task in tasks]).encode()).hexdigest()[:16]


SIZES = [(points, steps) for points in range(2, 7) for steps in range(1, 5)]


def test_released_problems_and_sheets_never_change():
    assert compute_digest(map(problem, range(300))) == "1853e4da441bb51e"
    assert sheet(30, points=3, steps=2, seed=4)[0] == Problem(
        x=(0, 3, 6), y=(7, 8, 9), alpha=0.1, start=(3, 2), steps=2
    )
    tasks = (task for m, steps in SIZES for task in sheet(20, points=m, steps=steps, seed=m))
    assert compute_digest(tasks) == "9c16c70153d8dcac"


@pytest.mark.parametrize(("points", "steps"), SIZES)
def test_sheet_problems_are_distinct_and_of_one_size(points, steps):
    tasks = sheet(60, points=points, steps=steps, seed=1)
    assert len(set(tasks)) == 60
    assert tasks[:5] == sheet(5, points=points, steps=steps, seed=1) != sheet(5, points=points, steps=steps, seed=2)
    for task in tasks:
        assert (len(set(task.x)), len(task.y), task.steps) == (points, points, steps)
        expected, sequential_theta = solve_exactly(task), solve_exactly(task, sequential=True)
        assert all((10**steps * value).denominator == 1 for value in expected)
        assert max(abs(a - b) for a, b in zip(expected, sequential_theta, strict=True)) >= Fraction(1, 20)
        assert descend(Dataset(task.x, task.y), task.alpha, task.start).stable
    task = tasks[0]
    settings = Dataset(task.x, task.y), task.alpha, task.start, task.steps
    assert check(*settings, printed=" ".join(map(written, solve_exactly(task)))).right
    assert check(*settings, printed=" ".join(map(written, solve_exactly(task, True)))).slips[0].id == "sequential"


def test_the_largest_sheet_of_the_smallest_problems_exists():
    assert len(set(sheet(1000, points=2, steps=1))) == 1000


@pytest.mark.parametrize(
    ("n", "options", "cause"),
    [
        (0, {}, "students"),
        (1001, {}, "1,000"),
        (2.5, {}, "students"),
        (3, {"points": 1}, "points"),
        (3, {"steps": 5}, "steps"),
        (3, {"seed": "a"}, "seed"),
    ],
)
def test_sheet_outside_the_limits_is_rejected(n, options, cause):
    with pytest.raises(InputError, match=cause):
        sheet(n, **options)


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
def test_worked_steps_are_exact_and_add_up(update):
    for task in map(problem, range(20)):
        steps = worked_steps(task, update)
        assert steps[-1].after == solve_exactly(task, update == "sequential")
        for step in steps:
            assert step.sums == (sum(step.errors), sum(step.errors_times_x))
            assert step.slopes == tuple(total / len(task.x) for total in step.sums)
            assert step.cost == pytest.approx(Dataset(task.x, task.y).cost(tuple(map(float, step.after))))


def test_fractions_are_written_in_full():
    assert [written(Fraction(text)) for text in ("-0.95", "3", "0", "-7/3", "1/1024")] == [
        "−0.95",
        "3",
        "0",
        "−7/3",
        "0.0009765625",
    ]
