"""The offline course's first screen on a slow connection, from a static host that gzips it."""

import gzip
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Browser

from benchmarks.common import format_target, print_heading, print_row
from benchmarks.phone import open_phone, throttle_network
from benchmarks.timing import measure_load
from scripts.harness import launch_chromium
from ui.framework.context import AppContext
from ui.lessons.learn.export import export_course
from ui.lessons.registry import REGISTRY
from ui.session.session import Session

_TARGET_SECONDS, _TARGET_KB = 1.3, 116
"""TensorFlow Playground's first screen, on the same connection."""


@contextmanager
def _serve_gzipped(body: bytes) -> Iterator[str]:
    """Yield the URL of a server on 127.0.0.1 that responds with the gzipped HTML `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _measure_seconds(browser: Browser, url: str) -> float:
    with open_phone(browser) as (page, cdp_session):
        throttle_network(cdp_session)
        return measure_load(page, url, 'document.querySelector("[data-step]")') / 1000


def report_course() -> None:
    document = export_course(AppContext(Session.create_standalone(), REGISTRY), "theta").encode()
    body, first_part = gzip.compress(document), gzip.compress(document.partition(b'id="deferred-scenes"')[0])
    print_heading("Offline course, gzipped, 1.6 Mbit/s and 150 ms", "Screen drawn, s", "Needs, kB", "Target")
    with launch_chromium() as browser, _serve_gzipped(body) as url:
        first, linked = (
            statistics.median(_measure_seconds(browser, url + query) for _ in range(5)) for query in ("", "?screen=sum")
        )
    is_met = first <= _TARGET_SECONDS and len(first_part) <= 1000 * _TARGET_KB
    target = format_target(f"{_TARGET_SECONDS} s and {_TARGET_KB} kB", is_met)
    print_row("The first screen", first, len(first_part) / 1000, target)
    print_row("A link to a later screen", linked, len(body) / 1000, "")
