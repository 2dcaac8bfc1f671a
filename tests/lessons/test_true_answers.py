"""Every registered question and case, on realistic data: its scene shows its answer, or it offers data that does.

An oracle reads the answer from what the scene draws, without the question's own code. It returns the start of the
correct choice, or None if the scene shows no clear answer.
"""

import numpy as np
import pytest

from tests.edge_cases import REALISTIC_DATA
from tests.lessons.reference_run import get_reference_fit
from tests.lessons.scene_inspection import InspectedPage, get_series, render_text
from tests.support import QUESTIONS, HeadlessClient, extract_numbers
from ui.framework.examples import EXAMPLES
from ui.lessons.registry import REGISTRY
from ui.scene.marks import Contours, Dot

ALL_DATA = REALISTIC_DATA | {name: EXAMPLES[name].data for name in ("houses", "iris", "tips")}
CASES = [(page, name) for page, lesson in REGISTRY.lessons.items() for name in lesson.cases]
VISIBLE_FRACTION = 0.015


def get_chart_points(page, run):
    """Return a drawn run's θ at each frame, relative to the minimum, as fractions of the contour plot's sides."""
    chart = next(chart for chart in page.charts if any(isinstance(mark, Contours) for mark in chart.marks))
    spans = np.ptp([chart.x.bounds, chart.y.bounds], axis=1)
    offsets = np.column_stack([get_series(run.theta0), get_series(run.theta1)]) - page.fit.optimum.astype(float)
    return offsets / (spans.max() if chart.has_equal_scale else spans)


def get_max_separation(page, first_name, second_name):
    first, second = (get_chart_points(page, page.runs[name]) for name in (first_name, second_name))
    return np.hypot(*(first - second).T).max()


def has_arrived(page, run):
    return page.compute_distances(run)[-1] <= page.fit.tolerance


def choose_earlier(first_arrival, second_arrival, choices):
    return choices[0 if first_arrival < second_arrival else 1 if second_arrival < first_arrival else 2]


def count_end_points(points):
    return len({tuple(np.round(point, 1) + 0.0) for point in points})


def list_drawn_end_points(page):
    return [(get_series(run.theta0)[-1], get_series(run.theta1)[-1]) for run in page.scene.runs]


def do_regression_runs_meet(page):
    return all(
        reference.compute_distance(int(steps[-1])) <= 0.05 * reference.compute_distance(0)
        for reference, steps in zip(page.references, page.track_steps, strict=True)
    )


def read_parabola_shape(page):
    costs = page.charts[1].marks[0].y
    return "A smooth U" if np.diff(costs[::10], 2) == pytest.approx(np.diff(costs[::10], 2)[0], rel=0.01) else None


def read_height_ratio(page):
    near, far = (mark for mark in page.charts[-1].marks if isinstance(mark, Dot) and mark.x)
    heights = [float(render_text(dot.label).partition(": ")[2]) for dot in (near, far)]
    assert heights[0] == pytest.approx(page.fit.compute_distance(page.context.settings.start) ** 2 / 2)
    assert extract_numbers(page.quiz.explanation) == pytest.approx(heights, rel=5e-3)
    assert heights[1] < page.charts[-1].y.high
    return "Four times" if (far.x, heights[1]) == pytest.approx((2 * near.x, 4 * heights[0])) else None


def read_cost_of_fixed_intercept(page):
    fixed_cost = get_reference_fit(page.context.data, True).min_cost
    return "It rises" if fixed_cost - page.fit.min_cost > max(0.01 * fixed_cost, page.fit.tolerance**2) else "It hardly"


def read_path_shape(page):
    points = get_chart_points(page, page.scene.runs[0])
    bend = abs(points @ (points[0, 1], -points[0, 0])).max() / np.hypot(*points[0])
    return "No" if bend > VISIBLE_FRACTION else "Yes" if bend < 1e-3 else None


def read_cost_trend(page):
    costs = get_series(page.scene.runs[0].cost)
    return "No, J rises" if costs[-1] > 2 * costs[0] else None


