"""A standard header that is missing or misspelled, and a missing `std::`."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from ...compiler.kinds import Kind
from ..site import Candidate, Site, line_span
from .library import HEADER_OF, HEADERS, STD_NAMES
from .names import unknown_name

_INCLUDE_LINE = re.compile(r"^[ \t]*#[ \t]*include.*\n", re.MULTILINE)
_USING_STD = re.compile(r"using\s+namespace\s+std\b")
_ATTEMPTED_INCLUDE = re.compile(r"""\s*\#?\s*(\w+)\s*[<("']*([\w\s.,/+]+?)[>)"';\s]*(?=//|/\*|$)""")


def include_header(site: Site) -> Iterator[Candidate]:
    names = [unknown_name(site) or ""]
    if site.kind is Kind.INCOMPLETE_TYPE:
        names += re.findall(r"std::(\w+)", " ".join(site.error.quoted))
    for header in filter(None, map(HEADER_OF[site.language].get, names)):
        if f"<{header}>" not in site.code:
            place = _after_includes(site)
            yield Candidate(place, place, f"#include <{header}>\n", 0.5)


def use_std(site: Site) -> Iterator[Candidate]:
    """With the header too, if that is absent: neither alone would change the error."""
    name = unknown_name(site)
    if site.language != "cpp" or name not in STD_NAMES or _USING_STD.search(site.code):
        return
    place, header = _after_includes(site), f"<{STD_NAMES[name]}>"
    includes = [""] if header in site.code else ["", f"#include {header}\n"]
    for include in includes:
        yield Candidate(place, place, f"{include}using namespace std;\n", 0.7)
        if "std::" in site.code and site.text(site.at) == name:
            yield Candidate(
                place, site.offset, f"{include}{site.code[place : site.offset]}std::", 0.3
            )


def mend_include(site: Site) -> Iterator[Candidate]:
    """`#includ <stdio.h>`, `include<stdio.h>`, `#include <stdoi.h>` and `#include <stdio.h`."""
    start, end = line_span(site.code, site.error.line or 1)
    attempt = _ATTEMPTED_INCLUDE.match(site.code, start, end)
    if attempt and OSA.distance(attempt[1].lower(), "include") <= 2:
        meant = re.sub(r"\s", "", attempt[2]).lower()
        for header in HEADERS[site.language]:
            slips = min(OSA.distance(meant + end, header) for end in ("", ".h"))
            if slips <= 2 or meant == f"{header}.h":
                gap = " " if site.code[attempt.end(1)].isspace() else ""
                last = start + len(attempt[0].rstrip())
                yield Candidate(start, last, f"#include{gap}<{header}>", slips)


def _after_includes(site: Site) -> int:
    return max(
        (line.end() for line in _INCLUDE_LINE.finditer(site.code, 0, site.offset)), default=0
    )


RULES = (include_header, use_std, mend_include)
