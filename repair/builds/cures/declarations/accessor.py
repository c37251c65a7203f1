"""A field that is now private, or in a type that is now opaque, and has a getter or a setter.

Before: node->dirty_      After: node->dirty()
Before: key->bits         After: KEY_get_bits(key)
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import ASSIGNMENTS, parameter_name, parameter_types, words
from ...faults import Fault, Proposals, Rivals
from ...renaming import parts, record_of


def propose(fault: Fault) -> Proposals:
    is_opaque = fault.says(r"(incomplete|undefined)( definition of)? type")
    if not (is_opaque or fault.kind in (Kind.INACCESSIBLE, Kind.NO_MEMBER)):
        return
    mark = fault.near("->", ".")
    at = fault.name_at or (
        fault.at if fault.text(fault.at - 1) in (".", "->") else mark and mark + 1
    )
    if not at or fault.text(at - 1) not in (".", "->") or fault.text(at + 1) == "(":
        return
    is_set = fault.text(at + 1) == "="
    start = fault.source.cursor.operand_start(at)
    if start is None or (
        not is_set and ASSIGNMENTS & {fault.text(at + 1), fault.text(start - 1)} - {"="}
    ):
        return
    value = (
        range(at + 2, fault.source.cursor.expression_end(at + 2)) if is_set else range(at, at + 1)
    )
    arguments = [fault.source.written(value)] if is_set else []
    methods = _methods(fault, at, is_set)
    yield Rivals(
        [
            [replaced(fault, range(at, value.stop), f"{one}({''.join(arguments)})")]
            for one in methods
        ]
    )
    if fault.text(at - 1) == "->":
        passed = ", ".join([fault.source.written(range(start, at - 1)), *arguments])
        calls: list[list[Edit]] = [
            [replaced(fault, range(start, value.stop), f"{one}({passed})")]
            for one in _functions(fault, fault.text(at), is_set)
        ]
        yield Rivals(calls)


def _methods(fault: Fault, at: int, is_set: bool) -> Iterator[str]:
    record, field = record_of(fault, at), fault.text(at)
    for member in fault.draft.members(record) if record else ():
        method = member.symbol
        if (
            isinstance(method, Function)
            and method.access == "public"
            and len(method.parameter_list) == is_set
        ):
            body = words(member.source, method.body)[1:-1]
            passed = [parameter_name(member.source, one) for one in method.parameter_list]
            does_it = body == ([field, "=", *passed, ";"] if is_set else ["return", field, ";"])
            if does_it or _is_named_for(parts(method.name), field, is_set):
                yield method.name


def _functions(fault: Fault, field: str, is_set: bool) -> set[str]:
    """`T_get_field(T *)`, for one of the error's types `T`."""
    types = set(re.findall(r"\w+", " ".join(re.findall(r"['‘](.*?)['’]", fault.message.text))))
    types -= {"struct", "const", "class"}
    found: list[Declared[Function]] = list(fault.draft.visible(Function, fault.step))
    return {
        one.symbol.name
        for one in found
        if len(taken := parameter_types(one)) == 1 + is_set and types.intersection(taken[0])
        if any(_is_named_for(parts(one.symbol.name)[start:], field, is_set) for start in (1, 2, 3))
    }


def _is_named_for(name: list[str], field: str, is_set: bool) -> bool:
    own = [one for one in parts(field) if one != "m"]
    verbs = (["set"],) if is_set else ([], ["get"], ["get", "0"], ["is"])
    return any(name == verb + own for verb in verbs)
