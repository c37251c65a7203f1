"""A value of the wrong type, where one conversion or library call is the usual cure."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .headers import with_header
from .spans import Span, arguments, operand_from, operand_to, statement_end, top_level, written

_NUMBER = re.compile(r"(?:const )?(?:(?:long|short|unsigned|int|float|double|size_t) ?)+")
_ONE_CHARACTER = re.compile(r'"(\\?[^\\"\'])"')
_MISMATCHES = (Kind.BAD_CONVERSION, Kind.NO_MATCHING_CALL, Kind.NO_MATCHING_OPERATOR)
_OF_OPERATOR = (Kind.INVALID_OPERANDS, Kind.NO_MATCHING_OPERATOR)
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


def _wrap(site: Site, span: Span, before: str, after: str, cost: float) -> Candidate:
    start, end = site.tokens[span.first].start, site.tokens[span.last].end
    return site.cure(Candidate(start, end, before + written(site, span) + after, cost))


def _std(site: Site) -> str:
    return "" if re.search(r"using\s+namespace\s+std\b", site.code) else "std::"


def _mentions(site: Site, text: str) -> bool:
    return any(text in quoted for quoted in site.error.quoted)


def swap_member_operator(site: Site) -> Iterator[Candidate]:
    """`p.x` for `p->x` or the reverse, at each use of `p` in the line, and `*p.x`."""
    if site.kind not in (Kind.NOT_A_STRUCT, Kind.WRONG_MEMBER_OPERATOR):
        return
    marks = [at for at in site.nearby() if site.text(at) in (".", "->")]
    for mark in sorted(marks, key=lambda at: abs(at - site.at))[:2]:
        if not (owner := operand_to(site, mark - 1)):
            continue
        other, cost = "." if site.text(mark) == "->" else "->", 0.1 * abs(mark - site.at)
        same = [
            at
            for at in marks
            if site.text(at) == site.text(mark)
            and (span := operand_to(site, at - 1))
            and written(site, span) == written(site, owner)
        ]
        yield site.cure(site.replace(dict.fromkeys(same, other), cost))
        if site.text(owner.first - 1) == "*" and other == "->":
            yield site.cure(site.replace({owner.first - 1: "", mark: other}, cost))


def call_method(site: Site) -> Iterator[Candidate]:
    """`v.size` for `v.size()`."""
    if site.language == "cpp" and site.kind in (Kind.UNCALLED_METHOD, *_OF_OPERATOR, *_MISMATCHES):
        is_overload = _mentions(site, "overloaded function") or site.kind is Kind.UNCALLED_METHOD
        for index in site.nearby() if is_overload else ():
            if site.text(index - 1) in (".", "->") and site.text(index + 1) != "(":
                yield site.cure(site.append(index, "()", 0))


def use_own_method(site: Site) -> Iterator[Candidate]:
    """`top` on a queue, `length` on a vector."""
    if site.kind is Kind.NO_MEMBER and "std::" in site.arguments["type"]:
        name = site.arguments["name"]
        for index in (at for at in site.nearby() if site.text(at) == name):
            for synonyms in (group for group in _SYNONYMS if name in group):
                for rank, other in enumerate(synonyms[:3]):
                    yield site.cure(site.replace({index: other}, 0.2 + 0.1 * rank))


def match_arguments(site: Site) -> Iterator[Candidate]:
    """`max(total, 0)` with a `long long`, and `min(a, b, c)`."""
    if site.language != "cpp" or site.kind not in (Kind.NO_MATCHING_CALL, Kind.NOT_CALLABLE):
        return
    types = " ".join(site.error.quoted)
    wide = "double" if re.search("double|float", types) else "long long"
    calls = [at for at in site.nearby() if site.text(at) in ("min", "max")]
    for call in (at for at in calls if site.text(at + 1) == "(" and at + 1 in site.partners):
        given, cost = arguments(site, call + 1), 0.02 * abs(call + 1 - site.at)
        if len(given) > 2:
            yield _wrap(site, Span(given[0].first, given[-1].last), "{", "}", 0.5 + cost)
        elif site.kind is Kind.NO_MATCHING_CALL:
            for first, last in given:
                if first == last and site.text(first).isdecimal():
                    suffix = ".0" if wide == "double" else "LL"
                    yield site.cure(site.append(first, suffix, cost))
            yield site.cure(site.append(call, f"<{wide}>", 0.3 + cost))


def convert_text(site: Site) -> Iterator[Candidate]:
    """A number is added to a string, or two literals to each other."""
    if site.language != "cpp" or site.kind not in _OF_OPERATOR or site.text(site.at) != "+":
        return
    left, right = operand_to(site, site.at - 1), operand_from(site, site.at + 1)
    types = [site.arguments.get(side, "") for side in ("left", "right")]
    for span, kind, other in zip((left, right), types, reversed(types), strict=True):
        if span and _NUMBER.fullmatch(kind) and "string" in other:
            yield _wrap(site, span, f"{_std(site)}to_string(", ")", 0)
    if left and all("char" in kind and "string" not in kind for kind in types):
        yield _wrap(site, left, f"{_std(site)}string(", ")", 0)


def pass_characters(site: Site) -> Iterator[Candidate]:
    """A `std::string` is passed to a C function."""
    if site.kind is Kind.BAD_CONVERSION and _mentions(site, "string") and _mentions(site, "char*"):
        for index in site.nearby():
            span = operand_from(site, index) if site.is_a(index, "word") else None
            is_whole = span and site.text(span.last + 1) in (",", ")", ";")
            if span and is_whole and site.text(index - 1) in ("(", ",", "="):
                yield _wrap(site, span, "", ".c_str()", 0.02 * abs(index - site.at))


def quote_as_meant(site: Site) -> Iterator[Candidate]:
    """`c == "a"` for a character, and `'text'` for a string."""
    if site.kind in (Kind.POINTER_COMPARED_WITH_INTEGER, Kind.NOT_CONSTANT, *_MISMATCHES):
        characters, strings = {}, {}
        for index in site.nearby():
            text, is_printed = site.text(index), site.text(index - 1) == "<<"
            if (found := _ONE_CHARACTER.fullmatch(text)) and not is_printed:
                characters[index] = f"'{found[1]}'"
            elif site.is_a(index, "character") and '"' not in text and not is_printed:
                strings[index] = f'"{text[1:-1]}"'
        for texts in filter(None, (characters, strings)):
            nearest = min(texts, key=lambda at: abs(at - site.at))
            yield site.cure(site.replace(texts, 0.1))
            yield site.cure(site.replace({nearest: texts[nearest]}, 0.3))


def take_remainder(site: Site) -> Iterator[Candidate]:
    """`%` on a floating-point number. An integer may have been meant, so this is no cure."""
    if site.kind in _OF_OPERATOR and site.text(site.at) == "%":
        left, right = operand_to(site, site.at - 1), operand_from(site, site.at + 1)
        if left and right and site.text(left.first - 1) not in ("*", "/", "%"):
            start, end = site.tokens[left.first].start, site.tokens[right.last].end
            call = f"fmod({written(site, left)}{site.comma}{written(site, right)})"
            yield with_header(site, Candidate(start, end, call, 1.5), "fmod")


def copy_into_array(site: Site) -> Iterator[Candidate]:
    """`name = "text";` where `name` is an array."""
    if site.kind is not Kind.ARRAY_ASSIGNED:
        return
    for index in (at for at in site.nearby() if site.text(at) == "="):
        target, end = operand_to(site, index - 1), statement_end(site, index)
        if not target or not end or end == index + 1 or site.text(index + 1) == "{":
            continue
        is_literal = site.is_a(index + 1, "string")
        name = site.text(index - 1)
        if is_literal or re.search(rf"\bchar\b[^;()]*\b{re.escape(name)}\s*\[", site.code):
            value = written(site, Span(index + 1, end - 1))
            call = f"strcpy({written(site, target)}{site.comma}{value})"
            start, stop = site.tokens[target.first].start, site.tokens[end - 1].end
            change = Candidate(start, stop, call, 0 if is_literal else 1)
            yield site.cure(with_header(site, change, "strcpy"))


def cast_as_asked(site: Site) -> Iterator[Candidate]:
    """`malloc` without a cast in C++, and a value that braces will not narrow."""
    if site.kind is not Kind.BAD_CONVERSION or not (target := site.arguments.get("target")):
        return
    if site.arguments.get("source") == "void*":
        for index in site.nearby():
            if site.text(index) in ("malloc", "calloc", "realloc"):
                yield site.cure(site.prepend(index, f"({target})", 0))
    elif site.error.flag in ("narrowing", "c++11-narrowing"):
        for opener in (at for at in site.nearby() if site.text(at) == "{"):
            for span in arguments(site, opener):
                if span.first <= site.at <= span.last:
                    yield _wrap(site, span, f"static_cast<{target}>(", ")", 0.5)


def move_owner(site: Site) -> Iterator[Candidate]:
    """A `unique_ptr` is copied."""
    if site.kind is Kind.DELETED_FUNCTION and _mentions(site, "unique_ptr"):
        for index in site.nearby():
            is_whole = site.text(index - 1) in "(,=" and site.text(index + 1) in (")", ",", ";")
            if is_whole and site.is_a(index, "word"):
                yield _wrap(site, Span(index, index), "std::move(", ")", 0.5)


def iterate_as_const(site: Site) -> Iterator[Candidate]:
    if site.kind in _MISMATCHES and _mentions(site, "const_iterator"):
        for index in site.nearby():
            if site.text(index) == "iterator":
                yield site.cure(site.replace({index: "const_iterator"}, 0))


def assign_compound(site: Site) -> Iterator[Candidate]:
    """`p = {1, 2};` in C, where `p` is a struct."""
    if site.language == "c" and (site.text(site.at - 1), site.text(site.at)) == ("=", "{"):
        for index in site.places(site.text(site.at - 2))[:1]:
            first = index - 1 - (site.text(index - 2) == "struct")
            if first >= 0 and site.is_a(index - 1, "word") and site.text(index + 1) in ";=,":
                yield site.cure(
                    site.prepend(site.at, f"({written(site, Span(first, index - 1))})", 0)
                )


def return_after_output(site: Site) -> Iterator[Candidate]:
    """`return cout << x;`, and `puts("no"), return 0;`."""
    for index in (at for at in site.nearby() if site.text(at) == "return"):
        if not (end := statement_end(site, index)):
            continue
        if site.text(index + 1) == "cout" and site.kind is Kind.BAD_CONVERSION:
            yield site.cure(site.append(end - 1, f"{site.comma}0", 0))
        elif site.text(index - 1) == "," and index == site.at and index + 1 < end:
            line = list(top_level(site, site.line_of(index).start, index))
            heads = [at for at in line[:-1] if site.text(at) in (";", "{", "else")]
            heads += [site.partners.get(at + 1, at) for at in line if site.text(at) == "if"]
            first = max(heads, default=line[0] - 1) + 1 if line else index
            if first < index - 1:
                texts = {first: f"{{ {site.text(first)}", index - 1: ";", end: "; }"}
                yield site.cure(site.replace(texts, 0))


RULES = (
    *(swap_member_operator, call_method, use_own_method, match_arguments, convert_text),
    *(pass_characters, quote_as_meant, take_remainder, copy_into_array, cast_as_asked),
    *(move_owner, iterate_as_const, assign_compound, return_after_output),
)
