"""The scene of a page whose URL names the user's data while the session has none."""

from core.text.formatting import format_message
from ui.importing.data_context import DATA_PAGE
from ui.importing.descriptions import describe_missing_data
from ui.importing.file_import import build_file_input
from ui.scene.scene import Card, Layout, Scene
from ui.scene.widgets import Group, Link, Paragraph
from ui.session.session import Session


def build_missing_data_scene(session: Session) -> Scene:
    inputs = Group([build_file_input(), Link(format_message("Paste, type or draw data"), DATA_PAGE)])
    return Scene([Card([Paragraph(describe_missing_data(session), "ask"), inputs])], Layout("a", "a"))
