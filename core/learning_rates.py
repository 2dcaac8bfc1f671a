"""The behaviour of each α on a quadratic cost, under the simultaneous rule.

Every α returned here is a short decimal, and was classified as that decimal. Format it with `{alpha:exact}`.
"""

from functools import lru_cache
from typing import Literal

import numpy as np

from .chapter import Rule
from .quadratic_cost import Array, QuadraticCost, Theta
from .rules import get_update_rule
from .run import Run, descend
from .stability import ON_BOUNDARY, get_alpha_limit, get_condition_number, get_fastest_alpha
from .text.rounding import round_shortest, round_within

type Regime = Literal["there", "slow", "good", "overshoots", "cycles", "diverges"]
"""In order of increasing α."""

_MIN_RELATIVE_MARGIN = 2 * float(ON_BOUNDARY)  # An α this far below the limit does not count as on it.
_NO_ARRIVAL = 10**400


def classify_regime(run: Run) -> Regime:
    """Classify the α of `run` relative to a fast α from the same start.

    J at any one step is convex in α, so the good values form one interval around the fast one.
    """
    if run.fate != "converges":
        return run.fate
    if run.arrival == 0:
        return "there"
    fast_run = _find_fast_run(run.bowl, run.start, get_update_rule("simultaneous"))
    if 4 * _get_arrival(run) <= 5 * _get_arrival(fast_run) + 4:
        return "good"
    return "slow" if run.alpha < fast_run.alpha else "overshoots"


def suggest_example_alphas(bowl: QuadraticCost, start: Theta = (0.0, 0.0)) -> tuple[float, ...]:
    """Return a slow, a good, an overshooting, a cycling and a diverging α, where `start` admits each."""
    return _compute_example_alphas(bowl, (start[0], start[1]), get_update_rule("simultaneous"))


def compute_arrival_curve(bowl: QuadraticCost, start: Theta) -> tuple[Array, Array]:
    """Return stable values of α in order, and the arrival step of each. `steps.argmin()` indexes the best α."""
    limit = get_alpha_limit(bowl)
    arrivals: dict[float, int] = {}

    def compute_arrival(alpha: float) -> int:
        run = descend(bowl, alpha, start)
        return _get_arrival(run) if run.stable else _NO_ARRIVAL

    def record_arrivals(alphas: Array) -> None:
        arrivals.update({alpha: compute_arrival(alpha) for alpha in alphas.tolist()})

    record_arrivals(limit * np.geomspace(1e-3, 0.5, 24))
    record_arrivals(limit * (1 - np.geomspace(0.5, max(0.003 / get_condition_number(bowl), _MIN_RELATIVE_MARGIN), 36)))
    record_arrivals(np.array([get_fastest_alpha(bowl)]))
    sampled_alphas = sorted(arrivals)
    best_index = min(range(len(sampled_alphas)), key=lambda i: arrivals[sampled_alphas[i]])
    neighbours = sampled_alphas[max(best_index - 1, 0) : best_index + 2]
    record_arrivals(np.linspace(neighbours[0], neighbours[-1], 14))

    best_sampled = min(sorted(arrivals), key=arrivals.__getitem__)
    best = round_shortest(best_sampled, lambda alpha: compute_arrival(alpha) <= arrivals[best_sampled])
    min_arrival = arrivals[best] = compute_arrival(best)
    arriving = [(alpha, steps) for alpha, steps in sorted(arrivals.items()) if steps < _NO_ARRIVAL]
    # Counts above 2⁵³ can tie as floats, so compare them as floats.
    alphas, steps = np.array([(alpha, float(min(steps, 10**300))) for alpha, steps in arriving]).T
    is_included = (alphas >= best) | (steps > float(min(min_arrival, 10**300)))
    return alphas[is_included], steps[is_included]


def _get_arrival(run: Run) -> int:
    return _NO_ARRIVAL if run.arrival is None else run.arrival


@lru_cache(256)
def _find_fast_run(bowl: QuadraticCost, start: Theta, _rule: Rule) -> Run:
    """Return the run that arrives first among a few candidate values of α. `_rule` is part of the cache key."""
    limit = get_alpha_limit(bowl)
    condition_number = get_condition_number(bowl)
    margins = {min(max(factor / condition_number, _MIN_RELATIVE_MARGIN), 1.0) for factor in (1, 3, 10)} | {1.0}
    return min((descend(bowl, limit / (1 + margin), start) for margin in sorted(margins)), key=_get_arrival)


@lru_cache(256)
def _compute_example_alphas(bowl: QuadraticCost, start: Theta, update: Rule) -> tuple[float, ...]:
    limit, fast_run = get_alpha_limit(bowl), _find_fast_run(bowl, start, update)

    def is_good(alpha: float) -> bool:
        run = descend(bowl, alpha, start)
        is_near = abs(alpha - fast_run.alpha) < 0.1 * alpha
        return is_near and run.stable and 20 * _get_arrival(run) <= 21 * _get_arrival(fast_run)

    good = round_shortest(fast_run.alpha, is_good)
    headroom = limit - max(good, get_fastest_alpha(bowl))
    gaps = (max(fraction * headroom, _MIN_RELATIVE_MARGIN * limit) for fraction in (0.3, 0.1, 0.03))
    candidates = [round_within(limit - gap, 0.3 * gap) for gap in gaps]
    overshooting = (alpha for alpha in candidates if classify_regime(descend(bowl, alpha, start)) == "overshoots")
    overshoots = next(overshooting, candidates[0])
    cycles = round_within(limit, 0.9 * float(ON_BOUNDARY) * limit)
    return round_within(limit / 20, limit / 200), good, overshoots, cycles, round_within(1.1 * limit, 0.03 * limit)
