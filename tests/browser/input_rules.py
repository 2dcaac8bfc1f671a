"""Keyboard, touch and menu rules that hold on every view. `browser` has the methods of those in other_browsers.py."""

import time

FOCUSABLE = "a[href], button, input, select, textarea, [tabindex='0']"
VISIBLE_CONTROLS = f"""[...document.querySelectorAll(".player :is({FOCUSABLE})")].filter((control) =>
  !control.disabled && control.getClientRects().length && getComputedStyle(control).visibility !== "hidden")"""
IS_IDLE = "!document.querySelector('[data-testid=stage][aria-busy]')"
SCROLLERS = "[...document.querySelectorAll(':has(.player)')]"
FOCUS_TITLE = "document.querySelector('.player h1').focus()"
FOCUSED = "document.activeElement"
PLAY_BUTTON = "document.querySelector('.play')"


def wait_until(browser, expression, predicate=bool):
    deadline = time.monotonic() + 30
    while not predicate(value := browser.evaluate(expression)):
        assert time.monotonic() < deadline, f"{expression} is still {value}"
        time.sleep(0.02)
    return value


def expand_disclosures(browser):
    selector = ".disclosure-button[aria-expanded=false]:not(.menu-anchor > *)"
    browser.evaluate(f"document.querySelectorAll('{selector}').forEach((button) => button.click())")


HAS_REACHED_LAST_CONTROL = f"visited.has({VISIBLE_CONTROLS}.at(-1))"
RECORD_TAB_STOPS = f"""(window.tabListeners = new AbortController(), window.visited = new Set(),
  addEventListener("focusin", ({{ target }}) => visited.add(target), tabListeners),
  addEventListener("keydown", (event) => {HAS_REACHED_LAST_CONTROL} && event.preventDefault(), tabListeners))"""
"""Once the last control has had the focus, more presses of Tab do nothing. They would leave the document."""


def assert_tab_order(browser):
    """Tab visits every visible control, and leaves each one."""
    expand_disclosures(browser)
    control_count = browser.evaluate(f"{VISIBLE_CONTROLS}.length")
    assert control_count > 0
    browser.evaluate(FOCUS_TITLE)
    browser.evaluate(RECORD_TAB_STOPS)
    # Some browsers also stop at each element that scrolls.
    for count in control_count, 4, control_count:
        if not browser.evaluate(HAS_REACHED_LAST_CONTROL):
            browser.press_key("Tab", count)
    browser.evaluate("tabListeners.abort()")
    skipped = browser.evaluate(f"{VISIBLE_CONTROLS}.filter((c) => !visited.has(c)).map((c) => c.outerHTML)")
    assert not skipped, skipped


KEY_BY_CONTROL = {
    ".slider input": "ArrowRight",
    ".transport input": "ArrowRight",
    ".transport button": "Enter",
    ".dot-handles button": "ArrowRight",
    ".surface": "ArrowRight",
    ".table[tabindex]": "ArrowRight",
    ".field input": "Enter",
    ".field textarea": "Escape",
    ".extra-controls select": "Escape",
    ".menu-anchor > button": "Escape",
    ".toggle input": "Escape",
    ".answer input": "Escape",
    ".disclosure-button:not(.menu-anchor > *, [aria-haspopup=dialog])": "Enter",
}
"""The key that uses each kind of control without leaving the view."""
CONTROLS_THAT_USE_SPACE = "button:not([data-handle]), select, textarea, [type=checkbox]"


UNTAPPED_CONTROLS = "select"
"""A tap opens the browser's own popup, which WebDriver cannot close."""


def tap_control(browser, control):
    """Fails if another element covers `control`, a JavaScript expression."""
    point = wait_until(
        browser,
        f"""((control) => {{
          control.scrollIntoView({{ block: "center", inline: "nearest" }});
          const {{ left, top, width, height }} = control.getBoundingClientRect();
          const point = [left + Math.min(width / 2, 100), top + Math.min(height / 2, 100)].map(Math.round);
          const target = document.elementFromPoint(...point);
          return control.parentElement.contains(target) || target?.closest("[data-handle]") ? point : target?.outerHTML;
        }})({control})""",
        lambda value: isinstance(value, list),
    )
    browser.stroke([point], "touch")


def assert_keys_work_after_use(browser, is_touch=False):
    """After each kind of control is used, Page Down scrolls, and Space plays unless it operates that control."""
    expand_disclosures(browser)
    browser.evaluate("document.querySelector('.player').style.paddingBottom = '100vh'")
    browser.evaluate(FOCUS_TITLE)
    browser.press_key("Tab")
    controls_that_use_space = "input[type=text], textarea" if is_touch else CONTROLS_THAT_USE_SPACE
    used_count = 0
    for selector, key in KEY_BY_CONTROL.items():
        control = f"{VISIBLE_CONTROLS}.find((control) => control.matches('{selector}'))"
        if not browser.evaluate(f"Boolean({control})") or (is_touch and selector.endswith(UNTAPPED_CONTROLS)):
            continue
        used_count += 1
        if is_touch:
            tap_control(browser, control)
            if selector.startswith(".menu-anchor"):
                wait_until(browser, IS_MENU_IN_VIEW, len)
                tap_control(browser, control)
        else:
            browser.evaluate(f"{control}.focus()")
            browser.press_key(key)
        wait_until(browser, IS_IDLE)
        value = browser.evaluate(f"({SCROLLERS}.forEach((element) => element.scrollTo(0, 0)), {FOCUSED}.value)")

        browser.press_key("PageDown")
        assert browser.evaluate(f"{SCROLLERS}.some((element) => element.scrollTop > 100)"), selector
        assert browser.evaluate(f"{FOCUSED}.value") == value, selector

        if browser.evaluate(f"Boolean({PLAY_BUTTON}) && !{FOCUSED}.matches('{controls_that_use_space}')"):
            _assert_space_plays(browser)
    browser.evaluate("document.querySelector('.player').style.paddingBottom = ''")
    assert used_count > 0


def _assert_space_plays(browser):
    restart = "document.querySelector('[aria-label=Restart]').click()"
    browser.evaluate(restart)
    browser.press_key("Space")
    wait_until(browser, f"{PLAY_BUTTON}.title === 'Pause' || document.querySelector('.transport input').value > 0")
    browser.evaluate(restart)


IS_MENU_IN_VIEW = """[...document.querySelectorAll(".menu:not([hidden]) :is(button, select, label)")].map((item) => {
  const { left, top, right, bottom } = item.getBoundingClientRect();
  const isOnTop = (x, y) => item.closest(".menu").contains(document.elementFromPoint(x, y));
  return isOnTop(left + 1, top + 1) && isOnTop(right - 1, bottom - 1);
})"""


def assert_menus_fit(browser, is_touch=False):
    """Every item of every menu is in the viewport and not covered. Returns the number of menus."""
    expand_disclosures(browser)
    buttons = f"{VISIBLE_CONTROLS}.filter((control) => control.matches('.menu-anchor > button'))"
    menu_count = browser.evaluate(f"{buttons}.length")
    for index in range(menu_count):
        if is_touch:
            tap_control(browser, f"{buttons}[{index}]")
        else:
            browser.evaluate(f"{buttons}[{index}].focus()")
            browser.press_key("Enter")
        assert all(wait_until(browser, IS_MENU_IN_VIEW, len)), index
        browser.press_key("Escape")
        assert not browser.evaluate(IS_MENU_IN_VIEW)
    return menu_count
