"""A class that lacks a virtual destructor, one of its two copy operations, or an `override`.

Before: Part(const Part &other);     After: Part(const Part &other);
                                            Part &operator=(const Part &) = default;
"""

import re

from .....perturb.breaks.changes.editing import put_after, put_before
from .....project.symbols import Declared
from .....syntax.symbols import Function, Record
from ...code import below, function_at, whole
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if fault.flag.startswith("deprecated-copy"):
        place = next(fault.noted("user-(provided|declared)"), None)
        own = (
            function_at(place)
            if place
            else fault.function and Declared(fault.path, fault.source, fault.function)
        )
        if own and own.symbol.is_in_class and own.source.text(own.symbol.index - 1) != "~":
            name = own.symbol.owner
            # A copy that owns memory must not be defaulted.
            if not {"new", "delete", "malloc", "free", "strdup"} & {
                one.source.text(at)
                for one in fault.draft.find(Function, own.symbol.name)
                if one.symbol.owner == name
                for at in whole(one.symbol)
            }:
                other = f"{name} &operator=" if own.symbol.name == name else name
                yield [below(own, f"{other}(const {name} &) = default;")]
    elif "non-virtual-dtor" in fault.flag or fault.flag == "delete-abstract-non-virtual-dtor":
        for record in fault.visible(Record, re.findall(r"\w+", fault.message.parsed.quoted[0])[-1]):
            methods = [
                Declared(one.path, one.source, one.symbol)
                for one in fault.draft.members(record)
                if isinstance(one.symbol, Function)
            ]
            destructors = [one for one in methods if one.source.text(one.symbol.index - 1) == "~"]
            public = [one for one in methods if one.symbol.access == "public"]
            if destructors:
                yield [put_before(destructors[0], destructors[0].symbol.head.start, "virtual ")]
            elif public:
                yield [below(public[0], f"virtual ~{record.symbol.name}() {{}}")]
    elif fault.flag.endswith(("suggest-override", "missing-override")) and (
        function := fault.function
    ):
        stop = next(
            (
                at
                for at in range(function.parameters.stop, function.head.stop)
                if fault.text(at) == "="
            ),
            function.head.stop,
        )
        yield [put_after(fault, stop - 1, " override")]
