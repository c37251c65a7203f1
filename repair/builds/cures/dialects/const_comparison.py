"""A comparison that is not `const`. C++17 needs it of a set's comparator, and C++20 of `==`.

Before: bool operator()(int a, int b) {     After: bool operator()(int a, int b) const {

So too any method that changes nothing and is called on a const object.
"""

import re
from collections.abc import Iterator

from .....perturb.breaks.changes.editing import put_after
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import all_declarations, function_at, has_specifier, words
from ...faults import Fault, Proposals

_NEEDS_CONST = (
    r"invocable as const|as 'this' argument discards|not marked const|no match for call to '\(const"
    r"|ambiguous.*operator ?'?[=!]=|operator '[=!]='.*ambiguous|these are ambiguous"
    r"|no matching function for call to object of type 'const"
)


def propose(fault: Fault) -> Proposals:
    if not fault.says(_NEEDS_CONST):
        return
    for method in _suspects(fault):
        is_const = "const" in words(method.source, method.symbol.suffix)
        if (
            method.symbol.owner
            and not is_const
            and not has_specifier(method, "static", "friend", "virtual")
        ):
            spelled = words(
                method.source, range(method.symbol.index, method.symbol.parameters.start)
            )
            heads = [
                one
                for one in all_declarations(fault.draft, method)
                if words(one.source, range(one.symbol.index, one.symbol.parameters.start))
                == spelled
            ]
            yield [put_after(one, one.symbol.parameters[-1], " const") for one in heads]


def _suspects(fault: Fault) -> Iterator[Declared[Function]]:
    yield from filter(None, map(function_at, fault.noted("")))
    if fault.says("invocable as const"):
        said = {word for one in fault.message.notes for word in re.findall(r"\w+", one.text)}
        calls = [
            one
            for one in fault.visible(Function, "operator")
            if one.source.text(one.symbol.index + 1) == "("
        ]
        calls = [one for one in calls if len(one.symbol.parameter_list) == 2]
        yield from sorted(calls, key=lambda one: one.symbol.owner not in said)
