"""The Learning rate page's questions. Each answer is computed from the current data."""

from core import descend
from core.stability import get_alpha_limit
from core.text.formatting import format_message, round_down
from ui.framework.defaults import suggest_settings
from ui.framework.lesson import Question
from ui.framework.limitations import describe_start_at_minimum
from ui.framework.verdicts import describe_outcome, describe_stable_alphas
from ui.lessons.learning_rate import parabola, race, scaling
from ui.lessons.learning_rate.settings import LearningRateContext, LearningRateSettings
from ui.session.settings import SettingValues


def _answer_winner(context: LearningRateContext) -> tuple[int, str]:
    runs = race.compute_parabola_runs(context)
    winner, *others = race.sort_by_arrival(runs)
    if all(run.arrival == winner.arrival for run in others):
        return 3, format_message("Every run starts at a minimum here, so α changes nothing.")
    choice = 0 if winner is runs[0] else 2 if winner is runs[-1] else 1
    explanation = format_message("A smaller α is slow, and a larger one overshoots.")
    return choice, f"{race.describe_winner(winner, context)} {explanation}"


def _describe_flat_parabola(context: LearningRateContext) -> str:
    return describe_start_at_minimum(parabola.compute_run(context, context.settings.alpha))


def _answer_step_lengths(context: LearningRateContext) -> tuple[int, str]:
    run = parabola.compute_run(context, context.settings.alpha)
    first, tenth = run.alpha * abs(run.gradient([0, 9])[:, 1])
    if not first:
        return 1, format_message("J is flat here, so every step has length 0.")
    template = "The derivative shrinks, and so does the step. Step 1 moves θ₁ by {first:3}, and step 10 by {tenth:3}."
    return 0, format_message(template, first=first, tenth=tenth)


def _get_minimum_start_settings(context: LearningRateContext) -> SettingValues:
    bowl = context.bowl.fix_intercept()
    return {"theta1": bowl.best_slope, "alpha": round_down(0.9 * get_alpha_limit(bowl), 2), "steps": 5}


def _answer_minimum_start(context: LearningRateContext) -> tuple[int, str]:
    template = "At the minimum the tangent is flat. A derivative of 0 gives a step of 0, so θ₁ stays at {theta1}."
    return 0, format_message(template, theta1=context.settings.theta1)


def _get_tenfold_settings(context: LearningRateContext) -> SettingValues:
    return {"alpha": float(f"{10 * suggest_settings(context.bowl)['alpha']:.1g}"), "steps": 20}


def _format_tenfold_prompt(context: LearningRateContext) -> str:
    template = "α = {safe_alpha:exact} is safe. Make it ten times larger, α = {alpha:exact}. When does it converge?"
    return format_message(template, safe_alpha=suggest_settings(context.bowl)["alpha"], alpha=context.settings.alpha)


def _answer_tenfold(context: LearningRateContext) -> tuple[int, str]:
    runs = descend(context.bowl, suggest_settings(context.bowl)["alpha"], context.settings.start), context.compute_run()
    outcomes = [describe_outcome(run, format_message("α = {alpha:exact}", alpha=run.alpha)) for run in runs]
    # Ten times the suggested α exceeds the limit, so only a run that starts at the minimum arrives.
    return 1 if runs[1].fate == "converges" else 2, " ".join([*outcomes, describe_stable_alphas(context.bowl)])


def _answer_scaling(context: LearningRateContext) -> tuple[int, str]:
    unscaled, scaled = scaling.compute_runs(context)
    step_difference = (unscaled.arrival or 0) - (scaled.arrival or 0)
    return 1 if step_difference > 0 else 0 if step_difference else 2, scaling.describe_arrivals(unscaled, scaled)


QUESTIONS: dict[str, Question[LearningRateSettings]] = {
    "winner": Question(
        "Which α converges first?",
        ["Smallest", "In between", "Largest", "A tie"],
        "race",
        _answer_winner,
        describe_limitation=_describe_flat_parabola,
    ),
    "lengths": Question(
        "α stays fixed. How long will the later steps be?",
        ["Shorter", "The same", "Longer"],
        "tangent",
        _answer_step_lengths,
        describe_limitation=_describe_flat_parabola,
    ),
    "bottom": Question(
        "Start exactly at the minimum, with a large α. How far does θ₁ move?",
        ["Not at all", "A little", "A long way"],
        "tangent",
        _answer_minimum_start,
        _get_minimum_start_settings,
    ),
    "tenfold": Question(
        "Take a safe α, and make it ten times larger. When does the run converge?",
        ["Ten times sooner", "At the same step", "Never"],
        "curve",
        _answer_tenfold,
        _get_tenfold_settings,
        describe_limitation=lambda context: describe_start_at_minimum(context.compute_run()),
        format_prompt=_format_tenfold_prompt,
    ),
    "units": Question(
        "Each run has a safe α of its own. Which converges first?",
        ["x in its own units", "x scaled", "A tie"],
        "scaling",
        _answer_scaling,
    ),
}
