"""The chapter's terms with their definitions, for the article below every lesson."""

from core.text.formatting import format_message
from ui.scene.widgets import Disclosure, Row, Table

DEFINITIONS = {
    "training example": "One pair (x, y) in the data. There are m of them, and together they are the training set.",
    "hypothesis": "The line h(x) = θ₀ + θ₁x, which predicts y from x. θ₀ is its intercept, and θ₁ is its slope.",
    "cost function": "J, one number that says how wrong a hypothesis is on all the training examples.",
    "contour plot": "A picture of J from above. Each point is one (θ₀, θ₁), and each contour joins points of equal J.",
    "derivative": "How fast J changes when one parameter changes. ∂J/∂θ₀ is for θ₀, and ∂J/∂θ₁ is for θ₁.",
    "gradient": "Both derivatives together. It points straight uphill, so gradient descent steps the opposite way.",
    "converge": "To come closer and closer to a minimum of J, and stay there.",
    "diverge": "To move further and further away from the minimum.",
}


def build_glossary() -> Disclosure:
    label = format_message("What the terms mean")
    rows = [Row([format_message(term), format_message(definition)]) for term, definition in DEFINITIONS.items()]
    return Disclosure(label, [Table([], rows, label, "words")])
