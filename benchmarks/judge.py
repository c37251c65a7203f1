"""Times the reward on C++ answers that are not exact, beside a plain `-O1 -S` of each.

Every answer compiles, which is the slow case. Two in three mean what the fix means. Start-up is
included, no compiler is warm, and the time is processor time, that of the compilers included.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import psutil
from repairforge.compiler import Toolchain
from repairforge.compiler.driver import Driver
from repairforge.files.corpus import Corpus
from repairforge.judge.programs import ROW_COLUMNS, BrokenProgram
from repairforge.judge.reading import read_program
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.project.context_references import context_reference
from repairforge.repair import corpus_reward

from .measure import REPAIRFORGE

Row = dict[str, Any]
_ACCEPTED = Path("../shared/data/accepted-cpp.jsonl.gz")
_PLAIN_COMPILES = 8
# Another spelling; one that only the compiler can confirm; and another meaning.
_CHANGES = ("({})", "(1 ? {0} : {0})", "({} + 1)")


def inexact_answer(fixed: str, rng: Random, change: str) -> str | None:
    """The fix with `change` made to a whole number in one of its functions."""
    program = read_program(fixed, "cpp")
    bodies = (range(one.children[0].start, one.end) for one in program.functions)
    numbers = [program.tokens[at] for body in bodies for at in body if program.text(at).isdigit()]
    if not numbers:
        return None
    number = rng.choice(numbers)
    return fixed[: number.start] + change.format(number.text) + fixed[number.end :]


def compare(corpus: Corpus, rows: Sequence[Row], answers: Sequence[str]) -> None:
    driver, step = Driver(Toolchain(), "cpp"), max(len(rows) // _PLAIN_COMPILES, 1)
    programs = (BrokenProgram.of_row(row, corpus.headers(row["source"])) for row in rows[::step])
    units = [
        program.unit(Toolchain()).with_text(answer).with_flags("-O1", "-S", "-o-")
        for program, answer in zip(programs, answers[::step], strict=True)
    ]
    plain = _processor_seconds(lambda: list(map(driver.translate, units))) / len(units)
    archives = {source: corpus.context(source) for source in {row["source"] for row in rows}}
    contexts = {name: context_reference(one) if one else "" for name, one in archives.items()}
    columns: Row = {name: [row[name] for row in rows] for name in ROW_COLUMNS}
    columns |= {"target": ["program"] * len(rows), "context": [contexts[r["source"]] for r in rows]}
    columns["toolchain"] = Toolchain(timeout=60)  # So that a busy machine changes no figure.
    rewards: list[float | None] = []
    ours = _processor_seconds(lambda: rewards.extend(corpus_reward(None, answers, **columns)))
    ours /= len(rows)
    print(f"{len(rows)} C++ answers, {rewards.count(1)} paid; plain -O1 -S: {plain:.3f} s each")
    print(f"corpus_reward: {ours:.3f} s each, {plain / ours:.1f} times as fast")


def _processor_seconds(work: Callable[[], object]) -> float:
    def so_far() -> float:
        total, own = 0.0, psutil.Process()
        for process in (own, *own.children(recursive=True)):
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    started = so_far()
    work()
    return so_far() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="*", help=f"of C++ programs (default: {_ACCEPTED}, else the samples)")
    add("--corpus", help="a finished one, such as a project's, in place of the sources")
    add("--programs", type=int, default=100)
    add("--answers", type=int, default=200)
    add("--per-row", type=int, default=1, help="answers to each row; a GRPO group has 8")
    arguments, rng = parser.parse_args(), Random(0)
    sources = arguments.sources or [str(_ACCEPTED)] * _ACCEPTED.exists()
    with tempfile.TemporaryDirectory() as folder:
        if not arguments.corpus:
            options = ["--out", f"{folder}/corpus", "--variants", "4", "--no-near-duplicates"]
            options += ["--limit", str(arguments.programs)] if sources else []
            subprocess.run([*REPAIRFORGE, "corpus", *sources, *options], check=True, stdout=2)
        corpus = Corpus(arguments.corpus or f"{folder}/corpus")
        answered: dict[str, Row] = {}
        for row in sample_rows(corpus, arguments.answers * 3, 0, language="cpp"):
            for _ in range(arguments.per_row if len(answered) < arguments.answers else 0):
                change = _CHANGES[len(answered) % len(_CHANGES)]
                if answer := inexact_answer(row["correct_code"], rng, change):
                    answered[answer] = row
        compare(corpus, list(answered.values()), list(answered))


if __name__ == "__main__":
    main()
