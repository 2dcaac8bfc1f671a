"""Problem sheets: one problem for each student, and an answer key."""

from itertools import chain, starmap

from core.practice import Problem, sheet
from core.text.formatting import format_message, format_plural
from ui.framework import problem_widgets
from ui.framework.actions import Download, Handlers
from ui.lessons.teach.print_document import build_print_document, encode_widget
from ui.lessons.teach.settings import TeachContext, TeachSettings
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import Button, Group, Heading, Paragraph, TextField, Widget

_SOLVER_WARNING = (
    "This app can solve any such problem: a student can type its numbers into the Homework page. The sheet has no "
    "link to the answers and does not show the seed, so choose a seed that is hard to guess. For marked work, ask "
    "for the steps, or set it in class."
)


def build_scene(context: TeachContext) -> Scene:
    settings = context.settings
    controls = [
        TextField("students", format_message("Students"), str(settings.students), character_width=4),
        TextField("sheet_points", format_message("Points"), str(settings.sheet_points), character_width=2),
        TextField("sheet_steps", format_message("Steps"), str(settings.sheet_steps), character_width=2),
        TextField("sheet_seed", format_message("Seed"), str(settings.sheet_seed), character_width=6),
        Button("save-sheet", format_message("Sheet to print"), is_primary=True),
        Button("save-key", format_message("Key to print")),
        Button("save-key-csv", format_message("Key as CSV")),
    ]
    summary = format_plural(
        settings.students,
        "The sheet has one page. The same points, steps and seed always give the same problem.",
        "The sheet has {n} pages, one for each student. The same points, steps and seed always give the same problems.",
    )
    [problem] = _generate_problems(settings, 1)
    task = [*problem_widgets.build_task(problem), problem_widgets.build_formula_reminder()]
    solution = [*problem_widgets.build_answers(problem), *problem_widgets.build_working(problem)]
    panels = [
        Card([Group(controls), Paragraph(summary, "quiet"), Paragraph(format_message(_SOLVER_WARNING), "ask")]),
        Card(task, title=format_message("Problem 1, as the student gets it")),
        Card(solution, title=format_message("Problem 1, in the key")),
    ]
    return Scene(panels, Layout("aa bc", phone="a b c"))


def _generate_problems(settings: TeachSettings, count: int | None = None) -> list[Problem]:
    """The default `count` is the number of students."""
    count = count or settings.students
    return sheet(count, points=settings.sheet_points, steps=settings.sheet_steps, seed=settings.sheet_seed)


def _save_sheet(context: TeachContext) -> Download:
    reminder = encode_widget(problem_widgets.build_formula_reminder())
    pages = (_build_student_page(*entry, reminder) for entry in enumerate(_generate_problems(context.settings), 1))
    content = build_print_document(format_message("Problem sheet"), pages, has_page_breaks=True)
    return Download("problem-sheet.html", "text/html", content)


def _save_key(context: TeachContext) -> Download:
    problems, seed = _generate_problems(context.settings), context.settings.sheet_seed
    sections = chain([_build_key_summary(problems, seed)], starmap(_build_key_section, enumerate(problems, 1)))
    content = build_print_document(format_message("Key"), sections, has_page_breaks=False)
    return Download(f"key-seed-{seed}.html", "text/html", content)


def _save_key_csv(context: TeachContext) -> Download:
    content = problem_widgets.write_answer_key_csv(_generate_problems(context.settings))
    return Download(f"key-seed-{context.settings.sheet_seed}.csv", "text/csv", content)


def _build_student_page(number: int, problem: Problem, reminder: bytes) -> list[Widget | bytes]:
    heading = Heading(format_message("Gradient descent: problem {n}", n=number))
    return [
        Group([heading, Paragraph(format_message("Name:"), "blank")]),
        *problem_widgets.build_task(problem),
        reminder,
        *problem_widgets.build_blank_working(problem),
    ]


def _build_key_section(number: int, problem: Problem) -> list[Widget]:
    return [
        Heading(format_message("Problem {n}", n=number)),
        *problem_widgets.build_task(problem),
        *problem_widgets.build_working(problem),
        *problem_widgets.build_answers(problem),
    ]


def _build_key_summary(problems: list[Problem], seed: int) -> list[Widget]:
    template = "Students: {n}. Points: {m}. Steps: {steps}. Seed: {seed}."
    first = problems[0]
    parameters = format_message(template, n=len(problems), m=len(first.x), steps=first.steps, seed=str(seed))
    guidance = (
        "A student who has the sequential answer changed θ₀ before taking the derivative for θ₁. "
        "The worked steps of each problem follow this table."
    )
    return [
        Heading(format_message("Key, for the marker only")),
        Paragraph(parameters),
        Paragraph(format_message(guidance)),
        problem_widgets.build_answer_table(problems),
    ]


HANDLERS: Handlers = {"save-sheet": _save_sheet, "save-key": _save_key, "save-key-csv": _save_key_csv}
