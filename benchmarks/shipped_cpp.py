"""The second half of the shipped model's training: C++, real projects and the compiler's notes.

    python -m benchmarks.shipped_cpp DATA WORK --solutions FILE --projects PROJECT...

It goes on from WORK/run, which `benchmarks.shipped_model` trains. FILE has C++ programs by many
authors; the model card names their sources and the projects. The same command resumes.
"""

import argparse
import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from repairforge.compiler import Compiler
from repairforge.compiler.prelude import find_prelude
from repairforge.files.folder import Folder
from repairforge.files.scratch import scratch_root
from repairforge.perturb import Mix, load_mix
from repairforge.perturb.mix import Weights
from repairforge.pipeline.build.cut_store import CutStore
from repairforge.pipeline.build.cutting import CuttingSteps, FileJob, pack_project
from repairforge.pipeline.build.recut import Recutter
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.sources.projects.finding import find_projects
from repairforge.pipeline.sources.projects.opening import Target
from repairforge.repair.batch import batches
from repairforge.schemas import Drop, Program
from repairforge.schemas.manifest import MANIFEST
from repairforge.train import finetune
from repairforge.train.checkpoint import Model
from repairforge.train.description import SHIPPED, read_config
from repairforge.train.serving.stages import export_graphs

from .shipped_model import (
    COURSES,
    fixed_programs,
    pairs_corpus,
    repair_real_programs,
    run_options,
    start_translator_corpora,
)
from .split_real import split_unless_done
from .training_data import distinct_programs, flattened, make_corpus, pool

_ALL_HEADERS = "#include <bits/stdc++.h>\n"
_FEWEST_WITH_OWN_HEADERS = 12
_HEADER_MISTAKES = ("dropped_include", "narrow_header")
_FILES_PER_PROJECT, _CUTS_PER_FILE, _LONGEST_CUT = 12, 10, 8000
_DEEPFIX_PROGRAMS, _TRANSLATOR_SLICES = 1200, 3
SLICE_MIXES, PROGRAMS_PER_SLICE, CPP_VARIANTS = ("contest", "llm", "contest", "llm"), 350, 20
_NEW_INPUTS = {"notes": True, "scopes": True, "words": 1400}
_TRAINING = {"learning_rate": 2e-3, "weight_decay": 0.01, "hide_names": 0.15}


def parser_of_sources(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("data", type=Path, help="the folder of public data")
    add("work", type=Path)
    add("--solutions", type=Path, required=True, help="C++ programs, in any form that corpus reads")
    add("--projects", type=Path, nargs="+", required=True, help="their compile_commands.json")
    return parser


def main() -> None:
    parser = parser_of_sources(__doc__)
    add = parser.add_argument
    add("--out", type=Path, default=SHIPPED)
    add("--steps", type=int, default=6000)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    split_unless_done(data, work)
    with pool() as workers:
        shares = _cpp_corpora(work, arguments.solutions, arguments.projects, workers)
        shares |= _reminders(data, work, workers)
    run, options = work / "run-cpp", run_options(list(shares.values()))
    settings = {"steps": arguments.steps, **_NEW_INPUTS, **_TRAINING}
    finetune(work / "run", list(shares), run, options, **settings)
    export(run, arguments.out)


def _cpp_corpora(
    work: Path, solutions: Path, projects: Sequence[Path], workers: ProcessPoolExecutor
) -> dict[Path, float]:
    """Each corpus, with its share of the training rows."""
    make = functools.partial(make_corpus, workers=workers, variants=CPP_VARIANTS, notes=True)
    shares: dict[Path, float] = {
        make(work / f"cpp-{number}", programs, mix=with_fewer_header_mistakes(mix)): 9.5
        for number, (mix, programs) in enumerate(zip(SLICE_MIXES, slices(solutions), strict=False))
    }
    functions = functions_for(work / "projects", projects, workers)
    return shares | {make(work / "projects", functions, mix=with_fewer_header_mistakes("broad")): 7}


def _reminders(data: Path, work: Path, workers: ProcessPoolExecutor) -> dict[Path, float]:
    """Smaller corpora of the first half's kinds, so that the model does not forget them."""
    repaired = workers.submit(repair_real_programs, work, _DEEPFIX_PROGRAMS)
    translated = start_translator_corpora(data, work, workers, _TRANSLATOR_SLICES)
    real = workers.submit(pairs_corpus, work, "tracer-train")
    c = distinct_programs(work / "accepted-c-train.jsonl")
    make = functools.partial(make_corpus, workers=workers, seed=1, notes=True)
    repaired.result()
    tracer, deepfix = (fixed_programs(work, name) for name in ("tracer-train", "deepfix-pairs"))
    return {
        make(work / "again-courses", c[:2000], mix=COURSES, variants=6): 11,
        make(work / "again-contest", c[2000:3000], mix="contest", variants=6): 4,
        make(work / "again-flat", map(flattened, c[3000:4000]), mix="broad", variants=6): 5,
        make(work / "again-deepfix", deepfix, mix=COURSES, variants=20): 15,
        make(work / "again-tracer", tracer, mix=COURSES, variants=12): 7,
        real.result(): 1,
        **{one.result(): 12 / _TRANSLATOR_SLICES for one in translated},
    }


def slices(solutions: Path) -> list[list[Program]]:
    programs = with_common_headers(distinct_programs(solutions))
    return list(batches(programs, PROGRAMS_PER_SLICE))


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


def functions_for(corpus: Path, projects: Sequence[Path], workers: Executor) -> list[Program]:
    """Empty if `corpus` is finished, since cutting is slow."""
    if (corpus / MANIFEST).exists():
        return []
    return [one for found in workers.map(project_programs, projects) for one in found]


def project_programs(database: Path) -> list[Program]:
    """Functions from the project's larger files."""
    with Compiler() as compiler:
        return list(_functions(database, compiler))


def _functions(database: Path, compiler: Compiler) -> Iterator[Program]:
    settings = Settings(max_lines=60)
    [project] = find_projects([database], settings.toolchain, settings.max_lines).projects
    steps = CuttingSteps(store := CutStore(Folder.at(scratch_root() / project.name)), settings)
    key, packed = pack_project(project, settings)
    store.add_project(key, packed)
    unpacked, recutter = store.project(key), Recutter(store, settings)
    sizes = [len(unpacked.read(one.path)) for one in unpacked.snapshot.sources]
    numbers = [number for number, size in enumerate(sizes) if 3000 < size < 120_000]
    chosen = Random(0).sample(numbers, min(len(numbers), _FILES_PER_PROJECT))
    for number in chosen:
        records = store.records(next(steps.cut(FileJob(key, Target(number)), compiler)))
        for record in records[: _CUTS_PER_FILE * _FILES_PER_PROJECT // len(chosen)]:
            if isinstance(record, Program):
                program = replace(record, headers=unpacked.folders, problem=f"{key}/{number}")
                if not isinstance(checked := recutter.check(program, compiler), Drop):
                    yield checked.program


def export(run: Path, out: Path) -> None:
    """Half precision halves the file."""
    model, folder = Model.load(Folder.at(run)), Folder.at(out)
    model.write_config(folder, read_config(Folder.at(run))["run"])
    model.write_weights(folder, torch.float16)
    export_graphs(folder)


if __name__ == "__main__":
    main()
