"""Adds an include to a file, where its author would have put it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ...files.edits import Edit
from ...perturb.breaks.changes.editing import line_start
from ...project.codebase import Step
from ...project.headers import searched_folders
from ...syntax import Source
from ...syntax.directives import OPENING, Directive
from .draft import Draft, names_included
from .faults import Fault

_OPENING_COMMENTS = re.compile(r"(?:\s*(?://.*|/\*[\s\S]*?\*/)[ \t]*\n)*\s*")


def including(fault: Fault, spelled: str) -> Iterator[list[Edit]]:
    """Ways to give the error's file `<name>` or `"name"`.

    If that file is not the project's own, the source that includes it gets the header first.
    """
    if fault.path in fault.draft.own:
        yield [with_include(fault.draft, fault.path, spelled, fault.offset)]
        return
    draft, step = fault.draft, fault.step
    for path in (one for one in (step.source, *step.reads) if one in draft.own):
        for one in draft.source(path).includes:
            header = draft.resolve(one.path, not one.is_angled, path, step)
            reached = (header, *draft.included_by(header, step)) if header else ()
            if header not in draft.own and fault.path in reached:
                at = one.directive.start
                yield [Edit(at, at, f"#include {spelled}\n", path)]
                return


def with_include(draft: Draft, path: str, spelled: str, before: int) -> Edit:
    """Among the file's includes of that sort, outside any `#if`, and above the offset `before`."""
    source, line = draft.source(path), f"#include {spelled}\n"
    plain = _unconditional(source)
    first_code = next((one.start for one in source.tokens if not one.in_directive), before)
    earlier = [one for one in source.includes if one.directive in plain and one.start < before]
    earlier = [one for one in earlier if one.start < first_code] or earlier[:1]
    alike = [one for one in earlier if one.is_angled == spelled.startswith("<")]
    # The first include may have to stay first, as config.h must.
    following = [one for one in alike if one.path > spelled[1:-1]]
    is_sorted = [one.path for one in alike] == sorted(one.path for one in alike)
    if following and is_sorted and (following[0] is not earlier[0] or following[0].is_angled):
        at = following[0].directive.start
    elif earlier:
        at = (alike or earlier)[-1].directive.end
    else:
        at, line = line_start(source.code, min(first_code, before)), f"{line}\n"
        enclosing = [one for one in plain if one.name in OPENING and one.start < at]
        closed = [one for one in plain if one.name == "endif" and one.start < at]
        at = enclosing[-1].start if len(enclosing) > len(closed) else above_comment(source.code, at)
    return Edit(at, at, line, path)


def at_top(draft: Draft, path: str, line: str) -> Edit:
    """Below the file's opening comment, and above all else."""
    code = draft.files[path]
    opening = _OPENING_COMMENTS.match(code)
    at = line_start(code, opening.end() if opening else 0)
    return Edit(at, at, line, path)


def spelling_of(header: str, draft: Draft, path: str, step: Step) -> str | None:
    """How `path` can include one of the project's headers: as other files do, or else briefly."""
    ending = posixpath.basename(header)
    used = Counter(
        one
        for other in draft.own
        for one in names_included(draft.files[other])
        if one[1].endswith(ending)
    )
    top = header.partition("/")[0]
    folders = [posixpath.dirname(path), *searched_folders(step.flags)]
    names = [posixpath.relpath(header, one) for one in folders if one.partition("/")[0] == top]
    is_angled = any(
        not quoted and draft.resolve(name, False, path, step) and header not in draft.own
        for quoted, name in names_included(draft.files[path])
    )
    names.sort(key=lambda name: (name.count(".."), len(name)))
    fresh = [(quoted, name) for name in names for quoted in (not is_angled, True)]
    for is_quoted, name in (*(one for one, _ in used.most_common()), *fresh):
        if draft.resolve(name, is_quoted, path, step) == header:
            return f'"{name}"' if is_quoted else f"<{name}>"
    return None


def guard_of(source: Source) -> list[Directive]:
    """The `#ifndef`, `#define` and `#endif` of a header's include guard, if it has one."""
    directives = [one for one in source.directives if one.name != "pragma"]
    if len(directives) < 3 or directives[0].name not in OPENING or directives[1].name != "define":
        return []
    tested = {token.text for token in directives[0].tokens}
    is_guard = directives[1].tokens[2:3] and directives[1].tokens[2].text in tested
    code = [one.start for one in source.tokens if not one.in_directive] or [directives[1].end]
    is_around = directives[0].start <= code[0] and code[-1] <= directives[-1].start
    return [*directives[:2], directives[-1]] if is_guard and is_around else []


def _unconditional(source: Source) -> list[Directive]:
    """Its directives outside any `#if` but the include guard, with the outermost of those."""
    guard, depth, found = guard_of(source), 0, []
    for one in source.directives:
        if one not in guard:
            depth -= one.name == "endif"
            found += [one] if depth == 0 else []
            depth += one.name in OPENING
    return found


def above_comment(code: str, at: int) -> int:
    """Above the comment that stands directly over the line at `at`, unless it opens the file."""
    paragraph = code.rfind("\n\n", 0, at) + 2
    is_comment = paragraph > 1 and _OPENING_COMMENTS.fullmatch(code, paragraph, at)
    return paragraph if is_comment else at
