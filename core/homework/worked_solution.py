"""The steps of a hand problem, in exact fractions."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from .. import chapter
from ..errors import InputError
from ..exact_gradient import create_exact_gradient
from ..practice import Problem
from ..rules import Update, get_gradient_points, get_update_rule

MAX_WORKED_COUNT = 50
type ExactPair = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class WorkedStep:
    """One update. Each column has an entry for each example."""

    before: ExactPair
    predictions: tuple[Fraction, ...]
    errors: tuple[Fraction, ...]
    errors_times_x: tuple[Fraction, ...]
    """Taken where the rule evaluates ∂J/∂θ₁. The two columns above are where it evaluates ∂J/∂θ₀."""
    sums: ExactPair
    slopes: ExactPair
    after: ExactPair
    cost: Fraction
    """J after the update."""


def worked_steps(problem: Problem, update: Update = "simultaneous") -> list[WorkedStep]:
    """Each number of the problem is read as the decimal that it prints as, so α = 0.1 is exactly 1/10."""
    if max(problem.steps, len(problem.x)) > MAX_WORKED_COUNT:
        raise InputError(
            f"problem must have at most {MAX_WORKED_COUNT} examples and {MAX_WORKED_COUNT} steps, "
            f"got {len(problem.x)} examples and {problem.steps} steps."
        )
    x, y, (alpha, theta0, theta1) = (
        [Fraction(str(value)) for value in values] for values in (problem.x, problem.y, (problem.alpha, *problem.start))
    )
    slopes = create_exact_gradient(x, y)
    steps = []
    for before, after in pairwise(
        chapter.gradient_descent(get_update_rule(update), slopes, alpha, (theta0, theta1), problem.steps)
    ):
        first, second = get_gradient_points(update, slopes, alpha, before)
        predictions = tuple(chapter.h(*first, value) for value in x)
        errors = tuple(h - target for h, target in zip(predictions, y, strict=True))
        products = tuple((chapter.h(*second, value) - target) * value for value, target in zip(x, y, strict=True))
        derivatives = slopes(*first)[0], slopes(*second)[1]
        sums = sum(errors, Fraction()), sum(products, Fraction())
        steps.append(
            WorkedStep(before, predictions, errors, products, sums, derivatives, after, chapter.cost(x, y, *after))
        )
    return steps


def written(value: Fraction) -> str:
    """Every digit of a decimal that ends, and otherwise the fraction: −0.95, 7/3."""
    decimal_count = next((n for n in range(value.denominator.bit_length() + 1) if not 10**n % value.denominator), None)
    if decimal_count is None:
        return str(value).replace("-", "−")
    integer_part, fraction_digits = divmod(
        abs(value.numerator) * 10**decimal_count // value.denominator, 10**decimal_count
    )
    return "−" * (value < 0) + (
        f"{integer_part}.{fraction_digits:0{decimal_count}}" if decimal_count else str(integer_part)
    )
