"""A hypothesis about a user's function: how to call it, what it computes, and where its result is."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from ...dataset import Dataset
from ...quadratic_cost import Array
from ..parsing.answer import Answer, SubmittedValue
from ..simulation.exercise import Exercise
from ..simulation.predictions import QUANTITIES, Quantity
from ..user_data import estimate_rounding_error, is_float32
from .calls import Call, Execution
from .isolation import CallTimeout
from .outputs import (
    Outputs,
    Path,
    Reader,
    has_other_intercept,
    list_pair_readers,
    list_scalar_readers,
    list_slope_readers,
)
from .probes import Probe
from .roles import THETA_ROLES, list_roles

type Kind = Literal["descent", "gradient", "cost"]

_NEGLIGIBLE_ALPHA = 1e-200


@lru_cache(maxsize=64)
def _create_exercise(probe: Probe, alpha: float, start: tuple[float, float]) -> Exercise:
    return Exercise(Dataset(probe.features, probe.y), alpha, start)


@dataclass(frozen=True, eq=False)
class Observation:
    """What a routine gave on `probe`. A gradient is converted to the step that it would make."""

    probe: Probe
    alpha: float
    start: tuple[float, ...]
    steps: tuple[int, ...]
    quantities: tuple[Quantity, ...]
    values: Array
    """Shape (steps, quantities)."""

    @property
    def exercise(self) -> Exercise:
        return _create_exercise(self.probe, self.alpha, (self.start[0], self.start[1]))

    def to_answer(self, tolerance: float = 0.0) -> Answer:
        return [
            SubmittedValue.from_float(step, quantity, value, tolerance)
            for step, row in zip(self.steps, self.values.tolist(), strict=True)
            for quantity, value in zip(self.quantities, row, strict=True)
        ]

    @property
    def indices(self) -> list[int]:
        return list(map(QUANTITIES.index, self.quantities))

    @property
    def is_at_start(self) -> bool:
        return "J" not in self.quantities and bool((self.values[-1] == np.take(self.start, self.indices)).all())

    @cached_property
    def is_float32(self) -> bool:
        return is_float32(self.values)

    @cached_property
    def rounding_error(self) -> float:
        return estimate_rounding_error(self.values)


@dataclass(frozen=True)
class Routine:
    call: Call
    kind: Kind
    reader: Reader
    fixed_alpha: float | None = None
    """The α in its own code, if it takes none."""
    alpha_path: Path | None = None
    """The variable that holds `fixed_alpha`. It is read on each probe, since it can be computed from the data."""
    start: Literal["given", "measured", "zeros"] = "given"

    @property
    def is_iterative(self) -> bool:
        return self.kind == "descent" and self.call.has_step_count

    def observe_probe(self, probe: Probe, steps: tuple[int, ...] = ()) -> Observation | None:
        """Run for each of `steps`, or of the probe's steps. Returns None if none of them gives a result.

        An error on one probe is not a verdict: the function may reject integers, or stop on an overflow.
        """
        steps = (steps or probe.steps) if self.is_iterative else (int(self.kind != "cost"),)
        rows: dict[int, Array] = {}
        for step in sorted(set(map(self.call.scale_step_count, steps))):
            with contextlib.suppress(Exception, CallTimeout):
                if not self.call.execute_cached(probe, probe.alpha, step).has_stopped_early:
                    rows[step] = self._read_values(probe, probe.alpha, step)
        if not rows or not (start := self._find_start(probe)):
            return None
        values, quantities = np.array(list(rows.values())), self.reader.quantities
        if self.kind == "gradient":
            indices = [QUANTITIES.index(*quantities)] if len(quantities) == 1 else slice(None)
            values = np.array(start)[indices] - probe.alpha * values
        alpha = self.fixed_alpha or probe.alpha
        if self.alpha_path:
            outputs = self.call.execute_cached(probe, probe.alpha, min(rows)).outputs
            alpha = float(np.max(outputs.get(self.alpha_path, 0)))
        return Observation(probe, alpha, start, tuple(rows), quantities, values) if 0 < alpha < np.inf else None

    def _read_values(self, probe: Probe, alpha: float, step_count: int) -> Array:
        values = self.reader.read_values(self.call.execute_cached(probe, alpha, step_count).outputs)
        return values.reshape(len(probe.start) if len(self.reader.quantities) > 1 else 1)

    def _find_start(self, probe: Probe) -> tuple[float, ...] | None:
        if self.start == "given":
            roles = self.call.binding.roles
            return (0.0, *probe.start[1:]) if "theta1" in roles and "theta0" not in roles else probe.start
        if self.start == "zeros":
            return (0.0,) * len(probe.start)
        with contextlib.suppress(Exception, CallTimeout):
            values = self._read_values(
                probe, _NEGLIGIBLE_ALPHA, 0 if self.fixed_alpha else self.call.scale_step_count(3)
            )
            values = np.where(abs(values) < 1e-100, 0.0, values)
            if (abs(values) < 1e50).all():
                return tuple(values.tolist()) if len(values) > 1 else (0.0, values.item())
        return None


class Candidate(NamedTuple):
    routine: Routine
    observation: Observation
    """On the identifying probe."""

    @property
    def has_named_values(self) -> bool:
        """Whether the function itself holds the two values under names such as b and w."""
        probe, steps = self.observation.probe, self.observation.steps
        outputs = self.routine.call.execute_cached(probe, probe.alpha, steps[-1]).outputs
        names = [str(path[-1]) for path in outputs]
        named = {
            (*list_roles(str(path[-1]), names)[:1], each.item()) for path, each in outputs.items() if each.size == 1
        }
        return named.issuperset(zip(("theta0", "theta1"), self.observation.values[-1].tolist(), strict=False))


def generate_routines(call: Call, execution: Execution) -> Iterator[Routine]:
    """Yield the hypotheses that the name, the arguments and one `execution` of `call` allow, likeliest first."""
    roles, supplied_roles, outputs = call.binding.roles, execution.supplied_roles, execution.outputs
    if call.layout.container == "dict" and "theta" in roles and "theta1" not in supplied_roles:
        return  # The function did not read its start from that argument.
    name = call.target.name.lower()
    has_theta = bool(supplied_roles & {*THETA_ROLES, "predictions"})
    is_descent = "alpha" in roles or call.has_step_count or re.search("desc|decent|step|update|fit|train|optim", name)
    is_gradient = re.search("grad|deriv|partial|slope|^d_?[a-z]{1,2}$|^dj", name)
    is_cost = re.search("cost|loss|error|mse", name)
    quantities = _list_named_parameters(call.target.name)
    if has_theta and not is_descent:
        if not is_gradient:
            yield from (Routine(call, "cost", reader) for reader in list_scalar_readers(outputs, ("J",)))
        if is_gradient or not is_cost:
            readers = list_pair_readers(outputs, ("result",)) or list_scalar_readers(outputs, quantities)
            yield from (Routine(call, "gradient", reader) for reader in readers if not reader.is_history)
        if is_gradient or is_cost:
            return

    readers = list_pair_readers(outputs, ("result", "attributes", "variables"))
    if call.loop and not call.loop.exit_line:  # The call ends inside the loop, with no result.
        readers += list_pair_readers(outputs, ("variables",))
    if "theta0" in roles:
        readers = list_scalar_readers(outputs, quantities) + readers
    elif call.layout.x == "flat" and all(each.source == "variables" or len(each.paths) > 1 for each in readers):
        readers += list_slope_readers(outputs)
    if call.layout.x == "design":  # The checker's column of ones would stand in for a broken intercept.
        readers = [each for each in readers if not has_other_intercept(outputs, each, call.target.updated_names)]
    is_explicit = bool(set(roles) & set(THETA_ROLES))
    alphas = [(None, None)] * ("alpha" in supplied_roles) + (
        [] if "alpha" in roles else _list_own_alphas(call, outputs)
    )
    for (alpha, path), reader in product(alphas, readers):
        routine = Routine(call, "descent", reader, alpha, path)
        if is_explicit or (alpha and has_theta):
            yield routine
        # A vector that the function only fills with its result is not a start.
        is_buffer = "theta" in roles and reader.source == "variables"
        if (not is_explicit or is_buffer) and (not alpha or call.has_step_count):
            yield replace(routine, start="measured")
        if not is_explicit:
            yield replace(routine, start="zeros")


def _list_own_alphas(call: Call, outputs: Outputs) -> list[tuple[float, Path | None]]:
    """Return the values that the function may use for α: its variables with such a name, or else its literals."""
    scalars = {path: array.item() for path, array in outputs.items() if array.size == 1}
    names = [str(path[-1]) for path in scalars]
    named: dict[float, Path | None] = {
        value: path for path, value in scalars.items() if list_roles(str(path[-1]), names)[:1] == ("alpha",)
    }
    literals = dict.fromkeys(value for value in call.target.literals if type(value) is float)
    return [(value, path) for value, path in (named or literals).items() if 0 < value <= (10 if named else 1)][:4]


def _list_named_parameters(function_name: str) -> tuple[Quantity, ...]:
    """Return the parameters that a function with one result can be about, as in derivative_w."""
    last_word = re.sub(
        r"^d(?=.)", "", re.split(r"_(?![0-9])|(?<=[a-z])(?=[A-Z])", function_name)[-1].lower().replace("_", "")
    )
    if re.fullmatch("w|m|slope|weights?", last_word):
        return ("θ₁",)
    return ("θ₀",) if re.fullmatch(r"b|c|bias|intercept|\D*0", last_word) else ("θ₁", "θ₀")
