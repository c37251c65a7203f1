"""Notation from mathematics or from another language."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...syntax.words import BASIC_TYPES, C_KEYWORDS
from ..site import Candidate, Site
from .rewriting import put, with_header
from .spans import Span, statement_start, written

_IN_C = {
    "and": "&&",
    "or": "||",
    "not": "!",
    "mod": "%",
    **dict.fromkeys(("elif", "elsif", "elseif"), "else if"),
}
_OPERATORS = {("==", "="): "==", ("!=", "="): "!=", ("<", ">"): "!="}
_DIRECTIVES = ("include", "define", "undef", "ifdef", "ifndef", "else", "endif", "pragma")
# `#define N = 10` or `#define N 10;`.
_AS_STATEMENT = re.compile(
    r"(?P<head>#[ \t]*define[ \t]+\w+)\b(?P<equals>[ \t]*=)?"
    r"[ \t]*(?P<value>[^;(\s][^;\n]*)(?P<end>;)?"
)


def multiply(site: Site) -> Iterator[Candidate]:
    """`2n`, `4ac` and `n(n + 1)`."""
    if site.kind is Kind.INVALID_SUFFIX:
        if product := re.fullmatch(r"([\d.]+)([A-Za-z_]\w*)", site.text(site.at)):
            is_product = not site.places(product[2]) and all(map(site.places, product[2]))
            factors = product[2] if is_product else [product[2]]
            yield site.replace({site.at: "*".join((product[1], *factors))}, 0.5 * (not is_product))
    elif site.kind is Kind.NOT_CALLABLE:
        for index in site.nearby():
            is_factor = site.is_a(index, "word", "number") or site.text(index) in (")", "]")
            if is_factor and site.text(index + 1) == "(":
                yield site.append(index, "*", 0.5 + 0.3 * abs(index - site.at))


def raise_to_power(site: Site) -> Iterator[Candidate]:
    """`r^2`, on a type that has no exclusive or."""
    if site.arguments.get("operator") != "^":
        return
    texts = {}
    for index in site.nearby():
        if site.text(index) == "^" and site.is_a(index + 1, "number", "word"):
            base = site.partners.get(index - 1, index - 1)
            base -= base < index - 1 and site.is_a(base - 1, "word")  # `a[i]` or `f(x)`
            texts[base], texts[index] = f"pow({site.text(base)}", ","
            texts[index + 1] = f"{site.text(index + 1)})"
    if texts:
        yield with_header(site, site.cure(site.replace(texts, 0.2)), "pow")


def translate_words(site: Site) -> Iterator[Candidate]:
    """`and`, `or`, `not` and `elif`."""
    if site.kind is Kind.EXPECTED or site.arguments.get("name") == "not":
        texts = {at: _IN_C[site.text(at)] for at in site.nearby() if site.text(at) in _IN_C}
        if texts:
            yield site.replace(texts, 0)


def translate_operators(site: Site) -> Iterator[Candidate]:
    """`===`, `!==` and `<>`."""
    for index in (site.at - 1, site.at) if site.kind is Kind.EXPECTED else ():
        if meant := _OPERATORS.get((site.text(index), site.text(index + 1))):
            yield put(site, Span(index, index + 1), meant, 0)


def assign_leftward(site: Site) -> Iterator[Candidate]:
    """`n % 5 = rest;`."""
    is_last = site.is_a(site.at + 1, "word") and site.text(site.at + 2) == ";"
    if site.kind is Kind.NOT_ASSIGNABLE and site.text(site.at) == "=" and is_last:
        value = Span(statement_start(site, site.at), site.at - 1)
        if value.first < value.last and site.text(value.first) not in C_KEYWORDS:
            equals = site.code[site.tokens[value.last].end : site.tokens[site.at + 1].start]
            text = site.text(site.at + 1) + equals + written(site, value)
            yield put(site, Span(value.first, site.at + 1), text, 0)._replace(is_cure=False)


def cast(site: Site) -> Iterator[Candidate]:
    """`int(x)` in C."""
    if site.text(site.at) in BASIC_TYPES and site.text(site.at + 1) == "(":
        yield site.replace({site.at: f"({site.text(site.at)})"}, 0)


def define_plainly(site: Site) -> Iterator[Candidate]:
    """`#define N = 10;`, `#defien N 10` and `define N 10`."""
    for index in site.nearby():
        if site.text(index) == "define" and site.starts_line(index):
            yield site.prepend(index, "#", 0)
    if site.kind is Kind.UNKNOWN_DIRECTIVE and site.is_a(site.at, "word"):
        for directive in _DIRECTIVES:
            if OSA.distance(site.text(site.at).lower(), directive) <= len(directive) // 3:
                yield site.replace({site.at: directive}, 0)
    for found in _AS_STATEMENT.finditer(site.code):
        is_named = found["head"].split()[-1] in map(site.text, site.nearby())
        is_involved = is_named or found.start() <= site.offset <= found.end()
        if (found["equals"] or found["end"]) and is_involved:
            yield Candidate(
                Edit(found.start(), found.end(), f"{found['head']} {found['value']}"), 0
            )


RULES = (
    *(multiply, raise_to_power, translate_words, translate_operators),
    *(assign_leftward, cast, define_plainly),
)
