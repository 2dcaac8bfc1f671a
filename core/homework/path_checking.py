"""Check the history of θ that a user's program recorded."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..dataset import MAX_MAGNITUDE, Dataset
from ..errors import create_argument_error
from ..quadratic_cost import Array, Theta
from ..text.formatting import format_message
from .diagnosis.result import Diagnosis
from .diagnosis.search import Search
from .diagnosis.verdicts import VerdictBuilder
from .functions.roles import list_roles
from .parsing.answer import Log, SubmittedValue
from .simulation.exercise import Exercise
from .simulation.predictions import QUANTITIES, compute_float32_drift
from .user_data import estimate_rounding_error, is_float32, to_array

MAX_PATH_STEP_COUNT = 100_000
_RELATIVE_TOLERANCE = 1e-9


def check_path(data: Dataset, alpha: float, path: Any, start: Theta | None = None, scaled: bool = False) -> Diagnosis:
    """Diagnose `path`, the (θ₀, θ₁) of successive steps. It may begin with the start or after the first update.

    Without `start`, the run starts at (0, 0) if that reproduces `path`, and otherwise at its first row.
    """
    theta = _to_theta_rows(path)
    comparisons = _list_comparisons(data, alpha, theta, start, scaled)
    if correct := next((each for each in comparisons if each.first_wrong_step is None), None):
        summary = "Right: your path agrees with the correct run at every step, up to step {step}."
        return correct.create_diagnosis(
            Diagnosis(True, format_message(summary, step=correct.last_step), verdict="right")
        )

    reason = ""
    if any(each.first_wrong_step is None for each in _list_comparisons(data, alpha, theta[:, ::-1], start, scaled)):
        reason = "Your path is right if each row has θ₁ first. Pass each row as (θ₀, θ₁)."
    elif (theta == theta[0]).all() and tuple(theta[0]) != (start or (0, 0)):
        reason = "Every row of your path is the same. If the loop changes theta in place, append theta.copy()."
    if reason:
        return comparisons[0].create_diagnosis(Diagnosis(False, format_message(reason), verdict="undetermined"))

    for comparison in comparisons:
        builder = comparison.create_builder(is_exact=False)
        if explanations := builder.search.find_explanations(
            comparison.create_builder(is_exact=True).answer
        ) or builder.search.find_explanations(builder.answer):
            return comparison.create_diagnosis(builder.diagnose_mistake(explanations))
    latest = max(reversed(comparisons), key=lambda each: each.first_wrong_step or 0)
    builder = latest.create_builder(is_exact=False)
    return latest.create_diagnosis(builder.diagnose_unknown() if builder.has_wrong_number else builder.diagnose_match())


class _PathComparison:
    """`theta` beside the correct run of `exercise`. Its first row is the start."""

    def __init__(self, exercise: Exercise, theta: Array) -> None:
        self.search, self.theta, self.last_step = Search(exercise, has_exact_steps=True), theta, len(theta) - 1
        steps = np.arange(len(theta))
        expected = exercise.run.theta(steps)
        relative = 4 * compute_float32_drift(self.last_step) if is_float32(theta[1:]) else _RELATIVE_TOLERANCE
        # A rounded start moves the whole run, and a short hand problem has few decimals without any rounding.
        rounding_error = 3 * estimate_rounding_error(theta) if self.last_step > 8 else 0
        magnitudes = np.maximum(np.nan_to_num(abs(expected), posinf=0).max(axis=1), abs(theta[0]).max())
        self.tolerances = rounding_error + relative * magnitudes
        with np.errstate(invalid="ignore"):
            is_equal = abs(theta - expected) <= self.tolerances[:, None]
        has_overflowed = ~np.isfinite(theta) & (
            abs(expected).max(axis=1, keepdims=True) > (1e30 if relative > 1e-9 else 1e300)
        )
        wrong_steps = np.flatnonzero(~(is_equal | has_overflowed).all(axis=1))
        self.first_wrong_step = int(wrong_steps[0]) if len(wrong_steps) else None

    def create_builder(self, is_exact: bool) -> VerdictBuilder:
        """Compare the first steps, the first wrong one and a few later ones, up to the first overflow."""
        finite_count = int(np.argmin(np.append((abs(self.theta) < 1e30).all(axis=1), False)))
        sampled = {*range(1, min(finite_count, 6)), *np.linspace(0, finite_count - 1, 6).astype(int).tolist()}
        answer = [
            SubmittedValue.from_float(step, quantity, value, 0.0 if is_exact else float(self.tolerances[step]))
            for step in sorted((sampled | {self.first_wrong_step or 0}) - {0})
            for quantity, value in zip(QUANTITIES, self.theta[step].tolist(), strict=False)
        ]
        return VerdictBuilder(self.search, answer)

    def create_diagnosis(self, diagnosis: Diagnosis) -> Diagnosis:
        theta = np.where(np.isfinite(self.theta), self.theta, np.nan)
        log = Log(np.arange(float(len(theta))), theta, np.full(len(theta), np.nan))
        return replace(diagnosis, log=log, run=self.search.exercise.run)


def _list_comparisons(
    data: Dataset, alpha: float, theta: Array, start: Theta | None, scaled: bool
) -> list[_PathComparison]:
    first_start = start or (0.0, 0.0)
    has_start = np.allclose(theta[0], first_start, rtol=1e-6, atol=0)
    paths = [np.vstack([first_start, theta[1:] if has_start else theta])]
    if not has_start and not start and abs(theta[0]).max() <= MAX_MAGNITUDE:
        paths.append(theta)
    return [_PathComparison(Exercise(data, alpha, (path[0, 0], path[0, 1]), scaled), path) for path in paths]


def _to_theta_rows(path: Any) -> Array:
    if hasattr(path, "columns"):
        names = {str(name): name for name in path.columns}
        by_role = {list_roles(text, names)[:1]: name for text, name in names.items()}
        if by_role.keys() >= {("theta0",), ("theta1",)}:
            path = path[[by_role["theta0",], by_role["theta1",]]]
    rows = to_array(path)
    if rows is None and isinstance(path, list | tuple):  # Rows of tensors, or of a number and an array.
        parts = [[to_array(part) for part in (row if isinstance(row, list | tuple) else [row])] for row in path]
        if all(part is not None for row in parts for part in row):
            rows = to_array([[value for part in row if part is not None for value in part.flat] for row in parts])
    if rows is None or rows.ndim < 2 or rows[0].size != 2:
        raise create_argument_error("path", "a list, an array or a frame with one (θ₀, θ₁) in each row", path)
    if not 2 <= len(rows) <= MAX_PATH_STEP_COUNT + 1:
        raise create_argument_error("len(path)", f"from 2 to {MAX_PATH_STEP_COUNT + 1:,}", len(rows))
    return rows.reshape(-1, 2)
