"""Which compiler flags are safe to take from a stranger. Each flag is one word."""

import re
import shlex
from collections.abc import Iterable

from ..schemas import Language, RepairforgeError

FOLDER_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter")
FILE_OPTIONS = ("-include", "-imacros")

_STDIN_AS = {"c": ("-x", "c", "-"), "cpp": ("-x", "c++", "-")}
_HARMLESS = re.compile(
    r"""-std=[\w+:]+ | -ansi | -pedantic(-errors)? | -pthread | -trigraphs | -w | -g\d? | -O\w*
      | -nostdinc(\+\+)? | -undef
      | -[DU]\w+(\([\w,. ]*\))?(=[^\n\0]*)? | -W[\w+-]{2,}(=[\w+-]+){0,2}
      | -m(?!llvm)[\w.-]+(=[\w.+-]+)?
      | -f(no-)?(syntax-only | permissive | openmp(-simd)? | exceptions | rtti | builtin(-\w+)?
          | common | asm | (un)?signed-(char | bitfields) | wrapv | strict-aliasing
          | (ms | plan9)-extensions | gnu89-inline | gnu-keywords | char8_t | concepts | coroutines
          | freestanding | hosted | fast-math | finite-math-only | operator-names
          | short-(enums | wchar) | pack-struct(=\d+)? | access-control | sized-deallocation
          | aligned-new | lax-vector-conversions | dollars-in-identifiers | ext-numeric-literals
          | PIC | pic | PIE | pie | (template-depth | constexpr-[a-z-]+)[=-]\d+)""",
    re.VERBOSE,
)
# A compiler takes a leading `=` or `$` for its sysroot, and `-` for more of the option's name.
_HEADER_FLAG = re.compile(rf"(?:{'|'.join(FOLDER_OPTIONS + FILE_OPTIONS)})([^/=$@\n\0-][^\n\0]*)")
_COMPILER_NAME = re.compile(
    r"([\w.]+-)*(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?(-posix|-win32)?"
)


def is_harmless(flag: str) -> bool:
    """Whether it names no file, loads no code and leaves the format of diagnostics alone."""
    return bool(_HARMLESS.fullmatch(flag))


def is_warning_flag(flag: str) -> bool:
    """Such as `-Wall`, `-Wno-shadow`, `-Werror`, `-pedantic` and `-w`."""
    return flag.startswith(("-W", "-pedantic")) or flag == "-w"


def makes_warnings_errors(flag: str) -> bool:
    return flag.startswith(("-Werror", "-pedantic-errors"))


def is_compiler_name(name: str) -> bool:
    return bool(_COMPILER_NAME.fullmatch(name))


def header_path(flag: str) -> str | None:
    """The path in a flag such as `-Izlib/src`, if it stays below the folder where it is run."""
    found = _HEADER_FLAG.fullmatch(flag)
    return found[1] if found and ".." not in found[1].split("/") else None


def header_folders(flags: Iterable[str]) -> set[str]:
    """The names of the folders that `flags` expect where the compiler runs."""
    return {path.partition("/")[0] for flag in flags if (path := header_path(flag))}


def from_stdin(language: Language) -> tuple[str, ...]:
    return _STDIN_AS[language]


def parse_command(command: str, language: Language) -> tuple[str, tuple[str, ...]]:
    """The compiler's name and flags in a stranger's `compile_command`, if it is safe to run."""
    try:
        name, *words = shlex.split(command)
    except ValueError:
        raise RepairforgeError(f"Refusing to run {command!r}: it is not one command.") from None
    if not is_compiler_name(name):
        raise RepairforgeError(f"Refusing to run {name!r}: it is not the name of a compiler.")
    if tuple(words[-3:]) != from_stdin(language):
        raise RepairforgeError(
            f"Refusing to run {command!r}: it does not read {language} on stdin."
        )
    for flag in words[:-3]:
        if not (is_harmless(flag) or header_path(flag)):
            raise RepairforgeError(f"Refusing to run {name} with the unknown flag {flag!r}.")
    return name, tuple(flag for flag in words[:-3] if flag != "-fsyntax-only")
