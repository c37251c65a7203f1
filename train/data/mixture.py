"""The corpora of one run, and each one's share of it."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...compiler import Toolchain
from ...files.corpus import Corpus
from ...files.folder import Folder
from ...pipeline.stages.run_pairs import corpus_from_pairs
from ...schemas import RepairforgeError, content_hash
from ..encoding.arrays import Arrays, collate
from ..encoding.examples import Codec
from ..encoding.notes import notes_in
from ..encoding.queries import NOTES_COLUMN
from ..encoding.vocabulary import MARKS, Vocabulary
from ..settings import ModelSettings
from .rows import Rows
from .shard_cache import CachedCorpus
from .stream import columns_for, labelled_rows

_ROWS_FOR_VOCABULARY, _PLACES_FOR_VOCABULARY = 10_000, 128


class Validation(NamedTuple):
    """`baseline` is the share of the rows whose repair is on the line that the compiler names."""

    batches: list[Arrays]
    baseline: float


@dataclass(frozen=True)
class Mixture:
    corpora: Sequence[Corpus]
    training: Sequence[Rows]
    shares: Sequence[float]

    @classmethod
    def open(
        cls,
        places: Sequence[str | os.PathLike[str]],
        weights: Sequence[float] | None,
        scratch: str,
        toolchain: Toolchain,
        notify: Callable[[str], None],
        *,
        seed: int = 0,
        cache_bytes: int = 0,
    ) -> "Mixture":
        """A place that is a file holds real pairs, which become a corpus under `scratch`."""
        if not places:
            raise RepairforgeError("Name at least one corpus.")
        if weights is not None and not (
            len(weights) == len(places) and min(weights) >= 0 and 0 < sum(weights) < math.inf
        ):
            raise RepairforgeError(
                f"--weights takes {len(places)} numbers here, one for each corpus: "
                "none below 0, and not all 0."
            )
        corpora: list[Corpus] = []
        for index, place in enumerate(places):
            if (folder := Folder.at(place)).filesystem.isfile(folder.path()):
                made = os.path.join(scratch, str(index))
                counts = corpus_from_pairs(place, made, toolchain).counts["programs"]
                notify(f"{folder}: " + ", ".join(f"{n:,} {fate}" for fate, n in counts.items()))
                corpora.append(Corpus(made))
            else:
                corpora.append(CachedCorpus(place, cache_bytes))
        training = [Rows(corpus, "train", seed) for corpus in corpora]
        for place, rows in zip(places, training, strict=True):
            if not rows:
                raise RepairforgeError(
                    f"{Folder.at(place)} has no training rows. Make it from more programs, "
                    "or with --split 100/0/0."
                )
        weights = weights or [len(rows) for rows in training]
        return cls(corpora, training, [weight / sum(weights) for weight in weights])

    @property
    def rows(self) -> int:
        return sum(map(len, self.training))

    def describe(self) -> dict[str, Any]:
        """The corpora by content, so that a run can move to another machine."""
        described = [
            {"rows": len(rows), "hash": content_hash(*(one.sha256 for one in corpus.shards()))}
            for corpus, rows in zip(self.corpora, self.training, strict=True)
        ]
        return {"corpora": described, "weights": list(self.shares)}

    def vocabulary(self, settings: ModelSettings, known: Vocabulary | None = None) -> Vocabulary:
        """The words of `known` keep their numbers."""
        programs: dict[str, None] = {}
        messages: list[str] = []
        pseudocode: list[str] = []
        columns: tuple[str, ...] = ("correct_code", "language", "error_message", "pseudocode")
        columns += (NOTES_COLUMN,) * settings.notes
        for rows in self.training:
            for row in rows.sample(_ROWS_FOR_VOCABULARY, columns, _PLACES_FOR_VOCABULARY):
                programs[row["correct_code"]] = None
                messages.append(row["error_message"])
                notes = notes_in(row.get(NOTES_COLUMN), row["language"])
                messages += (note.message for note in notes if note.line)
                pseudocode += row["pseudocode"] or () if settings.pseudocode else ()
        first = known.words if known else MARKS
        told = dict.fromkeys(pseudocode)
        return Vocabulary.count(programs, messages, told, settings.words, first)

    def validation(self, codec: Codec, count: int, batch_size: int) -> Validation:
        """Batches of about `count` validation rows, from each corpus by its share."""
        columns = columns_for(codec)
        rows = [
            row
            for corpus, share in zip(self.corpora, self.shares, strict=True)
            for row in Rows(corpus, "validation").sample(math.ceil(count * share), columns)
        ]
        labelled = labelled_rows(codec, rows)
        examples = [example for _, example in labelled]
        starts = range(0, len(examples), batch_size)
        on_named_line = sum(row["error_line"] == row["target_line"] for row, _ in labelled)
        return Validation(
            [collate(examples[at : at + batch_size]) for at in starts],
            on_named_line / max(len(labelled), 1),
        )
