"""Fit a mix to your own broken programs, so that a corpus has errors like theirs."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError, printable
from . import options
from .calibrate_breaks import fitted_text
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..pipeline.corpus.calibrate.calibration import Calibration

NAME = "calibrate"
_MOST_LISTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("broken", nargs="+", metavar="BROKEN",
        help="programs that fail to compile, logs of builds, or tasks from history")  # fmt: skip
    add("--out", required=True, metavar="FILE", help="the mix to write, for `corpus --mix FILE`")
    add("--tasks", metavar="DIR",
        help="refit the mix of breaks that made these tasks, for `tasks --mix FILE`")  # fmt: skip
    add("--correct", action="append", default=[], metavar="SOURCE",
        help="programs like those that you will corrupt (default: the samples)")  # fmt: skip
    add("--start", default="broad", metavar="MIX", help="the mix to refit (default: broad)")
    add("--fair", action="store_true", help="write a mix with no give-aways and no guesses")
    add("--hold-back", type=options.share, default=0.2, metavar="SHARE",
        help="of the problems, to measure on (default: 0.2)")  # fmt: skip
    add("--refit", action="store_true", help="after measuring, fit again on all the problems")
    add("--seed", type=options.seed, default=0)
    add("--overwrite", action="store_true", help="replace a FILE that calibrate wrote")
    options.add_reading(parser)
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..files.folder import Folder
    from ..files.outputs import Outputs
    from ..perturb import format_mix, load_mix
    from ..perturb.mix_file import SHIPPED, name_for
    from ..pipeline.corpus.calibrate.calibration import calibrate_mix
    from ..pipeline.corpus.calibrate.samples import ENOUGH_ERRORS
    from ..pipeline.corpus.real_tasks import separate_tasks

    folder, file = Folder.holding(arguments.out)
    if arguments.out.endswith("/"):
        raise RepairforgeError(f"--out {arguments.out} is a folder. Name a file, such as my.toml.")
    start_file = None if arguments.start in SHIPPED else arguments.start
    outputs = Outputs("mix", [*arguments.broken, *arguments.correct, start_file, arguments.tasks])
    outputs.claim(arguments.out)
    if folder.exists(file) and not arguments.overwrite:
        raise RepairforgeError(f"{arguments.out} exists. Name another file, or add --overwrite.")
    if arguments.tasks:
        if arguments.correct or arguments.fair or arguments.start != "broad":
            raise RepairforgeError("--correct, --start and --fair do not go with --tasks.")
        text, report = fitted_text(arguments, name_for(file))
        outputs.write(arguments.out, text.encode())
        print(*report, sep="\n")
        return 0
    start = load_mix(arguments.start)
    say("Compiling the broken programs...")
    with progress_bar("trial") as advance:
        found = calibrate_mix(
            arguments.broken,
            name=name_for(file),
            correct=arguments.correct,
            start=replace(start, fair=start.fair or arguments.fair),
            seed=arguments.seed,
            reading=options.reading_from(arguments),
            toolchain=options.toolchain_from(arguments),
            progress=advance,
            hold_back=arguments.hold_back,
            refit=arguments.refit,
        )
    used = found.fitted_on + found.held_back * arguments.refit
    origin = f"Fitted by `repairforge calibrate`, from {start.name}, to {used:,} errors."
    outputs.write(arguments.out, format_mix(found.mix, [origin]).encode())
    _summarize(found, arguments.out)
    if arguments.refit:
        print(f"The mix was then fitted again, to all {used:,}.")
    if separate_tasks(arguments.broken)[0]:
        print("This mix is for `corpus`. To fit one for `tasks`, add --tasks DIR.")
    if found.is_sample_small:
        say(
            f"Warning: a sample of {found.fitted_on + found.held_back} programs is too small. "
            f"Below {ENOUGH_ERRORS}, the distances are noisy and the mix stays near {start.name}."
        )
    return 0


def _summarize(found: "Calibration", out: str) -> None:
    print(
        f"{out}: fitted to {found.fitted_on:,} broken programs, "
        f"by trials on {found.correct_programs} correct ones"
    )
    if found.left_out:
        reasons = (f"{size:,} {why.replace('_', ' ')}" for why, size in found.left_out.items())
        print(f"Left out: {', '.join(reasons)}")
    print(f"Distance from the {found.held_back:,} held back (Jensen-Shannon; 0 is the same):")
    for name, distance in found.distances.items():
        print(f"  before  {distance:.3f}  {name}")
    print(f"  after   {found.distance:.3f}  covering {found.coverage:.1%} of their errors")
    if found.likeness:
        print(f"  chance  {found.likeness.chance:.3f}  as many errors drawn from the mix itself")
        print(f"  apart   {found.noise:.3f}  the errors that were fitted on")
        print(f"  {found.likeness.describe_intervals()}")
    for language, one in found.by_language.items() if len(found.by_language) > 1 else ():
        print(
            f"  {language:7} {one.distance:.3f}  alone, covering {one.coverage:.1%}; "
            f"chance {one.chance:.3f}; {one.describe_intervals()}"
        )
    missing = found.never_made
    share = missing.total() / (found.fitted_on + found.held_back)
    print(f"Classes that nothing produces: {len(missing)}, with {share:.1%} of the errors")
    for name, size in missing.most_common(_MOST_LISTED):
        print(f"  {size:6,}  {printable(name.strip()[:120])}")
    if len(missing) > _MOST_LISTED:
        print(f"  and {len(missing) - _MOST_LISTED} rarer ones")
