"""The inputs of a scene builder or a request handler: the session, and the resolved settings with their data."""

from dataclasses import dataclass

from core import Dataset, InputError, Run, descend
from core.quadratic_cost import QuadraticCost
from core.rules import Update
from ui.scene.expression import Expression, Value, create_variable
from ui.scene.timeline import MAX_DENSE_STEP_COUNT, Timeline
from ui.scene.tracks import RunTrack
from ui.session.session import Session
from ui.session.settings import Settings
from ui.session.url_state import UrlState
lazy from ui.framework.lesson import LessonRegistry


class InvalidSettingError(InputError):
    """A setting that parses, but is not valid for this page or this data."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class AppContext:
    """What is available on any page, with or without data. It holds nothing of Streamlit."""

    session: Session
    registry: LessonRegistry


@dataclass(frozen=True)
class LessonContext[S: Settings = Settings](AppContext):
    """Everything that a scene depends on."""

    settings: S
    unscaled_data: Dataset
    settings_before_drag: S
    """Equal to `settings` unless a drag is in progress. Axes are derived from these, so they stay fixed during it."""
    focus_tick: int = 0
    """A tick that the timeline must include."""
    dense_step_count: int = MAX_DENSE_STEP_COUNT
    is_export: bool = False
    """Whether the scene will play without a server."""
    url_state: UrlState | None = None
    """None if the settings come from a lecture slide alone."""

    @property
    def data(self) -> Dataset:
        """The data that descent runs on."""
        return self.unscaled_data.scaled() if self.is_scaled else self.unscaled_data

    @property
    def is_scaled(self) -> bool:
        return self.settings.scale == "standard"

    @property
    def bowl(self) -> QuadraticCost:
        return self.data.bowl

    @property
    def start(self) -> tuple[Expression, Expression]:
        return self.get_variable("theta0"), self.get_variable("theta1")

    def get_variable(self, key: str) -> Expression:
        """Return the setting `key` as a variable that the player can drag without the server."""
        return create_variable(key, getattr(self.settings, key))

    def compute_run(self, update: Update = "simultaneous") -> Run:
        return descend(self.bowl, self.settings.alpha, self.settings.start, update)

    def build_track(self, steps: Value, update: Update = "simultaneous") -> RunTrack:
        """Return the run after `steps` updates, as an expression of α and the start."""
        return RunTrack(self.compute_run(update), steps, self.get_variable("alpha"), self.start)

    def build_timeline(self, step_count: int | None = None) -> Timeline:
        step_count = self.settings.steps if step_count is None else step_count
        return Timeline.sample_steps(step_count, self.focus_tick, self.dense_step_count)
