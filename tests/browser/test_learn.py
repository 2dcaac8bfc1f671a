"""The course in a browser: by touch, by keyboard, in the app and as an offline file."""

import html
import re
from itertools import cycle, islice

import pytest
from playwright.sync_api import expect

from scripts.harness import ROOT
from tests.browser.driver import PHONE, RECORD_CANVAS_TEXT
from tests.lessons.course import SCREEN_IDS, THREE_HOUSES, compute_cost, open_screen
from tests.support import HeadlessClient
from ui.lessons.learn.export import export_course

TOUCH_DRAGS = {
    "predict": [("drag", 0, -0.42)],
    "parameters": [("intercept", 0, 0.17), ("slope", 0, 0.127)],
    "cost-curve": [("drag", 0.29, 0)],
    "derivative": [("drag", -0.385, 0)],
    "direction": [("drag", 0.1, 0)],
    "two-parameters": [("drag", 0.1, -0.2)],
    "contour": [("drag", 0.22, 0), ("drag", -0.36, 0), ("drag", 0.18, -0.16), ("drag", 0, 0.32)],
    "contour-plot": [("drag", 0.32, -0.24)],
    "local-minimum": [("drag", 0.7, 0)],
}
"""For each screen, the drags that solve it: a handle, and a movement as a fraction of the last chart's size."""
KEY_MOVES = {
    "predict": [("drag", "ArrowUp", "Right.")],
    "parameters": [("intercept", "ArrowDown", "θ0 is right"), ("slope", "ArrowDown", "Right.")],
    "cost-curve": [("drag", "ArrowRight", "Right.")],
    "derivative": [("drag", "ArrowLeft", "Right.")],
    "direction": [("drag", "ArrowRight", "Right.")],
    "small-alpha": [("", "ArrowRight", "Right.")],
    "large-alpha": [("", "End", "Right.")],
    "two-parameters": [("drag", "ArrowUp", "Right.")],
    "contour": [
        ("drag", "ArrowRight", "Found 1"),
        ("drag", "ArrowLeft", "Found 2"),
        ("drag", "ArrowUp", "Found 3"),
        ("drag", "ArrowLeft ArrowLeft ArrowUp", "Right."),
    ],
    "contour-plot": [("drag", "ArrowRight ArrowRight ArrowRight ArrowUp ArrowUp", "Right.")],
    "local-minimum": [("drag", "ArrowRight", "Right.")],
}
"""For each screen: a handle, or "" for the slider; the keys to repeat; and the text that they must produce."""


@pytest.fixture(scope="module")
def course_html():
    return export_course(HeadlessClient("learn").context, "theta")


@pytest.fixture(params=["app", "file"])
def open_course(request, open_app, course_html, tmp_path):
    path = tmp_path / "learn.html"
    path.write_text(course_html, "utf-8")
    is_file = request.param == "file"

    def open_link(screen_id="", **options):
        link = (path.as_uri() if is_file else "learn") + (screen_id and f"?screen={screen_id}")
        return open_app(link, offline=is_file, **options)

    return open_link


def expect_screen(driver, screen_id):
    expect(driver.stage).to_have_attribute("data-screen", screen_id)
    expect(driver.stage).to_have_attribute("data-step", driver.ANY)
    driver.wait_until_idle()


def get_response(driver):
    return driver.stage.locator(".response")


def get_right_answer(screen_id):
    correct = open_screen(screen_id)["course"]["task"]["correct"]
    return f"{(correct['low'] + correct['high']) / 2:.3f}"


def drag_by_touch(driver, target, dx, dy):
    box, session = target.bounding_box(), driver.page.context.new_cdp_session(driver.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, fraction in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1):
        point = {"x": x + fraction * dx, "y": y + fraction * dy}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    driver.page.wait_for_timeout(120)  # A finger that lifts while it moves starts a fling, which takes the next tap.
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    driver.wait_for_paint()


def press_tab_until(driver, target):
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        driver.press_key("Tab")
    pytest.fail(f"Tab does not reach {target}.")


def repeat_keys_until(driver, keys, text):
    for key in islice(cycle(keys), 100):
        driver.press_key(key)
        driver.wait_for_paint()
        if text in driver.stage.text_content():
            return
    pytest.fail(f"100 presses of {keys} do not produce {text!r}: {driver.stage.text_content()}")


