"""Translating the headings and labels of a file gives the same numbers, or else a question or a displayed choice.

All data is synthetic. A translation replaces each letter with one of another script, so no word list can match it.
"""

import numpy as np
import pytest

from core import Ambiguous, Dataset, read_table
from core.table import open_table, write_table
from ui.importing.notices import create_import_report

SCRIPT_STARTS = [0x430, 0x4E00, 0x915]
"""The first code points of 26 consecutive letters: Cyrillic, Chinese and Devanagari."""


def generate_points(rng):
    x = rng.uniform(5, 200, rng.integers(8, 40)).round(1)
    return np.column_stack([x, (300 + 7 * x + rng.normal(0, 60, len(x))).round(1)])


def open_rows(rows, script_start=None):
    text = "\n".join(",".join(map(str, row)) for row in rows)
    if script_start:
        text = text.lower().translate({ord("a") + k: script_start + k for k in range(26)})
    return open_table(text.encode(), "data.csv")


def get_points(table):
    data = table.dataset()
    return np.column_stack([data.x, data.y]).tolist()


def build_row_layout(name, rng, points):
    """Return a table of `points` with rows that are not examples."""
    header, rows = ["size", "price"], points.tolist()
    sums, means, variances = (f(points, axis=0).round(2).tolist() for f in (np.sum, np.mean, np.var))
    named = [["name", *header], *([f"item {i}", *row] for i, row in enumerate(rows))]
    numbered = [["id", *header], *([i + 1, *row] for i, row in enumerate(rows))]
    excerpt_total, weighted_mean = (np.multiply(sums, 2.5).round(), np.multiply(means, rng.uniform(1.1, 1.3)).round(2))
    subtotals = [["Subtotal", *part.sum(0).round(1)] for part in (points[:4], points[4:])]
    return {
        "total": [*named, ["Total", *sums]],
        "total first": [named[0], ["Total", *sums], *named[1:]],
        "subtotals": [*named[:5], subtotals[0], *named[5:], subtotals[1]],
        "total of an excerpt above a footnote": [*named, ["Total", *excerpt_total], ["Source: a survey"]],
        "weighted mean among numbered rows": [*numbered, ["Average", *weighted_mean]],
        "variance below a mean": [*named, ["Mean", *means], ["Variance", *variances]],
        "means under their label": [header, *rows, ["Mean", "Mean"], means],
        "coefficients under their names": [header, *rows, ["slope", "intercept"], [7.1, -2900]],
        "variance after a blank line": [*named, [], ["Variance", *variances]],
        "one row above": [["Year", "Class"], [2024, 3], header, *rows],
        "derived values below": [header, *rows, ["error", "error^2"], *([e, e * e] for e in (-3, 1, 4, -2))],
    }[name]


ROW_LAYOUTS = ["total", "total first", "subtotals", "total of an excerpt above a footnote", "variance below a mean"]
ROW_LAYOUTS += ["weighted mean among numbered rows", "means under their label", "coefficients under their names"]
ROW_LAYOUTS += ["variance after a blank line", "one row above", "derived values below"]


@pytest.mark.parametrize("name", ROW_LAYOUTS)
def test_translated_labels_give_the_same_rows_or_a_question(name):
    rng = np.random.default_rng(20)
    for script_start in SCRIPT_STARTS * 2:
        points = generate_points(rng)
        rows = build_row_layout(name, rng, points)
        table = open_rows(rows, script_start)
        while isinstance(question := table.problem, Ambiguous):
            table = table.answer(question.key, next(iter(question.choices)))
        assert get_points(table) == get_points(open_rows(rows)) == points.tolist()


def test_a_small_mean_under_a_translated_caption_is_excluded_without_a_question():
    rows = [["size", "price"], [1, 3], [2, 6], [6, 12], ["mean", "mean"], [3, 7]]
    assert get_points(open_rows(rows, SCRIPT_STARTS[0])) == rows[1:4]


def build_column_layout(name, rng, x, y):
    """Return {heading: values}, in which "size" and "price" are the pair."""
    n, pair, line = len(x), {"size": x, "price": y}, np.polyval(np.polyfit(x, y, 1), x)
    fit = {"predicted": line.round(2), "residual": (y - line).round(2)}
    return {
        "row number": {"id": np.arange(n) + 1} | pair,
        "serial number": {"code": np.arange(n) + 58_301} | pair,
        "row number with a gap": {"id": np.delete(np.arange(n + 1), 30)} | pair,
        "shuffled rank": {"id": rng.permutation(n) + 1} | pair,
        "repeating months": {"month": np.arange(n) % 12 + 1} | pair,
        "unsorted years": {"year": rng.integers(1990, 2025, n)} | pair,
        "compact dates": {"date": 20_240_101 + 100 * rng.integers(0, 12, n) + rng.integers(0, 28, n)} | pair,
        "fit": pair | fit,
        "row number and fit": {"id": np.arange(n) + 1} | pair | fit,
        "products": pair | {"product": (x * y).round(2), "squared": (x * x).round(2)},
        "target first": {"price": y, "size": x, "district": ["north"] * n},
        "random id": {"id": rng.integers(10**6, size=n)} | pair,
        "uncertainty": pair | {"uncertainty": rng.uniform(1, 9, n).round(1)},
    }[name]


STRUCTURAL_LAYOUTS = ["row number", "serial number", "row number with a gap", "shuffled rank", "repeating months"]
STRUCTURAL_LAYOUTS += ["unsorted years", "compact dates", "fit", "row number and fit", "products"]


@pytest.mark.parametrize("name", [*STRUCTURAL_LAYOUTS, "target first", "random id", "uncertainty"])
def test_translated_headings_give_the_same_pair_or_a_displayed_choice(name):
    rng = np.random.default_rng(21)
    for script_start in SCRIPT_STARTS:
        points = np.vstack([generate_points(rng) for _ in range(4)])
        columns = build_column_layout(name, rng, *points.T)
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        english, translated = open_rows(rows), open_rows(rows, script_start)
        if name not in STRUCTURAL_LAYOUTS:
            assert create_import_report("data", "file.csv", translated)
            translated = translated.choose(x=english.x, y=english.y)
        assert get_points(translated) == get_points(english) == points.tolist()


def test_compact_dates_are_known_by_their_digits():
    data = read_table(b"fecha;ventas\n20200130;5\n20200202;7\n", "data.csv").dataset()
    assert (data.x.tolist(), data.x_label) == ([0, 3], "fecha (days since 2020-01-30)")
    assert get_points(read_table(b"a;b\n20200130;5\n20204502;7\n", "data.csv")) == [[20200130, 5], [20204502, 7]]


@pytest.mark.parametrize(("label", "heading"), [("fecha", b"fecha"), ("date", b'"\'date"')])
def test_a_stored_export_of_numbers_like_compact_dates_keeps_them(label, heading):
    content = heading + b",ventas\n20200130,5\n20200202,7\n"
    assert write_table(Dataset([20200130, 20200202], [5, 7], label, "ventas")) == content
    data = read_table(content, "data.csv").dataset()
    assert (data.x.tolist(), data.x_label) == ([20200130, 20200202], label)
