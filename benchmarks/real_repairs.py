"""Searches real broken programs, and keeps each repair that builds with its evidence and label.

Fitting and plotting then cost no compiles. What is kept is used until the model, the search or the
rules change.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from repairforge import repair
from repairforge.compiler import Toolchain
from repairforge.files.cache import Cache
from repairforge.files.folder import Folder
from repairforge.repair import FixOptions
from repairforge.repair.batch import map_tasks, repairers, task_for
from repairforge.repair.confidence import meaning_of
from repairforge.repair.evidence import evidence_for
from repairforge.repair.repairer import Repairer, Task
from repairforge.repair.rules.hints import hinted_change
from repairforge.repair.site import Site
from repairforge.schemas import content_hash, normalize_text
from repairforge.train.description import SHIPPED, fingerprint

from .repair_labels import Labeller
from .split_real import Row, read_rows

FIXES = Path(__file__).with_name("contest_fixes.jsonl")
# No result may depend on how busy the machine is.
_NO_HURRY = 3600
Found = dict[str, Any]
_Result = TypeVar("_Result")


class Searched(NamedTuple):
    """Each attempt has `code`, `evidence`, `meaning` and `right`, which may be None."""

    row: Row
    attempts: list[Found]


def tracer(work: Path, part: str) -> list[Row]:
    """The model has seen `tracer-fit`, so the two parts are halves of the rest."""
    remainder = {"fit": 1, "report": 3}[part]
    rows = read_rows(work / "tracer-report.jsonl")
    return [row for row in rows if int(row["id"].rpartition("-")[2]) % 4 == remainder]


def contests(work: Path, part: str, name: str = "contest") -> list[Row]:
    """The C++ programs that have been read. `fixed` is None if no small fix was evident."""
    edits = {row["id"]: row["edits"] for row in read_rows(FIXES)}
    rows = [row for row in read_rows(work / f"{name}-{part}.jsonl") if row["id"] in edits]
    return [row | {"fixed": _edited(row["code"], edits[row["id"]])} for row in rows]


def _edited(code: str, edits: list[list[Any]] | None) -> str | None:
    """An edit has a line, a column, how many characters go, and the text that comes."""
    lines = _plain(code).split("\n")
    for line, column, length, text in sorted(edits or (), reverse=True):
        old = lines[line - 1]
        lines[line - 1] = old[: column - 1] + text + old[column - 1 + length :]
    return "\n".join(lines) if edits else None


def search(rows: list[Row], work: Path) -> list[Searched]:
    """Less the programs that build already."""
    with Cache(work / "repairs.sqlite") as kept:

        def find(repairer: Repairer, task: Task) -> list[Found] | None:
            question = ("search", _version(), task.unit.text)
            found = kept.answer(question, lambda: _attempts(repairer, task))
            return found and label(repairer, task, found)

        label = _labelling(rows, kept)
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
    options = FixOptions(toolchain=toolchain or Toolchain(), workers=1, max_seconds=_NO_HURRY)
    tasks = [task_for(row["code"], row["language"], (), options) for row in rows]
    with repairers(options) as pool:
        return map_tasks(pool, work, tasks)


def _attempts(repairer: Repairer, task: Task) -> list[Found] | None:
    if (error := repairer.begin(task)) is None:
        return None
    attempts = repairer.first_attempts(repairer.search(error))
    if repairer.dialect_advice(error, attempts):
        return []
    return [
        {"code": one.code, "evidence": evidence, "meaning": meaning_of(one)}
        for one, evidence in zip(
            attempts, evidence_for(repairer.checker.unit, attempts), strict=True
        )
    ]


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
    rows: list[Row], kept: Cache
) -> Callable[[Repairer, Task, list[Found]], list[Found]]:
    fixes = {row["code"]: row["fixed"] and _plain(row["fixed"]) for row in rows}

    def label(repairer: Repairer, task: Task, found: list[Found]) -> list[Found]:
        """Where no fix is known, any repair counts as wrong."""
        fixed, checker = fixes[task.unit.text], repairer.checker
        if fixed and checker.unit.text != _plain(task.unit.text):
            checker.begin(task.unit.with_text(_plain(task.unit.text)))
        labeller = Labeller(checker, fixed)
        for one in found:
            ask = partial(labeller.is_right, one["code"])
            one["right"] = bool(fixed) and kept.answer(("label", fixed, one["code"]), ask)
        return found

    return label


def _plain(code: str) -> str:
    return normalize_text(code).removesuffix("\n") + "\n"


@cache
def _version() -> str:
    sources = sorted(Path(repair.__file__).parent.rglob("*.py"))
    return content_hash(fingerprint(Folder.at(SHIPPED)) + "".join(map(Path.read_text, sources)))
