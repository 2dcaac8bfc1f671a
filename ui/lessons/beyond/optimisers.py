"""The optimisers that can be compared, with their labels, styles and URL keys."""

from dataclasses import dataclass

from core.optimisers import Adam, Descent, LineSearch, Momentum, Nesterov, Newton, Optimiser, RMSProp
from ui.lessons.beyond.settings import BeyondSettings
from ui.scene.marks import UPDATE_STYLES, MarkStyle

HYPERPARAMETER_SYMBOLS = {"alpha": "α", "beta": "β", "beta1": "β₁", "beta2": "β₂"}


@dataclass(frozen=True)
class OptimiserSpec:
    name: str
    label: str
    optimiser_type: type[Optimiser]
    style: MarkStyle
    hyperparameters: tuple[str, ...]
    """The fields of `optimiser_type` that the user can change."""
    state_fields: tuple[str, ...]
    """The fields of `State` that one step passes to the next."""
    description: str

    @property
    def setting_keys(self) -> dict[str, str]:
        """The URL key of each hyperparameter."""
        return {field: f"{self.name}_{field}" for field in self.hyperparameters}


_SPECS = (
    OptimiserSpec(
        "descent",
        "Plain descent",
        Descent,
        UPDATE_STYLES["simultaneous"],
        ("alpha",),
        (),
        "Plain descent uses d = g. The steep side of a valley limits α, so it is slow along the floor.",
    ),
    OptimiserSpec(
        "momentum",
        "Momentum",
        Momentum,
        {"color": "s4", "dash": "dash", "shape": "square"},
        ("alpha", "beta"),
        ("velocity",),
        "Momentum keeps a velocity, v := β·v + g, and uses d = v. It gains speed while g keeps its sign.",
    ),
    OptimiserSpec(
        "nesterov",
        "Nesterov",
        Nesterov,
        {"color": "s1", "dash": "mixed", "shape": "diamond"},
        ("alpha", "beta"),
        ("velocity",),
        "Nesterov keeps the same velocity, but uses d = g + β·v. The newest g counts more, so it swings less.",
    ),
    OptimiserSpec(
        "rmsprop",
        "RMSProp",
        RMSProp,
        {"color": "s2", "dash": "long", "shape": "square"},
        ("alpha", "beta"),
        ("square",),
        "RMSProp keeps a running average of g², s := β·s + (1 − β)·g², and uses d = g ÷ (√s + ε). Steep and gentle "
        "directions then get steps of a similar size. The tiny ε prevents a division by zero.",
    ),
    OptimiserSpec(
        "adam",
        "Adam",
        Adam,
        {"color": "s3", "dash": "dot", "shape": "diamond"},
        ("alpha", "beta1", "beta2"),
        ("velocity", "square", "powers"),
        "Adam keeps running averages of g and of g²: v := β₁·v + (1 − β₁)·g and s := β₂·s + (1 − β₂)·g². Both start "
        "too small, so step k divides them by 1 − β₁ᵏ and 1 − β₂ᵏ. Then d is the first over the root of the second. "
        "Adam was made for noisy gradients and very many parameters, and this race has neither.",
    ),
    OptimiserSpec(
        "line_search",
        "Line search",
        LineSearch,
        {"color": "data", "dash": "mixed", "shape": "square"},
        (),
        (),
        "Exact line search uses d = g, and at each step finds the α at which J stops falling in that direction.",
    ),
    OptimiserSpec(
        "newton",
        "Newton",
        Newton,
        {"color": "s5", "dash": "long", "shape": "circle"},
        ("alpha",),
        (),
        "Newton's method uses d = H⁻¹·g, where the matrix H holds the second derivatives of J. With α = 1 it solves "
        "the regression bowl in one step. Elsewhere it heads for a flat point, which can be a saddle or a peak.",
    ),
)
OPTIMISER_SPECS = {spec.name: spec for spec in _SPECS}
HYPERPARAMETER_KEYS = tuple(key for spec in _SPECS for key in spec.setting_keys.values())


def get_selected_specs(settings: BeyondSettings) -> list[OptimiserSpec]:
    """Return the optimisers of the current race. The Momentum view has a fixed pair."""
    names = ("descent", "momentum") if settings.view == "momentum" else settings.racers
    return [spec for spec in _SPECS if spec.name in names]
