"""How each number of an output was read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .tokens import ROLES, Role


class Annotation(NamedTuple):
    start: int
    end: int
    """`printed[start:end]` is the number."""
    line: int
    """From 0."""
    column: int
    role: Role
    step: int | None
    is_unclear: bool
    """Whether the verdict is "undetermined" because `role` is in doubt."""


@dataclass(frozen=True, eq=False)
class Annotations:
    """A sequence of `Annotation`, in order of the numbers. It is stored as one array, since a log can be long."""

    table: NDArray[np.int64]
    """One row of the fields of `Annotation` for each number. A role is an index into `ROLES`, and no step is −1."""

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: int) -> Annotation:
        start, end, line, column, role, step, is_unclear = self.table[index].tolist()
        return Annotation(start, end, line, column, ROLES[role], None if step < 0 else step, bool(is_unclear))

    def __iter__(self) -> Iterator[Annotation]:
        return map(self.__getitem__, range(len(self)))

    def find_line(self, line: int) -> int:
        """Return the index of the first number on `line` or after it, or else of the last number."""
        return min(int(np.searchsorted(self.table[:, 2], line)), len(self) - 1)

    def list_columns(self) -> list[NDArray[np.int64]]:
        """Return the indices of the numbers in each column that has more than one."""
        columns = self.table[:, 3]
        return [np.flatnonzero(columns == column) for column in np.flatnonzero(np.bincount(columns) > 1)]

    def find_step(self, step: int) -> int:
        """Return the index of the first number at `step`, or 0 if there is none."""
        return int(np.argmax(self.table[:, 5] == step))
