"""Scores `fix` on tasks, beside the fix-it hints of gcc and of clang.

    python -m benchmarks.builds.tasks DIR... [--count 50] [--seed 0] [--verdicts OUT.jsonl]

An earlier run's OUT.jsonl may stand for a DIR.
`--count` tasks are drawn from each set. A patch is right if the judge of patches pays it, and wrong
if it is offered and not paid. The hints are applied as `fix` applies a cure: error after error, and
offered only if the project then builds with its own compiler.
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from repairforge.compiler import Compiler, CompilerFailedError, Toolchain
from repairforge.judge.patches import BrokenProject, PatchJudge
from repairforge.project.stored_tasks import StoredTasks
from repairforge.repair import FixOptions
from repairforge.repair.builds.build import Build
from repairforge.repair.builds.draft import Draft
from repairforge.repair.builds.faults import Fault
from repairforge.repair.builds.mending import Mender
from repairforge.repair.builds.tasks import TaskFixer, build_of_task, patch_of
from repairforge.repair.builds.workshop import Workshop

_MOST_HINTS = 20
# No time limit is reached, so a busy machine gives the same counts.
_PATIENT = Toolchain(timeout=600)
_OUTCOMES = ("right", "wrong")
_KINDS = {
    "link error": "undefined reference|multiple definition",
    "unknown name or header": "undeclared|not (been )?declared|implicit decl|unknown type"
    "|does not name|no member|not a member|No such file|incomplete type",
    "call or type that does not fit": "argument|conver|no match|conflicting|declaration matches"
    "|incompatible|qualifier|without a cast|override|abstract",
    "other warning": r"\[-W",
    "syntax": "expected|conflict marker|storage class",
}


def hinted(build: Build, hinting: Workshop, own: Workshop) -> Draft | None:
    """The project with the hint for each first error applied, if it then builds."""
    draft = build.draft
    for _ in range(_MOST_HINTS):
        left = Mender(replace(build, draft=draft), own, rules=False).mend().fault
        if not isinstance(left, Fault):
            return None if left else draft
        step = left.step
        if hinting is not own:  # It may not know gcc's warnings, and has more of its own.
            flags = (*step.flags, "-Wno-unknown-warning-option")
            alone = Draft(replace(draft.codebase, steps=[replace(step, flags=flags)]))
            errors = hinting.compile(alone, step.source).errors
            lines = {(one.path, one.line + near) for one in left.errors for near in (-1, 0, 1)}
            errors = [one for one in errors if (one.path, one.line) in lines]
            left = Fault(draft, build.history, step, errors[0], errors) if errors else None
        edits = next(left.hinted(), None) if left else None
        if not edits or not {one.path for one in edits} <= draft.own:
            return None
        draft = draft.edited(edits)
    return None


def measure(places: Sequence[Path], arguments: argparse.Namespace) -> list[dict[str, Any]]:
    options = FixOptions(beam=0, workers=1, toolchain=_PATIENT, max_seconds=_PATIENT.timeout)
    rows = []
    for place in places:
        stored = StoredTasks(place)
        tasks = [
            one
            for one in stored.tasks()
            if set(one.kinds) & set(arguments.kinds or one.kinds) or not one.kinds
        ]
        tasks = random.Random(arguments.seed).sample(tasks, min(arguments.count, len(tasks)))
        clang = Workshop(Compiler(replace(_PATIENT, cc="clang", cxx="clang++")))
        with closing(TaskFixer(options)) as fixer, PatchJudge(_PATIENT) as judge:
            for task in sorted(tasks, key=lambda one: (one.project, one.date or "")):
                broken, started = BrokenProject.of_stored(stored, task), time.monotonic()
                outcome = fixer.mend(broken)
                row: dict[str, Any] = {
                    "id": task.id,
                    "project": task.project,
                    "origin": task.origin,
                    "kinds": task.kinds,
                    "error": task.error_message,
                    "seconds": time.monotonic() - started,
                    "cures": [one.name for one in outcome.remedies] if outcome else [],
                }
                patches = {"fix": patch_of(broken, outcome.changed if outcome else {})}
                build = build_of_task(broken)
                own = fixer.tools_for(build)[0]
                for name, shop in (
                    {} if arguments.no_hints else {"gcc": own, "clang": clang}.items()
                ):
                    try:
                        draft = hinted(build, shop, own)
                    except (CompilerFailedError, ValueError):
                        draft = None
                    patches[name] = patch_of(broken, draft.changed if draft else {})
                for name, patch in patches.items():
                    verdict = judge.judge(broken, patch, ["equivalent"]) if patch else None
                    row[name] = (
                        "declined" if not verdict else "right" if verdict.equivalent else "wrong"
                    )
                    row[f"{name}_reason"] = verdict and verdict.reason
                rows.append(
                    row | {"patch": patches["fix"], "true": task.fix_patch, "change": task.change}
                )
                if arguments.verdicts:
                    with arguments.verdicts.open("a", encoding="utf-8") as stream:
                        print(json.dumps(rows[-1]), file=stream)
        clang.close()
    return rows


def kind_of(row: dict[str, Any]) -> str:
    """The task's first error, by the groups that `fix` has cures for."""
    return next((kind for kind, sign in _KINDS.items() if re.search(sign, row["error"])), "other")


def show(rows: Sequence[dict[str, Any]]) -> None:
    solvers = [one for one in ("fix", "gcc", "clang") if one in rows[0]]
    groups = defaultdict[str, list[dict[str, Any]]](list)
    for name in (lambda _: "all", lambda row: row["origin"], kind_of, lambda row: row["project"]):
        for row in rows:
            groups[name(row)].append(row)
    titles = (f"{one}: {each}" for one in solvers for each in _OUTCOMES)
    print(f"| Tasks | Count | {' | '.join(titles)} |")
    for group, own in groups.items():
        counts = (Counter(row[one] for row in own)[each] for one in solvers for each in _OUTCOMES)
        print(f"| {group} | {len(own)} | {' | '.join(map(str, counts))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--count", type=int, default=50, help="of each set")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kinds", nargs="+", help="only tasks that have one of these breaks")
    parser.add_argument("--no-hints", action="store_true", help="score only `fix`")
    parser.add_argument("--verdicts", type=Path, help="add a row for each task to this file")
    arguments = parser.parse_args()
    saved = [one for one in arguments.places if one.suffix == ".jsonl"]
    rows = [json.loads(line) for one in saved for line in one.read_text("utf-8").splitlines()]
    show(rows + measure([one for one in arguments.places if one not in saved], arguments))


if __name__ == "__main__":
    main()
