"""A problem that each student works by hand, and the causes of their typed answers."""

from collections import Counter
from collections.abc import Iterable

from core.homework import check, parse_typed_number
from core.homework.diagnosis.search import Search
from core.homework.parsing.answer import SubmittedValue
from core.homework.simulation.exercise import Exercise
from core.practice import MAX_SHEET_POINT_COUNT, MAX_SHEET_STEP_COUNT
from core.text.formatting import format_message, format_plural
from ui.classroom.messages import ValueField, ValueForm
from ui.framework.problem_widgets import build_formula_reminder
from ui.lessons.homework.settings import ANSWER_KEYS, HomeworkContext
from ui.lessons.homework.worked_solution import build_worked_solution
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import Paragraph, Widget

RIGHT_LABEL, UNDECIDED_LABEL = "Right", "Too few digits to tell"
_FULL_SEARCH_COUNT = 5
"""The most frequent answers get the checker's full search, which takes 0.1 s if no mistake explains one."""


def is_typed_problem(page: str, context: HomeworkContext) -> bool:
    """Whether the scene is a Homework exercise that is small enough to work by hand, and shows no answer yet."""
    if page != "homework" or context.settings.view != "check" or context.is_scaled:
        return False
    is_small = context.data.m <= MAX_SHEET_POINT_COUNT and 1 <= context.settings.steps <= MAX_SHEET_STEP_COUNT
    return is_small and not any(getattr(context.settings, key) for key in ANSWER_KEYS)


def build_form() -> ValueForm:
    fields = [ValueField("theta0", format_message("θ₀")), ValueField("theta1", format_message("θ₁"))]
    return ValueForm(format_message("Work it out, and send every digit."), format_message("Send my answer"), fields)


def format_prompt(context: HomeworkContext) -> str:
    singular, plural = "What are θ₀ and θ₁ after one step?", "What are θ₀ and θ₁ after {n} steps?"
    return format_plural(context.settings.steps, singular, plural)


def describe_answer(context: HomeworkContext) -> str:
    theta0, theta1 = context.compute_run().theta(context.settings.steps).tolist()
    return format_message("The answer is θ₀ = {theta0:10} and θ₁ = {theta1:10}.", theta0=theta0, theta1=theta1)


def build_scene(context: HomeworkContext, is_revealed: bool) -> Scene:
    settings, data = context.settings, context.data
    template = (
        "Start at θ₀ = {theta0:exact} and θ₁ = {theta1:exact}, "
        "and use gradient descent with α\u00a0=\u00a0{alpha:exact}."
    )
    points = (format_message("({x:exact},\u00a0{y:exact})", x=x, y=y) for x, y in zip(data.x, data.y, strict=True))
    task: list[Widget] = [
        Paragraph(format_message(template, theta0=settings.theta0, theta1=settings.theta1, alpha=settings.alpha)),
        Paragraph(format_message("(x, y) = {points}", points=",  ".join(points)), "strong"),
    ]
    if is_revealed:
        card = Card(build_worked_solution(context), title=format_message("The worked answer"))
    else:
        card = Card([build_formula_reminder()], title=format_message("The rule"))
    return Scene([Card(task, title=format_message("The problem")), card], Layout("abb", "a b"))


def find_causes(context: HomeworkContext, answers: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Return the verdict of the Homework page for each distinct typed (θ₀, θ₁), the most frequent first."""
    settings, causes = context.settings, {}
    search = Search(Exercise(context.data, settings.alpha, settings.start, False))
    for rank, (answer, _) in enumerate(Counter(answers).most_common()):
        (theta0, theta1), cause = answer, format_message("Another answer")
        if rank < _FULL_SEARCH_COUNT or _has_common_cause(search, settings.steps, theta0, theta1):
            diagnosis = check(
                context.data, settings.alpha, settings.start, settings.steps, theta0=theta0, theta1=theta1
            )
            if diagnosis.verdict == "right":
                cause = format_message(RIGHT_LABEL)
            elif diagnosis.verdict == "too_few_digits":
                cause = format_message(UNDECIDED_LABEL)
            elif diagnosis.slips:
                cause = diagnosis.slips[0].title
        causes[answer] = cause
    return causes


def _has_common_cause(search: Search, step: int, theta0: str, theta1: str) -> bool:
    """Whether the correct program, or one with a common mistake, gives these digits."""
    answer = [
        SubmittedValue(step, "θ₀", parse_typed_number(theta0)),
        SubmittedValue(step, "θ₁", parse_typed_number(theta1)),
    ]
    predictions = zip(search.predict_correct(answer), answer, strict=True)
    return all(each.matches_rounded(value.number) for each, value in predictions) or bool(search.find_common(answer))
