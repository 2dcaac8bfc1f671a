"""Scenes as one HTML file that needs no server and no network."""

import base64
import functools
import gzip
import html
import json
import re
from collections.abc import Sequence
from pathlib import Path

_STATIC_DIRECTORY = Path(__file__).parents[2] / "static"
SCRIPT = (_STATIC_DIRECTORY / "player.js").read_text("utf-8")
"""The bundle that `make player` builds. It defines `player.mount` and `player.play`."""
STYLES = json.dumps((_STATIC_DIRECTORY / "player.css").read_text("utf-8"))
"""The bundle's CSS, as a JavaScript string literal."""


def build_html_document(title: str, scenes: Sequence[bytes], deferred_scenes: Sequence[bytes] = ()) -> str:
    """Return a document that plays `scenes`, each of which is a `PagePayload` as JSON.

    `deferred_scenes` are compressed and come last, so that the player can start before they have arrived.
    """
    # "<" can only occur inside a JSON string, where its escape is equivalent and cannot end the script element.
    content = b",".join(scenes).decode().replace("<", "\\u003c")
    deferred = ""
    if deferred_scenes:
        encoded = _compress_bytes(b"[%b]" % b",".join(deferred_scenes))
        deferred = f'\n<script type="application/gzip" id="deferred-scenes">{encoded}</script>'
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{html.escape(title)}</title>
<body style="margin: 0">
<script type="application/json" id="scenes">[{content}]</script>
<script type="module" async>
{_build_loader()}
</script>{deferred}
</html>
"""


def _compress_bytes(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()


@functools.cache
def _build_loader() -> str:
    """Return a script that unpacks and starts the bundle. Compression halves it, even in base64."""
    program = f'{SCRIPT}\nplayer.play({STYLES}, JSON.parse(document.getElementById("scenes").textContent));'
    encoded = _compress_bytes(program.encode())
    licence_notices = "\n".join(re.findall(r"/\*!.*?\*/", SCRIPT, re.DOTALL))
    return f"""{licence_notices}
if (window.DecompressionStream) {{
  const bytes = Uint8Array.from(atob("{encoded}"), (character) => character.charCodeAt(0));
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text().then((text) => {{
    document.head.append(Object.assign(document.createElement("script"), {{ text }}));
  }});
}} else document.body.append("This browser is too old for Descent Lab. Use a current version.");"""
