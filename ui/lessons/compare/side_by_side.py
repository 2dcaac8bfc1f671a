"""The two update rules side by side, each with its code, its line and its path."""

from copy import replace

from core import Run
from core.rules import Update, get_assigned_names, get_gradient_points
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.context import LessonContext
from ui.lessons.compare.shared import RULES, TITLES, build_comparison_scene, describe_outcomes, format_assignment
from ui.scene import charts
from ui.scene.cost_charts import link_hover
from ui.scene.expression import IS_ANSWERED, Expression
from ui.scene.marks import UPDATE_STYLES, Arrow, Dot, Mark
from ui.scene.scene import Card, Chart, Layout, Panel, Scene
from ui.scene.text import Text, format_text, select_text
from ui.scene.tracks import Track
from ui.scene.widgets import Paragraph, Row, Table

_LINE_DESCRIPTIONS = {
    "simultaneous": (
        "takes the derivative for θ₀",
        "takes it for θ₁, at the same point",
        "moves θ₀, after both derivatives",
        "moves θ₁",
    ),
    "sequential": (
        "takes the derivative for θ₀",
        "moves θ₀, between the derivatives",
        "takes it for θ₁, at another point",
        "moves θ₁",
    ),
}


def build_side_by_side_scene(context: LessonContext) -> Scene:
    timeline = context.build_timeline()
    tracks = correct, incorrect = [context.build_track(timeline.current_tick, rule) for rule in RULES]
    fit_charts = [
        charts.build_fit_chart(context.data, context.bowl, track, format_message("Its hypothesis")) for track in tracks
    ]
    contour_plots = [controls.build_context_contour_plot(context, [track], _format_theta(track)) for track in tracks]
    first_theta1 = [context.build_track(1, rule).theta1 for rule in RULES]
    is_similar = Expression("abs", first_theta1[0] - first_theta1[1]) < 1e-3 * Expression("abs", first_theta1[0])
    reference_path = correct.build_path(*correct.theta)
    reference_path.has_step_markers = reference_path.is_label_at_head = False
    reference_path.width, reference_path.visibility = 1.8, IS_ANSWERED
    reference_path.label = select_text(is_similar, format_message("correct"), "")
    contour_plots[1].marks.insert(2, reference_path)
    panels: list[Panel] = []
    for rule, fit_chart, chart in zip(RULES, fit_charts, contour_plots, strict=True):
        chart.color = fit_chart.color = UPDATE_STYLES[rule]["color"]
        link_hover(context.bowl, chart, fit_chart)
        _mark_first_step(context, rule, chart)
        panels += [_build_listing(rule), fit_chart, chart]
    layout = Layout("aaaaaaaddddddd bbbcccceeeffff", phone="ad ff", projector="ad cf")
    scene = build_comparison_scene(context, panels, layout, timeline, tracks, contour_plots)
    templates = (
        "After one step θ₁ is {correct:4} by the correct rule, and {incorrect:4} by the other.",
        "After one step θ₁ is about {correct:3} by both rules.",
    )
    scene.preview_text = select_text(
        is_similar,
        *(format_text(template, correct=first_theta1[0], incorrect=first_theta1[1]) for template in templates),
    )
    outcome = _describe_difference(context, correct.run, incorrect.run)
    verdict = format_text("{first_step} {outcome}", first_step=scene.preview_text, outcome=outcome)
    scene.verdicts = [Paragraph(verdict, "plain")]
    scene.notes += charts.describe_sampling(context.data)
    return scene


def _build_listing(rule: Update) -> Card:
    """Return the rule's four lines with their descriptions. The assignment to θ₀ is highlighted."""
    tones = {"theta0": "active" if rule == "simultaneous" else "alert"}
    rows = [
        Row([format_assignment(rule, name), format_message(description)], tones.get(name, ""))
        for name, description in zip(get_assigned_names(rule), _LINE_DESCRIPTIONS[rule], strict=True)
    ]
    title = format_message(TITLES[rule])
    return Card([Table([], rows, title, "listing")], title=title, color=UPDATE_STYLES[rule]["color"])


def _format_theta(track: Track) -> Text:
    return format_text("θ₀ = {theta0:4}, θ₁ = {theta1:4}", theta0=track.theta0, theta1=track.theta1)


def _mark_first_step(context: LessonContext, rule: Update, chart: Chart) -> None:
    """Mark the point at which the first step evaluates ∂J/∂θ₁, and the two moves through that point."""
    if rule == "simultaneous" or not context.bowl.mean_x:
        return
    first_step = context.build_track(0, rule)
    _, second_point = get_gradient_points(rule, lambda *_: first_step.derivatives, first_step.alpha, first_step.theta)
    marks: list[Mark] = [
        Arrow(*first_step.theta, *second_point, width=1.2, dash="dot", has_arrowhead=False),
        Arrow(*second_point, *first_step.next_theta, width=1.2, dash="dot", has_arrowhead=False),
        Dot(*second_point, 6, label=format_message("∂J/∂θ₁ taken here"), shape="ring"),
    ]
    chart.marks += [replace(mark, color="incorrect", visibility=IS_ANSWERED) for mark in marks]


def _describe_difference(context: LessonContext, correct: Run, incorrect: Run) -> str:
    if not context.bowl.mean_x:
        return format_message("The paths are identical: the mean of x is 0, so ∂J/∂θ₁ does not depend on θ₀.")
    if correct.fate == incorrect.fate == "converges":
        if not context.bowl.var_x:
            return format_message("Both reach the lowest J, but only the correct rule is gradient descent.")
        return format_message("Both head for the same line, but only the correct rule is gradient descent.")
    return describe_outcomes(correct, incorrect)
