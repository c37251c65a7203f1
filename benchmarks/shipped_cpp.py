"""The second half of the shipped model's training: C++, real projects and the compiler's notes.

    python -m benchmarks.shipped_cpp DATA WORK --solutions FILE --projects PROJECT...

It goes on from WORK/run, which `benchmarks.shipped_model` trains. FILE has C++ programs by many
authors; the model card names their sources and the projects. The same command resumes.
"""

import argparse
import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from repairforge.compiler import Compiler, Toolchain
from repairforge.compiler.prelude import find_prelude
from repairforge.perturb import Mix, load_mix
from repairforge.perturb.mix import Weights
from repairforge.pipeline.sources import ReadOptions
from repairforge.pipeline.sources.projects import find_projects
from repairforge.pipeline.sources.projects.cuts import CutRequest, cut_file
from repairforge.schemas import Program

from .training_data import make_corpus

_ALL_HEADERS = "#include <bits/stdc++.h>\n"
_FEWEST_WITH_OWN_HEADERS = 12
_HEADER_MISTAKES = ("dropped_include", "narrow_header")
_FILES_PER_PROJECT, _CUTS_PER_FILE, _LONGEST_CUT = 12, 10, 8000


def with_common_headers(programs: Sequence[Program]) -> list[Program]:
    """Loading a rare list of headers would take longer than all of its program's variants."""
    uses = Counter(find_prelude(one.code).header for one in programs)

    def changed(program: Program) -> Program:
        header, length, _ = find_prelude(program.code)
        if uses[header] >= _FEWEST_WITH_OWN_HEADERS:
            return program
        lines = program.code[:length].splitlines(keepends=True)
        others = "".join(line for line in lines if "include" not in line)
        return replace(program, code=_ALL_HEADERS + others.lstrip() + program.code[length:])

    return list(map(changed, programs))


def with_fewer_header_mistakes(name: str) -> Mix:
    """Each of those costs a compile of the headers, and a rule repairs them."""

    def scaled(weights: Weights) -> Weights:
        return {
            module: {action: weight / 8 for action, weight in actions.items()}
            if module.name in _HEADER_MISTAKES
            else actions
            for module, actions in weights.items()
        }

    mix = load_mix(name)
    return replace(mix, weights=scaled(mix.weights), cpp_weights=scaled(mix.cpp_weights))


def project_programs(database: Path, compiler: Compiler) -> Iterator[Program]:
    """Functions from the project's larger files."""
    [project] = find_projects([database], Toolchain(), 60).projects
    files = [one for one in project.files if 3000 < one.path.stat().st_size < 120_000]
    for file in Random(0).sample(files, min(len(files), _FILES_PER_PROJECT)):
        request = CutRequest(
            file=file,
            source=project.name,
            bounds=project.bounds,
            headers=project.bounds.headers,
            options=ReadOptions(
                limit=_CUTS_PER_FILE * _FILES_PER_PROJECT // min(len(files), _FILES_PER_PROJECT)
            ),
            max_lines=60,
            problem=f"{project.name}/{file.name}",
        )
        for share in cut_file(request, compiler).shares:
            if isinstance(share.record, Program):
                yield replace(share.record, headers=project.bounds.headers)
