"""The grid view of a table, and user overrides."""

import pytest

from core import Ambiguous, InputError
from core.table import Row, open_table

TWO_TABLES = b"Results\n\nn,a,b,c\nAl,1,2,7\nBo,3,NA,4\nCy,4,9,6\nTotal,8,11,17\n\nn,d,e,f\nDi,5,6,1\nEd,7,9,3\n"


@pytest.fixture
def table():
    return open_table(TWO_TABLES, "data.csv")


def test_the_inferred_selection_and_its_window(table):
    assert (table.header, table.first, table.last, table.x, table.y) == (3, 4, 6, 1, 3)
    assert (table.height, table.several_pairs, table.problem) == (9, True, None)
    roles = [row.role for row in table.window()]
    assert roles == ["outside", "header", "used", "used", "used", "left out", "outside", "left out", "left out"]
    assert table.choose(y=2).window(table.position(5), rows=1) == [
        Row(5, ("Bo", "3", "NA", "4"), "left out", "“b” is missing: “NA”.")
    ]


def test_a_new_header_resets_the_range(table):
    second = table.choose(first=5, last=6).choose(header=9)
    assert (second.columns, second.first, second.last) == (("n", "d", "e", "f"), 10, 11)
    assert second.left_out().rows[0] == (4, "It is above the first row in use.")
    assert table.dataset().m == 3


def test_a_range_lists_the_rows_outside_it(table):
    subset = table.choose(first=5, last=6)
    assert subset.dataset().x.tolist() == [3, 4]
    assert [number for number, _ in subset.left_out().rows] == [4, 7, 10, 11]


def test_a_header_can_be_made_an_example_and_an_example_a_header():
    years = open_table(b"Town,2019,2020\nA,1,2\nB,3,5", "data.csv")
    assert years.left_out().rows == ((1, "It holds the column names."),)
    assert years.choose(header=0).dataset().x.tolist() == [2019, 1, 3]
    assert open_table(b"7,8\n1,2\n3,5", "data.csv").choose(header=1).columns == ("7", "8")


def test_a_trailing_row_classified_as_a_summary_can_be_kept():
    table = open_table(b"n,a,b\nAl,1,2\nBo,3,5\nCount,4,9", "data.csv")
    assert (table.last, table.choose(last=4).dataset().m) == (3, 3)


def test_a_failed_inference_can_be_overridden():
    table = open_table(b"a,b\n" + b"soon,later\n" * 9 + b"1,2\n3,5\n" + b"soon,later\n" * 9, "data.csv")
    assert (table.x, table.height) == (None, 21)
    assert isinstance(table.problem, InputError)
    assert table.choose(x=0, y=1).dataset().y.tolist() == [2, 5]
    assert table.choose(first=11, last=12).dataset().y.tolist() == [2, 5]


def test_the_grid_shows_while_a_question_is_open():
    table = open_table(b"a;b\n1.200;5\n2.300;6", "data.csv")
    assert isinstance(table.problem, Ambiguous)
    assert table.window()[1].cells == ("1.200", "5")
    assert table.answer(table.problem.key, ",").dataset().x.tolist() == [1200, 2300]


def test_columns_can_be_renamed(table):
    renamed = table.rename(1, " size ").rename(3, "size")
    assert (renamed.dataset().x_label, renamed.dataset().y_label) == ("size", "size (2)")
    assert renamed.rename(1, "").columns == ("n", "a", "b", "size")


def test_choices_can_be_reapplied(table):
    updated = table.choose(header=9, last=10, x=2, y=1).rename(2, "Größe").answer("decimal", ",")
    reopened = open_table(TWO_TABLES, "data.csv", updated.choices)
    assert (reopened.dataset().x_label, reopened.dataset().x.tolist()) == ("Größe", [6])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": 9}, "no column 10"),
        ({"header": 2}, "Row 2 is empty"),
        ({"header": 10**30}, "is empty"),
        ({"first": 6, "last": 4}, "no rows"),
        ({"first": 99}, "no rows"),
        ({"x": 0}, "No row has numbers"),
    ],
)
def test_invalid_choices_set_problem_and_keep_the_grid(table, changes, cause):
    updated = table.choose(**changes)
    assert cause in str(updated.problem)
    assert len(updated.window()) == 9


def test_excluded_rows_are_paginated():
    table = open_table(b"1,2\n3,NA\n" * 250, "data.csv")
    pages = [table.left_out(skip=skip).rows for skip in (0, 100, 200)]
    assert [number for page in pages for number, _ in page] == list(range(2, 501, 2))


def test_nbytes_is_proportional_to_the_file_size():
    content = b"1.25,2.5\n" * 10_000
    assert len(content) < open_table(content, "data.csv").nbytes < 5 * len(content)
