"""The context and the scene of a slide, built without a URL."""

from core import InputError
from core.text.formatting import format_message
from ui.framework.context import AppContext, LessonContext
from ui.framework.resolution import LectureSlide, build_quiz, resolve_context
from ui.lectures.validation import prefix_slide_errors
from ui.scene.scene import Scene


def resolve_slide_context(slide: LectureSlide, app: AppContext) -> LessonContext:
    context = resolve_context(app.registry.lessons[slide.page], {}, app, slide)
    if context is None:
        raise InputError(format_message("Its data is not in the lecture."))
    return context


def build_slide_scene(slide: LectureSlide, app: AppContext) -> Scene:
    """Raises `InputError` if the slide's page rejects its settings, for the scene or for the question."""
    lesson, context = app.registry.lessons[slide.page], resolve_slide_context(slide, app)
    scene = lesson.views[context.settings.view].build_scene(context)
    build_quiz(lesson, context, {}, slide)
    return scene


def validate_slide_scene(number: int, slide: LectureSlide, app: AppContext) -> None:
    with prefix_slide_errors(number):
        build_slide_scene(slide, app)
