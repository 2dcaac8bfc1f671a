"""The costs on which optimisers are compared, each with its default start and its window."""

from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from core.formula import Formula
from core.landscape import HALF_WIDTH, SURFACE
from core.quadratic_cost import Array, QuadraticCost, Theta
from core.text.formatting import format_message
from core.text.rounding import round_within
from core.tuning import tuned
from ui.lessons.beyond.optimisers import OptimiserSpec
from ui.lessons.beyond.settings import BeyondContext, BeyondSettings
from ui.lessons.beyond.stationary_points import GeneralCost, StationaryPoint, find_minima
from ui.lessons.beyond.window import Window

START_KEYS = ("start0", "start1")
"""The start on any cost but regression's, where a line's parameters would have no meaning."""
TUNING_STEP_COUNT = 200
_SEARCH_HALF_WIDTHS = (5.0, 50.0, 1000.0, 0.5)
"""The windows around (0, 0) that are tried in turn, until a formula is finite somewhere in one."""


@dataclass(eq=False)
class Objective:
    cost: QuadraticCost | GeneralCost
    default_start: Theta = (0.0, 0.0)
    """Default hyperparameters are tuned for this start, so they are constant while the user drags the start."""
    window: Window = field(default=Window((0.0, 0.0), HALF_WIDTH))
    """Unused for a `QuadraticCost`, which has its own contour plot."""
    title: str = "Contour plot of J: each point is a line"
    saddle_point: Theta | None = None
    _default_settings: dict[str, dict[str, float]] = field(default_factory=dict)

    def tune_settings(self, spec: OptimiserSpec, start: Theta) -> dict[str, float]:
        """Return the best hyperparameters for a run from `start`, by URL key."""
        optimiser = tuned(spec.optimiser_type, self.cost, start, TUNING_STEP_COUNT)
        return {key: getattr(optimiser, name) for name, key in spec.setting_keys.items()}

    def get_default_settings(self, spec: OptimiserSpec) -> dict[str, float]:
        if spec.name not in self._default_settings:
            self._default_settings[spec.name] = self.tune_settings(spec, self.default_start)
        return self._default_settings[spec.name]

    def get_start(self, settings: BeyondSettings) -> Theta:
        return getattr(settings, self.start_keys[0]), getattr(settings, self.start_keys[1])

    @property
    def start_keys(self) -> tuple[str, str]:
        return ("theta0", "theta1") if isinstance(self.cost, QuadraticCost) else START_KEYS

    @property
    def max_step_count(self) -> int:
        return 2000 if isinstance(self.cost, QuadraticCost) else 500

    @property
    def parameter_names(self) -> tuple[str, str]:
        if isinstance(self.cost, Formula) and self.cost.names[0] != "theta0":
            return self.cost.names
        return format_message("θ₀"), format_message("θ₁")

    @cached_property
    def minima(self) -> list[StationaryPoint]:
        """The minima inside the window, in increasing order of J."""
        if isinstance(self.cost, QuadraticCost):
            return []
        minima = find_minima(self.cost, self.window.build_grid(41), self.window.tolerance)
        return [minimum for minimum in minima if self.window.compute_distance(minimum.theta) <= 1]

    @cached_property
    def sampled_costs(self) -> Array:
        """The finite values of J on a grid over the window."""
        costs = self.cost.cost(self.window.build_grid(41))
        return np.asarray(costs[np.isfinite(costs)])

    @cached_property
    def min_cost(self) -> float | None:
        """The lowest J in the window, or None if no minimum attains it."""
        return self.minima[0].cost if self.minima and not self.has_cost_below(self.minima[0]) else None

    def has_cost_below(self, point: StationaryPoint) -> bool:
        """Whether a sample or a minimum in the window has a lower J than `point`, by more than rounding error."""
        costs = np.append(self.sampled_costs, [each.cost for each in (point, *self.minima)]).clip(-1e300, 1e300)
        margin = 1e-9 * (np.quantile(costs, 0.1) - costs.min()) + 1e-14 * abs(point.cost)
        return bool(costs.min() < point.cost - margin)

    @cached_property
    def is_undersampled(self) -> bool:
        """Whether J varies strongly within one cell of the contour plot's grid, over much of the window."""
        if not isinstance(self.cost, Formula) or not len(self.sampled_costs):
            return False
        grid = self.window.build_grid(21)
        with np.errstate(all="ignore"):
            changes = np.abs(self.cost.cost(grid + self.window.half_width / 100) - self.cost.cost(grid))
            return bool((changes > 0.2 * np.ptp(np.quantile(self.sampled_costs, [0.05, 0.95]))).mean() > 0.3)


