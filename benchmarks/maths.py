"""The core against the usual NumPy loop, and each feature's own work on small and large inputs."""

from collections.abc import Callable
from functools import partial

import msgspec
import numpy as np

from benchmarks.common import (
    build_csv,
    build_xlsx,
    format_target,
    generate_data,
    measure_median_ms,
    print_heading,
    print_row,
)
from core import Dataset, descend, read_table
from core.export import numpy_script, run_csv
from core.homework import check
from core.practice import sheet
from core.quadratic_cost import Array
from core.rules import UPDATES, Update
from core.stability import get_alpha_limit
from core.table import write_table
from ui.exports.plotly_figures import FigureSource, build_figures, export_plotly_html
from ui.framework.context import AppContext
from ui.host.page_builder import build_page
from ui.lessons.registry import REGISTRY
from ui.notebook import show
from ui.session.session import Session
from ui.session.settings import SettingValues
from ui.session.url_state import UrlState

_MAX_SETTINGS: SettingValues = {
    "steps": 10**12,
    "passes": 1000,
    "size": 32,
    "scale": "standard",
    "my_theta0": "1.5",
    "my_cost": "9",
}


def _run_numpy_loop(x: Array, y: Array) -> tuple[Array, Array]:
    design, theta = np.column_stack([np.ones_like(x), x]), np.zeros(2)
    path, costs = np.empty((1501, 2)), np.empty(1501)
    for k in range(1501):
        error = design @ theta - y
        path[k], costs[k] = theta, error @ error / (2 * len(y))
        theta = theta - 0.01 / len(y) * (error @ design)
    return path, costs


def _run_closed_form(x: Array, y: Array) -> tuple[Array, Array]:
    run, steps = descend(Dataset(x, y), 0.01), np.arange(1501)
    return run.theta(steps), run.cost(steps)


def _compute_last_step(data: Dataset, alpha: float, rule: Update) -> object:
    return descend(data, alpha, update=rule).theta(10**12)


def _compute_arrival(data: Dataset, alpha: float, rule: Update) -> object:
    return descend(data, alpha, update=rule).arrival


def report_core() -> None:
    print_heading("Core", "Descent Lab, ms", "NumPy loop, ms", "Target")
    for m, factor in (100, 20), (100_000, 100):
        data = generate_data(m)
        closed_form_ms = measure_median_ms(partial(_run_closed_form, data.x, data.y), 51)
        loop_ms = measure_median_ms(partial(_run_numpy_loop, data.x, data.y), 7)
        speedup = loop_ms / closed_form_ms
        target = format_target(f"{speedup:.0f}× against {factor}×", speedup >= factor)
        print_row(f"θ and J for 1,500 steps, {m:,} rows", closed_form_ms, loop_ms, target)
    base_data = generate_data(50)
    cases = [
        (data, fraction * get_alpha_limit(data.bowl, rule), rule)
        for data in (
            Dataset(origin + spread * base_data.x, base_data.y)
            for origin, spread in [(0, 1), (0, 900), (1990, 9), (1.7e9, 5)]
        )
        for rule in UPDATES
        for fraction in (1e-6, 0.5, 0.99999)
    ]
    for name, action, limit in ("θ at step 10¹²", _compute_last_step, 1), ("Arrival step", _compute_arrival, 5):
        worst = max(measure_median_ms(partial(action, *case)) for case in cases)
        print_row(f"{name}, worst of {len(cases)} runs", worst, "", format_target(f"{limit} ms", worst <= limit))


def _encode_page(page: str, params: SettingValues, session: Session) -> bytes:
    url_state = UrlState(REGISTRY.schema, page, {"data": "upload", **params})
    return msgspec.json.encode(build_page(url_state, AppContext(session, REGISTRY)).to_payload())


def _read_dataset(content: bytes) -> Dataset:
    return read_table(content, "data.csv").dataset()


def report_features() -> None:
    small, large = generate_data(100), generate_data(10**6)
    print_heading("Building a scene, ms", "100 rows", "1,000,000 rows, largest settings", "First time", "Sent, kB")
    for page in REGISTRY.lessons:
        for view in REGISTRY.lessons[page].views:
            build_typical, build_largest = (
                partial(_encode_page, page, {"view": view}, Session.create_standalone(small)),
                partial(_encode_page, page, {**_MAX_SETTINGS, "view": view}, Session.create_standalone(large)),
            )
            first = measure_median_ms(build_largest, 1)
            print_row(
                f"{page}, {view}",
                measure_median_ms(build_typical, 5),
                measure_median_ms(build_largest, 5),
                first,
                f"{len(build_typical()) // 1000} to {len(build_largest()) // 1000}",
            )

    print_heading("Files and checks, ms", "100 rows, 300 steps", "1,000,000 rows, 10¹² steps")
    timings: dict[str, list[float]] = {}
    for data, steps in (small, 300), (large, 10**12):
        actions: dict[str, Callable[[], object]] = {
            "Read a CSV": partial(_read_dataset, build_csv(data.m)),
            "Data as CSV": partial(write_table, data),
            "Run as CSV": partial(run_csv, descend(data, 0.1), steps),
            "NumPy script": partial(numpy_script, data, 0.1, (0, 0), steps, "simultaneous", False),
            "Scene as HTML": partial(show, data, "compare", steps=steps),
            "Check an answer that no mistake gives": partial(
                check, data, 0.01, (0, 0), steps, theta0="7.1234", theta1="9.8765"
            ),
        }
        for name, action in actions.items():
            timings.setdefault(name, []).append(measure_median_ms(action, 3))
    for name, times in timings.items():
        print_row(name, *times)
    workbook_times = (measure_median_ms(partial(_read_dataset, build_xlsx(m)), 3) for m in (100, 150_000))
    print_row("Read a workbook (large: 150,000 rows)", *workbook_times)
    print_row(
        "A problem sheet (30 students, and 1,000)", *(measure_median_ms(partial(sheet, n), 3) for n in (30, 1000))
    )


def report_plotly() -> None:
    """Time each view's figures, from its built scene to the JSON that Streamlit sends, and its HTML file."""
    print_heading(
        "Plotly, 10¹² steps, ms per figure", "100 rows", "1,000,000 rows", "Target", "HTML file, ms", "HTML, MB"
    )
    sessions = [Session.create_standalone(generate_data(m)) for m in (100, 10**6)]
    for page, lesson in REGISTRY.lessons.items():
        for view in lesson.views:
            url_state = UrlState(REGISTRY.schema, page, {"data": "upload", "view": view, "steps": 10**12})
            pages = (build_page(url_state, AppContext(session, REGISTRY)) for session in sessions)
            sources = [FigureSource.from_page(rendered, 10**12, is_answered=True) for rendered in pages]
            if figure_count := len(_encode_figures(sources[0])):
                times = [measure_median_ms(partial(_encode_figures, source), 3) / figure_count for source in sources]
                export = partial(export_plotly_html, sources[1])
                target = format_target("150 ms", max(times) <= 150)
                print_row(f"{page}, {view}", *times, target, measure_median_ms(export, 1), len(export().encode()) / 1e6)


def _encode_figures(source: FigureSource) -> list[str]:
    return [named.figure.to_json() for named in build_figures(source)]
