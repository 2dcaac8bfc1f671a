"""Traced expressions: numbers that the player can evaluate again without the server.

Arithmetic on an `Expression` records its operations. So do `np.where` and the NumPy functions in `OPERATIONS`. Calling
the chapter's functions on expressions therefore yields a graph for the player to evaluate, and no lesson's formula is
written in the front end, which implements `Operation`.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from core.quadratic_cost import Array
from core.step_search import bracket_first_minimum
from core.text.formatting import format_number

type ElementwiseOperation = Literal[
    "add", "subtract", "multiply", "divide", "power", "abs", "min", "max", "hypot", "atan2", "floor", "less", "where",
    "round_significant", "take", "equal", "sign", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin",
    "acos", "atan", "sinh", "cosh", "tanh",
]  # fmt: skip
type Operation = ElementwiseOperation | Literal[
    "constant", "variable", "opaque", "precomputed", "linear_recurrence", "loop", "loop_variable", "component",
    "first_minimum", "last",
]  # fmt: skip


class Expression:
    """A scalar, or one value for each frame of the timeline, with the operation that computes it."""

    sends_precomputed = True
    """Whether the payload includes the values of a "precomputed" node. See `omit_precomputed_values`."""

    def __init__(self, op: Operation, *args: Value, precomputed: Any = None, name: str = "") -> None:
        self.op, self.args, self.name = op, args, name
        self.precomputed = precomputed
        """The value that Python computed. The player uses it until a gesture changes one of its inputs."""

    @cached_property
    def values(self) -> Any:
        if self.precomputed is not None:
            return self.precomputed
        with np.errstate(all="ignore"):
            return OPERATIONS[self.op](*map(evaluate_value, self.args))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Trace a NumPy function of expressions, or an operator whose left operand is a NumPy number."""
        if method != "__call__" or options or any(np.ndim(value) for value in inputs if isinstance(value, np.ndarray)):
            return NotImplemented
        operands = [value if isinstance(value, Expression) else float(value) for value in inputs]
        if ufunc in _OPERATORS:
            return _OPERATORS[ufunc](*operands)
        return Expression(_OPERATIONS_BY_UFUNC[ufunc], *operands) if ufunc in _OPERATIONS_BY_UFUNC else NotImplemented

    def __array_function__(self, function: object, _types: object, args: Sequence[Value], _options: object) -> Any:
        return select_where(*args) if function is np.where else NotImplemented

    def __add__(self, other: Value) -> Expression:
        return self if _is_constant(other, 0) else Expression("add", self, other)

    def __sub__(self, other: Value) -> Expression:
        return self if _is_constant(other, 0) else Expression("subtract", self, other)

    def __rsub__(self, other: Value) -> Expression:
        return Expression("subtract", other, self)

    def __mul__(self, other: Value) -> Expression:
        if _is_constant(other, 0):  # The product stays 0 if the other factor overflows.
            return Expression("constant", precomputed=0.0)
        return self if _is_constant(other, 1) else Expression("multiply", self, other)

    def __truediv__(self, other: Value) -> Expression:
        return self if _is_constant(other, 1) else Expression("divide", self, other)

    def __rtruediv__(self, other: Value) -> Expression:
        return Expression("divide", other, self)

    def __pow__(self, other: Value) -> Expression:
        return self * self if _is_constant(other, 2) else Expression("power", self, other)

    def __rpow__(self, other: Value) -> Expression:
        return Expression("power", other, self)

    def __neg__(self) -> Expression:
        return -1 * self

    def __abs__(self) -> Expression:
        return Expression("abs", self)

    def __lt__(self, other: Value) -> Expression:
        return Expression("less", self, other)

    def __gt__(self, other: Value) -> Expression:
        return Expression("less", other, self)

    __radd__, __rmul__ = __add__, __mul__


type Value = float | Expression


def _is_constant(value: Value, constant: float) -> bool:
    return not isinstance(value, Expression) and value == constant


def evaluate_value(value: Value) -> Any:
    return value.values if isinstance(value, Expression) else value


def create_variable(name: str, value: Any) -> Expression:
    """Return an input that the player can change, such as a setting."""
    return Expression("variable", precomputed=value, name=name)


def create_constant(values: Any) -> Expression:
    """Return values that no gesture changes."""
    return Expression("constant", precomputed=values)


def create_opaque(values: Any) -> Expression:
    """Return per-frame values that only Python can compute. A scene that contains them cannot be previewed."""
    return Expression("opaque", precomputed=values)


def with_precomputed_value(expression: Value, values: Any) -> Expression:
    """Return `values` as computed by Python, with the `expression` that the player evaluates during a preview."""
    return Expression("precomputed", expression, precomputed=values)


