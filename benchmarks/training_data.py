"""Corpora for the shipped model and the ablations.

They are made by the pipeline's own filters, mistakes and labels, in a plain pool of processes,
because a machine that is set up for training seldom has Beam. Near-duplicates are kept.
"""

import functools
import multiprocessing
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from repairforge.compiler import Compiler
from repairforge.compiler.prelude import split_prelude
from repairforge.files.folder import Folder
from repairforge.perturb import load_mix
from repairforge.pipeline.build.filters import filter_program, split_of, token_key
from repairforge.pipeline.build.pairs import write_manifest
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.units import Tally, build_programs, encode_shard
from repairforge.pipeline.sources import read_programs
from repairforge.sandbox import available_cores
from repairforge.schemas import Program
from repairforge.schemas.manifest import MANIFEST
from repairforge.syntax import code_tokens

_PROGRAMS_PER_UNIT = {"c": 48, "cpp": 24}


def pool(workers: int = 0) -> ProcessPoolExecutor:
    """Its processes start afresh: a fork cannot use a GPU or threads that its parent has used."""
    return ProcessPoolExecutor(workers or available_cores(), multiprocessing.get_context("spawn"))


def distinct_programs(*sources: Path) -> list[Program]:
    """The programs that pass the cheap filters, less exact duplicates, in a fixed random order."""
    read = (one for one in read_programs(sources) if isinstance(one, Program))
    kept = (one for one in read if filter_program(one, Settings().max_lines) is one)
    by_key = {token_key(program): program for program in kept}
    return [by_key[key] for key in sorted(by_key)]


def flattened(program: Program) -> Program:
    """The program as DeepFix lays one out: no indents, and each brace on the line before it."""
    lines: list[str] = []
    for _, group in groupby(code_tokens(program.code), lambda token: token.line):
        tokens = list(group)
        if tokens[0].in_directive:
            lines.append(program.code[tokens[0].start : tokens[-1].end])
            continue
        texts = [token.text for token in tokens]
        while texts and texts[0] in "{}" and lines and not lines[-1].startswith("#"):
            lines[-1] += f" {texts.pop(0)}"
        if texts:
            lines.append(" ".join(texts))
    return replace(program, code="\n".join(lines) + "\n")


def make_corpus(
    out: Path,
    programs: Iterable[Program],
    workers: ProcessPoolExecutor,
    *,
    mix: str,
    variants: int,
    seed: int = 0,
    split: tuple[int, int, int] = (97, 3, 0),
) -> Path:
    """Does nothing if `out` is finished."""
    folder, total = Folder.at(out), Tally()
    if folder.exists(MANIFEST):
        return out
    settings = Settings(mix=load_mix(mix), variants=variants, seed=seed, split=split)
    for tally in workers.map(functools.partial(_build, folder, settings), _units(programs, split)):
        total.add(tally)
    fates, compilers = total.counts["programs"], sorted(total.compilers)
    rows = write_manifest(folder, total.shards, compilers, fates, settings.describe()).rows
    print(f"{out.name}: {rows:,} rows, {dict(fates)}, {compilers}", file=sys.stderr)
    return out


def _units(
    programs: Iterable[Program], shares: Sequence[float]
) -> Iterator[tuple[str, Sequence[Program]]]:
    families = defaultdict(list)
    # Programs with the same headers share a compiler's server.
    for program in sorted(programs, key=lambda one: split_prelude(one.code)[0].split()):
        families[split_of(program, shares), program.language].append(program)
    for (split, language), members in families.items():
        size = _PROGRAMS_PER_UNIT[language]
        for first in range(0, len(members), size):
            yield f"{split}-{language}-{first // size:05d}", members[first : first + size]


def _build(folder: Folder, settings: Settings, unit: tuple[str, Sequence[Program]]) -> Tally:
    tables, _, tally = build_programs(unit[1], settings, _compiler())
    if tables:
        shard, content = encode_shard(unit[0], tables)
        folder.write(shard.path, content)
        tally.shards.append(shard)
    return tally


_compiler = functools.cache(Compiler)
