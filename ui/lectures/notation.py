"""The notation of a draft's titles and captions. The app's own text follows it, and a lecturer's text does not."""

from copy import replace

from core.text.formatting import NOTATIONS, format_message, use_notation
from ui.framework.lesson import LessonRegistry
from ui.lectures.built_in import SLIDE_TEMPLATES
from ui.lectures.draft import Draft


def apply_notation(draft: Draft, registry: LessonRegistry) -> Draft:
    """Reformat in the active notation each title and caption that equals one of the app's, in any notation."""
    templates = _list_templates(registry)
    templates_by_text: dict[str, str] = {}
    for notation in NOTATIONS:
        with use_notation(notation):
            templates_by_text |= {format_message(template): template for template in templates}

    def convert_text(text: str) -> str:
        return format_message(templates_by_text[text]) if text in templates_by_text else text

    return draft.replace_slides(
        replace(slide, title=convert_text(slide.title), caption=convert_text(slide.caption)) for slide in draft.slides
    )


def _list_templates(registry: LessonRegistry) -> list[str]:
    """Return the fixed text that a slide can get from the built-in lecture or from a page."""
    templates = [text for _, title, caption, _ in SLIDE_TEMPLATES for text in (title, caption)]
    for lesson in registry.lessons.values():
        for view in lesson.views.values():
            templates += [text for text in (view.label, view.idea or lesson.idea) if isinstance(text, str)]
    return templates
