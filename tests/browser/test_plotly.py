"""Open in Plotly: the dialog, its downloads, and the offline file."""

import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE
from tests.core.reference import compute_reference_cost, run_reference_loop
from ui.exports.plotly_figures.theme import load_palette
from ui.framework.examples import EXAMPLES

LINK = "?data=two-points&alpha=0.1&steps=30&step=3"
DATA = EXAMPLES["two-points"].data
DISABLE_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (type, ...options) {
  return type.includes("webgl") ? null : getContext.call(this, type, ...options);
};
"""


def open_dialog(driver, tab_index=0):
    """Return the dialog and the plot in the tab at `tab_index`."""
    driver.click_button("Open in Plotly")
    dialog = driver.page.get_by_role("dialog")
    dialog.get_by_role("tab").nth(tab_index).click()
    plot = dialog.locator(".js-plotly-plot").filter(visible=True)
    expect(plot.locator(".gtitle")).to_be_visible()
    return dialog, plot


def get_trace_points(plot, name):
    script = "(plot, name) => plot._fullData.filter((t) => t.name === name).map((t) => [[...t.x], [...t.y]])"
    return plot.evaluate(script, name)


def download_file(driver, label):
    with driver.page.expect_download() as download:
        driver.get_button(label).click()
    return download.value.path()


def test_dialog_loads_plotly_on_demand_and_returns_to_the_same_step(open_app):
    driver = open_app(LINK)
    driver.expect_step(3)
    assert driver.page.evaluate("typeof Plotly") == "undefined"
    query = driver.query
    dialog, plot = open_dialog(driver, 1)
    theta = run_reference_loop(DATA, 0.1, (0, 0), steps=3)[-1]
    ((x, y),) = get_trace_points(plot, "current step")
    assert [*x, *y] == pytest.approx(theta)

    marker = plot.locator(".trace.scatter", has=driver.page.locator(".point")).nth(1).locator(".point").nth(3)
    marker.hover(force=True)
    expect(plot.locator(".hovertext")).to_have_text(
        f"step 3θ₀ = {theta[0]:.8g}θ₁ = {theta[1]:.8g}J = {compute_reference_cost(DATA, theta):.8g}"
    )

    for key in "ArrowRight", "PageDown", "Escape":
        driver.page.keyboard.press(key)
    expect(dialog).to_be_hidden()
    driver.wait_until_idle()
    driver.expect_step(3)
    assert driver.query == query
    driver.enter_text("steps", "40")
    driver.expect_url("steps=40")
    expect(dialog).to_be_hidden()


def test_downloads(open_app, tmp_path):
    driver = open_app(LINK)
    open_dialog(driver, 1)
    assert "minimum" in "".join(ET.parse(download_file(driver, "Download SVG")).getroot().itertext())
    assert download_file(driver, "Download PNG").read_bytes().startswith(b"\x89PNG")
    first_content = download_file(driver, "Download HTML").read_bytes()
    path = download_file(driver, "Download HTML").copy(tmp_path / "figures.html")
    assert path.read_bytes() == first_content
    expect(driver.page.get_by_role("tab").nth(1)).to_have_attribute("aria-selected", "true")

    page = open_app(path.as_uri(), wait=False, offline=True).page
    plot = page.locator(".js-plotly-plot").last
    expect(plot.locator(".gtitle-subtitle")).to_have_text("At step 3.")
    plot.get_by_text("Play").click(force=True)
    expect(plot.locator(".gtitle-subtitle")).to_have_text("At step 30.")
    ((x, y),) = get_trace_points(plot, "current step")
    assert [*x, *y] == pytest.approx(
        [30, compute_reference_cost(DATA, run_reference_loop(DATA, 0.1, (0, 0), steps=30)[-1])]
    )
    plot.locator(".slider-rail-touch-rect").click(position={"x": 2, "y": 10}, force=True)
    expect(plot.locator(".gtitle-subtitle")).to_have_text("At step 0.")


def test_without_webgl_the_surface_says_so_and_other_figures_work(open_app):
    driver = open_app(f"{LINK}&view=bowl", script=DISABLE_WEBGL)
    dialog, _ = open_dialog(driver, 1)
    expect(dialog.get_by_text("WebGL is not supported")).to_be_visible()
    dialog.get_by_role("tab").last.click()
    expect(dialog.get_by_text("minimum", exact=True)).to_be_visible()


def test_a_question_hides_the_path_until_it_is_answered(open_app):
    driver = open_app("?question=straight")
    dialog, plot = open_dialog(driver, 1)
    assert get_trace_points(plot, "path") == [[[0], [0]]]
    dialog.get_by_role("button", name="Close").click()
    driver.click_button("Just show me")
    expect(driver.stage).to_have_attribute("data-quiz", "explained")
    ((x, _),) = get_trace_points(open_dialog(driver, 1)[1], "path")
    assert len(x) == int(driver.stage.get_attribute("data-step")) + 1 > 1


def test_figures_follow_the_theme_and_are_stacked_on_a_phone(open_app):
    _, plot = open_dialog(open_app("compare?step=2", color_scheme="dark", **PHONE))
    layout = plot.evaluate("(plot) => plot.layout")
    assert layout["paper_bgcolor"] == load_palette("dark")["paper"]
    assert layout["yaxis2"]["domain"][1] < layout["yaxis"]["domain"][0]
