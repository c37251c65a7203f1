"""Rows of broken programs, with every row and field kept."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from ..files import Place, Warn, json_lines
from ..files.encoding import UTF8
from ..files.json_lines import Row, is_json_lines
from ..files.program_text import MOST_BYTES
from ..judge.execution import ProgramTest
from ..judge.programs import BrokenProgram
from ..pipeline.sources import read_programs
from ..pipeline.sources.columns import field_of, find_column, map_columns, plain
from ..pipeline.sources.layouts import layout_of
from ..pipeline.sources.options import ReadOptions
from ..pipeline.sources.records import COMPILES, IGNORED_FILE
from ..schemas import Drop, Program
from ..syntax.languages import guess_language, language_named

_ROWS_PER_BATCH = 1000
_TEST_FIELDS = ("input", "output")
_UNWANTED = {COMPILES: "whose verdict is no compile error", "other_language": "in other languages"}


def read_cases(
    place: Place, columns: Mapping[str, str] | None = None, encoding: str = UTF8
) -> Iterator[tuple[Row | Drop, BrokenProgram | str]]:
    """Each row with its program, or with the reason why it has none."""
    rows = json_lines.read_rows(place, encoding)
    spelled: dict[str, str] = {}
    fields: dict[str, str] = {}
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        spelled |= {plain(name): name for _, row in batch if isinstance(row, dict) for name in row}
        if spelled or any(isinstance(row, dict) for _, row in batch):
            fields = _fields(list(spelled.values()), columns or {}, str(place)) | fields
        for number, row in batch:
            yield row, _case(row, fields, f"{place}:{number}", number)


def _fields(names: list[str], columns: Mapping[str, str], place: str) -> dict[str, str]:
    chosen = dict(columns)
    known = {
        field: find_column(chosen.pop(field), names, place) if field in chosen else field
        for field in ("fixed", "tests")
    }
    return map_columns(names, place, ReadOptions(columns=chosen)) | known


def read_broken_programs(
    source: Place,
    columns: Mapping[str, str] | None = None,
    encoding: str = UTF8,
    warn: Warn = lambda _: None,
) -> Iterator[BrokenProgram]:
    """The programs to repair in any source. A data set with verdicts gives its compile errors."""
    if is_json_lines(source) and not _has_layout(source, encoding):
        for row, case in read_cases(source, columns, encoding):
            if isinstance(case, str):
                warn(f"left out {case}")
                continue
            tests = isinstance(row, dict) and field_of(row, (columns or {}).get("tests", "tests"))
            if tests and tests != "[]" and not case.tests:
                warn(f"{case.id}: its tests are not run: each needs `input` and `output` as text")
            yield case
        return
    options = ReadOptions(columns=dict(columns or {}), max_bytes=MOST_BYTES, encoding=encoding)
    unwanted = Counter[str]()
    for found in read_programs([source], options, broken=True):
        if isinstance(found, Program):
            fixed = found.code if found.broken else None
            yield BrokenProgram(found.id, found.broken or found.code, found.language, fixed)
        elif found.reason in _UNWANTED:  # There may be millions.
            unwanted[found.reason] += 1
        elif found.reason != IGNORED_FILE:
            warn(f"left out {found.id} ({found.reason}): {found.message}")
    for reason, count in unwanted.items():
        warn(f"left out {count:,} {_UNWANTED[reason]}")


def _has_layout(place: Place, encoding: str) -> bool:
    rows = islice(json_lines.read_rows(place, encoding), 1)
    return any(isinstance(row, dict) and layout_of(row, ReadOptions()) for _, row in rows)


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
    fixed = given["fixed"] if isinstance(given["fixed"], str) else None
    return BrokenProgram(name, code, language, fixed, tests_of(given["tests"]))


def tests_of(given: object) -> tuple[ProgramTest, ...]:
    """A table may hold the list as JSON text. None is taken unless all can be read."""
    with suppress(ValueError, RecursionError):
        given = json.loads(given) if isinstance(given, str) else given
    tests = []
    for test in given if isinstance(given, list) else ():
        texts = [field_of(test, name) for name in _TEST_FIELDS] if isinstance(test, dict) else []
        # Some data sets list the outputs that are accepted.
        texts = [text[0] if isinstance(text, list) and len(text) == 1 else text for text in texts]
        if not texts or not all(isinstance(text, str) for text in texts):
            return ()
        tests.append(ProgramTest(*(text.encode(errors="replace") for text in texts)))
    return tuple(tests)
