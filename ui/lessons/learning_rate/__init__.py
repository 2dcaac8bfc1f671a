"""The Learning rate page: the effect of α, and of the units of x, on a run."""

from ui.framework.lesson import Lesson
from ui.lessons.learning_rate.article import build_article
from ui.lessons.learning_rate.questions import QUESTIONS
from ui.lessons.learning_rate.settings import LearningRateSettings
from ui.lessons.learning_rate.views import VIEWS


def create_lesson() -> Lesson[LearningRateSettings]:
    return Lesson(
        navigation_label="Learning rate",
        settings_type=LearningRateSettings,
        title="The learning rate α",
        idea="The learning rate α scales every step. Too small is slow, and too large jumps over the minimum.",
        formula="θ₀ := θ₀ − α·∂J/∂θ₀      θ₁ := θ₁ − α·∂J/∂θ₁",
        views=VIEWS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("alphas", "equal", "log"),
    )
