"""Sentences about the run itself, and about where to look for a cause."""

import math
from collections.abc import Sequence

import numpy as np

from ...dataset import MAX_MAGNITUDE
from ...run import descend
from ...stability import get_alpha_limit, get_condition_number, safe_limit
from ...text.formatting import format_message, round_down
from ..parsing.answer import Answer, SubmittedValue, list_steps_after_start
from ..simulation.exercise import Exercise
from ..simulation.simulator import compute_gains
from .explanations import Explanation
from .search import Search

_MAX_CONDITION_NUMBER = 30


def join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def format_list(items: Sequence[str]) -> str:
    if len(items) == 1:
        return items[0]
    return format_message("{first} and {last}", first=", ".join(items[:-1]), last=items[-1])


def describe_divergence(exercise: Exercise) -> str:
    run = exercise.run
    if run.fate == "converges":
        return ""
    fate = "α is too large, so even a correct run diverges. On this data, any α up to {limit:exact} converges."
    if run.fate == "cycles":
        fate = "α is too large, so even a correct run never settles. On this data, any α up to {limit:exact} converges."
    suggestion = format_message("Scale x to allow a larger α.") if _is_ill_conditioned(exercise) else ""
    return join_sentences(format_message(fate, limit=safe_limit(run.bowl)), suggestion)


def describe_slow_convergence(exercise: Exercise, step: int) -> str:
    """Explain why a correct loop is still far from the minimum at `step`, or return an empty string."""
    run = exercise.run
    if step < 5 or run.fate != "converges" or run.arrival is None or step >= run.arrival:
        return ""
    minimum = run.end
    is_far = math.sqrt(2 * run.excess(step)) > 0.05 * run.bowl.scale_y
    if not is_far and math.dist(run.theta(step), minimum) <= 0.2 * math.hypot(*minimum):
        return ""
    verdict = format_message(
        "The run has not converged: it is still far from the minimum at (θ₀, θ₁) = {best}, and needs {arrival} "
        "steps to converge.",
        best=minimum,
        arrival=run.arrival,
    )
    scaled = descend(exercise.standardised, 0.1).arrival if _is_ill_conditioned(exercise) else None
    if scaled and scaled < run.arrival:
        suggestion = format_message(
            "Scale x: with standardised x and α = 0.1, a run from (0, 0) converges at step {step}.", step=scaled
        )
    elif run.alpha < get_alpha_limit(run.bowl) / 4:
        suggestion = format_message(
            "Make more steps, or use a larger α, up to {limit:exact}.", limit=safe_limit(run.bowl)
        )
    else:
        suggestion = format_message("Make more steps.")
    return join_sentences(verdict, suggestion)


def describe_induced_divergence(search: Search, explanation: Explanation) -> str:
    """Return a sentence if `explanation` makes a stable run diverge, and otherwise an empty string."""
    exercise, program = search.exercise, explanation.program
    if not exercise.run.stable or not program.is_affine:
        return ""
    with np.errstate(all="ignore"):
        step = np.eye(4) + search.simulator.get_increment(program)[:4, :4]
    if np.isfinite(step).all() and abs(np.linalg.eigvals(step)).max() <= 1 + 1e-9:
        return ""
    (gain0, gain1), limit = compute_gains(exercise, program), safe_limit(exercise.run.bowl)
    changes_only_gain = all(
        name in ("m_power", "factor", "divisor", "alpha_factor", "alpha_power") for name in explanation.update_fields
    )
    if changes_only_gain and gain0 == gain1:
        return format_message(
            "This mistake turns α into {alpha}, which is too large. On this data, any α up to {limit:exact} converges.",
            alpha=gain0 * exercise.alpha,
            limit=limit,
        )
    return format_message("With this mistake the run diverges, although a correct one converges at this α.")


def suggest_smaller_alpha(exercise: Exercise) -> str:
    """Return a sentence if a common factor in the gradient is enough to make this α diverge."""
    bowl = exercise.run.bowl
    templates = (
        (2, "With 2/m in the gradient in place of 1/m this α is too large, so try a smaller α, such as {alpha:exact}."),
        (
            exercise.data.m,
            "With no 1/m in the gradient this α is too large, so try a smaller α, such as {alpha:exact}.",
        ),
    )
    for gain, template in templates:
        if gain * exercise.alpha > get_alpha_limit(bowl):
            return format_message(template, alpha=round_down(safe_limit(bowl) / gain / 2))
    return ""


