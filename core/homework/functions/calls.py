"""One way to call a user's function, and its execution on a probe."""

import builtins
import contextlib
import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
lazy import pandas as pd

from ...quadratic_cost import Array
from ...text.formatting import format_message
from ..user_data import to_array
from .arguments import ArgumentFactory, Layout, list_layouts
from .binding import Binding, Target, list_bindings
from .isolation import isolate_call
from .loops import Loop, LoopLimiter
from .outputs import Outputs, collect_arrays
from .probes import Probe
from .roles import THETA_ROLES, Role, list_roles

_OWN_STEP_COUNT = 2000
"""Assigned to an attribute or a global variable for the number of steps, so that the loop reaches its limit."""
_ROLE_TEMPLATES: dict[Role, str] = {
    "points": "the pairs (x, y)",
    "batches": "one batch (x, y)",
    "settings": "the settings",
    "predictions": "h(x)",
    "theta": "(θ₀, θ₁)",
    "theta0": "θ₀",
    "theta1": "θ₁",
    "alpha": "α",
    "steps": "the number of steps",
    "index": "each index",
    "feature_count": "the number of features",
    "cost_function": "the chapter's J",
    "gradient_function": "the chapter's gradient",
    "hypothesis_function": "the chapter's h",
    "tolerance": "a tolerance",
    "zero": "0",
    "degree": "1",
    "list": "an empty list",
}


@dataclass(frozen=True)
class Execution:
    result: object
    outputs: Outputs
    supplied_roles: set[Role]
    has_stopped_early: bool
    """Whether the call's `loop` ended before the requested step."""


