"""Every symbol and term of the course, with its definition and the screen that introduces it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import astuple

from core.text.formatting import format_message
from ui.lessons.learn.content import format_prose
from ui.scene.course import GlossaryEntry
from ui.scene.mathml import MathNode
from ui.scene.widgets import Paragraph, Widget


@dataclass(frozen=True)
class Definition:
    screen_id: str
    text: str
    term: str = ""
    """A regular expression for the words. Its first letter may also be a capital."""
    symbol: str = ""
    """A regular expression for the symbols, in the θ notation."""

    @property
    def pattern(self) -> str:
        term = self.term and f"[{self.term[0].upper()}{self.term[0]}]{self.term[1:]}"
        return f"(?<![A-Za-z])(?:{'|'.join(filter(None, (term, format_message(self.symbol))))})(?![A-Za-z])"


DEFINITIONS = {
    "training_set": Definition("training-set", "The training set is all the data that we learn from.", "training set"),
    "example": Definition(
        "training-set", "A training example is one input x with its output y: here, one house.", "training examples?"
    ),
    "x": Definition("training-set", "x is the input: here, the size of a house.", symbol="x"),
    "y": Definition("training-set", "y is the output that we want to predict: here, the real price.", symbol="y"),
    "m": Definition("training-set", "m is the number of training examples.", symbol="m"),
    "i": Definition("examples", "i is the number of one training example. It goes from 1 to m.", symbol="i"),
    "x_i": Definition(
        "examples", "x⁽ⁱ⁾ is the input of training example number i. The raised number is not a power.", symbol="x⁽.⁾"
    ),
    "y_i": Definition(
        "examples", "y⁽ⁱ⁾ is the output of training example number i. The raised number is not a power.", symbol="y⁽.⁾"
    ),
    "hypothesis": Definition(
        "hypothesis",
        "The hypothesis {h} is the rule that predicts y from x. h(x) is its prediction for the input x.",
        "hypothesis",
        "[hf]",
    ),
    "regression": Definition(
        "hypothesis", "Linear regression predicts y from x with a straight line.", "linear regression"
    ),
    "parameter": Definition(
        "parameters", "The parameters, θ₀ and θ₁, are the numbers that decide the line.", "parameters?"
    ),
    "theta0": Definition("parameters", "θ₀ is the intercept: the height of the line h(x) at x = 0.", "intercept", "θ₀"),
    "theta1": Definition(
        "parameters", "θ₁ is the slope of the line h(x): how much it rises when x grows by 1.", symbol="θ₁"
    ),
    "slope": Definition(
        "parameters", "The slope of a straight line is how much it rises when you move right by 1.", "slope"
    ),
    "error": Definition("error", "An error is a prediction minus the real output: h(x⁽ⁱ⁾) − y⁽ⁱ⁾.", "errors?"),
    "squared_error": Definition(
        "squared-error", "A squared error is an error multiplied by itself. It is never negative.", "squared errors?"
    ),
    "cost": Definition(
        "cost",
        "The cost function J scores a line, and lower is better: add up the squared errors, and divide by 2 × m.",
        "cost(?: function)?s?",
        "J",
    ),
    "sum": Definition(
        "sum", "Σ (“sigma”) means: calculate the part on its right for each i from 1 to m, and add up.", symbol="Σ"
    ),
    "minimum": Definition("cost-curve", "The minimum is the point where the cost J is lowest.", "minimum"),
    "tangent": Definition(
        "tangent",
        "The tangent is the straight line that touches a curve at one point, and is as steep as it.",
        "tangent",
    ),
    "derivative": Definition(
        "derivative",
        "The derivative dJ/dθ₁ is the slope of the tangent: how fast J changes when θ₁ grows.",
        "derivatives?",
        "dJ/dθ₁|d(?![0-9])",
    ),
    "descent": Definition(
        "update",
        "Gradient descent lowers J by moving the parameters downhill, one step at a time.",
        "gradient descent|[Dd]escent",
    ),
    "update": Definition(
        "update", "An update, or step, subtracts α times the derivative from a parameter.", "updates?"
    ),
    "alpha": Definition(
        "update",
        "The learning rate α (“alpha”) is a positive number that sets the size of the steps.",
        "learning rates?",
        "α",
    ),
    "assignment": Definition(
        "assignment",
        "The symbol := means “is replaced by”: its left side gets the value of its right side. This is assignment.",
        "assign(?:ment|s|ed)?",
        ":=",
    ),
    "convergence": Definition(
        "convergence",
        "Gradient descent has converged when more steps no longer change the parameters noticeably.",
        "converge(?:nce|s|d)?",
    ),
    "overshoot": Definition("large-alpha", "A step overshoots when it jumps over the minimum.", "overshoots?"),
    "divergence": Definition(
        "large-alpha", "Gradient descent diverges when its steps make J grow without end.", "diverges?"
    ),
    "contour": Definition("contour", "A contour joins all the points (θ₀, θ₁) that have the same cost.", "contours?"),
    "contour_plot": Definition("contour-plot", "A contour plot shows the contours of several costs.", "contour plot"),
    "partial": Definition(
        "derivative-intercept",
        "A partial derivative, written with ∂, says how fast J changes when only one parameter grows.",
        "partial(?: derivatives?)?",
        "∂J/∂(?:θ₀|θ₁)|∂",
    ),
    "gradient": Definition(
        "derivative-slope",
        "The gradient is the pair of partial derivatives, ∂J/∂θ₀ and ∂J/∂θ₁.",
        "gradient(?! descent)",
    ),
    "simultaneous": Definition(
        "simultaneous",
        "A simultaneous update calculates both partial derivatives before it changes either parameter.",
        "simultaneous(?: update)?",
    ),
    "temp": Definition(
        "simultaneous",
        "temp0 and temp1 hold the new θ₀ and the new θ₁ until both have been calculated.",
        symbol="temp0|temp1",
    ),
    "sequential": Definition(
        "sequential",
        "A sequential update changes θ₀ first, and then calculates ∂J/∂θ₁ with it. It is a mistake.",
        "sequential(?: update)?",
    ),
    "local_minimum": Definition(
        "local-minimum",
        "A local minimum is lower than all the points near it. The derivative there is 0.",
        "local minimum",
    ),
    "global_minimum": Definition("local-minimum", "The global minimum is the lowest point of all.", "global minimum"),
    "batch": Definition("batch", "Batch means that every step uses all m training examples.", "batch"),
    "numpy": Definition(
        "code",
        "NumPy is a tool for the programming language Python. It calculates with arrays: whole rows of numbers.",
        "NumPy",
    ),
}
"""By entry id, in the order of the course."""


def iterate_texts(part: object) -> Iterator[str]:
    """Yield every string in a struct or a sequence. A formula yields its symbols."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, MathNode):
        symbol = part.attributes.get("data-symbol")
        yield from [symbol] if symbol else iterate_texts(part.children)
    elif isinstance(part, Struct | list | tuple):
        for child in astuple(part) if isinstance(part, Struct) else part:
            yield from iterate_texts(child)


