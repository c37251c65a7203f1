"""A project's own `bool`, `true` and `false`, which are keywords in C23.

Before: typedef enum { false, true } bool;     After: #include <stdbool.h>

A `bool` that is made to hold other numbers is an integer, and is left to be renamed.
"""

import re

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import line_start
from .....syntax import Source
from ...code import dropped, words
from ...draft import Draft
from ...faults import Fault, Proposals
from ...includes import with_include

_TRUTHS = ("true", "false", "TRUE", "FALSE", "0", "1")
_TESTS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
# `typedef int bool;`, `typedef enum { false = 0, true } bool;` or `enum { false, true };`.
_OWN_BOOL = re.compile(
    r"(typedef )?(((un)?signed|int|char|short|u?int8_t) ?)+bool ;"
    r"|(typedef )?enum (bool )?\{ false (= 0 )?, true (= (1|! false) )?(, )?\} (bool )?;"
)


def propose(fault: Fault) -> Proposals:
    if fault.is_cpp:
        return
    source = fault.source
    for start in range(fault.at, max(fault.at - 16, -1), -1):
        if source.text(start) in ("typedef", "enum") and source.text(start - 1) != "typedef":
            ends = source.cursor.outermost(range(start, start + 20))
            statement = range(start, next((at for at in ends if source.text(at) == ";"), start) + 1)
            is_own = _OWN_BOOL.fullmatch(" ".join(words(source, statement)))
            if fault.at in statement and is_own and not _holds_numbers(fault.draft):
                yield _replaced_by_header(fault, dropped(fault, statement))


def _replaced_by_header(fault: Fault, removal: Edit) -> list[Edit]:
    """The header serves the older dialects, in which the project built until now."""
    if any(one.path == "stdbool.h" for one in fault.source.includes):
        return [removal]
    first, last = fault.source.extent(fault.statement)
    code = fault.source.code
    if first == line_start(code, first) and code[last] == "\n":
        return [Edit(first, last, "#include <stdbool.h>", fault.path)]
    return [with_include(fault.draft, fault.path, "<stdbool.h>", removal.start), removal]


def _holds_numbers(draft: Draft) -> bool:
    """Whether a `bool` may be given another value than 0 and 1, or its size may matter."""
    sources = [draft.source(path) for path in draft.own_files_with("bool")]
    variables = {
        one.name
        for each in sources
        for one in each.outline.variables
        if words(each, one.type) == ["bool"]
    }
    functions = [
        (each, one)
        for each in sources
        for one in each.outline.functions
        if words(each, one.result) == ["bool"]
    ]
    known = {*_TRUTHS, *variables, *(one.name for _, one in functions)}

    def is_truth(source: Source, start: int) -> bool:
        end = source.cursor.expression_end(start)
        if source.text(start) == "(" and source.cursor.skip(start) == end:
            return is_truth(source, start + 1)
        outer = [source.text(at) for at in source.cursor.outermost(range(start, end))]
        if "?" in outer:
            return outer[-1] in known and outer[outer.index("?") + 1] in known
        is_named = source.cursor.operand_end(start) == end and bool(known.intersection(outer[-2:]))
        return is_named or outer[:1] in (["!"], ["{"]) or any(one in _TESTS for one in outer)

    for use in (use for name in variables for use in draft.tokens_named(name)):
        before, after = (use.source.text(use.index + step) for step in (-1, 1))
        if {before, after} & {"++", "--"} or after in ("+=", "-=", "<<="):
            return True
        is_compared = after == "==" and use.source.text(use.index + 2).isdigit()
        if (after in ("=", "|=") or is_compared) and not is_truth(use.source, use.index + 2):
            return True
    returns = (
        (each, at) for each, one in functions for at in one.body if each.text(at) == "return"
    )
    is_stored = any(
        one.place == "member" and words(each, one.type) == ["bool"]
        for each in sources
        for one in each.outline.variables
    )
    is_sized = any(
        map(draft.own_files_with, ("sizeof", "fwrite", "fread") if is_stored else ())
    ) or any(re.search(r"sizeof\W*bool", one.code) for one in sources)
    return is_sized or not all(is_truth(each, at + 1) for each, at in returns)
