"""Readers of programs."""

from collections.abc import Iterator, Sequence

from ...files import Place
from ...schemas import Drop, Program
from .listing import list_sources
from .options import ReadOptions
from .parts import read_part


def read_programs(
    sources: Sequence[Place], options: ReadOptions | None = None, *, broken: bool = False
) -> Iterator[Program | Drop]:
    """Every record of `sources`, in this process, in order.

    With `broken`, a data set that has verdicts gives the programs that may fail to compile, in
    place of its accepted ones.
    """
    options = options or ReadOptions()
    for listing in list_sources(sources, options):
        for part in listing.parts:
            yield from read_part(part, options, broken=broken)


__all__ = ["ReadOptions"]
