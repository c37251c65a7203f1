"""Splits the public data into a part to fit on and a part to report on.

    python -m benchmarks.split_real DATA OUT

The students' programs come from few courses, and one student's attempts are much alike. So
whatever resembles a program that is reported on is kept out of all that a model is trained on.
"""

import gzip
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from repairforge.pipeline.build.similarity import band_entries, find_matches, program_key
from repairforge.schemas import Program, normalize_text
from repairforge.syntax import code_tokens

Row = dict[str, Any]
_IS_REPORTED: dict[str, Callable[[Row], bool]] = {
    "deepfix-broken": lambda row: row["fold"] == 2,
    "tracer-pairs": lambda row: int(row["id"].rpartition("-")[2]) % 2 == 1,
}
_THRESHOLD = 0.8
# DeepFix's programs have lost their literals, so all are compared without them.
_LITERALS = ("number", "string", "character")


def split_real(data: Path, out: Path) -> None:
    """Writes `deepfix-` and `tracer-`, each `fit`, `report` and `train`, and `accepted-c-train`.

    `contest-` and `model-` are split by problem, into `fit` and `report`.
    """
    out.mkdir(parents=True, exist_ok=True)
    reported: list[Row] = []
    offered = {"accepted-c": read_rows(data / "accepted-c.jsonl.gz")}
    for file, is_reported in _IS_REPORTED.items():
        name, rows = file.partition("-")[0], read_rows(data / f"{file}.jsonl.gz")
        offered[name] = [row for row in rows if not is_reported(row)]
        write_rows(out / f"{name}-fit.jsonl", offered[name])
        write_rows(out / f"{name}-report.jsonl", filter(is_reported, rows))
        reported += filter(is_reported, rows)
    for name in ("contest", "model"):
        rows = read_rows(data / f"{name}-broken.jsonl.gz")
        for parity, part in enumerate(("fit", "report")):
            chosen = (row for row in rows if int(row["problem"], 16) % 2 == parity)
            write_rows(out / f"{name}-{part}.jsonl", chosen)
    benchmarks = [entry for row in reported for entry in _entries(_bare(row), is_benchmark=True)]
    for name, rows in offered.items():
        kept = _unlike(rows, benchmarks)
        write_rows(out / f"{name}-train.jsonl", kept)
        print(f"{name}: {len(rows) - len(kept):,} of {len(rows):,} resemble a reported program")


def split_unless_done(data: Path, out: Path) -> None:
    if not (out / "tracer-train.jsonl").exists():
        split_real(data, out)


def read_rows(file: Path) -> list[Row]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as lines:
        return list(map(json.loads, lines))


def write_rows(file: Path, rows: Iterable[Row]) -> None:
    unfinished = file.with_suffix(".unfinished")
    unfinished.write_text("".join(json.dumps(row) + "\n" for row in rows))
    unfinished.replace(file)


def _unlike(rows: Sequence[Row], benchmarks: Sequence[bytes]) -> list[Row]:
    programs = list(map(_bare, rows))
    entries = [*benchmarks, *(entry for one in programs for entry in _entries(one))]
    alike = dict(find_matches(entries, _THRESHOLD, within_input=False))
    return [row for row, one in zip(rows, programs, strict=True) if program_key(one) not in alike]


def _entries(program: Program, *, is_benchmark: bool = False) -> list[bytes]:
    return [entry for _, entry in band_entries(program, _THRESHOLD, is_benchmark=is_benchmark)]


def _bare(row: Row) -> Program:
    tokens = code_tokens(normalize_text(row.get("fixed") or row["code"]))
    words = ("0" if one.kind in _LITERALS else one.text for one in tokens if not one.in_directive)
    return Program(id=row["id"], code=" ".join(words), language="c")


if __name__ == "__main__":
    split_real(*map(Path, sys.argv[1:]))
