"""Group the numbers of an output into columns: the numbers that one print statement writes at one position."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from .labels import ANY_QUANTITY, IGNORED, THETA, Certainty, Label, Phrase, PhraseParser, Timing
from .tokens import Number, Role

_MAX_LINE_WIDTH, _MAX_VECTOR_WIDTH = 8, 4
"""A longer line, or a longer list in brackets, is the history of one quantity."""
_MAX_BRACKET_DEPTH = 8
_UNKNOWN_ROLE: tuple[Certainty, ...] = ("bare", "named", "mentioned", "prose")

type _Tree = list[Number | _Tree]


@dataclass(eq=False)
class Column:
    label: Label
    certainty: Certainty
    timing: Timing = ""
    is_vector: bool = False
    """Whether it is an element of a vector, whose conventional order is θ₀, θ₁."""
    follows_ellipsis: bool = False
    numbers: list[Number] = field(default_factory=list)


@dataclass
class _Row:
    numbers: list[Number]
    history_index: int | None = None
    """For an element of a list of steps, the index of the list's first number."""


def group_columns(numbers: list[Number], overrides: Mapping[int, Role]) -> list[Column]:
    """Return the columns in order of first appearance. `overrides` maps the index of a column to its role."""
    builder = _ColumnBuilder()
    for phrase, run, step_line in _split_runs(numbers):
        builder.add_run(phrase, run, step_line)
    for number in numbers:
        if number.role in ("step", "ignored"):
            builder.add_number(number.role if number.role == "step" else number.index, number, (number.role,))
    columns = sorted(builder.columns.values(), key=lambda column: column.numbers[0].index)
    _resolve_unlabelled(columns)
    for index, role in overrides.items():
        if 0 <= index < len(columns):
            columns[index] = replace(columns[index], label=(role,), certainty="labelled", is_vector=False)
    return columns


def _split_runs(numbers: list[Number]) -> Iterator[tuple[Phrase, list[Number], int | None]]:
    """Yield each sequence of values with no word or step between them, its phrase, and the line of a step before it."""
    parser = PhraseParser({number.prefix for number in numbers})
    phrase, run, line_phrase = Phrase(), list[Number](), Phrase()
    step_line = next_step_line = None
    for number in numbers:
        if number.role in ("step", "ignored"):
            next_step_line = number.line if number.role == "step" else next_step_line
            continue
        next_phrase = parser.parse_prefix(number.prefix, is_first=not run)
        is_new_line = not run or run[-1].line != number.line
        if next_phrase or not run or next_step_line is not None or (is_new_line and number.role):
            if run:
                yield phrase, run, step_line
            phrase, run, step_line, next_step_line = next_phrase or Phrase(), [], next_step_line, None
            if is_new_line:
                line_phrase = phrase
            elif line_phrase.is_reference and len(phrase.key) == 1:  # "Expected w = 2, b = 3"
                phrase = Phrase(line_phrase.key + phrase.key, (IGNORED,), "labelled")
            elif line_phrase.timing and not phrase.timing:  # "Initial w = 0, b = 0"
                phrase = replace(phrase, timing=line_phrase.timing)
        elif is_new_line:
            line_phrase = Phrase()
        run.append(number)
    if run:
        yield phrase, run, step_line


