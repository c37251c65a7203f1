"""Splits the public broken programs into a part to fit on and a part to report on.

python benchmarks/split_real.py DATA OUT
"""

import gzip
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

_IS_REPORTED: dict[str, Callable[[dict[str, Any]], bool]] = {
    "deepfix-broken": lambda row: row["fold"] == 2,
    "tracer-pairs": lambda row: int(row["id"].rpartition("-")[2]) % 2 == 1,
}


def main(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name, is_reported in _IS_REPORTED.items():
        with gzip.open(data / f"{name}.jsonl.gz") as stream:
            lines = list(stream)
        for part, wanted in (("fit", False), ("report", True)):
            chosen = [line for line in lines if is_reported(json.loads(line)) == wanted]
            (out / f"{name.partition('-')[0]}-{part}.jsonl").write_bytes(b"".join(chosen))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
