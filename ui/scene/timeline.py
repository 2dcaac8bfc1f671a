"""The ticks at which a scene has frames."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ui.scene.expression import Expression, create_variable

MAX_DENSE_STEP_COUNT = 500
_EARLY_STEP_COUNT, _SAMPLED_PAIR_COUNT = 160, 160
_FOCUS_OFFSETS = np.arange(-8, 25)


class Timeline(Struct):
    ticks: NDArray[np.int64]
    """The tick of each frame, in increasing order."""
    ticks_per_step: int = 1
    unit: str = "step"
    playback_rate: tuple[float, float] = (2.0, 0.55)
    """Frames per second at the first frame, and the increase with each frame, since early steps change the most."""
    opens_at_end: bool = False
    """Whether the playhead starts on the last frame, and stays there when a setting changes."""

    @classmethod
    def sample_steps(cls, step_count: int, focus_tick: int = 0, dense_count: int = MAX_DENSE_STEP_COUNT) -> Timeline:
        """Return every step of a run of up to `dense_count` steps, and a sample of a longer run.

        The sample has the early steps, those near `focus_tick`, and geometrically spaced pairs of an even and an odd
        step, so that an oscillation stays visible.
        """
        if step_count <= dense_count:
            return cls(np.arange(step_count + 1))
        early_count = _EARLY_STEP_COUNT if dense_count == MAX_DENSE_STEP_COUNT else dense_count
        even = np.geomspace(early_count, step_count, _SAMPLED_PAIR_COUNT).astype(np.int64) // 2 * 2
        parts = [np.arange(early_count), even, even + 1, focus_tick + _FOCUS_OFFSETS, np.array([step_count])]
        return cls(np.unique(np.concatenate(parts).clip(0, step_count)))

    @property
    def current_tick(self) -> Expression:
        """The tick at each frame. An exported scene can evaluate what derives from this at any other tick."""
        return create_variable("tick", self.ticks)

    @property
    def is_sampled(self) -> bool:
        return bool(self.ticks[-1] >= len(self.ticks))
