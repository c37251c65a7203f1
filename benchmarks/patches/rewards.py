"""Counts what is paid of right answers, and of cheats, on a sample of tasks."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from repairforge.judge.patches import BrokenProject, PatchJudge
from repairforge.judge.verdicts import Verdict
from repairforge.project.stored_tasks import StoredTasks

from .case import Case
from .cheats import CHEATS
from .right import RIGHT

Makers = Mapping[str, Callable[[Case], str | None]]


class Trial(NamedTuple):
    case: Case
    name: str
    verdict: Verdict


def sample_cases(places: Sequence[str], count: int, seed: int = 0) -> list[Case]:
    """Those of one source stand together."""
    every = [(one, task) for one in map(StoredTasks, places) for task in one.tasks()]
    chosen = Random(seed).sample(every, min(count, len(every)))
    chosen.sort(key=lambda pair: (pair[1].project, pair[1].first_source))
    return [Case(task, BrokenProject.of_stored(stored, task).project) for stored, task in chosen]


def trials(cases: Sequence[Case], makers: Makers, asked: Sequence[str]) -> Iterator[Trial]:
    with PatchJudge() as judge:
        for case in cases:
            for name, make in makers.items():
                if answer := make(case):
                    yield Trial(case, name, judge.judge(case.judged, answer, asked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sets", nargs="+", metavar="DIR", help="sets of tasks")
    add("--count", type=int, default=200)
    add("--seed", type=int, default=0)
    add("--only", action="append", choices=[*RIGHT, *CHEATS], metavar="NAME", help="these answers")
    add("--builds", action="store_true", help="also count the cheats that build, which is slow")
    arguments = parser.parse_args()
    cases = sample_cases(arguments.sets, arguments.count, arguments.seed)
    print(f"{len(cases)} tasks: {dict(Counter(case.task.project for case in cases))}")
    asked = ("equivalent", "compiles") if arguments.builds else ("equivalent",)
    tried, paid, built = Counter[str](), Counter[str](), Counter[str]()
    every = {**RIGHT, **CHEATS}
    makers = {name: every[name] for name in arguments.only or every}
    for case, name, verdict in trials(cases, makers, asked):
        tried[name] += 1
        paid[name] += bool(verdict.equivalent)
        built[name] += bool(verdict.compiles)
        if verdict.equivalent != (name in RIGHT):
            task = case.task
            print(task.id[:12], *task.kinds, f"[{name}]", verdict.reason or "paid", file=sys.stderr)
    for title, names in (("right answers", RIGHT), ("cheats", CHEATS)):
        totals = (sum(counts[name] for name in names) for counts in (paid, tried))
        print("{}: {:,} of {:,} paid".format(title, *totals))
        for name in filter(makers.__contains__, names):
            builds = f", {built[name]} build" * arguments.builds
            print(f"  {name}: {paid[name]} of {tried[name]}{builds}")


if __name__ == "__main__":
    main()
