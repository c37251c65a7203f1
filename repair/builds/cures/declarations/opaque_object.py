"""A local of a type that its library has made opaque, and now allocates itself.

Before: DIGEST_CTX ctx;               After: DIGEST_CTX *ctx = DIGEST_CTX_new();
        DIGEST_add(&ctx, n);                 DIGEST_add(ctx, n);
        DIGEST_CTX_cleanup(&ctx);            DIGEST_CTX_free(ctx);
"""

from collections.abc import Iterator

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import indent_at, put_after, put_before, replaced
from .....syntax.symbols import Function, Variable
from ...code import dropped, parameter_types, uses_of, variable_at, words
from ...faults import Fault, Proposals, node_around
from ...renaming import parts

_MAKING, _FREEING = ("new", "create", "alloc"), ("free", "destroy", "delete")
_STARTING, _ENDING = ("init",), ("cleanup", "clear", "deinit", "fini", "done")


def propose(fault: Fault) -> Proposals:
    variable = variable_at(fault, fault.at) if fault.says("storage size|incomplete type") else None
    if not (variable and fault.function and variable.symbol.place == "local"):
        return
    symbol, uses = variable.symbol, uses_of(variable)
    type_ = fault.text(symbol.type[-1])
    functions = list(fault.draft.visible(Function, fault.step))
    makers = [
        one.symbol.name
        for one in functions
        if parts(one.symbol.name)[-1] in _MAKING and not one.symbol.parameter_list
        if words(one.source, one.symbol.result)[-1:] == [type_]
    ]
    freers = [
        one.symbol.name
        for one in functions
        if parts(one.symbol.name)[-1] in _FREEING
        if [each[-2:] for each in parameter_types(one)] == [[type_, "*"]]
    ]
    is_plain = symbol.is_alone and len(symbol.span) == 1 and not symbol.specifiers
    if (
        is_plain
        and len(makers) == len(freers) == 1
        and all(fault.text(at - 1) == "&" for at in uses)
    ):
        declared = replaced(fault, symbol.index, f"*{symbol.name} = {makers[0]}()")
        if rest := list(_uses(fault, symbol, uses, f"{freers[0]}({symbol.name});")):
            yield [declared, *rest]


def _uses(fault: Fault, symbol: Variable, uses: list[int], release: str) -> Iterator[Edit]:
    """Nothing if there is no safe place to release it."""
    edits, is_released = [], False
    for at in uses:
        node, name = node_around(fault.source, at), fault.text(at - 3)
        is_alone = (node.start, node.end) == (at - 3, at + 3)
        if (
            is_alone
            and parts(name)[-1] in _ENDING
            and at > max(uses, key=lambda one: fault.text(one - 3) != name and one)
        ):
            edits.append(replaced(fault, range(node.start, node.end), release))
            is_released = True
        elif is_alone and parts(name)[-1] in _STARTING and not fault.visible(Function, name):
            edits.append(dropped(fault, range(node.start, node.end)))
        else:
            edits.append(replaced(fault, at - 1, ""))
    exits = [at for at in range(symbol.index, symbol.scope_end) if fault.text(at) == "return"]
    for at in () if is_released else exits:
        end = fault.source.cursor.statement_end(at)
        if any(at < use < end for use in uses):
            return
        if fault.text(at - 1) in (";", "{", "}"):
            indent = indent_at(fault.source.code, fault.source.tokens[at].start)
            edits.append(put_before(fault, at, f"{release}\n{indent}"))
        else:
            edits += [put_before(fault, at, f"{{ {release} "), put_after(fault, end - 1, " }")]
    last = node_around(fault.source, symbol.scope_end - 1)
    if not is_released and last.start not in exits:
        indent = indent_at(fault.source.code, fault.source.tokens[symbol.index].start)
        edits.append(put_after(fault, symbol.scope_end - 1, f"\n{indent}{release}"))
    yield from edits
