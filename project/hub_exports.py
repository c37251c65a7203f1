"""Finds the exports that were loaded from the Hub.

`load_dataset` downloads only an export's rows, and a reward is given only rows. The Hub client's
cache shows which repository and revision they came from.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ..schemas import SPLITS

_LONGEST_ROW = 1 << 23


def exports_from_the_hub() -> Iterator[str]:
    """Each one's folder in the cache, then on the Hub. Other data sets are never asked about."""
    from huggingface_hub import constants  # It is slow to import, and seldom needed.

    for snapshot in sorted(Path(constants.HF_HUB_CACHE).glob("datasets--*/snapshots/*")):
        repository = snapshot.parent.parent.name.replace("--", "/")
        files = (one for split in SPLITS for one in snapshot.rglob(f"{split}.*"))
        for folder in dict.fromkeys(one.parent for one in files if _is_exported(one)):
            yield str(folder)
            inside = folder.relative_to(snapshot).parts
            yield "/".join([f"hf://{repository}@{snapshot.name}", *inside])


def _is_exported(file: Path) -> bool:
    try:
        if file.suffix == ".parquet":
            with pq.ParquetFile(file) as table:
                first = next(table.iter_batches(1, columns=["data_source"])).to_pylist()[0]
            return str(first["data_source"]).startswith("repairforge/")
        with file.open("rb") as lines:
            row = json.loads(lines.readline(_LONGEST_ROW))
        return "context" in row and ("fix_patch" in row or "correct_code" in row)
    except (
        OSError,
        LookupError,
        RecursionError,
        StopIteration,
        TypeError,
        ValueError,
        pa.ArrowException,
    ):
        return False
