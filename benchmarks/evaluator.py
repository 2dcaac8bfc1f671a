"""The player's evaluator in Node.js, with no drawing."""

import subprocess

import msgspec

from benchmarks.common import generate_data, print_heading, print_row
from scripts.harness import ROOT
from ui.host.request_handler import RequestHandler
from ui.lessons.registry import REGISTRY
from ui.session.session import Session
from ui.session.url_state import UrlState

_LONGEST = f"steps={10**12}&passes=1000"
_DRAGS = (
    ("descent", "", "alpha"),
    ("descent", _LONGEST, "alpha"),
    ("compare", _LONGEST, "theta0"),
    ("learning_rate", f"view=contours&{_LONGEST}", "theta0"),
    ("batch", f"view=stochastic&{_LONGEST}", "alpha"),
    ("beyond", "", "theta0"),
    ("beyond", _LONGEST, "theta0"),
    ("beyond", f"view=momentum&{_LONGEST}", "momentum_beta"),
    ("beyond", f"view=typed&{_LONGEST}", "start0"),
    ("beyond", f"view=valleys&{_LONGEST}", "start0"),
    ("beyond", f"view=saddle&{_LONGEST}", "start0"),
    ("beyond", "view=curved&racers=line_search,newton", "start0"),
    ("local_minima", _LONGEST, "start0.x"),
    ("local_minima", _LONGEST, "rate"),
)
"""The page, its query and the dragged variable."""


def report_evaluator() -> None:
    """Each drag is 120 frames in a new process, so its time includes compilation and garbage collection."""
    handler = RequestHandler(Session.create_standalone(generate_data(100)))
    print_heading("Evaluating one frame of a drag", "CPU, ms")
    for page, query, name in _DRAGS:
        url_state = UrlState.from_query(REGISTRY.schema, page, f"data=upload&{query}")
        request = msgspec.json.encode([handler.build_valid_page(url_state).to_payload(), name])
        output = subprocess.check_output(["node", ROOT / "frontend/tests/measure_evaluation.ts"], input=request)
        print_row(f"{page}?{query}, {name}", float(output))
