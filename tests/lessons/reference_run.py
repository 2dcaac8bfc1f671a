"""Any step of the reference loop, in 150-digit arithmetic that cannot overflow. It is independent of `core`.

One step of the loop is an affine map of θ. Three calls of the loop give its matrix, whose powers give any step.
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import cache, cached_property, wraps
from types import SimpleNamespace

import numpy as np

from tests.core.reference import run_reference_loop

_CONTEXT = Context(prec=150, Emax=MAX_EMAX, Emin=MIN_EMIN)
_STEP_BIT_COUNT = 42
_to_decimals = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])


def _use_high_precision(function):
    @wraps(function)
    def call_in_context(*args):
        with localcontext(_CONTEXT):
            return function(*args)

    return call_in_context


class ReferenceFit:
    """The least-squares line of `data`, through the origin if `is_intercept_fixed`."""

    @_use_high_precision
    def __init__(self, data, is_intercept_fixed):
        self.data, self.is_intercept_fixed = data, is_intercept_fixed
        self.x, self.y = x, y = _to_decimals(data.x), _to_decimals(data.y)
        self.mean_x, self.mean_square_x = x.mean(), (x * x).mean()
        centre_x, centre_y = (0, 0) if is_intercept_fixed else (self.mean_x, y.mean())
        slope = ((x - centre_x) * (y - centre_y)).sum() / ((x - centre_x) ** 2).sum()
        self.optimum = np.array([centre_y - slope * centre_x, slope])
        self.min_cost = float(((self.optimum[0] + slope * x - y) ** 2).mean() / 2)
        self.tolerance = 1e-3 * data.y.std()

    @property
    def is_exact(self):
        """Whether the residuals are only the rounding error of y."""
        return np.sqrt(2 * self.min_cost) < 1e-13 * abs(self.data.y).max()

    @_use_high_precision
    def compute_distance(self, theta, other=None):
        """Return the RMS distance between the lines `theta` and `other`, which defaults to the best line."""
        offset0, offset1 = np.array([Decimal(value) for value in theta]) - (self.optimum if other is None else other)
        return float((offset0**2 + 2 * offset0 * offset1 * self.mean_x + offset1**2 * self.mean_square_x).sqrt())


class ReferenceRun:
    @_use_high_precision
    def __init__(self, fit, alpha, start, update):
        self.fit, self.alpha, self.start, self.update = fit, alpha, start, update
        origin, *unit_points = (
            run_reference_loop(SimpleNamespace(x=fit.x, y=fit.y), Decimal(alpha), tuple(_to_decimals(theta)), update)[1]
            for theta in ((0, 0), (1, 0), (0, 1))
        )
        self.matrix = np.column_stack([point - origin for point in unit_points])
        if fit.is_intercept_fixed:
            self.matrix[0, :] = self.matrix[:, 0] = Decimal(0)
        self._powers = [self.matrix]

    @_use_high_precision
    def compute_theta(self, step):
        while len(self._powers) < step.bit_length():
            self._powers.append(self._powers[-1] @ self._powers[-1])
        offset = _to_decimals(self.start) - self.fit.optimum
        for bit, power in enumerate(self._powers):
            offset = power @ offset if step >> bit & 1 else offset
        return self.fit.optimum + offset

    def compute_distance(self, step):
        return self.fit.compute_distance(self.compute_theta(step))

    @cached_property
    @_use_high_precision
    def growth_rate(self):
        """The spectral radius of one step, minus 1. The run converges from every start if it is negative."""
        (a, b), (c, d) = self.matrix
        half_trace, determinant = (a + d) / 2, a * d - b * c
        discriminant = half_trace**2 - determinant
        return float((determinant.sqrt() if discriminant < 0 else abs(half_trace) + discriminant.sqrt()) - 1)

    @cached_property
    def arrival(self):
        """The first step within the tolerance, or infinity. The bisection assumes that J never rises."""
        low, high = 0, 2**_STEP_BIT_COUNT
        while low < high and self.growth_rate < 0:
            middle = (low + high) // 2
            low, high = (low, middle) if self.compute_distance(middle) <= self.fit.tolerance else (middle + 1, high)
        return high if high < 2**_STEP_BIT_COUNT else np.inf

    def arrives_at(self, step):
        """Whether the run enters the tolerance at `step`, and is still within it at several later steps."""
        tolerance = self.fit.tolerance
        stays = all(self.compute_distance(later) <= tolerance * (1 + 1e-6) for later in (step, step + 1, 2 * step + 7))
        return stays and (step == 0 or self.compute_distance(step - 1) >= tolerance * (1 - 1e-6))


get_reference_fit = cache(ReferenceFit)
get_reference_run = cache(ReferenceRun)
