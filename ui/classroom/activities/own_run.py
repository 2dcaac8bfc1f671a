"""The marks of a student's own run.

All phones get the same scene, so the run is traced from variables, which each phone sets to the values that it sent.
"""

from copy import replace

from core.text.formatting import format_message
from ui.scene.expression import Expression, Value, create_variable
from ui.scene.marks import Dot, Line, MarkStyle, Path
from ui.scene.tracks import Track

OWN_STYLE: MarkStyle = {"color": "ink", "shape": "diamond"}
_SENT_COUNT = create_variable("sent_count", 0)
"""The number of values that the student has sent. While it is 0, the marks are hidden."""


def create_own_variables(*defaults: float) -> list[Expression]:
    """Return a variable for each of the student's values, in the order of the form's fields."""
    return [create_variable(f"sent_{index}", default) for index, default in enumerate(defaults)]


def build_own_dot(x: Value, y: Value) -> Dot:
    return Dot(x, y, 7, label=format_message("your run"), visibility=_SENT_COUNT, **OWN_STYLE)


def build_own_path(track: Track, x: Value, y: Value) -> Path:
    return replace(track.build_path(x, y), has_step_markers=False, visibility=_SENT_COUNT)


def build_own_line(track: Track) -> Line:
    return replace(track.build_line(format_message("your line")), visibility=_SENT_COUNT)
