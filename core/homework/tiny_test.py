"""A test that fits in any language, on which the known mistakes all print different numbers."""

from dataclasses import dataclass

from ..dataset import Dataset
from ..quadratic_cost import Theta
from ..text.formatting import format_exact, format_message
from .checking import check
from .diagnosis.result import Diagnosis

_NUMPY_TEMPLATE = """import numpy as np

x = np.array([{x}], dtype=float)
y = np.array([{y}], dtype=float)
theta0, theta1 = {first}, {second}
alpha, steps = {alpha}, {steps}

# Run your own loop here, and then compute J.

print("theta0 =", theta0, "theta1 =", theta1, "J =", J)"""
_OCTAVE_TEMPLATE = """x = [{x}]';
y = [{y}]';
theta0 = {first}; theta1 = {second};
alpha = {alpha}; steps = {steps};

% Run your own loop here, and then compute J.

fprintf('theta0 = %.12g theta1 = %.12g J = %.12g\\n', theta0, theta1, J);"""
_TEXT_TEMPLATE = (
    "Run your program on x = {x} and y = {y}. Start from θ₀ = {first} and θ₁ = {second}, use α = {alpha}, and make "
    "{steps} steps. Print θ₀, θ₁ and J, with at least 6 digits each."
)


@dataclass(frozen=True)
class TinyTest:
    x: tuple[int, ...] = (1, 2, 3, 5, 7, 8)
    y: tuple[int, ...] = (3, 4, 9, 10, 17, 15)
    alpha: float = 0.01
    start: Theta = (4.6, -0.3)
    steps: int = 4

    @property
    def data(self) -> Dataset:
        return Dataset(self.x, self.y)

    @property
    def words(self) -> str:
        """The task, for any language."""
        return self._fill_template(_TEXT_TEMPLATE)

    @property
    def numpy(self) -> str:
        return self._fill_template(_NUMPY_TEMPLATE)

    @property
    def octave(self) -> str:
        return self._fill_template(_OCTAVE_TEMPLATE)

    def check(self, printed: str) -> Diagnosis:
        return check(self.data, self.alpha, self.start, self.steps, printed=printed)

    def _fill_template(self, template: str) -> str:
        x, y = (", ".join(map(str, column)) for column in (self.x, self.y))
        first, second = map(format_exact, self.start)
        return format_message(
            template, x=x, y=y, first=first, second=second, alpha=format_exact(self.alpha), steps=self.steps
        )


TINY_TEST = TinyTest()
