"""Opening the Beyond page through a `HeadlessClient`, and querying its scene."""

from urllib.parse import urlencode

from tests.support import HeadlessClient


def open_beyond(user_data=None, **params):
    client = HeadlessClient(f"beyond?{urlencode(params | ({'data': 'upload'} if user_data else {}))}", user_data)
    assert not client.scene["notices"]
    return client


def get_verdict(client):
    return " ".join(item["text"] for item in client.scene["verdicts"])


def find_marks(client, label):
    return [mark for mark in client.scene["panels"][0]["marks"] if mark["label"] == label]
