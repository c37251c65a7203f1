"""A project's own `bool`, `true` and `false`, which are keywords in C23.

Before: typedef enum { false, true } bool;     After: #include <stdbool.h>

A `bool` that is made to hold other numbers is an integer, and is left to be renamed.
"""

from .....files.edits import Edit
from .....syntax.symbols import Function
from ...code import dropped, words
from ...draft import Draft
from ...faults import Fault, Proposals
from ...includes import with_include

_WORDS = frozenset(("bool", "true", "false"))
_ALLOWED = _WORDS | {
    "typedef",
    "enum",
    "{",
    "}",
    ",",
    "=",
    "0",
    "1",
    ";",
    "!",
    "int",
    "char",
    "short",
    "unsigned",
    "signed",
}


def propose(fault: Fault) -> Proposals:
    if fault.is_cpp or not fault.source.tokens:
        return
    source, at = fault.source, fault.at
    opening = (
        one for one in range(at, max(at - 16, -1), -1) if source.text(one) in ("typedef", "enum")
    )
    if (start := next(opening, None)) is None:
        return
    start -= source.text(start - 1) == "typedef"
    end = next(
        (
            one
            for one in source.cursor.outermost(range(start, start + 24))
            if source.text(one) == ";"
        ),
        start,
    )
    tokens = words(source, range(start, end + 1))
    others = [one for one in tokens if one not in _ALLOWED]
    is_tagged = len(others) == 1 and tokens[tokens.index(others[0]) - 1] == "enum"
    is_plain = not others or is_tagged or (len(others) == 1 and others[0].endswith("_t"))
    if (
        at > end
        or _WORDS.isdisjoint(tokens)
        or _holds_numbers(fault.draft)
        or (
            "true" in tokens
            and "false" in tokens
            and "=" not in tokens
            and tokens.index("true") < tokens.index("false")
        )
    ):
        return
    removal = dropped(fault, range(start, end + 1))
    if is_plain and not (
        is_tagged and others[0] != "bool" and len(list(fault.draft.tokens_named(others[0]))) > 1
    ):
        yield [*_with_header(fault, removal), removal]
    elif (
        tokens[0] == "typedef"
        and tokens[-2] == "bool"
        and {"TRUE", "FALSE"} & {*tokens}
        and len(others) == 2
    ):
        # Its own enumerators stay.
        name = source.extent(end - 1)
        yield [
            *_with_header(fault, removal),
            Edit(source.tokens[start].start, source.tokens[start + 1].start, "", fault.path),
            Edit(source.tokens[end - 2].end, name[1], "", fault.path),
        ]
    elif tokens[0] == "typedef" and tokens[-2] != "bool" and len(others) == 1:
        # `typedef enum { false, true } boolean;` keeps its name and its size.
        yield [
            *_with_header(fault, removal),
            Edit(*source.extent(range(start + 1, end - 1)), "unsigned int", fault.path),
        ]


def _with_header(fault: Fault, removal: Edit) -> list[Edit]:
    """For older dialects, in which the project built until now."""
    if any(one.path == "stdbool.h" for one in fault.source.includes):
        return []
    edit = with_include(fault.draft, fault.path, "<stdbool.h>", removal.start)
    return [edit._replace(start=min(edit.start, removal.start), end=min(edit.start, removal.start))]


def _holds_numbers(draft: Draft) -> bool:
    for path in draft.own_files_with("bool"):
        source = draft.source(path)
        symbols = source.outline.variables
        # To the reader of declarations `bool` is a type's word, whatever the project made of it.
        names = {one.name for one in symbols if words(source, one.type) == ["bool"]}
        for use in (use for name in names for use in draft.tokens_named(name)):
            text = use.source.text
            after, value = text(use.index + 1), text(use.index + 2)
            is_number = value == "-" or (value[:1].isdigit() and value not in ("0", "1"))
            if after in ("++", "--", "+=", "-=", "<<=") or text(use.index - 1) in ("++", "--"):
                return True
            if after in ("=", "==", ">", "|=") and is_number:
                return True
        functions: list[Function] = [
            one for one in source.outline.functions if words(source, one.result) == ["bool"]
        ]
        returned = (
            source.text(at + 1)
            for one in functions
            for at in one.body
            if source.text(at) == "return"
        )
        if any(one == "-" or (one.isdigit() and int(one) > 1) for one in returned):
            return True
    return False
