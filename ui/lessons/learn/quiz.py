"""The quiz: ten questions from a seed. Links and stored answers name the seed, so its questions must not change."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from core import Dataset, descend
from core.practice import Problem, problem
from core.stability import get_alpha_limit
from core.text.formatting import format_message, format_number, round_down
from ui.lessons.learn import questions
from ui.lessons.learn.answers import AmbiguousQuestionError, create_number_task
from ui.lessons.learn.content import Figure, ScreenContent, build_equation, build_paragraph, build_value_table
from ui.lessons.learn.cost_figures import build_contours, build_minimum_star
from ui.scene.course import IS_SOLVED
from ui.scene.scene import Axis, Chart
from ui.scene.widgets import Row, Table, Widget

SEED_COUNT = 100
PASS_COUNT = 8


class _Choices:
    """Pseudo-random choices from a hash, which no version of a library can change."""

    def __init__(self, key: str) -> None:
        self._bytes = iter(hashlib.shake_256(key.encode()).digest(64))

    def choose_one[T](self, options: Sequence[T]) -> T:
        return options[next(self._bytes) % len(options)]

    def choose_distinct[T](self, options: Sequence[T], count: int) -> list[T]:
        remaining = list(options)
        return [remaining.pop(self.choose_one(range(len(remaining)))) for _ in range(count)]

    def choose_data(self, m: int) -> Dataset:
        x = sorted(self.choose_distinct(range(1, m + 4), m))
        return Dataset(x, [max(1, value + self.choose_one(range(-2, 4))) for value in x])

    def choose_problem(self) -> Problem:
        return problem(1 + 256 * next(self._bytes) + next(self._bytes))


def _show_data(data: Dataset, has_indices: bool = False) -> list[Widget]:
    indices = {"i": range(1, data.m + 1)} if has_indices else {}
    table = build_value_table("The training set", {**indices, "x": data.x.tolist(), "y": data.y.tolist()})
    return [build_paragraph("Here is a training set."), table]


def _ask_example_count(choices: _Choices) -> ScreenContent:
    data = choices.choose_data(choices.choose_one(range(4, 9)))
    return ScreenContent(_show_data(data), questions.ask_example_count("What is m?", data))


def _ask_prediction(choices: _Choices) -> ScreenContent:
    data, index = choices.choose_data(4), choices.choose_one(range(4))
    theta = choices.choose_one((-3, -2, -1, 1, 2, 3, 4)), choices.choose_one((0.5, 1.5, 2, 3, 4))
    prompt = "θ₀ = {intercept} and θ₁ = {slope}. What is h(x⁽{i}⁾)?"
    task = questions.ask_prediction(prompt, "h(x⁽{i}⁾) =", theta, float(data.x[index]), i="¹²³⁴"[index])
    task.working = [format_message("x⁽{i}⁾ = {x}.", i="¹²³⁴"[index], x=data.x[index]), *task.working]
    return ScreenContent(_show_data(data, has_indices=True), task)


def _ask_cost(choices: _Choices) -> ScreenContent:
    data, theta = choices.choose_data(choices.choose_one((3, 4))), (choices.choose_one((0, 1, 2)), 1)
    prompt = "What is J({theta0}, {theta1}), the cost when θ₀ = {theta0} and θ₁ = {theta1}? You can type a fraction."
    return ScreenContent(_show_data(data), questions.ask_cost(prompt, "J({theta0}, {theta1}) =", data, theta))


def _ask_update(choices: _Choices) -> ScreenContent:
    theta1, alpha = choices.choose_one(range(1, 7)), choices.choose_one((0.1, 0.2, 0.5))
    prompt = "θ₁ = {theta1} and α = {alpha}. What is θ₁ after one update?"
    slope = choices.choose_one((-8, -6, -4, -3, -2, 2, 3, 4, 6, 8))
    text = build_paragraph(
        "A cost J depends only on θ₁. The tangent to its curve has slope {slope} at the current θ₁.", slope=slope
    )
    return ScreenContent([text], questions.ask_update(prompt, theta1, alpha, slope))


def _ask_learning_rate(choices: _Choices) -> ScreenContent:
    data = choices.choose_data(3)
    small, good, large = (round_down(factor * get_alpha_limit(data.bowl)) for factor in (0.04, 0.4, 2.1))
    rows = [
        Row([format_number(alpha), *(format_number(cost, 3) for cost in descend(data, alpha).cost(np.arange(3)))])
        for alpha in choices.choose_distinct((small, good, large), 3)
    ]
    header: list[str | Widget] = [build_equation("α"), *map(format_message, ("start", "step 1", "step 2"))]
    text = "Gradient descent ran three times, with three learning rates. The table shows the cost J in each run."
    mistakes = {
        "With that α, J falls slowly. It is small, but it will still converge.": small,
        "With that α, J falls quickly. It is a good choice.": good,
    }
    working = ["With α = {alpha}, J grows at every step."]
    task = create_number_task("Which α makes it diverge?", "α =", large, mistakes, "", working, alpha=large)
    return ScreenContent([build_paragraph(text), Table(header, rows, format_message("The cost at each step"))], task)


def _ask_contour_plot(choices: _Choices) -> ScreenContent:
    optimum, index = choices.choose_distinct(range(1, 5), 2), choices.choose_one((0, 1))
    x = np.array([-1.0, 0.0, 2.0])
    bowl = Dataset(x, optimum[0] + optimum[1] * x).bowl
    template = "A contour plot of J. Its smallest ring is around the point {a} across and {b} up."
    chart = Chart(
        Axis(format_message("intercept θ₀"), 0, 5),
        Axis(format_message("slope θ₁"), 0, 5),
        [build_contours(bowl, (0.03, 0.2, 0.6, 1.5, 3, 6)), build_minimum_star(*bowl.optimum, visibility=IS_SOLVED)],
        format_message(template, a=optimum[0], b=optimum[1]),
    )
    name, other = ("θ₀", "θ₁")[index], ("θ₁", "θ₀")[index]
    task = create_number_task(
        f"What is {name} at the minimum? It is a whole number.",
        f"{name} =",
        optimum[index],
        {f"That is {other}. θ₀ goes across, and θ₁ goes up.": optimum[1 - index]},
        "",
        ["The minimum is the centre of the smallest ring, where θ₀ = {a} and θ₁ = {b}."],
        a=optimum[0],
        b=optimum[1],
    )
    return ScreenContent([build_paragraph("This is a contour plot of a cost function.")], task, [Figure(chart)])


def _ask_partial_derivative(choices: _Choices) -> ScreenContent:
    practice = choices.choose_problem()
    data, index = Dataset(practice.x, practice.y), choices.choose_one((0, 1, 1))
    prompt = "θ₀ = {theta0} and θ₁ = {theta1}. What is " + ("∂J/∂θ₀?", "∂J/∂θ₁?")[index]
    task = questions.ask_partial_derivative(prompt, data, practice.start, index)
    errors = ", ".join(map(format_number, questions.compute_errors(data, practice.start)))
    task.working = [format_message("Errors: {errors}.", errors=errors), *task.working]
    return ScreenContent(_show_data(data), task)


def _ask_simultaneous_update(choices: _Choices) -> ScreenContent:
    """With two examples and α = 0.1, every number has few decimals."""
    data, theta = choices.choose_data(2), (choices.choose_one(range(3)), choices.choose_one(range(3)))
    text = build_paragraph("Gradient descent is updating both parameters.")
    return ScreenContent([text], questions.ask_simultaneous_update(data, theta, 0.1))


def _ask_local_minimum(choices: _Choices) -> ScreenContent:
    theta1, best = choices.choose_distinct(range(1, 10), 2)
    alpha = choices.choose_one((0.1, 0.2, 0.5))
    text = "A cost function has a local minimum at θ₁ = {theta1}, and its global minimum at θ₁ = {best}."
    mistakes = {
        "Gradient descent sees only the derivative where it is. It cannot jump to another valley.": best,
        "The derivative is 0, so the step is 0. θ₁ itself does not become 0.": 0,
        "The step is α times the derivative, not α alone.": theta1 + (alpha if best > theta1 else -alpha),
    }
    task = create_number_task(
        "Gradient descent starts at θ₁ = {theta1}, with α = {alpha}. What is θ₁ after one update?",
        "new θ₁ =",
        theta1,
        mistakes,
        "",
        ["The derivative at a local minimum is 0, so the new θ₁ is {theta1} − {alpha} × 0 {result}."],
        theta1=theta1,
        alpha=alpha,
    )
    return ScreenContent([build_paragraph(text, theta1=theta1, best=best)], task)


def _ask_prediction_count(choices: _Choices) -> ScreenContent:
    m, step_count = choices.choose_one((20, 30, 40, 50, 60, 80)), choices.choose_one(range(3, 10))
    return ScreenContent([], questions.ask_prediction_count(m, step_count))


QUESTIONS: dict[str, Callable[[_Choices], ScreenContent]] = {
    "training-set": _ask_example_count,
    "parameters": _ask_prediction,
    "sum": _ask_cost,
    "update": _ask_update,
    "large-alpha": _ask_learning_rate,
    "contour-plot": _ask_contour_plot,
    "derivative-slope": _ask_partial_derivative,
    "simultaneous": _ask_simultaneous_update,
    "local-minimum": _ask_local_minimum,
    "batch": _ask_prediction_count,
}
"""By the id of the screen that teaches what the question tests."""


def build_question(seed: int, number: int) -> ScreenContent:
    """Return the first candidate for question `number`, counted from 1, whose answers can all be told apart."""
    ask_question = list(QUESTIONS.values())[number - 1]
    for attempt in itertools.count():
        with suppress(AmbiguousQuestionError):
            return ask_question(_Choices(f"quiz/{seed}/{number}/{attempt}"))
    raise AssertionError("itertools.count() has ended.")
