"""Arrays, used as if they were values or knew their own size."""

import re
from collections.abc import Iterator
from itertools import product

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...syntax.words import BASIC_TYPES
from ..site import Candidate, Site
from .rewriting import MISMATCHES, mentions, put, with_header
from .spans import (
    Span,
    arguments,
    calls,
    declarations_of,
    declared_at,
    function_around,
    operand_to,
    statement_end,
    statement_start,
    written,
)

# The end of a parameter: `**grid`, `grid[][]` or `grid[9][]`.
_MATRIX = re.compile(r"\s*(?:\*\s*\*\s*(\w+)?|(\w+)\s*\[\w*\](?:\s*\[\s*\])+)$")


def copy_into_array(site: Site) -> Iterator[Candidate]:
    """`name = "text";` and `b = a;`."""
    if site.kind is not Kind.ARRAY_ASSIGNED:
        return
    for index in (at for at in site.nearby() if site.text(at) == "="):
        target, end = operand_to(site, index - 1), statement_end(site, index)
        if not target or not end or end == index + 1 or site.text(index + 1) == "{":
            continue
        name, value = written(site, target), written(site, Span(index + 1, end - 1))
        whole, given = Span(target.first, end - 1), f"{name}{site.comma}{value}"
        is_text = re.search(rf"\bchar\b[^;()]*\b{re.escape(site.text(index - 1))}\s*\[", site.code)
        if site.is_a(index + 1, "string") or (is_text and not site.is_a(index + 1, "character")):
            change = put(site, whole, f"strcpy({given})", 0 if value[0] == '"' else 1)
            yield with_header(site, change, "strcpy")
        elif value.isidentifier() and _bounds(site, index + 1):
            change = put(site, whole, f"memcpy({given}{site.comma}sizeof {name})", 0.5)
            yield with_header(site, change, "memcpy")


def _bounds(site: Site, name: int) -> list[str]:
    """Each `[...]` in the declaration of the name at `name`."""
    bounds, index = [], declared_at(site, name) + 1
    while site.text(index) == "[" and index in site.partners:
        bounds.append(written(site, Span(index, site.partners[index])))
        index = site.partners[index] + 1
    return bounds


def initialize_at_declaration(site: Site) -> Iterator[Candidate]:
    """`int a[2]; a = {1, 2};`."""
    for index in site.nearby():
        if (site.text(index), site.text(index + 1)) == ("=", "{") and abs(index - site.at) <= 1:
            target = operand_to(site, index - 1)
            if target and site.text(target.first - 1) == ";":
                declared = operand_to(site, target.first - 2)
                is_array = site.text(target.first - 2) == "]"
                if declared and is_array and declared.first == declared_at(site, target.first):
                    start, end = site.tokens[declared.last].end, site.tokens[target.last].end
                    yield site.cure(Candidate(Edit(start, end, ""), 0))


def assign_compound(site: Site) -> Iterator[Candidate]:
    """`p = {1, 2};` in C, where `p` is a struct."""
    if site.language == "c" and (site.text(site.at - 1), site.text(site.at)) == ("=", "{"):
        for index in site.places(site.text(site.at - 2))[:1]:
            first = index - 1 - (site.text(index - 2) == "struct")
            if first >= 0 and site.is_a(index - 1, "word") and site.text(index + 1) in ";=,":
                yield site.cure(
                    site.prepend(site.at, f"({written(site, Span(first, index - 1))})", 0)
                )


def brace_zero(site: Site) -> Iterator[Candidate]:
    """`int a[5] = 0;`."""
    for index in (
        site.nearby() if site.kind in (Kind.OTHER, Kind.VARIABLE_ARRAY_INITIALIZED) else ()
    ):
        target = operand_to(site, index - 1) if site.text(index - 1) == "]" else None
        is_zero = site.text(index) + site.text(index + 1) == "=0"
        if is_zero and target and declared_at(site, target.first) == target.first:
            yield site.cure(site.replace({index + 1: "{0}"}, 0))


