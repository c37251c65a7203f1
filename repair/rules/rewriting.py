"""What the rules that write an expression have in common."""

import re

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .headers import after_includes
from .library import HEADER_OF
from .spans import Span, written

MISMATCHES = (Kind.BAD_CONVERSION, Kind.NO_MATCHING_CALL, Kind.NO_MATCHING_OPERATOR)
OF_OPERATOR = (Kind.INVALID_OPERANDS, Kind.NO_MATCHING_OPERATOR)


def put(site: Site, span: Span, text: str, cost: float) -> Candidate:
    """The cure that has `text` in place of the span."""
    return site.cure(
        Candidate(Edit(site.tokens[span.first].start, site.tokens[span.last].end, text), cost)
    )


def wrap(site: Site, span: Span, before: str, after: str, cost: float) -> Candidate:
    return put(site, span, before + written(site, span) + after, cost)


def std(site: Site) -> str:
    return "" if re.search(r"using\s+namespace\s+std\b", site.code) else "std::"


def mentions(site: Site, text: str) -> bool:
    """Whether a name or type in the message holds `text`."""
    return any(text in quoted for quoted in site.error.quoted)


def with_header(site: Site, change: Candidate, name: str) -> Candidate:
    """The change, and the header of the library's `name` if the program lacks it."""
    headers = [HEADER_OF[language].get(name) for language in (site.language, "c")]
    if any(f"<{header}>" in site.code for header in (*headers, "bits/stdc++.h")):
        return change
    place = min(after_includes(site), change.edit.start)
    texts = {(place, place): f"#include <{headers[0]}>\n"} | change.texts
    return site.rewrite(texts, change.cost)._replace(is_cure=change.is_cure)
