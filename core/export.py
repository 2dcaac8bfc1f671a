"""A run as CSV, and as a NumPy script that reproduces it. Both follow the active notation."""

import ast
import inspect
import re
import textwrap
import zlib
from collections.abc import Callable

import numpy as np

from . import chapter
from .dataset import Dataset
from .interfaces import sample_steps
from .quadratic_cost import Array, Theta
from .rules import Update, get_rule_source
from .run import Run, descend
from .text.formatting import format_exact, format_message, get_hypothesis_name, round_down

MAX_DENSE_CSV_STEP_COUNT = 100_000
"""The CSV has a row for every step up to this one."""
MAX_INLINE_ROW_COUNT = 30
"""A script embeds up to this many examples. With more it loads data.csv."""

_SECONDS_PER_STEP, _SECONDS_PER_EXAMPLE = 1e-5, 5e-9
_PROGRESS_THRESHOLD_SECONDS, _MAX_SECONDS, _TRUNCATED_SECONDS = 1, 60, 10

# A script is ASCII only, so that any editor and any console can show it.
_SCRIPT = '''\
"""Batch gradient descent for one-variable linear regression, exported from Descent Lab."""

{imports}import numpy as np

{data}
m = len(x)

alpha = {alpha:exact}
theta0, theta1 = {start}
steps = {steps}


{functions}


{before}for step in range(1, steps + 1):
{loop}

print("theta0 =", theta0)
print("theta1 =", theta1)
print("J =", cost(theta0, theta1))
{after}\
'''
# The last values that a truncated script prints must be those of the requested step.
_FINAL_VALUES = """
if steps < {total_literal}:
    print(f"The values above are unfinished: the loop stopped at step {{steps:,}}.")
    print("With the exported settings, Descent Lab reaches step {total} by a formula, without a loop:")
    print("theta0 = {intercept}")
    print("theta1 = {slope}")
    print("J = {cost}")
"""
_LOAD_DATA = """\
# Export the data too, and save it beside this script as data.csv.
path = Path(__file__).with_name("data.csv")
advice = "Export the data from Descent Lab, and save it beside this script as data.csv."
try:
    x, y = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True, encoding="utf-8", ndmin=2)
except (OSError, ValueError):
    raise SystemExit("data.csv is missing, or is not two columns of numbers. " + advice)
# To run on other data, delete this check.
if zlib.crc32((np.array([x, y]) + 0.0).astype("<f8").tobytes()) != {checksum}:
    raise SystemExit("data.csv does not hold the {m} examples of this run. " + advice)"""
_PROGRESS = """\
if time.monotonic() > reported + 2:
    reported = time.monotonic()
    left = (reported - began) * (steps - step) / step
    print(f"Step {{step:,}} of {{steps:,}}. Seconds left: about {{left:,.0f}}.", flush=True)"""


def run_csv(run: Run, steps: int) -> bytes:
    """Steps 0 to `steps` at full precision. Past `MAX_DENSE_CSV_STEP_COUNT` the rows are a sample."""
    sampled_steps = sample_steps(steps, MAX_DENSE_CSV_STEP_COUNT)
    rows = np.column_stack([sampled_steps, run.theta(sampled_steps), run.cost(sampled_steps)]).tolist()
    lines = (f"{step:.0f},{theta0!r},{theta1!r},{cost!r}\n" for step, theta0, theta1, cost in rows)
    return (format_message("step,theta0,theta1,cost\n") + "".join(lines)).encode()


def get_script_step_count(m: int, steps: int) -> int:
    """Return the number of steps that the script runs: `steps`, unless that would exceed `_MAX_SECONDS`."""
    if _estimate_seconds(m, steps) <= _MAX_SECONDS:
        return int(steps)
    return max(1, int(round_down(_TRUNCATED_SECONDS / _estimate_seconds(m, 1))))


def numpy_script(data: Dataset, alpha: float, start: Theta, steps: int, update: Update, scaled: bool) -> str:
    """The chapter's loop as a script. `data` is in its original units, and its labels are never written."""
    run = descend(data.scaled() if scaled else data, alpha, start, update)
    before = [f"print({note!r}, flush=True)" for note in _build_notes(run, steps, data.m)]
    imports = ["import zlib", "from pathlib import Path"] if data.m > MAX_INLINE_ROW_COUNT else []
    loop = [_build_rule_comment(update), *(_translate_source(line) for line in get_rule_source(update))]
    if _estimate_seconds(data.m, steps) > _PROGRESS_THRESHOLD_SECONDS:
        imports.insert(0, "import time")
        before.append("began = reported = time.monotonic()")
        loop.append(format_message(_PROGRESS))
    return format_message(
        _SCRIPT,
        imports="\n".join([*imports, "\n"]) if imports else "",
        data="\n".join(_build_data_lines(data, scaled)),
        alpha=run.alpha,
        start=", ".join(map(repr, run.start)),
        steps=f"{get_script_step_count(data.m, steps):_}",
        functions="\n\n\n".join(map(_translate_source, _build_function_sources())),
        before="".join(line + "\n" for line in before),
        loop=textwrap.indent("\n".join(loop), "    "),
        after=_build_final_values(run, steps) if get_script_step_count(data.m, steps) < steps else "",
    )


