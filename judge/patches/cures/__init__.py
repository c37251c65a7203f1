"""The breaks that have several sound cures, which differ in their text and not in what they do.

Each function here rewrites the repaired text and the fixed one to the same cure. It acts only where
the true fix itself makes such a cure.
"""

from ...equivalence.versions import Versions
from ...reading import read_program
from .definitions import with_empty_bodies, with_repairs_linkage
from .deprecation import without_forwarders
from .switches import without_idle_cases
from .unused import without_marks

_CURES = (
    without_marks,
    without_idle_cases,
    without_forwarders,
    with_empty_bodies,
    with_repairs_linkage,
)


def with_one_cure(versions: Versions) -> Versions:
    for cure in _CURES:
        programs = (read_program(text, versions.fixed.language) for text in cure(versions))
        versions = Versions(versions.broken, *programs)
    return versions
