"""A whole class in real browsers: a projector and three phones."""

import gzip
import io
import os
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from scripts.harness import run_server
from scripts.relay import Relay
from tests.browser.driver import PHONE

RECOVERY_TIMEOUT_MS = 90_000


def save_screenshot(driver, name):
    """Set SCREENSHOTS to a directory to keep them."""
    if directory := os.environ.get("SCREENSHOTS"):
        driver.wait_for_paint()
        driver.page.screenshot(path=Path(directory, f"{name}.png"))


def get_choice(driver, index):
    return driver.page.locator(f'button[data-choice="{index}"]')


def read_frame(frame):
    """Return a WebSocket frame, followed by the player's message inside it, decompressed."""
    component = ForwardMsg.FromString(frame).delta.new_element.bidi_component
    return frame + (gzip.decompress(component.bytes) if component.component_name.endswith("player") else b"")


def cast_vote(phone, index):
    get_choice(phone, index).tap()
    phone.expect_text("Your vote is counted")


def expect_response_count(projector, count, **options):
    expect(projector.page.get_by_test_id("response-count")).to_have_text(str(count), **options)


def expect_title(drivers, title, **options):
    for driver in drivers:
        expect(driver.page.get_by_role("heading", level=1)).to_have_text(title, **options)


def read_histogram(projector):
    expect(projector.page.locator("[data-phase=results]")).to_be_visible()
    script = "bars => bars.map((bar) => [...bar.children].map(({dataset}) => Number(dataset.count)))"
    return projector.page.locator(".bars").evaluate_all(script)


def decode_qr_code(projector):
    (barcode,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(projector.page.screenshot())))
    return barcode.text


def open_scene(projector, number):
    projector.page.get_by_role("combobox", name="Scenes").select_option(str(number))


def finish_run(projector):
    projector.get_button("Pause").wait_for()
    projector.press_key("PageDown")
    expect(projector.get_button("Play")).to_be_visible()


