"""Why divide by 2m? A constant factor in the cost keeps its minimum and changes its stable range of α."""

from copy import replace

import numpy as np

from core import descend
from core.quadratic_cost import QuadraticCost
from core.stability import classify_alpha, get_alpha_limit
from core.text.formatting import format_message
from core.text.rounding import round_shortest
from ui.framework import controls
from ui.framework.lesson import View
from ui.framework.verdicts import describe_outcome
from ui.lessons.cost.settings import CostContext
from ui.scene.marks import SERIES_STYLES, Curve, Dot, Mark
from ui.scene.scene import Axis, Card, Chart, Layout, Scene
from ui.scene.text import format_text
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Group, Heading, Paragraph, Row, SegmentedControl, Slider, Table, Widget

_COST_NAMES = {
    (True, True): "J: sum ÷ 2m",
    (False, True): "sum ÷ m",
    (True, False): "sum ÷ 2",
    (False, False): "sum",
}
"""Keyed by (divides by 2, divides by m)."""


def build_cost_factor_scene(context: CostContext) -> Scene:
    settings, timeline, bowl = context.settings, context.build_timeline(), context.bowl
    m = context.data.m * settings.copies
    factor = _compute_factor(settings.half, settings.mean, m)
    # A cost that is `factor` times J has `factor` times the gradient, so its steps are J's at a larger α.
    alpha = context.get_variable("alpha") * factor
    run = descend(bowl, settings.alpha * factor, settings.start)
    standard_track = context.build_track(timeline.current_tick)
    scaled_track = RunTrack(run, timeline.current_tick, alpha, context.start, "your cost", SERIES_STYLES[3])
    contour_plot = controls.build_context_contour_plot(context, title=format_message("The same α on both costs"))
    contour_plot.marks += [
        scaled_track.build_path(*scaled_track.theta, format_message("your cost")),
        standard_track.build_path(*standard_track.theta, format_message("J")),
    ]

    toggles = [
        controls.build_toggle(context, "half", "Divide by 2"),
        controls.build_toggle(context, "mean", "Divide by m"),
    ]
    copy_options = {str(n): format_message("data × {n}", n=n) for n in sorted({1, 2, 10, settings.copies})}
    copies_control = SegmentedControl(
        "copies", format_message("Copies of the data"), str(settings.copies), copy_options
    )
    card = Card(
        [Group([*toggles, copies_control]), _build_cost_table(context, m)],
        title=format_message("Four costs, with m = {m}", m=m),
    )
    same_template = "Your cost is J itself."
    scaled_template = (
        "Your cost is {factor} × J, so α = {alpha} takes the steps that α = {equivalent_alpha} takes on J."
    )
    effect = format_text(
        same_template if factor == 1 else scaled_template,
        factor=factor,
        alpha=context.get_variable("alpha"),
        equivalent_alpha=alpha,
    )
    outcome = format_text("{effect} {outcome}", effect=effect, outcome=describe_outcome(run, format_message("Its run")))
    library_template = (
        "A library that uses the mean squared error (sum ÷ m) needs half of J's α for the same steps: {alpha:exact}."
    )
    return Scene(
        [_build_cross_section_chart(bowl, factor), contour_plot, card],
        Layout("bc ba", phone="b c", projector="bc"),
        timeline,
        runs=[standard_track.run_values, scaled_track.run_values],
        controls=_build_alpha_controls(context, factor, 2 * m),
        extra_controls=[
            controls.build_steps_field(context),
            *controls.build_start_fields(context),
            *controls.build_display_toggles(context),
        ],
        verdicts=[
            Paragraph(outcome, "plain" if run.fate == "converges" else "bad"),
            Paragraph(format_message(library_template, alpha=settings.alpha / 2), "plain"),
        ],
        preview_text=effect,
        article=_build_article(),
        gestures=controls.add_start_handle(context, contour_plot),
    )


def _compute_factor(divides_by_two: bool, divides_by_m: bool, m: int) -> int:
    return (1 if divides_by_two else 2) * (1 if divides_by_m else m)