def find_entries(texts: Iterable[str]) -> list[GlossaryEntry]:
    """Return the entries that occur in `texts`. A later entry has precedence, as x⁽ⁱ⁾ has over x."""
    patterns = {entry_id: definition.pattern for entry_id, definition in reversed(DEFINITIONS.items())}
    combined = "|".join(f"(?P<{entry_id}>{pattern})" for entry_id, pattern in patterns.items())
    found_ids = {match.lastgroup for match in re.finditer(combined, "\n".join(texts))}
    return [
        GlossaryEntry(entry_id, pattern, format_prose(DEFINITIONS[entry_id].text), DEFINITIONS[entry_id].screen_id)
        for entry_id, pattern in patterns.items()
        if entry_id in found_ids
    ]


def describe_formula_symbols(body: Sequence[Widget]) -> str:
    """Return a sentence with each symbol in the formulas of `body` that has an entry, or "" if there is none."""
    texts = dict.fromkeys(iterate_texts([widget for widget in body if not isinstance(widget, Paragraph)]))
    pattern = "|".join(definition.pattern for definition in DEFINITIONS.values())
    symbols = [format_prose("{h}") if text == "h" else text for text in texts if re.fullmatch(pattern, text)]
    return format_message("In the formulas: {symbols}", symbols=", ".join(symbols)) if symbols else ""
