"""The input rules on every view, in each browser engine, by keyboard and by touch.

Each browser loads the app once and then changes view as Back does, because a load takes longer than all the rules.
WebKitGTK's driver delivers a tap as a click, and its window is at least 447 px wide.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, PROJECTOR, AppDriver, build_view_link
from tests.browser.input_rules import (
    IS_IDLE,
    assert_keys_work_after_use,
    assert_menus_fit,
    assert_tab_order,
    expand_disclosures,
    wait_until,
)
from tests.support import VIEWS

PHONE_SIZE, PROJECTOR_SIZE = (tuple(device["viewport"].values()) for device in (PHONE, PROJECTOR))
LINKS = [
    *(build_view_link(page, view) for page, view in VIEWS),
    # The course is one view, and these of its screens add each kind of task.
    *(f"learn?screen={screen}" for screen in ("sum", "update", "large-alpha", "contour-plot", "quiz-1-1")),
]

pytestmark = pytest.mark.parametrize("link", LINKS)


class Chromium(AppDriver):
    """Has the methods of the browsers in scripts/other_browsers.py that the rules use."""

    def open(self, url):
        self.page.goto(url)

    def press_key(self, key, count=1):
        for _ in range(count):
            super().press_key(key)

    def stroke(self, pixels, pointer_type):
        (point,) = pixels
        assert pointer_type == "touch"
        self.page.touchscreen.tap(*point)

    def set_size(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})


@pytest.fixture(scope="module", params=["laptop", "phone"])
def chromium(request, browser):
    errors = []
    with browser.new_context(reduced_motion="reduce", **PHONE if request.param == "phone" else PROJECTOR) as context:
        context.on("weberror", lambda error: errors.append(error.error.stack))
        driver = Chromium(context.new_page())
        driver.is_phone = request.param == "phone"
        yield driver
    assert not errors


def open_view(browser, server, link, size):
    url = f"{server.url}/{link}"
    browser.set_size(*size)
    if browser.evaluate("Boolean(window.isLoaded)"):
        browser.evaluate(f"(history.replaceState(null, '', '{url}'), dispatchEvent(new Event('popstate')))")
    else:
        browser.open(url)
    wait_until(browser, f"Boolean(document.querySelector('[data-testid=stage] h1')) && {IS_IDLE}")
    browser.evaluate("window.isLoaded = true")


def assert_keyboard_rules(browser):
    assert_tab_order(browser)
    assert_menus_fit(browser)
    assert_keys_work_after_use(browser)


def assert_touch_rules(browser):
    assert_menus_fit(browser, is_touch=True)
    assert_keys_work_after_use(browser, is_touch=True)


def test_rules_hold_in_chromium(chromium, server, link):
    open_view(chromium, server, link, PHONE_SIZE if chromium.is_phone else PROJECTOR_SIZE)
    if chromium.is_phone:
        assert_menus_fit(chromium)
        assert_touch_rules(chromium)
    else:
        expand_disclosures(chromium)
        assert_rejected_text_stays(chromium)
        assert_keyboard_rules(chromium)


def test_rules_hold_in_other_browsers(other_browser, server, link):
    link += "&step=0"  # It stops playback, as reduced motion does in Chromium.
    open_view(other_browser, server, link, PROJECTOR_SIZE)
    assert_keyboard_rules(other_browser)
    open_view(other_browser, server, link, PHONE_SIZE)
    assert_touch_rules(other_browser)


def assert_rejected_text_stays(driver):
    """Type invalid text in the view's first field, if it has one."""
    field = driver.stage.locator(".field input[data-action]:visible").first
    if not field.count():
        return
    accepted_text, runs = field.input_value(), driver.get_run_values()
    rejected_text = "3o+" * 100
    field.fill(rejected_text)
    field.press("Enter")
    error = driver.stage.locator(".field.rejected").get_by_role("alert")
    expect(error).to_be_visible()
    expect(driver.stage.locator(".verdicts p").filter(has_not_text="Correct the field")).to_have_count(0)

    message_count = len(driver.messages)
    if driver.page.locator("select[aria-label=Notation]").count():
        driver.select_option("Notation", "θ₀, θ₁")
    else:
        driver.evaluate("dispatchEvent(new Event('popstate'))")
    driver.wait_until_idle()
    assert len(driver.messages) > message_count
    expect(field).to_have_value(rejected_text)
    expect(error).to_be_visible()

    field.press("Escape")
    expect(field).to_have_value(accepted_text)
    expect(error).to_have_count(0)
    expect(driver.page.get_by_text("Correct the field")).to_have_count(0)
    assert driver.get_run_values() == runs
