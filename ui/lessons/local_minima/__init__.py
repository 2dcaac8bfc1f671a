"""Descent on a synthetic cost with three local minima, beside regression's convex cost."""

from ui.framework.lesson import Lesson, View
from ui.lessons.local_minima.article import build_article
from ui.lessons.local_minima.questions import QUESTIONS
from ui.lessons.local_minima.scene import build_scene
from ui.lessons.local_minima.settings import LocalMinimaSettings
from ui.lessons.local_minima.starts import CURVE_STARTS, HANDLERS, SURFACE_STARTS, validate_starts


def create_lesson() -> Lesson[LocalMinimaSettings]:
    return Lesson(
        navigation_label="Local minima",
        settings_type=LocalMinimaSettings,
        title="Local minima",
        idea="Descent only goes downhill, so it can stop at a local minimum. The global minimum is the lowest of all.",
        formula="θ₀ := θ₀ − α·∂J/∂θ₀      θ₁ := θ₁ − α·∂J/∂θ₁",
        views={
            "surface": View(
                "Two parameters",
                build_scene,
                lambda _: {"starts": SURFACE_STARTS, "steps": 150},
                get_context_defaults=validate_starts,
                previews_any_data=True,
            ),
            "curve": View(
                "One parameter",
                build_scene,
                lambda _: {"starts": CURVE_STARTS, "steps": 60},
                formula="θ₁ := θ₁ − α·dJ/dθ₁",
                get_context_defaults=validate_starts,
                previews_any_data=True,
            ),
        },
        handlers=HANDLERS,
        questions=QUESTIONS,
        build_article=build_article,
        link_keys=("starts", "rate"),
    )
