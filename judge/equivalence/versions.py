"""The three versions of a program that are compared, and how a comparison ends early."""

from functools import cached_property

from ..reading import Program
from .spelling import Speller, imported_names


class DiffersError(Exception):
    """Its message says what differs, as a clause such as "drops a comment"."""


class Versions:
    """`broken` shows what is the author's, and what a repair could not have known."""

    def __init__(self, broken: Program, repaired: Program, fixed: Program) -> None:
        self.broken, self.repaired, self.fixed = broken, repaired, fixed

    @cached_property
    def imported(self) -> frozenset[str]:
        return imported_names(self.repaired) | imported_names(self.fixed)

    def speller(self, program: Program) -> Speller:
        return Speller(program, self.imported)

    def is_authors(self, token: int) -> bool:
        """Whether the broken program shows the line of this token of the fix."""
        return self.broken.shows(self.fixed, self.fixed.tokens[token].start)
