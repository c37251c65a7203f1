"""An override whose base's method now has other types, or is now const.

The base:  virtual int sides() const = 0;
Before:    int sides() override;     After: int sides() const override;
"""

import re

from .....compiler.kinds import Kind
from .....project.symbols import Declared
from .....syntax.symbols import Function, Record
from ...code import all_declarations, function_at, has_specifier, methods_of
from ...faults import Fault, Proposals, Rivals
from .mismatched_definition import matched

_ABOUT_OVERRIDING = (
    r"marked '(override|final)'|only virtual member|conflicting return type|looser exception"
    r"|has a different return type|is more lax than|invalid covariant"
)


def propose(fault: Fault) -> Proposals:
    if fault.says(_ABOUT_OVERRIDING) and fault.function:
        yield _rivals(fault, [Declared(fault.path, fault.source, fault.function)])
    elif fault.flag == "overloaded-virtual":
        places = list(fault.noted("by '"))
        yield _rivals(fault, [one for place in places[:1] if (one := function_at(place))])
    elif fault.kind is Kind.ABSTRACT_CLASS:
        pure = [one.symbol.name for place in fault.noted("virtual") if (one := function_at(place))]
        names = re.findall(r"\w+", fault.message.parsed.quoted[-1])
        for record in fault.visible(Record, names[-1]):
            for name in pure:
                yield _rivals(
                    fault,
                    [one for one in methods_of(fault.draft, record) if one.symbol.name == name],
                )


def _rivals(fault: Fault, methods: list[Declared[Function]]) -> Rivals:
    meanings, readings = fault.draft.meanings, []
    for method in methods:
        owner = meanings.owner_of(method)
        for one in meanings.inherited(owner, method.symbol.name) if owner else ():
            if isinstance(one.symbol, Function) and one.symbol.owner != method.symbol.owner:
                base = Declared(one.path, one.source, one.symbol)
                if has_specifier(base, "virtual"):
                    # Another source may have a class of the same name.
                    is_local = method.path in fault.draft.steps
                    heads = (
                        each
                        for each in all_declarations(fault.draft, method)
                        if each.path == method.path or not is_local
                    )
                    readings.append([edit for head in heads for edit in matched(head, base)])
    return Rivals(readings)
