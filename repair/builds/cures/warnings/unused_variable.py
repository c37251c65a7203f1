"""A variable that is never read. A call that gave its value stays.

Before: int status = flush(out);     After: flush(out);
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import indent_at, put_after, without_item
from .....project.symbols import Declared, is_local
from .....syntax.symbols import Variable
from ...code import dropped, has_effect, uses_of, variable_at
from ...faults import Fault, Proposals, node_around

_FLAGS = ("unused-variable", "unused-but-set-variable", "unused-const-variable")


def propose(fault: Fault) -> Proposals:
    variable = variable_at(fault, fault.at) if fault.flag in _FLAGS else None
    if variable is None or variable.symbol.index != fault.at:
        return
    symbol, source = variable.symbol, fault.source
    uses = (
        uses_of(variable)
        if is_local(symbol)
        else [one for one in source.where(symbol.name) if one != fault.at]
    )
    statements = [node_around(source, at) for at in uses]
    are_stores = all(
        one.start == at and fault.text(at + 1) == "=" and one.form == "simple"
        for one, at in zip(statements, uses, strict=True)
    )
    is_only_set = bool(uses) and all(fault.text(at + 1) == "=" for at in uses)
    is_hidden = _is_conditional(fault, uses) or (uses and fault.flag != "unused-but-set-variable")
    if are_stores and not is_hidden and (edit := _undeclared(fault, variable)):
        stores = (
            _without_store(fault, range(one.start, one.end), one.start + 2) for one in statements
        )
        yield [edit, *stores]
    elif is_local(symbol) and not is_only_set and fault.text(fault.statement[-1]) == ";":
        # An assertion or another platform's branch reads it.
        indent = indent_at(source.code, source.tokens[fault.statement.start].start)
        yield [put_after(fault, fault.statement[-1], f"\n{indent}(void){symbol.name};")]


def _is_conditional(fault: Fault, uses: list[int]) -> bool:
    end = (
        fault.source.tokens[fault.function.body[-1]].end
        if fault.function and fault.function.body
        else 0
    )
    start = fault.source.tokens[fault.at].start
    return bool(uses) and any(start < one.start < end for one in fault.source.directives)


def _undeclared(fault: Fault, variable: Declared[Variable]) -> Edit | None:
    symbol, source = variable.symbol, fault.source
    is_assigned = not symbol.value or fault.text(symbol.value.start - 1) == "="
    if symbol.is_alone and is_assigned and fault.text(fault.statement[-1]) == ";":
        value = symbol.value.start if symbol.value else fault.statement[-1]
        return _without_store(fault, fault.statement, value)
    if not has_effect(source, symbol.value):
        spans = [one.span for one in source.outline.variables if one.type == symbol.type]
        return (
            without_item(fault, spans, spans.index(symbol.span))
            if len(spans) > 1
            else dropped(fault, fault.statement)
        )
    return None


def _without_store(fault: Fault, statement: range, value: int) -> Edit:
    tokens = fault.source.tokens
    if has_effect(fault.source, range(value, statement.stop - 1)):
        is_cast = fault.text(value) == "(" and fault.source.cursor.is_name(
            fault.source.cursor.skip(value)
        )
        start = fault.source.cursor.skip(value) if is_cast else value
        return Edit(tokens[statement.start].start, tokens[start].start, "", fault.path)
    if fault.text(statement.start - 1) in (")", "else", ":"):
        return Edit(*fault.source.extent(statement), "{}", fault.path)
    return dropped(fault, statement)
