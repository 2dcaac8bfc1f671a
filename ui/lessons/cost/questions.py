"""The Cost page's questions. Each answer is computed from the current data."""

import math

import numpy as np

from core.text.formatting import format_message
from ui.framework.lesson import Question
from ui.lessons.cost.settings import CostContext, CostSettings

_LINE_KEYS = ("theta0", "theta1")


def _answer_zero_cost(context: CostContext) -> tuple[int, str]:
    if not context.bowl.min_cost:
        return 0, format_message("Here the best line passes through every training example, so every error is 0.")
    template = "No line passes through every training example. The best one still has J = {min_cost}."
    return 1, format_message(template, min_cost=context.bowl.min_cost)


def _answer_shape(context: CostContext) -> tuple[int, str]:
    bowl = context.bowl.fix_intercept()
    if not bowl.var_x:
        return 0, format_message("Every x is 0 here, so the slope θ₁ changes nothing, and J is flat.")
    template = "The errors are squared, so J is a parabola. It is lowest at θ₁ = {slope}, where J = {min_cost}."
    return 2, format_message(template, slope=bowl.best_slope, min_cost=bowl.min_cost)


def _answer_double_distance(context: CostContext) -> tuple[int, str]:
    bowl, theta = context.bowl, context.settings.start
    near_height, far_height = bowl.excess(np.array([theta, 2 * np.array(theta) - bowl.optimum])).tolist()
    if near_height <= 1e-12 * bowl.arrival_tolerance**2:
        return 0, format_message("Your line is at the minimum, so twice as far is the same point. Move your line.")
    template = (
        "The errors are squared. Your line's J is {near_height:3} above the lowest J. "
        "Twice as far from the minimum, J is {far_height:3} above it."
    )
    return 2, format_message(template, near_height=near_height, far_height=far_height)


def _answer_fixed_intercept(context: CostContext) -> tuple[int, str]:
    free_cost, fixed_cost = context.bowl.min_cost, context.bowl.fix_intercept().min_cost
    if math.isclose(free_cost, fixed_cost, rel_tol=0.01, abs_tol=context.bowl.arrival_tolerance**2):
        template = "The best line of all passes through (0, 0), or near it. The lowest J is {fixed_cost}."
        return 1, format_message(template, fixed_cost=fixed_cost)
    template = "The lowest J goes from {free_cost} to {fixed_cost}, because the best line of all has θ₀ = {intercept}."
    return 2, format_message(template, free_cost=free_cost, fixed_cost=fixed_cost, intercept=context.data.optimum[0])


QUESTIONS: dict[str, Question[CostSettings]] = {
    "zero": Question(
        "Can the best line make J exactly zero?",
        ["Yes", "No"],
        "eye",
        _answer_zero_cost,
        free_keys=_LINE_KEYS,
    ),
    "shape": Question(
        "Try every slope θ₁, and plot its J. What shape do you get?",
        ["A straight line", "A pointed V", "A smooth U"],
        "parabola",
        _answer_shape,
        free_keys=_LINE_KEYS,
    ),
    "twice": Question(
        "Go twice as far from the minimum. How high above it are you then?",
        ["Just as high", "Twice as high", "Four times as high"],
        "bowl",
        _answer_double_distance,
        free_keys=_LINE_KEYS,
    ),
    "origin": Question(
        "Force the line through (0, 0). What happens to the lowest J?",
        ["It falls", "It hardly changes", "It rises"],
        "parabola",
        _answer_fixed_intercept,
        free_keys=_LINE_KEYS,
    ),
}
