"""Every known mistake, run from the very lines that a finding shows, and the evidence that naming one takes."""

import itertools
import re
import textwrap
from types import SimpleNamespace

import numpy as np
import pytest

from core import Dataset
from core.homework import TINY_TEST, check, check_function
from core.homework.mistakes import MISTAKES
from core.homework.mistakes.data import STANDARDISE
from core.homework.mistakes.snippets import PROGRAM, translate_to_octave
from core.text.formatting import use_notation

RNG = np.random.default_rng(0)
X = RNG.uniform(0, 4, 11)
DATA = Dataset(X, 1.5 + 2.5 * X + RNG.normal(0, 1, 11))
TINY = TINY_TEST.data, TINY_TEST.alpha, TINY_TEST.start, TINY_TEST.steps
LABELLED = "theta0 = {} theta1 = {} J = {}"
UNSCALED = [mistake for mistake in MISTAKES if not mistake.scaled]


def apply_mistake(mistake):
    """The correct program, with the mistake's wrong lines in place of its right ones."""
    program = f"{STANDARDISE}\n{PROGRAM}" if mistake.scaled else PROGRAM
    changed = f"\n{program}\n"
    for indent in "    ", "":
        right, wrong = (f"\n{textwrap.indent(code, indent)}\n" for code in (mistake.right, mistake.wrong))
        changed = changed.replace(right, wrong)
    assert changed.strip() != program
    return changed.strip()


def run_program(program, data, alpha, start, steps):
    printed = []
    names = {"np": np, "x": data.x, "y": data.y, "alpha": alpha, "steps": steps, "print": lambda *v: printed.extend(v)}
    exec(program, names | {"theta0": start[0], "theta1": start[1]})
    return [float(value) for value in printed]


def list_slip_ids(diagnosis):
    return [slip.id for slip in diagnosis.slips]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.id)
def test_the_wrong_lines_make_the_mistake_that_is_named(mistake):
    settings = DATA, 0.004 if "nonlinear_terms" in mistake.changes else 0.03, (1.5, -1.25), 7
    values = run_program(apply_mistake(mistake), *settings)
    if mistake.id == "float32":
        values = [float(np.float32(value)) for value in values]
    diagnosis = check(*settings, printed=LABELLED.format(*values), scaled=bool(mistake.scaled))
    assert (diagnosis.verdict, diagnosis.right) == ("mistake", False)
    slip = diagnosis.slips[0]
    assert slip.id == mistake.id
    np.testing.assert_allclose([*slip.theta([7])[0], *slip.cost([7])], values, rtol=1e-5)
    assert not np.isnan(slip.theta([0, 1e6, 1e12])).any()
    assert not re.search("θ(?![₀₁])|[{}]|slip", slip.title + slip.explanation)
    assert not re.search(r"np\.|\*\*|#|//|range|\w\[|:$", slip.wrong_octave + slip.right_octave, re.M)


# These lines are correct if x and y are columns. With a column y, "broadcast_total" is "no_mean".
CORRECT_FOR_COLUMNS = ("broadcast_mean", "broadcast_sum", "broadcast_across_mean", "broadcast_across_sum", "sum_of_x")


def is_sound_convention(mistake_id):
    is_scaling = mistake_id.startswith("scaled_") and "variance" not in mistake_id
    return is_scaling or mistake_id in ("double_gradient", "converted_back", "float32", "swapped")


@pytest.mark.parametrize("mistake", [m for m in UNSCALED if not m.affects_cost], ids=lambda mistake: mistake.id)
def test_a_function_with_the_wrong_lines_is_named_unless_they_are_a_sound_convention(mistake):
    def program(x, y, theta0, theta1, alpha, steps):
        return run_program(apply_mistake(mistake), SimpleNamespace(x=x, y=y), alpha, (theta0, theta1), steps)[:2]

    diagnosis = check_function(program)
    if mistake.id in CORRECT_FOR_COLUMNS:
        assert diagnosis.right
        assert "With flat arrays it gives other numbers" in diagnosis.summary
        return
    expected = (
        (True, []) if is_sound_convention(mistake.id) else (False, [mistake.id.replace("broadcast_total", "no_mean")])
    )
    assert (diagnosis.right, list_slip_ids(diagnosis)[:1]) == expected, diagnosis.summary


