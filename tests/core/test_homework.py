"""The checker against small programs, right and wrong, written as a student would write them."""

import contextlib
import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Dataset, InputError
from core.homework import check, parse_typed_number, worked_steps, written
from core.practice import problem

TWO = Dataset([1, 2], [300, 500])


def create_random_data(seed, m=12):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 4, m)
    return Dataset(x, 1.5 + 2.5 * x + rng.normal(0, 1, m))


def compute_half_mse(x, y, b, w):
    return np.sum((b + w * x - y) ** 2) / (2 * len(x))


def update_correctly(x, y, a, b, w):
    error = b + w * x - y
    return b - a * error.sum() / len(x), w - a * (error * x).sum() / len(x)


def update_in_place(x, y, a, b, w):
    b -= a * np.mean(b + w * x - y)
    w -= a * np.mean((b + w * x - y) * x)
    return b, w


def update_slope_first(x, y, a, b, w):
    w -= a * np.mean((b + w * x - y) * x)
    b -= a * np.mean(b + w * x - y)
    return b, w


def update_without_mean(x, y, a, b, w):
    error = b + w * x - y
    return b - a * error.sum(), w - a * (error @ x)


def update_with_mse_gradient(x, y, a, b, w):
    guess, n = w * x + b, len(x)
    return b - a * (-2 / n) * sum(y - guess), w - a * (-2 / n) * sum(x * (y - guess))


def update_with_half_gradient(x, y, a, b, w):
    error = b + w * x - y
    return b - a / (2 * len(x)) * error.sum(), w - a / (2 * len(x)) * (error @ x)


def update_with_wrong_sign(x, y, a, b, w):
    error = y - (b + w * x)
    return b - a * error.mean(), w - a * (error * x).mean()


def update_without_x(x, y, a, b, w):
    error = b + w * x - y
    return b - a * error.mean(), w - a * error.mean()


def run_training(data, alpha, start, steps, step=update_correctly, cost=compute_half_mse, scale=None, history=False):
    x, y = scale(data.x) if scale else data.x, data.y
    (b, w), costs = start, []
    with np.errstate(all="ignore"):
        for _ in range(steps):
            costs.append(cost(x, y, b, w))
            b, w = step(x, y, alpha, b, w)
        return b, w, costs[-1] if history else cost(x, y, b, w)


def compute_mse(x, y, b, w):
    return np.mean((y - w * x - b) ** 2)


def compute_sse(x, y, b, w):
    return sum((b + w * x - y) ** 2)


def standardise_x(x):
    return (x - x.mean()) / x.std()


def train_with_ones_last(data, alpha, start, steps):
    design, theta = np.column_stack([data.x, np.ones(data.m)]), np.array(start, dtype=float)
    for _ in range(steps):
        theta -= alpha / data.m * design.T @ (design @ theta - data.y)
    return *theta, np.mean((design @ theta - data.y) ** 2) / 2


def train_with_swapped_output(*settings):
    b, w, cost = run_training(*settings)
    return w, b, cost


def fit_with_polyfit(data, *_):
    w, b = np.polyfit(data.x, data.y, 1)
    return b, w, compute_half_mse(data.x, data.y, b, w)


def train_scaled_and_convert(data, *settings):
    b, w, cost = run_training(data, *settings, scale=standardise_x)
    return b - w * data.x.mean() / data.x.std(), w / data.x.std(), cost


