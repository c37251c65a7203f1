"""Uploads a finished corpus to the Hugging Face Hub."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from ....files import Place, Progress
from ....files.corpus import Corpus
from ....schemas import RepairforgeError
from ....schemas.manifest import MANIFEST, context_path
from ...build.card import render_card
from .contents import CARD, read_contents
from .ownership import (
    DATA_FILE,
    EARLIER_COMMIT,
    LAST_COMMIT,
    checksums,
    require_no_earlier_corpus,
    require_own,
    uploading_card,
)

if TYPE_CHECKING:
    from .hub import Dataset

_REPO_ID = re.compile(r"(?!.*(--|\.\.|\.git$))\w([\w.-]*\w)?/\w([\w.-]{0,94}\w)?", re.ASCII)
# The Hub limits the rate of commits, and asks for about 100 files in each. One is held in memory.
_SHARDS_PER_COMMIT, _BYTES_PER_COMMIT = 98, 512 << 20


@dataclass(frozen=True, kw_only=True)
class Publication:
    """`url` is None until something is sent, and so after a dry run.

    `files` has the size of each file of the data set, and `packed` that of each file inside each
    of its archives. `macros` has the names that its commands define.
    """

    files: dict[str, int]
    packed: dict[str, dict[str, int]]
    macros: list[str]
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
    place: Place,
    repo_id: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    progress: Progress = lambda done, total: None,
    not_secret: Sequence[str] = (),
    announce: Callable[[Publication], None] = lambda planned: None,
) -> Publication:
    """Make the data set `repo_id` hold this corpus's files, and no other shard or headers.

    `announce` is told what is about to be sent. Then a value that looks like a credential stops
    everything, unless it is at a place that `not_secret` names. A dry run goes that far, and
    contacts no data set. `progress` is told the shards sent.
    """
    if not _REPO_ID.fullmatch(repo_id):
        raise RepairforgeError(f"{repo_id!r} is not a data set's name. Write it as OWNER/NAME.")
    corpus = Corpus(place, records=None)
    corpus.verify()
    papers = {CARD: _card(corpus), MANIFEST: corpus.folder.read(MANIFEST)}
    data = _data_files(corpus)
    sizes = {one.path: one.bytes for one in data}
    contents = read_contents(corpus, papers[CARD].decode())
    planned = Publication(
        files=sizes | {name: len(content) for name, content in papers.items()},
        packed={
            archive: {contents.hidden(name): size for name, size in files.items()}
            for archive, files in contents.packed.items()
        },
        macros=sorted(map(contents.hidden, contents.macros)),
        unlicensed_programs=corpus.manifest.licenses.get("unknown", 0),
    )
    announce(planned)
    contents.require_nothing_private(not_secret)
    if dry_run:
        return planned
    from .hub import open_dataset

    with open_dataset(repo_id, public=public) as (dataset, turns_public):
        require_own(dataset, checksums(corpus.manifest), papers[CARD])
        if turns_public:
            require_no_earlier_corpus(dataset, checksums(corpus.manifest))
        changed = [one for one in data if dataset.sha256(one.path) != one.sha256]
        stale = [name for name in dataset.files if DATA_FILE.fullmatch(name) and name not in sizes]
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
    if (about := corpus.folder.entries().get(CARD)) is None:
        return render_card(corpus.manifest, next(corpus.rows())).encode()
    if about.get("islink"):
        raise RepairforgeError(
            f"{corpus.folder}/{CARD} is a link, which could publish any file. Make it a copy."
        )
    try:
        return corpus.folder.read(CARD).decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        raise RepairforgeError(f"{corpus.folder}/{CARD}: save it as UTF-8.") from None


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
            dataset.commit(LAST_COMMIT.format(rows=corpus.manifest.rows), added | papers, stale)
        else:
            withdrawn = [MANIFEST] if number == 1 and MANIFEST in dataset.files else []
            title = EARLIER_COMMIT.format(number=number, count=len(batches))
            dataset.commit(title, added | {CARD: uploading_card()}, withdrawn)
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
