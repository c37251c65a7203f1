"""Readers of programs."""

from collections.abc import Iterator, Sequence

from ...files import Place
from ...schemas import Drop, Program
from .listing import list_sources
from .options import ReadOptions
from .parts import read_part


def read_programs(
    sources: Sequence[Place], options: ReadOptions | None = None
) -> Iterator[Program | Drop]:
    """Every record of `sources`, in this process, in order."""
    options = options or ReadOptions()
    for listing in list_sources(sources, options):
        for part in listing.parts:
            yield from read_part(part, options)


__all__ = ["ReadOptions", "read_programs"]
