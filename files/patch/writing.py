"""Writes a patch that `git apply` and `patch` apply byte for byte."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence

from ..diff import Difference, differences

NO_FILE = "/dev/null"
_CONTEXT_LINES = 3
_NEEDS_ESCAPE = re.compile(r'[\x00-\x1f\x7f"\\]')


def make_patch(before: Mapping[str, str], changed: Mapping[str, str | None]) -> str:
    """`changed` has the new text of some files, by relative path. None deletes a file."""
    sections = []
    for path, new in sorted(changed.items()):
        old = before.get(path)
        if old != new:
            sections.append(f"diff --git {_quoted(f'a/{path}')} {_quoted(f'b/{path}')}\n")
            if old is None or new is None:
                sections.append(f"{'new' if old is None else 'deleted'} file mode 100644\n")
            sections.append(file_patch(path, old, new))
    return "".join(sections)


def file_patch(path: str, old: str | None, new: str | None, *, prefixed: bool = True) -> str:
    """One file's part, from its `---` line on. Without `a/` and `b/` it is for `patch -p0`."""
    was, now = split_lines(old or ""), split_lines(new or "")
    hunks = "".join(_hunk(was, group) for group in _groups(differences(was, now)))
    if not hunks:
        return ""
    source, target = (f"a/{path}", f"b/{path}") if prefixed else (path, path)
    source, target = NO_FILE if old is None else source, NO_FILE if new is None else target
    return f"--- {_label(source)}\n+++ {_label(target)}\n{hunks}"


def split_lines(text: str) -> list[str]:
    """With their ends, as git sees them: `str.splitlines` would also split at form feeds."""
    return io.StringIO(text, newline="\n").readlines()


def _groups(found: Sequence[Difference[str]]) -> Iterator[list[Difference[str]]]:
    """Differences whose context would touch share a hunk."""
    group: list[Difference[str]] = []
    for one in found:
        if group and one.old.start - group[-1].old.stop > 2 * _CONTEXT_LINES:
            yield group
            group = []
        group.append(one)
    if group:
        yield group


def _hunk(old: Sequence[str], group: Sequence[Difference[str]]) -> str:
    start = max(group[0].old.start - _CONTEXT_LINES, 0)
    stop = min(group[-1].old.stop + _CONTEXT_LINES, len(old))
    lines, done = list[str](), start
    for one in group:
        lines += (f" {line}" for line in old[done : one.old.start])
        lines += (f"-{line}" for line in one.lost)
        lines += (f"+{line}" for line in one.added)
        done = one.old.stop
    lines += (f" {line}" for line in old[done:stop])
    new_start = start + group[0].new.start - group[0].old.start
    new_stop = stop + group[-1].new.stop - group[-1].old.stop
    return f"@@ -{_span(start, stop)} +{_span(new_start, new_stop)} @@\n" + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _span(start: int, stop: int) -> str:
    count = stop - start
    return str(stop) if count == 1 else f"{start + bool(count)},{count}"


def _label(name: str) -> str:
    """Without the tab, `patch` would end a name at its first space."""
    return _quoted(name) + ("\t" if " " in name else "")


def _quoted(name: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda found: f"\\{ord(found[0]):03o}", name)
    return name if escaped == name else f'"{escaped}"'