def _build_final_values(run: Run, steps: int) -> str:
    intercept, slope, cost = (repr(float(value)) for value in (*run.theta(steps), run.cost(steps)))
    totals = {"total": f"{int(steps):,}", "total_literal": f"{int(steps):_}"}
    return format_message(_FINAL_VALUES, intercept=intercept, slope=slope, cost=cost, **totals)


def _build_function_sources() -> list[str]:
    """Return the chapter's h, J and derivatives, with the data as globals and one function for each derivative."""
    slopes = _extract_expressions(chapter.slopes)
    return [
        f"def h(theta0, theta1, x):\n    return {_extract_expressions(chapter.h)['return']}",
        f"def cost(theta0, theta1):\n    return {_extract_expressions(chapter.cost)['return']}",
        *(f"def dJ_dtheta{j}(theta0, theta1):\n    return {slopes[f'slope{j}']}" for j in (0, 1)),
    ]


def _extract_expressions(function: Callable[..., object]) -> dict[str, str]:
    """Return the source of the expression that `function` assigns to each name, and of the one it returns."""
    expressions = {}
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
        if isinstance(node, ast.Assign):
            expressions[ast.unparse(node.targets[0])] = ast.unparse(node.value)
        elif isinstance(node, ast.Return) and node.value:
            expressions["return"] = ast.unparse(node.value)
    return expressions


def _translate_source(source: str) -> str:
    """Convert the chapter's source for the script: each sum over i becomes a NumPy sum, in the active notation."""
    source = re.sub(r"\bsum\(\((.*) for i in range\(m\)\)\)", r"np.sum(\1)", source).replace("[i]", "")
    source = re.sub(r"\bslopes(\(.*?\))\[([01])\]", r"dJ_dtheta\2\1", source)
    return format_message(re.sub(r"\bh(?=\()", get_hypothesis_name(), source))


def _build_rule_comment(update: Update) -> str:
    if update == "simultaneous":
        return format_message("# Correct: compute both updates, then assign both.")
    return format_message("# Incorrect on purpose: the second update is computed after the first is assigned.")


def _build_data_lines(data: Dataset, scaled: bool) -> list[str]:
    if data.m <= MAX_INLINE_ROW_COUNT:
        lines = [_format_array("x", data.x), _format_array("y", data.y)]
    else:
        checksum = zlib.crc32((np.array([data.x, data.y]) + 0.0).astype("<f8").tobytes())
        lines = [format_message(_LOAD_DATA, checksum=str(checksum), m=data.m)]
    if scaled and data.bowl.var_x:
        lines.append(format_message("x = (x - x.mean()) / x.std()  # theta0 and theta1 belong to this scaled x."))
    elif scaled:
        lines.append(format_message("x = np.zeros_like(x)  # Every x is the same, so scaling leaves 0."))
    return lines


def _format_array(name: str, values: Array) -> str:
    literal = ", ".join(map(format_exact, values))
    if len(literal) > 60:
        literal = "\n" + textwrap.fill(literal, 88, initial_indent="    ", subsequent_indent="    ") + "\n"
    return f"{name} = np.array([{literal}], dtype=float)"


def _build_notes(run: Run, steps: int, m: int) -> list[str]:
    """Return the lines that the script prints first, about a loop that will overflow or is truncated."""
    notes = []
    if run.fate == "diverges":
        notes.append(format_message("This run diverges. Once its numbers overflow, NumPy warns and prints inf or nan."))
    elif run.fate == "converges" and not run.stable:
        message = "This alpha converges only from special starts, so rounding may throw the loop off."
        notes.append(format_message(message))
    if (script_steps := get_script_step_count(m, steps)) < steps:
        duration = _format_duration(_estimate_seconds(m, steps))
        notes += [
            format_message("All {total} steps would take about {time}.", total=f"{int(steps):,}", time=duration),
            format_message("This script stops at step {step}. To go further, raise `steps` in it.", step=script_steps),
        ]
    return notes


def _estimate_seconds(m: int, steps: int) -> float:
    return steps * (_SECONDS_PER_STEP + m * _SECONDS_PER_EXAMPLE)


def _format_duration(seconds: float) -> str:
    units = {"{n} years": 365 * 86_400, "{n} days": 86_400, "{n} hours": 3_600, "{n} minutes": 60}
    template, unit_seconds = next((unit for unit in units.items() if seconds >= 2 * unit[1]), ("{n} seconds", 1))
    return format_message(template, n=f"{seconds / unit_seconds:,.0f}")
