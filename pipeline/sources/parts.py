"""A part is the share of a source that one worker reads."""

import csv
import functools
import sqlite3
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from ...files import compression
from ...files.budget import Budget
from ...files.encoding import UTF8
from ...files.folder import Folder
from ...files.json_lines import json_rows
from ...schemas import Drop, Program
from .archives import archive_files, is_archive
from .codenet import Verdicts
from .files import File, is_hidden, read_file, table_reader
from .options import ReadOptions
from .records import IGNORED_FILE, Record, to_program

SAMPLES = Folder.at(Path(__file__).with_name("samples"))
_DAMAGE = (
    *(sqlite3.Error, csv.Error, pa.ArrowException, UnicodeError),
    *(tarfile.TarError, zipfile.BadZipFile, RuntimeError),
)


@dataclass(frozen=True, kw_only=True)
class Part:
    """Files below `folder`, or the `span` (bytes, row groups or members) of one.

    `passed_over` says why some of the files are not read. `stored` files hold records that were
    made before: gzipped JSON Lines of `Program` and `Drop`. `amend` is applied to each program
    with its place (its file, or if stored its id), and must be picklable.
    """

    source: str
    folder: Folder
    names: tuple[str, ...]
    span: range | None = None
    named: bool = False
    limit: int | None = None
    embedded: bool = False
    size: int = 0
    passed_over: Mapping[str, str] = field(default_factory=dict, hash=False)
    stored: bool = False
    amend: Callable[[Program, str], Program | Drop] | None = None


def read_part(
    part: Part, options: ReadOptions, *, broken: bool = False
) -> Iterator[Program | Drop]:
    """One `Program` or `Drop` for each record, and a `Drop` for each file that is ignored."""
    if part.stored:
        yield from (_amended(found, found.id, part) for found in _stored_records(part))
        return
    if part.embedded:  # A worker has its own copy, at its own path.
        part = replace(part, folder=SAMPLES)
        options = replace(options, license="Apache-2.0", encoding=UTF8)
    remaining = part.limit
    verdicts = functools.lru_cache(maxsize=4)(functools.partial(_verdicts, part.folder))
    for name in part.names:
        file = File(name, functools.partial(part.folder.open, name), verdicts)
        with naming_damage(name):
            budget = _budget(file, part, options)
            for record in _records(file, part, options, budget):
                budget.spend_records()
                found = to_program(record, part.source, options, broken=broken)
                if isinstance(record, Record):
                    found = _amended(found, record.place, part)
                yield found
                if remaining is not None and is_record(found) and not (remaining := remaining - 1):
                    return


def try_part(part: Part, options: ReadOptions) -> None:
    """Read the start of a part's one file, so that a mistake in it shows at once."""
    (name,) = part.names
    if not is_archive(name):
        next(read_part(part, options), None)
        return
    # A member's record could take a pass over the whole archive, for CodeNet's metadata.
    with naming_damage(name):
        next(archive_files(part.folder, name, options), None)


def is_record(found: Program | Drop) -> bool:
    return isinstance(found, Program) or found.reason != IGNORED_FILE


def naming_damage(name: str) -> AbstractContextManager[None]:
    return compression.naming_damage(name, *_DAMAGE)


def _amended(found: Program | Drop, place: str, part: Part) -> Program | Drop:
    return part.amend(found, place) if part.amend and isinstance(found, Program) else found


def _stored_records(part: Part) -> Iterator[Program | Drop]:
    for name in part.names:
        with part.folder.open(name) as stream:
            budget = Budget.of(stream, name)
            content = compression.decompressed(stream, name, budget, ".gz")
            for _, row in json_rows(content, name, budget):
                if isinstance(row, Drop):
                    yield row
                else:
                    yield Drop(**row) if "reason" in row else Program.from_json(row)


def _budget(file: File, part: Part, options: ReadOptions) -> Budget:
    """Only a table or an archive gives more than one record, so only then is its size needed."""
    is_read = file.name not in part.passed_over and (part.named or not is_hidden(file.name))
    if not (is_read and (table_reader(file.name) or is_archive(file.name))):
        return Budget(file.name, 0)
    with file.open() as stream:
        return Budget.of(stream, file.name, options.max_unpacked_bytes)


def _records(
    file: File, part: Part, options: ReadOptions, budget: Budget
) -> Iterator[Record | Drop]:
    if file.name in part.passed_over:
        yield Drop(file.name, IGNORED_FILE, part.passed_over[file.name])
        return
    if not is_archive(file.name) or (is_hidden(file.name) and not part.named):
        yield from read_file(file, options, budget, part.span, named=part.named)
        return
    for member in archive_files(part.folder, file.name, options, part.span, budget):
        # Archives in one folder often hold the same names, such as each student's `main.c`.
        if isinstance(member, Drop):
            yield member if part.named else replace(member, id=f"{file.name}/{member.id}")
        else:
            inner = member if part.named else member.within(file.name)
            yield from read_file(inner, options, budget)


def _verdicts(folder: Folder, name: str) -> Verdicts | None:
    if not folder.exists(name):
        return None
    with folder.open(name) as metadata:
        return Verdicts(metadata)
