"""How a setting is declared, and the settings that every page shares. Each lesson adds its own in a subclass.

A field's name is its URL key, and links are a stored format: see docs/links.md before changing one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Flag, auto
from typing import Any, ClassVar
from urllib.parse import urlencode

from core.quadratic_cost import Theta
from core.rules import Update
from core.run import MAX_STEP_COUNT
from core.text.formatting import NOTATIONS, format_message
from ui.session.parsers import (
    Parser,
    Points,
    create_choice_parser,
    create_examples_parser,
    create_float_parser,
    create_integer_parser,
    create_text_parser,
    parse_boolean,
    parse_positive_float,
    serialize_value,
)

type SettingValues = Mapping[str, Any]
"""Values by URL key, as text or already parsed. In an update, None resets a key to its default."""

USER_DATA = "upload"
DATASET_IDS = ("houses", "houses-sqft", "lecture", "two-points", "iris", "tips", USER_DATA)
MAX_LINK_POINT_COUNT = 200
MAX_LABEL_LENGTH = 200
DRAFT_DECK = "mine"
MAX_DECK_LENGTH = 6000
"""Common web servers reject a URL of more than 8,000 characters."""
MAX_SLIDE_COUNT = 60


class ResetTrigger(Flag):
    """The events that reset a setting to its default."""

    NEVER = 0
    NEW_DATA = auto()
    """The data changes. A value that the user typed is kept."""
    NEW_RUN = auto()
    """A question, a case or a lecture slide opens, or the user presses Reset."""
    NEW_VIEW = auto()
    """The view or the page changes."""
    NEW_COST = auto()
    """The view or the page changes, and with it the cost function. A value that the user typed is kept."""
    NEW_PAGE = auto()


DATA_SCOPE = ResetTrigger.NEW_DATA | ResetTrigger.NEW_RUN
VIEW_SCOPE = ResetTrigger.NEW_VIEW | ResetTrigger.NEW_RUN
PAGE_SCOPE = ResetTrigger.NEW_PAGE | ResetTrigger.NEW_RUN
COST_SCOPE = ResetTrigger.NEW_COST | DATA_SCOPE
"""For a value that is tuned to one cost function. If the user typed it, no link and no change of data resets it."""


@dataclass(frozen=True)
class SettingSpec:
    label: str
    """The subject of its error messages."""
    parser: Parser
    reset_on: ResetTrigger
    is_display_only: bool
    """Whether it changes only how a run is shown, so that a question about the run still applies."""


def declare_setting[T](
    default: T, label: str, parser: Parser, reset_on: ResetTrigger = ResetTrigger.NEW_RUN, is_display_only: bool = False
) -> T:
    """Return a dataclass field for `Settings` or a subclass."""
    return field(default=default, metadata={SettingSpec: SettingSpec(label, parser, reset_on, is_display_only)})


_NEVER = ResetTrigger.NEVER
_parse_step_count = create_integer_parser(0, MAX_STEP_COUNT)
_parse_id = create_text_parser(40)


@dataclass(frozen=True)
class Settings:
    """The values that a page runs with. A view can derive other defaults from its data."""

    swapped_keys: ClassVar[Mapping[str, str]] = {}
    """For each shared key to which the page gives its own meaning, the key that holds the value not in use.

    The two values are exchanged whenever the user enters or leaves the page, so neither replaces the other.
    """

    data: str = declare_setting("houses", "The data set", create_choice_parser(*DATASET_IDS), _NEVER)
    points: Points = declare_setting((), "The points", create_examples_parser(MAX_LINK_POINT_COUNT), _NEVER)
    x_name: str = declare_setting("x", "The name of x", create_text_parser(MAX_LABEL_LENGTH), _NEVER)
    y_name: str = declare_setting("y", "The name of y", create_text_parser(MAX_LABEL_LENGTH), _NEVER)
    scale: str = declare_setting("none", "The scaling", create_choice_parser("none", "standard"), _NEVER)
    update: Update = declare_setting(
        "simultaneous", "The update rule", create_choice_parser("simultaneous", "sequential")
    )
    alpha: float = declare_setting(0.1, "α", parse_positive_float, DATA_SCOPE)
    theta0: float = declare_setting(0.0, "θ₀", create_float_parser(), DATA_SCOPE)
    theta1: float = declare_setting(0.0, "θ₁", create_float_parser(), DATA_SCOPE)
    steps: int = declare_setting(100, "The step count", _parse_step_count, DATA_SCOPE)
    notation: str = declare_setting("theta", "The notation", create_choice_parser(*NOTATIONS), _NEVER)
    present: bool = declare_setting(False, "Presenting", parse_boolean, _NEVER)
    equal: bool = declare_setting(False, "Equal scale", parse_boolean, is_display_only=True)
    log: bool = declare_setting(False, "The log view", parse_boolean, is_display_only=True)
    view: str = declare_setting("", "The view", _parse_id, ResetTrigger.NEW_VIEW)
    lecture: int = declare_setting(0, "The lecture's scene", create_integer_parser(0, 99), ResetTrigger.NEW_VIEW)
    question: str = declare_setting("", "The question", _parse_id, VIEW_SCOPE)
    step: int | None = declare_setting(None, "The step", _parse_step_count, VIEW_SCOPE, is_display_only=True)
    line: int = declare_setting(0, "The line", create_integer_parser(0, 3), VIEW_SCOPE, is_display_only=True)
    reveal: bool = declare_setting(False, "Reveal", parse_boolean, DATA_SCOPE | VIEW_SCOPE, is_display_only=True)
    case: str = declare_setting("", "The case", _parse_id, PAGE_SCOPE)
    problem: int = declare_setting(0, "The problem's number", create_integer_parser(0, 10**6), ResetTrigger.NEW_DATA)
    deck: str = declare_setting("", "The lecture", create_text_parser(MAX_DECK_LENGTH), ResetTrigger.NEW_VIEW)
    """Empty for the built-in lecture, `DRAFT_DECK` for this tab's draft, or a whole lecture, compressed."""

    @property
    def start(self) -> Theta:
        return self.theta0, self.theta1


