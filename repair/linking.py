"""Links one file as a part of its program, without blaming it for what is defined elsewhere."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..compiler import Compiler, CompilerFailedError, Unit
from ..compiler.diagnostics import ParsedDiagnostic, undefined_reference
from ..compiler.linker import Link, link_assembly
from ..project.single_file import FileBuild
from ..project.surroundings import defines_main

EXPORTED = re.compile(rb"^\s*\.(?:globl|weak|comm)\s+([\w.$]+)", re.MULTILINE)
SYMBOL = re.compile(rb"[\w.$]+")
# `mian` or `Main`, defined with the parameters of `main`.
_MISSPELLED_MAIN = re.compile(r"\b(?i:([main]{4}))\s*\(\s*(void|int\s+argc[^)]*)?\s*\)\s*\{")


def bare_name(symbol: str) -> str:
    """`push` from `Stack::push(int)`."""
    name = re.search(r"(\w+)(?:\[abi:\w+\])?(?:<.*?>)?(?:\(|$)", symbol)
    return name[1] if name else symbol


class Part(NamedTuple):
    """A file that was named."""

    path: Path
    unit: Unit
    has_main: bool


class NamedFiles:
    """The files of one command. Threads share it, so that each is compiled for the others once."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._assemblies: dict[Path, bytes | None] = {}

    def linked_with(self, path: Path, *, has_main: bool) -> list[Part]:
        """A program has one `main`, so files that each have one are separate programs."""
        others = [part for part in self._parts if part.path != path]
        mains = [] if has_main else [part for part in others if part.has_main]
        return [*mains[:1], *(part for part in others if not part.has_main)]

    def assembly(self, part: Part, compiler: Compiler) -> bytes | None:
        """None if it does not compile."""
        if part.path not in self._assemblies:
            made = None
            with suppress(CompilerFailedError):
                made = compiler.assembly(part.unit, fast=False)
            self._assemblies[part.path] = made if isinstance(made, bytes) else None
        return self._assemblies[part.path]


class RestOfProgram:
    """All that may define a symbol for one file: the other named files, its project, libraries."""

    def __init__(self, build: FileBuild, named: NamedFiles) -> None:
        self._build, self._named = build, named

    def link(self, compiler: Compiler, unit: Unit, built: Link) -> Link:
        """`built`, unless the file needs a symbol that nothing can define."""
        has_main = b"main" in _exported(built.assembly)
        others = self._named.linked_with(self._build.path, has_main=has_main)
        is_whole = has_main or any(part.has_main for part in others)
        if not is_whole and self._has_misspelled_main(unit.text):
            return Link(undefined_reference("main", unit.language), ("main",))
        undeclared = set(_undeclared_calls(built.warnings))
        if not (is_whole or undeclared):
            return built
        linked = _link(compiler, unit, built.assembly)
        if linked.error and not linked.undefined:
            return linked if self._build.stands_alone and not others else built
        missing = [one for one in linked.undefined if one != "main"]
        missing = [one for one in missing if is_whole or one in undeclared]
        compiled = [
            (one, self._named.assembly(one, compiler)) for one in (others if missing else ())
        ]
        defined = {name for _, made in compiled for name in _exported(made or b"")}
        needed = defined & set(SYMBOL.findall(built.assembly)) - _exported(built.assembly)
        if needed:
            # A label stands in for each symbol that another file defines.
            labels = b"".join(b"%b: .quad 0\n" % name for name in sorted(needed))
            left = _link(compiler, unit, b"%b\n.data\n%b" % (built.assembly, labels)).undefined
            missing = [one for one in missing if one in left]
        unsure = self._unread_sources({one.path for one, made in compiled if made}, has_main)
        unsure += [one.path for one, made in compiled if not made]
        if not others:  # Nobody said that this is all of the program, so a header's word is taken.
            unsure += self._build.surroundings.headers_reached(self._build.path)
        missing = [one for one in missing if not self._is_mentioned(bare_name(one), unsure)]
        if {*missing} - undeclared:
            library = library_words(compiler, unit)
            missing = [one for one in missing if one in undeclared or not words_of(one) <= library]
        if not missing:
            return built
        return Link(undefined_reference(missing[0], unit.language), tuple(missing))

    def inputs(self, compiler: Compiler, assembly: bytes, folder: Path) -> list[str]:
        """The linker's arguments for the other named files, which are written into `folder`."""
        has_main, names = b"main" in _exported(assembly), []
        others = self._named.linked_with(self._build.path, has_main=has_main)
        for number, part in enumerate(others):
            names.append(f"part{number}.s")
            (folder / names[-1]).write_bytes(self._named.assembly(part, compiler) or b"")
        return [
            *names,
            *(["-lstdc++"] if any(one.unit.language == "cpp" for one in others) else []),
        ]

    def _unread_sources(self, compiled: set[Path], has_main: bool) -> list[Path]:
        around, skipped = self._build.surroundings, {self._build.path, *compiled}
        is_apart = has_main and self._build.stands_alone
        return [
            path
            for path in around.sources
            if path not in skipped and not (is_apart and defines_main(around.read(path)))
        ]

    def _is_mentioned(self, name: str, paths: list[Path]) -> bool:
        return any(self._build.surroundings.mentioning(name, paths))

    def _has_misspelled_main(self, text: str) -> bool:
        names = {found[1] for found in _MISSPELLED_MAIN.finditer(text)} - {"main"}
        return self._build.stands_alone and any(
            sorted(name.lower()) == sorted("main")
            and text.count(name) == 1
            and not self._is_mentioned(name, self._unread_sources(set(), has_main=False))
            for name in names
        )


def _link(compiler: Compiler, unit: Unit, assembly: bytes) -> Link:
    with compiler.scratch(unit) as folder:
        return link_assembly(compiler.driver(unit.language), unit, assembly, folder)


def _exported(assembly: bytes) -> set[bytes]:
    return set(EXPORTED.findall(assembly))


def _undeclared_calls(warnings: Sequence[ParsedDiagnostic]) -> Iterator[str]:
    implicit = (one for one in warnings if one.flag == "implicit-function-declaration")
    return (name for one in implicit for name in one.quoted[:1])


def words_of(symbol: str) -> set[str]:
    """`Stack` and `push`, from `vtable for Stack` and `Stack::push(int)`."""
    name = re.split(r"[(<\[]", symbol.rpartition(" for ")[2])[0]
    return set(re.findall(r"\w+", name))


def library_words(compiler: Compiler, unit: Unit) -> set[str]:
    """The words of the system's headers that the file includes. A library defines those."""
    output = compiler.preprocess(unit)
    words: set[str] = set()
    # A line marker whose flags include 3 starts text from a system header.
    for piece in re.split(r"^# \d+ ", output if isinstance(output, str) else "", flags=re.M):
        marker, _, text = piece.partition("\n")
        if marker.startswith('"/') and "3" in marker.rpartition('"')[2]:
            words.update(re.findall(r"\w+", text))
    return words
