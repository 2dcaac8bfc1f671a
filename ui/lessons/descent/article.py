"""The prose on the Descent page."""

from core.text.formatting import format_message
from ui.framework.examples import EXAMPLES
from ui.lessons.descent.settings import DescentContext
from ui.scene.mathml import format_math
from ui.scene.widgets import Equation, Heading, Paragraph, Widget


def describe_goal(context: DescentContext) -> str:
    example = None if context.settings.points else EXAMPLES.get(context.settings.data)
    question = format_message(
        example.question if example else "Can {x} predict {y}?",
        x=context.unscaled_data.x_label,
        y=context.unscaled_data.y_label,
    )
    method = "Each step improves the hypothesis, a line. The cost function J measures how wrong it is."
    return f"{question} {format_message(method)}"


def build_article(context: DescentContext) -> list[Widget]:
    derivatives = "∂J/∂θ₀ = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)\n∂J/∂θ₁ = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)·x⁽ⁱ⁾"
    update_text = (
        "Repeat both updates together until J stops falling. The sign := means: work out the right side, then store "
        "it on the left. A plain = only states that two things are equal. ∂J/∂θ₀ and ∂J/∂θ₁ are the derivatives of J: "
        "each says how fast J changes with one parameter. Together they are the gradient. The learning rate α scales "
        "the step."
    )
    notation_text = (
        "The hypothesis is h(x) = θ₀ + θ₁x. Σ adds up over the m training examples, which are the points in the "
        "data, and (x⁽ⁱ⁾, y⁽ⁱ⁾) is number i."
    )
    arrival_template = (
        "A program does not know the lowest J, so it stops after a set number of steps, or when a step hardly changes "
        "J. This page does know it, from the exact formula. A run has converged at the first step from which its "
        "line stays within {tolerance:2} of the best line, as a root mean square over the training examples."
    )
    return [
        Paragraph(format_message(update_text)),
        Equation(format_math(derivatives)),
        Paragraph(format_message(notation_text)),
        Heading(format_message("When has a run converged?")),
        Paragraph(format_message(arrival_template, tolerance=context.bowl.arrival_tolerance)),
    ]