@dataclass(frozen=True)
class PageSpec:
    """The facts about a page that a URL update depends on."""

    settings_type: type[Settings]
    default_view: str
    views_by_question: Mapping[str, str]


class SettingsSchema:
    """The settings of several `Settings` classes. A URL keeps one page's settings while it shows another page."""

    def __init__(self, pages: Mapping[str, PageSpec]) -> None:
        self.pages = pages
        self.specs: dict[str, SettingSpec] = {}
        for settings_type in (page.settings_type for page in pages.values()):
            for declared in fields(settings_type):
                spec = declared.metadata[SettingSpec]
                if self.specs.setdefault(declared.name, spec) is not spec:
                    raise TypeError(f"{settings_type.__name__} redeclares the URL key {declared.name!r}.")
        self._keys_by_trigger = {
            trigger: {key for key, spec in self.specs.items() if trigger in spec.reset_on} for trigger in ResetTrigger
        }

    def get_keys_reset_by(self, triggers: ResetTrigger) -> set[str]:
        return set().union(*(self._keys_by_trigger[trigger] for trigger in triggers))

    def parse_value(self, key: str, value: object) -> Any:
        """Return the setting's value for text or a parsed value. Raises `InputError` if it is invalid."""
        spec = self.specs[key]
        return spec.parser(serialize_value(value), format_message(spec.label))

    def encode_query(self, values: SettingValues) -> str:
        """Return the query string of the non-empty `values`, in the order of declaration."""
        keys = (key for key in self.specs if values.get(key) not in (None, (), ""))
        return urlencode({key: serialize_value(values[key]) for key in keys}, safe=",")
