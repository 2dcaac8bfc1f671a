"""The URL keys of the Local minima page."""

from dataclasses import dataclass

from core.landscape import HALF_WIDTH
from ui.framework.context import LessonContext
from ui.session.parsers import Points, create_float_parser, create_points_parser
from ui.session.settings import VIEW_SCOPE, Settings, declare_setting

MAX_START_COUNT = 8


@dataclass(frozen=True)
class LocalMinimaSettings(Settings):
    starts: Points = declare_setting(
        (),
        "The starts",
        create_points_parser(create_float_parser(-HALF_WIDTH, HALF_WIDTH), MAX_START_COUNT),
        VIEW_SCOPE,
    )
    rate: float = declare_setting(0.2, "α on the made-up cost", create_float_parser(1e-6, 10.0))


type LocalMinimaContext = LessonContext[LocalMinimaSettings]
