"""A repair as JSON."""

from typing import Any

from ..schemas import Diagnostic, normalize_text
from .edits import edits_between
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
    edits = edits_between(normalize_text(original), normalize_text(guess.repaired))
    return {
        "confidence": confidence,
        "passes": guess.passes,
        "edits": [edit._asdict() | {"confidence": confidence} for edit in edits],
        "steps": [{"error": _error(step.error), "origin": step.origin} for step in guess.steps],
    }


def _error(error: Diagnostic) -> dict[str, Any]:
    return {"line": error.line, "column": error.column, "message": error.message}
