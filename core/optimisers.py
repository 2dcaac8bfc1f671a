"""First- and second-order optimisers, with PyTorch's rules and defaults.

Each optimiser is one pure step from (θ, state) to the next (θ, state). Below, g is ∇J(θ), and the arithmetic is done
for θ₀ and θ₁ separately. Every step ends with θ := θ − α·d, for its own direction d.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, Protocol

import numpy as np

from .chapter import Number, Pair, Slopes
from .errors import create_argument_error
from .interfaces import Cost, StoredTrajectory, evaluate_at_steps, get_gradient_function
from .quadratic_cost import Array, Theta
from .rules import get_update_rule
from .run import validate_alpha, validate_start
from .step_search import compute_newton_direction, find_line_search_alpha

MAX_OPTIMISER_STEP_COUNT = 1_000_000
_BETA_NAMES = ("beta", "beta1", "beta2")


class State(NamedTuple):
    """The values of the last step. Fields that an optimiser does not use keep their defaults."""

    slopes: Pair = (0.0, 0.0)  # g
    direction: Pair = (0.0, 0.0)  # d
    alpha: Number = 0.0
    velocity: Pair = (0.0, 0.0)  # v
    square: Pair = (0.0, 0.0)  # s
    powers: Pair = (1.0, 1.0)  # β₁ᵏ and β₂ᵏ, after k steps


class Optimiser(Protocol):
    def step(self, cost: Cost, theta: Pair, state: State) -> tuple[Pair, State]: ...


@dataclass(frozen=True)
class Descent:
    """The chapter's simultaneous update: d = g."""

    alpha: Number = 0.001

    def step(self, cost: Cost | Slopes, theta: Pair, state: State) -> tuple[Pair, State]:
        slopes = get_gradient_function(cost)
        g = slopes(*theta)

        def get_cached_gradient(theta0: Number, theta1: Number) -> Pair:
            return g if theta0 is theta[0] and theta1 is theta[1] else slopes(theta0, theta1)

        return get_update_rule("simultaneous")(get_cached_gradient, self.alpha, theta), State(g, g, self.alpha)


