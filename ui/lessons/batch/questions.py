"""The questions of the Batch page. Each answer is computed from the current data."""

import math

from core import Dataset, descend
from core.stochastic import descend_in_batches, shuffle_row_indices
from core.text.formatting import format_message, format_plural
from ui.framework.lesson import Question
from ui.lessons.batch.race import (
    describe_result,
    get_max_pass_count,
    run_race,
    sample_race_data,
    suggest_stochastic_alpha,
)
from ui.lessons.batch.settings import BatchContext
from ui.scene.expression import evaluate_value
from ui.scene.timeline import MAX_DENSE_STEP_COUNT
from ui.session.settings import SettingValues


def _answer_reads(context: BatchContext) -> tuple[int, str]:
    singular = "A step reads every example, and this data has only one."
    plural = "“Batch” means that each derivative adds up all {n} training examples."
    return 2, format_plural(context.data.m, singular, plural)


def _answer_cancel(context: BatchContext) -> tuple[int, str]:
    if not context.bowl.min_cost:
        return 0, format_message("Here the best line passes through every example, so both sums are 0 as well.")
    template = "The errors have a root mean square of {rms}. They cancel in both sums, up to rounding."
    return 1, format_message(template, rms=math.sqrt(2 * context.bowl.min_cost))


def _answer_furthest(context: BatchContext) -> tuple[int, str]:
    race = run_race(context)
    labels, winners = [method.label for method in race.methods], race.winners
    return labels.index(winners[0].label) if len(winners) == 1 else 3, describe_result(race)


def _answer_settles(context: BatchContext) -> tuple[int, str]:
    if not sample_race_data(context.data).bowl.min_cost:
        template = "Here one line passes through every example, so the steps shrink to nothing as it gets near."
        return 0, format_message(template)
    template = (
        "Each example pulls the line its own way, even at the minimum. So with a fixed α the steps never end. "
        "In the last pass, J is still up to {excess:2} above its minimum."
    )
    return 1, format_message(template, excess=_compute_last_pass_excess(context)[0])


def _get_settles_settings(context: BatchContext) -> SettingValues:
    """An exact fit gets enough passes to converge, if the page allows that many."""
    data, alpha = sample_race_data(context.data), suggest_stochastic_alpha(context.data, 1)
    pass_count = max(17, MAX_DENSE_STEP_COUNT // data.m)
    # Stochastic descent needs about as many steps as batch descent does with the same α.
    if not data.bowl.min_cost and (arrival_step := descend(data, alpha).arrival):
        required_count = math.ceil(1.5 * arrival_step / data.m) + 1
        pass_count = max(pass_count, required_count) if required_count <= get_max_pass_count(data) else pass_count
    return {"alpha": alpha, "passes": pass_count, "log": True}


def _describe_settles_limitation(context: BatchContext) -> str:
    """The last pass must show the long-run behaviour: convergence on an exact fit, and otherwise noise."""
    bowl, (excess, transient) = sample_race_data(context.data).bowl, _compute_last_pass_excess(context)
    is_conclusive = excess > max(2 * transient, bowl.arrival_excess) if bowl.min_cost else excess <= bowl.arrival_excess
    template = "On this data, the run cannot show what stochastic descent does at the minimum."
    return "" if is_conclusive else format_message(template)


def _compute_last_pass_excess(context: BatchContext) -> tuple[float, float]:
    """Return the largest J − min J of stochastic descent in the last pass, and that of as many steps without noise."""
    data, settings = sample_race_data(context.data), context.settings
    step_count = min(settings.passes, get_max_pass_count(data)) * data.m
    batches = shuffle_row_indices(data.m, step_count, settings.seed).reshape(-1, 1)
    last_pass = descend_in_batches(data, settings.alpha, settings.start, batches)[step_count - data.m :]
    transient = descend(data, settings.alpha, settings.start).excess(step_count - data.m)
    return float(data.bowl.excess(last_pass).max()), float(transient)


def _answer_stays(context: BatchContext) -> tuple[int, str]:
    race = run_race(context)
    max_excess = evaluate_value(race.methods[-1].track.excess).max()
    if max_excess <= race.data.bowl.arrival_excess:
        return 0, format_message("Here no example pulls hard enough to move it away from the best line.")
    template = (
        "Each example pulls its own way, and J rises by up to {excess:2}. Batch adds up the pulls first, and stays."
    )
    return 1, format_message(template, excess=max_excess)


def _get_optimum_settings(data: Dataset) -> SettingValues:
    return {"theta0": data.optimum[0], "theta1": data.optimum[1]}


QUESTIONS = {
    "reads": Question(
        "How many training examples does one step read?",
        ["One", "A few", "All of them"],
        "sums",
        _answer_reads,
        lambda _: {"steps": 20},
        free_keys=("alpha", "theta0", "theta1", "steps"),
    ),
    "cancel": Question(
        "At the minimum the step is zero. Is every error zero too?",
        ["Yes", "No"],
        "sums",
        _answer_cancel,
        lambda context: {**_get_optimum_settings(context.data), "steps": 3},
    ),
    "furthest": Question(
        "Give each method one pass over the data. Which gets furthest?",
        ["Batch", "Mini-batch", "Stochastic", "It is a tie"],
        "stochastic",
        _answer_furthest,
        lambda _: {"passes": 1},
        free_keys=("size", "seed"),
    ),
    "settles": Question(
        "Does stochastic descent converge to the minimum?",
        ["Yes, it stops", "No, it keeps moving"],
        "stochastic",
        _answer_settles,
        _get_settles_settings,
        free_keys=("size", "seed"),
        describe_limitation=_describe_settles_limitation,
    ),
    "stays": Question(
        "Start all three at the minimum. Does stochastic descent stay there?",
        ["Yes", "No"],
        "stochastic",
        _answer_stays,
        lambda context: _get_optimum_settings(sample_race_data(context.data)),
        free_keys=("size", "seed", "passes"),
    ),
}
