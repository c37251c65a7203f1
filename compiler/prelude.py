"""Splits a program into the leading directives that a server loads once, and the rest."""

import functools
import os
import re
from typing import NamedTuple

_COMMENT = r"//[^\n\\]*+(?=\n)|/\*(?:[^*\\]|\*(?![/\\])|\\(?!\s))*+\*/"
_GAP = rf"(?:[ \t]|{_COMMENT})*+"
_LITERAL = r""""(?:[^"\\\n]|\\[^\n])*+"|'(?:[^'\\\n]|\\[^\n])*+'"""
_OPERANDS = rf"""(?:[^\n\\/"']|{_LITERAL}|/(?![*/\\])|\\\n|{_COMMENT})*+"""
# These mean the same wherever a server is paused. Any other pragma ends the prelude.
CARRIED_PRAGMA = (
    r"(?:GCC[ \t]+(?:optimize|target)|comment|warning|pack"
    r"|(?:GCC|clang)[ \t]+diagnostic[ \t]+(?:push|pop|ignored|warning))\b"
)
_NAMES = "include|define|undef|if|ifdef|ifndef|elif|else|endif|error"
_DIRECTIVE = rf"\#[ \t]*(?:(?P<name>{_NAMES})\b|(?P<pragma>pragma)[ \t]+{CARRIED_PRAGMA})"
_LINE = re.compile(rf"{_GAP}(?:{_DIRECTIVE}{_OPERANDS})?\n")
_PLAIN_INCLUDE = re.compile(rf"{_GAP}#[ \t]*include[ \t]*(<[\w./+-]+>|\"[\w./+-]+\"){_GAP}\n")

_INCLUDE_LINE = re.compile(r"^[ \t]*#[ \t]*include.*", re.MULTILINE)
_CHANGED_DIRECTIVE = re.compile(r'[ \t]*#[ \t]*\w+[ \t]*(?:<[\w./+ -]*>|"[\w./+ -]*")[ \t]*\n')


class Prelude(NamedTuple):
    """The first `length` characters of a program, which are `lines` lines.

    `header` means the same. It has one spelling for a plain list of includes, so that programs
    with the same list share a server.
    """

    header: str
    length: int
    lines: int


def find_prelude(code: str) -> Prelude:
    """It runs through the last leading `#include`, and the `#endif`s that enclose it."""
    at = end = depth = 0
    has_include = False
    while (line := _LINE.match(code, at)) and depth >= 0:
        at, name = line.end(), line["name"] or ""
        depth += name.startswith("if") - (name == "endif")
        has_include |= name == "include"
        if has_include and depth == 0:
            end, has_include = at, False
    return _prelude(code[:end])


def split_prelude(code: str) -> tuple[str, str]:
    """The header of the program's prelude, and the program with those lines left blank."""
    header, length, lines = find_prelude(code)
    return header, "\n" * lines + code[length:]


def prelude_for_variant(original: str, changed: str) -> Prelude:
    """For a text that changes the prelude of `original`. The result may be a shorter one.

    Where only a macro differs, the includes above it are a prelude that such variants share. That
    pays unless most of the includes come after the macro, and so must be read for each.
    """
    own = find_prelude(changed)
    includes = _INCLUDE_LINE.findall(changed, 0, own.length)
    if includes == _INCLUDE_LINE.findall(original, 0, find_prelude(original).length):
        unchanged = os.path.commonprefix([original, changed[: own.length]])  # noqa: RUF071
        above = find_prelude(unchanged)
        if 2 * len(_INCLUDE_LINE.findall(unchanged, 0, above.length)) >= len(includes):
            return above
    return own


def first_changed_include(original: str, changed: str) -> tuple[int, str] | None:
    """The number and new text of the prelude's first changed line, if that looks like an include.

    None too if a conditional comes before it, so the line is one that the compiler is sure to read.
    """
    for line in _LINE.finditer(original, 0, find_prelude(original).length):
        if not changed.startswith(line[0], line.start()):
            found = _CHANGED_DIRECTIVE.match(changed, line.start())
            return (original.count("\n", 0, line.start()) + 1, found[0]) if found else None
        if (line["name"] or "").startswith("if"):
            break
    return None


@functools.lru_cache(maxsize=64)
def _prelude(leading: str) -> Prelude:
    if "??" in leading:  # Whether a trigraph joins lines depends on the dialect.
        return find_prelude(leading[: leading.index("??")])
    directives = [line[0] for line in _LINE.finditer(leading) if line["name"] or line["pragma"]]
    includes = [found[1] for found in map(_PLAIN_INCLUDE.fullmatch, directives) if found]
    if len(includes) == len(directives):
        header = "".join(f"#include {name}\n" for name in includes)
    else:
        # An error can point into a macro, which must therefore keep its place.
        header = f'#line 1 "<stdin>"\n{leading}'
    return Prelude(header, len(leading), leading.count("\n"))
