"""A local that is declared `const`, and then assigned.

Before: const int fd = -1;     After: int fd = -1;
        fd = open(path);              fd = open(path);
"""

from .....perturb.breaks.changes.editing import removed
from ...code import variable_at
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    found = fault.says(r"of read-only variable '(\w+)'|assign to variable '(\w+)' with const")
    at = fault.near(found[1] or found[2]) if found else None
    variable = variable_at(fault, at) if at is not None else None
    if variable and variable.symbol.place == "local":
        before = range(variable.symbol.specifiers.start, variable.symbol.index)
        yield [removed(fault, one) for one in before if fault.text(one) == "const"][-1:]
