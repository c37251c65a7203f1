"""Turns what a reader found into a `Program`, or says why it is none."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...schemas import Drop, Program, content_hash, normalize_text
from ...syntax import blank_comments
from ...syntax.languages import guess_language, language_named
from .options import ReadOptions

IGNORED_FILE = "ignored_file"
_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "eval"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Record(NamedTuple):
    """`fields` has the names in `options.FIELDS`. `place` is a file and, in a table, a line."""

    place: str
    fields: Mapping[str, object]
    kept: Mapping[str, object] = {}
    rejection: str | None = None


def malformed(place: str, problem: str) -> Drop:
    return Drop(place, "malformed", f"{place}: {problem}")


def to_program(record: Record | Drop, source: str, options: ReadOptions) -> Program | Drop:
    found = record if isinstance(record, Drop) else _convert(record, options)
    if options.anonymize:
        found = _anonymized(found)
    if isinstance(found, Drop):
        return Drop(_encodable(found.id), found.reason, _encodable(found.message), source)
    return replace(found, source=source)


def _convert(record: Record, options: ReadOptions) -> Program | Drop:
    given = {name: _text(value) for name, value in record.fields.items() if name != "code"}
    name = given.get("id") or record.place
    named = given.get("language")
    language = language_named(named) if named else None
    if named and not language:
        return Drop(name, "other_language", named)
    if record.rejection and options.accepted_only:
        return Drop(name, "not_accepted", record.rejection)
    code = record.fields.get("code")
    if isinstance(code, bytes):
        code = code.decode(errors="surrogateescape")
    if not isinstance(code, str):
        return malformed(record.place, "it has no code" if code is None else "its code is not text")
    kept = json.dumps(record.kept, ensure_ascii=False, default=str) if record.kept else None
    if any(_NOT_TEXT.search(text) for text in (code, kept, *given.values()) if text):
        return Drop(name, "not_utf8", f"{record.place}: save it as UTF-8")
    code = normalize_text(code)
    if len(code.encode()) > options.max_bytes:
        return too_large(name, record.place, options.max_bytes)
    split = given.get("split")
    if split and split.lower() not in _SPLIT_NAMES:
        return malformed(record.place, f"its split {split!r} is not train, validation or test")
    return Program(
        id=given.get("id") or content_hash(code),
        code=code,
        language=language or guess_language(code),
        problem=_problem_in(name, options) or given.get("problem"),
        license=given.get("license") or options.license,
        split=_SPLIT_NAMES[split.lower()] if split else None,
        metadata=kept,
    )


def too_large(name: str, place: str, limit: int) -> Drop:
    return Drop(name, "too_large", f"{place}: over the limit of {limit:,} bytes")


def _text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None


def _problem_in(name: str, options: ReadOptions) -> str | None:
    match = re.search(options.problem_from, name) if options.problem_from else None
    return match[1 if match.re.groups else 0] if match else None


def _anonymized(found: Program | Drop) -> Program | Drop:
    if isinstance(found, Drop):
        hidden = content_hash(_encodable(found.id))
        return Drop(hidden, found.reason, found.message.replace(found.id, hidden))
    # With the text in the hash, a list of students' names is not enough to undo it.
    return replace(found, id=content_hash(found.id, found.code), code=blank_comments(found.code))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
