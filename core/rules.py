"""The chapter's update rules by name, and the properties derived from their source and their results."""

import ast
import inspect
import re
import textwrap
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import chapter
from .chapter import Number, Pair, Rule, Slopes
from .errors import create_argument_error
from .quadratic_cost import Array, QuadraticCost, Theta

type Update = Literal["simultaneous", "sequential", "theta1_first"]
UPDATES: tuple[Update, ...] = get_args(Update.__value__)
type Gain = tuple[Theta, Theta]
"""A 2×2 matrix, by rows."""

_PARAMETER_INDEX = re.compile(r"(?<=theta)[01]|(?<=temp)[01]|(?<=\[)[01](?=\])")


def hypothesis(theta: ArrayLike, x: ArrayLike) -> Array:
    """h(x) = θ₀ + θ₁x. `theta` is one θ, or an array with θ on its last axis that broadcasts with x."""
    values = np.asarray(theta, dtype=float)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(chapter.h(values[..., 0], values[..., 1], np.asarray(x, dtype=float)))


def get_update_rule(name: str) -> Rule:
    """Look up an update's function in `chapter` on each call. Cache by that function, never by `name`."""
    if not isinstance(name, str) or name not in UPDATES:
        raise create_argument_error("update", f"one of {', '.join(map(repr, UPDATES))}", name)
    if name == "theta1_first":
        return _swap_parameters(chapter.sequential)
    rule: Rule = getattr(chapter, name)
    return rule


@lru_cache(8)
def _swap_parameters(update: Rule) -> Rule:
    """Return `update` with the roles of θ₀ and θ₁ exchanged."""

    def update_theta1_first(slopes: Slopes, alpha: Number, theta: Pair) -> Pair:
        return update(lambda theta1, theta0: slopes(theta0, theta1)[::-1], alpha, theta[::-1])[::-1]

    return update_theta1_first


def get_rule_source(name: str) -> tuple[str, ...]:
    """Return the rule's four lines of Python, in order."""
    update = get_update_rule(name)
    if name == "theta1_first":
        swapped = (_PARAMETER_INDEX.sub(lambda j: str(1 - int(j[0])), line) for line in get_rule_source("sequential"))
        return tuple(line.replace("(theta1, theta0)", "(theta0, theta1)") for line in swapped)
    return _extract_assignments(update)


@lru_cache(8)
def _extract_assignments(update: Rule) -> tuple[str, ...]:
    tree = ast.parse(textwrap.dedent(inspect.getsource(update)))
    assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    return tuple(ast.unparse(node) for node in assignments if isinstance(node.targets[0], ast.Name))


def get_assigned_names(name: str) -> tuple[str, ...]:
    """Return the names that the rule's four lines assign, in order."""
    return tuple(line.partition(" = ")[0] for line in get_rule_source(name))


def get_gradient_points(name: str, slopes: Slopes, alpha: Number, theta: Pair) -> tuple[Pair, Pair]:
    """Return the points at which one update evaluates ∂J/∂θ₀ and ∂J/∂θ₁."""
    points = []

    def record_point(theta0: Number, theta1: Number) -> Pair:
        points.append((theta0, theta1))
        return slopes(theta0, theta1)

    get_update_rule(name)(record_point, alpha, theta)
    return (points[-1], points[0]) if name == "theta1_first" else (points[0], points[-1])


def compute_gain_terms(quadratic: QuadraticCost, name: str) -> tuple[Gain, Gain]:
    """Return (P, Q) such that one step on `quadratic` is θ ← θ − (αP + α²Q)·∇J(θ).

    The rule is run at α = 1 and α = −1, which separates the odd term from the even one without rounding.
    """
    update = get_update_rule(name)
    _validate_rule_form(update)
    return _compute_gain_terms(update, quadratic)


def compute_step_terms(quadratic: QuadraticCost, name: str) -> tuple[Array, Array]:
    """Return (A, B) such that one step moves the offset e = θ − θ* by e ← e − (αA + α²B)·e."""
    first, second = compute_gain_terms(quadratic, name)
    return np.array(first) @ quadratic.hessian(), np.array(second) @ quadratic.hessian()


def _compute_gain_terms(update: Rule, quadratic: QuadraticCost) -> tuple[Gain, Gain]:
    def compute_column(gradient0: float, gradient1: float) -> tuple[Theta, Theta]:
        """Return the α and α² terms of the step from a point where ∇J = (gradient0, gradient1)."""

        def compute_gradient(offset0: float, offset1: float) -> Theta:
            change0, change1 = quadratic.compute_gradient_at_offset(offset0, offset1)
            return gradient0 + change0, gradient1 + change1

        descent0, descent1 = update(compute_gradient, 1.0, (0.0, 0.0))
        ascent0, ascent1 = update(compute_gradient, -1.0, (0.0, 0.0))
        odd_term = (ascent0 - descent0) / 2, (ascent1 - descent1) / 2
        return odd_term, (-(ascent0 + descent0) / 2, -(ascent1 + descent1) / 2)

    (p00, p10), (q00, q10) = compute_column(1.0, 0.0)
    (p01, p11), (q01, q11) = compute_column(0.0, 1.0)
    return ((p00, p01), (p10, p11)), ((q00, q01), (q10, q11))


@lru_cache(8)
def _validate_rule_form(update: Rule) -> None:
    """Raise `TypeError` for a rule that the closed form cannot represent, such as one that clips its gradient."""
    quadratic, alpha, offset = QuadraticCost(0.7, 1.3, 0.0, 0.0, 0.0, 1.0), 0.3, (31.0, -17.0)
    first, second = np.array(_compute_gain_terms(update, quadratic))
    expected = offset - (alpha * first + alpha**2 * second) @ quadratic.compute_gradient_at_offset(*offset)
    if not np.allclose(update(quadratic.compute_gradient_at_offset, alpha, offset), expected, rtol=1e-9):
        raise TypeError(f"{update.__name__} has no closed form: its step is not (αP + α²Q)·∇J.")
