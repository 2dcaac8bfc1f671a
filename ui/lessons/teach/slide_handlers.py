"""The handlers of the slide editor. A field names its slide in its action, and a button acts on the selected one."""

from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import Any

from core import InputError
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.framework.resolution import LectureSlide
from ui.lectures.capture import capture_dataset, capture_settings
from ui.lectures.draft import Draft, DraftData, DraftSlide
from ui.lectures.history import commit_draft
from ui.lectures.navigation import open_draft_slide
from ui.lectures.slide_scenes import build_slide_scene, resolve_slide_context, validate_slide_scene
from ui.lectures.validation import parse_draft
from ui.lessons.teach.lecture_handlers import collapse_whitespace, load_nonempty_draft
from ui.lessons.teach.settings import TeachContext
from ui.lessons.teach.slide_editor import format_position, get_selected_number
from ui.session.settings import USER_DATA, ResetTrigger
from ui.session.url_state import StateUpdate


@dataclass(frozen=True)
class _Selection:
    """One slide of the current draft."""

    context: TeachContext
    draft: Draft
    number: int

    @property
    def slide(self) -> DraftSlide:
        return self.draft.slides[self.number - 1]

    def parse_slide(self) -> LectureSlide:
        return parse_draft(self.draft, self.context.registry)[self.number - 1]

    def replace_slide(self, slide: DraftSlide, new_datasets: dict[str, DraftData] | None = None) -> Draft:
        slides = self.draft.slides
        return self.draft.replace_slides([*slides[: self.number - 1], slide, *slides[self.number :]], new_datasets)

    def commit_slide(self, **changes: Any) -> None:
        commit_draft(self.context, self.replace_slide(replace(self.slide, **changes)))

    def commit_question(self, **changes: Any) -> None:
        self.commit_slide(question=replace(self.slide.question, **changes))


def _select_slide(context: TeachContext, number: int | None = None) -> _Selection:
    """The default `number` is that of the slide in the editor."""
    draft = load_nonempty_draft(context)
    number = get_selected_number(context, draft) if number is None else number
    if not 1 <= number <= len(draft.slides):
        raise InputError(format_message("Your lecture has no scene {number}.", number=number))
    return _Selection(context, draft, number)


def _show_slide(context: TeachContext) -> StateUpdate:
    selection = _select_slide(context)
    return open_draft_slide(context.registry.schema, selection.number, selection.slide.page)


def _move_slide(context: TeachContext, offset: int) -> StateUpdate:
    selection = _select_slide(context)
    slides = list(selection.draft.slides)
    new_number = min(max(selection.number + offset, 1), len(slides))
    slides.insert(new_number - 1, slides.pop(selection.number - 1))
    commit_draft(context, selection.draft.replace_slides(slides))
    return StateUpdate({"edit": new_number})


def _remove_slide(context: TeachContext, value: str) -> StateUpdate:
    """`value` is the position that the button's scene showed. It is stale in a repeated request."""
    selection = _select_slide(context)
    if value != format_position(selection.draft, selection.number):
        message = format_message("The list of scenes had already changed, so no other scene was removed.")
        return StateUpdate(status_message=message)
    slides = list(selection.draft.slides)
    removed = slides.pop(selection.number - 1)
    commit_draft(context, selection.draft.replace_slides(slides))
    template = "“{title}” was removed. Undo brings it back."
    return StateUpdate(status_message=format_message(template, title=removed.title))


def _set_slide_text(context: TeachContext, number: int, value: str, field: str) -> None:
    _select_slide(context, number).commit_slide(**{field: collapse_whitespace(value)})


def _set_paused(context: TeachContext, number: int, value: bool) -> None:
    _select_slide(context, number).commit_slide(is_paused=value)


def _set_initial_step(context: TeachContext, number: int, value: str) -> None:
    selection, step = _select_slide(context, number), context.registry.schema.parse_value("step", value)
    timeline = build_slide_scene(selection.parse_slide(), context).timeline
    last_step = int(timeline.ticks[-1]) // timeline.ticks_per_step if timeline else 0
    if step > last_step:
        raise InputError(format_message("This scene ends at step {step}.", step=last_step))
    selection.commit_slide(step=step, line=0, is_paused=True)


def _set_question_text(context: TeachContext, number: int, value: str, field: str) -> None:
    _select_slide(context, number).commit_question(**{field: collapse_whitespace(value)})


def _set_correct_choice(context: TeachContext, number: int, value: int) -> None:
    _select_slide(context, number).commit_question(correct_number=value or None)


