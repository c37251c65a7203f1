"""The first half of the shipped model's training, from the public data alone.

    python -m benchmarks.shipped_model DATA WORK

It makes the corpora in WORK, and trains WORK/run on them. The same command resumes.
`benchmarks.shipped_cpp` goes on from there.
"""

import argparse
import functools
import subprocess
import sys
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path
from random import Random

from repairforge.pipeline.stages.run_pairs import corpus_from_pairs
from repairforge.repair import FixOptions, fix_programs, judge_repairs
from repairforge.repair.synthesis.corpus.writing import translator_corpus
from repairforge.repair.synthesis.inputs.spoc import read_spoc
from repairforge.schemas import Program
from repairforge.schemas.manifest import MANIFEST
from repairforge.train import RunOptions, pretrain

from .split_real import read_rows, split_unless_done, write_rows
from .spoc_split import table_of
from .training_data import distinct_programs, flattened, make_corpus, pool

_CPP, _SLICES = "accepted-cpp.jsonl.gz", 6
COURSES = str(Path(__file__).with_name("courses.toml"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--preset", default="small")
    parser.add_argument("--steps", type=int, default=10_000)
    arguments = parser.parse_args()
    shares, run = make_corpora(arguments.data, arguments.work), arguments.work / "run"
    options = run_options(list(shares.values()))
    pretrain(list(shares), run, arguments.preset, options, steps=arguments.steps, pseudocode=True)


def make_corpora(data: Path, work: Path) -> dict[Path, float]:
    """Each corpus, with its share of the training rows."""
    split_unless_done(data, work)
    repair_real_programs(work)
    tracer, deepfix = fixed_programs(work, "tracer-train"), fixed_programs(work, "deepfix-pairs")
    c, cpp = distinct_programs(work / "accepted-c-train.jsonl"), distinct_programs(data / _CPP)
    with pool() as workers:
        translated = start_translator_corpora(data, work, workers)
        real = workers.submit(pairs_corpus, work, "tracer-train")
        make = functools.partial(make_corpus, workers=workers)
        return {
            make(work / "c-students", c, mix=COURSES, variants=8): 20,
            make(work / "c-paper", c, mix="paper", variants=3): 7,
            make(work / "c-flat", map(flattened, c), mix="broad", variants=5): 11,
            make(work / "deepfix", deepfix, mix=COURSES, variants=25): 18,
            make(work / "tracer", tracer, mix="broad", variants=30): 9,
            make(work / "cpp-broad", cpp, mix="broad", variants=5): 10,
            make(work / "cpp-paper", cpp, mix="paper", variants=3): 6,
            real.result(): 1,
            **{one.result(): 18 / _SLICES for one in translated},
        }


def start_translator_corpora(
    data: Path, work: Path, workers: Executor, slices: int = _SLICES
) -> list[Future[Path]]:
    """SPoC's training part, in slices, so that it takes no longer than the other corpora."""
    subprocess.run([sys.executable, "-m", "benchmarks.spoc_split", data, work], check=True)
    return [workers.submit(_translator_slice, work, number) for number in range(slices)]


def _translator_slice(work: Path, number: int) -> Path:
    out = work / f"translator-{number}"
    if not (out / MANIFEST).exists():
        table, candidates = out.with_suffix(".tsv"), out.with_suffix(".jsonl")
        programs = list(read_spoc(work / "train.tsv"))[number::_SLICES]
        table.write_text(table_of(programs), encoding="utf-8")
        write_rows(candidates, read_rows(work / "train.jsonl")[number::_SLICES])
        translator_corpus(table, candidates, out, split=(96, 4, 0))
    return out


def fixed_programs(work: Path, pairs: str) -> list[Program]:
    """The fixed programs of `pairs`, to corrupt: none are more like the real ones."""
    rows = read_rows(work / f"{pairs}.jsonl")
    for row in rows:
        row["code"] = row.pop("fixed")  # A row that kept `fixed` would be read as a pair.
    write_rows(work / f"{pairs}-fixes.jsonl", rows)
    return distinct_programs(work / f"{pairs}-fixes.jsonl")


def pairs_corpus(work: Path, name: str) -> Path:
    if not (work / name / MANIFEST).exists():
        corpus_from_pairs(work / f"{name}.jsonl", work / name)
    return work / name


def repair_real_programs(work: Path, limit: int | None = None) -> None:
    """DeepFix's programs come without fixes, so the rules' careful repairs stand in."""
    if (work / "deepfix-pairs.jsonl").exists():
        return
    rows = read_rows(work / "deepfix-train.jsonl")
    rows = Random(0).sample(rows, limit) if limit else rows
    codes = [row["code"] for row in rows]
    repairs = [
        one.repaired
        for one in fix_programs(codes, None, FixOptions(beam=0, workers=1, min_confidence=0))
    ]
    judged = zip(rows, repairs, judge_repairs(codes, repairs, workers=1), strict=True)
    kept = (row | {"fixed": fixed} for row, fixed, verdict in judged if verdict.careful)
    write_rows(work / "deepfix-pairs.jsonl", kept)


def run_options(weights: list[float]) -> RunOptions:
    def progress(step: int, steps: int, note: str) -> None:
        if step % 500 == 0 or step == steps:
            print(f"{step:,}/{steps:,}: {note}", file=sys.stderr)

    notify = functools.partial(print, file=sys.stderr)
    options = RunOptions(weights=weights, workers=0, save_every=500, validation_rows=1000)
    return replace(options, progress=progress, notify=notify)


if __name__ == "__main__":
    main()
