"""The page recovers from a lost connection, an exception, and a limit of the server or the browser."""

import re

import pytest
from playwright.sync_api import expect

from scripts.harness import run_server
from tests.browser.input_rules import wait_until

WAITING = "Waiting for the server"
RECOVERY_TIMEOUT_MS = 60_000
LARGE_CSV = b"x,y\n" + b"".join(b"%d.123456,%d.654321\n" % (i % 97, i % 89) for i in range(40_000))
SAFARI_HISTORY_LIMIT = """{
  const times = [];
  for (const name of ["pushState", "replaceState"]) {
    const original = History.prototype[name];
    History.prototype[name] = function (...args) {
      if (times.filter((time) => performance.now() - time < 10000).length >= 100) {
        throw new DOMException("More than 100 history calls in 10 seconds", "SecurityError");
      }
      times.push(performance.now());
      return original.apply(this, args);
    };
  }
}"""


def expect_recovery(driver, query):
    expect(driver.stage).not_to_have_attribute("aria-busy", "true", timeout=RECOVERY_TIMEOUT_MS)
    expect(driver.page.get_by_text(WAITING)).to_be_hidden()
    assert driver.query == query


def test_a_cut_while_idle(open_app, relay):
    driver = open_app(f"{relay.url}/compare?step=0")
    with driver.page.expect_websocket():
        relay.cut()
        driver.page.wait_for_timeout(1000)
        relay.restore()
    driver.enter_text("α", "0.05")
    expect_recovery(driver, {"alpha": "0.05"})


@pytest.mark.parametrize("delay_ms", [0, 150], ids=["request lost", "response lost"])
def test_a_cut_during_a_request_applies_each_change_once(open_app, relay, delay_ms):
    driver = open_app(f"{relay.url}/?step=0")
    entry_count = driver.page.evaluate("history.length")
    driver.enter_text("α", "0.05")
    driver.page.wait_for_timeout(delay_ms)
    relay.cut()
    driver.get_field("steps").fill("70")
    driver.get_field("steps").press("Enter")
    driver.expect_text(WAITING)
    relay.restore()
    expect_recovery(driver, {"alpha": "0.05", "steps": "70"})
    assert driver.page.evaluate("history.length") == entry_count + 2


def test_a_cut_during_an_upload(open_app, relay):
    driver = open_app(f"{relay.url}/data")
    driver.upload_file("large.csv", LARGE_CSV)
    driver.page.wait_for_function("document.body.textContent.includes('Sending large.csv')")
    relay.cut()
    driver.expect_text(WAITING)
    relay.restore()
    expect(driver.page.get_by_text("40,000 examples").first).to_be_visible(timeout=RECOVERY_TIMEOUT_MS)


@pytest.mark.parametrize("is_back", [False, True], ids=["link", "back"])
def test_a_change_of_page_during_a_cut(open_app, relay, is_back):
    driver = open_app(f"{relay.url}/cost")
    driver.click_link("Compare")
    driver.wait_until_idle()
    entry_count = driver.page.evaluate("history.length")
    relay.cut()
    if is_back:
        driver.page.go_back()
    else:
        driver.click_link("Cost")
    driver.expect_text(WAITING)
    relay.restore()
    expect_recovery(driver, {})
    driver.expect_url("/cost$")
    driver.expect_current_page("Cost")
    assert driver.page.evaluate("history.length") == entry_count + (not is_back)


def test_key_presses_during_a_cut_turn_one_slide(open_app, relay):
    driver = open_app(f"{relay.url}/?lecture=1")
    driver.page.keyboard.press("PageDown")
    relay.cut()
    for _ in range(3):
        driver.page.keyboard.press("PageDown")
    relay.restore()
    expect_recovery(driver, {"lecture": "2"})


def test_a_restart_keeps_the_page_the_step_the_data_and_the_history(open_app):
    with run_server() as first:
        driver = open_app(f"{first.url}/cost", reduced_motion="reduce")
        driver.upload_file("mine.csv", b"hours,mark\n1,3\n2,4.5\n4,8\n5,8.5\n")
        driver.expect_url("data=upload")
        driver.click_link("Descent")
        driver.enter_text("steps", "30")
        driver.click_button("Play")
    driver.expect_step(30)
    # Streamlit reports the outage once, in a dialog.
    expect(driver.page.get_by_role("dialog")).to_contain_text("Connection error", timeout=RECOVERY_TIMEOUT_MS)
    driver.page.keyboard.press("Escape")
    for name, step in ("Step back", 29), ("Step forward", 30):
        driver.get_button(name).click()
        driver.expect_step(step)
    theta, entry_count = driver.get_theta(), driver.page.evaluate("history.length")
    with run_server(port=first.port):
        driver.enter_text("steps", "70")
        expect(driver.stage).not_to_have_attribute("aria-busy", "true", timeout=90_000)
        driver.expect_url(r"/\?data=upload&steps=70$")
        driver.expect_step(30)
        assert (driver.get_theta(), driver.page.evaluate("history.length")) == (theta, entry_count + 1)


