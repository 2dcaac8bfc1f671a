"""The earlier versions of the user's data."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ui.session.dataset_version import DatasetVersion
from ui.session.settings import SettingValues

MAX_UNDO_STEP_COUNT = 100
RECENT_STEP_COUNT = 20
"""The latest steps, which are never skipped and which browser storage keeps if they fit."""


@dataclass(frozen=True, eq=False)
class UndoStep:
    version: DatasetVersion
    digest: str
    """The digest of `version` in browser storage."""
    displayed_settings: SettingValues
    """The settings that selected the displayed data. Empty if that was the user's."""
    is_replacement: bool
    """Whether other data replaced `version`, as opposed to an edit of it."""


@dataclass
class UndoHistory:
    steps: list[UndoStep] = field(default_factory=list)
    """Oldest first."""
    persisted_count: int = 0
    """How many of the latest steps are in browser storage too. Only those survive a restart or eviction."""
    reserved_bytes: int = 0
    """The memory that is reserved for the latest step if it is not persisted. A reserved step is not evicted."""

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[UndoStep]:
        return iter(self.steps)

    def push(self, step: UndoStep) -> None:
        """When the history is full, drop an old edit if there is one, so that replaced data stays reachable."""
        self.steps.append(step)
        if len(self.steps) > MAX_UNDO_STEP_COUNT:
            old_edits = (old for old in self.steps[:-RECENT_STEP_COUNT] if not old.is_replacement)
            self.steps.remove(next(old_edits, self.steps[0]))

    def pop(self) -> UndoStep:
        return self.steps.pop()

    def evict_oldest(self) -> bool:
        """Return False if every step is persisted or reserved."""
        if len(self.steps) <= (1 if self.reserved_bytes else self.persisted_count):
            return False
        del self.steps[0]
        return True
