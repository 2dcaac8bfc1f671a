"""Large files: the time until one is displayed, and the server's memory when many arrive at once."""

import asyncio
import base64
import http.client
import statistics
import tempfile
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import closing
from copy import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.client import StreamlitClient
from benchmarks.common import build_csv, build_xlsx, format_target, measure_median_ms, print_heading, print_row
from benchmarks.load import download_parts, format_verdict, monitor_memory, open_client, upload_data
from core.table import MAX_ROWS, open_table
from scripts.harness import APP, LAUNCHER, Server, launch_chromium, run_server
from ui.host.protocol import Navigate, RunAction, SendChunk
from ui.lessons.registry import REGISTRY

type _Scenario = Callable[[Server, bytes], Coroutine[None, None, list[bool]]]
"""Returns whether each of its uploads succeeded."""


async def _save_data(client: StreamlitClient) -> bool:
    """Return whether Data as CSV gave every row."""
    return sum([part.count(b"\n") async for part in download_parts(client, "save-data")]) == MAX_ROWS + 1


async def _upload_by_http(client: StreamlitClient, server: Server, content: bytes) -> bool:
    """Send all but the last byte to the launcher's route. Return whether the file became the user's data."""
    first_chunk = SendChunk("upload", "data.csv", len(content), 0, "")
    while (result := await client.send(first_chunk))["kind"] == "upload_deferred":
        await asyncio.sleep(0.5)
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        await asyncio.to_thread(connection.request, "PUT", f"/upload/{result['http_token']}/0", content[:-1])
        await asyncio.to_thread(connection.getresponse)
    last_chunk = replace(first_chunk, offset=len(content) - 1, content=base64.b64encode(content[-1:]).decode())
    return str((await client.send(last_chunk))["status_message"]).startswith("data.csv: ")


async def _upload_concurrently(
    user_count: int, server: Server, content: bytes, saves_data: bool = False, uses_http: bool = False
) -> list[bool]:
    """All users stay to the end, and scale x, which makes the server hold more."""
    barrier = asyncio.Barrier(user_count)

    async def run_user() -> bool:
        async with open_client(server) as client:
            upload = _upload_by_http(client, server, content) if uses_http else upload_data(client, content)
            is_successful = await upload
            await client.send(RunAction("scale", "standard"))
            await barrier.wait()
            is_successful = is_successful and (not saves_data or await _save_data(client))
            await barrier.wait()
            return is_successful

    return await asyncio.gather(*(run_user() for _ in range(user_count)))


async def _upload_on_every_page(server: Server, content: bytes) -> list[bool]:
    results = []
    async with open_client(server) as client:
        for index, page in enumerate([*REGISTRY.lessons, *REGISTRY.lessons]):
            await client.send(Navigate(page))
            results.append(await upload_data(client, content + b"\n" * index))
    return results


async def _upload_after_reloads(server: Server, content: bytes) -> list[bool]:
    results = []
    for page in [*REGISTRY.lessons, *REGISTRY.lessons]:
        async with open_client(server, page) as client:
            results.append(await upload_data(client, content))
    return results


def _create_largest_file() -> bytes:
    return build_csv(MAX_ROWS, decimal_count=10)


def _create_widest_file() -> bytes:
    """Return the file with the most cells that a million rows can have within the size limit."""
    cells = np.full((MAX_ROWS, 26), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = np.random.default_rng(0).integers(ord("0"), ord("9") + 1, (MAX_ROWS, 13)), ord("\n")
    return b"a,b,c,d,e,f,g,h,i,j,k,l,m\n" + cells.tobytes()


def _measure_display_seconds(command: Sequence[str], content: bytes) -> list[float]:
    """Return the time from choosing the file to its row count on the page, for four new sessions."""
    durations = []
    with run_server(command) as server, launch_chromium() as browser, tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "large.csv")).write_bytes(content)
        for _ in range(4):
            page = browser.new_page()
            page.goto(f"{server.url}/data")
            page.wait_for_selector("[data-step]")
            start_time = time.perf_counter()
            page.set_input_files("input[type=file]", path)
            page.wait_for_function("document.body.textContent.includes('large.csv: 1,000,000 examples')")
            durations.append(time.perf_counter() - start_time)
            page.close()
    return durations


def _measure_long_cell_ms(length: int) -> float:
    content = b'note,x,y\n"' + b"a, " * (length // 3) + b'",0,1\n' + b'"a, b",1.2345678,2.345678\n' * 100_000
    return measure_median_ms(lambda: open_table(content, "notes.csv").dataset(), 3)


def _report_scenario(label: str, scenario: _Scenario, content: bytes, command: Sequence[str] = APP) -> None:
    with run_server(command) as server, monitor_memory(server) as samples:
        start_time = time.perf_counter()
        results = asyncio.run(scenario(server, content))
        seconds = time.perf_counter() - start_time
    print_row(label, f"{sum(results)} of {len(results)}", seconds, max(samples), format_verdict(max(samples)))


def report_uploads() -> None:
    largest, widest, ten_at_once = _create_largest_file(), _create_widest_file(), partial(_upload_concurrently, 10)
    print_heading("Files of 25 MB and a million rows", "Finished", "Seconds", "Peak memory, MB", "Target")
    _report_scenario("Ten at once, through the launcher", partial(ten_at_once, uses_http=True), largest, LAUNCHER)
    _report_scenario("The same, with 13 columns", partial(ten_at_once, uses_http=True), widest, LAUNCHER)
    _report_scenario("One visitor, with `streamlit run`", partial(_upload_concurrently, 1), largest)
    _report_scenario("Ten at once", ten_at_once, largest)
    _report_scenario("Ten at once, then Data as CSV for all", partial(ten_at_once, saves_data=True), largest)
    _report_scenario("Ten at once, with 13 columns", ten_at_once, widest)
    _report_scenario("Ten at once, with a workbook of 150,000 rows instead", ten_at_once, build_xlsx(150_000))
    _report_scenario("Fifteen at once (the rest are told that it is busy)", partial(_upload_concurrently, 15), largest)
    _report_scenario("One visitor, twice on every page", _upload_on_every_page, largest)
    _report_scenario("The same, with a reload before each", _upload_after_reloads, largest)


def report_upload_time() -> None:
    largest = _create_largest_file()
    print_heading("A million rows, from choosing the file to the chart", "A new server, s", "Later, s", "Target")
    for label, command in ("Through the launcher", LAUNCHER), ("With `streamlit run`", APP):
        first, *later = _measure_display_seconds(command, largest)
        seconds = statistics.median(later)
        print_row(label, f"{first:.2f}", f"{seconds:.2f}", format_target("1.4 s", seconds <= 1.4))
    print_heading("Reading", "ms")
    for length in 30, 30_000, 120_000:
        print_row(f"2.6 MB of CSV with one quoted cell of {length:,} characters", _measure_long_cell_ms(length))
