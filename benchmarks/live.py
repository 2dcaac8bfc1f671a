"""A live class on one server: a lecturer and phones, driven through Streamlit's WebSocket protocol on 127.0.0.1."""

import asyncio
import random
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import psutil

from benchmarks.common import format_target, get_cpu_ms, get_memory_mb, print_heading, print_row
from benchmarks.live_client import LiveTab
from scripts.harness import Server, run_server
from ui.classroom.messages import StudentResponse
from ui.host.protocol import RunAction

_PHONE_COUNT, _VOTING_SECONDS, _TARGET_SECONDS, _TARGET_MB = 300, 5.0, 1.5, 600
_CLOUD_CORES, _QUOTA_PERIOD_SECONDS = 0.078, 0.1
_CLOUD_CLASS_SIZES = (10, 20, 30, 45, 60)


@dataclass
class _LiveClass:
    server: Server
    lecturer: LiveTab
    state: dict[str, Any]
    """The last `LecturerState`."""
    phones: list[LiveTab] = field(default_factory=list)
    peak_memory_mb: float = 0.0

    @classmethod
    async def start(cls, server: Server) -> Self:
        """Start the built-in lecture, and visit each scene once so that every module is loaded."""
        lecturer = await LiveTab.open(server, "teach")
        live_class = cls(server, lecturer, (await lecturer.send(RunAction("start-class", "")))["live"])
        for number in range(12, 0, -1):
            await live_class.run_action("turn", number)
        return live_class

    async def close(self) -> None:
        await asyncio.gather(*(tab.close() for tab in [self.lecturer, *self.phones]))

    async def add_phones(self, total_count: int) -> None:
        async def join_class() -> None:
            phone = await LiveTab.open(self.server, "join")
            await phone.join_class(self.state["invitation"]["code"])
            self.phones.append(phone)

        await asyncio.gather(*(join_class() for _ in range(total_count - len(self.phones))))

    async def run_action(self, action: str, value: int | None = None) -> None:
        """The default `value` is the current round's id."""
        result = await self.lecturer.send(RunAction(action, value or self.state["poll"]["round_id"]))
        self.state = result["live"]
        self.peak_memory_mb = max(self.peak_memory_mb, get_memory_mb(self.server))

    async def measure_change(self, action: str, value: int | None = None) -> list[float]:
        """Return the seconds from the lecturer's click until each phone has the new state."""
        start_time = time.monotonic()
        await self.run_action(action, value)
        for phone in self.phones:
            await phone.wait_until(lambda tab: tab.latest_at > start_time)
        return [phone.latest_at - start_time for phone in self.phones]

    async def measure_votes(self, has_line: bool) -> tuple[bool, float]:
        """Return whether the histogram equals the votes cast, and the seconds until the last was acknowledged."""
        rng, poll, start_time = random.Random(0), self.state["poll"], time.monotonic()
        choices = [rng.randrange(2) for _ in self.phones]

        async def cast_vote(phone: LiveTab, choice: int) -> None:
            line = [f"{rng.gauss(1, 0.4):.3f}", f"{rng.gauss(1, 0.3):.3f}"] if has_line else []
            await asyncio.sleep(rng.uniform(0, _VOTING_SECONDS))
            await phone.follow_class(self.state["invitation"]["code"], StudentResponse(poll["round_id"], choice, line))

        await asyncio.gather(*map(cast_vote, self.phones, choices, strict=True))
        seconds = time.monotonic() - start_time
        await self.lecturer.wait_until(lambda tab: tab.latest.response_count == len(self.phones))
        await self.measure_change("show-results")
        counts = [count for (count,) in self.state["poll"]["choice_counts"]]
        return counts == [choices.count(index) for index in range(len(counts))], seconds

    async def measure_scene_changes(self, numbers: Sequence[int]) -> list[list[float]]:
        return [await self.measure_change("turn", number) for number in numbers]


def _compute_p95(seconds: Sequence[float] | Sequence[Sequence[float]]) -> float:
    return float(np.percentile(seconds, 95))


