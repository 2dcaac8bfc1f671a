"""The screens of the course, in order. Links and stored progress use the ids, so an id never changes."""

from collections.abc import Callable
from typing import NamedTuple

from ui.lessons.learn.content import ScreenContent
from ui.lessons.learn.screens import conclusion, cost, descent, hypothesis, two_parameters


class ScreenSpec(NamedTuple):
    title: str
    build_content: Callable[[], ScreenContent]


PARTS = {
    "The hypothesis": {
        "predict": ScreenSpec("Predict a price", hypothesis.build_predict_screen),
        "training-set": ScreenSpec("The training set", hypothesis.build_training_set_screen),
        "examples": ScreenSpec("Numbering the examples", hypothesis.build_examples_screen),
        "hypothesis": ScreenSpec("The hypothesis", hypothesis.build_hypothesis_screen),
        "parameters": ScreenSpec("The parameters", hypothesis.build_parameters_screen),
    },
    "The cost function": {
        "error": ScreenSpec("One error", cost.build_error_screen),
        "squared-error": ScreenSpec("The squared error", cost.build_squared_error_screen),
        "cost": ScreenSpec("The cost function", cost.build_cost_screen),
        "sum": ScreenSpec("The cost as a formula", cost.build_sum_screen),
        "cost-curve": ScreenSpec("The curve of the cost", cost.build_cost_curve_screen),
    },
    "Finding the minimum": {
        "tangent": ScreenSpec("The tangent", descent.build_tangent_screen),
        "derivative": ScreenSpec("The derivative", descent.build_derivative_screen),
        "direction": ScreenSpec("Which way is downhill?", descent.build_direction_screen),
        "update": ScreenSpec("Gradient descent", descent.build_update_screen),
        "assignment": ScreenSpec("The symbol :=", descent.build_assignment_screen),
        "convergence": ScreenSpec("Convergence", descent.build_convergence_screen),
        "small-alpha": ScreenSpec("When α is too small", descent.build_small_alpha_screen),
        "large-alpha": ScreenSpec("When α is too large", descent.build_large_alpha_screen),
        "shrinking-steps": ScreenSpec("Steps that shrink", descent.build_shrinking_steps_screen),
    },
    "Two parameters": {
        "two-parameters": ScreenSpec("Both parameters", two_parameters.build_two_parameters_screen),
        "contour": ScreenSpec("Lines with the same cost", two_parameters.build_contour_screen),
        "contour-plot": ScreenSpec("The contour plot", two_parameters.build_contour_plot_screen),
        "derivative-intercept": ScreenSpec("The derivative for θ₀", two_parameters.build_intercept_derivative_screen),
        "derivative-slope": ScreenSpec("The derivative for θ₁", two_parameters.build_slope_derivative_screen),
        "simultaneous": ScreenSpec("Simultaneous update", two_parameters.build_simultaneous_screen),
        "sequential": ScreenSpec("Sequential update", two_parameters.build_sequential_screen),
    },
    "The whole method": {
        "local-minimum": ScreenSpec("Local minimum", conclusion.build_local_minimum_screen),
        "batch": ScreenSpec("Batch gradient descent", conclusion.build_batch_screen),
        "code": ScreenSpec("The formulas as code", conclusion.build_code_screen),
        "recap": ScreenSpec("Summary", conclusion.build_recap_screen),
    },
}
SCREENS = {screen_id: spec for part in PARTS.values() for screen_id, spec in part.items()}
