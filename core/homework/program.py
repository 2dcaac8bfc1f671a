"""A student's program, as a set of independent choices. Every default is the chapter's choice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..quadratic_cost import Array, Theta
from ..rules import Update

type Rows = Literal["all", "skip_first", "skip_last", "first", "last", "first_two", "running", "divided", "divided_2m"]
type Scaling = Literal["asked", "none", "std", "sample_std", "range", "min_max", "max", "centre", "variance"] | float
"""A number is a fixed unit, which the column is divided by."""
type CostForm = (
    Literal["squares", "total_squared", "total", "absolute", "y_squared", "both_squared", "root"]
    | Literal["pairs", "pairs_mean", "running", "running_last"]
)


@dataclass(frozen=True)
class Program:
    # The input data.
    drops_header: bool = False
    x_scaling: Scaling = "asked"
    y_scaling: Scaling = "none"
    columns: Literal["x, y", "y, x", "x, first y"] = "x, y"
    start: Callable[[float, float], Theta] = lambda theta0, theta1: (theta0, theta1)

    # The derivatives. The functions take the columns of ones, x and y.
    error: Callable[[Array, Array, Array], tuple[Array, Array, Array]] = lambda one, x, y: (one, x, y)
    """(a, b, c), for the error θ₀·a + θ₁·b − c."""
    multipliers: Callable[[Array, Array, Array], tuple[Array, Array]] = lambda one, x, y: (one, x)
    """The columns that multiply the errors in the two derivatives."""
    broadcast_term: Literal["", "h", "x", "y", "brackets", "last x", "columns"] = ""
    """The term that is combined with the other terms of every example, as in an m × m broadcast.

    With "brackets", h(x) is not multiplied at all. With "last x", every error is multiplied by the last x. With
    "columns", each derivative uses only its own term of h(x).
    """
    nonlinear_terms: Callable[[Array, Array, float], tuple[Array, Array]] | None = None
    """Each example's terms of the two sums, from the errors, x and θ₁, where `multipliers` cannot describe them."""
    rows: Rows = "all"
    divisor: Callable[[int], float] = lambda m: m
    """The value that the program uses for m."""
    m_power: tuple[int, int] = (0, 0)
    """Each derivative is too large by this power of m."""
    factor: float = 1.0
    sign: tuple[int, int] = (1, 1)
    alpha_factor: tuple[float, float] = (1.0, 1.0)
    """Each parameter's learning rate, as a multiple of α."""
    alpha_power: tuple[int, int] = (1, 1)

    # The update.
    order: Update = "simultaneous"
    timing: Literal["batch", "example", "running", "cycle"] = "batch"
    """Once a step; after each example; the same with the sums so far; or with one example a step."""
    carried_state: Literal["", "sums", "means", "errors"] = ""
    """The state that is not reset between steps."""
    base_matrix: Callable[[int, float], tuple[Theta, Theta]] | None = None
    """From m and α, the matrix that gives, from the old θ, what each update is subtracted from."""
    quantize: Callable[[float], float] | None = None
    """The conversion applied to a value that is assigned to θ."""
    is_float32: bool = False
    """Whether the program computes in 32-bit floats."""
    steps: Callable[[Array, int], Array] = lambda steps, m: steps

    # The output.
    output_form: Literal["as_is", "swapped", "unscaled", "minimum"] = "as_is"
    cost_form: CostForm = "squares"
    cost_factor: Callable[[int], float] = lambda m: 1
    cost_rows: Rows = "all"
    cost_step: Callable[[Array], Array] = lambda steps: steps

    @property
    def is_affine(self) -> bool:
        """Whether every step is the same affine map, so that squaring reaches any step."""
        return not (self.nonlinear_terms or self.quantize or self.timing == "cycle")

    @property
    def updates_per_example(self) -> bool:
        return self.timing in ("example", "running")


CORRECT = Program()
