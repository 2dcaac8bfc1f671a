"""Rows and blocks that are not examples never change the fit silently, and ordinary rows are never excluded.

All data is synthetic.
"""

import numpy as np
import pytest

from core import Ambiguous, Dataset, InputError, read_table
from core.table import open_table, write_table

LABELS = ["Summe", "Ensemble", "Всего", "合計", "المجموع", "Yhteensä", "Keskiarvo", "Średnia", "औसत", "All", ""]


def open_rows(rows, separator=","):
    return open_table("\n".join(separator.join(map(str, row)) for row in rows).encode(), "data.csv")


def get_points(table):
    data = table.dataset()
    return np.column_stack([data.x, data.y]).tolist()


def accept_suggestions(table):
    while isinstance(question := table.problem, Ambiguous):
        table = table.answer(question.key, next(iter(question.choices)))
    return table


def generate_points(rng, min_count=6):
    x = rng.uniform(5, 200, rng.integers(min_count, 30)).round(1)
    return np.column_stack([x, (300 + 7 * x + rng.normal(0, 60, len(x))).round(1)])


def add_labels(points):
    return [[f"item {i}", *point] for i, point in enumerate(points.tolist())]


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize("has_labels", [True, False])
def test_a_summary_at_any_index_in_any_language_is_excluded_with_a_reason(statistic, has_labels):
    rng = np.random.default_rng(1)
    for _ in range(15):
        points = generate_points(rng)
        rows, index = [["name", "a", "b"], *add_labels(points)], int(rng.integers(1, len(points) + 2))
        rows.insert(index, [rng.choice(LABELS), *statistic(points, axis=0).round(2)])
        table = accept_suggestions(open_rows(row if has_labels else row[1:] for row in rows))
        assert get_points(table) == points.tolist()
        assert table.left_out().rows == ((index + 1, "It is a total or a summary of other rows."),)


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize("step", [1, -1], ids=["below each group", "above each group"])
def test_group_summaries_and_a_grand_summary_are_excluded(statistic, step):
    rng = np.random.default_rng(2)
    for _ in range(6):
        groups, rows = [generate_points(rng, 3) for _ in range(rng.integers(2, 5))], []
        for group in groups:
            rows += [*add_labels(group), [rng.choice(LABELS), *statistic(group, axis=0).round(2)]]
        points = np.vstack(groups)
        rows.append([rng.choice(LABELS), *statistic(points, axis=0).round(2)])
        table = accept_suggestions(open_rows([["name", "a", "b"], *rows[::step]]))
        assert get_points(table) == points[::step].tolist()


def test_a_block_of_statistics_is_excluded_in_any_order():
    rng = np.random.default_rng(3)
    for _ in range(10):
        points = generate_points(rng)
        statistics = rng.permutation([np.mean, np.median, np.min, np.max, np.std, np.sum])
        rows = [[label, *f(points, axis=0).round(2)] for label, f in zip(LABELS, statistics, strict=False)]
        assert get_points(open_rows([["name", "a", "b"], *add_labels(points), *rows])) == points.tolist()


def test_a_total_in_one_column_beside_a_ratio_raises_a_question():
    rows = [["Nord", 81250, 7.1], ["Süd", 64310, 5.2], ["Ost", 43977, 8.4], ["West", 92004, 6.6], ["Land", 281541, 6.7]]
    table = open_rows([["name", "a", "b"], *rows])
    assert (table.problem.key, table.answer("total:6", "example").dataset().m) == ("total:6", 5)


@pytest.mark.parametrize("is_first", [True, False])
def test_the_total_of_an_excerpt_raises_a_question_in_any_language(is_first):
    rng = np.random.default_rng(16)
    for label in LABELS:
        points = generate_points(rng)
        rows, total = add_labels(points), [label, *(points.sum(0) * rng.uniform(1.1, 9, 2)).round(1)]
        table = open_rows([["name", "a", "b"], *([total, *rows] if is_first else [*rows, total])])
        assert get_points(table.answer(table.problem.key, "total")) == points.tolist()
        assert table.answer(table.problem.key, "example").dataset().m == len(points) + 1


