"""Which names a project's code uses, and what for. It decides what private text has to stay."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .headers import included_names

WORD = re.compile(r"\b[^\W\d]\w*")
# Ten times as fast as the lexer, which matters for a whole project's text.
_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'""", re.DOTALL
)
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)]*\))?(.*)", re.MULTILINE)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\b(.*)", re.MULTILINE)
_IS_DEFINED = re.compile(r"\bdefined\s*\(?\s*\w+")
_TESTED = re.compile(r"^[ \t]*#[ \t]*(?:el)?if.*", re.MULTILINE)
_COMPUTED_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]+(\w.*)", re.MULTILINE)
_SIZE = re.compile(
    r"""\[[^][;]{1,200}\] | \w<[\w\s,:+*/-]{1,200}>
      | \b(?:[aA]lignas|aligned|vector_size)\s*\([^;)]{1,200}""",
    re.VERBOSE,
)
_PASTED = re.compile(r"(\w+)\s*##|##\s*(\w+)")
_SOLE_ARGUMENT = re.compile(r"\b(\w+)\s*\(\s*(\w+)\s*\)")
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
# The C and C++ libraries test these in headers whose place only a compiler knows.
_FEATURE_TEST = re.compile(
    r"""_\w*_SOURCE(_EXTENDED)? | _(FILE_OFFSET|TIME)_BITS | _REENTRANT | _THREAD_SAFE | NDEBUG
      | (_GLIBCXX|_LIBCPP|__STDC)_\w+""",
    re.VERBOSE,
)


class Usage:
    """It grows as code is added. Inactive branches count, since no compiler is asked."""

    def __init__(self) -> None:
        self._words, self._system_words = set[str](), set[str]()
        self._tested_by_system = set[str]()
        self._prefixes, self._suffixes = set[str](), set[str]()
        self._bodies = defaultdict[str, set[str]](set)
        self._roots = {name: set[str]() for name in ("condition", "size", "include")}
        self._calls, self._quoting = set[tuple[str, str]](), set[str]()
        self._reached: dict[str, set[str]] = {}

    def add(self, code: str) -> None:
        code = _bare(code)
        self._words.update(WORD.findall(code))
        for name, parameters, body in _DEFINITION.findall(code):
            self._bodies[name].update(WORD.findall(body))
            if parameters and re.search(r"(?<!#)#(?!#)", body):
                self._quoting.add(name)
            for prefix, suffix in _PASTED.findall(body):
                (self._prefixes if prefix else self._suffixes).add(prefix or suffix)
        conditions = _IS_DEFINED.sub("", " ".join(_CONDITION.findall(code)))
        self._roots["condition"].update(WORD.findall(conditions))
        self._roots["size"].update(WORD.findall(" ".join(_SIZE.findall(code))))
        self._roots["include"].update(WORD.findall(" ".join(_COMPUTED_INCLUDE.findall(code))))
        self._calls.update(_SOLE_ARGUMENT.findall(code))
        self._reached.clear()

    def add_system_headers(self, names: Iterable[str]) -> None:
        """Those that this machine has. A library may test a macro that the project never names."""
        # Only a compiler knows where <cstdio> lies, and it has the words of <stdio.h>.
        waiting, seen = [re.sub(r"^c(\w+)$", r"\1.h", name) for name in names], set[str]()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                words, tested, included = _system_header(name)
                self._system_words |= words
                self._tested_by_system |= tested
                waiting += included

    def uses(self, name: str) -> bool:
        if name in self._words or self._is_for_system(name):
            return True
        return any(
            (name[:at] in self._prefixes and name[at:] in self._words)
            or (name[at:] in self._suffixes and name[:at] in self._words)
            for at in range(1, len(name))
        )

    def knows(self, word: str) -> bool:
        """Whether the word stands in code that is stored anyway, or in the system's."""
        return word in self._words or word in self._system_words

    def decides_a_branch(self, name: str) -> bool:
        return name in self._through_macros("condition") or self._is_for_system(name)

    def is_a_size(self, name: str) -> bool:
        return name in self._through_macros("size")

    def names_a_header(self, name: str) -> bool:
        return name in self._through_macros("include")

    def is_quoted(self, name: str) -> bool:
        """Whether `#` makes a string of it, as in `STRINGIFY(NAME)`."""
        if "quoted" not in self._reached:
            quoting = set(self._quoting)
            while more := {one for one, body in self._bodies.items() if body & quoting} - quoting:
                quoting |= more
            self._reached["quoted"] = {name for call, name in self._calls if call in quoting}
        return name in self._reached["quoted"]

    def _is_for_system(self, name: str) -> bool:
        return name in self._tested_by_system or bool(_FEATURE_TEST.fullmatch(name))

    def _through_macros(self, use: str) -> set[str]:
        if use not in self._reached:
            found, fresh = set[str](), self._roots[use]
            while fresh:
                found |= fresh
                fresh = {word for name in fresh for word in self._bodies.get(name, ())} - found
            self._reached[use] = found
        return self._reached[use]


def has_computed_include(code: str) -> bool:
    return _COMPUTED_INCLUDE.search(code) is not None


def _bare(code: str) -> str:
    joined = code.replace("\r\n", "\n").replace("\\\n", "").removeprefix("\ufeff")
    return _COMMENT_OR_LITERAL.sub(" ", joined)


@functools.cache
def _system_header(name: str) -> tuple[frozenset[str], frozenset[str], list[str]]:
    """Its words, those in its conditions, and the headers that it includes."""
    paths = (folder / name for folder in _system_folders() if not os.path.isabs(name))
    path = next((one for one in paths if ".." not in one.parts and os.path.isfile(one)), None)
    content = path.read_bytes() if path and os.access(path, os.R_OK) else b""
    code = _bare(content.decode(errors="replace"))
    included = [
        os.path.normpath(os.path.join(os.path.dirname(name), one)) if is_quoted else one
        for is_quoted, one in included_names(content)
    ]
    tested = WORD.findall(" ".join(_TESTED.findall(code)))
    return frozenset(WORD.findall(code)), frozenset(tested), included


@functools.cache
def _system_folders() -> list[Path]:
    return [*map(Path, _SYSTEM_FOLDERS), *sorted(Path("/usr/include").glob("*-linux-*"))]
