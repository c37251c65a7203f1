"""A list that leaves a struct's last fields to be zero, or a string with no room for its end.

Before: mark_t mark = {0, 0};              After: mark_t mark = {0, 0, 0};
Before: char digits[4] = "0123";           After: char digits[4] = {'0', '1', '2', '3'};
"""

import re

from .....perturb.breaks.changes.editing import put_after, replaced
from .....syntax.symbols import Variable
from ...faults import Fault, Proposals

_CHARACTER = re.compile(r"\\x[0-9a-fA-F]+|\\[0-7]{1,3}|\\.|.")


def propose(fault: Fault) -> Proposals:
    cursor = fault.source.cursor
    if fault.flag == "unterminated-string-initialization" and fault.text(fault.at).startswith('"'):
        characters = (
            one.replace("'", "\\'") if len(one) == 1 else one
            for one in _CHARACTER.findall(fault.text(fault.at)[1:-1])
        )
        yield [replaced(fault, fault.at, "{" + ", ".join(f"'{one}'" for one in characters) + "}")]
    elif fault.flag == "missing-field-initializers" and (
        field := fault.says(r"(?:field|member) '(?:.*::)?(\w+)'")
    ):
        fields = [one for one in fault.visible(Variable, field[1]) if one.symbol.place == "member"]
        is_pointer = any("*" in map(one.source.text, one.symbol.span) for one in fields)
        line = fault.source.tokens[fault.at].line
        # gcc's column is that of the statement in C.
        ends = [
            at
            for at in fault.statement
            if fault.text(at) == "}" and fault.source.tokens[at].line == line
        ]
        for end in [fault.at] if fault.at in ends else ends[:1]:
            items = cursor.items(cursor.partners[end])
            for zero in (
                ("NULL" if is_pointer else "0", "{}" if fault.is_cpp else "{0}") if items else ()
            ):
                yield [put_after(fault, items[-1][-1], f", {zero}")]
