"""Why a data set cannot show a difference between two update rules. Each function returns "" if it can."""

import numpy as np

from core.rules import Update
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.framework.limitations import MIN_VISIBLE_DISTANCE, describe_start_at_minimum, to_chart_units

_EARLY_STEPS = np.arange(1, 11)
"""Later steps follow the valley floor, where the paths overlap even if one is ahead."""


def describe_centred_data(context: LessonContext) -> str:
    if context.bowl.mean_x:
        return ""
    if context.is_scaled:
        return format_message("With Scale x on, the mean of x is 0, so both rules take the same steps.")
    return format_message("On this data the mean of x is 0, so both rules take the same steps.")


def describe_overlapping_paths(
    context: LessonContext, updates: tuple[Update, Update] = ("simultaneous", "sequential")
) -> str:
    first, second = map(context.compute_run, updates)
    offsets = to_chart_units(context, first.theta(_EARLY_STEPS) - second.theta(_EARLY_STEPS))
    if np.hypot(*offsets.T).max() >= MIN_VISIBLE_DISTANCE:
        return ""
    overlap = format_message("On this data, the two paths are too close together to tell apart on the contour plot.")
    return describe_centred_data(context) or describe_start_at_minimum(first) or overlap