def test_an_idle_page_withdraws_an_undo_that_a_restart_has_lost(open_app):
    with run_server() as first:
        driver = open_app(f"{first.url}/data")
        driver.click_button("Generate")
        driver.enter_text("Points", "60000")
        driver.click_button("Generate data")
        driver.expect_text("60,000 examples")
        driver.enter_text("Points", "5")
        driver.expect_text("5 examples")
        expect(driver.get_button("Undo")).to_be_enabled()
        theta = driver.get_theta()
    with run_server(port=first.port):
        expect(driver.get_button("Undo")).to_be_disabled(timeout=RECOVERY_TIMEOUT_MS)
        assert (driver.get_theta(), driver.query) == (theta, {"data": "upload"})


def test_a_burst_of_changes_stays_within_safaris_history_limit(open_app):
    driver = open_app("?step=0", script=SAFARI_HISTORY_LIMIT)
    driver.get_field("steps").evaluate("""async (field) => {
      const stage = document.querySelector("[data-testid=stage]");
      for (let steps = 1; steps <= 55; steps++) {
        field.focus();
        field.select();
        document.execCommand("insertText", false, steps);
        field.blur();
        do await new Promise((resolve) => setTimeout(resolve));
        while (stage.ariaBusy === "true");
      }
    }""")
    expect_recovery(driver, {"steps": "55"})
    expect(driver.page.get_by_role("dialog")).to_have_count(0)


def test_an_exception_in_the_components_callback_does_not_stop_the_page(open_app):
    driver = open_app("?step=0")
    driver.page.evaluate("""() => {
      window.reportError = (error) => (window.reportedError = error.message);
      const { json } = Response.prototype;
      Response.prototype.json = async function () {
        const message = await json.call(this);
        if (window.reportedError || message.kind !== "response") return message;
        throw new Error("injected");
      };
    }""")
    driver.enter_text("α", "0.05")
    expect_recovery(driver, {"alpha": "0.05"})
    assert driver.page.evaluate("window.reportedError") == "injected"


def test_an_oversized_paste_is_rejected_once(open_app):
    driver = open_app("data")
    driver.click_button("Paste")
    field = driver.stage.locator("textarea")
    field.evaluate("""(field) => {
      field.focus();
      field.style.display = "none";  // Chromium takes many seconds to lay out this text.
      field.value = "1,2 ".repeat(4_500_000);
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }""")
    driver.expect_text("You can paste up to 2,000,000 characters")
    driver.wait_until_idle()
    assert sum(len(frame) > 10**6 for frame in driver.messages) == 1


def test_use_these_rows_gives_the_limit_for_text_that_was_never_committed(open_app):
    driver = open_app("data")
    driver.click_button("Paste")
    driver.stage.locator("textarea").evaluate("""(field) => {
      field.style.display = "none";
      field.value = "1,2 ".repeat(4_500_000);
    }""")
    driver.get_button("Use these rows").click()
    driver.expect_text("You can paste up to 2,000,000 characters")
    driver.wait_until_idle()
    expect(driver.page.get_by_role("alert").filter(has_text=re.compile(r"\S"))).to_have_count(1)


def test_a_small_message_follows_a_large_one(open_app):
    """The server holds three copies of each connection's last message."""
    driver = open_app("data")
    driver.upload_file("rows.csv", "".join(f"{i},{i % 7}\n" for i in range(5000)).encode())
    driver.expect_text("5,000 examples")
    driver.messages.clear()
    driver.page.reload()
    driver.expect_text("5,000 examples")
    wait_until(driver, "true", lambda _: len(driver.messages[-1]) < 10_000 < len(driver.messages[-2]))


def test_a_failed_storage_write_keeps_the_lecture_and_no_page_claims_otherwise(open_app):
    driver = open_app("teach")
    driver.click_button("Start from the built-in lecture")
    driver.wait_until_idle()
    stored = driver.page.evaluate("sessionStorage['descent-lab-kept']")
    driver.page.evaluate("""() => {
      for (let size = 2 ** 23, index = 0; size >= 1; ) {
        try { sessionStorage.setItem(`filler-${index++}`, "x".repeat(size)); } catch { size /= 2; }
      }
    }""")
    driver.click_link("Data")
    driver.wait_until_idle()
    driver.upload_file("large.csv", LARGE_CSV)
    driver.expect_text("This browser would not store your work")
    assert driver.page.evaluate("sessionStorage['descent-lab-kept']") == stored
    for page in "Data", "Descent":
        driver.click_link(page)
        driver.wait_until_idle()
        expect(driver.page.get_by_text("keeps it until")).to_have_count(0)
