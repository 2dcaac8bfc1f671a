"""The exported CSV is parsed back, and the exported script is run in a subprocess."""

import subprocess
import sys

import numpy as np
import pytest

from core import Dataset, InputError, chapter, descend
from core.export import MAX_DENSE_CSV_STEP_COUNT, MAX_INLINE_ROW_COUNT, get_script_step_count, numpy_script, run_csv
from core.table import write_table
from core.text.formatting import use_notation
from tests.core.changed_rule import update_with_half_alpha
from tests.edge_cases import TWO_POINTS


def generate_data(m):
    rng = np.random.default_rng(m)
    x = rng.uniform(-1, 4, m)
    return Dataset(x, 2 - 3 * x + rng.normal(size=m), '"""\nraise SystemExit(1)', "=secret()")


def parse_csv(content):
    header, *lines = content.decode().splitlines()
    assert header == "step,theta0,theta1,cost"
    return np.array([line.split(",") for line in lines], dtype=float)


def run_script(script, directory):
    path = directory / "descent.py"
    path.write_text(script, encoding="ascii")
    return subprocess.run([sys.executable, path], capture_output=True, text=True)


def get_printed_values(script, directory):
    process = run_script(script, directory)
    assert process.returncode == 0, process.stderr
    return [float(line.split(" = ")[1]) for line in process.stdout.splitlines()[-3:]]


@pytest.mark.parametrize(("alpha", "steps"), [(0.1, 0), (0.1, 50), (5, 400)])
def test_the_csv_holds_every_step_exactly(alpha, steps):
    run, all_steps = descend(TWO_POINTS, alpha), np.arange(steps + 1)
    expected = np.column_stack([all_steps, run.theta(all_steps), run.cost(all_steps)])
    assert np.array_equal(parse_csv(run_csv(run, steps)), expected)


@pytest.mark.parametrize("steps", [MAX_DENSE_CSV_STEP_COUNT + 1, 10**12 - 1])
def test_long_csv_is_sampled_and_ends_at_the_last_step(steps):
    run = descend(TWO_POINTS, 1e-11)
    table = parse_csv(run_csv(run, steps))
    assert np.array_equal(table[: MAX_DENSE_CSV_STEP_COUNT + 1, 0], np.arange(MAX_DENSE_CSV_STEP_COUNT + 1))
    assert (np.diff(table[:, 0]) > 0).all()
    assert len(table) <= MAX_DENSE_CSV_STEP_COUNT + 1001
    assert table[-1].tolist() == [steps, *run.theta(steps), run.cost(steps)]


@pytest.mark.parametrize(
    ("data", "update", "scaled"),
    [
        (TWO_POINTS, "simultaneous", False),
        (TWO_POINTS, "sequential", False),
        (TWO_POINTS, "theta1_first", False),
        (Dataset([3], [5]), "simultaneous", False),
        (Dataset([0.1, 0.1, 0.1], [1, 2, 4]), "simultaneous", True),
        (generate_data(MAX_INLINE_ROW_COUNT), "sequential", True),
        (generate_data(MAX_INLINE_ROW_COUNT + 1), "simultaneous", False),
        (generate_data(500), "simultaneous", True),
    ],
)
def test_the_script_reproduces_the_run(data, update, scaled, tmp_path):
    if data.m > MAX_INLINE_ROW_COUNT:
        (tmp_path / "data.csv").write_bytes(write_table(data))
    script = numpy_script(data, 0.02, (1, -2), 30, update, scaled)
    run = descend(data.scaled() if scaled else data, 0.02, (1, -2), update)
    assert get_printed_values(script, tmp_path) == pytest.approx([*run.theta(30), run.cost(30)], rel=1e-9)
    assert "SystemExit(1)" not in script
    assert "secret" not in script
    assert "would take" not in script
    assert "unfinished" not in script


def test_diverging_script_finishes_and_explains_its_output(tmp_path):
    script = numpy_script(TWO_POINTS, 5, (0, 0), 1000, "simultaneous", False)
    assert "diverges" in script
    assert not np.isfinite(get_printed_values(script, tmp_path)).any()


def test_truncated_script_ends_with_the_values_at_the_requested_step(tmp_path):
    script = numpy_script(TWO_POINTS, 0.1, (0, 0), 10**12, "simultaneous", False)
    script_steps = get_script_step_count(TWO_POINTS.m, 10**12)
    assert f"steps = {script_steps:_}\n" in script
    assert script_steps <= 10**6
    # A shorter loop that reports at every step.
    short_script = script.replace(f"steps = {script_steps:_}", "steps = 3").replace("reported + 2", "reported - 1")
    output = run_script(short_script, tmp_path).stdout
    assert "would take about 116 days" in output
    assert "unfinished: the loop stopped at step 3." in output
    assert output.splitlines()[-3:] == ["theta0 = 100.0", "theta1 = 200.0", "J = 0.0"]
    assert "Step 2 of 3." in output


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "missing"), (b"a;b\n1;2", "two columns"), (write_table(generate_data(41)), "40 examples")],
)
def test_script_rejects_other_data(content, cause, tmp_path):
    if content:
        (tmp_path / "data.csv").write_bytes(content)
    process = run_script(numpy_script(generate_data(40), 0.1, (0, 0), 5, "simultaneous", False), tmp_path)
    assert (process.returncode, process.stdout) == (1, "")
    assert cause in process.stderr


def test_the_exports_follow_the_notation(tmp_path):
    with use_notation("wb"):
        script = numpy_script(TWO_POINTS, 0.01, (0, 0), 1, "sequential", False)
        assert run_csv(descend(TWO_POINTS, 0.1), 1).startswith(b"step,b,w,cost\n")
        assert "theta" not in script + numpy_script(generate_data(40), 0.1, (0, 0), 10**12, "simultaneous", True)
    assert "tmp_w = w - alpha * dJ_dw(b, w)" in script
    assert "np.sum(f(b, w, x) - y) / m" in script
    assert get_printed_values(script, tmp_path)[:2] == pytest.approx([4, 6.44])


def test_a_changed_rule_changes_the_script(monkeypatch, tmp_path):
    monkeypatch.setattr(chapter, "simultaneous", update_with_half_alpha)
    script = numpy_script(TWO_POINTS, 0.01, (0, 0), 1, "simultaneous", False)
    assert get_printed_values(script, tmp_path)[:2] == pytest.approx([2, 3.25])


def test_invalid_step_is_rejected():
    with pytest.raises(InputError):
        run_csv(descend(TWO_POINTS, 0.1), -1)
    with pytest.raises(InputError):
        numpy_script(TWO_POINTS, 0.1, (0, 0), 1.5, "simultaneous", False)
