"""The file that holds a split's examples: JSON Lines, or verl's Parquet."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .folder import ExportWriter, split_file

_TEXT = pa.string()
# Rows and tasks have the same types, since verl joins the files that it is given.
_VERL_SCHEMA = pa.schema(
    {
        "data_source": _TEXT,
        "prompt": pa.list_(pa.struct({"role": _TEXT, "content": _TEXT})),
        "ability": _TEXT,
        "reward_model": pa.struct({"style": _TEXT, "ground_truth": _TEXT}),
        "extra_info": pa.struct(
            {
                "id": _TEXT,
                "index": pa.int64(),
                "split": _TEXT,
                "difficulty": _TEXT,
                "license": _TEXT,
            }
        ),
    }
)
_ROWS_IN_GROUP = 2000


class JsonLinesSplits:
    def __init__(self, writer: ExportWriter) -> None:
        self._writer = writer

    def claim(self, split: str) -> None:
        self._writer.claim(split_file(split))

    def add(self, split: str, example: Mapping[str, Any]) -> None:
        self._writer.append(split_file(split), (json.dumps(example) + "\n").encode())

    def finish(self) -> None:
        pass


class VerlSplits:
    """An example is of `rl-chat`. All of it but the prompt becomes `ground_truth`, as JSON."""

    def __init__(self, writer: ExportWriter) -> None:
        self._writer, self._counts = writer, Counter[str]()
        self._waiting = defaultdict[str, list[dict[str, Any]]](list)
        self._files: dict[str, tuple[pq.ParquetWriter, io.BytesIO]] = {}

    def claim(self, split: str) -> None:
        self._writer.claim(f"{split}.parquet")

    def add(self, split: str, example: Mapping[str, Any]) -> None:
        columns = {name: one for name, one in example.items() if name != "prompt"}
        self._waiting[split].append(
            {
                "data_source": f"repairforge/{'tasks' if 'fix_patch' in columns else 'rows'}",
                "prompt": example["prompt"],
                "ability": "code",
                "reward_model": {"style": "rule", "ground_truth": json.dumps(columns)},
                "extra_info": columns | {"index": self._counts[split], "split": split},
            }
        )
        self._counts[split] += 1
        if len(self._waiting[split]) == _ROWS_IN_GROUP:
            self._write_group(split)

    def finish(self) -> None:
        for split in list(self._waiting):
            self._write_group(split)
        for split, (parquet, _) in self._files.items():
            parquet.close()
            self._hand_over(split)

    def _write_group(self, split: str) -> None:
        if split not in self._files:
            buffer = io.BytesIO()
            self._files[split] = pq.ParquetWriter(buffer, _VERL_SCHEMA, compression="zstd"), buffer
        table = pa.Table.from_pylist(self._waiting.pop(split), _VERL_SCHEMA)
        self._files[split][0].write_table(table)
        self._hand_over(split)

    def _hand_over(self, split: str) -> None:
        """Arrow counts its own offsets, so the buffer may be emptied."""
        buffer = self._files[split][1]
        self._writer.append(f"{split}.parquet", buffer.getvalue())
        buffer.seek(0)
        buffer.truncate()


def split_files(format: str, writer: ExportWriter) -> JsonLinesSplits | VerlSplits:
    return VerlSplits(writer) if format == "verl" else JsonLinesSplits(writer)
