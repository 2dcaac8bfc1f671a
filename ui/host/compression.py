"""ASGI middleware that serves scripts and style sheets compressed. Streamlit sends its own uncompressed."""

import asyncio
import gzip
import re
from collections.abc import Callable
from compression import zstd
from functools import partial

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ASSET_PATH = re.compile(r"/(?:static/js|static/css|app/static)/[\w.-]+\.(?:js|css)$")
_CONDITIONAL_HEADERS = ("range", "if-none-match", "if-modified-since")
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "zstd": partial(zstd.compress, level=12),
    "gzip": partial(gzip.compress, compresslevel=9),
}
"""By content coding, best first. Browsers accept zstd only over HTTPS and from localhost."""


class CompressedAssetCache:
    """Compresses each file on its first request, and then serves it from memory until the process ends."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._responses: dict[tuple[str, str], Response] = {}
        self._lock = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        key = _get_cache_key(scope)
        if key and key not in self._responses:
            async with self._lock:
                if key not in self._responses and (response := await self._compress_asset(scope, receive, key[1])):
                    self._responses[key] = response
        await (self._responses.get(key, self._app) if key else self._app)(scope, receive, send)

    async def _compress_asset(self, scope: Scope, receive: Receive, coding: str) -> Response | None:
        """Return None if there is no such file, for which Streamlit sends an error or its HTML page."""
        messages: list[Message] = []

        async def record_message(message: Message) -> None:
            messages.append(message)

        await self._app({**scope, "headers": []}, receive, record_message)
        start, *chunks = messages
        headers = MutableHeaders(raw=start["headers"])
        if start["status"] != 200 or headers["content-type"].startswith("text/html"):
            return None
        del headers["content-length"], headers["accept-ranges"]
        headers["content-encoding"] = coding
        headers.add_vary_header("Accept-Encoding")
        body = await asyncio.to_thread(_COMPRESSORS[coding], b"".join(chunk["body"] for chunk in chunks))
        return Response(body, headers=headers)


def _get_cache_key(scope: Scope) -> tuple[str, str] | None:
    """Return the file and the content coding, if `scope` asks for the whole of an asset and accepts compression."""
    if scope.get("method") != "GET" or not (match := _ASSET_PATH.search(scope["path"])):
        return None
    headers = Headers(scope=scope)
    if any(name in headers for name in _CONDITIONAL_HEADERS):
        return None
    return next(((match[0].lower(), name) for name in _COMPRESSORS if name in headers.get("accept-encoding", "")), None)
