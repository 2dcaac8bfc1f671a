"""The views of the Beyond page. `load_objective` maps each view's name to its cost."""

from ui.framework.lesson import View
from ui.lessons.beyond import momentum, race
from ui.lessons.beyond.objectives import START_KEYS, TUNING_STEP_COUNT
from ui.lessons.beyond.settings import BeyondSettings


def _create_race_view(
    label: str,
    idea: str,
    optimiser_names: tuple[str, ...] = ("descent", "momentum", "adam"),
    link_keys: tuple[str, ...] = START_KEYS,
    uses_data: bool = False,
    step_count: int = TUNING_STEP_COUNT,
) -> View[BeyondSettings]:
    return View(
        label,
        race.build_scene,
        lambda _: {"steps": step_count, "racers": optimiser_names, "equal": False},
        idea=idea,
        link_keys=("racers", *link_keys),
        get_context_defaults=race.get_tuned_defaults,
        uses_data=uses_data,
        previews_any_data=True,
    )


VIEWS = {
    "race": _create_race_view("The race", "", link_keys=("equal",), uses_data=True),
    "momentum": View(
        "Momentum",
        momentum.build_scene,
        lambda _: {"steps": TUNING_STEP_COUNT, "racers": ("descent", "momentum"), "equal": False},
        idea="Momentum keeps the share β of its last step. Steps along the valley add up, and zigzags cancel.",
        formula="v := β·v + ∂J/∂θ₁      θ₁ := θ₁ − α·v",
        link_keys=("equal",),
        get_context_defaults=race.get_tuned_defaults,
        previews_any_data=True,
    ),
    "valleys": _create_race_view(
        "Three valleys",
        "This made-up cost has three minima. The start and the optimiser both decide where a run ends.",
        step_count=100,
    ),
    "curved": _create_race_view("Curved valley", "This made-up valley bends, so the best direction keeps changing."),
    "saddle": _create_race_view(
        "Saddle",
        "At a saddle both derivatives are zero, yet J still falls in one direction. This cost is made up.",
        optimiser_names=("descent", "adam", "newton"),
        step_count=100,
    ),
    "typed": _create_race_view(
        "Your formula",
        "The cost of this race can be any formula in x and y, or in θ₀ and θ₁.",
        link_keys=(*START_KEYS, "formula"),
    ),
}
