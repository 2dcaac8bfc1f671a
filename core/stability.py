"""The learning rates that converge from every start."""

import sys
from decimal import Decimal, localcontext

from .closed_form.trajectory import PRECISE_CONTEXT, get_decimal_moments
from .quadratic_cost import QuadraticCost
from .rules import Update, compute_gain_terms
from .text.rounding import round_shortest

ON_BOUNDARY = Decimal("1e-12")
"""The relative distance within which an α counts as equal to a stability boundary."""


def stable_ranges(bowl: QuadraticCost, update: Update = "simultaneous") -> list[tuple[float, float]]:
    """The open ranges of α that converge from every start. The sequential rule can have two."""
    return [(float(low), float(high)) for low, high in _compute_exact_ranges(bowl, update)]


def get_alpha_limit(bowl: QuadraticCost, update: Update = "simultaneous") -> float:
    """Return the upper bound of the first stable range: every α below it converges."""
    return stable_ranges(bowl, update)[0][1]


def get_rounded_stable_ranges(bowl: QuadraticCost, update: Update = "simultaneous") -> list[tuple[float, float]]:
    """Return `stable_ranges` with the bounds rounded inwards, so that they converge too. Format them with `:exact`."""
    rounded_ranges = []
    for low, high in stable_ranges(bowl, update):

        def is_convergent(alpha: float, low: float = low, high: float = high) -> bool:
            return low < alpha < high and classify_alpha(bowl, update, alpha)[1]

        relative_margin = 2 * float(ON_BOUNDARY)
        bounds = (
            low and round_shortest(low * (1 + relative_margin), is_convergent, 4),
            round_shortest(high * (1 - relative_margin), is_convergent, 4),
        )
        if is_convergent(bounds[1]):
            rounded_ranges.append(bounds)
    return rounded_ranges


def safe_limit(bowl: QuadraticCost, update: Update = "simultaneous") -> float:
    """The largest α of four significant digits that converges, as do all below it. Messages show this limit."""
    return get_rounded_stable_ranges(bowl, update)[0][1]


def get_max_eigenvalue(bowl: QuadraticCost) -> float:
    """Return λmax(H), the largest curvature. A step overshoots along its eigenvector when α exceeds 1/λmax."""
    return 2 / get_alpha_limit(bowl)


def get_condition_number(bowl: QuadraticCost) -> float:
    """Return λmax/λmin, or 1 if J has curvature in only one direction."""
    if bowl.intercept_fixed or not bowl.var_x:
        return 1.0
    return min(get_max_eigenvalue(bowl) / bowl.var_x * get_max_eigenvalue(bowl), sys.float_info.max)


def get_fastest_alpha(bowl: QuadraticCost) -> float:
    """Return 2/(λmax + λmin), which has the best asymptotic convergence rate."""
    return get_alpha_limit(bowl) / (1 + 1 / get_condition_number(bowl))


def classify_alpha(bowl: QuadraticCost, update: Update, alpha: float) -> tuple[Decimal, bool]:
    """Return `alpha`, snapped to a boundary if it is within `ON_BOUNDARY` of one, and whether it is stable."""
    ranges, exact_alpha = _compute_exact_ranges(bowl, update), Decimal(alpha)
    with localcontext(PRECISE_CONTEXT):
        for boundary in (boundary for pair in ranges for boundary in pair):
            if abs(exact_alpha - boundary) <= ON_BOUNDARY * boundary:
                return boundary, False
    return exact_alpha, any(low < exact_alpha < high for low, high in ranges)


def _compute_exact_ranges(bowl: QuadraticCost, update: Update) -> list[tuple[Decimal, Decimal]]:
    """A step e ← e − N·e shrinks every e exactly when det N < trace N and 4 − 2·trace N + det N > 0."""
    zero = Decimal(0)
    first, second = ([Decimal(entry) for row in gain for entry in row] for gain in compute_gain_terms(bowl, update))
    with localcontext(PRECISE_CONTEXT):
        mean, var, q = get_decimal_moments(bowl)
        if bowl.intercept_fixed and q:
            return [(zero, 2 / (first[3] * q))]
        # trace N = trace_linear·α + trace_quadratic·α², and det N = determinant_factor·α².
        trace_linear, trace_quadratic = (a + (b + c) * mean + d * q for a, b, c, d in (first, second))
        determinant_factor = (first[0] * first[3] - first[1] * first[2]) * var
        if trace_linear <= 0 or determinant_factor < 0:
            return []
        denominator = determinant_factor - trace_quadratic
        upper_limit = trace_linear / denominator if denominator > 0 else Decimal("Infinity")
        quadratic_coefficient = determinant_factor - 2 * trace_quadratic
        discriminant = trace_linear**2 - 4 * quadratic_coefficient
        if discriminant < 0:
            return [(zero, upper_limit)]
        root_numerator = trace_linear + discriminant.sqrt()
        ranges = [(zero, min(4 / root_numerator, upper_limit))]
        if quadratic_coefficient > 0 and root_numerator / quadratic_coefficient < upper_limit:
            ranges.append((root_numerator / quadratic_coefficient, upper_limit))
        return ranges
