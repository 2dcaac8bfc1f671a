"""Measurement of the memory that an object graph holds."""

import gc
import sys
from collections.abc import Iterable
from types import FunctionType, ModuleType

import numpy as np

_ATOMIC_TYPES = frozenset({float, int, str})
_OBJECT_OVERHEAD_BYTES = 16
"""An average for alignment and inline attribute values, which `sys.getsizeof` omits."""


def measure_deep_size(root: object, excluded: Iterable[object] = ()) -> int:
    """Return the bytes reachable from `root`, without passing through `excluded`, a class or a module."""
    visited, byte_count, frontier = set(map(id, excluded)), 0, [root]
    while frontier:
        level = {id(value): value for value in frontier}
        values = [level[key] for key in level.keys() - visited]
        visited.update(level)
        frontier = []
        for value in values:
            if type(value) in _ATOMIC_TYPES:  # The common case, which has no referents.
                byte_count += sys.getsizeof(value)
            elif not isinstance(value, type | ModuleType):
                byte_count += sys.getsizeof(value) + _OBJECT_OVERHEAD_BYTES
                frontier += _list_referents(value)
    return byte_count


def _list_referents(value: object) -> list[object]:
    if isinstance(value, dict):  # The garbage collector does not visit string keys.
        return [*value, *value.values()]
    if isinstance(value, np.ndarray):  # A view's size omits its base.
        return [value.base, *(value.flat if value.dtype == object else ())]
    if isinstance(value, FunctionType):  # Its globals and its code belong to a module.
        return [value.__closure__, value.__defaults__, value.__kwdefaults__]
    return gc.get_referents(value)
