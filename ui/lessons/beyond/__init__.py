"""Other optimisers, compared on regression's cost, on synthetic costs and on a user's formula."""

from ui.framework.lesson import Lesson
from ui.lessons.beyond.article import build_article
from ui.lessons.beyond.handlers import HANDLERS
from ui.lessons.beyond.optimisers import HYPERPARAMETER_KEYS
from ui.lessons.beyond.questions import QUESTIONS
from ui.lessons.beyond.settings import BeyondSettings
from ui.lessons.beyond.views import VIEWS


def create_lesson() -> Lesson[BeyondSettings]:
    return Lesson(
        navigation_label="Beyond",
        settings_type=BeyondSettings,
        title="Beyond gradient descent",
        idea="Plain descent is slow along a narrow valley. Other optimisers use the gradient g in better ways.",
        formula="θ₀ := θ₀ − α·d₀      θ₁ := θ₁ − α·d₁",
        views=VIEWS,
        handlers=HANDLERS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("working", *HYPERPARAMETER_KEYS),
    )
