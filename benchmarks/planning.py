"""Times `corpus` from its start to the end of planning, and finds its peak memory, by size."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from repairforge.files.folder import Folder
from repairforge.files.json_lines import write_rows
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.sources import read_programs
from repairforge.pipeline.stages import build_corpus
from repairforge.sandbox import available_cores
from repairforge.schemas import Program

from .measure import measure


def write_programs(models: list[Program], count: int, path: Path) -> None:
    """Real programs with their numbers redrawn: some then are near-duplicates, and some not."""
    rng = Random(0)

    def redrawn(number: int) -> dict[str, object]:
        model = rng.choice(models)
        code = re.sub(r"\b\d+\b", lambda _: str(rng.getrandbits(10)), model.code)
        return {"id": number, "language": model.language, "code": code}

    write_rows(path, map(redrawn, range(count)))


class _PlannedError(Exception):
    """Ends a run before its first unit is built."""


def plan(source: str, workers: int) -> None:
    def stop(done: int, total: int, rows: int) -> None:
        raise _PlannedError

    with tempfile.TemporaryDirectory() as out:
        with suppress(_PlannedError):
            build_corpus([source], out, workers=workers, progress=stop)
        workspace = Workspace(Folder.at(out))
        tallies = workspace.tallies(workspace.done())
        print("dropped:", dict(sum((one.counts["programs"] for one in tallies), Counter[str]())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", help="programs to model the input on")
    parser.add_argument("--sizes", type=int, nargs="+", default=[15_000, 100_000, 150_000])
    parser.add_argument("--workers", type=int, default=available_cores())
    parser.add_argument("--only-plan", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only_plan:
        plan(arguments.sources[0], arguments.workers)
        return
    models = [found for found in read_programs(arguments.sources) if isinstance(found, Program)]
    for count in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_programs(models, count, path := Path(folder, "programs.jsonl"))
            before = _childrens_cpu_seconds()
            options = ("--only-plan", f"--workers={arguments.workers}")
            run = measure(sys.executable, "-m", "benchmarks.planning", str(path), *options)
        spent = f"{run.seconds:.1f} s, {_childrens_cpu_seconds() - before:.1f} CPU s"
        print(f"{count:,} programs: {spent}, peak memory {run.memory()}", flush=True)


def _childrens_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    main()
