"""The Homework page in a browser."""

from playwright.sync_api import expect

from tests.browser.driver import PHONE


def test_on_a_phone_the_field_and_its_verdict_are_in_view_together(open_app):
    driver = open_app("homework?data=two-points&alpha=0.01&steps=1", **PHONE)
    assert not driver.get_run_values()
    output_field = driver.get_field("Or paste what your program prints")
    for printed, verdict in ("[nan nan]", "NaN or inf"), ("theta =\n  4.0000\n  6.4400", "“Sequential update”"):
        output_field.fill(printed)
        driver.get_button("Check").tap()
        expect(driver.page.get_by_role("status").get_by_text(verdict)).to_be_in_viewport(ratio=1)
        expect(output_field).to_be_in_viewport(ratio=1)
    assert driver.get_theta("slip") == [4, 6.44]


def test_an_exercise_and_its_log_come_back_after_practice_and_a_reload(open_app):
    driver = open_app("homework")
    driver.enter_text("or type points", "1,300; 2,500")
    driver.enter_text("α", "0.01")
    log = "\n".join(f"step {k}: J = {1000 - k}" for k in range(100))
    driver.get_field("Or paste what your program prints").fill(log)
    driver.click_button("Practice problem")
    driver.expect_url(r"\?problem=1$")
    driver.page.reload()
    driver.click_button("Check my own homework")
    expect(driver.get_field("Or paste what your program prints")).to_have_value(log)
    expect(driver.get_field("α")).to_have_value("0.01")


def test_an_ambiguous_paste_is_settled_by_reassigning_its_numbers(open_app):
    driver = open_app("homework?data=two-points&alpha=0.01&steps=1", **PHONE)
    driver.get_field("Or paste what your program prints").fill("theta = [6.5 4.0]\nProcess finished with exit code 0")
    driver.click_button("Check")
    driver.expect_text("right if θ₁ comes first")
    driver.click_button("How each number was read")
    driver.select_option("Number 1, on line 1, is read as", "θ₁")
    driver.select_option("Number 2, on line 1, is read as", "θ₀")
    driver.expect_text("Right, to the digits")
