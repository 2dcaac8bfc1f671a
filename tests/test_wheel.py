"""The wheel, installed in a new environment beside a student's own files."""

import sys
import zipfile

import openpyxl
import pytest

from scripts.harness import ROOT
from scripts.nest import nest_imports
from tests.support import run_command

UV = (sys.executable, "-m", "uv")

MATHS = """
from pathlib import Path
from descent_lab.core import descend, read_table
for name in "two.csv", "two.xlsx":
    data = read_table(Path(name).read_bytes(), name).dataset()
    print(descend(data, 0.01).theta(1).round(9).tolist())
"""
NOTEBOOK = """
import importlib, pkgutil, sys
import descent_lab.core, descent_lab.ui
from descent_lab import show

for module in pkgutil.walk_packages(descent_lab.ui.__path__, "descent_lab.ui."):
    if not module.name.startswith("descent_lab.ui.host"):
        importlib.import_module(module.name)
scene = show(descent_lab.core.Dataset([1, 2], [300, 500]), page="compare", alpha=0.01, steps=5)
assert scene._repr_html_().startswith("<iframe")
assert "streamlit" not in sys.modules
classes = (getattr(module, "Dataset", None) for name, module in list(sys.modules.items()) if "descent_lab." in name)
assert set(filter(None, classes)) == {descent_lab.core.Dataset}
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, which must therefore hold the build hook."""
    directory = tmp_path_factory.mktemp("dist")
    run_command(sys.executable, "-m", "build", "--no-isolation", "--outdir", directory)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="module")
def installed_python(tmp_path_factory, wheel):
    """The Python executable of a new environment that has only the wheel and its dependencies."""
    directory = tmp_path_factory.mktemp("environment")
    run_command(*UV, "venv", "--no-project", "--python", sys.executable, directory)
    run_command(*UV, "pip", "install", "--python", directory, wheel)
    return run_command(*UV, "python", "find", directory).strip()


@pytest.fixture
def student_directory(tmp_path):
    """A student's directory, with files of their own that have our packages' names."""
    for name in "core", "ui", "pages":
        (tmp_path / f"{name}.py").write_text("raise SystemExit('This is the student\\'s own file.')")
    return tmp_path


def test_files_are_read_and_fitted(installed_python, student_directory):
    (student_directory / "two.csv").write_text("1,300\n2,500")
    workbook = openpyxl.Workbook()
    for cells in ("size", "price"), (1, 300), (2, 500):
        workbook.active.append(cells)
    workbook.save(student_directory / "two.xlsx")
    assert run_command(installed_python, "-c", MATHS, cwd=student_directory).splitlines() == ["[4.0, 6.5]"] * 2


def test_show_needs_no_streamlit_and_no_top_level_name(installed_python, student_directory):
    assert run_command(installed_python, "-c", NOTEBOOK + "print('shown')", cwd=student_directory) == "shown\n"


def test_a_clone_has_the_same_names_for_the_same_classes():
    statement = "import core; print(core is descent_lab.core)"
    assert run_command(sys.executable, "-c", NOTEBOOK + statement) == "True\n"


def test_the_wheel_holds_one_package_with_all_of_the_app(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    app = {path for directory in ("core", "ui", "pages", "static") for path in (ROOT / directory).rglob("[!.]*.*")}
    expected = {path.relative_to(ROOT).as_posix() for path in app if path.suffix != ".pyc"}
    expected |= {"__init__.py", "launch.py", "streamlit_app.py", ".streamlit/config.toml"}
    assert names == {f"descent_lab/{name}" for name in expected}


@pytest.mark.parametrize(
    "source",
    [
        "from @core import Dataset\r\nfrom @ui.scenes.marks import (\r\n    Dot,\r\n)\r\n",
        "def f():\n    θ = 'from core import α'; from @core.words import say; from @ui import scenes\n",
        "lazy from @ui.notebook import show\n",
        "'''\nfrom core import Dataset\n'''\n# from ui import app\n",
        "from .core import a\nfrom corelib import b\nfrom numpy.core import c\nimport_module('.cost', __package__)\n",
    ],
)
def test_only_our_imports_are_nested(source):
    assert nest_imports(source.replace("@", "").encode()).decode() == source.replace("@", "descent_lab.")


@pytest.mark.parametrize("line", ["import core", "import os, ui.app as app", 'import_module(f"ui.lessons.{page}")'])
def test_an_import_that_cannot_be_nested_stops_the_build(line):
    with pytest.raises(ValueError, match=r"page\.py, line 2"):
        nest_imports(f"\n{line}".encode(), "page.py")
