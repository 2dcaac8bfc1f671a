"""The request handlers of the Beyond page."""

from functools import partial

from core import InputError
from core.momentum import best_momentum
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.lessons.beyond.objectives import START_KEYS, load_objective
from ui.lessons.beyond.optimisers import HYPERPARAMETER_KEYS, OPTIMISER_SPECS, get_selected_specs
from ui.lessons.beyond.settings import MAX_OPTIMISER_COUNT, BeyondContext
from ui.session.settings import SettingValues
from ui.session.url_state import StateUpdate


def _toggle_optimiser(context: BeyondContext, value: bool, name: str) -> SettingValues:
    names = {*context.settings.racers, name} if value else set(context.settings.racers) - {name}
    if not names:
        raise InputError(format_message("A race needs at least one racer. Add another one first."))
    if len(names) > MAX_OPTIMISER_COUNT:
        template = "At most {limit} can race at once. Take one out first."
        raise InputError(format_message(template, limit=MAX_OPTIMISER_COUNT))
    return {"racers": tuple(each for each in OPTIMISER_SPECS if each in names)}


def _tune_for_start(context: BeyondContext) -> StateUpdate:
    objective = load_objective(context)
    start = objective.get_start(context.settings)
    changes: dict[str, float] = {}
    for spec in get_selected_specs(context.settings):
        changes |= objective.tune_settings(spec, start)
    message = format_message("Each racer now has the settings that did best from this start.")
    return StateUpdate(changes, status_message=message)


def _use_best_pair(context: BeyondContext) -> SettingValues:
    alpha, beta = best_momentum(context.bowl)
    return {"momentum_alpha": alpha, "momentum_beta": beta}


def _set_formula(context: BeyondContext, value: str) -> StateUpdate | None:
    """A different formula resets the start and the hyperparameters, which were specific to the previous one."""
    if value.strip() == context.settings.formula:
        return None
    resets = dict.fromkeys((*START_KEYS, *HYPERPARAMETER_KEYS))
    return StateUpdate({**resets, "formula": value if value.strip() else None})


HANDLERS: Handlers = {
    **{f"race-{name}": partial(_toggle_optimiser, name=name) for name in OPTIMISER_SPECS},
    "tune": _tune_for_start,
    "best-pair": _use_best_pair,
    "type-formula": _set_formula,
}
