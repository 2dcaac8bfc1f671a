"""A real server and a real browser, for the tests, the benchmarks and the capture."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
_DIRECT_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
APP = sys.executable, "-m", "streamlit", "run", str(ROOT / "streamlit_app.py")
LAUNCHER = sys.executable, str(ROOT / "launch.py")


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    pid: int
    log: Path

    @property
    def stream_url(self) -> str:
        """The URL of Streamlit's WebSocket."""
        return f"{self.url.replace('http', 'ws', 1)}/_stcore/stream"


@contextmanager
def run_server(command: Sequence[str] = APP, base: str = "", port: int = 0) -> Iterator[Server]:
    """Run a Streamlit command on 127.0.0.1, in an empty directory so that only the app's own config applies."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    flags += ["--server.fileWatcherType=none", "--browser.gatherUsageStats=false", f"--server.baseUrlPath={base}"]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    with tempfile.TemporaryDirectory() as directory, (log := Path(directory, "server.log")).open("w") as output:
        process = subprocess.Popen(
            [*command, *flags], cwd=directory, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            deadline = time.monotonic() + 90
            while not _is_healthy(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield Server(url, port, process.pid, log)
        finally:
            process.kill()
            process.wait()


def _is_healthy(url: str) -> bool:
    try:
        _DIRECT_OPENER.open(f"{url}/_stcore/health", timeout=2).close()
    except OSError:
        return False
    return True


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Launch the Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        try:
            yield browser
        finally:
            browser.close()