async def _report_full_class(server: Server) -> None:
    live_class, process = await _LiveClass.start(server), psutil.Process(server.pid)
    await live_class.add_phones(_PHONE_COUNT)
    await asyncio.sleep(1)
    cpu_ms = get_cpu_ms(server)
    await asyncio.sleep(4)
    idle_cores, thread_count = (get_cpu_ms(server) - cpu_ms) / 4000, process.num_threads()

    cpu_ms = get_cpu_ms(server)
    is_counted_once, voting_seconds = await live_class.measure_votes(has_line=True)
    vote_ms = (get_cpu_ms(server) - cpu_ms) / _PHONE_COUNT
    reveal = await live_class.measure_change("reveal-answer")
    cpu_ms, received_bytes = get_cpu_ms(server), live_class.phones[0].received_bytes
    changes = await live_class.measure_scene_changes(range(2, 13))
    change_ms = (get_cpu_ms(server) - cpu_ms) / len(changes)
    change_kb = (live_class.phones[0].received_bytes - received_bytes) / len(changes) / 1000
    await live_class.close()

    p95, memory_mb = _compute_p95(changes), live_class.peak_memory_mb
    print_heading(f"A live class of {_PHONE_COUNT} phones", "Result", "Target")
    print_row("95% see a change of scene within, s", p95, format_target(f"{_TARGET_SECONDS} s", p95 <= _TARGET_SECONDS))
    print_row("The same for the slowest scene, s", max(map(_compute_p95, changes)), "")
    print_row(f"The same for descent from {_PHONE_COUNT} lines, s", _compute_p95(reveal), "")
    vote_target = format_target("each counted once", is_counted_once)
    print_row(f"Votes cast within {_VOTING_SECONDS:g} s are acknowledged by, s", voting_seconds, vote_target)
    print_row("Peak memory, MB", memory_mb, format_target(f"{_TARGET_MB} MB", memory_mb < _TARGET_MB))
    print_row("Server CPU for a change of scene, ms", change_ms, "")
    print_row("Server CPU for a vote, ms", vote_ms, "")
    print_row("Server CPU while a question waits, cores", f"{idle_cores:.3f}", "")
    print_row("Threads", thread_count, "")
    print_row("Sent to a phone for a change of scene, kB", change_kb, "")


@contextmanager
def _limit_cpu(server: Server, cores: float) -> Iterator[None]:
    """Imitate a container's quota: in each period the server runs for its share, and is then suspended."""
    process, stop_event = psutil.Process(server.pid), threading.Event()

    def suspend_periodically() -> None:
        while not stop_event.wait(cores * _QUOTA_PERIOD_SECONDS):
            process.suspend()
            time.sleep((1 - cores) * _QUOTA_PERIOD_SECONDS)
            process.resume()

    thread = threading.Thread(target=suspend_periodically)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()


async def _report_cloud_class(server: Server) -> None:
    """Each size gets the same four changes of scene and one vote. Phones join without the limit."""
    live_class = await _LiveClass.start(server)
    print_heading(
        f"Phones on {_CLOUD_CORES} of a core", "95% see a scene within, s", "Votes acknowledged by, s", "Fits"
    )
    for index, size in enumerate(_CLOUD_CLASS_SIZES):
        await live_class.add_phones(size)
        with _limit_cpu(server, _CLOUD_CORES):
            p95 = _compute_p95(await live_class.measure_scene_changes([9, 12, 7, 10]))
            await live_class.measure_change("turn", 2 + index)
            is_counted_once, seconds = await live_class.measure_votes(has_line=False)
        fits = is_counted_once and p95 <= _TARGET_SECONDS and seconds <= _VOTING_SECONDS + _TARGET_SECONDS
        print_row(size, p95, seconds, "yes" if fits else "no")
        if not fits:
            break
    await live_class.close()


def report_live_class() -> None:
    with run_server() as server:
        asyncio.run(_report_full_class(server))


def report_live_class_on_cloud() -> None:
    with run_server() as server:
        asyncio.run(_report_cloud_class(server))
