"""A corpus's manifest, and the reading of a finished corpus."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .columns import SCHEMA
from .errors import RepairforgeError
from .records import SPLITS
from .storage import Folder

FORMAT_VERSION = 1
MANIFEST, WORK = "manifest.json", "_work"
_SHARD_PATH = re.compile(rf"data/({'|'.join(SPLITS)})-[\w-]+\.parquet")


@dataclass(frozen=True, kw_only=True)
class Shard:
    path: str
    split: str
    rows: int
    bytes: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """`counts` has a number for each outcome of each stage; `licenses` counts programs."""

    format_version: int = FORMAT_VERSION
    repairforge: str
    settings: dict[str, Any]
    inputs: dict[str, list[dict[str, str]]]
    compilers: list[str]
    counts: dict[str, dict[str, int]]
    licenses: dict[str, int]
    shards: list[Shard]

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Corpus:
    """A finished corpus on a disk, in a bucket or on the Hub. It may be a stranger's."""

    def __init__(self, place: str | os.PathLike[str]) -> None:
        self.folder = Folder.at(place)
        if not self.folder.exists(MANIFEST):
            if self.folder.exists(WORK):
                raise RepairforgeError(
                    f"{self.folder} is unfinished. Run the same `repairforge corpus` command again."
                )
            raise RepairforgeError(f"{self.folder} is not a corpus: it has no {MANIFEST}.")
        self.manifest = _parse(self.folder.read_json(MANIFEST), f"{self.folder}/{MANIFEST}")

    def shards(self, split: str | None = None) -> list[Shard]:
        return [shard for shard in self.manifest.shards if split in (None, shard.split)]

    def read(self, shard: Shard, columns: Sequence[str] | None = None) -> pa.Table:
        """One shard's rows, after its checksum, schema and row count have been verified."""
        parquet = pq.ParquetFile(pa.BufferReader(self.verified_bytes(shard)))
        if parquet.schema_arrow != SCHEMA or parquet.metadata.num_rows != shard.rows:
            raise RepairforgeError(
                f"{shard.path} has other columns or rows than a corpus promises."
            )
        return parquet.read(columns)

    def verified_bytes(self, shard: Shard) -> bytes:
        try:
            content = self.folder.read(shard.path)
        except FileNotFoundError:
            raise RepairforgeError(f"{shard.path} is missing from {self.folder}.") from None
        if hashlib.sha256(content).hexdigest() != shard.sha256:
            raise RepairforgeError(f"{shard.path} does not match its checksum in the manifest.")
        return content

    def verify(self) -> None:
        """Raise unless `data/` holds the manifest's shards, unchanged, and no others."""
        listed = {shard.path for shard in self.shards()}
        for name in self.folder.entries("data"):
            if name.endswith(".parquet") and f"data/{name}" not in listed:
                raise RepairforgeError(f"data/{name} is not in the manifest.")
        for shard in self.shards():
            self.read(shard, columns=[])

    def rows(
        self, split: str | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[dict[str, Any]]:
        for shard in self.shards(split):
            for batch in self.read(shard, columns).to_batches(1024):
                yield from batch.to_pylist()


def _parse(stored: Any, name: str) -> Manifest:
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise RepairforgeError(
            f"{name} has format version {version}. Upgrade repairforge to read it."
        )
    try:
        shards = [Shard(**shard) for shard in stored["shards"]]
        if version == FORMAT_VERSION and all(map(_is_plausible, shards)):
            return Manifest(**{**stored, "shards": shards})
    except (KeyError, TypeError):
        pass
    raise RepairforgeError(f"{name} is damaged, or is not a repairforge manifest.")


def _is_plausible(shard: Shard) -> bool:
    in_data = _SHARD_PATH.fullmatch(shard.path)
    return bool(
        in_data and in_data[1] == shard.split and type(shard.rows) is int and shard.rows > 0
    )
