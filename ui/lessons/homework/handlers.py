"""The request handlers of the Homework page."""

from core import InputError
from core.text.formatting import format_message
from ui.framework.actions import Handlers
from ui.lessons.homework import number_table, practice
from ui.lessons.homework.answers import StoredOutput
from ui.lessons.homework.settings import ANSWER_KEYS, HomeworkContext
from ui.session.url_state import StateUpdate


def _paste_output(context: HomeworkContext, value: str) -> StateUpdate:
    """The indices of reassigned numbers refer to the previous text, so a new text drops them."""
    output = StoredOutput(context, "my_output")
    cleared = {} if value.strip() == output.text else {"my_roles": None, "my_number": None}
    return StateUpdate({**output.store_text(value).changes, **cleared})


def _paste_test_output(context: HomeworkContext, value: str) -> StateUpdate:
    return StoredOutput(context, "my_test").store_text(value)


def _require_answer(context: HomeworkContext) -> None:
    settings = context.settings
    _require_any(settings.my_theta0, settings.my_theta1, settings.my_cost, settings.my_output)


def _require_test_output(context: HomeworkContext) -> None:
    _require_any(context.settings.my_test)


def _require_any(*field_values: str) -> None:
    """A field is checked on blur, so a Check button only has to report that every field is empty."""
    if not any(field_values):
        raise InputError(format_message("There is nothing to check yet. Give the numbers that you got."))


def _clear_answers(_context: HomeworkContext) -> StateUpdate:
    return StateUpdate(dict.fromkeys(ANSWER_KEYS))


HANDLERS: Handlers = {
    "paste": _paste_output,
    "paste-test": _paste_test_output,
    "read-number-{index}": number_table.reassign_number,
    "read-column-{index}": number_table.reassign_column,
    "show-line": number_table.show_line,
    "check": _require_answer,
    "check-test": _require_test_output,
    "clear": _clear_answers,
    "practise": practice.open_next_problem,
    "own-exercise": practice.restore_own_exercise,
}
