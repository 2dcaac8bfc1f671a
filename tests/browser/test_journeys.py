"""Page links, Back and reloads, with a near, a distant and a new server."""

import random
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.harness import run_server
from scripts.relay import run_relay
from tests.browser.driver import PAGE_LABELS, TOPICS
from tests.core.reference import run_reference_loop
from tests.support import HeadlessClient

USER_CSV = b"hours,mark\n1,3\n2,4.5\n4,8\n5,8.5\n"
FIELDS = {"α": "alpha", "steps": "steps", "start θ₀": "theta0", "start θ₁": "theta1", "θ₀": "theta0", "θ₁": "theta1"}
READ_FIELDS = "labels => labels.map((label) => [label.firstChild.textContent, label.lastChild.value])"


def get_path(driver):
    url = urlsplit(driver.page.url)
    return f"{url.path}?{url.query}"


@pytest.mark.parametrize("round_trip_ms", [0, 150])
def test_random_actions_match_a_new_server_and_back_undoes_one_each(open_app, server, round_trip_ms):
    rng = random.Random(round_trip_ms)
    with run_relay(server, round_trip_ms) as url:
        driver = open_app(f"{url}/", reduced_motion="reduce")
        page = driver.page
        driver.upload_file("mine.csv", USER_CSV)
        driver.expect_url("data=upload")
        user_data = HeadlessClient("?points=1,3;2,4.5;4,8;5,8.5").context.unscaled_data

        def choose_element(selector):
            elements = page.locator(selector).filter(visible=True)
            return elements.nth(rng.randrange(elements.count())) if elements.count() else None

        def drag():
            if target := choose_element(".dot-handles [data-handle], .slider input"):
                target.scroll_into_view_if_needed()
                driver.drag_by(target, rng.choice([-30, 25]), rng.choice([-25, 20]))

        def type_alpha():
            if driver.get_field("α").is_visible():
                driver.get_field("α").fill(f"{rng.uniform(0.001, 0.05):.3f}")
                driver.get_field("α").press("Enter")

        def click(selector):
            return lambda: (target := choose_element(selector)) and target.click()

        actions = [drag, drag, type_alpha, click(".views a"), click("button:text-is('Try it')")]
        actions += [lambda: driver.click_link(rng.choice(["Cost", "Descent", "Compare", "Learning rate", "Batch"]))] * 2
        actions += [
            lambda: page.get_by_role("combobox", name="Data", exact=True).select_option(rng.choice(["iris", "upload"]))
        ]
        expected_history = [get_path(driver)]
        for _ in range(45):
            chance = rng.random()
            if chance < 0.2 and len(expected_history) > 1:
                expected_history.pop()
                page.go_back()
            elif chance < 0.28:
                page.reload()
                expect(driver.stage).to_have_attribute("data-step", driver.ANY)
            else:
                rng.choice(actions)()
                driver.wait_until_idle()
                expected_history += [get_path(driver)] * (get_path(driver) != expected_history[-1])
            driver.wait_until_idle()
            click("[aria-label='Step forward']")()
            assert get_path(driver) == expected_history[-1]

            # A new server, given only the URL, agrees with every field and every run on screen.
            reference = HeadlessClient(get_path(driver), user_data)
            settings, step = reference.context.settings, int(driver.stage.get_attribute("data-step"))
            for label, text in driver.stage.locator(".field label").evaluate_all(READ_FIELDS):
                assert label not in FIELDS or float(text) == getattr(settings, FIELDS[label]), (label, expected_history)
            if reference.route["page"] == "descent" and settings.view == "contour":
                assert driver.get_theta() == pytest.approx(
                    run_reference_loop(reference.context.data, settings.alpha, settings.start, steps=step)[-1]
                )
            elif (reference.scene["timeline"] or {"ticks_per_step": 1})["ticks_per_step"] == 1:
                expected = [
                    run[key] for run in reference.evaluate_scene(step)["runs"] for key in ("theta0", "theta1", "cost")
                ]
                assert driver.get_run_values() == pytest.approx(expected), expected_history


