"""The views in which the user moves a line, beside a chart of its cost."""

from core import Dataset, chapter
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.error_table import SumColumn, build_error_table
from ui.lessons.cost.cross_section import build_cross_section_chart
from ui.lessons.cost.settings import CostContext
from ui.scene import charts
from ui.scene.cost_charts import build_parabola_chart, link_hover
from ui.scene.expression import (
    IS_ANSWERED,
    POINTER_POSITION,
    PRESS_POSITION,
    Value,
    clamp_value,
    evaluate_value,
    round_significant,
    select_where,
)
from ui.scene.marks import UPDATE_STYLES, Dot, DragAxes
from ui.scene.scene import Axis, Card, Chart, Gestures, Layout, Scene
from ui.scene.surface import build_cost_surface
from ui.scene.text import Text, format_text, select_text
from ui.scene.tracks import Track
from ui.scene.widgets import Button, Paragraph

_LISTED_ROW_COUNT = 5


def build_line_scene(context: CostContext) -> Scene:
    scene, fit_chart, track = _build_base_scene(context, context.bowl)
    contour_plot = controls.build_context_contour_plot(
        context, title=format_message("Contour plot of J: each point is a line")
    )
    _add_line_point(contour_plot, *track.theta, "xy")
    link_hover(context.bowl, contour_plot, fit_chart)
    scene.gestures |= controls.build_start_gesture(contour_plot)
    scene.extra_controls += controls.build_display_toggles(context)
    scene.panels = [fit_chart, contour_plot, _build_error_card(context.data, track)]
    scene.layout = Layout("aaaabbbbccc", phone="a b", projector="ab")
    if context.settings.view == "bowl":
        surface = build_cost_surface(context.bowl, track, context.settings_before_drag.start, is_complete=True)
        scene.panels = [fit_chart, surface, contour_plot]
        scene.layout = Layout("aabbb ccbbb", phone="b c", projector="bbbcc")
        if context.settings.question == "twice":
            scene.panels = [*scene.panels, build_cross_section_chart(context, track)]
            scene.layout = Layout("aabbbdd ccbbbdd", phone="b d", projector="cbd")
    return scene


def build_parabola_scene(context: CostContext) -> Scene:
    bowl = context.bowl.fix_intercept()
    scene, fit_chart, track = _build_base_scene(context, bowl)
    parabola_chart = build_parabola_chart(
        bowl, context.settings_before_drag.theta1, title=format_message("The cost J of every slope θ₁")
    )
    for mark in parabola_chart.marks:
        mark.visibility = IS_ANSWERED
    _add_line_point(parabola_chart, track.theta1, track.cost, "x")
    scene.gestures |= controls.build_slope_gesture(parabola_chart)
    scene.panels = [fit_chart, parabola_chart, _build_error_card(context.data, track)]
    scene.layout = Layout("aaaabbbbccc", phone="a b", projector="ab")
    return scene


def build_manual_fit_scene(context: CostContext) -> Scene:
    is_revealed, has_question = context.settings.reveal, bool(context.settings.question)
    scene, fit_chart, track = _build_base_scene(context, context.bowl, shows_best_line=is_revealed or has_question)
    scene.panels = [fit_chart, _build_error_card(context.data, track)]
    scene.layout = Layout("aaaaabbb", phone="a", projector="aaaabbb")
    if not has_question:
        label = format_message("Hide the best line" if is_revealed else "Reveal the best line")
        scene.controls.append(Button("reveal", label, "" if is_revealed else "1"))
    if not (is_revealed or has_question):
        is_near_optimum = _is_near_optimum(context.bowl, track)
        scene.preview_text = select_text(
            is_near_optimum,
            format_message("Move the line until J is as small as you can make it."),
            format_message("J is now at its minimum, or very near to it."),
        )
        scene.verdicts = [Paragraph(scene.preview_text, select_text(is_near_optimum, "plain", "good"))]
    return scene


def _build_base_scene(
    context: CostContext, bowl: QuadraticCost, shows_best_line: bool = True
) -> tuple[Scene, Chart, Track]:
    """Return a scene without panels, the data chart with the user's line and its handles, and the line's track."""
    theta = (0.0, context.start[1]) if bowl.intercept_fixed else context.start
    track = Track.from_theta(bowl, theta, "line", UPDATE_STYLES["simultaneous"])
    title = format_text("Your hypothesis: J = {cost:4}", cost=track.cost)
    fit_chart = charts.build_data_chart(context.data, title, is_y_axis_tight=context.settings.view == "eye")
    line = charts.build_hypothesis_line(track, format_message("your line"))
    line.error_style = "squares" if context.settings.squares else "segments"
    line.action, fit_chart.hint = "line", format_message("Drag the line")
    fit_chart.marks += [charts.build_best_line(bowl, IS_ANSWERED), line] if shows_best_line else [line]
    fields = [controls.build_text_field(context, "theta0", "θ₀"), controls.build_text_field(context, "theta1", "θ₁")]
    fields[0].prefix, fields[1].prefix = format_message("Intercept"), format_message("Slope")
    scene = Scene(
        [],
        Layout("a", "a"),
        runs=[track.run_values],
        controls=[*fields[bowl.intercept_fixed :], controls.build_toggle(context, "squares", "Show squares")],
        verdicts=[_build_verdict(bowl, track)],
        preview_text=_describe_costs(bowl, track),
        notes=charts.describe_sampling(context.data),
        gestures=_add_handles(fit_chart, track, bowl),
    )
    return scene, fit_chart, track


