"""The user's data. Every change goes through `DatasetStore.request_change`, which defers one that would lose data."""

from contextlib import suppress
from dataclasses import dataclass, replace

from core import Dataset, InputError
from core.table import Choices, Table
from core.text.formatting import format_message
from ui.session import persistence
from ui.session.browser_storage import BrowserStorage
from ui.session.dataset_version import DatasetVersion, Recipe
from ui.session.memory_budget import MemoryBudget
from ui.session.settings import SettingValues
from ui.session.undo_history import UndoHistory, UndoStep
from ui.session.url_state import StateUpdate

BYTES_PER_ROW = 16
_UNDO_BUDGET_FRACTION = 0.5
"""An undo step is reserved only within this part of the budget, so that the rest stays free for users' data."""


@dataclass(frozen=True)
class ImportReport:
    """The reader's decisions about a file, as plain text that outlives the file's table."""

    page: str
    """The page on which the file was uploaded."""
    sentences: tuple[str, ...]
    excluded_count: int
    excluded_rows: tuple[tuple[int, str], ...]
    """The first few, as (row number, reason)."""
    has_other_columns: bool


@dataclass(frozen=True)
class DataChange:
    version: DatasetVersion
    update: StateUpdate
    """The change of the URL that goes with it."""
    displayed_settings: SettingValues
    """The settings that select the displayed data. Empty if that is the user's."""
    is_edit: bool = False
    """Whether `version` is derived from the displayed data."""
    report: ImportReport | None = None


