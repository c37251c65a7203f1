"""Fit a mix to your own broken programs, so that a corpus has errors like theirs."""

import argparse
import os
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError, printable
from . import options
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..pipeline.calibrate.calibration import Calibration

NAME = "calibrate"
_MOST_LISTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("broken", nargs="+", metavar="BROKEN", help="programs that fail to compile, in any form")
    add("--out", required=True, metavar="FILE", help="the mix to write, for `corpus --mix FILE`")
    add("--correct", action="append", default=[], metavar="SOURCE",
        help="programs like those that you will corrupt (default: the samples)")  # fmt: skip
    add("--start", default="broad", metavar="MIX", help="the mix to refit (default: broad)")
    add("--seed", type=int, default=0)
    add("--overwrite", action="store_true", help="replace FILE if it exists")
    options.add_reading(parser)
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..files.folder import Folder
    from ..perturb import format_mix, load_mix
    from ..perturb.mix_file import name_for
    from ..pipeline.calibrate.calibration import ENOUGH_ERRORS, calibrate_mix

    parent, file = os.path.split(arguments.out)
    folder = Folder.at(parent or ".")
    if not file or folder.filesystem.isdir(folder.path(file)):
        raise RepairforgeError(f"--out {arguments.out} is a folder. Name a file, such as my.toml.")
    if folder.exists(file) and not arguments.overwrite:
        raise RepairforgeError(f"{arguments.out} exists. Name another file, or add --overwrite.")
    start = load_mix(arguments.start)
    say("Compiling the broken programs...")
    with progress_bar("trial") as advance:
        found = calibrate_mix(
            arguments.broken,
            name=name_for(file),
            correct=arguments.correct,
            start=start,
            seed=arguments.seed,
            reading=options.reading_from(arguments),
            toolchain=options.toolchain_from(arguments),
            progress=advance,
        )
    origin = f"Fitted by `repairforge calibrate`, from {start.name}, to {found.fitted_on:,} errors."
    folder.write(file, format_mix(found.mix, [origin]).encode())
    _summarize(found, arguments.out)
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
    print(f"  chance  {found.noise:.3f}  the fitted programs themselves")
    missing = found.never_made
    share = missing.total() / (found.fitted_on + found.held_back)
    print(f"Classes that nothing produces: {len(missing)}, with {share:.1%} of the errors")
    for name, size in missing.most_common(_MOST_LISTED):
        print(f"  {size:6,}  {printable(name.strip()[:120])}")
    if len(missing) > _MOST_LISTED:
        print(f"  and {len(missing) - _MOST_LISTED} rarer ones")