def _add_line_point(chart: Chart, x: Value, y: Value, drag_axes: DragAxes) -> None:
    """Add the user's line to a chart of J as one draggable point."""
    point = Dot(x, y, 8, label=format_message("your line"), color="correct", action="start", drag_axes=drag_axes)
    point.accessible_name = format_message("Your line's point")
    chart.marks.append(point)
    chart.click_action, chart.hint = "start", format_message("Drag the point")


def _add_handles(fit_chart: Chart, track: Track, bowl: QuadraticCost) -> Gestures:
    """A handle rotates the line about the other handle, or about the origin. Dragging the line translates it."""
    low, high = fit_chart.x.bounds
    left, right = low + 0.15 * (high - low), high - 0.15 * (high - low)
    # A handle cannot leave the chart, so the y axis must contain the best line at both handles.
    best_y = [chapter.h(*bowl.optimum, x) for x in (left, right)]
    margin = 0.08 * (fit_chart.y.bounds[1] - fit_chart.y.bounds[0])
    y_values = [*fit_chart.y.bounds, min(best_y) - margin, max(best_y) + margin]
    fit_chart.y = Axis.enclose_values(fit_chart.y.label, y_values, 0)
    drag_y = POINTER_POSITION[1] - PRESS_POSITION[1]

    def add_handle(action: str, x: float, accessible_name: str) -> None:
        y = clamp_value(chapter.h(*track.theta, x), *fit_chart.y.bounds)  # It stays draggable if its line is outside.
        handle = Dot(x, y, 9, color="correct", shape="ring", action=action, drag_axes="y")
        handle.accessible_name = format_message(accessible_name)
        fit_chart.marks.append(handle)

    def build_rotation(x: float, pivot: float) -> dict[str, Value]:
        slope = round_significant((POINTER_POSITION[1] - chapter.h(*track.theta, pivot)) / (x - pivot), 4)
        return {"theta0": fit_chart.y.snap_to_pixel(POINTER_POSITION[1] - slope * x), "theta1": slope}

    if bowl.intercept_fixed:
        handle_x = max(left, right, key=abs)
        add_handle("right", handle_x, "The line's handle")
        press_x = select_where(abs(PRESS_POSITION[0]) < abs(handle_x) / 10, handle_x / 10, PRESS_POSITION[0])
        return {
            "right": {"theta1": round_significant(POINTER_POSITION[1] / handle_x, 4)},
            "line": {"theta1": round_significant(track.theta1 + drag_y / press_x, 4)},
        }
    add_handle("left", left, "The line's left handle")
    add_handle("right", right, "The line's right handle")
    return {
        "left": build_rotation(left, right),
        "right": build_rotation(right, left),
        "line": {"theta0": fit_chart.y.snap_to_pixel(track.theta0 + drag_y)},
    }


def _build_error_card(data: Dataset, track: Track) -> Card:
    column = SumColumn(format_message("error²"), lambda error, _: error**2, 2 * data.m * track.cost, track.cost)
    table = build_error_table(
        data, track.theta, range(min(data.m, _LISTED_ROW_COUNT)), [column], format_message("J = sum ÷ 2m")
    )
    return Card([table], title=format_message("How J is worked out"))


def _describe_costs(bowl: QuadraticCost, track: Track) -> Text:
    return format_text(
        "Your line has J = {cost:4}, and the best line has J = {min_cost}.", cost=track.cost, min_cost=bowl.min_cost
    )


def _is_near_optimum(bowl: QuadraticCost, track: Track) -> Value:
    """Whether the line's J is within 5% of the minimum, or within the convergence tolerance."""
    return track.excess < max(0.05 * bowl.min_cost, bowl.arrival_excess)


def _build_verdict(bowl: QuadraticCost, track: Track) -> Paragraph:
    optimum_template = (
        "The best slope is θ₁ = {slope}." if bowl.intercept_fixed else "The best line is (θ₀, θ₁) = {best}."
    )
    if not bowl.var_x:
        optimum_template = "Every x is the same, so many lines tie for best."
    text = format_text(
        "{costs} {best}",
        costs=_describe_costs(bowl, track),
        best=format_message(optimum_template, slope=bowl.best_slope, best=bowl.optimum),
    )
    return Paragraph(text, "good" if evaluate_value(_is_near_optimum(bowl, track)) else "plain")
