"""What a project's headers declare, by name."""

import functools
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ..syntax import Source
from ..syntax.symbols import Alias, Enumerator, Function, Record, Symbol, Variable

_WORD = re.compile(r"[A-Za-z_]\w*")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/|\\\n")
_NOT_CODE = re.compile(r"(?i)licen[sc]e|copying|notice|.*\.(txt|md)$")
_LONGEST_DECLARATION, _MOST_MEMBER_CHARACTERS, _MOST_OVERLOADS = 240, 800, 3
_LEAST_SIMILARITY, _MOST_ALIKE = 70, 12


class Declared(NamedTuple):
    """`text` is on one line, with no body. `place` is a remark on its class or namespace.

    A class's `members` are a name and a text each.
    """

    name: str
    owner: str
    path: str
    line: int
    text: str
    place: str = ""
    members: tuple[tuple[str, str], ...] = ()

    def with_members_like(self, name: str) -> "Declared":
        """A class with its members in its text. Of many, those most like `name` are kept."""
        room, kept = _MOST_MEMBER_CHARACTERS, set()
        for member in sorted(self.members, key=lambda one: -fuzz.WRatio(name, one[0])):
            if (room := room - len(member[1])) >= 0:
                kept.add(member)
        lines = [text for one, text in self.members if (one, text) in kept]
        lines += ["..."] * (len(lines) < len(self.members))
        body = "".join(f"\n    {line}" for line in lines)
        return self._replace(text=f"{self.text} {{{body}\n}};") if self.members else self


class Headers:
    """A header is read only when a name that it mentions is asked for."""

    def __init__(self, folders: tuple[str, ...]) -> None:
        self._files: dict[str, Path] = {}
        self._mentioning: dict[str, list[str]] = defaultdict(list)
        self._declared = functools.cache(self._read)
        for folder in map(Path, folders):
            for file in sorted(folder.rglob("*")):
                if file.is_file() and not _NOT_CODE.match(file.name):
                    self._files[path := str(file.relative_to(folder))] = file
                    for word in set(_WORD.findall(_COMMENT.sub(" ", _text(file)))):
                        self._mentioning[word].append(path)

    def named(self, name: str, owners: Container[str]) -> list[Declared]:
        """What it means outside any class, or as a member of one of `owners`. No constructors."""
        found = (one for one in self.all_named(name) if one.owner != name)
        return [one for one in found if not one.owner or one.owner in owners][:_MOST_OVERLOADS]

    def similar_names(self, name: str) -> list[str]:
        """Words of the headers, the likest first."""
        words, least = list(self._mentioning), _LEAST_SIMILARITY
        ranked = process.extract(
            name, words, scorer=fuzz.ratio, processor=str.lower, limit=None, score_cutoff=least
        )
        return [
            word for word, *_ in sorted(ranked, key=lambda one: (-one[1], one[0]))[:_MOST_ALIKE]
        ]

    def all_named(self, name: str) -> list[Declared]:
        paths = self._mentioning.get(name, ())
        return [one for path in paths for one in self._declared(path).get(name, ())]

    def _read(self, path: str) -> dict[str, list[Declared]]:
        found = defaultdict(list)
        for one in _declarations(Source(_text(self._files[path]), "cpp"), path):
            found[one.name].append(one)
        return found


@functools.lru_cache(maxsize=8)
def declared_in(folders: tuple[str, ...]) -> Headers:
    """`folders` are a `Unit`'s headers."""
    return Headers(folders)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _declarations(source: Source, path: str) -> Iterator[Declared]:
    for macro in source.macros:
        definition = _on_one_line(source.code[macro.directive.start : macro.directive.end])
        yield Declared(macro.name, "", path, macro.name_token.line, definition)
    for one in source.outline.symbols:
        if one.name and (text := _written(source, one)):
            member = f"{one.access} member of {one.owner}" if one.is_in_class else ""
            place = member or (f"in namespace {one.namespace}" if one.namespace else "")
            members = _members(source, one) if isinstance(one, Record) else ()
            line = source.tokens[one.index].line
            yield Declared(one.name, one.owner, path, line, text, place, members)


def _members(source: Source, record: Record) -> tuple[tuple[str, str], ...]:
    inside = [one for one in source.outline.enumerators if one.enum is record]
    if inside:
        return tuple((one.name, f"{_on_one_line(source.written(one.span))},") for one in inside)
    return tuple(
        (one.name, f"{one.access}: " * (one.access != "public") + text)
        for one in source.outline.members_of(record)
        if (text := _written(source, one))
    )


def _written(source: Source, symbol: Symbol) -> str | None:
    """None for what no other file can name."""
    if isinstance(symbol, Function):
        initializers = (at for at in source.cursor.outermost(symbol.head) if source.text(at) == ":")
        spans, end = [range(symbol.head.start, next(initializers, symbol.head.stop))], ";"
    elif isinstance(symbol, Variable) and symbol.place in ("global", "member"):
        spans, end = [symbol.specifiers, symbol.type, symbol.span], ";"
    elif isinstance(symbol, Alias) and source.text(symbol.meaning.stop - 1) != "}":
        spans, end = [symbol.statement], ""
    elif isinstance(symbol, Record):
        head = _on_one_line(source.written(range(symbol.keyword, symbol.body.start)))
        return head if symbol.name in head.split() else f"{head} {symbol.name}"
    elif isinstance(symbol, Enumerator):
        return f"enum {symbol.enum.name} {{ ..., {symbol.name}, ... }};"
    else:
        return None
    return _on_one_line(" ".join(source.written(span) for span in spans if span)) + end


def _on_one_line(text: str) -> str:
    line = " ".join(_COMMENT.sub(" ", text).split())
    return line if len(line) <= _LONGEST_DECLARATION else f"{line[:_LONGEST_DECLARATION]} ..."
