"""Parsing of text tables."""

import gc
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

from core import Ambiguous, InputError, read_table
from core.table.limits import MAX_BYTES, MAX_COLUMN_COUNT, MAX_ROWS


def read_text(text, **options):
    return read_table(text.encode(), "pasted.txt", **options)


def read_points(text, x=None, y=None, **options):
    data = read_text(text, **options).dataset(x, y)
    return list(zip(data.x.tolist(), data.y.tolist(), strict=True))


FORMATS = {
    "bare": "1,2\n3,5\n4,9",
    "spaces after commas": "a, b\n1, 2\n3, 5\n4, 9",
    "trailing separators": "a;b;;\n1;2;;\n3;5;;\n4;9;;\n;;;\n",
    "separator line": "sep=;\na;b\n1;2\n3;5\n4;9",
    "tabs as padding": "1\t\t2\n3\t5\n4\t\t9",
    "names with spaces": "Size in feet   Price in dollars\n1 2\n3 5\n4 9",
    "labels with spaces": "city   a   b\nNew York   1   2\nRome   3   5\nLa Paz   4   9",
    "labels with numbers": "Item 7\t1\t2\nItem 8\t3\t5\nItem 9\t4\t9",
    "printed by pandas": "   a  b\n0  1  2\n1  3  5\n2  4  9",
    "written by R": '"a" "b"\n"1" 1 2\n"2" 3 5\n"3" 4 9',
    "pandas' own names": ",0,1\n0,1,2\n1,3,5\n2,4,9",
    "markdown": "| a | b |\n|---|--:|\n| 1 | 2 |\n| 3 | 5 |\n| 4 | 9 |",
    "ruled": "+---+---+\n| a | b |\n+===+===+\n| 1 | 2 |\n+---+---+\n| 3 | 5 |\n+---+---+\n| 4 | 9 |\n+---+---+",
    "code fence": "```csv\na,b\n1,2\n3,5\n4,9\n```",
    "across": "x 1 3 4\ny 2 5 9",
    "across in markdown": "| x | 1 | 3 | 4 |\n|--|--|--|--|\n| y | 2 | 5 | 9 |",
    "lists": "x = np.array([1, 3, 4])\ny = [2, 5, 9]",
    "points": "(1, 2), (3, 5), (4, 9)",
    "nested lists": "data = [[1, 2],\n [3, 5],\n [4, 9]]",
    "one line": "1,2;3,5;4,9",
    "equations": "x=1, y=2\nx=3, y=5\nx=4, y=9",
    "lines quoted whole": '"a,b"\n"1,2"\n"3,5"\n"4,9"',
    "full-width": "１，２\n３，５\n４，９",
    "comments": "# run 5, 6\n# a,b,c\n1,0,2\n#7,7,7\n3,0,5\n4,0,9",
    "export details": "Exported,2020-01-01\nRows,3\n\na,b\n1,2\n3,5\n4,9",
    "small table above": "Lat,Lon,Height\n50,8,120\na,b\n1,2\n3,5\n4,9",
    "means under words": "a,b\n1,2\n3,5\n4,9\nsick,away\nMean,Mean\n2.67,5.33",
    "derived values beside": "x,y,xy,x^2,y^2\n1,2,2,1,4\n3,5,15,9,25\n4,9,36,16,81\n\nslope,intercept\n2,1",
    "a total wider than the rows": "# a note\na   b\n1   2\n3   5\n4   9\nAll   8   16",
    "preamble with numbers": "Fit\nB0  0.1  0.2\nB1  0.3  0.4\n\nData:  y  x\n 2  1\n 5  3\n 9  4",
    "repeated header": "a,b\n1,2\n3,5\n\na,b\n4,9",
    "years as names": "Country,2019,2020\nA,1,2\nB,3,5\nC,4,9",
    "report beside": "a,b,,,\n1,2,,Mean,3\n3,5,,Total,5\n4,9,,,\n,,,7,8",
    "report below": "a,b\n1,2\n3,5\n4,9\n\nslope,intercept\n0.5,1.2",
    "total": "n,a,b\nAl,1,2\nBo,3,5\nCy,4,9\nTotal:,8,16",
    "subtotals": "n,a,b\nAl,1,2\nBo,3,5\nSubtotal,4,7\nCy,4,9\nGrand total,8,16",
    "statistics": "n,a,b\nAl,1,2\nBo,3,5\nCy,4,9\nMean,2.7,5.3\nMin,1,2\nMax,4,9",
    "total without a label": "n,a,b\nAl,1,2\nBo,3,5\nCy,4,9\n,8,16",
    "sum and mean after a blank": "a,b\n1,2\n3,5\n4,9\n\n8,16\n2.67,5.33",
    "total in the row numbers": "id,a,b\n1,1,2\n2,3,5\n3,4,9\nAll,8,16",
    "a grade that is no statistic": "n,a,b\nGood,1,2\nPoor,3,5\nAbove average,4,9",
    "a person called Max": "n,a,b\nAl,1,2\nBo,3,5\nMax,4,9",
    "missing value in another column": "a,n,b\n1,NA,2\n3,,5\n4,***,9",
    "note beside a row": "a,b\n1,2\n3,5,check this\n4,9",
    "words in the second row": "n,a,b\nAl,1,2\nBo,away,away\nCy,3,5\nDi,4,9",
    "words in the first row": "n,a,b\nBo,away,away\nAl,1,2\nCy,3,5\nDi,4,9",
    "words and no header": "1,2\nnot measured,lost sample\n3,5\n4,9",
    "lists in Octave": "x = [1;3;4];\ny = [2;5;9];",
    "lists in R": "x <- c(1, 3, 4)  # size\ny <- c(2, 5, 9)",
    "lists in a program": "import numpy as np\nX = np.array([[1],[3],[4]])\ny = np.array([2,\n 5, 9])\nw = [0, 0]",
    "lists without names": "[1, 3, 4]\n[2, 5, 9]",
    "lists without brackets": "x = 1,3,4\ny = 2,5,9",
    "matrix": "data = [1 2\n3 5;\n4 9];",
    "comments beside rows": "1,2 # first\n3,5\n4,9",
    "means under their label": "a,b\n1,2\n3,5\n4,9\nMean,Mean\n2.67,5.33",
    "total under its label": "a,b\n1,2\n3,5\n4,9\n\nTotals\n8,16",
    "derived values below": "a,b\n1,2\n3,5\n4,9\n,\n,error^2\n-1,1\n-2,4\n-3,9",
    "longer derived values below": "a,b\n1,2\n3,5\n4,9\nerror,error^2\n" + "-2,4\n" * 9,
    "report with a heading beside": "a,b,,SUMMARY OUTPUT\n1,2,,\n3,5,,Total\n4,9,,1",
    "report on the left": "SUMMARY OUTPUT,,,a,b\n,,,1,2\nMultiple R,1,,3,5\nTotal,5,,4,9",
    "names like a file's signature": "MATLAB score,PAR1\n1,2\n3,5\n4,9",
    "column numbers under the header": "n,a,b\n1,2,3\nAl,1,2\nBo,3,5\nCy,4,9",
    "one row above": "Year,Class\n2024,3\nHours,Score\n1,2\n3,5\n4,9",
    "Excel's subtotals": "n,a,b\nA,1,2\nA,3,5\nA Total,4,7\nB,4,9\nB Total,4,9",
    "a class's statistics": "n,a,b\nAl,1,2\nBo,3,5\nCy,4,9\nClass average,2.7,5.3\nHighest,4,9\nLowest,1,2",
    "predictions below": "a,b\n1,2\n3,5\n4,9\n\nUse the line to predict:\na,b\n6,13\n7,15",
    "a run below": "a,b\n1,2\n3,5\n4,9\n\nIteration,theta0,theta1,J\n" + "1,0.5,0.7,20\n" * 20,
    "units": "a,b\n1 year,$2\n3 years,5\n4 years,$9.00",
}


