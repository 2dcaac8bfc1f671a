"""MathML, chart descriptions and the table of steps in a real browser."""

import re

from playwright.sync_api import expect

from core.text.formatting import format_number, format_value
from tests.browser.driver import PHONE, RECORD_CANVAS_TEXT
from tests.support import FORMULAS
from ui.scene.mathml import format_math, render_mathml


def test_formula_is_mathml_with_no_serif_download_and_is_in_the_png(open_app):
    driver = open_app("?lecture=1", script=RECORD_CANVAS_TEXT, **PHONE)
    formula = driver.stage.locator(".title math").first
    upper, sign, lower = (formula.locator("munderover > *").nth(i).bounding_box() for i in (2, 0, 1))
    assert upper["y"] < sign["y"] < lower["y"]
    assert not driver.evaluate("performance.getEntriesByType('resource').filter(({name}) => /serif/i.test(name))")
    driver.download_file("Save PNG")
    assert {"∑", "θ", "m"} <= set(driver.evaluate("window.detachedCanvas.texts"))


def test_every_formula_fits_a_phone(open_app):
    driver = open_app("cost", **PHONE)
    templates = [*FORMULAS, "J = " + " + ".join(["(1 − 2)²"] * 12)]
    markups = [
        render_mathml(formula) for template in templates for line in format_math(template).lines for formula in line
    ]
    script = """(span, markups) => markups.filter((markup) => {
      span.innerHTML = markup;
      return [...span.querySelectorAll("*")].some((element) => element.getBoundingClientRect().right > 390);
    })"""
    assert not driver.page.locator(".article .equation span").first.evaluate(script, markups)


def test_description_and_table_follow_a_drag(open_app):
    driver = open_app("?steps=12&step=12")
    driver.click_button("Steps as a table")
    rows = driver.page.get_by_role("group", name="Steps as a table").locator("tbody tr")
    expect(rows).to_have_count(13)
    contour_plot = driver.stage.get_by_role("img", name="A contour plot")
    expect(contour_plot).to_have_accessible_name(re.compile(r"J falls .* It starts at \(0, 0\)"))

    driver.drag_by(driver.get_handle("start"), 40, -15, release=False)
    driver.wait_for_paint()
    values = driver.get_run_values()
    expect(contour_plot).not_to_have_accessible_name(re.compile(r"It starts at \(0, 0\)"))
    expect(contour_plot).to_have_accessible_name(re.compile(re.escape(f"ends at {format_value(tuple(values[:2]))}")))
    expect(rows.last.locator("td")).to_have_text([format_number(value, 5) for value in values])
    assert "theta0" not in driver.query
