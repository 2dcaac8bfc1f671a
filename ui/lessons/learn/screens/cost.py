"""From one error to the cost function and its curve."""

from core import chapter
from core.text.formatting import format_message
from ui.lessons.learn.answers import create_number_task, format_operand
from ui.lessons.learn.content import Figure, ScreenContent, build_equation, build_paragraph
from ui.lessons.learn.cost_figures import PARABOLA, CurvePoint, build_curve_figure
from ui.lessons.learn.data_figures import THREE_HOUSES, build_line_figure, format_hypothesis, list_points
from ui.lessons.learn.gestures import DRAG, PLACE, DraggedValue, build_handle, is_near
from ui.lessons.learn.questions import ask_cost, compute_errors
from ui.scene.course import IS_SOLVED, MoveTask
from ui.scene.marks import Arrow, Dot
from ui.scene.scene import RunValues
from ui.scene.text import format_text, select_text

COST_FORMULA = "J(θ₀, θ₁) = [1/2m] Σ (h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾)²"
_THETA = 2, 1
_X, _Y = list_points(THREE_HOUSES)[1]
_PREDICTION = chapter.h(*_THETA, _X)


def build_error_screen() -> ScreenContent:
    text = (
        "A prediction is rarely exact. The error on one training example is the prediction minus the real price. "
        "Its sign is positive (+) when the line is above the dot, and negative (−) when the line is below it."
    )
    figure = build_line_figure(THREE_HOUSES, _THETA, format_hypothesis(_THETA), has_labels=True)
    figure.chart.marks.append(Arrow(_X, _Y, _X, _PREDICTION, label=format_message("error"), color="error", width=3))
    mistakes = {
        "The sign is wrong. Subtract the real price from the prediction.": _Y - _PREDICTION,
        "That is the prediction. Now subtract the real price.": _PREDICTION,
        "That is the real price. Subtract it from the prediction.": _Y,
    }
    task = create_number_task(
        "What is the error on the house of size {x} and price {y}?",
        "error =",
        _PREDICTION - _Y,
        mistakes,
        "First calculate the prediction {h}({x}). Then subtract {y}.",
        ["{h}({x}) = {a} + {b} × {x} = {prediction}.", "The error is {prediction} − {y} {result}."],
        x=_X,
        y=_Y,
        a=_THETA[0],
        b=_THETA[1],
        prediction=_PREDICTION,
    )
    return ScreenContent([build_paragraph(text), build_equation("error = h_θ(x⁽ⁱ⁾) − y⁽ⁱ⁾")], task, [figure])


def build_squared_error_screen() -> ScreenContent:
    text = (
        "If we simply added the errors, positive and negative ones would cancel. So we multiply each error by itself, "
        "and get its squared error. A raised 2 means this: for example, 3² = 3 × 3. On the chart, the area of each "
        "square is a squared error."
    )
    error = _PREDICTION - _Y
    mistakes = {
        "A negative number times a negative number is positive.": -(error**2),
        "You removed the sign. Multiply the error by itself instead.": abs(error),
        "That is the error. Multiply it by itself.": error,
    }
    task = create_number_task(
        "One error is {error}. What is its squared error?",
        "{operand}² =",
        error**2,
        mistakes,
        "Calculate {operand} × {operand}.",
        ["{operand} × {operand} {result}. A squared error is never negative."],
        error=error,
        operand=format_operand(error),
    )
    return ScreenContent([build_paragraph(text)], task, [_build_squares_figure()])


def build_cost_screen() -> ScreenContent:
    text = (
        "The cost function J gives each line a score, called its cost. A lower cost means smaller errors, and so a "
        "better line. Add up the squared errors, and divide by 2 × m. Dividing by m gives an average. The 2 does not "
        "change which line is best."
    )
    task = ask_cost("With m = {m} and the errors {errors}, what is the cost J?", "J =", THREE_HOUSES, _THETA)
    return ScreenContent([build_paragraph(text)], task, [_build_squares_figure()])


def build_sum_screen() -> ScreenContent:
    text = (
        "This is the same cost. Σ (“sigma”) means “add up”: calculate the part on its right for each house, from "
        "i = 1 to m, and add the results. The fraction then divides by 2 × m."
    )
    theta = 0, 1
    prompt = (
        "J({theta0}, {theta1}) is the cost when θ₀ = {theta0} and θ₁ = {theta1}. "
        "Find the three errors, and then J. You can type a fraction."
    )
    figure = build_line_figure(THREE_HOUSES, theta, format_hypothesis(theta), "segments", has_labels=True)
    task = ask_cost(prompt, "J({theta0}, {theta1}) =", THREE_HOUSES, theta)
    return ScreenContent([build_paragraph(text), build_equation(COST_FORMULA)], task, [figure])


def build_cost_curve_screen() -> ScreenContent:
    slope, best = DraggedValue("theta1", 0.5, 0, 4, 0.1), PARABOLA.best_slope
    point = CurvePoint(slope.value)
    text = (
        "We want the line with the lowest cost. For now, θ₀ stays at 0. The lower chart is new: its curve shows the "
        "cost J for each θ₁. Its blue dot stands for the blue line."
    )
    title = format_text("θ₁ = {slope} gives J = {cost:3}", slope=slope.value, cost=point.cost)
    curve = build_curve_figure(point, format_message("You can move a point along it."), title, (1, IS_SOLVED))
    curve.chart.click_action = PLACE
    curve.chart.marks.append(build_handle(point.theta1, point.cost, "x", format_message("θ₁")))
    task = MoveTask(
        format_message("Drag the blue dot to the minimum: the lowest point of the curve."),
        format_message("Watch J while you drag. Stop where it is smallest."),
        is_near(slope.value, best),
        select_text(
            slope.value > best, format_message("J is lower to the right."), format_message("J is lower to the left.")
        ),
        format_message("While θ₀ is 0, the line with θ₁ = {best} fits best.", best=best),
        {slope.name: best},
    )
    return ScreenContent(
        [build_paragraph(text)],
        task,
        [build_line_figure(THREE_HOUSES, (0, slope.value), errors="segments"), curve],
        {DRAG: slope.follow_drag(0), PLACE: slope.follow_click(0)},
        runs=[RunValues("line", 0, point.theta1, point.cost)],
    )


def _build_squares_figure() -> Figure:
    figure = build_line_figure(THREE_HOUSES, _THETA, errors="squares")
    errors = compute_errors(THREE_HOUSES, _THETA)
    for point, error in zip(list_points(THREE_HOUSES), errors, strict=True):
        figure.chart.marks.append(Dot(*point, 6, label=format_message("error {error}", error=error), color="data"))
    return figure
