"""Which of a lecturer's data a live class would send to its students."""

import hashlib

from core import Dataset
from ui.framework.context import LessonContext
from ui.framework.resolution import get_problem_settings
from ui.lectures.history import load_draft
from ui.lectures.validation import parse_draft
from ui.session.settings import USER_DATA


def get_own_data(context: LessonContext) -> Dataset | None:
    """Return the context's data, unless it is one of the app's examples or practice problems."""
    settings = context.settings
    if settings.problem and settings.points == get_problem_settings(settings.problem)["points"]:
        return None
    return context.unscaled_data if settings.points or settings.data == USER_DATA else None


def list_own_datasets(context: LessonContext, deck: str) -> list[Dataset]:
    """Return those of the draft if `deck` names it. The built-in lecture runs on the data of `context`."""
    if deck:
        slides = parse_draft(load_draft(context), context.registry)
        return [slide.data for slide in slides if slide.data and "problem" not in slide.settings]
    data = get_own_data(context)
    return [data] if data else []


def compute_data_id(data: Dataset) -> str:
    """Return a digest of the statistics of `data`, which takes constant time and is the same in every process."""
    bowl = data.bowl
    statistics = data.m, bowl.mean_x, bowl.mean_y, bowl.var_x, bowl.best_slope, bowl.min_cost
    return hashlib.sha256(repr(statistics).encode()).hexdigest()[:12]