PROGRAMS = {
    "sequential": partial(run_training, step=update_in_place),
    "theta1_first": partial(run_training, step=update_slope_first),
    "no_mean": partial(run_training, step=update_without_mean),
    "double_gradient": partial(run_training, step=update_with_mse_gradient),
    "half_gradient": partial(run_training, step=update_with_half_gradient),
    "wrong_sign": partial(run_training, step=update_with_wrong_sign),
    "missing_x": partial(run_training, step=update_without_x),
    "step_short": lambda data, alpha, start, steps: run_training(data, alpha, start, len(range(1, steps))),
    "step_over": lambda data, alpha, start, steps: run_training(data, alpha, start, len(range(steps + 1))),
    "swapped": train_with_swapped_output,
    "swapped_roles": train_with_ones_last,
    "exact_minimum": fit_with_polyfit,
    "scaled_std": partial(run_training, scale=standardise_x),
    "scaled_sample_std": partial(run_training, scale=lambda x: (x - x.mean()) / x.std(ddof=1)),
    "scaled_range": partial(run_training, scale=lambda x: (x - x.mean()) / np.ptp(x)),
    "scaled_min_max": partial(run_training, scale=lambda x: (x - x.min()) / np.ptp(x)),
    "converted_back": train_scaled_and_convert,
    "cost_early": partial(run_training, history=True),
    "cost_no_half": partial(run_training, cost=compute_mse),
    "cost_halved": partial(run_training, cost=lambda *args: 0.5 * compute_half_mse(*args)),
    "cost_no_mean": partial(run_training, cost=lambda *args: compute_sse(*args) / 2),
    "cost_sum": partial(run_training, cost=compute_sse),
    "double_gradient+cost_no_half": partial(run_training, step=update_with_mse_gradient, cost=compute_mse),
    "double_gradient+cost_no_half+cost_early": partial(
        run_training, step=update_with_mse_gradient, cost=compute_mse, history=True
    ),
    "no_mean+cost_no_mean": partial(run_training, step=update_without_mean, cost=lambda *args: compute_sse(*args) / 2),
    "sequential+cost_early": partial(run_training, step=update_in_place, history=True),
    "cost_no_half+cost_early": partial(run_training, cost=compute_mse, history=True),
}
SETTINGS = (0.02, (1, -1), 25)


def format_answer(values, form=""):
    return {name: format(float(v), form) for name, v in zip(("theta0", "theta1", "cost"), values, strict=True)}


def list_slip_ids(diagnosis):
    return [slip.id for slip in diagnosis.slips]


@pytest.mark.parametrize("form", ["", ".6f", ".7e"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_each_buggy_program_is_named(name, form):
    for seed in range(3):
        data = create_random_data(seed)
        diagnosis = check(data, *SETTINGS, **format_answer(PROGRAMS[name](data, *SETTINGS), form))
        assert not diagnosis.right
        assert list_slip_ids(diagnosis) == [name]
        assert diagnosis.slips[0].title in diagnosis.summary


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_slip_gives_its_program_s_path_and_plain_words(name):
    data, program = create_random_data(0), PROGRAMS[name]
    (slip,) = check(data, *SETTINGS, **format_answer(program(data, *SETTINGS))).slips
    expected = [program(data, *SETTINGS[:2], k)[:2] for k in (1, 2, 25)]
    np.testing.assert_allclose(slip.theta(np.array([1, 2, 25])), expected, rtol=1e-10)
    assert not np.isnan(slip.theta(np.array([0, 1e6, 1e12]))).any()
    assert slip.wrong != slip.right
    assert not re.search("θ(?![₀₁])", slip.title + slip.explanation + slip.wrong + slip.right)


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("not_scaled", run_training),
        *[(name, PROGRAMS[name]) for name in ("scaled_sample_std", "scaled_min_max", "converted_back")],
        ("no_mean", partial(run_training, step=update_without_mean, scale=standardise_x)),
    ],
)
def test_an_exercise_that_asks_for_scaling(name, program):
    data = create_random_data(1)
    assert list_slip_ids(check(data, *SETTINGS, **format_answer(program(data, *SETTINGS)), scaled=True)) == [name]


def test_the_rules_coincide_on_centred_x_so_right_wins():
    answer = run_training(create_random_data(1), *SETTINGS, step=update_in_place, scale=standardise_x)
    assert check(create_random_data(1), *SETTINGS, **format_answer(answer), scaled=True).right


@pytest.mark.parametrize("steps", [0, 1, 2, 40, 3000])
@pytest.mark.parametrize(
    ("data", "alpha"),
    [
        (create_random_data(2), 0.1),
        (Dataset([1, 2, 3], [2, 4, 6]), 0.1),
        (Dataset([3], [5]), 0.05),
        (Dataset([2, 2, 2], [1, 4, 9]), 0.1),
        (Dataset([0, 0], [0, 0]), 0.5),
        (Dataset([2104, 1600, 2400, 1416], [399900, 329900, 369000, 232000]), 1e-7),
        (Dataset(np.arange(1990, 2020), np.arange(30) ** 1.5), 4e-7),
        (Dataset(1.7e12 + 8.64e7 * np.arange(5), [3, 4, 6, 7, 9]), 1e-28),
    ],
)
def test_a_correct_loop_is_right_to_all_its_digits(data, alpha, steps):
    diagnosis = check(data, alpha, (0, 0), steps, **format_answer(run_training(data, alpha, (0, 0), steps)))
    assert diagnosis.right
    assert diagnosis.slips == ()


