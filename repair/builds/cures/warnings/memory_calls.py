"""A call of `memset`, `calloc` or `strncpy` with a known slip.

Before: memset(p, 0, sizeof(p));            After: memset(p, 0, sizeof(*p));
Before: calloc(sizeof(int), n)              After: calloc(n, sizeof(int))
Before: strncpy(to, from, sizeof(to));      After: strncpy(to, from, sizeof(to) - 1);
                                                   to[sizeof(to) - 1] = '\\0';
Before: memset(&stats, 0, sizeof stats);    After: memset(static_cast<void *>(&stats), 0, ...
"""

from .....perturb.breaks.changes.editing import indent_at, put_after, put_before, replaced
from ...code import calls_around, words
from ...draft import Draft
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    source = fault.source
    opening = next(
        (one for one in calls_around(source, fault.at) if fault.text(one - 1) != "sizeof"), None
    )
    items = source.cursor.items(opening) if opening else []
    if opening is None or len(items) < 2:
        return
    if fault.flag == "calloc-transposed-args":
        yield [
            replaced(fault, items[0], source.written(items[1])),
            replaced(fault, items[1], source.written(items[0])),
        ]
    elif (
        fault.flag == "sizeof-pointer-memaccess"
        and fault.says("dereference")
        and fault.text(opening - 1).startswith("mem")
    ):
        if fault.text(items[-1].start) == "sizeof" and "char" not in fault.message.text:
            yield [
                put_before(
                    fault, items[-1].start + 1 + (fault.text(items[-1].start + 1) == "("), "*"
                )
            ]
    elif fault.flag in ("class-memaccess", "nontrivial-memcall") and _is_plain_data(
        fault.draft, fault
    ):
        yield [
            put_before(fault, items[0].start, "static_cast<void *>("),
            put_after(fault, items[0][-1], ")"),
        ]
    elif (
        fault.flag == "stringop-truncation"
        and fault.says("equals destination size")
        and len(items) == 3
    ):
        statement, size = fault.statement, source.written(items[2])
        edits = [put_after(fault, items[2][-1], " - 1")]
        ending = f"{source.written(items[0])}[{size} - 1] = '\\0';"
        following = words(source, range(statement.stop, statement.stop + len(items[0]) + 1))
        if following != [*words(source, items[0]), "["]:
            indent = indent_at(source.code, source.tokens[statement.start].start)
            edits.append(put_after(fault, statement[-1], f"\n{indent}{ending}"))
        if fault.text(statement.start - 1) in (";", "{", "}"):
            yield edits


def _is_plain_data(draft: Draft, fault: Fault) -> bool:
    """Whether the class has only numbers and pointers, so that its bytes are all there is to it."""
    names = "".join(fault.message.parsed.quoted[-1:]).replace("::", " ").split()[-1:]
    records = [
        one
        for name in names
        for one in draft.declarations(name, fault.step)
        if one.symbol.role == "type"
    ]
    bodies = [words(one.source, one.tokens) for one in records]
    return bool(bodies) and not any(
        {"virtual", "std", "string", "vector", "~"} & set(body) for body in bodies
    )