@pytest.mark.parametrize("code", [-999, -9999, -99, -99.99, 99999, 9999.9, -32768])
def test_a_missing_value_code_raises_a_question_with_both_answers(code):
    rng = np.random.default_rng(4)
    points = generate_points(rng)
    indices, axis = rng.choice(len(points), 2, replace=False), int(rng.integers(2))
    points[indices, axis] = code
    table = open_rows([["a", "b"], *points])
    assert get_points(table.answer(table.problem.key, "number")) == points.tolist()
    table = table.answer(table.problem.key, "missing")
    assert get_points(table) == np.delete(points, indices, 0).tolist()
    assert ["code for a missing value" in reason for _, reason in table.left_out().rows] == [True, True]


@pytest.mark.parametrize("marks", [",.", ".,"])
def test_one_damaged_row_does_not_determine_the_decimal_mark(marks):
    rng = np.random.default_rng(5)
    for _ in range(12):
        points = rng.integers(1000, 900_000, (rng.integers(5, 20), 2))
        rows = [[f"{value:,}".replace(",", marks[0]) for value in point] for point in points]
        x, y = rows[0]
        damaged = [[f"910{y}"], [x, y[:-1]], [x[:-2], y[:-1]]][rng.integers(3)]
        rows.insert(int(rng.integers(1, len(rows))), damaged)
        table = open_rows(rows, "\t")
        assert table.problem.key == "decimal"
        assert get_points(table.answer("decimal", marks[1])) == points.tolist()


def test_one_row_does_not_determine_the_date_order():
    dates = ["01/02/2024", "01/03/2024", "01/14/2024", "01/05/2024", "01/06/2024"]
    assert open_rows(zip(dates, [4, 9, 11, 20, 22], strict=True)).problem.key == "date:0"


@pytest.mark.parametrize("index", [0, 3, 6])
def test_a_wide_row_among_padded_rows_is_excluded(index):
    points = generate_points(np.random.default_rng(6))[:6]
    rows = [[*point, "", "", "", ""] for point in points]
    rows.insert(index, range(1, 7))
    table = open_rows([["a", "b", "", "", "", ""], *rows])
    assert get_points(table) == points.tolist()
    assert "more or fewer values" in dict(table.left_out().rows)[index + 2]


@pytest.mark.parametrize(
    "header",
    [
        [["Feder A", "", "", "Feder B"], ["F", "s", "", "F", "s"]],
        [["id", "score", "", "id", "score"]],
        [["F", "s", "F", "s"]],
        [["U", "I", "Unnamed: 2", "U.1", "I.1"]],
        [["A", "", "B", ""], ["load", "stretch", "mass", "length"]],
        [["x", "f", "", "t", "y"]],
    ],
)
def test_a_pair_never_spans_two_blocks(header):
    rng = np.random.default_rng(7)
    first, second, gap = generate_points(rng)[:6], generate_points(rng)[:6], [""] * (len(header[-1]) - 4)
    rows = [[*left, *gap, *right] for left, right in zip(first, second, strict=True)]
    assert get_points(open_rows([*header, *rows])) == first.tolist()


@pytest.mark.parametrize("divider", [[[]], [["a", "b"]], [["Zeit", "Weg"]], [[], ["Versuch 2"], ["a", "b"]]])
def test_a_second_table_below_is_not_merged(divider):
    rng = np.random.default_rng(8)
    first, second = generate_points(rng), generate_points(rng) * [1, -0.5]
    table = accept_suggestions(open_rows([["a", "b"], *first, *divider, *second.round(1)]))
    assert get_points(table) == first.tolist()
    assert table.last == len(first) + 1


def build_report(points):
    """Return the layout of a spreadsheet's regression report, with labels in no language."""
    (x, y), n = points.T, len(points)
    slope, intercept = np.polyfit(x, y, 1)
    residuals = y - intercept - slope * x
    error, total = residuals @ residuals, n * y.var()
    rows = [["qa"], [], ["qb"], ["qc", 0.98], ["qd", 0.97], ["qe", n], [], ["qf"], ["", "qg", "qh", "qi", "qj"]]
    rows += [["qk", 1, total - error, total - error, 80.5], ["ql", n - 2, error, error / (n - 2)], ["qm", n - 1, total]]
    rows += [[], ["", "qn", "qo", "qp"], ["qq", intercept, 1.5, 2.5], ["qr", slope, 0.5, 9.5], [], ["qs"], []]
    return [*rows, ["qt", "qu", "qv"], *([i + 1, y[i] - residuals[i], residuals[i]] for i in range(n))]


