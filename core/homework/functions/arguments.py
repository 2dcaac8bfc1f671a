"""The values to pass for each role, in each layout of arrays that programs use."""

import importlib.util
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
lazy import pandas as pd

from ... import chapter
from ...quadratic_cost import Array
from .probes import Probe
from .roles import THETA_ROLES, Role, list_roles

type XForm = Literal["flat", "features", "design"]
type Shape = Literal["flat", "column", "row"]


@dataclass(frozen=True)
class Layout:
    x: XForm
    """A "design" matrix starts with a column of ones."""
    y: Shape
    theta: Shape
    container: Literal["array", "list", "matrix", "pandas", "dict", "records", "tensor", "autograd"] = "array"
    """With "autograd", the parameters are tensors that require a gradient."""
    is_transposed: bool = False
    """Whether each example is a column of x."""
    is_flipped: bool = False
    """Whether y is the first column of a table of points, or the ones are the last column of a "design" matrix."""
    has_pandas_theta: bool = False

    @property
    def is_alternative_to_flat(self) -> bool:
        """Whether it is worth trying for a function that accepts flat arrays. In a row, len(y) hides mistakes."""
        return not self.is_transposed and self.container not in ("matrix", "pandas") and self.theta != "row"

    @property
    def description(self) -> str:
        """A template."""
        x = {"flat": "x flat", "features": "X as a column", "design": "X with a column of ones"}[self.x]
        y = {"flat": "y flat", "column": "y as a column", "row": "y as a row"}[self.y]
        name = _CONTAINER_NAMES.get(self.container, "NumPy arrays")
        order = (", last" if self.x == "design" else ", after y") * self.is_flipped
        return f"The data was in {name}: {x}{order}{', transposed' * self.is_transposed}, and {y}."


_CONTAINER_NAMES = {"list": "lists", "matrix": "NumPy matrices", "pandas": "pandas objects", "records": "records"}
_CONTAINER_NAMES |= dict.fromkeys(("tensor", "autograd"), "PyTorch tensors")
_X_FORMS: tuple[XForm, ...] = ("flat", "design", "features")
_MATRICES = _X_FORMS[1:]
_TRANSPOSED_SHAPE_PAIRS: tuple[tuple[Shape, Shape], ...] = (("flat", "flat"), ("row", "column"), ("row", "row"))
_SHAPE_PAIRS: tuple[tuple[Shape, Shape], ...] = (
    ("flat", "flat"),
    ("column", "column"),
    ("flat", "column"),
    ("column", "flat"),
    ("column", "row"),
)
_ARRAY_LAYOUTS = [Layout("flat", "flat", "flat"), *(Layout(x, *pair) for pair in _SHAPE_PAIRS for x in _MATRICES)]
_LAYOUTS = [
    *_ARRAY_LAYOUTS,
    Layout("design", "column", "row", "matrix"),
    Layout("design", "column", "column", "matrix"),
    Layout("flat", "flat", "column"),
    *(Layout(x, y, theta, is_transposed=True) for y, theta in _TRANSPOSED_SHAPE_PAIRS for x in _MATRICES),
    *(Layout(x, "flat", "flat", "list") for x in _X_FORMS),
    *(Layout(x, "flat", "flat", "pandas") for x in _X_FORMS),
    *(Layout(x, "column", "column", "pandas") for x in _MATRICES),
    *(Layout("design", shape, shape, "pandas", has_pandas_theta=True) for shape in _SHAPE_PAIRS[2]),
]


def list_layouts(roles: Sequence[Role]) -> list[Layout]:
    layouts = [layout for layout in _LAYOUTS if layout.container != "pandas" or importlib.util.find_spec("pandas")]
    if not set(roles) & set(THETA_ROLES):
        layouts = list({replace(each, theta="flat", has_pandas_theta=False): None for each in layouts})
    if "points" in roles or "theta" in roles:
        layouts += [Layout(x, "flat", "flat", "dict") for x in ("flat", "features")]
    if "torch" in sys.modules:
        layouts += [replace(each, container=name) for each in _ARRAY_LAYOUTS for name in ("autograd", "tensor")]
    if "theta1" in roles and "theta0" not in roles:  # With a matrix, the one parameter is a whole vector.
        return [layout for layout in layouts if layout.x == "flat"]
    if "points" in roles:
        layouts = [each for each in layouts if each.y == each.theta == "flat"] + [
            Layout("flat", "flat", "flat", "records")
        ]
        return layouts + [replace(each, is_flipped=True) for each in layouts if each.x == "flat"]
    return layouts + [Layout("design", shape, shape, is_flipped=True) for shape in ("flat", "column")]


