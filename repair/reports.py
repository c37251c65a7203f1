"""A repair as JSON."""

from typing import Any

from ..compiler.columns import place_of
from ..files.edits import edits_between
from ..schemas import Diagnostic, normalize_text
from ..syntax import lex
from .results import Guess, Repair

MOST_GUESSES = 3


def status_of(repair: Repair) -> str:
    if repair.repaired is not None:
        return "repaired" if repair.steps else "unchanged"
    return "out_of_time" if repair.is_out_of_time else "declined"


def report(original: str, repair: Repair) -> dict[str, Any]:
    """Edits have places in `original`. `guesses` are the repairs that are not offered."""
    guesses = [_guess(original, guess) for guess in repair.guesses[: MOST_GUESSES + 1]]
    nothing: dict[str, Any] = {"confidence": None, "passes": None, "edits": [], "steps": []}
    offered = guesses.pop(0) if repair.steps else nothing
    error = repair.steps[0].error if repair.steps else repair.remaining
    return {
        "status": status_of(repair),
        "error": error and _error(error),
        **offered,
        "guesses": guesses[:MOST_GUESSES],
        "advice": repair.advice,
    }


def _guess(original: str, guess: Guess) -> dict[str, Any]:
    confidence = round(guess.confidence, 3)
    edits = placed_edits(normalize_text(original), normalize_text(guess.repaired))
    return {
        "confidence": confidence,
        "passes": guess.passes,
        "edits": [edit | {"confidence": confidence} for edit in edits],
        "steps": [{"error": _error(step.error), "origin": step.origin} for step in guess.steps],
    }


def placed_edits(old: str, new: str) -> list[dict[str, Any]]:
    """Token by token. Each has its line and its column in `old`; columns count bytes."""
    was, now = ([code[token.start : token.end] for token in lex(code)] for code in (old, new))
    placed = []
    for edit in edits_between(was, now):
        line, column = place_of(old, edit.start)
        replaced = old[edit.start : edit.end]
        placed.append({"line": line, "column": column, "old": replaced, "new": edit.text})
    return placed


def _error(error: Diagnostic) -> dict[str, Any]:
    return {"line": error.line, "column": error.column, "message": error.message}
