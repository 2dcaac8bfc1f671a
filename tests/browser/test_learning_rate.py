import pytest
from playwright.sync_api import expect


def test_start_dragged_in_one_chart_previews_every_run_without_the_server(open_app):
    driver = open_app("learning_rate?alphas=0.1;0.5&step=3")
    before = driver.get_theta("α = 0.1")
    driver.drag_by(driver.stage.locator("[data-handle=start]").nth(1), 150, 0, release=False)
    expect(driver.stage.locator("[data-run]").first).not_to_have_attribute("data-theta1", str(before[1]))
    previewed = driver.get_theta("α = 0.1")
    assert "theta1" not in driver.query
    driver.page.mouse.up()
    driver.expect_url("theta1=")
    assert driver.get_theta("α = 0.1") == pytest.approx(previewed)


def test_alpha_is_dragged_along_the_curve(open_app):
    driver = open_app("learning_rate?view=curve&step=3")
    driver.drag_by(driver.get_handle("pick"), 170, 0)
    driver.expect_text("α is too large, so the run diverges")
    assert float(driver.query["alpha"]) > 0.63
