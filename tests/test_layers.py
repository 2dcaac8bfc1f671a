"""Imports run one way, from the page scripts down to `core`."""

import ast
from importlib.util import resolve_name

import pytest

from scripts.harness import ROOT

LAYERS = [
    ["core"],
    ["ui.scene", "ui.session"],
    ["ui.framework"],
    ["ui.importing", "ui.lectures"],
    ["ui.rendering"],
    ["ui.exports"],
    ["ui.lessons"],
    ["ui.classroom"],
    ["ui.host", "ui.notebook"],
    ["pages", "streamlit_app", "descent_lab"],
    ["launch", "scripts"],
    ["benchmarks"],
    ["tests"],
]
"""A package may import itself and the packages of earlier rows."""
LEVELS = {package: level for level, packages in enumerate(LAYERS) for package in packages}


def list_imports(source, package):
    """Return the absolute name of everything that `source`, a module in `package`, imports."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {f"{module}.{alias.name}" for alias in node.names}
    return names


def list_package_imports(package):
    location = package.replace(".", "/")
    paths = [*ROOT.glob(f"{location}/**/*.py"), *ROOT.glob(f"{location}.py")]
    assert paths, package
    parents = {path: ".".join(path.relative_to(ROOT).parent.parts) for path in paths}
    return {name for path in paths for name in list_imports(path.read_text("utf-8"), parents[path])}


def get_package(name):
    return ".".join(name.split(".")[: 2 if name.startswith("ui.") else 1])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import ui.host.page", "ui.host"),
        ("from ui import host", "ui.host"),
        ("from ..host.page import serve", "ui.host"),
        ("from .. import host", "ui.host"),
        ("lazy from . import marks", "ui.scene"),
        ("def f():\n    import streamlit as st", "streamlit"),
    ],
)
def test_each_form_of_import_is_detected(source, expected):
    assert {get_package(name) for name in list_imports(source, "ui.scene")} == {expected}


def test_each_ui_package_has_a_layer():
    modules = {path.relative_to(ROOT).parts[1].removesuffix(".py") for path in ROOT.glob("ui/**/*.py")}
    assert {f"ui.{name}" for name in modules - {"__init__"}} <= LEVELS.keys()


@pytest.mark.parametrize("package", LEVELS)
def test_a_package_imports_only_lower_layers(package):
    imported = {get_package(name) for name in list_package_imports(package)} - {package}
    assert not {name for name in imported if LEVELS.get(name, -1) >= LEVELS[package]}


@pytest.mark.parametrize("package", [name for name in LEVELS if name.startswith(("core", "ui")) and name != "ui.host"])
def test_only_the_host_imports_streamlit(package):
    assert "streamlit" not in {get_package(name) for name in list_package_imports(package)}


def test_core_uses_no_disk_and_no_network():
    imported = {get_package(name) for name in list_package_imports("core")}
    assert not imported & {"os", "pathlib", "socket", "urllib", "requests"}


def test_ui_does_not_use_the_closed_form_directly():
    assert not [name for name in list_package_imports("ui") if name.startswith("core.closed_form")]
    assert not [path for path in ROOT.glob("ui/**/*.py") if "run.trajectory" in path.read_text("utf-8")]
