"""Turns what a reader found into a `Program`, or says why it is none."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...files.encoding import nul_advice, with_escapes, with_replacements
from ...schemas import Drop, Program, content_hash, normalize_text
from ...syntax import blank_comments
from ...syntax.languages import guess_language, language_named
from .options import ReadOptions

IGNORED_FILE, COMPILES = "ignored_file", "compiles"
SIGN_OF_CODE = re.compile(r"[;{}]|#\s*include")
_LONGEST_FIELD = 1 << 16
_PROGRAM_FIELDS = ("code", "fixed")
_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "eval"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


class Judgement(NamedTuple):
    """A data set's verdict: why a program was not accepted, and if it is known to compile."""

    rejection: str | None
    compiles: bool = False


ACCEPTED, UNJUDGED = Judgement(None, compiles=True), Judgement(None)


class Record(NamedTuple):
    """`fields` has the names in `options.FIELDS`. `place` is a file and, in a table, a line."""

    place: str
    fields: Mapping[str, object]
    kept: Mapping[str, object] = {}
    judgement: Judgement = UNJUDGED


def malformed(place: str, problem: str) -> Drop:
    return Drop(place, "malformed", f"{place}: {problem}")


def to_program(
    record: Record | Drop, source: str, options: ReadOptions, *, broken: bool = False
) -> Program | Drop:
    """With `broken`, it is the programs that fail to compile that are wanted.

    A pair is both kinds at once: `code` has its fix, and `broken` the program that fails.
    """
    found = record if isinstance(record, Drop) else _convert(record, options, broken)
    if options.anonymize:
        found = _anonymized(found)
    if isinstance(found, Drop):
        return Drop(with_escapes(found.id), found.reason, with_escapes(found.message), source)
    return replace(found, source=source)


def program_text(code: str | bytes, name: str, place: str, options: ReadOptions) -> str | Drop:
    """A program as a corpus stores it, with U+FFFD for bytes that are not text in the encoding."""
    if len(code) > most_saved_bytes(options):
        return too_large(name, place, options.max_bytes)
    text = code.decode(options.encoding, "replace") if isinstance(code, bytes) else code
    text = normalize_text(with_replacements(text))
    if "\0" in text:
        return Drop(name, "malformed", f"{place}: {nul_advice(text)}")
    return (
        text
        if len(text.encode()) <= options.max_bytes
        else too_large(name, place, options.max_bytes)
    )


def most_saved_bytes(options: ReadOptions) -> int:
    """No larger file is within --max-bytes, even if it is all CRLF line ends in UTF-32."""
    return 8 * options.max_bytes + 4


def _convert(record: Record, options: ReadOptions, broken: bool) -> Program | Drop:
    fields = record.fields
    given = {name: _text(value) for name, value in fields.items() if name not in _PROGRAM_FIELDS}
    for field in (field for field, text in given.items() if text and len(text) > _LONGEST_FIELD):
        return malformed(record.place, f"its {field} is over {_LONGEST_FIELD:,} characters")
    name = given.get("id") or with_escapes(record.place)
    named = given.get("language")
    language = language_named(named) if named else None
    if broken and record.judgement.compiles:
        return Drop(name, COMPILES, record.judgement.rejection or "accepted")
    if named and not language:
        return Drop(name, "other_language", named)
    fix = None if options.pairs is False else _fix_in(fields.get("fixed"))
    if record.judgement.rejection and options.accepted_only and not (broken or fix):
        return Drop(name, "not_accepted", record.judgement.rejection)
    code = fields.get("code")
    if not isinstance(code, str | bytes):
        return malformed(record.place, "it has no code" if code is None else "its code is not text")
    if isinstance(code := program_text(code, name, record.place, options), Drop):
        return code
    if options.pairs and not fix:
        return Drop(name, "no_fix", f"{record.place}: it has no program under `fixed`")
    fixed = program_text(fix, name, record.place, options) if fix else None
    if isinstance(fixed, Drop):
        return fixed
    kept = json.dumps(record.kept, ensure_ascii=False, default=str) if record.kept else None
    split = given.get("split")
    if split and split.lower() not in _SPLIT_NAMES:
        return malformed(record.place, f"its split {split!r} is not train, validation or test")
    return Program(
        id=given.get("id") or (content_hash(code, fixed) if fixed else content_hash(code)),
        code=fixed or code,
        broken=code if fixed else None,
        language=language or guess_language(fixed or code),
        problem=_problem_in(name, options) or given.get("problem"),
        license=given.get("license") or options.license,
        split=_SPLIT_NAMES[split.lower()] if split else None,
        metadata=kept and with_replacements(kept),
    )


def _fix_in(cell: object) -> str | bytes | None:
    """A column of that name may also hold a date, or `yes`."""
    if not isinstance(cell, str | bytes):
        return None
    return (
        cell
        if SIGN_OF_CODE.search(cell if isinstance(cell, str) else cell.decode("latin-1"))
        else None
    )


def too_large(name: str, place: str, limit: int) -> Drop:
    return Drop(name, "too_large", f"{place}: over the limit of {limit:,} bytes")


def _text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, list):  # Of licences, all of which may apply.
        value = " AND ".join(dict.fromkeys(map(str, value)))
    return (
        None if value is None else with_escapes(str(value).strip()).replace("\0", "\\x00") or None
    )


def _problem_in(name: str, options: ReadOptions) -> str | None:
    match = re.search(options.problem_from, name) if options.problem_from else None
    return match[1 if match.re.groups else 0] if match else None


def _anonymized(found: Program | Drop) -> Program | Drop:
    if isinstance(found, Drop):
        hidden = content_hash(with_escapes(found.id))
        return Drop(
            hidden,
            found.reason,
            with_escapes(found.message).replace(with_escapes(found.id), hidden),
        )
    # With the text in the hash, a list of students' names is not enough to undo it.
    return replace(
        found,
        id=content_hash(found.id, found.code),
        code=blank_comments(found.code),
        broken=found.broken and blank_comments(found.broken),
    )
