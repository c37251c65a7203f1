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
from ...files.encoding import UTF8
from ...files.folder import Folder
from ...files.json_lines import json_rows
from ...schemas import Drop, Program
from .archives import archive_files, is_archive
from .codenet import Verdicts
from .files import File, is_hidden, read_file
from .floods import require_some_readable, without_floods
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
        faults = 0
        with naming_damage(name):
            for record in without_floods(_records(file, part, options), name, part.size, options):
                found = to_program(record, part.source, options, broken=broken)
                if isinstance(record, Record):
                    found = _amended(found, record.place, part)
                is_malformed = isinstance(found, Drop) and found.reason == "malformed"
                require_some_readable(faults := faults + 1 if is_malformed else 0, name)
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
            content = compression.decompressed(stream, name, suffix=".gz")
            for _, row in json_rows(content, name):
                if isinstance(row, Drop):
                    yield row
                else:
                    yield Drop(**row) if "reason" in row else Program.from_json(row)


def _records(file: File, part: Part, options: ReadOptions) -> Iterator[Record | Drop]:
    if file.name in part.passed_over:
        yield Drop(file.name, IGNORED_FILE, part.passed_over[file.name])
        return
    if not is_archive(file.name) or (is_hidden(file.name) and not part.named):
        yield from read_file(file, options, part.span, named=part.named)
        return
    # The compressed files in an archive share its limit.
    limit, unpacked = compression.allowance(part.size, options.max_unpacked_bytes), 0
    inner = replace(options, max_unpacked_bytes=min(limit, options.max_unpacked_bytes))
    for member in archive_files(part.folder, file.name, options, part.span):
        # Archives in one folder often hold the same names, such as each student's `main.c`.
        if isinstance(member, Drop):
            yield member if part.named else replace(member, id=f"{file.name}/{member.id}")
        else:
            unpacked += yield from read_file(
                member if part.named else member.within(file.name), inner
            )
            compression.require_within(limit, unpacked, file.name)


def _verdicts(folder: Folder, name: str) -> Verdicts | None:
    if not folder.exists(name):
        return None
    with folder.open(name) as metadata:
        return Verdicts(metadata)
