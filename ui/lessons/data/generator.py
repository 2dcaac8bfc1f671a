"""The form for synthetic data."""

from dataclasses import replace
from functools import partial
from itertools import batched
from typing import Any

from core.table import MAX_ROWS, Choices
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.importing.replacement import submit_change
from ui.lessons.data.controller import DataPageController
from ui.scene.widgets import Button, Group, Paragraph, TextField, Widget
from ui.session.dataset_store import DataChange
from ui.session.dataset_version import Recipe
from ui.session.parsers import create_float_parser, create_integer_parser, serialize_value
from ui.session.settings import USER_DATA, ResetTrigger
from ui.session.url_state import StateUpdate

_FIELDS = {
    "slope": ("Slope", create_float_parser(-1e9, 1e9)),
    "intercept": ("Intercept", create_float_parser(-1e9, 1e9)),
    "noise": ("Noise (std)", create_float_parser(0, 1e9)),
    "outliers": ("Outliers", create_integer_parser(0, MAX_ROWS)),
    "m": ("Points", create_integer_parser(1, MAX_ROWS)),
    "seed": ("Seed", create_integer_parser(0, 10**9)),
}
"""The label and the parser of each field of `Recipe`."""


def build_generator_form(controller: DataPageController) -> list[Widget]:
    recipe = _get_displayed_recipe(controller)
    fields = [
        TextField(f"generate-{key}", format_message(label), serialize_value(getattr(recipe, key)), 5)
        for key, (label, _) in _FIELDS.items()
    ]
    introduction = "Make synthetic examples around a line that you choose. Then see if gradient descent finds it."
    return [
        Paragraph(format_message(introduction)),
        *map(Group, batched(fields, 2, strict=True)),
        Button("generate", format_message("Generate data")),
    ]


def _parse_field(key: str, text: str) -> Any:
    label, parse = _FIELDS[key]
    return parse(text, format_message(label))


def _get_active_recipe(controller: DataPageController) -> Recipe | None:
    """Return the recipe of the displayed data, if that is generated and unedited."""
    return None if controller.version.is_edited else controller.version.recipe


def _get_displayed_recipe(controller: DataPageController) -> Recipe:
    """Undo restores an earlier recipe, which the form state does not have."""
    return _get_active_recipe(controller) or controller.form_state.recipe


def _set_field(field_name: str, controller: DataPageController, value: str) -> StateUpdate | None:
    recipe = replace(_get_displayed_recipe(controller), **{field_name: _parse_field(field_name, value)})
    update = None if _get_active_recipe(controller) in (None, recipe) else _apply_recipe(controller, recipe)
    controller.update_form_state(recipe=recipe)
    return update


def _generate_data(controller: DataPageController) -> StateUpdate:
    if controller.data and _get_active_recipe(controller):
        message = "These settings made the points on the chart. Change the seed for other points."
        return StateUpdate(status_message=format_message(message))
    return _apply_recipe(controller, _get_displayed_recipe(controller))


def _apply_recipe(controller: DataPageController, recipe: Recipe) -> StateUpdate:
    """An adjustment of the active recipe keeps the names of x and y."""
    for key in _FIELDS:  # The recipe may have come from browser storage.
        _parse_field(key, serialize_value(getattr(recipe, key)))
    is_adjustment = _get_active_recipe(controller) is not None
    message = format_message("This is now “Your data”.") if controller.store.data and not is_adjustment else ""
    update = StateUpdate({"data": USER_DATA}, ResetTrigger.NEW_DATA, status_message=message)
    with controller.session.lock_for_large_job():
        version = controller.store.generate_version(recipe, controller.version.choices if is_adjustment else Choices())
        return submit_change(controller, DataChange(version, update, controller.displayed_settings))


HANDLERS: Handlers = {"generate": _generate_data} | {f"generate-{key}": partial(_set_field, key) for key in _FIELDS}
