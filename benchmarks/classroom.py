"""A class on one server, driven through Streamlit's WebSocket protocol on 127.0.0.1."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import numpy as np
from streamlit.proto.ClientState_pb2 import ClientState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.client import StreamlitClient, run_script
from benchmarks.common import format_target, get_memory_mb, print_heading, print_row, serve_baseline
from scripts.harness import Server, run_server
from ui.host.protocol import SetSettings

_DRAG_INTERVAL_SECONDS, _TIMEOUT_SECONDS, _TARGET_MS = 2.0, 30.0, 250
_PAGES = ["descent", "compare", "descent", "batch"]

type _SetAlpha = Callable[[float], Awaitable[None]]
type _OpenPage = Callable[[ClientConnection, str], Awaitable[_SetAlpha]]


@dataclass
class LoadResult:
    latencies_ms: list[float] = field(default_factory=list)
    error_count: int = 0
    memory_mb: list[float] = field(default_factory=list)
    """Sampled once a second."""

    @property
    def p95_ms(self) -> float:
        return float(np.percentile(self.latencies_ms or [1000 * _TIMEOUT_SECONDS], 95))

    @property
    def meets_target(self) -> bool:
        return self.p95_ms <= _TARGET_MS and not self.error_count


async def _open_app(socket: ClientConnection, page: str) -> _SetAlpha:
    """A drag of α sends one request, on release."""
    client = await StreamlitClient.open(socket, page)

    async def set_alpha(alpha: float) -> None:
        await client.send(SetSettings({"alpha": alpha}))
        if f"alpha={alpha}" not in client.route.query:
            raise RuntimeError(f"alpha={alpha} is not in the query {client.route.query!r}.")

    return set_alpha


async def _open_baseline(socket: ClientConnection, _page: str) -> _SetAlpha:
    state = ClientState()
    (field_id,) = (each.number_input.id for each in await run_script(socket, state) if each.number_input.label == "α")

    async def set_alpha(alpha: float) -> None:
        state.widget_states.widgets.add(id=field_id, double_value=alpha)
        await run_script(socket, state)

    return set_alpha


async def _simulate_user(
    server: Server, open_page: _OpenPage, page: str, seed: int, deadline: float, result: LoadResult
) -> None:
    rng = random.Random(seed)
    await asyncio.sleep(rng.uniform(0, 2 * _DRAG_INTERVAL_SECONDS))
    try:
        async with connect(server.stream_url, max_size=None, proxy=None, open_timeout=_TIMEOUT_SECONDS) as socket:
            set_alpha = await asyncio.wait_for(open_page(socket, page), _TIMEOUT_SECONDS)
            next_time = time.monotonic()
            while (next_time := max(next_time + _DRAG_INTERVAL_SECONDS, time.monotonic())) < deadline:
                await asyncio.sleep(next_time - time.monotonic())
                start_time = time.monotonic()
                await asyncio.wait_for(set_alpha(rng.uniform(0.01, 0.4)), _TIMEOUT_SECONDS)
                result.latencies_ms.append(1000 * (time.monotonic() - start_time))
    except OSError, RuntimeError, TimeoutError, WebSocketException:
        result.error_count += 1


async def _simulate_class(server: Server, open_page: _OpenPage, user_count: int, seconds: float) -> LoadResult:
    # Warm up each page first.
    await asyncio.gather(*(_simulate_user(server, open_page, page, 0, 0, LoadResult()) for page in set(_PAGES)))
    result, deadline = LoadResult(), time.monotonic() + seconds
    users = asyncio.gather(
        *(_simulate_user(server, open_page, _PAGES[i % len(_PAGES)], i, deadline, result) for i in range(user_count))
    )
    while time.monotonic() < deadline:
        result.memory_mb.append(get_memory_mb(server))
        await asyncio.sleep(1)
    await users
    return result


def _run_load(user_count: int, seconds: float, *, is_baseline: bool) -> LoadResult:
    with serve_baseline() if is_baseline else run_server() as server:
        return asyncio.run(_simulate_class(server, _open_baseline if is_baseline else _open_app, user_count, seconds))


def _find_max_user_count(user_counts: range, *, is_baseline: bool) -> int:
    max_count = 0
    for user_count in user_counts:
        if not _run_load(user_count, 25, is_baseline=is_baseline).meets_target:
            break
        max_count = user_count
    return max_count


def report_class_load(minutes: float = 3) -> None:
    app, baseline = (_run_load(60, 60 * minutes, is_baseline=is_baseline) for is_baseline in (False, True))
    print_heading(f"60 visitors, a drag every 2 s, {minutes:g} minutes", "Descent Lab", "Baseline", "Target")
    print_row("Replies", len(app.latencies_ms), len(baseline.latencies_ms), "")
    print_row(
        "95% of replies within, ms",
        app.p95_ms,
        baseline.p95_ms,
        format_target(f"{_TARGET_MS} ms", app.p95_ms <= _TARGET_MS),
    )
    print_row("Errors", app.error_count, baseline.error_count, format_target("none", not app.error_count))
    print_row(
        "Peak memory, MB",
        max(app.memory_mb),
        max(baseline.memory_mb),
        format_target("500 MB", max(app.memory_mb) < 500),
    )
    second, last = (
        [float(np.mean(each.memory_mb[span])) for each in (app, baseline)]
        for span in (slice(60, 120), slice(-60, None))
    )
    growth = [f"{a:.0f} → {b:.0f}" for a, b in zip(second, last, strict=True)]
    print_row(
        "Mean memory, second → last minute, MB", *growth, format_target("flat to 3%", last[0] <= 1.03 * second[0])
    )


def report_max_class_size() -> None:
    print_heading("Largest class that holds for 25 s", "Descent Lab", "Baseline")
    app_count = _find_max_user_count(range(30, 601, 30), is_baseline=False)
    print_row("Visitors", app_count, _find_max_user_count(range(10, 101, 5), is_baseline=True))
