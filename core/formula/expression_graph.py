"""A formula as a graph of operations in topological order, with symbolic differentiation."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..chapter import Number

type Node = int
"""A node's index. The first two are θ₀ and θ₁."""
type Derivative = Callable[[ExpressionGraph, Node, Node], Node]
"""Adds f′(u) to the graph, given the nodes u and f(u)."""

# Each function with its derivative.
FUNCTIONS: dict[str, tuple[Callable[[Number], Number], Derivative]] = {
    "sin": (np.sin, lambda g, u, f: g.add_operation("cos", u)),
    "cos": (np.cos, lambda g, u, f: g.add_operation("negate", g.add_operation("sin", u))),
    "tan": (np.tan, lambda g, u, f: g.build_sum(g.one, g.build_product(f, f))),
    "asin": (np.arcsin, lambda g, u, f: g.build_quotient(g.one, g.add_operation("cos", f))),
    "acos": (np.arccos, lambda g, u, f: g.build_quotient(g.add_constant(-1), g.add_operation("sin", f))),
    "atan": (np.arctan, lambda g, u, f: g.build_quotient(g.one, g.build_sum(g.one, g.build_product(u, u)))),
    "sinh": (np.sinh, lambda g, u, f: g.add_operation("cosh", u)),
    "cosh": (np.cosh, lambda g, u, f: g.add_operation("sinh", u)),
    "tanh": (np.tanh, lambda g, u, f: g.add_operation("^", g.add_operation("cosh", u), g.add_constant(-2))),
    "exp": (np.exp, lambda g, u, f: f),
    "log": (np.log, lambda g, u, f: g.build_quotient(g.one, u)),
    "log2": (np.log2, lambda g, u, f: g.build_quotient(g.add_constant(1 / math.log(2)), u)),
    "log10": (np.log10, lambda g, u, f: g.build_quotient(g.add_constant(1 / math.log(10)), u)),
    "sqrt": (np.sqrt, lambda g, u, f: g.build_quotient(g.add_constant(0.5), f)),
    "abs": (abs, lambda g, u, f: g.add_operation("sign", u)),
    "sign": (np.sign, lambda g, u, f: g.zero),
    "negate": (operator.neg, lambda g, u, f: g.add_constant(-1)),
}
_OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    **{name: function for name, (function, _) in FUNCTIONS.items()},
}


def _multiply_repeatedly(base: Number, exponent: float) -> Number:
    """Raise `base` to a small integer power. Unlike `pow`, multiplication rounds alike on every machine."""
    product = base
    for _ in range(int(exponent) - 1):
        product = product * base
    return product


def _multiply_by_zero(a: Number, b: Number) -> Number:
    """Return a·b, where a or b is 0. A traced product would simplify to 0, even where the other factor is nan."""
    return (a + b) - (a + b)


class ExpressionGraph:
    """Common subexpressions are stored once, which keeps the derivatives small."""

    def __init__(self) -> None:
        self.operations: dict[Node, tuple[str, tuple[Node, ...]]] = {}
        self.constants: dict[Node, np.float64] = {}
        self._indices: dict[object, Node] = {"θ₀": 0, "θ₁": 1}
        self._derivatives: dict[tuple[Node, Node], Node] = {}
        self.zero: Node = self.add_constant(0)
        self.one: Node = self.add_constant(1)

    def add_constant(self, value: float) -> Node:
        node = self._indices.setdefault(float(value), len(self._indices))
        self.constants[node] = np.float64(value) + 0.0
        return node

    def add_operation(self, name: str, *operands: Node) -> Node:
        if all(operand in self.constants for operand in operands):
            with np.errstate(all="ignore"):
                return self.add_constant(_OPERATIONS[name](*(self.constants[operand] for operand in operands)))
        node = self._indices.setdefault((name, operands), len(self._indices))
        self.operations[node] = name, operands
        return node

    def build_sum(self, a: Node, b: Node) -> Node:
        return b if a == self.zero else a if b == self.zero else self.add_operation("+", a, b)

    def build_difference(self, a: Node, b: Node) -> Node:
        return a if b == self.zero else self.add_operation("-", a, b)

    def build_product(self, a: Node, b: Node) -> Node:
        if self.zero in (a, b):
            return self.zero
        return b if a == self.one else a if b == self.one else self.add_operation("*", a, b)

    def build_quotient(self, a: Node, b: Node) -> Node:
        return a if a == self.zero else self.add_operation("/", a, b)

    def build_derivative(self, node: Node, variable: Node) -> Node:
        if node not in self.operations:
            return self.one if node == variable else self.zero
        if (node, variable) not in self._derivatives:
            self._derivatives[node, variable] = self._apply_chain_rule(node, variable)
        return self._derivatives[node, variable]

    def _apply_chain_rule(self, node: Node, variable: Node) -> Node:
        name, operands = self.operations[node]
        u, du = operands[0], self.build_derivative(operands[0], variable)
        if name in FUNCTIONS:
            return self.build_product(FUNCTIONS[name][1](self, u, node), du)
        v, dv = operands[1], self.build_derivative(operands[1], variable)
        if name == "+":
            return self.build_sum(du, dv)
        if name == "-":
            return self.build_difference(du, dv)
        if name == "*":
            return self.build_sum(self.build_product(du, v), self.build_product(u, dv))
        if name == "/":
            return self.build_quotient(self.build_difference(du, self.build_product(node, dv)), v)
        reduced_exponent = self.add_operation("-", v, self.one)
        reduced_power = u if reduced_exponent == self.one else self.add_operation("^", u, reduced_exponent)
        base_partial = self.build_product(v, reduced_power)
        exponent_partial = self.build_product(node, self.add_operation("log", u))
        return self.build_sum(self.build_product(base_partial, du), self.build_product(exponent_partial, dv))

    def _select_function(self, name: str, operands: tuple[Node, ...]) -> Callable[..., Number]:
        if name == "^" and float(self.constants.get(operands[1], 0)) in range(1, 9):
            return _multiply_repeatedly
        return _multiply_by_zero if name == "*" and self.zero in operands else _OPERATIONS[name]

    def compile_evaluator(self, outputs: Sequence[Node]) -> Callable[[Number, Number], list[Any]]:
        """Return a function from θ₀ and θ₁ to the values of `outputs`, which runs only the operations they need."""
        required = set(outputs)
        for node in sorted(self.operations, reverse=True):
            if node in required:
                required.update(self.operations[node][1])
        instructions: list[tuple[Node, Callable[..., Number], Node, Node | None]] = [
            (node, self._select_function(name, operands), operands[0], operands[1] if len(operands) > 1 else None)
            for node, (name, operands) in sorted(self.operations.items())
            if node in required
        ]
        initial_values: list[Any] = [self.constants.get(node) for node in range(len(self._indices))]

        def evaluate_outputs(theta0: Number, theta1: Number) -> list[Any]:
            values = [theta0, theta1, *initial_values[2:]]
            with np.errstate(all="ignore"):
                for node, operation, u, v in instructions:
                    values[node] = operation(values[u]) if v is None else operation(values[u], values[v])
            return [values[node] for node in outputs]

        return evaluate_outputs