@pytest.mark.parametrize("steps", [1, 10, 500])
def test_scaling_x_far_from_the_origin_costs_digits_but_stays_right(steps):
    data = Dataset(create_random_data(5).x + 2000, create_random_data(5).y + 1000)
    answer = run_training(data, 0.1, (0, 0), steps, scale=standardise_x)
    assert check(data, 0.1, (0, 0), steps, **format_answer(answer), scaled=True).right


def test_a_slip_in_the_seventh_digit_is_still_seen():
    data = Dataset([2104, 1600, 2400, 1416], [399900, 329900, 369000, 232000])
    answer = run_training(data, 1e-7, (0, 0), 3, step=update_in_place)
    assert list_slip_ids(check(data, 1e-7, (0, 0), 3, **format_answer(answer))) == ["sequential"]


def test_with_two_points_no_mean_is_a_factor_of_two():
    diagnosis = check(TWO, 0.1, (0, 0), 1, theta0="80", theta1="130")
    assert list_slip_ids(diagnosis)[:2] == ["no_mean", "double_gradient"]
    assert "mistakes reproduce your answer" in diagnosis.summary


def test_cost_alone_finds_the_mean_squared_error_habit():
    cost = PROGRAMS["double_gradient+cost_no_half"](create_random_data(0), *SETTINGS)[2]
    assert list_slip_ids(check(create_random_data(0), *SETTINGS, cost=f"{cost:.6f}")) == [
        "double_gradient+cost_no_half"
    ]


@pytest.mark.parametrize(
    ("steps", "answer", "phrase"),
    [
        (1, {"theta0": "40"}, "type θ₁ as well"),
        (300, {"theta0": "101.9", "theta1": "198.8"}, "With so few digits"),
        (10**12, {"theta0": "100.000", "theta1": "200.000"}, "check step 2"),
    ],
)
def test_right_wins_a_tie_and_says_what_is_left_open(steps, answer, phrase):
    diagnosis = check(TWO, 0.1, (0, 0), steps, **answer)
    assert diagnosis.right
    assert phrase in diagnosis.summary


def test_an_answer_that_no_slip_shares_gets_no_caveat():
    summary = check(TWO, 0.1, (0, 0), 1, theta0="40", theta1="65").summary
    assert summary == "Right, to the digits you typed: the correct run gives θ₀ = 40 and θ₁ = 65."


@pytest.mark.parametrize(
    ("answer", "phrase"),
    [
        ({"theta0": "40", "theta1": "7.77"}, "Your θ₀ is right, but the correct run gives θ₁ = 65."),
        ({"theta0": "40", "theta1": "65", "cost": "7"}, "Check your formula for J."),
        ({"theta0": "40", "theta1": "59", "cost": "7"}, "“Sequential update” fits all but your J"),
        ({"theta1": "65.003"}, "within 0.1%"),
        ({"cost": "nan"}, "an empty cell"),
    ],
)
def test_when_nothing_fits_the_summary_still_helps(answer, phrase):
    diagnosis = check(TWO, 0.1, (0, 0), 1, **answer)
    assert (diagnosis.right, diagnosis.slips) == (False, ())
    assert phrase in diagnosis.summary


def test_every_stage_of_a_real_overflow_is_blamed_on_alpha():
    data, seen = create_random_data(3, m=200), set()
    for steps in [*range(85, 100), *range(170, 200)]:
        answer = format_answer(run_training(data, 7, (0, 0), steps))
        diagnosis = check(data, 7, (0, 0), steps, **answer)
        assert diagnosis.right
        assert (diagnosis.verdict == "overflow") == any("n" in text for text in answer.values())
        assert "α is too large" in diagnosis.summary
        seen.add(tuple(text.strip("-") if "n" in text else "" for text in answer.values()))
    assert {("", "", ""), ("", "", "inf"), ("nan", "nan", "nan")} <= seen


def test_nan_names_no_mistake_and_is_not_blamed_on_alpha():
    data = create_random_data(4, m=100)
    diagnosis = check(
        data, 0.02, (0, 0), 1000, **format_answer(run_training(data, 0.02, (0, 0), 1000, step=update_without_mean))
    )
    assert (diagnosis.verdict, diagnosis.right, diagnosis.slips) == ("overflow", False, ())
    assert "first three steps" in diagnosis.summary
    assert "α alone is not the cause" in diagnosis.summary


