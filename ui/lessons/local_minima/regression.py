"""The same starts on regression's cost, which is convex."""

from core import descend
from core.chapter import Pair
from core.landscape import HALF_WIDTH
from core.quadratic_cost import QuadraticCost
from core.stability import get_condition_number, get_max_eigenvalue
from core.text.formatting import format_message, round_down
from ui.lessons.local_minima.settings import LocalMinimaContext
from ui.scene.cost_charts import build_contour_plot, build_parabola_chart
from ui.scene.expression import Value, evaluate_value, omit_precomputed_values
from ui.scene.scene import Axis, Chart
from ui.scene.tracks import RunTrack, Track


def get_displayed_cost(context: LocalMinimaContext, intercept_fixed: bool) -> QuadraticCost:
    if intercept_fixed:
        return context.bowl.fix_intercept()
    return context.unscaled_data.scaled().bowl if _is_ill_conditioned(context) else context.bowl


def build_chart(context: LocalMinimaContext, intercept_fixed: bool) -> Chart:
    cost = get_displayed_cost(context, intercept_fixed)
    if intercept_fixed:
        chart = build_parabola_chart(cost, 0, title=format_message("Regression's cost, with θ₀ = 0"))
        chart.x.label = format_message("θ₁")
        return chart
    is_scaled = context.is_scaled or _is_ill_conditioned(context)
    title = format_message("Regression's cost, with x scaled" if is_scaled else "Regression's cost")
    chart = build_contour_plot(cost, title=title)
    chart.x.label, chart.y.label = format_message("θ₀"), format_message("θ₁")
    return chart


def choose_alpha(cost: QuadraticCost) -> float:
    return round_down(min(0.25 * get_condition_number(cost), 1.05) / get_max_eigenvalue(cost), 2)


def build_track(cost: QuadraticCost, chart: Chart, alpha: float, landscape_start: Pair, steps: Value) -> Track:
    """Map a start from the synthetic cost's chart to the same relative position in `chart`, and run it."""

    def map_to_axis(value: Value, axis: Axis) -> Value:
        low, high = axis.bounds
        return (low + high) / 2 + value * ((high - low) / (2.2 * HALF_WIDTH))

    theta0 = 0.0 if cost.intercept_fixed else map_to_axis(landscape_start[0], chart.x)
    theta1 = map_to_axis(landscape_start[1], chart.x if cost.intercept_fixed else chart.y)
    run = descend(cost, alpha, (evaluate_value(theta0), evaluate_value(theta1)))
    track = RunTrack(run, steps, run.alpha, (theta0, theta1))
    omit_precomputed_values(*track.theta, track.excess)  # The displayed cost is well conditioned.
    return track


def describe_optimum(context: LocalMinimaContext, intercept_fixed: bool) -> str:
    """State the limit of every run in the user's units, even if the chart shows scaled x."""
    cost = context.bowl.fix_intercept() if intercept_fixed else context.bowl
    if not cost.var_x:
        template = "Every x is the same, so many lines tie for best. The start decides which one regression finds."
    elif intercept_fixed:
        template = "Regression has one valley, so every start ends at θ₁ = {slope}."
    elif _is_ill_conditioned(context):
        template = "Regression has one valley, so every start ends at one line. Unscaled, it is (θ₀, θ₁) = {optimum}."
    else:
        template = "Regression has one valley, so every start ends at (θ₀, θ₁) = {optimum}."
    return format_message(template, slope=cost.best_slope, optimum=cost.optimum)


def _is_ill_conditioned(context: LocalMinimaContext) -> bool:
    """Whether descent would need more steps than this page plays by default."""
    return get_condition_number(context.bowl) > 30
