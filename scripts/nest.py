"""The wheel's build hook: nest the app in `descent_lab`, so that no `core`, `ui` or `pages` lands at the top level.

Streamlit runs a clone with `core` and `ui` at the top level, and the source imports them so. The wheel gets a copy in
which those imports start with `descent_lab.`. Every line keeps its number.
"""

import ast
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "descent_lab"
NESTED = ("core", "ui", "pages")
# Only these, so that .streamlit/secrets.toml stays out.
FILES = (f"{PACKAGE}/__init__.py", "streamlit_app.py", "launch.py", ".streamlit/config.toml")


def nest_imports(source: bytes, filename: str = "<source>") -> bytes:
    """Rewrite each `from core… import` and `from ui… import`. Other ways to import them raise `ValueError`."""
    lines = source.splitlines(keepends=True)
    positions = []
    for node in ast.walk(ast.parse(source, filename)):
        if isinstance(node, ast.ImportFrom) and not node.level and _is_nested(node.module or ""):
            positions.append((node.lineno, node.col_offset))
        elif isinstance(node, ast.Import | ast.Call) and any(map(_is_nested, _list_imported_names(node))):
            raise ValueError(
                f"{filename}, line {node.lineno}: the wheel cannot nest `{ast.unparse(node)}`. "
                "Write `from … import …`, or give import_module a relative name."
            )
    for line_number, column in sorted(positions, reverse=True):
        line = lines[line_number - 1]
        lines[line_number - 1] = line[:column] + re.sub(
            rb"from\s+", f"from {PACKAGE}.".encode(), line[column:], count=1
        )
    return b"".join(lines)


def _is_nested(module: str) -> bool:
    return module.partition(".")[0] in NESTED


def _list_imported_names(node: ast.Import | ast.Call) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return re.findall(r"^(?:importlib\.)?import_module\(f?'([\w.]+)", ast.unparse(node))


class NestingHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._staging_directory = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        root = Path(self.root)
        paths = [path for directory in (*NESTED, "static") for path in (root / directory).rglob("*") if path.is_file()]
        source_paths = [path for path in paths if "__pycache__" not in path.parts and not path.name.startswith(".")]
        for path in [*source_paths, *(root / name for name in FILES)]:
            name = path.relative_to(root).as_posix()
            content = path.read_bytes()
            copy = self._staging_directory / name.removeprefix(f"{PACKAGE}/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(nest_imports(content, name) if path.suffix == ".py" else content)
        build_data["force_include"][str(self._staging_directory)] = PACKAGE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._staging_directory)
