"""Real (broken, fixed) pairs as a corpus, labelled by the compiler as synthetic rows are."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ...compiler import Compiler, Toolchain
from ...files import Place
from ...files.diff import differences
from ...files.folder import Folder
from ...schemas import Drop, Edit, Program, RepairforgeError, normalize_text, replace_line
from ...schemas.manifest import Manifest
from ...syntax import spellings
from ..sources import ReadOptions, read_programs
from .filters import split_of
from .labeller import Labeller, LineRepair
from .labels import check_program
from .training_corpus import ProgramRows, listed_fates, write_training_corpus

_SPLIT = (95, 5, 0)
_MOST_CHANGED_LINES = 20


def corpus_from_pairs(source: Place, out: Place, toolchain: Toolchain | None = None) -> Manifest:
    """Write rows for each record's `code`, which fails, and its `fixed`, which compiles.

    A fix of several lines becomes a chain of one-line repairs, each for the error before it.
    """
    records = read_programs([source], ReadOptions(keep_columns=("fixed",), pairs=False))
    with Compiler(toolchain) as compiler:
        labelled = (_label(record, compiler) for record in records)
        manifest = write_training_corpus(Folder.at(out), labelled, {"origin": "real"})
    if not manifest.shards:
        raise RepairforgeError(
            f"{Folder.at(source)} has no usable pair ({listed_fates(manifest)}). "
            "Each needs `code` that fails to compile and `fixed` that compiles."
        )
    return manifest


def _label(record: Program | Drop, compiler: Compiler) -> ProgramRows:
    if isinstance(record, Drop):
        return ProgramRows(record.reason)
    fixed = json.loads(record.metadata or "{}").get("fixed")
    if not isinstance(fixed, str) or not fixed.strip():
        return ProgramRows("no_fix")
    fixed = normalize_text(fixed.encode(errors="replace").decode())
    checked = check_program(replace(record, code=fixed, metadata=None), compiler)
    if isinstance(checked, Drop):
        return ProgramRows(f"fix_{checked.reason}")
    labeller = _PairLabeller(checked, compiler)
    fate = labeller.follow(_Attempt(record.code))
    if rows := list(labeller.examples.values()):
        return ProgramRows("kept", split_of(record, _SPLIT), rows)
    return ProgramRows(fate if fate.startswith("compiler_") else "no_error_that_one_line_repairs")


class _Attempt(NamedTuple):
    code: str


class _PairLabeller(Labeller[_Attempt]):
    origin, longest_chain = "real", 8

    def edits(self, broken: _Attempt) -> tuple[Edit, ...]:
        return ()

    def repairs(self, broken: _Attempt, edits: tuple[Edit, ...]) -> Iterator[LineRepair[_Attempt]]:
        changes = _line_changes(broken.code, self.checked.program.code)
        for line, text in islice(changes, _MOST_CHANGED_LINES):
            yield LineRepair(line, text, _Attempt(replace_line(broken.code, line, text)))


def _line_changes(code: str, fixed: str) -> Iterator[tuple[int, str]]:
    """Each way to bring one line of `code` nearer to `fixed`. Spacing does not count."""
    old, new = _lines_with_code(code), _lines_with_code(fixed)
    for change in differences([key for *_, key in old], [key for *_, key in new]):
        texts = [new[at][1] for at in change.new]
        if change.lost:
            yield from _paired([old[at][0] for at in change.old], texts)
        elif old:
            line, text, _ = old[max(change.old.start - 1, 0)]
            yield line, f"{text}\n{texts[0]}" if change.old.start else f"{texts[0]}\n{text}"


def _paired(lines: Sequence[int], texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    for index, line in enumerate(lines):
        is_last = index == len(lines) - 1
        yield line, "\n".join(texts[index : index + 1 + is_last])


def _lines_with_code(code: str) -> list[tuple[int, str, tuple[str, ...]]]:
    lines = enumerate(code.split("\n"), 1)
    return [(number, text, key) for number, text in lines if (key := tuple(spellings(text)))]
