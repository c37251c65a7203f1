"""A parameter that is not used.

Before: int zero(int data) { return 0; }     After: int zero(int data) { (void)data; return 0; }
"""

from .....perturb.breaks.changes.editing import indent_at, put_after
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    found = fault.says(r"parameter '(\w+)'")
    if fault.flag in ("unused-parameter", "unused-but-set-parameter") and found and fault.function:
        body, tokens = fault.function.body, fault.source.tokens
        after = body.start
        # C89 wants the declarations first.
        for one in fault.source.outline.variables if not fault.is_cpp else ():
            if one.specifiers.start == after + 1:
                after = fault.source.cursor.statement_end(one.span.stop) - 1
        is_one_line = tokens[body.start].line == tokens[body[-1]].line
        gap = (
            " "
            if is_one_line
            else f"\n{indent_at(fault.source.code, tokens[body.start + 1].start) or '    '}"
        )
        yield [put_after(fault, after, f"{gap}(void){found[1]};")]