def test_nan_before_the_correct_run_overflows_is_not_right():
    diagnosis = check(TWO, 1, (0, 0), 10, theta0="nan")
    assert not diagnosis.right
    assert "diverges too, but" in diagnosis.summary


def test_the_untouched_start_is_never_right():
    for practice_problem in map(problem, range(200)):
        theta0, theta1 = map(str, practice_problem.start)
        diagnosis = check(
            Dataset(practice_problem.x, practice_problem.y),
            practice_problem.alpha,
            practice_problem.start,
            practice_problem.steps,
            theta0=theta0,
            theta1=theta1,
        )
        assert (diagnosis.right, list_slip_ids(diagnosis)[0]) == (False, "no_update")
    assert check(TWO, 1e-9, (2, 3), 1, theta0="2", theta1="3").verdict == "too_few_digits"


@pytest.mark.parametrize(
    ("theta0", "theta1", "verdict"),
    [
        ("2.25", "0.95", "right"),
        ("2.250", ".9500", "right"),
        ("2.3", "0.95", "too_few_digits"),
        ("2.2", "1", "too_few_digits"),
    ],
)
def test_a_hand_problem_needs_its_exact_answer(theta0, theta1, verdict):
    diagnosis = check(Dataset([0, 2, 3, 4], [0, 5, 6, 7]), 0.1, (2, 0), 1, theta0=theta0, theta1=theta1)
    assert (diagnosis.verdict, diagnosis.right) == (verdict, verdict == "right")


@pytest.mark.parametrize(("form", "verdict"), [(".0f", "too_few_digits"), (".2g", "too_few_digits"), (".5g", "right")])
def test_too_few_digits_is_its_own_verdict(form, verdict):
    diagnosis = check(
        create_random_data(0), *SETTINGS, **format_answer(run_training(create_random_data(0), *SETTINGS), form)
    )
    assert (diagnosis.verdict, diagnosis.right) == (verdict, verdict == "right")


def test_a_right_answer_far_from_the_minimum_says_what_would_cure_it():
    heights = Dataset([150, 160, 170, 185], [52, 61, 66, 80])
    for data, alpha, suggestion in (heights, 3e-5, "Scale x"), (heights.scaled(), 1e-4, "larger α"):
        diagnosis = check(data, alpha, (0, 0), 2000, **format_answer(run_training(data, alpha, (0, 0), 2000)))
        assert diagnosis.right
        assert "far from the minimum" in diagnosis.summary
        assert suggestion in diagnosis.summary


def test_an_unknown_mistake_still_hears_that_alpha_is_too_large():
    diagnosis = check(TWO, 1, (0, 0), 10, theta0="123.456")
    assert diagnosis.verdict == "unknown"
    assert "α is too large" in diagnosis.summary


def test_a_mistake_that_pushes_alpha_past_the_limit_says_so():
    data = create_random_data(4, m=100)
    diagnosis = check(
        data, 0.02, (0, 0), 10, **format_answer(run_training(data, 0.02, (0, 0), 10, step=update_without_mean))
    )
    assert "This mistake turns α into 2, which is too large" in diagnosis.summary


def test_nan_suggests_a_smaller_alpha_where_a_factor_of_two_would_diverge():
    assert "try a smaller α, such as 0.1." in check(TWO, 0.4, (0, 0), 3000, theta0="nan").summary
    assert "smaller α" not in check(TWO, 0.01, (0, 0), 3000, theta0="nan").summary


def test_an_exact_answer_is_not_asked_for_more_digits():
    for practice_problem in map(problem, range(1, 40)):
        theta0, theta1 = map(written, worked_steps(practice_problem)[-1].after)
        diagnosis = check(
            Dataset(practice_problem.x, practice_problem.y),
            practice_problem.alpha,
            practice_problem.start,
            practice_problem.steps,
            theta0=theta0,
            theta1=theta1,
        )
        assert (diagnosis.verdict, "more digits" in diagnosis.summary) == ("right", False)


def test_a_nan_in_j_alone_points_at_its_formula():
    diagnosis = check(TWO, 0.1, (0, 0), 1, theta0="40", theta1="65", cost="nan")
    assert (diagnosis.verdict, diagnosis.right) == ("overflow", False)
    assert diagnosis.summary.endswith("Check your formula for J.")


