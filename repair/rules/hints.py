"""The compiler's own fix-it hints."""

from collections.abc import Iterator, Sequence

from ...compiler.columns import error_offset
from ...compiler.diagnostics import FixIt
from ...schemas import Diagnostic
from ..site import Candidate, Site


def hinted_change(site: Site, fix_its: Sequence[FixIt], cost: float) -> Candidate:
    def offset(line: int, column: int) -> int:
        return error_offset(site.code, Diagnostic(line, column, ""))

    changes = {(offset(*it[:2]), offset(*it[2:4])): it.text for it in fix_its}
    return site.rewrite(changes, cost)


def take_fix_its(site: Site) -> Iterator[Candidate]:
    """A hint often compiles but changes the meaning, so it costs more than other rules."""
    for diagnostic in (site.error, *site.error.notes):
        if diagnostic.fix_its and not diagnostic.fix_its[0].text.lstrip().startswith("#"):
            yield hinted_change(site, diagnostic.fix_its, 2.5)


RULES = (take_fix_its,)
