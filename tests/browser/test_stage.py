"""The player, on the front page, Cost and Compare."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from core import Dataset
from tests.browser.driver import PHONE
from tests.core.reference import run_reference_loop
from tests.edge_cases import TWO_POINTS

LINK = "?data=two-points&alpha=0.01"
VISIBLE_CONTROL_COUNT = """() => [...document.querySelectorAll(".player :is(button, input, select, textarea, a)")]
.filter((control) => {
  const { width, top } = control.getBoundingClientRect();
  return width > 1 && top < innerHeight;
}).length"""


def test_the_first_screen_starts_by_itself_with_few_controls(open_app):
    driver = open_app()
    expect(driver.stage).to_have_attribute("data-step", re.compile("[1-9]"))
    assert driver.page.evaluate(VISIBLE_CONTROL_COUNT) <= 14
    for paused in open_app("?step=3"), open_app(reduced_motion="reduce"):
        expect(paused.get_button("Play")).to_be_visible()


def test_upload_type_and_play_to_the_end_without_the_server(open_app):
    x = np.linspace(5, 9, 30).round(3)
    data = Dataset(x, (x - 4 + np.sin(9 * x)).round(3))
    driver = open_app(reduced_motion="reduce")
    driver.upload_file("mine.txt", "\n".join(f"{a},{b}" for a, b in zip(data.x, data.y, strict=True)).encode())
    driver.expect_url("data=upload")
    driver.enter_text("α", "0.01")
    driver.enter_text("steps", "1500")
    driver.select_option("Speed", "4×")
    message_count = len(driver.messages)
    driver.click_button("Play")
    driver.expect_step(1500)
    assert driver.get_theta() == pytest.approx(run_reference_loop(data, 0.01, (0, 0), steps=1500)[-1], rel=1e-9)
    assert len(driver.messages) == message_count


def test_buttons_and_keys(open_app):
    driver = open_app(f"{LINK}&step=0")
    driver.click_button("Step forward")
    assert driver.get_theta() == pytest.approx([4, 6.5])
    driver.expect_text("θ₀ := 4 − 0.01 × (−386.25) = 7.8625")
    driver.page.keyboard.press("ArrowRight")
    driver.page.keyboard.press("ArrowRight")
    driver.click_button("Step back")
    driver.get_field("α").press("ArrowRight")
    driver.get_field("α").press("Space")
    driver.expect_step(2)
    driver.click_button("Restart")
    driver.select_option("Speed", "2×")
    driver.page.get_by_label("Speed").focus()
    driver.page.keyboard.press("Space")
    expect(driver.stage).not_to_have_attribute("data-step", "0")
    driver.page.get_by_label("Position in the run").fill("7")
    driver.expect_step(7)


def test_step_forward_is_exact_deep_in_a_long_run(open_app):
    driver = open_app("?data=houses-sqft&steps=1000000000&step=123456789")
    driver.expect_step(123456789)
    for _ in range(40):
        driver.page.keyboard.press("ArrowRight")
    driver.expect_step(123456829)


def test_a_change_keeps_the_step_and_the_play_state(open_app):
    driver = open_app(f"{LINK}&steps=400&step=3")
    driver.enter_text("α", "4e-7")
    expect(driver.stage).to_contain_text("− 4e-7 ×")
    assert driver.get_theta() == pytest.approx(run_reference_loop(TWO_POINTS, 4e-7, (0, 0), steps=3)[-1])
    driver.select_option("Speed", "0.25×")
    driver.click_button("Play")
    driver.enter_text("α", "0.7")
    driver.expect_text("diverges")
    expect(driver.get_button("Pause")).to_be_visible()


def test_a_drag_needs_no_server_and_is_one_step_of_history(open_app):
    driver = open_app("?step=0")
    before, message_count = driver.get_handle("start").bounding_box(), len(driver.messages)
    driver.drag_by(driver.get_handle("start"), 30, -150, release=False)
    expect(driver.stage.get_by_label("start θ₁")).to_have_value(re.compile(r"^1\.\d+$"))
    assert driver.get_theta()[1] > 1
    assert driver.get_handle("start").bounding_box()["y"] == pytest.approx(before["y"] - 150, abs=1.5)
    expect(driver.stage.locator(".verdicts")).to_be_hidden()
    assert (driver.query, len(driver.messages)) == ({"step": "0"}, message_count)
    driver.page.mouse.up()
    driver.expect_url("theta1=1")
    expect(driver.stage.locator(".verdicts")).to_be_visible()
    driver.page.go_back()
    expect(driver.stage.get_by_label("start θ₁")).to_have_value("0")


def test_dragging_alpha_past_the_stable_range(open_app):
    driver = open_app()
    driver.drag_by(driver.page.get_by_role("slider", name="Learning rate α"), 400, 0, release=False)
    driver.expect_text("This α is too large")
    driver.page.mouse.up()
    driver.expect_url("alpha=2")
    driver.expect_text("diverges")


@pytest.mark.parametrize("control", ["[data-handle=start]", ".slider input"])
def test_a_held_key_is_one_drag(open_app, control):
    driver = open_app("?step=0")
    history_length, message_count = driver.page.evaluate("history.length"), len(driver.messages)
    driver.page.locator(control).focus()
    for _ in range(25):
        driver.page.keyboard.down("ArrowUp")
    driver.page.keyboard.up("ArrowUp")
    driver.expect_url(r"theta1=1\.|alpha=0\.3")
    assert (driver.page.evaluate("history.length"), len(driver.messages)) == (history_length + 1, message_count + 1)


def test_edited_field_still_updates_after_a_drag(open_app):
    driver = open_app("?step=0")
    driver.get_field("α").click()
    for key in "End", "5", "Backspace", "Enter":
        driver.page.keyboard.press(key)
    driver.drag_by(driver.page.get_by_role("slider", name="Learning rate α"), -50, 0)
    driver.expect_url("alpha=")
    expect(driver.get_field("α")).to_have_value(driver.query["alpha"])


def test_rejected_value_outlasts_a_question_that_sets_its_field_until_escape(open_app):
    driver = open_app(f"{LINK}&step=1")
    driver.enter_text("α", "-3")
    driver.expect_text("α must be above 0")
    assert driver.get_theta() == pytest.approx([4, 6.5])
    expect(driver.get_field("α")).to_have_value("-3")
    driver.copy_link()
    driver.get_button("Try it").first.click()
    driver.expect_url("question=")
    expect(driver.get_field("α")).to_have_value("-3")
    driver.get_field("α").press("Escape")
    expect(driver.get_field("α")).to_have_value("0.2")
    expect(driver.page.get_by_role("alert")).to_be_hidden()
    expect(driver.get_field("Link to this scene")).to_be_hidden()


def test_hover_on_contour_plot_shows_cost_and_line(open_app):
    driver = open_app("?step=0")
    fit, box = driver.stage.locator(".plot").first, driver.stage.locator(".plot").nth(1).bounding_box()
    before = fit.screenshot()
    driver.page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 0.7 * box["height"])
    expect(driver.stage.locator(".tooltip").nth(1)).to_have_text(re.compile(r"^J = \d"))
    assert fit.screenshot() != before


def test_overflow_shows_no_nan(open_app):
    driver = open_app("?alpha=9&steps=900&step=900")
    driver.expect_step(900)
    assert np.isinf(driver.get_theta()).all()
    assert not re.search("NaN|Infinity", driver.stage.inner_text())


def test_the_bowls_marker_follows_the_step_and_keys_turn_it(open_app):
    driver = open_app("?view=bowl&step=0")
    bowl, images = driver.stage.locator(".surface"), set()
    for action in (lambda: None), (lambda: driver.click_button("Step forward")), (lambda: bowl.press("ArrowUp")):
        action()
        driver.wait_for_paint()
        images.add(bowl.evaluate("bowl => bowl.lastChild.toDataURL()"))
    assert len(images) == 3


def test_costs_line_its_handles_and_its_point_move_each_other(open_app):
    driver = open_app("cost?points=1,300;2,500&theta0=100&theta1=150")
    expect(driver.stage.locator("[data-run]")).to_have_attribute("data-cost", "3125")
    point, left = driver.get_handle("start").bounding_box(), driver.get_handle("left").bounding_box()
    driver.drag_by(driver.get_handle("right"), 0, -40)
    expect(driver.page).not_to_have_url(re.compile("theta1=150"))
    assert driver.get_theta()[1] > 150
    assert driver.get_handle("start").bounding_box()["y"] < point["y"]
    assert driver.get_handle("left").bounding_box()["y"] == pytest.approx(left["y"], abs=1)
    driver.wait_until_idle()
    intercept, slope = driver.get_theta()
    driver.drag_by(driver.get_handle("line"), 0, 30)
    driver.wait_until_idle()
    assert (driver.get_theta()[0] < intercept, driver.get_theta()[1]) == (True, slope)
    expect(driver.get_field("θ₀")).to_have_value(driver.query["theta0"])


def test_compare_line_by_line_and_its_link(open_app):
    driver = open_app("compare?view=lines&data=two-points&alpha=0.01&step=0")
    for _ in range(3):
        driver.click_button("Step forward")
    for instance in driver, open_app(driver.copy_link()):
        expect(instance.stage.locator("tr.alert")).to_contain_text("= 6.44")


def test_a_handle_moves_by_touch(open_app):
    driver = open_app("?step=0", **PHONE)
    box, touch = driver.get_handle("start").bounding_box(), driver.page.context.new_cdp_session(driver.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, dy in ("touchStart", 0), ("touchMove", 20), ("touchMove", 80), ("touchEnd", None):
        points = [] if dy is None else [{"x": x, "y": y - dy}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    driver.expect_url(r"theta1=1\.\d")


def test_notation_and_host_theme_apply_on_other_pages(open_app):
    driver = open_app("?step=0", color_scheme="dark")
    driver.select_option("Notation", "b, w")
    driver.expect_text("w := 0 −")
    driver.page.goto(driver.page.url.replace("/?", "/compare?"))
    driver.expect_text("tmp_b :=")
    expect(driver.page.locator(".player")).to_have_attribute("data-theme", "dark")
    expect(driver.page.get_by_label("Theme")).to_have_count(0)


def test_an_old_browser_gets_a_message(open_app):
    open_app(wait=False, script="delete Array.prototype.findLastIndex").expect_text("too old")


def test_focus_moves_when_its_control_is_removed(open_app):
    driver = open_app()
    driver.get_button("Try it").first.press("Enter")
    expect(driver.get_button("Yes, in a straight line")).to_be_focused()
    driver.get_button("Just show me").press("Enter")
    expect(driver.page.get_by_role("heading", level=1)).to_be_focused()
