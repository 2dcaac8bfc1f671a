"""The first steps by hand: exactly for a small problem, and to seven digits for any other."""

from core.homework import worked_steps, written
from core.practice import MAX_SHEET_POINT_COUNT, MAX_SHEET_STEP_COUNT, Problem
from core.text.formatting import format_message, format_number
from ui.framework import problem_widgets
from ui.framework.error_table import SumColumn, build_error_table
from ui.framework.verdicts import build_update_readouts
from ui.lessons.homework.settings import HomeworkContext
from ui.scene.widgets import Group, Heading, Paragraph, Widget

_ROUNDED_STEP_COUNT, _DIGITS = 2, 7


def build_worked_solution(context: HomeworkContext) -> list[Widget]:
    if problem := _convert_to_problem(context):
        end = worked_steps(problem)[-1]
        template = "After step {step}, θ₀ = {a}, θ₁ = {b} and J = {cost}."
        result = format_message(
            template, step=problem.steps, a=written(end.after[0]), b=written(end.after[1]), cost=written(end.cost)
        )
        return [*problem_widgets.build_working(problem), Paragraph(result, "strong")]
    steps = range(min(max(context.settings.steps, 1), _ROUNDED_STEP_COUNT))
    return [Group([Group(_build_rounded_step(context, step), "stack") for step in steps], "columns")]


def _convert_to_problem(context: HomeworkContext) -> Problem | None:
    """Return the exercise, if it has few examples and all its numbers are short."""
    settings, data = context.settings, context.data
    if data.m > MAX_SHEET_POINT_COUNT:
        return None
    x, y = tuple(data.x.tolist()), tuple(data.y.tolist())
    if not all(
        abs(value) < 1e4 and value == round(value, 4) and _is_short(value)
        for value in (*x, *y, settings.alpha, *settings.start)
    ):
        return None
    steps = max(settings.steps, 1) if settings.steps <= MAX_SHEET_STEP_COUNT else _ROUNDED_STEP_COUNT
    return Problem(x, y, settings.alpha, settings.start, steps)  # type: ignore[arg-type]


def _is_short(value: float) -> bool:
    return format_number(value, 4) == format_number(value, 15)


def _build_rounded_step(context: HomeworkContext, step: int) -> list[Widget]:
    track, m = context.build_track(step), context.data.m
    derivative0, derivative1 = track.derivatives
    columns = [
        SumColumn(format_message("error"), lambda error, x: error, m * derivative0, derivative0),
        SumColumn(format_message("error × x"), lambda error, x: error * x, m * derivative1, derivative1),
    ]
    table = build_error_table(
        context.data,
        track.theta,
        range(min(m, MAX_SHEET_POINT_COUNT)),
        columns,
        format_message("derivative: sum ÷ m"),
        _DIGITS,
    )
    return [Heading(format_message("Step {number}", number=step + 1)), table, *build_update_readouts(track)]
