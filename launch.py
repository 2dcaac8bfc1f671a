"""The `descent-lab` command. Unlike `streamlit run streamlit_app.py`, it compresses scripts and has an upload route."""

import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from streamlit.web import cli

from ui.host.compression import CompressedAssetCache
from ui.host.sessions import get_upload_queue
from ui.host.upload_route import create_upload_route

# The source does not change under a running launcher, so it needs no file watcher.
FLAGS = ("--server.address", "127.0.0.1", "--server.fileWatcherType", "none")


@asynccontextmanager
async def open_browser(_: st.App) -> AsyncIterator[None]:
    """`streamlit run` opens a browser for a script, but not for an `st.App`."""
    if not st.get_option("server.headless"):
        address, port, path = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
        webbrowser.open(f"http://{'localhost' if address in ('0.0.0.0', '::') else address}:{port}/{path.strip('/')}")
    yield


app = st.App(
    Path(__file__).with_name("streamlit_app.py").resolve(),
    routes=[create_upload_route(get_upload_queue())],
    middleware=[Middleware(CompressedAssetCache)],
    lifespan=open_browser,
)


def main() -> None:
    """Serve `app` on localhost. Extra flags go on to `streamlit run`, and a later flag wins."""
    cli.main(["run", __file__, *FLAGS, *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
