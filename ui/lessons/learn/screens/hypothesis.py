"""From one prediction to the hypothesis and its parameters."""

from core import chapter
from core.text.formatting import format_message
from ui.lessons.learn.answers import create_number_task
from ui.lessons.learn.content import (
    ScreenContent,
    build_equation,
    build_label,
    build_paragraph,
    build_value_table,
    is_theta_notation,
)
from ui.lessons.learn.data_figures import HOUSES, THREE_HOUSES, build_house_figure, build_line_figure
from ui.lessons.learn.gestures import DRAG, PLACE, DraggedValue, build_answer_marker, build_handle, is_near
from ui.lessons.learn.questions import ask_example_count, ask_prediction
from ui.scene.course import IS_SOLVED, TYPED_ANSWER, MoveTask
from ui.scene.marks import Curve, Dot, Line
from ui.scene.text import format_text, select_text
from ui.scene.widgets import Paragraph


def build_predict_screen() -> ScreenContent:
    size, price = 3, DraggedValue("price", 1, 0, 10, 0.1)
    expected = float(chapter.h(*HOUSES.optimum, size))
    figure = build_house_figure(
        HOUSES, format_text("Your prediction: price {price}", price=price.value), axis_labels=("size", "price")
    )
    figure.chart.click_action = PLACE
    figure.chart.marks += [
        Curve([size, size], list(figure.chart.y.bounds), color="muted", width=1, dash="dash"),
        Line(*HOUSES.optimum, color="best", dash="dot", visibility=IS_SOLVED),
        build_handle(size, price.value, "y", format_message("Your prediction")),
    ]
    text = (
        "Each grey dot is a made-up house. Larger houses are further right, and more expensive ones are higher. Size "
        "1 means 100 square metres, and price 1 means $100,000. You will learn how a computer uses such data to "
        "predict a price."
    )
    task = MoveTask(
        format_message("A new house has size {size}. Drag the blue dot up to its likely price.", size=size),
        format_message("Look at the two houses nearest in size. Choose a price between their prices."),
        is_near(price.value, expected, 1.2),
        select_text(
            price.value > expected,
            format_message("That is low. Houses of a similar size have higher prices."),
            format_message("That is high. Houses of a similar size have lower prices."),
        ),
        format_message(
            "A straight line through the dots predicts {price:2}. We will find such a line.", price=expected
        ),
        {price.name: expected},
    )
    return ScreenContent(
        [build_paragraph(text)], task, [figure], {DRAG: price.follow_drag(1), PLACE: price.follow_click(1)}
    )


def build_training_set_screen() -> ScreenContent:
    text = (
        "The computer learns, or trains, from these houses: the training set. Each house is one training example. Its "
        "size x is the input: what we know. Its price y is the output: what we want to predict. The letter m is the "
        "number of training examples."
    )
    tip = Paragraph(format_message("Tap any symbol or underlined word for its meaning."), "quiet")
    task = ask_example_count("What is m on this chart?", HOUSES)
    return ScreenContent([build_paragraph(text), tip], task, [build_house_figure(HOUSES)])


def build_examples_screen() -> ScreenContent:
    x, y = THREE_HOUSES.x.tolist(), THREE_HOUSES.y.tolist()
    text = (
        "To calculate by hand, we keep only three houses, and number them i = 1, 2, 3. We write x⁽ⁱ⁾ for the size of "
        "house i, and y⁽ⁱ⁾ for its price. The raised part in brackets is a label, not a calculation. The chart shows "
        "each house as (size, price)."
    )
    table = build_value_table("The three houses", {"i": (1, 2, 3), "x⁽ⁱ⁾": x, "y⁽ⁱ⁾": y})
    mistakes = {
        "That is y⁽³⁾, the price. x is the size.": y[2],
        "That is the number of the house. x⁽³⁾ is its size.": 3,
        "That is the size of house 2. The raised 3 means house 3.": x[1],
        "The raised 3 is not a power. It only says which house.": x[2] ** 3,
    }
    hint = "Find the column of the table where i is 3, and read the row for x⁽ⁱ⁾."
    task = create_number_task("What is x⁽³⁾?", "x⁽³⁾ =", x[2], mistakes, hint, ["House 3 has size {x}."], x=x[2])
    return ScreenContent([build_paragraph(text), table], task, [build_house_figure(THREE_HOUSES, has_labels=True)])


