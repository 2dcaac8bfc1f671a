"""The table of each example's error, from which J and its derivatives are summed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core import Dataset, chapter
from core.chapter import Pair
from core.quadratic_cost import EPSILON, QuadraticCost
from core.text.formatting import format_message, format_number, format_plural
from ui.scene.expression import Expression, Value, select_where
from ui.scene.text import Text, format_expression
from ui.scene.widgets import Row, Table


@dataclass(frozen=True)
class SumColumn:
    """A quantity that is summed over the examples."""

    name: str
    term: Callable[[Value, float], Value]
    """Returns one example's term, given its error and its x."""
    total: Value
    result: Value
    """`total` divided by m or 2m."""


def build_error_table(
    data: Dataset, theta: Pair, row_indices: range, columns: Sequence[SumColumn], result_label: str, digits: int = 4
) -> Table:
    """Return a row for each of `row_indices`, then rows for the remaining examples, the sums and the results."""
    # The error has a column of its own, unless it is one of those that are summed.
    base_headers = ["x", "y", "h(x)", "error"] if len(columns) == 1 else ["x", "y", "h(x)"]
    rows, rounding = [], _estimate_rounding(data.bowl, theta)
    remainders = [column.total for column in columns]
    for index in row_indices:
        x, y = float(data.x[index]), float(data.y[index])
        prediction = chapter.h(*theta, x)
        error = _round_to_zero(prediction - y, rounding)
        terms = [column.term(error, x) for column in columns]
        remainders = [remainder - term for remainder, term in zip(remainders, terms, strict=True)]
        cells: list[Text] = [format_number(x, digits), format_number(y, digits)]
        cells += [format_expression(prediction, digits), format_expression(error, digits)]
        rows.append(
            Row([*cells[: len(base_headers)], *(format_expression(term, digits) for term in terms)], point=(x, y))
        )

    # The rounding of one term of each sum.
    term_roundings = [column.term(rounding, math.sqrt(data.bowl.mean_square_x)) for column in columns]

    def build_summary_row(label: str, values: Sequence[Value], tone: str, term_count: int = data.m) -> Row:
        cells = [
            format_expression(_round_to_zero(value, term_count * term_rounding), digits)
            for value, term_rounding in zip(values, term_roundings, strict=True)
        ]
        return Row([label, *cells], tone, first_cell_span=len(base_headers))

    if other_count := data.m - len(row_indices):
        label = format_plural(other_count, "the other example", "the other {n}")
        rows.append(build_summary_row(label, remainders, "quiet"))
    totals = [column.total for column in columns]
    rows.append(build_summary_row(format_message("sum, m = {m}", m=data.m), totals, "total"))
    rows.append(build_summary_row(result_label, [column.result for column in columns], "active", term_count=1))
    header = [*map(format_message, base_headers), *(column.name for column in columns)]
    return Table(header, rows, format_message("Each example's error"))


def _estimate_rounding(bowl: QuadraticCost, theta: Pair) -> Value:
    """Return the largest error h(x) − y that can be floating-point rounding alone."""
    prediction_size = abs(theta[0]) + abs(theta[1]) * math.sqrt(bowl.mean_square_x)
    rounding: Value = 4 * EPSILON * (prediction_size + abs(bowl.mean_y))
    return rounding


def _round_to_zero(value: Value, rounding: Value) -> Value:
    return select_where(Expression("abs", value) < rounding, 0, value)
