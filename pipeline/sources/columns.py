"""Works out which of a table's columns holds what."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...schemas import RepairforgeError
from .options import ReadOptions

# In order of preference, spelled as `plain` spells them.
_USUAL_NAMES = {
    "code": ("code", "sourcecode", "source", "content", "solution", "program"),
    "fixed": ("fixed", "fixedcode"),
    "id": ("id", "programid", "submissionid", "codeid", "path", "filename"),
    "language": ("language", "lang", "programminglanguage"),
    "problem": ("problem", "problemid", "taskid", "task"),
    "license": ("license", "licence", "licenses", "licences"),
    "split": ("split",),
}


class NoProgramsError(RepairforgeError):
    """A file is no table of programs. In a folder, that only means that it is some other file."""


class NoCodeColumnError(NoProgramsError):
    def __init__(self, file: str, found: Iterable[str]) -> None:
        super().__init__(
            f"{file}: no column holds the code. Its columns are: {_listed(found)}.\n"
            "Name the one that does with --column code=NAME."
        )


def plain(name: str) -> str:
    """A column's name without letter case, spaces, `_` or `-`."""
    return re.sub(r"[\s_-]", "", name).lower()


def field_of(row: Mapping[str, Any], name: str) -> Any:
    """The value under `name`, in any letter case; None if there is none."""
    if name in row:
        return row[name]
    return next((row[key] for key in row if plain(key) == plain(name)), None)


def has_code_column(names: Iterable[str], options: ReadOptions) -> bool:
    wanted = [options.columns["code"]] if "code" in options.columns else _USUAL_NAMES["code"]
    return not {*map(plain, names)}.isdisjoint(map(plain, wanted))


def count_fields(names: Iterable[str], options: ReadOptions) -> int:
    """How many of the fields have a column."""
    present = set(map(plain, names))
    spellings = _USUAL_NAMES | {field: (plain(name),) for field, name in options.columns.items()}
    return sum(not present.isdisjoint(usual) for usual in spellings.values())


def map_columns(names: Iterable[str], file: str, options: ReadOptions) -> dict[str, str]:
    """The column for each field that the table has."""
    names = list(names)
    if not has_code_column(names, options):
        raise NoCodeColumnError(file, names)
    mapping = {field: find_column(name, names, file) for field, name in options.columns.items()}
    for field, usual in _USUAL_NAMES.items():
        found = [name for wanted in usual for name in names if plain(name) == wanted]
        found = [name for name in found if name not in mapping.values()]
        if field in mapping or not found:
            continue
        # Beside `code`, a `source` says where the code is from. Any other two might both be it.
        rivals = [name for name in found if plain(name) == field] or found
        if field == "code" and len(rivals) > 1:
            raise RepairforgeError(
                f"{file}: the code could be in {' or '.join(rivals)}. Its columns are: "
                f"{_listed(names)}.\nChoose one with --column code=NAME."
            )
        mapping[field] = found[0]
    return mapping


def find_column(wanted: str, names: list[str], file: str) -> str:
    """The column that the user means by `wanted`."""
    for name in sorted(names, key=lambda name: name != wanted):
        if plain(name) == plain(wanted):
            return name
    raise RepairforgeError(f"{file} has no column {wanted!r}. Its columns are: {_listed(names)}.")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:30]) or "none"
