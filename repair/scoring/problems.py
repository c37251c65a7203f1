"""The programs to evaluate on: those of a corpus, of an `rl` export, or of any other source."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any, NamedTuple, TypeVar

from ...files import Place, Warn, json_lines
from ...files.corpus import Corpus
from ...files.folder import Folder
from ...files.json_lines import is_json_lines
from ...judge.programs import ROW_COLUMNS, BrokenProgram, is_exported_row
from ...llm.client import Message
from ...pipeline.corpus.export.folder import read_record
from ...schemas import Language, RepairforgeError
from ...schemas.manifest import MANIFEST, WORK
from ..rows import id_text, read_broken_programs
from ..single_step import no_rows

_Item = TypeVar("_Item")


class Problem(NamedTuple):
    """An exported row has its own `prompt`, and a corpus row its `program_id`."""

    program: BrokenProgram
    prompt: str | list[Message] | None = None
    program_id: str = ""


def is_corpus(place: Place) -> bool:
    folder = Folder.at(place)
    return not is_json_lines(place) and (folder.exists(MANIFEST) or folder.exists(WORK))


def read_problems(
    source: Place, split: str, columns: Mapping[str, str] | None, encoding: str, warn: Warn
) -> Iterator[Problem]:
    """`split` applies to a corpus, and to an export's folder."""
    if is_corpus(source):
        return _of_corpus(source, split)
    if not is_json_lines(source) and read_record(folder := Folder.at(source)):
        if not folder.exists(f"{split}.jsonl"):
            raise no_rows(source, split)
        return _of_export(f"{folder.url}/{split}.jsonl", encoding)
    if is_json_lines(source) and not columns and _is_exported(source, encoding):
        return _of_export(source, encoding)
    return map(Problem, read_broken_programs(source, columns, encoding, warn))


def choose(
    problems: Iterable[Problem], language: Language | None, limit: int | None, seed: int
) -> tuple[list[Problem], list[str]]:
    """A random sample, in the source's order; and the id of every program."""
    every = list(problems)
    chosen = [one for one in every if language in (None, one.program.language)]
    return sample_in_order(chosen, limit, seed), [one.program.id for one in every]


def sample_in_order(items: list[_Item], limit: int | None, seed: int) -> list[_Item]:
    if not limit or limit >= len(items):
        return items
    return [items[at] for at in sorted(Random(seed).sample(range(len(items)), limit))]


def _of_corpus(source: Place, split: str) -> Iterator[Problem]:
    corpus = Corpus(source)
    if not any(shard.rows for shard in corpus.shards(split)):
        raise no_rows(source, split)
    for row in corpus.rows(
        split, ("id", "source", "program_id", "error_line", "edits", *ROW_COLUMNS)
    ):
        yield Problem(
            BrokenProgram.of_row(row, corpus.headers(row["source"])), None, row["program_id"]
        )


def _is_exported(file: Place, encoding: str) -> bool:
    first = [row for _, row in islice(json_lines.read_rows(file, encoding), 1)]
    return any(isinstance(row, dict) and row.keys() >= set(ROW_COLUMNS) for row in first)


def exported_rows(
    file: Place, encoding: str, is_own: Callable[[Mapping[str, Any]], bool]
) -> Iterator[tuple[dict[str, Any], str]]:
    """Each row of an `rl` export's file, with an `id` that is text; and the export's folder."""
    export = Folder.holding(file)[0].url
    for number, row in json_lines.read_rows(file, encoding):
        if not isinstance(row, dict):
            raise RepairforgeError(f"{row.message}. Mend or remove that line.")
        if not is_own(row):
            raise RepairforgeError(
                f"{file}:{number} is not a row of `export --format rl`. "
                "Evaluate on such an export, or on the corpus."
            )
        yield row | {"id": id_text(row.get("id", number))}, export


def _of_export(file: Place, encoding: str) -> Iterator[Problem]:
    for row, export in exported_rows(file, encoding, is_exported_row):
        yield Problem(BrokenProgram.of_exported(row, export), row.get("prompt"))
