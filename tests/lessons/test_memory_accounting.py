"""A session counts all that it holds, and nothing in `ui` holds a user's input outside a session."""

import ast
import gc
import importlib
import inspect
import sys
import tracemalloc
from functools import cache, cached_property
from typing import Literal, get_origin

import numpy as np
import pyarrow as pa
import pytest

from core import Dataset
from core.table import open_table
from scripts.harness import ROOT
from tests.lessons.uploading import encode_csv, upload_file
from tests.support import VIEWS, HeadlessClient
from ui.lectures.built_in import create_built_in_lecture
from ui.scene.widgets import Paragraph
from ui.session.deep_size import measure_deep_size
from ui.session.session import Session

ACTIONS_BY_PAGE = {
    "homework": lambda seed: [("my_theta0", f"0.{seed}1"), ("my_theta1", "0.3"), ("problem", str(seed))],
    "beyond": lambda seed: [("formula", f"theta0^2 + {seed} * theta1^2")],
    "teach": lambda seed: [("sheet_seed", str(seed))],
}


def visit_all_pages(seed):
    """Yield the session after each request to every page. The data and the typed values depend on `seed`."""
    client = upload_file(HeadlessClient(), "data.csv", encode_csv(np.random.default_rng(seed).normal(size=(3, 40))))
    for page, view in VIEWS:
        yield client.navigate(page, view).handler.session
        for action in ACTIONS_BY_PAGE.get(page, lambda _: [])(seed):
            assert not client.send(*action).error
            yield client.handler.session
        client.send("data-set", "upload")
    for number in range(1, len(create_built_in_lecture().slides) + 1):
        client.send("turn", number).send("add-scene")
        yield client.handler.session


def measure_ui_modules():
    modules = {name: module for name, module in sys.modules.items() if name.split(".")[0] == "ui"}
    return {
        name: measure_deep_size(vars(module), [vars(module)["__builtins__"], module.__spec__, module.__loader__])
        for name, module in modules.items()
    }


def test_every_page_counts_what_it_holds_and_retains_nothing_in_a_module():
    module_sizes = []
    for seed in 1, 2:
        for session in visit_all_pages(seed):
            reachable_bytes = measure_deep_size(session, [session.budget, session.uploads])
            assert reachable_bytes <= session.byte_count
        module_sizes.append(measure_ui_modules())
    growth = {name: size - module_sizes[0][name] for name, size in module_sizes[1].items()}
    assert {name: size for name, size in growth.items() if size > 200} == {}  # The interpreter resizes a few objects.


@pytest.mark.parametrize(
    "create_value",
    [
        lambda: {f"key {i}" * 9: [i + 0.5] * 3 for i in range(2000)},
        lambda: [Paragraph(f"text {i}") for i in range(3000)],
        lambda: np.ones(100_000)[:2],
        lambda: (lambda values: lambda: values)([*range(20_000)]),
        lambda: Dataset(np.arange(30_000), np.ones(30_000)).scaled(),
        lambda: open_table(encode_csv(np.arange(30_000).reshape(3, -1) * 1.5), "data.csv"),
    ],
    ids=["dict", "structs", "view", "closure", "dataset", "table"],
)
def test_the_measured_size_is_what_deleting_the_value_frees(create_value):
    def get_allocated_bytes():
        gc.collect()
        return tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes()

    open_table(b"1,2\n3,4", "imports.csv")
    tracemalloc.start()
    try:
        value = create_value()
        measured_bytes, allocated_bytes = measure_deep_size(value), get_allocated_bytes()
        del value
        freed_bytes = allocated_bytes - get_allocated_bytes()
    finally:
        tracemalloc.stop()
    assert 0.9 * freed_bytes <= measured_bytes <= 1.3 * freed_bytes


def test_a_cache_key_and_a_value_that_grows_later_are_counted():
    class LazyArray:
        @cached_property
        def values(self):
            return np.ones(100_000)

    session, key = Session.create_standalone(), Dataset(np.arange(50_000), np.ones(50_000))
    with session.lock_for_request():
        session.get_or_compute(key, LazyArray)
    assert session.byte_count == pytest.approx(800_000, rel=0.01)
    with session.lock_for_request():
        assert session.get_or_compute(key, LazyArray).values.size
    assert session.byte_count == pytest.approx(1_600_000, rel=0.01)


def test_superseded_cache_entries_do_not_accumulate():
    session = Session.create_standalone()
    for version in range(12):
        with session.lock_for_request():
            session.get_or_compute(version, lambda: bytes(1_500_000))
    assert session.byte_count < 3_100_000


def test_no_ui_module_has_a_global_statement():
    trees = {path: ast.parse(path.read_text("utf-8")) for path in ROOT.glob("ui/**/*.py")}
    assert [path for path, tree in trees.items() if any(isinstance(node, ast.Global) for node in ast.walk(tree))] == []


def test_no_functools_cache_in_ui_is_keyed_by_input():
    """A parameter of a cached function must be a `Literal`, so that the cache has a fixed size."""
    for path in ROOT.glob("ui/**/[!_]*.py"):
        importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    cache_type = type(cache(print))
    functions = [
        value for value in gc.get_objects() if type(value) is cache_type and value.__module__.startswith("ui.")
    ]
    assert functions
    for function in functions:
        for parameter in inspect.signature(function).parameters.values():
            annotation = getattr(parameter.annotation, "__value__", parameter.annotation)
            assert get_origin(annotation) is Literal, (function.__qualname__, parameter.name)