@dataclass(frozen=True, eq=False)
class Call:
    target: Target
    binding: Binding
    layout: Layout
    is_reversed: bool
    column_names: tuple[str, ...]
    loop: Loop | None = None
    """The training loop of a function that takes no number of steps."""
    min_step_count: int = 1
    """A progress line such as `i % (steps // 10)` fails with fewer."""
    _executions: dict[tuple[Probe, float, int], Execution] = field(default_factory=dict, init=False)

    @property
    def has_step_count(self) -> bool:
        """Whether the checker can set the number of steps. Otherwise the function makes at most one update."""
        return bool(self.loop) or "steps" in self.binding.roles

    @property
    def description(self) -> str:
        arguments = [
            format_message(
                "{name} = {role}",
                name=slot.name,
                role=repr(self.target.option) if role == "option" else format_message(_ROLE_TEMPLATES.get(role, role)),
            )
            for slot, role in zip(self.target.slots, self.binding.roles, strict=True)
            if role != "default"
        ]
        call = format_message(
            "It was called as {name}({arguments}).", name=self.target.name, arguments=", ".join(arguments)
        )
        if self.target.setup_name:
            call = format_message("First {name}() was called. {call}", name=self.target.setup_name, call=call)
        return f"{call} {format_message(self.layout.description)}"

    def calibrate_steps(self, probe: Probe) -> Call:
        """Return this call with its `loop` or its `min_step_count`. Raises whatever the function raises on `probe`."""
        if "steps" not in self.binding.roles:
            return replace(self, loop=self._find_training_loop(probe))
        if self.binding.guesses:
            limiter = LoopLimiter(None, 2 * len(probe.y) + 100)
            with contextlib.suppress(ZeroDivisionError):
                self._execute_once(probe, probe.alpha, 1, limiter)
            if limiter.has_reached_limit:
                raise ValueError("the loop did not end after one step")
        for call in (replace(self, min_step_count=count) for count in (1, 10, 100, 1000)):
            with contextlib.suppress(ZeroDivisionError):
                call.execute_cached(probe, probe.alpha, call.scale_step_count(probe.steps[-1]))
                return call
        return self

    def _find_training_loop(self, probe: Probe) -> Loop | None:
        """Return the longest loop that is not over the examples. One that may be is tested on other examples."""
        row_count = len(probe.y)
        limiter, other = LoopLimiter(None, 2 * row_count + 3), LoopLimiter(None, 2 * row_count + 3)
        self._execute_once(probe, probe.alpha, _OWN_STEP_COUNT, limiter)
        counts = limiter.iteration_counts
        if counts and not limiter.has_reached_limit:
            with contextlib.suppress(Exception):
                longer = replace(probe, features=probe.features[[0, *range(row_count)]], y=np.r_[probe.y[0], probe.y])
                self._execute_once(longer, probe.alpha, _OWN_STEP_COUNT, other)
        for loop, count in sorted(counts.items(), key=lambda item: -item[1]):
            if count not in (row_count - 1, row_count, 2 * row_count) or other.iteration_counts.get(loop) == count:
                return loop
        return None

    def scale_step_count(self, step_count: int) -> int:
        return step_count * self.min_step_count if step_count < self.min_step_count else step_count

    def execute_cached(self, probe: Probe, alpha: float, step_count: int) -> Execution:
        key = probe, alpha, step_count if self.has_step_count else 1
        if key not in self._executions:
            limiter = LoopLimiter(self.loop, step_count) if self.loop else None
            requested_count = step_count if "steps" in self.binding.roles else _OWN_STEP_COUNT
            self._executions[key] = self._execute_once(probe, alpha, requested_count, limiter)
        return self._executions[key]

    def _execute_once(self, probe: Probe, alpha: float, step_count: int, limiter: LoopLimiter | None) -> Execution:
        """Run on a copy of an instance, and restore the global variables afterwards."""
        target, roles = self.target, self.binding.roles
        names = self._frame_column_names if self.layout.container == "pandas" else ()
        factory = ArgumentFactory(probe, self.layout, roles, self.is_reversed, names, alpha, step_count, set(roles))
        namespace = target.functions[0].__globals__ if target.functions else {}
        saved_globals = {name: namespace[name] for name in target.global_names if name in namespace}
        function, attributes, result = target.function, dict[str, Any](), None
        try:
            namespace.update(_override_variables(saved_globals, factory, is_global=True))
            with isolate_call(target.codes, limiter) as local_variables:
                if target.owner is not None:
                    is_class = isinstance(target.owner, type)
                    instance = (
                        self._call_function(target.owner, factory, True) if is_class else copy.deepcopy(target.owner)
                    )
                    if target.setup_name:
                        getattr(instance, target.setup_name)()
                    attributes = getattr(instance, "__dict__", {})
                    passed = {slot.name for slot, role in zip(target.slots, roles, strict=True) if role != "default"}
                    members = {**vars(type(instance)), **attributes}
                    visible = {name: value for name, value in members.items() if name not in passed}
                    attributes.update(_override_variables(visible, factory, is_global=False))
                    function = getattr(instance, target.name)
                if "index" in roles:
                    result = [self._call_function(function, replace(factory, index=j)) for j in range(len(probe.start))]
                else:
                    result = self._call_function(function, factory)
            variables = {name: namespace[name] for name in target.global_names if name in namespace} | local_variables
            outputs = collect_arrays({"result": result, "attributes": attributes, "variables": variables})
        finally:
            for name in target.global_names:
                namespace.pop(name, None)
            namespace.update(saved_globals)
        return Execution(result, outputs, factory.supplied_roles, bool(limiter and not limiter.has_reached_limit))

    def _call_function(
        self, function: Callable[..., Any], factory: ArgumentFactory, is_constructor: bool = False
    ) -> Any:
        positional, keywords = list[Any](), dict[str, Any]()
        for slot, role in zip(self.target.slots, self.binding.roles, strict=True):
            if slot.is_constructor != is_constructor:
                continue
            value = slot.default if role == "default" else factory.create_value(role, (slot.default, slot.annotation))
            value = self.target.option if role == "option" else value
            if slot.is_positional:
                positional.append(value)
            elif role != "default":
                keywords[slot.name] = value
        result = function(*positional, **keywords)
        return [copy.deepcopy(item) for item in result] if inspect.isgenerator(result) else result

    @cached_property
    def _frame_column_names(self) -> tuple[str, ...]:
        """The user's own names; or else the first two keys in the code, or attributes that no other object has."""
        owners = (pd.DataFrame, builtins, np, list, self.target.owner)
        codes = self.target.codes
        keys = [key for key in self.target.literals if isinstance(key, str) and key.isidentifier()]
        attributes = [
            name
            for code in codes
            for name in code.co_names
            if name not in self.target.global_names and not any(hasattr(owner, name) for owner in owners)
        ]
        return self.column_names or tuple(dict.fromkeys([*(keys if len(set(keys)) > 1 else attributes), "x", "y"]))[:2]


