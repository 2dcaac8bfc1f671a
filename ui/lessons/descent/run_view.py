"""The front page's main view: one run, with its update arithmetic and its verdict."""

from core import chapter
from core.text.formatting import format_message
from ui.framework import controls
from ui.framework.verdicts import build_verdict, describe_stability, format_update_texts
from ui.lessons.descent.settings import DescentContext
from ui.scene import charts
from ui.scene.cost_charts import link_hover
from ui.scene.marks import Dot
from ui.scene.scene import Chart, Layout, Scene
from ui.scene.surface import build_cost_surface
from ui.scene.text import format_text, select_text
from ui.scene.timeline import Timeline
from ui.scene.tracks import RunTrack, Track
from ui.scene.widgets import Button, Paragraph, Select, Widget


def build_run_scene(context: DescentContext) -> Scene:
    settings, timeline = context.settings, context.build_timeline()
    track = context.build_track(timeline.current_tick, settings.update)
    title = format_text("Hypothesis: (θ₀, θ₁) = ({theta0}, {theta1})", theta0=track.theta0, theta1=track.theta1)
    fit_chart = charts.build_fit_chart(context.data, context.bowl, track, title, format_message("hypothesis"))
    contour_plot = controls.build_context_contour_plot(
        context, [track], format_message("Contour plot of J: each point is a line")
    )
    link_hover(context.bowl, contour_plot, fit_chart)
    cost_chart = charts.build_cost_chart(timeline, context.bowl, [track], settings.log)
    cost_chart.title = format_text("J at each step, now {cost:4}", cost=track.cost)
    rules = [
        ("simultaneous", format_message("Correct: simultaneous")),
        ("sequential", format_message("Incorrect: sequential")),
    ]
    scene = Scene(
        [fit_chart, contour_plot, cost_chart],
        Layout("aaaabbbbbccc", phone="a b", projector="aaaabbbbb"),
        timeline,
        runs=[track.run_values],
        controls=[
            controls.build_steps_field(context),
            *controls.build_alpha_controls(context, context.bowl, settings.update),
        ],
        extra_controls=[
            *controls.build_start_fields(context),
            controls.build_text_field(context, "predict", "predict y at x"),
            Select("update", format_message("Update"), settings.update, rules),
            *controls.build_display_toggles(context, log=True),
        ],
        verdicts=[build_verdict(track.run, timeline, can_scale=not context.is_export)],
        preview_text=describe_stability(track.alpha, context.bowl, settings.update),
        readouts=_build_readouts(track, timeline),
        notes=[
            format_message(
                "The hypothesis is h(x) = θ₀ + θ₁x. Each new value is the old value − α × the derivative of J."
            ),
            *charts.describe_sampling(context.data),
        ],
        gestures=controls.add_start_handle(context, contour_plot),
    )
    if context.is_scaled and context.unscaled_data.bowl.var_x:
        slope = track.theta1 / context.unscaled_data.bowl.std_x
        intercept = chapter.h(track.theta0, track.theta1, context.unscaled_data.scale(0.0))
        template = "In the original units, θ₀ = {intercept} and θ₁ = {slope}."
        scene.readouts.append(Paragraph(format_text(template, intercept=intercept, slope=slope)))
    if settings.predict is not None:
        _add_prediction(scene, fit_chart, context, track, settings.predict)
    if settings.view == "bowl":
        surface = build_cost_surface(context.bowl, track, context.settings_before_drag.start)
        scene.panels = [fit_chart, surface, contour_plot]
        scene.layout = Layout("aabbb ccbbb", phone="b c", projector="bbbcc")
    if not settings.lecture:
        label, view = ("Hide 3D", "") if settings.view == "bowl" else ("3D bowl", "bowl")
        scene.panels[1].controls = [Button("view", format_message(label), view)]
    return scene


def _build_readouts(track: RunTrack, timeline: Timeline) -> list[Widget]:
    """Return the next update's arithmetic or, at the last step, where no update follows, the final θ."""
    last_step = int(timeline.ticks[-1])
    final_texts = (
        format_message("Step {step} is the last step.", step=last_step),
        format_text("θ₀ = {theta0} and θ₁ = {theta1}.", theta0=track.theta0, theta1=track.theta1),
    )
    return [
        Paragraph(select_text(timeline.current_tick < last_step, final_text, update_text))
        for final_text, update_text in zip(final_texts, format_update_texts(track), strict=True)
    ]


def _add_prediction(scene: Scene, fit_chart: Chart, context: DescentContext, track: Track, unscaled_x: float) -> None:
    x = context.unscaled_data.scale(unscaled_x) if context.is_scaled else unscaled_x
    y = chapter.h(*track.theta, x)
    fit_chart.marks.append(Dot(x, y, label=format_message("prediction"), shape="diamond"))
    scene.readouts.append(
        Paragraph(format_text("At x = {x:exact} the hypothesis predicts y = {y}.", x=unscaled_x, y=y))
    )
    if context.bowl.var_x:
        best_y = chapter.h(*context.data.optimum, x)
        scene.readouts.append(Paragraph(format_message("The best line predicts {y:5}.", y=best_y)))
