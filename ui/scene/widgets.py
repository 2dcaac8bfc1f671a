"""The text and controls around the charts. The player renders every string as text, never as markup.

A control's `action` is a setting's key, the name of a request handler, or one of the player's own commands.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ui.scene.mathml import MathText
from ui.scene.text import Text

type ActionValue = str | int | float | None
"""The value that a button or a table row sends with its action."""


class Widget(Struct, tag_field="kind"):
    """The base of every widget. Each subclass sets its own `kind` tag."""


class Paragraph(Widget, tag="paragraph"):
    text: Text
    tone: Text = ""
    """A style class: quiet or strong; or, with a coloured bar beside the text, plain, good, bad or ask."""


class Heading(Widget, tag="heading"):
    text: Text


class Equation(Widget, tag="equation"):
    """Formulas from `format_math`."""

    text: MathText


class Code(Widget, tag="code"):
    text: str
    is_copyable: bool = False


class Row(Struct):
    cells: Sequence[Text | Widget]
    tone: Text = ""
    """A style class: quiet, total, active or alert."""
    point: tuple[float, float] | None = None
    """The (x, y) to highlight on the first chart while the pointer is over this row."""
    action: str = ""
    value: ActionValue = None
    first_cell_span: int = 1


class Table(Widget, tag="table"):
    header: Sequence[Text | Widget]
    rows: Sequence[Row]
    accessible_name: str
    style: Literal["numbers", "words", "listing", "steps"] = "numbers"
    """With "steps" it opens from a button, and its one row is repeated for each step, after the step's number."""
    highlighted_columns: Sequence[int] = ()


class Group(Widget, tag="group"):
    children: Sequence[Widget]
    style: Literal["row", "line", "stack", "status", "columns", "fields"] = "row"
    rejected_field_text: str = ""
    """If set, this group shows the result of a check. While any field holds rejected text, this sentence replaces
    `children`, and the player hides the panels after this group's and the article."""


class Disclosure(Widget, tag="disclosure"):
    """A button that shows `children`: inline, or as a menu over the page."""

    label: str
    children: Sequence[Widget]
    is_menu: bool = False


class Link(Widget, tag="link"):
    """A link to a page of the app, or to one of its views, that keeps the user's settings."""

    label: str
    page: str
    view: str = ""
    is_current: bool = False


class Control(Widget):
    """The base of the widgets that send an action."""

    action: str
    label: str


class TextField(Control, tag="text_field"):
    """Sends its text on Enter or on blur. If `line_count` is above 1, Enter inserts a line break."""

    value: str
    character_width: int = 6
    line_count: int = 1
    prefix: str = ""
    """Text that is shown before the label and is not part of the accessible name."""
    placeholder: str = ""
    is_label_hidden: bool = False
    """Whether only screen readers get the label."""
    requires_positive: bool = False
    """Validation for an exported scene, which has no server to parse the text."""
    submit_action: str = ""
    """The action that Enter sends after the text."""
    is_cleared_on_submit: bool = False
    """Whether Enter empties a complete group of fields at once. The handler must then keep any text that it rejects."""


class Slider(Control, tag="slider"):
    """Drags the variable whose name is `action`."""

    value: float
    low: float
    high: float
    is_logarithmic: bool = True
    stable_ranges: Sequence[tuple[float, float]] = ()
    """The track is hatched outside these ranges."""
    note: str = ""


class SegmentedControl(Control, tag="segmented_control"):
    value: str
    options: dict[str, str] = {}
    """Labels by value."""


class Select(Control, tag="select"):
    value: str
    options: Sequence[tuple[str, str]] = ()
    """(value, label) pairs."""
    is_label_hidden: bool = False


class Toggle(Control, tag="toggle"):
    value: bool
    states: tuple[str, str] = ("0", "1")
    """The values that it sends when switched off and on."""


class Button(Control, tag="button"):
    value: ActionValue = None
    is_enabled: bool = True
    is_primary: bool = False
    is_repeatable: bool = False
    """Whether both clicks of a double click send the action. By default only the first does."""
    value_field: str = ""
    """The action of a `TextField`. Its text on screen, whether accepted or not, is sent in place of `value`."""


class FileInput(Control, tag="file_input"):
    """The handler of its action receives an `UploadedFile`."""
