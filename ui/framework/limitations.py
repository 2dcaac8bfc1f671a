"""Checks that `describe_limitation` functions share. Each `describe_` function returns "" if the data is suitable."""

import numpy as np

from core import Run
from core.quadratic_cost import Array
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.scene.cost_charts import build_contour_axes

MIN_VISIBLE_DISTANCE = 0.02
"""As a fraction of a chart's side. It is about the size of a step's marker."""


def to_chart_units(context: LessonContext, offsets: Array) -> Array:
    """Return `offsets` in θ as fractions of the sides of the contour plot."""
    spans = np.array([np.ptp(axis.bounds) for axis in build_contour_axes(context.bowl, context.settings.start)])
    return np.asarray(offsets / (spans.max() if context.settings.equal else spans))


def describe_start_at_minimum(run: Run) -> str:
    if run.arrival == 0:
        return format_message("On this data, the run starts at the minimum, so there is nothing to watch.")
    return ""


def describe_late_arrival(step_count: int, *runs: Run) -> str:
    """Report a run that has not arrived after `step_count` steps."""
    if any(run.arrival is None or run.arrival > step_count for run in runs):
        return format_message("On this data, descent is too slow to converge within {count} steps.", count=step_count)
    return ""
