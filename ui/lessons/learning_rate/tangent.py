"""The tangent to J, whose slope determines each step."""

from core import Dataset
from core.stability import get_max_eigenvalue
from core.text.formatting import format_message, round_down
from ui.framework import controls
from ui.framework.verdicts import build_verdict, describe_stability, format_update_texts
from ui.lessons.learning_rate import parabola
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene import charts
from ui.scene.expression import IS_ANSWERED, select_where
from ui.scene.marks import Arrow, Line
from ui.scene.scene import Layout, Scene
from ui.scene.text import Text, format_text, select_text
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph
from ui.session.settings import SettingValues


def suggest_tangent_settings(data: Dataset) -> SettingValues:
    bowl = data.bowl.fix_intercept()
    return {
        "alpha": round_down(0.3 / get_max_eigenvalue(bowl)),
        "steps": 30,
        "theta1": parabola.suggest_start_slope(bowl),
    }


def build_tangent_scene(context: LearningRateContext) -> Scene:
    run, timeline = parabola.compute_run(context, context.settings.alpha), context.build_timeline()
    track = RunTrack(run, timeline.current_tick, context.get_variable("alpha"), (0.0, context.start[1]))
    derivative = track.gradient[1]
    parabola_chart = parabola.build_chart(context, [track])
    parabola_chart.title = format_text("The derivative of J is {derivative:4}", derivative=derivative)
    tangent = Line(
        track.cost - derivative * track.theta1, derivative, label=format_message("tangent"), color="s3", width=2
    )
    step_arrow = Arrow(track.theta1, track.cost, track.next_theta[1], track.cost, label=format_message("next step"))
    parabola_chart.marks.insert(1, tangent)
    parabola_chart.marks.append(step_arrow)

    length = track.alpha * abs(derivative)
    title = format_text("Length of the next step: {length:3}", length=length)
    length_chart = charts.build_time_chart(
        timeline, [track.build_path(timeline.current_tick, length)], format_message("α × |derivative|"), title
    )
    fit_chart = charts.build_fit_chart(
        context.data, run.bowl, track, format_message("The hypothesis h(x) = θ₁x"), format_message("hypothesis")
    )
    readouts = [_describe_direction(track), format_update_texts(track)[1]]
    if context.settings.question == "bottom":  # The first step is the answer.
        parabola_chart.title = select_text(IS_ANSWERED, format_message("The cost function J"), parabola_chart.title)
        length_chart.title = select_text(IS_ANSWERED, format_message("Length of each step"), length_chart.title)
        readouts = [select_text(IS_ANSWERED, "", text) for text in readouts]
        for mark in step_arrow, *length_chart.marks:
            mark.visibility = IS_ANSWERED
    return Scene(
        [fit_chart, parabola_chart, length_chart],
        Layout("aabbb ccbbb", phone="b c", projector="bbbbccc"),
        timeline,
        runs=[track.run_values],
        controls=[controls.build_steps_field(context), *controls.build_alpha_controls(context, run.bowl)],
        extra_controls=[controls.build_text_field(context, "theta1", "start θ₁")],
        verdicts=[build_verdict(run, timeline)],
        preview_text=describe_stability(track.alpha, run.bowl),
        readouts=[Paragraph(text) for text in readouts],
        notes=[parabola.describe_fixed_intercept(), *charts.describe_sampling(context.data)],
        gestures=controls.build_slope_gesture(parabola_chart),
    )


def _describe_direction(track: RunTrack) -> Text:
    bowl, derivative = track.run.bowl, track.gradient[1]
    zero_tolerance = 1e-9 * bowl.scale_y * bowl.std_x
    return select_text(
        select_where(abs(derivative) < 1e300, (derivative > zero_tolerance) + 2 * (derivative < -zero_tolerance), 3),
        format_message("The tangent is flat."),
        format_message("The derivative is positive, so θ₁ goes down."),
        format_message("The derivative is negative, so θ₁ goes up."),
        format_message("The derivative is too large to store."),
    )
