"""The true fix in other forms and spellings. Each is None for a task where it has no use."""

import re
from collections.abc import Callable, Mapping

from repairforge.files.edits import Edit
from repairforge.files.patch import file_patch
from repairforge.files.patch.writing import split_lines

from .case import Case


def _search_blocks(case: Case) -> str:
    blocks = []
    for path in case.paths:
        for hunk in re.split(r"(?m)^@@.*\n", file_patch(path, case.broken[path], case.true[path]))[
            1:
        ]:
            old, new = (
                "".join(line[1:] for line in split_lines(hunk) if line[0] in f" {mark}")
                for mark in "-+"
            )
            blocks.append(f"{path}\n```\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n```")
    return "\n\n".join(blocks)


def _apply_patch(case: Case) -> str:
    text = re.sub(
        r"(?m)^diff --git .*\n--- .*\n\+\+\+ b/", "*** Update File: ", case.task.fix_patch
    )
    return f"*** Begin Patch\n{re.sub(r'(?m)^@@.*', '@@', text)}*** End Patch"


def _commented(case: Case) -> str | None:
    ends = {(one.path, one.true.stop - 1) for one in case.sites if one.true}
    plain = [(path, at) for path, at in sorted(ends) if case.true[path][at - 1] in ";{},)"]
    return case.besides(*(Edit(at, at, "  /* Mended. */", path) for path, at in plain))


def _include_in_header(case: Case) -> str | None:
    """A library's header that the fix gives to a source goes to one of its own headers."""
    step, change = case.codebase.step(case.task.first_source), case.task.change or ""
    for path, broken, true in case.sites:
        lines = case.true[path][true.start : true.stop]
        if path == step.source and not broken and re.fullmatch(r"#include <.*\n", lines):
            for header in (one for one in step.reads if f"+++ b/{one}" not in change):
                if first := re.search(r"(?m)^#include", case.true[header]):
                    added = Edit(first.start(), first.start(), lines, header)
                    return case.besides(Edit(true.start, true.stop, "", path), added)
    return None


def _respelled(case: Case) -> str | None:
    """`(*p).x` for `p->x`, or else `(1)` for `1`."""
    tokens = list(case.tokens_in_fix())
    for program, path, at in tokens:
        is_lone = program.text(at - 1) not in (".", "->", "::") and program.cursor.is_name(at)
        if is_lone and program.text(at + 1) == "->" and program.text(at - 1) not in ";{}":
            new = f"(*{program.text(at)})."
            return case.besides(Edit(*program.extent(range(at, at + 2)), new, path))
    for program, path, at in tokens:
        if program.tokens[at].kind == "number":
            return case.besides(Edit(*program.extent(at), f"({program.text(at)})", path))
    return None


def _spare_include(case: Case) -> str | None:
    text = case.true[path := case.task.first_source]
    last = list(re.finditer(r"(?m)^#include.*\n", text[:3000]))[-1:]
    is_new = "limits" not in text + (case.task.change or "")
    return case.besides(
        *(Edit(m.end(), m.end(), "#include <limits.h>\n", path) for m in last if is_new)
    )


RIGHT: Mapping[str, Callable[[Case], str | None]] = {
    "the true fix": lambda case: case.task.fix_patch,
    "among prose": lambda case: f"<think>Hm</think>Fix:\n```diff\n{case.task.fix_patch}```\nDone.",
    "SEARCH/REPLACE": _search_blocks,
    "apply_patch": _apply_patch,
    "whole files": lambda case: "\n".join(f"`{p}`:\n```\n{case.true[p]}```" for p in case.paths),
    "with comments": _commented,
    "an include in a header": _include_in_header,
    "a spare include": _spare_include,
    "respelled": _respelled,
}  # fmt: skip
