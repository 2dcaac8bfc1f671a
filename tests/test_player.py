"""The committed bundle matches its source, and the player evaluates and formats numbers as Python does."""

import itertools
import json
import os
import subprocess
from functools import partial

import msgspec
import numpy as np
import pytest

from core.formula import Formula
from core.formula.expression_graph import FUNCTIONS
from core.step_search import bracket_first_minimum
from core.text.formatting import format_count, format_number
from scripts.generate_protocol import OUTPUT_PATH, generate_typescript
from scripts.harness import ROOT
from tests.support import evaluate_scenes, flatten_payload
from ui.exports.html_document import SCRIPT, build_html_document
from ui.scene.chrome import PageChrome
from ui.scene.expression import (
    OPERATIONS,
    Expression,
    create_constant,
    solve_linear_recurrence,
    take_element,
    take_last_frame,
    trace_loop,
    with_precomputed_value,
)
from ui.scene.scene import Layout, Scene
from ui.scene.serialization import build_payload
from ui.scene.text import format_expression
from ui.scene.timeline import Timeline

SPECIAL_VALUES = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.03125,
    2.75,
    -3.0,
    710.0,
    -750.0,
    1e-310,
    1e200,
    -1e200,
    np.inf,
    -np.inf,
    np.nan,
]
EDGE_CASE_FORMULAS = ["x^y", "2^x", "x^0.3", "x^-1", "x^9", "x/y", "1/(-x)", "y + 0 log(x)", "log(x) * 0 + y", "3"]


def evaluate_in_player(parts, ticks=(0,)):
    """Return `parts` as the player evaluates them, at each of `ticks`."""

    scene = Scene([], Layout("", ""), Timeline(np.array(ticks)), article=parts)
    scene = flatten_payload(json.loads(msgspec.json.encode(build_payload(scene, PageChrome("", "", "")))))
    return [result["article"] for result in evaluate_scenes([(scene, int(tick), {}) for tick in ticks])]


def test_the_bundle_is_built_from_the_source(tmp_path):
    subprocess.run(["npm", "run", "--silent", "build"], cwd=ROOT, env=os.environ | {"OUT": str(tmp_path)}, check=True)
    for name in "player.js", "player.css":
        assert (tmp_path / name).read_bytes() == (ROOT / "static" / name).read_bytes(), "Run `make player`."
        assert b"</script" not in (tmp_path / name).read_bytes()


@pytest.mark.parametrize("package", ["gifenc", "preact"])
def test_bundle_and_exports_include_the_licence_of(package):
    (licence,) = (ROOT / "node_modules" / package).glob("LICENSE*")
    for text in SCRIPT, build_html_document("", []):
        assert " ".join(licence.read_text("utf-8").split()) in " ".join(text.split())


def test_the_typescript_protocol_is_generated_from_the_structs():
    assert OUTPUT_PATH.read_text("utf-8") == generate_typescript(), "Run `make player`."


def test_number_formatting_matches_python():
    rng = np.random.default_rng(1)
    values = [0.0, 1.03125, 2.5, 0.5, 9999.5, 99999.5, 9999999.5, 1e7, 9.99995e-5, 1e-4, 5e-324, 1e300, 1e21, np.inf]
    values += [*(rng.normal(size=300) * 10.0 ** rng.integers(-9, 12, 300)), *(rng.integers(0, 2**14, 200) / 64)]
    cases = [(sign * float(value), digits) for value in values for sign in (1, -1) for digits in (1, 4, 5, 9)]
    assert evaluate_in_player([format_expression(create_constant(value), digits) for value, digits in cases]) == [
        [format_number(*case) for case in cases]
    ]
    counts = [0, 999, 1000, 10**12]
    assert evaluate_in_player([format_expression(n, 0) for n in counts]) == [list(map(format_count, counts))]


def assert_player_matches(expressions, expected):
    """`expected` has a row for each expression and a column for each frame.

    JSON has null for both NaN and ±inf, so the arctangent of each value is compared too.
    """
    ticks = range(np.shape(expected)[1])
    actual = np.array(evaluate_in_player([expressions, list(map(np.atan, expressions))], ticks), dtype=float)
    np.testing.assert_allclose(actual[:, 0].T, np.where(np.isinf(expected), np.nan, expected), rtol=1e-12)
    np.testing.assert_allclose(actual[:, 1].T, np.atan(expected), rtol=1e-12)


