"""Fields, forms, menus and touch in particular scenes. test_input_rules.py has the rules for every view."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts.relay import run_relay
from tests.browser.driver import PHONE, PROJECTOR, RECORD_CANVAS_TEXT
from tests.browser.input_rules import assert_menus_fit

ROWS_TYPED_AHEAD = [("4", "40"), ("5", "50"), ("5", "60"), ("7", "70")]
TABLE_LINK = "data?points=1,10;2,20;3,30;4,40"


def test_two_fields_keep_their_errors_until_each_is_corrected(open_app):
    driver = open_app("?step=0")
    driver.enter_text("α", "-3")
    driver.enter_text("steps", "many")
    driver.wait_until_idle()
    driver.drag_by(driver.get_handle("start"), 20, -20)
    driver.expect_url("theta1=")
    expect(driver.stage.get_by_role("alert")).to_have_count(2)
    driver.enter_text("steps", "12")
    driver.expect_url("steps=12")
    driver.wait_until_idle()
    expect(driver.stage.get_by_role("alert")).to_contain_text("α must be above 0")
    expect(driver.get_field("α")).to_have_value("-3")
    driver.click_button("Restore")
    expect(driver.stage.get_by_role("alert")).to_have_count(0)
    expect(driver.get_field("α")).to_be_focused()


def test_rejected_cell_moves_with_its_row_and_a_double_click_deletes_one_row(open_app):
    driver = open_app(TABLE_LINK)
    driver.click_button("Table")
    driver.enter_text("y in row 3", "3o")
    driver.wait_until_idle()
    driver.get_button("Delete").first.click()
    expect(driver.get_button("Delete")).to_have_count(3)
    driver.wait_until_idle()
    # The second click of a double click, after the response to the first.
    driver.get_button("Delete").first.dispatch_event("click", {"detail": 2})
    driver.wait_until_idle()
    expect(driver.get_button("Delete")).to_have_count(3)
    expect(driver.get_field("y in row 2")).to_have_value("3o")
    expect(driver.get_field("y in row 3")).to_have_value("40")


def test_clicker_works_after_touching_each_control_of_a_lecture(open_app):
    driver = open_app("?lecture=4", **PHONE)
    driver.get_button("More").tap()
    assert assert_menus_fit(driver) > 0
    driver.get_button("Just show me").tap()
    for selector in ".slider input", ".transport input", ".dot-handles button", ".control-bar > .disclosure-button":
        driver.stage.locator(selector).first.tap()
        driver.wait_until_idle()
        driver.get_button("Restart").dispatch_event("click")
        for key, button_name in ("Space", "Pause"), ("PageUp", "Play"), ("PageDown", "Pause"):
            driver.press_key(key)
            expect(driver.get_button(button_name)).to_be_visible()


def test_menus_fit_while_presenting(open_app):
    for link in "?lecture=2&present=1", "compare?lecture=8&present=1", "compare?present=1":
        assert assert_menus_fit(open_app(link, **PROJECTOR)) > 0


def test_png_has_the_values_of_fields(open_app):
    driver = open_app("homework?points=1,300;2,500&alpha=0.0125&my_theta0=4.75", script=RECORD_CANVAS_TEXT)
    driver.get_field("Or paste what your program prints").fill("theta = 4.75\n8.125")
    driver.download_file("Save PNG")
    values = [field.input_value() for field in driver.stage.locator(".panels input[type=text]:visible").all()]
    assert {"0.0125", "4.75"} <= set(values)
    assert {*values, "theta = 4.75", "8.125"} <= set(driver.evaluate("detachedCanvas.texts"))


def test_rejected_points_withhold_the_homework_verdict(open_app):
    driver = open_app("homework")
    driver.enter_text("or type points", "1,3oo; 2,500")
    driver.enter_text("α", "0.01")
    driver.enter_text("Your θ₀", "4")
    driver.click_button("Check")
    driver.wait_until_idle()
    expect(driver.get_field("or type points")).to_have_value("1,3oo; 2,500")
    verdict = driver.stage.locator(".card-panel").nth(1).get_by_role("status")
    expect(verdict.locator("p")).to_have_count(1)
    expect(verdict.locator(".good, .bad")).to_have_count(0)
    expect(driver.stage.locator(".panel:visible")).to_have_count(2)
    driver.get_field("or type points").press("Escape")
    expect(verdict.locator(".bad")).to_be_visible()


@pytest.mark.parametrize(("link", "first_row"), [("data?data=lecture", 4), ("data?data=upload", 1)])
def test_rows_typed_ahead_of_a_slow_server_are_all_added(open_app, server, link, first_row):
    with run_relay(server) as url:
        driver = open_app(f"{url}/{link}")
        driver.click_button("Table")
        driver.get_field("New x").click()
        for x, y in ROWS_TYPED_AHEAD:
            for key in *x, "Tab", *y, "Enter":
                driver.page.keyboard.press(key, delay=40)
        for row, (x, y) in enumerate(ROWS_TYPED_AHEAD, first_row):
            expect(driver.get_field(f"x in row {row}")).to_have_value(x)
            expect(driver.get_field(f"y in row {row}")).to_have_value(y)
        expect(driver.get_field("New y")).to_have_value("")


def test_a_rejected_caption_follows_its_slide(open_app):
    driver, caption = open_app("teach"), "a" * 450
    driver.click_button("Start from the built-in lecture")
    driver.get_field("Caption").fill(caption)
    driver.press_key("Tab")
    driver.expect_text("at most 400")
    driver.click_button("Move down")
    driver.expect_url("edit=2")
    expect(driver.get_field("Caption")).to_have_value(caption)


def test_a_converged_run_is_not_labelled_as_leaving_a_log_axis(open_app):
    driver = open_app("?log=1&steps=5000&step=5000", script=RECORD_CANVAS_TEXT)
    driver.wait_for_paint()
    texts = driver.evaluate("[...document.querySelectorAll('canvas')].flatMap((canvas) => canvas.texts ?? [])")
    assert [text for text in texts if text.startswith("too small to draw")]
    assert not [text for text in texts if text.startswith("leaves")]


def test_a_rejected_row_is_not_overwritten_by_rows_typed_ahead(open_app, server):
    with run_relay(server) as url:
        driver = open_app(f"{url}/data?data=lecture")
        driver.click_button("Table")
        driver.get_field("New x").click()
        for x, y in ("1e99", "5"), *ROWS_TYPED_AHEAD:
            for key in *x, "Tab", *y, "Enter":
                driver.page.keyboard.press(key, delay=40)
        expect(driver.get_field("y in row 7")).to_have_value("70")
        driver.expect_text("The new x must be between")
        expect(driver.get_field("New x")).to_have_value("1e99")
        driver.enter_text("New x", "9")
        expect(driver.get_field("x in row 8")).to_have_value("9")
        expect(driver.get_field("y in row 8")).to_have_value("5")
        expect(driver.get_field("New x")).to_have_value("")


def test_rejected_text_outlasts_back_and_a_button_that_change_its_field(open_app):
    driver = open_app("?alpha=0.02")
    driver.enter_text("α", "0.05")
    driver.expect_url("alpha=0.05")
    driver.enter_text("α", "0.o7")
    driver.expect_text("α must be")
    driver.page.go_back()
    driver.expect_url("alpha=0.02")
    driver.wait_until_idle()
    expect(driver.get_field("α")).to_have_value("0.o7")
    driver.click_button("Reset")
    expect(driver.page).not_to_have_url(re.compile("alpha"))
    driver.wait_until_idle()
    expect(driver.get_field("α")).to_have_value("0.o7")
    driver.get_field("α").press("Escape")
    expect(driver.get_field("α")).not_to_have_value(re.compile(r"^0\.(o7|05|02)$"))


def test_a_click_sends_text_whose_field_never_lost_the_focus(open_app):
    """On iOS a tap on a button leaves the focus in the field."""
    driver = open_app("?step=0")
    driver.get_field("α").fill("0.05")
    driver.get_button("Play").dispatch_event("click")
    driver.expect_url("alpha=0.05")


def test_png_has_all_four_borders_of_a_button_and_the_formula(open_app):
    driver = open_app("?lecture=4", script=RECORD_CANVAS_TEXT)
    path = driver.download_file("Save PNG")
    driver.press_key("Escape")
    symbols = driver.stage.locator(".title math :is(mi, mo, mn)").all_text_contents()
    assert {"α", "∂"} <= {*symbols}
    assert {symbol for symbol in symbols if symbol.strip()} <= {*driver.evaluate("detachedCanvas.texts")}
    colour = driver.stage.locator(".choices button").first.evaluate("(button) => getComputedStyle(button).borderColor")
    is_border = (np.asarray(Image.open(path).convert("RGB")) == tuple(map(int, re.findall(r"\d+", colour)))).all(axis=2)
    for axis in 0, 1:
        # A straight border is a longer run of pixels than any letter has.
        runs = np.lib.stride_tricks.sliding_window_view(is_border, 36, axis=axis).all(axis=2)
        line_indices = np.flatnonzero(runs.any(axis=axis))
        assert np.count_nonzero(np.diff(line_indices) > 36) >= 1
