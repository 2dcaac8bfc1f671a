"""The Compare page: the correct simultaneous update beside the incorrect sequential one."""

from ui.framework.lesson import Lesson
from ui.lessons.compare.article import build_article
from ui.lessons.compare.cases import CASES
from ui.lessons.compare.questions import QUESTIONS
from ui.lessons.compare.views import VIEWS
from ui.session.settings import Settings


def create_lesson() -> Lesson:
    return Lesson(
        navigation_label="Compare",
        settings_type=Settings,
        title="Correct and incorrect updates",
        idea="One step updates the intercept θ₀ and the slope θ₁. The incorrect rule stores the new θ₀ too early.",
        formula="step = −α·(∂J/∂θ₀, ∂J/∂θ₁)",
        views=VIEWS,
        questions=QUESTIONS,
        cases=CASES,
        build_article=build_article,
        link_keys=("equal",),
    )
