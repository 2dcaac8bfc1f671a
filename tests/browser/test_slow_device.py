"""A device on which no frame is on time: a drag gives up sharpness, and everything is exact again when it stops."""

import itertools

import pytest
from playwright.sync_api import expect

SLOW_CANVAS = """{
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...args) {
    for (const end = performance.now() + 15; performance.now() < end; );
    clearRect.apply(this, args);
  };
}"""
MAX_MOVE_COUNT = 300


def get_pixel_ratios(driver):
    """Return the resolution of the first chart's static layer and of its dynamic layer."""
    canvases = driver.stage.locator(".plot").first.locator("canvas")
    return canvases.evaluate_all("all => all.map(canvas => Math.round(canvas.width / canvas.clientWidth))")


@pytest.mark.parametrize("releases", [True, False])
def test_a_slow_drag_has_a_lower_resolution_until_the_pointer_stops(open_app, releases):
    driver = open_app("?step=0", script=SLOW_CANVAS, device_scale_factor=2)
    static_layer, dynamic_layer = driver.stage.locator(".plot").first.locator("canvas").all()
    initial_description, full_width = static_layer.get_attribute("aria-label"), static_layer.get_attribute("width")
    assert get_pixel_ratios(driver) == [2, 2]

    box = driver.get_handle("start").bounding_box()
    driver.drag_by(driver.get_handle("start"), 20, -20, release=False)
    for offset in itertools.islice(itertools.cycle(range(30, 60, 5)), MAX_MOVE_COUNT):
        driver.page.mouse.move(box["x"] + offset, box["y"] - offset)
        if (pixel_ratios := get_pixel_ratios(driver)) == [2, 1]:
            break
    assert pixel_ratios == [2, 1]

    if releases:
        driver.page.mouse.up()
        expect(static_layer).not_to_have_attribute("aria-label", initial_description)
    expect(dynamic_layer).to_have_attribute("width", full_width)
    theta0, theta1 = (f"{value:.5g}".replace("-", "−") for value in driver.get_theta())
    driver.expect_text(f"({theta0}, {theta1})")
