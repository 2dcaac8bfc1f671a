"""Record the README's animation from the running app: play, drag the start, push α too far, compare the rules."""

import io

from PIL import Image
from playwright.sync_api import Page

from scripts.harness import ROOT, launch_chromium, run_server

type Frames = list[tuple[Image.Image, int]]


def capture_frame(page: Page, frames: Frames, duration_ms: int) -> None:
    page.wait_for_selector("[data-testid=stage]:not([aria-busy])")
    screenshot = page.screenshot(clip={"x": 0, "y": 0, "width": 1100, "height": 670})
    frames.append((Image.open(io.BytesIO(screenshot)).convert("RGB"), duration_ms))


def capture_playback(page: Page, frames: Frames, steps: list[int]) -> None:
    scrubber = page.get_by_label("Position in the run")
    for step in steps:
        scrubber.fill(str(step))
        scrubber.blur()
        capture_frame(page, frames, 1100 if step == steps[-1] else 600 if step == steps[0] else 110)


def capture_drag(page: Page, frames: Frames, target: str, x_fraction: float, offset: tuple[float, float]) -> None:
    box = page.locator(target).bounding_box()
    assert box
    x, y = box["x"] + x_fraction * box["width"], box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for i in range(1, 13):
        page.mouse.move(x + offset[0] * i / 12, y + offset[1] * i / 12)
        capture_frame(page, frames, 90)
    page.mouse.up()
    capture_frame(page, frames, 1300)


def main() -> None:
    frames: Frames = []
    with run_server() as server, launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 720})
        page.goto(f"{server.url}/?step=0")
        capture_playback(page, frames, [*range(8), *range(8, 30, 3), *range(30, 100, 10), *range(100, 201, 25)])
        capture_drag(page, frames, "[data-handle=start]", 0.5, (190, -190))
        slider = page.get_by_role("slider", name="Learning rate α")
        low, value, high = (float(slider.evaluate(f"input => input.{name}")) for name in ("min", "value", "max"))
        capture_drag(page, frames, ".slider input", (value - low) / (high - low), (30, 0))
        page.goto(f"{server.url}/compare?step=0")
        capture_playback(page, frames, [*range(12), *range(12, 40, 4), *range(40, 101, 15)])
    first, *remaining = (image.quantize(96, dither=Image.Dither.NONE) for image, _ in frames)
    first.save(ROOT / "docs/capture.gif", append_images=remaining, duration=[ms for _, ms in frames], loop=0)


if __name__ == "__main__":
    main()
