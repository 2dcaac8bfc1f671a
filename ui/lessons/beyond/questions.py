"""The questions of the Beyond page."""

import math

from core.momentum import momentum_rate
from core.stability import get_alpha_limit, safe_limit
from core.text.formatting import format_message, round_down
from ui.framework.context import InvalidSettingError
from ui.framework.lesson import Question
from ui.framework.limitations import describe_start_at_minimum
from ui.lessons.beyond.outcomes import Outcome, classify_run
from ui.lessons.beyond.runs import compute_runs
from ui.lessons.beyond.settings import BeyondContext
from ui.session.settings import SettingValues


def _classify_runs(context: BeyondContext, *names: str) -> list[Outcome]:
    """Return the outcome of each optimiser in `names`. A lecture file can ask a question without selecting them."""
    outcomes = {run.spec.name: classify_run(run) for run in compute_runs(context)}
    if not outcomes.keys() >= set(names):
        template = "This question needs these racers: {names}."
        raise InvalidSettingError("question", format_message(template, names=", ".join(names)))
    return [outcomes[name] for name in names]


def _answer_sooner(context: BeyondContext) -> tuple[int, str]:
    descent, momentum = _classify_runs(context, "descent", "momentum")
    if momentum.arrival_step < descent.arrival_step:
        reason = format_message("Along the valley the derivative keeps its sign, so momentum's steps add up.")
        return 1, " ".join([momentum.message, descent.message, reason])
    return 0 if descent.arrival_step < momentum.arrival_step else 2, " ".join([descent.message, momentum.message])


def _describe_sooner_limitation(context: BeyondContext) -> str:
    arrival_steps = [outcome.arrival_step for outcome in _classify_runs(context, "descent", "momentum")]
    return _describe_arrival_limitation(context, min(arrival_steps))


def _get_rescue_settings(context: BeyondContext) -> SettingValues:
    """Use the first step count in which momentum's error shrinks by 10⁴, or the shortest if none suffices."""
    alpha, beta = round_down(1.15 * get_alpha_limit(context.bowl), 2), 0.5
    rate = min(float(momentum_rate(context.bowl, alpha, beta)), 1.0)
    step_count = next((count for count in (60, 200, 500) if rate**count <= 1e-4), 60)
    return {"descent_alpha": alpha, "momentum_alpha": alpha, "momentum_beta": beta, "steps": step_count}


def _describe_rescue_limitation(context: BeyondContext) -> str:
    descent, momentum = _classify_runs(context, "descent", "momentum")
    if limitation := _describe_arrival_limitation(context, momentum.arrival_step):
        return limitation
    return "" if descent.is_failure else format_message("On this data, plain descent does not fail from this start.")


def _describe_arrival_limitation(context: BeyondContext, arrival_step: float) -> str:
    """The message is shown before the question is answered, so it names no optimiser."""
    if arrival_step < math.inf:
        return describe_start_at_minimum(context.compute_run())
    return format_message("On this data, {n} steps are too few to show how the race ends.", n=context.settings.steps)


def _answer_rescue(context: BeyondContext) -> tuple[int, str]:
    template = (
        "Across the valley the derivative changes sign at each step, so the velocity cancels part of each jump. "
        "Plain descent is safe for α up to {limit:exact}. Momentum multiplies that limit by 1 + β."
    )
    return 1, format_message(template, limit=safe_limit(context.bowl))


def _answer_flat(context: BeyondContext) -> tuple[int, str]:
    descent, newton = _classify_runs(context, "descent", "newton")
    template = "Newton's method looks for a point where both derivatives are zero, and a saddle is such a point."
    return int(newton.arrival_step == math.inf), " ".join([format_message(template), newton.message, descent.message])


QUESTIONS = {
    "sooner": Question(
        "Plain descent and momentum each get settings that suit them. Which converges first?",
        ["Plain descent", "Momentum", "Neither is first"],
        "race",
        _answer_sooner,
        lambda _: {"racers": ("descent", "momentum")},
        describe_limitation=_describe_sooner_limitation,
    ),
    "rescue": Question(
        "This α is too large for plain descent. Keep it, and add momentum with β = 0.5. What happens?",
        ["It diverges even faster", "It converges"],
        "momentum",
        _answer_rescue,
        _get_rescue_settings,
        describe_limitation=_describe_rescue_limitation,
    ),
    "flat": Question(
        "Newton's method uses the curvature as well as the gradient. Where does it end from this start?",
        ["At a minimum", "At the saddle"],
        "saddle",
        _answer_flat,
        lambda _: {"racers": ("descent", "newton"), "steps": 100},
    ),
}
