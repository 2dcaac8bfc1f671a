"""Importing, persisting and exporting data in a browser."""

import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from core import read_table
from scripts.harness import APP, run_server
from scripts.relay import Relay
from tests.lessons.uploading import ADS_CSV, encode_csv

MARKUP_CSV = "Title\n\nid;<b>size</b> $a$;![x](x.png);=1+1\n1;1,5;3;9\n2;2,5;5;7\n3;NA;6;1\n4;4,5;9;3\n"
COLUMNS = np.random.default_rng(0).normal(size=(3, 60_000))
LARGE_CSV = encode_csv(COLUMNS)


def approximate_best_line(x, y):
    return pytest.approx(np.polyfit(x, y, 1)[::-1].tolist())


def test_a_files_names_and_cells_stay_text(open_app):
    driver = open_app("data")
    driver.upload_file("<img src=x>.csv", MARKUP_CSV.encode())
    driver.expect_text("<img src=x>.csv: 3 examples")
    driver.expect_text("Left out: 1 row")
    expect(driver.page.get_by_role("columnheader", name="x: <b>size</b> $a$")).to_be_visible()
    driver.select_option("y column", "![x](x.png)")
    driver.expect_text(", 2) and J")
    assert driver.page.locator("[data-testid=stage] :is(img, b)").count() == 0
    assert driver.query == {"data": "upload"}


def test_drawing_typing_and_pasting_on_a_phone(open_app):
    driver = open_app("data?data=lecture", viewport={"width": 390, "height": 720}, has_touch=True)
    driver.click_chart(0, 0.4, 0.2)
    driver.expect_text("4 examples")
    added = driver.get_run_values()
    driver.drag_by(driver.get_handle("point3"), 0, 60)
    driver.wait_until_idle()
    assert driver.get_run_values() != added
    driver.click_button("Remove")
    driver.wait_until_idle()
    driver.click_chart(0, 0.5, 0.5)
    driver.expect_text("3 examples:")
    driver.click_button("Undo")
    driver.click_button("Undo")
    driver.wait_until_idle()
    assert driver.get_run_values() == added

    driver.click_button("Paste")
    driver.get_field("Cells copied from a spreadsheet, or typed rows").fill("size\tprice\n1\t300\n2\t500")
    driver.click_button("Use these rows")
    expect(driver.get_button("Replace my data")).to_be_in_viewport()
    assert driver.get_run_values() == added
    driver.click_button("Replace my data")
    driver.expect_text("(100, 200)")
    driver.click_button("Table")
    driver.get_field("y in row 2").fill("61.5")
    driver.get_field("New x").fill("3")
    driver.get_field("New y").fill("7")
    driver.get_button("Add row").click()
    driver.expect_text("3 examples:")
    driver.page.reload()
    expect(driver.get_field("y in row 2")).to_have_value("61.5")
    assert driver.get_theta() == approximate_best_line([1, 2, 3], [300, 61.5, 7])
    assert driver.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_enter_adds_rows_and_a_rejected_cell_keeps_its_text(open_app):
    driver = open_app("data?data=upload")
    driver.click_button("Table")
    driver.get_field("New x").click()
    for row_count, (x, y) in enumerate([("1", "300"), ("2", "300"), ("2", "500")], 1):
        for key in *x, "Tab", *y, "Enter":
            driver.page.keyboard.press(key)
        expect(driver.get_field(f"y in row {row_count}")).to_have_value(y)
        expect(driver.get_field("New x")).to_be_focused()
        expect(driver.get_field("New y")).to_have_value("")
    driver.enter_text("y in row 1", "3o")
    driver.enter_text("y in row 2", "6")
    driver.wait_until_idle()
    expect(driver.get_field("y in row 1")).to_have_value("3o")
    assert driver.get_theta() == approximate_best_line([1, 2, 2], [300, 6, 500])


def test_large_data_is_asked_for_again_and_saved_whole(open_app):
    driver = open_app("data")
    driver.upload_file("large.csv", LARGE_CSV)
    driver.select_option("x column", "b")
    driver.click_button("Run descent on this data")
    driver.enter_text("α", "0.037")
    driver.expect_url("alpha=0.037")
    driver.page.reload()
    driver.expect_text("large.csv has more")
    driver.upload_file("large.csv", LARGE_CSV)
    expect(driver.get_field("α")).to_have_value("0.037")
    with driver.page.expect_download() as started:
        driver.click_button("Data as CSV")
    assert started.value.url.startswith("blob:")
    saved = read_table(started.value.path().read_bytes(), "data.csv").dataset()
    assert np.array_equal([saved.x, saved.y], COLUMNS[1:])


def test_only_the_latest_upload_counts(open_app, server):
    with Relay(server, 150) as relay:
        driver = open_app(f"{relay.url}/data")
        driver.upload_file("large.csv", LARGE_CSV)
        driver.expect_text("Sending large.csv")
        driver.upload_file("ads.csv", ADS_CSV)
        driver.expect_text("ads.csv: 6 examples")
        driver.select_option("x column", "Radio")
        driver.expect_text("5 examples:")
        driver.wait_until_idle()
        assert driver.get_theta() == approximate_best_line([37, 39, 41, 10, 48], [22, 10, 18, 12, 7])


def test_data_survives_session_expiry_and_a_restart(open_app):
    with ExitStack() as stack:
        first = stack.enter_context(run_server([*APP, "--server.disconnectedSessionTTL=1"]))
        with Relay(first, 50) as relay:
            driver = open_app(f"{relay.url}/data")
            driver.upload_file("ads.csv", ADS_CSV)
            driver.select_option("x column", "Radio")
            driver.enter_text("Name of y", "sold")
            driver.click_button("Edit points")
            driver.wait_until_idle()
            relay.cut()
            driver.page.wait_for_timeout(2500)  # The session expires after one second.
            relay.restore()
            driver.click_chart(0, 0.5, 0.15)
            driver.expect_text("6 examples:")
            driver.click_button("Undo")
            driver.expect_text("5 examples:")

            stack.close()
            with run_server(port=first.port):
                driver.select_option("x column", "TV")
                driver.expect_text("ads.csv: 6 examples")
                expect(driver.get_field("Name of y")).to_have_value("sold")

                driver.upload_file("large.csv", LARGE_CSV)
                driver.expect_text("Sending large.csv")
                relay.cut()
                relay.restore()
                driver.click_button("Replace my data")
                driver.expect_text("60,000 examples:")
                assert driver.get_theta() == approximate_best_line(COLUMNS[0], COLUMNS[2])


def test_exports(open_app, tmp_path):
    driver = open_app("?data=iris&alpha=0.05&steps=700&step=700")
    (tmp_path / "data.csv").write_bytes(driver.download_file("Data as CSV").read_bytes())
    assert read_table((tmp_path / "data.csv").read_bytes(), "data.csv").dataset().m == 150
    last = driver.download_file("Run as CSV").read_text().splitlines()[-1]
    assert [float(cell) for cell in last.split(",")[:3]] == [700, *driver.get_theta()]
    script = tmp_path / "descent.py"
    script.write_bytes(driver.download_file("NumPy script").read_bytes())
    printed = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert f"{driver.get_theta()[1]:.12f}"[:10] in printed.stdout
