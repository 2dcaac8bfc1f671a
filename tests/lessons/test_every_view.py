"""Invariants of every view of every page."""

import json
import math
import random
import re

import pytest

from core import Dataset
from core.stability import get_alpha_limit
from scripts.harness import ROOT
from tests.edge_cases import DATA
from tests.lessons.views import list_differences, on_every_view, open_page
from tests.support import (
    DRAGGABLE_REGRESSION_VIEWS,
    QUESTIONS,
    REGRESSION_VIEWS,
    HeadlessClient,
    collect_strings,
    evaluate_scenes,
)
from ui.exports.html import export_html
from ui.lectures.built_in import create_built_in_lecture
from ui.lessons.registry import REGISTRY

EXTREME_PARAMS = [
    {},
    {"scale": "standard", "log": True, "predict": 3.0, "reveal": True, "my_theta0": "1"},
    {"alpha": 1e300, "steps": 10**12, "alphas": (1e300, 1e-300), "rate": 10.0, "update": "sequential"},
    {"alpha": 1e-300, "steps": 0, "theta0": -1e75, "theta1": 1e75, "row": 10**6, "size": 32, "log": True},
    {"alpha": 3.0, "steps": 3000, "theta0": 1e-200, "theta1": -2.0, "passes": 1000},
]
RELEASED = json.loads((ROOT / "tests/links/released.json").read_text("utf-8"))


def assert_well_formed(scene, description):
    unformatted_pattern = (
        r"\b(nan|None|undefined)\b(?! (of|and|or|region|there|here))|\binf\b(?! (and|or))|\{\w+\}|np\.float"
    )
    visible_parts = {key: part for key, part in scene.items() if key not in ("article", "extra_controls", "run_id")}
    assert not [
        text for text in collect_strings(visible_parts) if re.search(unformatted_pattern, text) and "\n" not in text
    ], description
    for panel in scene["panels"]:
        for axis in (panel["x"], panel["y"]) if panel["kind"] == "chart" else panel.get("axes", ()):
            assert axis["low"] < axis["high"], description
            assert math.isfinite(axis["high"] - axis["low"]), description
            assert axis["low"] > 0 or axis["scale"] != "log", description


@on_every_view
def test_view_is_well_formed_on_any_data(page, view):
    """A view that does not use data gets each data set once, and each of the parameters once."""
    cases, uses_data = [], REGISTRY.lessons[page].views[view].uses_data
    for name, data in DATA.items():
        boundary_params = [
            {"alpha": get_alpha_limit(data.bowl)},
            dict(zip(("theta0", "theta1"), data.optimum, strict=True)),
        ]
        param_sets = EXTREME_PARAMS + boundary_params if uses_data or not cases else [{}]
        cases += [(name, params, open_page(page, data, view=view, **params).scene) for params in param_sets]
    for (name, params, _), scene in zip(cases, evaluate_scenes([(scene, 2, {}) for *_, scene in cases]), strict=True):
        assert_well_formed(scene, (name, params))


@pytest.mark.parametrize(("page", "question"), QUESTIONS)
def test_a_question_has_an_answer_on_any_data_and_keeps_that_data(page, question):
    clients = [open_page(page, data).send("ask", question) for data in DATA.values()]
    for name, client, scene in zip(
        DATA, clients, evaluate_scenes([(client.scene, 0, {}) for client in clients]), strict=True
    ):
        assert client.context.unscaled_data is DATA[name]
        assert scene["quiz"]["correct_index"] in range(len(scene["quiz"]["choices"])), name
        assert scene["quiz"]["explanation"] not in collect_strings({**scene, "quiz": None, "verdicts": None})
        assert_well_formed(scene, name)


def test_every_slide_asks_its_question_on_an_example_or_on_user_data():
    for client in HeadlessClient(), open_page("descent", DATA["falling"]):
        has_user_data = client.context.unscaled_data is DATA["falling"]
        for number, slide in enumerate(create_built_in_lecture().slides, start=1):
            scene = client.send("turn", number).scene
            assert (client.route["page"], scene["title"], scene["lecture_progress"]["number"]) == (
                slide.page,
                slide.title,
                number,
            )
            assert scene["quiz"]
            assert scene["formula"]
            assert (client.context.unscaled_data is DATA["falling"]) == has_user_data


