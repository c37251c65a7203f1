"""A member of `std::allocator` that C++20 removed.

Before: heap.construct(at, 1);     After: std::allocator_traits<A>::construct(heap, at, 1);
Before: typename A::pointer        After: typename std::allocator_traits<A>::pointer
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, replaced, without_item
from ...code import variable_at, written
from ...faults import Fault, Proposals

_REMOVED = r"'(construct|destroy|max_size|address|rebind|(?:const_)?(?:pointer|reference))'"


def propose(fault: Fault) -> Proposals:
    if fault.says(r"no matching .*allocate\(") and (call := fault.near("allocate")):
        items = fault.source.cursor.items(call + 1)
        if len(items) == 2:  # The second argument was only a hint.
            yield [without_item(fault, items, 1)]
    elif found := fault.says(_REMOVED):
        if "allocator" not in (fault.message.text + written(fault.source, fault.statement)).lower():
            return
        for at in (one for one in fault.statement if fault.text(one) == found[1]):
            if fault.text(at - 1) in (".", "->"):
                yield _call(fault, at)
            elif fault.text(at - 1) in ("::", "template"):
                yield _type(fault, at)


def _call(fault: Fault, at: int) -> list[Edit]:
    source, start = fault.source, fault.source.cursor.operand_start(at - 2)
    if start is None:
        return []
    if fault.text(at) == "address":
        return [replaced(fault, range(start, at + 1), "std::addressof")]
    heap = "*" * (fault.text(at - 1) == "->") + source.written(range(start, at - 1))
    variable = variable_at(fault, at - 2)
    type_ = f"typename std::decay<decltype({heap})>::type"
    if (
        variable
        and variable.path == fault.path
        and fault.text(variable.symbol.type.start) != "auto"
    ):
        type_ = source.written(variable.symbol.type)
    comma = "" if fault.text(at + 2) == ")" else ", "
    call = f"std::allocator_traits<{type_}>::{fault.text(at)}({heap}{comma}"
    return [replaced(fault, range(start, at + 2), call)]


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
        const = [] if name == "reference" else [put_before(fault, first, "const ")]
        return [*const, replaced(fault, at, "value_type &")]
    edits = [put_before(fault, start, "std::allocator_traits<"), put_after(fault, mark - 1, ">")]
    if name == "rebind":
        end = cursor.angles_end(at + 1, surely=True)
        edits += [replaced(fault, at, "rebind_alloc"), replaced(fault, range(end, end + 2), "")]
    return edits
