"""The setting `starts`: its defaults, its validation, and the gestures and handlers that edit it."""

from functools import partial

from core import InputError
from core.chapter import Pair
from core.landscape import HALF_WIDTH
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.framework.context import InvalidSettingError
from ui.lessons.local_minima.settings import MAX_START_COUNT, LocalMinimaContext
from ui.scene.expression import POINTER_POSITION, Expression, Value, clamp_value, create_variable
from ui.scene.scene import Gestures
from ui.session.settings import SettingValues

CURVE_STARTS = ((-3.7,), (-1.4,), (0.0,), (0.8,), (1.1,), (3.8,))
SURFACE_STARTS = ((-3.4, 3.2), (-0.2, 3.2), (0.6, 3.4), (2.0, 2.0), (3.2, -1.2), (-2.8, -2.6))


def validate_starts(context: LocalMinimaContext) -> SettingValues:
    """Raise unless each start has one value for each parameter of the view. It adds no defaults.

    It runs while the settings are resolved, so neither the scene nor a handler receives an invalid start.
    """
    if context.settings.view == "curve":
        parameter_count = 1
        template = "Here a start is one number, θ₁. Put semicolons between starts, as in -3; 1.5."
    else:
        parameter_count = 2
        template = "Here a start is two numbers, θ₀ and θ₁. Put semicolons between starts, as in -1,2; 3,0."
    if any(len(start) != parameter_count for start in context.settings.starts):
        raise InvalidSettingError("starts", format_message(template))
    return {}


def create_start_variables(context: LocalMinimaContext) -> list[Pair]:
    """Return each start's θ as the variables that its gesture sets. In the one-parameter view, θ₀ is 0."""
    starts: list[list[Value]] = [
        [create_variable(f"start{index}.{axis}", value) for axis, value in zip("xy", start, strict=False)]
        for index, start in enumerate(context.settings.starts)
    ]
    return [(start[0] if len(start) > 1 else 0.0, start[-1]) for start in starts]


def build_start_gestures(context: LocalMinimaContext) -> Gestures:
    position = dict(zip("xy", map(_snap_coordinate, POINTER_POSITION), strict=True))
    return {
        f"start{index}": {f"start{index}.{axis}": position[axis] for axis in "xy"[: len(start)]}
        for index, start in enumerate(context.settings.starts)
    }


def _snap_coordinate(value: Value) -> Expression:
    """Round `value` to two decimals, inside the chart."""
    return clamp_value(Expression("floor", value * 100 + 0.5) / 100, -HALF_WIDTH, HALF_WIDTH)


def _add_start(context: LocalMinimaContext, value: list[float]) -> SettingValues:
    starts = context.settings.starts
    if len(starts) >= MAX_START_COUNT:
        template = "There is room for {limit} starts. Drag one, or remove some under More."
        raise InputError(format_message(template, limit=MAX_START_COUNT))
    return {"starts": [*starts, _convert_position(context, value)]}


def _move_start(context: LocalMinimaContext, value: list[float], index: int) -> SettingValues:
    starts = list(context.settings.starts)
    if index >= len(starts):
        raise InputError(format_message("Start {n} has been removed.", n=index + 1))
    starts[index] = _convert_position(context, value)
    return {"starts": starts}


def _keep_last_start(context: LocalMinimaContext) -> SettingValues:
    return {"starts": context.settings.starts[-1:]}


def _convert_position(context: LocalMinimaContext, position: list[float]) -> tuple[float, ...]:
    """Return the start at a pointer's `position` on the chart. In the one-parameter view, its y is ignored."""
    parameter_count = len(context.settings.starts[0])
    return tuple(float(_snap_coordinate(value).values) for value in position[:parameter_count])


HANDLERS: Handlers = {
    "drop": _add_start,
    "clear": _keep_last_start,
    # The pattern "start{index}" would also match the field "starts".
    **{f"start{index}": partial(_move_start, index=index) for index in range(MAX_START_COUNT)},
}
