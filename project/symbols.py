"""What a codebase's files declare and use. Each file is read once, when first asked for.

Splitting a file into words is about thirty times as quick as reading its declarations. So a
question about a name reads only the files that have that word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from ..schemas import Language
from ..syntax import Source
from ..syntax.cutting.chunks import clear_spans, span_mask
from ..syntax.macros import Macro
from ..syntax.symbols import Alias, Enumerator, Function, Record, Symbol, Variable
from .codebase import Codebase, Step

_WORD = re.compile(r"\w+")
_DEFINE = re.compile(r"define[ \t]+(\w+)")
_S = TypeVar("_S", bound=Symbol)
_S_co = TypeVar("_S_co", bound=Symbol, covariant=True)


@dataclass(frozen=True)
class Declared(Generic[_S_co]):
    """A symbol, with the file that declares it."""

    path: str
    source: Source
    symbol: _S_co

    @property
    def tokens(self) -> range:
        """The declaration, less a function's body and the final `;`."""
        match self.symbol:
            case Function(head=span) | Enumerator(span=span):
                return span
            case Variable() as one:
                return range(one.specifiers.start, one.span.stop)
            case Record() as one:
                return range(one.template.start, one.body.stop)
            case Alias(statement=span):
                return span[:-1]
        return range(self.symbol.index, self.symbol.index + 1)

    @property
    def evidence(self) -> tuple[str, int, int]:
        """Its file, and its start and end there."""
        return self.path, *self.source.extent(self.tokens)

    @property
    def is_active(self) -> bool:
        return self.source.may_edit_tokens(self.symbol.index)


class Symbols:
    """A declaration here is any but a local's or a parameter's. Every list has a fixed order."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._sources: dict[str, Source] = {}
        self._declared: dict[str, dict[str, list[Declared[Symbol]]]] = {}
        self._uses: dict[str, dict[str, list[int]]] = {}

    def source(self, path: str) -> Source:
        """Its `editable` spans are the text that the build compiles."""
        if path not in self._sources:
            text, codebase = self.codebase.files[path], self.codebase
            inactive = span_mask(
                len(text), (range(*one) for one in codebase.inactive.get(path, ()))
            )
            active = [range(*span) for span in clear_spans(inactive, 0, len(text))]
            languages = [step.language for step in codebase.reached_by([path])]
            language: Language = "c" if "c" in languages else "cpp"  # A header that C reads is C.
            self._sources[path] = Source(text, language, editable=active, in_project=True)
        return self._sources[path]

    @cached_property
    def words(self) -> Mapping[str, Sequence[str]]:
        """Every word of the project, in code, comments and strings, with the files that have it."""
        found = defaultdict[str, list[str]](list)
        for path, text in sorted(self.codebase.files.items()):
            for word in dict.fromkeys(_WORD.findall(text)):
                found[word].append(path)
        return dict(found)

    def files_with(self, word: str, step: Step | None = None) -> list[str]:
        """With a `step`, only among the files that it compiles."""
        paths = self.words.get(word, ())
        return [one for one in paths if not step or one == step.source or one in step.reads]

    def mentions(self, word: str, path: str) -> list[int]:
        """Each offset of the whole word in a file: in code, directives, comments and strings."""
        text = self.codebase.files[path]
        found = (one.start() for one in re.finditer(rf"{re.escape(word)}\b", text))
        return [at for at in found if not _WORD.fullmatch(text[at - 1 : at])]

    def declared_in(self, path: str) -> Mapping[str, Sequence[Declared[Symbol]]]:
        """A file's declarations by name, with those in branches that the build leaves out."""
        if path not in self._declared:
            source, found = self.source(path), defaultdict[str, list[Declared[Symbol]]](list)
            for symbol in source.outline.symbols:
                if symbol.name and not is_local(symbol):
                    found[symbol.name].append(Declared(path, source, symbol))
            self._declared[path] = dict(found)
        return self._declared[path]

    def declarations(self, name: str, step: Step | None = None) -> list[Declared[Symbol]]:
        """Of any kind and in any scope. With a `step`, only those that it compiles."""
        paths = self.files_with(name, step)
        found = (one for path in paths for one in self.declared_in(path).get(name, ()))
        return [one for one in found if not step or one.is_active]

    def find(self, kind: type[_S], name: str, step: Step | None = None) -> list[Declared[_S]]:
        """The `declarations` of one kind, such as `Function`."""
        return list(_of_kind(kind, self.declarations(name, step)))

    def visible(self, kind: type[_S], step: Step) -> Iterator[Declared[_S]]:
        """All of one kind that a step compiles. This reads each of its headers."""
        for path in dict.fromkeys((*step.reads, step.source)):
            for named in self.declared_in(path).values():
                yield from (one for one in _of_kind(kind, named) if one.is_active)

    def macros(self, name: str, step: Step | None = None) -> list[tuple[str, Macro]]:
        """Each `#define` of the name, with its file. With a `step`, those that it compiles."""
        return [
            (path, macro)
            for path in self._defining.get(name, ())
            if path in self.files_with(name, step)
            for macro in self.source(path).macros
            if macro.name == name
            if not step or self.source(path).may_edit(macro.name_token.start, macro.name_token.end)
        ]

    @cached_property
    def _defining(self) -> Mapping[str, Sequence[str]]:
        """The files that seem to define each macro."""
        found = defaultdict[str, list[str]](list)
        for path, text in sorted(self.codebase.files.items()):
            for name in dict.fromkeys(_DEFINE.findall(text)):
                found[name].append(path)
        return found

    def uses_in(self, path: str) -> Mapping[str, Sequence[int]]:
        """The tokens of each name in a file's compiled code, less those that declare it.

        Macros' bodies are left out, since one may never be expanded.
        """
        if path not in self._uses:
            source, found = self.source(path), defaultdict[str, list[int]](list)
            skipped = {one.index for one in source.outline.symbols}.union(*source.macro_bodies)
            for at in source.editable_tokens:
                if at not in skipped and source.cursor.is_name(at):
                    found[source.text(at)].append(at)
            self._uses[path] = dict(found)
        return self._uses[path]

    def members(self, record: Declared[Record]) -> list[Declared[Symbol]]:
        """The fields, methods and types that stand directly in a class."""
        inside = record.source.outline.members_of(record.symbol)
        return [Declared(record.path, record.source, one) for one in inside]


def is_local(symbol: Symbol) -> bool:
    """Whether it is a function's variable or parameter."""
    return isinstance(symbol, Variable) and symbol.place in ("local", "parameter")


def _of_kind(kind: type[_S], found: Sequence[Declared[Symbol]]) -> Iterator[Declared[_S]]:
    for one in found:
        if isinstance(one.symbol, kind):
            yield Declared(one.path, one.source, one.symbol)
