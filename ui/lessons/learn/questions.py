"""The calculations that both the screens and the quiz ask for. Each prompt is a template."""

from core import Dataset, chapter
from core.quadratic_cost import Theta
from core.text.formatting import format_number
from ui.lessons.learn.answers import (
    compute_mistaken_cost,
    compute_mistaken_update,
    create_number_task,
    format_operand,
)
from ui.scene.course import NumberTask

_COST_CAUSES = {
    "cost_no_half": "You divided by m only, so the ½ is missing. Divide by 2 × m.",
    "cost_no_mean": "You divided by 2 only. Divide by 2 × m.",
    "cost_sum": "That is the total of the squared errors. Now divide it by 2 × m.",
    "cost_not_squared": "You did not square the errors. Square each one before you add.",
    "cost_square_of_sum": "You added the errors and then squared. Square each one first.",
}
_DERIVATIVE_CAUSES = {
    "wrong_sign": "The sign is wrong. An error is the prediction minus the real y.",
    "no_mean": "That is the total. Now divide it by m.",
    "half_gradient": "You divided by 2 × m, as for J. A derivative divides by m only.",
}
_PARAMETER_CAUSES = (
    {"extra_x": "You multiplied the errors by x. For θ₀, use the errors alone."},
    {"missing_x": "You did not multiply each error by its x."},
)
_WRONG_SIGN = "The sign is wrong: that step goes uphill. Subtract α × the derivative."
_NO_ALPHA = "You left out α. Multiply the derivative by α before you subtract."


def compute_errors(data: Dataset, theta: Theta) -> list[float]:
    return [float(error) for error in chapter.h(*theta, data.x) - data.y]


def ask_example_count(prompt: str, data: Dataset) -> NumberTask:
    mistakes = {
        "You counted x and y separately. One x and its y are one training example.": 2 * data.m,
        "x and y are two kinds of number. m counts the training examples.": 2,
    }
    hint = "Each pair of an x and a y is one training example. Count them."
    return create_number_task(prompt, "m =", data.m, mistakes, hint, ["There are {m} training examples."], m=data.m)


def ask_prediction(prompt: str, label: str, theta: Theta, x: float, **slots: object) -> NumberTask:
    intercept, slope = theta
    mistakes = {
        "You added first. Multiply x by {slope} first, and then add {intercept}.": (intercept + slope) * x,
        "You multiplied x by {slope}. Now add {intercept}.": slope * x,
        "You swapped the two numbers. x is multiplied by {slope}.": chapter.h(slope, intercept, x),
    }
    hint = "Put {x} in the place of x. Multiply it by {slope}, and add {intercept}."
    working = ["{h}({x}) = {intercept} + {slope} × {x} {result}."]
    slots |= {"intercept": intercept, "slope": slope, "x": x}
    return create_number_task(prompt, label, chapter.h(*theta, x), mistakes, hint, working, **slots)


def ask_cost(prompt: str, label: str, data: Dataset, theta: Theta) -> NumberTask:
    errors = compute_errors(data, theta)
    mistakes = {cause: compute_mistaken_cost(name, data, theta) for name, cause in _COST_CAUSES.items()}
    return create_number_task(
        prompt,
        label,
        float(chapter.cost(data.x, data.y, *theta)),
        mistakes,
        "The errors are {errors}. Square each one, add them up, and divide by 2 × {m}.",
        ["Errors: {errors}.", "Squared errors: {squares} = {total}.", "J = {total} / (2 × {m}) {result}."],
        errors=", ".join(map(format_number, errors)),
        squares=" + ".join(format_number(error**2) for error in errors),
        total=sum(error**2 for error in errors),
        m=data.m,
        theta0=theta[0],
        theta1=theta[1],
    )


def ask_partial_derivative(prompt: str, data: Dataset, theta: Theta, index: int) -> NumberTask:
    """`index` is 0 for ∂J/∂θ₀ and 1 for ∂J/∂θ₁."""
    errors, name = compute_errors(data, theta), ("∂J/∂θ₀", "∂J/∂θ₁")[index]
    expected = float(chapter.slopes(data.x, data.y, *theta)[index])
    # With α = 1, an update subtracts the derivative itself.
    mistakes = {
        cause: theta[index] - compute_mistaken_update(mistake_id, data, theta, 1.0)[index]
        for mistake_id, cause in (_PARAMETER_CAUSES[index] | _DERIVATIVE_CAUSES).items()
    }
    terms = [format_operand(error) + f" × {format_number(x)}" * index for error, x in zip(errors, data.x, strict=True)]
    hints = "Add up the errors, with their signs.", "Multiply each error by its own x, and add up the results."
    return create_number_task(
        prompt,
        f"{name} =",
        expected,
        mistakes,
        hints[index] + " Then divide by {m}.",
        ["{terms} = {total}.", name + " = {total} / {m} {result}."],
        terms=" + ".join(terms),
        total=round(expected * data.m, 9),
        m=data.m,
        theta0=theta[0],
        theta1=theta[1],
    )


def ask_update(
    prompt: str,
    theta1: float,
    alpha: float,
    derivative: float,
    mistakes: dict[str, float] | None = None,
    **slots: object,
) -> NumberTask:
    """Ask for θ₁ after one update. `mistakes` are in addition to those of any update."""

    def compute_update(rate: float) -> float:
        return float(chapter.simultaneous(lambda *_: (0.0, derivative), rate, (0.0, theta1))[1])

    mistakes = {**(mistakes or {}), _WRONG_SIGN: compute_update(-alpha), _NO_ALPHA: compute_update(1)}
    mistakes["That is the old value. The update replaces it."] = theta1
    if theta1:
        mistakes["That is α × the derivative. Now subtract it from θ₁."] = alpha * derivative
    hint = "First calculate {alpha} × {operand}. Then subtract the result from {theta1}."
    return create_number_task(
        prompt,
        "new θ₁ =",
        compute_update(alpha),
        mistakes,
        hint + (" Subtracting a negative number adds." if derivative < 0 else ""),
        ["The new θ₁ is {theta1} − {alpha} × {operand} {result}."],
        theta1=theta1,
        alpha=alpha,
        derivative=derivative,
        operand=format_operand(derivative),
        **slots,
    )


def ask_simultaneous_update(data: Dataset, theta: Theta, alpha: float) -> NumberTask:
    sequential = compute_mistaken_update("sequential", data, theta, alpha)
    before, after = (
        round(float(chapter.slopes(data.x, data.y, each, theta[1])[1]), 9) for each in (theta[0], sequential[0])
    )
    prompt = (
        "θ₁ = {theta1} and α = {alpha}. Before θ₀ changes, ∂J/∂θ₁ is {derivative}. After θ₀ changes, it would be "
        "{after}. What is θ₁ after one simultaneous update?"
    )
    cause = "You used the new θ₀. A simultaneous update takes both derivatives at the old values."
    return ask_update(prompt, theta[1], alpha, before, {cause: sequential[1]}, after=after)


def ask_prediction_count(m: int, step_count: int) -> NumberTask:
    mistakes = {
        "That is one prediction for each step. Every step uses all {m} training examples.": step_count,
        "That is the count for one step. The line changes, so every step needs new predictions.": m,
        "Both derivatives use the same predictions, so count each only once in a step.": 2 * m * step_count,
    }
    return create_number_task(
        "With m = {m}, how many predictions h(x) does batch gradient descent need for {step_count} steps?",
        "count =",
        m * step_count,
        mistakes,
        "Count the predictions in one step, and multiply by the number of steps.",
        ["Each step needs {m} predictions: {m} × {step_count} {result}."],
        m=m,
        step_count=step_count,
    )
