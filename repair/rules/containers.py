"""The standard containers and algorithms, used as another library's would be."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .rewriting import MISMATCHES, OF_OPERATOR, mentions, put, std, with_header, wrap
from .spans import (
    Span,
    arguments,
    calls,
    operand_to,
    statement_start,
    written,
)

# The same job under its name in other containers and other languages.
_SYNONYMS = (
    ("size", "length", "len"),
    ("front", "top", "peek"),
    ("push_back", "push", "insert", "add", "append"),
    ("pop_back", "pop"),
    ("empty", "isEmpty"),
    ("substr", "substring"),
    ("erase", "remove"),
)
_OF_RANGE = ("sort", "stable_sort", "reverse", "max_element", "min_element", "unique")
_GIVE_ITERATORS = ("max_element", "min_element")


def call_method(site: Site) -> Iterator[Candidate]:
    """`v.size` for `v.size()`."""
    if site.language == "cpp" and site.kind in (Kind.UNCALLED_METHOD, *OF_OPERATOR, *MISMATCHES):
        is_overload = mentions(site, "overloaded function") or site.kind is Kind.UNCALLED_METHOD
        for index in site.nearby() if is_overload else ():
            if site.text(index - 1) in (".", "->") and site.text(index + 1) != "(":
                yield site.cure(site.append(index, "()", 0))


def read_field(site: Site) -> Iterator[Candidate]:
    """`p.first()`."""
    if site.kind is Kind.NOT_CALLABLE:
        for name in calls(site):
            if site.text(name - 1) in (".", "->") and site.text(name + 2) == ")":
                yield site.cure(site.remove(name + 1, name + 2, 0.02 * abs(name - site.at)))


def use_own_method(site: Site) -> Iterator[Candidate]:
    """`top` on a queue, `length` on a vector."""
    if site.kind is Kind.NO_MEMBER and "std::" in site.arguments["type"]:
        name = site.arguments["name"]
        for index in (at for at in site.nearby() if site.text(at) == name):
            for synonyms in (group for group in _SYNONYMS if name in group):
                for rank, other in enumerate(synonyms[:3]):
                    yield site.cure(site.replace({index: other}, 0.2 + 0.1 * rank))
    elif site.kind is Kind.NO_MATCHING_CALL and mentions(site, "append"):
        yield from (put(site, Span(at, at), "push_back", 0.2) for at in calls(site, "append")[:1])


def pass_range(site: Site) -> Iterator[Candidate]:
    """`sort(v)`, `sort(v, v + n)`, `sort` on a list, and `v.find(x)`."""
    if site.kind is Kind.NO_MEMBER and "std::" in site.arguments["type"]:
        for name in calls(site, "find", "count", *_OF_RANGE)[:1]:
            if site.text(name - 1) == "." and (owner := operand_to(site, name - 2)):
                rest = site.comma * (site.text(name + 2) != ")")
                call = f"{std(site)}{site.text(name)}({_range(site, owner)}{rest}"
                yield put(site, Span(owner.first, name + 1), call, 0)
    for name in calls(site, *_OF_RANGE)[:1] if site.kind in MISMATCHES else ():
        given = arguments(site, name + 1)
        if mentions(site, "_List_iterator") and len(given) > 1:
            owner_text = written(site, given[0]).removesuffix(".begin()")
            order = written(site, given[2]) if given[2:] else ""
            whole = Span(name - 2 * (site.text(name - 1) == "::"), site.partners[name + 1])
            yield put(site, whole, f"{owner_text}.sort({order})", 0)
        elif len(given) == 1:
            yield put(site, given[0], _range(site, given[0]), 0)
        elif given and site.kind is Kind.NO_MATCHING_OPERATOR and site.text(site.at) == "+":
            starts = {one.first: f"{site.text(one.first)}.begin()" for one in given[:2]}
            yield site.cure(site.replace(starts, 0))


def _range(site: Site, owner: Span) -> str:
    return f"{written(site, owner)}.begin(){site.comma}{written(site, owner)}.end()"


def read_iterator(site: Site) -> Iterator[Candidate]:
    """An iterator stands where its value should."""
    kinds = [site.arguments.get(side, "") for side in ("source", "right", "target", "left")]
    if site.kind not in MISMATCHES or "iterator" in kinds[2] + kinds[3]:
        return
    if "iterator" in kinds[1] and site.text(site.at) == "<<":
        yield site.cure(site.prepend(site.at + 1, "*", 0))
    elif "iterator" in kinds[0] or kinds[0].endswith("*"):
        for name in calls(site, *_GIVE_ITERATORS)[:1]:
            yield site.cure(site.prepend(name - 2 * (site.text(name - 1) == "::"), "*", 0))


def pop_after_reading(site: Site) -> Iterator[Candidate]:
    """`x = s.pop();`. Both `top` and `front` are tried, and only one compiles."""
    if site.kind is not Kind.VOID_VALUE and site.arguments.get("source") != "void":
        return
    for name in calls(site, "pop", "pop_back")[:1]:
        owner, start = operand_to(site, name - 2), statement_start(site, name)
        is_alone = site.text(start) not in ("if", "else", "for", "while", "return")
        if owner and is_alone and site.text(name + 3) == ";":
            again = written(site, Span(owner.first, name - 1))
            for end in ("top", "front") if site.text(name) == "pop" else ("back",):
                yield site.cure(site.prepend(name, f"{end}(); {again}", 0))


def pass_pair(site: Site) -> Iterator[Candidate]:
    """`v.push_back(a, b)`, and `make_pair<int, int>(a, b)`."""
    if site.language != "cpp" or site.kind not in MISMATCHES:
        return
    for name in calls(site, "push_back", "push", "push_front", "insert")[:1]:
        if len(given := arguments(site, name + 1)) > 1 and mentions(site, site.text(name)):
            yield wrap(site, Span(given[0].first, given[-1].last), "{", "}", 0)
    for index in site.nearby():
        if site.text(index) in ("make_pair", "make_tuple") and site.text(index + 1) == "<":
            opener = next((at for at in site.nearby() if at > index and site.text(at) == "("), 0)
            if opener:
                yield site.cure(site.remove(index + 1, opener - 1, 0))


def declare_container(site: Site) -> Iterator[Candidate]:
    """`priority_queue<int, greater<int>>`, and a hashed container whose key has no hash."""
    for index in site.places("priority_queue"):
        if site.tokens[index].line == site.error.line:
            rest = site.code[site.tokens[index].end : site.tokens[site.line_of(index)[-1]].end]
            if found := re.match(r"\s*<(.+?),\s*(?=(?:std::)?greater\s*<)", rest):
                place = site.tokens[index].end + found.end()
                holder = f"{std(site)}vector<{found[1].strip()}>{site.comma}"
                yield site.cure(Candidate(Edit(place, place, holder), 0))
    if site.kind is Kind.DELETED_FUNCTION:
        for name in {site.text(at) for at in site.nearby()} & {"unordered_map", "unordered_set"}:
            ordered = name.removeprefix("unordered_")
            keyed = [at for at in site.places(name) if _has_compound_key(site, at)]
            if keyed:
                change = site.cure(site.replace(dict.fromkeys(keyed, ordered), 0.2))
                yield with_header(site, change, ordered)


def _has_compound_key(site: Site, name: int) -> bool:
    key = name + 2 + 2 * (site.text(name + 2) == "std")
    return site.text(key) in ("pair", "tuple", "vector", "array", "pii", "pll")


def subscript(site: Site) -> Iterator[Candidate]:
    """`v(i)` for `v[i]`, and `f[x]` for `f(x)`."""
    if site.kind in (Kind.NOT_CALLABLE, Kind.NO_MATCHING_CALL) and "name" not in site.arguments:
        for name in calls(site)[:1]:
            if len(arguments(site, name + 1)) == 1:
                yield site.replace({name + 1: "[", site.partners[name + 1]: "]"}, 0.5)


RULES = (
    *(call_method, read_field, use_own_method),
    *(pass_range, read_iterator, pop_after_reading),
    *(pass_pair, declare_container, subscript),
)
