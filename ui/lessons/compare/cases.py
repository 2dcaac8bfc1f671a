"""The Compare page's cases: settings that show each way in which the two rules can relate."""

from core import Dataset, descend
from core.stability import get_alpha_limit, get_max_eigenvalue
from core.text.formatting import format_message, round_down
from core.text.rounding import round_shortest
from ui.framework.context import LessonContext
from ui.framework.defaults import suggest_step_count
from ui.framework.lesson import Case
from ui.lessons.compare.limitations import describe_centred_data, describe_overlapping_paths
from ui.session.settings import SettingValues

_MAX_HAND_ROW_COUNT = 6


def _add_step_count(data: Dataset, alpha: float) -> SettingValues:
    return {"alpha": alpha, "steps": suggest_step_count(descend(data, alpha))}


def suggest_distinct_paths(data: Dataset) -> SettingValues:
    """Near α = 1/λmax the paths differ clearly, and the simultaneous one does not oscillate."""
    return _add_step_count(data, round_down(1 / get_max_eigenvalue(data.bowl), 2))


def _get_small_alpha_settings(context: LessonContext) -> SettingValues:
    return _add_step_count(context.data, round_down(0.04 / get_max_eigenvalue(context.bowl)))


def _get_centred_settings(context: LessonContext) -> SettingValues:
    return _add_step_count(context.data, round_down(0.35 / get_max_eigenvalue(context.bowl)))


def _get_single_step_settings(context: LessonContext) -> SettingValues:
    return {"alpha": min(0.01, round_down(1 / get_max_eigenvalue(context.bowl))), "steps": 1}


def _get_only_sequential_settings(context: LessonContext) -> SettingValues:
    """Return an α at which only the sequential rule converges, or no settings if the data has none."""
    low, high = get_alpha_limit(context.bowl), get_alpha_limit(context.bowl, "sequential")
    if high < low * (1 + 1e-9):
        return {}
    width = min(high - low, low / 2)
    alpha = round_shortest(low + width / 2, lambda alpha: low + width / 4 < alpha < low + 3 * width / 4)
    return {"alpha": alpha, "steps": suggest_step_count(descend(context.bowl, alpha, update="sequential"))}


def _describe_uncentred_data(context: LessonContext) -> str:
    template = "With Scale x off, the mean of x is {mean}, so x is not centred."
    return format_message(template, mean=context.bowl.mean_x) if context.bowl.mean_x else ""


def _describe_hand_limitation(context: LessonContext) -> str:
    if context.data.m > _MAX_HAND_ROW_COUNT:
        return format_message("This data has {m} examples, which is too many to add up by hand.", m=context.data.m)
    return describe_centred_data(context)


def _describe_shared_limit(context: LessonContext) -> str:
    correct, incorrect = context.compute_run(), context.compute_run("sequential")
    if incorrect.fate == "converges" and correct.grows:
        if correct.cost(context.settings.steps) > correct.cost(0):
            return ""
        return format_message("On this data, the correct rule diverges too slowly to see.")
    template = "On this data, the page finds no α at which only the sequential rule converges."
    return describe_centred_data(context) or format_message(template)


def is_case_current(case: Case, context: LessonContext) -> bool:
    """Whether the scene shows what `case.label` claims: it has the case's settings, on data that suits the case."""
    expected = {"theta0": 0, "theta1": 0, **case.get_settings(context)}
    has_settings = all(getattr(context.settings, key) == value for key, value in expected.items())
    return has_settings and not case.describe_limitation(context)


CASES: dict[str, Case] = {
    "differ": Case(
        "Paths differ",
        lambda context: suggest_distinct_paths(context.data),
        describe_limitation=describe_overlapping_paths,
    ),
    "agree": Case("Small α", _get_small_alpha_settings),
    "identical": Case(
        "Centred x", _get_centred_settings, scale="standard", describe_limitation=_describe_uncentred_data
    ),
    "by-hand": Case(
        "One step by hand", _get_single_step_settings, data="two-points", describe_limitation=_describe_hand_limitation
    ),
    "only-sequential": Case(
        "Only sequential converges",
        _get_only_sequential_settings,
        data="two-points",
        describe_limitation=_describe_shared_limit,
    ),
}