def _set_choices(context: TeachContext, number: int, value: str) -> None:
    """The correct choice is matched by its text or, if only that text was edited, by its position."""
    selection = _select_slide(context, number)
    old_choices, correct_number = selection.slide.question.choices, selection.slide.question.correct_number
    choices = tuple(collapse_whitespace(line) for line in value.splitlines() if line.strip())
    if correct_number and old_choices[correct_number - 1] in choices:
        correct_number = choices.index(old_choices[correct_number - 1]) + 1
    elif correct_number and (len(choices) != len(old_choices) or choices[correct_number - 1] in old_choices):
        correct_number = None
    selection.commit_question(choices=choices, correct_number=correct_number)


def _remove_built_in_question(context: TeachContext) -> None:
    """The view and the settings that the question implied become explicit, so the scene does not change."""
    selection = _select_slide(context)
    slide_context = resolve_slide_context(selection.parse_slide(), context)
    slide = capture_settings(selection.slide, slide_context, includes_question=False)
    commit_draft(context, selection.replace_slide(slide))


def _rename_axis(context: TeachContext, number: int, value: str, axis: str) -> None:
    """Rename `axis` in every slide that uses the same data."""
    selection = _select_slide(context, number)
    draft, old_key = selection.draft, selection.slide.data_key
    if old_key not in draft.datasets:
        raise InputError(format_message("This scene now uses an example, whose names cannot change."))
    name, old_data = collapse_whitespace(value) or axis, draft.datasets[old_key]
    data = replace(old_data, x_name=name) if axis == "x" else replace(old_data, y_name=name)
    new_key = data.key
    slides = (replace(slide, data_key=new_key) if slide.data_key == old_key else slide for slide in draft.slides)
    commit_draft(context, draft.replace_slides(slides, {new_key: data}))


def _set_dataset(context: TeachContext, number: int, value: str) -> StateUpdate:
    selection, data_key, new_datasets = _select_slide(context, number), value, {}
    if value == USER_DATA and (user_data := context.session.datasets.data):
        data = capture_dataset(user_data, selection.draft)
        data_key, new_datasets = data.key, {data.key: data}
    slide = _assign_dataset(context, selection.slide, data_key)
    return _commit_data_change(selection, selection.replace_slide(slide, new_datasets))


def _apply_dataset_to_all(context: TeachContext) -> StateUpdate:
    selection = _select_slide(context)
    slides = (_assign_dataset(context, slide, selection.slide.data_key) for slide in selection.draft.slides)
    return _commit_data_change(selection, selection.draft.replace_slides(slides))


def _assign_dataset(context: TeachContext, slide: DraftSlide, data_key: str) -> DraftSlide:
    """A captured slide loses the settings that depend on its data. A slide that states no α suits any data."""
    if data_key == slide.data_key or "alpha" not in slide.settings:
        return replace(slide, data_key=data_key)
    reset_keys = context.registry.schema.get_keys_reset_by(ResetTrigger.NEW_DATA)
    settings = {key: value for key, value in slide.settings.items() if key not in reset_keys}
    return replace(slide, data_key=data_key, settings=settings)


def _commit_data_change(selection: _Selection, draft: Draft) -> StateUpdate:
    """Commit `draft` if the scene of each slide that differs from `selection.draft` can be built."""
    for index, slide in enumerate(parse_draft(draft, selection.context.registry)):
        if draft.slides[index] != selection.draft.slides[index]:
            validate_slide_scene(index + 1, slide, selection.context)
    commit_draft(selection.context, draft)
    message = format_message("α, the start and the steps now suit this data. Check that your words still do.")
    return StateUpdate(status_message=message)


HANDLERS: Handlers = {
    "show-scene": _show_slide,
    "move-up": partial(_move_slide, offset=-1),
    "move-down": partial(_move_slide, offset=1),
    "remove-scene": _remove_slide,
    "drop-question": _remove_built_in_question,
    "data-for-all": _apply_dataset_to_all,
    "dataset-{number}": _set_dataset,
    "x-name-{number}": partial(_rename_axis, axis="x"),
    "y-name-{number}": partial(_rename_axis, axis="y"),
    "title-{number}": partial(_set_slide_text, field="title"),
    "caption-{number}": partial(_set_slide_text, field="caption"),
    "paused-{number}": _set_paused,
    "step-{number}": _set_initial_step,
    "prompt-{number}": partial(_set_question_text, field="prompt"),
    "choices-{number}": _set_choices,
    "right-{number}": _set_correct_choice,
    "explanation-{number}": partial(_set_question_text, field="explanation"),
}
