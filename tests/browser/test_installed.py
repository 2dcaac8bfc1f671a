"""The app as Community Cloud and pip deliver it: in a new environment, with none of the development tools."""

import shutil
import sys
import venv

import pytest
from playwright.sync_api import expect

from scripts.harness import ROOT, run_server
from tests.browser.driver import PAGE_LABELS
from tests.support import run_command

API = """
import importlib.util, sys
from descent_lab.core import descend, read_table
print(descend(read_table(b"1,300\\n2,500", "two.csv").dataset(), 0.01).theta(1).round(9).tolist())
print([name for name in ("streamlit", "plotly") if name in sys.modules])
print([name for name in ("core", "ui", "pages") if importlib.util.find_spec(name)])
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own."""
    directory = tmp_path_factory.mktemp("clone") / "descent-lab"
    ignored = [line.rstrip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, directory, ignore=shutil.ignore_patterns(".git", "secrets.toml", *ignored))
    git = ("git", "-c", "driver.name=test", "-c", "driver.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for command in ["init"], ["add", "."], ["commit", "-m", "Snapshot"]:
        run_command(*git, *command, cwd=directory)
    return directory


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory, repository):
    """The `bin` of an environment that holds `requirements.txt` and nothing else."""
    directory = tmp_path_factory.mktemp("environment")
    venv.create(directory, with_pip=True, symlinks=True)
    run_command(directory / "bin/pip", "install", "--no-compile", "-r", "requirements.txt", cwd=repository)
    return directory / "bin"


def visit_all_pages(open_app, server):
    driver = open_app(f"{server.url}/cost?view=bowl")
    expect(driver.stage.locator(".surface canvas").first).to_be_visible()
    driver.upload_file("flats.csv", "Größe;Preis\n1,5;3\n2,5;5\n".encode("cp1252"))
    driver.expect_url("data=upload")
    for name in PAGE_LABELS:
        driver.click_link(name)
        driver.expect_current_page(name)
    assert "Traceback" not in server.log.read_text()


def test_the_repository_runs_on_its_requirements_alone(open_app, repository, bin_directory):
    with run_server([bin_directory / "streamlit", "run", repository / "streamlit_app.py"]) as server:
        visit_all_pages(open_app, server)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_package(open_app, repository, bin_directory, tmp_path, source):
    target = f"git+{repository.as_uri()}"
    if source == "wheel":
        run_command(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=repository)
        (target,) = tmp_path.glob("*.whl")
    run_command(bin_directory / "pip", "install", "--force-reinstall", "--no-deps", target, cwd=tmp_path)
    run_command(bin_directory / "pip", "check", cwd=tmp_path)
    assert run_command(bin_directory / "python", "-c", API, cwd=tmp_path).splitlines() == ["[4.0, 6.5]", "[]", "[]"]
    with run_server([bin_directory / "descent-lab"]) as server:
        visit_all_pages(open_app, server)
