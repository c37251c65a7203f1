"""One pass over a corpus, a batch at a time, that counts its rows and keeps a few of them."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ....files.corpus import Corpus
from ....schemas import RepairforgeError
from ....schemas.columns import SCHEMA
from ....schemas.manifest import Shard

Row = dict[str, Any]
_REQUIRED = (
    *("id", "program_id", "language", "broken_code", "error_line", "error_message", "error_class"),
    *("target_line", "target_text", "step", "compiles_after_fix"),
)
_BATCH_ROWS = 2048
# So many examples are kept of each language, module and class, and of repairs on another line.
_KEPT = {"language": 120, "module": 6, "class": 3, "elsewhere": 30}


@dataclass
class Survey:
    """`causes` counts edits on the line to repair; `distances`, that line minus the error's."""

    classes: Counter[tuple[str, str]] = field(default_factory=Counter)
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    causes_reported_in_place: Counter[str] = field(default_factory=Counter)
    distances: Counter[int] = field(default_factory=Counter)
    last_repairs: int = 0
    examples: defaultdict[tuple[str, str], list[Row]] = field(
        default_factory=lambda: defaultdict(list)
    )

    @property
    def compared(self) -> Counter[tuple[str, str]]:
        """The part of `classes` that is set against real errors."""
        return self.classes

    def classes_in(self, *languages: str) -> Counter[str]:
        """The compared rows by error class: those of `languages`, or all."""
        counts: Counter[str] = Counter()
        for (name, language), count in self.compared.items():
            if not languages or language in languages:
                counts[name] += count
        return counts


def survey_corpus(corpus: Corpus, progress: Callable[[int, int], None]) -> Survey:
    survey, shards = Survey(), corpus.shards()
    for done, shard in enumerate(shards, 1):
        for batch in _batches(corpus, shard):
            _add(survey, batch, shard.split)
        progress(done, len(shards))
    return survey


def _batches(corpus: Corpus, shard: Shard) -> Iterator[pa.RecordBatch]:
    """`Corpus.read` would unpack the whole shard, which is some twenty times its stored size."""
    fault = RepairforgeError(f"{shard.path} has other columns or rows than a corpus promises.")
    parquet = pq.ParquetFile(pa.BufferReader(corpus.verified_bytes(shard)))
    if parquet.schema_arrow != SCHEMA or parquet.metadata.num_rows != shard.rows:
        raise fault
    for batch in parquet.iter_batches(_BATCH_ROWS, columns=[*_REQUIRED, "edits"]):
        if any(batch[name].null_count for name in _REQUIRED):
            raise fault
        yield batch


def _add(survey: Survey, batch: pa.RecordBatch, split: str) -> None:
    ids, languages, classes = (batch[one].to_pylist() for one in ("id", "language", "error_class"))
    distances = pc.subtract(batch["target_line"], batch["error_line"]).to_pylist()
    survey.classes.update(zip(classes, languages, strict=True))
    survey.distances.update(distances)
    survey.last_repairs += batch["compiles_after_fix"].true_count

    def offer(at: int, kind: str, name: str) -> None:
        """An id is a hash, so the rows with the smallest are a fair sample."""
        kept = survey.examples[kind, name]
        has_room = len(kept) < _KEPT[kind] or ids[at] < kept[-1]["id"]
        if has_room and all(row["id"] != ids[at] for row in kept):
            row = batch.slice(at, 1).to_pylist()[0] | {"split": split}
            insort(kept, row, key=lambda one: one["id"])
            del kept[_KEPT[kind] :]

    for at in range(len(batch)):
        offer(at, "language", languages[at])
        offer(at, "class", classes[at])
        if distances[at]:
            offer(at, "elsewhere", "")
    for at, module, action in _causes(batch):
        survey.causes[module, action] += 1
        survey.causes_reported_in_place[module] += distances[at] == 0
        offer(at, "module", module)


def _causes(batch: pa.RecordBatch) -> Iterator[tuple[int, str, str]]:
    """The row, module and action of each edit on a line to repair."""
    edits, rows = pc.list_flatten(batch["edits"]), pc.list_parent_indices(batch["edits"])
    is_cause = pc.equal(edits.field("line"), batch["target_line"].take(rows))
    columns = (rows, *(edits.field(name).fill_null("unknown") for name in ("module", "action")))
    return zip(*(column.filter(is_cause).to_pylist() for column in columns), strict=True)
