"""Runs `fix --write` on copies of projects that build. No byte may change.

    python -m benchmarks.working_files DATABASE... [--files 40] [--only-together]

Each DATABASE is a project's compile_commands.json. Up to `--files` of the files that it lists are
given to `fix` one at a time and a folder at a time, and then the project's folder is, with the
database and without it.
"""

import argparse
import os
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from repairforge.compiler import Toolchain
from repairforge.project.database import read_database
from repairforge.project.project import DATABASE
from repairforge.repair import FixOptions, fix_files


def outcomes(groups: Sequence[list[Path]], *, verbose: bool) -> Counter[str]:
    counts = Counter[str]()
    for group in groups:
        before = [path.read_bytes() for path in group]
        results = fix_files(group, FixOptions(workers=1), write=True)
        named = {os.path.realpath(one.path): one for one in results}
        own = [named.pop(os.path.realpath(path)) for path in group]
        counts["changed"] += sum(bool(header.repair.steps) for header in named.values())
        for path, content, result in zip(group, before, own, strict=True):
            repair = result.repair
            outcome = "declined" if repair.remaining else "sound"
            counts["changed" if path.read_bytes() != content else outcome] += 1
            if verbose and (repair.remaining or repair.steps):
                print(f"  {path.name}: {repair.remaining or result.diff}; {repair.advice}")
    return counts


def whole_outcome(folder: Path, *, verbose: bool) -> Counter[str]:
    results = fix_files([folder], FixOptions(workers=1), write=True)
    repair = results[0].repair
    if verbose and (repair.remaining or repair.steps):
        print(f"  {results[0].path}: {repair.remaining or results[0].diff}; {repair.advice}")
    return Counter(["changed" if repair.steps else "declined" if repair.remaining else "sound"])


def measure(
    database: Path, most_files: int, *, verbose: bool, only_together: bool
) -> dict[str, Counter[str]]:
    project = read_database(database, Toolchain())
    names = [file.name for file in project.files]
    names = sorted(random.Random(0).sample(names, min(most_files, len(names))))
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, project.name)
        shutil.copytree(
            project.bounds.root, copy, symlinks=True, ignore=shutil.ignore_patterns(".git")
        )
        by_folder = defaultdict(list)
        for name in names:
            by_folder[Path(name).parent].append(copy / name)
        ways = {"one at a time": [[copy / name] for name in names], "by folder": by_folder.values()}
        if only_together:
            del ways["one at a time"]
        for state in ("with", "without"):
            found[f"{state} the database, the whole project"] = whole_outcome(copy, verbose=verbose)
            for way, groups in ways.items():
                found[f"{state} the database, {way}"] = outcomes(list(groups), verbose=verbose)
            for listed in copy.rglob(DATABASE):
                listed.unlink()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=40, help="of each project")
    parser.add_argument("--only-together", action="store_true", help="for a large project")
    parser.add_argument("--verbose", action="store_true", help="say why each file was declined")
    arguments = parser.parse_args()
    totals = defaultdict[str, Counter[str]](Counter)
    for database in arguments.databases:
        found = measure(
            database,
            arguments.files,
            verbose=arguments.verbose,
            only_together=arguments.only_together,
        )
        for way, counts in found.items():
            print(f"{database}, {way}: {dict(+counts)}", flush=True)
            totals[way] += counts
    print("| Files | Need no repair | Declined | Changed |\n|---|---|---|---|")
    for way, counts in totals.items():
        cells = (counts[name] for name in ("sound", "declined", "changed"))
        print(f"| {counts.total()} {way} | {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
