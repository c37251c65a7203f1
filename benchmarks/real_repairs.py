"""Searches broken programs, and keeps each repair that builds with its label.

New evidence, fitting and plotting then cost no compiles. What is kept is used until the model, the
search or the rules change.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

from repairforge import repair
from repairforge.compiler import Toolchain, Unit
from repairforge.compiler.diagnostics import parse
from repairforge.files.cache import Cache
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.repair import FixOptions
from repairforge.repair.batch import map_tasks, repairers, task_for
from repairforge.repair.checker import Check
from repairforge.repair.confidence import meaning_of
from repairforge.repair.evidence import Evidence, evidence_for
from repairforge.repair.repairer import Repairer, Task
from repairforge.repair.results import Step
from repairforge.repair.rules.hints import hinted_change
from repairforge.repair.search import Attempt, Move
from repairforge.repair.site import Site
from repairforge.schemas import Diagnostic, Language, content_hash, normalize_text, replace_line
from repairforge.train.description import SHIPPED, fingerprint

from .repair_labels import Labeller
from .split_real import Row, read_rows
from .training_data import distinct_programs, make_corpus, pool

FIXES = Path(__file__).with_name("contest_fixes.jsonl")
# No result may depend on how busy the machine is.
_NO_HURRY, _SECONDS_PER_COMPILE = 3600, 120
_SEARCH_SOURCES = ("rules/*.py", "search.py", "site.py")
_ACCEPTED_PROGRAMS, _CPP_PROGRAMS, _UNSEEN_SEED = 2400, 300, 3
Found = dict[str, Any]
_Result = TypeVar("_Result")


class Searched(NamedTuple):
    """Each of `found` has `code`, and `right`, which is None if that could not be told."""

    row: Row
    found: list[Found]

    @property
    def unit(self) -> Unit:
        return Toolchain().unit(_plain(self.row["code"]), self.row["language"])

    @property
    def attempts(self) -> list[Attempt]:
        return [_restored(one, self.row["language"]) for one in self.found]

    @property
    def evidence(self) -> list[Evidence]:
        return evidence_for(self.unit, self.attempts)


def tracer(work: Path, part: str) -> list[Row]:
    """The model has seen `tracer-fit`, so the two parts are halves of the rest."""
    remainder = {"fit": 1, "report": 3}[part]
    rows = read_rows(work / "tracer-report.jsonl")
    return [row for row in rows if int(row["id"].rpartition("-")[2]) % 4 == remainder]


def contests(work: Path, part: str) -> list[Row]:
    """The C++ programs that have been read. `fixed` is None if no small fix was evident."""
    edits = {row["id"]: row["edits"] for row in read_rows(FIXES)}
    rows = [row for row in read_rows(work / f"contest-{part}.jsonl") if row["id"] in edits]
    return [row | {"fixed": _edited(row["code"], edits[row["id"]])} for row in rows]


def _edited(code: str, edits: list[list[Any]] | None) -> str | None:
    """An edit has a line, a column, how many characters go, and the text that comes."""
    lines = _plain(code).split("\n")
    for line, column, length, text in sorted(edits or (), reverse=True):
        old = lines[line - 1]
        lines[line - 1] = old[: column - 1] + text + old[column - 1 + length :]
    return "\n".join(lines) if edits else None


def corpus_rows(data: Path, work: Path, count: int) -> list[Row]:
    """Working programs with one mistake each, as pairs. The model was trained with other seeds."""
    from .shipped_cpp import with_fewer_header_mistakes  # These import torch.
    from .shipped_model import COURSES, fixed_programs

    accepted_c = distinct_programs(work / "accepted-c-train.jsonl")[-_ACCEPTED_PROGRAMS:]
    accepted_cpp = distinct_programs(data / "accepted-cpp.jsonl.gz")[:_CPP_PROGRAMS]
    tracer_fixes = fixed_programs(work, "tracer-train")
    contest = with_fewer_header_mistakes("contest")
    with pool() as workers:
        make = partial(make_corpus, workers=workers, seed=_UNSEEN_SEED)
        made = [
            make(work / "ranking-tracer", tracer_fixes, mix=COURSES, variants=14),
            make(work / "ranking-accepted", accepted_c, mix=COURSES, variants=5),
            make(work / "ranking-cpp", accepted_cpp, mix=contest, variants=3),
        ]
    rows = [
        {"code": row["broken_code"], "fixed": row["correct_code"], "language": row["language"]}
        for corpus in map(Corpus, made)
        for shard in corpus.shards()
        for row in corpus.read(shard).to_pylist()
        if replace_line(row["broken_code"], row["target_line"], row["target_text"])
        == row["correct_code"]
    ]
    Random(0).shuffle(rows)
    return rows[:count]


def search(rows: list[Row], work: Path, *, may_run: bool = True) -> list[Searched]:
    """Less the programs that build already. Only C is ever run to label it."""
    with Cache(work / "repairs.sqlite") as kept:

        def find(repairer: Repairer, task: Task) -> list[Found] | None:
            question = ("search", _version(), task.unit.text)
            found = kept.answer(question, lambda: _attempts(repairer, task))
            return found and label(repairer, task, found)

        label = _labelling(rows, kept, may_run=may_run)
        found = _for_each(rows, find)
    return [Searched(row, one) for row, one in zip(rows, found, strict=True) if one is not None]


def take_fix_its(rows: list[Row], work: Path, toolchain: Toolchain) -> list[Searched]:
    """The baseline: apply the compiler's own hints until the program builds, or it has none."""
    with Cache(work / "repairs.sqlite") as kept:

        def find(repairer: Repairer, task: Task) -> tuple[str, list[Found]]:
            question = ("hints", toolchain.cc, task.unit.text)
            return task.unit.text, kept.answer(question, lambda: _hinted(repairer, task))

        label, found = _labelling(rows, kept), dict(_for_each(rows, find, toolchain))
        labelled = _for_each(rows, lambda one, task: label(one, task, found[task.unit.text]))
    return list(map(Searched, rows, labelled))


