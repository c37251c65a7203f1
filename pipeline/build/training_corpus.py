"""A corpus that is only for training. It is written in one pass, and has no card."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple

from ...files.folder import Folder
from ...files.locks import exclusive
from ...files.outputs import Outputs
from ...schemas import Example, RepairforgeError
from ...schemas.columns import to_table
from ...schemas.manifest import MANIFEST, Manifest, Shard
from .shards import encode_shard

_ROWS_PER_SHARD = 20_000


class ProgramRows(NamedTuple):
    """What became of one program, and its rows."""

    fate: str
    split: str = "train"
    rows: Sequence[Example] = ()


def write_training_corpus(
    folder: Folder, programs: Iterable[ProgramRows], settings: Mapping[str, object]
) -> Manifest:
    """`folder` must be empty, but for the shards of a run that was stopped. No rows, no files."""
    outputs = Outputs("training shards")
    fates, compilers, shards = Counter[str](), set[str](), list[Shard]()
    with exclusive(folder):
        _clear(folder, outputs)
        for family, rows in _batches(programs, fates):
            shard, content = encode_shard(f"{family}-{len(shards):05d}", [to_table(rows)])
            outputs.write(f"{folder.url}/{shard.path}", content)
            shards.append(shard)
            compilers.update(row.compiler for row in rows)
        manifest = Manifest(
            repairforge=version("repairforge"),
            settings=dict(settings),
            inputs={},
            compilers=sorted(compilers),
            counts={"programs": dict(fates.most_common())},
            licenses={},
            shards=shards,
        )
        if shards:
            outputs.require_own(f"{folder.url}/{MANIFEST}")
            folder.write_json(MANIFEST, manifest.to_json())
    return manifest


def listed_fates(manifest: Manifest) -> str:
    fates = manifest.counts["programs"].items()
    return ", ".join(f"{count:,} {fate}" for fate, count in fates) or "no records"


def _clear(folder: Folder, outputs: Outputs) -> None:
    names = [name for name, _ in folder.walk()] if folder.exists() else []
    places = [f"{folder.url}/{name}" for name in names]
    if not all(one.endswith(".parquet") and outputs.is_own(one) for one in places):
        raise RepairforgeError(f"{folder} is not empty. Choose another --out.")
    for place in places:
        outputs.remove(place)


def _batches(
    programs: Iterable[ProgramRows], fates: Counter[str]
) -> Iterator[tuple[str, list[Example]]]:
    """Each shard's rows, with their split and language. Adds each program's fate to `fates`."""
    waiting = defaultdict[str, list[Example]](list)
    for fate, split, rows in programs:
        fates[fate] += 1
        if rows:
            family = f"{split}-{rows[0].language}"
            waiting[family] += rows
            if len(waiting[family]) >= _ROWS_PER_SHARD:
                yield family, waiting.pop(family)
    yield from sorted(waiting.items())