class _ColumnBuilder:
    def __init__(self) -> None:
        self.columns: dict[Hashable, Column] = {}
        self._vector_widths: dict[Number, int] = {}
        self._ellipsis_count = 0

    def add_number(self, key: Hashable, number: Number, label: Label, phrase: Phrase | None = None) -> None:
        if key not in self.columns:
            certainty, timing = (phrase.certainty, phrase.timing) if phrase else ("labelled", "")
            is_vector = number in self._vector_widths or (label == THETA and bool(phrase and phrase.labels[1:]))
            self.columns[key] = Column(label, certainty, timing, is_vector, self._ellipsis_count > 0)
        self.columns[key].numbers.append(number)

    def add_run(self, phrase: Phrase, run: list[Number], step_line: int | None) -> None:
        if len(run) == len(phrase.labels) == 1 and not run[0].role and not _has_ellipsis(run[0]):
            self._add_rows(phrase, phrase.labels, [_Row(run)])
            return
        if run[0].role:  # An equation.
            for number in run[:2]:
                label = IGNORED if phrase.is_reference or not number.role else (number.role,)
                self.add_number(
                    (phrase.key, number.role), number, label, Phrase(timing=phrase.timing, certainty="labelled")
                )
            phrase, run = Phrase(), run[2:]
        lines = [self._split_rows(line, _MAX_LINE_WIDTH) for line in _parse_brackets(run)]
        is_column = len(lines) > 1 and all(len(line) == len(line[0].numbers) == 1 for line in lines[:2])
        vertical_count = (
            len(phrase.labels) if phrase.labels else len(lines) * (step_line is not None and phrase.key == ())
        )
        if (
            is_column and 1 < vertical_count <= 3 and step_line != run[0].line
        ):  # A vector with one element on each line.
            lines[:vertical_count] = [
                [_Row([n for line in lines[:vertical_count] for row in line for n in row.numbers])]
            ]
        # A label on the line of its numbers does not apply to later lines.
        is_inline = bool(lines) and not phrase.is_heading and (phrase.key or step_line == run[0].line)
        for section in (lines[:1], lines[1:]) if is_inline else (lines,):
            for _, table in groupby((row for line in section for row in line), self._get_shape):
                self._add_table(phrase, list(table))
                phrase = Phrase()

    def _get_shape(self, row: _Row) -> Hashable:
        is_bracketed = row.numbers[0].prefix.rstrip().endswith(("[", "(")) and row.history_index is None
        return len(row.numbers), is_bracketed, row.history_index

    def _add_table(self, phrase: Phrase, rows: list[_Row]) -> None:
        labels, first_row = phrase.labels, rows[0].numbers
        width = len(first_row)
        if width > 1 and len(phrase.cells) in (width, width - first_row[0].text.isdigit()):
            labels = (ANY_QUANTITY,) * (width - len(phrase.cells)) + phrase.cells  # A frame's index has no header.
            phrase = replace(phrase, certainty="labelled", key=("table",))
        elif labels == (IGNORED,):
            labels *= width
        elif len(labels) == 1 and width > 1 and self._vector_widths.get(first_row[0]) == width:
            if "J" in labels[0]:
                rows = [_Row([number], first_row[0].index) for row in rows for number in row.numbers]
            else:
                labels = (THETA,) * width if width == 2 else (ANY_QUANTITY,) * width
        elif labels == (THETA, THETA) and (width == 1 or self._vector_widths.get(first_row[0], 2) != 2):
            labels = (THETA[::-1],) if width == len(rows) == 1 else (ANY_QUANTITY,) * width
        self._add_rows(phrase, labels[-len(rows[0].numbers) :], rows)

    def _add_rows(self, phrase: Phrase, labels: tuple[Label, ...], rows: list[_Row]) -> None:
        shape = self._get_shape(rows[0])
        for row in rows:
            self._ellipsis_count += _has_ellipsis(row.numbers[0])
            for position, number in enumerate(row.numbers):
                key = phrase.key, phrase.timing, shape, position, self._ellipsis_count
                if position < len(labels) and labels[position] != ANY_QUANTITY:
                    self.add_number(key, number, labels[position], phrase)
                else:
                    label = THETA if self._vector_widths.get(number) == 2 else ANY_QUANTITY
                    if len(row.numbers) == 1 and row.history_index is not None:
                        label = ("J", "θ₁", "θ₀")
                    certainty: Certainty = phrase.certainty if phrase.certainty in _UNKNOWN_ROLE else "bare"
                    self.add_number(key, number, label, Phrase(certainty=certainty, timing=phrase.timing))

    def _split_rows(self, tree: _Tree, max_width: int) -> list[_Row]:
        """Return `tree` as one row if it is short, and otherwise as one row for each element."""
        numbers = list(_flatten_tree(tree))
        children = [child for child in tree if isinstance(child, list)]
        if len(tree) == len(children) == 1:
            return self._split_rows(children[0], _MAX_VECTOR_WIDTH)
        child_rows = [self._split_rows(child, _MAX_VECTOR_WIDTH) for child in children]
        is_flat = len(numbers) == len(tree)
        is_matrix = max_width == _MAX_VECTOR_WIDTH and not is_flat and len(children) == len(tree)
        is_matrix = is_matrix and len({len(rows[0].numbers) for rows in child_rows}) == 1
        is_short = len(numbers) <= max_width and not any(map(_has_ellipsis, numbers[1:]))
        if is_short and not is_matrix and all(len(rows) == 1 for rows in child_rows):
            if is_flat and len(numbers) > 1 and max_width == _MAX_VECTOR_WIDTH and "[" in numbers[0].prefix[-8:]:
                self._vector_widths.update(dict.fromkeys(numbers, len(numbers)))
            return [_Row(numbers)]
        if is_flat:
            return [_Row([number], numbers[0].index) for number in numbers]
        if is_matrix and all(len(rows) == 1 for rows in child_rows):
            return [_Row(rows[0].numbers, numbers[0].index) for rows in child_rows]
        rows, remaining = list[_Row](), iter(child_rows)
        for is_list, items in groupby(tree, lambda item: isinstance(item, list)):
            if is_list:
                rows += [row for _ in items for row in next(remaining)]
            else:
                rows.append(_Row(list(_flatten_tree(list(items)))))
        return rows


