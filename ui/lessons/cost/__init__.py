"""The Cost page: the hypothesis and the cost function, for a line that the user moves."""

from ui.framework.lesson import Lesson
from ui.lessons.cost.article import build_article
from ui.lessons.cost.questions import QUESTIONS
from ui.lessons.cost.settings import CostSettings
from ui.lessons.cost.views import VIEWS


def create_lesson() -> Lesson[CostSettings]:
    return Lesson(
        navigation_label="Cost",
        settings_type=CostSettings,
        title="The cost function",
        idea="The hypothesis h(x) = θ₀ + θ₁x is a line that predicts y. The cost function J says how wrong it is.",
        formula="J = [1/2m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)²      h(x) = θ₀ + θ₁x",
        views=VIEWS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("equal", "squares", "reveal"),
    )
