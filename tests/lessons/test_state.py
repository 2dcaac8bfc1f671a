"""Settings, the URL state, and the effect of each update on them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from tests.lessons.uploading import replace_with_file, upload_file
from tests.support import VIEWS, HeadlessClient, collect_strings
from ui.framework.examples import EXAMPLES
from ui.lessons.registry import REGISTRY
from ui.scene.timeline import MAX_DENSE_STEP_COUNT, Timeline
from ui.session.settings import DATASET_IDS, USER_DATA
from ui.session.url_state import StateUpdate, UrlState


def test_a_link_can_name_every_example():
    assert {*EXAMPLES, USER_DATA} == set(DATASET_IDS)


@given(st.floats(1e-300, 1e300), st.floats(-1e75, 1e75), st.integers(0, 10**12))
def test_query_round_trips_exactly(alpha, theta0, steps):
    params = {"alpha": alpha, "theta0": theta0, "steps": steps, "alphas": (alpha, 1.5), "points": ((theta0 // 1, 2.0),)}
    assert UrlState.from_query(REGISTRY.schema, "cost", REGISTRY.schema.encode_query(params)).params == params


@given(
    st.sampled_from(list(REGISTRY.schema.specs)),
    st.text(max_size=12) | st.from_regex(r"[-0-9.,; e]{1,12}", fullmatch=True),
)
def test_any_text_is_a_value_or_a_whole_sentence(key, text):
    url_state = UrlState.from_query(REGISTRY.schema, "cost", REGISTRY.schema.encode_query({key: text}))
    assert key in url_state.params or not text or url_state.warnings[0].endswith("The default is used instead.")


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("alpha", "0,01", 0.01),
        ("steps", "1,500", 1500),
        ("steps", "1e9", 10**9),
        ("theta0", "−3.5", -3.5),
        ("alphas", "0.01,0.03,0.1", (0.01, 0.03, 0.1)),
        ("alphas", "0,1; 0,5", (0.1, 0.5)),
        ("alphas", "0.01, 0.5", (0.01, 0.5)),
    ],
)
def test_typed_values_are_parsed(key, text, value):
    assert REGISTRY.schema.parse_value(key, text) == value


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("alpha", "0", "above 0"),
        ("alpha", "1,500", "comma"),
        ("steps", "2.5", "whole number"),
        ("alphas", "1,3", "semicolon"),
        ("starts", "-3, 1, 3", "semicolon"),
        ("points", "1,2;3", "pairs"),
    ],
)
def test_a_bad_value_names_its_cause(key, text, cause):
    with pytest.raises(InputError, match=cause):
        REGISTRY.schema.parse_value(key, text)


@pytest.mark.parametrize("query", ["alpha=![x](y)", "view=nope", "lecture=13", "question=nope", "case=differ"])
def test_invalid_parameter_is_quoted_and_the_others_apply(query):
    client = HeadlessClient(f"?{query}&theta0=2")
    assert any(query in text for text in collect_strings(client.scene["notices"]))
    assert client.context.settings.theta0 == 2
    assert not client.send("steps", "5").scene["notices"]


def test_rejected_value_changes_nothing_and_its_error_lasts_one_response():
    client = HeadlessClient("?alpha=0.1").send("alpha", "-1")
    assert (client.result["rejected_action"], client.route["query"]) == ("alpha", "alpha=0.1")
    assert not client.send("ask", "straight").error


def test_new_data_keeps_what_was_typed_and_nothing_else():
    client = (
        HeadlessClient().send("alpha", "0.001").send("set", {"theta0": 1.0}).restart_server().send("data-set", "tips")
    )
    assert client.route["query"] == "data=tips&alpha=0.001"
    copied_query = HeadlessClient("compare").send("try-case", "differ").scene["share_link"]["query"]
    assert HeadlessClient(f"compare?{copied_query}").send("data-set", "tips").context.compute_run().fate == "converges"
    assert (
        HeadlessClient()
        .navigate("homework")
        .navigate("descent")
        .send("data-set", "houses-sqft")
        .context.compute_run()
        .fate
        == "converges"
    )


def test_back_never_pairs_dragged_settings_with_newer_data():
    client = HeadlessClient()
    earlier = upload_file(client, "a.csv", b"1,2\n2,3\n4,4").send("set", {"alpha": 0.1}).send("steps", "40").route
    replace_with_file(client, "a.csv", b"1000,2\n2000,3\n4000,4").route = earlier
    assert client.send("open").route["query"] == "data=upload&steps=40"


def test_question_settings_do_not_reach_another_page():
    assert HeadlessClient("cost").send("ask", "origin").navigate("learning_rate").route["query"] == ""


def test_reset_keeps_the_data_the_view_and_the_notation():
    client = HeadlessClient("compare?data=iris&view=order&notation=wb&alpha=9&theta0=3&scale=standard&log=1").send(
        "reset"
    )
    assert client.route["query"] == "data=iris&notation=wb&view=order"
    assert client.result["restarts_playback"]


def test_the_lecture_keeps_chosen_data_but_not_a_copied_scenes_example():
    assert HeadlessClient("?lecture=1").send("data-set", "iris").send("turn", 2).context.settings.data == "iris"
    copied_query = HeadlessClient("?lecture=2").scene["share_link"]["query"]
    assert HeadlessClient(f"cost?{copied_query}").send("turn", 3).context.settings.data == "houses"
    assert HeadlessClient("?lecture=6&present=1").send("leave").route == {
        "page": "learning_rate",
        "query": "",
        "typed_keys": [],
        "data_digest": "",
    }


def test_axes_are_fixed_during_a_drag():
    client = HeadlessClient()
    axes = client.scene["panels"][1]["x"]
    assert client.send("set", {"theta0": 50.0}, is_final=False).scene["panels"][1]["x"] == axes
    assert client.send("set", {"theta0": 50.0}).scene["panels"][1]["x"]["high"] > 50


@given(st.integers(0, 10**12), st.floats(0, 1))
def test_timeline_is_bounded_and_contains_the_focus_step(steps, fraction):
    focus = int(steps * fraction)
    ticks = Timeline.sample_steps(steps, focus).ticks
    assert len(ticks) <= MAX_DENSE_STEP_COUNT + 20
    assert {0, min(steps, 100), focus, min(focus + 1, steps), steps} <= set(ticks.tolist())
    assert abs((ticks % 2).mean() - 0.5) < 0.1 or steps < 10


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_link_to_the_current_view_resets_nothing(page, view):
    query = "alpha=0.01&theta0=1&reveal=1&half=1&start0=1&adam_alpha=0.2"
    is_default = view == next(iter(REGISTRY.lessons[page].views))
    state = UrlState.from_query(REGISTRY.schema, page, query if is_default else f"{query}&view={view}", ())
    for link_view in (view, None) if is_default else (view,):
        assert state.apply_update(StateUpdate({"view": link_view}, page=page)) == state


def test_link_to_the_view_of_the_current_question_keeps_the_question():
    client = HeadlessClient("compare").send("ask", "swap")
    assert client.navigate("compare", "order").scene["quiz"]
    assert not client.navigate("compare", "paths").scene["quiz"]


def test_case_keeps_its_data_and_alpha_on_every_view_of_its_page():
    client = HeadlessClient("compare").send("try-case", "by-hand")
    for view in REGISTRY.lessons["compare"].views:
        settings = client.navigate("compare", view).context.settings
        assert (settings.case, settings.data, settings.alpha) == ("by-hand", "two-points", 0.01)
    assert client.navigate("descent").route["query"] == ""


def test_typed_value_for_a_cost_survives_a_link_and_a_copied_one_does_not():
    client = HeadlessClient("learning_rate").send("alphas", "0.1; 0.2")
    assert client.navigate("cost").navigate("learning_rate", "contours").context.settings.alphas == (0.1, 0.2)
    copied = HeadlessClient(f"learning_rate?{HeadlessClient('learning_rate').scene['share_link']['query']}")
    assert "alphas" not in copied.navigate("learning_rate", "contours").route["query"]


def test_line_on_cost_and_start_of_other_pages_are_kept_apart():
    client = HeadlessClient("cost").send("set", {"theta0": 2.2, "theta1": 0.6})
    assert client.navigate("cost", "eye").context.settings.start == (2.2, 0.6)
    assert client.navigate("descent").context.settings.start == (0, 0)
    assert client.send("theta0", "-1").navigate("cost").context.settings.start == (2.2, 0.6)
    assert client.navigate("compare").context.settings.start == (-1, 0)
    client.send("data-set", "iris")
    assert client.context.settings.start == (-1, 0)
    assert client.navigate("cost").context.settings.start == HeadlessClient("cost?data=iris").context.settings.start
