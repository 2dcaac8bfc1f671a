"""The Teach page in a browser: editing and exporting a lecture, saving images, and printing a sheet."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import RECORD_CANVAS_TEXT


def add_scene(driver, number):
    driver.click_button("Share")
    driver.click_button("Add this scene to my lecture")
    driver.expect_text(f"Added as scene {number}")


def test_lecture_survives_a_reload_and_plays_offline_with_page_down(open_app, tmp_path):
    driver = open_app("?points=1,2;2,3;4,7&alpha=0.05&steps=20&step=3")
    paused = driver.get_theta()
    add_scene(driver, 1)
    driver.click_link("Cost")
    driver.expect_url("/cost")
    add_scene(driver, 2)
    driver.click_link("Teach")
    driver.get_field("Caption").fill("<b>Not bold</b> {x}")
    driver.get_field("Question, asked before the scene plays").fill("Does J fall?")
    driver.get_field("Explanation, shown afterwards").fill("It falls at every step.")
    driver.click_button("Move down")
    driver.expect_text("Scene 2, from the page Descent")
    driver.page.reload()
    exported = tmp_path / "lecture.html"
    exported.write_bytes(driver.download_file("Export as HTML").read_bytes())

    offline_driver = open_app(exported.as_uri(), offline=True)
    offline_driver.page.keyboard.press("PageDown")
    offline_driver.expect_text("<b>Not bold</b> {x}")
    offline_driver.expect_text("Does J fall?")
    offline_driver.expect_step(3)
    np.testing.assert_allclose(offline_driver.get_theta(), paused)
    offline_driver.page.keyboard.press("PageDown")
    offline_driver.expect_text("It falls at every step.")
    offline_driver.expect_step(20)
    offline_driver.page.keyboard.press("PageDown")
    expect(offline_driver.page.get_by_role("heading", name="The end of the lesson")).to_be_visible()


def test_clip_spans_the_run_and_keeps_the_playhead(open_app):
    driver = open_app("?steps=4&step=0")

    def save_image(name):
        driver.click_button("Share")
        return Image.open(driver.download_file(name))

    def compute_difference(image, frame):
        clip.seek(frame)
        thumbnails = (np.asarray(each.convert("RGB").resize((320, 150), Image.BOX), float) for each in (image, clip))
        return np.abs(np.subtract(*thumbnails)).mean()

    first = save_image("Save PNG")
    driver.page.get_by_label("Position in the run").press("End")
    driver.expect_step(4)
    last = save_image("Save PNG")
    driver.click_button("Step back")
    clip = save_image("Save as a clip")
    driver.expect_step(3)
    end = clip.n_frames - 1
    assert (clip.format, clip.width, clip.info["loop"]) == ("GIF", 1280, 0)
    assert end > 10
    assert compute_difference(first, 0) < min(2, compute_difference(last, 0))
    assert compute_difference(last, end) < min(2, compute_difference(first, end))


def test_png_has_the_caption_and_the_verdict(open_app):
    driver = open_app("?step=2", script=RECORD_CANVAS_TEXT)
    driver.click_button("Share")
    driver.download_file("Save PNG")
    painted = " ".join(driver.evaluate("detachedCanvas.texts"))
    for part in (".idea", ".verdicts"):
        text = " ".join(driver.stage.locator(part).inner_text().split())
        assert text
        assert text in painted


def test_largest_problem_prints_on_one_page_for_each_student(open_app):
    driver = open_app("teach?view=sheets&students=3&sheet_points=6&sheet_steps=4")
    driver.page.set_content(driver.download_file("Sheet to print").read_text("utf-8"))
    for paper_format in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", driver.page.pdf(format=paper_format))) == 3


def test_rejected_caption_stays_in_its_field_and_a_double_click_removes_one_slide(open_app):
    driver, caption = open_app("teach?data=upload"), "x" * 450
    driver.click_button("Start from the built-in lecture")
    driver.get_field("Caption").fill(caption)
    driver.enter_text("Title", "Renamed")
    expect(driver.page.get_by_role("cell", name="Renamed")).to_be_visible()
    expect(driver.get_field("Caption")).to_have_value(caption)
    driver.expect_text("This one has 450")
    driver.get_field("Caption").press("Escape")
    expect(driver.get_field("Caption")).to_have_value(re.compile("^The hypothesis"))
    driver.get_button("Remove").dblclick(delay=100)
    driver.wait_until_idle()
    driver.expect_text("11 scenes")