def _parse_brackets(run: list[Number]) -> list[_Tree]:
    """Return one tree for each line of `run`. A line continues until its brackets close."""
    lines: list[_Tree] = []
    stack: list[_Tree] = []
    for number in run:
        marks = number.prefix if stack else "\n" + number.prefix[len(number.prefix.rstrip(" \t\n[(")) :]
        for mark in marks:
            if mark == "\n" and len(stack) <= 1:
                stack = [[]]
                lines.append(stack[0])
            elif mark in "[(" and len(stack) < _MAX_BRACKET_DEPTH:
                stack.append([])
                stack[-2].append(stack[-1])
            elif mark in "])" and len(stack) > 1 and not stack.pop():
                stack[-1].pop()  # Empty brackets.
        stack[-1].append(number)
    return [line for line in lines if line]


def _flatten_tree(tree: _Tree) -> Iterator[Number]:
    for item in tree:
        yield from _flatten_tree(item) if isinstance(item, list) else (item,)


def _has_ellipsis(number: Number) -> bool:
    """Return whether rows are omitted before `number`, as NumPy omits the middle of a long array."""
    return (".." in number.prefix or "…" in number.prefix) and any(
        line.strip(" ,[(").startswith(("..", "…")) for line in number.prefix.split("\n")
    )


def _resolve_unlabelled(columns: list[Column]) -> None:
    """Find the step counters, and the counts and the numbers in prose that can be skipped beside other values."""
    result_roles = {each.label[0] for each in columns if each.certainty == "labelled" and each.timing != "initial"}
    has_theta = bool(result_roles & set(THETA))
    has_decimals = any(
        not number.text.isdigit() for column in columns if column.label != IGNORED for number in column.numbers
    )
    columns_by_line: dict[int, list[Column]] = {}
    for column in columns:
        if column.label != IGNORED:
            columns_by_line.setdefault(column.numbers[-1].line, []).append(column)
    for column in columns:
        if column.certainty not in _UNKNOWN_ROLE:
            continue
        neighbours = columns_by_line.get(column.numbers[-1].line, [])
        if (
            len(neighbours) > 1
            and all(other.label != ("step",) for other in neighbours)
            and _is_counter(column, neighbours)
        ):
            column.label, column.certainty = ("step",), "labelled"
        elif not column.is_vector and (has_theta or len(neighbours) == 1) and len(columns_by_line) > 1:
            is_count = has_decimals and all(number.text.isdigit() for other in neighbours for number in other.numbers)
            if column.certainty != "named" and (is_count or column.certainty == "prose"):
                column.label, column.certainty = IGNORED, "labelled"


def _is_counter(column: Column, neighbours: list[Column]) -> bool:
    texts = [number.text.removesuffix(".0").removesuffix(".") for number in column.numbers]
    if not all(text.isdigit() and len(text) < 14 for text in texts):
        return False
    differences = [int(later) - int(earlier) for earlier, later in pairwise(texts)]
    if len(differences) > 1 and len(set(differences)) == 1:
        return differences[0] > 0
    is_only_integer = all(other.numbers[-1].text.isdigit() == (other is column) for other in neighbours)
    return is_only_integer and not column.is_vector and (min(differences) > 0 if differences else len(neighbours) > 3)
