"""What a screen reader gets: each chart's description, and the table of steps."""

import json
import random
import re

import numpy as np
import pytest

from core.stability import get_alpha_limit
from tests.core.reference import compute_reference_cost, run_reference_loop
from tests.lessons.views import list_differences, on_every_view, open_page
from tests.support import evaluate_scenes, extract_numbers, find_widgets, flatten_payload, run_node_script
from ui.exports.html import export_scene


def describe_scenes(cases):
    """Return the descriptions of each scene's charts. Each case is (scene, tick, dragged settings)."""
    return run_node_script("describe_scenes.ts", cases)


def list_plots(scene):
    return [panel for panel in scene["panels"] if panel["kind"] != "card"]


def has_path(panel):
    return panel["kind"] == "surface" or any(mark["kind"] == "path" for mark in panel["marks"])


@on_every_view
def test_every_chart_describes_its_run_in_the_app_in_an_export_and_during_a_drag(page, view):
    client = open_page(page, view=view, alpha=0.02, theta0=0.5, theta1=0.25)
    scene, source = client.scene, client.page.source
    exported = flatten_payload(json.loads(export_scene(source.url_state, source.app)))
    variable_names = {node.get("name") for node in scene["nodes"]} if scene["can_preview"] else set()
    changes = {key: value for key, value in {"alpha": 0.013, "theta1": 0.4}.items() if key in variable_names}
    response = client.send("set", changes, is_final=False).scene if changes else scene
    for before, after in zip(list_plots(scene), list_plots(response), strict=True):
        if before["kind"] == "chart" and not find_widgets(before["y"]["high"]):
            after["y"] = before["y"]  # A preview keeps the axis of J, which the server fits to the new run.
    diverged = open_page(page, view=view, alpha=1e300, alphas=(1e300,)).scene
    flag = {"previewing": 1}
    cases = [(scene, 2, {}), (exported, 2, {}), (scene, 2, changes | flag), (response, 2, flag), (diverged, 2, {})]
    in_app, in_export, in_preview, in_response, after_divergence = describe_scenes(cases)

    assert in_export == in_app
    assert not list_differences(in_preview, in_response, 1)
    assert not re.search(r"undefined|NaN|Infinity|[{}]", " ".join([*in_app, *after_divergence]))
    paths = [text for panel, text in zip(list_plots(scene), in_app, strict=True) if has_path(panel)]
    assert all(re.search(r" (falls|rises|goes up and down,|stays at|overflows|is) ", text) for text in paths)
    assert len(set(paths)) == len(paths)
    if paths and changes:
        assert in_preview != in_app
    if paths and scene["timeline"]:
        [table] = find_widgets(scene["extra_controls"], style="steps")
        assert find_widgets(exported["extra_controls"], style="steps")
        assert len(table["header"]) == 1 + len(table["rows"][0]["cells"]) > 1


def test_the_five_charts_of_the_race_say_what_each_run_does():
    [descriptions] = describe_scenes([(open_page("learning_rate").scene, 0, {})])
    slow, fast, overshooting, cycling, diverging, _ = descriptions
    assert "J falls" in slow
    assert "zigzags" not in slow
    assert "99% of that fall" in fast
    assert re.search("J falls.*It zigzags", overshooting)
    assert re.search("J stays at.*It zigzags", cycling)
    assert re.search("J rises.*It is off the chart from step", diverging)


def test_description_and_table_match_a_plain_loop():
    rng, cases, references = random.Random(5), [], []
    for _ in range(20):
        data, steps, start = open_page("descent").context.data, rng.randint(3, 40), (rng.uniform(-2, 2), rng.random())
        alpha = rng.uniform(0.01, 1.5) * get_alpha_limit(data.bowl)
        scene = open_page("descent", alpha=alpha, steps=steps, theta0=start[0], theta1=start[1]).scene
        path = run_reference_loop(data, alpha, start, "simultaneous", steps)
        cases.append((scene, rng.randint(0, steps), {}))
        references.append((path, np.array([compute_reference_cost(data, theta) for theta in path])))
    results = zip(cases, references, describe_scenes(cases), evaluate_scenes(cases), strict=True)
    for (_, tick, _), (path, costs), (fit_text, contour_text, _), evaluated in results:
        trend, summary = re.search(r"J (falls|rises|goes up and down,) from (.*?)\. ", contour_text).groups()
        changes = np.diff(costs)
        assert trend == ("falls" if all(changes < 0) else "rises" if all(changes > 0) else "goes up and down,")
        assert extract_numbers(summary) == pytest.approx([costs[0], costs[-1], len(path) - 1], rel=1e-3)
        ends = re.search(r"It starts at .*?\)\.", contour_text)[0]
        assert extract_numbers(ends) == pytest.approx([*path[0], *path[-1]], rel=1e-3)
        assert extract_numbers(re.findall(r": intercept .*?\.(?!\d)", fit_text)[-1]) == pytest.approx(
            path[tick], rel=1e-3
        )
        [table] = find_widgets(evaluated["extra_controls"], style="steps")
        assert table["header"] == ["step", "θ₀", "θ₁", "J"]
        cells = " ".join(table["rows"][0]["cells"])
        assert extract_numbers(cells) == pytest.approx([*path[tick], costs[tick]], rel=1e-4)


def test_an_open_question_hides_the_rest_of_the_run():
    scene = open_page("learning_rate", question="winner").scene
    hidden, shown = describe_scenes([(scene, 0, {"answered": 0}), (scene, 0, {})])
    pattern = "falls|rises|stays|zigzags|off the chart|slow|diverges"
    assert not [text for text in hidden if re.search(pattern, text)]
    assert all(re.search(pattern, text) for text in shown)
