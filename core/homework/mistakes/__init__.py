"""The known mistakes. Two of them combine if they change different choices of a `Program`."""

from . import costs, data, derivatives, factors, loops, shapes, sums, updates
from .mistake import COMMON, Mistake

MISTAKES = tuple(
    mistake
    for module in (updates, factors, derivatives, loops, sums, shapes, data, costs)
    for mistake in module.MISTAKES
)
CORRELATED_PAIRS = {("double_gradient", "cost_no_half"), ("no_mean", "cost_no_mean"), ("double_sum", "cost_sum")}
"""Pairs that come from one cause: another definition of J, and its true gradient."""

__all__ = ["COMMON", "MISTAKES", "Mistake"]
