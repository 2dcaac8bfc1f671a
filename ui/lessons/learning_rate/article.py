"""The prose on the Learning rate page."""

from core.text.formatting import format_message
from ui.lessons.learning_rate.settings import LearningRateContext
from ui.scene.widgets import Heading, Paragraph, Widget


def build_article(context: LearningRateContext) -> list[Widget]:
    step_text = (
        "A step is the learning rate α times the derivative of the cost function J, which is the slope of its "
        "tangent. Near a minimum the derivative is small, so the steps get shorter by themselves, and α can stay "
        "fixed."
    )
    limit_text = (
        "A run converges if it settles at the minimum. It overshoots if its steps jump over the minimum, and it "
        "diverges if it moves further and further away. The limit is the α that separates converging from diverging. "
        "It depends on the data, and on the units of x."
    )
    advice_text = (
        "Plot J at each step. If J ever rises, make α three times smaller. If J falls slowly, make α three times "
        "larger. If no α is both safe and fast, scale x."
    )
    return [
        Paragraph(format_message(step_text)),
        Paragraph(format_message(limit_text)),
        Heading(format_message("How to choose α")),
        Paragraph(format_message(advice_text)),
    ]
