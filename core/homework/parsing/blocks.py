"""Group columns into blocks. The series of a block were printed together, so they share their steps."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from ...errors import InputError
from ...quadratic_cost import Theta
from ...run import MAX_STEP_COUNT
from ...text.formatting import format_message
from .columns import Column
from .labels import IGNORED, THETA
from .tokens import Number, Role

MAX_ROW_COUNT = 20_001


@dataclass(frozen=True)
class Block:
    series: list[Column]
    """Parts of columns, of equal length."""
    counters: list[int] | None = None
    """The step number that the program printed for each row."""

    @property
    def row_count(self) -> int:
        return len(self.series[0].numbers)

    @property
    def last_index(self) -> int:
        return max(series.numbers[-1].index for series in self.series)


def group_blocks(columns: list[Column], number_roles: Mapping[int, Role], start: Theta) -> list[Block]:
    """Return the blocks of values in order. `number_roles` overrides the role of single numbers, by index."""
    counters, value_columns = list[Number](), list[Column]()
    for column in columns:
        is_value = column.label not in (IGNORED, ("step",))
        if is_value and (len(column.numbers) > 1 or column.numbers[0].index not in number_roles):
            value_columns.append(column)
        for number in column.numbers if number_roles or not is_value else ():
            role = number_roles.get(number.index, column.label[0])
            if role == "step":
                counters.append(number)
            elif role != "ignored" and number.index in number_roles and (not is_value or len(column.numbers) == 1):
                value_columns.append(Column((role,), "labelled", column.timing, numbers=[number]))
    if any(len(column.numbers) > MAX_ROW_COUNT for column in value_columns):
        message = "The log has more than {limit} rows. Paste its first lines only."
        raise InputError(format_message(message, limit=MAX_ROW_COUNT))
    counters.sort(key=lambda number: number.index)

    value_columns = _separate_cost_tests(value_columns, start)
    value_lines = {number.line for column in value_columns for number in column.numbers}
    parts = [part for column in value_columns for part in _attach_counters(column, counters, value_lines)]
    blocks: list[Block] = []
    for part in sorted(parts, key=lambda part: part.series[0].numbers[0].index):
        if block := next((block for block in blocks[:-4:-1] if _belongs_to(part, block, blocks[-1])), None):
            block.series.extend(part.series)
        else:
            blocks.append(part)
    return blocks


def _separate_cost_tests(columns: list[Column], start: Theta) -> list[Column]:
    """Handle "With theta = [-1; 2], cost = 54.2" before the result: it is step 0 if θ is `start`, or else no step."""
    if all(column.timing != "test" for column in columns):
        return columns
    values = [(number, column) for column in columns for number in column.numbers]
    values.sort(key=lambda pair: pair[0].index)
    later_thetas = [number.index for number, column in values if column.timing != "test" and "J" not in column.label]
    removed, at_start = set[Number](), list[Column]()
    for position in range(len(values) - 2):
        (first, column), (second, _), (cost, cost_column) = test = values[position : position + 3]
        is_before_result = bool(later_thetas) and cost.index < later_thetas[-1]
        if column.timing == "test" and first not in removed and "J" in cost_column.label and is_before_result:
            removed |= {first, second, cost}
            if sorted([float(first.text), float(second.text)]) == sorted(start):
                at_start += [replace(source, timing="initial", numbers=[number]) for number, source in test]
    remaining = (replace(column, numbers=[n for n in column.numbers if n not in removed]) for column in columns)
    return [*at_start, *(column for column in remaining if column.numbers)]


def _attach_counters(column: Column, counters: list[Number], value_lines: set[int]) -> Iterator[Block]:
    """Split `column` into the values that have a step number, and those before or after them."""
    if not counters:
        yield Block([column])
        return
    counter_indices = [counter.index for counter in counters]
    # A step number on an earlier line applies only to a column that follows nearly every step number.
    recurs = len(column.numbers) >= max(len(counters) - 1, 2)
    can_inherit = not column.timing and (recurs if len(counters) > 1 else counters[0].line not in value_lines)
    attached, unattached = list[tuple[Number, Number]](), list[tuple[Number, int]]()
    for number in column.numbers:
        position = bisect_left(counter_indices, number.index)
        previous = counters[position - 1] if position else None
        if previous and previous.line == number.line:
            attached.append((number, previous))
        elif position < len(counters) and counters[position].line == number.line:
            attached.append((number, counters[position]))
        elif previous and can_inherit and not (attached and attached[-1][1] is previous):
            attached.append((number, previous))
        else:
            unattached.append((number, position))
    if attached and max(Counter(counter.index for _, counter in attached).values()) > 2:  # A whole history.
        yield Block([column])
        return
    if attached:
        numbers = [number for number, _ in attached]
        yield Block([replace(column, numbers=numbers)], [_parse_counter(counter) for _, counter in attached])
    for _, group in groupby(unattached, lambda pair: pair[1] if attached else 0):
        yield Block([replace(column, numbers=[number for number, _ in group])])


def _parse_counter(counter: Number) -> int:
    value = float(counter.text)
    if not (0 <= value <= MAX_STEP_COUNT and value.is_integer()):
        message = "The step on line {line} is not a whole number from 0 to {limit}."
        raise InputError(format_message(message, line=counter.line + 1, limit=MAX_STEP_COUNT))
    return int(value)


def _belongs_to(part: Block, block: Block, last_block: Block) -> bool:
    """Return whether the one series of `part` was printed together with `block`."""
    (series,), previous = part.series, block.series[-1]
    if part.row_count != block.row_count or part.counters != block.counters:
        return False
    if part.row_count > 1:
        return series.numbers[0].index < block.series[0].numbers[1].index
    if block is not last_block or (series.label == previous.label and len(series.label) == 1):
        return False
    if series.numbers[0].line == previous.numbers[0].line:
        return series.timing == previous.timing
    is_pair = len(block.series) == 1 and previous.label[0] in THETA and series.label[0] in THETA
    is_unlabelled = len(block.series) < 3 and all(len(each.label) == 3 for each in (series, *block.series))
    return (is_pair or is_unlabelled) and series.timing in ("", previous.timing)
