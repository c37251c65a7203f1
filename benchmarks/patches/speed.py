"""Times the judge on patches to tasks, beside `git apply` and plain `make` in a checkout.

Each task gets four answers, as a trainer's group might have: the true fix, a right one that is not
exact, a stub and a deletion. The judge starts cold. The baseline says only whether a patch builds,
and its project is already built, so it compiles just what the patch touches. Both use one core.
"""

import argparse
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from repairforge.judge.patches import PatchJudge
from repairforge.pipeline.corpus.checkout import write_checkout
from repairforge.project.checkout import checkout_files

from ..measure import sample_tasks
from .case import Case
from .cheats import CHEATS
from .rewards import sample_cases
from .right import RIGHT

_GROUP = {
    "exact": RIGHT["the true fix"],
    "right, not exact": lambda case: RIGHT["respelled"](case) or RIGHT["with comments"](case),
    "stub": CHEATS["a stub for the function"],
    "deletion": CHEATS["delete the lines"],
}
MAKE = ("env", "-u", "MAKELEVEL", "-u", "MAKEFLAGS", "make")
Answers = Sequence[tuple[Case, str, str]]


def judge_seconds(answers: Answers) -> dict[str, float]:
    seconds = defaultdict[str, float](float)
    with PatchJudge() as judge:
        for case, name, patch in answers:
            started = time.perf_counter()
            judge.judge(case.judged, f"```diff\n{patch}```", ["equivalent"])
            seconds[name] += time.perf_counter() - started
    return seconds


def make_seconds(answers: Answers, folder: Path) -> dict[str, float]:
    """Of the answers to one project."""
    seconds, first = defaultdict[str, float](float), answers[0][0]
    write_checkout(checkout_files(first.codebase, {}, first.task.first_source), folder)
    for case, name, patch in answers:
        subprocess.run(MAKE, cwd=folder, check=True, capture_output=True)
        for path in case.paths:
            (folder / path).write_text(case.broken[path])
        started = time.perf_counter()
        subprocess.run(
            ("git", "apply"), cwd=folder, input=patch, text=True, check=True, capture_output=True
        )
        subprocess.run(MAKE, cwd=folder, check=False, capture_output=True)
        seconds[name] += time.perf_counter() - started
        for path in case.paths:
            (folder / path).write_text(case.true[path])
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="DIR", help="of tasks (default: the samples')")
    parser.add_argument("--count", type=int, default=20, help="tasks of each set (default: 20)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sets = arguments.sets or [sample_tasks(folder, arguments.count)]
        cases = [case for one in sets for case in sample_cases([one], arguments.count)]
        for project in dict.fromkeys(case.task.project for case in cases):
            own = (case for case in cases if case.task.project == project)
            made = ((case, name, make(case)) for case in own for name, make in _GROUP.items())
            answers = [(case, name, patch) for case, name, patch in made if patch]
            ours, plain = (
                judge_seconds(answers),
                make_seconds(answers, Path(tempfile.mkdtemp(dir=folder))),
            )
            counts = Counter(name for _, name, _ in answers)
            rates = (len(answers) / sum(one.values()) for one in (ours, plain))
            print(
                "{}: {} patches; judge {:.1f}/s, make {:.1f}/s".format(
                    project, len(answers), *rates
                )
            )
            for name, count in counts.items():
                each = (1000 * one[name] / count for one in (ours, plain))
                print("  {}: judge {:.0f} ms, make {:.0f} ms".format(name, *each), flush=True)


if __name__ == "__main__":
    main()
