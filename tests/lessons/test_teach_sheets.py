"""The sheet and its key, compared with the reference loop."""

import csv
import io
import re
from html import unescape

import pytest

from core import Dataset
from tests.core.reference import compute_reference_cost, run_reference_loop
from tests.lessons.teaching import download_file
from tests.support import HeadlessClient, collect_strings, extract_numbers


def parse_sections(content):
    """Return the paragraphs of each section of a printable document."""
    sections = re.findall(r"<section>(.*?)</section>", content.decode(), re.S)
    return [[unescape(text) for text in re.findall(r"<p[^>]*>(.*?)</p>", section, re.S)] for section in sections]


@pytest.mark.parametrize(("points", "steps"), [(2, 1), (3, 2), (6, 4)])
def test_key_matches_the_printed_problems(points, steps):
    client = HeadlessClient(f"teach?view=sheets&students=25&sheet_points={points}&sheet_steps={steps}&sheet_seed=7")
    pages = parse_sections(download_file(client, "save-sheet"))
    _, *solutions = parse_sections(download_file(client, "save-key"))
    rows = list(csv.DictReader(io.StringIO(download_file(client, "save-key-csv").decode())))
    assert len({tuple(page) for page in pages}) == 25
    for page, key, row in zip(pages, solutions, rows, strict=True):
        theta0, theta1, *_, alpha = extract_numbers(page[1])
        data = Dataset(extract_numbers(page[2])[::2], extract_numbers(page[2])[1::2])
        correct = run_reference_loop(data, alpha, (theta0, theta1), "simultaneous", steps)
        sequential = run_reference_loop(data, alpha, (theta0, theta1), "sequential", steps)
        assert (data.m, key[:2]) == (points, page[1:3])
        assert extract_numbers(key[-2]) + extract_numbers(key[-1]) == pytest.approx([*correct[-1], *sequential[-1]])
        for line, expected in zip(key[2:-2], correct[1:].ravel(), strict=True):
            total, m, slope, before, rate, factor, after = extract_numbers(line)
            assert [total / m, factor, before - rate * factor, after] == pytest.approx([slope, slope, after, expected])
        names = ["answer theta0", "answer theta1", "sequential theta0", "sequential theta1", "step 1 J"]
        expected_cells = [*correct[-1], *sequential[-1], compute_reference_cost(data, correct[1])]
        assert [float(row[name]) for name in names] == pytest.approx(expected_cells)
        assert all(re.fullmatch(r"-?\d+(\.\d+)?(e-\d+)?", cell) for cell in row.values())


def test_sheet_reveals_no_answer_and_the_page_warns_about_the_solver():
    client = HeadlessClient("teach?view=sheets&sheet_seed=918273")
    assert not re.search(r"918,?273|href|http|<script|answer", download_file(client, "save-sheet").decode())
    assert "918273" in download_file(client, "save-key").decode()
    assert "This app can solve any such problem" in " ".join(collect_strings(client.scene))


@pytest.mark.parametrize("action", ["save-sheet", "save-key", "save-key-csv"])
def test_each_file_follows_the_notation(action):
    text = download_file(HeadlessClient("teach?view=sheets&students=2&notation=wb"), action).decode()
    assert not re.search(r"θ|theta|h\(x", text)
    assert re.search(r"J/.w", text)
