"""One state of the user's data, with its origin."""

from dataclasses import asdict, dataclass, field

from core import Dataset
from core.synthetic import generate_dataset
from core.table import Choices
from ui.session.source_file import SourceFile

type Interval = tuple[float, float]


@dataclass(frozen=True)
class Recipe:
    """The arguments of `generate_dataset`."""

    slope: float = 2.0
    intercept: float = 1.0
    noise: float = 0.5
    outliers: int = 0
    m: int = 40
    seed: int = 1

    def generate_data(self, choices: Choices) -> Dataset:
        """The `names` of `choices` replace the labels of x and y, which are columns 0 and 1."""
        data, names = generate_dataset(**asdict(self)), dict(choices.names)
        return Dataset(data.x, data.y, names.get(0, data.x_label), names.get(1, data.y_label)) if names else data


@dataclass(frozen=True, eq=False)
class DatasetVersion:
    data: Dataset | None = None
    """None for an empty chart, or for a `source` or `recipe` whose points the server does not have."""
    source: SourceFile | None = None
    choices: Choices = field(default_factory=Choices)
    recipe: Recipe | None = None
    is_edited: bool = False
    """Whether the points differ from those of `source` or `recipe`."""
    axes: tuple[Interval, Interval] | None = None
    """The chart's bounds at the last edit, which must not move between clicks."""

    @property
    def row_count(self) -> int:
        return self.data.m if self.data else 0

    @property
    def source_digest(self) -> str:
        return self.source.digest if self.source else ""

    def differs_only_in_choices(self, other: DatasetVersion) -> bool:
        """Whether both are unedited selections from the same file."""
        is_same_file = self.source is not None and self.source_digest == other.source_digest
        return is_same_file and not (self.is_edited or other.is_edited)
