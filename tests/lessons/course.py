"""What the tests of the course share: its screens as JSON, and the chapter as plain loops."""

import json
from functools import cache

import msgspec

from tests.support import HeadlessClient, find_widgets
from ui.lessons.learn.outline import SCREENS
from ui.lessons.learn.scene import list_quiz_ids

SCREEN_IDS = [*SCREENS, *list_quiz_ids(1)]
HOUSES = [(0.5, 2.5), (1, 2), (1.5, 4), (2, 6), (2.5, 5), (3.5, 7.5), (4, 7)]
THREE_HOUSES = [(1, 2), (2, 6), (4, 7)]


@cache
def open_screen(screen_id, notation="theta"):
    return HeadlessClient(f"learn?screen={screen_id}&notation={notation}").scene


def convert_to_json(part):
    return json.loads(msgspec.json.encode(part))


def list_table_rows(body):
    """Return the numbers in each row of the table in `body`."""
    (table,) = find_widgets(body, kind="table")
    rows = [[cell for cell in row["cells"] if isinstance(cell, str)] for row in table["rows"]]
    return [[float(cell.replace("−", "-")) for cell in row] for row in rows]


def find_response(task, value):
    """Return the response to the typed `value`, or None."""
    ranges = [task["correct"], *task["mistakes"]]
    return next((each["response"] for each in ranges if each["low"] - 1e-9 <= value <= each["high"] + 1e-9), None)


def assert_accepts(task, expected):
    assert find_response(task, expected).startswith("Right. ")
    assert find_response(task, round(expected, 3 if abs(expected) < 0.1 else 2)).startswith("Right. ")
    assert task["correct"]["high"] - task["correct"]["low"] < 0.02


def compute_cost(points, theta0, theta1):
    total = 0
    for x, y in points:
        total += (theta0 + theta1 * x - y) ** 2
    return total / (2 * len(points))


def compute_derivatives(points, theta0, theta1):
    total0 = total1 = 0
    for x, y in points:
        total0 += theta0 + theta1 * x - y
        total1 += (theta0 + theta1 * x - y) * x
    return total0 / len(points), total1 / len(points)


def run_one_parameter(theta1, alpha, step_count):
    """Return θ₁ at each step on the three houses, with θ₀ = 0."""
    path = [theta1]
    for _ in range(step_count):
        path.append(path[-1] - alpha * compute_derivatives(THREE_HOUSES, 0, path[-1])[1])
    return path
