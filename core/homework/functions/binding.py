"""The functions that a user's object offers, and the ways to assign a role to each of their parameters."""

import contextlib
import dis
import inspect
import re
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice, pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ...errors import create_argument_error
from . import __path__ as _PACKAGE_DIRECTORIES
from .roles import FALLBACK_ROLES, Role, list_options, list_roles

_METHOD_NAMES = ("fit", "train", "descen|gd", "optimi[sz]e|learn|run|solve|regress", "update|step|start")
_SETUP_NAMES = "pre_?process|prepare|set_?up|init"
_MAX_SEARCH_COUNT, _MAX_BINDING_COUNT = 3000, 60
_VARIADIC_COUNT = 6
_LIBRARY_DIRECTORIES = (sysconfig.get_path("stdlib"), "site-packages", "dist-packages", *_PACKAGE_DIRECTORIES)
_REPEATABLE: tuple[Role, ...] = ("default", "zero", "tolerance", "list", "m")


@dataclass(frozen=True)
class Slot:
    """A parameter of the function, or of its class's constructor."""

    name: str
    default: Any
    is_positional: bool
    annotation: Any = None
    is_constructor: bool = False

    @property
    def is_required_text(self) -> bool:
        return self.default is inspect.Parameter.empty and self.annotation in (str, "str")


@dataclass(frozen=True, eq=False)
class Target:
    """A function; or a method, with the class or the instance that `owner` holds."""

    function: Callable[..., Any]
    owner: Any = None
    setup_name: str = ""
    """A method without parameters to call first."""

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", "function"))

    @cached_property
    def slots(self) -> list[Slot]:
        if not isinstance(self.owner, type):
            return _list_slots(self.function, skip_count=0)
        is_static = isinstance(inspect.getattr_static(self.owner, self.name, None), staticmethod | classmethod)
        constructor_slots = [
            replace(slot, is_positional=False, is_constructor=True) for slot in _list_slots(self.owner, 0)
        ]
        return [slot for slot in constructor_slots if slot.name[0] != "*"] + _list_slots(
            self.function, int(not is_static)
        )

    @cached_property
    def functions(self) -> list[FunctionType]:
        """The function, and the user's own functions and methods that it can call."""
        owner_type = self.owner if isinstance(self.owner, type) else type(self.owner)
        root = inspect.unwrap(getattr(self.function, "__func__", getattr(self.function, "func", self.function)))
        constructor = inspect.getattr_static(self.owner, "__init__") if isinstance(self.owner, type) else None
        functions = [each for each in (root, constructor) if isinstance(each, FunctionType)]
        for function in functions:
            names = [name for code in _walk_code(function.__code__) for name in code.co_names]
            values = list(map(function.__globals__.get, names))
            with contextlib.suppress(ValueError):  # A cell can be empty.
                values += [cell.cell_contents for cell in function.__closure__ or ()]
            scopes = [owner_type, *(value for value in values if isinstance(value, type | ModuleType))]
            members = (inspect.getattr_static(scope, name, None) for scope in scopes for name in names)
            for value in *values, *members:
                callee = value.__func__ if isinstance(value, staticmethod | classmethod) else value
                if isinstance(callee, FunctionType) and callee not in functions:
                    functions += [] if is_library_file(callee.__code__.co_filename) else [callee]
        return functions

    @cached_property
    def codes(self) -> list[CodeType]:
        return [code for function in self.functions for code in _walk_code(function.__code__)]

    @cached_property
    def instructions(self) -> list[dis.Instruction]:
        return [each for code in self.codes for each in dis.get_instructions(code)]

    @cached_property
    def literals(self) -> list[object]:
        return [each.argval for each in self.instructions if each.opname in ("LOAD_CONST", "LOAD_SMALL_INT")]

    @cached_property
    def option(self) -> str:
        """The word in the code that is likeliest to select batch gradient descent."""
        words = [
            first.argval
            for first, second in pairwise(self.instructions)
            if first.opname == "LOAD_CONST" and isinstance(first.argval, str) and second.opname == "COMPARE_OP"
        ]
        pattern = "(?i)b?gd|(full.?)?batch.*|gradient(.?descent)?"
        return next((each for each in words if re.fullmatch(pattern, each)), words[0] if words else "")

    @cached_property
    def updated_names(self) -> set[str]:
        """The variables and attributes that are assigned a difference, as in b -= alpha * db."""
        return {
            each.argval
            for index, each in enumerate(self.instructions)
            if each.opname.startswith("STORE")
            and any(other.argrepr in ("-", "-=") for other in self.instructions[index - 2 : index])
        }

    @cached_property
    def global_names(self) -> list[str]:
        return list(dict.fromkeys(each.argval for each in self.instructions if each.opname.endswith("_GLOBAL")))


@dataclass(frozen=True)
class Binding:
    roles: tuple[Role, ...]
    """One for each slot of the target."""
    guesses: tuple[Role, ...]
    """The roles that do not follow from their parameter's name."""


def is_library_file(path: str) -> bool:
    return any(directory in path for directory in _LIBRARY_DIRECTORIES)


