"""Lists, reads and searches texts by path. No path that a model writes reaches a disk."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process

from .arguments import BadCallError, quoted
from .output import fitting, shortened

Files = Mapping[str, str]
_LONGEST_PATH, _LONGEST_PATTERN, _LONGEST_MATCH = 1024, 1000, 200


def plain_path(path: str) -> str:
    """Without `./` and the like. The top folder is the empty text."""
    plain = posixpath.normpath(path.strip())
    if len(path) > _LONGEST_PATH or (plain != "/" and plain.partition("/")[0] in ("", "..")):
        raise BadCallError(
            f"{quoted(path)} is outside the project. Give a path as list_files shows it."
        )
    return "" if plain in (".", "/") else plain


def file_named(files: Files, path: str) -> str:
    """Its path, or an end of its path that no other has. A linker prints only a file's name."""
    if (plain := plain_path(path)) in files:
        return plain
    if len(ending := [one for one in files if one.endswith(f"/{plain}")]) == 1:
        return ending[0]
    if not plain or any(one.startswith(f"{plain}/") for one in files):
        raise BadCallError(
            f"{quoted(path)} is a folder. Name one of the files that list_files shows."
        )
    near = process.extract(plain, sorted(ending or files), limit=3, score_cutoff=70 * (not ending))
    advice = f"Did you mean {' or '.join(one[0] for one in near)}?" if near else "Use list_files."
    raise BadCallError(f"There is no file {quoted(path)}. {advice}")


def lines_of(text: str) -> list[str]:
    """As a compiler counts them: a form feed starts no line."""
    return text.removesuffix("\n").split("\n") if text else []


def numbered(lines: Sequence[str], first: int, last: int) -> Iterator[str]:
    return (f"{at}: {lines[at - 1]}" for at in range(max(first, 1), min(last, len(lines)) + 1))


def listing(files: Files, path: str, most: int) -> str:
    """A list that is too long shows each folder as one line."""
    paths = _chosen(files, path)
    lines = [f"{one} ({len(lines_of(files[one]))} lines)" for one in paths]
    if len(fitting(lines, most)) == len(lines):
        return "\n".join(lines)
    depth = len(top) + 1 if (top := posixpath.commonpath(paths)) else 0
    folders = Counter(one[: one.find("/", depth) + 1] for one in paths)
    lines = [
        *(f"{name} ({count} files)" for name, count in folders.items() if name),
        *(line for one, line in zip(paths, lines, strict=True) if "/" not in one[depth:]),
    ]
    remark = f"[There are {len(paths):,} files. Give a folder or a pattern as path to see more.]"
    return "\n".join([*fitting(lines, most), remark])


def reading(files: Files, path: str, start: int | None, end: int | None, most: int) -> str:
    lines = lines_of(files[path := file_named(files, path)])
    if not lines:
        return f"{path} is empty."
    first = max(start or 1, 1)
    last = len(lines) if end is None or end <= 0 else min(end, len(lines))
    if (start or 0) < 0 or first > last:
        raise BadCallError(
            f"{path} has lines 1 to {len(lines)}. Give a start_line among them, "
            "and an end_line that is not before it."
        )
    shown = fitting(numbered(lines, first, last), most)
    if (stop := first + len(shown)) <= last:
        shown.append(f"[The file has {len(lines)} lines. Read on with start_line={stop}.]")
    return "\n".join(shown)


def matches(files: Files, pattern: str, path: str, most: int) -> str:
    """Arrow's regular expressions are RE2's, so that no pattern can hang the trainer."""
    if not pattern.strip() or "\n" in pattern.strip("\n") or len(pattern) > _LONGEST_PATTERN:
        raise BadCallError(f"pattern must be one line of 1 to {_LONGEST_PATTERN:,} characters.")
    paths, pattern = _chosen(files, path), pattern.strip("\n")
    texts = pa.array([files[one].removesuffix("\n") for one in paths], pa.large_string())
    by_file = pc.split_pattern(texts, "\n")
    lines, starts = by_file.flatten(), by_file.offsets.to_pylist()
    is_found, advice = pc.match_substring(lines, pattern), ""
    if not pc.any(is_found).as_py():
        advice = " It is not a valid regular expression, so it was taken as plain text."
        with suppress(pa.ArrowInvalid):
            is_found, advice = pc.match_substring_regex(lines, pattern), ""
    if not len(found := pc.indices_nonzero(is_found)):
        return f"No line matches {quoted(pattern)}.{advice}"
    owners = pc.list_parent_indices(by_file)

    def line_at(at: int) -> str:
        owner, text = owners[at].as_py(), shortened(lines[at].as_py(), _LONGEST_MATCH)
        return f"{paths[owner]}:{at - starts[owner] + 1}: {text}"

    shown = fitting((line_at(at.as_py()) for at in found), most)
    if more := len(found) - len(shown):
        shown.append(f"[{more:,} more lines match. Narrow the pattern, or give a path.]")
    return "\n".join(shown)


def _chosen(files: Files, path: str) -> list[str]:
    """In the order of their names, which says nothing of which one is broken."""
    plain = plain_path(path)
    # `*` crosses folders, and a pattern may start in any folder.
    pattern = "*/" + plain.replace("/**/", "/*").removeprefix("**/")
    found = [
        one
        for one in sorted(files)
        if not plain or f"{one}/".startswith(f"{plain}/") or fnmatchcase(f"/{one}", pattern)
    ]
    return found or [file_named(files, path)]
