"""A unit in, its first error out: by a server where one can serve, else by a plain compile."""

import errno
import os
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from ..schemas import Language
from .clang.server import ClangServer
from .diagnostics import ParsedDiagnostic, read_warnings
from .driver import Driver, Translation, scratch_for
from .gcc.file_servers import FileServers
from .gcc.server import GccServer, SourceFile
from .kinds import Kind
from .linker import Link, link_assembly, link_source
from .prelude import first_changed_include
from .serving.channel import SERVER_NAME
from .serving.pool import ServerPool, StartServer
from .toolchain import Toolchain
from .unit import Unit

_SERVERS: dict[str, StartServer] = {"gcc": GccServer, "clang": ClangServer}
_FIRST_ERROR, _CHECK, _GENERATE = "-Wfatal-errors", ("-fsyntax-only",), ("-S", "-o", "-")
_MOST_OUTPUT = 1 << 14
_ERRORS_OF_ONE_LINE = (Kind.HEADER_NOT_FOUND, Kind.UNKNOWN_DIRECTIVE)
# What the kernel says when it is to fill memory that a server has protected.
_SERVER_FAULT = os.strerror(errno.EFAULT)


class Compiler:
    """Compiles untrusted programs in the sandbox. Use one per thread, and close it.

    Its methods raise `CompilerFailedError` where the compiler gives no verdict on a program.
    """

    def __init__(self, toolchain: Toolchain | None = None) -> None:
        self.toolchain = toolchain or Toolchain()
        self.plain_compiles = 0
        self._drivers: dict[Language, Driver] = {}
        self._pools: dict[Language, ServerPool] = {}
        self._file_servers = FileServers()
        # A program is checked by one step after another, and a success is the slowest verdict.
        self._last_to_compile: Unit | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def driver(self, language: Language) -> Driver:
        if language not in self._drivers:
            self._drivers[language] = Driver(self.toolchain, language)
        return self._drivers[language]

    def first_error(
        self, unit: Unit, *, fast: bool = True, detailed: bool = False
    ) -> ParsedDiagnostic | None:
        """None if `unit` compiles. A `detailed` error has its notes and fix-it hints."""
        traits = self.driver(unit.language).traits
        if not detailed:
            if fast and unit == self._last_to_compile:
                return None
            if fast and (error := self._misspelled_include(unit)):
                return error
            error = self._translate(unit.with_flags(_FIRST_ERROR), _CHECK, fast=fast).error
            if fast and error is None:
                self._last_to_compile = unit
            reworded = traits.reworded_when_fatal
            if not (error and reworded and reworded.search(error.message)):
                return error
        return self._translate(unit.with_flags(*traits.detail_flags), _CHECK, fast=fast).error

    def full_output(self, unit: Unit, *, fast: bool = True) -> str:
        """All that a plain compile prints, up to 16,384 characters."""
        driver = self.driver(unit.language)
        if fast and self.toolchain.fast:
            checked, pool = unit.with_flags(*_CHECK), self._pool(unit.language)
            original = pool.original.text if pool.original else None
            if served := self._file_servers.output(driver, checked, SourceFile(), original, None):
                return driver.readable(served[1].encode())[:_MOST_OUTPUT]
            status, printed, _ = pool.compile(checked, in_one_piece=True)
            output = driver.readable(printed)
            # What this server says about headers gives away that they were loaded in another way.
            if status == 1 and "include" not in output and SERVER_NAME not in output:
                return output[:_MOST_OUTPUT]
        self.plain_compiles += 1
        return driver.compile(unit).output[:_MOST_OUTPUT]

    def output_as_file(
        self,
        unit: Unit,
        folder: Path,
        path: str,
        *,
        original: str | None = None,
        until: int | None = None,
        generate: bool = False,
    ) -> tuple[bool, str] | None:
        """Whether `gcc FLAGS -c PATH` fails in `folder`, and all that it prints, by the fast path.

        None leaves it to a plain compile. The file must hold the unit's text, and the headers in
        `folder` must not change until `close`. Variants of one `original` are compiled from where
        they differ from it. Only `generate` gives the warnings that come from generating code.
        The compile may stop at the offset `until`, which is the end of a top-level
        declaration. A file that has failed gets no code, and the assembler is never run.
        """
        driver = self.driver(unit.language)
        if not self.toolchain.fast:
            return None
        return self._file_servers.output(
            driver,
            unit.with_flags(*(_GENERATE if generate else _CHECK)),
            SourceFile(folder, path),
            original,
            until,
        )

    def preprocess(self, unit: Unit) -> str | ParsedDiagnostic:
        """What `-E` writes, with its line markers, or the first error."""
        made = self._translate(unit.with_flags(_FIRST_ERROR), ("-E",), fast=False)
        return made.error or made.written.decode(errors="surrogateescape")

    def assembly(self, unit: Unit, *, fast: bool = True) -> bytes | ParsedDiagnostic:
        """What `-S` writes, or the first error. A server may order and number it differently."""
        made = self._translate(unit.with_flags(_FIRST_ERROR), _GENERATE, fast=fast)
        return made.error or made.written

    def link(self, unit: Unit) -> Link:
        """Compile and link the plain way, with the warnings."""
        with self.scratch(unit) as folder:
            return link_source(self.driver(unit.language), unit.with_flags(_FIRST_ERROR), folder)

    def examine(self, unit: Unit, *, link: bool = True, fast: bool = True) -> Link:
        """The first error with its notes and fix-it hints; else the warnings, and the link."""
        driver = self.driver(unit.language)
        unit = unit.with_flags(*driver.traits.detail_flags)
        with self.scratch(unit) as folder:
            return self._build(unit, folder if link else None, fast=fast)

    def scratch(self, unit: Unit | None = None) -> AbstractContextManager[Path]:
        """A folder for `build`."""
        return scratch_for((unit or self.toolchain.unit("", "c")).headers)

    def build(self, unit: Unit, folder: Path) -> ParsedDiagnostic | None:
        """None if `folder`, which is from `scratch`, now holds the file `EXECUTABLE`."""
        return self._build(unit.with_flags(_FIRST_ERROR), folder, fast=True).error

    def next_program(
        self,
        unit: Unit | None = None,
        changed_at: Collection[int] | None = None,
        *,
        in_project: bool = False,
    ) -> None:
        """Say that later checks are of another program, which gets processes of its own.

        Texts that begin as `unit` does are then checked from where they differ. `changed_at`
        has the offsets where they will, if those are known. Programs `in_project` may share a
        process with those that have the same flags, headers and prelude: they have one author.
        """
        if unit:
            self._pool(unit.language)
        for language, pool in self._pools.items():
            text = unit.text if unit and unit.language == language else None
            pool.next_program(text, changed_at, in_project)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()
        self._file_servers.close()
        self._last_to_compile = None

    def _pool(self, language: Language) -> ServerPool:
        if language not in self._pools:
            driver = self.driver(language)
            self._pools[language] = ServerPool(driver, _SERVERS[driver.traits.name])
        return self._pools[language]

    def _misspelled_include(self, unit: Unit) -> ParsedDiagnostic | None:
        """The error of a variant whose first change is such a line, without loading its headers.

        It does not depend on them, so the line is tried alone after the correct program's prelude.
        """
        original = self._pool(unit.language).original
        if not (original and self.toolchain.fast):
            return None
        prelude = original.text[: original.prelude.length]
        if unit.text.startswith(prelude) or not (
            changed := first_changed_include(prelude, unit.text)
        ):
            return None
        number, line = changed
        trial = unit.with_text(f"{prelude}#line {number}\n{line}").with_flags(_FIRST_ERROR, *_CHECK)
        served = self._serve(self.driver(unit.language), trial)
        error = served.error if served else None
        is_there = error and error.is_in_program and error.line == number
        return error if error and is_there and error.kind in _ERRORS_OF_ONE_LINE else None

    def _build(self, unit: Unit, folder: Path | None, *, fast: bool) -> Link:
        error, assembly, output = self._translate(unit, _GENERATE, fast=fast)
        if error:
            return Link(error)
        driver = self.driver(unit.language)
        linked = link_assembly(driver, unit, assembly, folder) if folder else Link(None)
        if linked.error:
            return linked
        return Link(None, (), read_warnings(output, unit.language), assembly)

    def _translate(self, unit: Unit, mode: tuple[str, ...], *, fast: bool) -> Translation:
        driver, unit = self.driver(unit.language), unit.with_flags(*mode)
        if fast and self.toolchain.fast and (served := self._serve(driver, unit)):
            return served
        self.plain_compiles += 1
        return driver.translate(unit)

    def _serve(self, driver: Driver, unit: Unit) -> Translation | None:
        """None leaves the verdict to a plain compile."""
        status, printed, assembly = self._pool(unit.language).compile(unit)
        output = driver.readable(printed)
        if status == 0:
            return Translation(None, assembly, output)
        error = driver.error_in(output, unit) if status == 1 else None
        if error is None or SERVER_NAME in error.message or _SERVER_FAULT in error.message:
            return None
        # An error that came by way of the server's own files needs a plain compile to place it.
        return Translation(error, b"", output) if error.line or SERVER_NAME not in output else None
