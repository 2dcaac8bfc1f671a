from playwright.sync_api import expect


def test_start_is_dragged_to_another_basin_and_a_click_adds_one(open_app):
    driver = open_app("local_minima?starts=-3,3&step=0")
    driver.expect_text("at A")
    driver.drag_by(driver.get_handle("start0"), 520, 0)
    driver.expect_text("at B")
    driver.click_chart(0, 0.55, 0.75)
    driver.expect_text("at C")
    expect(driver.stage.locator("[data-run]")).to_have_count(2)
