"""The view that derives the factor x in ∂J/∂θ₁: a perturbation of θ₁ changes each error in proportion to its x."""

import math

import numpy as np

from core import Dataset, chapter
from core.dataset import MAX_MAGNITUDE
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.lesson import View
from ui.lessons.batch.settings import BatchContext
from ui.scene import charts
from ui.scene.expression import POINTER_POSITION, Expression, Value, clamp_value, round_significant
from ui.scene.marks import Curve, Dot, Line, Points
from ui.scene.scene import Axis, Card, Chart, Layout, Scene
from ui.scene.text import Text, format_expression, format_text, select_text
from ui.scene.widgets import Heading, Paragraph, Row, Table, Widget
from ui.session.settings import SettingValues

_MAX_DRAWN_COUNT = 40
_DERIVATION = [
    ("1. Each error changes by", "d", "d·x"),
    ("2. Its square changes by", "2·error·d + d²", "2·error·d·x + d²x²"),
    ("3. Divide by d", "2·error + d", "2·error·x + d·x²"),
    ("4. Let d shrink to 0", "2·error", "2·error·x"),
    ("5. Add up, divide by 2m", "(1/m) Σ error", "(1/m) Σ error·x"),
]


def build_scene(context: BatchContext) -> Scene:
    data, (theta0, theta1), delta = context.data, context.start, context.get_variable("nudge")
    x_values = data.x[charts.get_drawn_row_indices(data)[:_MAX_DRAWN_COUNT]].tolist()
    fit_chart = charts.build_data_chart(data, format_text("Add d = {delta} to θ₁", delta=delta), is_y_axis_tight=True)
    handle_x = max(np.interp([0.1, 0.9], [0, 1], fit_chart.x.bounds).tolist(), key=abs)
    handle_y = clamp_value(chapter.h(theta0, theta1 + delta, handle_x), *fit_chart.y.bounds)
    handle = Dot(handle_x, handle_y, 9, color="correct", shape="ring", action="nudge", drag_axes="y")
    handle.accessible_name = format_message("The line's handle")
    segment_y_values: list[Value] = [
        y for x in x_values for y in (chapter.h(theta0, theta1, x), chapter.h(theta0, theta1 + delta, x), math.nan)
    ]
    fit_chart.marks += [
        Curve(np.repeat(x_values, 3), segment_y_values, color="s1", width=1.5),
        Line(theta0, theta1, label=format_message("before"), color="muted", dash="dash"),
        Line(theta0, theta1 + delta, label=format_message("after"), color="correct", width=3.5),
        handle,
    ]
    fit_chart.hint = format_message("Drag the ring")

    gradient = context.bowl.slopes(theta0, theta1)
    max_delta = 1.5 * max(abs(context.settings_before_drag.nudge), context.bowl.scale_y / abs(handle_x))
    dragged_delta = round_significant((POINTER_POSITION[1] - chapter.h(theta0, theta1, handle_x)) / handle_x, 3)
    note = format_message("The changes of {n} of the {m} errors are drawn.", n=_MAX_DRAWN_COUNT, m=data.m)
    return Scene(
        [
            fit_chart,
            _build_change_chart(data, x_values, delta, max_delta),
            _build_derivation_card(gradient),
            Card([Paragraph(_describe_difference_quotient(context, delta, gradient[1]), "plain")]),
        ],
        Layout("ac ab dd", phone="a d", projector="aaccc aabbb ddddd"),
        controls=[controls.build_text_field(context, "nudge", "change d")],
        extra_controls=[
            controls.build_text_field(context, "theta0", "θ₀"),
            controls.build_text_field(context, "theta1", "θ₁"),
        ],
        notes=[note] if data.m > _MAX_DRAWN_COUNT else [],
        article=_build_article(),
        gestures={"nudge": {"nudge": clamp_value(dragged_delta, -MAX_MAGNITUDE, MAX_MAGNITUDE)}},
    )


