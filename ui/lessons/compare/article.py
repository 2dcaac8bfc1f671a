"""The prose on the Compare page."""

from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.scene.mathml import format_math
from ui.scene.widgets import Equation, Heading, Paragraph, Widget


def build_article(_: LessonContext) -> list[Widget]:
    difference_text = (
        "Gradient descent updates simultaneously: it takes both derivatives at one point, so it follows the gradient. "
        "The sequential rule takes ∂J/∂θ₁ at a point that has already moved. After one step the rules "
        "agree on θ₀, and differ in θ₁ by"
    )
    visibility_text = (
        "Here x̄ is the mean of x. So the mistake fades with a small α, and vanishes when x is centred. Here the "
        "sequential rule converges at every α at which the correct one does. The mistake shows when your numbers have "
        "to match someone else's, step for step."
    )
    return [
        Heading(format_message("The size of the mistake")),
        Paragraph(format_message(difference_text)),
        Equation(format_math("α² · x̄ · ∂J/∂θ₀")),
        Paragraph(format_message(visibility_text)),
    ]
