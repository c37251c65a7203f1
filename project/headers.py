"""Which of a project's headers a file needs, by the preprocessor's own account."""

import functools
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..compiler.flags import FOLDER_OPTIONS, header_path
from .bounds import MOST_FILE_BYTES, Bounds, real_path

_ENTERED = re.compile(r'\n# 1 "([^<\n].*)" 1\b')
_MARKER = re.compile(r'\n# \d+ "(.*)"(?: ([12]))?')
_LINE_MARKER = re.compile(r'\n# (\d+) "(.*)".*')
_INCLUDE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*([<"])([^">\r\n\0]+)', re.M)
HAS_INCLUDE = re.compile(rb'__has_include(?:_next)?\s*\(\s*([<"])([^">\r\n\0]+)')


def included_names(
    content: bytes, pattern: re.Pattern[bytes] | None = None
) -> list[tuple[bool, str]]:
    """Whether each `#include` has quotes, and the name in it."""
    return [
        (sign == b'"', os.fsdecode(name)) for sign, name in (pattern or _INCLUDE).findall(content)
    ]


def searched_folders(flags: Sequence[str]) -> list[str]:
    return [path for one in flags if one.startswith(FOLDER_OPTIONS) and (path := header_path(one))]


def needed_headers(
    output: str, source: bytes, flags: Sequence[str], bounds: Bounds, system: Sequence[str]
) -> set[str]:
    """Their stored paths, `..` and all. `output` is the preprocessor's for `source`.

    Raises `EntryRefusedError` if one may not be stored.
    """
    contents = {"": source}
    for name in map(_unescaped, sorted(set(_ENTERED.findall(output)))):
        name = name.removeprefix("./")
        if actual := bounds.actual_path(name):
            contents[name] = bounds.read(actual, "header", MOST_FILE_BYTES)
        elif bounds.stored_path(Path(name)) or not _is_below(name, tuple(system)):
            stored = bounds.require_file(Path("/", name), "header")
            contents[stored] = bounds.read(Path(name), "header", MOST_FILE_BYTES)
    return {*contents, *_seen_but_not_entered(contents, searched_folders(flags), bounds)} - {""}


class Inclusion(NamedTuple):
    """How a header was first entered.

    `chain` has the files that led to it, from the outermost, and `before` the headers that those
    had included by then. `braces` counts the `{` in its active text.
    """

    chain: list[str]
    before: list[str]
    braces: int


def inclusions(output: str) -> dict[str, Inclusion]:
    """From the preprocessor's line markers. A header is named by its normalised path."""
    found: dict[str, Inclusion] = {}
    braces = Counter[str]()
    stack: list[tuple[str, list[str]]] = [("", [])]
    _, *parts = _MARKER.split(f"\n{output}")
    for written, flag, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = _normalised(written)
        if flag == "1":
            before = [one for _, finished in stack for one in finished]
            found.setdefault(name, Inclusion([one for one, _ in stack], before, 0))
            stack.append((name, []))
        elif flag == "2" and len(stack) > 1:
            left, _ = stack.pop()
            stack[-1][1].append(left)
        stack[-1] = name, stack[-1][1]
        braces[name] += text.count("{")
    return {name: one._replace(braces=braces[name]) for name, one in found.items()}


def active_lines(output: str, prefix: str) -> dict[str, list[int]]:
    """The lines that gave any output, in `<stdin>` and in each file below `prefix`, less that."""
    found: dict[str, list[int]] = {}
    _, *parts = _LINE_MARKER.split(f"\n{output}")
    for first, written, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if (name := _normalised(written)).startswith(prefix) or name == "<stdin>":
            lines = enumerate(text.split("\n")[1:], int(first))
            found.setdefault(name.removeprefix(prefix), []).extend(
                at for at, one in lines if one.strip()
            )
    return found


@functools.lru_cache(maxsize=4096)
def _normalised(written: str) -> str:
    return posixpath.normpath(_unescaped(written))


@functools.lru_cache(maxsize=4096)
def _is_below(name: str, folders: tuple[str, ...]) -> bool:
    return any(real_path(name).is_relative_to(real_path(folder)) for folder in folders)


def _unescaped(name: str) -> str:
    return os.fsdecode(os.fsencode(name).decode("unicode_escape").encode("latin-1", "replace"))


def _seen_but_not_entered(
    contents: dict[str, bytes], folders: Sequence[str], bounds: Bounds
) -> Iterator[str]:
    """What `__has_include` found, and other paths to a header that has `#pragma once`."""
    entered = {real_path(path) for name in contents if (path := bounds.actual_path(name))}
    entered_names = {path.name for path in entered} | set(map(posixpath.basename, contents))
    for stored, content in contents.items():
        tested = included_names(content, HAS_INCLUDE)
        for is_quoted, name in (*tested, *included_names(content)):
            is_tested = (is_quoted, name) in tested
            if not is_tested and posixpath.basename(name) not in entered_names:
                continue
            for folder in [posixpath.dirname(stored)] * is_quoted + [*folders]:
                path = bounds.actual_path(f"{folder}/{name}")
                if path and os.path.isfile(path):
                    if bounds.may_store(path) and (is_tested or real_path(path) in entered):
                        yield f"{folder}/{name}"
                    break
