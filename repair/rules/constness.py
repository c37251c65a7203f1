"""A `const` that is missing, or that stands in the way."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .rewriting import MISMATCHES, mentions
from .spans import (
    arguments,
    declarations_of,
    declared_at,
    function_around,
    parameters_of,
    statement_start,
)

_LONGEST_TYPE = 4
_COMPARISONS = ("<", ">", "==", "(")
_OF_CONST_METHOD = (Kind.DISCARDS_CONST, Kind.NO_MATCHING_OPERATOR, Kind.NO_MATCHING_DECLARATION)


def make_method_const(site: Site) -> Iterator[Candidate]:
    """A method that is called on a constant, as the library calls a key's `operator<`."""
    if site.language != "cpp" or (site.error.is_in_program and site.kind not in _OF_CONST_METHOD):
        return
    names = site.noted_tokens()
    if not site.error.is_in_program:
        names += [at for at in site.places("operator") if site.text(at + 1) in _COMPARISONS]
    for name in dict.fromkeys(names):
        openers, texts = declarations_of(site, name), {}
        for opener in openers:
            if site.text((closer := site.partners[opener]) + 1) in ("{", ";", "override"):
                texts[closer] = ") const"
        references = _const_references(site, openers)
        for change in (texts, references, texts | references):
            if change:
                yield site.cure(site.replace(change, 0))


def _const_references(site: Site, openers: list[int]) -> dict[int, str]:
    texts = {}
    for first, last in (span for opener in openers for span in arguments(site, opener)):
        words = [site.text(at) for at in range(first, last + 1)]
        is_text = words[:2] == ["char", "*"] and mentions(site, "const char")
        if (
            ("&" in words or is_text)
            and "const" not in words
            and not any("stream" in it for it in words)
        ):
            texts[first] = f"const {words[0]}"
    return texts


def take_const_reference(site: Site) -> Iterator[Candidate]:
    """A temporary or a constant is passed to a reference that the function only reads."""
    if site.kind in (Kind.BAD_CONVERSION, Kind.DISCARDS_CONST, Kind.NO_MATCHING_CALL):
        for noted in site.noted_tokens():
            line = [at for at in site.line_of(noted) if site.is_a(at, "word")]
            name = next((at for at in line if parameters_of(site, at)), None)
            texts = _const_references(site, declarations_of(site, name)) if name else {}
            if own := {at: it for at, it in texts.items() if it == texts.get(noted)}:
                yield site.cure(site.replace(own, 0.2))
            if texts:
                yield site.cure(site.replace(texts, 0.5))


def declare_const(site: Site) -> Iterator[Candidate]:
    """`char* p = s.c_str();` and `for (int& x : a_set)`."""
    if site.kind in (Kind.BAD_CONVERSION, Kind.DISCARDS_CONST):
        for index in site.nearby():
            is_bound = site.is_a(index + 1, "word") and site.text(index + 2) in ("=", ":")
            is_indirect = site.text(index) == "&" or mentions(site, "const")
            if site.text(index) in ("*", "&") and is_bound and is_indirect:
                first = index
                while first and site.text(first - 1) not in ("(", ";", "{", "}", ")"):
                    first -= 1
                if first < index and site.text(first) != "const":
                    yield site.cure(site.prepend(first, "const ", 0.1))


def look_up_as_const(site: Site) -> Iterator[Candidate]:
    """`m[key]` on a constant map."""
    is_map = site.kind is Kind.DISCARDS_CONST and mentions(site, "map<")
    if is_map or site.arguments.get("operator") == "[]":
        for index in (at for at in site.nearby() if site.text(at) == "[" and at in site.partners):
            if site.at in (closer := site.partners[index], index, index - 1):
                yield site.cure(site.replace({index: ".at(", closer: ")"}, 0.2))


def iterate_as_const(site: Site) -> Iterator[Candidate]:
    if site.kind in MISMATCHES and any(
        mentions(site, it) for it in ("const_iterator", "iterator<const")
    ):
        for index in site.nearby():
            if site.text(index) == "iterator":
                yield site.cure(site.replace({index: "const_iterator"}, 0))


def drop_const(site: Site) -> Iterator[Candidate]:
    """From a free function, from a method that assigns, or from a variable that is set."""
    if site.kind is Kind.CONST_ON_FUNCTION:
        after = [
            at for at in site.nearby() if site.text(at) == "const" and site.text(at - 1) == ")"
        ]
        yield from (site.cure(site.remove(at, at, 0)) for at in after)
    is_read = site.text(site.at) == ">>" and site.arguments.get("right", "").startswith("const")
    if site.kind is not Kind.READ_ONLY and not is_read:
        return
    function = function_around(site, site.at)
    if function and site.text(function.body.first - 1) == "const":
        closers = [site.partners[at] for at in declarations_of(site, function.opener - 1)]
        if marks := [at + 1 for at in closers if site.text(at + 1) == "const"]:
            spans = {(site.tokens[at - 1].end, site.tokens[at].end): "" for at in marks}
            yield site.cure(site.rewrite(spans, 0.3))
    for index in (site.at + 1,) if is_read else (site.at - 1, site.at):
        if site.is_a(index, "word") and (declared := declared_at(site, index)) < index:
            for at in range(statement_start(site, declared), declared):
                if site.text(at) == "const" and declared - at <= _LONGEST_TYPE:
                    # An assignment to a constant may itself be the slip.
                    yield site.remove(at, at, 0.5)._replace(is_cure=is_read)


RULES = (
    *(make_method_const, take_const_reference, declare_const),
    *(look_up_as_const, iterate_as_const, drop_const),
)
