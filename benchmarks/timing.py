"""Timing of a page from inside Chromium, through the same hooks as the browser tests."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Browser, Locator, Page

from benchmarks.common import get_cpu_ms
from scripts.harness import Server

# JavaScript for a string that changes when the charts do, and is empty until there are charts.
RUNS = "[...document.querySelectorAll('[data-run]')].map(run => Object.values(run.dataset)).join()"
STAGE_TEXT = "document.querySelector('[data-testid=stage][data-step]')?.textContent"
BASELINE_TITLES = (
    "(all => all.length == 3 && new Set(all).size == 1 ? all[0] : '')"
    "([...document.querySelectorAll('.gtitle')].map(title => title.textContent))"
)

# From the next `event` to the end of the first frame painted after the state changes.
_TIME_TO_PAINT = """([event, state]) => {
  const before = eval(state);
  let start = 0;
  window.painted = null;
  addEventListener(event, (e) => (start = e.timeStamp), { capture: true, once: true });
  const observer = new MutationObserver(() => {
    const now = eval(state);
    if (!start || !now || now === before) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (window.painted = performance.now() - start)));
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}"""
# For two seconds from the pointer's next move, count its moves, and the frames whose canvases get different lines.
# A dot that moves alone, as it does while a drag waits for the server, is an arc and does not count.
_COUNT_REDRAWS = """() => {
  let [start, moves, redraws, checksum, lastChecksum] = [0, 0, 0, 0, 0];
  const { prototype } = CanvasRenderingContext2D;
  const { lineTo } = prototype;
  prototype.lineTo = function (x, y) {
    checksum += x + Math.PI * y;
    lineTo.call(this, x, y);
  };
  window.rates = null;
  const count = () => {
    const seconds = (performance.now() - start) / 1000;
    if (checksum && checksum !== lastChecksum) [redraws, lastChecksum] = [redraws + 1, checksum];
    checksum = 0;
    if (seconds < 2) return requestAnimationFrame(count);
    prototype.lineTo = lineTo;
    window.rates = [redraws / seconds, moves / seconds];
  };
  addEventListener("pointermove", () => {
    if (moves++) return;
    start = performance.now();
    requestAnimationFrame(count);
  }, { capture: true });
}"""


@dataclass(frozen=True)
class DragResult:
    redraws_per_second: float
    """Counts the frames that draw different lines."""
    moves_per_second: float
    """Counts the pointer moves that reached the page. It is an upper bound on `redraws_per_second`."""
    cpu_ms: float
    """The server's, from the press until it has answered the release."""


@contextmanager
def open_tab(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield context.new_page()


def measure_load(page: Page, url: str, state: str = RUNS) -> float:
    """Return the milliseconds until there are charts."""
    page.goto(url, wait_until="commit")
    return float(page.wait_for_function(f"({state}) && performance.now()", timeout=60_000).json_value())


def measure_paint(page: Page, event: str, perform_action: Callable[[], object], state: str = RUNS) -> float:
    page.wait_for_timeout(400)
    page.evaluate(_TIME_TO_PAINT, [event, state])
    perform_action()
    return float(page.wait_for_function("window.painted", polling=100).json_value())


def measure_drag(page: Page, server: Server, target: str) -> DragResult:
    """Drag the element that the selector `target` matches back and forth for two seconds."""
    page.wait_for_timeout(700)
    box = page.get_by_test_id("stage").locator(target).first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    cpu = get_cpu_ms(server)
    page.mouse.down()
    page.evaluate(_COUNT_REDRAWS)
    _oscillate_pointer(page, x, y, seconds=2.1)
    page.mouse.up()
    redraws, moves = page.wait_for_function("window.rates").json_value()
    page.wait_for_timeout(700)
    return DragResult(float(redraws), float(moves), get_cpu_ms(server) - cpu)


def _oscillate_pointer(page: Page, x: float, y: float, seconds: float) -> None:
    """A real mouse does not wait for the page. Playwright's does, and this command does not."""
    cdp_session, start = page.context.new_cdp_session(page), time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        offset = 45 - abs(150 * elapsed % 90 - 45)
        move = {"type": "mouseMoved", "x": round(x - offset), "y": round(y - offset), "button": "left"}
        cdp_session.send("Input.emulateTouchFromMouseEvent", move)
        time.sleep(0.004)
    cdp_session.detach()


def measure_typed_change(page: Page, server: Server, field: Locator, state: str = RUNS) -> tuple[float, float]:
    """Return the median time from Enter in α's field to the new charts, and the server's mean CPU for it."""
    page.wait_for_timeout(700)
    times, cpu = [], get_cpu_ms(server)
    for i in range(15):
        field.fill(f"{0.051 + i / 200:.3f}")
        times.append(measure_paint(page, "keydown", lambda: field.press("Enter"), state))
        page.wait_for_timeout(200)
    return statistics.median(times), (get_cpu_ms(server) - cpu) / len(times)
