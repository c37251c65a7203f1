"""Split SPoC's TestW by problem into parts to train on, to tune the search on, and to report on.

    python -m benchmarks.spoc_split ../shared/data OUT

`report` holds the problems that are in no file of accepted programs, so that pre-training has not
seen them either. Each part is a table, NAME.tsv, and its candidates, NAME.jsonl.
"""

import argparse
import json
from pathlib import Path

from repairforge.pipeline.sources.layouts import SPOC_COLUMNS
from repairforge.repair.synthesis.inputs.candidates import records
from repairforge.repair.synthesis.inputs.spoc import Annotated, read_spoc
from repairforge.schemas import content_hash

_DEV_PROGRAMS = 150


def split(programs: list[Annotated], seen: set[str]) -> dict[str, list[Annotated]]:
    """Within a part the order is by a hash, so that its first N programs are a fair sample."""
    shuffled = sorted(programs, key=lambda one: content_hash(one.id))
    fit = [one for one in shuffled if f"codeforces/{one.problem}" in seen]
    by_problem = sorted(fit, key=lambda one: content_hash(one.problem))
    held_out = {one.problem for one in by_problem[:_DEV_PROGRAMS]}
    return {
        "train": [one for one in fit if one.problem not in held_out],
        "dev": [one for one in fit if one.problem in held_out],
        "report": [one for one in shuffled if f"codeforces/{one.problem}" not in seen],
    }


def table_of(programs: list[Annotated]) -> str:
    rows = [SPOC_COLUMNS]
    for program in programs:
        submission, problem, worker = program.id.split("-")
        for number, (text, code, indent) in enumerate(program.lines):
            rows.append((text, code, worker, problem, submission, str(number), str(indent)))
    return "".join("\t".join(row) + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    data, out = arguments.data, arguments.out
    seen = {row["problem"] for file in data.glob("accepted-*.jsonl.gz") for _, row in records(file)}
    candidates = {row["id"]: row for _, row in records(data / "spoc/testw-candidates.jsonl.gz")}
    programs = [one for one in read_spoc(data / "spoc/spoc-testw.tsv") if one.id in candidates]
    out.mkdir(parents=True, exist_ok=True)
    for name, part in split(programs, seen).items():
        (out / f"{name}.tsv").write_text(table_of(part), encoding="utf-8")
        lines = (json.dumps(candidates[one.id]) + "\n" for one in part)
        (out / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{name}: {len(part):,} programs of {len({one.problem for one in part})} problems")


if __name__ == "__main__":
    main()
