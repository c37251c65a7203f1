"""The reading of a finished corpus."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..schemas import RepairforgeError
from ..schemas.columns import SCHEMA
from ..schemas.manifest import MANIFEST, WORK, Shard, context_path, parse_manifest
from ..schemas.tasks import HISTORY_COLUMNS, TASK_SCHEMA
from .context import unpack_context
from .folder import Folder


class Corpus:
    """A finished corpus on a disk, in a bucket or on the Hub. It may be a stranger's.

    It must hold `records`: "rows" or "tasks". None takes either.
    """

    def __init__(self, place: str | os.PathLike[str], records: str | None = "rows") -> None:
        self.folder = Folder.at(place)
        if not self.folder.exists(MANIFEST):
            if self.folder.exists(WORK):
                raise RepairforgeError(
                    f"{self.folder} is unfinished. Run the command that began it again."
                )
            raise RepairforgeError(f"{self.folder} is not a corpus: it has no {MANIFEST}.")
        self.manifest = parse_manifest(self.folder.read_json(MANIFEST), f"{self.folder}/{MANIFEST}")
        self.holds_tasks = self.manifest.records == "tasks"
        if records not in (None, self.manifest.records):
            raise RepairforgeError(
                f"{self.folder} holds {self.manifest.records}, and this needs {records}."
            )
        self._schema = TASK_SCHEMA if self.holds_tasks else SCHEMA
        self._headers: dict[str, tuple[str, ...]] = {}

    def shards(self, split: str | None = None) -> list[Shard]:
        return [shard for shard in self.manifest.shards if split in (None, shard.split)]

    def read(self, shard: Shard, columns: Sequence[str] | None = None) -> pa.Table:
        """One shard's rows, after its checksum, schema and row count have been verified."""
        parquet = pq.ParquetFile(pa.BufferReader(self.verified_bytes(shard)))
        schema = parquet.schema_arrow
        absent = [one for one in HISTORY_COLUMNS if self.holds_tasks and one not in schema.names]
        whole = pa.schema([*schema, *map(self._schema.field, absent)])
        if whole != self._schema or parquet.metadata.num_rows != shard.rows:
            raise RepairforgeError(
                f"{shard.path} has other columns or rows than a corpus promises."
            )
        if not absent:
            return parquet.read(columns)
        table = pa.concat_tables([parquet.read(), whole.empty_table()], promote_options="default")
        return table if columns is None else table.select(columns)

    def verified_bytes(self, shard: Shard) -> bytes:
        return self.verified_file(shard.path, shard.sha256)

    def verified_file(self, path: str, sha256: str) -> bytes:
        try:
            content = self.folder.read(path)
        except FileNotFoundError:
            raise RepairforgeError(f"{path} is missing from {self.folder}.") from None
        if hashlib.sha256(content).hexdigest() != sha256:
            raise RepairforgeError(f"{path} does not match its checksum in the manifest.")
        return content

    def context(self, source: str) -> bytes | None:
        """The archive of the headers that the rows of `source` need, if they have one."""
        sha256 = self.manifest.contexts.get(source)
        return None if sha256 is None else self.verified_file(context_path(source), sha256)

    def headers(self, source: str) -> tuple[str, ...]:
        """That archive's folders, unpacked on this machine, as `Unit.headers` takes them."""
        if source not in self._headers:
            archive = self.context(source)
            self._headers[source] = unpack_context(archive, context_path(source)) if archive else ()
        return self._headers[source]

    def verify(self) -> None:
        """Raise unless it has the manifest's shards and headers, unchanged, and no other shard."""
        listed = {shard.path for shard in self.shards()}
        for name in self.folder.entries("data"):
            if name.endswith(".parquet") and f"data/{name}" not in listed:
                raise RepairforgeError(f"data/{name} is not in the manifest.")
        for shard in self.shards():
            self.read(shard, columns=[])
        for source in self.manifest.contexts:
            self.context(source)

    def rows(
        self, split: str | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[dict[str, Any]]:
        for shard in self.shards(split):
            for batch in self.read(shard, columns).to_batches(1024):
                yield from batch.to_pylist()
