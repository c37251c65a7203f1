"""Corpora for the shipped model and the ablations.

They are made by the pipeline's own filters, mistakes and labels, in a plain pool of processes,
because a machine that is set up for training seldom has Beam. Near-duplicates are kept.
"""

import functools
import multiprocessing
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from repairforge.compiler import Compiler, CompilerFailedError
from repairforge.compiler.prelude import find_prelude
from repairforge.files.folder import Folder
from repairforge.perturb import Mix, load_mix
from repairforge.pipeline.build.filters import filter_program, split_of, token_key
from repairforge.pipeline.build.labeller import Checked
from repairforge.pipeline.build.labels import check_program, corrupt_program, label_variants
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.training_corpus import (
    ProgramRows,
    listed_fates,
    write_training_corpus,
)
from repairforge.pipeline.sources import read_programs
from repairforge.sandbox import available_cores
from repairforge.schemas import Diagnostic, Drop, Example, Program
from repairforge.schemas.manifest import MANIFEST
from repairforge.syntax import code_tokens
from repairforge.train.encoding.notes import needs_notes

_PROGRAMS_PER_TASK, _MOST_OUTPUT = 24, 1 << 13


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
    mix: str | Mix,
    variants: int,
    seed: int = 0,
    split: tuple[int, int, int] = (97, 3, 0),
    notes: bool = False,
) -> Path:
    """Does nothing if `out` is finished. With `notes`, rows that need them get the compiler's."""
    folder = Folder.at(out)
    if folder.exists(MANIFEST):
        return out
    mix = load_mix(mix) if isinstance(mix, str) else mix
    settings = Settings(mix=mix, variants=variants, seed=seed, split=split)
    # Programs with the same headers share a compiler's server.
    ordered = sorted(programs, key=lambda one: (one.flags or (), find_prelude(one.code).header))
    build = functools.partial(_build, settings, notes=notes)
    built = workers.map(build, ordered, chunksize=_PROGRAMS_PER_TASK)
    manifest = write_training_corpus(folder, built, settings.describe())
    print(f"{out.name}: {manifest.rows:,} rows; {listed_fates(manifest)}", file=sys.stderr)
    return out


def _build(settings: Settings, program: Program, *, notes: bool) -> ProgramRows:
    checked = check_program(program, _compiler())
    if isinstance(checked, Drop):
        return ProgramRows(checked.reason)
    corrupted = corrupt_program(
        checked, settings.mix_for(in_project=False), settings.variants, settings.seed
    )
    rows = label_variants(corrupted, _compiler()).examples
    rows = [_with_notes(row, checked) for row in rows] if notes else rows
    return ProgramRows("kept", split_of(program, settings.split), rows)


def _with_notes(row: Example, checked: Checked) -> Example:
    """Far cheaper than `--full-diagnostics`, which compiles every row again and to its end."""
    error = Diagnostic(row.error_line, row.error_column, row.error_message)
    if not needs_notes(row.broken_code, row.language, error):
        return row
    # A second error stops the compiler before it instantiates templates, which is most of its work.
    unit = checked.unit.with_text(row.broken_code + "\n)\n")
    try:
        detailed = _compiler().first_error(unit, fast=checked.fast, detailed=True)
    except CompilerFailedError:
        return row
    if not detailed or detailed != error:
        return row
    return replace(row, compiler_output=detailed.output[:_MOST_OUTPUT])


_compiler = functools.cache(Compiler)
