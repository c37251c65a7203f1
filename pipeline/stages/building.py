"""The stages that corrupt and compile. Drops pass through each of them untouched."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam

from ...compiler import Compiler, Toolchain
from ...files.folder import Folder
from ...files.outputs import Outputs
from ...perturb import Mix, load_mix
from ...schemas import Drop, Example, Program, content_hash
from ...schemas.columns import to_table
from ..build.filters import drop
from ..build.labeller import Checked
from ..build.labels import Corrupted, corrupt_program, label_variants
from ..build.private_flags import check_without_private_values
from ..build.shards import encode_shard


class CheckPrograms(beam.PTransform):
    """Keeps the programs that compile, for `CorruptPrograms`."""

    def __init__(self, toolchain: Toolchain | None = None) -> None:
        super().__init__()
        self._toolchain = toolchain or Toolchain()

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        return records | beam.ParDo(_Check(self._toolchain))


class CorruptPrograms(beam.PTransform):
    """Draws each checked program's variants, for `CompileVariants`."""

    def __init__(self, variants: int = 50, seed: int = 0, mix: Mix | None = None) -> None:
        super().__init__()
        self._arguments = (mix or load_mix("paper"), variants, seed)

    def expand(self, checked: beam.PCollection) -> beam.PCollection:
        return checked | beam.Map(_corrupt, *self._arguments)


class CompileVariants(beam.PTransform):
    """Gives an `Example` for each variant, and each later state of it, that fails to compile."""

    def __init__(
        self, toolchain: Toolchain | None = None, *, full_diagnostics: bool = False
    ) -> None:
        super().__init__()
        self._toolchain, self._full_diagnostics = toolchain or Toolchain(), full_diagnostics

    def expand(self, corrupted: beam.PCollection) -> beam.PCollection:
        return corrupted | beam.ParDo(_Compile(self._toolchain), self._full_diagnostics)


class WriteExamples(beam.PTransform):
    """Writes examples to `out/data/SPLIT-N.parquet` and gives each `Shard`.

    It shuffles examples, which `build_corpus` avoids, and writes no manifest or card.
    """

    def __init__(
        self, out: str | os.PathLike[str], *, split: str = "train", shards: int = 8
    ) -> None:
        super().__init__()
        self._folder, self._split, self._shards = Folder.at(out), split, shards

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        return (
            records
            | beam.FlatMap(_keyed_by_shard, self._split, self._shards)
            | beam.GroupByKey()
            | beam.Map(_write_shard, self._folder)
        )


class WithCompiler(beam.DoFn):
    """Keeps a worker's compiler servers up from one element to the next."""

    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain

    def setup(self) -> None:
        self.compiler = Compiler(self._toolchain)

    def teardown(self) -> None:
        self.compiler.close()


class _Check(WithCompiler):
    def process(self, record: Any) -> Iterator[Any]:
        yield (
            check_without_private_values(record, self.compiler)
            if isinstance(record, Program)
            else record
        )


class _Compile(WithCompiler):
    def process(self, record: Any, full_diagnostics: bool) -> Iterator[Example | Drop]:
        if not isinstance(record, Corrupted):
            yield record
            return
        labelled = label_variants(record, self.compiler, full_diagnostics=full_diagnostics)
        if isinstance(labelled, Drop):
            yield labelled
        elif labelled.examples:
            yield from labelled.examples
        else:
            yield drop(record.checked.program, "no_broken_variant")


def _corrupt(record: Any, mix: Mix, variants: int, seed: int) -> Any:
    return corrupt_program(record, mix, variants, seed) if isinstance(record, Checked) else record


def _keyed_by_shard(record: Any, split: str, shards: int) -> Iterator[tuple[str, Any]]:
    if isinstance(record, Example):
        yield f"{split}-{int(content_hash(record.correct_code), 16) % shards:05d}", record


def _write_shard(group: tuple[str, Iterable[Any]], folder: Folder) -> Any:
    shard, content = encode_shard(group[0], [to_table(list(group[1]))])
    Outputs("examples").write(f"{folder.url}/{shard.path}", content)
    return shard
