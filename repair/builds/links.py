"""Finds out which sources make one program, and what is wrong with its link.

A compile_commands.json has no link commands. So a program is a source with a `main`, the others of
its target, and the sources that define what those need, as if they came from a library.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...compiler.diagnostics import undefined_symbols
from ...syntax.symbols import Function
from ..linking import EXPORTED, SYMBOL, bare_name, library_words, words_of
from .build import Build
from .draft import Draft
from .workshop import Compiled, Workshop

_DEFINED_TWICE = re.compile(r"multiple definition of [`'‘](.*?)['’](?:;|$)", re.MULTILINE)
_ASSEMBLER_ERROR = re.compile(r": (?:Error|error): (.*)")
_LABEL = re.compile(rb"^([\w$][\w.$]*):|^\s*\.local\s+(\S+)", re.MULTILINE)
_STRINGS = re.compile(rb'"(?:[^"\\\n]|\\.)*"')


class LinkProblem(NamedTuple):
    """`symbol` is as the linker names it. `sources` are those that were linked.

    It `is_sure` unless the real build may keep some of those apart.
    """

    symbol: str
    is_undefined: bool
    sources: tuple[str, ...]
    is_sure: bool = True
    said: str = ""

    @property
    def text(self) -> str:
        fault = "undefined reference to" if self.is_undefined else "multiple definition of"
        return self.said or f"{fault} ‘{self.symbol}’"


def link_problems(
    build: Build, draft: Draft, shop: Workshop, compiled: Mapping[str, Compiled]
) -> list[LinkProblem]:
    """`compiled` has each source of the goal, and all are without errors."""
    names = {source: made.assembly or "" for source, made in compiled.items()}
    external = sorted({"main", *(one for link in draft.codebase.links for one in link.external)})

    def link(sources: Sequence[str]) -> str:
        language = max(draft.steps[one].language for one in sources)
        excuses = (f"-Wl,--ignore-unresolved-symbol={one}" for one in external)
        return shop.link([names[one] for one in sources], language, *excuses)

    found: dict[tuple[str, bool], LinkProblem] = {}
    for program in _programs(build, names, shop):
        sources, output = program.sources, link(program.sources)
        twice = _DEFINED_TWICE.findall(output)
        if twice and program.own != sources:
            twice = _DEFINED_TWICE.findall(link(program.own))
        problems = [LinkProblem(one, False, program.own, program.is_sure) for one in twice]
        problems += (
            LinkProblem(one, True, sources)
            for one in undefined_symbols(output)
            if draft.codebase.links or _is_own_to_define(one, sources, build, draft, shop, compiled)
        )
        if "Assembler messages" in output and (said := _ASSEMBLER_ERROR.search(output)):
            problems.append(LinkProblem("", False, sources, said=said[1]))
        for problem in problems:
            found.setdefault(problem[:2], problem)
    return list(found.values())


def calls_undeclared(made: Compiled, name: str) -> bool:
    return any(one.says(f"implicit declaration of function '{name}'") for one in made.messages)


class _Program(NamedTuple):
    """A symbol may be defined only once in its `own` sources. Others may be shared libraries."""

    sources: tuple[str, ...]
    own: tuple[str, ...]
    is_sure: bool = True


def _programs(build: Build, names: Mapping[str, str], shop: Workshop) -> Iterator[_Program]:
    """`names` has each source's assembly."""
    if links := build.draft.codebase.links:
        yield from (_Program(link.sources, link.sources) for link in links)
        return
    library = _Library({source: shop.assembly(name) for source, name in names.items()})
    targets = defaultdict[str, list[str]](list)
    for source in names:
        for target in build.targets.get(source, ()):
            targets[target].append(source)
    is_one_program = not targets and len(library.mains) <= 1
    if not (is_one_program and build.named_together):
        for start in (
            *targets.values(),
            *([one] for one in library.mains if one not in build.targets),
        ):
            sources, is_forced = library.with_needs(start)
            shared = {"-fPIC" in build.draft.steps[one].flags for one in sources}
            is_split = True in shared and (bool(targets) or False in shared)
            yield _Program(sources, sources if is_forced and not is_split else tuple(sorted(start)))
    if is_one_program:
        yield _Program(tuple(sorted(names)), tuple(sorted(names)), build.named_together)


class _Library:
    """The sources that have no `main`, by what they define."""

    def __init__(self, assemblies: Mapping[str, bytes]) -> None:
        self._assemblies, self._needs = assemblies, functools.cache(self._find_needs)
        self._defined = {source: set(EXPORTED.findall(text)) for source, text in assemblies.items()}
        self.mains = [source for source in assemblies if b"main" in self._defined[source]]
        self._definers = defaultdict[bytes, list[str]](list)
        for source in (one for one in assemblies if one not in self.mains):
            for symbol in self._defined[source]:
                self._definers[symbol].append(source)

    def with_needs(self, start: Sequence[str]) -> tuple[tuple[str, ...], bool]:
        """With whether each source that was added is the only one to define what was needed."""
        sources, is_forced = list(start), True
        while True:
            defined = set[bytes]().union(*(self._defined[one] for one in sources))
            missing = set[bytes]().union(*map(self._needs, sources)) - defined
            if not missing:
                return tuple(sorted(sources)), is_forced
            only = {self._definers[one][0] for one in missing if len(self._definers[one]) == 1}
            is_forced &= bool(only)
            sources += only or self._definers[min(missing)][:1]

    def _find_needs(self, source: str) -> set[bytes]:
        assembly = self._assemblies[source]
        words = set(SYMBOL.findall(_STRINGS.sub(b"", assembly)))
        return (words & self._definers.keys()) - _labels(assembly)


def _labels(assembly: bytes) -> set[bytes]:
    """What it defines, static symbols too."""
    return {label or local for label, local in _LABEL.findall(assembly)}


def _is_own_to_define(
    symbol: str,
    sources: Sequence[str],
    build: Build,
    draft: Draft,
    shop: Workshop,
    compiled: Mapping[str, Compiled],
) -> bool:
    """Whether no library, and no source that was left out of the link, can be meant to give it."""
    name = bare_name(symbol)
    having = draft.files_with(name)
    unbuilt = (one for one in having if one not in compiled and one not in draft.headers)
    if build.defined_elsewhere(name) or any(_defines(draft, one, name) for one in unbuilt):
        return False
    users = [one for one in sources if draft.files_with(name, draft.steps[one])]
    if any(calls_undeclared(compiled[one], name) for one in users):
        return True
    declared = [one for one in draft.declarations(name) if one.path in draft.own]
    if any(isinstance(one.symbol, Function) and one.symbol.body for one in declared):
        return all(map(draft.own_files_with, words_of(symbol))) and "std" not in words_of(symbol)
    if not (build.is_whole and declared):
        return False
    others = (one for one in draft.declarations(name) if one.path not in draft.own)
    if any(not one.symbol.owner and not one.symbol.namespace for one in others):
        return False
    units = (shop.unit(draft, draft.steps[one]) for one in users[:1])
    return not any(words_of(symbol) <= library_words(shop.compiler, unit) for unit in units)


def _defines(draft: Draft, path: str, name: str) -> bool:
    """Or may: the word stands outside all functions' bodies."""
    source = draft.source(path)
    bodies = [one.body for one in source.outline.functions]
    return any(not any(at in body for body in bodies) for at in source.where(name))
