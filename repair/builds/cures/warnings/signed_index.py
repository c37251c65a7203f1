"""A loop that counts up from zero with a signed counter, to an unsigned bound.

Before: for (int i = 0; i < names.size(); i++)     After: for (size_t i = 0; i < names.size(); i++)
"""

from .....syntax.symbols import Function, Variable
from ...code import retyped, uses_of, variable_at, words
from ...conversions import short_type
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    types = (
        fault.says(r"'(?:const )?(.*?)' and '(?:const )?(.*?)'")
        if fault.flag == "sign-compare"
        else None
    )
    at = fault.near("<", "<=", "!=", ">=", "==") if types else None
    variable = variable_at(fault, at - 1) if at else None
    if (
        not (types and at and variable and variable.symbol.place == "local")
        or "unsigned" in types[1]
    ):
        return
    if not _only_counts_up(fault, variable.symbol, uses_of(variable)):
        return
    bound = range(at + 1, fault.source.cursor.operand_end(at + 1))
    named = fault.meaning(bound[-1]) if bound else None
    type_ = short_type(types[2])
    if named and isinstance(named.symbol, Variable | Function):
        written = named.symbol.type if isinstance(named.symbol, Variable) else named.symbol.result
        type_ = (
            named.source.written(written)
            if written and words(named.source, written) != ["auto"]
            else type_
        )
    elif type_ == "unsigned long" or type_.endswith("size_type"):
        type_ = "size_t"
    yield retyped(variable, type_)


def _only_counts_up(fault: Fault, variable: Variable, uses: list[int]) -> bool:
    """It is never negative, and nothing is taken from it, or it from anything."""
    for at in (variable.index, *uses):
        before, after = fault.text(at - 1), fault.text(at + 1)
        is_set = after == "="
        if is_set and not (fault.text(at + 2).isdigit() and fault.text(at + 3) in (";", ",")):
            return False
        is_index = before == "[" and fault.text(at + 3) == "]"
        if (
            {before, after} & {"--", "-="}
            or before == "&"
            or ("-" in (before, after) and not is_index)
        ):
            return False
    return True
