"""The built-in lecture, which follows the chapter in order. `docs/teaching.md` has its plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.text.formatting import format_message
from ui.framework.resolution import LectureSlide
from ui.session.settings import SettingValues


@dataclass(frozen=True)
class Lecture:
    id: str
    """It differs between lectures whose content differs. The player stores a user's scores under it."""
    slides: Sequence[LectureSlide]
    url_params: SettingValues = field(default_factory=dict)
    """The changes that a URL needs, apart from the slide's number, to open this lecture."""


LECTURE_NAME = "One-variable linear regression"
SLIDE_TEMPLATES: list[tuple[str, str, str, SettingValues]] = [
    (
        "cost",
        "The hypothesis",
        "The hypothesis h(x) is a line that predicts y. The cost function J measures its errors on the m points, "
        "the training examples.",
        {"question": "zero", "squares": True},
    ),
    (
        "cost",
        "One parameter",
        "Hold the intercept θ₀ at 0. Each slope θ₁ then gives one line, and one cost J.",
        {"question": "shape", "data": "lecture"},
    ),
    (
        "cost",
        "Two parameters",
        "With θ₀ and θ₁ both free, J is a bowl. The contour plot is that bowl, seen from above.",
        {"question": "twice"},
    ),
    (
        "descent",
        "Gradient descent",
        "The derivatives ∂J/∂θ₀ and ∂J/∂θ₁ say how fast J changes. Together they are the gradient. Each step goes "
        "against it, scaled by the learning rate α.",
        {"question": "straight"},
    ),
    (
        "learning_rate",
        "The derivative sets the step",
        "Hold θ₀ at 0 again. The derivative dJ/dθ₁ is the slope of the tangent. Each step is α times the derivative.",
        {"question": "lengths"},
    ),
    (
        "learning_rate",
        "Choosing α",
        "Five runs share one start. Only α differs. A run converges if it settles at the minimum.",
        {"question": "winner"},
    ),
    (
        "compare",
        "Update simultaneously",
        "Each rule runs the same four lines, in its own order.",
        {"question": "changed", "steps": 1},
    ),
    ("compare", "Two different paths", "Both rules have the same start and the same α.", {"question": "ending"}),
    (
        "local_minima",
        "Local minima",
        "Descent uses only the gradient at its own point. Compare a made-up cost with that of our regression.",
        {"question": "together"},
    ),
    (
        "batch",
        "Batch",
        "See where the two derivatives of one step come from.",
        {"question": "reads", "steps": 20},
    ),
    (
        "batch",
        "Fewer examples per step",
        "For each step, batch descent reads every training example, mini-batch a few, and stochastic only one.",
        {"question": "settles"},
    ),
    (
        "learning_rate",
        "Units matter",
        "The same data twice: first in its own units, and then with x scaled by the formula above.",
        {"question": "units"},
    ),
]
"""The page, the title, the caption and the settings of each slide."""


def create_built_in_lecture() -> Lecture:
    slides = [
        LectureSlide(page, format_message(title), format_message(caption), settings)
        for page, title, caption, settings in SLIDE_TEMPLATES
    ]
    return Lecture("built-in", slides)
