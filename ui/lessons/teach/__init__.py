"""The editor of a lecturer's own lecture, and problem sheets."""

from ui.framework.lesson import Lesson, View
from ui.lessons.teach import lecture_handlers, lecture_scene, sheets, slide_handlers
from ui.lessons.teach.article import build_article
from ui.lessons.teach.settings import TeachSettings


def create_lesson() -> Lesson[TeachSettings]:
    return Lesson(
        navigation_label="Teach",
        settings_type=TeachSettings,
        title="Teach",
        idea="",
        formula="",
        views={
            "lecture": View(
                "My lecture",
                lecture_scene.build_scene,
                idea="Make a lecture from your own scenes, words, questions and data.",
                uses_data=False,
            ),
            "sheets": View(
                "Problem sheets",
                sheets.build_scene,
                idea="Give each student a different problem of the same length, and keep the key for marking.",
                link_keys=("students", "sheet_points", "sheet_steps", "sheet_seed"),
                uses_data=False,
            ),
        },
        handlers={**lecture_handlers.HANDLERS, **slide_handlers.HANDLERS, **sheets.HANDLERS},
        build_article=build_article,
        omitted_controls=("present",),
        shows_data=False,
    )
