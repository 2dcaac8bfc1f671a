"""An imported file, with its parsed table and the compressed copy from which that can be parsed again."""

import base64
import hashlib
import zlib
from dataclasses import dataclass, field, replace

from core import InputError
from core.table import Choices, Table, open_table

MAX_STORED_LENGTH = 1_500_000
"""The characters of browser storage for the points, their file and the undo history together."""
_MAX_COMPRESSIBLE_BYTES = 6 * 2**20


@dataclass(eq=False)
class SourceFile:
    """A file, or pasted text. All versions that were read from it share one instance."""

    name: str
    digest: str
    layout_digest: str
    """The digest of its sheet and column names."""
    is_pasted: bool = False
    compressed: str = field(default="", repr=False)
    """Its content, deflated and in base64. Empty if that is too long for browser storage."""
    table: Table | None = None
    """The table for the latest choices. None after eviction or a reload."""

    def load_table(self, choices: Choices) -> Table | None:
        """Return None if only the user has the file now. The caller holds `MemoryBudget.large_job_lock`."""
        self.table = self.table.with_choices(choices) if self.table else self._parse_compressed(choices)
        return self.table

    def _parse_compressed(self, choices: Choices) -> Table | None:
        try:
            content = zlib.decompressobj().decompress(base64.b64decode(self.compressed), _MAX_COMPRESSIBLE_BYTES)
            return open_table(content, self.name, choices) if compute_digest(content) == self.digest else None
        except InputError, ValueError, zlib.error:
            return None


def compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def parse_file(
    name: str, content: bytes, is_pasted: bool, previous: SourceFile | None, previous_choices: Choices
) -> tuple[SourceFile, Table]:
    """`previous_choices` carry over if the file is `previous`, or has its name and columns with other rows."""
    digest = compute_digest(content)
    if previous and digest == previous.digest:
        table, layout_digest = open_table(content, name, previous_choices), previous.layout_digest
    else:
        table = open_table(content, name)
        layout_digest = compute_digest(repr((table.sheets, table.columns)).encode())
        if previous and not is_pasted and (name, layout_digest) == (previous.name, previous.layout_digest):
            table = table.with_choices(replace(previous_choices, first=None, last=None, answers=()))
    compressed = base64.b64encode(zlib.compress(content)).decode() if len(content) <= _MAX_COMPRESSIBLE_BYTES else ""
    compressed = compressed if len(compressed) < MAX_STORED_LENGTH else ""
    return SourceFile(name, digest, layout_digest, is_pasted, compressed, table), table
