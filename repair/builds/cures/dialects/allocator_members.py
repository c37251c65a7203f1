"""A member of `std::allocator` that C++20 removed.

Before: heap.construct(at, 1);     After: std::allocator_traits<A>::construct(heap, at, 1);
Before: typename A::pointer        After: typename std::allocator_traits<A>::pointer
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...code import variable_at
from ...faults import Fault, Proposals

_CALLS = ("construct", "destroy", "max_size")
_TYPES = ("pointer", "const_pointer", "rebind", "reference", "const_reference")


def propose(fault: Fault) -> Proposals:
    found = fault.says(rf"'({'|'.join((*_CALLS, *_TYPES, 'address'))})'")
    if not (
        found
        and "allocator"
        in fault.message.text.lower() + fault.source.written(fault.statement or range(1)).lower()
    ):
        if fault.says(r"no matching .*allocate\(") and (at := fault.near("allocate")) is not None:
            items = fault.source.cursor.items(at + 1)  # Its second argument was only a hint.
            yield [
                Edit(
                    fault.source.tokens[one[0][-1]].end,
                    fault.source.tokens[one[1][-1]].end,
                    "",
                    fault.path,
                )
                for one in [items]
                if len(one) == 2
            ]
        return
    members = (
        one for one in fault.statement if fault.text(one - 1) in (".", "->", "::", "template")
    )
    if (at := next((one for one in members if fault.text(one) == found[1]), None)) is None:
        return
    if fault.text(at - 1) in (".", "->"):
        yield _call(fault, at)
    elif found[1] in _TYPES:
        yield _type(fault, at)


def _call(fault: Fault, at: int) -> list[Edit]:
    source, start = fault.source, fault.source.cursor.operand_start(at - 2)
    if start is None:
        return []
    if fault.text(at) == "address":
        return [replaced(fault, range(start, at + 1), "std::addressof")]
    heap = "*" * (fault.text(at - 1) == "->") + source.written(range(start, at - 1))
    variable = variable_at(fault, at - 2)
    is_written = (
        variable
        and variable.path == fault.path
        and variable.source.text(variable.symbol.type.start) != "auto"
    )
    type_ = (
        source.written(variable.symbol.type)
        if variable and is_written
        else f"typename std::decay<decltype({heap})>::type"
    )
    comma = ", " * (fault.text(at + 2) != ")")
    return [
        replaced(
            fault,
            range(start, at + 2),
            f"std::allocator_traits<{type_}>::{fault.text(at)}({heap}{comma}",
        )
    ]


def _type(fault: Fault, at: int) -> list[Edit]:
    cursor, name = fault.source.cursor, fault.text(at)
    mark = at - 1 - (fault.text(at - 1) == "template")
    starts = (
        one
        for one in range(fault.statement.start, mark)
        if cursor.is_name(one) and cursor.name_end(one, surely=True) > at
    )
    start = next((one for one in reversed(list(starts)) if fault.text(one - 1) != "::"), None)
    if start is None:
        return []
    if name.endswith("reference"):
        first = start - (fault.text(start - 1) == "typename")
        return [
            *[put_before(fault, first, "const ")] * (name != "reference"),
            replaced(fault, at, "value_type &"),
        ]
    edits = [put_before(fault, start, "std::allocator_traits<"), put_after(fault, mark - 1, ">")]
    if name == "rebind":
        end = cursor.angles_end(at + 1, surely=True)
        edits += [replaced(fault, at, "rebind_alloc"), replaced(fault, range(end, end + 2), "")]
    return edits
