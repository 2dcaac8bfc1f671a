"""Mistakes in adding up over the examples."""

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import (
    ACCUMULATE,
    DERIVATIVE1,
    DERIVATIVES,
    ERRORS,
    EXAMPLE_LOOP,
    LOOP,
    ONE_ERROR,
    RESET,
    STEP_LOOP,
    SUMS,
    UPDATE,
    format_derivatives,
    indent_block,
    join_lines,
)


def _format_sum_loop(header: str, add: str = ACCUMULATE) -> str:
    return join_lines(RESET, indent_block(header, ONE_ERROR, add))


def _format_without_reset(first: str, second: str) -> str:
    return join_lines(RESET, indent_block(STEP_LOOP, ERRORS, format_derivatives(first, second), UPDATE))


MISTAKES = (
    Mistake(
        "sums_not_reset",
        COMMON,
        "The sums are never reset",
        "Each step adds to the sums of all earlier steps. Set both sums to 0 at the start of every step. "
        "In PyTorch, call zero_grad().",
        LOOP,
        _format_without_reset("grad0 + np.sum(errors) / m", "grad1 + np.sum(errors * x) / m"),
        carried_state="sums",
    ),
    Mistake(
        "means_not_reset",
        KNOWN,
        "The sums start from the last step's derivatives",
        "The sums are divided by m in place and never reset, so each step keeps a part of the step before. "
        "Set both sums to 0 at the start of every step.",
        LOOP,
        _format_without_reset("(grad0 + np.sum(errors)) / m", "(grad1 + np.sum(errors * x)) / m"),
        carried_state="means",
    ),
    Mistake(
        "sum_shared",
        KNOWN,
        "The sum is not reset between the parameters",
        "The sum for θ₁ starts from the sum for θ₀. Set the sum to 0 for each parameter.",
        DERIVATIVES,
        format_derivatives(second="grad0 + np.sum(errors * x) / m"),
        multipliers=lambda one, x, y: (one, one + x),
    ),
    Mistake(
        "last_example",
        KNOWN,
        "Only the last example counts",
        "Each example replaces the sum, and does not add to it. Write += and not = or =+, and set the sums to 0 "
        "before the loop over the examples, not inside it.",
        SUMS,
        _format_sum_loop(EXAMPLE_LOOP, format_derivatives("e / m", "e * x[i] / m")),
        rows="last",
    ),
    Mistake(
        "last_x",
        RARE,
        "The finished sum is multiplied by one x",
        "The ·x comes after the loop over the examples, so it is always the last x. Multiply each error by its own "
        "x inside the sum.",
        DERIVATIVE1,
        "grad1 = np.sum(errors) / m * x[-1]",
        broadcast_term="last x",
        is_exclusive=True,
    ),
    Mistake(
        "running_sum_times_x",
        RARE,
        "The sum so far is multiplied by x",
        "The sum for θ₁ takes the sum for θ₀ in place of one example's error. Multiply only that error by its x.",
        SUMS,
        _format_sum_loop(EXAMPLE_LOOP, format_derivatives("grad0 + e / m", "grad1 + grad0 * x[i]")),
        nonlinear_terms=lambda errors, x, theta1: (errors, errors.cumsum() * x),
        is_exclusive=True,
    ),
    Mistake(
        "first_example",
        KNOWN,
        "Only the first example counts",
        "The sums end after one example. Check that return is not inside the loop over the examples.",
        SUMS,
        _format_sum_loop(EXAMPLE_LOOP, join_lines(ACCUMULATE, "break")),
        rows="first",
    ),
    Mistake(
        "skips_first",
        KNOWN,
        "The first example is left out",
        "The sums start at the second example. The chapter counts from 1, but Python, C and Java count from 0.",
        SUMS,
        _format_sum_loop("for i in range(1, m):"),
        rows="skip_first",
    ),
    Mistake(
        "skips_last",
        KNOWN,
        "The last example is left out",
        "The sums end one example early. Check the end of the loop: range(m) already stops at m − 1.",
        SUMS,
        _format_sum_loop("for i in range(m - 1):"),
        rows="skip_last",
    ),
    Mistake(
        "first_two",
        RARE,
        "Only the first two examples count",
        "The loop over the examples runs to the number of parameters or of columns. It must run to m.",
        SUMS,
        _format_sum_loop("for i in range(2):"),
        rows="first_two",
    ),
    Mistake(
        "two_examples",
        RARE,
        "The number of parameters is used for m",
        "The loop over the examples runs to 2, and the sums are divided by 2. m is the number of examples: use len(y).",
        SUMS,
        _format_sum_loop("for i in range(2):", ACCUMULATE.replace("/ m", "/ 2")),
        rows="first_two",
        divisor=lambda m: 2,
        m_power=(0, 0),
    ),
    Mistake(
        "divided_in_loop",
        RARE,
        "The sums are divided inside the loop",
        "The sum so far is divided by m after every example, so early examples hardly count. Divide once, after "
        "the loop.",
        SUMS,
        _format_sum_loop(EXAMPLE_LOOP, format_derivatives("(grad0 + e) / m", "(grad1 + e * x[i]) / m")),
        rows="divided",
    ),
)
