"""Write the TypeScript types of the protocol from its msgspec structs: `python -m scripts.generate_protocol`.

A struct with subclasses becomes the union of them. In `Annotated[T, U]`, the type U describes T's JSON.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import NoneType
from typing import Annotated, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct, UnsetType
from msgspec.structs import fields
from numpy.typing import NDArray

from core.quadratic_cost import Array
from ui.host.protocol import Message, Request
from ui.scene.expression import Expression
from ui.scene.serialization import NodeReference, PagePayload

OUTPUT_PATH = Path(__file__).resolve().parent.parent / "frontend/src/protocol.ts"
ROOT_TYPES = (PagePayload, Request, Message)
_HEADER = "// Generated from the Python structs by scripts/generate_protocol.py. Run `make player` to update it."
_PRIMITIVES: dict[object, str] = {
    str: "string",
    bytes: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
}


class _Translator:
    def __init__(self) -> None:
        self.declarations: dict[str, str] = {}

    def translate_type(self, annotation: object) -> str:
        origin, args = get_origin(annotation), get_args(annotation)
        if annotation in _PRIMITIVES:
            return _PRIMITIVES[annotation]
        if annotation is Array or origin is NDArray:
            return "Array<number>"
        if annotation is Expression:
            return f"{self.translate_type(NodeReference)} | null"  # A NaN constant is encoded as null.
        if isinstance(annotation, TypeAliasType) or (isinstance(annotation, type) and issubclass(annotation, Struct)):
            return self._declare_type(annotation)
        if origin is Annotated:
            return self.translate_type(args[0] if isinstance(args[1], Meta) else args[1])
        if origin is Literal:
            return " | ".join(map(json.dumps, args))
        if origin is Union:
            return " | ".join(dict.fromkeys(self.translate_type(arg) for arg in args if arg is not UnsetType))
        if origin in (list, Sequence) or (origin is tuple and args[-1] is ...):
            return f"Array<{self.translate_type(args[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.translate_type, args))}]"
        if origin in (dict, Mapping):
            return f"{{ [key: string]: {self.translate_type(args[1])} }}"
        raise TypeError(f"{annotation!r} has no TypeScript equivalent.")

    def _declare_type(self, declared: TypeAliasType | type[Struct]) -> str:
        name = declared.__name__
        if name not in self.declarations:
            self.declarations[name] = ""  # Stops the recursion of a type that contains itself.
            if isinstance(declared, TypeAliasType):
                definition = self.translate_type(declared.__value__)
            elif declared.__subclasses__():
                definition = " | ".join(map(self.translate_type, _list_leaf_classes(declared)))
            else:
                definition = "{\n" + "".join(f"  {member};\n" for member in self._list_members(declared)) + "}"
            self.declarations[name] = f"export type {name} = {definition};"
        return name

    def _list_members(self, struct: type[Struct]) -> Iterator[str]:
        config, annotations = struct.__struct_config__, get_type_hints(struct, include_extras=True)
        if config.tag_field:
            yield f"{config.tag_field}: {json.dumps(config.tag)}"
        for field in fields(struct):
            optional_mark = "?" if config.omit_defaults and not field.required else ""
            yield f"{field.encode_name}{optional_mark}: {self.translate_type(annotations[field.name])}"


def _list_leaf_classes(base: type[Struct]) -> list[type[Struct]]:
    return [leaf for subclass in base.__subclasses__() for leaf in _list_leaf_classes(subclass)] or [base]


def generate_typescript(root_types: Sequence[object] = ROOT_TYPES) -> str:
    translator = _Translator()
    for root_type in root_types:
        translator.translate_type(root_type)
    return "\n\n".join([_HEADER, *translator.declarations.values()]) + "\n"


if __name__ == "__main__":
    OUTPUT_PATH.write_text(generate_typescript(), "utf-8")
