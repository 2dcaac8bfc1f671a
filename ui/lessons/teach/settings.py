"""The URL keys of the Teach page."""

from dataclasses import dataclass

from core.practice import MAX_SHEET_POINT_COUNT, MAX_SHEET_STEP_COUNT, MAX_STUDENT_COUNT
from ui.framework.context import LessonContext
from ui.session.parsers import create_integer_parser
from ui.session.settings import MAX_SLIDE_COUNT, VIEW_SCOPE, Settings, declare_setting


@dataclass(frozen=True)
class TeachSettings(Settings):
    edit: int = declare_setting(1, "The scene to edit", create_integer_parser(1, MAX_SLIDE_COUNT), VIEW_SCOPE)
    students: int = declare_setting(30, "The number of students", create_integer_parser(1, MAX_STUDENT_COUNT))
    sheet_points: int = declare_setting(3, "The number of points", create_integer_parser(2, MAX_SHEET_POINT_COUNT))
    sheet_steps: int = declare_setting(2, "The number of steps", create_integer_parser(1, MAX_SHEET_STEP_COUNT))
    sheet_seed: int = declare_setting(1, "The seed", create_integer_parser(0, 10**9))


type TeachContext = LessonContext[TeachSettings]
