"""Limits what a reply may do to an attribute that nothing shows to be wrong.

Most such attributes are right, and a reply that rewrites the expression around one is another guess
at the same task. So it may only put a better-known spelling in the place of the attribute itself.
"""

import ast
from collections import Counter
from typing import NamedTuple

from ..analysis.classes import is_familiar
from ..analysis.findings import Suspect, label
from ..analysis.program import Program
from ..analysis.spelling import SLIP, closest
from .graft import Graft, Hunk, RefusedError
from .logical_lines import LogicalLine


class _Terms(NamedTuple):
    attributes: Counter[str]
    names: Counter[str]
    constants: Counter[str]

    def without(self, other: "_Terms") -> "_Terms":
        return _Terms(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))


def require_grounds(graft: Graft, hunk: Hunk, doubts: list[Suspect], *, is_alone: bool) -> None:
    """`hunk` takes out `doubts`. With `is_alone`, it has nothing else to repair."""
    program = graft.excerpt.program
    old, new = _terms(program, hunk.old), _terms(graft.reply, hunk.new)
    lost, gained = old.without(new), new.without(old)
    by_name = {one.node.attr: one for one in doubts if isinstance(one.node, ast.Attribute)}
    keys = {repr(name) for name in by_name}  # `row.name` may become `row["name"]`.
    for name, doubt in by_name.items():
        is_key = repr(name) in gained.constants
        if is_familiar(program, name) and not (doubt.evidence or is_key):
            raise RefusedError(
                f"it replaces `{label(doubt.node)}`, which nothing shows to be wrong"
            )
    if not is_alone:
        return
    listed = ", ".join(f"`{label(one.node)}`" for one in doubts)
    variables = {name for name in gained.names if _is_variable(graft.reply, name)}
    keeps_the_rest = not (lost.names or lost.constants or lost.attributes.keys() - by_name.keys())
    adds_little = not (variables or gained.constants.keys() - keys)
    if not (
        keeps_the_rest and adds_little and gained.attributes.total() <= lost.attributes.total()
    ):
        raise RefusedError(f"it rewrites the code around {listed}; change only the attribute")
    for name in gained.attributes:
        is_suggested = any(f"`{name}`" in one.evidence for one in doubts)
        is_alike = closest(name, by_name.keys(), 1, SLIP)
        if not (is_familiar(program, name) or is_suggested or is_alike):
            raise RefusedError(f"nothing shows that `{name}` is more right than {listed}")


def _is_variable(program: Program, name: str) -> bool:
    return any(not isinstance(one, ast.alias) for one in program.bindings.get(name, ()))


def _terms(program: Program, lines: list[LogicalLine]) -> _Terms:
    numbers = {number for line in lines for number in range(line.first, line.last + 1)}
    nodes = [node for node in program.nodes(ast.expr) if node.lineno in numbers]
    return _Terms(
        Counter(node.attr for node in nodes if isinstance(node, ast.Attribute)),
        Counter(node.id for node in nodes if isinstance(node, ast.Name)),
        Counter(repr(node.value) for node in nodes if isinstance(node, ast.Constant)),
    )
