"""Which declaration a name in a project's code means, across its files.

No compiler runs. Overloads are not told apart, and the type of `auto` or of an iterator is unknown.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from ..syntax.symbols import Alias, Function, Record, Symbol, Variable
from ..syntax.words import TAGS
from .codebase import Step
from .symbols import Declared, Symbols, is_local

# `library` is anything that the project does not declare.
Unresolved = Literal["library", "unknown"]
_POINTERS = ("unique_ptr", "shared_ptr")
_SEQUENCES = ("vector", "array", "deque")
_DEEPEST = 12


class Meanings:
    """A place is a file's path and the index of a token."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self._step_of = cache(self._find_step)
        self._globals = cache(self._find_globals)
        self._own_members = cache(self._find_own_members)
        self._classes_in = cache(self._find_classes)
        self._defined_elsewhere = cache(self._find_defined)
        self.lineage = cache(self._find_lineage)

    def of(self, path: str, at: int, depth: int = 0) -> Declared[Symbol] | Unresolved:
        source = self.symbols.source(path)
        name, before = source.text(at), source.text(at - 1)
        if depth > _DEEPEST:
            return "unknown"
        if before in (".", "->"):
            owner = self.class_of(path, at - 2, before, depth + 1)
            return owner if isinstance(owner, str) else self.member(owner, name) or "unknown"
        if before == "::" and source.text(at - 2) == ">":
            return "unknown"
        if before == "::" and source.cursor.is_name(at - 2):
            return self._qualified(path, source.text(at - 2), name)
        is_tagged = before in TAGS
        if (local := source.uses.get(at)) and is_local(local) and not is_tagged:
            return Declared(path, source, local)
        for owner in self.classes_around(path, at) if before != "::" else ():
            if member := self.member(owner, name):
                return member
        found = self._globals(path, name)
        if source.language == "c":  # Tags have names of their own.
            found = [one for one in found if _is_tag(one) == is_tagged] or found
        return found[0] if found else "library"

    def class_of(
        self, path: str, last: int, access: str = ".", depth: int = 0
    ) -> Declared[Record] | Unresolved:
        """Of the operand that ends at `last`. `access` is the `.`, `->` or `[` that follows it."""
        source = self.symbols.source(path)
        cursor, text = source.cursor, source.text(last)
        opening = cursor.partners.get(last, last)
        if text == "this":
            return next(self.classes_around(path, last), "unknown")
        if text == "]":
            return self.class_of(path, opening - 1, "[", depth)
        if text == ")" and not cursor.is_name(opening - 1):
            if source.text(opening + 1) == "(":  # `((T *)p)`
                return self._class_named(path, cursor.bracketed(opening + 1)[1:-1], access, depth)
            is_plain = source.text(opening - 1) != ">" and source.text(opening + 1) in ("*", "&")
            is_plain &= cursor.operand_end(opening + 2) == last
            return self.class_of(path, last - 1, "->", depth) if is_plain else "unknown"
        name = opening - 1 if text == ")" else last
        found = self.of(path, name, depth) if cursor.is_name(name) else "unknown"
        return "unknown" if isinstance(found, str) else self.type_of(found, access, depth)

    def type_of(
        self, found: Declared[Symbol], access: str = ".", depth: int = 0
    ) -> Declared[Record] | Unresolved:
        """The class of a variable, of a function's result, or that a type's name stands for."""
        match found.symbol:
            case Record() as record:
                return Declared(found.path, found.source, record)
            case Variable(type=written) | Function(result=written) | Alias(meaning=written):
                return self._class_named(found.path, written, access, depth + 1)
        return "unknown"

    def member(self, owner: Declared[Record], name: str) -> Declared[Symbol] | None:
        """The class's own, or else the nearest base's. A constructor is not one."""
        return next(self.inherited(owner, name), None)

    def inherited(self, owner: Declared[Record], name: str) -> Iterator[Declared[Symbol]]:
        """Each member of that name, from the class to its furthest base."""
        for one in self.lineage(owner):
            yield from self._own_members(one).get(name, ())

    def owner_of(self, found: Declared[Symbol]) -> Declared[Record] | None:
        """The class of a member, wherever it is defined."""
        symbol, source = found.symbol, found.source
        if not symbol.is_in_class:
            return self._record(found.path, symbol.owner) if symbol.owner else None
        if source.language == "c" and not isinstance(symbol, Variable):
            return None
        around = (one for one in reversed(source.outline.records) if symbol.index in one.body)
        record = next((one for one in around if one.name == symbol.owner), None)
        return Declared(found.path, source, record) if record else None

    def classes_around(self, path: str, at: int) -> Iterator[Declared[Record]]:
        """Those whose members a bare name can mean, from the innermost."""
        return (record for span, record in self._classes_in(path) if at in span)

    def _class_named(
        self, path: str, written: range, access: str, depth: int
    ) -> Declared[Record] | Unresolved:
        source = self.symbols.source(path)
        cursor = source.cursor
        if written and source.text(written.start) in TAGS:
            for record in source.outline.records:
                if record.keyword == written.start:
                    return Declared(path, source, record)
        angle = next((at for at in written if source.text(at) == "<"), written.stop)
        names = [at for at in range(written.start, angle) if cursor.is_name(at)]
        if not names or depth > _DEEPEST:
            return "unknown"
        name = source.text(names[-1])
        if name in {"->": _POINTERS, "[": _SEQUENCES}.get(access, ()):
            return self._class_named(path, range(angle + 1, written.stop), "->", depth + 1)
        found = self.of(path, names[-1], depth + 1)
        if found == "library" and source.text(names[-1] - 2) != "std":
            found = self._defined_elsewhere(name) or found
        if isinstance(found, str):
            is_indirect = access != "." and source.language == "cpp"
            return "unknown" if is_indirect or self.symbols.macros(name) else found
        return self.type_of(found, access, depth) if found.symbol.role == "type" else "unknown"

    def _qualified(self, path: str, qualifier: str, name: str) -> Declared[Symbol] | Unresolved:
        if qualifier == "std":
            return "library"
        if not (owner := self._record(path, qualifier)):
            return next(iter(self._globals(path, name)), "library")
        if name == qualifier:
            return owner
        inside = owner.source.outline.enumerators
        listed = (one for one in inside if one.enum is owner.symbol and one.name == name)
        if enumerator := next(listed, None):
            return Declared(owner.path, owner.source, enumerator)
        return self.member(owner, name) or "unknown"

    def _record(self, path: str, name: str) -> Declared[Record] | None:
        found = self.symbols.find(Record, name, self._step_of(path))
        return min(found, key=lambda one: one.path != path, default=None)

    def _find_defined(self, name: str) -> Declared[Record] | None:
        """The project's one class of that name, which a header may only forward-declare."""
        symbols, opening = self.symbols, re.compile(rf"(class|struct|union) (\w+ )?{name}\s*[:{{]")
        paths = (
            one for one in symbols.files_with(name) if opening.search(symbols.codebase.files[one])
        )
        found = [
            Declared(path, symbols.source(path), one)
            for path in paths
            for one in symbols.source(path).outline.records
            if one.name == name
        ]
        return found[0] if len(found) == 1 else None

    def _find_step(self, path: str) -> Step | None:
        steps = self.symbols.codebase.reached_by([path])
        return min(steps, key=lambda one: (one.source != path, len(one.reads)), default=None)

    def _find_globals(self, path: str, name: str) -> Sequence[Declared[Symbol]]:
        """A header's come first."""
        step = self._step_of(path)
        found = [one for one in self.symbols.declarations(name, step) if not self.owner_of(one)]
        return sorted(found, key=lambda one: step is not None and one.path == step.source)

    def _find_own_members(self, owner: Declared[Record]) -> dict[str, list[Declared[Symbol]]]:
        found = defaultdict[str, list[Declared[Symbol]]](list)
        for one in self.symbols.members(owner):
            if one.symbol.name != owner.symbol.name or one.symbol.role != "function":
                found[one.symbol.name].append(one)
        return found

    def _find_lineage(self, owner: Declared[Record]) -> list[Declared[Record]]:
        """The class, and then those of its bases that the project declares."""
        found = [owner]
        for one in found:
            for at in filter(one.source.cursor.is_name, one.symbol.bases):
                base = self._record(one.path, one.source.text(at))
                if base and base not in found and one.source.text(at + 1) != "::":
                    found.append(base)
        return found

    def _find_classes(self, path: str) -> list[tuple[range, Declared[Record]]]:
        source = self.symbols.source(path)
        if source.language == "c":
            return []
        found = [(one.body, Declared(path, source, one)) for one in source.outline.records]
        for function in source.outline.functions:
            if function.owner and not function.is_in_class:
                span = range(function.index, function.body.stop)
                # `void Outer::Inner::f()` sees the members of both.
                qualifiers = range(function.index - 2, function.head.start - 1, -2)
                names = [source.text(at) for at in qualifiers if source.text(at + 1) == "::"]
                records = (self._record(path, one) for one in (*names[:0:-1], function.owner))
                found += ((span, record) for record in records if record)
        return sorted(found, key=lambda one: one[0].start)[::-1]


def _is_tag(found: Declared[Symbol]) -> bool:
    return found.source.text(found.symbol.index - 1) in TAGS
