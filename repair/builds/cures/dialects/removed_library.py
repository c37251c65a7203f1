"""A part of the C++ library that was deprecated or removed, and has one successor.

Before: std::auto_ptr<T> b = a;     After: std::unique_ptr<T> b = std::move(a);
Before: struct Odd : std::unary_function<int, bool> {     After: struct Odd {
"""

from collections.abc import Iterator

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...code import written
from ...conversions import converted_value
from ...faults import Fault, Proposals
from ...includes import with_include

_BASES = {
    "unary_function": ("argument_type", "result_type"),
    "binary_function": ("first_argument_type", "second_argument_type", "result_type"),
    "iterator": ("iterator_category", "value_type", "difference_type", "pointer", "reference"),
}
_RENAMED = {
    "auto_ptr": "unique_ptr",
    "mem_fun": "mem_fn",
    "mem_fun_ref": "mem_fn",
    "ptr_fun": "ref",
    "not1": "not_fn",
    "not2": "not_fn",
}
_OTHERS = ("random_shuffle", "uncaught_exception", "result_of", "result_of_t", "bind1st", "bind2nd")
_NAMES = (*_BASES, *_RENAMED, *_OTHERS)


def propose(fault: Fault) -> Proposals:
    if not fault.is_cpp:
        return
    if fault.says(r"deleted .*unique_ptr"):
        yield from _moved(fault)
        return
    is_gone = fault.unknown in _NAMES or fault.says(
        "deprecated|expected (template-name|class.name)"
    )
    at = fault.near(*_NAMES) if is_gone else None
    if at is None or fault.draft.declarations(fault.text(at), fault.step):
        return
    name, cursor = fault.text(at), fault.source.cursor
    prefix = "std::" * (fault.text(at - 1) == "::")
    if name in _BASES:
        yield _without_base(fault, at)
    elif name in _RENAMED:
        yield [replaced(one, one.index, _RENAMED[name]) for one in fault.draft.tokens_named(name)]
    elif name == "uncaught_exception":
        yield [
            put_before(fault, at - 2 * bool(prefix), "("),
            replaced(fault, range(at, at + 3), "uncaught_exceptions() > 0)"),
        ]
    elif name == "random_shuffle" and len(items := cursor.items(at + 1)) == 2:
        # Seeded by `rand`, so that `srand` still decides the order.
        edits = [
            replaced(fault, at, "shuffle"),
            put_after(fault, items[1][-1], ", std::mt19937(std::rand())"),
        ]
        absent = (one for one in ("<cstdlib>", "<random>") if one not in fault.source.code)
        yield [
            *(with_include(fault.draft, fault.path, one, fault.offset) for one in absent),
            *edits,
        ]
    elif name.startswith("bind") and len(items := cursor.items(at + 1)) == 2:
        hole = "std::placeholders::_1"
        put = (
            put_after(fault, items[1][-1], f", {hole}")
            if name == "bind1st"
            else put_before(fault, items[1].start, f"{hole}, ")
        )
        yield [replaced(fault, at, "bind"), put]
    elif (
        name.startswith("result_of")
        and fault.text((end := cursor.angles_end(at + 1, surely=True)) - 2) == ")"
    ):
        opening = cursor.partners[end - 2]
        comma = ", " * (opening + 1 < end - 2)
        yield [
            replaced(fault, at, name.replace("result_of", "invoke_result")),
            replaced(fault, opening, comma),
            replaced(fault, end - 2, ""),
        ]


def _moved(fault: Fault) -> Iterator[list[Edit]]:
    """A copy of an `auto_ptr` was a move. A copy of the author's `unique_ptr` is unclear."""
    value = converted_value(fault) or range(fault.at, fault.at + 1)
    if "auto_ptr" in fault.draft.original.get(fault.path, "") or any(
        "auto_ptr" in fault.draft.original[one] for one in fault.step.reads
    ):
        yield [put_before(fault, value.start, "std::move("), put_after(fault, value[-1], ")")]


def _without_base(fault: Fault, at: int) -> list[Edit]:
    """The class gets those of the base's typedefs that are used."""
    source, cursor, name = fault.source, fault.source.cursor, fault.text(at)
    record = next((one for one in source.outline.records if at in one.bases), None)
    end = cursor.angles_end(at + 1, surely=True)
    if record is None or end == at + 1:
        return []
    start, arguments = at, list[str]()
    while fault.text(start - 1) not in (":", ","):
        start -= 1
    item = at + 2
    while item < end - 1:
        stop = next(
            one
            for one in range(item, end)
            if one == end - 1 or (fault.text(one) == "," and _is_outside(fault, item, one))
        )
        arguments.append(
            written(source, range(item, stop))
            + ">" * (stop == end - 1 and fault.text(stop) == ">>")
        )
        item = stop + 1
    if name == "iterator":
        arguments += ["std::ptrdiff_t", f"{arguments[1]} *", f"{arguments[1]} &"][
            len(arguments) - 2 :
        ]
    used = [
        (alias, one)
        for alias, one in zip(_BASES[name], arguments, strict=False)
        if name == "iterator" or fault.draft.files_with(alias)
    ]
    is_first_of_several = fault.text(end) == ","
    span = (
        (source.tokens[start].start, source.tokens[end + 1].start)
        if is_first_of_several
        else (source.tokens[start - 2].end, source.tokens[end - 1].end)
    )
    aliases = "".join(f"\n    using {alias} = {one};" for alias, one in used)
    is_class = fault.text(record.keyword) == "class" and used
    reopened = "\nprivate:" * (fault.text(record.body.start + 2) != ":")
    opening = f"\npublic:{aliases}{reopened}" if is_class else aliases
    return [
        Edit(*span, "", fault.path),
        *[put_after(fault, record.body.start, opening)] * bool(opening),
    ]


def _is_outside(fault: Fault, start: int, at: int) -> bool:
    before = "".join(map(fault.text, range(start, at)))
    return before.count("<") + before.count("(") == before.count(">") + before.count(")")
