"""The page: the exercise, the answer with its verdict, and what to do next."""

import numpy as np

from core.homework import Diagnosis
from core.practice import Problem
from core.text.formatting import format_message, format_plural
from ui.framework import controls, problem_widgets
from ui.framework.examples import EXAMPLES
from ui.importing import file_import
from ui.lessons.homework import diagnosis_widgets, further_checks, number_table, practice, run_charts, worked_solution
from ui.lessons.homework.answers import MAX_OUTPUT_LENGTH, CheckResult, StoredOutput, check_answer
from ui.lessons.homework.settings import HomeworkContext
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import Button, Disclosure, Group, Heading, Paragraph, TextField, Toggle, Widget

_LAYOUTS = {0: "aaa bcc", 1: "aaa bcd", 2: "aaa bcd bce", 3: "aaa bcd bce bcf"}
"""By the number of charts. The exercise is a strip, over columns for the answer, the next step and the charts."""


def build_check_scene(context: HomeworkContext) -> Scene:
    settings, active_problem = context.settings, practice.get_active_problem(context)
    result = check_answer(context)
    diagnosis = result if isinstance(result, Diagnosis) else None
    has_verdict = diagnosis is not None and diagnosis.verdict != "undetermined"
    is_finished = _is_solved(diagnosis) if active_problem else has_verdict
    # A link that was copied at a step of the chart asks for that chart.
    shows_solution = settings.reveal or settings.step is not None or is_finished
    cards = [
        _build_problem_card(context, active_problem) if active_problem else _build_exercise_card(context),
        _build_answer_card(context, active_problem, result, shows_solution),
        _build_practice_card(context, diagnosis, shows_solution)
        if active_problem
        else further_checks.build_next_step_card(context, diagnosis),
    ]
    scene = Scene(cards, Layout(_LAYOUTS[0], phone="a b c", projector="ab"), allows_preview=False)
    if active_problem:
        scene.extra_controls.append(file_import.build_file_input())
    else:
        scene.article += further_checks.build_function_check()
    if shows_solution:
        run_charts.add_run_charts(scene, context, diagnosis)
        wide = _LAYOUTS[len(scene.panels) - len(cards)]
        scene.layout = Layout(wide, phone="a b c", projector="cd" if active_problem else "bd")
    if shows_solution and not active_problem:
        scene.article += [
            Heading(format_message("The first steps, by hand")),
            *worked_solution.build_worked_solution(context),
        ]
    return scene


def _is_solved(diagnosis: Diagnosis | None) -> bool:
    """Whether both parameters are right, so that the solution reveals nothing."""
    log = diagnosis.log if diagnosis and diagnosis.verdict == "right" else None
    return log is not None and bool(np.isfinite(log.theta[-1]).all())


def _build_exercise_card(context: HomeworkContext) -> Card:
    example = None if context.settings.points else EXAMPLES.get(context.settings.data)
    name = format_message(example.name if example else "The typed points" if context.settings.points else "Your data")
    one, many = "{name}: one training example.", "{name}: {n} training examples."
    points = controls.build_text_field(context, "points", "or type points")
    points.placeholder = "1,300; 2,500"
    scale = Toggle("scale", format_message("standardise x first"), context.is_scaled, ("", "standard"))
    run_fields = [
        controls.build_text_field(context, "alpha", "α"),
        controls.build_steps_field(context),
        *controls.build_start_fields(context),
    ]
    widgets: list[Widget] = [
        Paragraph(format_plural(context.unscaled_data.m, one, many, name=name)),
        Group([Group([file_import.build_file_input(), points, scale], "fields"), Group(run_fields, "fields")]),
    ]
    return Card(
        widgets, title=format_message("The exercise"), controls=[Button("practise", format_message("Practice problem"))]
    )


def _build_problem_card(context: HomeworkContext, active_problem: Problem) -> Card:
    buttons = [
        Button("practise", format_message("Next problem")),
        Button("own-exercise", format_message("Check my own homework")),
    ]
    title = format_message("Practice problem {n}", n=str(context.settings.problem))
    return Card([*problem_widgets.build_task(active_problem), Group(buttons)], title=title)


def _build_answer_card(
    context: HomeworkContext, active_problem: Problem | None, result: CheckResult, shows_solution: bool
) -> Card:
    settings, output = context.settings, StoredOutput(context, "my_output")
    labels = {"my_theta0": "Your θ₀", "my_theta1": "Your θ₁", "my_cost": "Your J"}
    answer_fields = [TextField(key, format_message(label), getattr(settings, key)) for key, label in labels.items()]
    widgets: list[Widget] = [Group(answer_fields, "fields")]
    if not active_problem or output.setting:
        hint = format_message("[-3.63 1.166], NaN, or a whole log of up to {limit} characters", limit=MAX_OUTPUT_LENGTH)
        widgets.append(
            TextField(
                "paste",
                format_message("Or paste what your program prints"),
                output.text,
                line_count=2,
                placeholder=hint,
            )
        )
    buttons = [Button("check", format_message("Check"), is_primary=True)]
    if result:
        buttons.append(Button("clear", format_message("Clear")))
    if not shows_solution:
        buttons.append(Button("reveal", format_message("Show the worked answer"), "1"))
    status_widgets = diagnosis_widgets.build_headed_verdict(result)
    if not result and not context.is_export:
        status_widgets.append(Paragraph(format_message("Give every digit that you have."), "quiet"))
    if output.text and isinstance(result, Diagnosis) and result.log:
        status_widgets.append(diagnosis_widgets.build_reading_summary(result.log))
        if settings.my_theta0 or settings.my_theta1 or settings.my_cost:
            status_widgets.append(
                Paragraph(format_message("A number in a field counts in place of the pasted one."), "quiet")
            )
    widgets += [Group(buttons), diagnosis_widgets.build_status(status_widgets)]
    if isinstance(result, Diagnosis) and not context.is_export:
        widgets += number_table.build_number_table(context, result)
    return Card(widgets, title=format_message("What you got"))


def _build_practice_card(context: HomeworkContext, diagnosis: Diagnosis | None, shows_solution: bool) -> Card:
    slip_widgets = diagnosis_widgets.build_slip_widgets(context, diagnosis.slips if diagnosis else ())
    language: list[Widget] = [diagnosis_widgets.build_language_control(context)]
    if shows_solution:
        disclosures = [Disclosure(format_message("The mistake"), [*language, *slip_widgets])] if slip_widgets else []
        return Card(
            [*worked_solution.build_worked_solution(context), *disclosures], title=format_message("The worked answer")
        )
    if slip_widgets:
        return Card(slip_widgets, title=format_message("The likely mistake"), controls=language)
    return Card([problem_widgets.build_formula_reminder()], title=format_message("The rule"))
