"""Request handlers: the functions that a control's or a handle's action calls, and their results."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from core import InputError
from core.text.formatting import format_message
from ui.session.settings import SettingValues
from ui.session.url_state import StateUpdate


class Download(Struct):
    name: str
    mime: str
    content: bytes
    continuation: str = ""
    """If `content` is only a part of the file, the value for which the action "save-more" returns the next part."""


class SharedLink(Struct):
    """A link for the user to copy."""

    page: str
    query: str
    note: str = ""


type ActionResult = StateUpdate | SettingValues | Download | SharedLink | None
type Handler = Callable[..., ActionResult]
"""A function of the context that may change the session, and raises `InputError` to reject the action.

After the context it declares, by name, any of `value`, `tick`, `is_final` and the parameters of its action pattern.
Each is converted to its annotated type. The request may come from a scene that is out of date, so a handler checks
its own preconditions.
"""
type Handlers = Mapping[str, Handler]
"""Handlers by action name, or by a pattern with parameters such as "point-{row}"."""


@dataclass(frozen=True)
class Action:
    name: str
    value: object = None
    tick: int = 0
    """The playhead's position."""
    is_final: bool = True
    """False for each pointer move of a drag, and true for its release."""


def bind_handler(handlers: Handlers, action: Action) -> Callable[[object], ActionResult] | None:
    """Return the first handler that matches `action`, with all its arguments bound except the context."""
    for pattern, handler in handlers.items():
        if match := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>\\w+)", pattern), action.name):
            available = {"value": action.value, "tick": action.tick, "is_final": action.is_final, **match.groupdict()}
            _, *parameters = inspect.signature(handler).parameters.values()
            arguments = {
                parameter.name: _convert_argument(action.name, available[parameter.name], parameter.annotation)
                for parameter in parameters
                if parameter.name in available
            }
            return lambda context: handler(context, **arguments)
    return None


def _convert_argument(action_name: str, value: object, annotation: object) -> object:
    if isinstance(annotation, type) and type(value) is annotation:
        return value
    try:
        return msgspec.convert(value, annotation, strict=False)
    except msgspec.ValidationError as error:
        message = "The action {action} has an invalid value: {cause}."
        raise InputError(format_message(message, action=action_name, cause=error)) from None