def _compute_safe_limit(bowl: QuadraticCost, factor: int) -> float:
    """Return `safe_limit` for a cost that is `factor` times J."""
    return round_shortest(
        get_alpha_limit(bowl) / factor * (1 - 1e-9),
        lambda alpha: classify_alpha(bowl, "simultaneous", alpha * factor)[1],
        4,
    )


def _build_alpha_controls(context: CostContext, factor: int, max_factor: int) -> list[Widget]:
    """The slider's range does not depend on `factor`, so the user sees the stable range move."""
    limit = get_alpha_limit(context.bowl)
    note = format_message("converges up to {limit:exact}", limit=_compute_safe_limit(context.bowl, factor))
    return [
        replace(control, low=min(control.low, limit / max_factor / 10), stable_ranges=[(0, limit / factor)], note=note)
        if isinstance(control, Slider)
        else control
        for control in controls.build_alpha_controls(context, context.bowl)
    ]


def _build_cost_table(context: CostContext, m: int) -> Table:
    rows = []
    for divisors, name in _COST_NAMES.items():
        factor = _compute_factor(*divisors, m)
        cells = [
            format_message(name),
            format_message("{min_cost}", min_cost=factor * context.bowl.min_cost),
            format_message("{limit:exact}", limit=_compute_safe_limit(context.bowl, factor)),
        ]
        rows.append(Row(cells, "active" if divisors == (context.settings.half, context.settings.mean) else ""))
    header = [format_message("cost"), format_message("lowest value"), format_message("converges for α up to")]
    return Table(header, rows, format_message("Four ways to scale the sum of the squared errors"))


def _build_cross_section_chart(bowl: QuadraticCost, factor: int) -> Chart:
    """Return both costs against θ₁, with θ₀ at its optimum."""
    rms_x = np.sqrt(bowl.mean_square_x) or 1.0
    offsets = bowl.scale_y / rms_x * np.linspace(-1, 1, 61)
    theta1, cost = bowl.best_slope + offsets, bowl.min_cost + bowl.compute_excess_at_offset(0.0, offsets)
    x = Axis.enclose_values(format_message("θ₁, with the best θ₀"), theta1, 0)
    y = Axis.enclose_values(format_message("cost"), [0, 2 * cost.max(), 2 * factor * bowl.min_cost], 0.06)
    label = format_message("the same θ₁")
    marks: list[Mark] = [
        Curve([bowl.best_slope] * 2, list(y.bounds), label=label, color="best", width=1.5, dash="dash"),
        Curve(theta1, factor * cost, **SERIES_STYLES[3]),
        Curve(theta1, cost, color="correct"),
        Dot(theta1[22], factor * cost[22], 0, label=format_message("your cost"), **SERIES_STYLES[3]),
        Dot(theta1[54], cost[54], 0, label=format_message("J"), color="correct"),
        Dot(bowl.best_slope, bowl.min_cost, 7, color="best", shape="star"),
        Dot(bowl.best_slope, factor * bowl.min_cost, 7, color="best", shape="star"),
    ]
    description = format_message("J and your cost against θ₁. Both are lowest at θ₁ = {slope}.", slope=bowl.best_slope)
    return Chart(x, y, marks, description, title=format_message("The minimum stays where it is"))


def _build_article() -> list[Widget]:
    half_text = (
        "The derivative of error² is 2 × error. The ½ cancels that 2, so the update has no 2. That is its only job."
    )
    mean_text = (
        "Copy every example, and the sum doubles, but the mean stays the same. So with 1/m, an α that works on "
        "some data still works on more data of the same kind. Without it, the limit on α halves when the data doubles."
    )
    return [
        Heading(format_message("What each part is for")),
        Paragraph(format_message(half_text)),
        Paragraph(format_message(mean_text)),
    ]


VIEW = View(
    "Why divide by 2m?",
    build_cost_factor_scene,
    idea="J divides by 2 and by m, the number of training examples. That changes which α works, but not the best line.",
    formula="J = [1/2m] × sum      sum = Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)²",
    link_keys=("half", "mean", "copies"),
    listing="why",
)
