"""Batch and the "Why?" scenes, with a real pointer."""

import pytest
from playwright.sync_api import expect


def test_dragging_the_start_previews_all_three_runs(open_app):
    driver = open_app("batch?view=stochastic&step=100")
    names = "batch", "mini-batch", "stochastic"
    before = [driver.get_theta(name) for name in names]
    driver.drag_by(driver.get_handle("start"), 40, -60, release=False)
    driver.wait_for_paint()
    previews = [driver.get_theta(name) for name in names]
    driver.page.mouse.up()
    driver.expect_url("theta1=")
    driver.expect_text("The winner is")
    for name, old, preview in zip(names, before, previews, strict=True):
        assert preview != pytest.approx(old)
        assert preview == pytest.approx(driver.get_theta(name), rel=1e-9)


def test_table_is_paginated_and_its_rows_are_clickable(open_app):
    driver = open_app("batch?step=0")
    driver.click_button("Next rows")
    driver.page.get_by_role("cell", name="8", exact=True).click()
    driver.expect_url("row=8")


@pytest.mark.parametrize(
    ("link", "handle", "text"),
    [
        ("cost?view=squares", "outlier", "moves the least-squares line"),
        ("batch?view=times-x", "nudge", "J changes by"),
        ("?view=stop", "tolerance", "The change test stops at"),
    ],
)
def test_text_follows_its_handle_during_a_drag(open_app, link, handle, text):
    driver = open_app(link)
    paragraph = driver.page.get_by_text(text)
    before = paragraph.inner_text()
    driver.drag_by(driver.get_handle(handle), 0, -50, release=False)
    expect(paragraph).not_to_have_text(before)
    assert handle not in driver.query
    driver.page.mouse.up()
    driver.expect_url(f"{handle}=")
