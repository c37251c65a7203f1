"""Times the whole `repairforge tasks` command beside plain compiles of each task's failing file."""

import argparse
import functools
import shlex
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from repairforge.compiler import Toolchain, Unit
from repairforge.compiler.driver import Driver
from repairforge.pipeline.corpus.checkout import write_checkout
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.project.stored_tasks import StoredTasks, broken_files
from repairforge.sandbox import Limits, available_cores
from repairforge.schemas.tasks import Task, task_from_row

from .corpus import is_project
from .measure import REPAIRFORGE, measure

_LIMITS = Limits(seconds=600, output_bytes=1 << 30)
_driver = functools.cache(functools.partial(Driver, Toolchain()))


def plain_rate(stored: StoredTasks, sample: int) -> float:
    """Tasks a second on all cores, for a script that only compiles each failing file."""
    tasks = [task_from_row(row) for row in sample_rows(stored.corpus, sample, seed=0)]
    with tempfile.TemporaryDirectory() as folder:
        jobs = [_prepared(stored, task, Path(folder, task.id)) for task in tasks]
        with ThreadPoolExecutor(cores := available_cores()) as pool:
            return cores * len(jobs) / sum(pool.map(lambda job: job(), jobs))


def _prepared(stored: StoredTasks, task: Task, folder: Path) -> Callable[[], float]:
    """One sandbox holds the compile, and the time that it takes to start is not counted."""
    codebase = stored.codebase_of(task)
    broken = {path: text or "" for path, text in broken_files(codebase, task.fix_patch).items()}
    write_checkout(codebase.files | broken, folder)
    step = codebase.step(task.first_source)
    (folder / step.object).parent.mkdir(parents=True)
    driver = _driver(step.language)
    command = shlex.join([driver.path, *step.flags, *step.arguments])

    def seconds(script: str) -> float:
        started = time.perf_counter()
        sandbox = driver.sandbox_for(Unit("", step.language, ()))
        sandbox.run(["/bin/sh", "-c", script], folder, limits=_LIMITS)
        return time.perf_counter() - started

    return lambda: seconds(command) - seconds(":")


def compare(projects: list[str], out: str, arguments: argparse.Namespace) -> str:
    count = ["--count", arguments.count] if arguments.count else []
    run = measure(*REPAIRFORGE, "tasks", *projects, "--out", out, *count)
    stored = StoredTasks(out)
    manifest = stored.corpus.manifest
    rate, plain = manifest.rows / run.seconds, plain_rate(stored, arguments.sample)
    size = sum(shard.bytes for shard in manifest.shards) / manifest.rows
    return (
        f"{' '.join(projects) or 'samples'}: {manifest.rows:,} tasks in {run.seconds:.0f} s: "
        f"{rate:.1f} tasks/s; {rate / plain:.2f} times plain compiles ({plain:.3g} tasks/s); "
        f"{size / 1000:.1f} kB a task; peak memory {run.memory()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="*", type=Path, help="projects (default: the samples)")
    add("--count", help="tasks for each project")
    add("--sample", type=int, default=120, help="tasks that are compiled plainly")
    add("--keep", type=Path, metavar="FOLDER", help="keep each project's tasks below this")
    arguments = parser.parse_args()
    projects = [[str(one)] for one in arguments.sources if is_project(one)]
    with tempfile.TemporaryDirectory() as folder:
        for number, project in enumerate(projects if arguments.sources else [[]]):
            out = Path(arguments.keep or folder, str(number))
            print(compare(project, str(out), arguments), flush=True)


if __name__ == "__main__":
    main()
