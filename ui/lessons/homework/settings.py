"""The URL keys of the Homework page."""

import re
from dataclasses import dataclass

from core import InputError
from core.homework.parsing.tokens import Role
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.session.parsers import create_choice_parser, create_integer_parser, create_text_parser
from ui.session.settings import ResetTrigger, Settings, declare_setting

MAX_LINK_OUTPUT_LENGTH = 200
"""The characters of a program's output that a URL holds. Browser storage keeps a longer output."""
ANSWER_KEYS = ("my_theta0", "my_theta1", "my_cost", "my_output", "my_roles", "my_number", "my_test")
ROLE_IDS: dict[str, Role] = {
    "theta0": "θ₀",
    "theta1": "θ₁",
    "cost": "J",
    "mse": "MSE",
    "step": "step",
    "ignored": "ignored",
}
_MAX_OVERRIDE_COUNT = 40


def parse_role_overrides(text: str, name: str) -> str:
    """Validate a list such as "n3:cost,c2:ignored", in which n is the index of a number and c that of a column."""
    items = text.split(",")
    if not all(re.fullmatch(rf"[nc][0-9]{{1,6}}:({'|'.join(ROLE_IDS)})", item) for item in items):
        raise InputError(format_message("{name} must be a list such as n3:cost,c2:ignored.", name=name))
    if len(items) > _MAX_OVERRIDE_COUNT:
        message = "At most {limit} numbers and columns can be changed. Change a whole column, or edit the output."
        raise InputError(format_message(message, limit=_MAX_OVERRIDE_COUNT))
    return text


@dataclass(frozen=True)
class HomeworkSettings(Settings):
    my_theta0: str = declare_setting("", "Your θ₀", create_text_parser(60), ResetTrigger.NEVER)
    my_theta1: str = declare_setting("", "Your θ₁", create_text_parser(60), ResetTrigger.NEVER)
    my_cost: str = declare_setting("", "Your J", create_text_parser(60), ResetTrigger.NEVER)
    my_output: str = declare_setting(
        "", "Your program's output", create_text_parser(MAX_LINK_OUTPUT_LENGTH), ResetTrigger.NEVER
    )
    my_roles: str = declare_setting("", "The reassigned numbers", parse_role_overrides, ResetTrigger.NEVER)
    my_number: int = declare_setting(0, "The first number shown", create_integer_parser(1, 10**6), ResetTrigger.NEVER)
    my_test: str = declare_setting(
        "", "The tiny test's output", create_text_parser(MAX_LINK_OUTPUT_LENGTH), ResetTrigger.NEVER
    )
    language: str = declare_setting(
        "numpy", "The language", create_choice_parser("numpy", "octave"), ResetTrigger.NEVER
    )

    @property
    def role_overrides(self) -> dict[str, str]:
        return {item.partition(":")[0]: item.partition(":")[2] for item in self.my_roles.split(",") if item}


type HomeworkContext = LessonContext[HomeworkSettings]