def test_a_whole_class_with_a_late_phone_a_lost_connection_and_a_restart(open_app):
    with ExitStack() as servers, Relay(server := servers.enter_context(run_server())) as relay:
        projector = open_app(f"{server.url}/teach")
        save_screenshot(projector, "teach")
        projector.click_button("Start live class")
        code = projector.page.get_by_test_id("room-code").inner_text()
        projector.expect_text("Phones cannot reach this address")
        assert decode_qr_code(projector) == f"{server.url}/join?code={code}"
        assert code not in projector.page.url
        scanning_phone = open_app(decode_qr_code(projector), **PHONE)
        typing_phone = open_app(f"{relay.url}/join", color_scheme="dark", **PHONE)
        typing_phone.enter_text("Code", "BBBB BBBB")
        typing_phone.expect_text("No live class has this code")
        save_screenshot(typing_phone, "phone-join")
        typing_phone.enter_text("Code", f" {code[:4]} {code[4:]}".lower())
        phones = [scanning_phone, typing_phone]
        expect_title(phones, "The hypothesis")
        projector.expect_text("2 students")

        # A drag stays on its phone, and only Send my line reaches the server.
        initial_theta, message_count = typing_phone.get_theta(), len(scanning_phone.messages)
        scanning_phone.drag_by(scanning_phone.get_handle("right"), 0, -70)
        dragged_theta = scanning_phone.get_theta()
        assert dragged_theta != initial_theta == typing_phone.get_theta() == projector.get_theta()
        assert not [frame for frame in scanning_phone.messages[message_count:] if b"theta" in frame]
        for phone in phones:
            phone.get_button("Send my line").tap()
            phone.expect_text("Sent: θ₀")
        cast_vote(scanning_phone, 1)
        cast_vote(scanning_phone, 0)
        cast_vote(typing_phone, 0)
        received = []
        scanning_phone.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda data: received.append(read_frame(data)))
        )
        scanning_phone.page.reload()
        expect(get_choice(scanning_phone, 0)).to_have_attribute("aria-pressed", "true")
        expect(scanning_phone.get_field("θ₁")).to_have_value(str(dragged_theta[1]))
        expect_response_count(projector, 2)
        expect(projector.page.locator("[data-count]")).to_have_count(0)
        save_screenshot(projector, "projector-invitation")
        save_screenshot(scanning_phone, "phone-line")

        # The clicker alone: results, a second vote, results, the answer, and the next scene.
        projector.press_key("PageDown")
        assert read_histogram(projector) == [[2], [0]]
        projector.press_key("PageUp")
        expect_response_count(projector, 0)
        for phone in phones:
            phone.expect_text("Answer again")
            cast_vote(phone, 1)
        expect_response_count(projector, 2)
        projector.press_key("PageDown")
        assert read_histogram(projector) == [[2, 0], [0, 2]]
        assert {tuple(projector.get_theta(f"run {n}")) for n in (1, 2)} == {tuple(initial_theta), tuple(dragged_theta)}
        save_screenshot(projector, "projector-lines")
        scanning_phone.expect_text("The vote has closed")
        assert set(re.findall(rb'"correct_index":(\w+),"explanation":"(.*?)"', b"".join(received))) == {(b"null", b"")}
        projector.press_key("PageDown")
        for driver in projector, *phones:
            driver.expect_text("the 2 runs converge to one minimum")
        typing_phone.expect_text("You were right")
        assert b'"correct_index":1' in b"".join(received)
        finish_run(projector)
        assert projector.get_theta("run 1") == pytest.approx(projector.get_theta("run 2"), abs=1e-3)
        save_screenshot(typing_phone, "phone-revealed")
        projector.press_key("PageDown")
        expect_title([projector, *phones], "One parameter")

        # One phone joins late, and one votes while its connection is down.
        late_phone = open_app(f"{server.url}/join?code={code.lower()}", **PHONE)
        phones.append(late_phone)
        expect_title([late_phone], "One parameter")
        cast_vote(late_phone, 2)
        relay.cut()
        expect(typing_phone.page.get_by_text("Connection error")).to_be_attached(timeout=RECOVERY_TIMEOUT_MS)
        typing_phone.expect_text("You can still answer")
        save_screenshot(typing_phone, "phone-offline")
        # Playwright's own check does not know that a modal dialog is exempt from an ancestor's `inert`.
        get_choice(typing_phone, 1).tap(force=True)
        typing_phone.expect_text("Sending…")
        expect(typing_phone.page.get_by_role("dialog")).to_have_count(0)
        expect_response_count(projector, 1)
        relay.restore()
        expect_response_count(projector, 2, timeout=RECOVERY_TIMEOUT_MS)

        relay.cut()
        open_scene(projector, 9)
        expect_title([scanning_phone], "Local minima")
        relay.restore()
        expect_title(phones, "Local minima", timeout=RECOVERY_TIMEOUT_MS)
        for phone, position in zip(phones, [(0.3, 0.3), (0.8, 0.25), (0.6, 0.7)], strict=True):
            phone.click_chart(0, *position)
            phone.get_button("Send my start").tap()
            phone.expect_text("Sent: θ₀")
        save_screenshot(typing_phone, "phone-start")

        assert "Traceback" not in server.log.read_text()
        servers.close()
        server = servers.enter_context(run_server(port=server.port))
        # The counts are on screen from before the restart, so only a new vote shows that the room is back.
        for phone in phones:
            get_choice(phone, 1).dispatch_event("click")
        for phone in phones:
            expect(phone.page.get_by_text("Your vote is counted")).to_be_visible(timeout=RECOVERY_TIMEOUT_MS)
        expect(projector.page.get_by_test_id("room-code")).to_have_text(code)
        projector.page.set_viewport_size({"width": 1024, "height": 768})
        projector.click_button("Show results")
        assert read_histogram(projector) == [[0], [3], [0]]
        projector.click_button("Reveal answer")
        finish_run(projector)
        projector.press_key("PageDown")
        projector.expect_text(re.compile("1 run ends at A .* 1 run ends at B .* 1 run ends at C "))
        finish_run(projector)
        save_screenshot(projector, "projector-valleys")

        open_scene(projector, 6)
        expect_title(phones, "Choosing α")
        late_phone.get_field("α").fill("-1")
        late_phone.get_button("Send my α").tap()
        late_phone.expect_text("Nothing was sent")
        for phone, alpha in zip(phones, ["0.05", "0.4", "2"], strict=True):
            phone.enter_text("α", alpha.replace("0.05", "1/20"))
            phone.get_button("Send my α").tap()
            phone.expect_text(f"Sent: α = {alpha}")
        projector.expect_text("Values of α sent: 3")
        expect_response_count(projector, 0)
        save_screenshot(late_phone, "phone-alpha")
        projector.click_button("Reveal answer")
        projector.click_button("Race our values of α")
        projector.expect_text("α = 0.4 converges first")
        expect(late_phone.stage.locator("canvas[role=img]").first).to_have_attribute(
            "aria-label", re.compile("your run")
        )

        projector.click_button("Leave")
        projector.click_link("Teach")
        counts = Path(projector.download_file("Download the counts")).read_text("utf-8-sig")
        assert re.findall(r"^1,The hypothesis,.*,(\d),No,(\d),yes$", counts, re.MULTILINE) == [("1", "0"), ("2", "2")]
        projector.click_button("End class")
        expect_title(phones, "The class has ended")
        save_screenshot(late_phone, "phone-ended")
        assert "Traceback" not in server.log.read_text()


def test_a_typed_problem_in_the_lecturers_own_lecture_is_grouped_by_cause(open_app):
    projector = open_app("homework?points=1,2;2,5;3,5&alpha=0.1&theta0=1&theta1=2&steps=1", color_scheme="dark")
    projector.click_button("Add this scene to my lecture")
    projector.expect_text("Added as scene 1")
    projector.click_link("Teach")
    projector.expect_text("Everyone who joins the class will receive it")
    save_screenshot(projector, "teach-own")
    projector.click_button("Start live class")
    phone = open_app(f"join?code={projector.page.get_by_test_id('room-code').inner_text()}", **PHONE)
    phone.get_field("θ₀").fill("one")
    phone.enter_text("θ₁", "1.7")
    phone.expect_text("θ₀ is not a number")
    phone.get_field("θ₀").fill("0.7")
    phone.enter_text("θ₁", "1.3")
    expect_response_count(projector, 1)
    save_screenshot(phone, "phone-problem")
    projector.click_button("Show results")
    assert read_histogram(projector) == [[0], [1]]
    projector.expect_text("1/m")
    projector.click_button("Reveal answer")
    phone.expect_text("The answer is θ₀ = 0.9 and θ₁ = 1.766666667.")
    phone.expect_text("Your answer is in the group “No 1/m")
    save_screenshot(projector, "projector-problem")
