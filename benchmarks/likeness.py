"""How near each mix's errors lie to real ones.

    python -m benchmarks.likeness CORRECT BROKEN... [--mixes paper students] [--language c]

Each mix makes a corpus of CORRECT's programs. Real errors count once for each program.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from repairforge.compiler import Compiler
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.calibrate.trials import class_of
from repairforge.pipeline.corpus.error_mix import read_real_errors
from repairforge.pipeline.corpus.likeness import compare

from .training_data import distinct_programs, make_corpus, pool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("correct", type=Path)
    add("broken", type=Path, nargs="+")
    add("--mixes", nargs="+", default=["paper", "students"])
    add("--language", choices=("c", "cpp"), default="c")
    add("--programs", type=int, default=800)
    add("--variants", type=int, default=4)
    arguments = parser.parse_args()
    language, real = arguments.language, {}
    with Compiler() as compiler:
        for file in arguments.broken:
            errors = read_real_errors([file], None, compiler, class_of=class_of).errors
            real[file.name] = [one for one in errors if one.language == language]
    programs = [one for one in distinct_programs(arguments.correct) if one.language == language]
    print("| Mix | Real errors | Distance | Chance | Coverage |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder, pool() as workers:
        for number, mix in enumerate(arguments.mixes):
            out, chosen = Path(folder, str(number)), programs[: arguments.programs]
            make_corpus(out, chosen, workers, mix=mix, variants=arguments.variants)
            own = Counter(row["error_class"] for row in Corpus(out).rows(columns=["error_class"]))
            for name, errors in real.items():
                found = compare(own, errors)
                distance = "{:.3f} ({:.3f}-{:.3f})".format(found.distance, *found.distance_interval)
                cells = (mix, f"{name}, {len(errors):,}", distance, f"{found.chance:.3f}")
                print(f"| {' | '.join(cells)} | {found.coverage:.1%} |", flush=True)


if __name__ == "__main__":
    main()
