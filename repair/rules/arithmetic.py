"""Numbers of a type that an operator or a function does not take."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...syntax.words import BASIC_TYPES
from ..site import Candidate, Site
from .headers import after_includes
from .rewriting import OF_OPERATOR, put, with_header, wrap
from .spans import (
    Span,
    arguments,
    calls,
    declarations_of,
    faulty_values,
    is_compound,
    operand_from,
    operand_to,
    written,
)

_OF_ONE_TYPE = ("min", "max", "__gcd", "clamp")
_GIVE_DOUBLES = ("pow", "sqrt", "floor", "ceil", "round", "log2", "log10")
_MODULAR_POWER = """\
long long power_modulo(long long base, long long exponent, long long modulus) {
    long long result = 1 % modulus;
    for (base = (base % modulus + modulus) % modulus; exponent > 0; exponent /= 2) {
        if (exponent % 2) result = (__int128)result * base % modulus;
        base = (__int128)base * base % modulus;
    }
    return result;
}
"""


def match_arguments(site: Site) -> Iterator[Candidate]:
    """`max(total, 0)` with a `long long`, and `min(a, b, c)`."""
    if site.language != "cpp" or site.kind not in (Kind.NO_MATCHING_CALL, Kind.NOT_CALLABLE):
        return
    for call in calls(site, *_OF_ONE_TYPE)[:1]:
        name, given = site.text(call), arguments(site, call + 1)
        if len(given) > 2 and name in ("min", "max"):
            yield wrap(site, Span(given[0].first, given[-1].last), "{", "}", 0)
        elif site.kind is Kind.NO_MATCHING_CALL:
            yield from _of_one_type(site, call, given)


def _of_one_type(site: Site, call: int, given: list[Span]) -> Iterator[Candidate]:
    # The notes have the types that stand behind the author's typedefs.
    types = " ".join(name for one in (site.error, *site.error.notes) for name in one.quoted)
    wide = next((one for one in ("long double", "double", "float") if one in types), "long long")
    for span in given:
        text = written(site, span)
        if text.isdecimal() and wide in ("double", "long long"):
            yield site.cure(site.append(span.last, ".0" if wide == "double" else "LL", 0))
        elif re.fullmatch(r"\d+(\.\d*)?e\d+", text):  # `1e18` stands for a whole number.
            yield wrap(site, span, "(long long)", "", 0)
        elif re.search(r"\b(size|length|strlen)\(", text) and "long long" not in types:
            before, after = ("(int)(", ")") if is_compound(site, span) else ("(int)", "")
            yield wrap(site, span, before, after, 0.1)
    yield site.cure(site.append(call, f"<{wide}>", 0.6))


def take_remainder(site: Site) -> Iterator[Candidate]:
    """`%` on a floating-point number. In C the declaration may be at fault, so it is no cure."""
    if site.kind not in OF_OPERATOR or site.text(site.at) != "%":
        return
    left, right = operand_to(site, site.at - 1), operand_from(site, site.at + 1)
    if not left or not right:
        return
    for span in (left, right):
        if site.text(span.first) in _GIVE_DOUBLES:
            yield wrap(site, span, "(long long)", "", 0)._replace(is_cure=site.language == "cpp")
            return
    if site.text(left.first - 1) not in ("*", "/", "%"):
        call = f"fmod({written(site, left)}{site.comma}{written(site, right)})"
        is_cure = site.language == "cpp" or "." in site.text(right.first)
        change = put(site, Span(left.first, right.last), call, 0.3 if is_cure else 1.5)
        yield with_header(site, change._replace(is_cure=is_cure), "fmod")


def make_index_whole(site: Site) -> Iterator[Candidate]:
    """`int a[1e5];` and `a[sqrt(n)]`. A floating variable is not cast: its type may be wrong."""
    is_floating = "double" in site.arguments.get("index", site.arguments.get("source", ""))
    if site.kind is not Kind.NOT_AN_INTEGER and not is_floating:
        return
    texts: dict[int, str] = {}
    for opener in (at for at in site.nearby() if site.text(at) == "[" and at in site.partners):
        inside = Span(opener + 1, site.partners[opener] - 1)
        if re.search(rf"\b(\d+[eE]\d|({'|'.join(_GIVE_DOUBLES)})\b)", written(site, inside)):
            is_sum = is_compound(site, inside)
            texts |= {opener: "[(int)(", inside.last + 1: ")]"} if is_sum else {opener: "[(int)"}
    if texts:
        yield site.cure(site.replace(texts, 0))


def make_signed(site: Site) -> Iterator[Candidate]:
    """`abs(a.size() - b.size())`."""
    for name in calls(site, "abs")[:1] if site.kind is Kind.AMBIGUOUS_CALL else ():
        for span in arguments(site, name + 1)[:1]:
            is_size = re.search(r"\b(size|length|strlen)\(", written(site, span))
            yield wrap(site, span, "(int)(" if is_size else "(long long)(", ")", 0)


def raise_as_in_python(site: Site) -> Iterator[Candidate]:
    """`n ** 2` and `pow(a, b, modulus)`."""
    for index in site.nearby():
        if site.text(index) == site.text(index + 1) == "*" and abs(index - site.at) <= 2:
            left, right = operand_to(site, index - 1), operand_from(site, index + 2)
            if left and right and site.text(left.last) not in BASIC_TYPES:
                call = f"pow({written(site, left)}{site.comma}{written(site, right)})"
                yield with_header(site, put(site, Span(left.first, right.last), call, 0.2), "pow")
    if site.kind in (Kind.NO_MATCHING_CALL, Kind.TOO_MANY_ARGUMENTS) and calls(site, "pow"):
        names = [at for at in site.places("pow") if len(arguments(site, at + 1)) == 3]
        if names and not any(declarations_of(site, at) for at in names[:1]):
            place = after_includes(site)
            starts = [site.tokens[at - 2 * (site.text(at - 1) == "::")].start for at in names]
            ends = [site.tokens[at].end for at in names]
            texts = dict.fromkeys(zip(starts, ends, strict=True), "power_modulo")
            yield site.cure(site.rewrite({(place, place): _MODULAR_POWER} | texts, 0))


def convert_enumeration(site: Site) -> Iterator[Candidate]:
    """An `enum class` is printed or taken as a number, or a number is taken as an `enum`."""
    heads = (at + 1 + (site.text(at + 1) in ("class", "struct")) for at in site.places("enum"))
    names = set(map(site.text, heads))
    source, target, right = (
        site.arguments.get(side, "").removeprefix("const ").rpartition("::")[2]
        for side in ("source", "target", "right")
    )
    if right in names and site.text(site.at) == "<<" and (span := operand_from(site, site.at + 1)):
        yield wrap(site, span, "static_cast<int>(", ")", 0)
    elif {source, target} & names and "int" in (source, target):
        for span in faulty_values(site)[:1]:
            yield wrap(site, span, f"static_cast<{site.arguments['target']}>(", ")", 0)


def narrow_openly(site: Site) -> Iterator[Candidate]:
    """A value that braces will not narrow."""
    if site.error.flag in ("narrowing", "c++11-narrowing") and "target" in site.arguments:
        for opener in (at for at in site.nearby() if site.text(at) == "{"):
            for span in arguments(site, opener):
                if site.at in span.indexes and not site.is_a(span.first, "number"):
                    yield wrap(site, span, f"static_cast<{site.arguments['target']}>(", ")", 0.5)


RULES = (
    *(match_arguments, take_remainder, make_index_whole, make_signed),
    *(raise_as_in_python, convert_enumeration, narrow_openly),
)
