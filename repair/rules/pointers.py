"""A pointer, a reference and an object, one taken for another."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .rewriting import mentions, wrap
from .spans import (
    Span,
    arguments,
    calls,
    declarations_of,
    declared_at,
    faulty_values,
    function_around,
    is_compound,
    operand_to,
    written,
)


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


def take_address(site: Site) -> Iterator[Candidate]:
    """An object is passed for a pointer to it, or the reverse."""
    if site.kind not in (Kind.BAD_CONVERSION, Kind.NO_MATCHING_CALL):
        return
    source, target = (
        site.arguments.get(side, "").replace("const ", "").rstrip("&")
        for side in ("source", "target")
    )
    # In C, and from clang, the message has no types. Then only the program's own call counts.
    is_own_call = any(declarations_of(site, name) for name in calls(site))
    if (source and source.rstrip("*") != target.rstrip("*")) or not (source or is_own_call):
        return
    for span in faulty_values(site)[:3]:
        is_argument = site.text(span.first - 1) in ("(", ",")
        if site.text(span.first) in ("&", "*"):
            yield site.remove(span.first, span.first, 0.2)._replace(is_cure=is_argument)
        elif site.is_a(span.first, "word") and not is_compound(site, span):
            is_array = site.text(declared_at(site, span.first) + 1) == "[" and span[0] == span[1]
            for mark in () if is_array or source.startswith("char") else "&*":
                yield site.prepend(span.first, mark, 0.2)._replace(is_cure=is_argument)


def cast_void_pointer(site: Site) -> Iterator[Candidate]:
    """`int *p = malloc(n);`, which is valid C and not C++."""
    if site.arguments.get("source") in ("void*", "void *", "const void*"):
        for span in faulty_values(site)[:1]:
            if site.text(span.first) in ("malloc", "calloc", "realloc"):
                yield wrap(site, span, f"({site.arguments['target']})", "", 0)
            else:
                yield wrap(site, span, f"static_cast<{site.arguments['target']}>(", ")", 0)


def spare_owner(site: Site) -> Iterator[Candidate]:
    """A `unique_ptr` is copied. It may be moved only if it is not used again."""
    if site.kind is not Kind.DELETED_FUNCTION or not mentions(site, "unique_ptr"):
        return
    function = function_around(site, site.at)
    for index in site.nearby():
        if site.text(index + 1) == ":" and site.is_a(index, "word"):
            yield site.cure(site.append(index - 1, "&", 0))
        is_whole = site.text(index - 1) in "(,=" and site.text(index + 1) in (")", ",", ";")
        later = range(index + 1, function.body.last if function else index)
        is_last_use = not any(at in later for at in site.places(site.text(index)))
        if is_whole and is_last_use and site.is_a(index, "word"):
            yield wrap(site, Span(index, index), "std::move(", ")", 0)
    for noted in site.noted_tokens():
        if site.text(noted - 1) == ">" and site.text(noted + 1) in (",", ")"):
            yield site.cure(site.append(noted - 1, "&", 0.6))


def point_for_reference(site: Site) -> Iterator[Candidate]:
    """`void swap(int &a, int &b)` in C."""
    if site.language != "c" or site.text(site.at) != "&" or site.enclosing_blocks(site.at):
        return
    opener = next(
        (at for at in reversed(site.nearby()) if at < site.at and site.text(at) == "("), 0
    )
    positions = [
        position
        for position, span in enumerate(arguments(site, opener))
        if "&" in map(site.text, span.indexes)
    ]
    heads = declarations_of(site, opener - 1) if opener else []
    texts: dict[int, str] = {}
    for name in site.places(site.text(opener - 1)) if heads else ():
        given = arguments(site, name + 1)
        for span in (given[position] for position in positions if position < len(given)):
            if name + 1 in heads:
                texts |= _as_pointer(site, name + 1, span)
            else:
                texts[span.first] = f"&{texts.get(span.first, site.text(span.first))}"
    if texts:
        yield site.cure(site.replace(texts, 0))


def _as_pointer(site: Site, opener: int, parameter: Span) -> dict[int, str]:
    name, body = site.text(parameter.last), site.partners[opener] + 1
    inside = range(body, site.partners.get(body, body)) if site.text(body) == "{" else range(0)
    uses = [at for at in site.places(name) if at in inside and site.text(at - 1) not in (".", "->")]
    marks = [at for at in parameter.indexes if site.text(at) == "&"]
    return dict.fromkeys(marks, "*") | dict.fromkeys(uses, f"(*{name})")


RULES = (swap_member_operator, take_address, cast_void_pointer, spare_owner, point_for_reference)
