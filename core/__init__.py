"""The maths of Descent Lab and its table reader. No Streamlit or network, and Plotly only for `Run.figure`."""

from .dataset import Dataset
from .errors import InputError
from .rules import hypothesis
from .run import Run, descend
from .stability import stable_ranges
from .table import Ambiguous, Table, read_table

__all__ = [
    "Ambiguous",
    "Dataset",
    "InputError",
    "Run",
    "Table",
    "descend",
    "hypothesis",
    "read_table",
    "stable_ranges",
]
