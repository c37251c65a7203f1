"""A `const` method that only sets a member. Newer compilers see it in a template that is not used.

Before: void freeze() const { frozen = true; }     After: void freeze() { frozen = true; }

An assignment operator that sets a const member could never be called, and is deleted.
"""

from .....project.symbols import Declared
from ...code import all_declarations, erased, words
from ...faults import Fault, Proposals

_IN_CONST_METHOD = r"in read-only object|within const member function|of read-only location"
_OF_CONST_MEMBER = r"of read-only member|non-static data member '\w+' with const-qualified"


def propose(fault: Fault) -> Proposals:
    function, source = fault.function, fault.source
    if not (function and function.owner):
        return
    if fault.says(_IN_CONST_METHOD) and words(source, function.result) == ["void"]:
        heads = all_declarations(fault.draft, Declared(fault.path, source, function))
        marks = ((one, at) for one in heads for at in one.symbol.suffix)
        yield [erased(one, at) for one, at in marks if one.source.text(at) == "const"]
    elif fault.says(_OF_CONST_MEMBER) and fault.text(function.index + 1) == "=":
        yield (
            [erased(fault, function.body)._replace(text=" = delete;")]
            if function.is_in_class
            else []
        )
