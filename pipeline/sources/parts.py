"""A part is the share of a source that one worker reads."""

import functools
import sqlite3
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from ...files import compression
from ...files.folder import Folder
from ...schemas import Drop, Program
from .archives import is_archive, tar_files, zip_files
from .files import File, is_hidden, read_file, suffix_of
from .layouts import codenet_accepted
from .options import ReadOptions
from .records import IGNORED_FILE, Record, to_program

SAMPLES = Folder.at(Path(__file__).with_name("samples"))
_DAMAGE = (sqlite3.Error, pa.ArrowException, tarfile.TarError, zipfile.BadZipFile, RuntimeError)


@dataclass(frozen=True, kw_only=True)
class Part:
    """Files below `folder`, or the `span` (bytes, row groups or members) of one."""

    source: str
    folder: Folder
    names: tuple[str, ...]
    span: range | None = None
    named: bool = False
    limit: int | None = None
    embedded: bool = False
    size: int = 0


def read_part(part: Part, options: ReadOptions) -> Iterator[Program | Drop]:
    """One `Program` or `Drop` for each record, and a `Drop` for each file that is ignored."""
    if part.embedded:  # A worker has its own copy, at its own path.
        part, options = replace(part, folder=SAMPLES), replace(options, license="Apache-2.0")
    remaining = part.limit
    accepted = functools.lru_cache(maxsize=4)(functools.partial(_accepted, part.folder))
    for name in part.names:
        file = File(name, functools.partial(part.folder.open, name), accepted)
        with naming_damage(name):
            for record in _records(file, part, options):
                yield (found := to_program(record, part.source, options))
                if remaining is not None and is_record(found) and not (remaining := remaining - 1):
                    return


def is_record(found: Program | Drop) -> bool:
    return isinstance(found, Program) or found.reason != IGNORED_FILE


def naming_damage(name: str) -> AbstractContextManager[None]:
    return compression.naming_damage(name, *_DAMAGE)


def _records(file: File, part: Part, options: ReadOptions) -> Iterator[Record | Drop]:
    if not is_archive(file.name) or (is_hidden(file.name) and not part.named):
        yield from read_file(file, options, part.span, named=part.named)
        return
    for member in _members(file, part, options):
        # Archives in one folder often hold the same names, such as each student's `main.c`.
        yield from read_file(member if part.named else member.within(file.name), options)


def _members(file: File, part: Part, options: ReadOptions) -> Iterator[File]:
    if suffix_of(file.name) == ".zip":
        with file.open() as stream:
            yield from zip_files(stream, file.name, options, part.span)
    else:
        yield from tar_files(file.open, file.name, options)


def _accepted(folder: Folder, name: str) -> frozenset[str] | None:
    if not folder.exists(name):
        return None
    with folder.open(name) as metadata:
        return codenet_accepted(metadata)
