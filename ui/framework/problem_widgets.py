"""The widgets of a problem to solve by hand: its task, blank tables, its exact solution and its answer key."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction

from core import chapter
from core.exact_gradient import create_exact_gradient
from core.homework import WorkedStep, worked_steps, written
from core.practice import Problem
from core.text.formatting import format_exact, format_message, format_plural, format_value
from ui.scene.mathml import format_math
from ui.scene.widgets import Equation, Group, Paragraph, Row, Table, Widget

_ROW_LABELS = ("prediction h(x)", "error h(x) − y", "error × x")


def build_task(problem: Problem) -> list[Widget]:
    task = format_plural(
        problem.steps,
        "Start at θ₀ = {a} and θ₁ = {b}. Make one step of gradient descent on these points, with α = {alpha:exact}.",
        "Start at θ₀ = {a} and θ₁ = {b}. Make {n} steps of gradient descent on these points, with α = {alpha:exact}.",
        a=problem.start[0],
        b=problem.start[1],
        alpha=problem.alpha,
    )
    points = ",  ".join(map(format_value, zip(problem.x, problem.y, strict=True)))
    return [Paragraph(task), Paragraph(format_message("(x, y) = {points}", points=points), "strong")]


def build_formula_reminder() -> Widget:
    formulas = (
        "h(x) = θ₀ + θ₁x      J = [1/2m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)²\n"
        "∂J/∂θ₀ = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)      ∂J/∂θ₁ = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)·x⁽ⁱ⁾\n"
        "θ₀ := θ₀ − α·∂J/∂θ₀      θ₁ := θ₁ − α·∂J/∂θ₁"
    )
    legend = "Σ adds up over the m training examples. Update θ₀ and θ₁ simultaneously. Do not round."
    return Group([Equation(format_math(formulas)), Paragraph(format_message(legend))], "stack")


def build_blank_working(problem: Problem) -> list[Widget]:
    widgets: list[Widget] = []
    empty = [""] * len(problem.x)
    for number in range(1, problem.steps + 1):
        blanks = [Paragraph(format_message(name), "blank") for name in ("∂J/∂θ₀ =", "∂J/∂θ₁ =", "new θ₀ =", "new θ₁ =")]
        widgets += [_build_step_table(problem, number, [empty] * 3, ["", ""]), Group(blanks)]
    return widgets


def build_working(problem: Problem) -> list[Widget]:
    widgets: list[Widget] = []
    for number, step in enumerate(worked_steps(problem), 1):
        columns = [list(map(written, column)) for column in (step.predictions, step.errors, step.errors_times_x)]
        table = _build_step_table(problem, number, columns, list(map(written, step.sums)))
        widgets += [table, _describe_assignment(problem, step, 0), _describe_assignment(problem, step, 1)]
    return widgets


def build_answers(problem: Problem) -> list[Widget]:
    correct, sequential = (tuple(map(written, theta)) for theta in _compute_answers(problem))
    return [
        Paragraph(format_message("The answer is (θ₀, θ₁) = {theta}.", theta=correct), "good"),
        Paragraph(format_message("The incorrect, sequential update gives {theta}.", theta=sequential), "bad"),
    ]


def build_answer_table(problems: Sequence[Problem]) -> Table:
    names = "problem", "correct θ₀", "correct θ₁", "sequential θ₀", "sequential θ₁"
    rows = [
        Row([str(number), *(written(value) for theta in _compute_answers(problem) for value in theta)])
        for number, problem in enumerate(problems, 1)
    ]
    return Table([format_message(name) for name in names], rows, format_message("The answers"))


def write_answer_key_csv(problems: Sequence[Problem]) -> bytes:
    """One row for each student. Every cell below the header is one plain number, never a formula or a fraction."""
    rows = [_build_key_row(number, problem) for number, problem in enumerate(problems, 1)]
    stream = io.StringIO()
    csv.writer(stream).writerows([rows[0], *([format_exact(float(value)) for value in row.values()] for row in rows)])
    return stream.getvalue().encode()


def _build_key_row(number: int, problem: Problem) -> dict[str, float | Fraction]:
    row: dict[str, float | Fraction] = {format_message("problem"): number}

    def add_columns(names: Sequence[str], values: Sequence[float | Fraction], **slots: int) -> None:
        row.update({format_message(name, **slots): value for name, value in zip(names, values, strict=True)})

    steps = worked_steps(problem)
    add_columns(("answer theta0", "answer theta1"), steps[-1].after)
    add_columns(("sequential theta0", "sequential theta1"), _compute_answers(problem)[1])
    add_columns(("alpha", "steps"), (problem.alpha, problem.steps))
    add_columns(("start theta0", "start theta1"), problem.start)
    for i, point in enumerate(zip(problem.x, problem.y, strict=True), 1):
        add_columns(("x{i}", "y{i}"), point, i=i)
    for k, step in enumerate(steps, 1):
        for i, error in enumerate(step.errors, 1):
            add_columns(("step {k} error {i}",), (error,), k=k, i=i)
        add_columns(("step {k} sum of errors", "step {k} sum of errors times x"), step.sums, k=k)
        add_columns(("step {k} dJ/dtheta0", "step {k} dJ/dtheta1"), step.slopes, k=k)
        add_columns(("step {k} theta0", "step {k} theta1", "step {k} J"), (*step.after, step.cost), k=k)
    return row


def _compute_answers(problem: Problem) -> list[tuple[Fraction, Fraction]]:
    """Return the final θ under the simultaneous update, and under the sequential one."""
    columns = problem.x, problem.y, (problem.alpha, *problem.start)
    x, y, (alpha, theta0, theta1) = ([Fraction(str(value)) for value in column] for column in columns)
    gradient, rules = create_exact_gradient(x, y), (chapter.simultaneous, chapter.sequential)
    return [chapter.gradient_descent(rule, gradient, alpha, (theta0, theta1), problem.steps)[-1] for rule in rules]


def _build_step_table(problem: Problem, number: int, columns: list[list[str]], sums: list[str]) -> Table:
    """Each point has a column, so that four steps fit on one page."""
    name = format_message("Step {number}", number=number)
    header = [name, *(format_message("x = {x}", x=x) for x in problem.x), format_message("sum")]
    totals = ["—", *sums]
    rows = [
        Row([format_message(label), *cells, total])
        for label, cells, total in zip(_ROW_LABELS, columns, totals, strict=True)
    ]
    return Table(header, rows, name)


def _describe_assignment(problem: Problem, step: WorkedStep, j: int) -> Paragraph:
    templates = (
        "∂J/∂θ₀ = {total} ÷ {m} = {derivative}, so θ₀ := {before} − {alpha:exact} × {factor} = {after}",
        "∂J/∂θ₁ = {total} ÷ {m} = {derivative}, so θ₁ := {before} − {alpha:exact} × {factor} = {after}",
    )
    pairs = step.sums, step.slopes, step.before, step.after
    total, derivative, before, after = (written(pair[j]) for pair in pairs)
    factor = f"({derivative})" if step.slopes[j] < 0 else derivative
    slots = {"total": total, "derivative": derivative, "before": before, "after": after, "factor": factor}
    return Paragraph(format_message(templates[j], m=len(problem.x), alpha=problem.alpha, **slots))
