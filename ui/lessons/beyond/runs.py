"""One optimiser's run: its steps computed in Python, and the same update traced so the player can preview a drag."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from core.chapter import Pair
from core.optimisers import State, record
from core.quadratic_cost import Array, QuadraticCost, Theta
from ui.lessons.beyond.objectives import Objective, load_objective
from ui.lessons.beyond.optimisers import OptimiserSpec, get_selected_specs
from ui.lessons.beyond.settings import BeyondContext
from ui.scene.expression import Expression, Value, omit_precomputed_values, trace_loop, with_precomputed_value
from ui.scene.timeline import Timeline
from ui.scene.tracks import Track

LOOKAHEAD_STEP_COUNT = 25
"""The steps computed beyond the timeline, to distinguish convergence from a path that only crosses a minimum."""


class OptimiserRun:
    def __init__(self, context: BeyondContext, objective: Objective, spec: OptimiserSpec, timeline: Timeline) -> None:
        self.objective, self.spec, self.timeline = objective, spec, timeline
        self.step_count = int(timeline.ticks[-1])
        self.start = context.get_variable(objective.start_keys[0]), context.get_variable(objective.start_keys[1])
        variables = {name: context.get_variable(key) for name, key in spec.setting_keys.items()}
        self.traced_optimiser: Any = spec.optimiser_type(**variables)
        self.optimiser: Any = spec.optimiser_type(**{name: variable.values for name, variable in variables.items()})
        # A typed change affects one optimiser, so the others come from the cache.
        settings, start = context.settings, objective.get_start(context.settings)
        key: Any = "run", settings.view, settings.formula, context.bowl, self.optimiser, start, self.step_count
        self.path, self.state_series = context.session.get_or_compute(key, lambda: self._compute_steps(start))

    @cached_property
    def current_iterate(self) -> tuple[Pair, State]:
        """θ and the optimiser's state at each tick."""

        def apply_step(_: Expression, values: list[Expression]) -> list[Value]:
            iterate = self.traced_optimiser.step(self.objective.cost, *self._unflatten_iterate(values))
            return self._flatten_iterate(*iterate)

        traced = trace_loop(apply_step, self._flatten_iterate(self.start, State()), self.timeline.current_tick)
        series = [self.path, *(self.state_series[name] for name in self.spec.state_fields)]
        columns = np.hstack([values[self.timeline.ticks] for values in series]).T
        theta, state = self._unflatten_iterate(list(map(with_precomputed_value, traced, columns, strict=True)))
        omit_precomputed_values(*state.powers)  # They do not depend on the gradient.
        return theta, state

    @cached_property
    def next_iterate(self) -> tuple[Pair, State]:
        """θ and the optimiser's state one step after each tick."""
        theta, state = self.traced_optimiser.step(self.objective.cost, *self.current_iterate)
        return theta, state

    @cached_property
    def track(self) -> Track:
        cost, (theta, _), spec = self.objective.cost, self.current_iterate, self.spec
        if isinstance(cost, QuadraticCost):
            return Track.from_theta(cost, theta, spec.name, spec.style)
        return Track(spec.name, *theta, cost.compute_cost(*theta), spec.style)

    def _compute_steps(self, start: Theta) -> tuple[Array, dict[str, Array]]:
        """Return θ at each step, and each field of `State` that the scene needs."""
        history = record(self.objective.cost, self.optimiser, start, self.step_count + LOOKAHEAD_STEP_COUNT)
        return history.path, {name: history.get_state_series(name) for name in ("alpha", *self.spec.state_fields)}

    def _flatten_iterate(self, theta: Pair, state: State) -> list[Value]:
        return [*theta, *(value for name in self.spec.state_fields for value in getattr(state, name))]

    def _unflatten_iterate(self, values: Sequence[Value]) -> tuple[Pair, State]:
        theta, *pairs = zip(values[::2], values[1::2], strict=True)
        fields: dict[str, Any] = dict(zip(self.spec.state_fields, pairs, strict=True))
        return theta, State(**fields)


def compute_runs(context: BeyondContext) -> list[OptimiserRun]:
    """Run each selected optimiser on the view's objective, with one shared timeline."""
    objective = load_objective(context)
    timeline = context.build_timeline(min(context.settings.steps, objective.max_step_count))
    return [OptimiserRun(context, objective, spec, timeline) for spec in get_selected_specs(context.settings)]
