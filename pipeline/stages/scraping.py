"""The Codeforces scraper as a Beam source."""

import logging
from collections.abc import Iterator

import apache_beam as beam

from ...files import Place
from ...files.folder import Folder
from ...schemas import Drop, Program, content_hash
from ..sources.codeforces import Query, Site
from ..sources.codeforces.client import BlockedError
from ..sources.codeforces.journal import from_line, to_line
from ..sources.codeforces.submissions import SOURCE, scrape

_log = logging.getLogger(__name__)


class ScrapeCodeforces(beam.PTransform):
    """Gives a `Program` or a `Drop` for each submission. A block ends it with a `blocked` drop.

    The whole query is one element, so one worker makes every request and the rate holds on a
    cluster of any size. What it fetches goes at once to `keep`, a folder or a bucket, from which
    a retry or a later run takes it.
    """

    def __init__(self, query: Query, keep: Place, site: Site | None = None) -> None:
        super().__init__()
        self._query, self._keep, self._site = query, Folder.at(keep), site or Site()

    def expand(self, start: beam.PCollection) -> beam.PCollection:
        return (
            start
            | beam.Create([self._query])
            | beam.FlatMap(_scrape, self._site, self._keep)
            | "Spread" >> beam.Reshuffle()
        )


def _scrape(query: Query, site: Site, keep: Folder) -> Iterator[Program | Drop]:
    def remember(record: Program | Drop) -> None:
        suffix = "jsonl" if isinstance(record, Program) else "hidden"
        keep.write(f"{content_hash(record.id)}.{suffix}", to_line(record))

    names = [name for name in keep.entries() if name.endswith((".jsonl", ".hidden"))]
    stored = filter(None, (from_line(keep.read(name)) for name in names))
    try:
        yield from scrape(query, site, {one.id: one for one in stored}, remember, _log.info)
    except BlockedError as block:
        # A runner would retry a failure, and so knock on the closed door again.
        _log.warning("%s", block)
        yield Drop(SOURCE, "blocked", str(block), SOURCE)
