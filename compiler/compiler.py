"""A unit in, its first error out: by a server where one can serve, else by a plain compile."""

import errno
import os
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from ..schemas import Language
from .clang.server import ClangServer
from .diagnostics import ParsedDiagnostic
from .driver import Driver, scratch_for
from .gcc.server import GccServer
from .linker import Link, link_assembly, link_source
from .serving.channel import SERVER_NAME
from .serving.pool import ServerPool, StartServer
from .toolchain import Toolchain
from .unit import Unit

_SERVERS: dict[str, StartServer] = {"gcc": GccServer, "clang": ClangServer}
_MOST_OUTPUT = 1 << 14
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
        driver = self.driver(unit.language)
        unit = unit.with_flags(*(driver.traits.detail_flags if detailed else ("-Wfatal-errors",)))
        served = self._serve(unit.with_flags("-fsyntax-only")) if fast else None
        if served is not None:
            return None if isinstance(served, bytes) else served
        self.plain_compiles += 1
        return driver.compile(unit)[0]

    def full_output(self, unit: Unit, *, fast: bool = True) -> str:
        """All that a plain compile prints, up to 16,384 characters."""
        driver = self.driver(unit.language)
        if fast and self.toolchain.fast:
            checked = unit.with_flags("-fsyntax-only")
            status, printed, _ = self._pool(unit.language).compile(checked, in_one_piece=True)
            output = driver.readable(printed)
            # What a server says about headers gives away that they were loaded in another way.
            if status == 1 and "include" not in output and SERVER_NAME not in output:
                return output[:_MOST_OUTPUT]
        return driver.compile(unit)[1][:_MOST_OUTPUT]

    def preprocess(self, unit: Unit) -> str | ParsedDiagnostic:
        """What `-E` writes, with its line markers, or the first error."""
        made = self.driver(unit.language).translate(unit, "-E")
        return made.decode(errors="surrogateescape") if isinstance(made, bytes) else made

    def assembly(self, unit: Unit, *, fast: bool = True) -> bytes | ParsedDiagnostic:
        """What `-S` writes, or the first error. A server may order and number it differently."""
        if fast and (served := self._serve(unit.with_flags("-Wfatal-errors", "-S", "-o", "-"))):
            return served
        self.plain_compiles += 1
        return self.driver(unit.language).translate(unit, "-S")

    def link(self, unit: Unit) -> Link:
        """Compile and link the plain way, with the warnings."""
        with self.scratch(unit) as folder:
            return link_source(self.driver(unit.language), unit, folder)

    def scratch(self, unit: Unit | None = None) -> AbstractContextManager[Path]:
        """A folder for `build`."""
        return scratch_for((unit or self.toolchain.unit("", "c")).headers)

    def build(self, unit: Unit, folder: Path) -> ParsedDiagnostic | None:
        """None if `folder`, which is from `scratch`, now holds the file `EXECUTABLE`."""
        driver = self.driver(unit.language)
        served = self._serve(unit.with_flags("-Wfatal-errors", "-S", "-o", "-"))
        if isinstance(served, ParsedDiagnostic):
            return served
        if served and link_assembly(driver, unit, served, folder):
            return None
        self.plain_compiles += 1
        return link_source(driver, unit, folder).error

    def next_program(
        self, unit: Unit | None = None, changed_at: Collection[int] | None = None
    ) -> None:
        """Say that later checks are of another program, which gets processes of its own.

        Texts that begin as `unit` does are then checked from where they differ. `changed_at`
        has the offsets where they will, if those are known.
        """
        if unit:
            self._pool(unit.language)
        for language, pool in self._pools.items():
            pool.next_program(unit.text if unit and unit.language == language else None, changed_at)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _pool(self, language: Language) -> ServerPool:
        if language not in self._pools:
            driver = self.driver(language)
            self._pools[language] = ServerPool(driver, _SERVERS[driver.traits.name])
        return self._pools[language]

    def _serve(self, unit: Unit) -> bytes | ParsedDiagnostic | None:
        """The assembly, which may be empty, or the error. None leaves it to a plain compile."""
        if not self.toolchain.fast:
            return None
        status, printed, assembly = self._pool(unit.language).compile(unit)
        if status != 1:
            return assembly if status == 0 else None
        driver = self.driver(unit.language)
        error = driver.error_in(output := driver.readable(printed), unit)
        if error is None or SERVER_NAME in error.message or _SERVER_FAULT in error.message:
            return None
        # An error that came by way of the server's own files needs a plain compile to place it.
        return error if error.line or SERVER_NAME not in output else None