def _for_each(
    rows: list[Row], work: Callable[[Repairer, Task], _Result], toolchain: Toolchain | None = None
) -> list[_Result]:
    patient = replace(toolchain or Toolchain(), timeout=_SECONDS_PER_COMPILE)
    options = FixOptions(toolchain=patient, workers=1, max_seconds=_NO_HURRY)
    tasks = [task_for(row["code"], row["language"], (), options) for row in rows]
    with repairers(options) as pool:
        return map_tasks(pool, work, tasks)


def _attempts(repairer: Repairer, task: Task) -> list[Found] | None:
    if (error := repairer.begin(task)) is None:
        return None
    attempts = repairer.first_attempts(repairer.search(error))
    if repairer.dialect_advice(error, attempts):
        return []
    return list(map(_stored, attempts))


def _stored(attempt: Attempt) -> Found:
    def placed(one: Diagnostic) -> list[Any]:
        return [one.line, one.column, one.message]

    return {
        "code": attempt.code,
        "moves": [
            [[placed(step.error), step.origin, step.code, step.cost], *rest]
            for step, *rest in attempt.moves
        ],
        "warnings": list(map(placed, attempt.check.warnings)),
        "meaning": meaning_of(attempt),
    }


def _restored(found: Found, language: Language) -> Attempt:
    """The number of its meaning stands in for its assembly."""
    moves = tuple(
        Move(Step(Diagnostic(*error), *step), *rest) for (error, *step), *rest in found["moves"]
    )
    warnings = tuple(parse(Diagnostic(*one), language) for one in found["warnings"])
    return Attempt(moves, Check(None, warnings, b"%d" % found["meaning"]))


def _hinted(repairer: Repairer, task: Task) -> list[Found] | None:
    error, code = repairer.begin(task), _plain(task.unit.text)
    for _ in range(FixOptions().rounds):
        hints = [one.fix_its for one in (error, *error.notes) if one.fix_its] if error else []
        if error is None or not hints:
            return []
        code = hinted_change(Site(code, task.unit.language, error), hints[0], 0).apply(code)
        if (error := repairer.checker.check(code).error) is None:
            return [{"code": code}]
    return []


def _labelling(
    rows: list[Row], kept: Cache, *, may_run: bool = True
) -> Callable[[Repairer, Task, list[Found]], list[Found]]:
    fixes = {row["code"]: row["fixed"] and _plain(row["fixed"]) for row in rows}

    def label(repairer: Repairer, task: Task, found: list[Found]) -> list[Found]:
        """Where no fix is known, any repair counts as wrong."""
        fixed, checker = fixes[task.unit.text], repairer.checker
        if fixed and checker.unit.text != _plain(task.unit.text):
            checker.begin(task.unit.with_text(_plain(task.unit.text)))
        labeller = Labeller(checker, fixed, may_run=may_run and task.unit.language == "c")
        for one in found:
            ask = partial(labeller.is_right, one["code"])
            one["right"] = bool(fixed) and kept.answer(("label", fixed, one["code"]), ask)
        return found

    return label


def _plain(code: str) -> str:
    return normalize_text(code).removesuffix("\n") + "\n"


@cache
def _version() -> str:
    folder = Path(repair.__file__).parent
    sources = sorted(file for pattern in _SEARCH_SOURCES for file in folder.glob(pattern))
    return content_hash(fingerprint(Folder.at(SHIPPED)) + "".join(map(Path.read_text, sources)))
