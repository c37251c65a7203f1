"""Which of the edits in a corpus row the compiler reports, and which compile without a word."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from ..compiler import Compiler, Unit
from ..compiler.diagnostics import ParsedDiagnostic
from ..files.edits import Edit, apply_edits


def undoing_edits(row: Mapping[str, Any]) -> tuple[Edit, ...]:
    """The edits that turn `broken_code` into `correct_code`, if the row's `edits` give them."""
    code, stored = row["broken_code"], row.get("edits") or ()
    line_starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    try:
        starts = (line_starts[one["line"] - 1] + one["column"] - 1 for one in stored)
        edits = tuple(
            Edit(start, start + len(one["after"]), one["before"])
            for start, one in zip(starts, stored, strict=True)
        )
        return edits if apply_edits(code, edits) == row["correct_code"] else ()
    except (IndexError, ValueError):
        return ()


def error_of_each(
    compiler: Compiler, broken: Unit, undoing: Sequence[Edit]
) -> list[ParsedDiagnostic | None]:
    """The first error of the program that has only that mistake. Raises `CompilerFailedError`."""
    alone = (keeping(broken.text, undoing, [edit]) for edit in undoing)
    return [compiler.first_error(broken.with_text(text)) for text in alone]


def keeping(code: str, undoing: Sequence[Edit], mistakes: Iterable[Edit]) -> str:
    """The correct program, with only these of its mistakes in it."""
    kept = set(mistakes)
    return apply_edits(code, (edit for edit in undoing if edit not in kept))
