"""Round-trip and invariant properties of the table reader."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import Ambiguous, Dataset, InputError, read_table
from core.table import Choices, open_table, write_table

cents = st.integers(-(10**9), 10**9)
STYLES = {
    "plain": lambda v: f"{v:.2f}",
    "exponent": lambda v: f"{v:.12e}",
    "thousands": lambda v: f"{v:,.2f}",
    "dollars": lambda v: f"(${-v:,.2f})" if v < 0 else f"${v:,.2f}",
    "percent": lambda v: f"{v:.2f}%",
    "decimal comma": lambda v: f"{v:.2f}".replace(".", ","),
    "euros": lambda v: f"{v:,.2f}€".translate(str.maketrans(",.", ".,")),
}


@settings(max_examples=150)
@given(
    rows=st.lists(st.tuples(cents, cents | st.none()), min_size=1, max_size=12),
    style=st.sampled_from(sorted(STYLES)),
    separator=st.sampled_from([",", ";", "\t", "|", "aligned"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    preamble=st.sampled_from([[], ["Results 2024", ""], ["# made by a logger, version 2"]]),
    missing_marker=st.sampled_from(["NA", "***", "#N/A", "?", "-"]),
    extras=st.sets(st.sampled_from(["header", "labels", "blank", "trailing", "total"])),
)
def test_any_format_round_trips(rows, style, separator, quoting, encoding, line_end, preamble, missing_marker, extras):
    rows = [(150, -275), (-(10**10), 10**10), *rows]
    cells = [[missing_marker if v is None else STYLES[style](v / 100) for v in row] for row in rows]
    if "header" in extras:
        cells.insert(0, ["Größe", "Preis €"])
    if "labels" in extras:
        cells = [["Zoë Lee", *row] for row in cells]
        cells += [["Total", cells[-2][1], cells[-2][1]]] * ("total" in extras)
    if separator == "aligned":
        lines = ["".join(cell.rjust(24) for cell in row) for row in cells]
    else:
        stream = io.StringIO()
        writer = csv.writer(stream, delimiter=separator, quoting=quoting)
        writer.writerows(row + [""] * ("trailing" in extras) for row in cells)
        lines = stream.getvalue().splitlines()
    lines[2:2] = [""] * ("blank" in extras)

    data = read_table(line_end.join([*preamble, *lines, ""]).encode(encoding), "data.csv").dataset()
    assert np.column_stack([data.x, data.y]).tolist() == [[x / 100, y / 100] for x, y in rows if y is not None]
    if "header" in extras:
        assert (data.x_label, data.y_label) == ("Größe", "Preis €")


values = st.one_of(
    st.integers(0, 6).map(float),
    st.integers(-9999, 9999).map(lambda n: n / 1000),
    st.floats(-1e70, 1e70).filter(lambda v: v == 0 or abs(v) > 1e-50),
)
labels = st.text(max_size=8) | st.sampled_from(
    ["x", "y", "X1", "2020", "1.5", "NA", "=1+1", "@a", "# a", "a,b", "a;b", "a\t1\t2", "id", "kg", "Total"]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(values, values), min_size=1, max_size=8), labels, labels)
@example([(1, 2), (2, 4), (3, 6), (6, 12)], "x", "y")
@example([(1, 2), (2, 4), (3, 6), (6, 12), (7, 1)], "y", "x")
@example([(20200101, -0.0), (20200202, 1.234)], "date", "date")
def test_the_export_round_trips_bit_for_bit(rows, x_label, y_label):
    data = Dataset(*zip(*rows, strict=True), x_label, y_label)
    reloaded = read_table(write_table(data), "data.csv").dataset()
    assert (reloaded.x.tobytes(), reloaded.y.tobytes()) == (data.x.tobytes(), data.y.tobytes())


@pytest.mark.parametrize("label", ["=1+1", "+a", "-a", "@a", "\t=a"])
def test_a_formula_as_a_label_stays_text(label):
    content = write_table(Dataset([1], [2], label, "Größe"))
    assert next(csv.reader(content.decode("utf-8-sig").splitlines())) == ["'" + label.strip(), "Größe"]
    assert read_table(content, "data.csv").columns == (label.strip(), "Größe")


def generate_irregular_rows(rng):
    """Return numeric rows mixed with titles, headings, missing values, totals, comments and blank lines."""
    width = int(rng.integers(2, 5))
    words = ["", "", "NA", "absent", "Total", "Mean", "Max", "size", "price", "error", "# note", "cm"]
    rows = []
    for _ in range(rng.integers(1, 25)):
        numeric_fraction = rng.choice([1, 1, 1, 0.7, 0])
        row = [str(rng.integers(-3, 9)) if rng.random() < numeric_fraction else rng.choice(words) for _ in range(width)]
        rows.append(row if rng.random() < 0.8 else row[: rng.integers(2)] + [""] * width)
    return [(row + [""] * width)[:width] for row in rows]


@pytest.mark.parametrize("seed", range(6))
def test_every_row_with_both_numbers_is_used_or_listed(seed):
    rng = np.random.default_rng(seed)
    checked_count = 0
    for _ in range(60):
        rows = generate_irregular_rows(rng)
        header, first, last = (int(rng.integers(len(rows) + 1)) if rng.random() < 0.3 else None for _ in range(3))
        x, y = rng.permutation(len(rows[0]))[:2].tolist() if rng.random() < 0.5 else (None, None)
        content = "\n".join(map(str(rng.choice([",", ";", "\t"])).join, rows)).encode()
        choices = Choices(None, header, first, last, x, y, answers=(("direction", "down"),))
        table = open_table(content, "data.csv", choices)
        while isinstance(question := table.problem, Ambiguous):
            table = table.answer(question.key, str(rng.choice(list(question.choices))))
        if table.x is None:
            continue
        pairs = {n: (row[table.x], row[table.y]) for n, row in enumerate(rows, 1)}
        pairs = {n: [int(v) for v in pair] for n, pair in pairs.items() if all(v.lstrip("-").isdigit() for v in pair)}
        excluded = dict(table.left_out().rows)
        used = [row.number for row in table.window(rows=100) if row.role == "used"]
        assert all(excluded.values())
        assert used == [n for n in pairs if n not in excluded]
        if table.problem is None:
            data = table.dataset()
            assert np.column_stack([data.x, data.y]).tolist() == [pairs[n] for n in used]
            checked_count += 1
    assert checked_count > 25


TOKENS = [
    *"0129,,,;\t|  \n\n\n\r\"'.-e$%#()[]:/=\0é",
    *["1,2\n", "3 4\n", "1.234", "1e999", "NA", "x", "y", "Total", "Max", " kg", "\n\n", "a,b\n"],
    *["2020-01-31", "1/2/03", "0000-00-00", "9999-12-31 23:59-12", "10:30", "Jan-20"],
]


@settings(max_examples=300)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(TOKENS), max_size=40).map("".join).map(str.encode))
def test_any_bytes_give_a_table_or_an_input_error(content):
    with suppress(InputError):
        table = open_table(content, "data.csv")
        assert len(set(table.columns)) == len(table.columns)
        assert all(len(row.cells) == len(table.columns) for row in table.window())
        for column in table.usable:
            with suppress(InputError):
                table.left_out(column)
                table.dataset(column)
