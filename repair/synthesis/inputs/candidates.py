"""A translator's ranked guesses at each line, and the programs that they belong to."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....files import Place
from ....files.encoding import UTF8
from ....files.json_lines import read_objects
from ....schemas import RepairforgeError
from .spoc import Annotated, read_spoc

_LONGEST_RECORD, _LONGEST_CANDIDATE = 1 << 26, 1 << 13
_SHAPE = "Each record needs `id`, and `candidates` and `scores` with one list for each line."


class Candidate(NamedTuple):
    """`cost` is a negative log-probability."""

    text: str
    cost: float


class Translated(NamedTuple):
    program: Annotated
    candidates: tuple[tuple[Candidate, ...], ...]


class Translations(NamedTuple):
    """`skipped` holds the ids of programs that have no candidates."""

    programs: list[Translated]
    skipped: list[str]


def read_translations(table: Place, candidates: Place, encoding: str = UTF8) -> Translations:
    """The table's programs with their candidates, in the table's order."""
    programs = {program.id: program for program in read_spoc(table, encoding)}
    found: dict[str, Translated] = {}
    for place, record in read_objects(candidates, _LONGEST_RECORD):
        name = record.get("id")
        if not isinstance(name, str) or name not in programs:
            raise RepairforgeError(
                f"{place}: the id {name!r} is not in {table}.\n"
                "Ids are subid-probid-workerid, the worker as a plain integer."
            )
        if name in found:
            raise RepairforgeError(f"{place}: {name} appears twice. Keep one record for each id.")
        found[name] = Translated(programs[name], _ranked(record, programs[name], place))
    if not found:
        raise RepairforgeError(f"{candidates} has no records. {_SHAPE}")
    found = {name: one for name, one in found.items() if not _is_untranslated(one)}
    skipped = [name for name in programs if name not in found]
    return Translations([found[name] for name in programs if name in found], skipped)


def _is_untranslated(one: Translated) -> bool:
    return not any(one.candidates) and any(line.pseudocode for line in one.program.lines)


records = read_objects


def _ranked(
    record: dict[str, Any], program: Annotated, place: str
) -> tuple[tuple[Candidate, ...], ...]:
    for field in ("candidates", "scores"):
        lists = record.get(field)
        if not isinstance(lists, list) or not all(isinstance(one, list) for one in lists):
            raise RepairforgeError(f"{place}: `{field}` is not a list of lists. {_SHAPE}")
        if len(lists) != len(program.lines):
            raise RepairforgeError(
                f"{place}: {program.id} has {len(program.lines)} lines in the table but "
                f"{len(lists)} in `{field}`.\nGive a list for every line, given lines included."
            )
    lines = zip(program.lines, record["candidates"], record["scores"], strict=True)
    return tuple(
        _line(texts, costs, f"{place}: line {number} of {program.id}") if line.pseudocode else ()
        for number, (line, texts, costs) in enumerate(lines)
    )


def _line(texts: Sequence[Any], costs: Sequence[Any], place: str) -> tuple[Candidate, ...]:
    if len(texts) != len(costs):
        raise RepairforgeError(f"{place} has {len(texts)} candidates but {len(costs)} scores.")
    if not all(isinstance(text, str) and len(text) <= _LONGEST_CANDIDATE for text in texts):
        raise RepairforgeError(
            f"{place}: each candidate must be text of at most {_LONGEST_CANDIDATE:,} characters."
        )
    # Rounding can leave a certain candidate a little below 0.
    if not all(type(cost) in (int, float) and -0.01 <= cost < math.inf for cost in costs):
        raise RepairforgeError(
            f"{place}: each score must be a negative log-probability, a finite number from 0 up."
        )
    texts = [text.encode(errors="replace").decode() for text in texts]
    return tuple(map(Candidate, texts, costs))
