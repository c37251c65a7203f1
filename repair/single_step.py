"""The paper's single-step accuracy: one error, one proposal, no search."""

from itertools import islice
from typing import Any, NamedTuple

from ..files import Place, Progress
from ..files.corpus import Corpus
from ..schemas import Language, RepairforgeError, replace_line
from ..syntax import spellings
from .model import load_predictor
from .rates import Rate

_BATCH = 32


class SingleStep(NamedTuple):
    """How often the best proposal is on the labelled line, and is the labelled repair.

    `localise_baseline` is how often the compiler's own line is the labelled one.
    """

    localise: Rate
    localise_baseline: Rate
    repair: Rate


def single_step_accuracy(
    corpus: Place,
    *,
    model: Place | None = None,
    split: str = "test",
    language: Language | None = None,
    limit: int | None = None,
    seed: int = 0,
    beam: int = 8,
    pseudocode: bool = True,
    progress: Progress | None = None,
) -> SingleStep:
    """Over a split, or a seeded sample of it. Spacing and comments do not count."""
    # Slow to import, and `fix` has no use for it.
    from ..pipeline.corpus.sampling import sample_rows

    stored = Corpus(corpus)
    size = sum(shard.rows for shard in stored.shards(split))
    rows = sample_rows(stored, limit or size, seed, language=language, split=split)
    batch = list(islice(rows, _BATCH))
    if not batch:
        raise no_rows(corpus, split)
    predictor = load_predictor(model)
    from ..train.encoding.queries import Query

    located = reported = repaired = seen = 0
    while batch:
        queries = [Query.of(row if pseudocode else row | {"pseudocode": None}) for row in batch]
        for row, proposals in zip(batch, predictor.propose(queries, beam), strict=True):
            if proposals and proposals[0].line == row["target_line"]:
                located += 1
                repaired += _tokens(row, proposals[0].text) == _tokens(row, row["target_text"])
        seen += len(batch)
        reported += sum(row["error_line"] == row["target_line"] for row in batch)
        if progress:
            progress(seen, min(limit or size, size))
        batch = list(islice(rows, _BATCH))
    return SingleStep(Rate(located, seen), Rate(reported, seen), Rate(repaired, seen))


def no_rows(corpus: Place, split: str) -> RepairforgeError:
    return RepairforgeError(f"{corpus} has no such rows in its {split} split. Try another --split.")


def _tokens(row: dict[str, Any], text: str) -> list[str]:
    """Of the whole program, because a line can begin or end inside a comment."""
    return spellings(replace_line(row["broken_code"], row["target_line"], text))
