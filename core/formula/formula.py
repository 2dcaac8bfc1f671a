"""A typed formula as a cost, with its exact derivatives and its singularities."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arithmetic import select_value, to_numpy_float
from ..chapter import Number, Pair
from ..errors import create_argument_error
from ..quadratic_cost import Array, Mask, to_theta_array
from .expression_graph import ExpressionGraph, Node
from .parser import Parser

_BLOCK_SIZE = 4096  # Points per evaluation, so that a large grid needs little memory.
_NAN = np.float64(np.nan)


class Formula:
    """J as a formula in θ₀ and θ₁, x and y, or b and w. Where J has no value, it and its derivatives are nan."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise create_argument_error("text", 'a string, such as "x^2 + 3y^2"', text)
        parser = Parser(text)
        self.text = text
        self.names = parser.names or ("theta0", "theta1")
        """The text's names for the two parameters: ("theta0", "theta1"), ("x", "y") or ("b", "w")."""

        graph, root = parser.graph, parser.root
        self._evaluate_divisors = graph.compile_evaluator(sorted(set(_find_divisors(graph))))
        first = [graph.build_derivative(root, variable) for variable in (0, 1)]
        second = [graph.build_derivative(first[i], j) for i, j in ((0, 0), (0, 1), (0, 1), (1, 1))]
        self._evaluate_cost = graph.compile_evaluator([root])
        self._evaluate_gradient = graph.compile_evaluator([root, *first])
        self._evaluate_hessian = graph.compile_evaluator([root, *second])

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def cost(self, theta: ArrayLike) -> Array:
        """J at one θ, or at each row of an (n, 2) array."""
        return _evaluate_points(self._evaluate_cost, theta)[..., 0][()]

    def gradient(self, theta: ArrayLike) -> Array:
        return _evaluate_points(self.slopes, theta)

    def hessian(self, theta: ArrayLike) -> Array:
        entries = _evaluate_points(self.compute_second_derivatives, theta)
        return entries.reshape(*entries.shape[:-1], 2, 2)

    def compute_cost(self, theta0: Number, theta1: Number) -> Number:
        """J in plain arithmetic."""
        return self._evaluate_cost(to_numpy_float(theta0), to_numpy_float(theta1))[0]

    def slopes(self, theta0: Number, theta1: Number) -> Pair:
        """∇J in plain arithmetic, and in the form that an update rule takes."""
        derivative0, derivative1 = _evaluate_derivatives(self._evaluate_gradient, theta0, theta1)
        return derivative0, derivative1

    def compute_second_derivatives(self, theta0: Number, theta1: Number) -> list[Number]:
        """The Hessian's entries in row-major order, in plain arithmetic."""
        return _evaluate_derivatives(self._evaluate_hessian, theta0, theta1)

    def poles(self, axis0: ArrayLike, axis1: ArrayLike) -> Mask:
        """The points of an even grid, indexed [θ₀, θ₁], within a cell of a division by zero or a logarithm of zero."""
        grid = _build_grid(axis0, axis1)
        is_pole = np.zeros(grid.shape[:-1], dtype=bool)
        with np.errstate(all="ignore"):
            for divisor in np.moveaxis(_evaluate_points(self._evaluate_divisors, grid), -1, 0):
                is_pole |= _find_zeros(divisor)
        return is_pole


def _build_grid(axis0: ArrayLike, axis1: ArrayLike) -> Array:
    return np.stack(np.meshgrid(np.asarray(axis0, float), np.asarray(axis1, float), indexing="ij"), axis=-1)


def _evaluate_points(evaluate: Callable[[Number, Number], Sequence[Any]], theta: ArrayLike) -> Array:
    """Return the outputs of `evaluate` at each θ, along the last axis."""
    points = to_theta_array(theta)
    if points.ndim == 1:
        return np.array(evaluate(*points))
    flat, blocks = points.reshape(-1, 2), []
    for start in range(0, len(flat) or 1, _BLOCK_SIZE):
        block = flat[start : start + _BLOCK_SIZE]
        values = evaluate(block[:, 0], block[:, 1])
        blocks.append(np.empty((len(block), len(values))))
        for column, value in enumerate(values):
            blocks[-1][:, column] = value
    return np.concatenate(blocks).reshape(*points.shape[:-1], blocks[0].shape[1])


def _evaluate_derivatives(
    evaluate: Callable[[Number, Number], list[Any]], theta0: Number, theta1: Number
) -> list[Number]:
    """Return the outputs after J, with nan where J is nan: log(x) has no derivative at x = −1, though 1/x exists."""
    cost, *derivatives = evaluate(to_numpy_float(theta0), to_numpy_float(theta1))
    is_undefined = np.isnan(cost)
    return [select_value(is_undefined, _NAN, derivative) for derivative in derivatives]


def _find_divisors(graph: ExpressionGraph) -> Iterator[Node]:
    """Yield the nodes that must not be zero."""
    for name, operands in list(graph.operations.values()):
        if name == "/":
            yield from _find_factors(graph, operands[1])
        elif name.startswith("log") or (name == "^" and graph.constants.get(operands[1], 0) < 0):
            yield from _find_factors(graph, operands[0])
        elif name == "tan":
            yield graph.add_operation("cos", operands[0])


def _find_factors(graph: ExpressionGraph, node: Node) -> Iterator[Node]:
    """Yield simpler nodes with the same zeros: a grid detects a zero of x more reliably than one of |x|."""
    name, operands = graph.operations.get(node, ("", ()))
    if name == "*":
        for operand in set(operands):
            yield from _find_factors(graph, operand)
    elif name in ("abs", "sqrt", "negate", "/") or (name == "^" and graph.constants.get(operands[1], 0) > 0):
        yield from _find_factors(graph, operands[0])
    elif name != "exp" and not (name == "^" and graph.constants.get(operands[0], 0) > 0):
        yield node


def _find_zeros(values: Array) -> Mask:
    """Mark the grid points nearest to where `values` cross zero, or touch it as x² + y² does."""
    padded = np.pad(values, 1, constant_values=np.nan)
    magnitudes, is_zero = np.abs(values), values == 0
    has_minimum, curvature = np.zeros_like(is_zero), np.zeros_like(values)
    for before, after in (padded[:-2, 1:-1], padded[2:, 1:-1]), (padded[1:-1, :-2], padded[1:-1, 2:]):
        for neighbour in before, after:
            is_zero |= (values * neighbour < 0) & (magnitudes <= np.abs(neighbour))
        second_difference = np.abs(before) + np.abs(after) - 2 * magnitudes
        is_minimum = (magnitudes <= np.abs(before)) & (magnitudes <= np.abs(after)) & np.isfinite(second_difference)
        has_minimum |= is_minimum
        curvature += np.where(is_minimum, second_difference, 0.0)
    # A parabola that touches zero within half a cell is no higher than an eighth of its second difference.
    return np.asarray(is_zero | (has_minimum & (magnitudes <= 0.126 * curvature)))
