"""The Cost page's views."""

import math

from core import Dataset
from ui.framework.lesson import View
from ui.lessons.cost import cost_factor, line_views, outlier
from ui.lessons.cost.settings import CostSettings
from ui.session.settings import SettingValues


def _suggest_initial_line(data: Dataset) -> SettingValues:
    """Return a line that crosses the data and is clearly not the best fit."""
    bowl = data.bowl
    slope = float(f"{0.25 * bowl.best_slope:.2g}")
    digits = 1 - math.floor(math.log10(bowl.scale_y))
    return {"theta0": round(bowl.mean_y - slope * bowl.mean_x + 0.5 * bowl.scale_y, digits), "theta1": slope}


def _suggest_initial_slope(data: Dataset) -> SettingValues:
    return {"theta1": float(f"{data.bowl.fix_intercept().best_slope / 2:.2g}")}


VIEWS: dict[str, View[CostSettings]] = {
    "line": View("Line and contour plot", line_views.build_line_scene, _suggest_initial_line),
    "eye": View("Fit it by eye", line_views.build_manual_fit_scene, _suggest_initial_line),
    "parabola": View(
        "One parameter",
        line_views.build_parabola_scene,
        _suggest_initial_slope,
        data="lecture",
        idea="Hold the intercept θ₀ at 0. Each slope θ₁ then gives one line, and one cost J.",
        formula="J = [1/2m] Σ (θ₁x⁽ⁱ⁾ − y⁽ⁱ⁾)²",
    ),
    "bowl": View(
        "3D bowl",
        line_views.build_line_scene,
        _suggest_initial_line,
        idea="Each line is a point (θ₀, θ₁), and its cost J is the height. The contour plot is the bowl from above.",
    ),
    "half": cost_factor.VIEW,
    "squares": outlier.VIEW,
}