@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_points(text):
    assert read_points(text) == [(1, 2), (3, 5), (4, 9)]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "-.17": -0.17,
        "+2.": 2,
        "1E-3": 0.001,
        "−3,5": -3.5,
        "0,125": 0.125,
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1\u202f234,5": 1234.5,
        "1'234.5": 1234.5,
        "12,34,567": 1234567,
        "$1,200": 1200,
        "($6.50)": -6.5,
        "$ (6.50)": -6.5,
        "-$3": -3,
        "Rs. 500": 500,
        "5,5 €": 5.5,
        "5 EUR": 5,
        "12.5%": 12.5,
        "80 m2": 80,
        "kr 5k": 5,
        "12.5-": -12.5,
        "-2.5E2 kg": -250,
    }.items(),
)
def test_numbers(cell, value):
    assert read_points(f"a\tb\n1\t{cell}") == [(1, value)]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["2020-01-30", "2020-02-02"], [0, 3], "days since 2020-01-30"),
        (["20200130", "20200202"], [0, 3], "days since 2020-01-30"),
        (["30.01.2020", "02.02.2020"], [0, 3], "days since 2020-01-30"),
        (["1/30/20", "2/2/20"], [0, 3], "days since 2020-01-30"),
        (["January 30th, 2020", "2-Feb-20"], [0, 3], "days since 2020-01-30"),
        (["Jan-20", "Feb-20"], [0, 31], "days since 2020-01-01"),
        (["Jan-68", "Jan-69"], [0, 366], "days since 1968-01-01"),
        (["1/31/99", "1/31/00"], [0, 365], "days since 1999-01-31"),
        (["18:00:00", "24:00:00"], [18, 24], "hours since 00:00:00"),
        (["2020-02", "2020-01"], [0, -31], "days since 2020-02-01"),
        (["1/13/2020 9:05 PM", "1/14/2020 9:05 AM"], [0, 12], "hours since 2020-01-13 21:05:00"),
        (["2020-01-01T10:00:00+02:00", "2020-01-01T08:30:00Z"], [0, 30], "minutes since 2020-01-01 08:00:00"),
        (["9:30:00", "11:00:00"], [9.5, 11], "hours since 00:00:00"),
    ],
)
def test_dates(cells, values, unit):
    data = read_text(f"b;date\n5;{cells[0]}\n7;{cells[1]}").dataset()
    assert (data.x.tolist(), data.x_label) == (values, f"date ({unit})")