def test_the_known_mistakes_all_print_different_numbers_on_the_tiny_test():
    printed = {
        mistake.id: run_program(apply_mistake(mistake), *TINY) for mistake in UNSCALED if mistake.id != "float32"
    }
    printed["correct"] = run_program(PROGRAM, *TINY)
    for (one, first), (other, second) in itertools.combinations(printed.items(), 2):
        assert not np.allclose(first, second, rtol=3e-5, atol=0), (one, other)
    for name, values in printed.items():
        diagnosis = TINY_TEST.check(LABELLED.format(*(f"{value:#.6g}" for value in values)))
        assert diagnosis.right if name == "correct" else list_slip_ids(diagnosis)[:1] == [name]


def test_the_tiny_test_s_code_runs_and_is_checked(capsys):
    exec(re.sub("# Run.*", PROGRAM.rpartition("\n")[0], TINY_TEST.numpy), {})
    assert TINY_TEST.check(capsys.readouterr().out).verdict == "right"
    assert "x = [1, 2, 3, 5, 7, 8]'" in TINY_TEST.octave
    assert "α = 0.01" in TINY_TEST.words


def test_octave_gets_ends_semicolons_and_counts_from_one():
    numpy = "for i in range(1, m):\n    J = J + errors[i] ** 2  # add\ngrad1 = np.sum(errors * x) / m"
    assert (
        translate_to_octave(numpy)
        == "for i = 2:m\n    J = J + errors(i) .^ 2;  % add\nend\ngrad1 = sum(errors .* x) / m;"
    )


def test_findings_follow_the_notation():
    with use_notation("wb"):
        diagnosis = check(Dataset([1, 2], [300, 500]), 0.1, (0, 0), 1, theta0="40", theta1="59")
    slip = diagnosis.slips[0]
    assert "Your b is right" in diagnosis.summary
    assert not re.search("θ|theta[01]", slip.explanation + slip.wrong + slip.wrong_octave)


@pytest.mark.parametrize("digits", [4, 16])
@pytest.mark.parametrize("spread", [0.1, 2])
def test_random_answers_get_no_mistake(digits, spread):
    rng = np.random.default_rng(digits)
    right = np.array(run_program(PROGRAM, *TINY)[:2])
    for _ in range(8):
        theta0, theta1 = (f"{value:#.{digits}g}" for value in right * rng.normal(1, spread, 2))
        assert check(*TINY, theta0=theta0, theta1=theta1).verdict == "unknown"


def test_a_longer_explanation_needs_more_digits():
    program = PROGRAM.replace("- alpha *", "+ 2 * alpha *").replace("errors * x", "errors")
    theta0, theta1, _ = run_program(program, *TINY)
    assert list_slip_ids(check(*TINY, printed=f"{theta0:.8g} {theta1:.8g}")) == ["double_gradient+wrong_sign+missing_x"]
    assert check(*TINY, printed=f"{theta0:.2g} {theta1:.2g}").verdict == "unknown"


def test_a_loop_that_stops_early_is_placed():
    diagnosis = check(DATA, 0.01, (0, 0), 1500, printed=str(run_program(PROGRAM, DATA, 0.01, (0, 0), 312)))
    assert list_slip_ids(diagnosis) == ["other_step"]
    assert "step 312" in diagnosis.summary


def test_a_large_run_says_what_it_skipped():
    x = np.linspace(0, 3, 30_000)
    data = Dataset(x, 2 * x + np.sin(9 * x))
    diagnosis = check(data, 1e-13, (0, 0), 10**12, theta0="12.3456", theta1="7.654")
    assert "inside the loop over the examples" in diagnosis.skipped
    assert not check(*TINY, theta0="12.3456", theta1="7.654").skipped


def test_sums_divided_by_the_number_of_steps_are_named():
    values = run_program(PROGRAM.replace("/ m", "/ steps"), DATA, 0.01, (0, 0), 110)
    diagnosis = check(DATA, 0.01, (0, 0), 110, printed=str(values))
    assert "The sums are divided by 110" in [slip.title for slip in diagnosis.slips]
