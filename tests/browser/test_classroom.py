"""The guided lesson, and every view on a laptop, a phone and a projector."""

import re

import pytest
from playwright.sync_api import expect

from scripts.harness import ROOT
from tests.browser.driver import PHONE, PROJECTOR, build_view_link
from tests.support import REGRESSION_VIEWS, VIEWS
from ui.lectures.built_in import create_built_in_lecture

SLIDES = create_built_in_lecture().slides
MIN_FONT_SIZE = """() => Math.min(...[...document.querySelectorAll(".player *")]
  .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim()))
  .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
MIN_PANEL_WIDTH = "Math.min(...[...document.querySelectorAll('.panel')].map((panel) => panel.offsetWidth))"
OVERFLOW = """["Width", "Height"].map((side) => Math.max(
  ...[...document.querySelectorAll(":has(.player)")]
    .map((ancestor) => ancestor[`scroll${side}`] - window[`inner${side}`])
))"""


def expect_scene(driver, number):
    expect(driver.page.get_by_label("Scenes")).to_have_value(str(number))
    expect(driver.page.get_by_role("heading", level=1).first).to_have_text(SLIDES[number - 1].title)


def test_the_whole_lecture_on_a_projector_with_one_key(open_app):
    driver = open_app("?lecture=1&present=1", **PROJECTOR)
    result = driver.stage.locator(".result")
    for number in range(1, len(SLIDES) + 1):
        expect_scene(driver, number)
        expect(result).to_be_hidden()
        expect(driver.stage.locator(".verdicts")).to_be_hidden()
        for _ in range(6):
            assert max(driver.page.evaluate(OVERFLOW)) <= 0, number
            if not result.is_visible():
                driver.page.keyboard.press("PageDown" if number % 2 else "ArrowRight")
        expect(result).to_be_in_viewport(ratio=1)
        assert driver.page.evaluate(MIN_FONT_SIZE) >= 22
        assert not re.search(r"\d\.\d{8}", driver.stage.inner_text())
        driver.page.keyboard.press("PageDown")
    driver.expect_text("You made no predictions")
    assert driver.page.evaluate("Boolean(document.fullscreenElement)")


def test_clicker_pauses_and_steps_through_lines(open_app):
    driver = open_app("?lecture=4")
    for key, button_name in ("PageDown", "Pause"), ("PageUp", "Play"), ("PageDown", "Pause"):
        driver.page.keyboard.press(key)
        expect(driver.get_button(button_name)).to_be_visible()
    driver.page.get_by_label("Scenes").select_option("7")
    expect_scene(driver, 7)
    for key, line in ("PageDown", 1), ("PageDown", 2), ("PageDown", 3), ("PageUp", 2):
        driver.page.keyboard.press(key)
        driver.expect_text(f"step 1, line {line}")


def test_the_whole_lesson_by_touch_with_its_summary(open_app):
    driver = open_app(reduced_motion="reduce", **PHONE)
    driver.reveal_control(driver.get_button("Start the lesson")).tap()
    missed = []
    for number, slide in enumerate(SLIDES, start=1):
        expect_scene(driver, number)
        driver.stage.locator(".choices button").last.tap()
        expect(driver.stage.locator(".result")).to_be_in_viewport(ratio=1)
        expect(driver.get_button("Next scene")).to_be_in_viewport(ratio=1)
        if driver.stage.locator(".choices .wrong").count():
            missed.append(f"Scene {number}: {slide.title}")
        driver.get_button("Next scene").tap()
    driver.expect_text(f"{len(SLIDES) - len(missed)} right out of {len(SLIDES)}")
    expect(driver.stage.locator(".lecture-summary .row button")).to_have_text(missed)
    driver.get_button(missed[0]).tap()
    driver.get_button("Leave").tap()
    expect(driver.page.get_by_role("link", name="Learn the chapter")).to_be_visible()


def test_a_question_asks_plays_and_explains_in_view(open_app):
    driver = open_app()
    driver.get_button("Try it").last.click()
    expect(driver.get_button("No, J rises")).to_be_in_viewport()
    driver.expect_step(0)
    expect(driver.page.get_by_text("diverges")).to_be_hidden()
    driver.click_button("No, J rises")
    expect(driver.stage.locator(".result")).to_contain_text("You were right")
    driver.expect_step(20)
    expect(driver.stage.locator(".result")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_view_fits_is_accessible_and_requests_no_other_host(open_app, page, view):
    """The `open_app` fixture fails on any request to another origin."""
    driver = open_app(
        build_view_link(page, view), color_scheme="dark" if len(view) % 2 else "light", reduced_motion="reduce"
    )
    for element in driver.stage.locator(".plot, .play:visible").all():
        expect(element).to_be_in_viewport(ratio=0.99)
    for chart in driver.stage.locator(".plot > [role=img]").all():
        assert len(chart.get_attribute("aria-label")) > 20
    driver.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    for more in driver.get_button("More").all():
        more.click()
    violations = driver.page.evaluate("axe.run()")["violations"]
    assert not [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
    for more in driver.get_button("More").all():
        more.click()
    driver.page.set_viewport_size(PHONE["viewport"])
    driver.page.wait_for_function(f"{OVERFLOW}[0] <= 0")
    assert driver.page.evaluate(MIN_PANEL_WIDTH) > 100
    if (page, view) in REGRESSION_VIEWS:
        for element in driver.stage.locator(".plot, .play:visible, .control-bar .slider").all():
            expect(element).to_be_in_viewport(ratio=0.99)
