"""The URL keys of the Batch page."""

from dataclasses import dataclass

from ui.framework.context import LessonContext
from ui.session.parsers import create_float_parser, create_integer_parser
from ui.session.settings import DATA_SCOPE, VIEW_SCOPE, Settings, declare_setting

MAX_BATCH_SIZE = 32
MAX_PASS_COUNT = 1000


@dataclass(frozen=True)
class BatchSettings(Settings):
    row: int = declare_setting(
        1, "The example's number", create_integer_parser(1, 10**6), DATA_SCOPE, is_display_only=True
    )
    size: int = declare_setting(4, "The mini-batch size", create_integer_parser(1, MAX_BATCH_SIZE))
    passes: int = declare_setting(8, "The number of passes", create_integer_parser(1, MAX_PASS_COUNT), DATA_SCOPE)
    seed: int = declare_setting(1, "The seed", create_integer_parser(0, 10**9))
    nudge: float = declare_setting(0.0, "The nudge", create_float_parser(), DATA_SCOPE | VIEW_SCOPE)


type BatchContext = LessonContext[BatchSettings]
