"""Puts an invented name in the place of a real one, where an author could have done so."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..syntax.words import RESERVED
from . import changes
from .changes import Change
from .habits import Habits
from .layout import Layout

# Every container has these, so they are known by heart.
_OF_CONTAINERS = re.compile(
    r"(size|value|key|mapped|difference|allocator|element|char)_type"
    r"|(const_)?(reverse_)?(iterator|reference|pointer)|begin|end"
)


def renamings(
    layout: Layout, sites: Iterable[range], options: Callable[[str], tuple[str, ...]]
) -> Iterator[Change]:
    """Each way to put one of its `options` for the name at a site, if that option names nothing."""
    source = layout.source
    habits = Habits(layout.places, is_c=source.language == "c") if source.in_project else None
    for site in sites:
        name = source.text(site.start)
        if habits and (_OF_CONTAINERS.fullmatch(name) or _is_in_sight(layout, site.start)):
            continue
        for other in options(name):
            is_free = other not in layout.places and other not in RESERVED[source.language]
            if is_free and (not habits or habits.could_write(other, name)):
                yield changes.replace(source, site, other)


def _is_in_sight(layout: Layout, at: int) -> bool:
    """Nobody misremembers a name that stands on the same line, or on the one above."""
    tokens = layout.source.tokens
    others = layout.places[tokens[at].text] - {at}
    return any(0 <= tokens[at].line - tokens[other].line <= 1 for other in others)
