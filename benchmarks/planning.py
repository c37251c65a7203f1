"""Times reading, filtering and deduplicating at two sizes, and `--limit` on the larger."""

import argparse
import json
import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from repairforge.files.folder import Folder
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.corpus import Settings
from repairforge.pipeline.sources import ReadOptions, read_programs
from repairforge.pipeline.sources.listing import list_sources
from repairforge.pipeline.stages.pipelines import add_plan
from repairforge.pipeline.stages.runner import Runner
from repairforge.sandbox import available_cores
from repairforge.schemas import Program

from .measure import measure

_RUNS = ((10_000, None), (100_000, None), (100_000, 1000))


def write_programs(models: list[Program], count: int, path: Path) -> None:
    """Real programs with their numbers redrawn: some then are near-duplicates, and some not."""
    rng = Random(0)
    with path.open("w") as stream:
        for number in range(count):
            model = rng.choice(models)
            code = re.sub(r"\b\d+\b", lambda _: str(rng.randrange(1000)), model.code)
            print(json.dumps({"id": number, "language": model.language, "code": code}), file=stream)


def plan(source: str, limit: int | None) -> None:
    settings = Settings(reading=ReadOptions(limit=limit))
    listed = list_sources([source], settings.reading)
    with tempfile.TemporaryDirectory() as out:
        workspace = Workspace(Folder.at(out))
        stages = partial(
            add_plan, sources=listed, exclude=[], workspace=workspace, settings=settings
        )
        Runner([], available_cores()).run("plan", stages, is_small=limit is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", help="programs to model the input on")
    parser.add_argument("--only-plan", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only_plan is not None:
        plan(arguments.sources[0], arguments.only_plan or None)
        return
    models = [found for found in read_programs(arguments.sources) if isinstance(found, Program)]
    with tempfile.TemporaryDirectory() as folder:
        for count, limit in _RUNS:
            if not (path := Path(folder, f"{count}.jsonl")).exists():
                write_programs(models, count, path)
            itself = (sys.executable, "-m", "benchmarks.planning")
            run = measure(*itself, str(path), f"--only-plan={limit or 0}")
            taken = f"{limit:,} of {count:,}" if limit else f"{count:,}"
            print(f"{taken} programs: {run.seconds:.1f} s, peak memory {run.memory()}", flush=True)


if __name__ == "__main__":
    main()
