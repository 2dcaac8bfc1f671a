"""A real server rejects sessions beyond its limit, and admits them once others have left."""

import asyncio
import sys

from streamlit.proto.ClientState_pb2 import ClientState
from websockets.asyncio.client import connect

from benchmarks.client import run_script
from benchmarks.load import open_client
from scripts.harness import APP, ROOT, run_server
from ui.host.protocol import SetSettings

START_SMALL_SERVER = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from streamlit.web.cli import main
import ui.host.admission
ui.host.admission.MAX_SESSION_COUNT = 2
main()
"""


async def is_admitted(socket):
    elements = await run_script(socket, ClientState())
    has_player = any(element.HasField("bidi_component") for element in elements)
    assert has_player != any("Try again in a few minutes" in element.text.body for element in elements)
    return has_player


async def assert_third_client_waits(server):
    async with (
        open_client(server) as first,
        connect(server.stream_url, proxy=None) as third,
    ):
        async with open_client(server):
            assert not await is_admitted(third)
            assert (await first.send(SetSettings({"alpha": 0.02})))["route"]["query"] == "alpha=0.02"
        async with asyncio.timeout(30):
            while not await is_admitted(third):
                await asyncio.sleep(0.05)


def test_a_session_beyond_the_limit_waits_until_another_leaves():
    with run_server([sys.executable, "-c", START_SMALL_SERVER, *APP[3:]]) as server:
        asyncio.run(assert_third_client_waits(server))
        assert "Traceback" not in server.log.read_text()
