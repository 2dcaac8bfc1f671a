"""Mistakes in when θ is updated, and how often."""

import math
from typing import Any

import numpy as np

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import (
    ACCUMULATE,
    DERIVATIVES,
    ERRORS,
    EXAMPLE_LOOP,
    LOOP,
    LOOP_THEN_COST,
    ONE_ERROR,
    RESET,
    STEP,
    STEP_LOOP,
    UPDATE,
    format_update,
    indent_block,
    join_lines,
)

_PER_EXAMPLE_UPDATE = format_update("theta0 - alpha * e", "theta1 - alpha * e * x[i]")
_RUNNING_LOSS: dict[str, Any] = {
    "timing": "example",
    "m_power": (1, 1),
    "cost_step": lambda steps: np.maximum(steps - 1, 0),
}

MISTAKES = (
    Mistake(
        "inside_loop",
        COMMON,
        "The update is inside the loop over the examples",
        "The parameters change after each example. That is stochastic gradient descent. Batch gradient descent "
        "adds up all m errors first, divides by m, and then updates once.",
        STEP,
        indent_block(EXAMPLE_LOOP, ONE_ERROR, _PER_EXAMPLE_UPDATE),
        timing="example",
        m_power=(1, 1),
    ),
    Mistake(
        "inside_loop_mean",
        COMMON,
        "The update is inside the loop over the examples, with 1/m",
        "The parameters change after each example, so later examples see other values than earlier ones. Add up "
        "all m errors first, and then update once.",
        STEP,
        indent_block(EXAMPLE_LOOP, ONE_ERROR, _PER_EXAMPLE_UPDATE.replace("alpha", "alpha / m")),
        timing="example",
    ),
    Mistake(
        "inside_loop_last_loss",
        KNOWN,
        "The update is inside the loop over the examples, and J is the last example's",
        "The parameters change after each example. That is stochastic gradient descent. The J that is printed is the "
        "loss of the last example alone, before its update. Add up all m errors, update once, and then compute J.",
        LOOP_THEN_COST,
        indent_block(STEP_LOOP, indent_block(EXAMPLE_LOOP, ONE_ERROR, "J = e ** 2 / 2", _PER_EXAMPLE_UPDATE)),
        cost_form="running_last",
        **_RUNNING_LOSS,
    ),
    Mistake(
        "inside_loop_mean_loss",
        KNOWN,
        "The update is inside the loop over the examples, and J is added up on the way",
        "The parameters change after each example. That is stochastic gradient descent. The J that is printed adds "
        "up losses at m different parameters. Add up all m errors, update once, and then compute J.",
        LOOP_THEN_COST,
        indent_block(
            STEP_LOOP, "J = 0", indent_block(EXAMPLE_LOOP, ONE_ERROR, "J = J + e ** 2 / (2 * m)", _PER_EXAMPLE_UPDATE)
        ),
        cost_form="running",
        **_RUNNING_LOSS,
    ),
    Mistake(
        "inside_loop_running",
        KNOWN,
        "The update is inside the loop that adds up the sums",
        "The parameters change after each example, using the sums so far. Move the update out of that loop, so "
        "that it runs once the sums are complete.",
        STEP,
        join_lines(RESET, indent_block(EXAMPLE_LOOP, ONE_ERROR, ACCUMULATE, UPDATE)),
        timing="running",
    ),
    Mistake(
        "inside_loop_partial",
        KNOWN,
        "The update is made with each unfinished sum",
        "The errors are computed once a step, but the update runs after each example with the sums so far. Move "
        "the update out of the loop over the examples.",
        STEP,
        join_lines(ERRORS, RESET, indent_block(EXAMPLE_LOOP, "e = errors[i]", ACCUMULATE, UPDATE)),
        rows="running",
    ),
    Mistake(
        "one_example_a_step",
        RARE,
        "Each step uses only one example",
        "The step counter also picks the example. Every step of batch gradient descent sums over all m examples.",
        STEP,
        join_lines(ONE_ERROR, _PER_EXAMPLE_UPDATE).replace("[i]", "[step % m]"),
        timing="cycle",
        m_power=(1, 1),
    ),
    Mistake(
        "stale_errors",
        KNOWN,
        "h(x) is computed once, outside the loop",
        "Every step uses the errors of the start, so the derivatives never change. Compute h(x) again at every step, "
        "from the newest parameters.",
        LOOP,
        join_lines(ERRORS, indent_block(STEP_LOOP, DERIVATIVES, UPDATE)),
        carried_state="errors",
    ),
    Mistake(
        "one_step",
        KNOWN,
        "Only one update counts",
        "These are the values after one update. Check that return is not inside the loop, and that each step "
        "starts from the result of the step before.",
        LOOP,
        indent_block(STEP_LOOP, STEP, "break"),
        steps=lambda steps, m: np.minimum(steps, 1),
    ),
    Mistake(
        "step_short",
        COMMON,
        "One step too few",
        "These are the values one update earlier. The start is step 0, and step k comes after k updates. "
        "Check the bounds of the loop, and print after the last update.",
        LOOP,
        indent_block("for step in range(1, steps):", STEP),
        steps=lambda steps, m: steps - 1,
    ),
    Mistake(
        "step_over",
        COMMON,
        "One step too many",
        "These are the values one update later. A loop that counts from 0 and includes its end runs once too "
        "often. Check its bounds.",
        LOOP,
        indent_block("for step in range(steps + 1):", STEP),
        steps=lambda steps, m: steps + 1,
    ),
    Mistake(
        "steps_times_m",
        RARE,
        "The whole update runs once for each example",
        "The sums already cover every example, so a loop over the examples around them makes m steps each time. "
        "Remove that loop.",
        STEP,
        indent_block(EXAMPLE_LOOP, STEP),
        steps=lambda steps, m: steps * m,
    ),
    Mistake(
        "steps_doubled",
        RARE,
        "The whole update runs twice a step",
        "Both parameters are updated twice in each step. A loop over j around an update of both does this.",
        STEP,
        indent_block("for j in range(2):", STEP),
        steps=lambda steps, m: steps * 2,
    ),
    Mistake(
        "steps_are_m",
        RARE,
        "The loop makes m steps",
        "The loop runs once for each example. It must run for the number of steps.",
        LOOP,
        indent_block(EXAMPLE_LOOP, STEP),
        steps=lambda steps, m: np.minimum(steps, 1) * m,
    ),
)


def create_early_stop_mistake(step: int, expected_step: int) -> Mistake:
    """Return a correct loop that ends at `step` instead of `expected_step`."""
    return Mistake(
        "other_step",
        KNOWN + math.log2(step),
        "The loop stops at step {step}",
        "The updates are right, but these are the values at step {step}. Check the number of steps, and any test "
        "that ends the loop early.",
        LOOP,
        indent_block(f"for step in range({step}):", STEP),
        slots={"step": step},
        steps=lambda steps, m: np.where(steps < expected_step, np.minimum(steps, step), step),
    )
