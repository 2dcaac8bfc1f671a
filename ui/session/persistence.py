"""The user's data and its undo history as text in browser storage. Text that is read back is validated as input."""

import base64
from dataclasses import dataclass, field, replace
from typing import Annotated

import msgspec
import numpy as np

from core import Dataset
from core.table import MAX_ROWS, Choices
from ui.session.browser_storage import BrowserStorage
from ui.session.dataset_version import DatasetVersion, Interval, Recipe
from ui.session.parsers import serialize_value
from ui.session.source_file import MAX_STORED_LENGTH, SourceFile
from ui.session.undo_history import RECENT_STEP_COUNT, UndoHistory, UndoStep

MAX_PERSISTED_ROW_COUNT = 50_000
DATA_KEY, FILE_KEY, HISTORY_KEY = "data", "data-file", "data-undo"
"""The storage keys. They are separate so that an edit does not send the file again."""
_MAX_HISTORY_LENGTH = 100_000
"""Every change sends the history, so only its latest step may exceed this."""
_MAX_NAME_LENGTH = 500
_DATA_KEYS = frozenset({"data", "problem", "points", "x_name", "y_name"})
"""The settings that select data."""

type _Name = Annotated[str, msgspec.Meta(max_length=_MAX_NAME_LENGTH)]


@dataclass(frozen=True)
class _StoredVersion:
    points: str = ""
    """Every x and then every y, as little-endian doubles in base64."""
    labels: tuple[_Name, _Name] = ("x", "y")
    source: tuple[_Name, _Name, _Name, bool] | None = None
    choices: Choices = field(default_factory=Choices)
    recipe: Recipe | None = None
    edited: bool = False
    axes: tuple[Interval, Interval] | None = None


@dataclass(frozen=True)
class _StoredStep:
    version: _StoredVersion
    digest: str
    displayed_settings: dict[str, str | None]
    is_replacement: bool


type _StoredHistory = Annotated[list[_StoredStep], msgspec.Meta(max_length=RECENT_STEP_COUNT)]


def can_persist(row_count: int) -> bool:
    return row_count <= MAX_PERSISTED_ROW_COUNT


def save_version(storage: BrowserStorage, version: DatasetVersion) -> None:
    stored = _encode_version(version)
    text = msgspec.json.encode(stored).decode()
    storage.set_text(DATA_KEY, text)
    compressed = version.source.compressed if version.source and stored.points else ""
    _set_if_changed(storage, FILE_KEY, compressed if len(text) + len(compressed) <= MAX_STORED_LENGTH else "")


def save_history(storage: BrowserStorage, history: UndoHistory) -> int:
    """Write the latest steps that fit beside the current version, and return their number."""
    available_length = MAX_STORED_LENGTH - len(storage.get_text(DATA_KEY)) - len(storage.get_text(FILE_KEY))
    texts: list[str] = []
    length = len("[]")
    for step in reversed(history.steps[-RECENT_STEP_COUNT:]):
        text = _encode_step(step)
        length += len(text) + len(",")
        is_too_long = length > available_length or (bool(texts) and length > _MAX_HISTORY_LENGTH)
        if is_too_long or not can_persist(step.version.row_count):
            break
        texts.insert(0, text)
    _set_if_changed(storage, HISTORY_KEY, f"[{','.join(texts)}]" if texts else "")
    return len(texts)


def load_version(storage: BrowserStorage) -> DatasetVersion:
    """Invalid text gives a version without data."""
    text, compressed = storage.get_text(DATA_KEY), storage.get_text(FILE_KEY)
    if len(text) + len(compressed) > MAX_STORED_LENGTH:
        return DatasetVersion()
    try:
        return _decode_version(msgspec.json.decode(text, type=_StoredVersion), compressed)
    except ValueError:
        return DatasetVersion()


def load_history(storage: BrowserStorage, current: DatasetVersion) -> UndoHistory:
    """Invalid text gives an empty history. A step has its file only if `current` has the same one."""
    steps = []
    try:
        for stored in msgspec.json.decode(storage.get_text(HISTORY_KEY), type=_StoredHistory):
            version = _decode_version(stored.version)
            if version.source_digest == current.source_digest:
                version = replace(version, source=current.source)
            settings = {key: stored.displayed_settings[key] for key in stored.displayed_settings.keys() & _DATA_KEYS}
            steps.append(UndoStep(version, stored.digest, settings, stored.is_replacement))
    except ValueError:
        return UndoHistory()
    return UndoHistory(steps, len(steps))


def _set_if_changed(storage: BrowserStorage, key: str, text: str) -> None:
    if text != storage.get_text(key):
        storage.set_text(key, text)


def _encode_step(step: UndoStep) -> str:
    settings = {
        key: None if value is None else serialize_value(value) for key, value in step.displayed_settings.items()
    }
    stored = _StoredStep(_encode_version(step.version), step.digest, settings, step.is_replacement)
    return msgspec.json.encode(stored).decode()


def _encode_version(version: DatasetVersion) -> _StoredVersion:
    stored = _StoredVersion(choices=version.choices, recipe=version.recipe, edited=version.is_edited, axes=version.axes)
    if file := version.source:
        stored = replace(stored, source=(file.name[:_MAX_NAME_LENGTH], file.digest, file.layout_digest, file.is_pasted))
    if (data := version.data) and can_persist(data.m):
        points = base64.b64encode(np.stack([data.x, data.y]).astype("<f8").tobytes()).decode()
        labels = data.x_label[:_MAX_NAME_LENGTH], data.y_label[:_MAX_NAME_LENGTH]
        stored = replace(stored, points=points, labels=labels)
    return stored


def _decode_version(stored: _StoredVersion, compressed: str = "") -> DatasetVersion:
    """Raises `ValueError` if the points are invalid."""
    x, y = np.frombuffer(base64.b64decode(stored.points, validate=True), "<f8").reshape(2, -1)
    data = Dataset(x, y, *stored.labels) if stored.points else None
    source = SourceFile(*stored.source, compressed=compressed) if stored.source else None
    recipe = stored.recipe if stored.recipe and 1 <= stored.recipe.m <= MAX_ROWS and stored.recipe.seed >= 0 else None
    axes = stored.axes if stored.axes and all(-1e76 < low < high < 1e76 for low, high in stored.axes) else None
    return DatasetVersion(data, source, stored.choices, recipe, stored.edited, axes)
