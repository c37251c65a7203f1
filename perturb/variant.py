"""A corrupted program, and the ways back from it."""

from typing import NamedTuple

from ..files.edits import apply_edits
from ..schemas import Action, Edit
from .changes import Change


class Mistake(NamedTuple):
    """A change, and what made it."""

    change: Change
    module: str
    action: Action


class Variant:
    """`code` is `correct_code` with `mistakes`, which are in order and do not touch."""

    __slots__ = ("code", "correct_code", "mistakes")

    def __init__(self, correct_code: str, mistakes: tuple[Mistake, ...]) -> None:
        self.correct_code, self.mistakes = correct_code, mistakes
        self.code = apply_edits(correct_code, [mistake.change for mistake in mistakes])

    def edits(self) -> tuple[Edit, ...]:
        """The mistakes, each with its place in `code`."""
        code, edits = self.code, []
        line, counted, shift = 1, 0, 0
        for (start, end, after, _), module, action in self.mistakes:
            at = start + shift
            line += code.count("\n", counted, at)
            column = at - code.rfind("\n", 0, at)
            edits.append(Edit(module, action, line, column, self.correct_code[start:end], after))
            counted, shift = at, shift + len(after) - (end - start)
        return tuple(edits)

    def restore(self, line: int, edits: tuple[Edit, ...]) -> "Variant":
        """This variant, whose edits are `edits`, less the mistakes on `line`."""
        pairs = zip(self.mistakes, edits, strict=True)
        return Variant(self.correct_code, tuple([one for one, at in pairs if at.line != line]))
