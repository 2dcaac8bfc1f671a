"""A lost connection and the history limit, in Firefox and in WebKit."""

import time

from tests.browser.input_rules import wait_until

STAGE = "document.querySelector('[data-testid=stage][data-step]')"
IS_IDLE = f"Boolean({STAGE}) && {STAGE}.getAttribute('aria-busy') !== 'true'"
TYPE_STEPS = """((text) => {
  const field = [...document.querySelectorAll("label")].find((label) => label.textContent === "steps").control;
  field.value = text;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
})"""


def wait_for_text(browser, text):
    wait_until(browser, f"document.body.textContent.includes({text!r})")


def open_page(browser, url):
    browser.open(url)
    wait_until(browser, IS_IDLE)


def test_a_cut_while_idle_and_another_during_a_request(other_browser, relay):
    open_page(other_browser, f"{relay.url}/?step=0")
    relay.cut()
    time.sleep(1)
    relay.restore()
    other_browser.evaluate(f"{TYPE_STEPS}('60')")
    wait_until(other_browser, f"location.search === '?steps=60' && {IS_IDLE}")
    other_browser.evaluate(f"{TYPE_STEPS}('70')")
    relay.cut()
    other_browser.evaluate(f"{TYPE_STEPS}('80')")  # On a slow machine, the first response may have preceded the cut.
    wait_for_text(other_browser, "Waiting for the server")
    relay.restore()
    wait_until(other_browser, f"location.search === '?steps=80' && {IS_IDLE}")
    for steps in 70, 60:
        other_browser.evaluate("history.back()")
        wait_until(other_browser, f"location.search === '?steps={steps}' && {IS_IDLE}")


def test_a_cut_during_an_upload(other_browser, relay, tmp_path):
    file = tmp_path / "large.csv"
    file.write_text("x,y\n" + "".join(f"{i % 97}.123456,{i % 89}.654321\n" for i in range(40_000)))
    open_page(other_browser, f"{relay.url}/data")
    other_browser.upload(file)
    wait_for_text(other_browser, "Sending large.csv")
    relay.cut()
    wait_for_text(other_browser, "Waiting for the server")
    relay.restore()
    wait_for_text(other_browser, "40,000 examples")


def test_a_burst_of_changes_reaches_the_url(other_browser, server):
    open_page(other_browser, f"{server.url}/?step=0")
    burst = f"""void (async () => {{
      for (let steps = 1; steps <= 55; steps++) {{
        {TYPE_STEPS}(steps);
        do await new Promise((resolve) => setTimeout(resolve));
        while (!({IS_IDLE}));
      }}
    }})()"""
    other_browser.evaluate(burst)
    wait_until(other_browser, f"location.search === '?steps=55' && {IS_IDLE}")
    assert not other_browser.evaluate("Boolean(document.querySelector('[role=dialog]'))")
