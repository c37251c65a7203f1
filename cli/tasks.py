"""Make tasks from C and C++ projects: broken builds, with their logs and their fixes."""

import argparse
from itertools import islice
from typing import TYPE_CHECKING

from ..schemas import printable
from . import options
from .corpus_summary import listed
from .output import say, size_of, step_bars

if TYPE_CHECKING:
    from ..schemas.manifest import Manifest

NAME = "tasks"
_MOST_NAMED, _SAMPLE_COUNT = 10, 100
_ON_PURPOSE = ("private", "generated", "vendored")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Options after `--` go to Apache Beam."
    add = parser.add_argument
    add("projects", nargs="*", metavar="PROJECT",
        help="folders, archives or compile_commands.json files (default: the samples)")  # fmt: skip
    add("--out", metavar="DIR", required=True, help="the set of tasks to make or finish")
    add("--count", type=options.positive, metavar="N",
        help=f"for each project (default: 1000; {_SAMPLE_COUNT} for the samples)")  # fmt: skip
    add("--from", dest="origin", choices=("mutations", "history", "both"), default="mutations",
        help="invent breaks, or take them from git history (default: mutations)")  # fmt: skip
    add("--revisions", metavar="RANGE",
        help="such as v1.0..main (default: HEAD, and any pull requests' refs)")  # fmt: skip
    add("--max-sources", type=options.positive, default=12, metavar="N",
        help="in the build of a task from history; C++ ones count as 3 (default: 12)")  # fmt: skip
    add("--seed", type=options.seed, default=0)
    add("--mix", default="builds", metavar="NAME|FILE", help="each kind's share (default: builds)")
    add(
        "--split",
        type=options.shares,
        default=(90, 5, 5),
        help="train/validation/test (default: 90/5/5)",
    )
    add("--license", metavar="SPDX", help="in place of what each project's LICENSE says")
    add("--vendored", action="store_true", help="also break a project's vendored code")
    add(
        "--workers", type=options.workers, metavar="N", help="local processes (default: every core)"
    )
    add("--overwrite", action="store_true", help="replace the tasks that are in DIR")
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..perturb.breaks.mix import load_break_mix
    from ..pipeline.stages.run_tasks import build_tasks
    from ..pipeline.tasks.settings import TaskSettings

    settings = TaskSettings(
        count=arguments.count or (TaskSettings.count if arguments.projects else _SAMPLE_COUNT),
        origin=arguments.origin,
        revisions=arguments.revisions,
        max_sources=arguments.max_sources,
        seed=arguments.seed,
        mix=load_break_mix(arguments.mix),
        split=arguments.split,
        vendored=arguments.vendored,
        license=arguments.license,
        toolchain=options.toolchain_from(arguments),
    )
    with step_bars() as progress:
        manifest = build_tasks(
            arguments.projects,
            arguments.out,
            settings,
            workers=arguments.workers,
            beam_options=arguments.beam_options,
            overwrite=arguments.overwrite,
            progress=progress,
        )
    if manifest is None:
        print("Dry run: the jobs are valid. Nothing was read, written or submitted.")
    else:
        _summarize(manifest, arguments.out)
    return 0


def _summarize(manifest: "Manifest", out: str) -> None:
    from ..files.folder import Folder
    from ..pipeline.build.coverage import drops_in
    from ..pipeline.tasks.card import task_split_note
    from ..pipeline.tasks.history.projects import NO_HISTORY

    counts, size = manifest.counts, size_of(sum(shard.bytes for shard in manifest.shards))
    print(f"{out}: {manifest.rows:,} tasks from {len(manifest.contexts):,} projects, {size}")
    stages = ["splits", "files", "breaks", "difficulty"]
    if manifest.settings.get("from", "mutations") != "mutations":
        stages[1:1] = ["origins", "commits"]
    for stage in filter(counts.get, stages):
        print(f"  {'tasks' if stage == 'splits' else stage:10} {listed(counts[stage])}")
    if manifest.rows < (asked := manifest.settings["count"] * len(manifest.contexts)):
        print(f"{asked:,} were asked for, but the projects ran out of distinct breaks.")
    if note := task_split_note(manifest):
        print(note)
    faults = (one for one in drops_in(Folder.at(out)) if one.reason not in _ON_PURPOSE)
    for dropped in islice(faults, _MOST_NAMED):
        lead = "" if dropped.reason == NO_HISTORY else "left out "
        say(printable(f"In {dropped.source}, {lead}{dropped.message}"))
