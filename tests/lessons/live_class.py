"""A live class with no browser: one server's rooms, a lecturer's tab and phones."""

import json
import secrets

import msgspec

from tests.support import HeadlessClient, flatten_payload
from ui.classroom.directory import RoomDirectory
from ui.host.request_handler import RequestHandler
from ui.session.memory_budget import MemoryBudget
from ui.session.session import Session
from ui.session.uploads import UploadQueue

JOIN_URL = "http://192.0.2.7:8501/join"


class LiveServer:
    """What all sessions share. `now` is its clock."""

    def __init__(self, **budget_options):
        self.now = 0.0
        self.budget = MemoryBudget(**budget_options)
        self.rooms = RoomDirectory(self.budget, lambda: self.now, sleep=lambda _seconds: None)

    def create_handler(self, network="", data=None):
        return RequestHandler(Session(self.budget, UploadQueue(), data), self.rooms, network)


class Projector(HeadlessClient):
    def __init__(self, server, link="teach", data=None, join_url=JOIN_URL):
        self.join_url = join_url
        super().__init__(link, data)
        self.connect_to(server, data)

    def connect_to(self, server, data=None):
        self.server, self.handler = server, server.create_handler("lecturer", data)
        return self.send("open")

    def build_request(self, action, value=None, is_final=True):
        request = super().build_request(action, value, is_final) | {"join_url": self.join_url}
        return request | {"command": {"kind": "renew"}} if action == "renew" else request

    def start_class(self, deck=""):
        self.send("start-class", deck)
        assert not self.error
        self.code = self.live["invitation"]["code"]
        return self

    @property
    def live(self):
        return self.result["live"]

    def advance_poll(self, *actions):
        for action in actions:
            self.send(action, self.live["poll"]["round_id"])
            assert not self.error
        return self

    def get_counts(self):
        return self.send("open").live["counts"]


class Phone:
    """`received` has the bytes of every message that the server has sent to it."""

    def __init__(self, server, code, network="", token=None):
        self.handler, self.code, self.token = server.create_handler(network), code, token or secrets.token_hex(12)
        self.received, self.update, self.scene = [], None, None
        self.follow_class()

    def follow_class(self, response=None):
        page_id = self.update["page_id"] if self.update else ""
        command = {"kind": "follow", "code": self.code, "token": self.token, "page_id": page_id, "response": response}
        event = {"id": "1", "command": command, "route": {"page": "join"}}
        self.received.append(msgspec.json.encode(self.handler.handle_request(event)))
        result = json.loads(self.received[-1])["result"]
        self.error = result["error"]
        self._apply_update(result.get("update"))
        return self

    def respond(self, choice=None, values=()):
        round_id = self.follow_class().update["poll"]["round_id"]
        return self.follow_class({"round_id": round_id, "choice": choice, "values": list(map(str, values))})

    def receive_feed(self):
        """Return whether the feed had a message."""
        if message := self.handler.student.wait_for_message():
            self.received.append(message)
            self._apply_update(json.loads(message))
        return bool(message)

    def _apply_update(self, update):
        self.update = update
        if update and update["page"]:
            self.scene = flatten_payload(update["page"])


def start_own_class(server, *links, data=None):
    """Start a class on a lecture that has the scene of each link."""
    projector = Projector(server, data=data)
    for link in links:
        page, _, query = link.partition("?")
        projector.route = {"page": page, "query": query, "typed_keys": None}
        assert not projector.send("open").send("add-scene", 0).error
    return projector.navigate("teach").start_class("mine")
