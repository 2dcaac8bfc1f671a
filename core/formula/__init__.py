"""A cost that a user types. The text is parsed as arithmetic, and is never executed."""

from .formula import Formula
from .tokens import FormulaError

__all__ = ["Formula", "FormulaError"]