def test_a_phone_shows_each_screen_whole_and_touch_solves_it(open_app):
    driver = open_app("learn", **PHONE)
    for screen_id in SCREEN_IDS[:-1]:
        expect_screen(driver, screen_id)
        box = driver.stage.bounding_box()
        assert box["y"] + box["height"] <= 721, screen_id
        assert driver.stage.evaluate("stage => stage.scrollWidth <= stage.clientWidth + 8"), screen_id
        task = open_screen(screen_id)["course"]["task"]
        if task and task["kind"] == "number":
            driver.get_field("Your answer").fill(get_right_answer(screen_id))
            driver.get_button("Check").tap()
        elif screen_id in TOUCH_DRAGS:
            plot = driver.stage.locator(".plot").last.bounding_box()
            for handle, dx, dy in TOUCH_DRAGS[screen_id]:
                drag_by_touch(driver, driver.get_handle(handle), dx * plot["width"], dy * plot["height"])
        elif screen_id.endswith("-alpha"):
            slider = driver.page.get_by_role("slider")
            slider.tap(position={"x": 0.92 * slider.bounding_box()["width"], "y": 15})
        elif task:
            for _ in range(6):
                driver.get_button("Take one step").tap()
        if task:
            expect(get_response(driver), screen_id).to_contain_text("Right.")
        driver.get_button("Next screen").tap()
    driver.expect_text("10 of 10")
    driver.expect_text("You passed.")


def test_the_keyboard_alone_solves_each_screen_and_passes_the_quiz(open_export, course_html):
    driver = open_export(course_html)
    for screen_id in SCREEN_IDS[:-1]:
        expect_screen(driver, screen_id)
        task = open_screen(screen_id)["course"]["task"]
        if task and task["kind"] == "number":
            press_tab_until(driver, driver.get_field("Your answer"))
            driver.page.keyboard.type(f"{get_right_answer(screen_id)}\n")
        elif screen_id in KEY_MOVES:
            for handle, keys, text in KEY_MOVES[screen_id]:
                press_tab_until(driver, driver.get_handle(handle) if handle else driver.page.get_by_role("slider"))
                repeat_keys_until(driver, keys.split(), text)
        elif task:
            press_tab_until(driver, driver.get_button("Take one step"))
            repeat_keys_until(driver, ["Space"], "Right.")
        if task:
            expect(get_response(driver), screen_id).to_contain_text("Right.")
        press_tab_until(driver, driver.get_button("Next screen"))
        driver.press_key("Enter")
    driver.expect_text("You passed.")
    press_tab_until(driver, driver.get_button("New quiz"))
    driver.press_key("Enter")
    expect_screen(driver, "quiz-2-1")


def test_a_tap_explains_a_symbol_in_a_title_or_on_an_axis(open_course):
    driver = open_course("small-alpha", **PHONE)
    driver.page.get_by_role("heading", level=1).get_by_role("button", name="α").tap()
    driver.expect_text("The learning rate α")
    plot = driver.stage.locator(".plot")
    box = plot.bounding_box()
    plot.tap(position={"x": 9, "y": box["height"] / 2})
    driver.expect_text("The cost function J")
    plot.tap(position={"x": box["width"] / 2, "y": box["height"] - 8})
    driver.expect_text("is the slope of the line")
    driver.stage.locator(".panel h2").tap(position={"x": 4, "y": 8})
    driver.expect_text("The learning rate α")


def test_the_keyboard_moves_a_dot_opens_a_symbol_and_answers(open_course):
    driver = open_course("cost-curve", script=RECORD_CANVAS_TEXT)
    press_tab_until(driver, driver.get_handle("drag"))
    for _ in range(60):
        if driver.get_theta()[1] != 2:
            driver.press_key("ArrowRight")
            driver.wait_for_paint()
    expect(get_response(driver)).to_contain_text("Right.")
    assert driver.get_run_values() == pytest.approx([0, 2, compute_cost(THREE_HOUSES, 0, 2)])
    assert driver.query == {"screen": "cost-curve"}
    press_tab_until(driver, driver.get_button("Previous screen"))
    driver.press_key("Enter")
    expect_screen(driver, "sum")

    press_tab_until(driver, driver.stage.locator('span[data-entry="y_i"]'))
    driver.press_key("Enter")
    driver.expect_text("is the output of training example number i")
    expect(driver.stage.locator("math [data-open]")).to_have_attribute("data-symbol", "y⁽ⁱ⁾")
    driver.wait_for_paint()
    assert "y⁽²⁾" in driver.evaluate("[...document.querySelectorAll('canvas')].flatMap((canvas) => canvas.texts)")
    driver.press_key("Escape")
    expect(driver.stage.locator(".definition")).to_be_empty()
    press_tab_until(driver, driver.get_field("Your answer"))
    driver.page.keyboard.type("13/3\n")
    expect(get_response(driver)).to_contain_text("Right.")
    expect(driver.get_button("Next screen")).to_be_focused()


def test_a_phone_has_keys_for_a_minus_sign_and_a_fraction_bar(open_app):
    driver = open_app("learn?screen=derivative-intercept", **PHONE)
    driver.get_field("Your answer").tap()
    for name, digit in ("Minus sign", "6"), ("Fraction bar", "3"):
        driver.get_button(name).tap()
        driver.page.keyboard.type(digit)
    driver.get_button("Check").tap()
    expect(driver.get_field("Your answer")).to_have_value("−6/3")
    expect(get_response(driver)).to_contain_text("Right.")


