"""The homework checker: pasted output, `check_function`, and `show` with a path."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.common import format_target, generate_data, measure_median_ms, print_heading, print_row
from core import Dataset, descend
from core.homework import check, check_function
from core.quadratic_cost import Array, Theta
from ui.notebook import show

_TARGET_MS = 500
type _Update = Callable[[Array, Array, float, float, float], Theta]


def _update_correctly(x: Array, y: Array, b: float, w: float, alpha: float) -> Theta:
    errors = b + w * x - y
    return b - alpha * errors.mean(), w - alpha * (errors * x).mean()


def _update_sequentially(x: Array, y: Array, b: float, w: float, alpha: float) -> Theta:
    b = _update_correctly(x, y, b, w, alpha)[0]
    return b, _update_correctly(x, y, b, w, alpha)[1]


def _update_with_unknown_mistake(x: Array, y: Array, b: float, w: float, alpha: float) -> Theta:
    return _update_correctly(x, y + 0.37, b, w, alpha)


def _create_routines(update: _Update) -> dict[str, Callable[..., Theta]]:
    def descend_for_steps(x: Array, y: Array, w: float, b: float, alpha: float, num_iters: int) -> Theta:
        for _ in range(num_iters):
            b, w = update(x, y, b, w, alpha)
        return w, b

    def descend_until_convergence(x: Array, y: Array, alpha: float) -> Theta:
        previous, theta = (1.0, 1.0), (0.0, 0.0)
        while not np.allclose(previous, theta, rtol=0, atol=1e-12):
            previous, theta = theta, update(x, y, *theta, alpha)
        return theta

    return {"the course's arguments": descend_for_steps, "a loop until convergence": descend_until_convergence}


def _check_new_data(data: Dataset, printed: str) -> object:
    """A new `Dataset` has nothing cached, as at the first check of an upload."""
    return check(Dataset(data.x, data.y), 0.01, (0, 0), 1500, printed=printed)


def _report_action(name: str, action: Callable[[], object], has_target: bool = True) -> None:
    elapsed_ms = measure_median_ms(action, 3)
    print_row(name, elapsed_ms, format_target(f"under {_TARGET_MS} ms", elapsed_ms < _TARGET_MS) if has_target else "")


def report_checker() -> None:
    print_heading("Homework checker", "ms", "Target")
    data = generate_data(97)
    for size, table in ("97 rows", data), ("a million rows", generate_data(10**6)):
        for name, printed in ("right", str(descend(table, 0.01).theta(1500))), ("unexplained", "1.23456 -7.654 9.876"):
            _report_action(f"check, {size}, {name}", partial(_check_new_data, table, printed), table is data)
    updates = {"right": _update_correctly, "a known mistake": _update_sequentially}
    for name, update in (updates | {"an unknown mistake": _update_with_unknown_mistake}).items():
        for form, routine in _create_routines(update).items():
            _report_action(f"check_function, {form}, {name}", partial(check_function, routine))
    for step_count in 1500, 100_000:
        for name, rule in ("right", "simultaneous"), ("a known mistake", "sequential"):
            path = descend(data, 0.01, update=rule).theta(np.arange(step_count + 1))  # type: ignore[arg-type]
            action = partial(show, data, alpha=0.01, path=list(map(tuple, path.tolist())))
            _report_action(f"show, a path of {step_count:,} steps, {name}", action, step_count == 1500)
