"""The exception whose message is shown to users."""

import reprlib

from .text.formatting import format_message


class InputError(ValueError):
    """Invalid input. The message names the parameter, its value and the valid values."""


def create_argument_error(parameter: str, requirement: str, value: object) -> InputError:
    """Return the error for a library call whose `parameter` has a `value` that does not meet `requirement`."""
    message = "{parameter} must be {requirement}, got {value}."
    return InputError(format_message(message, parameter=parameter, requirement=requirement, value=reprlib.repr(value)))
