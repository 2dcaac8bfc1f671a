"""The URL keys of the Descent page."""

from dataclasses import dataclass

from ui.framework.context import LessonContext
from ui.session.parsers import create_float_parser, parse_positive_float
from ui.session.settings import COST_SCOPE, DATA_SCOPE, Settings, declare_setting


@dataclass(frozen=True)
class DescentSettings(Settings):
    predict: float | None = declare_setting(
        None, "The x to predict for", create_float_parser(), DATA_SCOPE, is_display_only=True
    )
    tolerance: float = declare_setting(0.001, "The tolerance", parse_positive_float, COST_SCOPE)


type DescentContext = LessonContext[DescentSettings]
