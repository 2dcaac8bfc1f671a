"""What a screen shows, before it gets its position in the course."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from core.text.formatting import format_message, format_number, get_hypothesis_name
from ui.scene.course import Task
from ui.scene.expression import Value
from ui.scene.marks import Dot, Mark
from ui.scene.mathml import format_math
from ui.scene.scene import Chart, Gestures, RunValues
from ui.scene.text import Text
from ui.scene.timeline import Timeline
from ui.scene.widgets import Equation, Paragraph, Row, Table, Widget

HIGHLIGHT_COLOR = "s3"


@dataclass
class Figure:
    chart: Chart
    highlights: dict[str, Sequence[Mark]] = field(default_factory=dict)
    """By the id of a glossary entry, the marks that appear while that entry is open."""

    def add_highlight(self, entry_ids: str, *marks: Mark) -> None:
        """`entry_ids` is separated by spaces."""
        self.highlights |= dict.fromkeys(entry_ids.split(), marks)


@dataclass
class ScreenContent:
    body: Sequence[Widget]
    task: Task | None = None
    figures: Sequence[Figure] = ()
    """From top to bottom."""
    gestures: Gestures = field(default_factory=dict)
    timeline: Timeline | None = None
    controls: list[Widget] = field(default_factory=list)
    runs: list[RunValues] = field(default_factory=list)


def format_prose(template: str, /, **slots: object) -> str:
    """Like `format_message`, with the slot `{h}` for the hypothesis's letter in the active notation."""
    return format_message(template, h=get_hypothesis_name(), **slots)


def build_paragraph(template: str, /, **slots: object) -> Paragraph:
    return Paragraph(format_prose(template, **slots))


def build_equation(template: str, /, **slots: object) -> Equation:
    return Equation(format_math(template, **slots))


def build_label(x: Value, y: Value, text: Text, color: str = "ink", visibility: Value = 1) -> Dot:
    """Return `text` just above a chosen point, for a mark whose own label would cover another."""
    return Dot(x, y, 0, label=text, color=color, visibility=visibility)


def build_value_table(accessible_name: str, rows: Mapping[str, Iterable[float]]) -> Table:
    """Return a table with one row for each item of `rows`. Its key is a formula's template."""
    cells = [Row([build_equation(label), *map(format_number, values)]) for label, values in rows.items()]
    return Table([], cells, format_message(accessible_name))


def is_theta_notation() -> bool:
    return format_message("θ₀") == "θ₀"