def _describe_difference_quotient(context: BatchContext, delta: Expression, derivative: Value) -> Text:
    # J is quadratic, so this is its exact change. Subtracting two costs would lose a small change to cancellation.
    change = delta * derivative + context.bowl.compute_excess_at_offset(0.0, delta)
    template = (
        "J changes by {change:4}, which is {ratio:4} × d. "
        "As d shrinks, that factor nears the derivative ∂J/∂θ₁ = {derivative:4}."
    )
    return select_text(
        abs(delta) > 0,
        format_text("With d = 0, nothing changes. The derivative ∂J/∂θ₁ is {derivative:4}.", derivative=derivative),
        format_text(template, change=change, ratio=change / delta, derivative=derivative),
    )


def _build_change_chart(data: Dataset, x_values: list[float], delta: Expression, max_delta: float) -> Chart:
    extreme_changes = np.outer([-max_delta, max_delta], [0, min(x_values), max(x_values)])
    x_axis = Axis.enclose_values(format_message("{label}", label=data.x_label), [0, *x_values])
    y_axis = Axis.enclose_values(format_message("change in the error"), extreme_changes)
    marks = [
        Line(0.0, delta, label=format_message("d·x"), color="s1", width=1),
        Points(x_values, [delta * x for x in x_values], color="s1"),
    ]
    template = "The change in each error against its x. The points lie on a straight line through (0, 0)."
    return Chart(x_axis, y_axis, marks, format_message(template), title=format_message("Twice the x, twice the change"))


def _build_derivation_card(gradient: chapter.Pair) -> Card:
    header = [format_message(name) for name in ("error = θ₀ + θ₁x − y", "add d to θ₀", "add d to θ₁")]
    rows = [Row([format_message(cell) for cell in cells]) for cells in _DERIVATION]
    rows[-1].tone = "total"
    values = [format_expression(derivative, 4) for derivative in gradient]
    rows.append(Row([format_message("For the dashed line"), *values], "active"))
    table = Table(header, rows, format_message("Both derivatives, line by line"))
    return Card([table], title=format_message("Both derivatives, line by line"))


def _suggest_settings(data: Dataset) -> SettingValues:
    """Return a perturbation that is visible on the chart, and a θ₁ that is two such perturbations from the optimum."""
    theta0, theta1 = (float(np.clip(value, -MAX_MAGNITUDE, MAX_MAGNITUDE)) for value in data.optimum)
    delta = min(0.7 * data.bowl.scale_y / (math.sqrt(data.bowl.mean_square_x) or 1.0), MAX_MAGNITUDE)
    delta = math.copysign(float(f"{delta:.1g}"), theta1)
    theta0_decimals, theta1_decimals = (2 - math.floor(math.log10(abs(value))) for value in (data.bowl.scale_y, delta))
    return {
        "theta0": round(theta0, theta0_decimals),
        "theta1": float(np.clip(round(theta1 - 2 * delta, theta1_decimals), -MAX_MAGNITUDE, MAX_MAGNITUDE)),
        "nudge": delta,
    }


def _build_article() -> list[Widget]:
    templates = (
        "A derivative of J is the change in J, divided by a very small change d in one parameter. Line 2 comes from "
        "(error + change)² − error² = 2·error·change + change². In line 5, the 2 cancels against the 2 in 2m.",
        "θ₀ lifts the whole line by the same amount, so its derivative has no x. θ₁ is multiplied by x in h(x), so "
        "its derivative is too. In calculus, this is the chain rule.",
    )
    return [Heading(format_message("Reading the lines")), *(Paragraph(format_message(each)) for each in templates)]


VIEW = View(
    "Where does the ·x come from?",
    build_scene,
    _suggest_settings,
    idea="Change the slope θ₁ a little, and the line turns about x = 0. Each error changes in proportion to its x.",
    formula="∂J/∂θ₁ = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)·x⁽ⁱ⁾",
    link_keys=("nudge",),
    listing="why",
)
