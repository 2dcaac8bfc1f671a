"""The Learning rate page's views."""

from ui.framework.lesson import View
from ui.lessons.learning_rate import arrival_curve, race, scaling, tangent
from ui.lessons.learning_rate.settings import LearningRateSettings

_ONE_PARAMETER_FORMULA = "θ₁ := θ₁ − α·dJ/dθ₁"


VIEWS: dict[str, View[LearningRateSettings]] = {
    "race": View(
        "Race",
        race.build_parabola_race_scene,
        race.suggest_parabola_settings,
        idea="Each run goes down the same cost function J from one start. Only α differs, and α scales every step.",
        formula=_ONE_PARAMETER_FORMULA,
    ),
    "contours": View(
        "Race on the contour plot",
        race.build_contour_race_scene,
        race.suggest_contour_settings,
        idea="The same race, with θ₀ and θ₁ both free. A large α jumps from side to side of the valley.",
    ),
    "tangent": View(
        "Tangent",
        tangent.build_tangent_scene,
        tangent.suggest_tangent_settings,
        data="lecture",
        idea="The derivative of J is the slope of its tangent. Each step goes downhill by α times the derivative.",
        formula=_ONE_PARAMETER_FORMULA,
    ),
    "curve": View(
        "Steps against α",
        arrival_curve.build_arrival_curve_scene,
        idea="How many steps does each learning rate α need? Larger is faster, but only up to a limit.",
    ),
    "scaling": View(
        "Units",
        scaling.build_scaling_scene,
        data="houses-sqft",
        idea="The units of x shape the valley of J. Scaling x makes it round, so one α suits θ₀ and θ₁.",
        formula="scaled x = [x − mean of x/standard deviation of x]",
    ),
}
