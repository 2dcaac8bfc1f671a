"""The main interactions, in Firefox and in WebKit, which is Safari's engine."""

import time

import numpy as np
import pytest

from scripts.other_browsers import HEIGHT, WIDTH
from tests.browser.input_rules import assert_menus_fit, wait_until

STAGE = '[data-testid="stage"]'
STEP = f"Number(document.querySelector('{STAGE}')?.dataset.step ?? -1)"
THETA = f"""[...document.querySelectorAll('{STAGE} [data-run]')]
  .slice(0, 1).flatMap(({{ dataset }}) => [Number(dataset.theta0), Number(dataset.theta1)])"""
X, Y = [1, 2, 3, 5], [2.5, 3, 6.5, 9]


def is_close_to(theta):
    return lambda actual: actual == pytest.approx(list(theta), rel=1e-6)


def get_centre(other_browser, element):
    """Return the centre of `element`, a JavaScript expression, once the layout is stable."""
    script = f"""(part => {{
      part?.scrollIntoView({{ block: "nearest" }});
      const box = part?.getBoundingClientRect();
      return box?.width ? [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)] : null;
    }})({element})"""
    before = None
    while (centre := wait_until(other_browser, script)) != before:
        before = centre
        time.sleep(0.3)
    return centre


def click_button(other_browser, name):
    button = f"""[...document.querySelectorAll("button")]
      .find(button => (button.getAttribute("aria-label") ?? button.textContent.trim()) === "{name}")"""
    other_browser.stroke([get_centre(other_browser, button)])


def open_first_step(other_browser, server):
    other_browser.open(f"{server.url}/?step=0")
    wait_until(other_browser, STEP, lambda step: step == 0)


def upload_points(other_browser, server, directory):
    file = directory / "four.csv"
    file.write_text("size,price\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True)))
    other_browser.open(f"{server.url}/data")
    wait_until(other_browser, THETA)
    wait_until(other_browser, "location.pathname === '/data' && Boolean(document.querySelector('input[type=file]'))")
    other_browser.upload(file)
    expected = np.polyfit(X, Y, 1)[::-1]
    wait_until(other_browser, THETA, is_close_to(expected))
    return expected


def test_play_advances_the_run(other_browser, server):
    open_first_step(other_browser, server)
    start = other_browser.evaluate(THETA)
    click_button(other_browser, "Play")
    wait_until(other_browser, STEP, lambda step: step >= 3)
    assert other_browser.evaluate(THETA) != start


def test_a_drag_moves_the_start_and_updates_the_url(other_browser, server):
    open_first_step(other_browser, server)
    before = other_browser.evaluate(THETA)
    x, y = get_centre(other_browser, f"""document.querySelector('{STAGE} [data-handle="start"]')""")
    other_browser.stroke([(x + 6 * i, y - 5 * i) for i in range(8)])
    is_in_url = f"""(([theta0, theta1], query) =>
      theta0 > {before[0]} && theta1 > {before[1]} &&
      Math.abs(query.get("theta0") / theta0 - 1) + Math.abs(query.get("theta1") / theta1 - 1) < 1e-6
    )({THETA}, new URLSearchParams(location.search))"""
    assert wait_until(other_browser, is_in_url)


def test_an_upload_is_fitted_and_survives_a_reload(other_browser, server, tmp_path):
    expected = upload_points(other_browser, server, tmp_path)
    wait_until(other_browser, "location.search.includes('data=upload')")
    other_browser.evaluate("window.beforeReload = true")
    other_browser.reload()
    wait_until(other_browser, "!window.beforeReload")
    wait_until(other_browser, THETA, is_close_to(expected))


@pytest.mark.parametrize(("link", "size"), [("?lecture=2", (390, 720)), ("?lecture=2&present=1", (1024, 768))])
def test_menus_fit_in_a_lecture(other_browser, server, link, size):
    other_browser.set_size(*size)
    try:
        other_browser.open(f"{server.url}/{link}")
        wait_until(other_browser, STEP, lambda step: step == 0)
        assert assert_menus_fit(other_browser) > 0
    finally:
        other_browser.set_size(WIDTH, HEIGHT)
