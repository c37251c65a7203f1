"""Which compilers to use, and the plain command that each row records."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..schemas import Language, RepairforgeError
from .flags import from_stdin, is_harmless
from .unit import Unit

STRICT_CALLS = "-Werror=implicit-function-declaration"


@dataclass(frozen=True, kw_only=True)
class Toolchain:
    """The compilers, their dialects, and how they are run."""

    cc: str = "gcc"
    cxx: str = "g++"
    c_std: str = "c99"
    cxx_std: str = "gnu++17"
    cflags: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    sandbox: bool = True
    fast: bool = True
    timeout: int = 20

    def __post_init__(self) -> None:
        if self.timeout < 1:
            raise RepairforgeError("--timeout must be at least 1 second.")
        for flag in (f"-std={self.c_std}", f"-std={self.cxx_std}", *self.cflags):
            if flag.startswith("-I"):
                raise RepairforgeError(f"Use --include DIR in place of {flag}.")
            if not is_harmless(flag):
                raise RepairforgeError(
                    f"The compiler flag {flag} is not supported. "
                    "Use dialect, -D, -U, -O, -W and -m flags, each as one word."
                )
        if len(self.include_links) < len(self.include):
            raise RepairforgeError("Two --include folders have the same name. Rename one.")

    @property
    def include_links(self) -> dict[str, Path]:
        """Header folders by the bare name that commands know them by."""
        return {Path(folder).resolve().name: Path(folder).resolve() for folder in self.include}

    def defaulting_to(self, names: Mapping[str, str]) -> "Toolchain":
        """With the compilers that stored data names, by language, unless the user chose others."""
        cc = names.get("c", self.cc) if self.cc == Toolchain.cc else self.cc
        cxx = names.get("cpp", self.cxx) if self.cxx == Toolchain.cxx else self.cxx
        return replace(self, cc=cc, cxx=cxx)

    def executable(self, language: Language) -> str:
        return self.cc if language == "c" else self.cxx

    def name(self, language: Language) -> str:
        return Path(self.executable(language)).name

    def flags(self, language: Language, *, strict_calls: bool = False) -> tuple[str, ...]:
        """The dialect. `strict_calls` makes a call to an undeclared C function an error."""
        dialect = (
            [f"-std={self.c_std}", "-pedantic"] if language == "c" else [f"-std={self.cxx_std}"]
        )
        if strict_calls and language == "c":
            dialect.append(STRICT_CALLS)
        return (*dialect, *self.cflags, *(f"-I{name}" for name in self.include_links))

    def unit(self, text: str, language: Language, *, strict_calls: bool = False) -> Unit:
        """A program that brings no flags or headers of its own."""
        headers = tuple(map(str, self.include_links.values()))
        return Unit(text, language, self.flags(language, strict_calls=strict_calls), headers)

    def command(self, language: Language, flags: tuple[str, ...]) -> str:
        """The `compile_command` of a row."""
        return shlex.join([self.name(language), *flags, "-fsyntax-only", *from_stdin(language)])
