"""A declaration with no type, which old C took for `int`.

Before: static count = 2;     After: static int count = 2;
Before: main() {              After: int main() {
"""

from .....perturb.breaks.changes.editing import indent_at, put_after, put_before
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    function = fault.function
    parameter = fault.says(r"type of '(\w+)' defaults to 'int'|parameter '(\w+)' was not declared")
    if parameter and function and function.body:
        gap = (
            " "
            if fault.source.tokens[function.parameters[-1]].line
            == fault.source.tokens[function.body.start].line
            else "\n"
        )
        indent = indent_at(
            fault.source.code, fault.source.tokens[function.body.start - 1].start
        ) * (gap == "\n")
        yield [
            put_after(
                fault, function.body.start - 1, f"{gap}{indent}int {parameter[1] or parameter[2]};"
            )
        ]
    elif fault.says(
        r"type defaults to 'int'|defaults to 'int'|forbids declaration of 'main' with no type"
    ):
        at = fault.at
        while fault.text(at - 1) == "*":
            at -= 1
        starts = at == fault.statement.start or fault.text(at - 1) in (
            "static",
            "extern",
            "register",
            "const",
            "inline",
            ";",
            "}",
            "",
        )
        is_macro_call = fault.text(fault.at + 1) == "(" and fault.source.cursor.looks_like_macro(
            fault.at
        )
        is_call = (
            function is not None
            and not function.body
            and bool(function.parameter_list)
            and at == fault.statement.start
        )
        is_known = fault.text(fault.at + 1) == "=" and at == fault.statement.start
        if starts and not (is_macro_call or is_call or is_known):
            returns = (
                [one for one in function.body if fault.text(one) == "return"] if function else []
            )
            is_void = (
                function
                and function.body
                and function.name != "main"
                and all(fault.text(one + 1) == ";" for one in returns)
            )
            is_declared = function and len(fault.visible(type(function), function.name)) > 1
            yield [put_before(fault, at, "void " if is_void and not is_declared else "int ")]
