"""The form for a live class's code. Once the URL has a code, the client asks `ui.classroom` for the class's scene."""

from dataclasses import dataclass

from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.lesson import HOME_PAGE, Lesson, View
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import Button, Group, Link, Paragraph, TextField
from ui.session.parsers import create_text_parser
from ui.session.settings import PAGE_SCOPE, Settings, declare_setting


@dataclass(frozen=True)
class JoinSettings(Settings):
    code: str = declare_setting("", "The code", create_text_parser(40), PAGE_SCOPE)


def _build_scene(context: LessonContext[JoinSettings]) -> Scene:
    code_field = TextField("code", format_message("Code"), context.settings.code, character_width=12)
    # Any response for this page makes the client try the code, so the action needs no handler.
    form = Group([code_field, Button("join", format_message("Join"), is_primary=True)])
    privacy = Paragraph(format_message("You need no account and no name. Your answers are anonymous."), "quiet")
    return Scene([Card([form, privacy, Link(format_message("Go to Descent Lab"), HOME_PAGE)])], Layout("a", "a"))


def create_lesson() -> Lesson[JoinSettings]:
    return Lesson(
        navigation_label="Join",
        settings_type=JoinSettings,
        title="Join a live class",
        idea="Type the code that is on the projector. Capital letters and spaces do not matter.",
        formula="",
        views={"join": View("Join", _build_scene, link_keys=("code",), uses_data=False)},
        omitted_controls=("present", "notation", "reset", "upload"),
        shows_data=False,
    )