def clear_variable_array(site: Site) -> Iterator[Candidate]:
    """`int a[n] = {0};` and `int a[n] = 0;`."""
    if site.kind is not Kind.VARIABLE_ARRAY_INITIALIZED:
        return
    for index in (at for at in site.nearby() if site.text(at) == "="):
        target, closer = operand_to(site, index - 1), site.partners.get(index + 1, index + 1)
        is_zero = set(map(site.text, range(index + 1, closer + 1))) <= {"{", "}", "0"}
        end = statement_end(site, index)
        if target and site.text(target.last) == "]" and is_zero and end:
            name, after = site.text(target.first), site.tokens[end].end
            call = f" memset({site.comma.join((name, '0', f'sizeof {name}'))});"
            texts = {
                (site.tokens[target.last].end, site.tokens[closer].end): "",
                (after, after): call,
            }
            yield with_header(site, site.cure(site.rewrite(texts, 0)), "memset")


def bound_parameter(site: Site) -> Iterator[Candidate]:
    """`int grid[][]` or `int **grid` for a matrix, whose bounds its caller has."""
    if site.kind is Kind.MISSING_BOUND:
        names = calls(site)
    else:
        names = calls(site)[:1] if site.kind in MISMATCHES else []
    for name in names:
        heads, texts = declarations_of(site, name), {}
        callers = [at + 1 for at in site.places(site.text(name)) if at + 1 not in heads]
        for head, caller in product(heads, callers[:1]):
            for taken, given in zip(arguments(site, head), arguments(site, caller), strict=False):
                found = _MATRIX.search(written(site, taken))
                if (
                    found
                    and given.first == given.last
                    and (inner := _bounds(site, given.first)[1:])
                ):
                    start = site.tokens[taken.first].start
                    text = f" {found[1] or found[2] or ''}[]{''.join(inner)}"
                    texts[start + found.start(), start + found.end()] = text
        if texts:
            yield site.cure(site.rewrite(texts, 0))


def measure_array(site: Site) -> Iterator[Candidate]:
    """`a.size()` and `a.length`, of an array that is no parameter."""
    for index in site.nearby() if site.kind is Kind.NOT_A_STRUCT else ():
        member, name = site.text(index + 2), site.text(index)
        if site.text(index + 1) != "." or not site.is_a(index, "word") or not _bounds(site, index):
            continue
        whole = Span(index, index + 2 + 2 * (site.text(index + 3) + site.text(index + 4) == "()"))
        if site.language == "cpp" and member in ("size", "length", "begin", "end"):
            call = f"std::{member.replace('length', 'size')}({name})"
            is_text = member[0] in "sl" and mentions(site, "char [")
            change = put(site, whole, f"strlen({name})" if is_text else call, 0)
            yield with_header(site, change, "strlen") if is_text else change
        elif member in ("size", "length") and function_around(site, declared_at(site, index)):
            yield put(site, whole, f"(int)(sizeof {name} / sizeof {name}[0])", 0.3)


def write_array_as_in_c(site: Site) -> Iterator[Candidate]:
    """`int[] a` and `= [1, 2]`."""
    for index in (at for at in site.nearby() if site.text(at) == "[" and at in site.partners):
        closer = site.partners[index]
        if site.text(index - 1) in BASIC_TYPES and site.is_a(closer + 1, "word"):
            moved = f" {site.text(closer + 1)}{written(site, Span(index, closer))}"
            yield put(site, Span(index, closer + 1), moved, 0)
        elif site.text(index - 1) == "=" and site.text(closer + 1) == ";":
            braces = {"[": "{", "]": "}"}
            inside = (at for at in range(index, closer + 1) if site.text(at) in braces)
            yield site.cure(site.replace({at: braces[site.text(at)] for at in inside}, 0))


def make_bound_constant(site: Site) -> Iterator[Candidate]:
    """`int n = 100; int a[n];` outside a function."""
    if site.kind not in (Kind.NOT_CONSTANT, Kind.VARIABLE_BOUND):
        return
    for name in dict.fromkeys(site.text(at) for at in site.nearby() if site.is_a(at, "word")):
        index = site.places(name)[0]
        first = statement_start(site, index)
        if site.text(index + 1) != "=" or first == index or index >= site.nearby().stop:
            continue
        if site.language == "cpp":
            yield site.cure(site.prepend(first, "const ", 0.1))
        elif site.text(index + 3) == ";" and site.text(index - 1) == "int":
            start, end = site.tokens[first].start, site.tokens[index + 3].end
            yield site.cure(
                Candidate(Edit(start, end, f"enum {{ {name} = {site.text(index + 2)} }};"), 0.3)
            )


RULES = (
    *(copy_into_array, initialize_at_declaration, assign_compound),
    *(brace_zero, clear_variable_array, bound_parameter),
    *(measure_array, write_array_as_in_c, make_bound_constant),
)
