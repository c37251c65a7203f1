"""Trains the model in train/shipped, from the public data alone.

    python -m benchmarks.shipped_model DATA WORK

It pre-trains on corrupted programs, lets that model repair students' real programs, and trains on
with those repairs and fresh corpora. It wants a GPU and many cores. The same command resumes.
"""

import argparse
import functools
import subprocess
import sys
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path

import torch
from repairforge.repair import FixOptions, fix_programs, judge_repairs
from repairforge.repair.synthesis.corpus import translator_corpus
from repairforge.repair.synthesis.spoc import read_spoc
from repairforge.schemas.manifest import MANIFEST
from repairforge.schemas.storage import Folder
from repairforge.train import RunOptions, finetune, pretrain
from repairforge.train.checkpoint import WEIGHTS, Model, read_config
from repairforge.train.pairs import corpus_from_pairs
from repairforge.train.predict import SHIPPED

from .split_real import Row, read_rows, split_real, write_rows
from .spoc_split import table_of
from .training_data import distinct_programs, flattened, make_corpus, pool

_PROGRAMS_PER_JOB, _SLICES = 64, 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--steps", type=int, nargs=2, default=(9000, 9000), help="in each round")
    parser.add_argument("--rounds", type=int, choices=(1, 2), default=2)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    if not (work / "tracer-train.jsonl").exists():
        split_real(data, work)
    run = _first_round(data, work, arguments.steps[0])
    if arguments.rounds == 2:
        _repair_real_programs(run, work)
        run = _second_round(run, data, work, arguments.steps[1])
    _export(run, arguments.out)


def _first_round(data: Path, work: Path, steps: int) -> Path:
    if not (work / "first" / WEIGHTS).exists():
        shares = first_corpora(data, work)
        options = _options(list(shares.values()))
        pretrain(list(shares), work / "first-run", "large", options, steps=steps, pseudocode=True)
        _export(work / "first-run", work / "first")
    return work / "first"


def first_corpora(data: Path, work: Path) -> dict[Path, float]:
    c = distinct_programs(work / "accepted-c-train.jsonl", _fixes(work, "tracer-train"))
    cpp = distinct_programs(data / "accepted-cpp.jsonl.gz")
    with pool() as workers:
        translated = _start_translator_corpora(data, work, workers)
        make = functools.partial(make_corpus, workers=workers)
        return {
            make(work / "1-cpp", cpp, mix="broad", variants=10): 16,
            make(work / "1-typed", c, mix="students", variants=30): 36,
            make(work / "1-flat", map(flattened, c), mix="broad", variants=25): 30,
            make(work / "1-paper", c, mix="paper", variants=8): 10,
            **{one.result(): 8 / _SLICES for one in translated},
        }


def _second_round(first: Path, data: Path, work: Path, steps: int) -> Path:
    tracer, deepfix = _fixes(work, "tracer-train"), _fixes(work, "deepfix-pairs")
    c = distinct_programs(work / "accepted-c-train.jsonl", tracer)
    cpp = distinct_programs(data / "accepted-cpp.jsonl.gz")
    with pool() as workers:
        translated = _start_translator_corpora(data, work, workers)
        real = [workers.submit(_pairs, work, name) for name in ("tracer-train", "deepfix-pairs")]
        make = functools.partial(make_corpus, workers=workers, seed=1)
        shares = {
            make(work / "2-cpp", cpp, mix="paper", variants=5): 7,
            make(work / "2-cpp-students", cpp, mix="students", variants=6): 9,
            make(work / "2-typed", c, mix="broad", variants=25): 30,
            make(work / "2-tracer", distinct_programs(tracer), mix="students", variants=60): 10,
            make(work / "2-deepfix", distinct_programs(deepfix), mix="students", variants=60): 28,
            make(work / "2-paper", c, mix="released", variants=6): 7,
            real[0].result(): 0.4,
            real[1].result(): 1.6,
            **{one.result(): 7 / _SLICES for one in translated},
        }
    settings = read_config(Folder.at(first))["run"]
    kept = {name: settings[name] for name in ("batch_size", "weight_decay", "hide_names")}
    options, run = _options(list(shares.values())), work / "second-run"
    finetune(first, list(shares), run, options, steps=steps, learning_rate=1.2e-3, seed=1, **kept)
    return run


def _start_translator_corpora(data: Path, work: Path, workers: Executor) -> list[Future[Path]]:
    """SPoC's training part, in slices, so that it takes no longer than the other corpora."""
    subprocess.run([sys.executable, "-m", "benchmarks.spoc_split", data, work], check=True)
    return [workers.submit(_translator_slice, work, number) for number in range(_SLICES)]


def _translator_slice(work: Path, number: int) -> Path:
    out = work / f"translator-{number}"
    if not (out / MANIFEST).exists():
        table, candidates = out.with_suffix(".tsv"), out.with_suffix(".jsonl")
        programs = list(read_spoc(work / "train.tsv"))[number::_SLICES]
        table.write_text(table_of(programs), encoding="utf-8")
        write_rows(candidates, read_rows(work / "train.jsonl")[number::_SLICES])
        translator_corpus(table, candidates, out, split=(96, 4, 0))
    return out


def _fixes(work: Path, pairs: str) -> Path:
    """The fixed programs of `pairs`, to corrupt: none are more like the real ones."""
    rows = read_rows(work / f"{pairs}.jsonl")
    write_rows(work / f"{pairs}-fixes.jsonl", (row | {"code": row["fixed"]} for row in rows))
    return work / f"{pairs}-fixes.jsonl"


def _pairs(work: Path, name: str) -> Path:
    if not (work / name / MANIFEST).exists():
        corpus_from_pairs(work / f"{name}.jsonl", work / name)
    return work / name


def _repair_real_programs(run: Path, work: Path) -> None:
    if (work / "deepfix-pairs.jsonl").exists():
        return
    rows = read_rows(work / "deepfix-train.jsonl")
    jobs = [rows[at : at + _PROGRAMS_PER_JOB] for at in range(0, len(rows), _PROGRAMS_PER_JOB)]
    with pool() as workers:
        repaired = workers.map(functools.partial(_careful_repairs, run), jobs)
        write_rows(work / "deepfix-pairs.jsonl", (row for job in repaired for row in job))


def _careful_repairs(run: Path, rows: list[Row]) -> list[Row]:
    torch.set_num_threads(1)
    codes = [row["code"] for row in rows]
    repairs = [one.repaired for one in fix_programs(codes, None, FixOptions(model=run, workers=1))]
    judged = zip(rows, repairs, judge_repairs(codes, repairs, workers=1), strict=True)
    return [row | {"fixed": fixed} for row, fixed, verdict in judged if verdict.careful]


def _options(weights: list[float]) -> RunOptions:
    def progress(step: int, steps: int, note: str) -> None:
        if step % 1000 == 0 or step == steps:
            print(f"{step:,}/{steps:,}: {note}", file=sys.stderr)

    notify = functools.partial(print, file=sys.stderr)
    options = RunOptions(weights=weights, save_every=1000, validation_rows=3000)
    return replace(options, progress=progress, notify=notify)


def _export(run: Path, out: Path) -> None:
    """Half precision halves the file."""
    model, folder = Model.load(Folder.at(run)), Folder.at(out)
    model.write_config(folder, read_config(Folder.at(run))["run"])
    model.write_weights(folder, torch.float16)


if __name__ == "__main__":
    main()
