"""θ and J at each frame of a timeline, for any trajectory or for a run that the player can evaluate itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import Run
from core.chapter import Pair
from core.interfaces import Trajectory
from core.quadratic_cost import QuadraticCost
from core.rules import compute_step_terms, get_gradient_points, get_update_rule
from ui.scene.expression import (
    Expression,
    Value,
    create_constant,
    create_opaque,
    evaluate_value,
    solve_linear_recurrence,
    with_precomputed_value,
)
from ui.scene.marks import UPDATE_STYLES, Line, MarkStyle, Path
from ui.scene.scene import RunValues
from ui.scene.timeline import Timeline


@dataclass
class Track:
    name: str
    theta0: Value
    theta1: Value
    cost: Value
    style: MarkStyle
    excess: Value = 0.0
    """J − Jmin, if the cost is quadratic."""

    @staticmethod
    def from_trajectory(
        trajectory: Trajectory, bowl: QuadraticCost, timeline: Timeline, name: str, style: MarkStyle
    ) -> Track:
        """Return `trajectory` at the ticks of `timeline`. The track is opaque, so its scene cannot be previewed."""
        theta0, theta1 = map(create_opaque, trajectory.theta(timeline.ticks).T)
        return Track.from_theta(bowl, (theta0, theta1), name, style)

    @staticmethod
    def from_theta(bowl: QuadraticCost, theta: Pair, name: str, style: MarkStyle) -> Track:
        """Return the track of a constant or per-frame `theta` on a quadratic cost."""
        excess = bowl.compute_excess(
            *(each if isinstance(each, Expression) else create_constant(each) for each in theta)
        )
        return Track(name, *theta, bowl.min_cost + excess, style, excess)

    @property
    def theta(self) -> tuple[Value, Value]:
        return self.theta0, self.theta1

    @property
    def run_values(self) -> RunValues:
        return RunValues(self.name, self.theta0, self.theta1, self.cost)

    def build_path(self, x: Value, y: Value, label: str = "") -> Path:
        """Return a path of `y` against `x` in this track's style."""
        return Path(x, y, theta_and_cost=(*self.theta, self.cost), label=label, **self.style)

    def build_line(self, label: str = "") -> Line:
        return Line(*self.theta, label=label, **self.style | {"width": 3.5})


class RunTrack(Track):
    """A run after each number of `steps`. `alpha` and `start` are expressions for `run.alpha` and `run.start`."""

    def __init__(
        self, run: Run, steps: Value, alpha: Value, start: Pair, name: str = "", style: MarkStyle | None = None
    ):
        self.run, self.alpha, self._steps = run, alpha, evaluate_value(steps)
        bowl = run.bowl
        linear_terms, quadratic_terms = (terms.tolist() for terms in compute_step_terms(bowl, run.update))
        matrix = [[alpha * (linear_terms[i][j] + alpha * quadratic_terms[i][j]) for j in (0, 1)] for i in (0, 1)]
        start_offset = compute_offset(bowl, start)
        self._offset = e0, e1 = solve_linear_recurrence(matrix, start_offset, steps)
        theta = (start[0] + (e0 - start_offset[0]), start[1] + (e1 - start_offset[1]))
        theta0, theta1 = _with_precomputed_pair(theta, run.theta(self._steps))
        excess = with_precomputed_value(bowl.compute_excess_at_offset(e0, e1), run.excess(self._steps))
        style = style or UPDATE_STYLES[run.update]
        super().__init__(name or run.update, theta0, theta1, bowl.min_cost + excess, style, excess)

    @cached_property
    def gradient(self) -> tuple[Expression, Expression]:
        return _with_precomputed_pair(
            self.run.bowl.compute_gradient_at_offset(*self._offset), self.run.gradient(self._steps)
        )

    @cached_property
    def derivatives(self) -> tuple[Expression, Expression]:
        """The two partial derivatives that the next update uses."""
        compute_gradient = self.run.bowl.compute_gradient_at_offset
        first_point, second_point = get_gradient_points(
            self.run.update, compute_gradient, self.alpha, (self._offset[0], self._offset[1])
        )
        derivatives = compute_gradient(*first_point)[0], compute_gradient(*second_point)[1]
        return _with_precomputed_pair(derivatives, self.run.slopes(self._steps))

    @cached_property
    def next_theta(self) -> tuple[Expression, Expression]:
        """θ after the next update."""
        updated = get_update_rule(self.run.update)(lambda *_: self.derivatives, self.alpha, self.theta)
        return _with_precomputed_pair(updated, self.run.theta(self._steps + 1))


def compute_offset(bowl: QuadraticCost, theta: Pair) -> Pair:
    """Return θ − θ*."""
    optimum0, optimum1 = bowl.optimum
    return theta[0] - optimum0, theta[1] - optimum1


def _with_precomputed_pair(expressions: Pair, values: np.ndarray) -> tuple[Expression, Expression]:
    return with_precomputed_value(expressions[0], values[..., 0]), with_precomputed_value(
        expressions[1], values[..., 1]
    )
