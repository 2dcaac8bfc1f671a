"""The view of momentum on regression's cost, with its stability region in the (α, β) plane."""

import math

import numpy as np

from core.momentum import best_momentum, momentum_limit, momentum_rate
from core.quadratic_cost import QuadraticCost
from core.text.formatting import format_message, format_plural
from core.text.rounding import round_shortest
from ui.framework import controls
from ui.lessons.beyond.contour_plot import build_filled_contours
from ui.lessons.beyond.race import build_base_scene
from ui.lessons.beyond.runs import OptimiserRun, compute_runs
from ui.lessons.beyond.settings import BeyondContext
from ui.lessons.beyond.update_cards import build_hyperparameter_fields, format_update_lines
from ui.scene.expression import IS_ANSWERED, POINTER_POSITION, clamp_value, round_significant
from ui.scene.marks import Curve, Dot, Mark
from ui.scene.scene import Axis, Chart, Layout, Scene
from ui.scene.text import select_text
from ui.scene.widgets import Button, Paragraph


def build_scene(context: BeyondContext) -> Scene:
    descent_run, momentum_run = compute_runs(context)
    descent_limit, max_limit = _get_alpha_limits(context.bowl)
    stability_chart = _build_stability_chart(context, momentum_run)
    scene = build_base_scene(context, [descent_run, momentum_run])
    scene.panels = [stability_chart, *scene.panels]
    scene.readouts = [Paragraph(line) for line in format_update_lines(context, momentum_run)]
    scene.layout = Layout("aaaabbbbbccc", phone="a b", projector="aaaabbbbb")
    dragged_alpha = clamp_value(POINTER_POSITION[0], max_limit / 1000, stability_chart.x.high)
    scene.gestures["pair"] = {
        "momentum_alpha": round_significant(dragged_alpha, 3),
        "momentum_beta": clamp_value(stability_chart.y.snap_to_pixel(POINTER_POSITION[1]), 0, 0.999),
    }
    scene.extra_controls.insert(0, controls.build_text_field(context, "descent_alpha", "α of plain descent"))
    best_pair_button = Button("best-pair", format_message("Use the best pair"))
    scene.controls = [*build_hyperparameter_fields(context, momentum_run.spec), best_pair_button]
    optimiser, traced = momentum_run.optimiser, momentum_run.traced_optimiser
    scene.verdicts.append(Paragraph(_describe_convergence_rate(context.bowl, optimiser.alpha, optimiser.beta), "plain"))
    scene.preview_text = select_text(
        traced.alpha < descent_limit + traced.beta * (max_limit - descent_limit),
        format_message("This α is too large for this β, so momentum is unstable."),
        format_message("With this pair, momentum converges."),
    )
    return scene


def _get_alpha_limits(cost: QuadraticCost) -> tuple[float, float]:
    """Return the stability limit of α at β = 0 and at β = 1. It is linear in β."""
    descent_limit, max_limit = map(float, momentum_limit(cost, [0, 1]))
    return descent_limit, max_limit


def _build_stability_chart(context: BeyondContext, run: OptimiserRun) -> Chart:
    cost, traced = context.bowl, run.traced_optimiser
    x = Axis(format_message("α, the learning rate"), 0.0, 1.15 * _get_alpha_limits(cost)[1])
    y = Axis(format_message("β"), -0.04, 1.04)
    handle = Dot(
        clamp_value(traced.alpha, *x.bounds),
        traced.beta,
        9,
        label=format_message("your pair"),
        color=run.spec.style["color"],
        shape="ring",
        action="pair",
        accessible_name=format_message("The pair (α, β)"),
    )
    region = context.session.get_or_compute(("stability region", cost), lambda: _build_region_marks(cost, x, y))
    return Chart(
        x,
        y,
        [*region, handle],
        format_message("The plane of α and β. Momentum converges to the left of a line, which leans right as β grows."),
        click_action="pair",
        hint=format_message("Drag the pair"),
        title=format_message("Every pair (α, β)"),
    )


def _build_region_marks(cost: QuadraticCost, x: Axis, y: Axis) -> list[Mark]:
    """Return the stable region shaded by convergence rate, with the optimal pair."""
    descent_limit, max_limit = _get_alpha_limits(cost)
    alphas, betas = np.linspace(0, max_limit, 121), np.linspace(0, 1, 121)
    rates = np.fmin(momentum_rate(cost, alphas[:, None], betas), 2)
    contours = build_filled_contours(x, y, (alphas, betas), rates, rates[rates < 1], level_stride=2)
    marks: list[Mark] = [
        Curve([0, descent_limit, max_limit, 0], [0, 0, 1, 1], color="valley", width=0, fill=0.1),
        *(curve for _, curve in contours),
        Curve([descent_limit, max_limit], [0, 1], color="alarm", width=1.5, dash="dash"),
        Dot(0.92 * max_limit, 0.25, 0, label=format_message("diverges"), color="alarm"),
        Dot(0.45 * descent_limit, 0, 0, label=format_message("β = 0 is plain descent"), color="muted"),
        Dot(0.3 * descent_limit, 0.86, 0, label=format_message("greener is faster"), color="muted"),
        Dot(*best_momentum(cost), 7, label=format_message("best pair"), color="best", shape="star"),
    ]
    for mark in marks:
        mark.visibility = IS_ANSWERED
    return marks


def _describe_convergence_rate(cost: QuadraticCost, alpha: float, beta: float) -> str:
    limit = float(momentum_limit(cost, beta))
    if alpha >= limit * (1 - 1e-12):
        safe_alpha = round_shortest(limit * (1 - 1e-9), lambda rounded: rounded < limit * (1 - 1e-12), 3)
        template = "With β = {beta:exact}, any α up to {limit:exact} converges."
        return format_message(template, beta=beta, limit=safe_alpha)
    best_alpha, best_beta = best_momentum(cost)
    step_count = _count_steps_per_decade(cost, alpha, beta)
    best_step_count = _count_steps_per_decade(cost, best_alpha, best_beta)
    if not step_count or not best_step_count:
        return format_message("With this pair momentum converges, but extremely slowly.")
    rate_message = format_plural(
        step_count,
        "In the long run, momentum gets ten times closer in about one step, or less.",
        "In the long run, momentum gets ten times closer in about {n} steps.",
    )
    template = "The best pair, α = {alpha:exact} and β = {beta:exact}, needs {n}."
    if (alpha, beta) == (best_alpha, best_beta):
        template = "This is the best pair."
    return " ".join([rate_message, format_message(template, alpha=best_alpha, beta=best_beta, n=best_step_count)])


def _count_steps_per_decade(cost: QuadraticCost, alpha: float, beta: float) -> int | None:
    """Return the steps in which the error asymptotically falls tenfold, or None if the rate is too close to 1."""
    rate = float(momentum_rate(cost, alpha, beta))
    return max(round(-1 / math.log10(max(rate, 1e-9))), 1) if rate < 1 - 1e-9 else None
