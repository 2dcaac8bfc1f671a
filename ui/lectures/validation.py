"""The limits of a lecture, and the conversion of a draft to slides that can be presented."""

from collections.abc import Iterator
from contextlib import contextmanager

from core import Dataset, InputError
from core.text.formatting import format_message
from ui.framework.examples import EXAMPLES
from ui.framework.lesson import LessonRegistry
from ui.framework.resolution import LectureSlide
from ui.lectures.draft import Draft, DraftData, DraftQuestion, DraftSlide
from ui.scene.chrome import Quiz
from ui.session.settings import MAX_SLIDE_COUNT, USER_DATA, SettingsSchema

TEACH_PAGE, JOIN_PAGE = "teach", "join"
_PAGES_WITHOUT_SLIDES = TEACH_PAGE, JOIN_PAGE, "learn"
MAX_ROW_COUNT = 10_000
MAX_CHOICE_COUNT = 6
MAX_TITLE_LENGTH = 100
"""Also the limit for the lecture's name and for a choice."""
MAX_CAPTION_LENGTH = 400
"""Also the limit for a prompt and for an explanation."""
RESERVED_KEYS = {"lecture", "deck", "present", "notation", "data", "points", "x_name", "y_name", "step", "line"}
"""The URL keys that `DraftSlide.settings` cannot have: they apply to the whole lecture, or have their own field."""


def parse_draft(draft: Draft, registry: LessonRegistry) -> list[LectureSlide]:
    """Return the slides of `draft`. Raises `InputError` for its first invalid value."""
    _validate_length(draft.name, MAX_TITLE_LENGTH, "The lecture's name must be at most {limit} characters.")
    registry.schema.parse_value("notation", draft.notation)
    if len(draft.slides) > MAX_SLIDE_COUNT:
        raise InputError(format_message("A lecture can have up to {limit} scenes.", limit=MAX_SLIDE_COUNT))
    datasets = {key: _parse_data(data, registry.schema) for key, data in draft.datasets.items()}
    slides = []
    for number, slide in enumerate(draft.slides, 1):
        with prefix_slide_errors(number):
            slides.append(_parse_slide(slide, datasets, registry))
    return slides


@contextmanager
def prefix_slide_errors(number: int) -> Iterator[None]:
    """Add the slide's `number` to the message of any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(format_message("Scene {number}: {cause}", number=number, cause=error)) from None


def validate_row_count(row_count: int) -> None:
    if row_count > MAX_ROW_COUNT:
        template = "A lecture can carry data of up to {limit} examples, and this data has {m}. Use a part of it."
        raise InputError(format_message(template, limit=MAX_ROW_COUNT, m=row_count))


def _parse_data(data: DraftData, schema: SettingsSchema) -> Dataset:
    validate_row_count(len(data.x))
    return Dataset(data.x, data.y, schema.parse_value("x_name", data.x_name), schema.parse_value("y_name", data.y_name))


def _parse_slide(slide: DraftSlide, datasets: dict[str, Dataset], registry: LessonRegistry) -> LectureSlide:
    schema, pages = registry.schema, [page for page in registry.lessons if page not in _PAGES_WITHOUT_SLIDES]
    if slide.page not in pages:
        raise InputError(format_message("The page must be one of: {pages}.", pages=", ".join(pages)))
    if not slide.title.strip():
        raise InputError(format_message("A scene needs a title."))
    _validate_length(slide.title, MAX_TITLE_LENGTH, "A title must be at most {limit} characters.")
    _validate_length(slide.caption, MAX_CAPTION_LENGTH, "A caption must be at most {limit} characters.")
    for key in slide.settings:
        if key not in schema.specs or key in RESERVED_KEYS:
            template = "“{key}” is not a setting of a scene in this version of Descent Lab."
            raise InputError(format_message(template, key=key[:40]))
    settings = {key: schema.parse_value(key, value) for key, value in slide.settings.items()}
    playhead = {"step": schema.parse_value("step", slide.step), "line": schema.parse_value("line", slide.line)}
    if slide.is_paused:
        settings |= playhead
    data = datasets.get(slide.data_key)
    if data or slide.data_key in EXAMPLES:
        settings["data"] = USER_DATA if data else slide.data_key
    elif slide.data_key:
        raise InputError(format_message("The lecture has no data called “{key}”.", key=slide.data_key[:40]))
    return LectureSlide(slide.page, slide.title, slide.caption, settings, _parse_question(slide.question), data)


def _parse_question(question: DraftQuestion) -> Quiz | None:
    _validate_length(question.prompt, MAX_CAPTION_LENGTH, "A question must be at most {limit} characters.")
    _validate_length(question.explanation, MAX_CAPTION_LENGTH, "An explanation must be at most {limit} characters.")
    if len(question.choices) > MAX_CHOICE_COUNT:
        raise InputError(format_message("A question can have up to {limit} choices.", limit=MAX_CHOICE_COUNT))
    for choice in question.choices:
        _validate_length(choice, MAX_TITLE_LENGTH, "A choice must be at most {limit} characters.")
    correct_index = None if question.correct_number is None else question.correct_number - 1
    if correct_index is not None and correct_index not in range(len(question.choices)):
        raise InputError(format_message("The right answer must be the number of one of the choices, counted from 1."))
    return Quiz(question.prompt, question.choices, correct_index, question.explanation) if question.prompt else None


def _validate_length(text: str, max_length: int, template: str) -> None:
    if len(text) > max_length:
        length_message = format_message("This one has {length}.", length=len(text))
        raise InputError(" ".join([format_message(template, limit=max_length), length_message]))
