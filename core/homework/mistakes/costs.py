"""Mistakes that change only J."""

import numpy as np

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import COST, DERIVATIVES, ERRORS, EXAMPLE_LOOP, LOOP, STEP_LOOP, UPDATE, indent_block, join_lines

_LOOP_THEN_COST = join_lines(LOOP, ERRORS, COST)
_SQUARES = "np.sum(errors ** 2)"
_TABLE = "table = (theta0 + theta1 * x.reshape(-1, 1)) - y  # m × m"
_BROADCAST_EXPLANATION = (
    "One of h(x) and y is a column and the other is flat, so J covers every prediction less every y. Give both "
    "the same shape, for example with ravel()."
)


def _format_sum_loop(header: str, add: str = "J = J + errors[i] ** 2 / (2 * m)") -> str:
    return join_lines("J = 0", indent_block(header, add))


MISTAKES = (
    Mistake(
        "cost_no_half",
        COMMON,
        "No ½ in J",
        "This J is the mean squared error, twice the chapter's J. Divide the sum of squared errors by 2m.",
        COST,
        f"J = {_SQUARES} / m",
        cost_factor=lambda m: 2,
    ),
    Mistake(
        "cost_halved",
        KNOWN,
        "J halved twice",
        "This is half of the chapter's J. Divide the sum of squared errors by 2m, once.",
        COST,
        f"J = {_SQUARES} / (4 * m)",
        cost_factor=lambda m: 0.5,
    ),
    Mistake(
        "cost_no_mean",
        COMMON,
        "No 1/m in J",
        "This J is half the sum of squared errors, not half their mean. Divide the sum by 2m.",
        COST,
        f"J = {_SQUARES} / 2",
        cost_factor=lambda m: m,
    ),
    Mistake(
        "cost_sum",
        COMMON,
        "No 1/(2m) in J",
        "This J is the plain sum of squared errors. Divide it by 2m.",
        COST,
        f"J = {_SQUARES}",
        cost_factor=lambda m: 2 * m,
    ),
    Mistake(
        "cost_times_m",
        COMMON,
        "1/2*m in J",
        "1/2*m means m/2, so the sum is multiplied by m. Write 1/(2*m), with the brackets.",
        COST,
        f"J = 1 / 2 * m * {_SQUARES}",
        cost_factor=lambda m: m * m,
    ),
    Mistake(
        "cost_mean_twice",
        RARE,
        "J is divided by m twice",
        "A mean has already divided by m. Take half the mean, or divide the sum by 2m.",
        COST,
        "J = np.mean(errors ** 2) / (2 * m)",
        cost_factor=lambda m: 1 / m,
    ),
    Mistake(
        "cost_m_is_two",
        RARE,
        "m is the number of parameters in J",
        "The sum is divided by 4, as if m were 2. m is the number of examples: use len(y).",
        COST,
        f"J = {_SQUARES} / (2 * 2)",
        cost_factor=lambda m: m / 2,
    ),
    Mistake(
        "cost_zero",
        COMMON,
        "J is always 0",
        "In C, Java and Python 2, 1/2 and 1/(2*m) are integer divisions and give 0. Write 1.0/(2*m). Also check "
        "that you return the J that you computed.",
        COST,
        f"J = 1 // 2 / m * {_SQUARES}",
        cost_factor=lambda m: 0,
        is_exclusive=True,
    ),
    Mistake(
        "cost_square_of_sum",
        KNOWN,
        "J squares the sum of the errors",
        "The errors are added first, so they cancel each other. Square each error, and then add.",
        COST,
        "J = np.sum(errors) ** 2 / (2 * m)",
        cost_form="total_squared",
    ),
    Mistake(
        "cost_broadcast",
        KNOWN,
        "J sums an m × m table of errors",
        _BROADCAST_EXPLANATION,
        COST,
        join_lines(_TABLE, "J = np.sum(table ** 2) / (2 * m)"),
        cost_form="pairs",
    ),
    Mistake(
        "cost_broadcast_mean",
        KNOWN,
        "J averages an m × m table of errors",
        _BROADCAST_EXPLANATION,
        COST,
        join_lines(_TABLE, "J = np.mean(table ** 2) / 2"),
        cost_form="pairs",
        cost_factor=lambda m: 1 / m,
    ),
    Mistake(
        "cost_not_squared",
        KNOWN,
        "J does not square the errors",
        "The errors are added with their signs, so they cancel each other. Square each error.",
        COST,
        "J = np.sum(errors) / (2 * m)",
        cost_form="total",
    ),
    Mistake(
        "cost_absolute",
        RARE,
        "J uses absolute errors",
        "This J adds the sizes of the errors. The chapter's J adds their squares.",
        COST,
        "J = np.sum(np.abs(errors)) / (2 * m)",
        cost_form="absolute",
    ),
    Mistake(
        "cost_y_squared",
        RARE,
        "J squares only y",
        "Brackets are missing, so the square reaches y and not the whole error. Write (h(x) − y)².",
        COST,
        "J = np.sum(theta0 + theta1 * x - y ** 2) / (2 * m)",
        cost_form="y_squared",
    ),
    Mistake(
        "cost_both_squared",
        RARE,
        "J subtracts the squares",
        "h(x)² − y² is not the square of h(x) − y. Subtract first, and then square.",
        COST,
        "J = np.sum((theta0 + theta1 * x) ** 2 - y ** 2) / (2 * m)",
        cost_form="both_squared",
    ),
    Mistake(
        "cost_root",
        RARE,
        "J is the root of the mean squared error",
        "The chapter's J has no square root. Divide the sum of squared errors by 2m.",
        COST,
        "J = np.sqrt(np.mean(errors ** 2))",
        cost_form="root",
    ),
    Mistake(
        "cost_norm",
        RARE,
        "J is the length of the errors",
        "A norm is the square root of the sum of squares. Square it, and divide by 2m.",
        COST,
        "J = np.linalg.norm(errors)",
        cost_form="root",
        cost_factor=lambda m: m**0.5,
    ),
    Mistake(
        "cost_last_example",
        KNOWN,
        "Only the last example counts in J",
        "Each example replaces the sum, and does not add to it. Write += and not =.",
        COST,
        _format_sum_loop(EXAMPLE_LOOP, "J = errors[i] ** 2 / (2 * m)"),
        cost_rows="last",
    ),
    Mistake(
        "cost_first_example",
        RARE,
        "Only the first example counts in J",
        "The sum ends after one example. Check that return is not inside the loop.",
        COST,
        "J = errors[0] ** 2 / (2 * m)",
        cost_rows="first",
    ),
    Mistake(
        "cost_skips_first",
        KNOWN,
        "J leaves out the first example",
        "The sum starts at the second example. The chapter counts from 1, but Python, C and Java count from 0.",
        COST,
        _format_sum_loop("for i in range(1, m):"),
        cost_rows="skip_first",
    ),
    Mistake(
        "cost_skips_last",
        KNOWN,
        "J leaves out the last example",
        "The sum ends one example early. Check the end of the loop: range(m) already stops at m − 1.",
        COST,
        _format_sum_loop("for i in range(m - 1):"),
        cost_rows="skip_last",
    ),
    Mistake(
        "cost_divided_in_loop",
        RARE,
        "J is divided inside the loop",
        "The sum so far is divided by 2m after every example, so early examples hardly count. Divide once, after "
        "the loop.",
        COST,
        _format_sum_loop(EXAMPLE_LOOP, "J = (J + errors[i] ** 2) / (2 * m)"),
        cost_rows="divided_2m",
    ),
    Mistake(
        "cost_at_start",
        KNOWN,
        "J is computed at the start",
        "This J belongs to the starting parameters. Compute J from the newest ones.",
        _LOOP_THEN_COST,
        join_lines(ERRORS, COST, LOOP),
        cost_step=lambda steps: 0 * steps,
    ),
    Mistake(
        "cost_early",
        COMMON,
        "J taken before the last update",
        "This J belongs to the parameters one update earlier. Compute J again after the last update.",
        _LOOP_THEN_COST,
        indent_block(STEP_LOOP, ERRORS, COST, DERIVATIVES, UPDATE),
        cost_step=lambda steps: np.maximum(steps - 1, 0),
    ),
)
