"""A client without a browser, the registered views and questions, and queries on a scene."""

import itertools
import json
import re
import subprocess

import msgspec

from scripts.harness import ROOT
from ui.host.request_handler import RequestHandler
from ui.lessons.registry import REGISTRY
from ui.session.session import Session
from ui.session.url_state import UrlState

VIEWS = [(page, view) for page in REGISTRY.lessons for view in REGISTRY.lessons[page].views]
REGRESSION_VIEWS = [
    (page, view)
    for page, view in VIEWS
    if page in ("cost", "descent", "compare", "learning_rate", "batch")
    and REGISTRY.lessons[page].views[view].listing != "why"
]
DRAGGABLE_REGRESSION_VIEWS = [each for each in REGRESSION_VIEWS if each != ("learning_rate", "scaling")]
QUESTIONS = [(page, name) for page in REGISTRY.lessons for name in REGISTRY.lessons[page].questions]
FORMULAS = sorted(
    {owner.formula for lesson in REGISTRY.lessons.values() for owner in (lesson, *lesson.views.values())} - {""}
)
_REQUEST_IDS = itertools.count()


class HeadlessClient:
    """A client with no browser. It holds the route and the storage entries, and sends requests as the player does.

    `response` is the last response as JSON, and `result` is its result.
    """

    def __init__(self, link="", data=None, session=None):
        page, _, query = link.lstrip("/").partition("?")
        self.route = {"page": page or "descent", "query": query, "typed_keys": None}
        self.storage_entries, self.unsaved_keys, self.tick = {}, [], 0
        self.handler = RequestHandler(session or Session.create_standalone(data))
        self.send("open")

    def restart_server(self, session=None):
        self.handler = RequestHandler(session or Session.create_standalone())
        return self.send("open")

    def build_request(self, action, value=None, is_final=True):
        """`action` is "open", "seek", "navigate", "set", "chunk", or else the name of a control's action."""
        digests = {key: digest for key, (digest, _) in self.storage_entries.items()}
        return {
            "id": str(next(_REQUEST_IDS)),
            "command": _build_command(action, value, is_final),
            "route": self.route,
            "tick": self.tick,
            "storage": {"digests": digests, "unsaved_keys": self.unsaved_keys},
        }

    def send(self, action, value=None, is_final=True):
        return self.send_request(self.build_request(action, value, is_final))

    def send_request(self, request):
        self.response = json.loads(msgspec.json.encode(self.handler.handle_request(request)))
        result = self.response["result"]
        if result["kind"] == "missing_entries":
            texts = {key: self.storage_entries[key][1] for key in result["keys"]}
            return self.send_request(request | {"storage": request["storage"] | {"texts": texts}})
        self.result = result
        assert "went wrong" not in self.error
        assert result["kind"] != "failure", self.error
        self.storage_entries |= self.response["storage_updates"]
        if result["kind"] == "page":
            self.scene = flatten_payload(result["payload"])
            if result["history"] != "keep":
                self.route = result["route"]
        return self

    def navigate(self, page, view=""):
        return self.send("navigate", {"page": page, "view": view})

    @property
    def error(self):
        return self.result.get("error", "")

    @property
    def page(self):
        url_state = UrlState.from_query(REGISTRY.schema, *(self.route[key] for key in ("page", "query", "typed_keys")))
        return self.handler.build_valid_page(url_state)

    @property
    def context(self):
        return self.page.source.context

    @property
    def correct_choice(self):
        """The text of the choice that the open question marks as correct."""
        return self.scene["quiz"]["choices"][self.scene["quiz"]["correct_index"]]

    def evict_session(self):
        """Release all that the server may release between two requests."""
        while self.handler.session.evict_next():
            pass

    def evaluate_scene(self, tick=0, **changes):
        return evaluate_scenes([(self.scene, tick, changes)])[0]


def _build_command(action, value, is_final):
    match action:
        case "open":
            return {"kind": "open"}
        case "seek":
            return {"kind": "seek", "tick": value}
        case "navigate":
            return {"kind": "navigate", **value}
        case "set":
            return {"kind": "set", "values": _convert_to_json(value), "is_final": is_final}
        case "chunk":
            return {"kind": "chunk", **value}
    return {"kind": "action", "action": action, "value": _convert_to_json(value), "is_final": is_final}


def _convert_to_json(value):
    """Replace NumPy floats and tuples, which a browser cannot send."""
    return json.loads(json.dumps(value))


def flatten_payload(payload):
    """Return a `PagePayload` as one dictionary, with the fields of its scene and of its chrome."""
    return {**payload["scene"], **payload["chrome"], "nodes": payload["nodes"], "can_preview": payload["can_preview"]}


def run_command(*command, cwd=ROOT, stdin=None):
    """Return the standard output of `command`, which must succeed."""
    process = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def run_node_script(name, argument):
    """Run a script in frontend/tests, with JSON as its input and its output."""
    return json.loads(run_command("node", ROOT / "frontend/tests" / name, stdin=json.dumps(argument)))


def evaluate_scenes(cases):
    """Evaluate scenes with the player's own code. Each case is (scene, tick, dragged settings).

    In the result a text is a string, an expression is its value at that tick, and NaN and ±inf are None.
    """
    return run_node_script("evaluate_scenes.ts", cases)


def find_widgets(value, **fields):
    """Return every dictionary in `value`, a scene or a part of one, that has `fields`."""
    if isinstance(value, list):
        return [widget for element in value for widget in find_widgets(element, **fields)]
    if not isinstance(value, dict):
        return []
    matches = [value] if fields.items() <= value.items() else []
    return matches + find_widgets(list(value.values()), **fields)


def collect_strings(value):
    """Return every string in a scene, or in a part of one."""
    if isinstance(value, dict):
        return [
            text for key, item in value.items() if key not in ("share_link", "nodes") for text in collect_strings(item)
        ]
    if isinstance(value, list):
        return [text for item in value if not isinstance(item, float) for text in collect_strings(item)]
    return [value] if isinstance(value, str) else []


def extract_numbers(message):
    """Return the numbers in `message`, in order."""
    matches = re.findall(r"−?\d(?:,\d{3}|\d)*(?:\.\d+)?(?:e-?\d+)?", message)
    return [float(text.replace("−", "-").replace(",", "")) for text in matches]
