"""Mistakes in the size or the sign of a step."""

from .mistake import COMMON, KNOWN, RARE, Mistake
from .snippets import (
    COUNT,
    DERIVATIVE0,
    DERIVATIVE1,
    DERIVATIVES,
    UPDATE,
    UPDATE0,
    UPDATE1,
    format_derivatives,
    format_update,
)


def _format_both(template: str) -> str:
    return format_derivatives(template.format("np.sum(errors)"), template.format("np.sum(errors * x)"))


MISTAKES = (
    Mistake(
        "no_mean",
        COMMON,
        "No 1/m in the gradient",
        "The sums are not divided by m, which is the same as multiplying α by m. Divide both sums by m, and check "
        "that m is the number of examples and not 1.",
        DERIVATIVES,
        _format_both("{}"),
        m_power=(1, 1),
    ),
    Mistake(
        "double_gradient",
        COMMON,
        "A factor of 2 in the gradient",
        "The gradient is twice the chapter's, which is the same as doubling α. The ½ in J cancels the 2 that comes "
        "from the square. Use 1/m, not 2/m.",
        DERIVATIVES,
        _format_both("2 * {} / m"),
        factor=2,
    ),
    Mistake(
        "half_gradient",
        COMMON,
        "A factor of ½ in the gradient",
        "The gradient keeps the ½ of J, which is the same as halving α. That ½ cancels the 2 that comes from the "
        "square. Use 1/m, not 1/(2m), and check that m is len(y) and not X.size.",
        DERIVATIVES,
        _format_both("{} / (2 * m)"),
        factor=0.5,
    ),
    Mistake(
        "double_sum",
        KNOWN,
        "The gradient is 2·Σ, with no 1/m",
        "This is the gradient of the plain sum of squared errors. It is the same as multiplying α by 2m. "
        "Leave out the 2, and divide both sums by m.",
        DERIVATIVES,
        _format_both("2 * {}"),
        factor=2,
        m_power=(1, 1),
    ),
    Mistake(
        "mean_twice",
        KNOWN,
        "Divided by m twice",
        "The sums are divided by m twice, so every step is m times too short. A mean has already divided by m.",
        DERIVATIVES,
        format_derivatives("np.mean(errors) / m", "np.mean(errors * x) / m"),
        m_power=(-1, -1),
    ),
    Mistake(
        "times_m",
        RARE,
        "Multiplied by m",
        "The sums are multiplied by m. Divide them by m.",
        DERIVATIVES,
        _format_both("{} * m"),
        m_power=(2, 2),
    ),
    Mistake(
        "half_times_m",
        RARE,
        "1/2*m in the gradient",
        "1/2*m means m/2, so the sums are multiplied by m. The gradient needs 1/m, with no 2.",
        DERIVATIVES,
        _format_both("1 / 2 * m * {}"),
        m_power=(2, 2),
        factor=0.5,
    ),
    Mistake(
        "no_mean_theta0",
        RARE,
        "No 1/m in the derivative for θ₀",
        "Only the sum for θ₁ is divided by m. Divide both sums by m.",
        DERIVATIVE0,
        "grad0 = np.sum(errors)",
        m_power=(1, 0),
    ),
    Mistake(
        "no_mean_theta1",
        RARE,
        "No 1/m in the derivative for θ₁",
        "Only the sum for θ₀ is divided by m. Divide both sums by m. A dot product is a sum, not a mean.",
        DERIVATIVE1,
        "grad1 = np.sum(errors * x)",
        m_power=(0, 1),
    ),
    Mistake(
        "m_is_two",
        KNOWN,
        "m is the number of parameters",
        "The sums are divided by 2, the number of parameters or of columns. m is the number of examples: use len(y).",
        DERIVATIVES,
        _format_both("{} / 2"),
        divisor=lambda m: 2,
        m_power=(0, 0),
    ),
    Mistake(
        "m_less_one",
        RARE,
        "Divided by m − 1",
        "The sums are divided by one less than the number of examples. Divide them by m.",
        DERIVATIVES,
        _format_both("{} / (m - 1)"),
        divisor=lambda m: m - 1,
        m_power=(0, 0),
    ),
    Mistake(
        "m_plus_one",
        RARE,
        "Divided by m + 1",
        "The sums are divided by one more than the number of examples. Check that m does not count a header or an "
        "empty line.",
        DERIVATIVES,
        _format_both("{} / (m + 1)"),
        divisor=lambda m: m + 1,
        m_power=(0, 0),
    ),
    Mistake(
        "wrong_sign",
        COMMON,
        "Wrong sign",
        "The update moves along the gradient, which points uphill. Subtract it, and write the error as h(x) − y. "
        "Subtracting with y − h(x) is the same mistake. While every h(x) is below its y, so is abs(h(x) − y).",
        UPDATE,
        format_update("theta0 + alpha * grad0", "theta1 + alpha * grad1"),
        sign=(-1, -1),
    ),
    Mistake(
        "wrong_sign_theta0",
        RARE,
        "Wrong sign for θ₀",
        "θ₀ moves uphill. Subtract its derivative, and write the error as h(x) − y in both derivatives.",
        UPDATE0,
        "theta0 = theta0 + alpha * grad0",
        sign=(-1, 1),
    ),
    Mistake(
        "wrong_sign_theta1",
        RARE,
        "Wrong sign for θ₁",
        "θ₁ moves uphill. Subtract its derivative, and write the error as h(x) − y in both derivatives.",
        UPDATE1,
        "theta1 = theta1 + alpha * grad1",
        sign=(1, -1),
    ),
    Mistake(
        "alpha_larger",
        RARE,
        "α is 10 times too large",
        "These values come from a learning rate 10 times larger than the one given. Count the zeros in your α.",
        COUNT,
        f"{COUNT}\nalpha = alpha * 10",
        alpha_factor=(10, 10),
    ),
    Mistake(
        "alpha_smaller",
        RARE,
        "α is 10 times too small",
        "These values come from a learning rate 10 times smaller than the one given. Count the zeros in your α.",
        COUNT,
        f"{COUNT}\nalpha = alpha / 10",
        alpha_factor=(0.1, 0.1),
    ),
    Mistake(
        "no_alpha",
        RARE,
        "α is left out",
        "The whole derivative is subtracted, as if α were 1. Multiply each derivative by α.",
        UPDATE,
        format_update("theta0 - grad0", "theta1 - grad1"),
        alpha_power=(0, 0),
    ),
    Mistake(
        "no_alpha_theta0",
        RARE,
        "α is left out for θ₀",
        "The whole derivative is subtracted from θ₀. Multiply both derivatives by α.",
        UPDATE0,
        "theta0 = theta0 - grad0",
        alpha_power=(0, 1),
        is_exclusive=True,
    ),
    Mistake(
        "no_alpha_theta1",
        RARE,
        "α is left out for θ₁",
        "The whole derivative is subtracted from θ₁. Multiply both derivatives by α.",
        UPDATE1,
        "theta1 = theta1 - grad1",
        alpha_power=(1, 0),
        is_exclusive=True,
    ),
    Mistake(
        "alpha_twice",
        RARE,
        "Multiplied by α twice",
        "α is in both the derivative and the update. Multiply by α only once.",
        DERIVATIVES,
        _format_both("alpha * {} / m"),
        alpha_power=(2, 2),
    ),
)


def create_divisor_mistake(count: int, steps: int) -> Mistake:
    """Return a correct loop that uses `count` for m. It is likeliest where `count` equals `steps`."""
    return Mistake(
        "other_m",
        RARE if count == steps else RARE + 5,
        "The sums are divided by {count}",
        "The sums are divided by {count}, which is not the number of examples. Use len(y), and not the number of "
        "steps or a number from other data.",
        DERIVATIVES,
        _format_both(f"{{}} / {count}"),
        slots={"count": count},
        divisor=lambda m: count,
    )


def create_other_alpha_mistake(used_alpha: float, expected_alpha: float) -> Mistake:
    """Return a correct loop that uses `used_alpha` instead of `expected_alpha`."""
    return Mistake(
        "other_alpha",
        RARE + 4,
        "The program uses α = {alpha:exact}",
        "The updates are right, but these values come from α = {alpha:exact}, and the exercise here has "
        "α = {asked:exact}. Change whichever is wrong.",
        f"alpha = {expected_alpha!r}",
        f"alpha = {used_alpha!r}",
        slots={"alpha": used_alpha, "asked": expected_alpha},
        alpha_factor=(used_alpha / expected_alpha, used_alpha / expected_alpha),
    )
