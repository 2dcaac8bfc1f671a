"""The classification of how each run ends, and the messages that describe it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.momentum import momentum_limit
from core.optimisers import Descent, Momentum, Nesterov
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message
from core.text.rounding import round_within
from ui.lessons.beyond.objectives import Objective
from ui.lessons.beyond.runs import LOOKAHEAD_STEP_COUNT, OptimiserRun
from ui.lessons.beyond.stationary_points import GeneralCost, StationaryPoint, find_stationary_point
from ui.scene.widgets import Paragraph

_NON_MINIMUM_TEMPLATES = {
    "saddle": "{name} comes to the saddle at {theta} at step {step}. That is not a minimum.",
    "maximum": "{name} comes to the peak at {theta} at step {step}. That is not a minimum.",
    "plateau": "{name} is on flat ground from step {step}.",
}


class Outcome(NamedTuple):
    message: str
    arrival_step: float = math.inf
    """The step from which the run stays at a minimum."""
    is_failure: bool = False


def classify_run(run: OptimiserRun) -> Outcome:
    cost = run.objective.cost
    with np.errstate(all="ignore"):
        return _classify_quadratic(run, cost) if isinstance(cost, QuadraticCost) else _classify_general(run, cost)


def build_race_verdict(runs: Sequence[OptimiserRun]) -> Paragraph:
    """Describe every run, in order of arrival."""
    outcomes = sorted(map(classify_run, runs), key=lambda outcome: (outcome.arrival_step, outcome.is_failure))
    tone = "bad" if any(outcome.is_failure for outcome in outcomes) else "plain"
    return Paragraph(" ".join(outcome.message for outcome in outcomes), tone)


def _classify_quadratic(run: OptimiserRun, cost: QuadraticCost) -> Outcome:
    name, last_step, optimiser = format_message(run.spec.label), run.step_count, run.optimiser
    excess = cost.excess(run.path)
    is_near = np.sqrt(2 * excess) <= cost.arrival_tolerance
    has_increased = not excess[-1] <= excess[0]  # NaN counts as an increase.
    if has_increased and isinstance(optimiser, Descent | Momentum | Nesterov):
        limit = momentum_limit(cost, getattr(optimiser, "beta", 0), isinstance(optimiser, Nesterov))
        if optimiser.alpha > limit * (1 + 1e-12):
            return Outcome(format_message("{name} diverges: its α is too large.", name=name), is_failure=True)
    if (step := _find_arrival_step(is_near)) <= last_step:
        return Outcome(format_message("{name} converges at step {step}.", name=name, step=step), step)
    near_counts = np.convolve(is_near, np.ones(LOOKAHEAD_STEP_COUNT), "valid")[: last_step + 1]
    if len(entry_steps := np.flatnonzero(near_counts == LOOKAHEAD_STEP_COUNT)):
        entry_step = int(entry_steps[0])
        exit_step = entry_step + int(is_near[entry_step:].argmin())
        template = "{name} reaches the best line at step {entry_step}, but leaves it again at step {exit_step}."
        return Outcome(format_message(template, name=name, entry_step=entry_step, exit_step=exit_step))
    if not excess[last_step] <= excess[0]:
        template = "{name} is higher at step {step} than at its start."
        return Outcome(format_message(template, name=name, step=last_step), is_failure=True)
    return Outcome(format_message("{name} has not converged by step {step}.", name=name, step=last_step))


def _classify_general(run: OptimiserRun, cost: GeneralCost) -> Outcome:
    name, last_step, path = format_message(run.spec.label), run.step_count, run.path
    objective, window = run.objective, run.objective.window
    costs, tolerance = cost.cost(path[: last_step + 1]), window.tolerance
    is_finite = np.isfinite(costs) & np.isfinite(path[: last_step + 1]).all(axis=1)
    if not is_finite.all():
        step = int(is_finite.argmin())
        return Outcome(format_message(_select_non_finite_template(run, step), name=name, step=step), is_failure=True)

    final_theta = path[-1, 0], path[-1, 1]
    near_minima = [minimum for minimum in objective.minima if math.dist(minimum.theta, final_theta) <= tolerance]
    point = near_minima[0] if near_minima else find_stationary_point(cost, final_theta, tolerance)
    if point and (step := _find_arrival_step(np.hypot(*(path - point.theta).T) <= tolerance)) <= last_step:
        margin = tolerance / 4
        theta = tuple(round_within(value, margin) if abs(value) > margin else 0.0 for value in point.theta)
        template = _NON_MINIMUM_TEMPLATES.get(point.kind) or _select_arrival_template(point, objective)
        arrival_step = step if point.kind == "minimum" else math.inf
        return Outcome(format_message(template, name=name, step=step, theta=theta), arrival_step)

    template = "{name} is at J = {cost:3} at step {step}."
    if window.enclose_point(path[0]).compute_distance(path[last_step]) > 1:
        template = "{name} is outside the contour plot at step {step}, at J = {cost:3}."
    elif objective.minima:
        template = "{name} has not converged by step {step}."
    return Outcome(format_message(template, name=name, step=last_step, cost=costs[-1]), is_failure=costs[-1] > costs[0])


def _find_arrival_step(is_near: NDArray[np.bool_]) -> int:
    """Return the index from which every element of `is_near` is true."""
    return int(np.flatnonzero(~is_near).max(initial=-1)) + 1


def _select_arrival_template(minimum: StationaryPoint, objective: Objective) -> str:
    if objective.minima == [minimum] and objective.min_cost is not None:
        return "{name} converges at step {step}."
    if objective.has_cost_below(minimum):
        return "{name} converges to the local minimum {theta} at step {step}."
    return "{name} converges to the minimum {theta} at step {step}."


def _select_non_finite_template(run: OptimiserRun, step: int) -> str:
    """`step` is the first at which θ or J is not finite."""
    path = run.path
    if not step:
        return "{name} cannot start, as J has no finite value there."
    if run.state_series["alpha"][step] == math.inf:
        return "{name} finds no end to the way down at step {step}."
    if run.objective.window.compute_distance(path[step - 1 : step + 1]).max() > 1e6:
        return "{name} diverges, and has no finite J at step {step}."
    if np.isfinite(path[step]).all():
        return "{name} lands where J has no finite value at step {step}."
    return "{name} cannot make step {step}, as it needs a derivative that has no finite value there."
