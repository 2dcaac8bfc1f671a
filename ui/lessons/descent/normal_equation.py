"""Why not use the formula? The normal equation, with its numbers, beside descent."""

import math
from copy import replace

from core import Dataset, Run
from core.text.formatting import format_message, format_number, format_plural
from core.why import normal_equation
from ui.framework import controls
from ui.framework.lesson import View
from ui.framework.verdicts import describe_outcome, describe_stability
from ui.lessons.descent.settings import DescentContext
from ui.scene import charts
from ui.scene.marks import Arrow
from ui.scene.scene import Card, Layout, Scene
from ui.scene.text import NumberSlot, format_expression, format_text
from ui.scene.widgets import Heading, Paragraph, Row, Table, Widget


def build_normal_equation_scene(context: DescentContext) -> Scene:
    timeline, bowl = context.build_timeline(), context.bowl
    track = context.build_track(timeline.current_tick)
    contour_plot = controls.build_context_contour_plot(context, title=format_message("One jump, or many steps"))
    solution_arrow = Arrow(*context.start, *bowl.optimum, color="best", dash="dash")
    contour_plot.marks += [solution_arrow, track.build_path(*track.theta, format_message("descent"))]

    solution = [format_number(value, 5) for value in (*bowl.optimum, bowl.min_cost)]
    current = map(format_expression, (*track.theta, track.cost))
    rows = [
        Row([format_message("formula"), *solution, format_message("1")], "total"),
        Row([format_message("descent"), *current, [NumberSlot(timeline.current_tick, 0)]]),
    ]
    header = [format_message(name) for name in ("method", "θ₀", "θ₁", "J", "passes")]
    widgets = [
        *_build_equations(context.data),
        Table(header, rows, format_message("The formula's answer, and descent's so far")),
    ]
    fit_chart = charts.build_data_chart(context.data)
    fit_chart.marks += [
        replace(charts.build_best_line(bowl), label=format_message("formula")),
        track.build_line(format_message("descent")),
    ]
    pass_counts = _describe_pass_counts(context.data, track.run)
    tone = "plain" if track.run.fate == "converges" else "bad"
    return Scene(
        [contour_plot, Card(widgets, title=format_message("The normal equation")), fit_chart],
        Layout("ab ac", phone="a b", projector="aabbb aaccc"),
        timeline,
        runs=[track.run_values],
        controls=[controls.build_steps_field(context), *controls.build_alpha_controls(context, bowl)],
        extra_controls=[*controls.build_start_fields(context), *controls.build_display_toggles(context)],
        verdicts=[Paragraph(pass_counts, tone), Paragraph(_describe_recommendation(), "plain")],
        preview_text=describe_stability(track.alpha, bowl),
        notes=charts.describe_sampling(context.data),
        article=_build_article(),
        gestures=controls.add_start_handle(context, contour_plot),
    )


def _build_equations(data: Dataset) -> list[Widget]:
    """Return both equations, with enough digits that solving them by hand gives the printed solution."""
    equation, bowl = normal_equation(data), data.bowl
    lost_digits = math.log10(bowl.mean_square_x / bowl.var_x) if bowl.var_x else 0
    digits = min(7 + round(lost_digits), 17)
    rows = []
    symbolic_forms = ("m·θ₀ + Σx·θ₁ = Σy", "Σx·θ₀ + Σx²·θ₁ = Σxy")
    for symbols, (a, b), right_side in zip(symbolic_forms, equation.matrix, equation.right, strict=True):
        numbers = format_text(
            "{a}·θ₀ + {b}·θ₁ = {c}",
            a=NumberSlot(a, digits),
            b=NumberSlot(b, digits, True),
            c=NumberSlot(right_side, digits),
        )
        rows.append(Row([format_message(symbols), numbers]))
    widgets: list[Widget] = [Table([], rows, format_message("The two equations, in symbols and in numbers"), "words")]
    if equation.inverse is None:
        singular_text = (
            "Every x is the same, so XᵀX has no inverse, and many lines solve both equations. This is the flat one."
        )
        widgets.append(Paragraph(format_message(singular_text)))
    return widgets


def _describe_pass_counts(data: Dataset, run: Run) -> str:
    formula = format_plural(
        data.m,
        "The formula reads the one training example once, and needs no α.",
        "The formula reads the {n} training examples once, and needs no α.",
    )
    if run.fate != "converges" or not run.arrival:
        return " ".join([formula, describe_outcome(run, format_message("Descent"))])
    descent = format_plural(run.arrival, "Descent needs one pass to converge.", "Descent needs {n} passes to converge.")
    return " ".join([formula, descent])


def _describe_recommendation() -> str:
    return format_message(
        "For a straight line, the formula is the better tool. Descent is for very many inputs, and for models that "
        "have no such formula, such as neural networks."
    )


def _build_article() -> list[Widget]:
    derivation = (
        "X is a table with one row (1, x) for each training example, and y lists the true values. Set both derivatives "
        "of J to zero, and these two equations are what is left. A pass reads every example once; each step of "
        "descent is one pass."
    )
    complexity = (
        "With n inputs, the formula takes about m·n² + n³ operations, and holds an n × n table. One step of descent "
        "takes about m·n. So the formula suits up to some thousands of inputs, and descent suits far more. Libraries "
        "solve least squares without inverting XᵀX, because that loses digits."
    )
    return [
        Heading(format_message("When is each one better?")),
        Paragraph(format_message(derivation)),
        Paragraph(format_message(complexity)),
    ]


VIEW = View(
    "Why not use the formula?",
    build_normal_equation_scene,
    idea="At the minimum, both derivatives of J are zero. That gives two equations, which we can solve with no steps.",
    formula="(θ₀, θ₁) = (XᵀX)⁻¹Xᵀy",
    listing="why",
)
