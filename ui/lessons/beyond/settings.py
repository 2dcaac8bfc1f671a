"""The URL keys of the Beyond page."""

from dataclasses import dataclass

from ui.framework.context import LessonContext
from ui.session.parsers import (
    create_choice_list_parser,
    create_choice_parser,
    create_float_parser,
    parse_formula,
    parse_fraction,
    parse_positive_float,
)
from ui.session.settings import COST_SCOPE, Settings, declare_setting

OPTIMISERS = ("descent", "momentum", "nesterov", "rmsprop", "adam", "line_search", "newton")
MAX_OPTIMISER_COUNT = 4


@dataclass(frozen=True)
class BeyondSettings(Settings):
    """Where the default is None, the page derives a value from its cost."""

    racers: tuple[str, ...] = declare_setting(
        ("descent", "momentum", "adam"),
        "The list of racers",
        create_choice_list_parser(OPTIMISERS, MAX_OPTIMISER_COUNT),
    )
    formula: str = declare_setting("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "The formula", parse_formula)
    start0: float | None = declare_setting(None, "The start", create_float_parser())
    start1: float | None = declare_setting(None, "The start", create_float_parser())
    working: str = declare_setting("1", "The parameter whose update is shown", create_choice_parser("0", "1"))
    descent_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)
    momentum_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)
    momentum_beta: float | None = declare_setting(None, "β", parse_fraction, COST_SCOPE)
    nesterov_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)
    nesterov_beta: float | None = declare_setting(None, "β", parse_fraction, COST_SCOPE)
    rmsprop_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)
    rmsprop_beta: float | None = declare_setting(None, "β", parse_fraction, COST_SCOPE)
    adam_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)
    adam_beta1: float | None = declare_setting(None, "β₁", parse_fraction, COST_SCOPE)
    adam_beta2: float | None = declare_setting(None, "β₂", parse_fraction, COST_SCOPE)
    newton_alpha: float | None = declare_setting(None, "α", parse_positive_float, COST_SCOPE)


type BeyondContext = LessonContext[BeyondSettings]
