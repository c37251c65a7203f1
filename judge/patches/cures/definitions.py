"""A definition that was lost, or that every source makes, can be mended in several ways."""

import re

from ....files.edits import Edit, apply_edits
from ....syntax.symbols import Function
from ...equivalence.versions import Versions
from ...reading import Program
from .patterns import runs_like

_DEFAULTED = re.compile(r"(?<!\w)(\w+) :: (?:~ )?\1 \( \) = default ;")
# Each of these lets a header define a function.
_SHAREABLE = {
    "c": ({"static"}, {"static", "inline"}),
    "cpp": ({"static"}, {"static", "inline"}, {"inline"}),
}


def with_empty_bodies(versions: Versions) -> tuple[str, str]:
    """Outside its class, `Cache::~Cache() = default;` is `Cache::~Cache() {}`."""
    repaired, fixed = versions.repaired, versions.fixed
    if repaired.names["default"] == fixed.names["default"]:
        return repaired.code, fixed.code
    return _with_empty_bodies(repaired), _with_empty_bodies(fixed)


def with_repairs_linkage(versions: Versions) -> tuple[str, str]:
    """`inline` or `static inline`, for a function with no static variable that would be copied."""
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    if all(fixed.names[word] <= broken.names[word] for word in ("static", "inline")):
        return repaired.code, fixed.code
    allowed, edits = _SHAREABLE[fixed.language], list[Edit]()
    for shown, ours, theirs in zip(*map(_free_functions, (broken, repaired, fixed)), strict=False):
        was, now, true = _linkage(broken, shown), _linkage(repaired, ours), _linkage(fixed, theirs)
        is_cure = was not in allowed and now in allowed and true in allowed
        if is_cure and now != true and "static" not in map(fixed.text, theirs.body or ()):
            first, *rest = (at for at in theirs.specifiers if fixed.text(at) in true)
            edits.append(Edit(*fixed.extent(first), " ".join(sorted(now, reverse=True))))
            edits += (Edit(*fixed.extent(at), "") for at in rest)
    return repaired.code, apply_edits(fixed.code, edits)


def _with_empty_bodies(program: Program) -> str:
    ends = (range(tokens.stop - 3, tokens.stop) for _, tokens in runs_like(_DEFAULTED, program))
    return apply_edits(program.code, (Edit(*program.extent(end), "{}") for end in ends))


def _free_functions(program: Program) -> list[Function]:
    return [one for one in program.outline.functions if one.body and not one.owner]


def _linkage(program: Program, function: Function) -> set[str]:
    return set(map(program.text, function.specifiers)) & {"static", "inline"}
