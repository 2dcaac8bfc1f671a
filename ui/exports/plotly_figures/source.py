"""The input of the converter: a scene, and the state of the player that shows it."""

from dataclasses import dataclass

import numpy as np

from core.text.formatting import use_notation
from ui.rendering.scene_builder import RenderedPage
from ui.scene.charts import describe_sampling
from ui.scene.scene import Scene
from ui.scene.timeline import Timeline

from .theme import Theme


@dataclass(frozen=True)
class FigureSource:
    """It references no session and no data set, so an open dialog retains only what the scene draws."""

    scene: Scene
    title: str
    notation: str
    example_notes: list[str]
    """The scene's notes on which examples it draws."""
    tick: int
    is_answered: bool
    """False while a question's answer, and so the rest of the run, must stay hidden."""
    theme: Theme
    is_narrow: bool
    """Whether the figures are for a phone, where linked charts are stacked."""

    @classmethod
    def from_page(
        cls, page: RenderedPage, tick: int, is_answered: bool, theme: Theme = "light", is_narrow: bool = False
    ) -> FigureSource:
        """`page` must have been built with `tick` as its focus, so that a sampled timeline has that frame."""
        context, notation = page.source.context, page.source.url_state.notation
        with use_notation(notation):
            notes = [note for note in describe_sampling(context.data) if note in page.scene.notes] if context else []
        is_answered = is_answered or page.chrome.quiz is None
        return cls(page.scene, page.chrome.title, notation, notes, tick, is_answered, theme, is_narrow)

    @property
    def timeline(self) -> Timeline:
        return self.scene.timeline or Timeline(np.zeros(1, dtype=np.int64))

    @property
    def frame_index(self) -> int:
        """The index of the last frame at or before `tick`."""
        return max(int(np.searchsorted(self.timeline.ticks, self.tick, side="right")) - 1, 0)

    @property
    def visible_frame_count(self) -> int:
        return len(self.timeline.ticks) if self.is_answered else self.frame_index + 1