def read_changed_line(page):
    correct, incorrect = (complex(*(run.compute_theta(1).astype(float) - run.start)) for run in page.references)
    return "Line 3" if abs(np.angle(correct / incorrect, deg=True)) > 0.9 else None


def read_end_point(page):
    is_distinct = get_max_separation(page, "simultaneous", "sequential") > VISIBLE_FRACTION
    return "No" if is_distinct and all(has_arrived(page, run) for run in page.scene.runs) else None


def read_first_rule(page):
    if all(has_arrived(page, run) for run in page.scene.runs):
        return choose_earlier(*(run.arrival for run in page.references), ("The correct", "The incorrect", "They tie"))
    return None


def read_winning_alpha(page):
    winner = min(page.references, key=lambda run: run.arrival)
    alphas = [run.alpha for run in page.references]
    assert winner.arrival <= page.scene.timeline.ticks[-1]
    return {min(alphas): "Smallest", max(alphas): "Largest"}.get(winner.alpha, "In between")


def get_step_lengths(page):
    return abs(np.diff(get_series(page.scene.runs[0].theta1)))


def read_tenfold_outcome(page):
    safe_alpha, alpha = extract_numbers(page.quiz.prompt)
    assert alpha == page.references[0].alpha == pytest.approx(10 * safe_alpha)
    return read_cost_trend(page) and "Never"


def read_furthest_method(page):
    costs = {name: get_series(run.cost)[-1] for name, run in page.runs.items()}
    lowest, second_lowest = sorted(costs.values())[:2]
    return "It is a tie" if f"{lowest:.4g}" == f"{second_lowest:.4g}" else min(costs, key=costs.get).capitalize()


def read_stochastic_settling(page):
    run = page.runs["stochastic"]
    in_last_pass = page.scene.timeline.ticks >= page.scene.timeline.ticks[-1] - page.context.data.m
    if page.compute_distances(run)[in_last_pass].max() <= page.fit.tolerance:
        return "Yes"
    return None if page.fit.is_exact else "No"


def read_stochastic_departure(page):
    return "No" if page.compute_distances(page.runs["stochastic"]).max() > page.fit.tolerance else "Yes"


def read_first_optimiser(page):
    arrivals = []
    for run in page.runs["descent"], page.runs["momentum"]:
        frames_outside = np.flatnonzero(page.compute_distances(run) > page.fit.tolerance)
        arrivals.append(frames_outside.max(initial=-1) if has_arrived(page, run) else np.inf)
    return choose_earlier(*arrivals, ("Plain descent", "Momentum", "Neither"))


def read_momentum_rescue(page):
    plain, momentum = (page.compute_distances(page.runs[name]) for name in ("descent", "momentum"))
    return "It converges" if plain[-1] > plain[0] and momentum[-1] < 0.5 * momentum[0] else None


def read_newton_end_point(page):
    plain, newton = (get_series(page.runs[name].cost) for name in ("descent", "newton"))
    return "At the saddle" if newton[-2] == pytest.approx(newton[-1]) and plain[-1] < newton[-1] - 0.1 else None