def test_scaling_a_constant_x_explains_nan():
    assert "std(x)" in check(Dataset([2, 2], [1, 3]), 0.1, (0, 0), 5, cost="nan", scaled=True).summary


@pytest.mark.parametrize(
    ("text", "fitting", "others"),
    [
        ("-3.6303", [-3.63026, -3.63039], [-3.6302, -3.6304, 3.6303]),
        ("−3,63", [-3.63], [-363]),
        ("1.20", [1.196, 1.209], [1.21, 1.19]),
        ("1.2e3", [1151, 1299], [1300]),
        ("1.2 × 10^-3", [0.0012], [1.2]),
        ("1,234.5", [1234.5], [1.2345]),
        ("1.234,5", [1234.5], [1.2345]),
        ("1 234 567", [1234567], [1234.567]),
        ("1,234", [1234, 1.234], [12.34]),
        ("1.234", [1.234], [1234]),
        ("0,125", [0.125], [125]),
        (" [+.5] ", [0.5], [0.6]),
        ("3.", [3], [4]),
        ("np.float64(-0.58)", [-0.58], [64]),
        ("array([1.5], dtype=float32)", [1.5], [32]),
        ("0.4", [0.49], [0.5]),
        ("3.9999", [4], [4.0001]),
        ("0.00", [0, 0.009, -0.009], [0.01, -0.01]),
        ("-0.00", [0, -0.009], [0.009]),
    ],
)
def test_rounded_and_truncated_digits_both_count(text, fitting, others):
    assert all(map(parse_typed_number(text).matches_value, fitting))
    assert not any(map(parse_typed_number(text).matches_value, others))


@pytest.mark.parametrize("text", ["nan", "NaN", "-inf", "Infinity", "−∞"])
def test_words_for_overflow(text):
    assert not parse_typed_number(text).is_finite


@pytest.mark.parametrize("text", ["abc", "-", ".", "e5", "1.2.3", "1, 2", "1,2,3", "7/0", "1e999", "²"])
def test_text_that_is_not_a_number_names_its_field(text):
    with pytest.raises(InputError, match=r"^θ₁ is .* [Tt]ype"):
        check(TWO, 0.1, (0, 0), 1, theta0="1", theta1=text)


def test_nothing_typed_and_bad_steps_are_refused():
    with pytest.raises(InputError, match="Type your"):
        check(TWO, 0.1, (0, 0), 1, cost=" ")
    with pytest.raises(InputError, match="non-negative integer"):
        check(TWO, 0.1, (0, 0), -1, cost="1")
    with pytest.raises(InputError, match="at most"):
        check(TWO, 0.1, (0, 0), 10**13, cost="1")


@given(st.text() | st.text("0123456789.,'e-+ "))
def test_any_text_reads_or_is_refused(text):
    with contextlib.suppress(InputError):
        parse_typed_number(text).matches_value(1.0)


@given(st.floats(-1e300, 1e300), st.sampled_from(["", ".0f", ",.2f", ".3g", ".17e"]))
def test_a_printed_float_fits_itself(value, form):
    assert parse_typed_number(format(value, form)).matches_value(value)


small = st.integers(-4, 4)
answers = st.sampled_from(["0", "1", "-2.5", "nan", "1e300"])


@settings(max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(small, small), min_size=1, max_size=4),
    st.sampled_from([1e-18, 1e-9, 0.1, 0.5, 1, 2, 1e9, 1e70]),
    st.tuples(small, small),
    st.sampled_from([0, 1, 2, 50, 10**12]),
    st.dictionaries(st.sampled_from(["theta0", "theta1", "cost"]), answers, min_size=1),
    st.booleans(),
)
def test_any_case_gets_a_short_diagnosis(rows, alpha, start, steps, answer, scaled):
    diagnosis = check(Dataset(*zip(*rows, strict=True)), alpha, start, steps, **answer, scaled=scaled)
    assert 1 <= len(re.findall(r"\.( |$)", diagnosis.summary)) <= 6
    assert not re.search("θ(?![₀₁])", diagnosis.summary)
    assert not (diagnosis.right and diagnosis.slips)
    for slip in diagnosis.slips:
        assert not np.isnan(slip.theta(np.array([0, 1, steps, 1e12]))).any()
