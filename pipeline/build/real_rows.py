"""Labels a real broken program by its author's own fix."""

from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.diagnostics import ParsedDiagnostic
from ...schemas import Edit, replace_line
from .labeller import Labeller, LineRepair
from .pair_edits import edits_of, mended_lines


class Attempt(NamedTuple):
    code: str


class PairLabeller(Labeller[Attempt]):
    """A fix of several lines becomes a chain of one-line repairs, each for the error before it."""

    origin, longest_chain = "real", 50

    def edits(self, broken: Attempt) -> tuple[Edit, ...]:
        return edits_of(broken.code, self.checked.program.code)

    def repairs(self, broken: Attempt, edits: tuple[Edit, ...]) -> Iterator[LineRepair[Attempt]]:
        lines, mended = (
            broken.code.split("\n"),
            mended_lines(broken.code, self.checked.program.code),
        )
        for number, (line, own) in enumerate(zip(lines, mended, strict=True), 1):
            if (text := "\n".join(own)).split() != line.split():
                yield LineRepair(number, text, Attempt(replace_line(broken.code, number, text)))

    def is_cause(self, repair: LineRepair[Attempt], code: str, error: ParsedDiagnostic) -> bool:
        """Part of a fix, such as half of a renaming, may only hide the error behind a new one."""
        if not super().is_cause(repair, code, error):
            return False
        after, line = self.first_error(repair.result.code), error.line or 0
        moved = repair.text.count("\n") if repair.line < line else 0
        column = 0 if repair.line == line else error.column or 0
        return after is None or (after.line or 0, after.column or 0) >= (line + moved, column)
