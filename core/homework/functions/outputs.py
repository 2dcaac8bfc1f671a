"""The numbers that a call produced, and the ways to read θ, a gradient or J from them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from types import ModuleType
from typing import Any

import numpy as np

from ...quadratic_cost import Array
from ..simulation.predictions import Quantity
from ..user_data import to_array
from .roles import THETA_ROLES, list_roles

type Path = tuple[str | int, ...]
"""The source, "result", "attributes" or "variables", and then the indices, keys and attribute names below it."""
type Outputs = dict[Path, Array]

_MAX_DEPTH, _MAX_ITEM_COUNT, _MAX_SCALAR_COUNT = 4, 8, 6
_INPUT_ROLES = [("x",), ("y",), ("points",), ("alpha",), ("steps",), ("tolerance",)]


def collect_arrays(value: Any, path: Path = ()) -> Outputs:
    """Return every array in `value` by its path."""
    array = None if isinstance(value, tuple | Mapping) else to_array(value)
    outputs = {} if array is None else {path: array}
    children: Mapping[Any, Any] = {}
    if isinstance(value, Mapping):
        children = value
    elif isinstance(value, tuple) or (isinstance(value, list) and array is None and value):
        children = dict(enumerate(value)) if len(value) < _MAX_ITEM_COUNT else {-1: value[-1]}
    elif hasattr(type(value), "columns") and len(value.columns) < _MAX_ITEM_COUNT:
        children = {str(name): value[name] for name in value.columns}
    elif hasattr(type(value), "named_parameters"):  # A PyTorch module.
        children = dict(value.named_parameters())
    elif (
        (path == ("result",) or path[:-1] == ("attributes",))
        and array is None
        and not isinstance(value, ModuleType | type)
    ):
        children = getattr(value, "__dict__", {})
    for key, child in children.items() if len(path) < _MAX_DEPTH else ():
        outputs |= collect_arrays(child, (*path, key))
    return outputs


@dataclass(frozen=True)
class Reader:
    """Concatenates the arrays at `paths`."""

    paths: tuple[Path, ...]
    quantities: tuple[Quantity, ...] = ("θ₀", "θ₁")
    is_reversed: bool = False
    """Whether θ₀ comes last."""
    is_history: bool = False
    """Whether only the last row of each array is read."""
    positions: tuple[int, ...] = ()
    """If set, the elements to keep."""

    @property
    def source(self) -> str | int:
        return self.paths[0][0]

    def read_values(self, outputs: Outputs) -> Array:
        values = np.concatenate(
            [np.ravel(outputs[path][-1] if self.is_history else outputs[path]) for path in self.paths]
        )
        values = values[list(self.positions)] if self.positions else values
        return np.roll(values, 1) if self.is_reversed else values


def list_pair_readers(outputs: Outputs, sources: tuple[str, ...]) -> list[Reader]:
    """Return the ways to read two values. Variables are a source only if no other source has a pair."""
    readers: list[Reader] = []
    for source in sources:
        if source != "variables" or all(reader.is_history for reader in readers):
            readers += _generate_pair_readers(_select_arrays(outputs, source))
    return readers


def list_scalar_readers(outputs: Outputs, quantities: tuple[Quantity, ...]) -> list[Reader]:
    """Return a reader for each of `quantities`, if the result has exactly one single number and no pair."""
    arrays = _select_arrays(outputs, "result")
    paths = [path for path, array in arrays.items() if array.size == 1]
    has_pair = any(array.size == 2 for array in arrays.values())
    return [Reader((paths[0],), (quantity,)) for quantity in quantities] if len(paths) == 1 and not has_pair else []


def list_slope_readers(outputs: Outputs) -> list[Reader]:
    """Return the ways to read θ₁ from the result of a function that has no θ₀, beside values such as J."""
    scalars = {path: array.item() for path, array in _select_arrays(outputs, "result").items() if array.size == 1}
    names = {str(path[-1]) for path in outputs}
    has_intercept = any("theta0" in list_roles(name, names) for name in names) or not all(
        each % 1 for each in scalars.values()
    )
    return list_scalar_readers(outputs, ("θ₁",)) if has_intercept else [Reader((path,), ("θ₁",)) for path in scalars]


def has_other_intercept(outputs: Outputs, reader: Reader, updated_names: set[str]) -> bool:
    """Return whether the function gives an intercept that is neither read by `reader`, nor a copy of what is."""
    scalars = {path: array.item() for path, array in outputs.items() if array.size == 1 and path not in reader.paths}
    exported = {value for path, value in scalars.items() if path[0] != "variables" or reader.source == "variables"}
    return any(
        path[-1] in updated_names or value not in reader.read_values(outputs)
        for path, value in scalars.items()
        if value in exported and re.fullmatch("_?(b|bias|intercept|const(ant)?|offset)_?", str(path[-1]))
    )


def _select_arrays(outputs: Outputs, source: str) -> Outputs:
    arrays = {path: array for path, array in outputs.items() if path[0] == source}
    if not all(len(path) > 1 and isinstance(path[1], str) for path in arrays):  # They have no names to select by.
        return arrays
    names = {str(path[1]) for path in arrays}
    stems = {name: re.sub(r"_?(hist(ory)?|list|path|log)$", "", name) for name in names}
    theta_names = {name for name, stem in stems.items() if set(list_roles(stem, stems.values())) & set(THETA_ROLES)}
    # A name such as m is likelier to be a count, so it must not displace an intercept that has an unknown name.
    likely_names = {name for name in theta_names if list_roles(stems[name], stems.values())[0] in THETA_ROLES}
    if sum(array.size for path, array in arrays.items() if path[1] in likely_names) < 2:
        whole_names = {str(path[1]) for path, array in arrays.items() if not (array % 1).any()}
        counters = {name for name in whole_names if source == "variables" or "m" in list_roles(name, names)[:1]}
        theta_names = {name for name in names - counters if list_roles(name, names)[:1] not in _INPUT_ROLES}
    # The intercept goes first, so that the order of the names is the likelier one.
    paths = sorted(arrays, key=lambda path: list_roles(str(path[1]), names)[:1] != ("theta0",))
    return {path: arrays[path] for path in paths if path[1] in theta_names}


def _generate_pair_readers(arrays: Outputs) -> Iterator[Reader]:
    for is_history in False, True:
        sizes = {
            path: array[-1].size if is_history else array.size
            for path, array in arrays.items()
            if not is_history or (array.ndim and len(array) > 2)
        }
        scalars = [path for path, size in sizes.items() if size == 1][:_MAX_SCALAR_COUNT]
        for paths in (*((path,) for path, size in sizes.items() if size == 2), *combinations(scalars, 2)):
            for is_reversed in False, True:
                yield Reader(paths, is_reversed=is_reversed, is_history=is_history)
        for path in (path for path, size in sizes.items() if path == ("result",) and 2 < size <= 4):  # [θ₀, θ₁, J]
            for first in range(sizes[path] - 1):
                for is_reversed in False, True:
                    yield Reader((path,), is_reversed=is_reversed, is_history=is_history, positions=(first, first + 1))
