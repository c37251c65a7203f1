"""Uploads a finished corpus to the Hugging Face Hub."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from ....files.corpus import Corpus
from ....schemas import RepairforgeError
from ....schemas.manifest import MANIFEST, context_path
from ...build.card import UNFINISHED_CARD, render_card

if TYPE_CHECKING:
    from .hub import Dataset

Progress = Callable[[int, int], None]
_CARD = "README.md"
_UPLOADING_CARD = UNFINISHED_CARD.replace("repairforge corpus", "repairforge publish").encode()
_REPO_ID = re.compile(r"(?!.*(--|\.\.|\.git$))\w([\w.-]*\w)?/\w([\w.-]{0,94}\w)?", re.ASCII)
_DATA_FILE = re.compile(r"data/[^/]+\.parquet|context/[^/]+\.tar\.gz")
# The Hub limits the rate of commits, and asks for about 100 files in each. One is held in memory.
_SHARDS_PER_COMMIT, _BYTES_PER_COMMIT = 98, 512 << 20


@dataclass(frozen=True, kw_only=True)
class Publication:
    """`files` has the size of each file of the data set. `url` is None after a dry run."""

    files: dict[str, int]
    unlicensed_programs: int
    url: str | None = None
    uploaded: Sequence[str] = ()
    removed: Sequence[str] = ()
    commits: int = 0


class _DataFile(NamedTuple):
    """A shard, or the archive of a project's headers."""

    path: str
    bytes: int
    sha256: str


def publish_corpus(
    place: str | os.PathLike[str],
    repo_id: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    progress: Progress = lambda done, total: None,
) -> Publication:
    """Make the data set `repo_id` hold this corpus's files, and no other shard or headers.

    A dry run verifies the corpus and contacts no data set. `progress` is told the shards sent.
    """
    if not _REPO_ID.fullmatch(repo_id):
        raise RepairforgeError(f"{repo_id!r} is not a data set's name. Write it as OWNER/NAME.")
    corpus = Corpus(place)
    corpus.verify()
    papers = {_CARD: _card(corpus), MANIFEST: corpus.folder.read(MANIFEST)}
    data = _data_files(corpus)
    sizes = {one.path: one.bytes for one in data}
    planned = Publication(
        files=sizes | {name: len(content) for name, content in papers.items()},
        unlicensed_programs=corpus.manifest.licenses.get("unknown", 0),
    )
    if dry_run:
        return planned
    from .hub import open_dataset

    with open_dataset(repo_id, public=public) as dataset:
        changed = [one for one in data if dataset.files.get(one.path) != one.sha256]
        stale = [name for name in dataset.files if _DATA_FILE.fullmatch(name) and name not in sizes]
        news = [name for name, content in papers.items() if not dataset.holds(name, content)]
        if changed or stale or news:
            _send(dataset, corpus, changed, stale, papers, progress)
    uploaded = [shard.path for shard in changed] + news
    return replace(
        planned, url=dataset.url, uploaded=uploaded, removed=stale, commits=dataset.commits
    )


def _data_files(corpus: Corpus) -> list[_DataFile]:
    headers = [
        _DataFile(context_path(source), len(corpus.context(source) or b""), sha256)
        for source, sha256 in corpus.manifest.contexts.items()
    ]
    return headers + [_DataFile(one.path, one.bytes, one.sha256) for one in corpus.shards()]


def _card(corpus: Corpus) -> bytes:
    """The corpus's own card, with whatever its owner has added."""
    if (about := corpus.folder.entries().get(_CARD)) is None:
        return render_card(corpus.manifest, next(corpus.rows())).encode()
    if about.get("islink"):
        raise RepairforgeError(
            f"{corpus.folder}/{_CARD} is a link, which could publish any file. Make it a copy."
        )
    try:
        return corpus.folder.read(_CARD).decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        raise RepairforgeError(f"{corpus.folder}/{_CARD}: save it as UTF-8.") from None


def _send(
    dataset: "Dataset",
    corpus: Corpus,
    changed: Sequence[_DataFile],
    stale: Sequence[str],
    papers: dict[str, bytes],
    progress: Progress,
) -> None:
    """Between the first commit and the last, the data set refuses to load as a corpus."""
    batches, sent = _batches(changed), 0
    for number, batch in enumerate(batches, 1):
        progress(sent, len(changed))
        added = {shard.path: corpus.verified_file(shard.path, shard.sha256) for shard in batch}
        if number == len(batches):
            dataset.commit(f"Publish {corpus.manifest.rows:,} rows", added | papers, stale)
        else:
            added |= {_CARD: _UPLOADING_CARD} if number == 1 else {}
            withdrawn = [MANIFEST] if number == 1 and MANIFEST in dataset.files else []
            dataset.commit(f"Upload part {number} of {len(batches)}", added, withdrawn)
        sent += len(batch)
    progress(sent, len(changed))


def _batches(shards: Sequence[_DataFile]) -> list[list[_DataFile]]:
    batches: list[list[_DataFile]] = [[]]
    for shard in shards:
        size = shard.bytes + sum(one.bytes for one in batches[-1])
        if batches[-1] and (len(batches[-1]) == _SHARDS_PER_COMMIT or size > _BYTES_PER_COMMIT):
            batches.append([])
        batches[-1].append(shard)
    return batches
