import os
import warnings
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.harness import launch_chromium, run_server
from scripts.other_browsers import BROWSERS, MissingBrowserError
from scripts.relay import Relay
from tests.browser.driver import AppDriver

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright runs an event loop in this thread, so a wider scope would break `asyncio.run` elsewhere."""
    with launch_chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def server():
    with run_server() as instance:
        yield instance
        log = instance.log.read_text()
    assert "Traceback" not in log, log
    assert "Warning" not in log, log


@pytest.fixture
def relay(server):
    with Relay(server, round_trip_ms=200) as instance:
        yield instance


@pytest.fixture
def open_app(browser, server):
    """Open a link in a new browser context. The test fails on a script error or a request to another host."""
    contexts, errors = [], []

    def check_request(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname != "127.0.0.1":
            errors.append(request.url)

    def open_link(link="", wait=True, script="", **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.on("request", check_request)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.add_init_script(script)
        driver = AppDriver(context.new_page())
        driver.page.goto(link if "://" in link else f"{server.url}/{link}")
        if wait:
            expect(driver.stage).to_have_attribute("data-step", driver.ANY)
        return driver

    yield open_link
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def open_export(open_app, tmp_path):
    """Open the HTML of an exported file, offline."""

    def open_file(content, **options):
        path = tmp_path / "export.html"
        path.write_text(content, "utf-8")
        return open_app(path.as_uri(), offline=True, **options)

    return open_file


@pytest.fixture(scope="module", params=BROWSERS)
def other_browser(request):
    """Firefox, and then WebKit."""
    warnings.filterwarnings("ignore", "setting remote_server_addr")  # Selenium's own WebKitGTK class triggers it.
    try:
        with BROWSERS[request.param]() as instance:
            yield instance
    except MissingBrowserError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"NOT TESTED IN {request.param.upper()}. {error}")
