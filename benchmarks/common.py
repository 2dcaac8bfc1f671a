"""Inputs, servers and reporting that the benchmarks share."""

import io
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import openpyxl
import psutil

from core import Dataset
from scripts.harness import APP, Server, run_server


def generate_data(m: int) -> Dataset:
    """Synthetic data. At 100 rows it is the baseline app's."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, m)
    return Dataset(x, 1 + 2 * x + rng.normal(0, 0.5, m))


def build_csv(m: int, decimal_count: int = 9) -> bytes:
    """With the default `decimal_count`, a row has about 24 bytes."""
    data = generate_data(m)
    rows = (f"{x:.{decimal_count}f},{y:.{decimal_count}f}\n" for x, y in zip(data.x, data.y, strict=True))
    return b"x,y\n" + "".join(rows).encode()


def build_xlsx(m: int) -> bytes:
    data, workbook, stream = generate_data(m), openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for cells in ("x", "y"), *zip(data.x, data.y, strict=True):
        sheet.append(cells)
    workbook.save(stream)
    return stream.getvalue()


@contextmanager
def serve_baseline() -> Iterator[Server]:
    """The baseline runs from its own directory, and so with Streamlit's default configuration."""
    with tempfile.TemporaryDirectory() as directory:
        script = shutil.copy(Path(__file__).with_name("baseline_app.py"), directory)
        with run_server([*APP[:-1], script]) as server:
            yield server


def measure_median_ms(action: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        start_time = time.perf_counter()
        action()
        times.append(time.perf_counter() - start_time)
    return 1000 * statistics.median(times)


def get_cpu_ms(server: Server) -> float:
    return 1000 * float(sum(psutil.Process(server.pid).cpu_times()[:2]))


def get_memory_mb(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss / 1e6)


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    """One line of a Markdown table."""
    print("|", " | ".join(map(_format_cell, cells)), "|", flush=True)


def _format_cell(cell: object) -> str:
    return f"{cell:,.{0 if cell >= 20 else 1 if cell >= 2 else 2}f}" if isinstance(cell, float) else str(cell)


def format_target(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"
