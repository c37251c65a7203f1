"""The real names that a wrong one may have been meant for."""

import difflib
from collections.abc import Collection

from rapidfuzz import fuzz, process

SLIP = 0.75  # The likeness from which one name may be a misspelling of another.
_SHORTLIST = 20


def closest(name: str, real: Collection[str], count: int, least_likeness: float) -> list[str]:
    """difflib ranks well, and is too slow for all the names of a long file."""
    shortlist = process.extract(
        name, real, scorer=fuzz.ratio, limit=_SHORTLIST, score_cutoff=least_likeness * 100
    )
    return difflib.get_close_matches(name, [one[0] for one in shortlist], count, least_likeness)
