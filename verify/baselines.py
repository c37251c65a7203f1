"""The paper's method and its baseline: every node is asked about, and every reply is taken."""

import ast
from collections.abc import Iterable

from .analysis.findings import Pattern, Suspect
from .analysis.names import undefined_names
from .analysis.program import Program
from .prompts import ATTRIBUTE_TEMPLATES, NAME_TEMPLATES


class UndefinedCall(Pattern):
    name = "hallucinated-object"
    templates = NAME_TEMPLATES

    def find(self, program: Program) -> Iterable[Suspect]:
        called = {call.func for call in program.nodes(ast.Call)}
        return (one._replace(evidence="") for one in undefined_names(program) if one.node in called)


class EveryAttribute(Pattern):
    name = "wrong-attribute"
    templates = ATTRIBUTE_TEMPLATES

    def find(self, program: Program) -> Iterable[Suspect]:
        return (Suspect(node, "unknown") for node in program.nodes(ast.Attribute))


PAPER_PATTERNS = (UndefinedCall(), EveryAttribute())


def without_context(reply: str, context: str) -> str:
    """The model is shown the context too, and its reply must replace the code alone."""
    known = {line.rstrip() for line in context.split("\n")} | {""}
    lines = reply.split("\n")
    start = next((at for at, line in enumerate(lines) if line.rstrip() not in known), len(lines))
    return "\n".join(line for line in lines[start:] if not ("__future__" in line and line in known))
