"""The front page's questions. Each answer is computed from the current data."""

import math

import numpy as np

from core import descend
from core.stability import get_alpha_limit
from core.text.formatting import format_message, round_down
from ui.framework.defaults import suggest_step_count
from ui.framework.lesson import Question
from ui.framework.limitations import (
    MIN_VISIBLE_DISTANCE,
    describe_late_arrival,
    describe_start_at_minimum,
    to_chart_units,
)
from ui.framework.verdicts import compute_angle_degrees, describe_outcome, describe_stable_alphas
from ui.lessons.descent.settings import DescentContext, DescentSettings
from ui.scene.cost_charts import build_contour_axes
from ui.session.settings import SettingValues


def _answer_straight_path(context: DescentContext) -> tuple[int, str]:
    run = context.compute_run()
    angle = compute_angle_degrees(-run.gradient(0), np.subtract(run.end, run.start))
    if angle < 0.01 or not run.arrival:
        return 0, format_message("Here, straight downhill points at the minimum, so the path has no reason to bend.")
    template = (
        "Each step goes straight downhill, and that is not the way to the minimum: the first step points {angle:2}° "
        "away from it. The path goes down the steep side, then along the valley."
    )
    return 1, format_message(template, angle=angle)


def _describe_invisible_bend(context: DescentContext) -> str:
    run = context.compute_run()
    if _answer_straight_path(context)[0] == 0:
        return describe_start_at_minimum(run)
    offsets = to_chart_units(context, run.theta(context.build_timeline().ticks) - run.start)
    x, y = to_chart_units(context, np.subtract(run.end, run.start))
    # The cross product gives each step's distance from the straight line to the minimum, times that line's length.
    if abs(offsets @ (y, -x)).max() >= MIN_VISIBLE_DISTANCE * math.hypot(x, y):
        return ""
    return format_message("On this data, the contour plot cannot show the shape of the path.")


def _get_opposite_start(context: DescentContext) -> SettingValues:
    x, y = build_contour_axes(context.bowl, (0.0, 0.0))
    corner = [axis.bounds[0] + 0.85 * (axis.bounds[1] - axis.bounds[0]) for axis in (x, y)]
    start = float(x.snap_to_pixel(corner[0]).values), float(y.snap_to_pixel(corner[1]).values)
    run = descend(context.bowl, context.settings.alpha, start)
    return {"theta0": start[0], "theta1": start[1], "steps": suggest_step_count(run)}


def _answer_other_start(context: DescentContext) -> tuple[int, str]:
    if context.bowl.var_x:
        template = "J has only one valley, so every start ends at (θ₀, θ₁) = {best}."
        return 0, format_message(template, best=context.data.optimum)
    return 1, format_message("Every x is the same here, so many lines tie for best, and the start decides which one.")


def _get_large_alpha_settings(context: DescentContext) -> SettingValues:
    """Return an α just above the limit, and enough steps for J to rise well above its initial value."""
    run = descend(context.bowl, round_down(1.15 * get_alpha_limit(context.bowl), 2), context.settings.start)
    step_counts = (count for count in (20, 50, 100, 200, 500) if run.cost(count) > 3 * run.cost(0))
    return {"alpha": run.alpha, "steps": next(step_counts, 20)}


def _describe_lucky_start(context: DescentContext) -> str:
    run = context.compute_run()
    if run.fate != "converges":
        return ""
    template = "On this data, the run starts on the floor of the valley, so it cannot jump across the valley."
    return describe_start_at_minimum(run) or format_message(template)


def _answer_large_alpha(context: DescentContext) -> tuple[int, str]:
    run = context.compute_run()
    if run.fate == "converges":
        outcome = describe_outcome(run, format_message("This run"))
        return 0, f"{outcome} {format_message('That is luck: this α fails from most starts.')}"
    template = "With α = {alpha:exact} each step jumps across the valley, and in the end it lands higher each time."
    return 1, f"{format_message(template, alpha=run.alpha)} {describe_stable_alphas(context.bowl)}"


QUESTIONS: dict[str, Question[DescentSettings]] = {
    "straight": Question(
        "Will the path go straight to the minimum?",
        ["Yes, in a straight line", "No, it will bend"],
        "contour",
        _answer_straight_path,
        describe_limitation=_describe_invisible_bend,
    ),
    "elsewhere": Question(
        "Start on the other side of the valley. Where does the run end?",
        ["At the same line", "At another line"],
        "contour",
        _answer_other_start,
        _get_opposite_start,
        describe_limitation=lambda context: describe_late_arrival(context.settings.steps, context.compute_run()),
    ),
    "larger": Question(
        "Every step points downhill. Does J still fall if α is much larger?",
        ["Yes, and sooner", "No, J rises"],
        "contour",
        _answer_large_alpha,
        _get_large_alpha_settings,
        describe_limitation=_describe_lucky_start,
    ),
}
