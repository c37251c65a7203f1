"""What the mixes of real C++ add: one small model and budget, trained with them and with `paper`.

    python -m benchmarks.mix_ablation DATA WORK --solutions FILE

Both corpora are made from the same programs. WORK may be that of `benchmarks.shipped_cpp`, whose
first two corpora it shares. The same command resumes.
"""

import argparse
import functools
from pathlib import Path

from repairforge.train import RunOptions, pretrain

from .shipped_cpp import CPP_VARIANTS, SLICE_MIXES, slices, with_fewer_header_mistakes
from .training_data import make_corpus, pool
from .training_real import print_comparison


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--solutions", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=700)
    arguments = parser.parse_args()
    work, programs = arguments.work, slices(arguments.solutions)[:2]
    with pool() as workers:
        make = functools.partial(make_corpus, workers=workers, variants=CPP_VARIANTS, notes=True)
        corpora = {
            "paper": [make(work / "cpp-paper", [*programs[0], *programs[1]], mix="paper")],
            "contest-and-llm": [
                make(work / f"cpp-{number}", own, mix=with_fewer_header_mistakes(mix))
                for number, (mix, own) in enumerate(zip(SLICE_MIXES, programs, strict=False))
            ],
        }
    options = RunOptions(workers=0, save_every=arguments.steps)
    for name, own in corpora.items():
        pretrain(own, work / name, "small", options, steps=arguments.steps)
    files = [arguments.data / f"{name}-broken.jsonl.gz" for name in ("contest", "model")]
    print_comparison(files, [str(work / name) for name in corpora], "cpp")


if __name__ == "__main__":
    main()
