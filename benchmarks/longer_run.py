"""Trains the shipped model further, on fresh rows of every kind, into WORK/longer.

    python -m benchmarks.longer_run DATA WORK --solutions FILE --projects PROJECT...

Most steps are at a constant rate and see a short window, which nearly halves their cost. The last
ones anneal, and see the whole window. The same command resumes.
"""

import functools
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from repairforge.train import finetune

from .shipped_cpp import (
    export,
    functions_for,
    parser_of_sources,
    slices,
    with_fewer_header_mistakes,
)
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

_DEEPFIX_PROGRAMS, _TRANSLATOR_SLICES = 1200, 3
_TRAINING = {"learning_rate": 1.2e-3, "weight_decay": 0.01, "hide_names": 0.15}
_STEADY = {"window": 128, "batch_size": 64, "anneal": False}
_ANNEALED = {"window": 768, "batch_size": 64, "anneal": True, "learning_rate": 7e-4, "seed": 1}


def main() -> None:
    parser = parser_of_sources(__doc__)
    add = parser.add_argument
    add("--steps", type=int, default=25_500)
    add("--anneal-steps", type=int, default=3000)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    split_unless_done(data, work)
    with pool() as workers:
        shares = _c_corpora(work, workers)
        shares |= _cpp_corpora(data, work, arguments.solutions, arguments.projects, workers)
    corpora, options = list(shares), run_options(list(shares.values()))
    steady, annealed = work / "run-steady", work / "run-annealed"
    finetune(None, corpora, steady, options, steps=arguments.steps, **_TRAINING | _STEADY)
    finetune(
        steady, corpora, annealed, options, steps=arguments.anneal_steps, **_TRAINING | _ANNEALED
    )
    export(annealed, work / "longer")


def _c_corpora(work: Path, workers: ProcessPoolExecutor) -> dict[Path, float]:
    """Each corpus, with its share of the training rows."""
    repaired = workers.submit(repair_real_programs, work, _DEEPFIX_PROGRAMS)
    real = workers.submit(pairs_corpus, work, "tracer-train")
    make = functools.partial(make_corpus, workers=workers, seed=2, notes=True)
    c = distinct_programs(work / "accepted-c-train.jsonl")
    tracer = fixed_programs(work, "tracer-train")
    shares: dict[Path, float] = {
        make(work / "long-tracer", tracer, mix=COURSES, variants=16): 14,
        make(work / "long-courses", c[:4500], mix=COURSES, variants=8): 26,
        make(work / "long-flat", map(flattened, c[4500:]), mix="broad", variants=4): 5,
    }
    repaired.result()
    deepfix = fixed_programs(work, "deepfix-pairs")
    shares[make(work / "long-deepfix", deepfix, mix=COURSES, variants=20)] = 13
    return shares | {real.result(): 1}


def _cpp_corpora(
    data: Path, work: Path, solutions: Path, projects: Sequence[Path], workers: ProcessPoolExecutor
) -> dict[Path, float]:
    translated = start_translator_corpora(data, work, workers, _TRANSLATOR_SLICES)
    make = functools.partial(make_corpus, workers=workers, seed=2, variants=20, notes=True)
    shares: dict[Path, float] = {
        make(work / f"long-cpp-{number}", programs, mix=with_fewer_header_mistakes(mix)): 4.5
        for number, (mix, programs) in enumerate(
            zip(("contest", "llm") * 3, slices(solutions), strict=False)
        )
    }
    functions = functions_for(work / "long-projects", projects, workers)
    shares[make(work / "long-projects", functions, mix=with_fewer_header_mistakes("project"))] = 5
    return shares | {one.result(): 9 / _TRANSLATOR_SLICES for one in translated}


if __name__ == "__main__":
    main()