def load_objective(context: BeyondContext) -> Objective:
    """Return the objective of the current view."""
    view, formula, session = context.settings.view, context.settings.formula, context.session
    if view == "typed":
        return session.get_or_compute(("objective", formula), lambda: _create_formula_objective(Formula(formula)))
    if objective := _get_synthetic_objectives().get(view):
        return objective
    return session.get_or_compute(("objective", context.bowl), lambda: Objective(context.bowl))


@cache
def _get_synthetic_objectives() -> dict[str, Objective]:
    rosenbrock, double_well = "J = (1 − θ₀)² + 10(θ₁ − θ₀²)²", "J = θ₀²/2 + (θ₁² − 1)²/4"
    return {
        "valleys": Objective(SURFACE, (3.2, -0.2), title="The cost J"),
        "curved": Objective(Formula(rosenbrock), (-1.2, 1.8), Window((0.0, 0.9), 1.8), rosenbrock),
        "saddle": Objective(Formula(double_well), (-1.5, 0.02), Window((0.0, 0.0), 1.8), double_well, (0.0, 0.0)),
    }


def _create_formula_objective(formula: Formula) -> Objective:
    window = _choose_window(formula)
    objective, half_width = Objective(formula, window=window, title="The cost J"), window.half_width
    # The offset avoids axes of symmetry, along which all optimisers take the same path.
    candidates = window.build_grid(21)[2:-2, 2:-2].reshape(-1, 2) + half_width * np.array([0.02, 0.04])
    with np.errstate(all="ignore"):
        costs, gradient_norms = formula.cost(candidates), np.hypot(*formula.gradient(candidates).T)
    is_eligible = np.isfinite(costs) & np.isfinite(gradient_norms) & (gradient_norms > 0)
    if objective.minima and is_eligible.any():
        # Prefer a start that is far from every minimum and has a moderate J.
        is_eligible &= costs <= np.quantile(costs[is_eligible], 0.6, method="higher")
        scores = np.min([np.hypot(*(candidates - minimum.theta).T) for minimum in objective.minima], axis=0)
    else:
        scores = 4 * half_width - np.hypot(*(candidates - window.centre + half_width * np.array([0.7, 0])).T)
    start = candidates[(scores + 10 * half_width * is_eligible).argmax()]
    objective.default_start = round_within(start[0], half_width / 100), round_within(start[1], half_width / 100)
    return objective


def _choose_window(formula: Formula) -> Window:
    """Return a window around the minima that a search finds, or else around the points where J is finite."""
    for half_width in _SEARCH_HALF_WIDTHS:
        searched = Window((0.0, 0.0), half_width)
        grid = searched.build_grid(41)
        finite_points = grid[np.isfinite(formula.cost(grid))]
        if not len(finite_points):
            continue
        thetas = (minimum.theta for minimum in find_minima(formula, grid, searched.tolerance))
        minima = [theta for theta in thetas if searched.compute_distance(theta) < 1e9]
        points = np.array(minima or finite_points)
        low, high = points.min(axis=0), points.max(axis=0)
        if not minima:
            extent = float((high - low).max())
            return _round_window((low + high) / 2, min(half_width, extent * 0.75 + half_width / 20))
        if max(*abs(low), *abs(high)) <= _SEARCH_HALF_WIDTHS[0]:
            low, high = np.minimum(low, 0), np.maximum(high, 0)
        centre, extent = (low + high) / 2, float((high - low).max())
        return _round_window(centre, float(max(0.75 * extent, abs(centre).max() / 2, min(half_width, 2.0))))
    return Window((0.0, 0.0), _SEARCH_HALF_WIDTHS[0])


def _round_window(centre: Array, half_width: float) -> Window:
    margin = half_width / 20
    x, y = (round_within(value, margin) if abs(value) > margin else 0.0 for value in centre)
    return Window((x, y), round_within(half_width, margin))