def test_a_timestamp_among_spaces_is_one_cell():
    assert read_points("t v\n2020-01-01 10:00 1\n2020-01-01 12:30 3") == [(0, 1), (2.5, 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1.200;5\n2.300;6", {".": [1.2, 2.3], ",": [1200, 2300]}),
        ("a\tb\n1,200\t5\n950\t6", {".": [1200, 950], ",": [1.2, 950]}),
        ("a,b\n01/02/2021,1\n02/02/2021,3", {"day": [0, 1], "month": [0, 31]}),
        ("a,b\n10:30,1\n12:00,3", {"hours": [10.5, 12], "minutes": [10.5, 12]}),
        ("a,b\n1,2\n3,5\n4,9\n8,16", {"total": [1, 3, 4], "example": [1, 3, 4, 8]}),
        ("1,2,3,4\n5,7,6,9", {"across": [1, 2, 3, 4], "down": [1, 5]}),
        ("0,1\n1.5,2\n2.5,4\n3.5,1", {"names": [1.5, 2.5, 3.5], "example": [0, 1.5, 2.5, 3.5]}),
    ],
)
def test_ambiguous_input_raises_a_question(text, expected):
    with pytest.raises(Ambiguous) as error_info:
        read_points(text)
    question = pickle.loads(pickle.dumps(error_info.value))
    assert question.choices.keys() == expected.keys()
    for answer, x in expected.items():
        assert read_text(text, answers={question.key: answer}).dataset().x.tolist() == x


def test_another_column_determines_the_decimal_mark():
    assert read_points("a;b\n1.200;5,5\n2.300;6") == [(1200, 5.5), (2300, 6)]
    assert read_points("a;b\n1.200;5.5\n2.300;6") == [(1.2, 5.5), (2.3, 6)]


