"""The settings of the Learn page."""

from dataclasses import dataclass

from ui.session.parsers import create_text_parser
from ui.session.settings import ResetTrigger, Settings, declare_setting


@dataclass(frozen=True)
class LearnSettings(Settings):
    screen: str = declare_setting("", "The screen", create_text_parser(40), ResetTrigger.NEW_PAGE)
    """The id of a screen. Empty for the first."""
