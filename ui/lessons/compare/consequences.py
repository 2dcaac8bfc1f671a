"""Three consequences of the sequential rule: its order matters, its numbers differ, and it is another algorithm."""

import math

from core import chapter, descend
from core.quadratic_cost import QuadraticCost
from core.rules import get_update_rule
from core.text.formatting import format_count, format_message
from ui.framework import controls
from ui.framework.context import LessonContext
from ui.lessons.compare.shared import RULES, TITLES, build_comparison_scene, describe_outcomes
from ui.scene import charts
from ui.scene.expression import Expression, Value
from ui.scene.marks import Curve, Path
from ui.scene.scene import Card, Chart, Layout, Scene
from ui.scene.text import format_text
from ui.scene.tracks import compute_offset
from ui.scene.widgets import Paragraph, Row, Table

_COURSE_EXERCISE_COST = QuadraticCost(
    8.1598, 14.821606782061858, 5.839135051546392, 1.1930336441895935, 4.476971375975179, 5.48178525707763
)
"""The moments of the course's ex1data1.txt, which are all that a run on it depends on."""
_MAX_COORDINATE_STEP_COUNT = 8


def build_order_scene(context: LessonContext) -> Scene:
    timeline = context.build_timeline()
    tracks = [context.build_track(timeline.current_tick, update) for update in (*RULES, "theta1_first")]
    contour_plots = [
        controls.build_context_contour_plot(context, tracks[:1], format_message(TITLES[RULES[0]])),
        controls.build_context_contour_plot(context, tracks[1:], format_message(TITLES[RULES[1]])),
    ]
    contour_plots[0].color, contour_plots[1].color = "correct", "incorrect"
    _label_paths(contour_plots, "either order", "θ₀ first", "θ₁ first")
    scene = build_comparison_scene(context, contour_plots, Layout("ab", phone="a b"), timeline, tracks, contour_plots)
    first, second = context.build_track(1, "sequential"), context.build_track(1, "theta1_first")
    template = "The first incorrect step ends at {first} with θ₀ first, and at {second} with θ₁ first."
    end_points = [
        format_text("({theta0:4}, {theta1:4})", theta0=end.theta0, theta1=end.theta1) for end in (first, second)
    ]
    scene.preview_text = format_text(template, first=end_points[0], second=end_points[1])
    scene.verdicts = [Paragraph(scene.preview_text, "plain")]
    return scene


def build_numbers_scene(context: LessonContext) -> Scene:
    timeline, steps = context.build_timeline(), context.settings.steps
    tracks = correct, incorrect = [context.build_track(timeline.current_tick, update) for update in RULES]
    contour_plot = controls.build_context_contour_plot(context, tracks, format_message("Both paths"))
    _label_paths([contour_plot], "correct", "incorrect")
    distance: Value = 0.0
    if context.bowl.mean_x:
        distance = Expression("hypot", correct.theta0 - incorrect.theta0, correct.theta1 - incorrect.theta1)
    distance_chart = charts.build_time_chart(
        timeline,
        [Path(timeline.current_tick, distance)],
        format_message("distance"),
        format_message("The distance between the two rules"),
        baseline=math.inf if correct.run.fate == incorrect.run.fate == "converges" else 0.0,
    )
    rows = []
    for step in sorted({min(step, steps) for step in (1, 2, 3, 10, 30, steps)}):
        pairs = [
            format_text("({theta0}, {theta1})", theta0=theta0, theta1=theta1)
            for theta0, theta1 in (context.build_track(step, update).theta for update in RULES)
        ]
        rows.append(Row([format_count(step), *pairs]))
    header = [format_message("step"), format_message("correct"), format_message("incorrect")]
    table = Table(header, rows, format_message("Both rules' numbers"))
    card = Card([table], title=format_message("(θ₀, θ₁) by each rule"))
    panels, layout = [card, contour_plot, distance_chart], Layout("ab cb", phone="a b", projector="aaabb")
    scene = build_comparison_scene(context, panels, layout, timeline, tracks, [contour_plot])
    correct_theta, incorrect_theta = (
        tuple(descend(_COURSE_EXERCISE_COST, 0.01, update=update).theta(1500)) for update in RULES
    )
    scene.preview_text = format_message(
        "The course's first exercise makes 1,500 steps with α = 0.01. Its answer is {answer:5}. "
        "The incorrect rule gives {mistake:5}.",
        answer=correct_theta,
        mistake=incorrect_theta,
    )
    scene.verdicts = [Paragraph(scene.preview_text, "plain")]
    return scene


def build_arrival_scene(context: LessonContext) -> Scene:
    timeline = context.build_timeline()
    tracks = correct, incorrect = [context.build_track(timeline.current_tick, update) for update in RULES]
    contour_plot = controls.build_context_contour_plot(
        context, tracks, format_message("The incorrect rule moves along one axis at a time")
    )
    _label_paths([contour_plot], "correct", "incorrect")
    contour_plot.marks.insert(2, _build_coordinate_path(context))
    cost_chart = charts.build_cost_chart(
        timeline, context.bowl, tracks, log=True, labels=[format_message("correct"), format_message("incorrect")]
    )
    scene = build_comparison_scene(
        context, [contour_plot, cost_chart], Layout("aaabb", phone="a b"), timeline, tracks, [contour_plot]
    )
    sentences = [describe_outcomes(correct.run, incorrect.run)]
    if incorrect.run.fate == "converges":
        conclusion = "Converging does not show that the code is right: only the correct rule is gradient descent."
        sentences.append(format_message(conclusion))
    scene.verdicts = [Paragraph(" ".join(sentences), "plain")]
    return scene


def _label_paths(contour_plots: list[Chart], *names: str) -> None:
    """Label each path at its first steps, because all of them end at the same point."""
    paths = [mark for chart in contour_plots for mark in chart.marks if isinstance(mark, Path)]
    for path, name in zip(paths, names, strict=True):
        path.label, path.is_label_at_head = format_message(name), False


def _build_coordinate_path(context: LessonContext) -> Curve:
    """Return a polyline through each point at which the first sequential steps evaluate a derivative."""
    vertices: list[tuple[Value, Value]] = []

    def record_gradient_point(theta0: Value, theta1: Value) -> chapter.Pair:
        vertices.append((theta0, theta1))
        return context.bowl.compute_gradient_at_offset(*compute_offset(context.bowl, (theta0, theta1)))

    path = chapter.gradient_descent(
        get_update_rule("sequential"),
        record_gradient_point,
        context.get_variable("alpha"),
        context.start,
        min(context.settings.steps, _MAX_COORDINATE_STEP_COUNT),
    )
    x, y = zip(*vertices, path[-1], strict=True)
    return Curve(list(x), list(y), color="incorrect", width=1.2)
