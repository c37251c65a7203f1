"""Which compilers to use, and the plain command that each row records."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..schemas import Language, RepairforgeError
from .unit import Unit

STRICT_CALLS = "-Werror=implicit-function-declaration"
_STDIN_AS = {"c": ("-x", "c", "-"), "cpp": ("-x", "c++", "-")}

# Flags that name no file, load no code and leave the format of diagnostics alone.
_HARMLESS_FLAG = re.compile(
    r"""-std=[\w+:]+ | -ansi | -pedantic(-errors)? | -pthread | -trigraphs | -w | -g\d? | -O\w*
      | -[DU]\w+(\([\w,. ]*\))?(=[^\n]*)? | -W[\w+-]{2,}(=[\w+-]+)? | -m(?!llvm)[\w.-]+(=[\w.-]+)?
      | -I[^/=$\n-][^/\n]*
      | -f(no-)?(syntax-only | permissive | openmp | exceptions | rtti | builtin | common | asm
          | (un)?signed-char | wrapv | strict-aliasing | ms-extensions | gnu89-inline | char8_t
          | concepts | coroutines | freestanding | fast-math | operator-names | short-enums
          | PIC | pic | (template-depth | constexpr-[a-z-]+)=\d+)""",
    re.VERBOSE,
)
_COMPILER_NAME = re.compile(r"([\w.]+-)*(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?")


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
            if not _HARMLESS_FLAG.fullmatch(flag):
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


def from_stdin(language: Language) -> tuple[str, ...]:
    return _STDIN_AS[language]


def parse_command(command: str, language: Language) -> tuple[str, tuple[str, ...]]:
    """The compiler's name and flags in a stranger's `compile_command`, if it is safe to run."""
    try:
        name, *words = shlex.split(command)
    except ValueError:
        raise RepairforgeError(f"Refusing to run {command!r}: it is not one command.") from None
    if not _COMPILER_NAME.fullmatch(name):
        raise RepairforgeError(f"Refusing to run {name!r}: it is not the name of a compiler.")
    if tuple(words[-3:]) != from_stdin(language):
        raise RepairforgeError(
            f"Refusing to run {command!r}: it does not read {language} on stdin."
        )
    for flag in words[:-3]:
        if flag == "-I.." or not _HARMLESS_FLAG.fullmatch(flag):
            raise RepairforgeError(f"Refusing to run {name} with the unknown flag {flag!r}.")
    return name, tuple(flag for flag in words[:-3] if flag != "-fsyntax-only")