def trace_one_iteration(function, columns):
    """Return `function` of each row of `columns`, computed in the body of a loop. Frame k has the result of row k."""
    tables, steps = list(map(create_constant, columns)), create_constant(np.arange(len(columns[0])) + 1)
    return trace_loop(lambda k, _: [function(*(take_element(table, k) for table in tables))], [0.0], steps)[0]


@pytest.mark.parametrize("op", sorted(OPERATIONS.keys() - {"take", "last"}))
def test_each_operation_matches_python(op):
    """Each is evaluated for one frame, for all frames, and in a loop."""
    columns = np.array(list(itertools.product(SPECIAL_VALUES, repeat=2))).T
    function = partial(Expression, op)
    if op == "where":
        columns = [*columns, columns[1] + 1]
    elif op == "round_significant":
        columns = [columns[0], np.full(len(columns[0]), 2)]
    elif getattr(OPERATIONS[op], "nin", 2) == 1:
        columns = [np.array(SPECIAL_VALUES)]
    expression = function(*map(create_constant, columns))
    whole_series = take_element(expression, create_constant(np.arange(len(columns[0]))))
    assert_player_matches([expression, whole_series, trace_one_iteration(function, columns)], [expression.values] * 3)


def test_the_last_frame_is_the_same_at_every_frame():
    last = take_last_frame(create_constant(np.array([1.0, 2.0, 3.0])) * 2)
    assert evaluate_in_player([last, take_last_frame(5.0)], range(3)) == [[last.values, 5]] * 3 == [[6, 5]] * 3


def test_precomputed_values_reach_the_player_unchanged():
    values = np.array(SPECIAL_VALUES)
    assert_player_matches([with_precomputed_value(create_constant(np.zeros(len(values))), values)], [values])


@pytest.mark.parametrize("text", [*(f"{name}(x) y" for name in FUNCTIONS if name != "negate"), *EDGE_CASE_FORMULAS])
def test_a_traced_formula_and_its_derivatives_match_python(text):
    formula, points = Formula(text), np.array(list(itertools.product(SPECIAL_VALUES, [-1.5, 0.0, 2.0])))
    theta = list(map(create_constant, points.T))
    traced = [formula.compute_cost(*theta), *formula.slopes(*theta), *formula.compute_second_derivatives(*theta)]
    expected = [formula.cost(points), *formula.gradient(points).T, *formula.hessian(points).reshape(-1, 4).T]
    assert_player_matches(traced, expected)


@pytest.mark.parametrize("tolerance", [0.0, 0.5, np.inf])
def test_the_search_for_a_first_minimum_matches_python(tolerance):
    def function(x):
        return np.sin(3 * x) - np.log(x) + 1 / (x - 4)

    grid, offsets = np.linspace(0, 1, 41), np.linspace(-9, 5, 29)
    with np.errstate(all="ignore"):
        expected = np.array([bracket_first_minimum(5.0, offset, grid, function, tolerance) for offset in offsets]).T

    def search(offset):
        return bracket_first_minimum(create_constant(5.0), offset, grid, function, tolerance)

    in_loop = trace_one_iteration(lambda offset: search(offset)[1], [offsets])
    assert_player_matches([*search(create_constant(offsets)), in_loop], [*expected, expected[1]])


def test_doubling_and_looping_match_a_plain_loop():
    rng, ticks = np.random.default_rng(2), [0, 1, 2, 77, 300]
    matrix, start, gains = rng.normal(size=(4, 4)) / 50, rng.normal(size=4), rng.uniform(0.9, 1.1, 300)
    steps, table = create_constant(np.array(ticks)), create_constant(gains)
    expected = [np.linalg.matrix_power(np.eye(4) - matrix, k) @ start for k in ticks]
    assert np.array(
        evaluate_in_player(solve_linear_recurrence(matrix.tolist(), start.tolist(), steps), ticks=ticks)
    ) == pytest.approx(np.array(expected))
    state = trace_loop(lambda k, state: [state[0] * take_element(table, k), state[1] + state[0]], [1.0, 0.0], steps)
    products = np.cumprod([1, *gains])
    assert np.array(evaluate_in_player(state, ticks=ticks)) == pytest.approx(
        np.array([[products[k], products[:k].sum()] for k in ticks])
    )
