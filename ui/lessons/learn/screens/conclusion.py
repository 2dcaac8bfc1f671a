"""Local minima, the word batch, the code, and the recap."""

import numpy as np

from core.landscape import CURVE, HALF_WIDTH
from core.text.formatting import format_message, format_number
from ui.lessons.learn.answers import create_number_task
from ui.lessons.learn.content import (
    HIGHLIGHT_COLOR,
    Figure,
    ScreenContent,
    build_equation,
    build_label,
    build_paragraph,
    format_prose,
    is_theta_notation,
)
from ui.lessons.learn.cost_figures import build_minimum_star, build_ring
from ui.lessons.learn.data_figures import HOUSES, build_line_figure
from ui.lessons.learn.gestures import DRAG, PLACE, DraggedValue, build_handle, is_near
from ui.lessons.learn.questions import ask_prediction_count
from ui.lessons.learn.screens.cost import COST_FORMULA
from ui.lessons.learn.screens.two_parameters import DERIVATIVE_FORMULAS, UPDATE_FORMULAS
from ui.scene.course import MoveTask
from ui.scene.expression import Expression, create_constant, take_element
from ui.scene.marks import Curve, Path
from ui.scene.scene import Axis, Chart, RunValues
from ui.scene.timeline import Timeline
from ui.scene.widgets import Code, Link, Row, Table, Widget

_LANDSCAPE_ALPHA = 0.15
_LANDSCAPE_TICKS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 12, 20, 100])
_CODE_LINES = {
    "h_θ(x) = θ₀ + θ₁x": "{h} = theta0 + theta1 * x",
    "error = h_θ(x) − y": "error = {h} - y",
    "J = [1/2m] Σ error²": "J = np.sum(error**2) / (2*m)",
    "∂J/∂θ₀ = [1/m] Σ error": "{d0} = np.sum(error) / m",
    "∂J/∂θ₁ = [1/m] Σ error × x": "{d1} = np.sum(error * x) / m",
    "θ₀ := θ₀ − α × ∂J/∂θ₀": "theta0 = theta0 - alpha * {d0}",
    "θ₁ := θ₁ − α × ∂J/∂θ₁": "theta1 = theta1 - alpha * {d1}",
}


def build_local_minimum_screen() -> ScreenContent:
    """The run from every possible start is in a table, so that a drag needs no server."""
    text = (
        "The cost of linear regression has one valley. Other costs, like this made-up one, have several. The bottom "
        "of each is a local minimum. The derivative there is 0, so gradient descent stops. The lowest of them all is "
        "the global minimum."
    )
    start = DraggedValue("theta1", -3.5, -3.5, 3.5, 0.25)
    starts = np.arange(start.low, start.high + start.unit, start.unit)
    runs = CURVE.run_descent(CURVE.build_grid(starts), _LANDSCAPE_ALPHA, int(_LANDSCAPE_TICKS[-1]))
    runs = runs[_LANDSCAPE_TICKS].swapaxes(0, 1)
    tables = [create_constant(values.round(2).ravel()) for values in (runs[..., 1], CURVE.cost(runs))]
    first_index = Expression("floor", (start.value - start.low) / start.unit + 0.5) * len(_LANDSCAPE_TICKS)
    theta1, cost = (
        take_element(table, first_index + create_constant(np.arange(len(_LANDSCAPE_TICKS)))) for table in tables
    )

    axis = np.linspace(-HALF_WIDTH, HALF_WIDTH, 101)
    minima = list(zip(CURVE.minima[:, 1].tolist(), CURVE.cost(CURVE.minima).round(2).tolist(), strict=True))
    lowest = min(minima, key=lambda minimum: minimum[1])
    start_cost = take_element(tables[1], first_index)
    path = Path(theta1, cost, color="correct")
    marks = [
        Curve(axis.round(2), CURVE.cost(CURVE.build_grid(axis)).round(3), color="ring", width=3),
        *(build_minimum_star(*point, "") for point in minima),
        *(
            build_label(x, y - 0.5, format_message("global minimum" if y == lowest[1] else "local minimum"), "best")
            for x, y in minima
        ),
        path,
        build_handle(start.value, start_cost, "x", format_message("The start")),
    ]
    template = "A made-up cost against θ₁, with valleys at {valleys}. The lowest is at {lowest}."
    description = format_message(template, valleys=tuple(point[0] for point in minima), lowest=lowest[0])
    axes = Axis(format_message("θ₁"), -HALF_WIDTH, HALF_WIDTH), Axis(format_message("cost J"), -0.1, 3.7)
    figure = Figure(Chart(*axes, marks, description, click_action=PLACE))
    figure.add_highlight("local_minimum minimum derivative", *(build_ring(*point) for point in minima))
    figure.add_highlight("global_minimum", build_ring(*lowest))
    figure.add_highlight("descent alpha", Path(theta1, cost, False, color=HIGHLIGHT_COLOR, width=6))
    figure.add_highlight("cost", build_ring(start.value, start_cost))
    task = MoveTask(
        format_message("The large blue dot is the start. Drag it, so that the steps end at the global minimum."),
        format_message("Start anywhere on the sides of the deepest valley."),
        is_near(theta1, lowest[0], 0.05),
        format_message("The steps stop at a local minimum that is not the lowest. The derivative there is 0."),
        format_message("With several valleys, the start decides where the steps end."),
        {start.name: start.high},
    )
    return ScreenContent(
        [build_paragraph(text)],
        task,
        [figure],
        {DRAG: start.follow_drag(0), PLACE: start.follow_click(0)},
        Timeline(_LANDSCAPE_TICKS, opens_at_end=True),
        runs=[RunValues("simultaneous", 0, theta1, cost)],
    )


