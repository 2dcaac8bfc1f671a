"""Typed formulas against Python's own arithmetic and mpmath's derivatives."""

import contextlib
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.formula import Formula, FormulaError

X, Y = 0.7, 1.9


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(1-x)^2 + 100(y - x^2)^2", (1 - X) ** 2 + 100 * (Y - X**2) ** 2),
        ("J(θ₀, θ₁) = ½θ₀² − 3·θ₁³ × 2", X**2 / 2 - 6 * Y**3),
        ("theta0**2 + theta_1 θ0", X**2 + X * Y),
        ("2bw + W", 2 * X * Y + Y),
        ("-x^2", -(X**2)),
        ("2^-x^2", 2 ** -(X**2)),
        ("2^3^x", 2**3**X),
        ("x^2y", X**2 * Y),
        ("x²y⁻¹", X**2 / Y),
        ("1/2 x^2 - y/3/x", X**2 / 2 - Y / 3 / X),
        ("(x+1)(y-1)[x]", (X + 1) * (Y - 1) * X),
        ("xsin(2πy)cos(x)^2", X * math.sin(2 * math.pi * Y) * math.cos(X) ** 2),
        ("1e-3x + 2e - .5", 1e-3 * X + 2 * math.e - 0.5),
        ("||x - y| - 2*|x|| + 2√y", abs(abs(X - Y) - 2 * X) + 2 * math.sqrt(Y)),
        ("np.exp(x) + ln(y) - -1", math.exp(X) + math.log(Y) + 1),
        ("e^{-x}", math.exp(-X)),
    ],
)
def test_common_notations_are_parsed(text, value):
    assert Formula(text).cost((X, Y)) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    "source",
    [
        *(f"{name}(x*y/3)" for name in ["sin", "cos", "tan", "asin", "acos", "atan"]),
        *(f"{name}(x*y/3)" for name in ["sinh", "cosh", "tanh", "exp", "log", "log10", "sqrt"]),
        "x**y / (1 + 2**x)",
        "abs(x - y)**3 - (x - y)**2",
        "-x/y + y**-2",
    ],
)
def test_derivatives_are_exact_to_rounding(source):
    def evaluate_reference(x, y):
        return eval(source, {**vars(mpmath), "x": x, "y": y})

    with mpmath.workdps(40):
        orders = [(1, 0), (0, 1), (2, 0), (1, 1), (1, 1), (0, 2)]
        expected = [float(mpmath.diff(evaluate_reference, (X, Y), order)) for order in orders]
    formula = Formula(source)
    assert [*formula.gradient((X, Y)), *formula.hessian((X, Y)).ravel()] == pytest.approx(expected, rel=1e-13)
    assert formula.slopes(X, Y) == pytest.approx(expected[:2], rel=1e-13)


@pytest.mark.parametrize("text", ["x^2 + y", "x", "7"])
def test_shapes(text):
    formula = Formula(text)
    for shape in (), (0,), (3,), (90, 90):
        points = np.zeros((*shape, 2))
        assert formula.cost(points).shape == shape
        assert formula.gradient(points).shape == (*shape, 2)
        assert np.isfinite(formula.hessian(points)).all()


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("  ", 0, "empty"),
        ("x + sinn(y)", 4, "“sinn” at character 5"),
        ("x2", 0, "known name"),
        ("x + * y", 4, "missing before"),
        ("3(x + 1", 1, "never closed"),
        ("x + 1)", 5, "no opening"),
        ("x^", 2, "too early"),
        ("x 2", 2, "needs a sign"),
        ("1,5x", 1, "comma"),
        ("sin x", 0, "brackets"),
        ("x/2y", 3, "divisor"),
        ("θ₀ + θ₁x", 7, "one pair"),
        ("x + 9^9^9^9", 7, "finite"),
        ("x; y", 1, "not part of arithmetic"),
        ("__import__('os')", 0, "known name"),
        ("(" * 99 + "x" + ")" * 99, 20, "too deeply"),
        ("xy" * 99, 61, "operations"),
        ("x" * 10**6, 300, "characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_error_has_the_cause_and_the_position(text, position, cause):
    with pytest.raises(FormulaError, match=cause) as error_info:
        Formula(text)
    assert error_info.value.position == position


@given(st.lists(st.sampled_from([*"xy0123e.+-*/^()|²√ ", "sin(", "log(", "sqrt(", "tan("]), max_size=9).map("".join))
def test_any_text_parses_or_raises_formula_error(text):
    with contextlib.suppress(FormulaError):
        formula = Formula(text)
        assert formula.hessian([(0, 0), (-1, 1e300)]).shape == (2, 2, 2)
        assert formula.poles([-1, 0, 1], [0, 1]).shape == (3, 2)


def test_gradient_is_nan_where_the_cost_is_undefined():
    formula = Formula("log(x) + y")
    assert np.isnan([formula.cost((-1, 0)), *formula.gradient((-1, 0)), *formula.slopes(-1, 0)]).all()


@pytest.mark.parametrize(
    "text",
    [
        "x.^2 + 3.*y;",
        "cost(x, y) = x^2 + 3y",
        "lambda x, y: x**2 + 3*y",
        "theta[0]**2 + 3*theta[1]",
        r"\theta_0^{2} + 3\theta_1",
    ],
)
def test_formula_copied_from_a_program_is_parsed(text):
    assert Formula(text).cost((2, 5)) == 19


@pytest.mark.parametrize(
    ("text", "compute_distance"),
    [
        ("1/(x - y - 0.013)", lambda x, y: abs(x - y - 0.013)),
        ("1/(x^2 + y^2)", np.hypot),
        ("log(sqrt(x^2 + y^2))", np.hypot),
        ("y + |x - 1|^-1", lambda x, y: abs(x - 1)),
        ("tan(x)", lambda x, y: abs(abs(x) - np.pi / 2)),
    ],
)
def test_poles_between_grid_points_are_found(text, compute_distance):
    axis = np.linspace(-2, 2, 100)
    is_pole, distances = Formula(text).poles(axis, axis), compute_distance(*np.meshgrid(axis, axis, indexing="ij"))
    assert is_pole.any()
    assert distances[is_pole].max() < 0.041


@pytest.mark.parametrize("text", ["1/(0.01 + x^2 + y^2)", "1/(1 + e^(-50x))", "x^2/2", "1/exp(999x)"])
def test_a_steep_cost_is_not_a_pole(text):
    axis = np.linspace(-2, 2, 100)
    assert not Formula(text).poles(axis, axis).any()


def test_polynomial_accepts_any_numeric_type():
    assert Formula("x^3 y - y^2/2").compute_cost(Fraction(1, 2), Fraction(4)) == -7.5