def build_hypothesis_screen() -> ScreenContent:
    theta, size = (1, 2), 3
    price = chapter.h(*theta, size)
    text = (
        "A hypothesis is a rule that predicts y from x. We call it {h}, and write h(x) for its prediction at size x. "
        "In linear regression, our method, the hypothesis is a straight line. The blue one multiplies x by {slope}, "
        "and then adds {intercept}."
    )
    slots = {"intercept": theta[0], "slope": theta[1]}
    figure = build_line_figure(THREE_HOUSES, theta)
    figure.chart.marks += [
        Curve([size, size, -1], [-1, price, price], color="best", width=2, dash="dash", visibility=IS_SOLVED),
        Dot(size, price, 7, label=format_message("prediction"), color="best", visibility=IS_SOLVED),
        build_answer_marker(size, TYPED_ANSWER),
    ]
    task = ask_prediction("What price does it predict for size {x}?", "{h}({x}) =", theta, size)
    body = [build_paragraph(text, **slots), build_equation("h(x) = {intercept} + {slope}x", **slots)]
    return ScreenContent(body, task, [figure])


def build_parameters_screen() -> ScreenContent:
    intercept, slope = DraggedValue("theta0", 4, 0, 6, 0.5), DraggedValue("theta1", 2.5, -0.5, 3, 0.5)
    theta, target = (intercept.value, slope.value), (2, 1)
    height = chapter.h(*theta, 1)
    figure = build_line_figure(THREE_HOUSES, theta, format_text("θ₀ = {a} and θ₁ = {b}", a=theta[0], b=theta[1]))
    figure.chart.y.low, figure.chart.y.high = -0.8, 9.3
    figure.chart.marks += [
        Curve([0, 1, 1], [theta[0], theta[0], height], color="correct", width=1.5, dash="dash"),
        build_label(1.6, theta[0] + theta[1] / 2 - 0.6, format_text("rise θ₁ = {b}", b=theta[1]), "correct"),
        build_handle(0, theta[0], "y", format_message("The intercept θ₀"), "intercept"),
        build_handle(1, height, "y", format_message("The slope θ₁"), "slope"),
    ]
    text = (
        "Two parameters decide the line. θ₀{zero} is the intercept: its height at x = 0. θ₁{one} is the slope: how "
        "much it rises when x grows by 1.{note}"
    )
    remarks = {
        "zero": " (“theta zero”)",
        "one": " (“theta one”)",
        "note": " The small θ in the formula says that h depends on them.",
    }
    slots = {key: format_message(remark) * is_theta_notation() for key, remark in remarks.items()}
    has_intercept = is_near(theta[0], target[0])
    task = MoveTask(
        format_message(
            "Drag the left blue dot until θ₀ = {a}, and the right one until θ₁ = {b}.", a=target[0], b=target[1]
        ),
        format_message("The left dot moves the whole line up and down. The right dot turns it."),
        has_intercept * is_near(theta[1], target[1]),
        select_text(
            has_intercept,
            format_text("θ₀ is {a}. Move the left dot to height {target}.", a=theta[0], target=target[0]),
            format_text("θ₀ is right, and θ₁ is {b}. Now turn the line with the right dot.", b=theta[1]),
        ),
        format_message("This line starts at {a}, and rises by {b} when x grows by 1.", a=target[0], b=target[1]),
        {intercept.name: target[0], slope.name: target[1]},
    )
    gestures = {"intercept": intercept.follow_drag(1), "slope": slope.follow_drag(1)}
    return ScreenContent(
        [build_paragraph(text, **slots), build_equation("h_θ(x) = θ₀ + θ₁x")], task, [figure], gestures
    )
