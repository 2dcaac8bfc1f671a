"""Operations on a `HeadlessClient` that the tests of lectures and exports share."""

import base64
import json
import re

from tests.lessons.uploading import build_chunk
from tests.support import flatten_payload


def download_file(client, action):
    return base64.b64decode(client.send(action).result["file"]["content"])


def download_lecture(client):
    return json.loads(download_file(client, "save-lecture"))


def get_titles(client):
    return [slide["title"] for slide in download_lecture(client)["scenes"]]


def open_file(client, content, action="open-lecture", name="week.json"):
    return client.send("chunk", build_chunk(name, content) | {"action": action})


def add_scene(client, tick=0):
    client.tick = tick
    client.send("add-scene")
    client.tick = 0
    return client


def parse_exported_scenes(document):
    payloads = json.loads(re.search(r'id="scenes">(.*?)</script>', document, re.S)[1])
    return [flatten_payload(payload) for payload in payloads]
