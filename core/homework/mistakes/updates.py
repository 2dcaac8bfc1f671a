"""Mistakes in how θ is assigned, stored and printed."""

import math
from functools import partial

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import (
    DERIVATIVE0,
    DERIVATIVE1,
    DERIVATIVES,
    ERRORS,
    LOOP,
    PRINT,
    STEP,
    STEP_LOOP,
    UPDATE,
    UPDATE0,
    UPDATE1,
    format_update,
    indent_block,
    join_lines,
)


def _round_half_up(value: float, decimal_count: int) -> float:
    """A half rounds away from zero, as it does by hand."""
    return round(value * (1 + 1e-14), decimal_count)


MISTAKES = (
    # This entry is first, because any mistake that ties with it has only converged.
    Mistake(
        "exact_minimum",
        COMMON,
        "The exact minimum",
        "This is where J is least. A library fit, the normal equation or a loop that has converged can give it. "
        "Gradient descent is not there at this step. Make exactly the steps asked for, with the α asked for.",
        LOOP,
        "theta1, theta0 = np.polyfit(x, y, 1)",
        output_form="minimum",
        is_exclusive=True,
    ),
    Mistake(
        "sequential",
        COMMON,
        "Sequential update",
        "θ₀ is assigned before the derivative for θ₁ is computed, so that derivative sees the new θ₀. This also "
        "happens when temp and theta are two names for one array. Compute both derivatives first, then assign both.",
        STEP,
        join_lines(ERRORS, DERIVATIVE0, UPDATE0, ERRORS, DERIVATIVE1, UPDATE1),
        order="sequential",
    ),
    Mistake(
        "theta1_first",
        COMMON,
        "Sequential update, θ₁ first",
        "θ₁ is assigned before the derivative for θ₀ is computed, so that derivative sees the new θ₁. "
        "Compute both derivatives first, then assign both.",
        STEP,
        join_lines(ERRORS, DERIVATIVE1, UPDATE1, ERRORS, DERIVATIVE0, UPDATE0),
        order="theta1_first",
    ),
    Mistake(
        "no_update",
        COMMON,
        "The parameters never move",
        "These are the starting values. In C, Java and Python 2, 1/m is an integer division and gives 0, so write "
        "1.0/m. Also check that the loop runs, and that you assign and return the new values.",
        UPDATE,
        format_update("theta0 - 1 // m * alpha * np.sum(errors)", "theta1 - 1 // m * alpha * np.sum(errors * x)"),
        steps=lambda steps, m: 0 * steps,
        is_exclusive=True,
    ),
    Mistake(
        "theta0_fixed",
        KNOWN,
        "θ₀ is never updated",
        "θ₀ keeps its starting value. Update both parameters at every step. With a matrix, X needs a column of ones.",
        UPDATE,
        UPDATE1,
        alpha_factor=(0, 1),
    ),
    Mistake(
        "theta1_fixed",
        RARE,
        "θ₁ is never updated",
        "θ₁ keeps its starting value. Update both parameters at every step, and check the bounds of any loop over j.",
        UPDATE,
        UPDATE0,
        alpha_factor=(1, 0),
    ),
    Mistake(
        "theta0_twice",
        RARE,
        "θ₀ moves twice as far",
        "θ₀ is updated twice in each step, or only its derivative has a factor of 2. "
        "An update of the whole array already includes θ₀. A column of ones beside a separate bias does the same.",
        UPDATE,
        join_lines(UPDATE, UPDATE0),
        alpha_factor=(2, 1),
    ),
    Mistake(
        "theta1_twice",
        RARE,
        "θ₁ moves twice as far",
        "θ₁ is updated twice in each step, or only its derivative has a factor of 2. Both need the factor 1/m.",
        UPDATE,
        join_lines(UPDATE, UPDATE1),
        alpha_factor=(1, 2),
    ),
    Mistake(
        "old_value_lost",
        RARE,
        "The update replaces the parameters",
        "Each parameter becomes the change alone. Subtract the change from the old value: write -= and not =-.",
        UPDATE,
        format_update("-alpha * grad0", "-alpha * grad1"),
        base_matrix=lambda m, alpha: ((0, 0), (0, 0)),
        order="simultaneous",
    ),
    Mistake(
        "subtracted_twice",
        RARE,
        "The new value is subtracted from the old one",
        "The line has both -= and the old value on its right side. Use one or the other.",
        UPDATE,
        format_update("theta0 - (theta0 - alpha * grad0)", "theta1 - (theta1 - alpha * grad1)"),
        base_matrix=lambda m, alpha: ((0, 0), (0, 0)),
        sign=(-1, -1),
        order="simultaneous",
    ),
    Mistake(
        "wrong_old_value",
        RARE,
        "θ₁ is updated from θ₀",
        "The line for θ₁ subtracts from θ₀, as a copy of the line above it would. It must subtract from θ₁.",
        UPDATE,
        join_lines("theta1 = theta0 - alpha * grad1", UPDATE0),
        base_matrix=lambda m, alpha: ((1, 0), (1, 0)),
        order="simultaneous",
    ),
    Mistake(
        "theta_divided",
        RARE,
        "The old value is divided by m too",
        "A bracket is in the wrong place, so the whole new value is divided by m. Divide only the sum.",
        UPDATE,
        format_update("(theta0 - alpha * np.sum(errors)) / m", "(theta1 - alpha * np.sum(errors * x)) / m"),
        base_matrix=lambda m, alpha: ((1 / m, 0), (0, 1 / m)),
        order="simultaneous",
        is_exclusive=True,
    ),
    Mistake(
        "theta_in_slope",
        RARE,
        "Each parameter is added to its own derivative",
        "The derivatives start from the parameters, and not from 0. Start them at 0, and leave out any regularisation.",
        UPDATE,
        format_update("theta0 - alpha * (theta0 + grad0)", "theta1 - alpha * (theta1 + grad1)"),
        base_matrix=lambda m, alpha: ((1 - alpha, 0), (0, 1 - alpha)),
        order="simultaneous",
        is_exclusive=True,
    ),
    Mistake(
        "integer_theta",
        KNOWN,
        "The parameters are stored as integers",
        "Each new value loses its fraction. An array made from whole numbers, such as np.array([0, 0]), holds "
        "integers. Start from 0.0, or use dtype=float.",
        LOOP,
        join_lines(
            format_update("int(theta0)", "int(theta1)"),
            indent_block(
                STEP_LOOP,
                ERRORS,
                DERIVATIVES,
                format_update("int(theta0 - alpha * grad0)", "int(theta1 - alpha * grad1)"),
            ),
        ),
        start=lambda theta0, theta1: (math.trunc(theta0), math.trunc(theta1)),
        quantize=lambda value: float(math.trunc(value)),
    ),
    *(
        Mistake(
            f"rounded_{decimal_count}",
            RARE,
            "Rounding to the nearest {unit} between steps",
            "The parameters are rounded after each step, and the differences add up. Keep every digit until the end.",
            UPDATE,
            format_update(
                f"np.round(theta0 - alpha * grad0, {decimal_count})",
                f"np.round(theta1 - alpha * grad1, {decimal_count})",
            ),
            slots={"unit": 10.0**-decimal_count},
            quantize=partial(_round_half_up, decimal_count=decimal_count),
        )
        for decimal_count in (1, 2, 3, 4)
    ),
    Mistake(
        "float32",
        KNOWN,
        "32-bit floats",
        "The method is right, but 32-bit floats keep only about 7 digits. PyTorch and TensorFlow use them by "
        "default. Use 64-bit floats to get the same digits as the correct run.",
        UPDATE,
        format_update("np.float32(theta0 - alpha * grad0)", "np.float32(theta1 - alpha * grad1)"),
        is_float32=True,
        is_exclusive=True,
    ),
    Mistake(
        "swapped",
        COMMON,
        "θ₀ and θ₁ swapped",
        "The parameters are in the other order. θ₀ is the intercept, and θ₁ multiplies x. "
        "Check the order in which you print them, and where the column of ones is.",
        PRINT,
        "print(theta1, theta0, J)",
        output_form="swapped",
    ),
    Mistake(
        "swapped_roles",
        KNOWN,
        "θ₀ and θ₁ swapped in h(x)",
        "The parameters have each other's roles, from the start on. θ₀ is the intercept, and θ₁ multiplies x. "
        "With a matrix, put the column of ones first.",
        join_lines(LOOP, ERRORS),
        join_lines(LOOP, ERRORS)
        .replace("theta0 + theta1 * x", "theta0 * x + theta1")
        .replace(DERIVATIVE0, "grad0 = np.sum(errors * x) / m")
        .replace(DERIVATIVE1, "grad1 = np.sum(errors) / m"),
        start=lambda theta0, theta1: (theta1, theta0),
        output_form="swapped",
    ),
)