def suggest_step_count(explanation: Explanation, step: int) -> str:
    """The student may have printed an early value on purpose, and left the step count as it was."""
    if "one_step" in explanation.ids:
        return format_message("If you meant to make only one step, set the steps to 1.")
    if "no_update" in explanation.ids and step:
        return format_message("If you meant to check the values before the first step, set the steps to 0.")
    return ""


def suggest_cause(exercise: Exercise, answer: Answer, wrong_values: Answer) -> str:
    """Return a debugging hint for an answer that no known mistake reproduces."""
    run, steps = exercise.run, list_steps_after_start(answer)
    if len(steps) > 1 and any(0 < step < wrong_values[0].step for step in steps):
        return suggest_late_cause()
    if _is_correct_from_first_row(exercise, answer):
        return format_message("Each later row follows correctly from your first row, so check your starting θ₀ and θ₁.")
    size = max(1.0, *abs(run.theta(steps[-1])).tolist(), *map(abs, run.start))
    thetas = [submitted for submitted in wrong_values if submitted.quantity != "J"]
    if (
        run.stable
        and len(steps) == 1
        and any(abs(submitted.number.get_nearest_reading(0)) > 1e6 * size for submitted in thetas)
    ):
        return format_message(
            "Your run has diverged, and a correct one converges at this α. {advice}", advice=suggest_early_log()
        )
    if len(steps) > 1:
        return format_message("Check that your data, α and start are the same as here. Then run the tiny test.")
    return format_message(
        "Check that your data, α and start are the same as here. Then give every digit, or run the tiny test."
    )


def suggest_late_cause() -> str:
    return format_message(
        "The steps before it are right, so look for what changes as the loop goes on: α, a sum that is not reset, "
        "or a test that stops the loop."
    )


def suggest_early_log() -> str:
    return format_message(
        "Print θ₀, θ₁ and J at each of the first three steps and paste those lines, or run the tiny test."
    )


def _is_correct_from_first_row(exercise: Exercise, answer: Answer) -> bool:
    """Return whether the log `answer` is a correct run from its own first θ, with enough digits to show it."""
    rows: dict[int, list[SubmittedValue]] = {}
    for submitted in answer:
        if submitted.quantity != "J" and submitted.number.is_finite:
            rows.setdefault(submitted.step, []).append(submitted)
    complete_rows = {step: row for step, row in rows.items() if len(row) == 2}
    theta = np.array([[submitted.number.get_nearest_reading(0) for submitted in row] for row in complete_rows.values()])
    if len(complete_rows) < 3 or abs(theta).max() > MAX_MAGNITUDE:
        return False
    tolerance = (
        4 * max(submitted.number.last_digit_value for submitted in complete_rows[min(complete_rows)])
        + 1e-9 * abs(theta).max()
    )
    units = np.array([[submitted.number.last_digit_value for submitted in row] for row in complete_rows.values()])
    run = descend(exercise.run.bowl, exercise.alpha, (theta[0, 0], theta[0, 1]))
    is_correct = (abs(run.theta(np.array(list(complete_rows)) - min(complete_rows)) - theta) <= tolerance + units).all()
    return bool(is_correct and abs(theta[1] - theta[0]).min() > 100 * tolerance)


def describe_skipped(search: Search) -> str:
    sentences = []
    if search.skipped:
        titles = [
            format_message("“{title}”", title=format_message(mistake.title, **mistake.slots))
            for mistake in search.skipped
        ]
        sentences.append(
            format_message("This run is too large to try these mistakes: {titles}.", titles=format_list(titles))
        )
    if search.has_skipped_combinations:
        sentences.append(
            format_message("An update inside the loop over the examples was not combined with other mistakes.")
        )
    return join_sentences(*sentences, format_message("The tiny test tries them all.")) if sentences else ""


def _is_ill_conditioned(exercise: Exercise) -> bool:
    return not exercise.scaled and get_condition_number(exercise.run.bowl) > _MAX_CONDITION_NUMBER