def test_a_value_typed_without_enter_goes_along_with_a_click(open_app, server):
    with run_relay(server, 150) as url:
        driver = open_app(f"{url}/?data=two-points&steps=1")
        driver.get_field("α").fill("0.01")
        driver.click_link("Compare")
        driver.expect_text("6.44")
        driver.page.go_back()
        driver.expect_url(r"/\?data=two-points&alpha=0.01")
        driver.wait_until_idle()
        driver.get_field("α").fill("0.02")
        driver.get_button("Share").click()
        with driver.page.expect_download() as saved:
            driver.get_button("Run as CSV").click()
        assert saved.value.path().read_text().splitlines()[-1].startswith("1,8.0,13.0,")


def test_rapid_clicks_on_the_page_links_end_on_the_last(open_app):
    driver = open_app()
    for name in [label for label in PAGE_LABELS if label not in TOPICS] * 12:
        driver.click_link(name)
    driver.expect_url("/teach")
    driver.wait_until_idle()
    expect(driver.page.get_by_role("link", name="Teach", exact=True)).to_be_focused()
    expect(driver.page.get_by_role("link", name="Teach", exact=True)).to_have_attribute("aria-current", "page")


def test_the_menu_of_topics_works_by_keyboard_and_keeps_the_settings(open_app):
    driver = open_app("?alpha=0.05")
    keyboard, menu_button = driver.page.keyboard, driver.get_button("Topics")

    def expect_focus_after_tab(name):
        keyboard.press("Tab")
        expect(driver.page.get_by_role("link", name=name, exact=True)).to_be_focused()

    menu_button.press("Enter")
    expect(driver.page.get_by_role("dialog")).to_contain_text("Beyond")
    for name in (*TOPICS, "Homework"):
        expect_focus_after_tab(name)
    expect(driver.page.get_by_role("dialog")).to_be_hidden()
    menu_button.press("Enter")
    expect(driver.page.get_by_role("dialog")).to_contain_text("Beyond")
    expect_focus_after_tab("Cost")
    expect(driver.page.locator(":focus")).to_have_attribute("href", re.compile(r"/cost\?alpha=0.05$"))
    keyboard.press("Enter")
    driver.expect_current_page("Cost")
    expect(menu_button).to_be_focused()


def test_back_leaves_the_lecture_scene_by_scene(open_app):
    driver = open_app("compare?view=lines")
    driver.click_button("Start the lesson")
    for _ in range(3):
        driver.click_button("Next scene")
    driver.expect_url(r"/\?lecture=4")
    for _ in range(4):
        driver.page.go_back()
    driver.expect_text("Both steps, from one point")


def test_a_copied_link_opens_on_a_cold_server(open_app, server):
    driver = open_app("compare", reduced_motion="reduce")
    driver.upload_file("two.csv", b"size,price\n1,300\n2,500\n")
    driver.expect_url("data=upload")
    driver.enter_text("α", "0.01")
    driver.click_button("Step forward")
    assert "300" not in driver.copy_link().partition("?")[2]
    driver.page.get_by_label("Put my points in the link").check()
    with run_server() as new_server:
        other = open_app(driver.get_field("Link to this scene").input_value().replace(server.url, new_server.url))
        other.expect_step(1)
        assert other.get_theta("simultaneous") + other.get_theta("sequential") == pytest.approx([4, 6.5, 4, 6.44])


def test_typed_values_outlast_a_link_back_a_reload_and_then_a_change_of_data(open_app):
    driver = open_app("?step=0")
    driver.enter_text("α", "0.05")
    driver.wait_until_idle()
    driver.drag_by(driver.get_handle("start"), 20, -20)
    driver.expect_url("theta0=")
    for navigate in (
        lambda: driver.click_link("Compare"),
        driver.page.go_back,
        driver.page.go_forward,
        driver.page.reload,
    ):
        navigate()
        expect(driver.stage).to_have_attribute("data-step", driver.ANY)
        driver.wait_until_idle()
    driver.select_option("Data", "Restaurant tips")
    driver.expect_url(r"/compare\?data=tips&alpha=0.05$")


def test_the_alpha_slider_leaves_tab_and_space_to_the_page(open_app):
    driver = open_app("?step=0")
    slider = driver.page.get_by_role("slider", name="Learning rate α")
    driver.drag_by(slider, 20, 0)
    driver.wait_until_idle()
    driver.page.keyboard.press("Space")
    expect(driver.get_button("Pause")).to_be_visible()
    slider.focus()
    driver.page.keyboard.press("Tab")
    expect(slider).not_to_be_focused()