def list_targets(program: object) -> list[Target]:
    """Return `program` if it is a function or a bound method, and otherwise its training methods, likeliest first."""
    if inspect.ismethod(program):
        return [Target(program, program.__self__)]
    if not inspect.isroutine(program):
        names = [name for pattern in _METHOD_NAMES for name in dir(program) if re.search(pattern, name.lower())]
        methods = (getattr(program, name, None) for name in dict.fromkeys(names) if not name.startswith("__"))
        if targets := [Target(method, program) for method in methods if inspect.isroutine(method)]:
            setup_names = [name for name in dir(program) if re.match(_SETUP_NAMES, name.lower())]
            return targets + [replace(targets[0], setup_name=name) for name in setup_names[:2]]
    if not callable(program):
        raise create_argument_error("program", "a function, a class, or an object with a method such as fit", program)
    return [Target(program)]


def list_bindings(target: Target, is_relaxed: bool) -> list[Binding]:
    """Return the consistent assignments of roles to the slots of `target`, likeliest first.

    With `is_relaxed`, return those in which one slot has a role that its name and its default do not suggest.
    """
    slots = target.slots
    names = [slot.name for slot in slots]
    named_options = [
        ("option",) if slot.is_required_text else list_roles(slot.name, names, slot.default) for slot in slots
    ]
    claimed = {roles[0] for roles in named_options if roles in (("alpha",), ("steps",))}
    options = [
        tuple(role for role in list_options(roles, slot.default) if roles or role not in claimed)
        for slot, roles in zip(slots, named_options, strict=True)
    ]

    def extend_roles(roles: tuple[Role, ...], options: list[tuple[Role, ...]]) -> Iterator[tuple[Role, ...]]:
        if len(roles) == len(slots):
            if _is_complete(roles):
                yield roles
            return
        slot = slots[len(roles)]
        used = {role for other, role in zip(slots, roles, strict=False) if other.is_constructor == slot.is_constructor}
        if used & {"theta0", "theta1"}:
            used.add("theta")
        elif "theta" in used:
            used |= {"theta0", "theta1"}
        if "x" in used:
            used.add("points")
        available: list[Role] = [role for role in options[len(roles)] if role in _REPEATABLE or role not in used]
        if not available and slot.default is not inspect.Parameter.empty:
            available += ["default", "alpha"] if named_options[len(roles)] == ("alpha",) else ["default"]
        # A second x and y are a validation set, and a second α is for the other parameter.
        for role in available or [role for role in named_options[len(roles)] if role in ("x", "y", "alpha")][:1]:
            yield from extend_roles((*roles, role), options)

    def compute_penalty(roles: tuple[Role, ...]) -> int:
        pairs = list(zip(named_options, roles, strict=True))
        rank = sum(known.index(role) for known, role in pairs if role in known)
        rank += sum(len(known) for known, role in pairs if "zero" in known and role == "default")
        guesses = list_guesses(roles)
        inversions = sum(FALLBACK_ROLES.index(a) > FALLBACK_ROLES.index(b) for a, b in combinations(guesses, 2))
        has_data = "points" in roles or "batches" in roles or {"x", "y"} <= set(roles)
        is_partial = "theta1" in roles and "theta0" not in roles
        unusual_count = rank + guesses.count("m") + guesses.count("zero")
        return 2 * unusual_count + inversions + 3 * is_partial + 5 * (not has_data) + ("alpha" not in roles)

    def list_guesses(roles: tuple[Role, ...]) -> tuple[Role, ...]:
        return tuple(role for known, role in zip(named_options, roles, strict=True) if role not in (*known, "default"))

    def relax_options(index: int) -> list[tuple[Role, ...]]:
        default: tuple[Role, ...] = () if slots[index].default is inspect.Parameter.empty else ("default",)
        others = tuple(role for role in (*default, *FALLBACK_ROLES) if role not in options[index])
        return [*options[:index], others, *options[index + 1 :]]

    variants = list(map(relax_options, range(len(slots)))) if is_relaxed else [options]
    assignments = (roles for each in variants for roles in islice(extend_roles((), each), _MAX_SEARCH_COUNT))
    # With α in another role, a function that leaves α out of an update would be right for "its own" α = 1.
    alpha_indices = [index for index, known in enumerate(named_options) if known[:1] == ("alpha",)]
    assignments = (
        roles for roles in assignments if "alpha" in roles or all(roles[i] in options[i] for i in alpha_indices)
    )
    return [
        Binding(roles, list_guesses(roles)) for roles in sorted(assignments, key=compute_penalty)[:_MAX_BINDING_COUNT]
    ]


def _is_complete(roles: tuple[Role, ...]) -> bool:
    if "points" in roles and ("x" in roles or "y" in roles):
        return False
    if "y" in roles and not ("x" in roles or "predictions" in roles):
        return False
    return not ("theta0" in roles and "theta1" not in roles)


def _list_slots(function: Callable[..., Any], skip_count: int) -> list[Slot]:
    try:
        parameters = list(inspect.signature(function).parameters.values())[skip_count:]
    except TypeError, ValueError:
        raise create_argument_error("program", "written in Python", function) from None
    is_variadic = any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters)
    slots: list[Slot] = []
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            slots += [Slot(f"*{index}", parameter.empty, True) for index in range(len(slots), _VARIADIC_COUNT)]
        elif parameter.kind != parameter.VAR_KEYWORD:
            is_positional = parameter.kind == parameter.POSITIONAL_ONLY or is_variadic
            is_positional &= parameter.kind != parameter.KEYWORD_ONLY
            slots.append(Slot(parameter.name, parameter.default, is_positional, parameter.annotation))
    return slots


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)
