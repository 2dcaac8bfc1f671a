"""The questions of the Local minima page."""

from core.text.formatting import format_message
from ui.framework.lesson import Question
from ui.lessons.local_minima import regression
from ui.lessons.local_minima.landscape_charts import MINIMUM_LABELS
from ui.lessons.local_minima.landscape_runs import compute_paths, find_final_minima
from ui.lessons.local_minima.settings import LocalMinimaContext

_CORNER_STARTS = ((-3.5, -3.5), (-3.5, 3.5), (3.5, -3.5), (3.5, 3.5))


def _answer_together(context: LocalMinimaContext) -> tuple[int, str]:
    minimum_count = len(set(find_final_minima(*compute_paths(context))) - {None})
    template = "On the made-up cost they end at {n} local minima. The lowest is the global one."
    messages = format_message(template, n=minimum_count), regression.describe_optimum(context, intercept_fixed=False)
    return 1 if context.bowl.var_x else 2, " ".join(messages)


def _answer_ridge(context: LocalMinimaContext) -> tuple[int, str]:
    landscape, paths = compute_paths(context)
    label0, label1 = (MINIMUM_LABELS[index or 0] for index in find_final_minima(landscape, paths))
    cost0, cost1 = landscape.cost(paths[-1])
    template = (
        "Each follows the derivative at its own θ₁. One ends at {label0}, with J = {cost0:3}, and one at {label1}, "
        "with J = {cost1:3}."
    )
    return int(label0 != label1), format_message(template, label0=label0, label1=label1, cost0=cost0, cost1=cost1)


def _answer_shallow(context: LocalMinimaContext) -> tuple[int, str]:
    landscape, paths = compute_paths(context)
    final_cost, min_cost = float(landscape.cost(paths[-1, 0])), landscape.cost(landscape.minima).min()
    template = (
        "The derivative there is 0, so the run stays at J = {final_cost:3}. The global minimum has J = {min_cost:3}."
    )
    return 1, format_message(template, final_cost=final_cost, min_cost=min_cost)


def _answer_corners(context: LocalMinimaContext) -> tuple[int, str]:
    return 1 if context.bowl.var_x else 0, regression.describe_optimum(context, intercept_fixed=False)


QUESTIONS = {
    "together": Question(
        "Six runs start apart. On which cost do they all meet?",
        ["Both", "Regression's", "Neither"],
        "surface",
        _answer_together,
    ),
    "ridge": Question(
        "Two starts lie side by side, near the top of a hill. Do they end together?",
        ["Yes", "No"],
        "curve",
        _answer_ridge,
        lambda _: {"starts": ((0.9,), (1.0,))},
    ),
    "shallow": Question(
        "Start at the bottom of a shallow valley. Does descent find the deepest one?",
        ["Yes, after many steps", "No, it stays"],
        "curve",
        _answer_shallow,
        lambda _: {"starts": ((0.0,),), "steps": 10},
    ),
    "corners": Question(
        "Start in all four corners. Can regression end at different lines?",
        ["Yes", "No"],
        "surface",
        _answer_corners,
        lambda _: {"starts": _CORNER_STARTS},
    ),
}
