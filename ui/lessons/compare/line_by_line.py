"""Both update rules, executed one assignment at a time."""

from copy import replace

import numpy as np

from core import Run
from core.rules import Update, get_assigned_names, get_gradient_points
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.context import LessonContext
from ui.framework.verdicts import compute_angle_degrees
from ui.lessons.compare.shared import ASSIGNMENTS, RULES, TITLES, build_comparison_scene, format_assignment
from ui.scene.expression import IS_ANSWERED, Expression, create_constant, select_where
from ui.scene.marks import UPDATE_STYLES, Arrow, Dot, Mark
from ui.scene.scene import Axis, Card, Chart, Layout, Scene
from ui.scene.text import Text, format_text, format_update_arithmetic, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack, Track
from ui.scene.widgets import Paragraph, Row, Table, Widget

MAX_LISTED_STEP_COUNT = 25


def build_line_by_line_scene(context: LessonContext) -> Scene:
    step_count = min(max(context.settings.steps, 1), MAX_LISTED_STEP_COUNT)
    timeline = Timeline(np.arange(4 * step_count + 1), ticks_per_step=4, playback_rate=(0.7, 0.06))
    # For each tick: the step that is being updated, and how many lines of that update have been executed.
    step = np.maximum(timeline.ticks - 1, 0) // 4
    executed_lines = timeline.ticks - 4 * step
    updates = [context.build_track(create_constant(step), rule) for rule in RULES]
    cards, contour_plots, tracks = [], [], []
    for rule, update in zip(RULES, updates, strict=True):
        order, style = get_assigned_names(rule), UPDATE_STYLES[rule]
        is_assigned = [create_constant(executed_lines > order.index(name)) for name in ("theta0", "theta1")]
        theta = (
            select_where(is_assigned[0], update.next_theta[0], update.theta0),
            select_where(is_assigned[1], update.next_theta[1], update.theta1),
        )
        tracks.append(Track.from_theta(context.bowl, theta, rule, style))
        # The simultaneous rule evaluates nothing between its two assignments, so that θ is not drawn.
        drawn_theta = theta
        if rule == "simultaneous":
            drawn_theta = select_where(is_assigned[1], update.next_theta[0], update.theta0), theta[1]
        chart = controls.build_context_contour_plot(context, [Track.from_theta(context.bowl, drawn_theta, rule, style)])
        is_evaluating = create_constant(np.isin(executed_lines, [order.index("temp0") + 1, order.index("temp1") + 1]))
        label = format_message("derivative taken here")
        chart.marks.append(
            Dot(*drawn_theta, 12, label=label, shape="ring", color=style["color"], visibility=is_evaluating)
        )
        contour_plots.append(chart)
        listing = _build_listing(rule, update, executed_lines)
        cards.append(Card(listing, title=format_message(TITLES[rule]), color=style["color"]))

    panels = [*cards, *contour_plots, _build_step_chart(updates[1])]
    layout = Layout("aaabbb cceedd", phone="aa bb cd", projector="ab cd")
    scene = build_comparison_scene(context, panels, layout, timeline, tracks, contour_plots)
    scene.verdicts = [Paragraph(describe_first_step(updates[1].run), "plain")]
    if context.settings.steps > MAX_LISTED_STEP_COUNT:
        scene.notes.append(format_message("This view shows the first {count} steps.", count=MAX_LISTED_STEP_COUNT))
    return scene


def _build_listing(rule: Update, update: RunTrack, executed_lines: np.ndarray) -> list[Widget]:
    """Return the four lines with their results so far, and the arithmetic of the last executed line."""
    points = get_gradient_points(rule, lambda *_: update.derivatives, update.alpha, update.theta)
    rows = []
    calculations: list[Text] = [format_text("θ₀ = {theta0}, θ₁ = {theta1}", theta0=update.theta0, theta1=update.theta1)]
    for line, name in enumerate(get_assigned_names(rule), start=1):
        j, is_executed = int(name[-1]), create_constant(executed_lines >= line)
        tone = select_text(create_constant(executed_lines == line), "", "active")
        if name == "temp1" and points[j][0] is not update.theta0:  # It reads the new θ₀, so it stays marked.
            tone = select_text(is_executed, "", "alert")
        result = select_text(is_executed, "", format_text("= {value}", value=update.next_theta[j]))
        assignment = select_text(IS_ANSWERED, format_message(ASSIGNMENTS[name]), format_assignment(rule, name))
        rows.append(Row([str(line), assignment, result], tone))
        if name.startswith("temp"):
            calculations.append(
                format_update_arithmetic(update.theta[j], update.alpha, update.derivatives[j], update.next_theta[j])
            )
        else:
            template = "θ₁ is now {value}." if j else "θ₀ is now {value}."
            calculations.append(format_text(template, value=update.next_theta[j]))
    return [
        Table([], rows, format_message(TITLES[rule]), "listing"),
        Paragraph(select_text(create_constant(executed_lines), *calculations), "quiet"),
    ]


def _build_step_chart(sequential: RunTrack) -> Chart:
    """Return both rules' steps from the sequential run's current θ, on axes that follow their length."""
    correct, incorrect = (
        [-sequential.alpha * derivative for derivative in derivatives]
        for derivatives in (sequential.gradient, sequential.derivatives)
    )
    step_length = Expression("max", Expression("hypot", *correct), Expression("hypot", *incorrect))
    is_drawable = (step_length > 1e-300) * (step_length < 1e300)
    half_width = 0.8 * select_where(is_drawable, step_length, 1)
    centre = [select_where(is_drawable, (a + b) / 4, 0) for a, b in zip(correct, incorrect, strict=True)]
    x, y = (
        Axis(format_message(name), coordinate - half_width, coordinate + half_width)
        for name, coordinate in zip(("change in θ₀", "change in θ₁"), centre, strict=True)
    )
    incorrect_arrow = Arrow(0, 0, incorrect[0], incorrect[1], label=format_message("incorrect step"), width=3)
    marks: list[Mark] = [
        Arrow(0, 0, correct[0], correct[1], label=format_message("straight downhill"), width=3.5, color="correct"),
        replace(incorrect_arrow, color="incorrect", dash="dash", visibility=IS_ANSWERED),
        Dot(0, 0, 4),
    ]
    description = format_message(
        "Both rules' steps from the point where the incorrect run stands, with one scale on both axes."
    )
    return Chart(x, y, marks, description, has_equal_scale=True, title=format_message("Both steps, from one point"))


def describe_first_step(sequential: Run) -> str:
    angle = compute_angle_degrees(sequential.gradient(0), sequential.slopes(0))
    if not sequential.bowl.mean_x:
        return format_message(
            "The mean of x is 0, so moving θ₀ does not change ∂J/∂θ₁. Here both steps go straight downhill."
        )
    if not np.isfinite(sequential.slopes(0)).all():
        return format_message("The first incorrect step overflows.")
    return format_message(
        "The correct step goes straight downhill. The first incorrect step points {angle:2}° away from that.",
        angle=angle,
    )
