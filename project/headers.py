"""Which of a project's headers a file needs, by the preprocessor's own account."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..compiler.diagnostics import ParsedDiagnostic
from ..compiler.flags import FOLDER_OPTIONS, header_path
from .bounds import MOST_FILE_BYTES, Bounds, real_path

_ENTERED = re.compile(r'\n# 1 "([^<\n].*)" 1\b')
_INCLUDE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*([<"])([^">\r\n\0]+)', re.M)
_HAS_INCLUDE = re.compile(rb'__has_include(?:_next)?\s*\(\s*([<"])([^">\r\n\0]+)')


def included_names(content: bytes, pattern: re.Pattern[bytes] = _INCLUDE) -> list[tuple[bool, str]]:
    """Whether each `#include` has quotes, and the name in it."""
    return [(sign == b'"', os.fsdecode(name)) for sign, name in pattern.findall(content)]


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
        elif bounds.stored_path(Path(name)) or not _is_below(name, system):
            stored = bounds.require_file(Path("/", name), "header")
            contents[stored] = bounds.read(Path(name), "header", MOST_FILE_BYTES)
    return {*contents, *_seen_but_not_entered(contents, searched_folders(flags), bounds)} - {""}


def refuse_forbidden_header(
    error: ParsedDiagnostic, source: bytes, flags: Sequence[str], bounds: Bounds
) -> None:
    """Raise if the preprocessor stopped in or at a header that may not be stored.

    Its own message could quote that header, or blame the sandbox.
    """
    name, folders = error.file.removeprefix("./"), searched_folders(flags)
    if header := bounds.actual_path(name):
        source = bounds.read(header, "header", MOST_FILE_BYTES)
        folders.insert(0, posixpath.dirname(name))
    elif os.path.isabs(name):  # The system's headers are not shown by their whole paths.
        bounds.require_file(Path(name), "header")
    for _, included in included_names(source):
        paths = (folder / included for folder in filter(None, map(bounds.actual_path, folders)))
        if included in error.message and (path := next(filter(os.path.isfile, paths), None)):
            bounds.require_file(path, "header")


def _is_below(name: str, folders: Sequence[str]) -> bool:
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
        tested = included_names(content, _HAS_INCLUDE)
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
