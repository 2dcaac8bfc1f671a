"""The prose below the Batch page's scenes."""

from core.text.formatting import format_message
from ui.lessons.batch.settings import BatchContext
from ui.scene.mathml import format_math
from ui.scene.widgets import Equation, Paragraph, Widget


def build_article(_context: BatchContext) -> list[Widget]:
    symbols = (
        "A training example is one point (x, y) of the data, and there are m of them. Its error is h(x) − y: the "
        "hypothesis's prediction minus the true y. The two derivatives of J are these two means."
    )
    means = "mean(error) = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)\nmean(error·x) = [1/m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)·x⁽ⁱ⁾"
    methods = (
        "Batch descent takes each mean over all m examples. Mini-batch descent takes it over a few, and stochastic "
        "descent uses one example alone. A pass reads every example once, in a new random order, which the seed fixes."
    )
    return [Paragraph(format_message(symbols)), Equation(format_math(means)), Paragraph(format_message(methods))]
