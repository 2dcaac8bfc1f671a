"""The scenes in which the students' own values are the data."""

from ui.classroom.activities import learning_rates, lines, valleys
from ui.classroom.activities.activity import Activity

_ACTIVITIES = {
    ("cost", "eye"): lines.ACTIVITY,
    ("local_minima", "surface"): valleys.ACTIVITY,
    ("local_minima", "curve"): valleys.ACTIVITY,
    ("learning_rate", "race"): learning_rates.ACTIVITY,
    ("learning_rate", "contours"): learning_rates.ACTIVITY,
}


def find_activity(page: str, view: str) -> Activity | None:
    return _ACTIVITIES.get((page, view))
