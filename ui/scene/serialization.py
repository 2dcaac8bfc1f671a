"""A page as the JSON that the player reads."""

import math
import sys
from collections.abc import Hashable
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import UNSET, Raw, Struct, UnsetType

from ui.scene.chrome import PageChrome
from ui.scene.expression import Expression, Operation, Value
from ui.scene.scene import Scene


class NodeReference(Struct):
    """An `Expression` in JSON: an index into `PagePayload.nodes`."""

    node: int


class ExpressionNode(Struct, omit_defaults=True):
    op: Operation
    args: tuple[int, ...] = ()
    """Indices of earlier nodes."""
    name: str = ""
    precomputed: float | list[float | None] | bytes | UnsetType | None = UNSET
    """Python's value, which holds until a gesture changes one of the node's inputs. Null is NaN.

    Bytes are little-endian 64-bit floats, which take about half the space of their 17 digits.
    """


class PagePayload(Struct):
    scene: Annotated[Raw, Scene]
    chrome: PageChrome
    nodes: list[ExpressionNode]
    can_preview: bool
    """Whether the player can evaluate a drag of this scene without the server."""


class _GraphBuilder:
    """Collects the operations behind a scene's expressions, without duplicates and in topological order."""

    def __init__(self, includes_precomputed: bool) -> None:
        self.nodes: list[ExpressionNode] = []
        self._includes_precomputed = includes_precomputed
        self._indices: dict[Hashable, int] = {}

    def add_value(self, value: Value) -> int:
        """Return the index of the node for `value`."""
        key = value if isinstance(value, Expression) else float(value)
        if (index := self._indices.get(key)) is not None:
            return index
        if not isinstance(value, Expression):
            return self._add_node(key, ExpressionNode("constant", precomputed=_convert_numbers(value)))
        if value.op == "precomputed" and not (self._includes_precomputed and value.sends_precomputed):
            return self.add_value(value.args[0])
        node = ExpressionNode(value.op, tuple(map(self.add_value, value.args)), value.name)
        if value.precomputed is not None:
            node.precomputed = _encode_precomputed(value)
        is_derived = node.args and node.precomputed is UNSET
        self._indices[value] = self._add_node(value.name or ((value.op, *node.args) if is_derived else value), node)
        return self._indices[value]

    def _add_node(self, key: Hashable, node: ExpressionNode) -> int:
        if key not in self._indices:
            self._indices[key] = len(self.nodes)
            self.nodes.append(node)
        return self._indices[key]


def _encode_precomputed(expression: Expression) -> Any:
    values = expression.precomputed
    is_computed_series = expression.op in ("precomputed", "opaque") and np.ndim(values)
    return np.asarray(values, dtype="<f8").tobytes() if is_computed_series else _convert_numbers(values)


def _convert_numbers(values: Any) -> Any:
    """Convert NumPy values to built-in ones. JSON has no infinity, so the largest float represents it."""
    if isinstance(values, int | float) and math.isfinite(values):
        return float(values) if isinstance(values, float) else int(values)
    array = np.asarray(values)
    return (array.clip(-sys.float_info.max, sys.float_info.max) if array.dtype == float else array * 1).tolist()


def build_payload(scene: Scene, chrome: PageChrome, includes_precomputed: bool = True) -> PagePayload:
    """Without `includes_precomputed` the payload is smaller, and the player evaluates every expression itself."""
    graph = _GraphBuilder(includes_precomputed)

    def convert_value(value: object) -> object:
        return NodeReference(graph.add_value(value)) if isinstance(value, Expression) else _convert_numbers(value)

    content = Raw(msgspec.json.encode(scene, enc_hook=convert_value))
    can_preview = scene.allows_preview and all(node.op != "opaque" for node in graph.nodes)
    return PagePayload(content, chrome, graph.nodes, can_preview)
