"""Drives the app in Chromium through its accessible names and `data-*` hooks."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1024, "height": 768}}
TOPICS = ("Cost", "Learning rate", "Local minima", "Batch", "Beyond")
"""The page links that are in a menu."""
RECORD_CANVAS_TEXT = """{
  const observe = ({ prototype }, name, onCall) => {
    const method = prototype[name];
    prototype[name] = function (...args) {
      const result = method.apply(this, args);
      onCall(this, args[0], result);
      return result;
    };
  };
  for (const contextClass of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    observe(contextClass, "clearRect", ({ canvas }) => {
      canvas.texts = [];
      if (canvas.isConnected === false) window.detachedCanvas = canvas;
    });
    observe(contextClass, "fillText", ({ canvas }, text) => canvas.texts?.push(text));
  }
  observe(OffscreenCanvas, "transferToImageBitmap", (canvas, _, bitmap) => (bitmap.texts = canvas.texts));
  observe(ImageBitmapRenderingContext, "transferFromImageBitmap", ({ canvas }, { texts }) => (canvas.texts = texts));
}"""
"""An init script that keeps the text drawn on each canvas in its `texts`. Save PNG draws on `detachedCanvas`."""
PAGE_LABELS = ("Learn", "Descent", "Compare", *TOPICS, "Homework", "Data", "Teach")


def build_view_link(page, view):
    return f"{'' if page == 'descent' else page}?view={view}"


class AppDriver:
    ANY = re.compile(r"\d")

    def __init__(self, page):
        self.page = page
        self.stage = page.get_by_test_id("stage")
        self.messages = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.messages.append(frame)))

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def press_key(self, key):
        self.page.keyboard.press(key)

    def wait_for_paint(self):
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")

    def reveal_control(self, control):
        """Open More or Share if the control is behind one of them."""
        self.wait_until_idle()
        for name in "More", "Share":
            disclosure = self.page.get_by_role("button", name=name, exact=True, expanded=False)
            if not control.first.is_visible() and disclosure.count():
                disclosure.click()
        return control

    def wait_until_idle(self):
        expect(self.stage).not_to_have_attribute("aria-busy", "true")

    def get_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click_button(self, name):
        self.reveal_control(self.get_button(name)).click()

    def click_link(self, name):
        link = self.page.get_by_role("link", name=name, exact=True)
        if name in TOPICS and not link.is_visible():
            self.get_button("Topics").click()
        link.click()

    def expect_current_page(self, name):
        if name in TOPICS:
            expect(self.page).to_have_url(re.compile(f"/{name.lower().replace(' ', '_')}\\b"))
            expect(self.get_button("Topics")).to_have_attribute("aria-current", "true")
        else:
            expect(self.page.get_by_role("link", name=name, exact=True)).to_have_attribute("aria-current", "page")

    def get_field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def enter_text(self, label, text):
        self.reveal_control(self.get_field(label)).fill(text)
        self.get_field(label).press("Enter")

    def upload_file(self, name, content):
        self.page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})

    def select_option(self, label, option):
        self.reveal_control(self.page.get_by_role("combobox", name=label, exact=True)).select_option(label=option)

    def get_run_values(self):
        """θ₀, θ₁ and J of every run on the stage."""
        script = "runs => runs.flatMap(({dataset}) => [dataset.theta0, dataset.theta1, dataset.cost])"
        return list(map(float, self.stage.locator("[data-run]").evaluate_all(script)))

    def get_theta(self, run=None):
        element = self.stage.locator(f'[data-run="{run}"]' if run else "[data-run]").first
        return list(map(float, element.evaluate("({dataset}) => [dataset.theta0, dataset.theta1]")))

    def drag_by(self, target, dx, dy, release=True):
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=6)
        if release:
            self.page.mouse.up()

    def get_handle(self, name):
        return self.stage.locator(f'[data-handle="{name}"]').first

    def click_chart(self, index, x_fraction, y_fraction):
        plot = self.stage.locator(".plot").nth(index)
        box = plot.bounding_box()
        plot.click(position={"x": x_fraction * box["width"], "y": y_fraction * box["height"]})

    def download_file(self, name):
        with self.page.expect_download() as download:
            self.click_button(name)
        return download.value.path()

    def copy_link(self):
        self.click_button("Copy link")
        expect(self.get_field("Link to this scene")).to_be_visible()
        return self.get_field("Link to this scene").input_value()

    def expect_step(self, step):
        expect(self.stage).to_have_attribute("data-step", str(step))

    def expect_text(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def expect_url(self, pattern):
        expect(self.page).to_have_url(re.compile(pattern))
