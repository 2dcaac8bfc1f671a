"""In a clone, `descent_lab.core` is an alias of `core`, not a second copy. The wheel omits this file."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_PREFIX = "descent_lab."
_PACKAGES = ("core", "ui", "launch")


class _AliasImporter(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        top_level_name = name.removeprefix(_PREFIX)
        is_alias = name.startswith(_PREFIX) and top_level_name.partition(".")[0] in _PACKAGES
        return ModuleSpec(name, self) if is_alias and find_spec(top_level_name) else None

    def exec_module(self, module: ModuleType) -> None:
        import_module(module.__name__.removeprefix(_PREFIX))
        # Alias every loaded submodule. Importing `a.b` again later would overwrite a function `b` that `a` exports.
        for name, loaded_module in list(sys.modules.items()):
            if name.partition(".")[0] in _PACKAGES:
                sys.modules[_PREFIX + name] = loaded_module


def install_aliases() -> None:
    sys.meta_path.insert(0, _AliasImporter())
