"""Check an answer, and name the mistake behind a wrong one."""

from ui.framework.lesson import Lesson, View
from ui.lessons.homework.handlers import HANDLERS
from ui.lessons.homework.page import build_check_scene
from ui.lessons.homework.settings import HomeworkSettings


def create_lesson() -> Lesson[HomeworkSettings]:
    return Lesson(
        navigation_label="Homework",
        settings_type=HomeworkSettings,
        title="Check your homework",
        idea="Find the mistake that gives your numbers.",
        formula="θ₀ := θ₀ − α·∂J/∂θ₀      θ₁ := θ₁ − α·∂J/∂θ₁",
        views={"check": View("Check", build_check_scene)},
        handlers=HANDLERS,
        link_keys=(
            "problem",
            "reveal",
            "my_theta0",
            "my_theta1",
            "my_cost",
            "my_output",
            "my_roles",
            "my_test",
            "language",
            "equal",
        ),
        exports_run=True,
        omitted_controls=("upload", "scale"),
    )
