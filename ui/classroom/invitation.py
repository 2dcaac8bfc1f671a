"""How students reach a room: its QR code and address, and whether a phone can use them."""

import ipaddress
import itertools
from urllib.parse import urlsplit

import qrcode

from core.text.formatting import format_message
from ui.classroom.messages import Invitation

_LAUNCH_COMMAND = "descent-lab" if __name__.startswith("descent_lab.") else "python launch.py"
"""The wheel nests this package in `descent_lab`."""
_LOCAL_WARNING = (
    "Phones cannot reach this address, because {host} means this computer only. Start the app with this command, open "
    "the Network URL that it prints, and start the class there."
)


def build_invitation(code: str, join_url: str) -> Invitation:
    """`join_url` is the absolute URL of the page /join, as the lecturer's browser reaches it."""
    qr_code = qrcode.QRCode()
    qr_code.add_data(f"{join_url}?code={code}")
    matrix, url = qr_code.get_matrix(), urlsplit(join_url)
    warning = command = ""
    if _is_local_host(url.hostname or ""):
        warning = format_message(_LOCAL_WARNING, host=url.hostname)
        command = f"{_LAUNCH_COMMAND} --server.address 0.0.0.0"
    return Invitation(code, join_url, _trace_modules(matrix), len(matrix), warning, command)


def _is_local_host(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _trace_modules(matrix: list[list[bool]]) -> str:
    """Return an SVG path with one rectangle for each horizontal run of dark modules."""
    rectangles = []
    for y, row in enumerate(matrix):
        for is_dark, group in itertools.groupby(enumerate(row), key=lambda module: module[1]):
            columns = [x for x, _ in group]
            if is_dark:
                rectangles.append(f"M{columns[0]} {y}h{len(columns)}v1h-{len(columns)}z")
    return "".join(rectangles)
