"""The URL keys of the Learning rate page."""

from dataclasses import dataclass

from ui.framework.context import LessonContext
from ui.session.parsers import create_list_parser, parse_positive_float
from ui.session.settings import COST_SCOPE, Settings, declare_setting

MAX_ALPHA_COUNT = 5


@dataclass(frozen=True)
class LearningRateSettings(Settings):
    alphas: tuple[float, ...] = declare_setting(
        (), "The list of α", create_list_parser(parse_positive_float, MAX_ALPHA_COUNT), COST_SCOPE
    )


type LearningRateContext = LessonContext[LearningRateSettings]
