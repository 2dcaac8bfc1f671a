import re

import numpy as np
import pytest

from core import Dataset, descend
from core.stability import get_alpha_limit
from tests.core.reference import find_reference_arrival, run_reference_loop
from tests.edge_cases import DATA
from tests.support import HeadlessClient, collect_strings, extract_numbers
from ui.framework.examples import EXAMPLES

ALL_DATA = {name: example.data for name, example in EXAMPLES.items()} | DATA
NUMBER = r"(\d+(?:\.\d+)?(?:e-?\d+)?)"
STEP = r"(\d(?:,\d{3}|\d)*|≈[\d.]+e\d+)"


def open_with_data(data, link):
    return HeadlessClient(f"{link}&data=upload", data)


def list_regime_labels(scene):
    """Return the title and the regime label of each run's chart."""
    return [(run_chart["title"], run_chart["marks"][0]["label"]) for run_chart in scene["panels"][:-1]]


def extract_claims(sentence):
    """Return each α in `sentence` with its claim: an arrival step, or an outcome."""
    arrival_pattern = rf"α = {NUMBER}(?: converges first,| converges|\. It converges) at step {STEP}"
    matches = re.findall(arrival_pattern, sentence) + re.findall(rf"α = {NUMBER} (diverges|never settles)", sentence)
    for pattern in (
        rf"up to {NUMBER}",
        rf"Try {NUMBER}",
        rf"{NUMBER} is safe",
        rf"one from {NUMBER}",
        rf"one from \S+ to {NUMBER}",
    ):
        matches += [(alpha, "converges") for alpha in re.findall(pattern, sentence)]
    matches += [(alpha, "unstable") for alpha in re.findall(rf"ten times larger, α = {NUMBER}", sentence)]
    assert len(matches) >= len(re.findall("α [=≈]", sentence)), sentence
    return matches


def compute_typed_run(client, alpha):
    """Return the run that a user gets by typing `alpha` into the α field."""
    settings = client.context.settings
    typing_client = open_with_data(client.context.unscaled_data, "descent?steps=1").send("alpha", alpha)
    assert not typing_client.error
    bowl, start = client.context.bowl, settings.start
    if settings.view in ("race", "tangent"):
        bowl, start = bowl.fix_intercept(), (0, settings.theta1)
    return descend(bowl, typing_client.context.settings.alpha, start, settings.update)


@pytest.mark.parametrize("name", ALL_DATA)
def test_every_printed_alpha_does_what_its_sentence_says(name):
    data, claim_count = ALL_DATA[name], 0
    links = [
        f"learning_rate?view={view}&present={is_presenting}"
        for view in ("race", "contours", "curve")
        for is_presenting in (0, 1)
    ]
    links += ["learning_rate?question=winner", "learning_rate?question=tenfold"]
    for factor in 1, 3:
        links.append(f"learning_rate?view=tangent&alpha={factor * get_alpha_limit(data.bowl.fix_intercept())!r}")
        for update in "simultaneous", "sequential":
            links.append(f"descent?update={update}&alpha={factor * get_alpha_limit(data.bowl, update)!r}")
    for link in links:
        client = open_with_data(data, link.replace("e+", "e"))
        parts = [client.scene[part] for part in ("verdicts", "preview_text", "quiz", "controls")]
        for alpha, claim in {pair for sentence in collect_strings(parts) for pair in extract_claims(sentence)}:
            run, claim_count = compute_typed_run(client, alpha), claim_count + 1
            if claim[0].isdigit():
                assert run.arrival == int(claim.replace(",", "")), (link, alpha)
            elif claim == "unstable":
                assert not run.stable, (link, alpha)
            else:
                fate = {"never settles": "cycles", "diverges": "diverges"}.get(claim, "converges")
                assert run.fate == fate, (link, alpha)
    assert claim_count > len(links)


@pytest.mark.parametrize("view", ["race", "contours"])
@pytest.mark.parametrize("data", EXAMPLES)
def test_printed_alpha_typed_again_gets_the_same_label(view, data):
    client = HeadlessClient(f"learning_rate?view={view}&data={data}")
    run_charts = list_regime_labels(client.evaluate_scene())
    assert [label for _, label in run_charts] == ["slow", "fast", "overshoots", "never settles", "diverges"]
    assert run_charts.pop(3)[0] == "α at the limit"
    assert (
        list_regime_labels(
            client.send("alphas", "; ".join(title.removeprefix("α = ") for title, _ in run_charts)).evaluate_scene()
        )
        == run_charts
    )


def test_the_fastest_alpha_arrives_when_the_literal_loop_does():
    client = HeadlessClient("learning_rate?view=curve")
    alpha, step = extract_numbers(client.evaluate_scene()["verdicts"][1]["text"])
    assert (
        find_reference_arrival(client.context.data, run_reference_loop(client.context.data, alpha, (0, 0), steps=300))
        == step
    )


def test_race_labels_follow_alpha_and_its_summary_names_the_winner():
    scene = HeadlessClient("learning_rate?view=contours&alphas=0.1;0.3;0.35;0.5").evaluate_scene()
    assert [label for _, label in list_regime_labels(scene)] == ["slow", "slow", "slow", "fast"]
    assert scene["verdicts"][0]["text"].startswith("α = 0.5 converges first")