@dataclass(frozen=True)
class ArgumentFactory:
    """Creates new objects for each call, since a function may change its arguments."""

    probe: Probe
    layout: Layout
    roles: Sequence[Role]
    is_reversed: bool
    """Whether a vector has θ₀ last, and whether a gradient function returns the opposite order to its parameters."""
    column_names: Sequence[str]
    alpha: float
    step_count: int
    supplied_roles: set[Role]
    """The roles that were passed as arguments or dictionary items, or set as attributes or global variables."""
    index: int = 0

    def create_value(self, role: Role, templates: Sequence[object] = ()) -> Any:
        """`templates` are the parameter's default and annotation, which hold the defaults of "settings"."""
        probe, layout = self.probe, self.layout
        start = np.array(probe.start, dtype=float)
        match role:
            case "points" | "theta" if layout.container == "dict":
                return _ArgumentRecord(self, role, ())
            case "points" if layout.container == "records":
                rows = (replace(probe, features=x[None], y=y) for x, y in zip(probe.features, probe.y, strict=True))
                return [_ArgumentRecord(replace(self, probe=row), role, ()) for row in rows]
            case "settings":
                return _ArgumentRecord(self, role, templates)
            case "batches":
                return [(self.create_value("x"), self.create_value("y"))]
            case "x":
                return self._wrap_data(self._create_x())
            case "y":
                return self._wrap_data(_reshape_vector(probe.y, layout.y))
            case "predictions":
                return self._wrap_data(_reshape_vector(start[0] + probe.features @ start[1:], layout.y))
            case "points":
                table = np.column_stack([self._create_x().T if layout.is_transposed else self._create_x(), probe.y])
                table = table[:, ::-1] if layout.is_flipped else table
                return self._wrap_data(table.T if layout.is_transposed else table, self.column_names)
            case "theta":
                return self._wrap_parameters(np.roll(start, -1) if self.is_reversed else start)
            case "theta1" if layout.x == "features":
                is_scalar = len(start) == 2 and (layout.y, layout.theta) == ("column", "flat")
                return self._wrap_scalar(probe.start[1]) if is_scalar else self._wrap_parameters(start[1:])
            case "theta0" | "theta1":
                return self._wrap_scalar(probe.start[role == "theta1"])
            case "cost_function" | "gradient_function" | "hypothesis_function":
                return self._create_callback(role)
            case "degree":
                return 1
            case "list":
                return []
            case "feature_count":
                return probe.features.shape[1] + (layout.x == "design")
        return {"alpha": self.alpha, "steps": self.step_count, "m": probe.y.size, "index": self.index}.get(role, 0)

    def _create_x(self) -> Array:
        features = self.probe.features
        if self.layout.x == "design":
            features = np.column_stack([np.ones(len(features), dtype=features.dtype), features])
            features = np.roll(features, -self.layout.is_flipped, axis=1)
        return features[:, 0] if self.layout.x == "flat" else features.T if self.layout.is_transposed else features

    def _wrap_data(self, values: Array, column_names: Sequence[str] = ()) -> Any:
        if self.layout.container == "pandas":
            names = column_names if len(column_names) == values.shape[-1] else None
            return pd.Series(values) if values.ndim == 1 else pd.DataFrame(values, columns=names)
        if self.layout.container == "records" and values.size == 1:
            return values.item()
        if self.layout.container == "list":
            return values.tolist()
        if self.layout.container in ("tensor", "autograd"):
            return sys.modules["torch"].tensor(values.astype(float).tolist())
        return values.copy().view(np.matrix) if self.layout.container == "matrix" else values.copy()

    def _wrap_parameters(self, values: Array) -> Any:
        values = _reshape_vector(values, self.layout.theta)
        if self.layout.container == "autograd":
            return self._wrap_data(values).requires_grad_()
        is_array = self.layout.container == "pandas" and not self.layout.has_pandas_theta
        return values.copy() if is_array else self._wrap_data(values)

    def _wrap_scalar(self, value: float) -> Any:
        return self._wrap_data(np.array(value)).requires_grad_() if self.layout.container == "autograd" else value

    def _create_callback(self, role: Role) -> Callable[..., Any]:
        """Return the chapter's J, gradient or h(x). It finds θ among its arguments by their sizes."""
        features, y = self.probe.features, self.probe.y
        is_slope_first = "theta0" in self.roles and self.roles.index("theta1") < self.roles.index("theta0")

        def evaluate_chapter(*arguments: Any, **keywords: Any) -> Any:
            values = [value for value in (*arguments, *keywords.values()) if not callable(value)]
            data = [self._create_x().ravel(), y, *([np.ravel(self.create_value("points"))] * ("points" in self.roles))]
            parameters = [value for value in values if not any(np.array_equal(np.ravel(value), each) for each in data)]
            is_vector = "theta0" not in self.roles and np.size(parameters[0]) > 1
            parts = parameters[:1] if is_vector else parameters[:2][:: -1 if is_slope_first else 1]
            theta = np.concatenate([np.asarray(part, dtype=float).ravel() for part in parts])
            theta = np.roll(theta, 1) if is_vector and self.is_reversed else theta
            # With several features, each θⱼ·xⱼ term is folded into the target of the others.
            targets = [y - features @ theta[1:] + features[:, j] * theta[j + 1] for j in range(len(theta) - 1)]
            if role == "hypothesis_function":
                return _reshape_vector(theta[0] + features @ theta[1:], self.layout.y)
            if role == "cost_function":
                return chapter.cost(features[:, 0], targets[0], theta[0], theta[1])
            pairs = [chapter.slopes(features[:, j], each, theta[0], theta[j + 1]) for j, each in enumerate(targets)]
            gradient = np.array([pairs[0][0], *(pair[1] for pair in pairs)])
            if is_vector:
                return (np.roll(gradient, -1) if self.is_reversed else gradient).reshape(np.shape(parts[0]))
            derivatives = gradient[0], gradient[1:].reshape(np.shape(parts[1]))[()]
            return derivatives[:: -1 if is_slope_first != self.is_reversed else 1]

        return evaluate_chapter


