"""The paper's Tables 3, 6 and 7, with every model given the same small budget.

    python -m benchmarks.ablations DATA WORK

The models are `small` without its hints, which would do some of the graph's work. They repair
alone, without the rules. The same command resumes.
"""

import argparse
import functools
import json
import sys
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from repairforge.repair import FixOptions, Rate, fix_programs, judge_repairs, single_step_accuracy
from repairforge.train import RunOptions, finetune, pretrain
from repairforge.train.settings import PRESETS

from .split_real import read_rows, split_unless_done
from .training_data import distinct_programs, flattened, make_corpus, pool

_VARIANTS, _SPLIT, _VALIDATION_ROWS = 12, (85, 15, 0), 1000
_EXTRA = "contests"


class Variant(NamedTuple):
    mix: str = "paper"
    graph: str = "full"
    message: bool = True
    is_pretrained: bool = False


VARIANTS = {
    "base, no message": Variant(graph="none", message=False),
    "base": Variant(graph="none"),
    "graph": Variant(),
    "graph, pre-trained": Variant(is_pretrained=True),
    "graph, code edges": Variant(graph="code"),
    "graph, feedback edges": Variant(graph="feedback"),
    "self-attention": Variant(graph="complete"),
    **{f"graph, mix {mix}": Variant(mix) for mix in ("released", "deepfix", "random", "students")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--batch-size", type=int, default=96)
    parser.add_argument("--accepted", type=int, help="corrupt only so many programs")
    parser.add_argument("--broken", type=int, default=600, help="DeepFix programs to repair")
    arguments = parser.parse_args()
    _make_corpora(arguments)
    print(
        "| Model | Localise | The compiler's line | Repair | DeepFix: compiles | DeepFix: careful |"
        f"\n{'|---' * 6}|"
    )
    with pool() as workers:
        results = workers.map(functools.partial(_measure, arguments), VARIANTS)
        for name, rates in zip(VARIANTS, results, strict=True):
            print(f"| {name} | {' | '.join(map(str, rates))} |", flush=True)


def _make_corpora(arguments: argparse.Namespace) -> None:
    """Students' programs stand for the paper's original data, and contests' for its extra data."""
    work = arguments.work
    split_unless_done(arguments.data, work)
    accepted = distinct_programs(work / "accepted-c-train.jsonl")[: arguments.accepted]
    programs = list(map(flattened, accepted))
    contests = [one for one in programs if one.id.startswith("codeforces")]
    students = [one for one in programs if not one.id.startswith("codeforces")]
    with pool() as workers:
        make = functools.partial(make_corpus, workers=workers, variants=_VARIANTS, split=_SPLIT)
        make(work / _EXTRA, contests, mix="paper")
        for mix in sorted({variant.mix for variant in VARIANTS.values()}):
            make(work / mix, students, mix=mix)


def _measure(arguments: argparse.Namespace, name: str) -> list[Rate]:
    torch.set_num_threads(1)
    work, run = arguments.work, arguments.work / "runs" / "-".join(name.replace(",", "").split())
    stored = run / "results.json"
    if not stored.exists():
        _train(VARIANTS[name], run, arguments)
        rates = [*single_step_accuracy(
            work / "paper", model=run, split="validation", limit=_VALIDATION_ROWS, beam=1
        )]  # fmt: skip
        rows = Random(0).sample(read_rows(work / "deepfix-report.jsonl"), arguments.broken)
        stored.write_text(json.dumps(rates + _full_repair(run, [row["code"] for row in rows])))
        print(f"{name}: {stored.read_text()}", file=sys.stderr)
    return [Rate(*counts) for counts in json.loads(stored.read_text())]


def _train(variant: Variant, run: Path, arguments: argparse.Namespace) -> None:
    """Pre-training takes the first half of the budget."""
    steps = arguments.steps // 2 if variant.is_pretrained else arguments.steps
    options = RunOptions(workers=0, save_every=steps)
    budget: dict[str, Any] = {"steps": steps, "batch_size": arguments.batch_size}
    shape: dict[str, Any] = {"graph": variant.graph, "message": variant.message, "hints": False}
    corpus = arguments.work / variant.mix
    if variant.is_pretrained:
        first = run.with_name(f"{run.name}-first")
        pretrain([arguments.work / _EXTRA], first, "small", options, **budget, **shape)
        metrics = finetune(
            first, [corpus], run, options, **vars(PRESETS["small"].training) | budget
        )
    else:
        metrics = pretrain([corpus], run, "small", options, **budget, **shape)
    print(f"{run.name}: {metrics['train/examples_per_second']:,.0f} rows/s", file=sys.stderr)


def _full_repair(run: Path, codes: list[str]) -> list[Rate]:
    repairs = fix_programs(codes, options=FixOptions(model=run, rules=False, workers=1))
    verdicts = judge_repairs(codes, [one.repaired for one in repairs], workers=1)
    return [
        Rate.of(bool(one.compiles) for one in verdicts),
        Rate.of(bool(one.careful) for one in verdicts),
    ]


if __name__ == "__main__":
    main()
