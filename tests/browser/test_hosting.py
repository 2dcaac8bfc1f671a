"""The app inside another page: its URL, title, theme and embedding options."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.harness import run_server
from scripts.relay import Relay
from tests.browser.input_rules import VISIBLE_CONTROLS

FRAME_PATH = "/~/+"
HOST_PAGE = f"""<!doctype html>
<title>Host</title>
<body style="margin: 0">
<iframe style="position: fixed; width: 100%; height: 100%; border: 0"></iframe>
<script>
  document.querySelector("iframe").src = "{FRAME_PATH}" + location.pathname + location.search;
  const setUrl = (path, query) => history.replaceState(null, "", path + query);
  onmessage = ({{ data }}) => {{
    if (data.type === "SET_PAGE_TITLE") document.title = data.title;
    if (data.type === "SET_QUERY_PARAM") setUrl(location.pathname, data.queryParams);
    if (data.type === "SET_CURRENT_PAGE_NAME") setUrl("/" + data.currentPageName, location.search);
  }};
</script>"""
"""It frames the app as Community Cloud does, and copies the app's URL and title from Streamlit's messages."""
READ_BRIGHTNESS = """(element) => {
  const [red, green, blue] = getComputedStyle(element).color.match(/\\d+/g).map(Number);
  return (red + green + blue) / 3;
}"""


@pytest.fixture(scope="module")
def framed_server():
    with run_server(base=FRAME_PATH.strip("/")) as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def open_in_host(open_app, framed_server):
    """Return the host's page, the app's frame, the public origin, and the relay in front of the server."""
    with Relay(framed_server) as relay:
        origin = relay.url.removesuffix(FRAME_PATH)

        def open_link(link):
            page = open_app(f"{relay.url}/_stcore/health", wait=False).page
            page.route(
                lambda url: not urlsplit(url).path.startswith(FRAME_PATH),
                lambda route: route.fulfill(body=HOST_PAGE, content_type="text/html"),
            )
            page.goto(origin + link)
            frame = page.frame_locator("iframe")
            expect(frame.get_by_test_id("stage")).to_have_attribute("data-step", re.compile(r"\d"))
            return page, frame, origin, relay

        yield open_link


def type_alpha(frame, text):
    field = frame.get_by_role("textbox", name="α", exact=True)
    field.fill(text)
    field.press("Enter")


def expect_dark_scene(page, is_dark):
    """A dark scene has bright text."""
    title = page.get_by_role("heading", level=1).first.element_handle()
    page.wait_for_function(f"(element) => ({READ_BRIGHTNESS})(element) > 128 === {str(is_dark).lower()}", arg=title)


def test_the_host_follows_the_url_and_the_title_through_back_and_a_reconnection(open_in_host):
    page, frame, origin, relay = open_in_host("/cost")
    frame.get_by_role("link", name="Compare", exact=True).click()
    expect(page).to_have_title("Correct and incorrect updates · Descent Lab")
    type_alpha(frame, "0.05")
    expect(page).to_have_url(f"{origin}/compare?alpha=0.05")
    entry_count = page.evaluate("history.length")
    relay.cut()
    type_alpha(frame, "0.06")
    relay.restore()
    expect(page).to_have_url(f"{origin}/compare?alpha=0.06", timeout=60_000)
    assert page.evaluate("history.length") == entry_count + 1
    for url in "/compare?alpha=0.05", "/compare", "/cost":
        page.evaluate("history.back()")
        expect(page).to_have_url(origin + url)
    expect(page).to_have_title(re.compile("cost.* · Descent Lab", re.IGNORECASE))


def test_keys_work_before_a_click_and_a_slide_changes_the_hosts_page(open_in_host):
    page, frame, origin, _ = open_in_host("/?lecture=1")
    expect(page).to_have_url(f"{origin}/cost?lecture=1")
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page).to_have_url(f"{origin}/cost?lecture=2")
    frame.get_by_label("Scenes").select_option("4")
    expect(page).to_have_url(f"{origin}/?lecture=4")
    page.evaluate("history.back()")
    expect(page).to_have_url(f"{origin}/cost?lecture=2")
    expect(frame.get_by_label("Scenes")).to_have_value("2")


def test_every_link_has_the_public_url(open_in_host):
    _, frame, origin, _ = open_in_host("/compare?alpha=0.05")
    expect(frame.get_by_role("link", name="Descent", exact=True)).to_have_attribute("href", f"{origin}/?alpha=0.05")
    urls = frame.get_by_role("link").evaluate_all("(links) => links.map((link) => link.href)")
    assert len(urls) > 10
    assert not [url for url in urls if FRAME_PATH in url and "#" not in url]  # Streamlit has a link to an anchor.
    for name in "Share", "Copy link":
        frame.get_by_role("button", name=name).click()
    expect(frame.get_by_label("Link to this scene")).to_have_value(re.compile(rf"^{origin}/compare\?"))


@pytest.mark.parametrize(
    "link", ["/?lecture=2", "/?lecture=2&present=1", "/compare?lecture=8&present=1", "/?step=0", "/learn"]
)
def test_controls_stay_clear_of_the_hosts_badges(open_in_host, link):
    page, *_ = open_in_host(link)
    covered_controls = f"""{VISIBLE_CONTROLS}.filter((control) => {{
      const {{ top, right, bottom }} = control.getBoundingClientRect();
      return control.closest(".stage") && right > innerWidth - 137 && bottom > innerHeight - 46 && top < innerHeight;
    }}).map((control) => control.outerHTML)"""
    for width, height in (1366, 768), (1024, 768), (390, 720), (1920, 1080):
        page.set_viewport_size({"width": width, "height": height})
        page.frames[1].evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert not page.frames[1].evaluate(covered_controls), width


def test_under_a_base_path(open_app):
    with run_server(base="course/lab") as server:
        driver = open_app(f"{server.url}/?lecture=1")
        driver.expect_url(r"/course/lab/cost\?lecture=1$")
        driver.click_button("Leave")
        driver.click_link("Descent")
        driver.expect_url("/course/lab/$")
        assert driver.copy_link().startswith(f"{server.url}/?")


def test_embedding_options_set_the_theme_and_outlast_every_kind_of_change(open_app):
    driver = open_app("?embed=true&embed_options=dark_theme", color_scheme="light")
    expect_dark_scene(driver.page, True)
    options = {"embed": "true", "embed_options": "dark_theme"}
    driver.enter_text("α", "0.05")
    driver.expect_url("alpha=0.05")
    assert driver.query == options | {"alpha": "0.05"}
    driver.click_link("Compare")
    driver.expect_url("/compare")
    assert driver.query == options | {"alpha": "0.05"}
    driver.click_button("Start the lesson")
    driver.expect_url("/cost.*lecture=1")
    assert driver.query == options | {"lecture": "1"}
    driver.page.reload()
    expect_dark_scene(driver.page, True)


def test_the_scene_follows_streamlits_theme_menu(open_app):
    driver = open_app(color_scheme="light")
    expect_dark_scene(driver.page, False)
    driver.page.get_by_role("button", name="Main menu").click()
    driver.page.get_by_role("menuitemradio", name="Dark").click()
    expect_dark_scene(driver.page, True)


def test_the_page_links_fit_a_phone_and_are_absent_from_a_presentation(open_app):
    driver = open_app("teach", viewport={"width": 390, "height": 720})
    link = driver.page.get_by_role("link", name="Teach", exact=True)
    expect(link).to_be_in_viewport(ratio=1)
    driver.click_link("Descent")
    driver.expect_url("/$")
    driver.click_button("Present")
    expect(link).to_have_count(0)
    assert driver.stage.bounding_box()["y"] < 10
