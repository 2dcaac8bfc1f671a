"""Output as programs print it: single answers and whole logs."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Dataset, InputError
from core.homework import check
from tests.core.reference import compute_reference_cost, run_reference_loop

TWO = Dataset([1, 2], [300, 500])
THETA, ALL = {"θ₀": -3.636, "θ₁": 1.167}, {"θ₀": -3.636, "θ₁": 1.167, "J": 4.48}


def read_values(text):
    """Return the values by (step, role). On this data a correct run ends at `ALL`."""
    x = np.array([-1, 0, 1]) + 4.0
    data = Dataset(x, -3.636 + 1.167 * x + np.array([1, -2, 1]) * 4.48**0.5)
    log = check(data, 0.1, (0, 0), 15_000, printed=text.replace("1500", "15000")).log
    rows = zip(log.steps, np.column_stack([log.theta, log.cost]), strict=True)
    return {(step, role): value for step, row in rows for role, value in zip(ALL, row, strict=True) if value == value}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *[
            (text, THETA)
            for text in (
                "[-3.636 1.167]",
                "[[-3.636]\n [ 1.167]]",
                "−3,636; 1,167",
                "(np.float64(-3.636), np.float64(1.167))",
                "Out[7]: array([-3.636,  1.167], dtype=float32)",
                "matrix([[-3.636, 1.167]])",
                "tensor([-3.636, 1.167], grad_fn=<SubBackward0>)",
                "[1] -3.636  1.167",
                "theta =\r\n\r\n  -3.636\r\n   1.167\r\n",
                "ans =\n\n   1.0e+02 *\n\n  -0.03636\n   0.01167",
                "theta =\n\n   1.0e-01 *\n\n  -36.36\n   11.67",
                "θ₀ = −3.636, θ₁ = 1.167",
                "theta[1]: 1.167\ntheta[0]: -3.636",
                "theta1 = -3.636 theta2 = 1.167",
                "Theta found by gradient descent: -3.636 1.167\nExpected theta values (approx)\n -3.6303\n  1.1664\n",
                "(w,b) found by gradient descent: (  1.167,-3.636)",
                "w,b found by gradient descent: 1.167 -3.636\nFor population = 35,000, we predict a profit of $4519.77",
                "b,w found by gradient descent: w: 1.167, b: -3.636",
                "{'slope': 1.167, 'intercept': -3.636}",
                "alpha = 0.01, 1500 iterations, final_w = 1.167, final_b = -3.636",
            )
        ],
        ("-3.636 1.167 4.48", ALL),
        ("(array([-3.636, 1.167]), 4.48)", ALL),
        ("[-3.636 1.167]\nJ(theta) = 4.48", ALL),
        ("After 1500 iterations b = -3.636, m = 1.167, error = 4.48", ALL),
        ("4.48", {"J": 4.48}),
        ("Cost: 1,234.5", {"J": 1234.5}),
        ("J = 4,48", {"J": 4.48}),
    ],
)
def test_one_answer_is_read(text, values):
    assert read_values(text) == {(15_000, role): value for role, value in values.items()}


def compute_history(steps, gain=1, alpha=0.01):
    """Rows of (step, b, w, J), with step 0 first."""
    b, w, rows = 0.0, 0.0, []
    for step in range(steps + 1):
        error = b + w * TWO.x - TWO.y
        rows.append((step, float(b), float(w), float(np.mean(error**2) / 2)))
        b, w = b - gain * alpha * error.mean(), w - gain * alpha * (error * TWO.x).mean()
    return rows


def format_rows(form, rows, shift=0):
    return "\n".join(form.format(k=k + shift, b=b, w=w, J=value) for k, b, w, value in rows)


COURSERA = "Iteration {k:4}: Cost {J:0.2e}  dj_dw: -6.500e+02, dj_db: -4.000e+02   w: {w: 0.3e}, b:{b: 0.5e}"
LOGS = {
    "coursera": lambda rows: (
        format_rows(COURSERA, rows[1::10], -1)
        + format_rows("\n(w,b) found by gradient descent: ({w:8.4f},{b:8.4f})", rows[-1:])
    ),
    "coursera, cost only": lambda rows: (
        format_rows("Iteration {k:4}: Cost {J:8.2f}", rows[1::10], -1)
        + format_rows("\nw,b found by gradient descent: {w} {b}", rows[-1:])
    ),
    "cost before the update": lambda rows: format_rows("Epoch [{k}/100], Loss: {J:.4f}", rows[:-1], 1),
    "label first": lambda rows: format_rows("Cost after iteration {k}: {J}", rows[::5]),
    "three lines a step": lambda rows: format_rows("step {k}\ntheta = [{b} {w}]\nJ = {J}", rows[1:]),
    "step and array": lambda rows: format_rows("iter {k}: [{b:.6f} {w:.6f}]", rows[1:]),
    "table": lambda rows: "step,theta0,theta1,cost\n" + format_rows("{k},{b},{w},{J}", rows),
    "bare table": lambda rows: format_rows("{k} {b} {w}", rows),
    "arrays": lambda rows: format_rows("[{b} {w}]", rows[1:]),
    "list of pairs": lambda rows: str([row[1:3] for row in rows]),
    "labels, no steps": lambda rows: format_rows("w = {w}, b = {b}", rows[1:]),
    "column of J": lambda rows: "J_history =\n\n" + format_rows("   {J:.4f}", rows[1:]),
    "every tenth J": lambda rows: format_rows("{J}", rows[1::10]),
    "shortened array": lambda rows: np.array2string(np.array([row[3] for row in rows[1:]]), threshold=9),
    "both results": lambda rows: repr((np.array(rows[-1][1:3]), np.array([row[3] for row in rows[1:]]))),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_is_followed_step_by_step(name):
    right = check(TWO, 0.01, (0, 0), 100, printed=LOGS[name](compute_history(100)))
    assert (right.verdict, right.first_difference) == ("right", None)
    assert len(right.log.steps) >= 3
    wrong = check(TWO, 0.01, (0, 0), 100, printed=LOGS[name](compute_history(100, gain=0.5)))
    assert wrong.slips[0].id == "half_gradient"
    assert "first difference in your log" in wrong.summary


def test_the_first_step_that_differs_is_named_and_the_log_can_be_drawn():
    rows = compute_history(30)
    rows[17:] = [(k, b + 1, w, value) for k, b, w, value in rows[17:]]
    diagnosis = check(TWO, 0.01, (0, 0), 30, printed=format_rows("step {k}: b = {b}, w = {w}", rows))
    assert (diagnosis.verdict, diagnosis.first_difference) == ("unknown", 17)
    assert "step 17" in diagnosis.summary
    np.testing.assert_array_equal(np.column_stack([diagnosis.log.steps, diagnosis.log.theta]), np.array(rows)[:, :3])
    assert np.isnan(diagnosis.log.cost).all()


def test_the_rows_before_a_nan_name_the_mistake():
    with np.errstate(all="ignore"):
        text = format_rows("{k} {J}", compute_history(900, gain=2, alpha=0.5))
    assert "nan" in text
    assert check(TWO, 0.5, (0, 0), 900, printed=text).slips[0].id == "no_mean"


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("1 " * 600_000, "characters"), ("1 " * 30_000, "rows")],
    ids=["long", "rows"],
)
def test_output_that_cannot_be_read_is_refused(text, phrase):
    with pytest.raises(InputError, match=phrase):
        check(TWO, 0.1, (0, 0), 1, printed=text)


PIECES = [
    "1",
    "-2.5",
    "nan",
    "1e999",
    "1.0e+03 *",
    "step",
    "step 3",
    "w",
    "b =",
    "J",
    "theta",
    "m",
    "[",
    "]",
    ",",
    "\n",
]


@settings(max_examples=25, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), st.integers(0, 5))
def test_any_text_gets_a_diagnosis_or_is_refused(text, steps):
    with contextlib.suppress(InputError):
        diagnosis = check(TWO, 0.1, (0, 0), steps, printed=text)
        assert diagnosis.verdict == "undetermined" or diagnosis.log.steps[0] >= 0
        assert all(0 <= number.start < number.end <= len(text) for number in diagnosis.numbers)


@pytest.mark.parametrize("form", ["{:.6f}", "{!r}", "{:.5e}", "cut short"])
def test_one_wrong_digit_anywhere_in_a_long_log_is_found_at_its_step(form):
    data, rng = Dataset([1, 2, 4], [2, 3, 7]), np.random.default_rng(3)
    path = run_reference_loop(data, 0.001, (0, 0), steps=3000)[1:]

    def check_path(values):
        write = (lambda value: f"{value:.12f}"[:8]) if form == "cut short" else form.format
        lines = [f"step {k}: theta0 = {write(a)} theta1 = {write(b)}" for k, (a, b) in enumerate(values.tolist(), 1)]
        return check(data, 0.001, (0, 0), 3000, printed="\n".join(lines))

    diagnosis = check_path(path)
    assert (diagnosis.verdict, len(diagnosis.log.steps)) == ("right", 3000)
    for row, change in zip(rng.integers(200, 2990, 3).tolist(), (3e-5, -3e-5, np.nan), strict=True):
        corrupted_path = path.copy()
        corrupted_path[row, 1] += change
        diagnosis = check_path(corrupted_path)
        assert (diagnosis.right, diagnosis.first_difference) == (False, row + 1)


FOUR = Dataset([1, 2, 4, 5], [2, 3, 7, 8])
PATH = run_reference_loop(FOUR, 0.01, (0, 0), steps=300)


def format_path(path):
    return "\n".join(map(str, path))


@pytest.mark.parametrize(
    ("printed", "verdict", "phrase"),
    [
        (format_path(run_reference_loop(FOUR, 0.04, (0, 0), steps=2)[1:]), "mistake", "No 1/m"),
        (format_path(PATH[1:3]), "right", "up to step 2"),
        (format_path(PATH[[0, 300]]), "right", "digits you typed"),
        (format_path(PATH[-7:]), "right", "from step 294 to step 300"),
        ("0.050000 0.190000", "mistake", "set the steps to 1"),
        (format_path(run_reference_loop(FOUR, 0.003, (0, 0), steps=300)[-1:]), "mistake", "uses α = 0.003"),
        (
            format_path(run_reference_loop(FOUR, 0.01, (0.548, 0.715), steps=7)[1:]),
            "unknown",
            "check your starting θ₀ and θ₁",
        ),
        (format_path([*PATH[1:5], *PATH[5:8] * 1.01]), "unknown", "The steps before it are right"),
        ("[1.2345e88 7.654e89]", "unknown", "has diverged"),
        ("0 nan\n1 nan\n2 nan", "overflow", "an empty cell"),
        (format_path(PATH[1:5]) + "\nOverflowError: (34, 'Result too large')", "right", "up to step 4"),
    ],
)
def test_what_a_student_prints_while_looking_for_a_bug_leads_somewhere(printed, verdict, phrase):
    diagnosis = check(FOUR, 0.01, (0, 0), 300, printed=printed)
    assert (diagnosis.verdict, phrase in diagnosis.summary) == (verdict, True), diagnosis.summary


@pytest.mark.parametrize(
    "printed",
    [
        'Traceback (most recent call last):\n  File "a.py", line 12\nValueError: shapes (97,2) and (1,2) not aligned',
        "error: operator *: nonconformant arguments (op1 is 97x2, op2 is 1x2)",
    ],
)
def test_the_numbers_in_an_error_message_are_no_answer(printed):
    diagnosis = check(FOUR, 0.01, (0, 0), 300, printed=printed)
    assert (diagnosis.verdict, "error message" in diagnosis.summary) == ("undetermined", True)


B, W = PATH[300]
J, START_J = compute_reference_cost(FOUR, PATH[300]), compute_reference_cost(FOUR, PATH[0])


@pytest.mark.parametrize(
    ("printed", "verdict", "phrase"),
    [
        ("no numbers", "undetermined", "There is no"),
        ("The answer is 42", "undetermined", "what 42 on line 1 is"),
        (f"Initial cost: {START_J}", "undetermined", "at the start"),
        (f"theta = [{W} {B}]", "undetermined", "if θ₁ comes first"),
        (f"{B} {W} 0.0123", "undetermined", "what 0.0123 on line 1 is"),
        (format_path(PATH[7:100:7]), "undetermined", "at which steps"),
        (f"step 0: J = {START_J}\nstep 1: J = 3.3\nstep 0: J = {START_J}\nstep 1: J = 4.4", "undetermined", "one run"),
        (f"theta0 = {W}, theta1 = {B}", "mistake", "swapped"),
        (f"cost: {START_J}\ntheta: [999 -555]\ncost: {J}", "unknown", "Your J is right"),
        (f"cost: 99.5\ntheta: [{B} {W}]\ncost: {J}", "unknown", "At step 0"),
        (f"cost = {J}\ntest passed, theta = [9.1234 8.2345]", "unknown", "Your J is right"),
        (f"cost = {J}\nThe slope is approximately 9.1234", "unknown", "Your J is right"),
        (f"cost = {J}\nPredicted theta: [9.1234 8.2345]", "undetermined", "what 9.1234 on line 2 is"),
        (f"Cost at initial w (zeros): {START_J}\ntheta_history[-1] = [{B} {W}]", "right", ""),
        (f"      [,1]\n[1,] {B}\n[2,] {W}", "right", ""),
        (f"{W} {B}", "right", ""),
        (f"a = {W}, b = {B}", "right", ""),
        (f"a = {B}, b = {W}", "right", ""),
        (f"h(x) = {B} + {W} * x", "right", ""),
        (f"299 {B} {W}", "right", ""),
        (f"Mean squared error: {2 * J}", "right", "MSE = "),
        (
            f"With theta = [0 ; 0]\nCost computed = {START_J}\nWith theta = [-1 ; 2]\nCost computed = 0.375\n"
            f"Theta found by gradient descent:\n{B}\n{W}\nExpected theta values (approx)\n -3.6303\n  1.1664",
            "right",
            "",
        ),
        ("OverflowError: (34, 'Numerical result out of range')", "overflow", "your run diverged"),
    ],
)
def test_a_verdict_needs_a_reading_that_supports_it(printed, verdict, phrase):
    diagnosis = check(FOUR, 0.01, (0, 0), 300, printed=printed)
    assert (diagnosis.verdict, phrase in diagnosis.summary) == (verdict, True), diagnosis.summary
    assert "shape" not in diagnosis.summary


def test_each_number_is_annotated_and_can_be_reassigned():
    printed = "Loaded 4 rows\n" + "\n".join(f"{k} {b} {w} {k**0.5:.3f}" for k, (b, w) in enumerate(PATH[1:6], 1))
    diagnosis = check(FOUR, 0.01, (0, 0), 5, printed=printed)
    numbers = list(diagnosis.numbers)
    assert diagnosis.verdict == "undetermined"
    assert [printed[number.start : number.end] for number in numbers] == [
        word for word in printed.split() if word[0].isdigit()
    ]
    assert [(number.role, number.step) for number in numbers[:5]] == [
        ("ignored", None),
        ("step", None),
        ("θ₀", 1),
        ("θ₁", 1),
        ("ignored", None),
    ]
    ignored = {numbers[4].column: "ignored"}
    assert check(FOUR, 0.01, (0, 0), 5, printed=printed, column_roles=ignored).verdict == "right"
    assert check(FOUR, 0.01, (0, 0), 5, printed=printed, column_roles={numbers[4].column: "J"}).verdict == "unknown"
    damaged = printed.replace(str(PATH[3, 1]), "9.87654")
    assert check(FOUR, 0.01, (0, 0), 5, printed=damaged, column_roles=ignored).first_difference == 3
    assert check(FOUR, 0.01, (0, 0), 5, printed=damaged, column_roles=ignored, number_roles={11: "ignored"}).right
    with pytest.raises(InputError, match="each role must be one of"):
        check(FOUR, 0.01, (0, 0), 5, printed=printed, number_roles={0: "slope"})


def test_a_mistake_is_named_through_32_bit_rounding():
    x, y, (b, w) = FOUR.x.astype(np.float32), FOUR.y.astype(np.float32), np.zeros(2, np.float32)
    for _ in range(40):
        b, w = b - 0.02 * np.mean(b + w * x - y), w - 0.02 * np.mean((b + w * x - y) * x)
    diagnosis = check(FOUR, 0.01, (0, 0), 40, printed=f"w = {float(w)}, b = {float(b)}")
    assert diagnosis.slips[0].id == "double_gradient"


@pytest.mark.parametrize(
    ("template", "verdict"),
    [
        ("100%|█████| 100/100 [00:00<00:00, 912.4it/s, loss={earlier_cost:.6g}]\nw = {w}, b = {b}", "right"),
        ("Epoch 100/100, loss: {earlier_cost}\nw = {w}, b = {b}", "right"),
        ("After 100 iterations b = {b}, m = {w}, error = {mse}", "right"),
        ("w={w} b={b} total squared error: 17.25\nStandard error: 0.12", "right"),
        ("theta0 = {b}, theta1 = {w}\nRounded: theta1 = 2e2", "right"),
        ("Gradient descent: w = {w}, b = {b}\nLeast squares: w = 200.0, b = 100.0", "undetermined"),
        ("w = {w}, b = {b}, J = {earlier_cost}", "mistake"),
    ],
)
def test_other_values_beside_a_right_answer_are_not_called_wrong(template, verdict):
    (*_, earlier_cost), (_, b, w, cost) = compute_history(100)[-2:]
    printed = template.format(b=b, w=w, mse=2 * cost, earlier_cost=earlier_cost)
    diagnosis = check(TWO, 0.01, (0, 0), 100, printed=printed)
    assert diagnosis.verdict == verdict, diagnosis.summary
