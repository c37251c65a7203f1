"""Examples as a person reads them."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from ...files.corpus import Corpus
from ...schemas import Language, printable
from .sampling import sample_rows

_CONTEXT, _LOG_LINES = 2, 12
_BOLD, _FAINT, _RED, _GREEN, _YELLOW = 1, 2, 31, 32, 33


def show_corpus(
    place: str | os.PathLike[str],
    *,
    count: int = 5,
    seed: int = 0,
    language: Language | None = None,
    split: str | None = None,
    colour: bool = False,
) -> Iterator[str]:
    """Sampled rows, each as its message and the diff of its repair; or sampled tasks."""
    corpus = Corpus(place, records=None)
    describe = _describe_task if corpus.holds_tasks else _describe
    for row in sample_rows(corpus, count, seed, language=language, split=split):
        lines = ((printable(text), style) for text, style in describe(row))
        yield "".join(
            f"\x1b[{style}m{text}\x1b[0m\n" if colour else f"{text}\n" for text, style in lines
        )


def _describe_task(task: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    kinds = ", ".join(task["kinds"])
    yield f"{task['project']}  {task['id'][:12]}  {task['difficulty']}  {kinds}", _BOLD
    if task["commit"]:
        yield f"{task['origin']}, from the commit {task['commit'][:12]} of {task['date']}", _FAINT
    log = task["build_log"].removesuffix("\n").split("\n")
    yield from ((line, _YELLOW) for line in log[:_LOG_LINES])
    if len(log) > _LOG_LINES:
        yield f"... {len(log) - _LOG_LINES:,} more lines", _FAINT
    for title, patch in (("The change:", task["change"]), ("The fix:", task["fix_patch"])):
        if patch:
            yield title, _BOLD
            for line in patch.removesuffix("\n").split("\n"):
                if not line.startswith("diff --git "):
                    yield line, {"-": _RED, "+": _GREEN}.get(line[:1], _FAINT)


def _describe(row: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    target, reported = row["target_line"], row["error_line"]
    made_by = sorted({edit["module"] for edit in row["edits"] or () if edit["line"] == target})
    yield f"{row['program_id']}  step {row['step']}  {', '.join(made_by)}", _BOLD
    yield f"line {reported}: error: {row['error_message']}", _YELLOW
    previous = None
    for number, line in enumerate(row["broken_code"].removesuffix("\n").split("\n"), 1):
        if abs(number - target) > _CONTEXT and number != reported:
            continue
        if previous and number > previous + 1:
            yield "   ...", _FAINT
        previous = number
        if number == target:
            yield f"-{number:4} {line}", _RED
            yield from ((f"+     {text}", _GREEN) for text in row["target_text"].split("\n"))
        else:
            yield (
                (f">{number:4} {line}", _YELLOW)
                if number == reported
                else (f" {number:4} {line}", _FAINT)
            )
