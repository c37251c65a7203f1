"""C++ source in; its first error, or an executable, out. Every tool runs in the sandbox."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Self

from ..schemas import Diagnostic
from .diagnostics import first_error
from .driver import CompilerFailedError, Driver
from .generator import Generator
from .linker import EXECUTABLE, link_in
from .prelude import split_prelude
from .server import ServerUnavailableError
from .toolchain import Toolchain, from_stdin

_SERVER_FILES = "repairforge-"
_FROM_ASSEMBLY = ("-x", "assembler", "-", "-lstdc++")
_FAST_LINKERS = ("mold", "lld", "gold")
_MOST_RESTARTS = 20


class Builder:
    """Fast for programs that open with `prelude`, plain for others. One per thread; close it."""

    def __init__(self, toolchain: Toolchain, prelude: str) -> None:
        self.driver, self._flags = Driver(toolchain, "cpp"), toolchain.flags("cpp")
        self.plain_builds = 0
        self._prelude = split_prelude(prelude)[0]
        self._generator: Generator | None = None
        self._starts_left = _MOST_RESTARTS if toolchain.fast else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def build(self, code: str, folder: Path) -> Diagnostic | None:
        """None if `folder`, a scratch folder of `driver`, now holds `EXECUTABLE`.

        Raises `CompilerFailedError` if there is no verdict.
        """
        made = self._generate(code)
        if isinstance(made, Diagnostic):
            return made
        if not made or link_in(folder, self.driver, self._assembling, made).error:
            self.plain_builds += 1
            plainly = (*self._flags, *from_stdin("cpp"))
            if error := link_in(folder, self.driver, plainly, code.encode()).error:
                return error
        (folder / EXECUTABLE).chmod(0o700)  # The sandbox does not let the linker do it.
        return None

    def next_program(self) -> None:
        """Say that later builds are of another program, which gets processes of its own."""
        try:
            if self._generator:
                self._generator.fork_afresh()
        except ServerUnavailableError:
            self.close()

    def close(self) -> None:
        if self._generator:
            self._generator.close()
        self._generator = None

    def _generate(self, code: str) -> bytes | Diagnostic | None:
        """Assembly or the first error. None leaves the verdict to a plain build."""
        prelude, body = split_prelude(code)
        if prelude != self._prelude or _SERVER_FILES in code or not (generator := self._started()):
            return None
        try:
            status, printed, assembly = generator.generate(body.encode())
        except ServerUnavailableError:
            self.close()
            return None
        if status == 0:
            return assembly
        error = first_error(self.driver.readable(printed)) if status == 1 else None
        return error if error and error.line else None

    def _started(self) -> Generator | None:
        if self._generator is None and self._starts_left:
            self._starts_left -= 1
            try:
                flags = (*self._flags, "-Wfatal-errors")
                self._generator = Generator(self.driver, flags, self._prelude)
            except ServerUnavailableError:
                self._starts_left = 0
        return self._generator

    @cached_property
    def _assembling(self) -> tuple[str, ...]:
        """With the fastest linker that works here. GNU ld is slow to read libstdc++."""
        installed = (name for name in _FAST_LINKERS if shutil.which(f"ld.{name}"))
        options = (f"-fuse-ld={name}" for name in installed)
        return (*self._flags, *list(filter(self._links, options))[:1], *_FROM_ASSEMBLY)

    def _links(self, option: str) -> bool:
        with self.driver.scratch() as folder:
            try:
                arguments = (option, *from_stdin("cpp"))
                return not link_in(folder, self.driver, arguments, b"int main() {}\n").error
            except CompilerFailedError:
                return False
