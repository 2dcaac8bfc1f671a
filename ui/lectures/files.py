"""A draft as a file and as the value of the URL key `deck`. Both hold the same JSON, and both are untrusted input."""

import base64
import json
import re
import zlib
from copy import replace

import msgspec

from core import InputError
from core.text.formatting import format_message
from ui.framework.lesson import LessonRegistry
from ui.lectures.draft import Draft
from ui.lectures.validation import parse_draft

FORMAT_NAME, FORMAT_VERSION = "descent-lab-lecture", 1
MAX_FILE_BYTES = 440_000
"""The undo history can hold two drafts of this size, so the last change can always be undone."""


def encode_file(draft: Draft) -> bytes:
    """Return indented JSON, with each column of data on one line. Raises `InputError` above `MAX_FILE_BYTES`."""
    content = re.sub(rb"\n +(?=[-\d])|(?<=\d)\n +(?=\])", b"", msgspec.json.format(_encode_json(draft))) + b"\n"
    _validate_size(content)
    return content


def decode_file(content: bytes, registry: LessonRegistry) -> Draft:
    _validate_size(content)
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        template = "It is damaged, or it is not a lecture: its JSON goes wrong at line {line}, column {column}."
        raise InputError(format_message(template, line=error.lineno, column=error.colno)) from None
    except ValueError, RecursionError:
        document = None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT_NAME:
        raise InputError(format_message("It is not a lecture that Descent Lab saved."))
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise InputError(format_message("It is damaged: it has no format version."))
    if version > FORMAT_VERSION:
        template = "It is from a newer Descent Lab. This one reads format version {version}, so update it first."
        raise InputError(format_message(template, version=FORMAT_VERSION))
    try:
        draft = msgspec.convert(document, Draft)
        validate_draft(draft, registry)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(format_message("It is damaged: {cause}.", cause=str(error)[:200])) from None
    return _rekey_datasets(draft)


def validate_draft(draft: Draft, registry: LessonRegistry) -> None:
    """Raise `InputError` if `draft` has an invalid value or is too large to save."""
    parse_draft(draft, registry)
    encode_file(draft)


def encode_deck(draft: Draft) -> str:
    return base64.urlsafe_b64encode(zlib.compress(_encode_json(draft), 9)).decode().rstrip("=")


def decode_deck(deck: str, registry: LessonRegistry) -> Draft:
    decompressor = zlib.decompressobj()
    try:
        content = decompressor.decompress(base64.urlsafe_b64decode(deck + "=="), MAX_FILE_BYTES + 1)
    except ValueError, zlib.error:
        content = b""
    _validate_size(content)
    if not decompressor.eof:
        raise InputError(format_message("It is damaged, or a part of the link was cut off."))
    return decode_file(content, registry)


def _rekey_datasets(draft: Draft) -> Draft:
    """Replace the file's names for its data sets with digests, which cannot collide in the undo history."""
    keys = {name: data.key for name, data in draft.datasets.items()}
    slides = (replace(slide, data_key=keys.get(slide.data_key, slide.data_key)) for slide in draft.slides)
    return draft.replace_slides(slides, {keys[name]: data for name, data in draft.datasets.items()})


def _encode_json(draft: Draft) -> bytes:
    return msgspec.json.encode({"format": FORMAT_NAME, "version": FORMAT_VERSION, **msgspec.to_builtins(draft)})


def _validate_size(content: bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        template = "A lecture with its data can be up to {limit} kB."
        raise InputError(format_message(template, limit=MAX_FILE_BYTES // 1000))
