"""Check a student's numbers or function, and name the mistakes that reproduce them."""

from ..text.typed_number import parse_typed_number
from .checking import check
from .diagnosis.result import Diagnosis, Slip, Verdict
from .functions.checking import check_function
from .parsing.answer import Log
from .path_checking import check_path
from .tiny_test import TINY_TEST
from .worked_solution import WorkedStep, worked_steps, written

__all__ = [
    "TINY_TEST",
    "Diagnosis",
    "Log",
    "Slip",
    "Verdict",
    "WorkedStep",
    "check",
    "check_function",
    "check_path",
    "parse_typed_number",
    "worked_steps",
    "written",
]
