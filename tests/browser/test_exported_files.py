"""What an exported file shows once its run is changed, and how it behaves as a lecture and in a notebook."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from descent_lab import show
from tests.browser.driver import RECORD_CANVAS_TEXT
from tests.support import DRAGGABLE_REGRESSION_VIEWS, VIEWS, HeadlessClient, find_widgets
from ui.exports.html import export_scene
from ui.exports.html_document import build_html_document

CHANGED_RUN_NOTICE = "You have changed the run"
COUNT_EXIT_LABELS = """[...document.querySelectorAll(".plot")].map((plot) => [...plot.querySelectorAll("canvas")]
  .flatMap((canvas) => canvas.texts ?? []).filter((text) => text.startsWith("leaves ")).length)"""


def export_payload(link):
    source = HeadlessClient(link).page.source
    return json.loads(export_scene(source.url_state, source.app))


def build_lecture(links, lecture_id="lecture"):
    payloads = [export_payload(link) for link in links]
    for number, payload in enumerate(payloads, start=1):
        payload["chrome"]["lecture_progress"] = {"id": lecture_id, "number": number, "titles": links}
    return build_html_document("Lecture", [json.dumps(payload).encode() for payload in payloads])


def has_alpha_field(payload):
    return payload["can_preview"] and find_widgets(payload["scene"]["controls"], kind="text_field", action="alpha")


@pytest.mark.parametrize(("page", "view"), [(page, view) for page, view in VIEWS if page != "learn"])
def test_changed_export_withdraws_its_verdict_and_draws_divergence(open_export, page, view):
    payload = export_payload(f"{page}?view={view}&step=0")
    driver = open_export(build_html_document("", [json.dumps(payload).encode()]), script=RECORD_CANVAS_TEXT)
    notice, verdicts = driver.page.get_by_text(CHANGED_RUN_NOTICE), driver.stage.locator(".verdicts")
    saved_text, saved_runs = driver.stage.inner_text(), driver.get_run_values()
    expect(notice).to_have_count(0)

    controls = driver.stage.locator(".dot-handles button:visible, .slider input").all()
    assert controls or (page, view) not in DRAGGABLE_REGRESSION_VIEWS
    for control in controls[:1]:
        driver.drag_by(control, -25, -15)
        expect(notice).to_be_visible()
        expect(verdicts).to_be_hidden()
        assert "Let go" not in driver.stage.inner_text()
        driver.click_button("Restore the saved run")
        assert (driver.stage.inner_text(), driver.get_run_values()) == (saved_text, saved_runs)

    if has_alpha_field(payload):
        exit_label_counts = []
        # The first makes J large at step 1. With the others it overflows, and with the last θ does too.
        for alpha in "1e6", "1e200", "1e308":
            driver.enter_text("α", alpha)
            driver.wait_for_paint()
            exit_label_counts.append(driver.evaluate(COUNT_EXIT_LABELS))
        assert exit_label_counts == [exit_label_counts[0]] * 3


@pytest.mark.parametrize("view", ["contour", "bowl"])
def test_dragging_alpha_draws_the_run_leaving_its_charts(open_export, view):
    driver = open_export(show(view=view, steps=1500, step=1500).page, script=RECORD_CANVAS_TEXT)
    assert not any(driver.evaluate(COUNT_EXIT_LABELS))
    driver.drag_by(driver.page.get_by_role("slider", name="Learning rate α"), 400, 0, release=False)
    driver.wait_for_paint()
    assert driver.evaluate(COUNT_EXIT_LABELS) == [0, 1, 1]


def test_changed_export_withdraws_the_marked_answer(open_export):
    driver = open_export(build_lecture(["?lecture=4"]), reduced_motion="reduce")
    driver.stage.locator(".choices button").first.click()
    marked_choice, explanation = driver.stage.locator(".choices .right"), driver.stage.locator(".result")
    expect(marked_choice).to_have_count(1)
    driver.enter_text("α", "5")
    driver.click_button("Present")
    expect(driver.get_field("α")).to_have_value("5")
    expect(driver.stage.locator(".choices :is(.right, .wrong)")).to_have_count(0)
    expect(explanation).to_be_hidden()
    driver.expect_text(CHANGED_RUN_NOTICE)
    driver.click_button("Restore the saved run")
    expect(marked_choice).to_have_count(1)
    expect(explanation).to_be_visible()


def test_clicker_leaves_a_line_by_line_scene_and_a_reload_keeps_the_next(open_export):
    driver = open_export(build_lecture(["compare?view=lines", "cost"]), reduced_motion="reduce")
    for line in 1, 2, 3, 4:
        driver.press_key("PageDown")
        driver.expect_text(f"step 1, line {line}")
    for key in "PageDown", "PageUp":
        driver.press_key(key)
    driver.expect_text("step 1, line 4")
    for _ in range(2):
        driver.press_key("PageDown")
    expect(driver.page.get_by_label("Scenes")).to_have_value("2")
    driver.page.reload()
    expect(driver.page.get_by_label("Scenes")).to_have_value("2")


def test_scores_belong_to_one_lecture(open_export, tmp_path):
    driver = open_export(build_lecture(["?lecture=4"], "first"))
    driver.stage.locator(".choices button").first.click()
    first_url, second_path = driver.page.url, tmp_path / "second.html"
    second_path.write_text(build_lecture(["?lecture=4"], "second"), "utf-8")
    for url, expected in (second_path.as_uri(), "You made no predictions"), (first_url, re.compile("right out of 1")):
        driver.page.goto(url)
        driver.click_button("Next scene")
        driver.expect_text(expected)


def test_notebook_frame_follows_the_jupyterlab_theme(open_export):
    frame = f'<iframe width="900" height="600" srcdoc="{html.escape(show().page)}"></iframe>'
    driver = open_export(f'<meta charset="utf-8"><body data-jp-theme-light="false">{frame}', wait=False)
    player = driver.page.frame_locator("iframe").locator(".player")
    expect(player).to_have_css("background-color", "rgb(18, 22, 29)")
    driver.evaluate("document.body.dataset.jpThemeLight = 'true'")
    expect(player).to_have_css("background-color", "rgb(255, 255, 255)")
