"""A label, a local typedef or a static function that nothing names.

Before: cleanup: free(p);     After: free(p);
"""

from .....perturb.breaks.changes.editing import without_lines
from .....syntax.symbols import Function
from ...code import dropped, whole
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    name, function = fault.text(fault.at), fault.function
    if fault.flag == "unused-label" and function:
        # Another platform's branch may jump to it.
        if not any(fault.text(at) == name and fault.text(at - 1) == "goto" for at in function.body):
            yield [dropped(fault, range(fault.at, fault.at + 2))]
    elif fault.flag == "unused-function" and function and fault.path in fault.draft.steps:
        heads = [one for one in fault.draft.find(Function, function.name) if one.path == fault.path]
        if (
            len(fault.source.where(function.name)) == len(heads)
            and sum(bool(one.symbol.body) for one in heads) <= 1
        ):
            yield [
                without_lines(one, whole(one.symbol)) or dropped(one, whole(one.symbol))
                for one in heads
            ]
    elif fault.flag.startswith("unused-local-typedef") and len(fault.source.where(name)) == 1:
        yield [dropped(fault, fault.statement)]
