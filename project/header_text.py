"""Makes a header into a text that compiles on its own, as if it were a source file."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ..schemas import content_hash
from .headers import Inclusion, searched_folders
from .snapshot import Snapshot, reached_from

_ONCE = re.compile(r"^(\ufeff?)[ \t]*#[ \t]*pragma[ \t]+once\b[^\n]*\n([ \t\r]*\n)?", re.MULTILINE)
_ONLY_IN_HEADERS = re.compile(
    r"^[ \t]*#[ \t]*pragma[ \t]+(once|(GCC|clang)[ \t]+system_header)\b.*", re.MULTILINE
)
_IS_A_PART = re.compile(r".*([-_.](inl|impl|imp)\.\w+|\.(inl|ipp|tcc|tpp|txx))")
_GUARD = re.compile(r"#\s*if(?:ndef\s|\s*!\s*defined\W*)\s*(\w+).*\s+#\s*define\s+\1\b")
_GUARD_END = "\n#endif // was #pragma once\n"
_EXTRA_LINE = " // on a line of its own"


def with_include_guards(snapshot: Snapshot) -> dict[str, str]:
    """The snapshot's texts, with a guard for `#pragma once` where a cut may meet its own header.

    The pragma would not know the cut for that header, and would let all of it be defined again.
    """
    texts = dict(snapshot.texts)
    for path in (str(header.path) for header in snapshot.headers):
        included = snapshot.includes[path]
        if _ONCE.search(texts[path]) and (
            _IS_A_PART.fullmatch(path)
            or not included
            or path in reached_from(included, snapshot.includes)
        ):
            texts[path] = _guarded(texts[path], posixpath.basename(path))
    return texts


def _guarded(text: str, name: str) -> str:
    """Two copies of a header get one guard, as the pragma takes them for one."""
    digest = content_hash(ascii(text))[:4]
    guard = re.sub(r"\W|^(?=\d)", "_", f"{name}_{digest}", flags=re.ASCII).upper()

    def opening(pragma: re.Match[str]) -> str:
        return f"{pragma[1]}#ifndef {guard}{'' if pragma[2] else _EXTRA_LINE}\n#define {guard}\n"

    return _ONCE.sub(opening, text, 1) + _GUARD_END


def added_lines(text: str) -> int:
    """How far a guard has moved the header's lines down."""
    return int(text.endswith(_GUARD_END) and f"{_EXTRA_LINE}\n" in text)


def written_lines(content: bytes) -> int:
    """How many lines the file has in the project."""
    text = content.decode(errors="replace")
    return len(content.splitlines()) - added_lines(text) - 2 * text.endswith(_GUARD_END)


def as_source(text: str) -> str:
    return _ONLY_IN_HEADERS.sub("", text)


def without_itself(includes: str, text: str) -> str:
    """`includes`, read with the guard of the header `text` defined, so that they leave it out."""
    guard = _GUARD.search(text)
    return f"#define {guard[1]}\n{includes}#undef {guard[1]}\n" if guard else includes


def openings(
    inclusion: Inclusion, flags: Sequence[str], system_folders: Sequence[str]
) -> Iterator[str]:
    """`#include` lines that may give a header what it takes for granted from its includer.

    First come the headers that were included before it. Then comes the header that includes it,
    which declares what a part such as `list-inl.h` defines.
    """
    folders = searched_folders(flags)

    def lines(paths: Sequence[str]) -> str:
        named = (path for path in paths if not path.startswith("<") and "stdc-predef" not in path)
        return "".join(f"#include {_name_for(path, folders, system_folders)}\n" for path in named)

    yield from filter(None, dict.fromkeys((lines(inclusion.before), lines(inclusion.chain[-1:]))))


def _name_for(path: str, folders: Sequence[str], system_folders: Sequence[str]) -> str:
    """As its author would write it. A stored path is found too, from where the compiler runs."""
    is_system = posixpath.isabs(path)
    above = map(posixpath.normpath, system_folders if is_system else folders)
    names = [path.removeprefix(f"{one}/") for one in above if path.startswith(f"{one}/")]
    name = min(names, key=len, default=path)
    return f"<{name}>" if is_system else f'"{name}"'
