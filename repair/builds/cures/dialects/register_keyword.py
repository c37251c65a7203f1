"""`register`, which C++17 removed.

Before: register int n;     After: int n;
"""

from .....perturb.breaks.changes.editing import removed
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if fault.is_cpp and fault.says("'register' storage class"):
        source = fault.source
        # A variable that is bound to a register by `asm` needs the word.
        plain = (
            at
            for at in source.where("register")
            if "asm" not in "".join(map(source.text, range(at, source.cursor.statement_end(at))))
        )
        yield [removed(fault, at) for at in plain]