def test_ambiguity_in_another_column_does_not_block():
    assert read_points("d;n;a;b\n01/02/2020;1.200;1;2\n02/03/2020;2.300;3;5", "a", "b") == [(1, 2), (3, 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to read"),
        ("a,b\n", "No rows of numbers"),
        ("1\n2\n3", "two numbers"),
        ("a,b\n108,392,5\n19,46,2\n45,214", "Commas seem"),
        ("108,392,5\n19,46,2\n45,214\n13,15,7\n5,40", "Commas seem"),
        ('a,b\n1,"2\n3,4\n5,6', "quotation mark on line 2"),
        ('a,b,n\n1,2,"\n3,4,x\n5,6,"\n7,8,y', "quotation mark on line 2"),
        ("a,b\n13/01/2020,1\n01/14/2020,2", "day first"),
        ("x 1 2 3 4\ny 1 2 3", "one y for each x"),
        ("x = [1, 2, 3]\ny = [1, 2]", "one y for each x"),
        ("%PDF-1.7 1 2", "PDF"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("\x01\x02\x03" * 50, "neither text"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1,2\n3,4", ("Column 1", "Column 2")),
        (",a,a\n1,2,3", ("Column 1", "a", "a (2)")),
        ("Title\n\na,b\ncm,(kg)\n1,2", ("a (cm)", "b (kg)")),
        ("Group,\na,b\n1,2", ("a", "b")),
        ("# a b\n1 2", ("a", "b")),
        ("# We fit:\n#\n#  Y = K * X.\n\n1 2 3\n4 5 7", ("Column 1", "Column 2", "Column 3")),
        ("# Measured by hand\n1 2 3\n4 5 7", ("Column 1", "Column 2", "Column 3")),
        ("a\u202eb,c\n1,2", ("ab", "c")),
        ("Size (m2) Price ($)\n1 2", ("Size (m2)", "Price ($)")),
        ('"two\nlines",<b>\n1,2', ("two lines", "<b>")),
    ],
)
def test_column_names(text, names):
    assert read_text(text).columns == names


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("n,a,b\n1,5,2\n2,3,5\n3,4,8", (1, 2)),
        ("n,b\n1,5\n2,3\n3,4", (0, 1)),
        ("k,a,c,b\n7,5,1,2\n7,3,9,5\n7,4,2,8", (1, 3)),
        ("user_id,a,b,year\n71,5,2,2001\n32,3,5,2003\n55,4,8,2002", (1, 2)),
        ("y,x\n5,2\n3,5", (1, 0)),
        ("Price (y),Size (x),age\n5,2,7\n3,5,1", (1, 0)),
        ("price,area,rooms,floor\n100,5,1,1\n200,7,3,2\n250,9,4,3", (1, 0)),
        ("hours,last score,sleep,result\n5,1,7,3\n2,4,6,8\n3,9,5,1", (0, 3)),
        ("date,heat,sales,note\n2020-01-01,20,100,\n2020-01-02,25,140,hot\n2020-01-03,22,120,", (1, 2)),
        ("year,adverts,sales\n2001,20,100\n2002,25,140\n2003,22,120", (1, 2)),
        ("hours,mark,predicted,error\n1,2,2.5,.5\n3,5,4,1\n4,7,6,1.5", (0, 1)),
        ("Sales (Y),Price (X1),Ads (X2)\n5,2,7\n3,5,1", (1, 0)),
        ("Person,a,b,Fit,Diff\n101,5,2,3,-1\n102,3,5,4,1\n103,4,8,6,2", (1, 2)),
        ("a,b,Trend,e\n2,9,7,2\n3,8,9,-1\n5,12,13,-1\n7,19,17,2\n8,17,19,-2", (0, 1)),
        ("hours,age,typing errors\n5,21,7\n2,34,6\n3,29,5", (0, 2)),
        ("a,b,ab\n2,9,18\n3,8,24\n5,12,60\n7,19,133\n8,17,136", (0, 1)),
        ("n,a,b\n1,2,5\n2,4,9\n3,6,13\n4,8,17\n5,10,21", (1, 2)),
        ("area,rooms,price\n2,9,20\n3,8,30\n5,12,50\n7,19,70\n8,17,80", (0, 2)),
        ("Student,a,b,Uncertainty\n2023,5,2,.1\n2031,3,5,.2\n2047,4,8,.4", (1, 2)),
        ("a,b,,c,d\n1,2,,7,1\n3,5,,4,8\n4,9,,5,3", (0, 1)),
        ("early,a,b,late\n5,1,2,\n7,3,5,\n,4,9,1\n,6,7,8", (1, 2)),
        ("Numero,a,b\n1,5,2\n2,3,5\n3,4,8\n,,\n,,see above\n,,and below", (1, 2)),
    ],
)
def test_default_pair(text, pair):
    table = read_text(text)
    assert (table.x, table.y) == pair


def test_notes_and_exclusion_reasons():
    table = read_text('Title\n\nn,a,b\n"two\nlines",1,2\nq,NA,3\n\nr,4\ns,5,six\nt,6,7 kg\nu,8,9\nTotal,24,21')
    assert table.usable == (1, 2)
    assert table.notes == ("The column names are in row 3.",)
    assert table.left_out(1, 2).rows == (
        (6, "“a” is missing: “NA”."),
        (8, "“b” is empty."),
        (9, "“b” is “six”, which is not a number."),
        (10, "“b” is “7 kg”, which does not have the unit or the form of the other rows."),
        (12, "It is a total or a summary of other rows."),
    )


@pytest.mark.parametrize("text", ["x = [1.0, 2.0]  # sizes\ny = [300.0, 500.0]  # prices", "x 1 2\ny 300 500"])
def test_two_short_lists_are_two_columns(text):
    assert read_points(text) == [(1, 300), (2, 500)]


@pytest.mark.parametrize("text", ["0,0\n1,2\n2,4\n3,6", "1,2\n2,4\n3,6\n6,12", "0,1\n1,2\n2,5\n3,8"])
def test_a_last_row_that_follows_the_pattern_is_no_total(text):
    assert len(read_points(text)) == 4


