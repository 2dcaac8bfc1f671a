"""The declaration of a lesson. Its strings are templates, which go through `format_message` when they are shown.

A `formula` goes through `format_math` instead.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from core import Dataset
from ui.framework.actions import Handlers
from ui.framework.context import AppContext, LessonContext
from ui.scene.scene import Scene
from ui.scene.widgets import Widget
from ui.session.settings import PageSpec, Settings, SettingsSchema, SettingValues

HOME_PAGE = "descent"


@dataclass(frozen=True)
class View[S: Settings = Settings]:
    label: str
    build_scene: Callable[[LessonContext[S]], Scene]
    """It must not change the session."""
    get_data_defaults: Callable[[Dataset], SettingValues] = lambda _: {}
    """Values for the settings that the URL omits, given the data that descent runs on."""
    data: str = "houses"
    """The id of its default example."""
    idea: str | Callable[[LessonContext[S]], str] = ""
    """This and `formula` override the lesson's."""
    formula: str = ""
    get_context_defaults: Callable[[LessonContext[S]], SettingValues] = lambda _: {}
    """Further defaults, which depend on the other settings."""
    link_keys: Sequence[str] = ()
    """The settings that a copied link states, in addition to the lesson's."""
    listing: Literal["tab", "why", "nowhere"] = "tab"
    """A "why" view answers the question in its label, and is listed below its page and below the front page."""
    uses_data: bool = True
    """If False, the view also works while the user's data is missing, and has no data of its own to share."""
    previews_any_data: bool = False
    """Whether its previews are accurate even on data whose closed form 64-bit arithmetic cannot follow."""


@dataclass(frozen=True)
class Question[S: Settings = Settings]:
    """A prediction that the user makes before the run plays. It is withdrawn if the user changes that run."""

    prompt: str
    choices: Sequence[str]
    view: str
    compute_answer: Callable[[LessonContext[S]], tuple[int, str]]
    """Returns the index of the correct choice for the current data, and an explanation."""
    get_settings: Callable[[LessonContext[S]], SettingValues] = lambda _: {}
    free_keys: Sequence[str] = ()
    """The settings that the user may change, because `compute_answer` is correct for any value of them."""
    describe_limitation: Callable[[LessonContext[S]], str] = lambda _: ""
    """Returns why the scene cannot show the answer on this data, or "". The page then offers data that can.

    The user reads it before answering, so it should not state the answer.
    """
    format_prompt: Callable[[LessonContext[S]], str] | None = None
    """Returns the prompt with the run's values in it. `prompt` is still used in the page's list of questions."""


@dataclass(frozen=True)
class Case[S: Settings = Settings]:
    """A preset: settings that demonstrate one behaviour on the current data."""

    label: str
    get_settings: Callable[[LessonContext[S]], SettingValues]
    data: str = ""
    """The id of its example, which applies unless the URL names data."""
    scale: str = "none"
    """Its value of the setting `scale`, which applies unless the URL has one."""
    describe_limitation: Callable[[LessonContext[S]], str] = lambda _: ""
    """Returns why the scene cannot show what `label` claims on this data, or "". The page then offers data that can."""


@dataclass(frozen=True)
class Lesson[S: Settings = Settings]:
    navigation_label: str
    title: str
    settings_type: type[S]
    idea: str | Callable[[LessonContext[S]], str]
    formula: str
    views: Mapping[str, View[S]]
    """The first is the default."""
    handlers: Handlers = field(default_factory=dict)
    """They take precedence over the handlers that every page has."""
    questions: Mapping[str, Question[S]] = field(default_factory=dict)
    cases: Mapping[str, Case[S]] = field(default_factory=dict)
    build_article: Callable[[LessonContext[S]], Sequence[Widget]] = lambda _: ()
    """Returns the prose below the scene."""
    link_keys: Sequence[str] = ()
    """The settings that a copied link states, in addition to those in every link."""
    exports_run: bool = False
    omitted_controls: Sequence[str] = ()
    """The actions of the shared controls that it replaces or does not need."""
    shows_data: bool = True
    """Whether the page has the list of data sets, Share and the data's credit."""
    build_scene_without_data: Callable[[AppContext], Scene] | None = None
    """Replaces the prompt for a file when the URL names the user's data and the session has none.

    In that state `handlers` run only if this is set, and they receive an `AppContext`.
    """


class LessonRegistry:
    """The lessons by page name, in navigation order, and the schema of all their settings."""

    def __init__(self, lessons: Mapping[str, Lesson[Any]]) -> None:
        self.lessons = lessons
        self.schema = SettingsSchema(
            {
                page: PageSpec(
                    lesson.settings_type,
                    next(iter(lesson.views)),
                    {name: question.view for name, question in lesson.questions.items()},
                )
                for page, lesson in lessons.items()
            }
        )
