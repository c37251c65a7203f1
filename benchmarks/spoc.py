"""The paper's Tables 4 and 5 on the `report` part of SPoC's TestW, and a check of the runner.

    python -m benchmarks.spoc_split DATA WORK
    python -m benchmarks.spoc DATA WORK gold|search|single-step

Every verdict is kept in WORK/cache, so the same command resumes.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from repairforge.files.json_lines import write_rows
from repairforge.pipeline.sources.layouts import SPOC_PRELUDE
from repairforge.repair import single_step_accuracy
from repairforge.repair.synthesis import (
    RunOptions,
    SearchOptions,
    SynthesisScores,
    score_synthesis,
    synthesize,
)
from repairforge.repair.synthesis.corpus.writing import translator_corpus
from repairforge.repair.synthesis.inputs.spoc import read_spoc
from repairforge.repair.synthesis.scores import read_results

SEARCHES: dict[str, dict[str, Any]] = {
    "plain": {"strategy": "plain"},
    "mark-down": {"strategy": "mark-down"},
    "no-model": {"beam": 0},
    "model-alone": {"rules": False, "lessons": False},
    "no-pseudocode": {"pseudocode": False},
    "repair": {},
}
_RESAMPLES = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path, help="what benchmarks.spoc_split wrote")
    parser.add_argument("measure", choices=("gold", "search", "single-step"))
    parser.add_argument("--part", choices=("dev", "report"), default="report")
    parser.add_argument("--budget", type=int, default=10)
    parser.add_argument("--limit", type=int, help="take only so many programs, or rows")
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=list(SEARCHES))
    parser.add_argument("--model", type=Path)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    {"gold": _gold, "search": _searches, "single-step": _single_step}[arguments.measure](arguments)


def _gold(arguments: argparse.Namespace) -> None:
    programs = read_spoc(_inputs(arguments)[0])[: arguments.limit]
    codes = {one.id: "".join(f"{line.code}\n" for line in one.lines) for one in programs}
    rows = [{"id": one, "attempts": 1, "program": SPOC_PRELUDE + codes[one]} for one in codes]
    write_rows(out := arguments.work / f"{arguments.part}-gold.jsonl", rows)
    scores = _score(out, arguments)
    print(f"{scores.by_budget[1].correct} of {len(rows)} gold programs pass their hidden tests")
    for name, fate in scores.fates.items():
        if fate != "passed":
            print(name, fate)


def _searches(arguments: argparse.Namespace) -> None:
    shared = {name: getattr(arguments, name) for name in ("budget", "model", "workers")}
    files = (*_inputs(arguments), arguments.data / "spoc/testcases")
    passed: dict[str, set[str]] = {}
    for name in arguments.searches:
        out = arguments.work / f"{arguments.part}-{name}-{arguments.budget}.jsonl"
        options = SearchOptions(cache=arguments.work / "cache", **shared, **SEARCHES[name])
        done = synthesize(*files, out, options, limit=arguments.limit)
        scores = _score(out, arguments)
        print(f"{name}: {done.searched} programs; attempts {dict(done.fates)}")
        for budget, (found, correct) in scores.by_budget.items():
            print(f"  budget {budget}: {correct}; on the public tests {found}")
        problems = {row.id: row.problem for row in read_results(out)}
        ours = {one for one, fate in scores.fates.items() if fate == "passed"}
        for other, theirs in passed.items():
            print(f"  over {other}: {gain(ours, theirs, problems)}", flush=True)
        passed[name] = ours


def gain(ours: set[str], theirs: set[str], problems: dict[str, str]) -> str:
    """With a 95% interval from resampling problems, since one problem's programs are alike."""
    sizes, gains = Counter(problems.values()), Counter(problems[one] for one in ours)
    gains.subtract(problems[one] for one in theirs)
    table = np.array([(gains[problem], size) for problem, size in sizes.items()])
    sums = np.random.default_rng(0).choice(table, (_RESAMPLES, len(table))).sum(axis=1)
    low, high = np.percentile(100 * sums[:, 0] / sums[:, 1], (2.5, 97.5))
    return (
        f"{100 * gains.total() / len(problems):+.1f} points ({low:+.1f} to {high:+.1f}); "
        f"won {len(ours - theirs)}, lost {len(theirs - ours)}"
    )


def _single_step(arguments: argparse.Namespace) -> None:
    corpus = arguments.work / f"{arguments.part}-corpus"
    if not corpus.exists():
        translator_corpus(*_inputs(arguments), corpus, variants=7, split=(0, 0, 100))
    for pseudocode in (False, True):
        localise, baseline, repair = single_step_accuracy(
            corpus, model=arguments.model, limit=arguments.limit, pseudocode=pseudocode
        )
        located = f"localise {localise} (the compiler's line alone {baseline})"
        print(f"{pseudocode=}: {repair.total} rows, {located}, repair {repair}")


def _inputs(arguments: argparse.Namespace) -> tuple[Path, Path]:
    return arguments.work / f"{arguments.part}.tsv", arguments.work / f"{arguments.part}.jsonl"


def _score(results: Path, arguments: argparse.Namespace) -> SynthesisScores:
    options = RunOptions(cache=arguments.work / "cache", workers=arguments.workers)
    return score_synthesis(results, arguments.data / "spoc/testcases", options)


if __name__ == "__main__":
    main()
