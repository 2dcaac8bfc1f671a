"""The two charts of a race: the contour plot with every path, and J at each step."""

from collections.abc import Sequence
from copy import replace

import numpy as np

from core.optimisers import Momentum, follow
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message
from ui.framework import controls
from ui.lessons.beyond.contour_plot import build_objective_plot
from ui.lessons.beyond.objectives import Objective
from ui.lessons.beyond.optimisers import OPTIMISER_SPECS
from ui.lessons.beyond.runs import OptimiserRun
from ui.lessons.beyond.settings import BeyondContext
from ui.scene.expression import IS_PREVIEWING, Value, evaluate_value
from ui.scene.marks import Curve, Dot, Mark
from ui.scene.scene import Axis, Chart
from ui.scene.text import select_text


def build_path_chart(context: BeyondContext, objective: Objective, runs: Sequence[OptimiserRun]) -> Chart:
    build_plot = _build_quadratic_plot if isinstance(objective.cost, QuadraticCost) else _build_general_plot
    chart = build_plot(context, objective)
    paths = [replace(run.track.build_path(*run.track.theta, format_message(run.spec.label)), width=2.8) for run in runs]
    marks = [*chart.marks, *paths, controls.build_start_handle(*runs[0].start)]
    return replace(chart, marks=marks, click_action="start", hint=format_message("Drag the start"))


def _build_quadratic_plot(context: BeyondContext, objective: Objective) -> Chart:
    """Return regression's contour plot, extended to include momentum's first step."""
    chart = controls.build_context_contour_plot(context, title=format_message(objective.title))
    momentum = Momentum(*objective.get_default_settings(OPTIMISER_SPECS["momentum"]).values())
    theta0, theta1 = follow(context.bowl, momentum, objective.default_start, 1)[1]
    chart.x = Axis.enclose_values(chart.x.label, [*chart.x.bounds, theta0], 0.04)
    chart.y = Axis.enclose_values(chart.y.label, [*chart.y.bounds, theta1], 0.04)
    return chart


def _build_general_plot(context: BeyondContext, objective: Objective) -> Chart:
    settings = context.settings
    window = objective.window.enclose_point(objective.get_start(settings))
    key = "contour plot", settings.view, settings.formula, window, settings.notation
    return context.session.get_or_compute(key, lambda: build_objective_plot(objective, window))


def build_cost_chart(objective: Objective, runs: Sequence[OptimiserRun]) -> Chart:
    """Plot J minus its minimum on a log scale or, if the objective has no known minimum, J itself."""
    cost, timeline = objective.cost, runs[0].timeline
    x, marks = Axis(format_message("step"), 0, max(runs[0].step_count, 1)), list[Mark]()
    if isinstance(cost, QuadraticCost):
        threshold, label = max(cost.arrival_excess, 1e-290), format_message("converged")
        series = [run.track.excess for run in runs]
        y = _build_log_axis(threshold / 100, series[0])
        marks.append(Curve(list(x.bounds), [threshold] * 2, label=label, color="best", width=1.5, dash="dash"))
    elif objective.min_cost is not None:
        series = [run.track.cost - objective.min_cost for run in runs]
        typical_excess = float(np.quantile(objective.sampled_costs, 0.1) - objective.min_cost)
        y = _build_log_axis(max(typical_excess / 1e6, 1e-290), series[0])
    else:
        series = [run.track.cost for run in runs]
        bounds = np.quantile(objective.sampled_costs, [0.005, 0.8]) if len(objective.sampled_costs) else [0.0]
        enclosed = np.clip([*bounds, _get_initial_value(series[0])], -1e300, 1e300)
        y = Axis.enclose_values(format_message("cost J"), enclosed)
    for index, (run, values) in enumerate(zip(runs, series, strict=True)):
        name, is_below_axis = format_message(run.spec.label), values < y.low
        path = run.track.build_path(timeline.current_tick, values)
        marks.append(replace(path, label=select_text(is_below_axis, name, ""), has_step_markers=False))
        # A path that ends below the axis is labelled where it crosses a level, which differs for each run.
        level = _interpolate_axis(y, 0.3 + 0.17 * index)
        step = float(timeline.ticks[np.argmax(evaluate_value(values) < level)])
        visibility = is_below_axis * (1 - IS_PREVIEWING)
        marks.append(Dot(step, level, 0, label=name, color=run.spec.style["color"], visibility=visibility))
    description = format_message("A line chart of each racer's J against the step.")
    return Chart(x, y, marks, description, title=format_message("J at each step"))


def _get_initial_value(values: Value) -> float:
    return float(np.nan_to_num(np.ravel(evaluate_value(values))[0]))


def _build_log_axis(low: float, values: Value) -> Axis:
    high = min(max(_get_initial_value(values), 1e5 * low), 1e300)
    return Axis(format_message("J − lowest J"), min(low, high / 1e5), high * 10, "log")


def _interpolate_axis(axis: Axis, fraction: float) -> float:
    low, high = axis.bounds
    return float(low ** (1 - fraction) * high**fraction if axis.scale == "log" else low + fraction * (high - low))
