"""A spelling that a later C++ deprecates or reads in another way.

Before: "v"VERSION           After: "v" VERSION
Before: [=] { return n; }    After: [=, this] { return n; }
Before: ticks++;             After: ticks = ticks + 1;     where it is volatile
Before: make_pair<A, B>(a, b)     After: make_pair(a, b)
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, replaced
from ...code import has_effect
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    source, tokens = fault.source, fault.source.tokens
    if fault.says("invalid suffix on literal|unable to find string literal operator"):
        touching = (
            at
            for at, one in enumerate(tokens[:-1])
            if one.kind == "string" and one.end == tokens[at + 1].start
        )
        yield [put_after(fault, at, " ") for at in touching if source.text(at + 1)[:2].isupper()]
    elif fault.says("implicit capture of 'this'"):
        opening = next(
            (
                at
                for at in range(fault.at, 0, -1)
                if (fault.text(at), fault.text(at + 1)) == ("[", "=")
            ),
            None,
        )
        yield [put_after(fault, opening + 1, ", this")] if opening else []
    elif fault.flag in ("volatile", "deprecated-volatile"):
        yield _spelled_out(fault)
    elif fault.says("cannot bind rvalue reference|no matching function for call to 'make_pair"):
        at = fault.near("make_pair")
        if at and fault.text(at + 1) == "<":
            yield [
                replaced(fault, range(at + 1, source.cursor.angles_end(at + 1, surely=True)), "")
            ]


def _spelled_out(fault: Fault) -> list[Edit]:
    """Only as a statement of its own, whose value nothing uses."""
    statement, source = fault.statement[:-1], fault.source
    start = statement.start + (fault.text(statement.start) in ("++", "--"))
    operand = range(start, source.cursor.operand_end(start))
    if not operand or has_effect(source, operand):
        return []
    name, sign = (
        source.written(operand),
        fault.text(operand.stop if start == statement.start else start - 1),
    )
    if sign in ("++", "--") and len(statement) == len(operand) + 1:
        return [replaced(fault, statement, f"{name} = {name} {sign[0]} 1")]
    value = range(operand.stop + 1, statement.stop)
    if not (value and sign.endswith("=")):
        return []
    written = source.written(value) if len(value) == 1 else f"({source.written(value)})"
    return [replaced(fault, statement, f"{name} = {name} {sign[:-1]} {written}")]
