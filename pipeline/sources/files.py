"""Reads one file, wherever it lies, by the ending of its name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from ...files.budget import Budget
from ...files.compression import decompressed, format_suffix
from ...files.encoding import NotTextError
from ...files.json_document import NotJsonError
from ...files.json_lines import JSON_SUFFIXES
from ...schemas import Drop
from ...syntax.languages import language_of_file
from . import codenet
from .columns import NoProgramsError
from .delimited import read_delimited
from .json_lines import read_json_lines
from .options import ReadOptions
from .parquet import read_parquet
from .records import IGNORED_FILE, UNJUDGED, Record, most_saved_bytes
from .sqlite import read_sqlite

Reader = Callable[[IO[bytes], str, ReadOptions, Budget, range | None], Iterator[Record | Drop]]
_READERS: dict[str, Reader] = {
    **dict.fromkeys(JSON_SUFFIXES, read_json_lines),
    **dict.fromkeys((".csv", ".tsv"), read_delimited),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), read_sqlite),
    ".parquet": read_parquet,
}


@dataclass(frozen=True)
class File:
    """`name` is the path below the source. `verdicts` looks up a CodeNet metadata file."""

    name: str
    open: Callable[[], IO[bytes]]
    verdicts: Callable[[str], codenet.Verdicts | None]

    def within(self, archive: str) -> "File":
        """This member of `archive`, named from outside it."""
        prefix = f"{archive}/"
        return File(
            prefix + self.name, self.open, lambda at: self.verdicts(at.removeprefix(prefix))
        )


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def table_reader(name: str) -> Reader | None:
    return None if codenet.METADATA.fullmatch(name) else _READERS.get(format_suffix(name))


def is_hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in parts)


def read_file(
    file: File,
    options: ReadOptions,
    budget: Budget,
    span: range | None = None,
    *,
    named: bool = False,
) -> Iterator[Record | Drop]:
    """A file that the user `named` has to hold programs; one that was merely found need not."""
    reader = table_reader(file.name)
    if is_hidden(file.name) and not named:
        yield Drop(file.name, IGNORED_FILE, "hidden")
    elif language_of_file(file.name):
        yield _read_program(file, options)
    elif reader is None:
        yield Drop(file.name, IGNORED_FILE, "not a program or a table")
    else:
        with file.open() as stream:
            content = decompressed(stream, file.name, budget)
            try:
                yield from reader(content, file.name, options, budget, span)
            except (NoProgramsError, NotJsonError, NotTextError) as error:
                if named:
                    raise
                if not (span and span.start):
                    yield Drop(file.name, IGNORED_FILE, str(error))


def _read_program(file: File, options: ReadOptions) -> Record:
    with file.open() as stream:
        code = stream.read(most_saved_bytes(options) + 1)
    fields: dict[str, object] = {"id": file.name, "code": code}
    # `.C` is C++ to gcc and C to Windows, so there the text decides.
    if not file.name.endswith(".C"):
        fields["language"] = language_of_file(file.name)
    if not (submission := codenet.PROGRAM.fullmatch(file.name)):
        return Record(file.name, fields)
    root, problem, number = submission.groups()
    verdicts = file.verdicts(f"{root}metadata/{problem}.csv")
    judgement = verdicts.of(int(number)) if verdicts else UNJUDGED
    return Record(file.name, fields | {"problem": f"codenet/{problem}"}, judgement=judgement)
