"""Bug patterns, what they find, and the questions that the findings fill."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from .program import Located, Program

Verdict = Literal["sound", "broken", "unknown"]
_LONGEST_LABEL = 80


class Suspect(NamedTuple):
    """What a pattern says of one node. `evidence` is a clause, such as: `x` has no `y`."""

    node: Located
    verdict: Verdict
    evidence: str = ""


class Pattern(ABC):
    """A kind of bug. `templates` holds a question with `{nodes}` in it, then any rephrasings."""

    name: ClassVar[str]
    templates: ClassVar[Sequence[str]]

    @abstractmethod
    def find(self, program: Program) -> Iterable[Suspect]:
        """The nodes that might have this bug."""


@dataclass(frozen=True)
class Finding:
    """A suspect as users see it. Lines and columns count from 1, within the code."""

    line: int
    column: int
    pattern: str
    verdict: Verdict
    symbol: str
    evidence: str


@dataclass(frozen=True)
class Question:
    """`text` is the question, then its evidence by line. The place is that of its first node."""

    line: int
    column: int
    text: str


class Survey:
    """The nodes of a program that are not sound, by pattern."""

    def __init__(self, program: Program, patterns: Sequence[Pattern]) -> None:
        self.program = program
        self.suspects = sorted(
            (
                (pattern, suspect)
                for pattern in patterns
                for suspect in pattern.find(program)
                if suspect.verdict != "sound" and program.owns(suspect.node)
            ),
            key=lambda pair: self._place(pair[1].node),
        )
        self._patterns = patterns

    def findings(self, lines_above: int = 0) -> tuple[Finding, ...]:
        found = []
        for pattern, (node, verdict, evidence) in self.suspects:
            line, column = self._shown_place(node, lines_above)
            found.append(Finding(line, column, pattern.name, verdict, label(node), evidence))
        return tuple(found)

    def questions(
        self, phrasing: int, lines: range | None = None, lines_above: int = 0
    ) -> tuple[Question, ...]:
        """The chain: one question for each pattern, with its nodes and then their evidence."""
        chain = []
        for pattern in self._patterns:
            own = [one for by, one in self.suspects if by is pattern]
            if own := [one for one in own if lines is None or one.node.lineno in lines]:
                nodes = ", ".join(dict.fromkeys(f"`{label(one.node)}`" for one in own))
                template = pattern.templates[phrasing % len(pattern.templates)]
                facts = dict.fromkeys(f"\n- {one.evidence}." for one in own if one.evidence)
                text = template.replace("{nodes}", nodes) + "".join(facts)
                chain.append(Question(*self._shown_place(own[0].node, lines_above), text))
        return tuple(chain)

    def _shown_place(self, node: Located, lines_above: int) -> tuple[int, int]:
        line, column = self._place(node)
        return line + lines_above - self.program.lines_before, column + 1

    def _place(self, node: Located) -> tuple[int, int]:
        if not isinstance(node, ast.Attribute):
            return self.program.start(node)
        line, column = self.program.end(node)
        return line, max(column - len(node.attr), 0)


def label(node: ast.AST) -> str:
    text = " ".join(ast.unparse(node).split())
    return text if len(text) <= _LONGEST_LABEL else f"...{text[-_LONGEST_LABEL:]}"
