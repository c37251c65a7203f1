"""A name that has become a keyword.

Before: struct rule { int requires; };     After: struct rule { int requires_; };
"""

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from .....project.entities import Use
from .....syntax.words import BASIC_TYPES
from ...draft import Draft
from ...faults import Fault, Proposals

_KEYWORDS = {
    "c": "bool true false nullptr constexpr typeof typeof_unqual alignas alignof static_assert "
    "thread_local unreachable",
    "cpp": "concept requires consteval constinit co_await co_return co_yield char8_t",
}


def propose(fault: Fault) -> Proposals:
    line = fault.source.tokens[fault.at].line
    on_line = {one.text for one in fault.source.tokens if one.line == line}
    if fault.kind is not Kind.HEADER_NOT_FOUND and not fault.flag.startswith("unused"):
        found = sorted(on_line.intersection(_KEYWORDS[fault.step.language].split()))
        yield [edit for word in found for edit in _renamed(fault.draft, word)]


def _renamed(draft: Draft, word: str) -> list[Edit]:
    uses = list(draft.tokens_named(word))
    if draft.files_with(f"{word}_") or not any(map(_is_declared, uses)):
        return []
    is_a_type = any(one.source.text(one.index + 1) == ";" and _is_in_typedef(one) for one in uses)
    if word == "bool" and not is_a_type:  # The keyword may be in use too.
        uses = [one for one in uses if not _is_type(one)]
    return [replaced(one, one.index, f"{word}_") for one in uses]


def _is_declared(use: Use) -> bool:
    """Whether it stands where a declaration has its name."""
    text, at = use.source.text, use.index
    follows_type = text(at - 1) in (*BASIC_TYPES, "*", "&", "}", ">") or use.source.cursor.is_name(
        at - 1
    )
    is_enumerator = text(at - 1) in ("{", ",") and any(
        at in one.body for one in use.source.outline.enums
    )
    is_function = text(at + 1) == "(" and text(at - 1) not in (">", "}") and follows_type
    if text(at) in ("bool", "true", "false") and text(at - 1) in ("*", "&", ">"):
        follows_type = text(at + 1) in (";", "=") and text(at) == "bool"  # Not `a & true`.
    return (
        is_enumerator
        or is_function
        or (follows_type and text(at + 1) in (";", ",", ")", "=", "[", ":"))
    )


def _is_in_typedef(use: Use) -> bool:
    at = use.index
    while at >= 0 and use.source.text(at) not in (";", "{", "typedef"):
        at = use.source.cursor.partners.get(at, at) - 1 if use.source.text(at) == "}" else at - 1
    return use.source.text(at) == "typedef"


def _is_type(use: Use) -> bool:
    text, at = use.source.text, use.index
    return use.source.cursor.is_name(use.source.cursor.marks_end(at + 1)) and text(at - 1) not in (
        ".",
        "->",
    )
