"""The number of steps that a run needs to arrive, as a function of α."""

from core import Run, descend
from core.learning_rates import compute_arrival_curve
from core.quadratic_cost import Array
from core.stability import get_alpha_limit
from core.text.formatting import format_message, format_plural, round_down
from ui.framework import controls
from ui.framework.verdicts import build_verdict, describe_stability
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene.expression import IS_ANSWERED, IS_PREVIEWING, POINTER_POSITION, Value, round_significant, select_where
from ui.scene.marks import Arrow, Curve, Dot, Mark
from ui.scene.scene import Axis, Chart, Gestures, Layout, Scene
from ui.scene.text import select_text
from ui.scene.widgets import Paragraph, Widget

_MAX_DRAWN_STEP = 1e300


def build_arrival_curve_scene(context: LearningRateContext) -> Scene:
    timeline, bowl, start = context.build_timeline(), context.bowl, context.settings_before_drag.start
    track = context.build_track(timeline.current_tick)
    alphas, steps = context.session.get_or_compute(
        ("arrivals", bowl, start), lambda: compute_arrival_curve(bowl, start)
    )
    contour_plot = controls.build_context_contour_plot(context, [track], format_message("The path with your α"))
    verdicts: list[Widget] = [build_verdict(track.run, timeline, can_scale=not context.is_export)]
    if start == context.settings.start:
        fastest_run = descend(bowl, alphas[steps.argmin()], start)
        verdicts.append(Paragraph(_describe_fastest_run(fastest_run, context), "plain"))
    alpha_gesture: Gestures = {"pick": {"alpha": round_significant(POINTER_POSITION[0], 3)}}
    return Scene(
        [_build_arrival_chart(context, track.run, alphas, steps), contour_plot],
        Layout("aaaabbb", phone="a b"),
        timeline,
        runs=[track.run_values],
        controls=[controls.build_steps_field(context), *controls.build_alpha_controls(context, bowl)],
        extra_controls=[*controls.build_start_fields(context), *controls.build_display_toggles(context)],
        verdicts=verdicts,
        preview_text=describe_stability(track.alpha, bowl),
        gestures=controls.add_start_handle(context, contour_plot) | alpha_gesture,
    )


def _build_arrival_chart(context: LearningRateContext, run: Run, alphas: Array, steps: Array) -> Chart:
    limit, best_index, initial = get_alpha_limit(context.bowl), int(steps.argmin()), context.settings_before_drag
    left, right = min(limit / 1000, initial.alpha / 1.5), max(6 * limit, 1.5 * initial.alpha)
    x = Axis(format_message("learning rate α"), max(left, limit / 1e12), min(right, limit * 1e6), "log")
    low, high = float(steps[best_index]) / 4, 3 * max(float(steps[0]), 4)
    y = Axis(format_message("steps to converge"), low, high, "log" if low else "count")
    bottom, top = ((low or 0.1) ** (1 - fraction) * high**fraction for fraction in (0.06, 0.86))

    # The curve depends on the start but not on α, so it is hidden only while the start is dragged.
    is_start_moved = abs(context.start[0] - initial.theta0) + abs(context.start[1] - initial.theta1) > 0
    is_curve_visible = IS_ANSWERED * (1 - is_start_moved)
    alpha, max_alpha = context.get_variable("alpha"), x.bounds[1]
    # Height means steps, so the handle of an α that is too large is at the top.
    is_too_large = IS_ANSWERED * (1 - (alpha < limit))
    handle_y = select_where(is_too_large, top, bottom)
    never_converges = is_too_large * (1 - IS_PREVIEWING) * (run.arrival is None)
    label = select_text(never_converges, format_message("your α"), format_message("your α never converges"))
    handle = Dot(alpha, handle_y, 9, label=label, color="correct", shape="ring")
    handle.action, handle.drag_axes, handle.accessible_name = "pick", "x", format_message("Your α")
    unstable_region = [limit, max_alpha, max_alpha, limit], [low, low, high, high]
    fastest_point = alphas[best_index], steps[best_index]
    marks: list[Mark] = [
        Curve(*unstable_region, fill=0.1, color="alarm", width=0, visibility=IS_ANSWERED),
        Curve([limit, limit], [low, high], color="alarm", width=1.5, dash="dash", visibility=IS_ANSWERED),
        Dot(max_alpha, bottom, 0, label=format_message("too large"), color="alarm", visibility=IS_ANSWERED),
        Curve(alphas, steps, color="data", visibility=is_curve_visible),
        Dot(
            *fastest_point, label=format_message("fastest"), color="best", shape="diamond", visibility=is_curve_visible
        ),
        Arrow(alpha, bottom, alpha, high, has_arrowhead=False, color="correct", width=1.5),
        handle,
        _build_arrival_dot(run, is_curve_visible * (1 - IS_PREVIEWING)),
    ]
    description = format_message("A line chart of the steps that a run needs to converge, against α.")
    title, hint = format_message("Steps to converge, for each α"), format_message("Drag your α")
    return Chart(x, y, marks, description, click_action="pick", hint=hint, title=title)


def _build_arrival_dot(run: Run, visibility: Value) -> Dot:
    steps = run.arrival or 0
    label = format_plural(steps, "1 step", "{n} steps")
    y = float(min(steps, _MAX_DRAWN_STEP))
    return Dot(run.alpha, y, label=label, color="correct", visibility=visibility * (run.arrival is not None))


def _describe_fastest_run(run: Run, context: LearningRateContext) -> str:
    if not run.arrival:
        return format_message("The start is at a minimum already, so no α needs a step.")
    if context.settings.present and run.alpha != round_down(run.alpha, 6):
        return format_message(
            "The fastest α found is close to the limit. It converges at step {step}.", step=run.arrival
        )
    template = "The fastest found is α = {alpha:exact}. It converges at step {step}."
    return format_message(template, alpha=run.alpha, step=run.arrival)
