"""One data set, descended in its own units and with x standardised."""

from core import Run, descend
from core.stability import get_condition_number
from core.text.formatting import format_message
from ui.framework.defaults import is_well_conditioned, suggest_settings, suggest_step_count
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene import charts
from ui.scene.cost_charts import build_contour_plot
from ui.scene.expression import IS_ANSWERED
from ui.scene.marks import Dot, MarkStyle
from ui.scene.scene import Layout, Scene
from ui.scene.text import format_text, select_text
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph

_VARIANTS: list[tuple[str, str, MarkStyle]] = [
    ("unscaled", "x in its own units: α = {alpha:exact}", {"color": "s3", "shape": "square"}),
    ("scaled", "x scaled: α = {alpha:exact}", {"color": "correct"}),
]


def build_scaling_scene(context: LearningRateContext) -> Scene:
    runs = compute_runs(context)
    timeline = context.build_timeline(max(map(suggest_step_count, runs)))
    tracks, fit_charts, contour_plots = [], [], []
    for data, run, (name, title, style) in zip(
        (context.unscaled_data, context.unscaled_data.scaled()), runs, _VARIANTS, strict=True
    ):
        track = RunTrack(run, timeline.current_tick, run.alpha, run.start, name, style)
        has_arrived = IS_ANSWERED * (timeline.current_tick > float(run.arrival or 0) - 1)
        titles = (
            format_text("Hypothesis: J = {cost:4}", cost=track.cost),
            format_message("Converged at step {n}", n=run.arrival or 0),
        )
        fit_chart = charts.build_fit_chart(data, run.bowl, track, select_text(has_arrived, *titles))
        contour_plot = build_contour_plot(
            run.bowl, [track], format_message(title, alpha=run.alpha), is_well_conditioned(run.bowl)
        )
        contour_plot.x.label, contour_plot.y.label = format_message("θ₀"), format_message("θ₁")
        contour_plot.marks.append(Dot(*run.start, 2, label=format_message("start")))
        fit_chart.color = contour_plot.color = style["color"]
        tracks.append(track)
        fit_charts.append(fit_chart)
        contour_plots.append(contour_plot)
    notes = [
        format_message("Both runs start at (0, 0), each with a safe α of its own."),
        *charts.describe_sampling(context.unscaled_data),
    ]
    if not contour_plots[0].has_equal_scale:
        note = "The first contour plot's axes have different scales, so its valley is narrower than it looks."
        notes.append(format_message(note))
    return Scene(
        [*contour_plots, *fit_charts],
        Layout("ab cd", phone="ab cd", projector="ab"),
        timeline,
        runs=[track.run_values for track in tracks],
        verdicts=[Paragraph(describe_arrivals(*runs), "plain")],
        notes=notes,
    )


def compute_runs(context: LearningRateContext) -> list[Run]:
    return [
        descend(data, suggest_settings(data.bowl)["alpha"])
        for data in (context.unscaled_data, context.unscaled_data.scaled())
    ]


def describe_arrivals(unscaled: Run, scaled: Run) -> str:
    arrivals_template = "Scaled, the run converges at step {scaled}. In its own units it converges at step {unscaled}."
    condition_number = get_condition_number(unscaled.bowl)
    if not unscaled.bowl.var_x:
        cause_template = "Every x is the same, so there is no spread to scale."
    elif condition_number < 2:
        cause_template = "This valley is nearly round already, so scaling changes little."
    else:
        cause_template = "Unscaled, the valley curves {ratio:2} times as sharply across as along, so a safe α is slow."
    arrivals = format_message(arrivals_template, scaled=scaled.arrival or 0, unscaled=unscaled.arrival or 0)
    cause = format_message(cause_template, ratio=_round_for_display(condition_number))
    return f"{arrivals} {cause}"


def _round_for_display(condition_number: float) -> float:
    """Return a large `condition_number` as an integer of two significant digits, which prints with commas."""
    rounded = float(f"{condition_number:.2g}")
    return int(rounded) if 10 <= rounded < 1e12 else condition_number
