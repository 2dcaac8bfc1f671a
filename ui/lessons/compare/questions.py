"""The Compare page's questions. Each answer is computed from the current data."""

from core.rules import get_assigned_names
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.defaults import suggest_step_count
from ui.framework.lesson import Question
from ui.framework.limitations import MIN_VISIBLE_DISTANCE, describe_late_arrival, describe_start_at_minimum
from ui.framework.verdicts import compute_angle_degrees
from ui.lessons.compare.limitations import describe_centred_data, describe_overlapping_paths
from ui.lessons.compare.line_by_line import describe_first_step
from ui.lessons.compare.shared import RULES, describe_outcomes
from ui.session.settings import SettingValues

_MIN_VISIBLE_DEGREES = 1


def _answer_changed_line(context: LessonContext) -> tuple[int, str]:
    line = get_assigned_names("sequential").index("temp1")
    sentence = format_message("Line {line} reads the new θ₀.", line=line + 1)
    return line, f"{sentence} {describe_first_step(context.compute_run('sequential'))}"


def _answer_end_point(context: LessonContext) -> tuple[int, str]:
    correct, incorrect = context.compute_run(), context.compute_run("sequential")
    if not context.bowl.var_x and correct.end != incorrect.end:
        template = "Every x is the same here, so many lines tie for best, and the rules pick different ones."
        return 0, format_message(template)
    if not context.bowl.mean_x:
        return 1, format_message("Here even the paths are the same, because the mean of x is 0.")
    return 1, format_message("Both head for {best}, but only one path is gradient descent.", best=correct.end)


def _answer_swapped_order(context: LessonContext) -> tuple[int, str]:
    if not context.bowl.mean_x:
        return 0, format_message("The mean of x is 0 here, so neither derivative depends on the other parameter.")
    template = (
        "The correct rule takes both derivatives before it changes anything, so its order cannot matter. "
        "The incorrect one first steps to {theta0_first}, or to {theta1_first}."
    )
    return 1, format_message(
        template,
        theta0_first=tuple(context.compute_run("sequential").theta(1)),
        theta1_first=tuple(context.compute_run("theta1_first").theta(1)),
    )


def _answer_first_arrival(context: LessonContext) -> tuple[int, str]:
    correct, incorrect = context.compute_run(), context.compute_run("sequential")
    step_difference = (correct.arrival or 0) - (incorrect.arrival or 0)
    conclusion = format_message(
        "Sooner is not the same as correct: the sequential rule is another algorithm, coordinate descent."
    )
    choice = 0 if step_difference < 0 else 1 if step_difference else 2
    return choice, f"{describe_outcomes(correct, incorrect)} {conclusion}"


def _get_arrival_settings(context: LessonContext) -> SettingValues:
    """Return enough steps for both rules to arrive."""
    return {"steps": max(suggest_step_count(context.compute_run(rule)) for rule in RULES)}


def _describe_invisible_angle(context: LessonContext) -> str:
    run = context.compute_run("sequential")
    if compute_angle_degrees(run.gradient(0), run.slopes(0)) >= _MIN_VISIBLE_DEGREES:
        return ""
    overlap = format_message("On this data, the first steps of the two rules are too close together to tell apart.")
    return describe_centred_data(context) or describe_start_at_minimum(run) or overlap


def _describe_invisible_end(context: LessonContext) -> str:
    late_arrival = describe_late_arrival(context.settings.steps, *map(context.compute_run, RULES))
    return late_arrival or describe_overlapping_paths(context)


def _describe_invisible_lead(context: LessonContext) -> str:
    runs = list(map(context.compute_run, RULES))
    earlier, later = sorted(run.arrival or 0 for run in runs)
    if limitation := describe_late_arrival(context.settings.steps, *runs) or describe_start_at_minimum(runs[0]):
        return limitation
    if 0 < later - earlier < MIN_VISIBLE_DISTANCE * later:
        return format_message("On this data, the two rules converge too close together to tell apart on the chart.")
    return ""


QUESTIONS: dict[str, Question] = {
    "changed": Question(
        "In the incorrect rule, which line takes a derivative after θ₀ has changed?",
        ["Line 1", "Line 2", "Line 3", "Line 4"],
        "lines",
        _answer_changed_line,
        lambda _: {"steps": 1},
        describe_limitation=_describe_invisible_angle,
    ),
    "ending": Question(
        "Does the incorrect rule end at a wrong line?",
        ["Yes, at another line", "No, at the same line"],
        "paths",
        _answer_end_point,
        _get_arrival_settings,
        describe_limitation=_describe_invisible_end,
    ),
    "swap": Question(
        "Update θ₁ before θ₀. Which rule's path changes?",
        ["Neither", "Only the incorrect rule's", "Both"],
        "order",
        _answer_swapped_order,
        describe_limitation=lambda context: describe_overlapping_paths(context, ("sequential", "theta1_first")),
    ),
    "first": Question(
        "Which rule converges first?",
        ["The correct one", "The incorrect one", "They tie"],
        "sooner",
        _answer_first_arrival,
        _get_arrival_settings,
        describe_limitation=_describe_invisible_lead,
    ),
}
