"""A declaration with no type, which old C took for `int`.

Before: static count = 2;     After: static int count = 2;
Before: main() {              After: int main() {
"""

from .....perturb.breaks.changes.editing import put_after, put_before
from .....syntax.symbols import Function
from ...code import line_after
from ...faults import Fault, Proposals

_SPECIFIERS = ("static", "extern", "register", "const", "inline")


def propose(fault: Fault) -> Proposals:
    function, tokens = fault.function, fault.source.tokens
    parameter = fault.says(r"type of '(\w+)' defaults to 'int'|parameter '(\w+)' was not declared")
    if parameter and function and function.body:
        last, declaration = function.body.start - 1, f"int {parameter[1] or parameter[2]};"
        if tokens[function.parameters[-1]].line == tokens[function.body.start].line:
            yield [put_after(fault, last, f" {declaration}")]
        else:
            yield [line_after(fault, last, declaration, like=last)]
    elif fault.says("defaults to 'int'|forbids declaration of 'main' with no type"):
        at = fault.at
        while fault.text(at - 1) == "*":
            at -= 1
        if fault.text(at - 1) in _SPECIFIERS or (
            at == fault.statement.start and not _is_stray(fault)
        ):
            yield [put_before(fault, at, "void " if _returns_nothing(fault) else "int ")]


def _is_stray(fault: Fault) -> bool:
    """A macro's use, or a statement that a lost brace has left outside its function."""
    function, following = fault.function, fault.text(fault.at + 1)
    is_call = function is not None and not function.body and bool(function.parameter_list)
    is_macro = following == "(" and fault.source.cursor.looks_like_macro(fault.at)
    return is_call or is_macro or following == "="


def _returns_nothing(fault: Fault) -> bool:
    function = fault.function
    if not (function and function.body) or function.name == "main":
        return False
    values = (fault.text(at + 1) for at in function.body if fault.text(at) == "return")
    return all(one == ";" for one in values) and len(fault.visible(Function, function.name)) == 1
