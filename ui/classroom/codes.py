"""A room's code, and the limit on wrong codes."""

import hashlib
import ipaddress
import unicodedata

from core import InputError
from core.text.formatting import format_message

CODE_ALPHABET = "BCDFGHJKMNPQRSTVWX23479"
"""No vowels, so that a code spells no word, and no two characters that look alike."""
CODE_LENGTH = 8
ATTEMPT_WINDOW_SECONDS = 60.0
MAX_TAB_ATTEMPT_COUNT, MAX_ADDRESS_ATTEMPT_COUNT = 10, 30


def derive_code(secret: str) -> str:
    """Only a tab that has `secret` can open a room under its code, even on a server that has lost all its state.

    scrypt makes it expensive to search for another secret with the same code.
    """
    digest = hashlib.scrypt(secret.encode(), salt=b"descent-lab room code", n=2**13, r=8, p=1, dklen=16)
    number, base = int.from_bytes(digest), len(CODE_ALPHABET)
    return "".join(CODE_ALPHABET[number // base**index % base] for index in range(CODE_LENGTH))


def normalise_code(text: str) -> str:
    """Remove spaces and hyphens, and convert to upper case. Raises `InputError` if the length is wrong."""
    code = "".join(unicodedata.normalize("NFKC", text).replace("-", " ").split()).upper()
    if len(code) != CODE_LENGTH:
        template = "A code has {length} letters and digits, and this one has {count}. Check it on the projector."
        raise InputError(format_message(template, length=CODE_LENGTH, count=len(code)))
    return code


def get_network_key(address: str | None) -> str:
    """Return the key that a client's attempts count under. One IPv6 client can use a whole /64 prefix."""
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))


class AttemptLog:
    """The distinct wrong codes of the last `ATTEMPT_WINDOW_SECONDS`.

    A repeated code counts once, so a class that retries its own code after a restart stays within the limit.
    """

    def __init__(self, max_count: int) -> None:
        self._max_count = max_count
        self._times: dict[str, float] = {}

    def allows_attempt(self, code: str, now: float) -> bool:
        self._times = {key: time for key, time in self._times.items() if now - time < ATTEMPT_WINDOW_SECONDS}
        return code in self._times or len(self._times) < self._max_count

    def record_failure(self, code: str, now: float) -> None:
        self._times[code] = now
