"""The page scripts, run by Streamlit without a browser."""

import gzip

import pytest
from streamlit.testing.v1 import AppTest

from scripts.harness import ROOT
from tests.browser.driver import PAGE_LABELS
from ui.framework.lesson import HOME_PAGE
from ui.lessons.registry import REGISTRY


def run_page(page):
    app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=60)
    if page != HOME_PAGE:
        app.switch_page(f"pages/{page}.py")
    app.query_params["data"] = "iris"
    app.run()
    assert not app.exception
    return app


@pytest.mark.parametrize("page", REGISTRY.lessons)
def test_each_script_opens_its_page_and_links_to_the_others_with_its_settings(page):
    app = run_page(page)
    (player,) = app.get("bidi_component")
    assert f'"page":"{page}","query"'.encode() in gzip.decompress(player.proto.bytes)
    assert app.session_state["layout"].route.page == page
    links = [(link.proto.label, link.proto.query_string) for link in app.get("page_link")]
    assert links == ([] if page == "join" else [(label, "data=iris") for label in PAGE_LABELS])
    assert len(PAGE_LABELS) == len(REGISTRY.lessons) - 1
