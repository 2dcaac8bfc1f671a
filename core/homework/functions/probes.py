"""The problems on which a user's function is run. Their data is synthetic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...dataset import Dataset
from ...stability import safe_limit
from ...text.formatting import round_down
from ..tiny_test import TINY_TEST


@dataclass(frozen=True, eq=False)
class Probe:
    features: NDArray[Any]
    """Shape (m, number of features)."""
    y: NDArray[Any]
    alpha: float
    start: tuple[float, ...]
    steps: tuple[int, ...]

    @property
    def is_long(self) -> bool:
        return self.steps[-1] > 1000

    @property
    def is_divergent(self) -> bool:
        return self.alpha > safe_limit(Dataset(self.features, self.y).bowl)

    @property
    def is_integer(self) -> bool:
        return self.features.dtype.kind == "i"


@dataclass(frozen=True)
class ProbeSet:
    identifying: Probe
    """The probe that selects the way to call a function, and on which the known mistakes differ."""
    second: Probe
    """Another problem with the same α. A mistake must reproduce the results on both."""
    all: tuple[Probe, ...]
    """Smallest first, so that a difference is reported on the simplest one."""


def _create_probe(x: object, y: object, alpha: float, start: tuple[float, ...], steps: tuple[int, ...]) -> Probe:
    return Probe(np.array(x, dtype=float, ndmin=2).T, np.array(y, dtype=float), alpha, start, steps)


_EIGHT_STEPS = tuple(range(1, 9))
_ROWS = np.arange(300)
_TINY = _create_probe(TINY_TEST.x, TINY_TEST.y, TINY_TEST.alpha, TINY_TEST.start, _EIGHT_STEPS)
STANDARD_PROBES = ProbeSet(
    _TINY,
    _create_probe((0.5, -1.5, 2.25, 1, 3), (-1, 0.5, -4.75, 2.5, 0.3), _TINY.alpha, (0.75, -0.5), (3, 4)),
    (
        _create_probe((1, 3), (2, 5), 0.1, (1.0, 2.0), (1, 2, 3, 4, 5)),
        _create_probe((1, 2, 3), (2, 3, 7), 0.1, (0.0, 0.0), (1, 2, 3, 4, 5)),
        _TINY,
        _create_probe((0, -1.5, 2.25, -1.5, -3), (-1, 0, -4.75, 2.5, 0.3), 0.07, (-2.0, 3.0), (1, 2, 3, 12, 101)),
        Probe(np.array([[1], [2], [4]]), np.array([2, 3, 7]), 0.05, (0, 0), (1, 2, 3)),
        # Many rows, large and tiny derivatives, a rising J, and a long run. They reveal batches, clipping and stops.
        _create_probe(_ROWS * 7 % 31 / 8, _ROWS * 11 % 17 / 2, 0.03, (1.0, -1.0), (2,)),
        _create_probe((2104, 1416, 852), (460000, 232000, 178000), 1e-7, (0.0, 0.0), (1, 2, 3, 40)),
        _create_probe((1, 2, 4), (2e-7, 3e-7, 7e-7), 0.05, (0.0, 0.0), (1, 2, 3, 40)),
        _create_probe((1, 2, 4), (2, 3, 7), 1.5, (0.0, 1.0), (1, 2, 3, 8)),
        _create_probe((1, 2, 4), (2e4, 3e4, 7e4), 0.002, (0.0, 0.0), (1500,)),
    ),
)

TWO_FEATURE_PROBE = _create_probe(
    ((0.5, 1, 1.25, 0.75, 1.5), (1.25, -0.5, 0.25, 1, -0.75)), (3, 4, 9, 2, 7), 0.01, (0.5, -0.25, 1.5), (3,)
)


def create_probes(data: Dataset) -> ProbeSet:
    """Return probes on the user's own `data`, with an α that converges for the mean squared error too."""
    alpha = round_down(safe_limit(data.bowl) / 10)
    start = (float(f"{1 - data.optimum[0] / 2:.2g}"), float(f"{data.optimum[1] / 3:.2g}"))
    first = _create_probe(data.x, data.y, alpha, start, _EIGHT_STEPS)
    return ProbeSet(first, first, (first, _create_probe(data.x, data.y, 2 * alpha, (0.0, 0.0), (1, 2, 20))))
