"""The table that shows how each pasted number was read, and the handlers that reassign one or a column."""

from dataclasses import replace

from core import InputError
from core.homework import Diagnosis
from core.homework.parsing.annotations import Annotations
from core.text.formatting import format_message
from ui.lessons.homework.answers import MAX_OUTPUT_LENGTH, StoredOutput, check_answer
from ui.lessons.homework.settings import ROLE_IDS, HomeworkContext, parse_role_overrides
from ui.scene.widgets import Button, Disclosure, Group, Paragraph, Row, Select, Table, TextField, Widget
from ui.session.parsers import create_integer_parser
from ui.session.url_state import StateUpdate

_PAGE_SIZE, _MAX_COLUMN_COUNT = 8, 12
_MAX_CONTEXT_LENGTH, _MAX_NUMBER_LENGTH = 12, 11
_IDS_BY_ROLE = {role: role_id for role_id, role in ROLE_IDS.items()}


def build_number_table(context: HomeworkContext, diagnosis: Diagnosis) -> list[Widget]:
    numbers, text = diagnosis.numbers, StoredOutput(context, "my_output").text
    if not numbers:
        return []
    widgets: list[Widget] = []
    if columns := numbers.list_columns()[:_MAX_COLUMN_COUNT]:
        rows = [
            Row(
                [
                    _format_excerpt(text, numbers, int(indices[0])),
                    _build_role_select(numbers, int(indices[0]), len(indices)),
                    format_message("{n}", n=len(indices)),
                ]
            )
            for indices in columns
        ]
        header = [format_message(name) for name in ("Column", "Read as", "Rows")]
        widgets.append(Table(header, rows, format_message("How each column was read"), "words"))

    first = min(_get_first_index(context, diagnosis, numbers), len(numbers) - 1)
    rows = [
        Row(
            [
                _format_excerpt(text, numbers, index),
                _build_role_select(numbers, index),
                "" if numbers[index].step is None else format_message("{n}", n=numbers[index].step),
            ],
            "alert"
            if numbers[index].step == diagnosis.first_difference and numbers[index].role in diagnosis.differing
            else "",
        )
        for index in range(first, min(first + _PAGE_SIZE, len(numbers)))
    ]
    header = [format_message(name) for name in ("Number", "Read as", "At step")]
    widgets.append(Table(header, rows, format_message("How each number was read"), "words"))
    buttons: list[Widget] = []
    if len(numbers) > _PAGE_SIZE:
        buttons += [
            Button("my_number", format_message("Earlier"), max(first - _PAGE_SIZE, 0) + 1, first > 0),
            Button("my_number", format_message("Later"), first + _PAGE_SIZE + 1, first + _PAGE_SIZE < len(numbers)),
            TextField("show-line", format_message("from line"), str(numbers[first].line + 1), 4),
        ]
    if context.settings.my_roles:
        buttons.append(Button("my_roles", format_message("Undo my changes"), ""))
    introduction = Paragraph(format_message("If a number was read wrongly, choose what it is."), "quiet")
    return [Disclosure(format_message("How each number was read"), [introduction, *widgets, Group(buttons)])]


def reassign_number(context: HomeworkContext, index: int, value: str) -> StateUpdate:
    return _apply_overrides(context, dict(context.settings.role_overrides) | {f"n{index}": value})


def reassign_column(context: HomeworkContext, index: int, value: str) -> StateUpdate:
    """It replaces earlier changes to single numbers of the column."""
    replaced = {f"n{position}" for position, number in enumerate(_require_numbers(context)) if number.column == index}
    overrides = {key: role for key, role in context.settings.role_overrides.items() if key not in replaced}
    return _apply_overrides(context, overrides | {f"c{index}": value})


def show_line(context: HomeworkContext, value: str) -> StateUpdate:
    line = create_integer_parser(1, MAX_OUTPUT_LENGTH)(value, format_message("The line"))
    return StateUpdate({"my_number": _require_numbers(context).find_line(line - 1) + 1})


def _apply_overrides(context: HomeworkContext, overrides: dict[str, str]) -> StateUpdate:
    """Raises `InputError` if the output cannot be read with `overrides`, so that the table stays."""
    text = parse_role_overrides(",".join(f"{key}:{role}" for key, role in overrides.items()), "The changes")
    result = check_answer(context)
    first = _get_first_index(context, result, result.numbers) if isinstance(result, Diagnosis) and result.numbers else 0
    _require_numbers(replace(context, settings=replace(context.settings, my_roles=text)))
    return StateUpdate({"my_roles": text, "my_number": first + 1})


def _require_numbers(context: HomeworkContext) -> Annotations:
    result = check_answer(context)
    if not isinstance(result, Diagnosis) or not result.numbers:
        raise InputError(result if isinstance(result, str) else format_message("Paste your program's output first."))
    return result.numbers


def _get_first_index(context: HomeworkContext, diagnosis: Diagnosis, numbers: Annotations) -> int:
    """The default page starts at the line of the first difference."""
    if context.settings.my_number:
        return context.settings.my_number - 1
    index = numbers.find_step(diagnosis.first_difference or 0)
    return 0 if index < _PAGE_SIZE else max(numbers.find_line(numbers[index].line), index - 2)


def _build_role_select(numbers: Annotations, index: int, column_length: int = 0) -> Select:
    """Return the control for number `index`, or for its column if `column_length` is given."""
    number = numbers[index]
    action = f"read-column-{number.column}" if column_length else f"read-number-{index}"
    template = "Column {column} is read as" if column_length else "Number {n}, on line {line}, is read as"
    label = format_message(template, column=number.column + 1, n=index + 1, line=number.line + 1)
    options = [(role_id, format_message(name)) for role_id, name in ROLE_IDS.items()]
    if number.is_unclear:  # Every role is then a change, which the student can choose.
        return Select(action, label, "", [("", format_message("not clear")), *options], is_label_hidden=True)
    return Select(action, label, _IDS_BY_ROLE[number.role], options, is_label_hidden=True)


def _format_excerpt(text: str, numbers: Annotations, index: int) -> str:
    """Return number `index` of `text`, after the end of the words that precede it on its line."""
    number = numbers[index]
    previous_end = numbers[index - 1].end if index else 0
    prefix = " ".join(text[previous_end : number.start].rpartition("\n")[2].split()).lstrip(",;|)] ")
    digits = text[number.start : number.end]
    if len(digits) > _MAX_NUMBER_LENGTH and "e" not in digits.lower():
        digits = digits[: _MAX_NUMBER_LENGTH - 1] + "…"
    prefix = prefix if len(prefix) <= _MAX_CONTEXT_LENGTH else "…" + prefix[1 - _MAX_CONTEXT_LENGTH :]
    return format_message("{excerpt}", excerpt=f"{prefix} {digits}".strip())
