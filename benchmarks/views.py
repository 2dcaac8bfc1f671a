"""Playback, drags and a typed change in every view, on a small run and on the largest one."""

import statistics
import time

from playwright.sync_api import Page

from benchmarks.common import build_csv, get_memory_mb, print_heading, print_row
from benchmarks.timing import RUNS, STAGE_TEXT, measure_drag, measure_load, measure_paint, open_tab
from scripts.harness import Server, launch_chromium, run_server
from scripts.relay import run_relay
from ui.framework.lesson import HOME_PAGE
from ui.lessons.registry import REGISTRY

_CASES = ("100 rows", 100, "", 0), ("1,000,000 rows, 10¹² steps, 150 ms away", 10**6, f"&steps={10**12}", 150)
_VIEWS = [
    (page, view)
    for page in REGISTRY.lessons
    if page not in ("homework", "data", "teach", "join", "learn")  # Learn's first dot snaps, and draws no line.
    for view in REGISTRY.lessons[page].views
]
# A popstate event opens a URL without a reload, which would lose a million rows.
_OPEN_PATH = "path => (history.replaceState(null, '', path), dispatchEvent(new Event('popstate')))"
_MEASURE_FRAME_RATE = """() => new Promise((done) => {
  const start = performance.now();
  let frames = 0;
  const count = () => (++frames, performance.now() - start < 1500 ? requestAnimationFrame(count) : done(frames));
  requestAnimationFrame(count);
}).then((frames) => (frames - 1) / 1.5)"""
_IS_IDLE = "!document.querySelector('[data-testid=stage]').ariaBusy"


def upload_rows(page: Page, row_count: int) -> None:
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": build_csv(row_count)}
    page.locator("input[type=file]").set_input_files(file)  # type: ignore[arg-type]
    page.wait_for_url("**data=upload*", timeout=60_000)
    page.wait_for_function(_IS_IDLE)


def _measure_view(page: Page, server: Server) -> list[float | str]:
    """Frames a second in playback, redraws a second in the slowest drag, and ms for a typed change."""
    stage = page.get_by_test_id("stage")
    playback: float | str = ""
    if (restart := stage.get_by_role("button", name="Restart")).is_visible():
        restart.click()
        stage.get_by_role("button", name="Play").click()
        playback = float(page.evaluate(_MEASURE_FRAME_RATE))
        page.get_by_label("Position in the run").press("End")
    targets = [
        target
        for target in (".dot-handles [data-handle]:last-child", ".control-bar .slider input")
        if stage.locator(target).count()
    ]
    drags = [measure_drag(page, server, target).redraws_per_second for target in targets]
    field, times = stage.get_by_role("textbox", name="α", exact=True).first, []
    if field.is_visible():
        for position in page.get_by_label("Position in the run").filter(visible=True).all():
            position.fill("3")
        for i in range(5):
            field.fill(f"{0.01105 + i / 200:.5f}")  # The slider, with its three digits, cannot have left α here.
            times.append(measure_paint(page, "keydown", lambda: field.press("Enter"), f"{RUNS} + {STAGE_TEXT}"))
    return [playback, min(drags, default=""), statistics.median(times) if times else ""]


def report_views() -> None:
    with launch_chromium() as browser, run_server() as server:
        for title, row_count, steps_query, round_trip_ms in _CASES:
            print_heading(title, "Playback, frames/s", "Slowest drag, redraws/s", "Type α → painted, ms")
            with run_relay(server, round_trip_ms) as url, open_tab(browser) as page:
                measure_load(page, url)
                upload_rows(page, row_count)
                for name, view in _VIEWS:
                    page.evaluate(
                        _OPEN_PATH, f"/{'' if name == HOME_PAGE else name}?data=upload&view={view}{steps_query}"
                    )
                    page.wait_for_function(_IS_IDLE)
                    print_row(f"{name}, {view}", *_measure_view(page, server))


def report_session_release() -> None:
    """Ten visitors upload 5 MB each and leave. A session ends two minutes after its tab closes."""
    with launch_chromium() as browser, run_server() as server:

        def upload_and_close(row_count: int) -> None:
            with open_tab(browser) as page:
                measure_load(page, server.url)
                upload_rows(page, row_count)

        upload_and_close(100)
        before = get_memory_mb(server)
        for _ in range(10):
            upload_and_close(210_000)
        loaded = get_memory_mb(server)
        time.sleep(130)
        for _ in range(3):
            upload_and_close(100)
        after = get_memory_mb(server)
    print_heading("Ten uploads of 5 MB", "Before", "As the last leaves", "After later visits")
    print_row("Server memory, MB", before, loaded, after)
