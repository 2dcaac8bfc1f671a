"""The hint that replaces a scene when a notebook's output is sanitised."""

import pytest
from playwright.sync_api import expect

from descent_lab import show


@pytest.mark.parametrize("removed_tags", ["iframe", "iframe, style"])
def test_hint_is_visible_only_without_the_iframe(browser, removed_tags):
    with browser.new_page() as page:
        page.set_content(show()._repr_html_())
        hint = page.get_by_text("the notebook is not trusted")
        expect(page.frame_locator("iframe").get_by_test_id("stage")).to_be_visible()
        expect(hint).to_be_hidden()
        page.locator(removed_tags).evaluate_all("elements => elements.forEach((element) => element.remove())")
        expect(hint).to_be_visible()
