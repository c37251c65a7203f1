"""`Compiler.build` for C++ text."""

from contextlib import AbstractContextManager
from pathlib import Path

from ..schemas import Diagnostic
from .compiler import Compiler
from .toolchain import Toolchain


class Builder:
    def __init__(self, toolchain: Toolchain, prelude: str) -> None:
        self._compiler, self.driver = Compiler(toolchain), self
        self.close, self.next_program = self._compiler.close, self._compiler.next_program

    def scratch(self) -> AbstractContextManager[Path]:
        return self._compiler.scratch()

    def build(self, code: str, folder: Path) -> Diagnostic | None:
        return self._compiler.build(self._compiler.toolchain.unit(code, "cpp"), folder)
