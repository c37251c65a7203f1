"""A part of the C++ library that was deprecated or removed, and has one successor.

Before: std::auto_ptr<T> b = a;     After: std::unique_ptr<T> b = std::move(a);
Before: struct Odd : std::unary_function<int, bool> {     After: struct Odd {
"""

from collections.abc import Iterator

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, removed, replaced
from .....project.entities import Use
from ...code import erased
from ...conversions import converted_value, split_list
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
_HOLE = "std::placeholders::_1"
_NAMES = (*_BASES, *_RENAMED, *_OTHERS)


def propose(fault: Fault) -> Proposals:
    if not fault.is_cpp:
        return
    if fault.says(r"deleted .*unique_ptr"):
        yield _moved(fault)
    elif fault.unknown in _NAMES or fault.says("deprecated|expected (template-name|class.name)"):
        at = fault.near(*_NAMES)
        if at is not None and not fault.draft.declarations(fault.text(at), fault.step):
            yield _without_base(fault, at) if fault.text(at) in _BASES else _successor(fault, at)


def _successor(fault: Fault, at: int) -> list[Edit]:
    name, cursor = fault.text(at), fault.source.cursor
    if name in _RENAMED:
        # They nest, as in `not1(ptr_fun(f))`, so they all go at once.
        old = [one for one in _RENAMED if not fault.draft.declarations(one)]
        uses = ((use, _RENAMED[one]) for one in old for use in fault.draft.tokens_named(one))
        return [_renamed(use, new) for use, new in uses]
    if name == "uncaught_exception":
        start = at - 2 if fault.text(at - 1) == "::" else at
        return [replaced(fault, range(start, at + 3), "(std::uncaught_exceptions() > 0)")]
    if name.startswith("result_of"):  # `result_of<F(A)>` is `invoke_result<F, A>`.
        closing = cursor.angles_end(at + 1, surely=True) - 2
        opening, successor = cursor.partners[closing], name.replace("result_of", "invoke_result")
        comma = ", " if opening + 1 < closing else ""
        return [replaced(fault, *one) for one in ((at, successor), (opening, comma), (closing, ""))]
    if len(items := cursor.items(at + 1)) != 2:
        return []
    if name == "bind1st":
        return [replaced(fault, at, "bind"), put_after(fault, items[1][-1], f", {_HOLE}")]
    if name == "bind2nd":
        return [replaced(fault, at, "bind"), put_before(fault, items[1].start, f"{_HOLE}, ")]
    # Seeded by `rand`, so that `srand` still decides the order.
    seeded = put_after(fault, items[1][-1], ", std::mt19937(std::rand())")
    absent = (one for one in ("<cstdlib>", "<random>") if one not in fault.source.code)
    includes = (with_include(fault.draft, fault.path, one, fault.offset) for one in absent)
    return [*includes, replaced(fault, at, "shuffle"), seeded]


def _renamed(use: Use, name: str) -> Edit:
    """`ptr_fun<A, R>` chose among overloads, as a cast to `R (*)(A)` does."""
    text, at = use.source.text, use.index
    end = use.source.cursor.angles_end(at + 1, surely=True)
    if text(at) != "ptr_fun" or end == at + 1:
        return replaced(use, at, name)
    *parameters, result = split_list(use.source.written(range(at + 1, end))[1:-1])
    start = at - 2 if text(at - 1) == "::" else at
    return replaced(use, range(start, end), f"static_cast<{result} (*)({', '.join(parameters)})>")


def _moved(fault: Fault) -> list[Edit]:
    """A copy of an `auto_ptr` was a move. A copy of the author's `unique_ptr` is unclear."""
    if not any("auto_ptr" in fault.draft.original[one] for one in (fault.path, *fault.step.reads)):
        return []
    value = converted_value(fault) or range(fault.at, fault.at + 1)
    return [put_before(fault, value.start, "std::move("), put_after(fault, value[-1], ")")]


def _without_base(fault: Fault, at: int) -> list[Edit]:
    source = fault.source
    record = next((one for one in source.outline.records if at in one.bases), None)
    end = source.cursor.angles_end(at + 1, surely=True)
    if record is None or end == at + 1:
        return []
    start = max(one for one in range(record.bases.start, at + 1) if fault.text(one - 1) in ":,")
    has_more = fault.text(end) == ","
    edits = [
        removed(fault, range(start, end + 1)) if has_more else erased(fault, range(start - 1, end))
    ]
    arguments = split_list(source.written(range(at + 1, end))[1:-1])
    if aliases := "".join(_aliases(fault, fault.text(at), arguments)):
        if fault.text(record.keyword) == "class":
            has_label = fault.text(record.body.start + 2) == ":"
            aliases = f"\npublic:{aliases}" + ("" if has_label else "\nprivate:")
        edits.append(put_after(fault, record.body.start, aliases))
    return edits


def _aliases(fault: Fault, base: str, arguments: list[str]) -> Iterator[str]:
    """Those of the base's typedefs that are used. The library uses all of an iterator's."""
    if base == "iterator":
        defaults = ["", "", "std::ptrdiff_t", f"{arguments[1]} *", f"{arguments[1]} &"]
        arguments = arguments + defaults[len(arguments) :]
    for alias, type_ in zip(_BASES[base], arguments, strict=False):
        if base == "iterator" or fault.draft.files_with(alias):
            yield f"\n    using {alias} = {type_};"
