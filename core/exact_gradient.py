"""The gradient of J from four sums over the examples, for exact number types."""

from .chapter import Number, Numbers, Pair, Slopes


def create_exact_gradient(x: Numbers, y: Numbers) -> Slopes:
    """Return `chapter.slopes` on `x` and `y`, at a cost that does not grow with their length.

    Use it only with integers, fractions or short decimals. With floats the subtractions would lose accuracy.
    """
    m, sum_x, sum_y = len(x), sum(x), sum(y)
    sum_xx, sum_xy = (sum(a * b for a, b in zip(x, column, strict=True)) for column in (x, y))

    def compute_gradient(theta0: Number, theta1: Number) -> Pair:
        return theta0 + (theta1 * sum_x - sum_y) / m, (theta0 * sum_x + theta1 * sum_xx - sum_xy) / m

    return compute_gradient
