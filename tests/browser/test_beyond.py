import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("link", "handle"), [("beyond?step=9", "start"), ("beyond?view=momentum&step=9", "pair")])
def test_drag_is_previewed_without_the_server(open_app, link, handle):
    driver = open_app(link)
    driver.expect_step(9)
    before = driver.get_theta("momentum")
    driver.drag_by(driver.get_handle(handle), -25, -40, release=False)
    driver.expect_text("Let go to see" if handle == "start" else "With this pair, momentum converges.")
    preview = driver.get_theta("momentum")
    assert preview != before
    assert not {"theta0", "momentum_beta"} & set(driver.query)
    driver.page.mouse.up()
    driver.expect_text("Momentum converges")
    driver.expect_url("theta0|momentum_beta")
    assert driver.get_theta("momentum") == pytest.approx(preview, rel=1e-12)


def test_formula_is_corrected_optimisers_are_toggled_and_the_start_is_dragged(open_app):
    driver = open_app("beyond?view=typed&step=0")
    driver.enter_text("J =", "x^2 + cosh(y")
    expect(driver.page.get_by_role("alert")).to_contain_text("cosh▶(y")
    expect(driver.get_field("J =")).to_have_value("x^2 + cosh(y")
    driver.enter_text("J =", "x^2 + cosh(y)")
    driver.expect_url("formula=")
    driver.click_button("Choose racers")
    driver.page.get_by_role("checkbox", name="Adam").uncheck()
    expect(driver.stage.locator('[data-run="adam"]')).to_have_count(0)
    driver.page.keyboard.press("Escape")
    driver.click_button("Choose racers")
    driver.page.get_by_role("checkbox", name="Newton").check()
    driver.expect_text("Newton converges")
    driver.page.keyboard.press("Escape")
    driver.drag_by(driver.get_handle("start"), 30, 30)
    driver.expect_url("start0=")
