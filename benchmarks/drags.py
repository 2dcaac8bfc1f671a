"""Drags, typed changes, page changes and cold starts, with and without network latency."""

import re
import statistics

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.common import print_heading, print_row, serve_baseline
from benchmarks.timing import (
    BASELINE_TITLES,
    measure_drag,
    measure_load,
    measure_paint,
    measure_typed_change,
    open_tab,
)
from scripts.harness import Server, launch_chromium, run_server
from scripts.relay import run_relay

ROUND_TRIPS_MS = (0, 150)
DRAGS = {
    "the start": ("/?step=3", '[data-handle="start"]'),
    "α": ("/?step=3", 'input[type="range"][aria-label*="α"]'),
    "the line": ("/cost?view=line", '[data-handle="right"]'),
}
# The rest of the text changes while the previous page plays.
STAGE_TITLE = "document.querySelector('[data-testid=stage][data-step] h1')?.textContent"
PAGES = ("Cost", "Compare", "Learning rate", "Local minima", "Batch", "Descent")


def measure_page_change(page: Page) -> float:
    times = []
    for name in PAGES * 2:
        link = page.get_by_role("link", name=name, exact=True)
        if not link.is_visible():
            page.get_by_role("button", name="Topics").click()
        times.append(measure_paint(page, "click", link.click, STAGE_TITLE))
    return statistics.median(times)


def measure_cold_start(browser: Browser) -> float:
    """From the first request to a new server, with an empty browser cache, to the first chart."""
    with run_server() as server, open_tab(browser) as page:
        return measure_load(page, server.url)


def _measure_session(page: Page, server: Server, url: str) -> dict[str, float]:
    results = {}
    for name, (link, target) in DRAGS.items():
        drags = []
        for _ in range(3):
            measure_load(page, url + link)
            drags.append(measure_drag(page, server, target))
        results[f"Drag {name}: redraws a second"] = statistics.median(each.redraws_per_second for each in drags)
        results[f"Drag {name}: pointer moves a second"] = statistics.median(each.moves_per_second for each in drags)
        results[f"Drag {name}: server CPU for 2 s, ms"] = statistics.median(each.cpu_ms for each in drags)
    measure_load(page, f"{url}/?step=3")
    field = page.get_by_role("textbox", name=re.compile("^α"))
    results["Type α → painted, ms"], results["Type α: server CPU, ms"] = measure_typed_change(page, server, field)
    results["Change of page → chart, ms"] = measure_page_change(page)
    return results


def report_drags() -> None:
    with launch_chromium() as browser:
        sessions = []
        with run_server() as server:
            for round_trip_ms in ROUND_TRIPS_MS:
                with run_relay(server, round_trip_ms) as url, open_tab(browser) as page:
                    sessions.append(_measure_session(page, server, url))
        print_heading("Through the relay", *(f"{ms} ms away" for ms in ROUND_TRIPS_MS))
        for label in sessions[0]:
            print_row(label, *(session[label] for session in sessions))

        print_heading("Beside the server", "")
        print_row("Cold start → first chart, ms", statistics.median(measure_cold_start(browser) for _ in range(5)))
        with serve_baseline() as server, open_tab(browser) as page:
            measure_load(page, server.url, BASELINE_TITLES)
            painted, cpu = measure_typed_change(page, server, page.get_by_label("α", exact=True), BASELINE_TITLES)
        print_row("Baseline app: type α → painted, ms", painted)
        print_row("Baseline app: type α: server CPU, ms", cpu)
        print_row("Load average over the last 5 minutes", psutil.getloadavg()[1])
