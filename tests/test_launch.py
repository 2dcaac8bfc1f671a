"""The `descent-lab` command. `browser/test_installed.py` runs it for real."""

import asyncio
import gzip
import re
from compression import zstd
from contextlib import closing
from http.client import HTTPConnection

import pytest
from starlette.responses import Response
from streamlit.web import cli

import launch
from ui.host.compression import CompressedAssetCache


@pytest.mark.parametrize(("flags", "address"), [([], "127.0.0.1"), (["--server.address", "localhost"], "localhost")])
def test_it_serves_on_localhost_unless_told_otherwise(monkeypatch, flags, address):
    options_passed = {}
    monkeypatch.setattr(cli.main_run, "callback", lambda **options: options_passed.update(options))
    monkeypatch.setattr("sys.argv", ["descent-lab", *flags])
    with pytest.raises(SystemExit, match="0"):
        launch.main()
    assert options_passed["server_address"] == address
    assert options_passed["server_fileWatcherType"] == "none"
    assert options_passed["target"].endswith("launch.py")


def fetch_path(server, path, **headers):
    """Return the status, the headers and the undecoded body."""
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request(
            "GET", f"/course/lab/{path}", headers={name.replace("_", "-"): value for name, value in headers.items()}
        )
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@pytest.mark.parametrize(
    ("accepted", "coding", "decompress"),
    [("gzip, deflate", "gzip", gzip.decompress), ("gzip, deflate, br, zstd", "zstd", zstd.decompress)],
)
def test_each_script_and_style_sheet_is_compressed_and_keeps_its_headers(launcher, accepted, coding, decompress):
    paths = re.findall(r'"\./(static/(?:js|css)/[^"]+)"', fetch_path(launcher, "")[2].decode())
    assert len(paths) >= 2
    for path in [*paths, "app/static/player.js", "app/static/player.css"] * 2:
        _, plain_headers, plain = fetch_path(launcher, path)
        status, headers, body = fetch_path(launcher, path, accept_encoding=accepted)
        assert (status, headers["content-encoding"], plain_headers["content-encoding"]) == (200, coding, None)
        assert decompress(body) == plain
        assert "Accept-Encoding" in headers["vary"]
        assert [headers[name] for name in ("content-type", "cache-control")] == [
            plain_headers[name] for name in ("content-type", "cache-control")
        ]


def test_a_missing_file_and_a_range_are_answered_by_streamlit(launcher):
    assert fetch_path(launcher, "app/static/missing.js", accept_encoding="gzip")[0] == 404
    assert fetch_path(launcher, "static/js/missing.js", accept_encoding="gzip")[1]["content-encoding"] is None
    status, _, body = fetch_path(launcher, "app/static/player.js", accept_encoding="gzip", range="bytes=0-9")
    assert (status, len(body)) == (206, 10)


def test_simultaneous_requests_compress_a_file_once():
    inner_paths, bodies = [], []

    async def serve_script(scope, receive, send):
        inner_paths.append(scope["path"])
        await Response("let x;", media_type="text/javascript")(scope, receive, send)

    async def record_body(message):
        bodies.extend([message["body"]] if "body" in message else [])

    async def request_all():
        cache = CompressedAssetCache(serve_script)
        scope = {"type": "http", "method": "GET", "path": "/static/js/a.js", "headers": [(b"accept-encoding", b"gzip")]}
        await asyncio.gather(*(cache(scope, None, record_body) for _ in range(20)))

    asyncio.run(request_all())
    assert inner_paths == ["/static/js/a.js"]
    assert [gzip.decompress(body) for body in bodies] == [b"let x;"] * 20
