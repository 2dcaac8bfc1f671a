"""Conversion of the displayed scene, or of the built-in lecture, to the slides of a draft."""

from copy import replace

from core import Dataset, InputError
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.resolution import get_explicit_settings, get_problem_settings
from ui.lectures.built_in import LECTURE_NAME, create_built_in_lecture
from ui.lectures.draft import Draft, DraftData, DraftQuestion, DraftSlide
from ui.lectures.history import commit_draft, load_draft
from ui.lectures.validation import MAX_CAPTION_LENGTH, MAX_TITLE_LENGTH, RESERVED_KEYS, TEACH_PAGE, validate_row_count
from ui.scene.chrome import PageChrome
from ui.scene.timeline import Timeline
from ui.session.parsers import serialize_value
from ui.session.settings import DRAFT_DECK, USER_DATA, SettingValues
from ui.session.url_state import StateUpdate


def copy_built_in_lecture() -> Draft:
    """Its slides state no α, so their defaults adapt to any data."""
    slides = []
    for slide in create_built_in_lecture().slides:
        data_key, settings = slide.settings.get("data", ""), _serialize_settings(slide.settings)
        slides.append(DraftSlide(slide.page, slide.title, slide.caption, data_key, settings))
    return Draft(format_message(LECTURE_NAME)).replace_slides(slides)


def add_scene(
    page: str, context: LessonContext, chrome: PageChrome, timeline: Timeline | None, tick: int
) -> StateUpdate:
    """Add the displayed scene to the draft. The slide opens paused at `tick`, unless the run has ended there."""
    if page == TEACH_PAGE:
        raise InputError(format_message("Go to the page that you want to show, and add the scene there."))
    draft, settings = load_draft(context), context.settings
    data_key, new_datasets = settings.data, {}
    if not context.registry.lessons[page].views[settings.view].uses_data:
        data_key = ""
    elif settings.data == USER_DATA or settings.points:
        data = capture_dataset(context.unscaled_data, draft)
        data_key, new_datasets = data.key, {data.key: data}
    step, line = divmod(tick, timeline.ticks_per_step if timeline else 1)
    is_paused = timeline is not None and tick < int(timeline.ticks[-1])
    caption = chrome.idea if len(chrome.idea) <= MAX_CAPTION_LENGTH else ""
    slide = DraftSlide(page, chrome.title[:MAX_TITLE_LENGTH], caption, data_key, {}, step, line, is_paused)
    slide = capture_settings(slide, context, includes_question=chrome.quiz is not None)
    if (quiz := chrome.quiz) and not settings.question:
        number = None if quiz.correct_index is None else quiz.correct_index + 1
        slide = replace(slide, question=DraftQuestion(quiz.prompt, tuple(quiz.choices), number, quiz.explanation))

    index = settings.lecture if chrome.lecture_progress and settings.deck == DRAFT_DECK else len(draft.slides)
    commit_draft(context, draft.replace_slides([*draft.slides[:index], slide, *draft.slides[index:]], new_datasets))
    if is_paused:
        template = "Added as scene {number} of your lecture, paused at step {step}. Edit it on the Teach page."
    else:
        template = "Added as scene {number} of your lecture. Edit it on the Teach page."
    return StateUpdate(status_message=format_message(template, number=index + 1, step=step))


def capture_settings(slide: DraftSlide, context: LessonContext, includes_question: bool) -> DraftSlide:
    """Return `slide` with every setting of `context` stated explicitly."""
    values = get_explicit_settings(context.registry.lessons[slide.page], context)
    if not includes_question:
        del values["question"]
    # A problem's number overrides the other settings, so it is kept only if they are still the problem's.
    number = values.pop("problem", 0)
    if number and all(getattr(context.settings, key) == value for key, value in get_problem_settings(number).items()):
        values["problem"] = number
    return replace(slide, settings=_serialize_settings(values))


def capture_dataset(dataset: Dataset, draft: Draft) -> DraftData:
    """If `draft` already has the same values, return its copy, which has the lecturer's names for x and y."""
    validate_row_count(dataset.m)
    data = DraftData.from_dataset(dataset)
    return next((stored for stored in draft.datasets.values() if (stored.x, stored.y) == (data.x, data.y)), data)


def _serialize_settings(values: SettingValues) -> dict[str, str | bool | int | float]:
    keys = (key for key, value in values.items() if key not in RESERVED_KEYS and value not in (None, (), ""))
    return {key: serialize_value(values[key]) for key in keys}
