"""A first load and drags on a slow phone, by Chromium's own network and CPU throttling."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, CDPSession, Page

from benchmarks.common import print_heading, print_row
from benchmarks.timing import measure_drag, measure_load
from scripts.harness import APP, LAUNCHER, Server, launch_chromium, run_server
from scripts.relay import Relay

SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
"""1.6 Mbit/s and 150 ms, for `Network.emulateNetworkConditions`."""
CPU_SLOWDOWN = 4
DRAGS = {
    "Descent: the start": ("/?step=3", '[data-handle="start"]'),
    "Descent: α": ("/?step=3", ".slider input"),
    "Cost: the line": ("/cost?view=line", '[data-handle="right"]'),
    "Compare: the start": ("/compare?step=3", '[data-handle="start"]'),
    "Learning rate: α": ("/learning_rate?view=tangent&step=3", ".slider input"),
    "Batch: α": ("/batch?step=3", ".slider input"),
    "Beyond: the start": ("/beyond?step=3", ".dot-handles [data-handle]"),
    "Local minima: a start": ("/local_minima?step=3", ".dot-handles [data-handle]:last-child"),
}


@contextmanager
def open_phone(browser: Browser) -> Iterator[tuple[Page, CDPSession]]:
    with browser.new_context(viewport={"width": 390, "height": 720}, device_scale_factor=2) as context:
        page = context.new_page()
        yield page, context.new_cdp_session(page)


def throttle_network(cdp_session: CDPSession) -> None:
    cdp_session.send("Network.enable")
    cdp_session.send("Network.emulateNetworkConditions", SLOW_NETWORK)


def _measure_first_load(browser: Browser, server: Server) -> tuple[float, float]:
    """Return the seconds to the first chart, and the MB that the server has sent when the network is idle."""
    with Relay(server) as relay, open_phone(browser) as (page, cdp_session):
        throttle_network(cdp_session)
        seconds = measure_load(page, relay.url) / 1000
        page.wait_for_load_state("networkidle")
        return seconds, relay.downloaded_byte_count / 1e6


def report_first_load() -> None:
    print_heading("Empty cache, 1.6 Mbit/s and 150 ms", "First chart, s", "In all, MB")
    with launch_chromium() as browser:
        for name, command in ("The launcher", LAUNCHER), ("streamlit run", APP):
            with run_server(command) as server:
                loads = [_measure_first_load(browser, server) for _ in range(3)]
            print_row(name, *(f"{statistics.median(values):.2f}" for values in zip(*loads, strict=True)))


def _measure_slowed_drag(page: Page, cdp_session: CDPSession, server: Server, link: str, target: str) -> float:
    """Load the page for each drag, since the last one may have left its handle at an edge."""
    measure_load(page, server.url + link)
    page.locator(target).first.scroll_into_view_if_needed()
    cdp_session.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    redraws = measure_drag(page, server, target).redraws_per_second
    cdp_session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return redraws


def report_phone_drags() -> None:
    print_heading(f"390×720, CPU slowed {CPU_SLOWDOWN}×", "Redraws a second")
    with launch_chromium() as browser, run_server() as server, open_phone(browser) as (page, cdp_session):
        for name, drag in DRAGS.items():
            print_row(name, statistics.median(_measure_slowed_drag(page, cdp_session, server, *drag) for _ in range(3)))
