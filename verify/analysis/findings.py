"""Bug patterns, what they find, and the questions that the findings fill."""

import ast
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from .program import Located, Program

Verdict = Literal["sound", "broken", "likely", "unknown"]
INFERENCE_FAILED = "type inference failed on"
_LONGEST_LABEL = 80


class Suspect(NamedTuple):
    """What a pattern says of one node. `evidence` is a clause, such as: `x` has no `y`."""

    node: Located
    verdict: Verdict
    evidence: str = ""

    @property
    def is_likely(self) -> bool:
        """Whether it is broken, or likely to be."""
        return self.verdict in ("broken", "likely")


class Pattern(ABC):
    """A kind of bug. `templates` holds a question with `{nodes}` in it, then any rephrasings."""

    name: ClassVar[str]
    templates: ClassVar[Sequence[str]]

    @abstractmethod
    def find(self, program: Program) -> Iterable[Suspect]:
        """The nodes that might have this bug."""


@dataclass(frozen=True)
class Finding:
    """A suspect as users see it. Lines and columns count from 1, within the code.

    `verdict` is `broken` or `unknown`. `likely` says that it is broken, or likely to be.
    """

    line: int
    column: int
    pattern: str
    verdict: Verdict
    symbol: str
    evidence: str
    likely: bool = field(default=False, compare=False)

    @property
    def severity(self) -> Verdict:
        """`broken`, `likely` or `unknown`."""
        return "likely" if self.likely and self.verdict == "unknown" else self.verdict


@dataclass(frozen=True)
class Question:
    """`text` is the question, then its evidence by line. The place is that of its first node.

    `likely` says that one of its nodes is broken, or likely to be.
    """

    line: int
    column: int
    text: str
    likely: bool = field(default=False, compare=False)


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
        self._lines = [self._place(suspect.node)[0] for _, suspect in self.suspects]

    def within(self, lines: range) -> list[tuple[Pattern, Suspect]]:
        start, stop = (bisect_left(self._lines, line) for line in (lines.start, lines.stop))
        return self.suspects[start:stop]

    def findings(self, lines_above: int = 0) -> tuple[Finding, ...]:
        return tuple(
            Finding(
                *self._shown_place(one.node, lines_above),
                pattern.name,
                "broken" if one.verdict == "broken" else "unknown",
                label(one.node),
                one.evidence,
                one.is_likely,
            )
            for pattern, one in self.suspects
        )

    def questions(
        self,
        phrasing: int,
        about: Sequence[tuple[Pattern, Suspect]] | None = None,
        lines_above: int = 0,
    ) -> tuple[Question, ...]:
        """One question for each pattern, with its nodes and then their evidence."""
        chain = []
        suspects = self.suspects if about is None else about
        for pattern in self._patterns:
            if own := [one for by, one in suspects if by is pattern]:
                nodes = ", ".join(dict.fromkeys(f"`{label(one.node)}`" for one in own))
                template = pattern.templates[phrasing % len(pattern.templates)]
                facts = dict.fromkeys(f"\n- {one.evidence}." for one in own if one.evidence)
                text = template.replace("{nodes}", nodes) + "".join(facts)
                place = self._shown_place(own[0].node, lines_above)
                chain.append(Question(*place, text, any(one.is_likely for one in own)))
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
