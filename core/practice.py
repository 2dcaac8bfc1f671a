"""Seeded problems that are small enough to work by hand."""

import hashlib
import itertools
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from functools import cache
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from . import chapter
from .dataset import Dataset
from .errors import create_argument_error
from .exact_gradient import create_exact_gradient
from .run import descend
from .stability import get_alpha_limit

MAX_STUDENT_COUNT, MAX_SHEET_POINT_COUNT, MAX_SHEET_STEP_COUNT = 1000, 6, 4


@dataclass(frozen=True)
class Problem:
    """Make `steps` updates from `start`."""

    x: tuple[int, ...]
    y: tuple[int, ...]
    alpha: float
    start: tuple[int, int]
    steps: int


def problem(seed: int) -> Problem:
    """The problem for `seed`. Links store the seed, so any change here changes what old links open."""
    size_bytes = _hash_key(f"{seed}")
    m, steps = 2 + size_bytes[0] % 3, 1 + size_bytes[1] % 2
    candidates = (_generate_candidate(_hash_key(f"{seed}/{attempt}"), m, steps) for attempt in itertools.count())
    return next(filter(_is_suitable, candidates))


def sheet(n: int, *, points: int = 3, steps: int = 2, seed: int = 0) -> list[Problem]:
    """`n` different problems of one size. A longer sheet begins with the shorter one.

    α is 0.1, and every number in step k has at most k decimals. The same seed must always give the same sheet.
    """
    for name, value, minimum, maximum in (
        ("n, the number of students,", n, 1, MAX_STUDENT_COUNT),
        ("points", points, 2, MAX_SHEET_POINT_COUNT),
        ("steps", steps, 1, MAX_SHEET_STEP_COUNT),
    ):
        if not isinstance(value, Integral) or not minimum <= value <= maximum:
            raise create_argument_error(name, f"an integer from {minimum} to {maximum:,}", value)
    if not isinstance(seed, Integral):
        raise create_argument_error("seed", "an integer", seed)
    key, problems = f"sheet/{int(seed)}/{int(points)}/{int(steps)}", dict[Problem, None]()
    for attempt in itertools.count():
        candidate = _generate_sheet_candidate(_hash_key(f"{key}/{attempt}"), int(points), int(steps))
        if candidate and _distinguishes_update_rules(candidate):
            problems[candidate] = None
            if len(problems) == n:
                break
    return list(problems)


@cache
def _list_integer_moment_columns(m: int) -> list[tuple[int, ...]]:
    """Return the columns of x whose mean and mean square are integers, and on which α = 0.1 converges."""
    columns = ((x, sum(x), sum(value**2 for value in x)) for x in itertools.combinations(range(-3, 8), m))
    return [x for x, total, squares in columns if total > 0 and total % m == squares % m == 0 and squares <= 17 * m]


def _generate_sheet_candidate(random_bytes: bytes, m: int, steps: int) -> Problem | None:
    """Return a problem whose first gradient is integral, so that each step adds one decimal, or None."""
    columns = _list_integer_moment_columns(m)
    x, intercept, slope = columns[random_bytes[0] % len(columns)], random_bytes[1] % 8, 1 + random_bytes[2] % 3
    y = tuple(intercept + slope * value + random_bytes[3 + i] % 5 - 2 for i, value in enumerate(x))
    if sum(y) % m or sum(a * b for a, b in zip(x, y, strict=True)) % m or y[0] >= y[-1]:
        return None
    return Problem(x, y, 0.1, (random_bytes[10] % 4, random_bytes[11] % 4), steps)


def _distinguishes_update_rules(candidate: Problem) -> bool:
    """Whether both parameters move at every step, and the sequential update ends at least 0.05 away."""
    slopes = create_exact_gradient(candidate.x, candidate.y)
    start = Decimal(candidate.start[0]), Decimal(candidate.start[1])
    with localcontext(Context(prec=28)):  # Every number here is a short decimal, so none is rounded.
        simultaneous, sequential = (
            chapter.gradient_descent(update, slopes, Decimal("0.1"), start, candidate.steps)
            for update in (chapter.simultaneous, chapter.sequential)
        )
        difference = max(abs(a - b) for a, b in zip(simultaneous[-1], sequential[-1], strict=True))
    always_moves = all(a != c and b != d for (a, b), (c, d) in itertools.pairwise(simultaneous))
    return always_moves and difference >= Decimal("0.05")


def _hash_key(key: str) -> bytes:
    """Return pseudorandom bytes that are the same in every version of Python and NumPy."""
    return hashlib.sha256(key.encode()).digest()


def _generate_candidate(random_bytes: bytes, m: int, steps: int) -> Problem:
    x = sorted(sorted(range(5), key=lambda value: random_bytes[value])[:m])
    intercept, slope = random_bytes[5] % 4, 1 + random_bytes[6] % 2
    y = [intercept + slope * value + random_bytes[7 + value] % 3 - 1 for value in x]
    alpha = (0.1, 0.1, 0.2, 0.5)[random_bytes[12] % 4]
    return Problem(tuple(x), tuple(y), alpha, (random_bytes[13] % 3, random_bytes[14] % 3), steps)


def _is_suitable(candidate: Problem) -> bool:
    data = Dataset(candidate.x, candidate.y)
    first_gradient = data.gradient(candidate.start)
    if min(candidate.y) < 0 or not data.bowl.best_slope > 0.01 or not _has_few_decimals(first_gradient, 1):
        return False
    if candidate.alpha > 0.87 * get_alpha_limit(data.bowl):
        return False
    run, sequential = (descend(data, candidate.alpha, candidate.start, rule) for rule in ("simultaneous", "sequential"))
    gradients = run.gradient(np.arange(candidate.steps))
    difference = abs(run.theta(candidate.steps) - sequential.theta(candidate.steps)).max()
    # Rounding first keeps a value that lands on a threshold from depending on the platform.
    return bool(_has_few_decimals(gradients, 2) and gradients.round(9).all() and round(difference, 9) >= 0.05)


def _has_few_decimals(values: ArrayLike, decimal_count: int) -> bool:
    """Whether every value has at most `decimal_count` decimals."""
    exact = np.asarray(values, dtype=float)
    return bool(abs(exact - exact.round(decimal_count)).max() < 1e-9)
