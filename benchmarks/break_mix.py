"""How near tasks' first errors lie to those of real builds, by the independent yardstick.

    python -m benchmarks.break_mix TASKS [--shared ../shared]

The first line of each language is the tasks as they are. For the second, equal weights are fitted
to some projects' errors, and the tasks are reweighted by that fit and compared with the other
projects' errors. Every project is held out once.
"""

import argparse
import importlib
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from repairforge.files.corpus import Corpus
from repairforge.files.json_lines import read_objects
from repairforge.pipeline.corpus.calibrate.breaks import Yields, read_yields
from repairforge.pipeline.corpus.calibrate.causes import cause_of
from repairforge.pipeline.corpus.likeness import RealError, Shares, compare

Rows = Sequence[dict[str, Any]]
Kind = Callable[[str], str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    arguments = parser.parse_args()
    sys.path.append(str(arguments.shared / "tools"))
    kind = importlib.import_module("build_error_kinds").kind
    real = [row for _, row in read_objects(arguments.shared / "data/ci-errors.jsonl.gz")]
    tasks = list(Corpus(arguments.tasks, records="tasks").rows())
    print("| Language | Mix | Real errors | Distance | Chance | Coverage |\n" + "|---" * 6 + "|")
    for language, yields in read_yields(arguments.tasks)[1].items():
        own, errors = (
            [one for one in rows if one["language"] == language] for rows in (tasks, real)
        )
        if not own:
            continue
        made = Counter(kind(one["error_message"]) for one in own)
        report(f"{language} | as made, {len(own):,} tasks | all", made, errors, kind)
        for project in sorted({one["project"] for one in errors}):
            held = [one for one in errors if one["project"] == project]
            others = [one for one in errors if one["project"] != project]
            shares = refitted(yields, own, others, kind)
            report(f"{language} | fitted to {len(others)} others | {project}", shares, held, kind)


def refitted(yields: Yields, tasks: Rows, errors: Rows, kind: Kind) -> Shares:
    """The start is equal weights, since the tasks' own mix may have seen the errors held out."""
    causes = [
        RealError(one["language"], cause_of(one["error_message"], one["language"]), str(at))
        for at, one in enumerate(errors)
    ]
    weights = yields.fit(causes, start=dict.fromkeys(yields.shares, 1 / len(yields.shares)))
    shares = defaultdict[str, float](float)
    for task in tasks:
        module = task["kinds"][0]
        supply = sum(yields.of(module).values()) / yields.counts[module].total()
        shares[kind(task["error_message"])] += weights[module] * supply
    return shares


def report(label: str, shares: Shares, errors: Rows, kind: Kind) -> None:
    real = [
        RealError(one["language"], kind(one["error_message"]), str(at))
        for at, one in enumerate(errors)
    ]
    found = compare(shares, real)
    figures = f"{found.distance:.3f} | {found.chance:.3f} | {found.coverage:.1%}"
    print(f"| {label}, {len(real)} | {figures} |")


if __name__ == "__main__":
    main()
