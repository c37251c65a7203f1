"""JSON Lines in and out, with every row and field kept."""

import bz2
import gzip
import json
import lzma
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from ..files.folder import Folder
from ..pipeline.sources.columns import find_column, map_columns, plain
from ..pipeline.sources.json_lines import NotJsonLinesError, json_rows
from ..pipeline.sources.options import ReadOptions
from ..pipeline.sources.parts import naming_damage
from ..schemas import Drop, Language, RepairforgeError
from ..syntax.languages import guess_language, language_named

Place = str | os.PathLike[str]
Row = dict[str, Any]
Warn = Callable[[str], None]
_SUFFIXES = (".jsonl", ".ndjson", ".json")
_CODECS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}


class BrokenProgram(NamedTuple):
    """A broken program, and its author's own fix if that is known."""

    id: str
    code: str
    language: Language
    fixed: str | None = None


def is_json_lines(place: Place) -> bool:
    name = PurePath(place).name.lower()
    return (PurePath(name).stem if _codec(name) else name).endswith(_SUFFIXES)


def read_rows(place: Place) -> list[tuple[int, Row | Drop]]:
    """Each line's number with its object, or with what is wrong with it."""
    folder, name = _split(place)
    if not folder.exists(name):
        raise RepairforgeError(f"{place} does not exist.")
    with folder.open(name) as stream, naming_damage(str(place)):
        codec = _codec(name)
        rows = list(json_rows(codec.open(stream) if codec else stream, str(place)))
    if rows and all(isinstance(row, Drop) for _, row in rows):
        raise NotJsonLinesError(str(place))
    return rows


def read_cases(
    place: Place, columns: Mapping[str, str] | None = None
) -> list[tuple[Row | Drop, BrokenProgram | str]]:
    """Each row with its program, or with the reason why it has none."""
    rows = read_rows(place)
    spelled = {plain(name): name for _, row in rows if isinstance(row, dict) for name in row}
    names = list(spelled.values())
    columns = dict(columns or {})
    fixed = find_column(columns.pop("fixed"), names, str(place)) if "fixed" in columns else "fixed"
    options = ReadOptions(columns=columns)
    fields = map_columns(names, str(place), options) | {"fixed": fixed} if rows else {}
    return [(row, _case(row, fields, f"{place}:{number}", number)) for number, row in rows]


def field_of(row: Row, name: str) -> Any:
    """The value under `name`, in any letter case; None if there is none."""
    return row.get(name, next((row[key] for key in row if plain(key) == plain(name)), None))


def id_text(value: object) -> str:
    """So that 7, 7.0 and "7" are one id."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def require_writable(place: Place) -> None:
    """Fail before the work, not after it."""
    folder, name = _split(place)
    if folder.is_local and os.path.isdir(folder.path(name)):
        raise RepairforgeError(f"{place} is a folder. Name a file, such as repaired.jsonl.")
    if not _is_device(place):
        trial = f".{name}.{os.getpid()}"
        folder.write(trial, b"")
        folder.remove(trial)


def write_rows(place: Place, rows: Iterable[Row]) -> None:
    folder, name = _split(place)
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    # A lone surrogate becomes the JSON escape that it was read from.
    content = text.encode(errors="backslashreplace")
    if _is_device(place):
        with open(place, "wb") as device:  # A rename would replace /dev/stdout itself.
            device.write(content)
    else:
        folder.write(name, codec.compress(content) if (codec := _codec(name)) else content)


def _is_device(place: Place) -> bool:
    return os.fspath(place) == "/dev/stdout" or (
        os.path.exists(place) and not os.path.isfile(place)
    )


def _codec(name: str) -> Any:
    return _CODECS.get(PurePath(name).suffix.lower())


def _split(place: Place) -> tuple[Folder, str]:
    parent, _, name = Folder.at(place).url.rpartition("/")
    return Folder.at(parent or "/"), name


def _case(row: Row | Drop, fields: dict[str, str], place: str, number: int) -> BrokenProgram | str:
    if isinstance(row, Drop):
        return row.message
    given = {field: field_of(row, name) for field, name in fields.items()}
    if not isinstance(code := given["code"], str):
        return f"{place}: it has no code"
    named = str(given.get("language") or "").strip()
    language = language_named(named) if named else guess_language(code)
    if language is None:
        return f"{place}: its language, {named[:40]!r}, is not C or C++"
    name = id_text(number if given.get("id") is None else given["id"])
    return BrokenProgram(
        name, code, language, given["fixed"] if isinstance(given["fixed"], str) else None
    )
