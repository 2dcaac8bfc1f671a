"""The system's own Firefox and WebKit, with the input commands that the tests need.

Playwright drives only its own builds of these. Debian has a WebDriver server for WebKit and none for Firefox, which
speaks WebDriver BiDi itself.
"""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command
from websockets.sync.client import ClientConnection, connect

type Pixels = Sequence[tuple[int, int]]
type PointerType = Literal["mouse", "touch"]
WIDTH, HEIGHT = 1366, 900
_KEY_CODES = {
    "Tab": Keys.TAB,
    "Enter": Keys.ENTER,
    "Escape": Keys.ESCAPE,
    "Space": " ",
    "PageDown": Keys.PAGE_DOWN,
    "ArrowRight": Keys.ARROW_RIGHT,
}
# Under remote control Firefox turns off its updates and telemetry. These disable every other DNS lookup too.
_FIREFOX_PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class MissingBrowserError(Exception):
    pass


def _find_program(*names: str, package: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise MissingBrowserError(f"{names[0]} is not on PATH. On Debian, install the package {package}.")


def _build_drag_actions(pixels: Pixels, pointer_type: PointerType) -> list[dict[str, Any]]:
    """Return WebDriver actions that press at the first of `pixels` and release at the last."""
    (x, y), *remaining = pixels
    moves = [{"type": "pointerMove", "x": x, "y": y, "duration": 30} for x, y in remaining]
    press = {"type": "pointerMove", "x": x, "y": y, "duration": 0}, {"type": "pointerDown", "button": 0}
    actions = [*press, *moves, {"type": "pointerUp", "button": 0}]
    return [{"type": "pointer", "id": pointer_type, "parameters": {"pointerType": pointer_type}, "actions": actions}]


def _build_key_actions(key: str, count: int) -> list[dict[str, Any]]:
    actions = [{"type": action, "value": _KEY_CODES[key]} for action in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": actions * count}]


class Firefox:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._ids = itertools.count(1)
        self._send_command("session.new", capabilities={})
        self._context = self._send_command("browsingContext.create", type="tab")["context"]
        self.set_size(WIDTH, HEIGHT)

    def open(self, url: str) -> None:
        self._send_command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self) -> None:
        self._send_command("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression: str) -> Any:
        return json.loads(self._run_script(f"JSON.stringify(({expression}) ?? null)")["value"])

    def stroke(self, pixels: Pixels, pointer_type: PointerType = "mouse") -> None:
        self._send_command(
            "input.performActions", context=self._context, actions=_build_drag_actions(pixels, pointer_type)
        )

    def press_key(self, key: str, count: int = 1) -> None:
        self._send_command("input.performActions", context=self._context, actions=_build_key_actions(key, count))

    def set_size(self, width: int, height: int) -> None:
        viewport = {"width": width, "height": height}
        self._send_command("browsingContext.setViewport", context=self._context, viewport=viewport)

    def upload(self, file: Path) -> None:
        element = {"sharedId": self._run_script("document.querySelector('input[type=file]')")["sharedId"]}
        self._send_command("input.setFiles", context=self._context, element=element, files=[str(file)])

    def _run_script(self, expression: str) -> Any:
        response = self._send_command(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=False
        )
        if response["type"] == "exception":
            raise RuntimeError(response["exceptionDetails"]["text"])
        return response["result"]

    def _send_command(self, method: str, **params: object) -> Any:
        self._connection.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        response = json.loads(self._connection.recv(timeout=90))
        if response["type"] == "error":
            raise RuntimeError(f"{method}: {response['message']}")
        return response["result"]


class WebKit:
    def __init__(self, driver: webdriver.Remote) -> None:
        self._driver = driver

    def open(self, url: str) -> None:
        self._driver.get(url)

    def reload(self) -> None:
        self._driver.refresh()

    def evaluate(self, expression: str) -> Any:
        return self._driver.execute_script(f"return ({expression})")

    def stroke(self, pixels: Pixels, pointer_type: PointerType = "mouse") -> None:
        self._driver.execute(Command.W3C_ACTIONS, {"actions": _build_drag_actions(pixels, pointer_type)})

    def press_key(self, key: str, count: int = 1) -> None:
        self._driver.execute(Command.W3C_ACTIONS, {"actions": _build_key_actions(key, count)})

    def set_size(self, width: int, height: int) -> None:
        self._driver.set_window_size(width, height)

    def upload(self, file: Path) -> None:
        self._driver.find_element("css selector", "input[type=file]").send_keys(str(file))


@contextmanager
def _start_process(*command: str, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def launch_firefox() -> Iterator[Firefox]:
    program = _find_program("firefox-esr", "firefox", package="firefox-esr")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(_FIREFOX_PREFERENCES)
        flags = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"
        with _start_process(program, *flags, stdout=subprocess.DEVNULL) as process:
            server_file, deadline = Path(profile, "WebDriverBiDiServer.json"), time.monotonic() + 90
            while not (server_file.exists() and server_file.stat().st_size):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{program} did not start.")
                time.sleep(0.1)
            port = json.loads(server_file.read_text())["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, ping_interval=None) as connection:
                yield Firefox(connection)


@contextmanager
def launch_webkit() -> Iterator[WebKit]:
    """WebKitGTK has no headless mode, so it gets a virtual display."""
    program = _find_program("WebKitWebDriver", package="webkit2gtk-driver")
    xvfb_command = _find_program("Xvfb", package="xvfb"), "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"
    with _start_process(*xvfb_command, "-nolisten", "tcp", stdout=subprocess.PIPE) as xvfb:
        assert xvfb.stdout
        display = f":{int(xvfb.stdout.readline())}"
        # With the driver's path given, Selenium does not look for one to download.
        service = webdriver.WebKitGTKService(program, env=os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"})
        with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
            driver.set_window_size(WIDTH, HEIGHT)
            yield WebKit(driver)


BROWSERS = {"Firefox": launch_firefox, "WebKit": launch_webkit}
