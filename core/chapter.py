"""The chapter, line for line. Every run in Descent Lab comes from this file.

x and y hold the m training examples. theta0 and theta1 are the parameters, and alpha is the learning rate.
It is all plain arithmetic, so it works on floats, fractions, arrays and symbols alike.
"""

from collections.abc import Callable
from typing import Any

type Number = Any  # Anything that can add, subtract and multiply.
type Numbers = Any  # A list or an array, with one number for each example.
type Pair = tuple[Number, Number]
type Slopes = Callable[[Number, Number], Pair]  # Gives (∂J/∂θ₀, ∂J/∂θ₁) at the point (θ₀, θ₁).
type Rule = Callable[[Slopes, Number, Pair], Pair]  # Gives the next (θ₀, θ₁).


def h(theta0: Number, theta1: Number, x: Number) -> Number:
    """The hypothesis: a straight line."""
    return theta0 + theta1 * x


def cost(x: Numbers, y: Numbers, theta0: Number, theta1: Number) -> Number:
    """J: half the mean of the squared errors."""
    m = len(x)
    return sum((h(theta0, theta1, x[i]) - y[i]) ** 2 for i in range(m)) / (2 * m)


def slopes(x: Numbers, y: Numbers, theta0: Number, theta1: Number) -> Pair:
    """The two partial derivatives of J. Each sums over all m examples: that is what "batch" means."""
    m = len(x)
    slope0 = sum(h(theta0, theta1, x[i]) - y[i] for i in range(m)) / m
    slope1 = sum((h(theta0, theta1, x[i]) - y[i]) * x[i] for i in range(m)) / m
    return slope0, slope1


def simultaneous(slopes: Slopes, alpha: Number, theta: Pair) -> Pair:
    """Correct: compute both updates, then assign both. The two derivatives come from the same point."""
    theta0, theta1 = theta
    temp0 = theta0 - alpha * slopes(theta0, theta1)[0]
    temp1 = theta1 - alpha * slopes(theta0, theta1)[1]
    theta0 = temp0
    theta1 = temp1
    return theta0, theta1


def sequential(slopes: Slopes, alpha: Number, theta: Pair) -> Pair:
    """Incorrect: theta0 is assigned too early, so the derivative for theta1 comes from another point."""
    theta0, theta1 = theta
    temp0 = theta0 - alpha * slopes(theta0, theta1)[0]
    theta0 = temp0
    temp1 = theta1 - alpha * slopes(theta0, theta1)[1]
    theta1 = temp1
    return theta0, theta1


def gradient_descent(update: Rule, slopes: Slopes, alpha: Number, theta: Pair, steps: int) -> list[Pair]:
    """Repeat the update. Gives the path: the start, and then the parameters after each step."""
    path = [theta]
    for _ in range(steps):
        theta = update(slopes, alpha, theta)
        path.append(theta)
    return path