@pytest.mark.parametrize("count", range(1, 6))
def test_any_number_of_runs_fills_its_grid(count):
    for view in "race", "contours":
        layout = HeadlessClient(f"learning_rate?view={view}&alphas={';'.join(['0.1'] * count)}").scene["layout"]
        for rows in layout["wide"].split(), layout["phone"].split():
            assert len({len(row) for row in rows}) == 1
            assert len(set("".join(rows))) == count + 1


@pytest.mark.parametrize("view", ["race", "contours", "curve", "scaling"])
@pytest.mark.parametrize("data", ["houses", "houses-sqft"])
def test_presentation_shows_no_long_alpha(view, data):
    scene = HeadlessClient(f"learning_rate?view={view}&data={data}&present=1").evaluate_scene()
    assert not re.search(r"[1-9]\.?\d{7}", " ".join(collect_strings([scene[part] for part in ("panels", "verdicts")])))


def test_race_hides_the_winner_until_the_question_is_answered():
    scene = HeadlessClient("?lecture=6").evaluate_scene(answered=0)
    run_charts = scene["panels"][:-1]
    assert all(re.fullmatch(r"α [=≈] [\d.]+", run_chart["title"]) for run_chart in run_charts)
    labels = {mark["label"] for run_chart in run_charts for mark in run_chart["marks"] if mark["visibility"]}
    assert labels == {"", "start", "minimum"}


@pytest.mark.parametrize(
    ("question", "default_choice", "constant_x_choice"),
    [
        ("winner", "In between", "A tie"),
        ("lengths", "Shorter", "The same"),
        ("bottom", "Not at all", "Not at all"),
        ("tenfold", "Never", "Never"),
        ("units", "x scaled", "A tie"),
    ],
)
def test_an_answer_follows_the_data(question, default_choice, constant_x_choice):
    link = f"learning_rate?question={question}"
    for client, expected in (
        (HeadlessClient(link), default_choice),
        (open_with_data(Dataset([0, 0], [1, 3]), link), constant_x_choice),
    ):
        assert client.correct_choice == expected


def test_the_step_lengths_are_those_of_the_hand_calculation():
    contraction = 1 - 0.06 * 14 / 3
    _, first, _, tenth = extract_numbers(HeadlessClient("?lecture=5").scene["quiz"]["explanation"])
    assert [first, tenth] == pytest.approx([1 - contraction, (1 - contraction) * contraction**9], rel=5e-3)


def test_a_start_at_the_minimum_stays_there():
    client = HeadlessClient("learning_rate?question=bottom&data=houses")
    data = client.context.data
    assert client.evaluate_scene(5)["runs"][0]["theta1"] == pytest.approx(
        np.dot(data.x, data.y) / np.dot(data.x, data.x)
    )
    assert client.evaluate_scene(5)["readouts"][0]["text"] == "The tangent is flat."


def test_the_tenfold_alpha_is_on_its_chart():
    client = HeadlessClient("learning_rate?question=tenfold")
    assert client.context.settings.alpha == 2 < client.scene["panels"][0]["x"]["high"]


def test_arrival_curve_is_hidden_only_while_the_start_is_dragged():
    client = HeadlessClient("learning_rate?view=curve")

    def is_curve_visible(**dragged):
        return next(
            mark["visibility"]
            for mark in client.evaluate_scene(previewing=1, **dragged)["panels"][0]["marks"]
            if mark["color"] == "data"
        )

    assert is_curve_visible(alpha=0.05)
    assert not is_curve_visible(theta0=1)


def test_question_settings_do_not_reach_another_view():
    client = HeadlessClient("cost").send("ask", "origin").navigate("learning_rate")
    assert list_regime_labels(client.evaluate_scene())[0][1] == "slow"
    for question in "winner", "lengths", "bottom", "tenfold":
        client.send("ask", question).navigate("learning_rate", "scaling")
        assert client.context.unscaled_data is EXAMPLES["houses-sqft"].data


def test_data_that_is_scaled_already_is_called_round():
    client = open_with_data(EXAMPLES["iris"].data.scaled(), "learning_rate?view=scaling")
    assert "nearly round already" in client.evaluate_scene()["verdicts"][0]["text"]


def test_a_list_of_alphas_is_read_or_its_separator_is_named():
    client = HeadlessClient("learning_rate").send("alphas", "0.01,0.03,0.1")
    assert client.context.settings.alphas == (0.01, 0.03, 0.1)
    assert "semicolon" in client.send("alphas", "1,3").error


def test_the_smallest_floats_open():
    assert HeadlessClient("learning_rate?points=1,5e-324;2,5e-324&view=curve").evaluate_scene()["runs"]


def test_winner_of_a_race_is_not_labelled_slow():
    scene = HeadlessClient("learning_rate?alphas=0.1;0.2;0.3;0.4;0.5").evaluate_scene()
    assert scene["verdicts"][0]["text"].startswith("α = 0.4 converges first")
    assert [label for _, label in list_regime_labels(scene)][2:4] == ["slow", "converges first"]


def test_start_at_the_minimum_hides_its_step_until_the_question_is_answered():
    client = HeadlessClient("learning_rate?question=bottom")
    scene = client.evaluate_scene(answered=0)
    assert not extract_numbers(" ".join(panel["title"] for panel in scene["panels"]))
    assert [readout["text"] for readout in scene["readouts"]] == ["", ""]
    assert client.evaluate_scene()["panels"][2]["title"] == "Length of the next step: 0"
