"""The URL keys of the Cost page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from ui.framework.context import LessonContext
from ui.session.parsers import create_float_parser, create_integer_parser, parse_boolean
from ui.session.settings import DATA_SCOPE, VIEW_SCOPE, Settings, declare_setting


@dataclass(frozen=True)
class CostSettings(Settings):
    swapped_keys: ClassVar[Mapping[str, str]] = {"theta0": "saved0", "theta1": "saved1"}
    """Here θ is the user's line. On every other page it is the start of a run."""

    saved0: float = declare_setting(0.0, "The saved θ₀", create_float_parser(), DATA_SCOPE, is_display_only=True)
    saved1: float = declare_setting(0.0, "The saved θ₁", create_float_parser(), DATA_SCOPE, is_display_only=True)
    squares: bool = declare_setting(False, "Squares", parse_boolean, is_display_only=True)
    half: bool = declare_setting(False, "The half", parse_boolean, VIEW_SCOPE)
    mean: bool = declare_setting(True, "Dividing by m", parse_boolean, VIEW_SCOPE)
    copies: int = declare_setting(1, "The number of copies", create_integer_parser(1, 10), VIEW_SCOPE)
    outlier: float = declare_setting(0.0, "The outlier's y", create_float_parser(), DATA_SCOPE | VIEW_SCOPE)


type CostContext = LessonContext[CostSettings]
