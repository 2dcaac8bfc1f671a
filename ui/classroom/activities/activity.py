"""The declaration of an activity, and what the activities' scenes share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.classroom.messages import ValueField
from ui.framework.context import LessonContext
from ui.scene.expression import Value
from ui.scene.marks import Dot, Mark
from ui.scene.scene import Scene
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track

_EARLY_STEP_COUNT, _LATE_FRAME_COUNT = 30, 30
_MAX_PHONE_RUN_COUNT = 25
"""A phone draws a sample of the class's runs, because its scene is sent to every student."""


@dataclass(frozen=True)
class ClassValues:
    """The students' values, and how to show them."""

    rows: Array
    """One row for each student, with one column for each of the activity's fields."""
    is_for_phone: bool
    focus_tick: int = 0

    @property
    def drawn_indices(self) -> list[int]:
        """Every row, or an evenly spaced sample of them."""
        count = min(len(self.rows), _MAX_PHONE_RUN_COUNT) if self.is_for_phone else len(self.rows)
        return [index * len(self.rows) // count for index in range(count)]

    @property
    def line_width(self) -> float:
        """Lines get fainter as the class grows."""
        return min(2.0, max(0.35, 4 / math.sqrt(len(self.drawn_indices))))

    def describe_sampling(self) -> list[str]:
        if len(self.drawn_indices) == len(self.rows):
            return []
        template = "This screen draws {count} of the {total} runs. The projector draws them all."
        return [format_message(template, count=_MAX_PHONE_RUN_COUNT, total=len(self.rows))]

    def build_timeline(self, step_count: int) -> Timeline:
        """Return few frames, since each one has a value for every student."""
        late_steps = np.geomspace(_EARLY_STEP_COUNT, max(step_count, 1), _LATE_FRAME_COUNT).round().astype(np.int64)
        ticks = np.concatenate([np.arange(_EARLY_STEP_COUNT), late_steps, [self.focus_tick, step_count]])
        return Timeline(np.unique(ticks.clip(0, step_count)), playback_rate=(2.0, 0.3))

    def build_dot(self, track: Track, x: Value, y: Value) -> Dot:
        style = track.style
        return Dot(x, y, 3 + 2 * self.line_width, color=style["color"], shape=style.get("shape", "circle"))

    def build_moving_marks(self, positions: Sequence[tuple[Track, Value, Value]]) -> list[Mark]:
        """Return a faint path and a dot for each track, with the dots on top."""
        paths = [track.build_path(x, y) for track, x, y in positions]
        for path in paths:
            path.width, path.has_step_markers = self.line_width, False
        return [*paths, *(self.build_dot(*position) for position in positions)]


@dataclass(frozen=True)
class Activity:
    """Its strings are templates."""

    instruction: str
    button_label: str
    count_label: str
    runs_label: str
    """The label of the button that runs descent on the class's values."""
    value_range: tuple[float, float]
    list_fields: Callable[[LessonContext[Any]], list[ValueField]]
    build_student_scene: Callable[[LessonContext[Any]], Scene]
    """Returns the scene in which a student sets the variables that the fields name."""
    build_results_scene: Callable[[LessonContext[Any], ClassValues], Scene]
    """Returns the values before any run."""
    build_runs_scene: Callable[[LessonContext[Any], ClassValues], Scene]


def format_run_name(index: int) -> str:
    return format_message("run {number}", number=index + 1)
