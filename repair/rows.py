"""Rows of broken programs, with every row and field kept."""

from collections.abc import Mapping
from typing import NamedTuple

from ..files import Place as Place
from ..files import Warn as Warn
from ..files import json_lines
from ..files.json_lines import Row as Row
from ..files.json_lines import is_json_lines as is_json_lines
from ..files.json_lines import require_writable as require_writable
from ..files.json_lines import write_rows as write_rows
from ..pipeline.sources.columns import field_of as field_of
from ..pipeline.sources.columns import find_column, map_columns, plain
from ..pipeline.sources.options import ReadOptions
from ..schemas import Drop, Language
from ..syntax.languages import guess_language, language_named


class BrokenProgram(NamedTuple):
    """A broken program, and its author's own fix if that is known."""

    id: str
    code: str
    language: Language
    fixed: str | None = None


def read_rows(place: Place) -> list[tuple[int, Row | Drop]]:
    return list(json_lines.read_rows(place))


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


def id_text(value: object) -> str:
    """So that 7, 7.0 and "7" are one id."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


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
