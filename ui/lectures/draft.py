"""A lecturer's own lecture, as plain data. The JSON keys are a stored format: see docs/teaching.md."""

import hashlib
from collections.abc import Iterable
from copy import replace

import msgspec
from msgspec import Struct, field

from core import Dataset
from ui.session.settings import MAX_LABEL_LENGTH


class _StoredStruct(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class DraftData(_StoredStruct, frozen=True):
    x_name: str
    y_name: str
    x: tuple[float, ...]
    y: tuple[float, ...]

    @classmethod
    def from_dataset(cls, data: Dataset) -> DraftData:
        x_name, y_name = data.x_label[:MAX_LABEL_LENGTH], data.y_label[:MAX_LABEL_LENGTH]
        return cls(x_name, y_name, tuple(data.x.tolist()), tuple(data.y.tolist()))

    @property
    def key(self) -> str:
        """A digest of the content, so that equal data is stored once."""
        return "data-" + _compute_digest(self)


class DraftQuestion(_StoredStruct, frozen=True):
    """The lecturer's own question. It is asked only if it has a prompt."""

    prompt: str = ""
    choices: tuple[str, ...] = ()
    correct_number: int | None = field(default=None, name="right")
    """Counted from 1."""
    explanation: str = ""


class DraftSlide(_StoredStruct, frozen=True):
    page: str
    title: str
    caption: str = ""
    data_key: str = field(default="", name="data")
    """An example's id, or a key of `Draft.datasets`. Empty for the view's default example."""
    settings: dict[str, str | bool | int | float] = {}
    step: int = 0
    line: int = 0
    is_paused: bool = field(default=False, name="paused")
    """Whether it opens paused at `step` and `line`."""
    question: DraftQuestion = DraftQuestion()


class Draft(_StoredStruct, frozen=True):
    name: str
    notation: str = "theta"
    slides: tuple[DraftSlide, ...] = field(default=(), name="scenes")
    datasets: dict[str, DraftData] = field(default={}, name="data")

    @property
    def digest(self) -> str:
        """A digest of the content, apart from the notation."""
        return _compute_digest(replace(self, notation="theta"))

    def replace_slides(self, slides: Iterable[DraftSlide], new_datasets: dict[str, DraftData] | None = None) -> Draft:
        """Return a copy that has `slides`, and those of its own data sets and of `new_datasets` that they use."""
        slides, available = tuple(slides), self.datasets | (new_datasets or {})
        datasets = {slide.data_key: available[slide.data_key] for slide in slides if slide.data_key in available}
        return replace(self, slides=slides, datasets=datasets)


def _compute_digest(value: Struct) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:10]
