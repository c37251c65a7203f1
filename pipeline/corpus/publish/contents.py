"""What a corpus would give away: its headers, its macros, and whatever looks private."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ....files.corpus import Corpus
from ....project.credentials import (
    CANDIDATE,
    Credential,
    credentials_in,
    credentials_in_file,
    credentials_in_macro,
    home_folders_in,
)
from ....project.stored_project import StoredProject
from ....schemas import RepairforgeError
from ....schemas.manifest import MANIFEST, context_path

CARD = "README.md"
_COMMAND, _NAMES = "compile_command", ("program_id", "source", "problem")
_MOST_SHOWN = 20


@dataclass
class Contents:
    """`packed` has the size of each file in each archive. `places` has where each suspect is."""

    packed: dict[str, dict[str, int]] = field(default_factory=dict)
    macros: set[str] = field(default_factory=set)
    places: dict[Credential, list[str]] = field(default_factory=dict)

    def note(self, place: str, found: Iterable[Credential]) -> None:
        for credential in found:
            if place not in (known := self.places.setdefault(credential, []))[-1:]:
                known.append(place)

    def hidden(self, text: str) -> str:
        """A name may itself hold a suspect value."""
        for credential in self.places:
            text = text.replace(credential.value, "***")
        return text

    def require_nothing_private(self, not_secret: Sequence[str]) -> None:
        """A value passes everywhere once one of its places matches a pattern of `not_secret`."""
        cleared = {
            credential.value
            for credential, places in self.places.items()
            for place in places
            if any(place == one or fnmatchcase(place, one) for one in not_secret)
        }
        left = {
            (places[0], one.kind) for one, places in self.places.items() if one.value not in cleared
        }
        if left:
            lines = [
                self.hidden(f"  {place}: {kind}") for place, kind in sorted(left)[:_MOST_SHOWN]
            ]
            more = [f"  and {len(left) - _MOST_SHOWN:,} more"] * (len(left) > _MOST_SHOWN)
            raise RepairforgeError(
                "\n".join([
                    "Nothing was sent. These look like credentials or private paths:",
                    *lines,
                    *more,
                    "Take them out of the sources, and make the corpus again. "
                    "For one that is harmless, pass --not-secret with its place, as shown.",
                ])
            )  # fmt: skip


def read_contents(corpus: Corpus, card: str) -> Contents:
    contents = Contents()
    for source in corpus.manifest.contexts:
        _read_archive(corpus, source, contents)
        if corpus.holds_tasks:
            project = StoredProject(corpus.context(source) or b"", context_path(source))
            for flags in {step.flags for one in project.codebases() for step in one.steps}:
                _read_command(flags, contents)
    for shard in corpus.shards():
        (_read_tasks if corpus.holds_tasks else _read_rows)(corpus.read(shard), contents)
    _read_command(list(_strings(corpus.manifest.settings.get("cflags"))), contents)
    manifest = corpus.manifest.to_json()
    for text in (json.dumps(manifest, ensure_ascii=False), *_strings(manifest)):
        contents.note(MANIFEST, [*credentials_in(text), *home_folders_in(text)])
    # The card quotes a row, whose code may name its author's folder.
    prose = re.sub(r"(?ms)^(`{3,})(?:c|cpp)\n.*?^\1$", "", card)
    contents.note(CARD, [*credentials_in(card), *_own_home_in(card), *home_folders_in(prose)])
    return contents


def _read_archive(corpus: Corpus, source: str, contents: Contents) -> None:
    sizes = contents.packed[context_path(source)] = {}
    for top in map(Path, corpus.headers(source)):
        for file in sorted(one for one in top.rglob("*") if one.is_file()):
            name, content = file.relative_to(top.parent).as_posix(), file.read_bytes()
            sizes[name], text = len(content), content.decode(errors="replace")
            # A comment may name anyone's folder. A macro that does was written by the build.
            defined = "\n".join(re.findall(r'(?m)^[ \t]*#[ \t]*(?:define|include|line)\s.*"', text))
            found = [*credentials_in_file(name, text), *credentials_in(name), *_own_home_in(text)]
            contents.note(f"{context_path(source)}/{name}", [*found, *home_folders_in(defined)])


def _read_rows(table: pa.Table, contents: Contents) -> None:
    for command in table[_COMMAND].unique().drop_null().to_pylist():
        try:
            words = shlex.split(command)
        except ValueError:
            words = command.split()
        _read_command(words, contents)
    for column in _NAMES:
        for name in table[column].unique().drop_null().to_pylist():
            contents.note(column, home_folders_in(name))
    _read_texts(table, ("source", "program_id"), contents)


def _read_tasks(table: pa.Table, contents: Contents) -> None:
    for column in ("project", "problem"):
        for name in table[column].unique().drop_null().to_pylist():
            contents.note(column, home_folders_in(name))
    _read_texts(table, ("project", "first_source"), contents)


def _read_texts(table: pa.Table, naming: Sequence[str], contents: Contents) -> None:
    """The columns `naming` give a row's place."""
    candidate = "|".join([CANDIDATE, *map(re.escape, _own_home())])
    for column in (name for name in table.column_names if name != _COMMAND):
        for row, text in _matching(table[column].combine_chunks(), candidate):
            place = "/".join(str(table[name][row]) for name in naming)
            contents.note(place, [*credentials_in(text), *_own_home_in(text)])


def _matching(values: pa.Array, pattern: str) -> Iterator[tuple[int, str]]:
    """Each distinct text that matches, at any depth of a column, with a row that has it."""
    if pa.types.is_list(values.type):
        rows = pc.list_parent_indices(values)
        yield from ((rows[at].as_py(), text) for at, text in _matching(values.flatten(), pattern))
    elif pa.types.is_struct(values.type):
        for member in values.flatten():
            yield from _matching(member, pattern)
    elif pa.types.is_string(values.type):
        distinct = values.unique()
        texts = distinct.filter(pc.match_substring_regex(distinct, pattern))
        yield from zip(pc.index_in(texts, values).to_pylist(), texts.to_pylist(), strict=True)


def _read_command(words: Sequence[str], contents: Contents) -> None:
    for before, word in zip(["", *words], words, strict=False):
        if before == "-D" or (word.startswith("-D") and word != "-D"):
            name, _, value = (word if before == "-D" else word[2:]).partition("=")
            contents.macros.add(name)
            found = [*credentials_in_macro(name, value), *home_folders_in(value)]
            contents.note(f"macro/{name}", found)
        else:
            contents.note(_COMMAND, [*credentials_in(word), *home_folders_in(word)])


def _own_home() -> list[str]:
    """Public programs name their authors' folders, so in code only this user's own counts."""
    home = os.path.expanduser("~").rstrip("/")
    return [f"{home}/"] if home.count("/") > 1 and home != "/home/user" else []


def _own_home_in(text: str) -> list[Credential]:
    return [Credential("a path in a home folder", one[:-1]) for one in _own_home() if one in text]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)
