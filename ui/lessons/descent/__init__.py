"""The front page: one run of gradient descent, as a line, as a path on the contour plot and as a cost curve."""

from ui.framework.lesson import Lesson
from ui.lessons.descent.article import build_article, describe_goal
from ui.lessons.descent.questions import QUESTIONS
from ui.lessons.descent.settings import DescentSettings
from ui.lessons.descent.views import VIEWS


def create_lesson() -> Lesson[DescentSettings]:
    return Lesson(
        navigation_label="Descent",
        settings_type=DescentSettings,
        title="Gradient descent",
        idea=describe_goal,
        formula="θ₀ := θ₀ − α·∂J/∂θ₀      θ₁ := θ₁ − α·∂J/∂θ₁",
        views=VIEWS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("equal", "log", "predict"),
        exports_run=True,
    )
