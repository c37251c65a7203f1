"""Notation from mathematics or from another language."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from ...compiler.kinds import Kind
from ...syntax.words import BASIC_TYPES
from ..site import Candidate, Site
from .rewriting import put
from .spans import Span

_IN_C = {
    "and": "&&",
    "or": "||",
    "not": "!",
    "mod": "%",
    **dict.fromkeys(("elif", "elsif", "elseif"), "else if"),
}
_OPERATORS = {("==", "="): "==", ("!=", "="): "!=", ("<", ">"): "!="}
_DIRECTIVES = ("include", "define", "undef", "ifdef", "ifndef", "else", "endif", "pragma")
_AS_STATEMENT = re.compile(
    r"(?P<head>#[ \t]*define[ \t]+\w+)\b(?P<equals>[ \t]*=)?"
    r"[ \t]*(?P<value>[^;(\s][^;\n]*)(?P<end>;)?"
)


def multiply(site: Site) -> Iterator[Candidate]:
    """`2n` and `n(n + 1)`."""
    if site.kind is Kind.INVALID_SUFFIX:
        if product := re.fullmatch(r"([\d.]+)([A-Za-z_]\w*)", site.text(site.at)):
            yield site.replace({site.at: f"{product[1]}*{product[2]}"}, 0.5)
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
        yield site.replace(texts, 0.5)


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
            yield Candidate(found.start(), found.end(), f"{found['head']} {found['value']}", 0)


RULES = (multiply, raise_to_power, translate_words, translate_operators, cast, define_plainly)
