"""A `const` method that only sets a member. Newer compilers see it in a template that is not used.

Before: void freeze() const { frozen = true; }     After: void freeze() { frozen = true; }

An assignment operator that sets a const member could never be called, and is deleted.
"""

from .....files.edits import Edit
from .....project.symbols import Declared
from ...code import all_declarations, words
from ...faults import Fault, Proposals

_IN_CONST_METHOD = r"in read-only object|within const member function|of read-only location"
_OF_CONST_MEMBER = r"of read-only member|non-static data member '\w+' with const-qualified"


def propose(fault: Fault) -> Proposals:
    function, source = fault.function, fault.source
    if not (function and function.owner):
        return
    if fault.says(_IN_CONST_METHOD) and words(source, function.result) == ["void"]:
        heads = all_declarations(fault.draft, Declared(fault.path, source, function))
        marks = (
            (one, at) for one in heads for at in one.symbol.suffix if one.source.text(at) == "const"
        )
        yield [
            Edit(one.source.tokens[at - 1].end, one.source.tokens[at].end, "", one.path)
            for one, at in marks
        ]
    elif (
        fault.says(_OF_CONST_MEMBER)
        and function.is_in_class
        and fault.text(function.index + 1) == "="
    ):
        yield [
            Edit(
                source.tokens[function.body.start - 1].end,
                source.tokens[function.body[-1]].end,
                " = delete;",
                fault.path,
            )
        ]