@on_every_view
def test_wb_notation_leaves_no_theta(page, view):
    question_params = [{"question": name} for other, name in QUESTIONS if other == page]
    for params in [
        {"view": view},
        {"view": view, "scale": "standard", "my_theta0": "1", "reveal": True},
        *question_params,
    ]:
        scene = open_page(page, notation="wb", **params).scene
        assert not [text for text in collect_strings(scene) if re.search(r"θ|temp\d|h\(x", text) and text != "θ₀, θ₁"]


def test_a_users_names_stay_as_they_are_in_any_notation():
    scene = open_page("descent", Dataset([1, 2], [1, 3], "temp0 {x}", "θ₁\u202e"), notation="wb").scene
    assert [scene["panels"][0][axis]["label"] for axis in "xy"] == ["temp0 {x}", "θ₁"]
    assert scene["idea"].startswith("Can temp0 {x} predict θ₁?")


@on_every_view
def test_preview_matches_the_server_response(page, view):
    """Compared during a drag, when the axes are fixed. Parts that are hidden during a preview are not compared."""
    rng, cases = random.Random(page + view), []
    for data in "houses", "houses-sqft", "iris", DATA["falling"], DATA["years"]:
        params = {"view": view, "update": rng.choice(["simultaneous", "sequential"]), "reveal": True, "predict": 2.0}
        client = open_page(page, data, **params)
        before, settings, bowl = client.scene, client.context.settings, client.context.bowl
        variable_names = {node.get("name") for node in before["nodes"]} if before["can_preview"] else set()
        drag_values = {"alpha": float(f"{settings.alpha * rng.uniform(0.3, 0.9):.3g}")}
        drag_values |= {"theta0": rng.uniform(-1, 1) * bowl.scale_y, "theta1": rng.uniform(-1, 2) * bowl.best_slope}
        if changes := {key: value for key, value in drag_values.items() if key in variable_names}:
            tick = rng.choice(before["timeline"]["ticks"]) if before["timeline"] else 0
            after, preview_flag = client.send("set", changes, is_final=False).scene, {"previewing": 1}
            cases += [(before, tick, changes | preview_flag), (after, tick, preview_flag)]
    assert cases or (page, view) not in DRAGGABLE_REGRESSION_VIEWS
    scenes = evaluate_scenes(cases)
    for preview, response in zip(scenes[::2], scenes[1::2], strict=True):
        for scene in preview, response:
            for panel in scene["panels"]:
                panel["x"] = panel["y"] = None
        scale = max((abs(run[key] or 0) for run in response["runs"] for key in ("theta0", "theta1", "cost")), default=1)
        for part in "runs", "panels", "readouts", "preview_text", "notes", "article", "idea", "timeline":
            assert not list_differences(preview[part], response[part], max(scale, 1), part)


@pytest.mark.parametrize(("page", "view"), REGRESSION_VIEWS)
def test_a_regression_view_can_be_dragged_without_the_server(page, view):
    client = open_page(page, view=view)
    variable_names = {node.get("name") for node in client.scene["nodes"]}
    assert client.scene["can_preview"]
    assert {key for gesture in client.scene["gestures"].values() for key in gesture} <= variable_names


@on_every_view
def test_a_saved_scene_stays_under_300_kb(page, view):
    for data, params in (
        (None, {}),
        (DATA["large"], {"steps": 10**12, "passes": 1000}),
        (DATA["timestamps"], {"steps": 10**9}),
    ):
        client = open_page(page, data, view=view, **params)
        assert len(export_html(client.page, 0).encode()) < 300_000


@pytest.mark.parametrize("kind", ["copied", "lecture", "written"])
def test_released_links_open_on_the_same_numbers(kind):
    cases = [case for case in RELEASED if case["kind"] == kind and case["step"] is not None]
    clients = [HeadlessClient(case["link"]) for case in cases]
    ticks = [
        client.scene["initial_tick"] or (10**13 if (client.scene["timeline"] or {}).get("opens_at_end") else 0)
        for client in clients
    ]
    mismatches = []
    for case, client, scene in zip(
        cases,
        clients,
        evaluate_scenes([(client.scene, tick, {}) for client, tick in zip(clients, ticks, strict=True)]),
        strict=True,
    ):
        actual = [run[key] for run in scene["runs"] for key in ("theta0", "theta1", "cost")]
        expected = [
            value if isinstance(value, float | int) else None for _, *values in case["runs"] for value in values
        ]
        expected_page = case.get("opens", case["link"]).partition("?")[0].strip("/") or "descent"
        if actual != pytest.approx(expected, rel=1e-9, abs=1e-11) or client.route["page"] != expected_page:
            mismatches.append((case["link"], actual, expected))
    assert not mismatches