def build_batch_screen() -> ScreenContent:
    text = (
        "The full name of our method is batch gradient descent. Batch means that every step uses the whole training "
        "set: each Σ adds up the errors of all m houses. Other methods use only a few houses in each step."
    )
    figure = build_line_figure(HOUSES, (1, 0.7), errors="segments")
    return ScreenContent([build_paragraph(text)], ask_prediction_count(HOUSES.m, 20), [figure])


def build_code_screen() -> ScreenContent:
    text = (
        "Beside each formula is its code in NumPy (np), a maths tool for the programming language Python. Here x, y, "
        "{h} and error are arrays: one number for each house. Both derivatives come first, so the update is "
        "simultaneous."
    )
    names = {"d0": "d0", "d1": "d1"} if is_theta_notation() else {"d0": "dj_db", "d1": "dj_dw"}
    rows = [Row([build_equation(formula), Code(format_prose(code, **names))]) for formula, code in _CODE_LINES.items()]
    table = Table([], rows, format_message("Each formula and its code"), "words")
    legend = Code(format_message("* means ×     **2 means squared\n= means :=    np.sum means Σ"))
    link = Link(format_message("Check your own code on the Homework page"), "homework")
    errors = np.array([2.0, -1.0, 3.0])
    mistakes = {
        "You added the numbers and then squared. **2 squares each number first.": errors.sum() ** 2,
        "You did not square the numbers. **2 squares each one.": errors.sum(),
        "You multiplied by 2. One * multiplies, but **2 squares.": (errors * 2).sum(),
        "A negative number times a negative number is positive.": (errors * abs(errors)).sum(),
    }
    task = create_number_task(
        "If error holds {errors}, what is np.sum(error**2)?",
        "result =",
        float((errors**2).sum()),
        {cause: float(value) for cause, value in mistakes.items()},
        "Square each of the three numbers, and add up the results.",
        ["{squares} {result}."],
        errors=", ".join(map(format_number, errors)),
        squares=" + ".join(map(format_number, errors**2)),
    )
    return ScreenContent([build_paragraph(text), table, legend, link], task)


def build_recap_screen() -> ScreenContent:
    text = (
        "Gradient descent is slow if α is too small, and can diverge if α is too large. Its steps shrink by "
        "themselves. This cost has only one minimum."
    )
    body: list[Widget] = [
        build_paragraph("The hypothesis predicts y. The cost function measures its errors."),
        build_equation(f"h_θ(x) = θ₀ + θ₁x\n{COST_FORMULA}"),
        build_paragraph("Batch gradient descent repeats this simultaneous update until convergence."),
        build_equation("\n".join([UPDATE_FORMULAS, *DERIVATIVE_FORMULAS])),
        build_paragraph(text),
    ]
    return ScreenContent(body)
