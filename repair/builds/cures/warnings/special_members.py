"""A class that lacks a virtual destructor, one of its two copy operations, or an `override`.

Before: Part(const Part &other);     After: Part(const Part &other);
                                            Part &operator=(const Part &) = default;
"""

import re

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before
from .....project.entities import Use
from .....project.symbols import Declared
from .....syntax.symbols import Function, Record
from ...code import all_declarations, below, function_at, is_destructor, methods_of, whole, words
from ...faults import Fault, Proposals

_OWNING = frozenset(("new", "delete", "malloc", "free", "strdup"))


def propose(fault: Fault) -> Proposals:
    if fault.flag.startswith("deprecated-copy"):
        # gcc has a note at the one that is written, and clang has the warning there.
        here = Use(fault.path, fault.source, fault.at)
        written = function_at(next(fault.noted("user-(provided|declared)"), here))
        yield _with_other_copy(fault, written) if written else []
    elif "non-virtual-dtor" in fault.flag:
        name = re.findall(r"\w+", fault.message.parsed.quoted[0])[-1]
        yield from (_with_virtual_destructor(fault, one) for one in fault.visible(Record, name))
    elif fault.flag.endswith(("suggest-override", "missing-override")) and fault.function:
        rest = range(fault.function.parameters.stop, fault.function.head.stop)
        stop = next((at for at in rest if fault.text(at) == "="), rest.stop)
        yield [put_after(fault, stop - 1, " override")]


def _with_other_copy(fault: Fault, written: Declared[Function]) -> list[Edit]:
    """Not where the copy owns memory, since a defaulted one would share that."""
    name = written.symbol.owner
    heads = all_declarations(fault.draft, written)
    owns = any(_OWNING.intersection(words(one.source, whole(one.symbol))) for one in heads)
    if owns or is_destructor(written) or not written.symbol.is_in_class:
        return []
    other = f"{name} &operator=" if written.symbol.name == name else name
    return [below(written, f"{other}(const {name} &) = default;")]


def _with_virtual_destructor(fault: Fault, record: Declared[Record]) -> list[Edit]:
    methods = methods_of(fault.draft, record)
    if own := next(filter(is_destructor, methods), None):
        return [put_before(own, own.symbol.head.start, "virtual ")]
    public = [one for one in methods if one.symbol.access == "public"]
    return [below(one, f"virtual ~{record.symbol.name}() {{}}") for one in public[:1]]
