"""The docs' examples run, and their links and lists match the product."""

import re
from pathlib import Path

import pytest

from scripts.harness import ROOT
from tests.support import QUESTIONS, VIEWS
from ui.framework.examples import EXAMPLES
from ui.lectures.built_in import create_built_in_lecture
from ui.lessons.registry import REGISTRY

PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
BLOCKS = {name: blocks for name, text in TEXTS.items() if (blocks := re.findall(r"```python\n(.*?)```", text, re.S))}


@pytest.mark.parametrize("page", BLOCKS)
def test_examples_print_their_documented_output(page, capsys):
    """A comment on a line of its own is what the example prints."""
    namespace = {}
    for block in BLOCKS[page]:
        exec(block, namespace)
        assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", block, re.M)


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", TEXTS[page])
    assert [target for target in targets if not (PAGES[page].parent / Path(target)).exists()] == []


def test_every_part_of_a_link_is_documented():
    identifiers = {name for _, name in VIEWS + QUESTIONS} | set(REGISTRY.lessons["compare"].cases)
    assert not {*REGISTRY.schema.specs, *EXAMPLES, *identifiers} - set(re.findall(r"`([\w-]+)`", TEXTS["links.md"]))


def test_the_teaching_plan_follows_the_lecture_and_fills_fifty_minutes():
    rows = re.findall(r"^\| (\d+) \| (.+?) \| (\d+) \|", TEXTS["teaching.md"], re.M)
    assert [(int(n), title) for n, title, _ in rows] == [
        (n, slide.title) for n, slide in enumerate(create_built_in_lecture().slides, 1)
    ]
    assert sum(int(minutes) for *_, minutes in rows) == 50


def test_the_chapter_is_short_and_linked_from_the_readmes_first_screen():
    assert len((ROOT / "core/chapter.py").read_text("utf-8").splitlines()) <= 100
    assert "(core/chapter.py)" in "".join(TEXTS["README.md"].splitlines()[:20])
