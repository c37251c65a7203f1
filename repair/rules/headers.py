"""A standard header that is missing or misspelled, and a missing `std::`."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from ...compiler.columns import line_span
from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .library import HEADER_OF, HEADERS, STD_NAMES
from .names import unknown_name

_INCLUDE_LINE = re.compile(r"^[ \t]*#[ \t]*include.*\n", re.MULTILINE)
# Microsoft's and Borland's headers.
_ABSENT = ("conio.h", "stdafx.h", "pch.h", "windows.h", "tchar.h", "intrin.h", "process.h")
_USING_STD = re.compile(r"using\s+namespace\s+std\b")
# `include<stdio.h>`, `#includ "stdio.h>` or `#include (stdio,h);`.
_ATTEMPTED_INCLUDE = re.compile(
    r"""\s*\#?\s*(\w+)\s*[<("']*([\w\s.,/+\\]+?)[>)"';\s]*(?=//|/\*|$)"""
)


def include_header(site: Site) -> Iterator[Candidate]:
    names = [unknown_name(site) or ""]
    if site.kind is Kind.INCOMPLETE_TYPE:
        names += re.findall(r"std::(\w+)", " ".join(site.error.quoted))
    headers = [HEADER_OF[site.language].get(name) for name in names]
    headers += [note.arguments.get("header") for note in site.error.notes]
    for header in filter(None, headers):
        if f"<{header}>" not in site.code:
            place = after_includes(site)
            yield site.cure(Candidate(Edit(place, place, f"#include <{header}>\n"), 0))


def include_everything(site: Site) -> Iterator[Candidate]:
    """A program that was pasted without its first lines."""
    known = HEADER_OF[site.language]
    if unknown_name(site) in known and not site.places("include"):
        used = [token.text for token in site.tokens if token.text in known]
        lines = [f"#include <{header}>\n" for header in sorted({known[name] for name in used})]
        if (
            site.language == "cpp"
            and "std" not in site.code
            and not STD_NAMES.keys().isdisjoint(used)
        ):
            lines.append("using namespace std;\n")
        yield site.cure(Candidate(Edit(0, 0, "".join(lines)), -0.1))


def drop_include(site: Site) -> Iterator[Candidate]:
    """A header of Microsoft's or Borland's, of which nothing is used."""
    if site.kind is Kind.HEADER_NOT_FOUND and site.arguments["name"].lower() in _ABSENT:
        start, end = line_span(site.code, site.error.line or 1)
        yield site.cure(Candidate(Edit(start, min(end + 1, len(site.code)), ""), 0))


def use_std(site: Site) -> Iterator[Candidate]:
    """With the header too, if that is absent: neither alone would change the error."""
    name = unknown_name(site)
    is_std = name in STD_NAMES or site.arguments.get("suggestion") == f"std::{name}"
    if site.language != "cpp" or not name or not is_std or _USING_STD.search(site.code):
        return
    place, header = after_includes(site), f"<{STD_NAMES.get(name, '')}>"
    includes = (
        [""] if name not in STD_NAMES or header in site.code else ["", f"#include {header}\n"]
    )
    bare = [
        site.tokens[at].start
        for at in site.places(name)
        if at >= site.at and site.text(at - 1) not in ("::", ".", "->")
    ]
    for include in includes:
        yield site.cure(Candidate(Edit(place, place, f"{include}using namespace std;\n"), 0.3))
        if "std::" in site.code and site.text(site.at) == name:
            qualified = {(place, place): include} | {(at, at): "std::" for at in bare}
            yield site.cure(site.rewrite(qualified, 0))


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
                cost = 0 if meant == f"{header}.h" else slips
                mended = Candidate(Edit(start, last, f"#include{gap}<{header}>"), cost)
                yield site.cure(mended._replace(cost=cost / 5)) if cost <= 1 else mended


def after_includes(site: Site) -> int:
    return max(
        (line.end() for line in _INCLUDE_LINE.finditer(site.code, 0, site.offset)), default=0
    )


RULES = (include_header, include_everything, drop_include, use_std, mend_include)