@pytest.mark.parametrize("position", ["above", "below", "left", "right"])
def test_a_regression_report_is_recognized_by_its_layout(position):
    rng = np.random.default_rng(9)
    for _ in range(5):
        points = generate_points(rng)
        data, report = [["a", "b"], *points.tolist()], build_report(points)
        padded = [([*row, *[""] * 6][:6], [*data, *[["", ""]] * 30][i]) for i, row in enumerate(report)]
        rows = {
            "above": [*report, [], *data],
            "below": [*data, [], *report],
            "left": [[*left, *right] for left, right in padded],
            "right": [[*right, "", *left] for left, right in padded],
        }[position]
        assert get_points(open_rows([*row, *[""] * 9][:9] for row in rows)) == points.tolist()


@pytest.mark.parametrize("last_section", ["coefficients", "residuals", "percentiles"])
def test_a_regression_report_without_data_is_rejected_until_a_row_is_chosen(last_section):
    rng = np.random.default_rng(13)
    for _ in range(4):
        points = generate_points(rng)
        report, n = build_report(points), len(points)
        percentiles = [[100 * (i + 0.5) / n, y] for i, y in enumerate(np.sort(points[:, 1]))]
        sections = {"coefficients": [], "residuals": report[16:], "percentiles": [[], ["qw", "qx"], *percentiles]}
        table = open_rows([*row, *[""] * 6][:6] for row in report[:16] + sections[last_section])
        with pytest.raises(InputError, match="regression report"):
            table.dataset()
        assert table.choose(header=14, x=1, y=2).dataset().y.tolist() == [1.5, 0.5]


COEFFICIENTS = "const  -12.5  5.0  -2.5  0.016\nsize  3.2  0.4  8.0  <2e-9\n"


@pytest.mark.parametrize(
    "text",
    [
        "term,b,se,t,p\n" + COEFFICIENTS.replace("  ", ","),
        f"Residuals:\nq0 q1 q2 q3 q4\n-21 -8 -1 7 33\n\nb se t p\n{COEFFICIENTS}\nF: 64 on 1 and 48 DF, p: 2e-10",
        f"Row count: 50 AIC: 417.2\nResidual df: 48 BIC: 421.0\n\nb se t p\n{COEFFICIENTS}",
    ],
    ids=["alone", "below quantiles", "below statistics"],
)
def test_a_coefficient_table_without_anova_is_rejected(text):
    with pytest.raises(InputError, match="regression report"):
        read_table(text.encode(), "report.txt").dataset()


def test_a_table_with_a_ratio_column_is_not_a_report():
    rows = [["A", 120, 2, 60, 0.5], ["B", 200, 4, 50, 0.25], ["C", 90, 3, 30, 0.75]]
    assert open_rows([["trip", "km", "hours", "speed", "load"], *rows]).dataset().m == 3


def test_numbered_examples_below_a_report_are_not_its_residuals():
    points = np.column_stack([range(1, 8), [12, 19, 33, 38, 52, 61, 68]])
    rows = [*build_report(points)[:16], [], ["a", "b"], *points.tolist()]
    assert get_points(open_rows([*row, *[""] * 6][:6] for row in rows)) == points.tolist()


def test_a_default_header_above_integers_raises_a_question():
    rng = np.random.default_rng(10)
    for _ in range(10):
        points = generate_points(rng).astype(int)
        table = open_rows([[0, 1], *points])
        assert get_points(table.answer(table.problem.key, "names")) == points.tolist()


def test_a_target_in_the_first_of_two_numeric_columns_is_y():
    table = open_rows([["salary", "years", "team"], [3100, 2, "a"], [4500, 7, "b"], [3900, 4, "c"]])
    assert (table.x, table.y) == (1, 0)


