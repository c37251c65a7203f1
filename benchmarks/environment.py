"""Times `BuildRepair` beside copying a checkout and plain `make`, and shows what it leaves behind.

Each task is edited twice: once so that it still fails, and once so that it builds. Both edits add a
new declaration, so that no cache has the answer. The baseline's project is already built, and
`make` compiles only what the edit reaches. The environment starts cold. Times are medians.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import psutil
from repairforge.environments import BuildRepair
from repairforge.files.scratch import scratch_root
from repairforge.judge.patches import BrokenProject
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.corpus.checkout import write_checkout
from repairforge.project.checkout import checkout_files

from .measure import sample_tasks
from .patches.speed import MAKE

Row = dict[str, Any]
_SUCCESS = "The build succeeded."
_AT_ONCE = 64


def speeds(rows: Sequence[Row], folder: Path) -> dict[str, list[tuple[float, float]]]:
    """For each operation, pairs of seconds: the environment's and the baseline's."""
    environment, pairs = BuildRepair(), defaultdict(list)
    environment.reset(**rows[0])
    for number, row in enumerate(rows):
        ours, _ = _timed(partial(environment.reset, **row))
        task = BrokenProject.of_exported(row)
        checkout, true = folder / str(id(task.project)), task.project.codebase.files
        if not checkout.exists():
            write_checkout(checkout_files(task.project.codebase, {}, task.first_source), checkout)
        subprocess.run(MAKE, cwd=checkout, check=True, capture_output=True)
        copy = partial(shutil.copytree, checkout, folder / "copy", ignore=lambda *_: ["_objects"])
        pairs["reset"].append((ours, _timed(copy)[0]))
        shutil.rmtree(folder / "copy")
        paths = [path for path in true if true[path] != task.files[path]]
        environment.build()
        for name, texts in (("build that fails", task.files), ("build that passes", true)):
            edited = {path: f"{texts[path]}\nextern int edit_{number};\n" for path in paths}
            assert environment.episode
            environment.episode.edit(edited)
            for path, text in edited.items():
                (checkout / path).write_text(text)
            ours, printed = _timed(environment.build)
            plain, made = _timed(partial(subprocess.run, MAKE, cwd=checkout, capture_output=True))
            assert (printed == _SUCCESS) == (made.returncode == 0), row["id"]
            pairs[name].append((ours, plain))
        for path in paths:
            (checkout / path).write_text(true[path])
    return pairs


def play(environment: BuildRepair, row: Row, comment: str | None) -> None:
    """With a `comment`, the repair is one that must be compiled and compared."""
    environment.reset(**row)
    environment.search(row["error_path"] or "main")
    environment.read_file(row["first_source"])
    environment.apply_patch(row["fix_patch"])
    if comment and (episode := environment.episode):
        source = row["first_source"]
        episode.edit({source: f"{episode.files[source]}/* {comment} */\n"})
    assert environment.build() == _SUCCESS, row["id"]
    assert environment.get_reward() == 1, row["id"]


def peak_megabytes(rows: Sequence[Row]) -> float:
    """Of this process and its compilers together, while many environments play at once."""
    peak, done = 0, threading.Event()
    environments = [BuildRepair() for _ in range(_AT_ONCE)]
    with ThreadPoolExecutor(_AT_ONCE + 1) as threads:
        comments = (f"at once {number}" for number in range(_AT_ONCE))
        played = threads.map(play, environments, cycle(rows), comments)
        finished = threads.submit(list, played)
        finished.add_done_callback(lambda _: done.set())
        while not done.wait(0.05):
            peak = max(peak, _resident_bytes())
        finished.result()
    return max(peak, _resident_bytes()) / 1e6


def held() -> str:
    process = psutil.Process()
    files = sum(1 for _ in scratch_root().rglob("*"))
    return (
        f"{process.memory_info().rss / 1e6:.0f} MB, {process.num_fds()} descriptors, {files} files"
    )


def _resident_bytes() -> int:
    total = 0
    for process in (own := psutil.Process(), *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def _sample(sets: Sequence[str], count: int, folder: Path) -> dict[str, list[Row]]:
    export_corpus(sets, folder, format="agent")
    by_project = defaultdict(list)
    for file in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, file.read_text().splitlines()):
            by_project[row["project"]].append(row)
    return {name: Random(0).sample(own, min(count, len(own))) for name, own in by_project.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="DIR", help="of tasks (default: the samples')")
    parser.add_argument("--count", type=int, default=10, help="of each project (default: 10)")
    parser.add_argument("--episodes", type=int, default=2000, help="0 times only (default: 2,000)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sets = arguments.sets or [sample_tasks(folder, arguments.count)]
        projects = _sample(sets, arguments.count, Path(folder, "export"))
        for project, rows in projects.items():
            print(f"{project}: {len(rows)} tasks")
            for name, pairs in speeds(rows, Path(tempfile.mkdtemp(dir=folder))).items():
                ours, plain = (1000 * statistics.median(one) for one in zip(*pairs, strict=True))
                baseline = "copying" if name == "reset" else "make"
                print(f"  {name}: {ours:.1f} ms, {baseline} {plain:.1f} ms", flush=True)
        if not arguments.episodes:
            return
        every = [row for rows in projects.values() for row in rows]
        print(f"{_AT_ONCE} environments at once: at most {peak_megabytes(every):.0f} MB")
        print(f"before {arguments.episodes:,} episodes: {held()}", flush=True)
        environment, rng = BuildRepair(), Random(0)
        for done, row in enumerate(islice(cycle(every), arguments.episodes), 1):
            play(environment, row, f"episode {done}" if rng.random() < 0.1 else None)
            if done in (arguments.episodes // 2, arguments.episodes):
                print(f"  after {done:,}: {held()}", flush=True)


if __name__ == "__main__":
    main()
