"""A local that is set on some paths only, or is only added to.

Before: int total;       After: int total = 0;
        total += n;             total += n;
"""

from .....perturb.breaks.changes.editing import put_after
from ...code import uses_of, variable_at, words
from ...faults import Fault, Proposals

_FLAGS = ("maybe-uninitialized", "uninitialized", "sometimes-uninitialized")


def propose(fault: Fault) -> Proposals:
    found = fault.says(r"'(\w+)' (?:may be|is) (?:used )?uninit") if fault.flag in _FLAGS else None
    at = fault.near(found[1]) if found else None
    variable = variable_at(fault, at) if at else None
    if not (at and variable and variable.symbol.place == "local" and not variable.symbol.value):
        return
    symbol, uses = variable.symbol, uses_of(variable)
    stores = [one for one in uses if fault.text(one + 1) == "=" or fault.text(one - 1) == "&"]
    is_summed = not stores and any(fault.text(one + 1) in ("+=", "++", "|=") for one in uses)
    # If it is set only further down, it may be the order of the statements that is wrong.
    is_set_above = any(one < at for one in stores) and fault.flag != "uninitialized"
    if (
        (is_summed or is_set_above)
        and symbol.span[-1] == symbol.index
        and not any(fault.history.touching(symbol.name))
    ):
        zero = "NULL" if "*" in words(fault.source, symbol.span) else "0"
        yield [put_after(fault, symbol.index, f" = {zero}")]