class _ArgumentRecord(dict[str, Any]):
    """Data, parameters or settings. It creates each item or attribute from its name. An unknown key is x, then y."""

    def __init__(self, factory: ArgumentFactory, role: Role, templates: Sequence[object]) -> None:
        self._factory, self._templates = factory, templates
        self._unused_roles: list[Role] = ["x", "y"] if role == "points" else []
        if factory.layout.is_flipped:
            self._unused_roles.reverse()

    def __missing__(self, key: str) -> Any:
        roles = [role for role in list_roles(key, ("w", "b")) if role not in ("theta", "points")]
        defaults = [getattr(template, key) for template in self._templates if hasattr(template, key)]
        if defaults and roles[:1] not in (["alpha"], ["steps"], ["m"], ["tolerance"]):
            return defaults[0]
        role = "theta1" if key == "m" else roles[0] if roles else self._unused_roles.pop(0)
        self._factory.supplied_roles.add(role)
        return self.setdefault(key, self._factory.create_value(role))

    def __getattr__(self, name: str) -> Any:
        is_table = self._factory.layout.container == "dict"  # A table's `shape` must not become x.
        if name.startswith("_") or (is_table and self._unused_roles and not list_roles(name, ())):
            raise AttributeError(name)
        return self[name]


def _reshape_vector(values: Array, shape: Shape) -> Array:
    return values.reshape({"flat": (-1,), "column": (-1, 1), "row": (1, -1)}[shape])
