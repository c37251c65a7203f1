"""Whether a program compiles and links. The linker is run only for symbols that are new to it."""

import functools
import re
from typing import Literal

from ..compiler import Compiler, Unit
from ..compiler.linker import link_assembly
from .object_code import ObjectCode

Built = Literal["fails", "compiles", "links"]
# Data of 100 MB or more can put other data beyond the reach of an instruction.
_HUGE_OBJECT = re.compile(rb"\.(?:zero\s|comm\s[^,]+,)\s*\d{9}")
_MOST_ASSEMBLY = 1 << 22


class Linker:
    """For one thread."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._in_libraries: dict[Unit, set[str]] = {}
        self.outcome = functools.lru_cache(64)(self._outcome)

    def _outcome(self, unit: Unit) -> Built:
        """Raises `CompilerFailedError`."""
        assembly = self._compiler.assembly(unit)
        if not isinstance(assembly, bytes):
            return "fails"
        known = self._in_libraries.setdefault(unit.with_text(""), set())
        code = ObjectCode(assembly) if len(assembly) < _MOST_ASSEMBLY else None
        if code and not code.has_inline_assembly and b"main" not in assembly:
            return "compiles"
        if code and _is_ordinary(code) and known >= code.undefined():
            return "links"
        with self._compiler.scratch(unit) as folder:
            if link_assembly(self._compiler.driver(unit.language), unit, assembly, folder).error:
                return "compiles"
        if code and _is_ordinary(code):
            known |= code.undefined()
        return "links"


def _is_ordinary(code: ObjectCode) -> bool:
    """Whether nothing but a missing symbol could keep it from linking, and nothing excuse one."""
    is_plain = not code.has_inline_assembly and not _HUGE_OBJECT.search(code.assembly)
    is_reserved = any(re.match(r"_(?!Z)|data_start$", name) for name in code.exported)
    return is_plain and "main" in code.exported and not is_reserved and not code.optional
