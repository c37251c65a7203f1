"""Finds every place in a project that declares, uses or mentions one function, field or type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from ..syntax import Source
from ..syntax.symbols import Function, Symbol
from .meanings import Meanings
from .symbols import Declared, Symbols, is_local

# Past these, a change to a name would not fit a task, and its files are not worth reading.
_MOST_FILES, _MOST_MENTIONS = 10, 150
_LIBRARY_MEMBERS = frozenset(
    """append at back begin c_str clear close compare count data empty end erase find first flush
    front get insert length lock open pop pop_back push push_back read release reserve reset resize
    second size str swap top unlock value wait what write""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Use:
    """The token at `index` names an entity."""

    path: str
    source: Source
    index: int

    @property
    def arguments(self) -> list[range] | None:
        """None unless it is called."""
        is_call = self.source.text(self.index + 1) == "("
        return self.source.cursor.items(self.index + 1) if is_call else None


@dataclass(frozen=True)
class Entity:
    """A method's `declarations` take in its overloads and overrides. A macro has none.

    `mentions` has the file and offset of the name in comments and directives, where it can mean
    nothing else. `evidence` has the file, start and end of what a user has to read of it.
    """

    name: str
    declarations: Sequence[Declared[Symbol]]
    uses: Sequence[Use]
    mentions: Sequence[tuple[str, int]]
    evidence: tuple[str, int, int]

    @property
    def functions(self) -> list[Declared[Function]]:
        found = ((one, one.symbol) for one in self.declarations)
        return [Declared(at.path, at.source, one) for at, one in found if isinstance(one, Function)]


class Entities:
    """`of` and `macro` give None if a name is used too widely, or a use of it is unclear."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols, self.meanings = symbols, Meanings(symbols)
        self.of, self.macro = cache(self._find), cache(self._find_macro)
        self.used_in = cache(self._find_used)
        self._root = cache(self._find_root)

    def _find_used(self, path: str) -> list[Declared[Symbol]]:
        """The project's declarations that a file uses, other than locals."""
        places = (at for uses in self.symbols.uses_in(path).values() for at in uses)
        meant = dict.fromkeys(self.meanings.of(path, at) for at in places)
        return [one for one in meant if not isinstance(one, str) and not is_local(one.symbol)]

    def _find_root(self, found: Declared[Symbol]) -> Declared[Symbol]:
        """The same for all the declarations of one entity."""
        symbol, meanings = found.symbol, self.meanings
        if owner := meanings.owner_of(found):
            if symbol.name == owner.symbol.name and symbol.role == "function":
                return owner
            members = list(meanings.inherited(owner, symbol.name)) or [found]
            return members[-1] if symbol.role == "function" else members[0]
        first = None if is_local(symbol) else meanings.of(found.path, symbol.index)
        is_same = isinstance(first, Declared) and first.symbol.role == symbol.role
        return first if isinstance(first, Declared) and is_same else found

    def _find(self, found: Declared[Symbol]) -> Entity | None:
        if (root := self._root(found)) != found and self._root(root) == root:
            return self.of(root)
        name, declarations, uses = found.symbol.name, [], []
        if (paths := self._paths(name, root.path)) is None or self.symbols.macros(name):
            return None
        unsure, is_shared = [], False
        for use in self._tokens(name, paths):
            declared = next(
                (one for one in use.source.outline.symbols if one.index == use.index), None
            )
            meant = (
                Declared(use.path, use.source, declared)
                if declared
                else self.meanings.of(use.path, use.index)
            )
            if isinstance(meant, str):
                # The field in `offsetof(T, field)` has no object before it.
                is_last_argument = (
                    use.source.text(use.index - 1),
                    use.source.text(use.index + 1),
                ) == (",", ")")
                if meant == "unknown" or is_last_argument:
                    unsure.append(use)
            elif self._root(meant) != root:
                is_shared |= not is_local(meant.symbol)
            elif declared and declared.role == root.symbol.role:
                declarations.append(meant)
            else:
                uses.append(use)
        if self.meanings.owner_of(root):
            if unsure and (is_shared or name in _LIBRARY_MEMBERS):
                return None
            uses += unsure
        elif len({one.symbol.namespace for one in declarations if not one.symbol.owner}) > 1:
            return None
        is_distinct = not is_shared and not (name.isalpha() and name[1:].islower())
        mentions = list(self._outside_code(name, paths)) if is_distinct else []
        return Entity(name, declarations, uses, mentions, root.evidence) if declarations else None

    def _find_macro(self, name: str) -> Entity | None:
        defined = self.symbols.macros(name)
        if len({path for path, _ in defined}) != 1:
            return None
        path, macro = defined[0]
        paths = self._paths(name, path)
        if paths is None or any(name in self.symbols.declared_in(one) for one in paths):
            return None
        evidence = path, macro.directive.start, macro.directive.end - 1
        uses, mentions = list(self._tokens(name, paths)), list(self._outside_code(name, paths))
        return Entity(name, (), uses, mentions, evidence)

    def _paths(self, name: str, home: str) -> list[str] | None:
        """The files that have the word, and are compiled along with the file `home`."""
        codebase = self.symbols.codebase
        steps = codebase.reached_by([home])
        seeing = {path for step in steps for path in (step.source, *step.reads)}
        paths = [path for path in self.symbols.files_with(name) if path in seeing]
        is_small = len(paths) <= _MOST_FILES and (
            sum(codebase.files[path].count(name) for path in paths) <= _MOST_MENTIONS
        )
        return paths if is_small and home in codebase.own else None

    def _tokens(self, name: str, paths: Sequence[str]) -> Iterator[Use]:
        for path in paths:
            source = self.symbols.source(path)
            for offset in self.symbols.mentions(name, path):
                if source.text(at := source.index_at(offset)) and source.tokens[at].start == offset:
                    yield Use(path, source, at)

    def _outside_code(self, name: str, paths: Sequence[str]) -> Iterator[tuple[str, int]]:
        for path in paths:
            source = self.symbols.source(path)
            for offset in self.symbols.mentions(name, path):
                last = source.index_at(offset + 1) - 1
                is_in_token = last >= 0 and offset < source.tokens[last].end
                if not is_in_token and not any(
                    one.start <= offset < one.end for one in source.includes
                ):
                    yield path, offset


@lru_cache(maxsize=1)
def entities_of(symbols: Symbols) -> Entities:
    """Shared by all who ask about one project, so that each name is looked up once."""
    return Entities(symbols)
