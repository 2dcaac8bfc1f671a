"""The server's resident memory while many sessions stay open with cached results or synthetic data."""

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import numpy as np

from benchmarks.client import StreamlitClient
from benchmarks.common import generate_data, print_heading, print_row
from benchmarks.load import format_verdict, monitor_memory, open_client, upload_data, upload_file
from scripts.harness import Server, run_server
from ui.host.admission import MAX_SESSION_COUNT
from ui.host.protocol import AnyCommand, Navigate, OpenPage, RunAction

_ARRIVAL_CONCURRENCY = 10
_ROW_COUNT = 50_000

type _Connect = Callable[..., Awaitable[StreamlitClient]]
"""Takes the arguments of `open_client` after `server`. The client stays connected until the load ends."""
type _Load = Callable[[_Connect], Awaitable[None]]


async def _send_checked(client: StreamlitClient, command: AnyCommand) -> str:
    """Return the resulting page as text, and raise if the command was rejected."""
    result = await client.send(command)
    if result["kind"] != "page" or result["error"]:
        raise RuntimeError(f"{command} failed: {result.get('error', result['kind'])}")
    return str(result)


async def _run_users(user_count: int, run_user: Callable[[], Awaitable[None]]) -> None:
    semaphore = asyncio.Semaphore(_ARRIVAL_CONCURRENCY)

    async def run_when_admitted() -> None:
        async with semaphore:
            await run_user()

    await asyncio.gather(*(run_when_admitted() for _ in range(user_count)))


def _create_lecture_file() -> bytes:
    """About 300 kB, nearly all of it short numbers, which take the most memory once parsed."""
    rng = np.random.default_rng(0)
    datasets = {
        f"data-{index}": {"x_name": "x", "y_name": "y"}
        | {axis: rng.uniform(0, 9, 5000).round(2).tolist() for axis in "xy"}
        for index in range(5)
    }
    scenes = [{"page": "descent", "title": key, "data": key} for key in datasets]
    lecture = {"format": "descent-lab-lecture", "version": 1, "name": "Synthetic", "scenes": scenes, "data": datasets}
    return json.dumps(lecture).encode()


def _create_csv_file() -> bytes:
    """About 600 kB."""
    data = generate_data(_ROW_COUNT)
    return b"x,y\n" + "".join(f"{x:.3f},{y:.3f}\n" for x, y in zip(data.x, data.y, strict=True)).encode()


async def _edit_lectures(connect: _Connect) -> None:
    content = _create_lecture_file()

    async def run_user() -> None:
        client = await connect("teach")
        await upload_file(client, "lecture.json", content, "open-lecture")
        for index in range(12):
            if (title := f"Title number {index}") not in await _send_checked(client, RunAction("title-1", title)):
                raise RuntimeError("The lecture was not opened.")

    await _run_users(25, run_user)


async def _check_homework(connect: _Connect) -> None:
    async def run_user() -> None:
        client = await connect("data")
        await _send_checked(client, RunAction("generate-m", "1000000"))
        await _send_checked(client, RunAction("generate"))
        for index in range(6):
            await _send_checked(client, Navigate("homework"))
            await _send_checked(client, RunAction("my_theta0", f"0.{index}1"))
            await _send_checked(client, Navigate("data"))
            await _send_checked(client, RunAction("generate-seed", str(index + 2)))

    await _run_users(6, run_user)


async def _open_data_pages(connect: _Connect, user_count: int, is_restored: bool) -> None:
    content, first_client = _create_csv_file(), await connect("data")
    await upload_data(first_client, content)
    arrival_numbers = itertools.count()

    async def run_user() -> None:
        client = await (connect("data", "data=upload", first_client.entries) if is_restored else connect("data"))
        if not is_restored:
            await upload_data(client, content)
        # A restored tab then stays idle, because one more request would hide what its large first one has left.
        is_checked = not is_restored or next(arrival_numbers) % 50 == 0
        if is_checked and f"data.csv: {_ROW_COUNT:,} examples" not in await _send_checked(client, OpenPage()):
            raise RuntimeError("The data is missing.")

    await _run_users(user_count, run_user)


async def _fill_server(connect: _Connect) -> None:
    """Leave room for the newcomer."""

    async def run_user() -> None:
        await connect()

    await _open_data_pages(connect, 150, is_restored=True)
    await _run_users(MAX_SESSION_COUNT - 152, run_user)


LOADS: dict[str, _Load] = {
    "25 open a 300 kB lecture and edit a title 12 times": _edit_lectures,
    "6 generate a million points, then check an answer and change the seed 6 times": _check_homework,
    "150 restore a 600 kB file of 50,000 rows from their tabs": partial(
        _open_data_pages, user_count=150, is_restored=True
    ),
    "150 upload that file": partial(_open_data_pages, user_count=150, is_restored=False),
    f"150 restore that file, and others fill the server to {MAX_SESSION_COUNT}": _fill_server,
}


async def _run_load(server: Server, load: _Load) -> bool:
    """Return whether a newcomer's small file is accepted afterwards."""
    async with AsyncExitStack() as stack:
        await load(lambda *arguments: stack.enter_async_context(open_client(server, *arguments)))
        async with open_client(server, "data") as newcomer:
            return await upload_data(newcomer, b"x,y\n1,2\n3,5\n4,9\n")


def report_load(label: str) -> None:
    with run_server() as server, monitor_memory(server) as samples:
        is_accepted = asyncio.run(_run_load(server, LOADS[label]))
    print_row(label, "accepted" if is_accepted else "**rejected**", max(samples), format_verdict(max(samples)))


def report_memory_loads() -> None:
    print_heading("Users who stay connected", "A newcomer's file", "Peak memory, MB", "Target")
    for label in LOADS:
        report_load(label)
