"""Times the judging of C++ answers that are not exact, beside a plain `-O1 -S` of each.

Every answer compiles, which is the slow case. Half are equivalent to the fix and half are not.
Start-up is included, and no compiler is warm.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

from repairforge.compiler import Toolchain
from repairforge.compiler.driver import Driver
from repairforge.files.corpus import Corpus
from repairforge.files.json_lines import write_rows
from repairforge.judge.programs import ROW_COLUMNS, BrokenProgram
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.repair import assess_repairs, corpus_reward
from repairforge.sandbox import available_cores
from repairforge.syntax import code_tokens

from .measure import REPAIRFORGE

Row = dict[str, Any]
_ACCEPTED = Path("../shared/data/accepted-cpp.jsonl.gz")
_PLAIN_PER_CORE = 8


def inexact_answer(fixed: str, rng: Random, *, equivalent: bool) -> str:
    """The fix with one of its whole numbers in brackets, or one larger."""
    numbers = [one for one in code_tokens(fixed) if one.text.isdigit() and not one.in_directive]
    if not numbers:
        return f"{fixed};\n"
    number = rng.choice(numbers)
    new = f"({number.text})" if equivalent else str(int(number.text) + 1)
    return fixed[: number.start] + new + fixed[number.end :]


def compare(rows: Sequence[Row], answers: Sequence[str], folder: Path) -> None:
    driver, cores = Driver(Toolchain(), "cpp"), available_cores()
    units = [
        BrokenProgram.of_row(row).unit(Toolchain()).with_text(answer).with_flags("-O1", "-S", "-o-")
        for row, answer in zip(rows, answers, strict=True)
    ][:: max(len(rows) // (_PLAIN_PER_CORE * cores), 1)]
    with ThreadPoolExecutor(cores) as pool:
        plain = len(units) / _seconds(lambda: list(pool.map(driver.translate, units)))
    print(f"{len(rows)} C++ answers on {cores} cores; plain -O1 -S: {plain:.1f} answers/s")
    columns: Row = {name: [row[name] for row in rows] for name in ROW_COLUMNS}
    write_rows(source := folder / "rows.jsonl", ({n: r[n] for n in ("id", *columns)} for r in rows))
    predicted = ({"id": r["id"], "repaired": one} for r, one in zip(rows, answers, strict=True))
    write_rows(predictions := folder / "predictions.jsonl", predicted)
    ways: dict[str, Callable[[], object]] = {
        "corpus_reward": lambda: corpus_reward(completions=answers, **columns),
        "evaluate, with its baseline": lambda: assess_repairs(source, predictions=predictions),
    }
    for name, work in ways.items():
        rate = len(rows) / _seconds(work)
        print(f"{name}: {rate:.1f} answers/s, {rate / plain:.1f} times plain", flush=True)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="*", help=f"of C++ programs (default: {_ACCEPTED}, else the samples)")
    add("--programs", type=int, default=100)
    add("--answers", type=int, default=200)
    arguments, rng = parser.parse_args(), Random(0)
    sources = arguments.sources or [str(_ACCEPTED)] * _ACCEPTED.exists()
    with tempfile.TemporaryDirectory() as folder:
        options = ["--out", f"{folder}/corpus", "--variants", "4", "--no-near-duplicates"]
        options += ["--limit", str(arguments.programs)] if sources else []
        subprocess.run([*REPAIRFORGE, "corpus", *sources, *options], check=True, stdout=2)
        rows = list(sample_rows(Corpus(f"{folder}/corpus"), arguments.answers, 0, language="cpp"))
        answers = [
            inexact_answer(row["correct_code"], rng, equivalent=at % 2 == 0)
            for at, row in enumerate(rows)
        ]
        compare(rows, answers, Path(folder))


if __name__ == "__main__":
    main()