def generate_clean_points(rng, shape):
    n = int(rng.integers(3, 25))
    counter, x = np.arange(n), rng.integers(1, 60, n)
    noisy = (3 * x + rng.normal(20, 8, n)).round()
    columns = {
        "digits": (rng.integers(0, 10, n), rng.integers(0, 10, n)),
        "sorted ratings": np.sort(rng.integers(1, 6, (2, n))),
        "signed": (rng.integers(-9, 10, n), rng.integers(-9, 10, n)),
        "exact line": (counter * rng.integers(1, 6), counter * rng.integers(1, 9) + rng.integers(0, 5)),
        "noisy sequence": (counter + 1, (2 * counter + rng.normal(5, 1.5, n)).round()),
        "doubling": (counter + 1, 2**counter),
        "replicates": (counter // 3 + 1, 2 * (counter // 3) + 5),
        "noisy line": (x, noisy),
        "outlier": (x, noisy * np.where(counter == rng.integers(n), 20, 1)),
        "real -999": (x, np.r_[-999, 1500, rng.integers(-2000, 2000, n - 2)]),
        "skewed": rng.lognormal(4, 1.5, (2, n)).round(1),
    }
    return np.column_stack(columns[shape]).astype(float)


CLEAN_SHAPES = ["digits", "sorted ratings", "signed", "exact line", "noisy sequence", "doubling", "replicates"]
CLEAN_SHAPES += ["noisy line", "outlier", "real -999", "skewed"]


def open_clean_points(points, has_labels):
    rows = [["name", "a", "b"], *([label, f"{x:.12g}", f"{y:.12g}"] for label, x, y in add_labels(points))]
    return open_rows(row if has_labels else row[1:] for row in rows)


def test_clean_tables_lose_no_row_and_rarely_raise_a_question():
    rng, question_count = np.random.default_rng(11), 0
    for shape in CLEAN_SHAPES * 20:
        points = generate_clean_points(rng, shape)
        table = open_clean_points(points, rng.random() < 0.5)
        question_count += table.problem is not None
        assert table.problem or get_points(table) == points.tolist()
    assert question_count <= 2


def test_an_export_with_anomalies_round_trips_without_a_question():
    rng = np.random.default_rng(12)
    for _ in range(20):
        points = generate_points(rng)
        row = [points.sum(0), points.mean(0), [3, -999], [99999, 0]][rng.integers(4)]
        points = np.insert(points, rng.integers(len(points) + 1), row, 0)
        data = Dataset(*points.T, "price", "area")
        content = write_table(data)
        assert get_points(read_table(content, "data.csv")) == points.tolist()
        assert b"".join(write_table(data, start, start + 4) for start in range(0, data.m, 4)) == content


def write_stored_csv(points, header):
    """Return the first stored form of the data CSV, in which exponents mark only a sum in the last two rows."""
    lines = [",".join(np.format_float_positional(value, trim="-") for value in point) for point in points]
    for i in range(max(len(points) - 2, 3), len(points)):
        if np.allclose(points[:i].sum(0), points[i], rtol=1e-6, atol=0.06):
            lines[i] = ",".join(np.format_float_scientific(value, trim="-") for value in points[i])
    return "\n".join([header, *lines, ""]).encode()


def assert_stored_csv_is_read_whole(points, header="x,y"):
    """Answer each question so as to keep the rows, and return the keys of the questions."""
    table, keys = open_table(write_stored_csv(points, header), "data.csv"), []
    while isinstance(question := table.problem, Ambiguous):
        keys.append(question.key)
        table = table.answer(question.key, {"total": "example", "sentinel": "number"}[question.key.split(":")[0]])
    assert (get_points(table), table.left_out().count) == (points.tolist(), 0)
    return keys


@pytest.mark.parametrize("header", ["x,y", "Total,Mean", 'error,"x^2"', '"Size (m2)","\'2020\'"'])
def test_a_stored_csv_raises_a_question_only_about_an_ambiguous_row(header):
    rng = np.random.default_rng(14)
    for _ in range(4):
        points = generate_points(rng)
        index = int(rng.integers(len(points) - 1))
        assert assert_stored_csv_is_read_whole(points, header) == []
        for suffix in [points.sum(0)], [points.sum(0), [7, 400]]:  # Marked with exponents.
            assert assert_stored_csv_is_read_whole(np.vstack([points, *suffix]), header) == []
        assert assert_stored_csv_is_read_whole(np.vstack([points, [9, -999], [4, -1500]]), header) == []
        # These have the same bytes as a file with a summary or a missing-value code.
        for row, key in (points.sum(0), f"total:{index + 2}"), (points.mean(0), f"total:{index + 2}"):
            assert assert_stored_csv_is_read_whole(np.insert(points, index, row, 0), header) == [key]
        assert assert_stored_csv_is_read_whole(np.insert(points, index, [9, -999], 0), header) == ["sentinel:1"]


def test_a_stored_csv_of_small_integers_is_read_whole_and_rarely_raises_a_question():
    rng = np.random.default_rng(15)
    tables = [rng.integers(0, rng.choice([5, 10, 20]), (rng.integers(1, 13), 2)).astype(float) for _ in range(200)]
    assert sum(bool(assert_stored_csv_is_read_whole(points)) for points in tables) <= 2