def omit_precomputed_values(*values: Value) -> None:
    """Leave `values` to the player, for a smaller payload. This is safe if their rounding errors stay small."""
    for value in values:
        if isinstance(value, Expression):
            value.sends_precomputed = False


def select_where(condition: Value, if_true: Value, if_false: Value) -> Expression:
    return Expression("where", condition, if_true, if_false)


def clamp_value(value: Value, low: Value, high: Value) -> Expression:
    return Expression("max", low, Expression("min", value, high))


def round_significant(value: Value, digits: int) -> Expression:
    """Round `value` to `digits` significant digits, exactly as it is printed."""
    return Expression("round_significant", value, digits)


def take_element(table: Expression, index: Value) -> Expression:
    """Return the element at `index` of the constant array `table`."""
    return Expression("take", table, index)


def take_last_frame(series: Value) -> Expression:
    return Expression("last", series)


def solve_linear_recurrence(
    matrix: Sequence[Sequence[Value]], start: Sequence[Value], steps: Value
) -> list[Expression]:
    """Return e after `steps` iterations of e ← e − matrix·e from `start`, in constant time.

    Only the player evaluates it, so wrap any result in `with_precomputed_value`.
    """
    vector = Expression("linear_recurrence", steps, *start, *(entry for row in matrix for entry in row))
    return [Expression("component", vector, i) for i in range(len(start))]


type LoopBody = Callable[[Expression, list[Expression]], Sequence[Value]]


def trace_loop(step: LoopBody, start: Sequence[Value], steps: Value) -> list[Expression]:
    """Return the state after `steps` iterations of state ← step(k, state) from `start`, for k = 0, 1, and so on.

    Only the player evaluates it, so wrap any result in `with_precomputed_value`.
    """
    return trace_loops(step, [start], steps)[0]


def trace_loops(step: LoopBody, starts: Sequence[Sequence[Value]], steps: Value) -> list[list[Expression]]:
    """Return `trace_loop` for each of `starts`. The loops share one trace of `step`."""
    counter, state = Expression("loop_variable"), [Expression("loop_variable") for _ in starts[0]]
    next_state = step(counter, state)
    vectors = (Expression("loop", steps, counter, *state, *start, *next_state) for start in starts)
    return [[Expression("component", vector, i) for i in range(len(state))] for vector in vectors]


@bracket_first_minimum.register
def _trace_first_minimum(
    scale: Expression, offset: Value, grid: Array, function: Callable[[Value], Value], tolerance: Value
) -> tuple[Value, ...]:
    """Only the player evaluates it."""
    table, counter, last_index = create_constant(grid), Expression("loop_variable"), len(grid) - 1
    value = function(offset + scale * take_element(table, counter))
    index = Expression("first_minimum", len(grid), tolerance, counter, value)
    return tuple(offset + scale * take_element(table, clamp_value(index + i, 0, last_index)) for i in (-1, 0, 1))


def _round_as_printed(value: float, digits: int) -> float:
    return float(format_number(value, int(digits)).replace("−", "-")) if np.isfinite(value) else value


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "power": np.float_power,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "hypot": np.hypot,
    "atan2": np.arctan2,
    "floor": np.floor,
    "less": lambda a, b: np.less(a, b) * 1.0,
    "where": np.where,
    "round_significant": np.vectorize(_round_as_printed),
    "take": lambda table, index: np.asarray(table)[np.asarray(index, dtype=int)],
    "last": lambda series: np.atleast_1d(series)[-1],
    "equal": lambda a, b: np.equal(a, b) * 1.0,
    **{
        name: getattr(np, name)
        for name in "sign sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh".split()  # noqa: SIM905
    },
}
_OPERATIONS_BY_UFUNC: dict[object, Any] = {function: op for op, function in OPERATIONS.items()} | {np.equal: "equal"}
_OPERATORS: dict[np.ufunc, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.less: operator.lt,
    np.greater: operator.gt,
    np.isnan: lambda value: 1 - Expression("equal", value, value),
}

POINTER_POSITION = create_variable("pointer_x", np.nan), create_variable("pointer_y", np.nan)
"""The position of the dragged handle, in its chart's units."""
PRESS_POSITION = create_variable("press_x", np.nan), create_variable("press_y", np.nan)
"""The value of `POINTER_POSITION` when the drag began."""
HOVER_POSITION = create_variable("hover_x", np.nan), create_variable("hover_y", np.nan)
"""The pointer's position on a chart that has `hover_text`. Otherwise NaN, which is never drawn."""
IS_PREVIEWING = create_variable("previewing", 0)
"""1 while the player shows settings that Python has not evaluated."""
IS_ANSWERED = create_variable("answered", 1)
"""0 while a question's answer must stay hidden."""
