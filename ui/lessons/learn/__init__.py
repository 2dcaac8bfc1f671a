"""The Learn page: the whole chapter as a course of short screens, and a quiz."""

from ui.framework.lesson import Lesson, View
from ui.lessons.learn.export import save_course
from ui.lessons.learn.scene import build_scene
from ui.lessons.learn.settings import LearnSettings


def create_lesson() -> Lesson[LearnSettings]:
    return Lesson(
        navigation_label="Learn",
        settings_type=LearnSettings,
        title="Learn",
        idea="",
        formula="",
        views={"course": View("The course", build_scene, link_keys=("screen",), uses_data=False)},
        handlers={"save-course": save_course},
        shows_data=False,
    )
