"""Drags with no server: in the app, in a saved file and in a notebook."""

import random

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

from core import Dataset
from descent_lab import show
from scripts.harness import ROOT
from tests.browser.driver import build_view_link
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS
from tests.support import DRAGGABLE_REGRESSION_VIEWS

YEARS = "points=1990,3;1995,9;2005,11;2020,30"


@pytest.mark.parametrize(("page", "view"), DRAGGABLE_REGRESSION_VIEWS)
def test_drag_preview_matches_server_response(open_app, page, view):
    rng = random.Random(page + view)
    for source in rng.sample(["data=houses", "data=houses-sqft&steps=1000000000000", "data=tips", YEARS], 2):
        update, step = rng.choice(["simultaneous", "sequential"]), rng.choice([1, 3, 17, 10**6, 10**12])
        driver = open_app(f"{build_view_link(page, view)}&{source}&update={update}&step={step}")
        assert driver.get_run_values()
        targets = driver.stage.locator(".dot-handles [data-handle]:visible, .control-bar .slider input").all()
        assert targets
        for target in targets[-2:]:
            driver.wait_until_idle()
            message_count = len(driver.messages)
            driver.drag_by(target, rng.uniform(-30, -8), rng.uniform(-40, -8), release=False)
            driver.wait_for_paint()
            previewed, sent_nothing = driver.get_run_values(), len(driver.messages) == message_count
            driver.page.mouse.up()
            driver.wait_until_idle()
            assert sent_nothing
            finite = [(a, b) for a, b in zip(previewed, driver.get_run_values(), strict=True) if abs(b) < 1e150]
            assert [a for a, _ in finite] == pytest.approx([b for _, b in finite], rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    ("link", "handle"),
    [
        ("local_minima?view=surface", "start3"),
        ("local_minima?view=curve", "start1"),
        ("beyond?view=valleys", "start"),
        ("beyond?view=saddle", "start"),
        ("beyond?view=typed&formula=cosh(x)-cos(y)&racers=adam,line_search,newton", "start"),
    ],
)
def test_a_drag_on_a_synthetic_cost_needs_no_server(open_app, open_export, link, handle):
    driver = open_app(f"{link}&step=3")
    initial, html = driver.get_run_values(), driver.download_file("Scene as HTML").read_text("utf-8")
    driver.press_key("Escape")
    driver.wait_until_idle()
    message_count = len(driver.messages)
    driver.drag_by(driver.get_handle(handle), -30, -20, release=False)
    driver.wait_for_paint()
    previewed = driver.get_run_values()
    assert len(driver.messages) == message_count
    assert previewed != initial
    driver.page.mouse.up()
    driver.expect_url("start")
    driver.wait_until_idle()
    assert driver.get_run_values() == pytest.approx(previewed, rel=1e-6, abs=1e-6)

    exported = open_export(html)
    assert exported.get_run_values() == initial
    exported.drag_by(exported.get_handle(handle), -30, -20)
    exported.expect_text("You have changed the run")
    assert exported.get_run_values() != initial


def test_an_export_opens_paused_and_can_be_dragged_and_typed(open_app, open_export):
    driver = open_app("?data=two-points&alpha=0.01&steps=1000000&step=7")
    exported = open_export(driver.download_file("Scene as HTML").read_text("utf-8"))
    exported.expect_step(7)
    expect(exported.get_button("Play")).to_be_visible()
    exported.enter_text("α", "0.1")
    expect(exported.stage).to_contain_text("− 0.1 ×")
    exported.drag_by(exported.get_handle("start"), 40, -40)
    exported.wait_for_paint()
    start = [float(exported.stage.get_by_label(f"start {name}").input_value()) for name in ("θ₀", "θ₁")]
    assert min(start) > 0
    assert exported.get_theta() == pytest.approx(run_reference_loop(TWO_POINTS, 0.1, start, steps=7)[-1])
    expect(exported.stage.locator(".verdicts")).to_be_hidden()
    exported.enter_text("α", "-1")
    exported.expect_text("above 0")
    exported.page.get_by_label("Position in the run").fill("450")
    step = int(exported.stage.get_attribute("data-step"))
    for offset in 1, 2, 3:
        exported.click_button("Step forward")
        exported.expect_step(step + offset)


@pytest.mark.parametrize("settings", [{"points": "3,1;3,2"}, {"page": "data"}])
def test_export_has_no_unavailable_controls(open_export, settings):
    exported = open_export(show(**settings).page)
    expect(
        exported.stage.locator("[data-handle], .clickable, .slider, input[type=text]:not([readonly])")
    ).to_have_count(0)
    assert not {"Drag", "Click", "drag", "click"} & set(exported.stage.inner_text().split())


def test_png_includes_charts_and_text(open_app):
    driver = open_app("?step=5")
    picture, charts = Image.open(driver.download_file("Save PNG")), driver.stage.locator(".panels").bounding_box()
    assert picture.height > 2 * charts["height"] + 200
    assert picture.convert("L").crop((0, picture.height - 130, picture.width, picture.height)).getextrema()[0] < 80


def test_a_users_names_stay_text_in_an_export(open_export):
    name = "</script><img src=x onerror=alert(1)>"
    open_export(show(Dataset([1, 2], [1, 3], name)).page).expect_text(f"Can {name} predict")


def test_the_example_notebook_runs_and_its_scenes_are_interactive(open_export):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(ROOT)}}).execute()
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(nbformat.reads(nbformat.writes(notebook), 4))
    driver = open_export(f'<meta charset="utf-8">{page}', wait=False, reduced_motion="reduce")
    frames = [driver.page.frame_locator("iframe").nth(i) for i in (0, 1)]
    first, second = (frame.get_by_test_id("stage") for frame in frames)
    expect(second.locator("[data-run]")).to_have_count(2)
    expect(frames[0].get_by_role("button", name="Play")).to_be_visible()
    assert first.evaluate("() => document.documentElement.scrollHeight <= innerHeight")
    handle = first.locator("[data-handle=start]")
    handle.scroll_into_view_if_needed()
    driver.drag_by(handle, 30, -30)
    expect(first.locator("[data-run]")).not_to_have_attribute("data-theta0", "0")
    expect(second.locator("[data-run]").first).to_have_attribute("data-theta0", "0")