def test_wrong_answers_get_a_cause_a_hint_and_the_working_without_the_server(open_course):
    driver = open_course("sum")
    driver.wait_until_idle()
    message_count, response = len(driver.messages), get_response(driver)
    driver.enter_text("Your answer", "four")
    expect(response).to_have_text("Type one number, such as 4, −0.5 or 7/3.")
    driver.enter_text("Your answer", "8,67")
    expect(response).to_have_text(re.compile(r"^You divided by m only, so the ½ is missing\.[^.]*\.$"))
    driver.enter_text("Your answer", "−4/3")
    expect(response).to_contain_text(re.compile("did not square.*The errors are −1, −4, −3"))
    driver.enter_text("Your answer", "5")
    expect(response).to_contain_text("1 + 16 + 9 = 26")
    assert len(driver.messages) == message_count


def test_progress_survives_back_a_reload_and_a_new_tab(open_course):
    driver = open_course()
    first_url = driver.page.url
    for name in "Hint", "Show me", "Next screen":
        driver.get_button(name).click()
    expect_screen(driver, "training-set")
    driver.enter_text("Your answer", "7")
    driver.page.reload()
    expect(driver.get_field("Your answer")).to_have_value("7")
    expect(get_response(driver)).to_contain_text("Right.")
    driver.page.go_back()
    expect_screen(driver, "predict")
    expect(get_response(driver)).to_contain_text("predicts 6.2")

    other = type(driver)(driver.page.context.new_page())
    driver.page.close()
    other.page.goto(first_url)
    other.get_button("Continue from “The training set”").click()
    expect_screen(other, "training-set")
    other.get_button("Contents 2 of 30").click()
    expect(other.page.get_by_role("img", name="solved")).to_have_count(2)
    for name in "Start again", "Yes, delete all my answers":
        other.get_button(name).click()
    expect_screen(other, "predict")
    expect(get_response(other)).to_be_empty()
    other.get_button("Next screen").click()
    expect(other.get_field("Your answer")).to_have_value("")


def test_a_missed_question_links_to_its_screen_and_a_new_quiz_is_empty(open_course):
    driver = open_course("quiz-8-10")
    driver.enter_text("Your answer", "1")
    expect(driver.get_field("Your answer")).not_to_be_editable()
    driver.get_button("Next screen").click()
    driver.expect_text("0 of 10")
    driver.get_button("Review: Batch gradient descent").click()
    for screen_id in "batch", "code", "recap":
        expect_screen(driver, screen_id)
        driver.get_button("Next screen").click()
    expect_screen(driver, "quiz-8-1")
    for screen_id in "recap", "code", "batch", "quiz-8-results":
        driver.page.go_back()
        expect_screen(driver, screen_id)
    driver.get_button("New quiz").click()
    expect_screen(driver, "quiz-1-1" if driver.page.url.startswith("file:") else "quiz-9-1")
    expect(driver.get_field("Your answer")).to_be_editable()


def test_the_saved_course_follows_the_notation(open_app, open_export):
    driver = open_app("learn?screen=parameters")
    driver.get_button("Contents 5 of 30").click()
    driver.page.get_by_role("combobox", name="Notation").select_option(label="b, w")
    driver.expect_url("notation=wb")
    saved = open_export(driver.download_file("Course as HTML").read_text("utf-8"))
    saved.get_button("Contents 1 of 30").click()
    saved.get_button("9 The cost as a formula").click()
    saved.stage.locator('math [data-entry="theta1"]').click()
    saved.expect_text("w is the slope of the line f(x)")


def test_a_truncated_file_shows_its_first_screen_and_says_why_it_stops(open_export, course_html):
    driver = open_export(course_html[:-20_000])
    driver.get_button("Next screen").click()
    driver.expect_text("Only a part of this file has arrived.")


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_axe_finds_no_violation(open_export, course_html, color_scheme):
    driver = open_export(course_html, color_scheme=color_scheme)
    driver.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    for name in "24 The derivative for θ₁", "17 When α is too small", "29 The formulas as code", None:
        driver.page.get_by_role("button", name="Contents").click()
        if name:
            driver.get_button(name).click()
            expect(driver.page.get_by_role("heading", level=1)).to_have_text(name[3:])
            driver.stage.locator("[data-entry]").first.click()
        violations = driver.evaluate("axe.run()")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []


def test_the_course_works_in_a_sandboxed_frame_with_no_storage(open_export):
    document = export_course(HeadlessClient("learn").context, "theta", "training-set")
    frame_html = f'<iframe sandbox="allow-scripts" width="900" height="700" srcdoc="{html.escape(document)}"></iframe>'
    frame = open_export(f'<meta charset="utf-8">{frame_html}', wait=False).page.frame_locator("iframe")
    frame.get_by_role("textbox").fill("7")
    frame.get_by_role("button", name="Check").click()
    expect(frame.locator(".response")).to_contain_text("Right.")
    for name in "Previous screen", "Next screen":
        frame.get_by_role("button", name=name).click()
    expect(frame.get_by_role("textbox")).to_have_value("7")
    frame.get_by_role("button", name="Contents").click()
    expect(frame.get_by_text("a reload will lose them")).to_be_visible()
