"""A run of gradient descent: θ at any step, its limiting behaviour and its arrival step."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .closed_form.arrival import find_arrival_step
from .closed_form.trajectory import ClosedFormTrajectory, solve_trajectory
from .dataset import MAX_MAGNITUDE, Dataset, get_quadratic_cost
from .errors import InputError, create_argument_error
from .figure import build_contour_figure
from .interfaces import evaluate_at_steps
from .quadratic_cost import Array, QuadraticCost, Theta
from .rules import Update, compute_gain_terms
from .stability import classify_alpha
from .text.formatting import format_message

type Fate = Literal["converges", "cycles", "diverges"]
MAX_STEP_COUNT = 10**12
_FIGURE_STEP_COUNT_WITHOUT_ARRIVAL = 20


@dataclass(frozen=True, eq=False)
class Run:
    """Step k means "after k updates". Methods take one step or n steps, and give ±inf on overflow."""

    bowl: QuadraticCost = field(repr=False)
    alpha: float
    start: Theta
    update: Update
    stable: bool
    """Whether this α converges from every start. A run can converge from its own start without that."""
    trajectory: ClosedFormTrajectory = field(repr=False)

    def theta(self, k: ArrayLike) -> Array:
        return evaluate_at_steps(k, self.trajectory.theta)

    def gradient(self, k: ArrayLike) -> Array:
        """∇J at θₖ."""
        return evaluate_at_steps(k, self.trajectory.gradient)

    def slopes(self, k: ArrayLike) -> Array:
        """The two derivatives that the update from step k uses. Sequential evaluates the second at the new θ₀."""
        first, second = np.array(compute_gain_terms(self.bowl, self.update))
        with np.errstate(over="ignore", invalid="ignore"):
            gain = first + self.alpha * second
            # An overflowed derivative must not make an independent one NaN through 0·inf.
            return np.asarray(np.where(gain == 0, 0.0, gain * self.gradient(k)[..., None, :]).sum(axis=-1))

    def excess(self, k: ArrayLike) -> Array:
        """J − Jmin, at full relative precision however small it is."""
        with np.errstate(over="ignore"):
            return evaluate_at_steps(k, self.trajectory.compute_gap) ** 2 / 2

    def cost(self, k: ArrayLike) -> Array:
        return self.bowl.min_cost + self.excess(k)

    @property
    def fate(self) -> Fate:
        """The limiting behaviour. "cycles" means bounded and not convergent."""
        persistent_modes = [mode for mode in self.trajectory.modes if mode.growth >= 0]
        if any(mode.growth or mode.is_defective for mode in persistent_modes):
            return "diverges"
        return "cycles" if persistent_modes else "converges"

    @property
    def grows(self) -> bool:
        """Whether J grows without bound. θ can also diverge along the null space of H, where J is constant."""
        return any(mode.growth > 0 for mode in self.trajectory.modes)

    @property
    def end(self) -> Theta:
        """The limit of θ if the run converges, and otherwise the minimum."""
        return self.trajectory.end

    def figure(self, steps: int | None = None) -> Any:
        """A Plotly figure of the contours of J with the path: up to step `steps`, or else until it arrives."""
        if steps is None:
            steps = _FIGURE_STEP_COUNT_WITHOUT_ARRIVAL if self.arrival is None else min(self.arrival, 10**300)
        minimum = self.bowl.optimum if self.bowl.var_x else self.end
        return build_contour_figure(self.bowl, self, steps, self.alpha, minimum)

    @cached_property
    def arrival(self) -> int | None:
        """The first step from which √(2(J − Jmin)) stays within `bowl.arrival_tolerance`, or None."""
        return find_arrival_step(self.trajectory, self.bowl.arrival_tolerance)


def descend(
    data: Dataset | QuadraticCost, alpha: float, start: Theta = (0.0, 0.0), update: Update = "simultaneous"
) -> Run:
    """Run batch gradient descent with learning rate `alpha` from `start` = (θ₀, θ₁)."""
    quadratic = get_quadratic_cost(data)
    if quadratic is None:
        raise create_argument_error("data", "a Dataset (optimisers.follow takes other costs)", data)
    alpha, start = validate_alpha(alpha), validate_start(start, quadratic)
    exact_alpha, stable = classify_alpha(quadratic, update, alpha)
    return Run(quadratic, alpha, start, update, stable, solve_trajectory(quadratic, exact_alpha, start, update))


def validate_alpha(alpha: float) -> float:
    try:
        alpha = float(alpha)
    except TypeError, ValueError, OverflowError:
        raise create_argument_error("alpha", "a number", alpha) from None
    if not 0 < alpha < math.inf:
        raise create_argument_error("alpha", "a finite number above 0", alpha)
    return alpha


def validate_start(start: Theta, cost: object) -> Theta:
    try:
        theta0, theta1 = map(float, start)
    except TypeError, ValueError, OverflowError:
        raise create_argument_error("start", "a pair of numbers (θ₀, θ₁)", start) from None
    limit0, limit1 = _compute_start_limits(get_quadratic_cost(cost))
    if not (abs(theta0) <= limit0 and abs(theta1) <= limit1):
        message = "The start is {start}. Use finite numbers, with θ₀ within ±{limit0} and θ₁ within ±{limit1}."
        given = (f"{theta0:g}", f"{theta1:g}")
        raise InputError(format_message(message, start=given, limit0=limit0, limit1=limit1))
    return theta0, theta1


def _compute_start_limits(quadratic: QuadraticCost | None) -> Theta:
    """Return the largest valid |θ₀| and |θ₁| of a start. They are far beyond the minimum, wherever that is."""
    if quadratic is None:
        return MAX_MAGNITUDE, MAX_MAGNITUDE
    magnitude1 = abs(quadratic.best_slope) + quadratic.scale_y / (quadratic.std_x or abs(quadratic.mean_x) or 1.0)
    magnitude0 = abs(quadratic.mean_y) + quadratic.scale_y + magnitude1 * abs(quadratic.mean_x)
    return max(MAX_MAGNITUDE, 1e6 * magnitude0), max(MAX_MAGNITUDE, 1e6 * magnitude1)
