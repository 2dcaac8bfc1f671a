"""The time of each large export, and what it does to another visitor's replies and to the server's memory."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice

from benchmarks.client import StreamlitClient
from benchmarks.common import format_target, generate_data, print_heading, print_row
from benchmarks.load import download_parts, monitor_memory, open_client, upload_file
from scripts.harness import Server, run_server
from ui.host.protocol import RunAction, SetSettings
from ui.lessons.registry import REGISTRY
from ui.session.settings import MAX_SLIDE_COUNT

_TARGET_REPLY_MS = 250
_REPLY_PAUSE_SECONDS = 0.05
_SHEET_QUERY = "view=sheets&students=1000&sheet_points=6&sheet_steps=4"
_LECTURE_PAGES = "cost", "descent", "compare", "learning_rate", "local_minima", "batch", "beyond"

type _Step = Callable[[StreamlitClient], Awaitable[int]]
"""Returns the bytes of the file that it downloaded, if any."""


@dataclass(frozen=True)
class _Export:
    page: str
    query: str
    download: _Step
    prepare: _Step | None = None


async def _download_file(action: str, client: StreamlitClient) -> int:
    return sum([len(part) async for part in download_parts(client, action)])


async def _open_long_lecture(client: StreamlitClient) -> int:
    """It has every view in turn, with long runs, on synthetic data of 5,000 examples where a view uses data."""
    data = generate_data(5000)
    views = [(page, name, view) for page in _LECTURE_PAGES for name, view in REGISTRY.lessons[page].views.items()]
    scenes = [
        {"page": page, "title": name, "settings": {"view": name, "steps": "100000"}}
        | ({"data": "own"} if view.uses_data else {})
        for page, name, view in islice(cycle(views), MAX_SLIDE_COUNT)
    ]
    datasets = {"own": {"x_name": "x", "y_name": "y", "x": data.x.round(4).tolist(), "y": data.y.round(4).tolist()}}
    lecture = {"format": "descent-lab-lecture", "version": 1, "name": "Synthetic", "scenes": scenes, "data": datasets}
    await upload_file(client, "lecture.json", json.dumps(lecture).encode(), "open-lecture")
    if "lecture" not in client.entries:
        raise RuntimeError("The lecture was not opened.")
    return 0


async def _generate_million_rows(client: StreamlitClient) -> int:
    for command in RunAction("generate-m", "1000000"), RunAction("generate"):
        await client.send(command)
    return 0


async def _open_plotly(client: StreamlitClient) -> int:
    await client.send(RunAction("open-plotly", '{"is_answered": true}'))
    return 0


async def _download_plotly_html(client: StreamlitClient) -> int:
    elements = await client.click_button("Download HTML")
    _, download = (element.bidi_component for element in elements if element.HasField("bidi_component"))
    return len(download.bytes)


def _create_export(page: str, query: str, action: str, prepare: _Step | None = None) -> _Export:
    return _Export(page, query, partial(_download_file, action), prepare)


_EXPORTS = {
    "Opening a lecture file of 60 scenes": _Export("teach", "", _open_long_lecture),
    "That lecture as HTML": _create_export("teach", "", "export-lecture", _open_long_lecture),
    "A sheet for 1,000 students": _create_export("teach", _SHEET_QUERY, "save-sheet"),
    "Its key": _create_export("teach", _SHEET_QUERY, "save-key"),
    "Its key as CSV": _create_export("teach", _SHEET_QUERY, "save-key-csv"),
    "A run of 100,000 steps as CSV": _create_export("descent", "steps=100000", "save-run"),
    "A million rows as CSV": _create_export("data", "", "save-data", _generate_million_rows),
    "Plotly HTML of five runs": _Export(
        "learning_rate", "view=contours&steps=100000", _download_plotly_html, _open_plotly
    ),
}


async def _time_replies(client: StreamlitClient, reply_times: list[float]) -> None:
    """Change α until cancelled, and append the milliseconds of each reply."""
    for alpha in cycle((0.01, 0.02)):
        start_time = time.perf_counter()
        await client.send(SetSettings({"alpha": alpha}))
        reply_times.append(1000 * (time.perf_counter() - start_time))
        await asyncio.sleep(_REPLY_PAUSE_SECONDS)


async def _report_export(server: Server, label: str, export: _Export) -> None:
    async with open_client(server, export.page, export.query) as client, open_client(server) as visitor:
        if export.prepare:
            await export.prepare(client)
        reply_times: list[float] = []
        with monitor_memory(server) as samples:
            visitor_task, start_time = asyncio.create_task(_time_replies(visitor, reply_times)), time.perf_counter()
            byte_count = await export.download(client)
            seconds, reply_count = time.perf_counter() - start_time, len(reply_times)
            while len(reply_times) == reply_count and not visitor_task.done():  # The reply in flight counts too.
                await asyncio.sleep(0.01)
            if not visitor_task.cancel():
                visitor_task.result()
    target = format_target(f"{_TARGET_REPLY_MS} ms", max(reply_times) <= _TARGET_REPLY_MS)
    print_row(
        label, seconds, byte_count / 1e6 if byte_count else "", max(samples) - samples[0], max(reply_times), target
    )


def report_exports() -> None:
    print_heading("Request", "Seconds", "File, MB", "Extra memory, MB", "Another visitor's slowest reply, ms", "Target")
    with run_server() as server:
        for label, export in _EXPORTS.items():
            asyncio.run(_report_export(server, label, export))
