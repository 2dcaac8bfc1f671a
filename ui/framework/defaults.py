"""Default settings that suit the data."""

import math

from core import Run, descend
from core.quadratic_cost import QuadraticCost
from core.run import MAX_STEP_COUNT
from core.stability import get_condition_number, get_max_eigenvalue
from core.text.formatting import round_down
from ui.session.settings import SettingValues


def suggest_settings(bowl: QuadraticCost) -> SettingValues:
    """Return an α that does not overshoot, and enough steps for it to arrive from (0, 0)."""
    alpha = round_down(0.7 / get_max_eigenvalue(bowl))
    return {"alpha": alpha, "steps": suggest_step_count(descend(bowl, alpha)), "equal": is_well_conditioned(bowl)}


def is_well_conditioned(bowl: QuadraticCost) -> bool:
    """Whether the contours are legible with one scale on both axes."""
    return get_condition_number(bowl) < 40


def suggest_step_count(run: Run) -> int:
    """Return a round number of steps that is at least `run.arrival`."""
    minimum = min(max(run.arrival or 0, 20), MAX_STEP_COUNT)
    power = 10 ** int(math.log10(minimum))
    return next(int(n * power) for n in (1, 1.5, 2, 3, 5, 10) if n * power >= minimum)
