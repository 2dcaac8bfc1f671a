"""Mistakes in the shapes of arrays, which pair one example's numbers with another's."""

from typing import Any

from .mistake import KNOWN, RARE, Mistake
from .snippets import (
    COUNT,
    DERIVATIVE1,
    DERIVATIVES,
    LOOP_THEN_COST,
    STEP_LOOP,
    SUMS,
    TABLE,
    UPDATE,
    format_derivatives,
    indent_block,
    join_lines,
)

_BROADCAST_EXPLANATION = (
    "One of h(x) and y is a column and the other is flat, so subtracting gives an m × m table: every prediction "
    "less every y. Give both the same shape, for example with ravel()."
)


def _format_table_sums(x: str, total: str) -> str:
    return join_lines(TABLE, format_derivatives(total.format("table"), total.format(f"table * {x}")))


def _create_broadcast(id: str, title: str, term: str, m_power: int) -> Mistake:
    """`term` is the one that meets every example. The derivatives are too large by m to the `m_power`."""
    total = ("np.mean({})", "np.sum({}) / m", "np.sum({})")[m_power]
    wrong = _format_table_sums("x.reshape(-1, 1)" if term == "y" else "x", total)
    changes: dict[str, Any] = {"m_power": (m_power, m_power)} if m_power else {}
    return Mistake(id, KNOWN, title, _BROADCAST_EXPLANATION, SUMS, wrong, broadcast_term=term, **changes)


MISTAKES = (
    _create_broadcast("broadcast_mean", "The errors become an m × m table, which is averaged", "y", 0),
    Mistake(
        "broadcast_loss",
        KNOWN,
        "J and its gradient average an m × m table of errors",
        _BROADCAST_EXPLANATION,
        LOOP_THEN_COST,
        join_lines(
            indent_block(STEP_LOOP, _format_table_sums("x.reshape(-1, 1)", "np.mean({})"), UPDATE),
            TABLE,
            "J = np.mean(table ** 2) / 2",
        ),
        broadcast_term="y",
        cost_form="pairs_mean",
    ),
    _create_broadcast("broadcast_sum", "The errors become an m × m table, which is summed", "y", 1),
    _create_broadcast("broadcast_across_mean", "The errors become an m × m table, averaged with x beside y", "h", 0),
    _create_broadcast("broadcast_across_sum", "The errors become an m × m table, summed with x beside y", "h", 1),
    _create_broadcast("broadcast_total", "The errors become an m × m table, summed with no 1/m", "y", 2),
    Mistake(
        "elementwise",
        RARE,
        "The two terms of h(x) are never added",
        "X * theta multiplies each column by its own parameter, and does not add the columns. Use the matrix "
        "product: X @ theta in NumPy.",
        DERIVATIVES,
        format_derivatives("np.sum(theta0 - y) / m", "np.sum(theta1 * x * x - x * y) / m"),
        broadcast_term="columns",
        is_exclusive=True,
    ),
    Mistake(
        "first_y",
        RARE,
        "Every prediction is compared with the first y",
        "Only the first y is used. If the parameters have grown into a 2 × m table, h(x) is a column and y is "
        "flat: give both the same shape. Otherwise check the index of y.",
        COUNT,
        join_lines(COUNT, "y = y[0] + 0 * y"),
        columns="x, first y",
    ),
    Mistake(
        "mean_of_x",
        KNOWN,
        "The errors are summed before they meet x",
        "The sum of the errors is multiplied by the mean of x. Multiply each error by its own x, and then sum. "
        "A column times a flat array does the same, because it gives an m × m table.",
        DERIVATIVE1,
        "grad1 = np.sum(errors) / m * np.mean(x)",
        broadcast_term="x",
    ),
    Mistake(
        "sum_of_x",
        KNOWN,
        "Every error is multiplied by every x",
        "A column times a flat array gives an m × m table, and its sum is Σ(h(x) − y) times Σx. Give the errors "
        "and x the same shape, so that each error meets only its own x.",
        DERIVATIVE1,
        "table = errors * x.reshape(-1, 1)  # m × m\ngrad1 = np.sum(table) / m",
        broadcast_term="x",
        m_power=(0, 1),
    ),
)