ORACLES = {
    ("cost", "zero"): lambda page: "Yes" if page.fit.is_exact else "No",
    ("cost", "shape"): read_parabola_shape,
    ("cost", "twice"): read_height_ratio,
    ("cost", "origin"): read_cost_of_fixed_intercept,
    ("descent", "straight"): read_path_shape,
    ("descent", "elsewhere"): lambda page: "At the same" if has_arrived(page, page.scene.runs[0]) else None,
    ("descent", "larger"): read_cost_trend,
    ("compare", "changed"): read_changed_line,
    ("compare", "ending"): read_end_point,
    ("compare", "swap"): lambda page: (
        "Only the incorrect" if get_max_separation(page, "sequential", "theta1_first") > VISIBLE_FRACTION else None
    ),
    ("compare", "first"): read_first_rule,
    ("learning_rate", "winner"): read_winning_alpha,
    ("learning_rate", "lengths"): lambda page: "Shorter" if (np.diff(get_step_lengths(page)[:10]) < 0).all() else None,
    ("learning_rate", "bottom"): lambda page: None if get_step_lengths(page).any() else "Not at all",
    ("learning_rate", "tenfold"): read_tenfold_outcome,
    ("learning_rate", "units"): lambda page: choose_earlier(
        *(run.arrival for run in page.references), ("x in its own", "x scaled", "A tie")
    ),
    ("local_minima", "together"): lambda page: (
        "Regression's" if count_end_points(list_drawn_end_points(page)) > 1 and do_regression_runs_meet(page) else None
    ),
    ("local_minima", "ridge"): lambda page: "No" if count_end_points(list_drawn_end_points(page)) == 2 else "Yes",
    ("local_minima", "shallow"): lambda page: "No" if np.ptp(get_series(page.scene.runs[0].cost)) < 1e-3 else None,
    ("local_minima", "corners"): lambda page: "No" if do_regression_runs_meet(page) else None,
    ("batch", "reads"): lambda page: "All" if page.references[0].fit.data.m == page.context.data.m else None,
    ("batch", "cancel"): lambda page: "Yes" if page.fit.is_exact else "No",
    ("batch", "furthest"): read_furthest_method,
    ("batch", "settles"): read_stochastic_settling,
    ("batch", "stays"): read_stochastic_departure,
    ("beyond", "sooner"): read_first_optimiser,
    ("beyond", "rescue"): read_momentum_rescue,
    ("beyond", "flat"): read_newton_end_point,
    ("compare", "differ"): lambda page: get_max_separation(page, "simultaneous", "sequential") > VISIBLE_FRACTION,
    ("compare", "agree"): lambda page: get_max_separation(page, "simultaneous", "sequential") < 0.05,
    ("compare", "identical"): lambda page: get_max_separation(page, "simultaneous", "sequential") < 1e-9,
    ("compare", "by-hand"): lambda page: (
        page.context.data.m <= 6 and get_max_separation(page, "simultaneous", "sequential") > 0
    ),
    ("compare", "only-sequential"): lambda page: page.references[0].growth_rate > 0 > page.references[1].growth_rate,
}
"""A case's oracle returns whether the scene shows what the case's label claims."""


def inspect_suitable_page(page_name, data, **params):
    """Return the page itself or, if it states a limitation, the page that its button opens."""
    page = InspectedPage(page_name, data, **params)
    lesson, settings = REGISTRY.lessons[page_name], page.context.settings
    preset = lesson.questions.get(settings.question) or lesson.cases[settings.case]
    if limitation := preset.describe_limitation(page.context):
        paragraph, button = page.notices[-1].children
        assert paragraph.text == limitation
        client = HeadlessClient(page.link, data).send(button.action, button.value)
        page = InspectedPage(page_name, data, **client.page.source.url_state.params)
        assert not preset.describe_limitation(page.context), page.link
    page.assert_runs_match_references()
    page.assert_sentences_are_true()
    return page


def test_every_question_and_case_has_an_oracle():
    assert set(ORACLES) == {*QUESTIONS, *CASES}


@pytest.mark.parametrize(("page_name", "question"), QUESTIONS)
def test_marked_answer_is_what_the_scene_shows(page_name, question):
    failures = []
    for name, data, scale in [
        *((name, data, None) for name, data in ALL_DATA.items()),
        ("scaled", ALL_DATA["tips"], "standard"),
    ]:
        page = inspect_suitable_page(page_name, data, question=question, scale=scale)
        marked, shown = page.quiz.choices[page.quiz.correct_index], ORACLES[page_name, question](page)
        if shown is None or not marked.startswith(shown):
            failures.append((name, marked, shown))
    assert not failures


@pytest.mark.parametrize(("page_name", "case"), CASES)
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_case_shows_what_its_label_claims(page_name, case, scale):
    pages = {name: inspect_suitable_page(page_name, data, case=case, scale=scale) for name, data in ALL_DATA.items()}
    assert not [name for name, page in pages.items() if not ORACLES[page_name, case](page)]


@pytest.mark.parametrize(("page_name", "question"), QUESTIONS)
def test_question_needs_no_other_data_than_its_default(page_name, question):
    context = HeadlessClient(f"{page_name}?question={question}").context
    assert not REGISTRY.lessons[page_name].questions[question].describe_limitation(context)
