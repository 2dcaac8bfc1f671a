import pytest
from hypothesis import settings

from scripts.harness import LAUNCHER, run_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def launcher():
    """The launcher's server, under a base path."""
    with run_server(LAUNCHER, base="course/lab") as server:
        yield server
        assert "Traceback" not in server.log.read_text()
