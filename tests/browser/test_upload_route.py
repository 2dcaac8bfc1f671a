"""A large upload through the launcher, which has the HTTP route."""

import numpy as np

from tests.lessons.uploading import encode_csv

LARGE_CSV = encode_csv(np.random.default_rng(0).normal(size=(2, 60_000)), "a,b")


def test_a_large_file_goes_by_http_under_a_base_path(open_app, launcher):
    driver, statuses = open_app(f"{launcher.url}/data"), []
    driver.page.on("response", lambda response: response.request.method == "PUT" and statuses.append(response.status))
    driver.upload_file("large.csv", LARGE_CSV)
    driver.expect_text("large.csv: 60,000 examples")
    assert set(statuses) == {204}


def test_a_large_file_arrives_when_a_proxy_rejects_the_route(open_app, launcher):
    driver, urls = open_app(f"{launcher.url}/data"), []

    def reject_request(route):
        urls.append(route.request.url)
        route.fulfill(status=413)

    driver.page.route("**/upload/**", reject_request)
    driver.upload_file("large.csv", LARGE_CSV)
    driver.expect_text("large.csv: 60,000 examples")
    assert len(urls) == 1