def test_a_typo_in_the_last_row_is_not_a_total():
    assert read_text("a,b\n1,2\n3,5\n6o,80").left_out().rows == ((4, "“a” is “6o”, which is not a number."),)


def test_thousands_are_asked_about_once_for_the_file():
    text = "a;b\n1.200;2.500\n3.100;4.000"
    question = read_text(text).problem
    assert question.choices == {".": "A number between 1 and 2", ",": "The whole number 1200"}
    assert read_points(text, answers={question.key: ","}) == [(1200, 2500), (3100, 4000)]


def test_blank_lines_do_not_count_as_rows():
    table = read_text("1,2\n\n\n\n\n" * 760_000)
    assert (table.dataset().m, table.last) == (760_000, 3_799_996)


def test_quoted_rows_of_several_lines_keep_their_numbers_in_a_long_file():
    table = read_text("n,a,b\n" + '"one\ntwo",1,2\n' * 60_000 + "end,3,NA")
    assert (table.dataset().m, table.left_out().rows[0][0]) == (60_000, 120_002)


@pytest.mark.parametrize("cell", ['"' + "word, " * 5000 + '"', "x" * 200_000], ids=["quoted", "bare"])
def test_a_very_long_cell_changes_nothing(cell):
    assert read_points(f"a,b,note\n1,2,{cell}\n3,5,ok\n4,9,ok") == [(1, 2), (3, 5), (4, 9)]


def test_a_line_or_a_cell_over_the_limit_is_rejected():
    for cell in '"' + "x" * 200_000 + '"', "," * 3_000_000:
        with pytest.raises(InputError, match="long"):
            read_text(f"a,b,note\n1,2,{cell}\n3,5,ok")


def test_a_row_with_a_blank_among_aligned_columns_is_split_by_offset():
    text = "  a    n    b\n  1    7    2\n  3         5\n       6    1\n  4    8    9"
    assert read_points(text, "a", "b") == [(1, 2), (3, 5), (4, 9)]
    assert read_text(text).left_out("a", "b").rows == ((4, "“a” is empty."),)


def test_a_short_row_that_is_not_aligned_is_listed():
    table = read_text("  a    n    b\n  1    7    2\n3   5\n  4    8    9")
    assert (table.dataset().y.tolist(), table.left_out().rows[0][0]) == ([2, 9], 3)


def test_rows_above_a_row_of_words_are_kept():
    assert read_points("a,b\n50,8\nsick,away\n1,2\n3,5\n4,9")[0] == (50, 8)


def test_a_sentinel_has_a_note():
    assert "-999" in read_text("a,b\n1,-999\n2,3").notes[-1]


@pytest.mark.parametrize("separator", [",", "\t", " ", "   "])
def test_a_long_table_counts_every_excluded_row_and_lists_a_hundred(separator):
    table = read_text("".join(f"{i}{separator}{i % 7 if i % 10 else 'NA'}\n" for i in range(1, 5001)))
    left_out = table.left_out(0, 1)
    assert (left_out.count, table.dataset().m) == (500, 4500)
    assert [line for line, _ in left_out.rows] == list(range(10, 1001, 10))


def test_choosing_columns():
    table = read_text("n,a,b\nAl,1,2\nBo,3,5")
    assert table.dataset("B", 1).x_label == "b"
    assert table.dataset(x="b").y_label == table.dataset(y="b").x_label == "a"
    for column in "n", "c", 3, -1:
        with pytest.raises(InputError, match="Choose from “a”, “b”"):
            table.dataset(column)


def test_limits():
    assert read_text("1,2\n" * MAX_ROWS).dataset().m == MAX_ROWS
    assert len(read_text((",".join("7" * MAX_COLUMN_COUNT) + "\n") * 3).columns) == MAX_COLUMN_COUNT
    with pytest.raises(InputError, match="1,000,000 rows"):
        read_text("1,2\n" * (MAX_ROWS + 1)).dataset()
    with pytest.raises(InputError, match="500 columns"):
        read_text("7," * MAX_COLUMN_COUNT + "7")
    with pytest.raises(InputError, match="25 MB"):
        read_table(bytes(MAX_BYTES + 1), "big.csv")


def test_a_table_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        table = read_text("a,b\n1,2\n3,5\n4,9")
        table.dataset()
        cells = weakref.ref(table._selection.grid.rows)
        del table
        assert cells() is None
    finally:
        gc.enable()


def test_importing_core_loads_no_table_library():
    libraries = {"pandas", "pyarrow", "python_calamine", "xlrd", "bs4"}
    code = f"import sys, core; sys.exit(bool({libraries} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
