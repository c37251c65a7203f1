"""The part of a program that one question is about."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from .analysis.findings import Pattern, Survey, Suspect
from .analysis.program import DEFINITIONS, IMPORTS, Program, first_line

_LONGEST_OUTLINE = 4000


@dataclass(frozen=True)
class Excerpt:
    """A top-level definition, or a run of other top-level statements.

    Of what the patterns in `only_broken` find, it asks only about what is certainly broken.
    """

    survey: Survey
    statements: list[ast.stmt]
    only_broken: Sequence[Pattern] = ()

    @property
    def program(self) -> Program:
        return self.survey.program

    @property
    def lines(self) -> range:
        return range(first_line(self.statements[0]), (self.statements[-1].end_lineno or 0) + 1)

    @property
    def text(self) -> str:
        return "\n".join(self.program.lines[self.lines.start - 1 : self.lines.stop - 1])

    @property
    def title(self) -> str:
        first = self.statements[0]
        return f"`{first.name}`" if isinstance(first, DEFINITIONS) else "top-level code"

    @property
    def asked(self) -> list[tuple[Pattern, Suspect]]:
        return [
            (pattern, one)
            for pattern, one in self.survey.within(self.lines)
            if one.verdict == "broken" or pattern not in self.only_broken
        ]

    @property
    def suspects(self) -> list[Suspect]:
        return [one for _, one in self.asked]

    @property
    def outline(self) -> str:
        """What the rest of the program defines, a line for each."""
        others = (one for one in self.program.tree.body if one not in self.statements)
        text = "\n".join(filter(None, map(_summary, others)))
        return (
            text if len(text) <= _LONGEST_OUTLINE else text[:_LONGEST_OUTLINE].rpartition("\n")[0]
        )


def excerpts(survey: Survey, only_broken: Sequence[Pattern] = ()) -> list[Excerpt]:
    """Those that have something to ask about, in order."""
    groups: list[list[ast.stmt]] = []
    for statement in survey.program.tree.body:
        last = groups[-1][-1] if groups else None
        shares_a_line = last and last.end_lineno == statement.lineno
        are_plain = not any(isinstance(one, (*DEFINITIONS, *IMPORTS)) for one in (last, statement))
        if last and (shares_a_line or are_plain):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return [
        excerpt for group in groups if (excerpt := Excerpt(survey, group, only_broken)).suspects
    ]


def _summary(statement: ast.stmt) -> str:
    if isinstance(statement, DEFINITIONS):
        lines = ast.unparse(statement).split("\n")
        return next(line for line in lines if line and not line.startswith("@")) + " ..."
    if isinstance(statement, ast.Assign | ast.AnnAssign) and len(ast.unparse(statement)) > 80:
        return ast.unparse(statement).partition(" = ")[0] + " = ..."
    is_binding = isinstance(statement, (ast.Assign, ast.AnnAssign, *IMPORTS))
    return ast.unparse(statement) if is_binding else ""