def generate_calls(target: Target, column_names: tuple[str, ...], is_relaxed: bool) -> Iterator[Call]:
    """Yield the ways to call `target`, likeliest first."""
    calls = [
        (
            (1 + binding_rank) ** (1 if is_relaxed else 2) * (1 + layout_rank) * (1 + 3 * is_reversed),
            binding,
            layout,
            is_reversed,
        )
        for binding_rank, binding in enumerate(list_bindings(target, is_relaxed))
        for layout_rank, layout in enumerate(list_layouts(binding.roles))
        for is_reversed in (False, True)
        if is_reversed == (layout.x == "design" and layout.is_flipped and "theta" in binding.roles)
        or "gradient_function" in binding.roles
        or ("theta" in binding.roles and layout.x != "design")
    ]
    for _, binding, layout, is_reversed in sorted(calls, key=lambda call: call[0]):
        yield Call(target, binding, layout, is_reversed, column_names)


def _override_variables(variables: Mapping[str, Any], factory: ArgumentFactory, is_global: bool) -> dict[str, Any]:
    """Return the probe's values for the `variables` that stand in for arguments.

    A script's function may use a global variable in place of the argument that it is passed as, so both are set.
    """
    overrides: dict[str, Any] = {}
    blocked_roles = set(factory.roles) - ({"x", "y", "m"} if is_global else set())
    if "x" in blocked_roles:  # An object that is passed x counts its examples itself.
        blocked_roles.add("m")
    if blocked_roles & set(THETA_ROLES):
        blocked_roles.update(THETA_ROLES)
    for name, value in variables.items():
        array = to_array(value)
        roles = () if array is None or isinstance(value, bool) else list_roles(name, variables)
        role = next((role for role in roles if array is not None and _accepts_value(role, value, array.size)), None)
        if role and (role not in blocked_roles or (is_global and set(roles) <= set(THETA_ROLES))):
            factory.supplied_roles.add(role)
            overrides[name] = factory.create_value(role)
            if role in THETA_ROLES:  # The program chose their shape and type.
                overrides[name] = _fill_like(value, to_array(overrides[name]))
    return overrides


def _fill_like(template: Any, values: Array | None) -> Any:
    """Return `values` in the form of `template`, or a copy of `template` if they do not fit."""
    if values is None or hasattr(template, "detach") or values.size != np.size(template):
        return copy.deepcopy(template)
    values = values.reshape(np.shape(template))
    return values.view(type(template)) if isinstance(template, np.ndarray) else values.tolist()


def _accepts_value(role: Role, value: object, size: int) -> bool:
    """Return whether a variable that now holds `value`, of `size` numbers, can have `role`."""
    match role:
        case "x" | "y" | "points":
            return size > 1
        case "m":
            return isinstance(value, Real) and float(value) > 2
        case "steps":
            return isinstance(value, Integral) and int(value) > 1
        case "alpha":
            return isinstance(value, Real) and 0 < float(value) <= 1
    return size == {"theta": 2, "theta0": 1, "theta1": 1}.get(role)
