"""Times `repairforge corpus` beside plain compiles of the same rows on the same cores."""

import argparse
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from random import Random

from repairforge.compiler import Toolchain
from repairforge.compiler.driver import Driver
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.pipeline.sources import read_programs
from repairforge.sandbox import Limits, available_cores
from repairforge.schemas import Language, Program

from .measure import REPAIRFORGE, measure

_PLAIN = {"c": "gcc -w -std=c99 -pedantic", "cpp": "g++ -std=gnu++17"}
_PROGRAMS: dict[Language, int] = {"c": 2000, "cpp": 300}
_PLAIN_ROWS_PER_CORE = {"c": 500, "cpp": 12}


def plain_rows_per_second(corpus: Corpus, language: Language) -> float:
    """One sandbox holds each core's whole loop, so that starting it is not charged to gcc."""
    cores, driver = available_cores(), Driver(Toolchain(), language)
    sample = sample_rows(corpus, cores * _PLAIN_ROWS_PER_CORE[language], seed=0)
    programs = [row["broken_code"] for row in sample]
    loop = f'for file in *.{language}; do {_PLAIN[language]} "$file" 2>/dev/null; done'

    def compile_share(core: int) -> float:
        with driver.scratch() as folder:
            share = programs[core::cores]
            for number, code in enumerate(share):
                (folder / f"{number}.{language}").write_bytes(code.encode())
            started = time.perf_counter()
            driver.sandbox.run(["/bin/sh", "-c", loop], folder, limits=Limits(seconds=600))
            return len(share) / (time.perf_counter() - started)

    with ThreadPoolExecutor(cores) as pool:
        return sum(pool.map(compile_share, range(cores)))


def compare(programs: list[Program], language: Language, options: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "programs.jsonl"), str(Path(folder, "corpus"))
        source.write_text("".join(json.dumps(asdict(program)) + "\n" for program in programs))
        run = measure(*REPAIRFORGE, "corpus", str(source), "--out", out, *options)
        corpus = Corpus(out)
        rate, plain = corpus.manifest.rows / run.seconds, plain_rows_per_second(corpus, language)
    return (
        f"{language}: {len(programs):,} programs, {corpus.manifest.rows:,} rows in "
        f"{run.seconds:.0f} s: {rate:,.0f} rows/s; plain compiles {plain:.3g} rows/s; "
        f"{rate / plain:.1f} times; peak memory {run.memory()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", help="default: ../shared/data, else the samples")
    parser.add_argument("--language", choices=list(_PROGRAMS))
    parser.add_argument("--mix", default="paper")
    arguments = parser.parse_args()
    sources = arguments.sources or sorted(Path("../shared/data").glob("accepted-*.jsonl.gz"))
    found = [record for record in read_programs(sources) if isinstance(record, Program)]
    for language, count in _PROGRAMS.items():
        programs = [program for program in found if program.language == language]
        if programs and arguments.language in (None, language):
            chosen = Random(0).sample(programs, min(count, len(programs)))
            print(compare(chosen, language, ["--mix", arguments.mix]), flush=True)


if __name__ == "__main__":
    main()