@dataclass(frozen=True)
class Momentum:
    """v := β·v + g, and d = v."""

    alpha: Number = 0.001
    beta: Number = 0.9

    def step(self, cost: Cost | Slopes, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        v = _combine_linearly(self.beta, state.velocity, 1, g)
        return _apply_update(theta, State(g, v, self.alpha, velocity=v))


@dataclass(frozen=True)
class Nesterov:
    """v := β·v + g, and d = g + β·v."""

    alpha: Number = 0.001
    beta: Number = 0.9

    def step(self, cost: Cost | Slopes, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        v = _combine_linearly(self.beta, state.velocity, 1, g)
        return _apply_update(theta, State(g, _combine_linearly(1, g, self.beta, v), self.alpha, velocity=v))


@dataclass(frozen=True)
class RMSProp:
    """s := β·s + (1 − β)·g², and d = g / (√s + ε)."""

    alpha: Number = 0.01
    beta: Number = 0.99
    epsilon: float = 1e-8

    def step(self, cost: Cost | Slopes, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        s = _combine_linearly(self.beta, state.square, 1 - self.beta, (g[0] * g[0], g[1] * g[1]))
        d0, d1 = (g[j] / (np.sqrt(s[j]) + self.epsilon) for j in (0, 1))
        return _apply_update(theta, State(g, (d0, d1), self.alpha, square=s))


@dataclass(frozen=True)
class Adam:
    """v := β₁·v + (1 − β₁)·g and s := β₂·s + (1 − β₂)·g².

    At step k, d = v̂ / (√ŝ + ε), with v̂ = v / (1 − β₁ᵏ) and ŝ = s / (1 − β₂ᵏ).
    """

    alpha: Number = 0.001
    beta1: Number = 0.9
    beta2: Number = 0.999
    epsilon: float = 1e-8

    def step(self, cost: Cost | Slopes, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        powers = self.beta1 * state.powers[0], self.beta2 * state.powers[1]
        v = _combine_linearly(self.beta1, state.velocity, 1 - self.beta1, g)
        s = _combine_linearly(self.beta2, state.square, 1 - self.beta2, (g[0] * g[0], g[1] * g[1]))
        d0, d1 = (v[j] / (1 - powers[0]) / (np.sqrt(s[j] / (1 - powers[1])) + self.epsilon) for j in (0, 1))
        return _apply_update(theta, State(g, (d0, d1), self.alpha, v, s, powers))


@dataclass(frozen=True)
class LineSearch:
    """d = g, and α is chosen at each step to reach the first minimum of J along that line."""

    def step(self, cost: Cost, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        return _apply_update(theta, State(g, g, find_line_search_alpha(cost, theta, g)))


@dataclass(frozen=True)
class Newton:
    """d = H⁻¹·g, where H is the Hessian. It converges to any stationary point."""

    alpha: Number = 1.0

    def step(self, cost: Cost, theta: Pair, state: State) -> tuple[Pair, State]:
        g = get_gradient_function(cost)(*theta)
        return _apply_update(theta, State(g, compute_newton_direction(cost, theta, g), self.alpha))


def _combine_linearly(a: Number, first: Pair, b: Number, second: Pair) -> Pair:
    return a * first[0] + b * second[0], a * first[1] + b * second[1]


def _apply_update(theta: Pair, state: State) -> tuple[Pair, State]:
    return (theta[0] - state.alpha * state.direction[0], theta[1] - state.alpha * state.direction[1]), state


@dataclass(frozen=True, eq=False)
class OptimiserHistory(StoredTrajectory):
    """A path with its states: `states[k]` holds the values of the step that led to `path[k]`."""

    states: tuple[State, ...]

    def get_state_series(self, name: str) -> Array:
        """Return the field `name` of `State` at every step, with a row for each row of the path."""
        return np.array([getattr(state, name) for state in self.states], dtype=float)


def follow(cost: Cost, optimiser: Optimiser, start: Theta, steps: int) -> Array:
    """θ at the start and after each step, with shape (steps + 1, 2). Overflow and undefined points give inf or nan."""
    return record(cost, optimiser, start, steps).path


def record(cost: Cost, optimiser: Optimiser, start: Theta, steps: int) -> OptimiserHistory:
    """As `follow`, and with the state after each step."""
    _validate_optimiser(optimiser)
    if not hasattr(cost, "gradient"):
        raise create_argument_error("cost", "an object that has a gradient, such as a Dataset or a Formula", cost)
    if evaluate_at_steps(steps, lambda k: k) > MAX_OPTIMISER_STEP_COUNT:
        raise create_argument_error("steps", f"at most {MAX_OPTIMISER_STEP_COUNT:,}", steps)
    path, states = run_unchecked(cost, optimiser, validate_start(start, cost), int(steps))
    return OptimiserHistory(np.array(path, dtype=float), tuple(states))


def run_unchecked(cost: Cost, optimiser: Optimiser, theta: Pair, steps: int) -> tuple[list[Pair], list[State]]:
    """Run the loop without validation. Arrays for θ₀, θ₁ and the hyperparameters give many runs at once."""
    state, is_one_run = State(), not np.ndim(theta[0])
    path, states = [theta], [state]
    with np.errstate(all="ignore"):
        for remaining_count in range(steps, 0, -1):
            theta, state = optimiser.step(cost, theta, state)
            if is_one_run and theta == path[-1] and state == states[-1]:  # Every later step is the same.
                return path + [theta] * remaining_count, states + [state] * remaining_count
            path.append(theta)
            states.append(state)
    return path, states


def _validate_optimiser(optimiser: Any) -> None:
    if isinstance(optimiser, type) or not hasattr(optimiser, "step"):
        raise create_argument_error("optimiser", "an instance, such as Momentum(0.01, beta=0.9)", optimiser)
    for name in "alpha", *_BETA_NAMES, "epsilon":
        if not isinstance(value := getattr(optimiser, name, 0), Real):
            raise create_argument_error(name, "a number", value)
    validate_alpha(getattr(optimiser, "alpha", 1.0))
    for name in _BETA_NAMES:
        if not 0 <= (beta := getattr(optimiser, name, 0)) < 1:
            raise create_argument_error(name, "at least 0 and below 1", beta)
    if not getattr(optimiser, "epsilon", 1) > 0:
        raise create_argument_error("epsilon", "above 0", optimiser.epsilon)
