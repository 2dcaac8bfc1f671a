"""The prose on the Cost page."""

from core.text.formatting import format_message
from ui.lessons.cost.settings import CostContext
from ui.scene.widgets import Paragraph, Widget


def build_article(context: CostContext) -> list[Widget]:
    template = (
        "Each point (x, y) of the data is a training example. Its error is the prediction h(x) minus the true y. J "
        "squares each error, adds the squares up (Σ), and divides by 2m, where m is the number of training examples: "
        "{m} here. The parameters of the hypothesis are its intercept θ₀ and its slope θ₁."
    )
    return [Paragraph(format_message(template, m=context.data.m))]