class DatasetStore:
    def __init__(self, storage: BrowserStorage, budget: MemoryBudget, data: Dataset | None = None) -> None:
        self._storage, self._budget = storage, budget
        self._version, self._digest = DatasetVersion(), ""
        self.history = UndoHistory()
        self.unresolved_file: DatasetVersion | None = None
        """A file that gives no data with its current choices. The user's data stays until it does."""
        self.pending_change: DataChange | None = None
        """A change that awaits the user's confirmation."""
        self.import_report: ImportReport | None = None
        self._active_drag: tuple[str, SettingValues] | None = None
        """The action of the handle that is being dragged, and the `displayed_settings` of its changes."""
        if data is not None:
            self._set_version(DatasetVersion(data))

    @property
    def version(self) -> DatasetVersion:
        return self._version

    @property
    def data(self) -> Dataset | None:
        return self._version.data

    @property
    def required_bytes(self) -> int:
        return _get_required_bytes(self._version.row_count) + self.history.reserved_bytes

    @property
    def can_undo(self) -> bool:
        return bool(self.unresolved_file or self.history)

    @property
    def has_server_only_undo(self) -> bool:
        """Whether the next undo needs state that the browser cannot resend."""
        return bool(self.unresolved_file or self.history.reserved_bytes)

    @property
    def is_undo_durable(self) -> bool:
        """Whether the next undo survives a restart and eviction."""
        return self.history.persisted_count > 0 and self._storage.is_saved(persistence.HISTORY_KEY)

    def is_dragging(self, displayed_settings: SettingValues) -> bool:
        """Whether a point of the data that `displayed_settings` select is being dragged."""
        return self._active_drag is not None and self._active_drag[1] == displayed_settings

    def check_capacity(self, row_count: int) -> None:
        """Raise `InputError` unless the server can hold `row_count` rows in place of the current data."""
        if not self._budget.can_allocate(_get_required_bytes(row_count) - self.required_bytes):
            message = "The server is busy, and has no room for this much data. Try again later, or use fewer rows."
            raise InputError(format_message(message))

    def get_table(self, version: DatasetVersion) -> Table | None:
        """Return the table of `version`, or None if it has no file or only the user has that now."""
        source = version.source
        if source is None or not (source.table or source.compressed):
            return None
        if source.table and source.table.choices == version.choices:
            return source.table
        with self._budget.large_job_lock:
            return source.load_table(version.choices)

    def generate_version(self, recipe: Recipe, choices: Choices) -> DatasetVersion:
        with self._budget.large_job_lock:
            self.check_capacity(recipe.m)
            return DatasetVersion(recipe.generate_data(choices), choices=choices, recipe=recipe)

    def request_change(
        self, change: DataChange, is_confirmed: bool = False, drag: str = "", is_final: bool = True
    ) -> bool:
        """Apply `change` as one undo step and return True, or make it the `pending_change` and return False.

        The changes with the same `drag`, up to the final one, are one step together.
        """
        self.check_capacity(change.version.row_count)
        is_new_step = self._active_drag != (drag, change.displayed_settings)
        if is_new_step and not is_confirmed and self._would_lose_data(change):
            self.pending_change, self.unresolved_file = change, None
            return False
        if is_new_step:
            is_replacement = bool(change.displayed_settings) or not (change.is_edit and change.version.data)
            self.history.push(UndoStep(self._version, self._digest, change.displayed_settings, is_replacement))
        self._set_version(change.version, saves_history=is_new_step)
        self.import_report = change.report
        self._active_drag = None if is_final else (drag, change.displayed_settings)
        return True

    def undo(self) -> UndoStep:
        if not self.history:
            message = "Undo is no longer possible: the server has no earlier version of your data. Nothing has changed."
            raise InputError(format_message(message))
        self.check_capacity(self.history.steps[-1].version.row_count)
        step = self.history.pop()
        self._set_version(step.version)
        return step

    def restore_column_choices(self, digest: str) -> bool:
        """Return to the version with `digest` if only its choices differ. Any other version could lose work."""
        for step in self.history:
            if step.digest == digest and step.version.differs_only_in_choices(self._version):
                return self.request_change(DataChange(step.version, StateUpdate(), {}))
        return False

    def load_from_storage(self) -> None:
        """Adopt the version in browser storage, if there is one and it is not the current one."""
        digest = self._storage.get_digest(persistence.DATA_KEY)
        if digest in ("", self._digest):
            return
        self.unload()
        version = persistence.load_version(self._storage)
        if version.recipe and not version.data:
            with suppress(InputError):
                version = replace(version, data=self.generate_version(version.recipe, version.choices).data)
        self._version, self._digest, self.history = version, digest, persistence.load_history(self._storage, version)

    def unload(self) -> bool:
        """Release everything, and leave browser storage as it is. Return whether a version was loaded."""
        was_loaded = bool(self._digest)
        self._version, self._digest, self.history = DatasetVersion(), "", UndoHistory()
        self._reset_transient_state()
        return was_loaded

    def evict_next(self) -> bool:
        """Release one item that the current request can do without: scaled x, a table, or an undo step."""
        versions = [*(step.version for step in self.history), self._version]
        for version in versions:
            if version.data and vars(version.data).pop("_scaled", None):  # A `cached_property`.
                return True
        sources = [version.source for version in versions if version.source and version.source.table]
        unresolved_source = self.unresolved_file.source if self.unresolved_file else None
        sources = [source for source in sources if source is not unresolved_source]
        preferred_sources = [source for source in sources if source.compressed or source is not self._version.source]
        if not preferred_sources and self.history.evict_oldest():
            return True
        for source in preferred_sources or sources:
            source.table = None
            return True
        return False

    def discard_unapplied(self) -> bool:
        """Drop the `unresolved_file` and the `pending_change`. Return whether there was one."""
        had_any = bool(self.unresolved_file or self.pending_change)
        self.unresolved_file = self.pending_change = None
        return had_any

    def _would_lose_data(self, change: DataChange) -> bool:
        current, shows_user_data = self._version, not change.displayed_settings
        if current.data is None:
            return False
        if change.is_edit:
            return not shows_user_data
        adjusts_recipe = shows_user_data and current.recipe and change.version.recipe and not current.is_edited
        return not (adjusts_recipe or change.version.differs_only_in_choices(current))

    def _set_version(self, version: DatasetVersion, saves_history: bool = True) -> None:
        persistence.save_version(self._storage, version)
        if saves_history:
            self.history.persisted_count = persistence.save_history(self._storage, self.history)
        self._version, self._digest = version, self._storage.get_digest(persistence.DATA_KEY)
        self._reserve_undo_step()
        self._reset_transient_state()

    def _reserve_undo_step(self) -> None:
        """Reserve memory for the next undo, or else clear the history: an idle page cannot be told of an eviction."""
        history = self.history
        history.reserved_bytes = 0
        if not history or history.persisted_count:
            return
        step_bytes = _get_version_bytes(history.steps[-1].version)
        # Unless it is required already, the current version is reserved too, because `unload` would drop the step.
        step_bytes += _get_version_bytes(self._version) - self.required_bytes
        if self._budget.required_bytes + step_bytes <= _UNDO_BUDGET_FRACTION * self._budget.limit_bytes:
            history.reserved_bytes = step_bytes
        else:
            history.steps.clear()

    def _reset_transient_state(self) -> None:
        self.discard_unapplied()
        self.import_report = self._active_drag = None


def _get_required_bytes(row_count: int) -> int:
    """Points that the browser can resend are evictable."""
    return 0 if persistence.can_persist(row_count) else BYTES_PER_ROW * row_count


def _get_version_bytes(version: DatasetVersion) -> int:
    """Return what `version` holds once its table has been evicted."""
    return BYTES_PER_ROW * version.row_count + (len(version.source.compressed) if version.source else 0)
