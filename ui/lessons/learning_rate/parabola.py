"""Descent with θ₀ held at 0, where J is a parabola in θ₁."""

from collections.abc import Sequence

from core import Run, descend
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message, round_down
from ui.framework import controls
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene.cost_charts import build_parabola_chart
from ui.scene.scene import Chart
from ui.scene.tracks import Track


def compute_run(context: LearningRateContext, alpha: float) -> Run:
    return descend(context.bowl.fix_intercept(), alpha, (0.0, context.settings.theta1))


def suggest_start_slope(bowl: QuadraticCost) -> float:
    """Return θ₁ = 0, unless that is too near the minimum for the run to be visible."""
    typical_slope = bowl.scale_y / (bowl.std_x or 1.0)
    return 0.0 if abs(bowl.best_slope) > 0.2 * typical_slope else -round_down(typical_slope)


def build_chart(context: LearningRateContext, tracks: Sequence[Track]) -> Chart:
    """Return the parabola with the tracks' paths and a draggable start."""
    bowl = context.bowl.fix_intercept()
    chart = build_parabola_chart(bowl, context.settings_before_drag.theta1, tracks)
    chart.x.label = format_message("θ₁")  # On this page "slope" is the tangent's.
    start = Track.from_theta(bowl, (0.0, context.start[1]), "", {})
    chart.marks.append(controls.build_start_handle(start.theta1, start.cost, "x"))
    chart.click_action, chart.hint = "start", format_message("Drag the start")
    return chart


def describe_fixed_intercept() -> str:
    return format_message("θ₀ is held at 0 here, so the best line is the best one through (0, 0).")
